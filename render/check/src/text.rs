//! What can go wrong with text, from its geometry. Text is judged only while it is at rest.

use std::collections::{BTreeMap, HashMap};

use kurbo::Rect;
use twe_script::{Code, LayerType};
use twe_store::Digest;

use crate::{
    Report, quote,
    sight::{Sight, Text, Thing},
    title,
};

/// The least font size, as a share of the canvas's shorter side.
const LEAST_SIZE: f64 = 0.02;
/// Shares of the shorter side that something may drift in a second and still be at rest.
const REST: f64 = 0.06;

/// Out of any transition, then not on its way in or out, then the more opaque.
type Clarity = (bool, bool, f32);

/// One text's history.
pub struct Life {
    pub layer: usize,
    text: String,
    /// The frames in which it could be read, and the last of them.
    readable: u64,
    last: u64,
    /// The last of those that show it best: how well, the frame, and its area there.
    best: (Clarity, u64, Rect),
    /// The frames in which it was at rest and in the clear.
    pub resting: Vec<u64>,
    /// The most opaque that it ever is. Where it is less, it is dimmed on purpose.
    pub brightest: f32,
}

#[derive(Default)]
pub struct Watch(BTreeMap<Digest, Life>);

fn overlap(lines: &[Rect], other: Rect) -> f64 {
    lines.iter().map(|line| line.intersect(other).area() / line.area().max(1.0)).fold(0.0, f64::max)
}

/// How far `area` reaches past `limit`, and on which side.
fn overhang(area: Rect, limit: Rect) -> (f64, &'static str) {
    let sides = [
        (limit.x0 - area.x0, "left"),
        (area.x1 - limit.x1, "right"),
        (limit.y0 - area.y0, "top"),
        (area.y1 - limit.y1, "bottom"),
    ];
    sides.into_iter().fold((0.0, ""), |worst, side| if side.0 > worst.0 { side } else { worst })
}

