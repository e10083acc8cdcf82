//! Folds any channels down to stereo, as in BS.775 and without the LFE. Mono plays in both at full level.

use std::f32::consts::FRAC_1_SQRT_2 as HALF_POWER;

use super::Sample;

const LEFT: Sample = [HALF_POWER, 0.0];
const RIGHT: Sample = [0.0, HALF_POWER];
const CENTRE: Sample = [HALF_POWER; 2];

/// By the bits of WAV's channel mask, which FFmpeg and Symphonia share: front left, right and centre; the LFE; back
/// left and right; front left and right of centre; back centre; side left and right.
const SPEAKERS: [Sample; 11] =
    [[1.0, 0.0], [0.0, 1.0], CENTRE, [0.0; 2], LEFT, RIGHT, LEFT, RIGHT, [0.5; 2], LEFT, RIGHT];

/// What each channel gives to the left and the right. A mask that does not fit gives way to the usual one.
pub fn weights(channels: usize, mask: u64) -> Vec<Sample> {
    let mask = match channels {
        1 => return vec![[1.0; 2]],
        2 => 0b11,
        _ if mask.count_ones() as usize == channels => mask,
        3 => 0b111,
        4 => 0b11_0011,
        5 => 0b11_0111,
        _ => u64::MAX,
    };
    let bits = (0..64).filter(|bit| mask >> bit & 1 == 1).take(channels);
    bits.map(|bit| SPEAKERS.get(bit).copied().unwrap_or([0.5; 2])).collect()
}

pub fn mix(channels: &[f32], weights: &[Sample]) -> Sample {
    let mixed = match *channels {
        [left, right] => [left, right],
        _ => [0, 1].map(|side| channels.iter().zip(weights).map(|(sample, weight)| sample * weight[side]).sum()),
    };
    mixed.map(|sample| if sample.is_finite() { sample } else { 0.0 })
}
