//! Trim paths. velato starts ellipses and rectangles in another place, never reverses them, and trims the shapes of a
//! group as one line. So each shape becomes a path in a group of its own.

use std::f64::consts::TAU;

use kurbo::{CubicBez, ParamCurveArclen, Vec2};
use serde_json::{Value, json};

use super::property::{Property, Sampler, vector};

const REVERSED: u64 = 3;
const INDIVIDUALLY: u64 = 2;
/// The length of a quarter circle's handles, in radii.
const KAPPA: f64 = 0.551_915;

/// A vertex, and its tangents in and out.
type Vertex = [Vec2; 3];

/// A rectangle with round corners, clockwise from the top of its right side. An ellipse is one that is all corners,
/// and starts at its top.
fn vertices(half: Vec2, radii: Vec2, is_ellipse: bool) -> Vec<Vertex> {
    let mut vertices = Vec::new();
    for (x, y) in [(1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)] {
        let (corner, across, down) =
            (Vec2::new(x * half.x, y * half.y), Vec2::new(x * radii.x, 0.0), Vec2::new(0.0, y * radii.y));
        let (before, after) = if x * y < 0.0 { (across, down) } else { (down, across) };
        vertices.extend([[corner - before, Vec2::ZERO, before * KAPPA], [corner - after, after * KAPPA, Vec2::ZERO]]);
    }
    vertices.rotate_left(usize::from(!is_ellipse));
    vertices
}

/// An ellipse or a rectangle as a path.
fn as_path(shape: &Value, sampler: &mut Sampler) -> Result<Value, String> {
    let [centre, size, radius] = ["p", "s", "r"].map(|key| Property::of(&shape[key]));
    let outline = |frame: f64| {
        let (half, is_ellipse) = (size.at(frame) / 2.0, shape["ty"] == "el");
        let radii = if is_ellipse { half } else { Vec2::splat(radius.at(frame).x.min(half.x).min(half.y)) };
        let mut vertices = vertices(half, radii, is_ellipse);
        if shape["d"] == REVERSED {
            vertices[1..].reverse();
            vertices.iter_mut().for_each(|vertex| vertex.swap(1, 2));
        }
        let list = |part: usize, shift: Vec2| -> Value {
            vertices.iter().map(|vertex| json!([vertex[part].x + shift.x, vertex[part].y + shift.y])).collect()
        };
        json!({ "c": true, "v": list(0, centre.at(frame)), "i": list(1, Vec2::ZERO), "o": list(2, Vec2::ZERO) })
    };
    Ok(json!({ "ty": "sh", "ks": sampler.sample(&[&centre, &size, &radius], outline)? }))
}

/// Of a path at its first keyframe, or about that of a star.
fn length(shape: &Value) -> f64 {
    let path = Some(&shape["ks"]["k"][0]["s"][0]).filter(|first| first.is_object()).unwrap_or(&shape["ks"]["k"]);
    let Some(count) = path["v"].as_array().map(Vec::len) else { return TAU * Property::of(&shape["or"]).largest() };
    let side = |index: usize| {
        let next = (index + 1) % count;
        let (from, to) = (vector(&path["v"][index]).to_point(), vector(&path["v"][next]).to_point());
        CubicBez::new(from, from + vector(&path["o"][index]), to + vector(&path["i"][next]), to).arclen(0.01)
    };
    (0..count.saturating_sub(usize::from(path["c"] != true))).map(side).sum()
}

fn outlines(shapes: &mut [Value]) -> Vec<&mut Value> {
    let mut found = Vec::new();
    for shape in shapes {
        if matches!(shape["ty"].as_str(), Some("sh" | "el" | "rc" | "sr")) {
            found.push(shape);
        } else if let Some(Value::Array(inner)) = shape.get_mut("it") {
            found.extend(outlines(inner));
        }
    }
    found
}

/// The part of a trim of several shapes in a row that falls on the one from `from` to `to`, as shares of them all.
fn share_of(trim: &Value, from: f64, to: f64, sampler: &mut Sampler) -> Result<Value, String> {
    let sources = ["s", "e", "o"].map(|key| Property::of(&trim[key]));
    let own = |frame: f64| {
        let [start, end, offset] = sources.each_ref().map(|source| source.at(frame).x);
        let (first, length) = ((start.min(end) / 100.0 + offset / 360.0).rem_euclid(1.0), (end - start).abs() / 100.0);
        let overlap = |first: f64| ((first + length).min(to) - first.max(from)).max(0.0);
        // What runs past the end comes round to the start.
        let (direct, wrapped) = (overlap(first), overlap(first - 1.0));
        let start = if direct > 0.0 { first.max(from) - from } else { 0.0 };
        [direct + wrapped, start].map(|part| part / (to - from).max(1e-9))
    };
    let end = sampler.sample(&sources.each_ref(), |frame| json!(own(frame)[0] * 100.0))?;
    let offset = sampler.sample(&sources.each_ref(), |frame| json!(own(frame)[1] * 360.0))?;
    Ok(json!({ "ty": "tm", "s": { "a": 0, "k": 0 }, "e": end, "o": offset }))
}

/// Repairs one list of shapes, whose groups have been repaired already.
pub fn repair(shapes: &mut [Value], sampler: &mut Sampler) -> Result<(), String> {
    let is_primitive = |shape: &Value| shape["ty"] == "el" || shape["ty"] == "rc";
    for shape in shapes.iter_mut().filter(|shape| is_primitive(shape) && shape["d"] == REVERSED) {
        *shape = as_path(shape, sampler)?;
    }
    let trims: Vec<_> = (0..shapes.len()).filter(|at| shapes[*at]["ty"] == "tm").collect();
    if trims.len() > 8 {
        return Err("one of its groups has over 8 trims".into());
    }
    for at in trims {
        let trim = shapes[at].clone();
        let mut trimmed = outlines(&mut shapes[..at]);
        for shape in trimmed.iter_mut().filter(|shape| is_primitive(shape)) {
            **shape = as_path(shape, sampler)?;
        }
        let is_shared = trim["m"] == INDIVIDUALLY && trimmed.len() > 1;
        let (total, mut passed) = (trimmed.iter().map(|shape| length(shape)).sum::<f64>().max(1e-9), 0.0);
        for shape in trimmed {
            let from = passed;
            passed += length(shape) / total;
            let own = is_shared.then(|| share_of(&trim, from, passed, sampler)).transpose()?;
            let inner: Value = [shape.take()].into_iter().chain(own).collect();
            *shape = json!({ "ty": "gr", "it": inner });
        }
        shapes[at]["m"] = 1.into();
        if is_shared {
            shapes[at] = json!({ "ty": "gr", "it": [] });
        }
    }
    Ok(())
}