impl Watch {
    pub fn see(&mut self, sight: &Sight, before: &Sight, report: &mut Report<'_>) {
        let (timeline, canvas) = (report.timeline, report.timeline.canvas());
        let drift = REST * canvas.min_side() / timeline.fps.rate();
        let near =
            |a: Rect, b: Rect| (a.center() - b.center()).length() <= drift && (a.height() - b.height()).abs() <= drift;
        let earlier: HashMap<_, _> =
            before.things.iter().filter_map(|thing| Some((thing.text.as_ref()?.key, thing))).collect();
        let rests = |thing: &Thing| {
            let was = thing.text.as_ref().and_then(|text| earlier.get(&text.key));
            let is_steady = |was: &&Thing| {
                thing.state.is_changing || near(was.bounds, thing.bounds) && was.state.opacity == thing.state.opacity
            };
            !thing.state.in_flight && was.is_some_and(is_steady)
        };
        let texts = sight
            .things
            .iter()
            .enumerate()
            .filter_map(|(index, thing)| Some((index, thing, thing.text.as_ref()?, thing.state.layer?)));
        let texts: Vec<_> =
            texts.map(|(index, thing, text, layer)| (index, thing, text, layer, rests(thing))).collect();

        for &(index, thing, text, layer, rests) in &texts {
            let area = text.area();
            let cover = sight.in_front_of(index).find(|(other, solid)| {
                !other.state.is_caption && other.state.layer != Some(layer) && overlap(&text.lines, *solid) > 0.15
            });
            let words = || text.lettering().map(|it| it.text.to_string()).unwrap_or_default();
            let life = self.0.entry(text.key).or_insert_with(|| Life {
                layer,
                text: words(),
                readable: 0,
                last: 0,
                best: Default::default(),
                resting: Vec::new(),
                brightest: 0.0,
            });
            life.brightest = life.brightest.max(thing.state.opacity);
            let head = sight.faces_in_front_of(index).iter().find(|face| overlap(&text.lines, face.head()) > 0.15);
            let shows = area.intersect(canvas.to_rect()).area() > 0.0;
            if shows && thing.state.opacity > 0.3 && cover.is_none() && (life.readable == 0 || life.last < sight.frame)
            {
                (life.readable, life.last) = (life.readable + 1, sight.frame);
                let clarity = (!timeline.is_in_transition(sight.frame), !thing.state.in_flight, thing.state.opacity);
                if clarity >= life.best.0 {
                    life.best = (clarity, sight.frame, area);
                }
            }
            if !rests || !shows || thing.state.opacity < 0.05 {
                continue;
            }
            // A frame like the last has nothing new to judge.
            let is_judged = sight.digest == before.digest && life.resting.last() == Some(&before.frame);
            life.resting.extend((cover.is_none() && head.is_none()).then_some(sight.frame));
            if is_judged {
                continue;
            }
            let mut judge = Judge { report, layer, frame: sight.frame, area, quoted: quote(&life.text) };
            judge.bounds(thing, text);
            let has_stopped = |other: &Thing| {
                !other.state.in_flight
                    && before
                        .things
                        .iter()
                        .any(|was| was.state.layer == other.state.layer && near(was.bounds, other.bounds))
            };
            if let Some(other) = cover.filter(|(other, _)| has_stopped(other)).and_then(|(other, _)| other.state.layer)
            {
                let name = title(&timeline.layers[other]);
                if timeline.layers[other].is_label {
                    let hint = "give the label a `side` or an `end`, shorten it, or move the things apart";
                    judge.find(Code::Overlap, |text| (format!("{name} lies on {text}"), hint.into()));
                } else {
                    judge.find(Code::Covered, |text| {
                        (format!("{text} is hidden by {name}"), format!("move one of them, or list this after {name}"))
                    });
                }
            }
            if let Some(face) = head.filter(|face| !face.is_walking) {
                let hint = "move the layer clear of the cast, or remove its `x` and `y` so that they present it";
                judge.find(Code::Covered, |text| (format!("{text} is hidden by `{}`", face.id), hint.into()));
            }
            let mut captions = sight.things.iter().filter(|other| other.state.is_caption && !other.state.is_decoration);
            if let Some(caption) = captions.find(|it| {
                thing.state.opacity > 0.3
                    && it
                        .text
                        .as_ref()
                        .map_or(&[it.bounds][..], |it| &it.lines)
                        .iter()
                        .any(|line| overlap(&text.lines, *line) > 0.03)
            }) {
                let hint = format!(
                    "keep it clear of y = {:.0} to {:.0}, or set the captions' `position`",
                    caption.bounds.y0, caption.bounds.y1
                );
                judge.find(Code::UnderCaptions, |it| (format!("the captions lie on {it}"), hint));
            }
            if !text.is_upright || thing.state.opacity <= 0.3 {
                continue;
            }
            for &(under, _, other, other_layer, _) in
                texts.iter().take_while(|it| it.0 < index).filter(|it| it.4 && it.1.state.opacity > 0.3)
            {
                let meets = |line: &Rect| {
                    other.lines.iter().any(|it| it.intersect(*line).size().min_side() > 0.2 * text.size.min(other.size))
                };
                let is_hidden = || {
                    sight.things[under..index]
                        .iter()
                        .filter_map(|it| it.solid)
                        .any(|it| overlap(&other.lines, it) > 0.15)
                };
                if other.is_upright
                    && text.lines.iter().any(meets)
                    && !is_hidden()
                    && !timeline.layers[other_layer].allow.contains(&Code::Overlap)
                {
                    let name = title(&timeline.layers[other_layer]);
                    let down = other.area().y1 - area.y0 + text.size * 0.3;
                    let hint = match judge.kind() {
                        Kind::Layer => format!("move it {down:.0} px down, or remove `x` and `y` to let it flow"),
                        Kind::Drawn => "move one of them, or make it a `label`, which finds its own place".into(),
                        Kind::Label => {
                            "give the label a `side` or an `end`, shorten it, or move the things apart".into()
                        }
                    };
                    judge.find(Code::Overlap, |text| (format!("{text} overlaps the text of {name}"), hint));
                }
            }
        }
    }

