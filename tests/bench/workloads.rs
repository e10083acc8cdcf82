//! The four workloads, beside the peers.

use serde_json::json;

use crate::{
    quality::{banding, fidelity, likeness},
    run::{Bench, best},
};

pub const WORKLOADS: [&str; 4] = ["slideshow", "explainer", "short", "drawn"];
const REFERENCE: &str = "--crf 20 --preset veryfast";
const PEERS: [&str; 4] = ["ffmpeg", "moviepy", "remotion", "hyperframes"];

fn has_workload(peer: &str, workload: &str) -> bool {
    match workload {
        "drawn" => peer == "hyperframes",
        "explainer" => peer != "moviepy",
        _ => true,
    }
}

pub fn run(bench: &Bench) {
    let render = |name: &str, output: &str, options: &str| {
        bench.twe(format!("render {name}.json --no-cache --backend cpu -o {output} {options}").trim_end())
    };
    let (mut times, mut qualities) = (Vec::new(), Vec::new());
    for name in WORKLOADS {
        let (default, reference) =
            (best(3, || render(name, "default.mp4", "")), best(2, || render(name, "reference.mp4", REFERENCE)));
        render(name, "exact.mp4", "--quality lossless");
        let peer = |peer: &str| {
            let run = || bench.peer("peer", &[peer, name, &format!("{peer}.mp4")]).map(|timing| timing.seconds);
            run().map(|first| if first < 15.0 { first.min(run().unwrap()) } else { first })
        };
        let peers = PEERS.map(|it| if has_workload(it, name) { peer(it) } else { None });
        let made_by = |usual: &str| format!("{}.mp4", if has_workload(usual, name) { usual } else { "hyperframes" });
        let floor = bench
            .peer("floor", &[&made_by("ffmpeg")])
            .map(|floor| floor.output.lines().last().unwrap().parse::<f64>().unwrap());
        for (label, ours, file) in
            [("default", &default, "default.mp4"), ("veryfast, crf 20", &reference, "reference.mp4")]
        {
            let against = peers
                .map(|peer| peer.map_or(String::new(), |peer| format!("{peer:.1} s, {:.1}×", peer / ours.seconds)))
                .join(" | ");
            let floor = floor.map_or(String::new(), |floor| format!("{:.2} of {floor:.1} s", ours.seconds / floor));
            times.push(format!(
                "| {name} | {label} | {:.2} s | {:.0} MB | {floor} | {against} |",
                ours.seconds, ours.megabytes
            ));
            let (psnr, ssim) = fidelity(bench, file, "exact.mp4");
            let like = bench
                .peers
                .as_ref()
                .filter(|_| has_workload("remotion", name))
                .map(|_| likeness(bench, file, "remotion.mp4"));
            let like = like.map_or(String::new(), |(median, least)| format!("{median:.1} dB, least {least:.1}"));
            qualities.push(format!(
                "| {name} | {label} | {psnr:.2} dB | {ssim:.4} | {:.2} MB | {like} |",
                bench.megabytes(file)
            ));
        }
    }
    println!(
        "| workload | settings | twe | peak memory | share of x264 alone | ffmpeg | MoviePy | Remotion | HyperFrames |\n{}|\n{}",
        "| --- ".repeat(9),
        times.join("\n")
    );
    println!(
        "\n| workload | settings | PSNR | SSIM | file | against Remotion's frames |\n{}|\n{}",
        "| --- ".repeat(6),
        qualities.join("\n")
    );

    let text = json!({ "type": "text", "text": "Night", "style": "title", "x": "50%", "y": 800, "anchor": "center", "animate": { "x": [500, 1400] } });
    let scene =
        |background: &str| json!({ "duration": 4, "background": background, "transition": "fade", "layers": [text] });
    bench.write("dark.json", json!({ "scenes": [scene("linear-gradient(110deg, #04060c, #1c2440)"), scene("radial-gradient(#20182c, #050308)")] }));
    render("dark", "exact.mp4", "--quality lossless");
    println!("\n| dark gradient | block error at rest | during a fade |\n| --- | --- | --- |");
    for (label, options) in [("default", ""), ("veryfast, crf 20", REFERENCE)] {
        render("dark", "dark.mp4", options);
        let [rest, fade] = ["gte(mod(n\\,120)\\,15)", "lt(mod(n\\,120)\\,15)"]
            .map(|frames| banding(bench, "dark.mp4", "exact.mp4", frames));
        println!("| {label} | {rest:.3} | {fade:.3} |");
    }
    let memory = [1, 2, 3, 4]
        .map(|jobs| format!("{:.0}", render("slideshow", "default.mp4", &format!("--jobs {jobs}")).megabytes));
    println!("\nPeak memory of the slideshow with 1 to 4 encoders: {} MB.", memory.join(", "));
}
