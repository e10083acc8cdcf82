//! Text in the theme's styles, with a layer's own keys on top.

use std::sync::{Arc, Mutex, MutexGuard};

use kurbo::Point;
use peniko::Color;
use twe_display::Node;
use twe_script::{Emphasis, Markup, Place, TextKeys, TextStyle, TextTransform, same_name};
use twe_text::{Align, Block, Fonts, Look, Paragraph, Span, Style, TextError};

use crate::{
    load::builder::Builder,
    look::{
        ink::{Fill, Pen},
        theme::{Theme, is_dark},
    },
};

/// A timeline's fonts. Counters shape their figures while frames are drawn, so the fonts are shared.
#[derive(Clone, Default)]
pub struct Typesetter(Arc<Mutex<Fonts>>);

impl Typesetter {
    pub fn fonts(&self) -> MutexGuard<'_, Fonts> {
        twe_store::locked(&self.0)
    }

    /// Shapes text whose characters are known to be in the fonts.
    pub fn shape(&self, text: &str, style: &Style) -> Option<Paragraph> {
        self.fonts().shape(text, &[], style).ok()
    }

    /// One line, with the point at the `anchor` shares of its box placed `at`.
    pub fn line(
        &self,
        text: &str,
        style: &Style,
        size: f64,
        colour: Color,
        at: Point,
        anchor: (f64, f64),
    ) -> Option<Node> {
        let mut paragraph = self.shape(text, style)?;
        let block = paragraph.set(size, paragraph.widest(size), Align::Left, false);
        Some(placed(&block, colour, at, anchor))
    }
}

/// A block in one colour, with the point at the `anchor` shares of its box placed `at`.
pub fn placed(block: &Block, colour: Color, at: Point, anchor: (f64, f64)) -> Node {
    let corner = (at.x - block.size.width * anchor.0, at.y - block.size.height * anchor.1);
    Node::from(block.art(&block.all(), &Look::of(colour))).moved(corner)
}

/// Everything about how some text is set.
#[derive(Clone)]
pub struct Type {
    pub style: Style,
    pub size: f64,
    /// The script gave the size, so it never changes to fit.
    pub is_fixed: bool,
    pub fill: Fill,
    /// Of `**bold**`.
    pub accent: Color,
    pub outline: Option<Pen>,
    pub align: Option<Align>,
    pub transform: TextTransform,
}

impl Type {
    pub fn themed(theme: &Theme, role: TextStyle, unit: f64) -> Self {
        let (file, inks) = (&theme.file, &theme.inks);
        let (size, line_height, colour) = match role {
            TextStyle::Title => (128.0, 1.1, inks.text),
            TextStyle::Heading => (82.0, 1.15, inks.text),
            TextStyle::Quote => (68.0, 1.28, inks.text),
            TextStyle::Subtitle => (50.0, 1.3, inks.muted),
            TextStyle::Body => (46.0, 1.3, inks.text),
            TextStyle::Label => (31.0, 1.3, inks.accent),
        };
        let mut style =
            Style { family: theme.body.clone(), weight: file.body_weight.0, line_height, letter_spacing: 0.0 };
        let (mut scale, mut transform) = (unit, TextTransform::None);
        match role {
            TextStyle::Title | TextStyle::Heading => {
                (style.family, style.weight, style.letter_spacing) =
                    (theme.heading.clone(), file.heading_weight.0, file.heading_tracking);
                (scale, transform) = (unit * *file.heading_scale, file.heading_transform);
            }
            TextStyle::Label => {
                (style.weight, style.letter_spacing, transform) = (700.0, 0.12, TextTransform::Uppercase)
            }
            TextStyle::Quote => (style.weight, style.letter_spacing) = (400.0, -0.01),
            TextStyle::Subtitle | TextStyle::Body => {}
        }
        Self {
            style,
            size: size * scale,
            is_fixed: false,
            fill: colour.into(),
            accent: inks.accent,
            outline: None,
            align: None,
            transform,
        }
    }

