//! Vector art to pixels, for both painters.

use std::sync::Arc;

use kurbo::{Affine, Diagonal2, Rect};
use peniko::{ImageAlphaType, ImageSampler};
use resvg::tiny_skia;
use twe_display::{Art, Content, GlyphRun, Ink, Op};
use twe_media::Bitmap;
use vello_cpu::{
    Glyph, Image, ImageSource, PixelMetadata, Pixmap, PixmapMut, RasterizerSettings, RenderContext, ResetOptions,
    Resources, TargetInit,
};

#[derive(Default)]
pub struct Rasteriser {
    resources: Resources,
    /// Kept for its buffers.
    context: Option<RenderContext>,
}

impl Rasteriser {
    /// Replaces every pixel of `target`.
    pub fn art(&mut self, art: &Art, transform: Affine, target: &mut Bitmap) {
        match &art.content {
            Content::Ops(ops) => {
                let (washes, rest) = ops.split_at(art.washes);
                let under = if washes.is_empty() {
                    RasterizerSettings::default().target_init
                } else {
                    crate::wash::paint(washes, transform, target);
                    TargetInit::SrcOver
                };
                self.render(target, under, |context, resources| {
                    let mut depth = 0;
                    for (own, op) in rest {
                        context.set_transform(transform * *own);
                        draw(context, resources, op, &mut depth);
                    }
                    (0..depth).for_each(|_| context.pop_layer());
                });
            }
            Content::Svg(tree) => with_resvg(target, |pixmap| resvg::render(tree, skia(transform), pixmap)),
            Content::SvgElement(element) => {
                // resvg moves the element's box to the origin, which this undoes.
                let corner = element.abs_layer_bounding_box().map_or([0.0; 2], |area| [area.x(), area.y()]);
                let transform = skia(transform).pre_translate(corner[0], corner[1]);
                with_resvg(target, |pixmap| _ = resvg::render_node(element, transform, pixmap));
            }
        }
    }

    /// Fills `target` with a picture that is turned or mirrored.
    pub fn picture(&mut self, picture: Arc<Pixmap>, transform: Affine, target: &mut Bitmap) {
        let all = Rect::new(0.0, 0.0, target.width.into(), target.height.into());
        self.render(target, RasterizerSettings::default().target_init, |context, _| {
            context.set_paint(Image { image: ImageSource::Pixmap(picture), sampler: ImageSampler::default() });
            context.set_paint_transform(transform);
            context.fill_rect(&all);
        });
    }

    fn render(
        &mut self,
        target: &mut Bitmap,
        target_init: TargetInit,
        draw: impl FnOnce(&mut RenderContext, &mut Resources),
    ) {
        let (width, height) = (target.width as u16, target.height as u16);
        let context = self.context.get_or_insert_with(|| RenderContext::new(width, height));
        context.reset_with(ResetOptions { size: Some((width, height)), shrink: false });
        draw(context, &mut self.resources);
        context.flush();
        if let Some(pixmap) = PixmapMut::new(width, height, &mut target.data) {
            context.render_with(pixmap, &mut self.resources, RasterizerSettings { target_init, ..Default::default() });
        }
    }
}

fn skia(transform: Affine) -> tiny_skia::Transform {
    let [a, b, c, d, x, y] = transform.as_coeffs().map(|value| value as f32);
    tiny_skia::Transform::from_row(a, b, c, d, x, y)
}

fn with_resvg(target: &mut Bitmap, draw: impl FnOnce(&mut tiny_skia::PixmapMut<'_>)) {
    target.data.fill(0);
    if let Some(mut pixmap) = tiny_skia::PixmapMut::from_bytes(&mut target.data, target.width, target.height) {
        draw(&mut pixmap);
    }
}

pub fn pixmap(bitmap: &Bitmap, opaque: bool) -> Pixmap {
    let metadata = PixelMetadata::new(ImageAlphaType::AlphaPremultiplied, !opaque);
    Pixmap::from_parts(bitmap.data.clone(), bitmap.width as u16, bitmap.height as u16, metadata)
}

fn draw(context: &mut RenderContext, resources: &mut Resources, op: &Op, depth: &mut usize) {
    if let Op::Fill(.., ink) | Op::Stroke(.., ink) | Op::Glyphs(.., ink) = op {
        match ink {
            Ink::Solid(colour) => context.set_paint(*colour),
            Ink::Gradient(gradient, transform) => {
                context.set_paint((**gradient).clone());
                context.set_paint_transform(*transform);
            }
        }
    }
    context.set_fill_rule(if let Op::Fill(_, rule, _) = op { *rule } else { peniko::Fill::NonZero });
    match op {
        Op::Fill(path, ..) => context.fill_path(path),
        Op::Stroke(path, stroke, _) => {
            context.set_stroke(stroke.clone());
            context.stroke_path(path);
        }
        Op::Glyphs(run, stroke, _) => glyphs(context, resources, run, stroke.as_ref()),
        Op::PushLayer { clip, blend, opacity } => {
            context.push_layer(Some(clip), Some(*blend), Some(*opacity), None, None);
            *depth += 1;
        }
        Op::PopLayer if *depth > 0 => {
            context.pop_layer();
            *depth -= 1;
        }
        Op::PopLayer => {}
    }
}

fn glyphs(context: &mut RenderContext, resources: &mut Resources, run: &GlyphRun, stroke: Option<&kurbo::Stroke>) {
    let face = &run.face;
    stroke.inspect(|stroke| context.set_stroke((*stroke).clone()));
    let mut builder =
        context.glyph_run(resources, &face.font).font_size(run.size).hint(false).normalized_coords(&face.coordinates);
    if face.slant != 0.0 {
        builder = builder.glyph_transform(Affine::skew(-f64::from(face.slant.to_radians().tan()), 0.0));
    }
    if face.embolden != 0.0 {
        let amount = f64::from(face.embolden * run.size);
        builder = builder.font_embolden(glifo::FontEmbolden::new(Diagonal2::new(amount, amount)));
    }
    let glyphs = run.glyphs.iter().map(|glyph| Glyph { id: glyph.id, x: glyph.x, y: glyph.y });
    // It fails only for bitmap formats that no maintained font uses, and draws the other glyphs regardless.
    if stroke.is_some() { builder.stroke_glyphs(glyphs) } else { builder.fill_glyphs(glyphs) }.ok();
}
