//! Text that wraps, shrinks to fit, and moves by letter, word or line.

use std::{ops::Range, sync::OnceLock};

use kurbo::{Rect, Size};
use peniko::Color;
use twe_display::{Node, Tag};
use twe_motion::Curve;
use twe_script::{Preset, TextStyle, Unit};
use twe_stage::{Edit, Move, Surroundings};
use twe_store::Digest;
use twe_text::{Align, Block, Look, Paragraph};

use super::{Content, Entrance, Moment, Offer, Sizing};
use crate::{
    element::Context,
    layout::Fit,
    look::typeset::{Shaped, Type, Typesetter},
};

#[derive(Clone)]
pub struct Text {
    shaped: Shaped,
    /// What `set` will make it say. Its box has room for those words too.
    later: Vec<Shaped>,
    typesetter: Typesetter,
    kind: Type,
    role: TextStyle,
    /// It is a heading over a scene's content.
    leads: bool,
    align: Align,
    colour: Option<Curve<Color>>,
    canvas: Size,
    set: Option<Set>,
}

/// Text in its final box.
#[derive(Clone)]
pub struct Set {
    pub block: Block,
    pub look: Look,
    whole: Node,
    /// By [`Unit`], made when a move first needs them.
    parts: [OnceLock<Vec<(Node, Rect)>>; 3],
}

impl Text {
    pub fn new(keys: &twe_script::Text, cx: &mut Context<'_, '_>) -> Option<Self> {
        let role = keys.style.unwrap_or(TextStyle::Body);
        let theme = cx.theme().clone();
        let mut kind = Type::themed(&theme, role, cx.unit());
        if cx.site.in_card {
            kind.size *= match role {
                TextStyle::Title | TextStyle::Heading | TextStyle::Quote => 0.68,
                TextStyle::Subtitle => 0.72,
                TextStyle::Body | TextStyle::Label => 0.92,
            };
        }
        let kind = kind.with(&keys.keys, &theme, cx.builder);
        if role == TextStyle::Title {
            cx.themed_glow();
        }
        cx.shade_on_picture();
        let colour = cx.colour_curve();
        let shaped = kind.shape(&keys.text, &keys.at.key("text"), cx.builder)?;
        let leads = role == TextStyle::Heading
            && cx.flows
            && !cx.site.in_card
            && cx.common.background.is_none()
            && cx.common.height.is_none();
        let typesetter = cx.builder.typesetter.clone();
        let texts = cx.changes().into_iter().filter_map(|changes| changes.text.as_ref());
        let later = texts.filter_map(|text| kind.shape_with(text, &typesetter).ok()).collect();
        let canvas = cx.builder.canvas;
        Some(Self { leads, align: default_align(cx), shaped, later, typesetter, kind, role, colour, canvas, set: None })
    }

    fn font_size(&self, fit: &Fit) -> f64 {
        // Headings keep one size from scene to scene, and titles nearly.
        let most = match self.role {
            TextStyle::Heading => 1.0,
            TextStyle::Title | TextStyle::Label | TextStyle::Subtitle | TextStyle::Quote => 1.2,
            TextStyle::Body => 1.4,
        };
        self.kind.size * if self.kind.is_fixed { 1.0 } else { fit.zoom.min(most) }
    }

    /// A heading stands further from what follows than other things do from each other.
    fn room_below(&self, fit: &Fit) -> f64 {
        if self.leads { (self.font_size(fit) * 0.22).round() } else { 0.0 }
    }

    fn holds(&mut self, font_size: f64, size: Size) -> bool {
        self.paragraphs().all(|paragraph| {
            paragraph.narrowest(font_size) <= size.width + 1.0
                && paragraph.measure(font_size, size.width, false).height <= size.height + 1.0
        })
    }

    fn paragraphs(&mut self) -> impl Iterator<Item = &mut Paragraph> {
        [&mut self.shaped].into_iter().chain(&mut self.later).map(|shaped| &mut shaped.paragraph)
    }

    fn set_in(&mut self, font_size: f64, width: f64) {
        let block = self.shaped.paragraph.set(font_size, width, self.align, true);
        self.set = Some(Set::new(self.kind.look(&self.shaped, &block), block));
    }
}

/// Centred where it flows or has a box of its own, and otherwise towards its anchor.
pub fn default_align(cx: &Context<'_, '_>) -> Align {
    match (cx.common.x, cx.common.anchor.map(|anchor| anchor.shares().x)) {
        _ if cx.flows => cx.site.text_align,
        (None, _) | (_, Some(0.5)) => Align::Center,
        _ if cx.common.background.is_some() => Align::Center,
        (_, Some(1.0)) => Align::Right,
        _ => Align::Start,
    }
}

impl Content for Text {
    fn measure(&mut self, offer: Offer, fit: &Fit) -> Size {
        let size = self.font_size(fit);
        // A line that is too long to follow is broken even where there is room for it.
        let longest = if offer.is_set || self.kind.is_fixed { offer.width } else { offer.width.min(size * 30.0) };
        let measure = |paragraph: &mut Paragraph| {
            let narrowest = paragraph.narrowest(size).min(fit.area.width);
            paragraph.measure(size, if offer.is_set { longest } else { longest.max(narrowest) }, true)
        };
        let own = self.paragraphs().map(measure).fold(Size::ZERO, Size::max);
        Size::new(own.width, own.height + self.room_below(fit))
    }

