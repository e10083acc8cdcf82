//! Past a limit comes a refusal that names it. The kernel ends a run that takes more memory or processor time.

use std::os::unix::process::CommandExt;

use serde_json::{Value, json};

use crate::{
    desk::{Desk, assert_near, small, with},
    lottie::{self, fixed},
    svg::{embedded, svg},
};

const BYTES: u64 = 1 << 30;
const PROCESSOR_SECONDS: u64 = 20;

#[track_caller]
fn assert_refused(desk: &Desk, script: &str, cause: &str) {
    let mut command = desk.command(&format!("preview {script} --at 0.5 -o a.png --json"));
    // Mesa starts a thread, with its stack, for each core.
    command.env("LP_NUM_THREADS", "2");
    // SAFETY: setrlimit is safe between fork and exec.
    unsafe {
        command.pre_exec(|| {
            for (resource, most) in [(libc::RLIMIT_DATA, BYTES), (libc::RLIMIT_CPU, PROCESSOR_SECONDS)] {
                libc::setrlimit(resource, &libc::rlimit { rlim_cur: most, rlim_max: most });
            }
            Ok(())
        })
    };
    let output = command.output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && said.contains(cause), "{cause}: {} {said:.600}", output.status);
}

fn one(layer: Value) -> Value {
    small(1.0, json!([layer]))
}

#[test]
fn scripts() {
    let (desk, text) = (Desk::new(), |text: String| json!({ "type": "text", "text": text }));
    let nested = (0..40).fold(text("a".into()), |inner, _| json!({ "type": "card", "layers": [inner] }));
    let veil = |index: u32| json!({ "type": "rect", "x": 0, "y": 0, "width": 1920, "height": 1080, "fill": format!("#{index:06x}08") });
    for (script, cause) in [
        (json!({ "size": [8194, 100], "scenes": [{}] }), "16 to 8192"),
        (json!({ "scenes": [{ "duration": 86_400 }, { "duration": 1 }] }), "longer than 24 hours"),
        (json!({ "scenes": vec![json!({}); 100_001] }), "at most 100000 scenes, layers"),
        (json!({ "scenes": [{ "layers": (0..600).map(veil).collect::<Value>() }] }), "over 1000 megapixels"),
        (json!({ "title": "a".repeat(17 << 20) }), "at most 16 MB"),
        (one(nested), "nested more than 30"),
        (one(text("{".repeat(1_000_000))), "at most 100000 characters"),
        (
            one(json!({ "type": "code", "language": "rust", "text": "let a;\n".repeat(100_000) })),
            "at most 100000 characters",
        ),
        (
            with(one(text("{{a}}".repeat(50_000))), json!({ "vars": { "a": "x".repeat(1 << 20) } })),
            "variables add at most",
        ),
        (small(1.0, json!(vec![json!({ "type": "rect", "nope": 1 }); 20_000])), "more than 200 errors"),
        (one(json!({ "type": "chart", "data": vec![1; 5001] })), "1 to 5000 values"),
        (one(json!({ "type": "text", "text": "a", "fontFamily": "/dev/zero" })), "/dev/zero is not a file"),
    ] {
        desk.write("s.json", script.to_string());
        assert_refused(&desk, "s.json", cause);
    }
    let copies: String =
        (0..12).map(|n| format!("a{}: &a{} [{}]\n", n + 1, n + 1, format!("*a{n},").repeat(9))).collect();
    for (name, text, cause) in [
        ("s.json", "[".repeat(200_000), "nesting depth"),
        ("s.md", "- ".repeat(50_000) + "a", "nested more than 64"),
        ("s.md", format!("---\na:\n{}x\n---\n", "- ".repeat(50_000)), "nested too deep"),
        ("s.md", format!("---\na0: &a0 x\n{copies}---\n"), "aliases repeat too much"),
    ] {
        desk.write(name, text);
        assert_refused(&desk, name, cause);
    }
    assert_refused(&desk, "/dev/zero", "larger than 256 MB");
}

