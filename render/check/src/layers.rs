//! Layers that never show, and pictures that are enlarged too far.

use std::collections::HashSet;

use twe_script::{Code, LayerType};

use crate::{Report, sight::Sight};

const MAX_ENLARGEMENT: f64 = 3.0;

#[derive(Default)]
pub struct Watch {
    seen: HashSet<usize>,
    /// Those that were drawn, but only off the canvas or behind something.
    drawn: HashSet<usize>,
    /// Those that were cut away whole by the box of what they lie in.
    cut: HashSet<usize>,
}

impl Watch {
    pub fn see(&mut self, sight: &Sight, report: &mut Report<'_>) {
        let canvas = report.timeline.canvas().to_rect();
        for (index, thing) in sight.things.iter().enumerate() {
            let (Some(layer), shown) = (thing.state.layer, thing.bounds.intersect(canvas)) else { continue };
            if thing.bounds.area() == 0.0 {
                self.cut.insert(layer);
            } else if !self.seen.contains(&layer) && thing.state.opacity > 0.02 {
                let is_hidden = sight
                    .in_front_of(index)
                    .any(|(other, solid)| other.state.layer != Some(layer) && solid.inset(0.5).contains_rect(shown));
                if shown.area() > 0.0 && !is_hidden { &mut self.seen } else { &mut self.drawn }.insert(layer);
            }
            let is_judged = !thing.state.in_flight && !thing.state.is_altered && !thing.state.is_decoration;
            if let Some((times, size)) = thing.enlargement.filter(|(times, _)| is_judged && *times > MAX_ENLARGEMENT) {
                report.layer(layer, Code::Blurry, sight.frame, Some(shown), || {
                    let message =
                        format!("this picture is {}×{}, and shows {times:.1} times as large", size.width, size.height);
                    (message, format!("use one at least {:.0} px wide, or show it smaller", size.width * times / 2.0))
                });
            }
        }
    }

    pub fn finish(mut self, report: &mut Report<'_>) {
        let timeline = report.timeline;
        let layers = &timeline.layers;
        // What holds something that is seen is seen. Layers are listed with each parent before its children.
        for (index, parent) in layers.iter().enumerate().rev().filter_map(|(index, layer)| Some((index, layer.parent?)))
        {
            for set in [&mut self.seen, &mut self.drawn]
                .into_iter()
                .filter(|set| set.contains(&index) && !layers[index].is_label)
            {
                set.insert(parent);
            }
        }
        for (index, layer) in layers.iter().enumerate() {
            let is_first_unseen =
                !self.seen.contains(&index) && layer.parent.is_none_or(|parent| self.seen.contains(&parent));
            // A picture that is larger than its window, and is panned or cropped, leaves parts outside on purpose.
            let is_cropped = self.cut.contains(&index) && layer.parent.is_some();
            if is_first_unseen && layer.must_show && !is_cropped {
                self.report_unseen(index, report);
            }
        }
    }

    fn report_unseen(&self, index: usize, report: &mut Report<'_>) {
        let timeline = report.timeline;
        let layer = &timeline.layers[index];
        let scene = timeline.shown_scenes().find(|scene| layer.place.path.starts_with(&*scene.place.path));
        if scene.is_none() && timeline.shown_scenes().count() < timeline.scenes.len() {
            return;
        }
        let frames = scene.map_or(timeline.frames.clone(), |scene| scene.frames.clone());
        let (cause, hint) = if layer.life.start >= timeline.fps.time(frames.end) - 1e-6 {
            let length = timeline.fps.time(frames.end - frames.start);
            (
                "it starts after its scene is over",
                format!("start it before {length:.2} s; times count from the scene's start"),
            )
        } else if self.drawn.contains(&index) {
            ("it is off the canvas, or behind a later layer", "check its `x` and `y`, or list it later".into())
        } else {
            ("it is empty, transparent or shorter than a frame", "check its size, `opacity`, `start` and `end`".into())
        };
        let what = match &layer.name {
            Some(name) if layer.kind == LayerType::Drawing => format!("`{name}`"),
            _ => if layer.is_label { "this label" } else { "this layer" }.into(),
        };
        let frame = ((layer.life.start * timeline.fps.rate()) as u64).clamp(frames.start, frames.end - 1);
        report.layer(index, Code::NeverSeen, frame, None, || (format!("{what} is never seen: {cause}"), hint));
    }
}
