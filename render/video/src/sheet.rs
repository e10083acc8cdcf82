//! Contact sheets and strips: several frames on one picture, sized for a vision model to read.

use std::ops::Range;

use kurbo::{Rect, Stroke};
use peniko::Color;
use twe_display::{Art, ArtBuilder, DisplayList, Node};
use twe_media::Bitmap;
use twe_paint::Painter;
use twe_scene::Timeline;
use twe_script::{Diagnostic, Keyword};
use twe_store::{cores, in_parallel};
use twe_text::{Align, Family, Fonts, Look, Style};

use crate::{Result, Settings, sheet_scale::SheetScale};

/// Vision models reduce anything with a longer side.
const MAX_SIDE: u32 = 1568;
const GAP: u32 = 16;
const HEADER: u32 = 26;
const PAPER: Color = Color::from_rgb8(0x26, 0x27, 0x2b);
const ALERT: Color = Color::from_rgb8(0xff, 0x3d, 0x6e);

struct Tile<'a> {
    frame: u64,
    /// The entries of `do` whose result it shows.
    actions: Vec<String>,
    findings: Vec<&'a Diagnostic>,
}

impl Tile<'_> {
    fn at(frame: u64) -> Self {
        Self { frame, actions: Vec::new(), findings: Vec::new() }
    }
}

/// Each scene's settled moments, the result of each action and the moment of each finding, on as many pages as needed.
pub fn contact_sheets(timeline: &Timeline, findings: &[Diagnostic], settings: &Settings) -> Result<Vec<Bitmap>> {
    // Three a scene, or more where a few scenes leave room on the page, as a skit's lines need.
    let (mut tiles, most) = (Vec::new(), (12 / timeline.shown_scenes().count().max(1)).max(3));
    for scene in timeline.shown_scenes() {
        let telling = timeline.telling_frames(scene, most).into_iter();
        tiles.extend(telling.map(|telling| Tile { actions: telling.actions, ..Tile::at(telling.frame) }));
    }
    for (finding, time) in findings.iter().filter_map(|finding| Some((finding, finding.time?))) {
        let frame = timeline.clear_of_transition(timeline.frame_at(time).min(timeline.frames.end - 1));
        match tiles.iter_mut().find(|tile| tile.frame == frame) {
            Some(tile) => tile.findings.push(finding),
            None => tiles.push(Tile { findings: vec![finding], ..Tile::at(frame) }),
        }
    }
    tiles.sort_by_key(|tile| tile.frame);
    let pages = tiles.len().div_ceil(12);
    tiles.chunks(tiles.len().div_ceil(pages)).map(|tiles| page(timeline, tiles, true, settings)).collect()
}

/// Up to `count` frames spread evenly over a stretch of motion.
pub fn strip(timeline: &Timeline, frames: Range<u64>, count: u64, settings: &Settings) -> Result<Bitmap> {
    let count = count.min(frames.end - frames.start).max(1);
    let frame = |index: u64| frames.start + (frames.end - 1 - frames.start) * index / (count - 1).max(1);
    page(timeline, &(0..count).map(|index| Tile::at(frame(index))).collect::<Vec<_>>(), false, settings)
}

/// The number of columns and the size of a tile that make tiles largest.
fn grid(timeline: &Timeline, count: u32, footer: u32) -> (u32, u32, u32) {
    let aspect = f64::from(timeline.width) / f64::from(timeline.height);
    let width = |columns: u32| {
        let down = ((MAX_SIDE - GAP) / count.div_ceil(columns)).saturating_sub(GAP + HEADER + footer);
        ((MAX_SIDE - GAP) / columns)
            .saturating_sub(GAP)
            .min((f64::from(down) * aspect) as u32)
            .min(timeline.width.max(320))
            .max(16)
    };
    let columns = (1..=count)
        .max_by_key(|columns| (width(*columns), std::cmp::Reverse(columns * count.div_ceil(*columns))))
        .unwrap_or(1);
    (columns, width(columns), ((f64::from(width(columns)) / aspect).round() as u32).max(1))
}

