// Lays a sprite on the target. The pipeline's blend state does the compositing.

struct Over { offset: vec2f, opacity: f32, unused: f32 }
@group(0) @binding(0) var<uniform> over: Over;

@fragment
fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return textureLoad(first, vec2i(position.xy - over.offset), 0) * over.opacity;
}
