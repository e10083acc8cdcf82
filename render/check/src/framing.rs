//! Things that leave the frame unasked, and drawings that are too small to be a scene's picture.

use std::collections::HashMap;

use kurbo::Rect;
use twe_script::{Code, LayerType};

use crate::{Report, sight::Sight, title};

/// A thing has left when less than this share of it shows, for this many seconds.
const LEAST_SHOWN: f64 = 0.6;
const LONGEST_OUT: f64 = 0.4;
/// Of the canvas, which a scene's drawings cover at some moment.
const LEAST_PICTURE: f64 = 0.06;

/// The most that one scene's drawings have covered.
struct Picture {
    layer: usize,
    frame: u64,
    area: Rect,
}

#[derive(Default)]
pub struct Watch {
    /// For each traveller that has been in the frame, the frame since which it is out, if it is.
    travellers: HashMap<usize, Option<u64>>,
    /// By the scene's number.
    pictures: HashMap<usize, Picture>,
    /// The scenes in which something else is the picture.
    illustrated: Vec<usize>,
}

impl Watch {
    pub fn see(&mut self, sight: &Sight, report: &mut Report<'_>) {
        let timeline = report.timeline;
        let canvas = timeline.canvas().to_rect();
        let scene = timeline.scene_at(sight.frame).number;
        let mut travellers: HashMap<usize, Rect> = HashMap::new();
        let mut drawn: Option<(usize, Rect)> = None;
        for thing in sight.things.iter().filter(|thing| !thing.state.is_decoration && thing.state.opacity > 0.05) {
            let shown = thing.bounds.intersect(canvas);
            let kind = thing.state.layer.map(|layer| timeline.layers[layer].kind);
            let is_other_picture = matches!(
                kind,
                Some(LayerType::Image | LayerType::Video | LayerType::Chart | LayerType::Code | LayerType::Lottie)
            );
            if (is_other_picture || thing.state.is_cast) && self.illustrated.last() != Some(&scene) {
                self.illustrated.push(scene);
            }
            let Some(layer) = thing.state.layer else { continue };
            if kind == Some(LayerType::Drawing) && shown.area() > 0.0 && !timeline.is_in_transition(sight.frame) {
                drawn = Some(drawn.map_or((layer, shown), |(first, all)| (first, all.union(shown))));
            }
            let mut holders = std::iter::successors(Some(layer), |layer| timeline.layers[*layer].parent);
            let traveller = holders.find(|holder| timeline.layers[*holder].travels);
            if let Some(traveller) = traveller.filter(|_| !thing.state.in_flight && !thing.state.is_close_up) {
                travellers.entry(traveller).and_modify(|all| *all = all.union(thing.bounds)).or_insert(thing.bounds);
            }
        }
        if let Some((layer, area)) =
            drawn.filter(|(_, area)| self.pictures.get(&scene).is_none_or(|most| most.area.area() < area.area()))
        {
            self.pictures.insert(scene, Picture { layer, frame: sight.frame, area });
        }
        self.travellers.retain(|layer, _| travellers.contains_key(layer));
        let mut travellers = Vec::from_iter(travellers);
        travellers.sort_by_key(|(layer, _)| *layer);
        travellers.into_iter().for_each(|(layer, area)| self.follow(layer, area, sight.frame, report));
    }

    fn follow(&mut self, layer: usize, area: Rect, frame: u64, report: &mut Report<'_>) {
        let timeline = report.timeline;
        let canvas = timeline.canvas().to_rect();
        // What is larger than the canvas cannot be inside it.
        let could_show = area.size().min(canvas.size()).area();
        if area.intersect(canvas).area() >= could_show * LEAST_SHOWN {
            self.travellers.insert(layer, None);
        } else if let Some(since) = self.travellers.get_mut(&layer)
            && timeline.fps.time(frame - *since.get_or_insert(frame)) > LONGEST_OUT
        {
            report.layer(layer, Code::OffCanvas, frame, Some(area), || {
                let hint = "keep its way inside the frame; to send it out on purpose, use \"moveTo\": \"off-left\" or the like";
                (format!("{} leaves the frame", title(&timeline.layers[layer])), hint.into())
            });
        }
    }

    pub fn finish(self, report: &mut Report<'_>) {
        let canvas = report.timeline.canvas();
        let mut pictures = Vec::from_iter(self.pictures);
        pictures.sort_by_key(|(scene, _)| *scene);
        for (scene, Picture { layer, frame, area }) in pictures {
            let share = area.area() / canvas.area();
            // A long thin picture, such as a row of cells, is not small.
            let is_long = area.width() > canvas.width * 0.5 || area.height() > canvas.height * 0.5;
            if share < LEAST_PICTURE && !is_long && self.illustrated.binary_search(&scene).is_err() {
                report.layer(layer, Code::TinyPicture, frame, Some(area), || {
                    let message = format!("this scene's picture covers only {:.0}% of the canvas", share * 100.0);
                    (
                        message,
                        "draw the main thing across half of the viewBox, `set` its `scale`, or put less text beside it"
                            .into(),
                    )
                });
            }
        }
    }
}
