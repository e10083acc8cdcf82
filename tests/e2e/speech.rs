//! Voices, word times and recordings.

use serde_json::{Value, json};

use crate::{
    desk::{Desk, extent, is_lit, with},
    server::serve,
    signal::*,
};

const LINES: [&str; 4] = [
    "Sunlight looks white, but it holds every colour.",
    "In 1984, it cost $42. Today, it costs 15% less.",
    "Stop! Please, take a seat. Nobody knows why.",
    "First, boil the water; then, add salt and wait.",
];

fn saying(say: Value) -> Value {
    json!({ "size": [320, 180], "scenes": [{ "background": "black", "say": say }] })
}

/// Each word, with its start and end.
fn words(desk: &Desk) -> Vec<(String, f64, f64)> {
    let result = desk.twe("check s.json");
    let words = result["scenes"].as_array().unwrap().iter().flat_map(|scene| scene["words"].as_array().unwrap());
    words
        .map(|word| {
            (word["text"].as_str().unwrap().into(), word["start"].as_f64().unwrap(), word["end"].as_f64().unwrap())
        })
        .collect()
}

#[test]
fn speech_is_levelled_and_its_words_start_where_its_sound_does() {
    let desk = Desk::with_voices();
    desk.script(&saying(json!(LINES))).twe("render s.json");
    let (sound, words) = (desk.sound("s.mp4"), words(&desk));
    assert!((lufs(&sound) + 16.0).abs() < 1.0 && true_peak(&sound) < -1.0, "{} LUFS", lufs(&sound));
    assert_eq!(
        words.iter().map(|word| word.0.as_str()).collect::<Vec<_>>().join(" "),
        LINES.join(" "),
        "captions keep the written form"
    );
    assert!(words.windows(2).all(|pair| pair[0].1 < pair[0].2 && pair[0].2 <= pair[1].1 + 0.001));
    let after_pauses: Vec<_> = words.windows(2).filter(|pair| pair[1].1 - pair[0].2 > 0.2).collect();
    assert!(after_pauses.len() >= 6);
    for pair in after_pauses {
        let from = pair[1].1 - 0.12;
        let heard = from + onset(between(&sound, from, from + 1.0), 0.012);
        assert!((heard - pair[1].1).abs() < 0.05, "{:?} is heard at {heard}", pair[1]);
    }
    let tail = sound.len() as f64 / 48_000.0 - words.last().unwrap().2;
    assert!((0.3..1.0).contains(&tail), "the scene ends {tail} s after its last word");
}

#[test]
fn a_script_sounds_the_same_each_time_and_an_edit_speaks_one_line() {
    let desk = Desk::with_voices();
    for voice in ["ljspeech", "espeak"] {
        let render = |lines: &[&str], options: &str| {
            let result = desk
                .script(&with(saying(json!(lines)), json!({ "voice": voice })))
                .twe(&format!("render s.json -o s.wav{options}"));
            (result["spokenLines"].as_u64().unwrap(), desk.read("s.wav"))
        };
        let (first, cached, uncached) =
            (render(&LINES[..3], ""), render(&LINES[..3], ""), render(&LINES[..3], " --no-cache"));
        assert_eq!([first.0, cached.0, uncached.0], [3, 0, 3]);
        assert!(first.1 == cached.1 && first.1 == uncached.1, "{voice}");
        let edited = render(&[LINES[3], LINES[1], LINES[2]], "");
        assert!(edited.0 == 1 && edited.1 == render(&[LINES[3], LINES[1], LINES[2]], " --no-cache").1, "{voice}");
    }
}

/// The strongest frequency among those of a speaking voice's pitch.
fn pitch(sound: &Sound) -> f64 {
    let windows: Vec<_> = sound.chunks(2400).filter(|window| peak(window) > 0.1).collect();
    let strongest = |window: &&Sound| {
        (16..70).map(|step| f64::from(step) * 5.0).max_by(|a, b| tone(window, *a).total_cmp(&tone(window, *b))).unwrap()
    };
    let mut all: Vec<_> = windows.iter().map(strongest).collect();
    all.sort_by(f64::total_cmp);
    all[all.len() / 3]
}

