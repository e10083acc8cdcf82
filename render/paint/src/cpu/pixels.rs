//! Arithmetic on rows of premultiplied pixels, written so that the compiler vectorises it for each processor.

use std::sync::LazyLock;

use multiversion::multiversion;
use twe_display::ColourMatrix;

/// Multiplies all four channels by `factor / 255`, rounded, two at a time.
#[inline(always)]
fn scaled(pixel: u32, factor: u32) -> u32 {
    let pair = |channels: u32| {
        let product = (channels & 0x00ff_00ff).wrapping_mul(factor).wrapping_add(0x0080_0080);
        (product.wrapping_add((product >> 8) & 0x00ff_00ff) >> 8) & 0x00ff_00ff
    };
    pair(pixel) | pair(pixel >> 8) << 8
}

/// Adds each channel, stopping at 255: resampling can leave a colour a step above its alpha.
#[inline(always)]
fn added(a: u32, b: u32) -> u32 {
    let pair = |a: u32, b: u32| {
        let sum = (a & 0x00ff_00ff) + (b & 0x00ff_00ff);
        (sum | (0x0100_0100 - ((sum >> 8) & 0x0001_0001))) & 0x00ff_00ff
    };
    pair(a, b) | pair(a >> 8, b >> 8) << 8
}

#[inline(always)]
fn pairs<'a>(target: &'a mut [u8], source: &'a [u8]) -> impl Iterator<Item = (&'a mut [u8; 4], &'a [u8; 4])> {
    target.as_chunks_mut().0.iter_mut().zip(source.as_chunks().0)
}

/// target = source × opacity + target × (1 − its alpha).
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2", "x86_64+sse4.1"))]
pub fn over(target: &mut [u8], source: &[u8], opacity: u8) {
    /// Bytes that are looked at together. Most of a drawing is clear or opaque, and needs no arithmetic.
    const BLOCK: usize = 64;
    const ALPHAS: u64 = 0xff00_0000_ff00_0000;
    let length = target.len().min(source.len());
    let (target_blocks, target_rest) = target[..length].as_chunks_mut::<BLOCK>();
    let (source_blocks, source_rest) = source[..length].as_chunks::<BLOCK>();
    for (target, source) in target_blocks.iter_mut().zip(source_blocks) {
        let words = || source.as_chunks().0.iter().map(|word| u64::from_le_bytes(*word));
        if words().fold(0, |any, word| any | word) == 0 {
            continue;
        }
        if opacity == 255 && words().fold(ALPHAS, |all, word| all & word) == ALPHAS {
            *target = *source;
        } else {
            let mut block = *target;
            lay(&mut block, source, opacity);
            *target = block;
        }
    }
    lay(target_rest, source_rest, opacity);
}

#[inline(always)]
fn lay(target: &mut [u8], source: &[u8], opacity: u8) {
    let pairs = pairs(target, source);
    let mix = |target: &mut [u8; 4], source: u32| {
        *target = added(source, scaled(u32::from_le_bytes(*target), 255 - (source >> 24))).to_le_bytes();
    };
    if opacity == 255 {
        pairs.for_each(|(target, source)| mix(target, u32::from_le_bytes(*source)));
    } else {
        pairs.for_each(|(target, source)| mix(target, scaled(u32::from_le_bytes(*source), opacity.into())));
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2", "x86_64+sse4.1"))]
pub fn mask(target: &mut [u8], mask: &[u8]) {
    for (target, mask) in pairs(target, mask) {
        *target = scaled(u32::from_le_bytes(*target), u32::from_le_bytes(*mask) >> 24).to_le_bytes();
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2", "x86_64+sse4.1"))]
pub fn recolour(target: &mut [u8], content: &[u8], matrix: &ColourMatrix) {
    const ONE: f32 = 4096.0;
    let rows = matrix.rows.map(|row| row.map(|cell| (cell.clamp(-500.0, 500.0) * ONE).round() as i32));
    let opacity = (matrix.alpha * 255.0).round() as u32;
    for (target, content) in pairs(target, content) {
        let pixel = u32::from_le_bytes(*content);
        let [r, g, b, a] =
            [pixel & 255, pixel >> 8 & 255, pixel >> 16 & 255, pixel >> 24].map(|channel| channel as i32);
        let channel =
            |row: [i32; 4]| ((row[0] * r + row[1] * g + row[2] * b + row[3] * a + 2048) >> 12).max(0).min(a) as u32;
        *target = scaled(channel(rows[0]) | channel(rows[1]) << 8 | channel(rows[2]) << 16 | (a as u32) << 24, opacity)
            .to_le_bytes();
    }
}

/// above' = (1 − α below) × above + α below × table[below][above], on straight colour.
pub fn blend(above: &mut [u8], below: &[u8], table: &[u8]) {
    static RECIPROCALS: LazyLock<[u32; 256]> =
        LazyLock::new(|| std::array::from_fn(|alpha| (255 << 16) / (alpha as u32).max(1)));
    let reciprocals = &*RECIPROCALS;
    let straight = |pixel: &[u8; 4]| {
        pixel.map(|it| ((u32::from(it) * reciprocals[usize::from(pixel[3])] + 0x8000) >> 16).min(255) as u8)
    };
    for (above, below) in pairs(above, below) {
        let look_up = |s: [u8; 4], b: [u8; 4]| {
            let mixed = |channel: usize| table[usize::from(b[channel]) << 8 | usize::from(s[channel])];
            u32::from_le_bytes([mixed(0), mixed(1), mixed(2), 255])
        };
        *above = match (above[3], below[3]) {
            (0, _) => 0,
            (255, 255) => look_up(*above, *below),
            (alpha, behind) => {
                let own = straight(above);
                let mixed = scaled(look_up(own, straight(below)), behind.into());
                scaled(added(mixed, scaled(u32::from_le_bytes(own), 255 - u32::from(behind))), alpha.into())
            }
        }
        .to_le_bytes();
    }
}
