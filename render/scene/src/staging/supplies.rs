//! What verbs need from the script: its clock, its theme, its fonts and its art.

use kurbo::{Point, Rect};
use peniko::Color;
use twe_cast::LooseFace;
use twe_display::Node;
use twe_script::{CharacterMood, Diagnostic, Markup, Place, Time};
use twe_stage::{Label, Stage, Supplier};

use crate::{
    element::{Plate, Site, label},
    layers::Symbol,
    load::builder::Builder,
    look::theme::readable,
};

/// Of an emoji that is sent, on a canvas whose shorter side is 1080.
const TOKEN_SIZE: f64 = 140.0;

struct Supplies<'a, 'b> {
    site: &'a Site<'a>,
    builder: &'a mut Builder<'b>,
}

/// Carries out the site's `do`.
pub fn direct(stage: &mut Stage, site: &Site<'_>, builder: &mut Builder<'_>) {
    twe_stage::direct(stage, site.events, site.clock.end, site.origin, &mut Supplies { site, builder });
}

impl Supplier for Supplies<'_, '_> {
    fn seconds(&mut self, time: &Time) -> Option<f64> {
        self.builder.accept(self.site.clock.seconds(time))
    }

    fn report(&mut self, finding: Diagnostic) {
        self.builder.report::<()>(finding);
    }

    fn colour(&self, colour: twe_script::Color) -> Color {
        self.site.theme.colour(colour)
    }

    fn palette(&self) -> Vec<Color> {
        self.site.theme.inks.palette.clone()
    }

    fn readable(&self, colour: Color) -> Color {
        readable(colour, &[self.site.theme.inks.ground], 2.5)
    }

    /// A line icon's name is a word here, since "key" and "mail" are more likely meant as words.
    fn token(&mut self, name: &str, colour: Option<Color>, place: &Place) -> Option<Node> {
        let theme = &self.site.theme;
        let colour = colour.unwrap_or(theme.inks.accent);
        let name = name.trim();
        let is_picture = emojis::get(name).is_some()
            || self.builder.art.svg(name).is_some()
            || name.starts_with(':') && name.ends_with(':');
        if !is_picture {
            return Plate::new(&Markup::plain(name), colour, theme, place, self.builder).map(|plate| plate.node);
        }
        let side = TOKEN_SIZE * self.builder.unit();
        let symbol = Symbol::find(name, place, self.builder)?;
        Some(symbol.draw(Rect::from_center_size(Point::ZERO, (side, side)), &colour.into(), 1.0))
    }

    fn label(&mut self, keys: &twe_script::Label, start: f64) -> Option<Label> {
        label(keys, start, self.site, self.builder)
    }

    fn face(&mut self, portrait: &Node, area: Rect, mood: CharacterMood, place: &Place) -> Option<LooseFace> {
        super::faces::fitted(portrait, area, mood, place, self.builder)
    }
}
