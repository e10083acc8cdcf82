//! What a layer type has at hand while it is built: its surroundings, its tracks and the theme's looks.

use std::ops::{Deref, Range};

use kurbo::Vec2;
use twe_motion::{Curve, Lerp};
use twe_script::{Animate, Changes, Common, Event, LayerType, Length, Place, Time, Track, same_name};

use super::{Animator, Chrome};
use crate::{
    LayerInfo,
    load::builder::Builder,
    look::{
        ink::Pen,
        theme::{Shadow, Theme},
    },
    timing::clock::Clock,
};

/// The ids at the ends of an arrow, and the gap that it needs between them, in theme pixels.
pub struct Joined {
    pub ids: [String; 2],
    pub room: f64,
}

/// Where layers are being built.
#[derive(Clone)]
pub struct Site<'a> {
    pub theme: Theme,
    pub clock: &'a Clock,
    /// The video's time at this clock's zero.
    pub origin: f64,
    pub frame_rate: f64,
    /// The parent's life, and its index in the timeline's list of layers.
    pub life: Range<f64>,
    pub parent: Option<usize>,
    /// Nothing above has an entrance, so layers that flow make their own.
    pub enters: bool,
    /// The video's first frame is here, and must not be blank.
    pub opens: bool,
    pub in_card: bool,
    pub is_background: bool,
    /// How many copies are made of what is built here.
    pub copies: usize,
    /// Of flowing text, which follows its column's alignment.
    pub text_align: twe_text::Align,
    pub arrows: &'a [Joined],
    pub has_detours: bool,
    /// The scene's `do`, and the ids by which it may mean what is built here.
    pub events: &'a [Event],
    pub ids: Vec<String>,
    /// The ids that glide in from the scene before.
    pub shared: &'a [String],
}

impl<'a> Site<'a> {
    /// What `set` does to the thing with one of these ids. Layout has to leave room for that.
    pub fn changes(&self, ids: &[String]) -> Vec<&'a Changes> {
        let is_meant = |written: &str| {
            ids.iter().any(|id| {
                same_name(id, written) || written.split_once('.').is_some_and(|(_, inner)| same_name(id, inner))
            })
        };
        let events = self.events.iter().filter(|event| event.id.0.iter().any(|id| is_meant(&id.name)));
        events.filter_map(|event| event.set.as_ref()).collect()
    }

    /// What checks need to know of something that is built here.
    pub fn listing(&self, place: &Place, kind: LayerType, life: Range<f64>) -> LayerInfo {
        LayerInfo::new(place, kind, self.parent, self.origin + life.start..self.origin + life.end)
    }
}

/// One layer being built.
pub struct Context<'a, 'b> {
    pub builder: &'a mut Builder<'b>,
    pub site: Site<'a>,
    pub common: &'a Common,
    pub flows: bool,
    /// The theme's motion would bring it in.
    pub enters: bool,
    /// It glides in from the scene before, and so is built up already.
    pub is_shared: bool,
    /// The content's own look, where the script gives none.
    pub chrome: Chrome,
    /// The content-specific properties of `animate` that have been read.
    pub(super) animated: Vec<&'static str>,
}

impl<'a, 'b> Context<'a, 'b> {
    pub fn theme(&self) -> &Theme {
        &self.site.theme
    }

    pub fn unit(&self) -> f64 {
        self.builder.unit()
    }

    pub fn seconds(&mut self, time: &Time) -> Option<f64> {
        self.animator().seconds(time)
    }

    /// When its content starts to build itself up: long ago, if it was in the scene before.
    pub fn builds_from(&self) -> f64 {
        const LONG_AGO: f64 = -100.0;
        if self.is_shared { LONG_AGO } else { self.site.life.start }
    }

    /// What `set` does to it.
    pub fn changes(&self) -> Vec<&'a Changes> {
        self.site.changes(&self.site.ids)
    }

    pub fn animator(&mut self) -> Animator<'_, 'b> {
        Animator { builder: self.builder, site: &self.site, traits: &self.common.traits }
    }

    /// One of `animate`'s tracks.
    pub fn curve<T, U: Lerp>(
        &mut self,
        pick: fn(&Animate) -> &Option<Track<T>>,
        value: impl Fn(&T) -> U,
    ) -> Option<Curve<U>> {
        self.animator().curve(pick, value)
    }

    /// A track that only some layer types have. Reading it is what makes it valid on this one.
    pub fn own_curve<T, U: Lerp>(
        &mut self,
        name: &'static str,
        pick: fn(&Animate) -> &Option<Track<T>>,
        value: impl Fn(&T) -> U,
    ) -> Option<Curve<U>> {
        self.animated.push(name);
        self.curve(pick, value)
    }

    pub fn colour_curve(&mut self) -> Option<Curve<peniko::Color>> {
        let theme = self.theme().clone();
        self.own_curve("color", |it| &it.color, |colour| theme.colour(*colour))
    }

    /// A number that is either animated or `fixed`.
    pub fn number<T: Deref<Target = f64>>(&mut self, fixed: T, pick: fn(&Animate) -> &Option<Track<T>>) -> Curve<f64> {
        self.animator().number(fixed, pick)
    }

    /// The theme's panel.
    pub fn card(&self) -> Chrome {
        let (theme, unit) = (self.theme(), self.unit());
        let border = theme.file.border.as_ref().and_then(|border| theme.pen(border, Pen::new(2.0, theme.inks.text)));
        Chrome {
            fill: Some(theme.inks.surface.into()),
            border: border.map(|pen| Pen { width: pen.width * unit, ..pen }),
            radius: Some(Curve::constant(Length::Pixels(*theme.file.radius * unit).into())),
            shadows: theme.file.shadow.iter().flat_map(|shadows| theme.shadows(shadows, unit)).collect(),
            ..Chrome::default()
        }
    }

    /// Light around the content, in themes that have it.
    pub fn themed_glow(&mut self) {
        if self.flows && self.theme().file.glow && !self.theme().on_picture {
            self.chrome.glows.push(Shadow {
                offset: Vec2::ZERO,
                sigma: 16.0 * self.unit(),
                spread: 0.0,
                colour: self.theme().inks.accent.with_alpha(0.55),
            });
        }
    }

    /// A pool of shade that keeps flowing text readable on a picture.
    pub fn shade_on_picture(&mut self) {
        if self.flows && self.theme().on_picture {
            let shade = |sigma: f64, alpha| Shadow {
                offset: Vec2::ZERO,
                sigma: sigma * self.unit(),
                spread: 0.0,
                colour: peniko::Color::BLACK.with_alpha(alpha),
            };
            self.chrome.shadows = vec![shade(2.5, 0.45), shade(22.0, 0.7), shade(70.0, 1.0)];
        }
    }
}
