//! Lottie animations, replayed as vector art.

use std::sync::Arc;

use kurbo::{Affine, Shape, Size, Stroke};
use peniko::{BlendMode, Brush};
use twe_display::{ArtBuilder, Ink, Node};
use velato::{Composition, RenderSink, Renderer, model::ImageAsset};

use super::{Content, Moment, Offer, Sizing};
use crate::{element::Context, layout::Fit};

pub struct Lottie {
    composition: Arc<Composition>,
    start: f64,
    speed: f64,
    looped: bool,
    flows: bool,
}

/// Lottie's "trim individually" is mode 2, which velato knows as 3.
fn renumber_trims(json: &mut serde_json::Value) {
    if json["ty"] == "tm" && json["m"] == 2 {
        json["m"] = 3.into();
    }
    match json {
        serde_json::Value::Array(items) => items.iter_mut().for_each(renumber_trims),
        serde_json::Value::Object(entries) => entries.values_mut().for_each(renumber_trims),
        _ => {}
    }
}

fn open(path: &std::path::Path) -> Result<Composition, String> {
    let fail = |cause: &dyn std::fmt::Display| format!("cannot read {} as Lottie: {cause}", path.display());
    let text = twe_store::read_text(path).map_err(|error| error.to_string())?;
    let mut json = serde_json::from_str(&text).map_err(|error| fail(&error))?;
    renumber_trims(&mut json);
    // velato panics on some features that it lacks.
    let parsed = std::panic::catch_unwind(|| Composition::from_json(json))
        .map_err(|_| fail(&"it uses a feature that twe does not draw"))?;
    let composition = parsed.map_err(|error| fail(&error))?;
    match () {
        () if !composition.images.is_empty() => Err(fail(&"it holds pictures, and twe draws only its shapes")),
        () if composition.width * composition.height == 0
            || composition.frames.is_empty()
            || composition.frame_rate <= 0.0 =>
        {
            Err(fail(&"it has no size or no frames"))
        }
        () => Ok(composition),
    }
}

impl Lottie {
    pub fn new(keys: &twe_script::Lottie, cx: &mut Context<'_, '_>) -> Option<Self> {
        let composition = cx.builder.open(&keys.src, &keys.at.key("src"), open)?;
        Some(Self { composition, start: cx.site.life.start, speed: *keys.speed, looped: keys.r#loop, flows: cx.flows })
    }

    fn size(&self) -> Size {
        Size::new(self.composition.width as f64, self.composition.height as f64)
    }
}

impl Content for Lottie {
    fn measure(&mut self, offer: Offer, fit: &Fit) -> Size {
        offer.shaped(self.size().width / self.size().height, if self.flows { fit.media } else { self.size().height })
    }

    fn draw(&self, moment: &Moment) -> Option<Node> {
        let (frames, size) = (&self.composition.frames, self.size());
        let (passed, length) =
            ((moment.time - self.start) * self.speed * self.composition.frame_rate + 1e-6, frames.end - frames.start);
        let frame = frames.start + if self.looped { passed.rem_euclid(length) } else { passed.min(length - 1e-3) };
        let mut sink = Sink(ArtBuilder::default());
        Renderer::new().append(&self.composition, frame, Affine::IDENTITY, 1.0, &mut sink);
        let scale = (moment.size.width / size.width).min(moment.size.height / size.height);
        let onto = Affine::scale(scale).then_translate((moment.size - size * scale).to_vec2() / 2.0);
        Some(Node::from(sink.0.finish()).cropped(size.to_rect()).transformed(onto))
    }

    fn sizing(&self) -> Sizing {
        Sizing::Media
    }
}

struct Sink(ArtBuilder);

impl RenderSink for Sink {
    fn push_layer(&mut self, blend: impl Into<BlendMode>, alpha: f32, transform: Affine, shape: &impl Shape) {
        self.0.transform = transform;
        self.0.push_layer(shape, blend.into(), alpha);
    }

    fn push_clip_layer(&mut self, transform: Affine, shape: &impl Shape) {
        self.push_layer(BlendMode::default(), 1.0, transform, shape);
    }

    fn pop_layer(&mut self) {
        self.0.pop_layer();
    }

    fn draw(&mut self, stroke: Option<&Stroke>, transform: Affine, brush: &Brush, shape: &impl Shape) {
        let ink = match brush {
            Brush::Solid(colour) => Ink::Solid(*colour),
            Brush::Gradient(gradient) => Ink::Gradient(Arc::new(gradient.clone()), Affine::IDENTITY),
            Brush::Image(_) => return,
        };
        self.0.transform = transform;
        match stroke {
            Some(stroke) => self.0.stroke(shape, stroke.clone(), ink),
            None => self.0.fill(shape, ink),
        }
    }

    /// Files with pictures are refused when they are opened.
    fn draw_image(&mut self, _: &ImageAsset, _: Affine, _: f64) {}
}
