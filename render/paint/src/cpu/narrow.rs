//! The triangle filter where it has at most four taps: any enlargement, and reduction by up to a half.
//!
//! Every zooming photo and nearly every clip comes this way, once a frame. A general resizer writes the whole
//! picture between its two passes and loops over taps of unknown number; this keeps four rows in the cache, and lays
//! them side by side so that the pass across is a plain vector multiply too.

use kurbo::Affine;
use multiversion::multiversion;
use twe_media::Bitmap;

/// Rows made at a time.
const ROWS: usize = 4;

/// The first source pixel of one target pixel, and the weights out of 256 from there on.
type Taps<const N: usize> = (usize, [u16; N]);

/// Fills `target`, or returns false where the filter is too wide for this.
pub fn scale(source: &Bitmap, transform: Affine, target: &mut Bitmap) -> bool {
    let [across, _, _, down, ..] = transform.as_coeffs();
    match (2.0 / across.min(down).min(1.0) - 1e-6).ceil() as u32 {
        _ if source.width.min(source.height) < 4 => return false,
        2 => run::<2>(source, transform, target),
        3 => run::<3>(source, transform, target),
        4 => run::<4>(source, transform, target),
        _ => return false,
    }
    true
}

/// One axis, on which source pixel `s` lands at `s × scale + offset`.
fn taps<const N: usize>(count: u32, length: u32, scale: f64, offset: f64) -> Vec<Taps<N>> {
    let (width, last) = ((1.0 / scale).max(1.0), f64::from(length - 1));
    let one = |index: u32| {
        let centre = ((f64::from(index) + 0.5 - offset) / scale - 0.5).clamp(0.0, last);
        let first = ((centre - width).floor() + 1.0).clamp(0.0, last + 1.0 - N as f64);
        let weights: [f64; N] = std::array::from_fn(|tap| (1.0 - (first + tap as f64 - centre).abs() / width).max(0.0));
        // Running sums are rounded, so that the weights add up to exactly 256.
        let (unit, mut sum, mut given) = (256.0 / weights.iter().sum::<f64>(), 0.0, 0);
        let rounded = weights.map(|weight| {
            sum += weight * unit;
            let total = (sum + 0.5) as u16;
            total - std::mem::replace(&mut given, total)
        });
        (first as usize, rounded)
    };
    (0..count).map(one).collect()
}

#[inline(always)]
fn weighted<const N: usize>(value: impl Fn(usize) -> u8, weights: &[u16; N]) -> u8 {
    let mut sum = 128;
    for (tap, weight) in weights.iter().enumerate() {
        sum += u16::from(value(tap)) * weight;
    }
    (sum >> 8) as u8
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2", "x86_64+sse4.1"))]
fn run<const N: usize>(source: &Bitmap, transform: Affine, target: &mut Bitmap) {
    let [across, _, _, down, x, y] = transform.as_coeffs();
    let (columns, rows) =
        (taps::<N>(target.width, source.width, across, x), taps::<N>(target.height, source.height, down, y));
    let (Some((left, _)), Some((right, _))) = (columns.first(), columns.last()) else { return };
    let (left, span, width) = (*left, right + N - left, target.width as usize);
    let mut lines = [(); ROWS].map(|()| vec![0_u32; span.max(width)]);
    let (mut stacked, mut made) = (vec![[0_u32; ROWS]; span], vec![[0_u32; ROWS]; width]);

    for (rows, target) in rows.chunks(ROWS).zip(target.data.chunks_mut(ROWS * width * 4)) {
        for ((first, weights), line) in rows.iter().zip(&mut lines) {
            let line: &mut [u8] = bytemuck::cast_slice_mut(&mut line[..span]);
            let inputs: [&[u8]; N] = std::array::from_fn(|tap| {
                &source.data[((first + tap) * source.width as usize + left) * 4..][..line.len()]
            });
            for at in 0..line.len() {
                line[at] = weighted(|tap| inputs[tap][at], weights);
            }
        }
        let [a, b, c, d] = &mut lines;
        for ((((stack, a), b), c), d) in stacked.iter_mut().zip(&*a).zip(&*b).zip(&*c).zip(&*d) {
            *stack = [*a, *b, *c, *d];
        }
        let bytes: &[[u8; 4 * ROWS]] = bytemuck::cast_slice(&stacked);
        for ((first, weights), made) in columns.iter().zip(bytemuck::cast_slice_mut::<_, [u8; 4 * ROWS]>(&mut made)) {
            let inputs = &bytes[first - left..][..N];
            let mut stack = [0; 4 * ROWS];
            for (at, byte) in stack.iter_mut().enumerate() {
                *byte = weighted(|tap| inputs[tap][at], weights);
            }
            *made = stack;
        }
        for ((((stack, a), b), c), d) in made.iter().zip(&mut *a).zip(&mut *b).zip(&mut *c).zip(&mut *d) {
            [*a, *b, *c, *d] = *stack;
        }
        for (target, line) in target.chunks_exact_mut(width * 4).zip(&lines) {
            target.copy_from_slice(bytemuck::cast_slice(&line[..width]));
        }
    }
}

#[cfg(test)]
mod tests {
    use fast_image_resize::FilterType;

    use super::*;

    #[test]
    fn it_agrees_with_the_general_resizer() {
        let source = Bitmap {
            width: 61,
            height: 47,
            data: (0..61 * 47 * 4_u32).map(|index| (index.wrapping_mul(2_654_435_761) >> 24) as u8).collect(),
        };
        for (width, height) in [(150, 101), (61, 47), (50, 33), (31, 24)] {
            let mut target = Bitmap::new(width, height);
            assert!(scale(
                &source,
                Affine::scale_non_uniform(f64::from(width) / 61.0, f64::from(height) / 47.0),
                &mut target
            ));
            let general = source.resized(width, height, FilterType::Bilinear);
            assert!(target.data.iter().zip(&general.data).all(|(a, b)| a.abs_diff(*b) <= 2), "{width}×{height}");
        }
    }
}
