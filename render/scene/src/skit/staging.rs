//! Puts a scene's characters on its canvas, beside its layers and clear of its captions.

use kurbo::{Affine, Circle, Point, Rect, Size};
use peniko::{Color, Gradient};
use twe_cast::{Actor, Beat, Blocking, Frame, Framing, Misdirection, PROP_SIZE, direct};
use twe_display::{Art, Ink, Node, Tag};
use twe_script::{Action, Background, Code, Place, same_name};

use super::{Player, Skit, Troupe, troupe::beats_of};
use crate::{
    layers::Symbol,
    layout::Spec,
    load::builder::Builder,
    look::theme::{Theme, is_dark},
    timing::schedule::Beats,
};

/// Who is in a scene.
pub struct Call<'a> {
    keys: &'a twe_script::Scene,
    troupe: &'a Troupe<'a>,
    /// Indices into the script's cast. Those who stand there at the start come first.
    members: Vec<usize>,
    opening: usize,
    /// The scene has layers that flow, and the cast presents them.
    pub presents: bool,
}

/// How far a canvas is from 16:9 towards 9:16.
fn tallness(canvas: Size) -> f64 {
    (0.5 + (canvas.height / canvas.width).ln() / (2.0 * (16.0_f64 / 9.0).ln())).clamp(0.0, 1.0)
}

fn prop(name: &str, place: &Place, colour: Color, builder: &mut Builder<'_>) -> Option<Node> {
    if name.trim().is_empty() || same_name(name, "none") || same_name(name, "nothing") {
        return None;
    }
    let (symbol, area) =
        (Symbol::find(name, place, builder)?, Rect::from_center_size(Point::ZERO, Size::new(PROP_SIZE, PROP_SIZE)));
    Some(match symbol {
        Symbol::Picture(_) => symbol.draw(area, &colour.into(), 1.0),
        // Bare lines would be lost against a set.
        Symbol::Lines(_) => {
            let disc = |radius: f64, colour: Color| Art::filled(&Circle::new(Point::ZERO, radius), colour).into();
            let icon = symbol.draw(area.inset(-PROP_SIZE * 0.2), &Color::from_rgb8(0x2b, 0x2d, 0x42).into(), 1.0);
            vec![disc(PROP_SIZE * 0.52, colour), disc(PROP_SIZE * 0.46, Color::WHITE), icon].into()
        }
    })
}

/// Dark hair would be lost on a dark theme's own backdrop.
fn spotlight(theme: &Theme) -> Node {
    const RADIUS: f32 = 440.0;
    let light = theme.inks.accent.lerp_rect(Color::WHITE, 0.45);
    let stops = [(0.0, 0.42), (0.45, 0.3), (0.8, 0.06), (1.0, 0.0)].map(|(at, alpha)| (at, light.with_alpha(alpha)));
    let glow = Ink::Gradient(Gradient::new_radial(Point::ZERO, RADIUS).with_stops(stops).into(), Affine::IDENTITY);
    Node::from(Art::filled(&Circle::new(Point::ZERO, RADIUS.into()), glow)).tagged(Tag::Decoration)
}

impl<'a> Call<'a> {
    /// `None` if the scene shows nobody.
    /// `ground` is the index of its layer that has become its background.
    pub fn new(
        keys: &'a twe_script::Scene,
        troupe: &'a Troupe<'a>,
        ground: Option<usize>,
        builder: &mut Builder<'_>,
    ) -> Option<Self> {
        let mut members = Vec::new();
        for id in keys.stage.iter().flat_map(|stage| &stage.0) {
            match troupe.find(&id.name, &id.at, builder) {
                Some(member) if members.contains(&member) => {
                    builder.report::<()>(id.at.error(Code::BadValue, format!("`{}` is on `stage` twice", id.name)));
                }
                member => members.extend(member),
            }
        }
        let mut later = Vec::new();
        for beat in keys.say.iter().flat_map(|say| &say.0) {
            if let Some(key) = beat.direction().filter(|_| beat.who.is_none()) {
                let error = beat.at.key(key).error(Code::MissingKey, format!("`{key}` needs a `who`"));
                builder.report::<()>(error.hint("name one of `cast`; the narrator is only a voice"));
            }
            if beat.action == Some(Action::Jump) && beat.to.is_some() {
                builder.report::<()>(
                    beat.at.key("to").error(Code::BadValue, "a jump stays on the spot").hint("`walk` there first"),
                );
            }
            let member = beat.who.as_ref().and_then(|who| troupe.find(who, &beat.at.key("who"), builder));
            let is_new = |it: &usize| troupe.0[*it].is_drawn && !members.contains(it) && !later.contains(it);
            if let Some(member) = member.filter(is_new) {
                let enters = beats_of(keys, troupe.0[member].id).find_map(|it| it.movement()) == Some(Action::Enter);
                if keys.stage.is_none() && !enters { members.push(member) } else { later.push(member) }
            }
        }
        let opening = members.len();
        // Someone who never comes on is a voice off stage, and takes no room.
        let is_directed = |member: &usize| {
            beats_of(keys, troupe.0[*member].id).any(|it| it.movement().is_some() || it.gesture.is_some())
        };
        members.extend(later.into_iter().filter(is_directed));
        let presents =
            keys.layers.iter().enumerate().any(|(index, layer)| Spec::layer_flows(layer) && Some(index) != ground);
        (!members.is_empty()).then_some(Self { keys, troupe, members, opening, presents })
    }