fn page(timeline: &Timeline, tiles: &[Tile<'_>], with_lines: bool, settings: &Settings) -> Result<Bitmap> {
    let footer =
        if with_lines && tiles.iter().any(|tile| timeline.line_at(tile.frame).is_some() || !tile.findings.is_empty()) {
            50
        } else {
            0
        };
    let (columns, width, height) = grid(timeline, tiles.len() as u32, footer);
    let pitch = (width + GAP, height + HEADER + footer + GAP);
    let corner =
        |index: usize| (GAP + index as u32 % columns * pitch.0, GAP + HEADER + index as u32 / columns * pitch.1);
    let (sheet_width, sheet_height) = (GAP + columns * pitch.0, GAP + (tiles.len() as u32).div_ceil(columns) * pitch.1);

    let mut fonts = Fonts::default();
    let mut nodes = vec![Art::filled(&Rect::new(0.0, 0.0, sheet_width.into(), sheet_height.into()), PAPER).into()];
    for (index, tile) in tiles.iter().enumerate() {
        let (x, y, width) = (f64::from(corner(index).0), f64::from(corner(index).1), f64::from(width));
        let scene = timeline.scene_at(tile.frame);
        let name = scene.id.as_ref().map_or(format!("scene {}", scene.number), |id| format!("{} · {id}", scene.number));
        let name =
            if tile.actions.is_empty() { name } else { format!("{} · {}", scene.number, tile.actions.join("; ")) };
        nodes.extend(
            label(&mut fonts, &name, width - 90.0, 1, Color::WHITE)
                .map(|label| label.moved((x, y - f64::from(HEADER)))),
        );
        let codes: Vec<_> =
            tile.findings.iter().map(|finding| format!("{}: {}", finding.code.name(), finding.place.path)).collect();
        let (text, colour) = if codes.is_empty() {
            (timeline.line_at(tile.frame).unwrap_or_default().into(), Color::from_rgb8(0xc4, 0xc7, 0xd0))
        } else {
            (codes.join(", "), ALERT)
        };
        nodes.extend(
            label(&mut fonts, &text, width, 2, colour)
                .filter(|_| footer > 0)
                .map(|label| label.moved((x, y + f64::from(height) + 5.0))),
        );
    }
    let backend = settings.backend.open()?;
    let scale = SheetScale(settings.scale);
    let paper = scale.page(DisplayList { width: sheet_width, height: sheet_height, root: nodes.into() })?;
    let mut sheet = backend.painter().still(paper)?;
    let sheet_width = sheet.width;
    let (width, height) = (scale.side(width), scale.side(height));

    let paint = |painter: &mut Painter, tile: &Tile<'_>| {
        let (list, mut marks) = (timeline.at(tile.frame), ArtBuilder::default());
        let pen = 3.0 * settings.scale * f64::from(timeline.width) / f64::from(width);
        let inside = timeline.canvas().to_rect().inset(-pen / 2.0);
        tile.findings
            .iter()
            .filter_map(|it| it.area)
            .for_each(|area| marks.stroke(&area.inset(pen * 1.5).intersect(inside), Stroke::new(pen), ALERT));
        let root =
            vec![Art::filled(&timeline.canvas().to_rect(), Color::BLACK).into(), list.root, marks.finish().into()]
                .into();
        painter.still(DisplayList { root, ..list }.resized(width, height))
    };
    let digits = fontdue::Font::from_bytes(twe_assets::DIGITS, Default::default()).ok();
    for (index, picture) in in_parallel(tiles, cores(), || backend.painter(), paint)?.into_iter().enumerate() {
        let (x, y) = scale.point(corner(index));
        for (row, source) in sheet
            .pixels_mut()
            .chunks_mut(sheet_width as usize)
            .skip(y as usize)
            .zip(picture.pixels().chunks(width as usize))
        {
            row[x as usize..][..source.len()].copy_from_slice(source);
        }
        let time = format!("{:.2} s", timeline.fps.time(tiles[index].frame - timeline.frames.start));
        digits
            .iter()
            .for_each(|font| timecode(&mut sheet, font, &time, x + width, y - scale.length(9), settings.scale as f32));
    }
    Ok(sheet)
}

/// Text cut to a number of lines.
fn label(fonts: &mut Fonts, text: &str, width: f64, lines: usize, colour: Color) -> Option<Node> {
    let style = Style { family: Family::sans(), weight: 500.0, line_height: 1.3, letter_spacing: 0.0 };
    let block = fonts.shape(text, &[], &style).ok()?.set(17.0, width.max(40.0), Align::Start, false);
    Some(block.art(&(0..block.lines().into_iter().take(lines).next_back()?.end), &Look::of(colour)).into())
}

/// Stamps plain glyphs that end at `right`.
fn timecode(sheet: &mut Bitmap, font: &fontdue::Font, text: &str, right: u32, baseline: u32, scale: f32) {
    let (mut pen, stride) = (right as f32, sheet.width as i32);
    for (metrics, coverage) in text.chars().rev().map(|character| font.rasterize(character, 17.0 * scale)) {
        pen -= metrics.advance_width;
        let (left, top) = (pen.round() as i32 + metrics.xmin, baseline as i32 - metrics.ymin - metrics.height as i32);
        for (index, coverage) in coverage.into_iter().enumerate() {
            let at = (top + (index / metrics.width) as i32) * stride + left + (index % metrics.width) as i32;
            if let Some(pixel) = sheet.pixels_mut().get_mut(at as usize) {
                *pixel = pixel.map(|channel| channel + (u16::from(255 - channel) * u16::from(coverage) / 255) as u8);
            }
        }
    }
}
