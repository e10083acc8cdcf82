//! Dynamic time warping, from coarse to fine, so that time and memory grow with the length and not its square.

use std::ops::Range;

use super::features::Frame;

/// Sequences with no more pairs than this are searched whole.
const WHOLE: usize = 4_000_000;
/// How far from the coarser path the finer one may stray, in frames.
const RADIUS: usize = 100;
/// The extra cost of a step that advances only one side.
const STALL: f32 = 0.5;

/// The cheapest path from both starts to both ends, as rising pairs of indices.
pub fn path(a: &[Frame], b: &[Frame]) -> Vec<(usize, usize)> {
    if a.is_empty() || b.is_empty() {
        return Vec::new();
    }
    if a.len() * b.len() <= WHOLE {
        return search(a, b, &vec![0..b.len(); a.len()]);
    }
    let halve = |frames: &[Frame]| -> Vec<Frame> {
        frames.chunks(2).map(|pair| std::array::from_fn(|k| (pair[0][k] + pair[pair.len() - 1][k]) / 2.0)).collect()
    };
    let mut band = vec![Range { start: usize::MAX, end: 0 }; a.len()];
    for (i, j) in path(&halve(a), &halve(b)) {
        for row in band.iter_mut().skip(2 * i).take(2) {
            *row = row.start.min((2 * j).saturating_sub(RADIUS))..row.end.max(2 * j + RADIUS).min(b.len());
        }
    }
    search(a, b, &band)
}

fn search(a: &[Frame], b: &[Frame], band: &[Range<usize>]) -> Vec<(usize, usize)> {
    const STEPS: [(usize, usize); 3] = [(1, 1), (1, 0), (0, 1)];
    let (mut above, mut choices) = (Vec::<f32>::new(), Vec::<Vec<u8>>::new());
    for (i, columns) in band.iter().enumerate() {
        let first_above = band[i.saturating_sub(1)].start;
        let (mut costs, mut chosen) = (Vec::<f32>::with_capacity(columns.len()), Vec::with_capacity(columns.len()));
        let floor = above.iter().copied().fold(f32::INFINITY, f32::min);
        for j in columns.clone() {
            let distance = a[i].iter().zip(b[j]).map(|(a, b)| (a - b) * (a - b)).sum::<f32>().sqrt();
            // Each row is kept relative to the best of the one above, so that sums stay within a float's precision.
            let up = |j: Option<usize>| {
                j.and_then(|j| above.get(j.checked_sub(first_above)?)).map_or(f32::INFINITY, |cost| cost - floor)
            };
            let diagonal = if (i, j) == (0, 0) { 0.0 } else { up(j.checked_sub(1)) };
            let options = [
                diagonal + 0.5 * distance,
                up(Some(j)) + STALL,
                costs.last().map_or(f32::INFINITY, |left| left + STALL),
            ];
            let best = (0..3).min_by(|x, y| options[*x].total_cmp(&options[*y])).unwrap_or(0);
            costs.push(options[best] + distance);
            chosen.push(best as u8);
        }
        above = costs;
        choices.push(chosen);
    }
    let back = |&(i, j): &(usize, usize)| {
        let (di, dj) = STEPS[usize::from(*choices[i].get(j.checked_sub(band[i].start)?)?)];
        Some((i.checked_sub(di)?, j.checked_sub(dj)?))
    };
    let mut path: Vec<_> = std::iter::successors(Some((a.len() - 1, b.len() - 1)), back).collect();
    path.reverse();
    path
}
