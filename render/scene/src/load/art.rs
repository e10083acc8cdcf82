//! Reads the SVG of a script: its drawings, its `art` and the scenic backdrops, each once for a theme.

use std::{collections::HashMap, sync::Arc};

use peniko::Color;
use twe_display::Op;
use twe_script::{Code, Diagnostic, Place, Role, Script, Source, Svg};
use twe_store::Digest;
use twe_text::{Align, Family, Look, Style};
use twe_vector::{Fault, Illustration, Kit, OwnFont};

use crate::{
    layers::bundled_symbol,
    load::builder::{Builder, media_file},
    look::{theme::Theme, typeset::Typesetter},
    skit::Portraits,
};

/// Stands in for art that has a fault, so that what uses it is not blamed too.
const BLANK: &str = "<svg viewBox='0 0 1 1'/>";

#[derive(Default)]
pub struct Gallery {
    pub cast: Portraits,
    /// The script's `art`, as it is written.
    written: Vec<(String, Svg)>,
    /// The same, as SVG text.
    texts: Vec<(String, String)>,
    /// In the script's theme.
    drawn: HashMap<String, Arc<Illustration>>,
    /// The theme's fonts that are files.
    fonts: Vec<OwnFont>,
    /// By the digest of their text and their variables.
    known: HashMap<Digest, Result<Arc<Illustration>, Fault>>,
}

impl Gallery {
    pub fn svg(&self, name: &str) -> Option<&Svg> {
        self.written.iter().find(|(known, _)| known == name).map(|(_, svg)| svg)
    }

    pub fn illustration(&self, name: &str) -> Option<&Arc<Illustration>> {
        self.drawn.get(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.written.iter().map(|(name, _)| name.as_str())
    }
}

/// What `var(--name)` means in a theme.
fn variables(theme: &Theme) -> Vec<(String, String)> {
    let hex = |colour: Color| format!("{:x}", colour.to_rgba8());
    let named = [
        ("background", theme.role(Role::Background)),
        ("surface", theme.inks.surface),
        ("text", theme.inks.text),
        ("muted", theme.inks.muted),
        ("accent", theme.role(Role::Accent)),
        ("secondary", theme.role(Role::Secondary)),
    ];
    let fonts = [("heading", &theme.heading), ("body", &theme.body), ("code", &theme.code)];
    let named = named.map(|(name, colour)| (name.into(), hex(colour)));
    let series = (0..8).map(|index| (format!("color{}", index + 1), hex(theme.series(index))));
    let fonts = fonts.map(|(name, family)| (name.into(), format!("'{}'", family.name())));
    named.into_iter().chain(series).chain(fonts).collect()
}

/// The bytes of a family's font, as it sets a letter.
fn own_font(family: &Family, typesetter: &Typesetter) -> Option<OwnFont> {
    let style = Style { family: family.clone(), weight: 400.0, line_height: 1.0, letter_spacing: 0.0 };
    let block = typesetter.shape("a", &style)?.set(10.0, 100.0, Align::Left, false);
    let art = block.art(&block.all(), &Look::of(Color::BLACK));
    let (_, Op::Glyphs(run, ..)) = art.ops().first()? else { return None };
    Some(OwnFont { family: family.name().into(), data: run.face.font.data.clone() })
}

/// The fault, at its line of the script or the file.
fn located(svg: &Svg, fault: &Fault, finding: fn(&Place, Code, String) -> Diagnostic, code: Code) -> Diagnostic {
    let message = format!("in the SVG, line {}: {}", svg.line_of(fault.bytes.start), fault.message);
    finding(&svg.place(fault.bytes.clone()), code, message).hint(&fault.hint)
}

impl Builder<'_> {
    /// Reads the script's `art`. Call it before anything that may use some.
    pub fn hang_art(&mut self, script: &Script, theme: &Theme) {
        let given = script.theme.as_ref().and_then(|theme| theme.fonts.as_ref());
        let families = [&theme.heading, &theme.body, &theme.code].into_iter().filter(|_| given.is_some());
        self.art.fonts = families.filter_map(|family| own_font(family, &self.typesetter)).collect();
        self.art.written = script.art.iter().flat_map(|art| art.0.clone()).collect();
        self.art.texts = self.art.written.iter().map(|(name, svg)| (name.clone(), svg.text.clone())).collect();
        for (index, (name, svg)) in self.art.written.clone().into_iter().enumerate() {
            let illustration = self.illustration(&svg, theme);
            if illustration.is_none() {
                self.art.texts[index].1 = BLANK.into();
            }
            let illustration = illustration.or_else(|| self.read_svg(BLANK, theme).ok());
            self.art.drawn.extend(illustration.map(|illustration| (name, illustration)));
        }
    }

    pub fn read_svg(&mut self, text: &str, theme: &Theme) -> Result<Arc<Illustration>, Fault> {
        let variables = variables(theme);
        let Gallery { cast, texts, fonts, known, .. } = &mut self.art;
        let read = || {
            let symbol = &mut |name: &str| {
                cast.draw(name).map(twe_vector::Symbol::Picture).or_else(|| bundled_symbol(name, &self.typesetter))
            };
            Illustration::read(text, &mut Kit { variables: &variables, art: texts, fonts, symbol }).map(Arc::new)
        };
        known.entry(Digest::of((text, &variables))).or_insert_with(read).clone()
    }

    /// Reports its faults, and what it is drawn without.
    pub fn illustration(&mut self, svg: &Svg, theme: &Theme) -> Option<Arc<Illustration>> {
        let read = self.read_svg(&svg.text, theme);
        let illustration =
            self.accept(read.map_err(|fault| located(svg, &fault, Place::error, Code::BadValue).into()))?;
        for omission in &illustration.omissions {
            self.report::<()>(located(svg, omission, Place::warning, Code::Unfaithful));
        }
        Some(illustration)
    }

    /// A drawing's SVG, wherever it is written.
    pub fn svg_of(&mut self, keys: &twe_script::Drawing) -> Option<Svg> {
        let src = match (&keys.svg, &keys.src) {
            (Some(svg), None) => return Some(svg.clone()),
            (None, Some(src)) => src,
            // What was given and could not be read has been reported.
            (None, None) if keys.at.keys().any(|key| key == "svg" || key == "src") => return None,
            _ => {
                return self.report(
                    keys.at.error(Code::MissingKey, "a drawing has either `svg` or `src`").hint("give one of them"),
                );
            }
        };
        if let Some(art) = self.art.svg(src) {
            return Some(art.clone());
        }
        struct Text(String);
        let text = self.open(src, &keys.at.key("src"), |path| twe_vector::read_file(&media_file(path)?).map(Text))?;
        let source = Arc::new(Source { name: src.clone(), text: text.0.clone() });
        Some(Svg::of_file(Place::new(source, keys.at.key("src").path, 0..text.0.len())))
    }
}
