//! A script's layer becomes an element: its times, its motion and its look are settled here.

use kurbo::{Affine, Rect};
use twe_display::Blend;
use twe_motion::{Curve, Span};
use twe_script::{Code, Keyword, Kind, Layer, LayerType, Length, Place, Preset, TextStyle};
use twe_stage::{Move, Plane, Role};

use super::{Animator, Chrome, Context, Element, Filters, Frame, Seed, Site};
use crate::{
    LayerInfo,
    layers::{self, Entrance, Room},
    layout::Spec,
    load::builder::Builder,
    look::{
        ink::{Fill, Pen},
        theme::Theme,
    },
};

/// Seconds between neighbours that enter by the theme's motion.
const CASCADE: f64 = 0.13;
/// In the order of the script's `BlendMode`.
const BLENDS: [Blend; 13] = [
    Blend::Normal,
    Blend::Multiply,
    Blend::Screen,
    Blend::Overlay,
    Blend::Darken,
    Blend::Lighten,
    Blend::ColorDodge,
    Blend::ColorBurn,
    Blend::HardLight,
    Blend::SoftLight,
    Blend::Difference,
    Blend::Exclusion,
    Blend::Add,
];

pub fn build_all(layers: &[Layer], site: &Site<'_>, stagger: Option<f64>, builder: &mut Builder<'_>) -> Vec<Element> {
    let mut waiting = 0.0;
    let mut site = site.clone();
    let element = |layer: &Layer| {
        let is_untimed = layer.common.traits.start.is_none();
        let flows = Spec::layer_flows(layer);
        let cascades = site.enters && flows && !matches!(layer.kind, Kind::Drawing(_));
        let follows = is_untimed && (stagger.is_some() || cascades);
        let delay = if follows { waiting } else { 0.0 };
        // A long grid must not keep its last cells waiting.
        waiting += if follows { stagger.unwrap_or(CASCADE.min(0.8 / layers.len() as f64)) } else { 0.0 };
        let element = if flows && layer.common.traits.count.is_some() {
            crowd(layer, &site, delay, builder)
        } else {
            build(layer, &site, delay, builder)
        };
        site.opens &= !(is_untimed && flows);
        element
    };
    layers.iter().filter_map(element).collect()
}

/// A flowing element that only takes up room, for what is written at `place`.
pub fn room(room: Room, place: &Place, site: &Site<'_>, builder: &mut Builder<'_>) -> Option<Element> {
    let mut element = build(&Layer::empty(place)?, &Site { enters: false, ..site.clone() }, 0.0, builder)?;
    builder.layers[element.index].must_show = false;
    element.seed.thing.role = Role::Container;
    element.spec.flow = crate::layout::Flow::Leaf;
    element.content = Box::new(room);
    Some(element)
}

/// The copies of a flowing layer stand in a room of their own, with the original in its middle.
fn crowd(layer: &Layer, site: &Site<'_>, delay: f64, builder: &mut Builder<'_>) -> Option<Element> {
    let traits = &layer.common.traits;
    let mut holder = room(Room::for_copies(traits.count?.0, traits.arrange), &layer.common.at, site, builder)?;
    let mut original = build(layer, site, delay, builder)?;
    original.spec.stop_flowing();
    holder.seed.thing.life = original.seed.thing.life.clone();
    holder.seed.thing.is_timed = original.seed.thing.is_timed;
    holder.children.push(original);
    Some(holder)
}

/// The name that finds a layer with no id, where a scene is likely to have just one of its kind.
fn alias(layer: &Layer) -> Option<String> {
    match &layer.kind {
        Kind::Text(text) => (text.style == Some(TextStyle::Heading)).then(|| "heading".into()),
        Kind::Chart(_) | Kind::Code(_) | Kind::List(_) | Kind::Counter(_) | Kind::Drawing(_) => {
            Some(layer.kind.layer_type().name().into())
        }
        _ => None,
    }
}

