// Appended to a user's effect that has loops, so that no shader can hang the GPU. The count is plain arithmetic,
// which a driver folds away for a loop of fixed length.

// Pixels race for it, but all write the same value.
@group(1) @binding(0) var<storage, read_write> twe_overrun: u32;
var<private> twe_turns: u32;

// Each turn of each loop asks this.
fn twe_spent() -> bool {
    twe_turns += 1u;
    return twe_turns > TWE_MAX_TURNS;
}

// Takes the place of `shade`.
fn twe_metered(uv: vec2f) -> vec4f {
    // Once one pixel has overrun, the frame is lost, and the others need not find that out for themselves.
    if twe_overrun != 0u {
        return vec4f(0.0);
    }
    let colour = shade(uv);
    if twe_turns > TWE_MAX_TURNS {
        twe_overrun = 1u;
    }
    return colour;
}
