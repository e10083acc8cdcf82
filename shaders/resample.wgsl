// Samples a texture under a transform, with a kernel that widens as the picture shrinks.

struct Resample {
    // From the target's pixels to the source's.
    x: vec4f,
    y: vec4f,
    // Source pixels in one step of the kernel, on each axis; at least 1.
    width: vec2f,
    // A Gaussian's deviation in those steps, or 0 for a triangle.
    sigma: vec2f,
}
@group(0) @binding(0) var<uniform> resample: Resample;

fn weight(distance: f32, sigma: f32) -> f32 {
    return select(max(1.0 - abs(distance), 0.0), exp(-distance * distance / max(2.0 * sigma * sigma, 1e-6)), sigma > 0.0);
}

@fragment
fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(first));
    let centre = clamp(twe_apply(resample.x, resample.y, position.xy), vec2f(0.5), size - 0.5);
    let reach = resample.width * select(vec2f(1.0), 3.0 * resample.sigma, resample.sigma > vec2f(0.0));
    let low = vec2i(max(ceil(centre - reach - 0.499), vec2f(0.0)));
    let high = vec2i(min(floor(centre + reach - 0.501), size - 1.0));
    var sum = vec4f(0.0);
    var total = 0.0;
    for (var y = low.y; y <= high.y; y++) {
        let row = weight((f32(y) + 0.5 - centre.y) / resample.width.y, resample.sigma.y);
        for (var x = low.x; x <= high.x; x++) {
            let share = row * weight((f32(x) + 0.5 - centre.x) / resample.width.x, resample.sigma.x);
            sum += share * textureLoad(first, vec2i(x, y), 0);
            total += share;
        }
    }
    return sum / total;
}
