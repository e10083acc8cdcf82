//! A scene on an illustrated set: its place on the canvas, and what keeps layers readable on it.

use kurbo::{Affine, Insets, Rect, Size, Vec2};
use peniko::Color;
use twe_cast::Scenery;
use twe_display::{ArtBuilder, Node, Tag, scale_of};
use twe_script::{Background, Code, Kind, Layer, Length, Padding, Paint, Role};

use crate::{layout::Spec, load::builder::Builder, look::theme::Theme, skit::Skit};

pub fn scenery(keys: &twe_script::Scene, builder: &mut Builder<'_>) -> Option<&'static Scenery> {
    let Some(Background::Set(set)) = keys.background else { return None };
    builder.check(Scenery::get(set), Code::BadFile, &keys.at.key("background"))
}

/// At the scale of the cast, with its floor under their feet.
pub fn placement(canvas: Size, skit: Option<&Skit>) -> Affine {
    let (floor, scale) =
        skit.map_or((canvas.height * 0.85, canvas.height / 1400.0), |it| (it.wide.translation().y, scale_of(it.wide)));
    Scenery::placement(canvas, floor, scale)
}

/// Puts a plate behind each bare title. Gives a board for the layers that flow, and their room on it.
pub fn furnish(layers: &mut [Layer], safe: Rect, theme: &Theme, builder: &Builder<'_>) -> (Option<Node>, Rect) {
    let unit = builder.unit();
    for layer in layers.iter_mut() {
        let is_bare =
            matches!(&layer.kind, Kind::Text(text) if text.keys.color.is_none() && text.keys.stroke.is_none());
        if is_bare && !Spec::layer_flows(layer) && layer.common.background.is_none() {
            layer.common.background = Some(Paint::Solid(twe_script::Color::Themed(Role::Background, 1.0)));
            layer.common.padding.get_or_insert(Padding(Insets::uniform_xy(30.0 * unit, 16.0 * unit)));
            layer.common.radius.get_or_insert(Length::Pixels(18.0 * unit));
        }
    }
    let board = layers.iter().any(Spec::layer_flows).then(|| {
        let mut art = ArtBuilder::default();
        art.fill(&(safe + Vec2::new(0.0, 12.0 * unit)).to_rounded_rect(36.0 * unit), Color::from_rgba8(20, 14, 40, 60));
        art.fill(&safe.to_rounded_rect(36.0 * unit), theme.inks.ground);
        Node::from(art.finish()).tagged(Tag::Decoration)
    });
    let room = if board.is_some() { safe.inset(-36.0 * unit).round() } else { safe };
    (board, room)
}