    /// Reports text that went too soon, and gives back every text's history.
    pub fn finish(self, report: &mut Report<'_>) -> BTreeMap<Digest, Life> {
        let timeline = report.timeline;
        // What only flies past in a transition is the scene before's, on its way out.
        let has_rested = |life: &&Life| {
            let (is_clear_of_transition, is_still, _) = life.best.0;
            is_clear_of_transition || is_still
        };
        for life in self.0.values().filter(|life| life.readable > 0).filter(has_rested) {
            // A fast reader takes in about 22 characters a second, after a moment to find them.
            let rate = match timeline.layers[life.layer].kind {
                LayerType::Text | LayerType::List => 22.0,
                LayerType::Code => 60.0,
                _ => continue,
            };
            let characters = life.text.chars().filter(|c| !c.is_whitespace()).count();
            let (had, needs) = (timeline.fps.time(life.readable), 0.3 + characters as f64 / rate);
            if had < needs {
                let (_, frame, area) = life.best;
                report.layer(life.layer, Code::TooBrief, frame, Some(area), || {
                    let message = format!("{} shows for {had:.1} s, and takes {needs:.1} s to read", quote(&life.text));
                    (
                        message,
                        format!(
                            "start it {:.1} s earlier, add a `pause` after it, or use fewer words",
                            (needs - had + 0.05).max(0.1)
                        ),
                    )
                });
            }
        }
        self.0
    }
}

/// Judges one text in one frame.
struct Judge<'a, 'b> {
    report: &'a mut Report<'b>,
    layer: usize,
    frame: u64,
    area: Rect,
    quoted: String,
}

/// What a text is part of, which decides how it can be mended.
enum Kind {
    Layer,
    Drawn,
    Label,
}

impl Judge<'_, '_> {
    fn kind(&self) -> Kind {
        match &self.report.timeline.layers[self.layer] {
            layer if layer.is_label => Kind::Label,
            layer if layer.kind == LayerType::Drawing => Kind::Drawn,
            _ => Kind::Layer,
        }
    }

    /// The first hint is for a layer, and the second for a drawing's `<text>`.
    fn hint(&self, for_layer: String, for_drawing: String) -> String {
        if matches!(self.kind(), Kind::Drawn) { for_drawing } else { for_layer }
    }

    fn find(&mut self, code: Code, words: impl FnOnce(&str) -> (String, String)) {
        self.report.layer(self.layer, code, self.frame, Some(self.area), || words(&self.quoted));
    }

    fn bounds(&mut self, thing: &Thing, text: &Text) {
        let (canvas, state) = (self.report.timeline.canvas(), &thing.state);
        let (past, side) = overhang(self.area, canvas.to_rect());
        if past > 2.0 && !state.is_close_up {
            let hint =
                format!("move it {:.0} px in, make it smaller, or remove `x` and `y` to let it flow", past + 40.0);
            let hint = self.hint(hint, "move it in, or give it text-anchor='middle' or a smaller font-size".into());
            self.find(Code::OffCanvas, |it| (format!("{it} reaches {past:.0} px past the canvas's {side} edge"), hint));
        }
        let (past, side) = overhang(self.area, state.holder.map_or(state.clip, |holder| holder.intersect(state.clip)));
        if past > text.size * 0.12 {
            let hint =
                format!("make the box {past:.0} px larger, or leave out `fontSize` so that the text shrinks to fit");
            let hint = self.hint(hint, "move it inside the viewBox, or give it a smaller font-size".into());
            self.find(Code::Clipped, |it| (format!("{it} reaches {past:.0} px past the {side} of its box"), hint));
        }
        let least = canvas.min_side() * LEAST_SIZE;
        if text.size < least - 0.1 {
            let hint =
                format!("set `fontSize` to {:.0} or more; if it shrank to fit, put less in this scene", least.ceil());
            let hint = self.hint(
                hint,
                format!("make its font-size {:.1} times as large, or make it a `label`", least * 1.3 / text.size),
            );
            self.find(Code::TooSmall, |it| (format!("{it} is {:.0} px high, too small to read", text.size), hint));
        }
    }
}
