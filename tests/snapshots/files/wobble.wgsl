fn shade(uv: vec2f) -> vec4f {
    return source(uv + vec2f(0.0, 0.03 * sin(uv.x * 20.0 + twe.time)));
}
