// A ring spreads from the centre, bending the picture and leaving the new scene behind it.

fn shade(uv: vec2f) -> vec4f {
    let aspect = twe.size / length(twe.size) * 2.0;
    let offset = (uv - 0.5) * aspect;
    let radius = length(offset);
    let behind = twe.progress * 1.7 - 0.35 - radius;
    let swell = max(1.0 - behind * behind / 0.1225, 0.0);
    let wave = sin(behind * 42.0) * swell * swell;
    let bent = uv + offset / max(radius, 0.05) / aspect * wave * 0.03;
    let colour = mix(source(bent), incoming(bent), smoothstep(-0.15, 0.15, behind));
    return vec4f(colour.rgb + wave * 0.05, colour.a);
}
