//! Has a device paint one frame that uses every pass, and compares that with the CPU painter's.

use std::sync::Arc;

use kurbo::{Affine, Circle, Rect, Vec2};
use peniko::Color;
use twe_display::{
    Art, Blend, ColourMatrix, DisplayList, Filter, Group, Mask, Node, Picture, PictureSource, Program, Shader,
};
use twe_media::{Clip, Layout, MediaError, MediaFile, Pixels};
use twe_store::{IoContext, PendingFile};

use super::Gpu;
use crate::{Backend, PaintError};

/// The frame is a row of square tiles, each of which tries one thing. The width is no multiple of a GPU's row size.
const TILE_SIDE: u32 = 50;
const TILES: u32 = 9;
const TILE: Rect = Rect::new(0.0, 0.0, TILE_SIDE as f64, TILE_SIDE as f64);
const CLIP_SIDE: usize = 32;

const GROUND: Color = Color::from_rgb8(40, 90, 160);
const DISC: Color = Color::from_rgb8(250, 170, 30);
const SHADED: Color = Color::from_rgb8(51, 204, 102);
const SHADER: &str = "fn shade(uv: vec2f) -> vec4f { return vec4f(0.2, 0.8, 0.4, 1.0); }";

/// The painters round differently, so they are held to bounds, in levels out of 255.
const MAX_MEAN_DIFFERENCE: f64 = 1.0;
const FAR_APART: u8 = 24;
const MAX_SHARE_FAR_APART: f64 = 0.002;

pub fn agrees_with_cpu(gpu: &Arc<Gpu>) -> Result<bool, PaintError> {
    // It is never committed, so it goes when the trial ends.
    let clip_file = PendingFile::create(&std::env::temp_dir().join("trial.y4m")).map_err(MediaError::from)?;
    let clip = Arc::new(write_clip(&clip_file)?);
    // The CPU painter has no twin of a shader, so it is given what the shader should come to.
    let expected = frame(&clip, Art::filled(&TILE, SHADED).into());
    let tried = frame(&clip, shader());
    for layout in [Layout::Rgba, Layout::Yuv420] {
        let on_cpu = samples(&Backend::Cpu, &expected, layout)?;
        let on_gpu = samples(&Backend::Gpu(gpu.clone()), &tried, layout)?;
        if !are_alike(&on_cpu, &on_gpu) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// One frame of YUV, with a slope in each plane.
fn write_clip(file: &PendingFile) -> Result<Clip, MediaError> {
    let mut bytes = format!("YUV4MPEG2 W{CLIP_SIDE} H{CLIP_SIDE} F30:1 Ip A1:1 C444\nFRAME\n").into_bytes();
    let planes: [fn(usize, usize) -> usize; 3] = [|x, y| 60 + 2 * (x + y), |x, _| 90 + 2 * x, |_, y| 160 - 2 * y];
    for level_at in planes {
        bytes.extend((0..CLIP_SIDE * CLIP_SIDE).map(|index| level_at(index % CLIP_SIDE, index / CLIP_SIDE) as u8));
    }
    std::fs::write(file.path(), bytes).writing(file.path())?;
    Clip::open(MediaFile::open(file.path())?)
}

fn shader() -> Node {
    let program = Program::new(twe_shaders::effect(SHADER, &[]));
    Node::Shader(Arc::new(Shader {
        program,
        area: TILE,
        time: 0.0,
        progress: 0.0,
        params: Vec::new(),
        inputs: Vec::new(),
    }))
}

fn frame(clip: &Arc<Clip>, last_tile: Node) -> DisplayList {
    let disc = || Node::from(Art::filled(&Circle::new(TILE.center(), TILE.width() * 0.4), DISC));
    let source = PictureSource::Clip(clip.clone(), 0);
    let picture = Node::Picture(Arc::new(Picture { source, placed: TILE, area: TILE.to_rounded_rect(0.0) }));
    let tiles: [Node; TILES as usize] = [
        disc(),
        disc().faded(0.5),
        disc().filtered(Filter::Blur(3.0)),
        disc().filtered(Filter::Recolour(ColourMatrix::hue_rotate(120.0))),
        Group { blend: Blend::Difference, ..Group::of(vec![disc()]) }.into(),
        picture.clone(),
        picture.clone().clipped(Mask::Box(TILE.to_rounded_rect(TILE.width() / 2.0))),
        picture.transformed(Affine::rotate_about(0.3, TILE.center())),
        last_tile,
    ];
    let width = TILES * TILE_SIDE;
    let mut nodes = vec![Art::filled(&Rect::new(0.0, 0.0, width.into(), TILE.height()), GROUND).into()];
    for (index, tile) in tiles.into_iter().enumerate() {
        nodes.push(tile.cropped(TILE).moved(Vec2::new(index as f64 * TILE.width(), 0.0)));
    }
    DisplayList { width, height: TILE_SIDE, root: nodes.into() }
}

/// Every sample of every plane.
fn samples(backend: &Backend, list: &DisplayList, layout: Layout) -> Result<Vec<u8>, PaintError> {
    let mut samples = Vec::new();
    let mut keep = |pixels: Option<Pixels<'_>>| {
        if let Some(pixels) = pixels {
            samples.extend((0..pixels.planes.len()).flat_map(|plane| pixels.rows(plane)).flatten());
        }
        Ok::<_, PaintError>(())
    };
    backend.painter().paint(std::iter::once(list.clone()), layout, &mut keep)?;
    Ok(samples)
}

fn are_alike(expected: &[u8], painted: &[u8]) -> bool {
    let differences = || expected.iter().zip(painted).map(|(expected, painted)| expected.abs_diff(*painted));
    let count = expected.len() as f64;
    let mean = differences().map(f64::from).sum::<f64>() / count;
    let share_far_apart = differences().filter(|difference| *difference > FAR_APART).count() as f64 / count;
    expected.len() == painted.len() && mean <= MAX_MEAN_DIFFERENCE && share_far_apart <= MAX_SHARE_FAR_APART
}