    fn is_comfortable(&mut self, size: Size, fit: &Fit) -> bool {
        let font_size = self.font_size(fit);
        let most_lines = match self.role {
            _ if fit.zoom < 0.7 => usize::MAX,
            TextStyle::Title | TextStyle::Heading if fit.area.height > fit.area.width => {
                3 + usize::from(fit.zoom < 0.85)
            }
            TextStyle::Title if fit.zoom <= 1.0 => 3,
            // Growing is not worth breaking a line that was whole.
            TextStyle::Body if fit.zoom > 1.0 && self.shaped.paragraph.widest(self.kind.size) <= size.width => 1,
            TextStyle::Title | TextStyle::Heading | TextStyle::Label => 2,
            _ => usize::MAX,
        };
        self.kind.is_fixed
            || self.holds(font_size, size) && self.shaped.paragraph.line_count(font_size, size.width) <= most_lines
    }

    fn arrange(&mut self, size: Size, fit: &Fit) {
        let mut font_size = self.font_size(fit);
        while !self.kind.is_fixed && font_size > 8.0 && !self.holds(font_size, size) {
            font_size *= 0.95;
        }
        self.align = self.kind.align.unwrap_or(if fit.beside_icon { Align::Start } else { self.align });
        self.set_in(font_size, size.width);
    }

    fn leads(&self) -> bool {
        self.leads
    }

    fn edited(&self, edit: Edit<'_>) -> Option<Result<Box<dyn Content>, String>> {
        let Edit::Text(markup) = edit else { return None };
        let block = &self.set.as_ref()?.block;
        let reworded = |shaped| {
            let mut text = Self { shaped, later: Vec::new(), ..self.clone() };
            text.set_in(block.font_size, block.size.width);
            Box::new(text) as Box<dyn Content>
        };
        Some(self.kind.shape_with(markup, &self.typesetter).map(reworded).map_err(|error| error.to_string()))
    }

    fn draw(&self, moment: &Moment<'_>) -> Option<Node> {
        let set = self.set.as_ref()?;
        let node = match &self.colour {
            Some(colour) => {
                Set::new(Look { ink: colour.at(moment.time).into(), ..set.look.clone() }, set.block.clone())
                    .draw(moment, self.canvas)
            }
            None => set.draw(moment, self.canvas),
        };
        Some(node.moved((0.0, if self.leads { 0.0 } else { (moment.size.height - set.block.size.height) / 2.0 })))
    }

    fn performs(&self, motion: &Move) -> bool {
        Set::performs(motion)
    }

    fn sizing(&self) -> Sizing {
        Sizing::Text
    }

    fn entrance(&self) -> Entrance {
        if self.role == TextStyle::Title { Entrance::Title } else { Entrance::Themed }
    }

    fn letters(&self) -> usize {
        self.shaped.paragraph.text.chars().count()
    }
}

impl Set {
    pub fn new(look: Look, block: Block) -> Self {
        Self { whole: block.art(&block.all(), &look).into(), block, look, parts: Default::default() }
    }

    pub fn performs(motion: &Move) -> bool {
        motion.by.is_some() || motion.preset == Preset::Typewriter
    }

    fn ranges(&self, unit: Unit) -> Vec<Range<usize>> {
        match unit {
            Unit::Letter => self.block.letters(),
            Unit::Word => self.block.words(),
            Unit::Line => self.block.lines(),
        }
    }

    /// The bytes that have been typed at `time`.
    pub fn typed(&self, motion: &Move, time: f64) -> Range<usize> {
        let parts = self.ranges(motion.by.unwrap_or(Unit::Letter));
        let count = (motion.presence(time).clamp(0.0, 1.0) * parts.len() as f64).ceil() as usize;
        0..count.checked_sub(1).map_or(0, |last| parts[last].end)
    }

    /// Each word apart, under a key by which a morph finds it again.
    fn in_pieces(&self) -> Node {
        let word = |bytes: Range<usize>| {
            let key = Digest::of(self.block.text[bytes.clone()].trim().to_lowercase());
            Node::from(self.block.art(&bytes, &self.look)).tagged(Tag::Word(key))
        };
        self.block.words().into_iter().map(word).collect::<Vec<_>>().into()
    }

    pub fn draw(&self, moment: &twe_stage::Moment<'_>, canvas: Size) -> Node {
        let Some(motion) = &moment.own_move else {
            return if moment.in_pieces { self.in_pieces() } else { self.whole.clone() };
        };
        if motion.preset == Preset::Typewriter {
            return Node::from(self.block.art(&self.typed(motion, moment.time), &self.look)).tagged(Tag::InFlight);
        }
        let unit = motion.by.unwrap_or(Unit::Word);
        let part = |bytes: Range<usize>| {
            (self.block.art(&bytes, &self.look).into(), self.block.cells(&bytes).first().copied().unwrap_or_default())
        };
        let parts = self.parts[unit as usize].get_or_init(|| self.ranges(unit).into_iter().map(part).collect());
        let posed = parts.iter().enumerate().filter_map(|(index, (node, area))| {
            let stage = Surroundings::local(*area, canvas, self.block.font_size * 0.45);
            motion.part(index, parts.len()).pose(node.clone(), moment.time, &stage)
        });
        Node::from(posed.collect::<Vec<_>>()).tagged(Tag::InFlight)
    }
}
