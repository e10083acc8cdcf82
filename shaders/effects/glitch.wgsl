// Rows tear sideways and red drifts from the other colours, while each row changes scene at its own moment.

fn shade(uv: vec2f) -> vec4f {
    let strength = sin(twe.progress * 3.14159265);
    let tick = floor(twe.progress * 9.0);
    let band = uv.y * 14.0 + 3.0 * random(vec2f(uv.y * 5.0, tick));
    let tear = random(vec2f(band, tick + 20.0)) - 0.5;
    let at = vec2f(fract(uv.x + tear * tear * tear * 1.6 * strength), uv.y);
    let drift = vec2f(0.012 * strength, 0.0);
    if twe.progress > 0.3 + 0.4 * random(vec2f(uv.y * 14.0, 7.0)) {
        return vec4f(incoming(at + drift).r, incoming(at).gba);
    }
    return vec4f(source(at + drift).r, source(at).gba);
}
