//! Lottie animations, replayed as vector art.

mod cost;
mod property;
mod repair;
mod trim;

use std::sync::Arc;

use kurbo::{Affine, Shape, Size, Stroke};
use peniko::{BlendMode, Brush, ColorStop, Gradient, color::Srgb};
use repair::Repair;
use twe_display::{ArtBuilder, Ink, Node};
use twe_script::Code;
use velato::{Composition, RenderSink, Renderer, model::ImageAsset};

use super::{Content, Moment, Offer, Sizing};
use crate::{element::Context, layout::Fit};

const MAX_MB: usize = 32;

pub struct Lottie {
    animation: Arc<Animation>,
    start: f64,
    speed: f64,
    looped: bool,
    flows: bool,
}

struct Animation {
    composition: Composition,
    omitted: Vec<&'static str>,
}

fn parse(text: &str) -> Result<Animation, String> {
    if text.len() > MAX_MB << 20 {
        return Err(format!("it is larger than {MAX_MB} MB"));
    }
    let (mut json, mut repair) = (serde_json::from_str(text).map_err(|error| error.to_string())?, Repair::default());
    repair.file(&mut json)?;
    // velato panics on some features that it lacks.
    let parsed = std::panic::catch_unwind(|| Composition::from_json(json));
    let composition =
        parsed.map_err(|_| "it uses a feature that twe does not draw")?.map_err(|error| error.to_string())?;
    if !composition.images.is_empty() {
        return Err("it holds pictures, and twe draws only its shapes".into());
    } else if composition.width.min(composition.height) == 0
        || composition.frames.is_empty()
        || composition.frame_rate <= 0.0
    {
        return Err("it has no size or no frames".into());
    }
    cost::check(&composition)?;
    Ok(Animation { composition, omitted: repair.omitted.into_iter().collect() })
}

fn open(path: &std::path::Path) -> Result<Animation, String> {
    let text = twe_store::read_text(path).map_err(|error| error.to_string())?;
    parse(&text).map_err(|cause| format!("cannot read {} as Lottie: {cause}", path.display()))
}

impl Lottie {
    pub fn new(keys: &twe_script::Lottie, cx: &mut Context<'_, '_>) -> Option<Self> {
        let place = keys.at.key("src");
        let animation = cx.builder.open(&keys.src, &place, open)?;
        if !animation.omitted.is_empty() {
            let message = format!("{} is drawn without its {}", keys.src, animation.omitted.join(", "));
            cx.builder.report::<()>(place.warning(Code::Unfaithful, message).hint("export it as a clip with alpha"));
        }
        Some(Self { animation, start: cx.site.life.start, speed: *keys.speed, looped: keys.r#loop, flows: cx.flows })
    }

    fn size(&self) -> Size {
        Size::new(self.animation.composition.width as f64, self.animation.composition.height as f64)
    }
}

impl Content for Lottie {
    fn measure(&mut self, offer: Offer, fit: &Fit) -> Size {
        offer.shaped(self.size().width / self.size().height, if self.flows { fit.media } else { self.size().height })
    }

    fn draw(&self, moment: &Moment<'_>) -> Option<Node> {
        let (frames, size) = (&self.animation.composition.frames, self.size());
        let (passed, length) = (
            (moment.time - self.start) * self.speed * self.animation.composition.frame_rate + 1e-6,
            frames.end - frames.start,
        );
        let frame = frames.start + if self.looped { passed.rem_euclid(length) } else { passed.min(length - 1e-3) };
        let mut sink = Sink(ArtBuilder::default());
        Renderer::new().append(&self.animation.composition, frame, Affine::IDENTITY, 1.0, &mut sink);
        let scale = (moment.size.width / size.width).min(moment.size.height / size.height);
        let onto = Affine::scale(scale).then_translate((moment.size - size * scale).to_vec2() / 2.0);
        Some(Node::from(sink.0.finish()).cropped(size.to_rect()).transformed(onto))
    }

    fn sizing(&self) -> Sizing {
        Sizing::Media
    }
}

/// After Effects exports a gradient's midpoint as a stop of the mean colour, and itself bends smoothly through it,
/// as CSS does through a hint: weight = t ^ (ln 0.5 / ln midpoint).
fn with_midpoints(gradient: &Gradient) -> Gradient {
    const STEPS: u8 = 8;
    let colour = |stop: &ColorStop| stop.color.to_alpha_color::<Srgb>();
    let mut stops = Vec::from_iter(gradient.stops.first().copied());
    for [from, middle, to] in gradient.stops.array_windows().step_by(2) {
        let (mean, span) = (colour(from).lerp_rect(colour(to), 0.5), to.offset - from.offset);
        let midpoint = (middle.offset - from.offset) / span;
        if mean.premultiply().difference(colour(middle).premultiply()) > 0.01 || !(0.02..0.98).contains(&midpoint) {
            return gradient.clone();
        }
        let stop = |step: u8| {
            let share = f32::from(step) / f32::from(STEPS);
            let mixed = colour(from).lerp_rect(colour(to), share.powf(0.5_f32.log(midpoint)));
            ColorStop::from((from.offset + share * span, mixed))
        };
        stops.extend((1..=STEPS).map(stop));
    }
    if gradient.stops.len().is_multiple_of(2) { gradient.clone() } else { gradient.clone().with_stops(&stops[..]) }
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
            Brush::Gradient(gradient) => Ink::Gradient(Arc::new(with_midpoints(gradient)), Affine::IDENTITY),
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
