//! Evaluates a Lottie property in its JSON, so that what velato lacks can be written out as plain keyframes.

use kurbo::{CubicBez, ParamCurve, ParamCurveArclen, Point, Vec2};
use serde_json::{Value, json};
use velato::model::{Easing, EasingHandle, Tween};

/// Keyframes that one file may have written out.
const MAX_SAMPLES: usize = 500_000;

struct Key {
    time: f64,
    value: Vec<f64>,
    /// `None` holds the value.
    easing: Option<Easing>,
    /// The way to the next key, where it is not straight.
    curve: Option<CubicBez>,
}

pub struct Property(Vec<Key>);

fn numbers(json: &Value) -> Vec<f64> {
    json.as_array().map_or(std::slice::from_ref(json), Vec::as_slice).iter().flat_map(Value::as_f64).collect()
}

pub fn pair(numbers: &[f64]) -> Vec2 {
    Vec2::new(numbers.first().copied().unwrap_or(0.0), numbers.get(1).copied().unwrap_or(0.0))
}

pub fn vector(json: &Value) -> Vec2 {
    pair(&numbers(json))
}

fn key(json: &Value, next: &Value) -> Key {
    let handle = |json: &Value| EasingHandle { x: vector(&json["x"]).x, y: vector(&json["y"]).x };
    let easing =
        if json["i"].is_object() { Easing { o: handle(&json["o"]), i: handle(&json["i"]) } } else { Easing::LERP };
    let (from, to) = (vector(&json["s"]).to_point(), vector(&next["s"]).to_point());
    let (out, into) = (vector(&json["to"]), vector(&json["ti"]));
    let bends = |tangent: Vec2| tangent.hypot() > 0.1 && tangent.cross(to - from).abs() >= 0.1 * from.distance(to);
    Key {
        time: json["t"].as_f64().unwrap_or(0.0),
        value: numbers(&json["s"]),
        easing: (json["h"] != 1).then_some(easing),
        curve: (!next.is_null() && (bends(out) || bends(into))).then(|| CubicBez::new(from, from + out, to + into, to)),
    }
}

impl Property {
    pub fn of(json: &Value) -> Self {
        Self(match json["k"].as_array().filter(|_| json["k"][0].is_object()) {
            Some(keys) => keys.iter().enumerate().map(|(index, it)| key(it, &json["k"][index + 1])).collect(),
            None => vec![Key { time: 0.0, value: numbers(&json["k"]), easing: None, curve: None }],
        })
    }

    pub fn is_curved(&self) -> bool {
        self.0.iter().any(|key| key.curve.is_some())
    }

    pub fn largest(&self) -> f64 {
        self.0.iter().map(|key| pair(&key.value).x).fold(0.0, f64::max)
    }

    /// Its first two components at a frame.
    pub fn at(&self, frame: f64) -> Vec2 {
        let index = self.0.partition_point(|key| key.time <= frame).saturating_sub(1);
        let (key, from) = (&self.0[index], pair(&self.0[index].value));
        let (Some(next), Some(easing)) = (self.0.get(index + 1), &key.easing) else { return from };
        let share = 0.0.tween(&1.0, (frame - key.time) / (next.time - key.time), easing);
        match key.curve {
            // The easing is of the distance along the curve.
            Some(curve) if share.is_finite() => {
                curve.eval(curve.inv_arclen(share * curve.arclen(1e-3), 1e-6)) - Point::ZERO
            }
            _ => from.lerp(pair(&next.value), share),
        }
    }
}

/// Writes properties out frame by frame, and counts how much that is.
#[derive(Default)]
pub struct Sampler(usize);

impl Sampler {
    /// A property that is `value(frame)` while any of `sources` changes. Frames are asked for in order.
    pub fn sample(&mut self, sources: &[&Property], mut value: impl FnMut(f64) -> Value) -> Result<Value, String> {
        let mut frames = Vec::new();
        for [from, to] in sources.iter().flat_map(|source| source.0.array_windows()) {
            let moves = from.easing.is_some() && (from.value != to.value || from.curve.is_some());
            let count = if moves { (to.time - from.time).ceil().max(1.0) as usize } else { 1 };
            self.0 = self.0.saturating_add(count);
            if self.0 > MAX_SAMPLES {
                return Err(format!("its curved motions and trimmed shapes take over {MAX_SAMPLES} keyframes"));
            }
            // The frame just before a key keeps a jump there sharp.
            frames.extend((0..count).map(|step| from.time + step as f64).chain([to.time - 1e-3, to.time]));
        }
        if frames.is_empty() {
            return Ok(json!({ "a": 0, "k": value(0.0) }));
        }
        frames.sort_by(f64::total_cmp);
        frames.dedup();
        let key = |frame: f64| match value(frame) {
            list @ Value::Array(_) => json!({ "t": frame, "s": list }),
            single => json!({ "t": frame, "s": [single] }),
        };
        Ok(json!({ "a": 1, "k": frames.into_iter().map(key).collect::<Value>() }))
    }
}
