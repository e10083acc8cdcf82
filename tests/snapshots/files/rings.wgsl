fn shade(uv: vec2f) -> vec4f {
    let radius = length((uv - 0.5) * twe.size) / params.pitch;
    return mix(params.low, params.high, smoothstep(0.3, 0.7, abs(fract(radius - twe.time) * 2.0 - 1.0)));
}