#[test]
fn speed_and_pitch_change_only_themselves() {
    let desk = Desk::with_voices();
    let measure = |voice: Value| {
        desk.script(&with(
            saying(json!("We were away a year ago, and nobody ever wrote to us.")),
            json!({ "voice": voice }),
        ))
        .twe("render s.json -o s.wav");
        let words = words(&desk);
        (words.last().unwrap().2 - words[0].1, pitch(&desk.sound("s.wav")))
    };
    let (plain, fast, low) = (measure(json!({})), measure(json!({ "speed": 1.5 })), measure(json!({ "pitch": 0.75 })));
    assert!(
        (1.35..1.65).contains(&(plain.0 / fast.0)) && (0.85..1.15).contains(&(fast.1 / plain.1)),
        "{plain:?} {fast:?}"
    );
    assert!((0.9..1.1).contains(&(low.0 / plain.0)) && (0.65..0.85).contains(&(low.1 / plain.1)), "{plain:?} {low:?}");
}

#[test]
fn layers_start_on_words_and_beats() {
    let desk = Desk::new();
    let mut script = with(
        saying(
            json!(["Blue skies, and one click.", { "pause": 1 }, { "text": "Use nginx, blue!", "spoken": "Use engine ex, blue!" }]),
        ),
        json!({ "voice": "espeak", "captions": false }),
    );
    let times = words(desk.script(&script));
    assert!(times[6].0 == "nginx," && times[6].2 - times[6].1 > 0.4, "{times:?}");
    for (anchor, time) in
        [("word:one click", times[3].1), ("word:BLUE#2+0.1", times[7].1 + 0.1), ("beat:3", times[5].1 - 0.03)]
    {
        script["scenes"][0]["layers"] =
            json!([{ "type": "rect", "x": 0, "y": 0, "width": 9, "height": 9, "start": anchor }]);
        desk.script(&script);
        assert!(
            extent(&desk.still(time - 0.05), is_lit).is_none() && extent(&desk.still(time + 0.07), is_lit).is_some(),
            "{anchor}"
        );
    }
    script["scenes"][0]["layers"][0]["start"] = "word:skys".into();
    assert_eq!(desk.script(&script).exits(1, "check s.json")["findings"][0]["hint"], "did you mean `word:skies`?");
}

#[test]
fn a_recording_in_another_voice_is_aligned_to_its_text() {
    let desk = Desk::with_voices();
    for voice in ["john", "ljspeech"] {
        desk.script(&with(saying(json!(LINES)), json!({ "voice": voice }))).twe("render s.json -o talk.wav");
        let truth = words(&desk);
        // Quieter, at another rate, and with a room's hiss.
        desk.ffmpeg("-i talk.wav -f lavfi -i anoisesrc=a=0.002:c=pink:seed=1 -filter_complex amix=duration=first -ar 32000 talk.mp3");
        let track = json!({ "audio": [{ "src": "talk.mp3", "start": 1, "text": LINES.join(" ") }], "scenes": [{ "duration": 25 }] });
        for (script, shift) in [(saying(json!([{ "audio": "talk.mp3", "text": LINES.join(" ") }])), 0.0), (track, 1.0)]
        {
            let mut errors: Vec<_> = words(desk.script(&script))
                .iter()
                .zip(&truth)
                .map(|(found, truth)| (found.1 - shift - truth.1).abs())
                .collect();
            errors.sort_by(f64::total_cmp);
            assert!(
                errors.len() == truth.len() && errors[errors.len() / 2] < 0.08 && errors[errors.len() * 9 / 10] < 0.2,
                "{voice}: {errors:?}"
            );
            desk.twe("render s.json -o s.wav");
            assert!((lufs(&desk.sound("s.wav")) + 16.0).abs() < 1.0);
        }
    }
}

