//! Clips: which frame shows, its colours, and its sound.

use serde_json::{Value, json};

use crate::{
    desk::{Desk, assert_near, extent, small, with},
    signal::{between, onset, peak, tone},
};

/// Writes a 20 fps clip, with a keyframe every 2.5 s, whose frames show their number in eight black and white bars.
fn numbered(desk: &Desk, name: &str, options: &str) {
    let bars = "color=s=320x180:r=20:d=12,format=gray,geq=lum=255*mod(floor(N/pow(2\\,floor(X/40)))\\,2)";
    desk.ffmpeg(
        format!("-f lavfi -i {bars} -pix_fmt yuv420p -c:v libx264 -g 50 -sc_threshold 0 -bf 3 {options} {name}")
            .replace("  ", " ")
            .as_str(),
    );
}

fn number(frame: &image::RgbImage) -> usize {
    (0..8).map(|bit| usize::from(frame.get_pixel(bit * 40 + 20, 90)[1] > 127) << bit).sum()
}

fn full(src: &str, keys: Value) -> Value {
    with(json!({ "type": "video", "src": src, "x": 0, "y": 0, "width": "100%", "height": "100%" }), keys)
}

#[test]
fn every_frame_of_a_late_segment_is_found_by_seeking() {
    let desk = Desk::new();
    for (name, options) in [("a.mp4", ""), ("a.mkv", ""), ("a.ts", "-output_ts_offset 7")] {
        numbered(&desk, name, options);
        let script = json!({ "size": [320, 180], "scenes": [{ "layers": [full(name, json!({ "trim": 0.65 }))] }] });
        assert_eq!(desk.script(&script).twe("render s.json")["segments"], 2);
        let shown: Vec<_> = desk.frames("s.mp4").iter().map(number).collect();
        assert_eq!(shown, (0..341).map(|frame| 13 + frame * 2 / 3).collect::<Vec<_>>(), "{name}");
    }
}

#[test]
fn a_clip_holds_loops_and_changes_speed() {
    let desk = Desk::new();
    numbered(&desk, "a.mp4", "");
    let shown = |keys: Value| {
        desk.script(&with(small(1.0, json!([full("a.mp4", keys)])), json!({ "fps": 10 }))).twe("render s.json");
        desk.frames("s.mp4").iter().map(number).collect::<Vec<_>>()
    };
    assert_eq!(shown(json!({ "trim": [3, 3.4] })), [60, 62, 64, 66, 67, 67, 67, 67, 67, 67]);
    assert_eq!(shown(json!({ "trim": [3, 3.4], "loop": true })), [60, 62, 64, 66, 60, 62, 64, 66, 60, 62]);
    assert_eq!(shown(json!({ "speed": 10, "trim": 1 })), [20, 40, 60, 80, 100, 120, 140, 160, 180, 200]);
}

#[test]
fn each_matrix_range_and_depth_gives_the_same_colour() {
    let desk = Desk::new();
    for (matrix, tag, range, format) in [
        ("bt709", "bt709", "tv", "yuv420p"),
        ("bt601", "smpte170m", "pc", "yuv422p"),
        ("bt601", "bt470bg", "tv", "yuv444p"),
        ("bt709", "bt709", "tv", "yuv420p10le"),
    ] {
        let convert = format!(
            "format=rgb24,scale=out_color_matrix={matrix}:out_range={range}:flags=accurate_rnd,format={format}"
        );
        desk.ffmpeg(&format!("-f lavfi -i color=0x30c060:s=64x36:d=0.2,format=rgb24 -vf {convert} -colorspace {tag} -color_range {range} -c:v ffv1 a.mkv"));
        desk.script(&small(0.1, json!([full("a.mkv", json!({}))])));
        for backend in ["cpu", "gpu"] {
            desk.twe(&format!("preview s.json --at 0 --backend {backend} -o a.png"));
            assert_near(&desk.picture("a.png").get_pixel(160, 90).0, [0x30, 0xc0, 0x60], 3);
        }
    }
}

#[test]
fn a_turned_clip_shows_as_players_show_it() {
    let desk = Desk::new();
    desk.ffmpeg("-f lavfi -i color=blue:s=160x80:d=0.2,drawbox=w=40:h=20:c=red:t=fill -pix_fmt yuv420p flat.mp4");
    for degrees in [90, 180, 270] {
        desk.ffmpeg(&format!("-i flat.mp4 -c copy -metadata:s:v rotate={degrees} a.mp4"));
        desk.ffmpeg("-i a.mp4 -frames:v 1 upright.png");
        let is_red = |[r, _, b, _]: [u8; 4]| r > 128 && b < 128;
        let ours = desk.script(&small(0.1, json!([{ "type": "video", "src": "a.mp4", "x": 0, "y": 0 }]))).still(0.0);
        assert_eq!(extent(&ours, is_red), extent(&desk.picture("upright.png"), is_red), "{degrees}");
    }
}

#[test]
fn its_sound_follows_trim_and_speed_and_keeps_its_pitch() {
    let desk = Desk::new();
    desk.ffmpeg("-f lavfi -i color=s=64x36:d=10 -f lavfi -i aevalsrc=0.4*sin(2*PI*880*t)*gte(t\\,8):s=44100:d=10 -c:a aac -b:a 192k a.mp4");
    let sound = |keys: Value| {
        desk.script(&small(3.0, json!([full("a.mp4", keys)]))).twe("render s.json -o s.wav");
        desk.sound("s.wav")
    };
    let plain = sound(json!({ "trim": 7, "start": 0.5, "volume": 0.5 }));
    assert!((onset(&plain, 0.05) - 1.5).abs() < 0.003 && (tone(between(&plain, 2.0, 2.5), 880.0) - 0.2).abs() < 0.02);
    let fast = sound(json!({ "trim": 6, "speed": 2 }));
    assert!(
        (onset(&fast, 0.05) - 1.0).abs() < 0.03
            && tone(between(&fast, 1.3, 1.4), 880.0) > 0.33
            && peak(between(&fast, 2.1, 3.0)) < 0.01
    );
    assert_eq!(peak(&sound(json!({ "trim": 8, "muted": true }))), 0.0);
}

#[test]
fn a_playlist_or_a_cut_file_is_refused_by_name() {
    let desk = Desk::new();
    numbered(&desk, "a.mp4", "-movflags faststart");
    desk.write("cut.mp4", &desk.read("a.mp4")[..desk.read("a.mp4").len() * 2 / 3]);
    desk.write("list.mp4", "ffconcat version 1.0\nfile a.mp4\n");
    for name in ["cut.mp4", "list.mp4"] {
        let result = desk.script(&small(1.0, json!([full(name, json!({}))]))).exits(1, "render s.json");
        assert!(result["findings"][0]["message"].as_str().unwrap().contains(name), "{result}");
    }
}

/// Changing the environment while another thread reads it can crash the process.
#[test]
fn the_libraries_leave_the_environment_alone_and_av1_is_still_quiet() {
    let desk = Desk::new();
    let output = desk.script(&crate::desk::small(0.2, json!([]))).run("render s.json --codec av1");
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");

    twe_media::Clip::open(twe_media::MediaFile::open(&desk.path("s.mp4")).unwrap()).unwrap();
    assert_eq!(std::env::var_os("SVT_LOG"), None);
}
