//! Speech, and the turns of the editing loop.

use serde_json::{Value, json};

use crate::run::{Bench, best, repository};

const LINES: [&str; 8] = [
    "Every morning, a million people ride this line to work.",
    "The trains leave every four minutes, from five until midnight.",
    "Each one carries up to nine hundred passengers.",
    "Last year the city added twelve new stations.",
    "Journeys across the river now take half as long.",
    "Delays fell by a third in the first six months.",
    "Next spring, the line will reach the airport.",
    "So leave the car at home, and take a seat.",
];

fn narrated(lines: &[&str]) -> Value {
    let scene = |(index, line): (usize, &&str)| {
        let card = |icon: &str, text: &str| json!({ "type": "card", "layers": [{ "type": "icon", "name": icon }, { "type": "text", "text": text }] });
        let row = json!({ "type": "row", "layers": [card("train-front", "Trains"), card("users", "People"), card("clock", "Minutes")] });
        json!({ "say": line, "transition": "fade", "layers": [{ "type": "text", "style": "heading", "text": format!("Part {}", index + 1) }, row] })
    };
    json!({ "music": "calm", "scenes": lines.iter().enumerate().map(scene).collect::<Value>() })
}

pub fn speech(bench: &Bench) {
    bench.twe("voices --install ljspeech");
    bench.write("speech.json", json!({ "captions": false, "scenes": [{ "say": LINES }] }));
    let cold = best(3, || bench.twe("render speech.json -o speech.wav --no-cache"));
    bench.twe("render speech.json -o speech.wav");
    let (warm, length) =
        (best(3, || bench.twe("render speech.json -o speech.wav")), cold.json()["duration"].as_f64().unwrap());
    println!(
        "Eight lines, {length:.1} s of speech, to a WAV file: {:.2} s ({:.3}× real time).",
        cold.seconds,
        cold.seconds / length
    );
    println!("Cached: {:.2} s, with {} lines spoken.", warm.seconds, warm.json()["spokenLines"]);
}

/// The starter skits at 1080×1920, with their speech cached and their frames not.
pub fn skits(bench: &Bench) {
    println!("| skit | length | time | against real time |\n| --- | --- | --- | --- |");
    for starter in ["skit/skit.json", "dialogue/dialogue.md"] {
        let render = format!(
            "render {} --size 9:16 --backend cpu -o skit.mp4",
            repository(&format!("starters/{starter}")).display()
        );
        bench.twe(&render);
        let timing = best(3, || {
            ["segments", "sound"]
                .iter()
                .for_each(|shelf| drop(std::fs::remove_dir_all(bench.folder.join("home/cache").join(shelf))));
            bench.twe(&render)
        });
        let (length, result) = (timing.json()["duration"].as_f64().unwrap(), timing.json());
        assert_eq!((&result["spokenLines"], &result["reusedSegments"]), (&0.into(), &0.into()));
        println!("| `{starter}` | {length:.1} s | {:.1} s | {:.1}× |", timing.seconds, length / timing.seconds);
    }
}

pub fn run(bench: &Bench) {
    bench.twe("voices --install ljspeech");
    println!("| turn | time | compared |\n| --- | --- | --- |");
    let still = best(9, || bench.twe("preview explainer.json --at 7 -o still.png")).seconds;
    let remotion = bench
        .peers
        .as_ref()
        .map(|_| best(3, || bench.peer("peer", &["remotion", "explainer", "remotion.png"]).unwrap()).seconds);
    println!(
        "| one 1080p still | {:.0} ms | {} |",
        still * 1e3,
        remotion.map_or(String::new(), |it| format!("{:.1}× Remotion's {it:.2} s", it / still))
    );

    let starter = repository("starters/explainer/explainer.json").display().to_string();
    let length = bench.twe(&format!("check {starter}")).json()["duration"].as_f64().unwrap();
    for (turn, command) in
        [("`check`", format!("check {starter}")), ("contact sheet", format!("preview {starter} -o sheet.png"))]
    {
        let seconds = best(9, || bench.twe(&command)).seconds;
        println!(
            "| {turn} of the explainer starter, {length:.0} s | {:.0} ms | {:.1} stills |",
            seconds * 1e3,
            seconds / still
        );
    }
    let render = || {
        bench.twe("cache clear");
        bench.twe(&format!("check {starter}"));
        bench.twe(&format!("render {starter} -o starter.mp4"))
    };
    let seconds = best(2, render).seconds;
    println!("| its render, with only speech cached | {seconds:.2} s | {:.1}× real time |", length / seconds);

    bench.twe("cache clear");
    bench.write("edit.json", narrated(&LINES));
    let cold = bench.twe("render edit.json -o edit.mp4").seconds;
    let mut edits = ["more than a million", "just over a million", "nearly two million"].into_iter();
    let edit = || {
        let first = LINES[0].replace("a million", edits.next().unwrap());
        bench.write("edit.json", narrated(&[&[first.as_str()], &LINES[1..]].concat()));
        bench.twe("render edit.json -o edit.mp4")
    };
    let edited = best(3, edit).seconds;
    println!(
        "| render after a longer line in the first of eight scenes | {edited:.2} s | {:.1}× a cold render's {cold:.2} s |",
        cold / edited
    );

    let mut script = narrated(&LINES[..5]);
    script["scenes"][2]["layers"][0]["text"] = "Welcome aboard, {{name}}".into();
    script["scenes"].as_array_mut().unwrap().iter_mut().for_each(|scene| scene["transition"] = "cut".into());
    bench.write("rows.json", script);
    let batch = |count: usize| {
        bench.write("rows.csv", (0..count).fold("name\n".to_owned(), |rows, row| format!("{rows}Rider {row}\n")));
        bench.twe("cache clear");
        bench.twe("batch rows.json --data rows.csv -o rows/{{name}}.mp4")
    };
    let (one, few, all) =
        (best(3, || bench.twe("render rows.json --var name=Ada --no-cache -o row.mp4")).seconds, batch(10), batch(100));
    println!(
        "| 100 videos that differ in one scene of five | {:.1} s | {:.1}× 100 cold renders of {one:.2} s; {:.0} MB, and {:.0} MB for 10 |",
        all.seconds,
        100.0 * one / all.seconds,
        all.megabytes,
        few.megabytes
    );
}
