//! Soft gradients that fill a backdrop. Laid on each other in 8 bits they show bands and streaks, so they are summed
//! as floats and rounded once, through an ordered dither.

use kurbo::{Affine, Point};
use peniko::{Gradient, GradientKind, color::Srgb};
use twe_display::{Ink, Op};
use twe_media::Bitmap;

/// The sum is worked out at every this many pixels, and is linear between them.
const PITCH: usize = 16;
/// Bayer's matrix.
const ORDER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

/// Premultiplied, from 0 to 1.
type Rgba = [f32; 4];

fn mix(from: Rgba, to: Rgba, share: f32) -> Rgba {
    std::array::from_fn(|channel| from[channel] + (to[channel] - from[channel]) * share)
}

fn colour_at(gradient: &Gradient, point: Point) -> Rgba {
    let offset = match gradient.kind {
        GradientKind::Linear(line) => {
            (point - line.start).dot(line.end - line.start) / (line.end - line.start).hypot2()
        }
        GradientKind::Radial(disc) => point.distance(disc.end_center) / f64::from(disc.end_radius),
        GradientKind::Sweep(_) => 0.0,
    } as f32;
    let stops = &gradient.stops;
    let next = stops.partition_point(|stop| stop.offset < offset);
    let [before, after] = [next.saturating_sub(1), next].map(|index| stops[index.min(stops.len() - 1)]);
    let share = (offset - before.offset) / (after.offset - before.offset).max(f32::EPSILON);
    let [from, to] = [before, after].map(|stop| stop.color.to_alpha_color::<Srgb>().premultiply().components);
    mix(from, to, share.clamp(0.0, 1.0))
}

fn sum_at(washes: &[(Affine, Op)], point: Point) -> Rgba {
    washes.iter().fold([0.0; 4], |below, (transform, op)| {
        let above = match op {
            Op::Fill(.., Ink::Solid(colour)) => colour.premultiply().components,
            Op::Fill(.., Ink::Gradient(gradient, own)) => colour_at(gradient, (*transform * *own).inverse() * point),
            _ => return below,
        };
        std::array::from_fn(|channel| above[channel] + below[channel] * (1.0 - above[3]))
    })
}

/// Replaces every pixel of `target`.
pub fn paint(washes: &[(Affine, Op)], transform: Affine, target: &mut Bitmap) {
    let width = target.width as usize;
    let back = transform.inverse();
    let sums = |row: usize| -> Vec<Rgba> {
        let point = |column: usize| back * Point::new((column * PITCH) as f64, (row * PITCH) as f64);
        (0..=width.div_ceil(PITCH)).map(|column| sum_at(washes, point(column)).map(|level| level * 255.0)).collect()
    };
    let mut top = sums(0);
    for (band, rows) in target.pixels_mut().chunks_mut(width * PITCH).enumerate() {
        let bottom = sums(band + 1);
        for (y, row) in rows.chunks_mut(width).enumerate() {
            let edge = |column: usize| mix(top[column], bottom[column], y as f32 / PITCH as f32);
            let thresholds = ORDER[y % 4].map(|rank| (f32::from(rank) + 0.5) / 16.0);
            for (column, cell) in row.chunks_mut(PITCH).enumerate() {
                let [left, right] = [column, column + 1].map(edge);
                for (x, pixel) in cell.iter_mut().enumerate() {
                    *pixel = mix(left, right, x as f32 / PITCH as f32).map(|level| (level + thresholds[x % 4]) as u8);
                }
            }
        }
        top = bottom;
    }
}
