//! Captions: cues become pages of at most two rows, drawn in one of the caption styles.

mod bubble;
mod draw;
mod paging;

use std::ops::Range;

use kurbo::{Point, Rect, Size};
use peniko::Color;
use twe_script::{CaptionPosition, CaptionStyle, Cue, CueWord, Markup, Place, Role, TextStyle, TextTransform};
use twe_text::{Align, Block, Look};

use self::paging::{paged, split};
pub use self::{bubble::Placing, paging::subtitles};
use crate::{
    load::builder::Builder,
    look::{
        ink::Pen,
        theme::{Shadow, Theme, is_dark, readable},
        typeset::Type,
    },
};
use twe_motion::Lerp;

/// Seconds that a page stays after its last word, if nothing follows sooner.
const LINGER: f64 = 0.45;

/// The words that show at one time.
pub struct Page {
    pub time: Range<f64>,
    /// In the script's cast.
    pub speaker: Option<usize>,
    block: Block,
    corner: Point,
    /// Each word's bytes, and when it is said.
    words: Vec<(Range<usize>, Range<f64>)>,
    style: CaptionStyle,
    look: Look,
    /// Of the current word, or of a bubble's edge.
    highlight: Color,
    panel: Option<Color>,
    shadows: Vec<Shadow>,
}

/// A cue, with what its pages need to know.
pub struct Passage {
    pub cue: Cue,
    pub place: Place,
    pub colour: Option<Color>,
    pub speaker: Option<usize>,
    /// It comes from a file, whose author has chosen its breaks and its end.
    pub is_authored: bool,
}

/// Sets captions for one theme.
pub struct Captioner<'a> {
    keys: Option<&'a twe_script::Captions>,
    style: CaptionStyle,
    kind: Type,
    theme: &'a Theme,
    canvas: Size,
    position: CaptionPosition,
    /// They stand on a dark panel, as they do over a drawing.
    is_boxed: bool,
}

impl<'a> Captioner<'a> {
    /// `is_skit` says that the room above the characters is free for bubbles.
    pub fn new(
        keys: Option<&'a twe_script::Captions>,
        theme: &'a Theme,
        is_skit: bool,
        builder: &mut Builder<'_>,
    ) -> Self {
        let canvas = builder.canvas;
        // A few words at a time suit a phone. A wide picture has room for the whole phrase.
        let themed = match theme.file.captions {
            CaptionStyle::Pop if canvas.width > canvas.height * 1.2 => CaptionStyle::Box,
            style => style,
        };
        let style = keys.and_then(|keys| keys.style).unwrap_or(themed);
        let is_tall = canvas.height > canvas.width * 1.1;
        let mut kind = Type::themed(
            theme,
            if style == CaptionStyle::Pop { TextStyle::Heading } else { TextStyle::Body },
            builder.unit(),
        );
        if style == CaptionStyle::Pop {
            kind.size *= if is_tall { 1.0 } else { 0.82 };
            (kind.style.letter_spacing, kind.style.line_height) = (0.01, 1.28);
        } else {
            kind.size = builder.unit() * if is_tall || style == CaptionStyle::Bubble { 58.0 } else { 47.0 };
            kind.style.weight = 700.0;
            kind.style.line_height = 1.25;
        }
        // On the theme's own ground they take its colours; on anything else, those that read on any picture.
        let ground = if theme.on_picture || style == CaptionStyle::Pop {
            Color::from_rgb8(12, 12, 16)
        } else {
            theme.inks.ground
        };
        let is_bubble = style == CaptionStyle::Bubble;
        kind.fill = if is_bubble {
            let panel = keys.and_then(|keys| keys.background).map_or(Color::WHITE, |it| theme.colour(it));
            readable(Color::from_rgb8(0x26, 0x22, 0x38), &[panel], 7.0)
        } else if theme.on_picture || matches!(style, CaptionStyle::Pop | CaptionStyle::Box) {
            Color::WHITE
        } else {
            theme.inks.text
        }
        .into();
        let reach = keys.and_then(|keys| keys.keys.font_size).map_or(kind.size, |size| *size)
            * if theme.on_picture { 0.065 } else { 0.085 };
        let is_boxed = style == CaptionStyle::Box || theme.on_drawing && style != CaptionStyle::Pop && !is_bubble;
        let has_panel = is_bubble || is_boxed || keys.is_some_and(|keys| keys.background.is_some());
        kind.outline = (!has_panel)
            .then(|| Pen::new(reach, if is_dark(ground) { Lerp::lerp(ground, Color::BLACK, 0.6) } else { ground }));
        if let Some(keys) = keys {
            // Text in a colour of the script's choosing gets the outline that sets it off.
            kind = kind.with(&keys.keys, theme, builder);
            if let Some(pen) = kind.outline.as_mut().filter(|_| keys.keys.color.is_some() && keys.keys.stroke.is_none())
            {
                pen.colour = if is_dark(kind.fill.colours()[0]) { Color::WHITE } else { Color::BLACK };
            }
        }
        let default = if is_bubble && is_skit { CaptionPosition::Top } else { CaptionPosition::Bottom };
        let position = keys.and_then(|keys| keys.position).unwrap_or(default);
        Self { keys, style, kind, theme, canvas, position, is_boxed }
    }

