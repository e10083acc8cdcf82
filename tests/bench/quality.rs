//! How near one video is to another.

use crate::run::Bench;

/// The figure after `key` on each line of a filter's statistics.
fn figures(bench: &Bench, a: &str, b: &str, prepare: &str, filter: &str, key: &str) -> Vec<f64> {
    let graph = format!(
        "[0:v]{prepare}settb=1/30,setpts=N[a];[1:v]{prepare}settb=1/30,setpts=N[b];[a][b]{filter}=stats_file=-"
    );
    let stats = String::from_utf8(bench.ffmpeg(&format!("-i {a} -i {b} -lavfi {graph} -an -f null -"))).unwrap();
    stats.split_whitespace().filter_map(|field| field.strip_prefix(key)?.parse().ok()).collect()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn decibels(mean_square: f64) -> f64 {
    10.0 * (255.0 * 255.0 / mean_square).log10()
}

/// PSNR, from the mean square error of all frames, and mean SSIM.
pub fn fidelity(bench: &Bench, video: &str, exact: &str) -> (f64, f64) {
    (
        decibels(mean(&figures(bench, video, exact, "", "psnr", "mse_avg:"))),
        mean(&figures(bench, video, exact, "", "ssim", "All:")),
    )
}

/// The median and the least PSNR of the frames, at quarter size in RGB.
pub fn likeness(bench: &Bench, a: &str, b: &str) -> (f64, f64) {
    let mut errors = figures(
        bench,
        a,
        b,
        "scale=iw/4:ih/4:flags=area+accurate_rnd+full_chroma_int,format=gbrp,",
        "psnr",
        "mse_avg:",
    );
    errors.sort_by(f64::total_cmp);
    (decibels(errors[errors.len() / 2]), decibels(errors[errors.len() - 1]))
}

/// For some frames of a 1080p gradient, the mean error of its 16-pixel blocks in luma levels. A band is a run of
/// blocks that hold one level where the gradient moves on, so this rises with banding and not with fine noise.
pub fn banding(bench: &Bench, video: &str, exact: &str, frames: &str) -> f64 {
    let luma = |name: &str| {
        bench.ffmpeg(&format!(
            "-i {name} -vf select={frames},crop=1920:384:0:0,extractplanes=y -fps_mode passthrough -f rawvideo -"
        ))
    };
    let (made, exact) = (luma(video), luma(exact));
    let block = |index: usize| {
        let pixels = (0..256).map(|at| (index / 120 * 16 + at / 16) * 1920 + index % 120 * 16 + at % 16);
        (pixels.map(|at| f64::from(made[at]) - f64::from(exact[at])).sum::<f64>() / 256.0).abs()
    };
    mean(&(0..made.len() / 256).map(block).collect::<Vec<_>>())
}
