// A colour matrix. On premultiplied colour, its constant column multiplies alpha.

struct Recolour { red: vec4f, green: vec4f, blue: vec4f, alpha: vec4f }
@group(0) @binding(0) var<uniform> matrix: Recolour;

@fragment
fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let old = textureLoad(first, vec2i(position.xy), 0);
    let colour = vec3f(dot(matrix.red, old), dot(matrix.green, old), dot(matrix.blue, old));
    return vec4f(clamp(colour, vec3f(0.0), vec3f(old.a)), old.a) * matrix.alpha.a;
}
