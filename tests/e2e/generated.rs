//! Any script that the schema can generate renders or is refused, and never panics.
//!
//! `TWE_SEEDS=1000..9000` tries other seeds than CI's.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use serde_json::{Map, Value, json};
use twe_scene::Studio;
use twe_script::{Keyword, LayerType};
use twe_store::Silent;
use twe_video::{Renderer, Settings};

use crate::{desk::Desk, lottie, svg::svg};

const NUMBERS: [f64; 16] = [0.0, 1e-9, 0.01, 0.5, 1.0, 1.0, 2.0, 3.0, 7.0, 30.0, 100.0, 999.0, 1e6, -1.0, -50.0, -1e6];
const TEXTS: [&str; 9] = [
    "",
    " ",
    "a",
    "a b",
    "a **b** *c*\n\nd",
    "مرحبا a 👨‍👩‍👧",
    "\u{301}\u{200b}",
    "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
    "{{a}}",
];

/// Strings that a key or a type can make sense of. The schema says only that they are strings.
fn strings(name: &str) -> Option<&'static [&'static str]> {
    Some(match name {
        "Color" => &["red", "accent", "transparent", "#0008"],
        "Paint" | "background" => {
            &["red", "linear-gradient(red, blue)", "radial-gradient(red 50%, blue 50%)", "a.png", "a.mp4", "park"]
        }
        "Length" => &["0%", "50%", "100%", "-900%", "1e6px"],
        "Time" => &["end", "end-9", "word:a", "beat:1", "beat:1-3", "0.1"],
        "Easing" => &["linear", "spring", "steps(1)", "cubic-bezier(0, 9, 1, -9)"],
        "ImageLayer" => &["a.png", "a.svg"],
        "VideoLayer" => &["a.mp4"],
        "LottieLayer" => &["a.json"],
        "DrawingLayer" => &["a.svg"],
        "svg" | "Svg" => &["<svg viewBox='0 0 9 9'><g id='a'><path id='b' d='M1 1L8 2' stroke='red'/></g></svg>"],
        "Id" => &["a", "b"],
        "ShaderLayer" => &["a.wgsl"],
        "Captions" => &["a.srt"],
        "src" | "audio" | "sound" => &["a.mp4"],
        "name" | "icon" | "holds" => &["rocket", "🌈"],
        "id" | "who" | "from" | "to" | "stage" => &["a", "b"],
        "d" => &["M0 0", "M0 0L9 9Z", "M0 0A1e6 1 0 1 1 1 1"],
        "language" => &["rust"],
        "extends" | "ThemeChoice" => &["light", "neon", "paper"],
        "size" => &["16x16", "9:16", "16x8192", "320x180"],
        _ => return None,
    })
}

struct Generator<'a> {
    schema: &'a Value,
    rng: Rng,
}

impl<'a> Generator<'a> {
    fn pick<'b, T>(&mut self, items: &'b [T]) -> &'b T {
        &items[self.rng.usize(..items.len())]
    }

    /// `names` holds the keys and types on the way here.
    fn value(&mut self, schema: &'a Value, names: &[&str]) -> Value {
        if let Some(path) = schema["$ref"].as_str() {
            return self
                .value(self.schema.pointer(&path[1..]).unwrap(), &[names, &[&path["#/$defs/".len()..]]].concat());
        } else if let Some(choices) = schema.get("anyOf").or(schema.get("oneOf")) {
            let choice = self.pick(choices.as_array().unwrap());
            return self.value(choice, names);
        } else if let Some(fixed) = schema.get("const").or_else(|| Some(self.pick(schema["enum"].as_array()?))) {
            return fixed.clone();
        }
        let kinds = schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
        let kind = if self.rng.bool() { &kinds[0] } else { self.pick(kinds) };
        match kind.as_str() {
            Some("object") => self.object(schema, names).into(),
            Some("array") => {
                let least = schema["minItems"].as_u64().unwrap_or(u64::from(names == ["scenes"]));
                let most = schema["maxItems"].as_u64().unwrap_or(if names.len() > 12 { 1 } else { 3 });
                (0..self.rng.u64(least..=most.max(least))).map(|_| self.value(&schema["items"], names)).collect()
            }
            Some("boolean") => self.rng.bool().into(),
            Some("string") if schema["minimum"].is_null() => {
                let names = if names.last() == Some(&"src") { &names[..names.len() - 1] } else { names };
                let pool = names
                    .last()
                    .and_then(|name| strings(name))
                    .or(strings("src").filter(|_| schema.get("pattern").is_some()));
                json!(self.pick(pool.unwrap_or(&TEXTS)))
            }
            _ => {
                let [least, most] =
                    [("minimum", f64::MIN), ("maximum", f64::MAX)].map(|(key, or)| schema[key].as_f64().unwrap_or(or));
                json!(self.pick(&NUMBERS).clamp(least, most))
            }
        }
    }

    fn object(&mut self, schema: &'a Value, names: &[&str]) -> Map<String, Value> {
        let mut object = Map::new();
        if let Some(Value::Object(common)) = schema["allOf"].get(0).map(|common| self.value(common, names)) {
            object = common;
        }
        let keys = schema["properties"].as_object().into_iter().flatten();
        for (key, property) in keys.clone() {
            let is_required = schema["required"].as_array().is_some_and(|required| required.contains(&json!(key)));
            let is_content = ["layers", "data", "items", "d", "to", "svg"].contains(&key.as_str()) && names.len() < 12;
            if is_required || is_content || self.rng.usize(..keys.clone().count().max(6)) < 3 {
                object.insert(key.clone(), self.value(property, &[names, &[key]].concat()));
            }
        }
        for key in ["a", "b"].into_iter().filter(|_| schema["additionalProperties"].is_object()) {
            object.insert(key.into(), self.value(&schema["additionalProperties"], names));
        }
        object
    }
}