fn build(layer: &Layer, site: &Site<'_>, delay: f64, builder: &mut Builder<'_>) -> Option<Element> {
    let common = &layer.common;
    let traits = &common.traits;
    let flows = Spec::layer_flows(layer);
    let life = Animator { builder, site, traits }.life(delay, &common.at);
    let listed = LayerInfo {
        allow: traits.allow.clone(),
        name: common.id.clone(),
        ..site.listing(&common.at, layer.kind.layer_type(), life.clone())
    };
    let index = builder.list(listed);
    let key = common.id.clone().or(alias(layer));
    let own_site = Site {
        life: life.clone(),
        parent: Some(index),
        copies: traits.count.map_or(site.copies, |count| count.0),
        ids: site.ids.iter().cloned().chain(key.clone()).collect(),
        ..site.clone()
    };
    // A drawing is the scene's picture, and is there from the start as a set is.
    let is_opening = (site.opens || matches!(layer.kind, Kind::Drawing(_)) && delay == 0.0) && traits.start.is_none();
    let mut cx = Context {
        builder,
        site: own_site,
        common,
        flows,
        enters: flows && (site.enters || life.start > site.life.start),
        is_shared: traits.start.is_none() && key.is_some_and(|key| site.shared.contains(&key)),
        chrome: Chrome::default(),
        animated: Vec::new(),
    };

    let background = common.background.as_ref().map(|paint| site.theme.fill(paint));
    let is_card = matches!(layer.kind, Kind::Card(_));
    if is_card {
        cx.chrome = cx.card();
    }
    if let Some(fill) =
        background.as_ref().or(cx.chrome.fill.as_ref()).filter(|_| !matches!(layer.kind, Kind::Progress(_)))
    {
        cx.site.theme = site.theme.on(fill);
    }
    let content = layers::build(&layer.kind, &mut cx);

    let is_bare = background.is_none() && common.border.is_none() && !is_card && !layer.kind.children().is_empty();
    let entrance = content.as_ref().filter(|_| !is_bare).map_or(Entrance::Own, |content| content.entrance());
    let letters = content.as_ref().map_or(0, |content| content.letters());
    let enter = cx.entrance(entrance, letters, is_opening);
    let fade = (traits.end.is_some() && flows).then(|| Move::preset(Preset::Fade, true, None, 0));
    let exit = traits.exit.as_ref().map(|motion| Move::new(motion, true, letters)).or(fade);
    let stagger = layers::container(&layer.kind).and_then(|container| container.stagger).map(|stagger| stagger.0);
    let inner = Site {
        enters: cx.enters && is_bare && traits.enter.is_none() || stagger.is_some(),
        opens: is_opening && is_bare,
        in_card: site.in_card || is_card,
        text_align: match common.align.filter(|_| !matches!(layer.kind, Kind::Row(_))) {
            Some(twe_script::Align::Start) => twe_text::Align::Start,
            Some(twe_script::Align::End) => twe_text::Align::End,
            _ => twe_text::Align::Center,
        },
        ..cx.site.clone()
    };
    // Children are built even where their parent failed, for the sake of their errors.
    let children = build_all(layer.kind.children(), &inner, stagger, cx.builder);
    let content = content?;

    let mut seed = Seed::holder(Affine::IDENTITY, Rect::ZERO);
    seed.thing.name = common.id.clone();
    seed.thing.alias = alias(layer);
    seed.thing.source = Some(index);
    seed.thing.role =
        if is_bare || layer.kind.layer_type() == LayerType::Drawing { Role::Container } else { Role::Subject };
    seed.thing.plane = if common.front { Plane::Front } else { Plane::Layers };
    seed.thing.properties = cx.animator().properties(common.scale, common.rotate, *common.opacity);
    // A label lies outside its layer, on the ground that the layer stands on.
    let outside = Site { theme: site.theme.clone(), ..cx.site.clone() };
    Animator { builder: cx.builder, site: &outside, traits }.conduct(&mut seed, enter, exit);
    let span = |length: &Length| Span::from(*length);
    let position = [cx.curve(|keys| &keys.x, span), cx.curve(|keys| &keys.y, span)];
    let size = [cx.curve(|keys| &keys.width, span), cx.curve(|keys| &keys.height, span)];
    let filters = Filters::new(&mut cx);
    let chrome = cx.finish_chrome(background, &site.theme);
    cx.refuse_unread(layer);
    let spec = Spec::new(layer, &chrome, &size, &cx);
    let blend = BLENDS[common.blend as usize];
    Some(Element {
        index,
        seed,
        spec,
        frame: Frame::default(),
        chrome,
        content,
        children,
        position,
        size,
        blend,
        filters,
    })
}

impl Context<'_, '_> {
    /// `is_opening` where it is the first thing in the video, which is simply there.
    fn entrance(&self, entrance: Entrance, letters: usize, is_opening: bool) -> Option<Move> {
        let file = &self.theme().file;
        match (&self.common.traits.enter, entrance) {
            (_, Entrance::PerItem) => None,
            (Some(motion), _) => Some(Move::new(motion, false, letters)),
            (None, Entrance::Always(preset)) => Some(Move::preset(preset, false, None, letters)),
            _ if !self.enters || is_opening => None,
            (None, Entrance::Themed) => Some(Move::new(&file.enter, false, letters)),
            (None, Entrance::Title) => Some(Move::new(&file.title_enter, false, letters)),
            (None, Entrance::Preset(preset)) => Some(Move::preset(preset, false, None, letters)),
            (None, Entrance::Own) => None,
        }
    }

    fn finish_chrome(&mut self, background: Option<Fill>, outer: &Theme) -> Chrome {
        let (common, own) = (self.common, std::mem::take(&mut self.chrome));
        let radius = self
            .curve(|it| &it.radius, |length| Span::from(*length))
            .or(common.radius.map(|it| Curve::constant(it.into())));
        let glows = common.traits.glow.as_ref().map(|glow| outer.glow(glow));
        Chrome {
            fill: background.or(own.fill),
            animated_fill: self.curve(|it| &it.background, |colour| outer.colour(*colour)),
            border: common
                .border
                .as_ref()
                .map_or(own.border, |border| outer.pen(border, Pen::new(3.0 * self.unit(), outer.inks.text))),
            radius: radius.or(own.radius),
            shadows: common.traits.shadow.as_ref().map_or(own.shadows, |shadows| outer.shadows(shadows, 1.0)),
            glows: glows.unwrap_or(own.glows),
            clips: common.clip || own.clips,
        }
    }

    fn refuse_unread(&mut self, layer: &Layer) {
        let Some(animate) = &self.common.traits.animate else { return };
        let given = [
            ("color", animate.color.is_some()),
            ("fill", animate.fill.is_some()),
            ("value", animate.value.is_some()),
            ("focus", animate.focus.is_some()),
        ];
        for (name, _) in given.into_iter().filter(|(name, given)| *given && !self.animated.contains(name)) {
            let message = format!("a `{}` has no `{name}` to animate", layer.kind.layer_type().name());
            let error = animate.at.key(name).error(Code::UnknownKey, message);
            self.builder.found.push(if self.animated.is_empty() {
                error
            } else {
                error.hint(format!("it has {}", self.animated.join(" and ")))
            });
        }
    }
}
