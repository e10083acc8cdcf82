// Rows tear sideways and the worst swap their colours, while each row changes scene at its own moment.

fn shade(uv: vec2f) -> vec4f {
    let strength = sin(twe.progress * 3.14159265);
    let tick = floor(twe.progress * 9.0);
    let band = uv.y * 14.0 + 3.0 * random(vec2f(uv.y * 5.0, tick));
    let tear = random(vec2f(band, tick + 20.0)) - 0.5;
    let at = vec2f(fract(uv.x + tear * tear * tear * 1.6 * strength), uv.y);
    let colour = twe_between(at, step(0.3 + 0.4 * random(vec2f(uv.y * 14.0, 7.0)), twe.progress));
    return vec4f(mix(colour.rgb, colour.gbr, step(0.5, abs(tear) * 1.6 * strength)), colour.a);
}