    pub fn with(mut self, keys: &TextKeys, theme: &Theme, builder: &mut Builder<'_>) -> Self {
        if let Some(name) = &keys.font_family {
            let roles = [("heading", &theme.heading), ("body", &theme.body), ("code", &theme.code)];
            let themed = roles.into_iter().find(|(role, _)| same_name(role, name)).map(|(_, family)| family.clone());
            self.style.family =
                themed.or_else(|| builder.family(name, &keys.at.key("fontFamily"))).unwrap_or(self.style.family);
        }
        if let Some(size) = keys.font_size {
            (self.size, self.is_fixed) = (*size, true);
        }
        self.style.weight = keys.font_weight.map_or(self.style.weight, |weight| weight.0);
        self.style.line_height = keys.line_height.map_or(self.style.line_height, |height| height.max(0.1));
        self.style.letter_spacing =
            keys.letter_spacing.map_or(self.style.letter_spacing, |spacing| *spacing / self.size);
        self.transform = keys.text_transform.unwrap_or(self.transform);
        self.fill = keys.color.as_ref().map_or(self.fill, |paint| theme.fill(paint));
        if let Some(stroke) = &keys.stroke {
            let opposite = if is_dark(self.fill.colours()[0]) { Color::WHITE } else { Color::BLACK };
            self.outline = theme.pen(stroke, self.outline.unwrap_or(Pen::new(self.size / 14.0, opposite)));
        }
        self.align = keys
            .text_align
            .map(|align| [Align::Start, Align::Left, Align::Center, Align::Right, Align::End][align as usize]);
        self
    }

    pub fn cased(&self, text: &str) -> String {
        match self.transform {
            TextTransform::None => text.into(),
            TextTransform::Uppercase => text.to_uppercase(),
            TextTransform::Lowercase => text.to_lowercase(),
        }
    }

    pub fn shape(&self, markup: &Markup, place: &Place, builder: &mut Builder<'_>) -> Option<Shaped> {
        self.shape_with(markup, &builder.typesetter).map_or_else(|error| builder.text_error(&error, place), Some)
    }

    pub fn shape_with(&self, markup: &Markup, typesetter: &Typesetter) -> Result<Shaped, TextError> {
        // A change of case can change lengths, so each offset is found again from the text before it.
        let moved = |at: usize| self.cased(&markup.text[..at]).len();
        let emphases: Vec<_> =
            markup.spans.iter().map(|(bytes, kind)| (moved(bytes.start)..moved(bytes.end), *kind)).collect();
        // A display face is bold already, whatever its weight says.
        let is_display = self.transform == TextTransform::Uppercase;
        let span = |(bytes, kind): &(std::ops::Range<usize>, Emphasis)| match kind {
            Emphasis::Bold => (!is_display).then(|| Span::Weight(bytes.clone(), self.style.weight.max(700.0))),
            Emphasis::Italic => Some(Span::Italic(bytes.clone())),
            Emphasis::Struck => None,
        };
        let spans: Vec<_> = emphases.iter().filter_map(span).collect();
        let paragraph = typesetter.fonts().shape(&self.cased(&markup.text), &spans, &self.style)?;
        Ok(Shaped { paragraph, emphases })
    }

    /// How to draw `block`, which was set from `shaped`.
    pub fn look(&self, shaped: &Shaped, block: &Block) -> Look {
        let of =
            |wanted| shaped.emphases.iter().filter(move |(_, kind)| *kind == wanted).map(|(bytes, _)| bytes.clone());
        Look {
            ink: self.fill.over(block.ink()),
            coloured: of(Emphasis::Bold).map(|bytes| (bytes, self.accent.into())).collect(),
            struck: of(Emphasis::Struck).collect(),
            outline: self.outline.map(|pen| (pen.width, pen.colour)),
        }
    }
}

#[derive(Clone)]
pub struct Shaped {
    pub paragraph: Paragraph,
    emphases: Vec<(std::ops::Range<usize>, Emphasis)>,
}
