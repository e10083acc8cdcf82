// Removes params.key. params.limits holds the tolerance and the width of the soft edge.

// Chroma over brightness, so that a shadow on the screen is still the screen.
fn tint(colour: vec3f) -> vec2f {
    let luma = dot(colour, vec3f(0.299, 0.587, 0.114));
    return (colour.br - luma) / (max(colour.r, max(colour.g, colour.b)) + 0.12);
}

fn shade(uv: vec2f) -> vec4f {
    let colour = twe_straight(twe_pixel(first, uv));
    let key = tint(params.key.rgb);
    // White, grey and black have no tint to go by.
    let is_neutral = length(key) < 0.1;
    let away = select(distance(tint(colour.rgb), key), distance(colour.rgb, params.key.rgb), is_neutral);
    let kept = smoothstep(params.limits.x, params.limits.x + params.limits.y + 1e-4, away);
    // The screen's light spills onto the subject's edge: take the key's hue out of what is near it.
    let hue = normalize(params.key.rgb - dot(params.key.rgb, vec3f(1.0 / 3.0)) + 1e-5);
    let near = 1.0 - smoothstep(params.limits.x + params.limits.y, params.limits.x + params.limits.y + 0.3, away);
    let spill = max(dot(colour.rgb, hue), 0.0) * near * f32(!is_neutral);
    return vec4f(colour.rgb - hue * spill, colour.a * kept);
}