#[test]
fn an_endpoint_is_a_voice_once_it_is_named() {
    let mut desk = Desk::new();
    desk.script(&with(saying(json!(LINES[0])), json!({ "voice": "espeak:en+f3" }))).twe("render s.json -o reply.wav");
    let (truth, reply) = (words(&desk), desk.read("reply.wav"));
    desk.script(&with(saying(json!(LINES[0])), json!({ "voice": "openai:nova" })));
    assert!(desk.exits(1, "check s.json")["findings"][0]["hint"].as_str().unwrap().contains("TWE_SPEECH_URL"));

    let server = serve(
        move |path| if path == "/v1/audio/speech" { (200, reply.clone()) } else { (401, b"bad key sesame".into()) },
    );
    desk.env = vec![("TWE_SPEECH_URL", format!("{}/v1", server.url)), ("TWE_SPEECH_KEY", "sesame".into())];
    let found = words(&desk);
    assert!(found.iter().zip(&truth).all(|(found, truth)| (found.1 - 0.25 - truth.1).abs() < 0.1), "{found:?}");
    words(&desk);
    let requests = server.requests.lock().unwrap().clone();
    assert!(requests.len() == 1 && requests[0].0.contains("Bearer sesame"));
    let body: Value = serde_json::from_str(&requests[0].1).unwrap();
    assert_eq!([&body["voice"], &body["input"]], ["nova", LINES[0]]);

    desk.env[0].1 = server.url;
    let refused = desk.exits(1, "check s.json").to_string();
    assert!(refused.contains("401") && !refused.contains("sesame"), "{refused}");
}

#[test]
fn a_voice_downloads_whole_or_not_at_all() {
    let (source, mut desk) = (Desk::with_voices(), Desk::new());
    let name = "en_US-ljspeech-medium";
    let [model, config] = ["onnx", "onnx.json"].map(|ending| source.read(&format!("home/voices/{name}.{ending}")));
    let entry = |bytes: &[u8], md5: &str| json!({ "size_bytes": bytes.len(), "md5_digest": md5 });
    let files = json!({ "m.onnx": entry(&model, "109d552e9dd78d92d1169a7edd6de38d"), "m.onnx.json": entry(&config, "0668112b8b3ac5bb4b12c2b1a366776a") });
    let catalogue =
        json!({ name: { "key": name, "num_speakers": 1, "language": { "name_english": "English" }, "files": files } });
    let server = serve(move |path| match path.rsplit('/').next().unwrap() {
        _ if path.starts_with("/down") => (503, Vec::new()),
        "voices.json" => (200, catalogue.to_string().into()),
        "m.onnx.json" => (200, config.clone()),
        _ => (200, model[..model.len() - usize::from(path.starts_with("/short"))].into()),
    });
    desk.script(&saying(json!(["Hello.", "Again."])));
    for (mirror, cause) in [("down", "503"), ("short", "checksum")] {
        desk.env = vec![("HF_ENDPOINT", format!("{}/{mirror}", server.url))];
        let findings = desk.exits(1, "render s.json")["findings"].clone();
        assert!(
            findings[0]["message"].as_str().unwrap().contains(cause)
                && findings[0]["hint"].as_str().unwrap().contains("espeak")
                && findings[1].is_null()
        );
        assert!(desk.list("home/voices").iter().all(|file| file.ends_with(".json")) && !desk.path("s.mp4").exists());
    }
    desk.env = vec![("HF_ENDPOINT", server.url)];
    desk.twe("voices --sample ljspeech -o sample.wav");
    assert!(peak(&desk.sound("sample.wav")) > 0.2);
    assert_eq!(desk.twe("voices")["voices"][0]["installed"], true);

    // The same model, from a folder, is the same voice.
    desk.twe("voices --sample home/voices -o folder.wav");
    assert!(desk.read("folder.wav") == desk.read("sample.wav"));
}
