// Appended to every render pass: one triangle that covers the target, and the textures that a pass may read.

@group(0) @binding(1) var first: texture_2d<f32>;
@group(0) @binding(2) var second: texture_2d<f32>;
@group(0) @binding(3) var third: texture_2d<f32>;

@vertex
fn twe_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

// An affine transform, given as its two rows.
fn twe_apply(x: vec4f, y: vec4f, point: vec2f) -> vec2f {
    return vec2f(dot(x.xyz, vec3f(point, 1.0)), dot(y.xyz, vec3f(point, 1.0)));
}

fn twe_straight(colour: vec4f) -> vec4f {
    return vec4f(colour.rgb / max(colour.a, 1e-6), colour.a);
}