    /// The width that rows may take. On a tall canvas it stays clear of the apps' buttons down the right side.
    fn width(&self) -> f64 {
        let most = self.canvas.width * if self.canvas.height > self.canvas.width * 1.5 { 0.76 } else { 0.86 };
        if self.style == CaptionStyle::Bubble { most.min(self.kind.size * 15.0) } else { most }
    }

    pub fn pages(&self, passage: &Passage, builder: &mut Builder<'_>) -> Vec<Page> {
        let (cue, is_wide) = (&passage.cue, self.canvas.width > self.canvas.height * 1.2);
        let Some(mut whole) = self.kind.shape(&Markup::plain(cue.text()), &passage.place, builder) else {
            return Vec::new();
        };
        let max_words = self
            .keys
            .and_then(|keys| keys.max_words)
            .map_or(if self.style == CaptionStyle::Pop { 3 + usize::from(is_wide) } else { 100 }, |it| it.0);
        let stands = passage.is_authored
            && cue.words.len() <= max_words
            && whole.paragraph.line_count(self.kind.size, self.width()) <= 2;
        if stands {
            let whole = split(cue, std::slice::from_ref(&(0..cue.words.len())), 0.0);
            return whole.iter().filter_map(|cue| self.page(cue, passage, builder)).collect();
        }
        let mut cue = cue.clone();
        cue.words.iter_mut().filter(|word| word.lead == "\n").for_each(|word| word.lead = " ");
        let width = |word: &CueWord| {
            builder
                .typesetter
                .shape(&self.kind.cased(&word.text), &self.kind.style)
                .map_or(0.0, |it| it.widest(self.kind.size))
        };
        let widths: Vec<_> = cue
            .words
            .iter()
            .map(|word| {
                width(word)
                    + word.lead.len() as f64
                        * self.kind.size
                        * if self.style == CaptionStyle::Pop { 0.45 } else { 0.27 }
            })
            .collect();
        // One row on a wide canvas leaves the picture the most room.
        let room = if is_wide && self.style != CaptionStyle::Bubble {
            self.width().min(self.kind.size * 27.0)
        } else {
            self.width() * 1.7
        };
        let pages =
            paged(&cue, &widths, [room, self.width()], max_words, if passage.is_authored { 0.0 } else { LINGER });
        pages.iter().filter_map(|cue| self.page(cue, passage, builder)).collect()
    }

