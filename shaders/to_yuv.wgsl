// RGB to planar 4:2:0 in BT.709's limited range. One invocation makes 8×2 pixels: whole words of each plane.

struct ToYuv {
    // Words in a row of luma, and the words at which the two chroma planes start.
    stride: u32,
    u_start: u32,
    v_start: u32,
    unused: u32,
}
@group(0) @binding(0) var<uniform> planes: ToYuv;
@group(0) @binding(1) var frame: texture_2d<f32>;
@group(0) @binding(2) var<storage, read_write> words: array<u32>;

const WEIGHTS = vec3f(0.2126, 0.7152, 0.0722);

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(frame);
    let corner = id.xy * vec2u(8u, 2u);
    if any(corner >= size) {
        return;
    }
    var sums: array<vec3f, 4>;
    for (var row = 0u; row < 2u; row++) {
        for (var word = 0u; word < 2u; word++) {
            var luma: vec4f;
            for (var column = 0u; column < 4u; column++) {
                let colour = textureLoad(frame, min(corner + vec2u(word * 4u + column, row), size - 1u), 0).rgb;
                luma[column] = dot(colour, WEIGHTS);
                sums[word * 2u + column / 2u] += colour;
            }
            words[(corner.y + row) * planes.stride + id.x * 2u + word] = pack4x8unorm((16.0 + 219.0 * luma) / 255.0);
        }
    }
    var u: vec4f;
    var v: vec4f;
    for (var index = 0u; index < 4u; index++) {
        let colour = sums[index] / 4.0;
        let difference = (colour - dot(colour, WEIGHTS)) / (2.0 * (1.0 - WEIGHTS));
        u[index] = difference.b;
        v[index] = difference.r;
    }
    let at = id.y * planes.stride / 2u + id.x;
    words[planes.u_start + at] = pack4x8unorm((128.0 + 224.0 * u) / 255.0);
    words[planes.v_start + at] = pack4x8unorm((128.0 + 224.0 * v) / 255.0);
}
