// Appended to a user's effect that has loops. Each turn of each loop asks `twe_spent`, so no shader can hang the GPU.

@group(1) @binding(0) var<storage, read_write> twe_overrun: atomic<u32>;
var<private> twe_turns: u32;

fn twe_spent() -> bool {
    twe_turns += 1u;
    if twe_turns >= 256u {
        // Once one pixel has overrun, the frame is lost, and the others need not find that out for themselves.
        if twe_turns == 256u && atomicLoad(&twe_overrun) != 0u {
            twe_turns = TWE_MAX_TURNS + 1u;
        }
        if twe_turns == TWE_MAX_TURNS + 1u {
            atomicStore(&twe_overrun, 1u);
        }
    }
    return twe_turns > TWE_MAX_TURNS;
}
