// Three planes of YUV to RGB, for any matrix and range.

struct FromYuv {
    // The matrix's weights of red and blue.
    weights: vec2f,
    // Pixels to one chroma sample.
    subsampling: vec2f,
    // Luma's black level, then the spans of luma and chroma, all out of 255.
    range: vec4f,
}
@group(0) @binding(0) var<uniform> yuv: FromYuv;

@fragment
fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let at = vec2i(position.xy / yuv.subsampling);
    let luma = (textureLoad(first, vec2i(position.xy), 0).r * 255.0 - yuv.range.x) / yuv.range.y;
    let chroma = (vec2f(textureLoad(third, at, 0).r, textureLoad(second, at, 0).r) * 255.0 - 128.0) / yuv.range.z;
    let red_blue = luma + 2.0 * (1.0 - yuv.weights) * chroma;
    let green = (luma - dot(yuv.weights, red_blue)) / (1.0 - yuv.weights.x - yuv.weights.y);
    return vec4f(red_blue.x, green, red_blue.y, 1.0);
}