    fn page(&self, cue: &Cue, passage: &Passage, builder: &mut Builder<'_>) -> Option<Page> {
        let (mut text, mut words) = (String::new(), Vec::<(Range<usize>, Range<f64>)>::new());
        for (index, word) in cue.words.iter().enumerate() {
            // A tag needs room beside its word.
            text += if index == 0 {
                ""
            } else if word.lead == " " && self.style == CaptionStyle::Pop {
                "\u{2009} "
            } else {
                word.lead
            };
            let (from, until) = (
                text.len(),
                cue.words.get(index + 1).and_then(|next| next.start).unwrap_or(cue.end.min(passage.cue.end)),
            );
            text += &self.kind.cased(&word.text);
            words.push((from..text.len(), word.start.unwrap_or(cue.start)..until));
        }
        let mut shaped = Type { transform: TextTransform::None, ..self.kind.clone() }.shape(
            &Markup::plain(text),
            &passage.place,
            builder,
        )?;
        let mut size = self.kind.size;
        while size > 4.0
            && (shaped.paragraph.line_count(size, self.width()) > 2 || shaped.paragraph.narrowest(size) > self.width())
        {
            size *= 0.94;
        }
        let block = shaped.paragraph.set(size, self.width(), self.kind.align.unwrap_or(Align::Center), true);
        let (Size { width, height }, is_tall) = (self.canvas, self.canvas.height > self.canvas.width * 1.5);
        let top = match self.position {
            CaptionPosition::Top => height * if is_tall { 0.13 } else { 0.065 },
            // The apps lay their own text over the lowest fifth.
            CaptionPosition::Bottom => {
                let rim = if self.style == CaptionStyle::Bubble { size * 0.3 } else { 0.0 };
                (height * if is_tall { 0.79 } else { 0.935 } - block.size.height - rim).round()
            }
            CaptionPosition::At(y) => y.of(height) - block.size.height / 2.0,
        };

        let (theme, keys) = (self.theme, self.keys);
        let panel = keys.and_then(|keys| keys.background).map(|colour| theme.colour(colour));
        let panel = panel.or(self.is_boxed.then(|| Color::from_rgba8(14, 16, 26, 222)));
        let behind = panel.or(self.kind.outline.map(|pen| pen.colour)).unwrap_or(theme.inks.ground);
        let mut look = self.kind.look(&shaped, &block);
        let mut highlight = match self.style {
            CaptionStyle::Pop => readable(passage.colour.unwrap_or(theme.role(Role::Accent)), &[Color::WHITE], 3.0),
            CaptionStyle::Bubble => passage.colour.unwrap_or(theme.role(Role::Accent)),
            _ if theme.on_picture && !theme.on_drawing => Color::from_rgb8(0xfa, 0xcc, 0x15),
            _ => readable(theme.role(Role::Accent), &[behind], 4.5),
        };
        if let Some(speaker) =
            passage.colour.filter(|_| !matches!(self.style, CaptionStyle::Pop | CaptionStyle::Bubble))
        {
            (look.ink, highlight) = (readable(speaker, &[behind], 5.0).into(), self.kind.fill.colours()[0]);
        }
        let highlight = keys.and_then(|keys| keys.highlight_color).map_or(highlight, |colour| theme.colour(colour));
        let shadows =
            keys.and_then(|keys| keys.shadow.as_ref()).map(|shadows| theme.shadows(shadows, 1.0)).unwrap_or_default();
        let corner = Point::new((width - self.width()) / 2.0, top);
        Some(Page {
            time: cue.start..cue.end,
            speaker: passage.speaker,
            block,
            corner,
            words,
            style: self.style,
            look,
            highlight,
            panel,
            shadows,
        })
    }
}

impl Page {
    /// On the canvas, with room for a panel or a tag.
    pub fn area(&self) -> Rect {
        let rows = self.block.area(&self.block.all()).unwrap_or_default();
        let (across, down) = if self.style == CaptionStyle::Bubble { (0.7, 0.42) } else { (0.5, 0.2) };
        rows.inflate(self.block.font_size * across, self.block.font_size * down) + self.corner.to_vec2()
    }

    /// Its area, with room for a bubble's tail.
    pub fn reach(&self) -> Rect {
        let tail = if self.style == CaptionStyle::Bubble { bubble::TAIL * self.block.font_size } else { 0.0 };
        Rect { y1: self.area().y1 + tail, ..self.area() }
    }
}

/// Puts pages in order. Spoken pages make way for the next; those of a file that overlap in time are stacked.
pub fn sequence(pages: &mut [Page], are_authored: bool, canvas: Size) {
    pages.sort_by(|a, b| a.time.start.total_cmp(&b.time.start));
    for index in 1..pages.len() {
        let (before, [page, ..]) = pages.split_at_mut(index) else { continue };
        if !are_authored {
            let last = &mut before[index - 1].time;
            // A gap that is only a blink would flicker.
            last.end = if page.time.start - last.end < 0.25 { page.time.start } else { last.end };
            continue;
        }
        let start = page.time.start;
        for other in before.iter().rev().take(8).rev().filter(|other| other.time.end > start + 0.001) {
            if other.area().intersect(page.area()).area() > 0.0 {
                page.corner.y += if other.area().center().y > canvas.height / 2.0 {
                    other.area().y0 - page.area().y1
                } else {
                    other.area().y1 - page.area().y0
                };
            }
        }
    }
}
