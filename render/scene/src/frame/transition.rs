//! From one scene into the next. Each transition is a way of putting two display lists together.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Circle, Rect, Shape, Size, Vec2};
use peniko::Color;
use twe_display::{Art, Filter, Mask, Node, Program, Shader};
use twe_motion::progress;
use twe_script::{Easing, TransitionKind as Kind};
use twe_shaders::BuiltIn;
use twe_stage::{Handover, about};

use crate::layers::polygon;

pub struct Transition {
    kind: Kind,
    pub duration: f64,
    easing: Easing,
    accent: Color,
    program: Option<Program>,
}

impl Transition {
    /// Seconds; at most `longest`, the incoming scene's length.
    pub fn duration(keys: &twe_script::Transition, longest: f64) -> f64 {
        let default = match keys.r#type {
            Kind::Fade => 0.5,
            Kind::Morph => 0.9,
            _ => 0.7,
        };
        if keys.r#type == Kind::Cut { 0.0 } else { keys.duration.map_or(default, |it| it.0).min(longest) }
    }

    pub fn new(keys: &twe_script::Transition, longest: f64, accent: Color) -> Self {
        let shader = match keys.r#type {
            Kind::Ripple => Some(BuiltIn::Ripple),
            Kind::Glitch => Some(BuiltIn::Glitch),
            Kind::Pixelate => Some(BuiltIn::Pixelate),
            Kind::Dissolve => Some(BuiltIn::Dissolve),
            _ => None,
        };
        let is_even = shader.is_some() || matches!(keys.r#type, Kind::Fade | Kind::Dip | Kind::Flash);
        let easing = keys.easing.unwrap_or(match keys.r#type {
            _ if is_even => Easing::Linear,
            Kind::Morph => Easing::Bezier([0.42, 0.0, 0.48, 1.0]),
            _ => Easing::IN_OUT,
        });
        Self {
            kind: keys.r#type,
            duration: Self::duration(keys, longest),
            easing,
            accent,
            program: shader.map(|it| Program::new(it.wgsl())),
        }
    }

    pub fn is_under_way(&self, time: f64) -> bool {
        time < self.duration - 1e-9
    }

    pub fn is_morph(&self) -> bool {
        self.kind == Kind::Morph
    }

    pub fn share(&self, time: f64) -> f64 {
        self.easing.at(progress(time, 0.0, self.duration))
    }

    /// A morph that has a scene to come from needs its things, and is not drawn here.
    pub fn draw(&self, old: Node, new: Node, time: f64, canvas: Size) -> Node {
        let share = self.share(time);
        let all = canvas.to_rect();
        let shows_both = matches!(self.kind, Kind::Fade | Kind::Blur | Kind::Zoom | Kind::Ripple | Kind::Pixelate);
        let [old, new] = if shows_both { Handover::part_texts(&old, &new, share) } else { [old, new] };
        let (old, new) = (old.cropped(all), new.cropped(all));
        let veil = |colour: Color, opacity: f64| Node::from(Art::filled(&all, colour)).faded(opacity);
        let through = |colour| {
            vec![if share < 0.5 { old.clone() } else { new.clone() }, veil(colour, 1.0 - (2.0 * share - 1.0).abs())]
        };
        // Whole pixels keep both scenes' sprites, so a slide costs no more than a copy.
        let travel = |x: f64, y: f64, follows: f64| {
            let way = Vec2::new(x * canvas.width, y * canvas.height);
            let gone = (way * share).round();
            let shade = veil(Color::BLACK, 0.45 * share * (1.0 - follows));
            vec![old.clone().moved((gone * follows).round()), shade, new.clone().moved(gone - way)]
        };
        let masked = |path: &BezPath| new.clone().clipped(Mask::Art(Art::filled(path, Color::WHITE).into()));
        let scaled = |node: &Node, scale: f64| node.clone().transformed(about(all.center(), Affine::scale(scale)));
        match self.kind {
            Kind::Cut => vec![new],
            Kind::Fade | Kind::Morph => vec![old, new.faded(share)],
            Kind::Dip => through(Color::BLACK),
            Kind::Flash => through(Color::WHITE),
            Kind::SlideLeft => travel(-1.0, 0.0, 0.25),
            Kind::SlideRight => travel(1.0, 0.0, 0.25),
            Kind::SlideUp => travel(0.0, -1.0, 0.25),
            Kind::SlideDown => travel(0.0, 1.0, 0.25),
            Kind::Push => travel(-1.0, 0.0, 1.0),
            Kind::PushRight => travel(1.0, 0.0, 1.0),
            Kind::PushUp => travel(0.0, -1.0, 1.0),
            Kind::PushDown => travel(0.0, 1.0, 1.0),
            Kind::Wipe => {
                let (slant, band) = (canvas.height * 0.18, canvas.width * 0.16 * (std::f64::consts::PI * share).sin());
                let left_of =
                    |x: f64| polygon([(-slant, 0.0), (x + slant, 0.0), (x, canvas.height), (-slant, canvas.height)]);
                let edge = (canvas.width + slant) * share - slant;
                vec![
                    old,
                    Art::filled(&left_of(edge + band / 2.0), self.accent).into(),
                    masked(&left_of(edge - band / 2.0)),
                ]
            }
            Kind::Iris => {
                let disc = |extra: f64| {
                    Circle::new(all.center(), (canvas.to_vec2().length() / 2.0 * (1.0 + extra) * share).max(0.0))
                        .to_path(0.05)
                };
                vec![old, Art::filled(&disc(0.05), self.accent).into(), masked(&disc(0.0))]
            }
            Kind::Zoom => vec![
                scaled(&old, 1.0 + 0.9 * share),
                scaled(&new, 1.25 - 0.25 * share).cropped(all).faded(share * 1.6 - 0.3),
            ],
            Kind::Blur => {
                let sigma = canvas.min_side() / 36.0 * (std::f64::consts::PI * share).sin();
                vec![Node::from(vec![old, new.faded(share * 2.0 - 0.5)]).filtered(Filter::Blur(sigma))]
            }
            Kind::Blinds => {
                let slat = |index: u8| {
                    let (left, right) =
                        (canvas.width * f64::from(index) / 10.0, canvas.width * f64::from(index + 1) / 10.0);
                    let open = (share * 1.6 - 0.6 * f64::from(index) / 9.0).clamp(0.0, 1.0);
                    new.clone().cropped(Rect::new(left, 0.0, left + (right - left) * open, canvas.height).round())
                };
                [old.clone()].into_iter().chain((0..10).map(slat)).collect()
            }
            Kind::Ripple | Kind::Glitch | Kind::Pixelate | Kind::Dissolve => {
                let shader = |program: &Program| {
                    let (params, inputs) = (vec![self.accent.components], vec![old, new]);
                    Node::Shader(Arc::new(Shader {
                        program: program.clone(),
                        area: all,
                        time: 0.0,
                        progress: share as f32,
                        params,
                        inputs,
                    }))
                };
                self.program.as_ref().map(shader).into_iter().collect()
            }
        }
        .into()
    }
}
