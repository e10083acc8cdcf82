//! Emoji and line icons, found by name.

use kurbo::{Affine, BezPath, Rect, Size};
use peniko::Color;
use resvg::usvg;
use twe_display::{ArtBuilder, Node};
use twe_motion::Curve;
use twe_script::{Code, Place, Preset, same_name};
use twe_stage::{Move, drawn};
use twe_text::{Align, Family, Look, Style};
use twe_vector::GRID;

use super::{Content, Entrance, Moment, Offer, Sizing};
use crate::{
    element::Context,
    layout::Fit,
    load::builder::Builder,
    look::{
        ink::{Fill, Pen},
        typeset::Typesetter,
    },
};

/// The line icons' names, then the emoji's as `:name:` with the emoji itself.
pub fn icon_names() -> impl Iterator<Item = (String, &'static str)> {
    let lines = twe_assets::icons().map(|icon| (icon.name.to_owned(), ""));
    lines.chain(
        emojis::iter()
            .map(|emoji| (format!(":{}:", emoji.name().replace([':', ','], "").replace(' ', "-")), emoji.as_str())),
    )
}

/// A picture on a square of side [`GRID`].
#[derive(Clone)]
pub enum Symbol {
    /// An emoji, or the script's own art.
    Picture(Node),
    /// Each path, and whether it is filled too.
    Lines(Vec<(BezPath, bool)>),
}

/// A line icon of this name if there is one, and else an emoji. `:name:` is always the emoji.
pub fn bundled_symbol(name: &str, typesetter: &Typesetter) -> Option<twe_vector::Symbol> {
    let named = |icon: &twe_assets::Icon| {
        same_name(icon.name, name) || icon.aliases.split(' ').any(|alias| same_name(alias, name))
    };
    if let Some(icon) = twe_assets::icons().filter(|_| !name.is_empty()).find(named) {
        return Some(twe_vector::Symbol::Icon(icon.body));
    }
    let bare = name.trim_matches(':');
    let called = |emoji: &&emojis::Emoji| {
        same_name(&emoji.name().replace([':', ','], ""), bare) || emoji.shortcodes().any(|code| same_name(code, bare))
    };
    let emoji = emojis::get(name).or_else(|| emojis::iter().find(called))?;
    let style = Style { family: Family::emoji(), weight: 400.0, line_height: 1.0, letter_spacing: 0.0 };
    let block = typesetter.shape(emoji.as_str(), &style)?.set(100.0, 1000.0, Align::Left, false);
    let art = block.art(&block.all(), &Look::of(Color::BLACK));
    Some(twe_vector::Symbol::Picture(Node::from(art).transformed(twe_vector::fit(block.ink(), SQUARE))))
}

const SQUARE: Rect = Rect::new(0.0, 0.0, GRID, GRID);

impl Symbol {
    /// The script's art of this name if there is some, and else what is bundled.
    pub fn find(name: &str, place: &Place, builder: &mut Builder<'_>) -> Option<Self> {
        let name = name.trim();
        if let Some(art) = builder.art.illustration(name) {
            return Some(Self::Picture(art.root.node().transformed(twe_vector::fit(art.view, SQUARE))));
        }
        match bundled_symbol(name, &builder.typesetter) {
            Some(twe_vector::Symbol::Icon(body)) => builder.check(Self::lines(body), Code::BadValue, place),
            Some(twe_vector::Symbol::Picture(node)) => Some(Self::Picture(node)),
            None => {
                let names: Vec<_> = icon_names().map(|(name, _)| name).collect();
                let hint = match twe_script::nearest(name, builder.art.names().chain(names.iter().map(String::as_str)))
                {
                    Some(near) => format!("did you mean `{near}`? `twe icons WORD` searches them"),
                    None => "use an emoji itself, or search the names with `twe icons WORD`".into(),
                };
                builder.report(place.error(Code::UnknownName, format!("unknown icon `{name}`")).hint(hint))
            }
        }
    }

    fn lines(body: &str) -> Result<Self, String> {
        fn gather(group: &usvg::Group, paths: &mut Vec<(BezPath, bool)>) {
            for node in group.children() {
                match node {
                    usvg::Node::Group(group) => gather(group, paths),
                    usvg::Node::Path(path) => {
                        let moved = path.data().clone().transform(path.abs_transform());
                        paths.extend(moved.map(|data| (twe_vector::outline(&data), path.fill().is_some())));
                    }
                    _ => {}
                }
            }
        }
        let svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="none" stroke="black">{body}</svg>"#
        );
        let mut paths = Vec::new();
        gather(twe_vector::parse(svg.as_bytes())?.tree.root(), &mut paths);
        Ok(Self::Lines(paths))
    }

    /// In the middle of `area`, with `share` of its strokes drawn.
    pub fn draw(&self, area: Rect, fill: &Fill, share: f64) -> Node {
        let side = area.size().min_side();
        let node = match self {
            Self::Picture(node) => node.clone(),
            Self::Lines(paths) => {
                let (mut art, ink) = (ArtBuilder::default(), fill.over(SQUARE));
                for (path, is_filled) in paths {
                    art.stroke(
                        &drawn(path, share),
                        Pen::new(if side > 90.0 { 1.7 } else { 2.0 }, Color::BLACK).round(),
                        ink.clone(),
                    );
                    if *is_filled && share >= 1.0 {
                        art.fill(path, ink.clone());
                    }
                }
                art.finish().into()
            }
        };
        node.transformed(
            Affine::scale(side / GRID).then_translate(area.center().to_vec2() - kurbo::Vec2::splat(side / 2.0)),
        )
    }
}

pub struct Icon {
    symbol: Symbol,
    fill: Fill,
    colour: Option<Curve<Color>>,
    side: f64,
    is_fixed: bool,
}

impl Icon {
    pub fn new(keys: &twe_script::Icon, cx: &mut Context<'_, '_>) -> Option<Self> {
        let colour = cx.colour_curve();
        let symbol = Symbol::find(&keys.name, &keys.at.key("name"), cx.builder)?;
        if matches!(symbol, Symbol::Lines(_)) {
            cx.themed_glow();
        }
        let fill = keys.color.as_ref().map_or(cx.theme().inks.accent.into(), |paint| cx.theme().fill(paint));
        let side = keys.size.map_or(cx.unit() * if cx.site.in_card { 124.0 } else { 190.0 }, |size| *size);
        Some(Self { symbol, fill, colour, side, is_fixed: keys.size.is_some() })
    }
}

impl Content for Icon {
    fn measure(&mut self, offer: Offer, fit: &Fit) -> Size {
        let side = self.side * if self.is_fixed { 1.0 } else { fit.zoom * if fit.beside_icon { 0.85 } else { 1.0 } };
        Offer { width: if offer.is_set { offer.width } else { f64::MAX }, ..offer }.shaped(1.0, side.round())
    }

    fn draw(&self, moment: &Moment<'_>) -> Option<Node> {
        let fill = self.colour.as_ref().map_or_else(|| self.fill.clone(), |colour| colour.at(moment.time).into());
        Some(self.symbol.draw(moment.size.to_rect(), &fill, moment.drawn_share()))
    }

    fn performs(&self, motion: &Move) -> bool {
        motion.preset == Preset::Draw && matches!(self.symbol, Symbol::Lines(_))
    }

    fn sizing(&self) -> Sizing {
        Sizing::Icon
    }

    fn entrance(&self) -> Entrance {
        Entrance::Preset(if matches!(self.symbol, Symbol::Lines(_)) { Preset::Draw } else { Preset::Pop })
    }
}
