//! Rewrites a Lottie file's JSON into the part of the format that velato draws rightly.

use std::{collections::BTreeSet, f64::consts::TAU};

use kurbo::Vec2;
use serde_json::{Value, json};

use super::{
    property::{Property, Sampler},
    trim,
};

const MAX_STAR_POINTS: f64 = 1000.0;

#[derive(Default)]
pub struct Repair {
    sampler: Sampler,
    /// What the file uses that is not drawn.
    pub omitted: BTreeSet<&'static str>,
}

fn fixed(value: impl Into<Value>) -> Value {
    json!({ "a": 0, "k": value.into() })
}

fn items<'a>(json: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> {
    json.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten().filter(|item| item.is_object())
}

/// Calls `change` on every value, the inner ones first.
fn each(json: &mut Value, change: &mut impl FnMut(&mut Value) -> Result<(), String>) -> Result<(), String> {
    match json {
        Value::Array(items) => items.iter_mut().try_for_each(|item| each(item, change))?,
        Value::Object(entries) => entries.values_mut().try_for_each(|value| each(value, change))?,
        _ => {}
    }
    change(json)
}

impl Repair {
    pub fn file(&mut self, json: &mut Value) -> Result<(), String> {
        each(json, &mut |json| {
            self.tidy(json);
            Ok(())
        })?;
        items(json, "layers").try_for_each(|layer| self.layer(layer))?;
        items(json, "assets").flat_map(|asset| items(asset, "layers")).try_for_each(|layer| self.layer(layer))?;
        each(json, &mut |json| {
            if let Some(path) = json["k"][0].get("to").map(|_| Property::of(json)).filter(Property::is_curved) {
                *json = self.sampler.sample(&[&path], |frame| json!([path.at(frame).x, path.at(frame).y]))?;
            }
            Ok(())
        })
    }

    /// Other ways of writing the same thing.
    fn tidy(&mut self, json: &mut Value) {
        if let Some(whole) = json.as_f64().filter(|number| json.is_f64() && number.fract() == 0.0 && number.abs() < 1e9)
        {
            *json = (whole as i64).into();
        }
        self.omit(json.get("k").is_some() && json["x"].is_string(), "expressions");
        // Files from before 2019 give a keyframe's value as the end of the one before.
        let mut end = None;
        for key in items(json, "k") {
            if let Some(end) = end.take().filter(|_| key.get("s").is_none()) {
                key["s"] = end;
            }
            end = key.get("e").or(key.get("s")).cloned();
        }
    }

    fn omit(&mut self, is_used: bool, feature: &'static str) {
        self.omitted.extend(is_used.then_some(feature));
    }

    fn layer(&mut self, layer: &mut Value) -> Result<(), String> {
        match layer["ty"].as_u64() {
            Some(1) => solid(layer),
            Some(5) => return Err("it holds text, and twe draws only its shapes; export the text as outlines".into()),
            _ => {}
        }
        if let Some(Value::Array(masks)) = layer.get_mut("masksProperties") {
            masks.retain(|mask| mask["mode"] != "n");
            let adds_up = masks.iter().skip(1).any(|mask| mask["mode"] != "i");
            let takes_away = masks.iter().any(|mask| mask["inv"] == true || mask["mode"] == "s");
            self.omit(adds_up || takes_away, "masks that add up or take away");
        }
        self.omit(layer.get("tm").is_some(), "time remapping");
        self.omit(layer["tt"].as_u64() > Some(2), "luma mattes");
        self.omit(layer["bm"].as_u64() > Some(0), "blend modes");
        // Effects of type 5 are only controls for expressions.
        self.omit(items(layer, "ef").any(|effect| effect["ty"] != 5), "effects");
        let follows_path = layer["ao"] == 1;
        if let Some(transform) = layer.get_mut("ks").and_then(Value::as_object_mut) {
            let [_, _, flat] = ["rx", "ry", "rz"].map(|key| transform.remove(key));
            transform.entry("r").or_insert(flat.unwrap_or(fixed(0)));
            transform.entry("p").or_insert(fixed([0, 0]));
            if follows_path {
                transform["r"] = self.along_path(&transform["p"], &transform["r"])?;
            }
        }
        self.shapes(layer, "shapes")
    }

    /// The rotation of a layer that turns to where it is going.
    fn along_path(&mut self, position: &Value, rotation: &Value) -> Result<Value, String> {
        let [whole, x, y, own] = [position, &position["x"], &position["y"], rotation].map(Property::of);
        let at = |frame| if position["s"] == true { Vec2::new(x.at(frame).x, y.at(frame).x) } else { whole.at(frame) };
        let mut heading = 0.0;
        self.sampler.sample(&[&whole, &x, &y, &own], |frame| {
            let step = at(frame + 0.1) - at(frame - 0.1);
            if step.hypot() > 1e-9 {
                heading = step.angle() + TAU * ((heading - step.angle()) / TAU).round();
            }
            json!(own.at(frame).x + f64::to_degrees(heading))
        })
    }

    fn shapes(&mut self, holder: &mut Value, key: &str) -> Result<(), String> {
        let Some(Value::Array(shapes)) = holder.get_mut(key) else { return Ok(()) };
        shapes.retain(|shape| shape["hd"] != true);
        for shape in shapes.iter_mut().filter(|shape| shape.is_object()) {
            if shape["ty"] == "sr" && Property::of(&shape["pt"]).largest() > MAX_STAR_POINTS {
                return Err(format!("one of its stars has over {MAX_STAR_POINTS} points"));
            }
            // Merging in mode 1 only joins outlines, as drawing them does anyway.
            let merges = shape["ty"] == "mm" && shape["mm"] != 1;
            self.omit(merges || matches!(shape["ty"].as_str(), Some("rd" | "op" | "pb" | "tw")), "path modifiers");
            if shape["d"] == 2 {
                shape["d"] = 1.into();
            }
            self.shapes(shape, "it")?;
        }
        trim::repair(shapes, &mut self.sampler)
    }
}

/// velato leaves a solid layer empty, so it becomes a rectangle.
fn solid(layer: &mut Value) {
    let [width, height] = ["sw", "sh"].map(|side| layer[side].as_f64().unwrap_or(0.0));
    let Some(Ok(colour)) = layer["sc"].as_str().map(peniko::color::parse_color) else { return };
    layer["ty"] = 4.into();
    layer["shapes"] = json!([
        { "ty": "rc", "p": fixed([width / 2.0, height / 2.0]), "s": fixed([width, height]), "r": fixed(0) },
        { "ty": "fl", "c": fixed(colour.components), "o": fixed(100) },
    ]);
}
