// The old scene burns away along noise, with an edge in params.edge's colour.

fn shade(uv: vec2f) -> vec4f {
    let point = uv * twe.size / min(twe.size.x, twe.size.y);
    let height = noise(point * 3.5) * 0.75 + noise(point * 14.0) * 0.25;
    let burnt = twe.progress * 1.1 - 0.05 - height;
    let colour = twe_between(uv, smoothstep(-0.004, 0.004, burnt));
    let glow = max(1.0 - abs(burnt) / 0.035, 0.0);
    return mix(colour, params.edge, glow * glow);
}
