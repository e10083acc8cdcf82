// The first texture, wherever the second is opaque.

@fragment
fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return textureLoad(first, vec2i(position.xy), 0) * textureLoad(second, vec2i(position.xy), 0).a;
}
