//! A folder and a home of its own for each test.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
    sync::OnceLock,
};

use image::{RgbImage, RgbaImage};
use serde_json::{Value, json};
use twe_scene::{Options, Studio, Timeline};

pub struct Desk {
    folder: tempfile::TempDir,
    pub env: Vec<(&'static str, String)>,
}

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A 320×180 script with one scene on black.
pub fn small(duration: f64, layers: Value) -> Value {
    json!({ "size": [320, 180], "scenes": [{ "duration": duration, "background": "black", "layers": layers }] })
}

/// `base` with the keys of `more` added.
pub fn with(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

#[track_caller]
pub fn assert_near(pixel: &[u8], wanted: [u8; 3], tolerance: u8) {
    assert!(
        pixel.iter().zip(wanted).all(|(got, wanted)| got.abs_diff(wanted) <= tolerance),
        "{pixel:?} is not {wanted:?}"
    );
}

impl Desk {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), env: Vec::new() }
    }

    /// With the two stock voices, which are downloaded once into the build folder.
    pub fn with_voices() -> Self {
        static VOICES: OnceLock<PathBuf> = OnceLock::new();
        let voices = VOICES.get_or_init(|| {
            let voices = twe_speech::Voices::new(Path::new(env!("CARGO_TARGET_TMPDIR")));
            ["en_US-ljspeech-medium", "en_US-john-medium"]
                .iter()
                .for_each(|name| drop(voices.get(name, &twe_store::Silent).unwrap()));
            voices.folder().into()
        });
        let desk = Self::new();
        fs::create_dir(desk.path("home")).unwrap();
        std::os::unix::fs::symlink(voices, desk.path("home/voices")).unwrap();
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<_> = self
            .path(folder)
            .read_dir()
            .into_iter()
            .flatten()
            .map(|file| file.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    pub fn copy_from(&self, folder: &str) {
        repository(folder)
            .read_dir()
            .unwrap()
            .flatten()
            .for_each(|file| _ = fs::copy(file.path(), self.folder.path().join(file.file_name())).unwrap());
    }

    /// Writes `s.json`.
    pub fn script(&self, script: &Value) -> &Self {
        self.write("s.json", format!("{script:#}"));
        self
    }

    /// `twe`, with no environment but the test's. Arguments are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_twe"));
        command.args(arguments.split(' ')).current_dir(&self.folder).stdin(Stdio::null());
        let drivers = std::env::vars()
            .filter(|(name, _)| ["VK_", "LD_", "WGPU_", "ESPEAK_"].iter().any(|start| name.starts_with(start)));
        command.env_clear().envs(drivers).env("TWE_HOME", self.path("home")).envs(self.env.clone());
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// The JSON result of a command that must exit with `code`.
    #[track_caller]
    pub fn exits(&self, code: i32, arguments: &str) -> Value {
        let output = self.run(&format!("{arguments} --json"));
        let shown = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(code), "twe {arguments}: {shown}");
        serde_json::from_slice(&output.stdout).unwrap_or(Value::Null)
    }

    #[track_caller]
    pub fn twe(&self, arguments: &str) -> Value {
        self.exits(0, arguments)
    }

    /// The first thing that a command which must fail has to say.
    #[track_caller]
    pub fn refusal(&self, arguments: &str) -> String {
        let result = self.exits(1, arguments);
        result["findings"][0]["message"].as_str().or(result["error"].as_str()).unwrap().into()
    }

    /// A file alone on a grey canvas of this size, at a time.
    #[track_caller]
    pub fn showing(&self, kind: &str, src: &str, [width, height]: [u32; 2], seconds: f64) -> RgbaImage {
        let layer = json!({ "type": kind, "src": src, "x": 0, "y": 0, "width": width, "height": height });
        let scene = json!({ "duration": seconds + 1.0, "background": "#808080", "layers": [layer] });
        self.script(&json!({ "size": [width, height], "fps": 60, "scenes": [scene] })).still(seconds)
    }

    pub fn timeline(&self, name: &str, options: &Options) -> Timeline {
        let loaded = Studio::new(&self.path("home"), true).load(&self.path(name), options, &twe_store::Silent);
        loaded.unwrap_or_else(|errors| panic!("{}", errors.iter().map(|error| error.render(false)).collect::<String>()))
    }

    /// Any complaint from ffmpeg, such as one about a broken stream, fails the test.
    #[track_caller]
    fn tool(&self, tool: &str, arguments: &str) -> Vec<u8> {
        let output = Command::new(tool)
            .args(["-v", "error"])
            .args(arguments.split(' '))
            .current_dir(&self.folder)
            .stdin(Stdio::null())
            .output()
            .unwrap();
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{tool} {arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        output.stdout
    }

    #[track_caller]
    pub fn ffmpeg(&self, arguments: &str) -> Vec<u8> {
        self.tool("ffmpeg", &format!("-y {arguments}"))
    }

    pub fn probe(&self, arguments: &str) -> Value {
        serde_json::from_slice(&self.tool("ffprobe", &format!("-of json {arguments}"))).unwrap()
    }

    /// Every frame, converted as its tags say.
    pub fn frames(&self, name: &str) -> Vec<RgbImage> {
        let stream = &self.probe(&format!("-select_streams v:0 -show_streams {name}"))["streams"][0];
        let [width, height] = ["width", "height"].map(|side| stream[side].as_u64().unwrap() as u32);
        let raw = self.ffmpeg(&format!(
            "-i {name} -fps_mode passthrough -sws_flags accurate_rnd+full_chroma_int -pix_fmt rgb24 -f rawvideo -"
        ));
        raw.chunks((width * height * 3) as usize)
            .map(|frame| RgbImage::from_raw(width, height, frame.into()).unwrap())
            .collect()
    }

    /// The left and right channels, interleaved, at 48 kHz.
    pub fn sound(&self, name: &str) -> Vec<[f32; 2]> {
        let raw = self.ffmpeg(&format!("-i {name} -vn -ar 48000 -ac 2 -f f32le -"));
        raw.as_chunks::<4>().0.chunks(2).map(|pair| [0, 1].map(|channel| f32::from_le_bytes(pair[channel]))).collect()
    }

    pub fn picture(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    /// The frame of `s.json` at a time.
    #[track_caller]
    pub fn still(&self, seconds: f64) -> RgbaImage {
        self.twe(&format!("preview s.json --at {seconds} -o still.png"));
        self.picture("still.png")
    }

    /// The codes that `twe check` finds in a script, each with its path.
    pub fn findings(&self, script: &Value) -> Vec<String> {
        let result: Value = serde_json::from_slice(&self.script(script).run("check s.json --json").stdout).unwrap();
        result["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| format!("{} {}", it["code"].as_str().unwrap(), it["path"].as_str().unwrap()))
            .collect()
    }
}

/// The samples of a WAV that twe wrote.
pub fn samples(wav: &[u8]) -> Vec<[f32; 2]> {
    let data = &wav[wav.windows(4).position(|id| id == b"data").unwrap() + 8..];
    let sample = |bytes: [u8; 2]| f32::from(i16::from_le_bytes(bytes)) / 32_767.0;
    data.as_chunks().0.iter().map(|&[a, b, c, d]| [sample([a, b]), sample([c, d])]).collect()
}

/// The box around the pixels that `wanted` picks: left, top, right and bottom, the last two exclusive.
pub fn extent(picture: &RgbaImage, wanted: impl Fn([u8; 4]) -> bool) -> Option<[u32; 4]> {
    let points = picture.enumerate_pixels().filter(|(.., pixel)| wanted(pixel.0)).map(|(x, y, _)| [x, y, x + 1, y + 1]);
    points.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
}

pub fn is_lit([r, g, b, _]: [u8; 4]) -> bool {
    r.max(g).max(b) > 100
}
