//! How text looks, in layers and in captions.

use std::str::FromStr;

use crate::{Color, Count, Factor, FontWeight, Keyword, Length, Markup, Paint, Pixels, Shadows, Stroke};

keywords! {
    /// The theme's text styles.
    pub enum TextStyle {
        /// The largest: one short line that a scene is about.
        Title = "title",
        /// Muted, under a title.
        Subtitle = "subtitle",
        /// Above a scene's content.
        Heading = "heading",
        /// Ordinary text; the default.
        Body = "body",
        /// Small capitals in the accent colour.
        Label = "label",
        /// Large and light, for a sentence that a scene rests on.
        Quote = "quote",
    }
}

keywords! {
    /// Where lines sit in their box.
    pub enum TextAlign {
        /// Left, or right in right-to-left text.
        Start = "start",
        /// Left.
        Left = "left",
        /// Centred.
        Center = "center" | "centre",
        /// Right.
        Right = "right",
        /// Right, or left in right-to-left text.
        End = "end",
    }
}

keywords! {
    /// Changes the case of text.
    pub enum TextTransform {
        /// As written.
        None = "none",
        /// Capitals.
        Uppercase = "uppercase",
        /// Small letters.
        Lowercase = "lowercase",
    }
}

record! {
    /// The keys that set type.
    pub struct TextKeys {
        /// A family, a font file, or the theme's "heading", "body" or "code".
        font_family: Option<String>,
        /// Pixels. Without it, text shrinks to fit.
        font_size: Option<Pixels<1, 4000>>,
        /// 100 to 900, or "bold".
        font_weight: Option<FontWeight>,
        /// A colour or gradient.
        color: Option<Paint>,
        /// Default: centred where the layer flows, else by its anchor.
        text_align: Option<TextAlign>,
        /// A multiple of the font size.
        line_height: Option<Factor<0, 10>>,
        /// Pixels added between letters.
        letter_spacing: Option<Pixels<-100, 1000>>,
        /// Changes the case.
        text_transform: Option<TextTransform>,
        /// An outline that reaches its width outside the letters.
        stroke: Option<Stroke>,
    }
}

record! {
    /// Shaped, wrapped text.
    pub struct Text [keys: TextKeys] {
        /// The words.
        text: Markup,
        /// Default `body`.
        style: Option<TextStyle>,
    }
}

keywords! {
    /// How captions look.
    pub enum CaptionStyle {
        /// Outlined text.
        Plain = "plain",
        /// Text on a rounded panel.
        Box = "box",
        /// Outlined, with the current word in colour.
        Highlight = "highlight",
        /// Colour sweeps through the words as they are said.
        Karaoke = "karaoke",
        /// A few large words at a time; the current one springs out on a coloured tag.
        Pop = "pop",
        /// A speech bubble over the character who speaks. Other voices, and presenters, get one with no tail.
        Bubble = "bubble" | "bubbles" | "speech-bubble",
    }
}

/// Where captions sit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CaptionPosition {
    Top,
    Bottom,
    /// The y of their centre.
    At(Length),
}

impl FromStr for CaptionPosition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_lowercase().as_str() {
            "top" => Ok(Self::Top),
            "bottom" => Ok(Self::Bottom),
            "center" | "centre" | "middle" => Ok(Self::At(Length::Share(0.5))),
            _ => text
                .parse()
                .map(Self::At)
                .map_err(|_| format!("unknown position `{text}`: use top, center, bottom or a y")),
        }
    }
}

scalar!(CaptionPosition, ["string", "number"], "\"top\", \"center\", \"bottom\", or the y of the captions' centre.");

record! {
    /// Captions. A string is their `style` or their `src`.
    pub struct Captions [keys: TextKeys] short |node| match node.as_str() {
        _ if node.as_bool().is_some() => "enabled",
        Some(name) if CaptionStyle::parse(name).is_none() && super::is_file(node) => "src",
        _ => "style",
    }; {
        /// Default: the theme's.
        style: Option<CaptionStyle>,
        /// An SRT or WebVTT file, which replaces the captions made from speech.
        src: Option<String>,
        /// Default "bottom", or "top" for bubbles.
        position: Option<CaptionPosition>,
        /// The most words on screen at once.
        max_words: Option<Count<1, 100>>,
        /// The colour of the current word.
        highlight_color: Option<Color>,
        /// A panel behind the words.
        background: Option<Color>,
        /// A shadow under the words.
        shadow: Option<Shadows>,
        /// Default true.
        enabled: bool = true,
    }
}