    /// Shares out the canvas: the part for the cast, and the part of `safe` for the layers that flow.
    pub fn divide(&self, canvas: Size, safe: Rect) -> (Rect, Rect) {
        let (Size { width, height }, count) = (canvas, self.members.len().min(4) as f64);
        if !self.presents {
            let floor = 0.87 - 0.22 * (tallness(canvas) - 0.5).max(0.0);
            return (Rect::new(0.0, height * 0.02, width, height * floor), safe);
        }
        if height > width * 1.3 {
            let split = (height * 0.51).max(safe.y0 + height * 0.2).round();
            let right = if count > 1.0 { width } else { width * 0.8 };
            return (Rect::new(0.0, split, right, height * 0.97), Rect { y1: split, ..safe });
        }
        let split = (width * (0.17 + 0.12 * tallness(canvas) + 0.1 * count).min(0.55)).round();
        (
            Rect::new(0.0, safe.y0, split, height * 0.92),
            Rect { x0: split + width * 0.02, x1: width * 0.955, ..safe }.round(),
        )
    }

    fn beats<'b>(&'b self, timed: &'b Beats, theme: &Theme, builder: &mut Builder<'_>) -> Vec<Beat<'b>> {
        let beat = |(keys, (time, line)): (&twe_script::Beat, &(std::ops::Range<f64>, Option<usize>))| {
            let is_theirs =
                |member: &usize| keys.who.as_ref().is_some_and(|who| same_name(who, self.troupe.0[*member].id));
            let who = self.members.iter().position(is_theirs);
            let colour = who.map_or(theme.inks.accent, |who| self.troupe.0[self.members[who]].colour);
            Beat {
                time: time.clone(),
                who,
                line: line.map(|line| (timed.lines[line].text.as_str(), &timed.lines[line].utterance)),
                has_sound: keys.sound.is_some(),
                mood: keys.mood,
                holds: keys.holds.as_ref().map(|name| prop(name, &keys.at.key("holds"), colour, builder)),
                gesture: keys.gesture,
                action: keys.movement(),
                to: keys.to,
            }
        };
        self.keys.say.iter().flat_map(|say| &say.0).zip(&timed.times).map(beat).collect()
    }

    fn report(&self, blocking: &Blocking, builder: &mut Builder<'_>) {
        for (index, error) in &blocking.errors {
            let beat = index.and_then(|index| self.keys.say.as_ref()?.0.get(index));
            let (place, who) = match beat {
                Some(beat) => (beat.at.key("who"), beat.who.as_deref().unwrap_or_default()),
                None => (self.keys.at.key("stage"), self.members.get(4).map_or("", |it| self.troupe.0[*it].id)),
            };
            let hint = match error {
                Misdirection::AlreadyThere => "take them off `stage`, or have them `exit` first",
                Misdirection::NotThere => "add them to `stage`, or have them `enter` first",
                Misdirection::Crowded => {
                    "have someone `exit` first; or list four in `stage`, and the rest speak unseen"
                }
            };
            builder.report::<()>(place.error(Code::BadValue, format!("`{who}` {error}")).hint(hint));
        }
    }

    /// `area` is the cast's part of the canvas, and `clear` the part that faces may use.
    pub fn stage(
        &self,
        timed: &Beats,
        area: Rect,
        clear: Rect,
        theme: &Theme,
        builder: &mut Builder<'_>,
    ) -> Option<Skit> {
        let (canvas, beats) = (builder.canvas, self.beats(timed, theme, builder));
        let (tallness, crowd) = (tallness(canvas), self.members.len().clamp(2, 4) as f64 - 2.0);
        let gap = if self.presents { 400.0 } else { 640.0 - 50.0 * crowd - 170.0 * (tallness * 1.5).min(1.0) };
        let mut blocking = Blocking::new(self.members.len(), &Vec::from_iter(0..self.opening), &beats, gap);
        self.report(&blocking, builder);
        let characters =
            self.members.iter().map(|it| self.troupe.0[*it].character.clone()).collect::<Option<Vec<_>>>()?;
        let heads: Vec<_> = characters.iter().map(|it| it.head_box()).collect();
        let is_picture = matches!(self.keys.background, Some(Background::File(..) | Background::Layer(_)));
        let frame = Frame {
            canvas,
            area,
            clear,
            scale: canvas.height / (1150.0 + 800.0 * (tallness - 0.5).max(0.0)),
            zoom: if is_picture { 1.7 } else { 2.7 },
        };
        let wide = Framing { frame: &frame, blocking: &blocking, heads: &heads }.wide(&beats);
        let view = wide.inverse().transform_rect_bbox(canvas.to_rect());
        blocking.set_view(view.x0..view.x1);
        let id = |who: usize| self.troupe.0[self.members[who]].id;
        let actor =
            |(who, character)| Actor::new((who, id(who)), character, &beats, &blocking, self.presents.then_some(1.0));
        let actors: Vec<_> = characters.into_iter().enumerate().map(actor).collect();
        let shots = direct(&Framing { frame: &frame, blocking: &blocking, heads: &heads }, &actors, &beats);
        let player = |(who, actor)| Player { member: self.members[who], id: id(who).into(), actor, head: heads[who] };
        let players = actors.into_iter().enumerate().map(player).collect();
        let spotlight = (self.keys.background.is_none() && is_dark(theme.inks.ground)).then(|| spotlight(theme));
        let moments = beats.iter().map(|it| it.time.start + (it.time.end - it.time.start) * 0.55).collect();
        Some(Skit { players, blocking, wide, shots, moments, headroom: twe_cast::headroom(&beats), spotlight })
    }
}
