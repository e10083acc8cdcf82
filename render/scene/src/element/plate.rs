//! A few words on a rounded plate: a label, or a word that is sent.

use kurbo::{Point, Rect, Size};
use peniko::Color;
use twe_display::{Art, Node, contrast};
use twe_script::{LayerType, Markup, Place, TextStyle};
use twe_stage::Label;
use twe_text::Align;

use super::Site;
use crate::{
    LayerInfo,
    load::builder::Builder,
    look::{theme::Theme, typeset::Type},
};

/// On a canvas whose shorter side is 1080.
const FONT_SIZE: f64 = 44.0;
/// In ems.
const MAX_WIDTH: f64 = 11.0;
const PADDING: Size = Size::new(0.62, 0.3);
const INK: Color = Color::from_rgb8(0x14, 0x16, 0x26);

pub struct Plate {
    /// About the origin.
    pub node: Node,
    pub size: Size,
}

impl Plate {
    pub fn new(text: &Markup, colour: Color, theme: &Theme, place: &Place, builder: &mut Builder<'_>) -> Option<Self> {
        let em = FONT_SIZE * builder.unit();
        let ink = if contrast(Color::WHITE, colour) >= 3.6 { Color::WHITE } else { INK };
        let mut kind = Type { fill: ink.into(), accent: ink, ..Type::themed(theme, TextStyle::Body, builder.unit()) };
        kind.style.weight = 700.0;
        kind.style.line_height = 1.2;
        let mut shaped = kind.shape(text, place, builder)?;
        let room = (em * MAX_WIDTH).max(shaped.paragraph.narrowest(em));
        let width = shaped.paragraph.measure(em, room, true).width;
        let block = shaped.paragraph.set(em, width, Align::Center, true);
        let size = block.size + PADDING * (2.0 * em);
        let radius = (*theme.file.radius * builder.unit()).min(em * 0.9);
        let back = Art::filled(&Rect::from_center_size(Point::ZERO, size).to_rounded_rect(radius), colour);
        let words = Node::from(block.art(&block.all(), &kind.look(&shaped, &block))).moved(-block.size.to_vec2() / 2.0);
        Some(Self { node: vec![back.into(), words].into(), size })
    }
}

/// `entered` is when it starts unless it says.
pub fn label(keys: &twe_script::Label, entered: f64, site: &Site<'_>, builder: &mut Builder<'_>) -> Option<Label> {
    let colour = keys.color.map_or(site.theme.inks.text, |colour| site.theme.colour(colour));
    let plate = Plate::new(&keys.text, colour, &site.theme, &keys.at, builder)?;
    let [start, end] = [&keys.start, &keys.end].map(|time| builder.accept(site.clock.seconds(time.as_ref()?)));
    let life = start.unwrap_or(entered)..end.unwrap_or(f64::INFINITY);
    let allow = site.parent.map_or(Vec::new(), |parent| builder.layers[parent].allow.clone());
    let listed = LayerInfo { allow, is_label: true, ..site.listing(&keys.at, LayerType::Text, life.clone()) };
    let mut label = Label::new(plate.node, plate.size, colour, keys.side, builder.list(listed));
    label.life = life;
    Some(label)
}
