//! A file of each kind in two versions, and the ways to put one in place of the other during a render.

use std::{fs, time::Duration};

use serde_json::{Value, json};

use crate::desk::Desk;

/// Scenes before the one that uses the file, so that there is time between hashing it and decoding it.
const EARLY_SCENES: u32 = 4;

#[derive(Debug, Clone, Copy)]
pub enum Version {
    Old,
    New,
}

#[derive(Debug, Clone, Copy)]
pub enum Way {
    /// As most programs save: it is emptied, and written again.
    Overwrite,
    RenameOver,
}

pub const WAYS: [Way; 2] = [Way::Overwrite, Way::RenameOver];

/// A file that a script names.
#[derive(Debug, Clone, Copy)]
pub struct Input {
    pub name: &'static str,
    make: fn(Version, &Desk, &str),
    /// The keys of the scene that uses it.
    scene: fn() -> Value,
}

impl Version {
    fn pick<T>(self, old: T, new: T) -> T {
        match self {
            Self::Old => old,
            Self::New => new,
        }
    }
}

fn make_footage(version: Version, desk: &Desk, path: &str) {
    let frames = if path.ends_with(".png") { 1 } else { 25 };
    desk.ffmpeg(&format!("-f lavfi -i color={}:s=64x36 -frames:v {frames} {path}", version.pick("red", "blue")));
}

fn make_sound(version: Version, desk: &Desk, path: &str) {
    desk.ffmpeg(&format!("-f lavfi -i sine=f={}:d=1,volume={} {path}", version.pick(440, 880), version.pick(1, 4)));
}

fn make_font(version: Version, desk: &Desk, path: &str) {
    let fonts = twe_assets::FONTS;
    desk.write(path, version.pick(fonts[0], fonts[1]));
}

fn make_captions(version: Version, desk: &Desk, path: &str) {
    desk.write(path, format!("1\n00:00:00,000 --> 00:00:01,000\n{}\n", version.pick("Old", "New")));
}

fn make_svg(version: Version, desk: &Desk, path: &str) {
    let rect = format!(r#"<rect width="16" height="9" fill="{}"/>"#, version.pick("#f00", "#00f"));
    desk.write(path, format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 9">{rect}</svg>"#));
}

fn make_lottie(version: Version, desk: &Desk, path: &str) {
    let solid = json!({ "ty": 1, "sc": version.pick("#ff0000", "#0000ff"), "sw": 64, "sh": 36, "ip": 0, "op": 30, "st": 0, "ks": {} });
    desk.write(
        path,
        json!({ "v": "5.7.0", "fr": 30, "ip": 0, "op": 30, "w": 64, "h": 36, "layers": [solid] }).to_string(),
    );
}

fn make_shader(version: Version, desk: &Desk, path: &str) {
    let colour = version.pick("1.0, 0.0, 0.0", "0.0, 0.0, 1.0");
    desk.write(path, format!("fn shade(uv: vec2f) -> vec4f {{ return vec4f({colour}, 1.0); }}"));
}

fn layer(kind: &str, src: &str) -> Value {
    json!({ "layers": [{ "type": kind, "src": src }] })
}

pub const PICTURE: Input = Input { name: "logo.png", make: make_footage, scene: || layer("image", "logo.png") };
pub const CLIP: Input = Input { name: "clip.mp4", make: make_footage, scene: || layer("video", "clip.mp4") };
pub const SOUND: Input =
    Input { name: "bell.wav", make: make_sound, scene: || json!({ "say": [{ "sound": "bell.wav" }] }) };
pub const AAC: Input =
    Input { name: "bell.m4a", make: make_sound, scene: || json!({ "say": [{ "sound": "bell.m4a" }] }) };
pub const RECORDING: Input = Input {
    name: "take.wav",
    make: make_sound,
    scene: || json!({ "say": [{ "audio": "take.wav", "text": "Hello" }] }),
};
pub const FONT: Input = Input {
    name: "own.ttf",
    make: make_font,
    scene: || json!({ "layers": [{ "type": "text", "text": "Hello", "fontFamily": "own.ttf" }] }),
};
pub const CAPTIONS: Input = Input { name: "lines.srt", make: make_captions, scene: || json!({}) };
pub const SVG: Input = Input { name: "art.svg", make: make_svg, scene: || layer("image", "art.svg") };
pub const LOTTIE: Input = Input { name: "spin.json", make: make_lottie, scene: || layer("lottie", "spin.json") };
pub const SHADER: Input = Input { name: "flat.wgsl", make: make_shader, scene: || layer("shader", "flat.wgsl") };

pub const INPUTS: [Input; 10] = [PICTURE, CLIP, SOUND, AAC, RECORDING, FONT, CAPTIONS, SVG, LOTTIE, SHADER];

impl Input {
    /// Makes both versions, puts the old one in place, and gives a script whose last scene uses the file.
    pub fn prepare(&self, desk: &Desk) -> Value {
        for version in [Version::Old, Version::New] {
            (self.make)(version, desk, &format!("{version:?}-{}", self.name));
        }
        self.put(desk, Version::Old, Way::Overwrite);
        let early = |index| json!({ "duration": 1, "layers": [{ "type": "counter", "to": 100 + index }] });
        let mut scenes: Vec<Value> = (0..EARLY_SCENES).map(early).collect();
        scenes.push(crate::desk::with(json!({ "duration": 1.5 }), (self.scene)()));
        let mut script = json!({ "size": [320, 180], "voice": "espeak", "scenes": scenes });
        // Captions belong to the whole script.
        if self.name == CAPTIONS.name {
            script["captions"] = self.name.into();
        }
        script
    }

    pub fn put(&self, desk: &Desk, version: Version, way: Way) {
        let bytes = desk.read(&format!("{version:?}-{}", self.name));
        match way {
            Way::Overwrite => desk.write(self.name, bytes),
            Way::RenameOver => {
                desk.write("saving", bytes);
                fs::rename(desk.path("saving"), desk.path(self.name)).unwrap();
            }
        }
    }

    /// Puts the new version in place at a random moment of `work`, which is expected to last `duration`.
    pub fn replace_during<T>(&self, desk: &Desk, duration: Duration, seed: u64, work: impl FnOnce() -> T) -> T {
        let mut random = fastrand::Rng::with_seed(seed);
        let delay = duration.mul_f64(random.f64());
        let way = WAYS[random.usize(..WAYS.len())];
        std::thread::scope(|scope| {
            scope.spawn(|| {
                std::thread::sleep(delay);
                self.put(desk, Version::New, way);
            });
            work()
        })
    }
}
