//! Themes: a script's choice of one, and the files that the built-in ones are written in.

use std::sync::Arc;

use crate::{decode::Reader, *};

record! {
    /// A theme's colours. Those left out are derived, and kept readable on the ones given.
    pub struct Colors {
        /// Behind everything.
        background: Option<Color>,
        /// Cards and panels.
        surface: Option<Color>,
        /// Headings and body text.
        text: Option<Color>,
        /// Subtitles, labels and axes.
        muted: Option<Color>,
        /// Emphasis.
        accent: Option<Color>,
        /// A second emphasis.
        secondary: Option<Color>,
    }
}

record! {
    /// A theme's fonts: each a family or a file.
    pub struct Fonts {
        /// Titles, headings and counters.
        heading: Option<String>,
        /// Everything else.
        body: Option<String>,
        /// Code.
        code: Option<String>,
    }
}

record! {
    /// A theme. A string is its `extends`.
    pub struct ThemeChoice short |_| "extends"; {
        /// The built-in theme to start from.
        extends: Option<String>,
        /// Your colours.
        colors: Option<Colors>,
        /// Your fonts.
        fonts: Option<Fonts>,
    }
}

keywords! {
    /// Line work over a backdrop's washes.
    pub enum Decor {
        None = "none",
        Dots = "dots",
        Rings = "rings",
        Frame = "frame",
        Stripes = "stripes",
        Horizon = "horizon",
        Corner = "corner",
        Confetti = "confetti",
    }
}

record! {
    /// A built-in theme.
    pub struct ThemeFile {
        /// One line for the guide.
        about: String,
        /// All six.
        colors: Colors,
        /// The colours of charts and speakers, after `accent` and `secondary`.
        palette: Vec<Color>,
        /// All three.
        fonts: Fonts,
        /// Of titles and headings.
        heading_weight: FontWeight,
        /// Of other text.
        body_weight: FontWeight,
        /// Multiplies the size of titles and headings.
        heading_scale: Factor = Factor(1.0),
        /// Added between their letters, in ems.
        heading_tracking: f64 = 0.0,
        /// Their case.
        heading_transform: TextTransform = TextTransform::None,
        /// Light around titles, icons and counters.
        glow: bool = false,
        /// Laid over the background colour, in order.
        washes: Vec<Paint>,
        /// Drawn over the washes.
        decor: Decor = Decor::None,
        /// Of cards; smaller things take a part of it.
        radius: Pixels,
        /// Of cards.
        border: Option<Stroke>,
        /// Of cards.
        shadow: Option<Shadows>,
        /// The default style of captions.
        captions: CaptionStyle,
        /// How flowing layers enter.
        enter: Motion,
        /// How titles enter.
        title_enter: Motion,
    }
}

impl ThemeFile {
    /// Reads the built-in theme of this name.
    pub fn built_in(name: &str) -> Option<Self> {
        let (name, text) = twe_assets::THEMES.iter().find(|(known, _)| same_name(known, name))?;
        let source = Arc::new(Source { name: (*name).into(), text: (*text).into() });
        let root = tree::parse(&source).ok()?;
        let mut reader = Reader::new(source, Vars::default());
        reader.read(&root).filter(|_| reader.finish().is_empty())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_built_in_theme_reads() {
        for (name, _) in twe_assets::THEMES {
            assert!(super::ThemeFile::built_in(name).is_some(), "{name}");
        }
    }
}
