// A ring spreads from the centre, bending the picture and leaving the new scene behind it.

fn shade(uv: vec2f) -> vec4f {
    let aspect = twe.size / length(twe.size) * 2.0;
    let offset = (uv - 0.5) * aspect;
    let radius = length(offset);
    let behind = twe.progress * 1.7 - 0.35 - radius;
    let swell = max(1.0 - behind * behind / 0.1225, 0.0);
    // Two parabolas are near enough to a sine, and far cheaper without a GPU.
    let phase = fract(behind * 6.7) * 2.0 - 1.0;
    let wave = 4.0 * phase * (1.0 - abs(phase)) * swell * swell;
    let bent = uv + offset / max(radius, 0.05) / aspect * wave * 0.03;
    let colour = twe_between(bent, smoothstep(-0.15, 0.15, behind));
    return vec4f(colour.rgb + wave * 0.05, colour.a);
}