/// Takes out what an error points at, so that a script gets further than its first refusal.
fn remove(script: &mut Value, path: &str) -> Option<Value> {
    let pointer = format!("/{}", path.replace(['.', '['], "/").replace(']', ""));
    let (parent, last) = pointer.rsplit_once('/')?;
    match script.pointer_mut(parent)? {
        Value::Array(items) => last.parse().ok().filter(|at| *at < items.len()).map(|at| items.remove(at)),
        other => other.as_object_mut()?.remove(last),
    }
}

/// Its layers' types if it rendered, once rid of what was refused. The last script tried stays in `s.json`.
fn render(desk: &Desk, studio: &Studio, mut script: Value) -> Option<Vec<LayerType>> {
    for _ in 0..20 {
        // No other voice, since any other would be downloaded.
        script["voice"] = json!("espeak");
        for member in script.get_mut("cast").and_then(Value::as_object_mut).into_iter().flat_map(Map::values_mut) {
            *member = Value::Object(member.as_object().cloned().unwrap_or_default());
            member["voice"] = json!("espeak");
        }
        let mut timeline = match studio.load(&desk.script(&script).path("s.json"), &Default::default(), &Silent) {
            Ok(timeline) => timeline,
            Err(errors) => {
                assert!(errors.iter().any(|error| error.is_error() && !error.render(false).is_empty()));
                errors.iter().rev().filter(|it| it.is_error()).for_each(|it| _ = remove(&mut script, &it.place.path));
                continue;
            }
        };
        let settings = Settings { scale: (24.0 / timeline.canvas().min_side()).min(1.0), ..Settings::default() };
        let ends = timeline
            .scenes
            .iter()
            .flat_map(|it| [it.frames.start, it.frames.start.midpoint(it.frames.end), it.frames.end - 1]);
        ends.into_iter().try_for_each(|frame| twe_video::still(&timeline, frame, &settings).map(drop)).ok()?;
        if timeline.frames.end < 200 && timeline.duration() < 9.0 {
            twe_check::check(&timeline).ok();
        }
        timeline.frames.end = timeline.frames.end.min(4);
        timeline.mix.window.end = timeline.fps.time(timeline.frames.end);
        Renderer::new(studio.cache.clone()).render(&timeline, &desk.path("s.mp4"), &settings, &Silent).ok()?;
        return Some(timeline.layers.iter().map(|layer| layer.kind).collect());
    }
    None
}

#[test]
fn a_generated_script_renders_or_is_refused() {
    let (desk, schema) = (Desk::new(), twe_script::schema());
    desk.ffmpeg("-f lavfi -i testsrc2=s=34x18:d=0.4 -f lavfi -i sine=d=0.5 a.mp4 -frames:v 1 a.png");
    desk.write("a.svg", svg(r#"<circle r="5"/>"#));
    desk.write(
        "a.json",
        lottie::file(json!([lottie::layer(json!({ "ty": 1, "sw": 9, "sh": 9, "sc": "red" }))])).to_string(),
    );
    desk.write("a.wgsl", "fn shade(uv: vec2f) -> vec4f { return source(uv.yx); }");
    desk.write("a.srt", "1\n00:00:00,000 --> 00:00:02,000\na b c\n");
    let seeds = std::env::var("TWE_SEEDS").unwrap_or("0..200".into());
    let seeds = seeds.split_once("..").map(|(from, to)| from.parse().unwrap()..to.parse().unwrap()).unwrap();
    let (studio, mut rendered, mut panicked) = (Studio::new(&desk.path("home"), false), Vec::new(), Vec::new());
    for seed in seeds.clone() {
        println!("seed {seed}");
        let script = Generator { schema: &schema, rng: Rng::with_seed(seed) }.value(&schema, &[]);
        match catch_unwind(AssertUnwindSafe(|| render(&desk, &studio, script))) {
            Ok(types) => rendered.extend(types),
            Err(_) => panicked
                .push(format!("seed {seed}: {}", serde_json::from_slice::<Value>(&desk.read("s.json")).unwrap())),
        }
    }
    let types = rendered.concat();
    println!("{} scripts rendered, with {} layers", rendered.len(), types.len());
    assert!(panicked.is_empty(), "{}", panicked.join("\n"));
    assert!(rendered.len() * 2 > seeds.count(), "most scripts get as far as rendering");
    LayerType::ALL.iter().for_each(|kind| assert!(types.contains(kind), "no {kind:?} was rendered"));
}