#[test]
fn pictures() {
    let desk = Desk::new();
    // Its header claims 30,000 pixels a side.
    let gif = b"GIF89a\x30\x75\x30\x75\x80\0\0\0\0\0\xff\xff\xff\x2c\0\0\0\0\x01\0\x01\0\0\x02\x02\x44\x01\0\x3b";
    let tile = r#"<pattern id="p" width="1e5" height="1e5" patternUnits="userSpaceOnUse"><rect width="5" height="5"/></pattern>"#;
    let uses: String = (0..10)
        .map(|n| format!(r#"<g id="a{}">{}</g>"#, n + 1, format!(r##"<use href="#a{n}"/>"##).repeat(10)))
        .collect();
    desk.script(&one(json!({ "type": "image", "src": "a" })));
    for (bytes, cause) in [
        (gif.to_vec(), "it is 30000×30000, and the limit is 268 megapixels"),
        (svg(&embedded("image/gif", gif)).into(), "its pictures hold over 268 megapixels"),
        (
            svg(&format!(r#"{tile}<rect width="9" height="9" fill="url(#p)"/>"#)).into(),
            "the tile of one of its patterns",
        ),
        (svg(&format!(r#"<rect id="a0" width="1" height="1"/>{uses}"#)).into(), "nodes limit"),
    ] {
        desk.write("a", bytes);
        assert_refused(&desk, "s.json", cause);
    }
}

#[test]
fn lottie_files() {
    let desk = Desk::new();
    let (zero, many) = (fixed(json!(0)), fixed(json!(1e9)));
    let star = |points: &Value| json!({ "ty": "sr", "sy": 2, "pt": points, "p": fixed(json!([0, 0])), "r": zero, "or": zero, "os": zero });
    let repeater = json!({ "ty": "rp", "c": many, "tr": { "ty": "tr", "p": fixed(json!([1, 1])) } });
    let instance = json!({ "ty": 0, "refId": "a", "w": 9, "h": 9 });
    let endless =
        json!({ "a": 1, "k": [{ "t": 0, "s": [0, 0], "to": [0, 9], "ti": [0, 9] }, { "t": 1e12, "s": [9, 0] }] });
    desk.script(&one(json!({ "type": "lottie", "src": "a.json" })));
    for (keys, cause) in [
        (instance.clone(), "it holds itself"),
        (json!({ "shapes": [], "ind": 1, "tt": 1, "tp": 1 }), "it holds itself"),
        (json!({ "shapes": [star(&many)] }), "over 1000 points"),
        (json!({ "shapes": [star(&fixed(json!(5))), repeater] }), "more than 200000 shapes"),
        (json!({ "shapes": [], "ks": { "p": endless } }), "over 500000 keyframes"),
    ] {
        let assets = json!({ "assets": [{ "id": "a", "layers": [lottie::layer(instance.clone())] }] });
        desk.write("a.json", with(lottie::file(json!([lottie::layer(keys)])), assets).to_string());
        assert_refused(&desk, "s.json", cause);
    }
}

#[test]
fn shaders() {
    let desk = Desk::new();
    let shade =
        |body: &str| format!("fn shade(uv: vec2f) -> vec4f {{ var a = 0.0; {body} return vec4f(a, a, a, 1.0); }}");
    let layer = json!({ "type": "shader", "src": "a.wgsl", "x": 0, "y": 0, "width": "100%", "height": "100%" });
    desk.write("a.wgsl", shade("for (var i = 0; i < 400; i++) { a += 0.001; }"));
    assert_near(&desk.script(&one(layer.clone())).still(0.0).get_pixel(9, 9).0, [102; 3], 1);

    desk.script(&json!({ "scenes": [{ "layers": [layer] }] }));
    desk.write("a.wgsl", shade("loop { while a < 9.0 { a = sin(a + uv.x); } }"));
    assert_refused(&desk, "s.json", "the loops of the shader a.wgsl take over 50000 turns");
    let doubling: String =
        (0..40).map(|n| format!("fn g{}(a: f32) -> f32 {{ return g{n}(g{n}(a)); }}", n + 1)).collect();
    desk.write("a.wgsl", format!("fn g0(a: f32) -> f32 {{ return sin(a); }} {doubling} {}", shade("a = g40(uv.x);")));
    assert_refused(&desk, "s.json", "over 100000 expressions");
}
