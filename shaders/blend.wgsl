// The first texture, with its colours mixed with those of the second through the table in the third:
// above' = (1 − α below) × above + α below × B(below, above).

fn look_up(below: f32, above: f32) -> f32 {
    return textureLoad(third, vec2i(round(saturate(vec2f(above, below)) * 255.0)), 0).r;
}

@fragment
fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let above = twe_straight(textureLoad(first, vec2i(position.xy), 0));
    let below = twe_straight(textureLoad(second, vec2i(position.xy), 0));
    let mixed = vec3f(look_up(below.r, above.r), look_up(below.g, above.g), look_up(below.b, above.b));
    return vec4f(mix(above.rgb, mixed, below.a) * above.a, above.a);
}
