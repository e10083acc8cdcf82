//! Text against the pixels that are really behind it.

use std::collections::{BTreeMap, BTreeSet};

use peniko::Color;
use rayon::prelude::*;
use twe_display::{DisplayList, Group, Node, Tag, contrast, luminance};
use twe_media::Bitmap;
use twe_paint::{Backend, PaintError};
use twe_script::{Code, LayerType};
use twe_store::Digest;

use crate::{
    Report, quote,
    sight::{Sight, Text},
    text::Life,
};

/// WCAG's least ratio for large text.
const LEAST: f32 = 3.0;
/// The share of a line that may lie on pixels of too little contrast.
const TOLERATED: f64 = 0.3;
/// Frames are painted with this many pixels on their shorter side.
const SIDE: f64 = 135.0;

/// The frame without its text. Shadows and glows stay, since they are what sets text off.
fn without_text(node: &Node) -> Option<Node> {
    match node {
        Node::Art(art) if art.lettering.is_some() => None,
        Node::Group(group) if group.tag == Some(Tag::Captions) => None,
        Node::Group(group) if group.tag != Some(Tag::Decoration) => Some(
            Group { children: group.children.iter().filter_map(without_text).collect(), ..(**group).clone() }.into(),
        ),
        _ => Some(node.clone()),
    }
}

/// Few frames, such that each text is seen early and late in its rest: its background may change.
fn frames(lives: &BTreeMap<Digest, Life>) -> BTreeSet<u64> {
    let halves = lives.values().flat_map(|life| life.resting.chunks(life.resting.len().div_ceil(2).max(30)));
    let mut halves: Vec<_> = halves.collect();
    halves.sort_by_key(|half| half.last());
    let mut chosen = BTreeSet::new();
    for half in halves {
        if !chosen.range(half[0]..).any(|frame| half.binary_search(frame).is_ok()) {
            chosen.insert(half[half.len() * 3 / 4]);
        }
    }
    chosen
}

/// The worst line's ratio, after the share that is tolerated, and the pixel that gave it.
fn worst(text: &Text, opacity: f32, ground: &Bitmap, scale: f64) -> Option<(f32, Color)> {
    let lettering = text.lettering()?;
    let laid = |ink: Color, on: Color| on.lerp_rect(ink.with_alpha(1.0), ink.components[3] * opacity);
    let ratio = |on: Color| {
        let against =
            |on: Color| lettering.colours.iter().map(|ink| contrast(laid(*ink, on), on)).fold(f32::MAX, f32::min);
        lettering
            .outline
            .map_or(0.0, |outline| against(laid(outline, on)).max(contrast(laid(outline, on), on)))
            .max(against(on))
    };
    let line = |line: &kurbo::Rect| {
        let area = line.scale_from_origin(scale).round().intersect(kurbo::Rect::new(
            0.0,
            0.0,
            ground.width.into(),
            ground.height.into(),
        ));
        let step = (area.width() as usize / 24).max(1);
        let points = (area.y0 as u32..area.y1 as u32)
            .step_by(2)
            .flat_map(|y| (area.x0 as u32..area.x1 as u32).step_by(step).map(move |x| ground.pixel(x, y)));
        let mut ratios: Vec<_> = points
            .filter(|pixel| pixel[3] > 250)
            .map(|[r, g, b, _]| Color::from_rgb8(r, g, b))
            .map(|on| (ratio(on), on))
            .collect();
        ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
        ratios.get((ratios.len() as f64 * TOLERATED) as usize).copied()
    };
    text.lines.iter().filter_map(line).min_by(|a, b| a.0.total_cmp(&b.0))
}

pub fn check(lives: &BTreeMap<Digest, Life>, report: &mut Report<'_>) -> Result<(), PaintError> {
    let timeline = report.timeline;
    let scale = (SIDE / timeline.canvas().min_side()).min(1.0);
    let look = |painter: &mut twe_paint::Painter, frame: &u64| {
        let list = timeline.at(*frame);
        let bare = DisplayList { root: without_text(&list.root).unwrap_or_else(|| Vec::new().into()), ..list };
        let ground = painter.still(
            bare.resized((f64::from(timeline.width) * scale) as u32, (f64::from(timeline.height) * scale) as u32),
        )?;
        let faint = Sight::of(timeline, *frame).things.into_iter().filter(|thing| !thing.state.is_altered).filter_map(
            |thing| {
                let text = thing.text?;
                let life = lives.get(&text.key).filter(|life| life.resting.binary_search(frame).is_ok())?;
                // What is dimmed on purpose is meant to be faint.
                if thing.state.opacity < life.brightest * 0.8 {
                    return None;
                }
                let (ratio, on) =
                    worst(&text, thing.state.opacity, &ground, scale).filter(|(ratio, _)| *ratio < LEAST)?;
                Some((life.layer, *frame, text, ratio, on))
            },
        );
        Ok(faint.collect::<Vec<_>>())
    };
    let frames = Vec::from_iter(frames(lives));
    let faint = frames.par_iter().map_init(|| Backend::Cpu.painter(), look).collect::<Result<Vec<_>, PaintError>>()?;
    for (layer, frame, text, ratio, on) in faint.into_iter().flatten() {
        report.layer(layer, Code::LowContrast, frame, Some(text.area()), || {
            let message = format!(
                "{} has a contrast of {ratio:.1}:1 with what is behind it, and needs {LEAST}:1",
                quote(text.lettering().map_or("", |it| &it.text))
            );
            let colour = if luminance(on) > 0.18 { "#111" } else { "white" };
            let hint = match timeline.layers[layer].kind {
                LayerType::Drawing => format!("give it fill='{colour}', or make it a `label`"),
                _ => format!("set `color` to \"{colour}\", or give it a `background` or a `stroke`"),
            };
            (message, hint)
        });
    }
    Ok(())
}
