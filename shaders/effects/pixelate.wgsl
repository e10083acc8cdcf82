// Tiles grow, the scenes cross over inside them, and they shrink again.

fn shade(uv: vec2f) -> vec4f {
    let depth = 1.0 - abs(2.0 * twe.progress - 1.0);
    let tile = round(depth * depth * min(twe.size.x, twe.size.y) / 14.0);
    let tiles = twe.size / max(tile, 1.0);
    let at = select(uv, (floor((uv - 0.5) * tiles + 0.013) + 0.49) / tiles + 0.5, tile > 1.0);
    return twe_between(at, smoothstep(0.35, 0.65, twe.progress));
}
