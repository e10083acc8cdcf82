//! The fonts at hand: the bundled ones, a script's own files and, only when those fall short, the system's.

use std::{collections::HashMap, path::Path, sync::Arc};

use parley::{
    FontContext, FontData, FontFamily, FontFamilyName, LayoutContext,
    fontique::{Blob, Collection, CollectionOptions, FontInfoOverride, GenericFamily, SourceCache},
};
use skrifa::{FontRef, MetadataProvider, raw::TableProvider};
use twe_display::Face;
use twe_store::{Digest, IoContext};

use crate::TextError;

/// Tried in order after the chosen family, and before any font of the system.
const FALLBACKS: [&str; 7] = [
    "Inter",
    "Noto Sans Arabic",
    "Noto Sans Hebrew",
    "Noto Sans Devanagari",
    "Noto Sans Thai",
    "JetBrains Mono",
    EMOJI,
];
const EMOJI: &str = "Noto Color Emoji";

/// A family that is known to exist.
#[derive(Debug, Clone, PartialEq)]
pub struct Family(pub(crate) Arc<str>);

impl Family {
    /// The bundled sans-serif.
    pub fn sans() -> Self {
        Self(FALLBACKS[0].into())
    }

    pub fn name(&self) -> &str {
        &self.0
    }

    pub fn emoji() -> Self {
        Self(EMOJI.into())
    }
}

pub struct Fonts {
    pub(crate) context: FontContext,
    pub(crate) layout: LayoutContext<u8>,
    /// System families found for characters that the others lack.
    found: Vec<String>,
    system_loaded: bool,
    faces: HashMap<Digest, Arc<Face>>,
    /// Fonts' bytes where nothing can change them, by the id that the collection knows them by.
    in_memory: HashMap<u64, Blob<u8>>,
}

impl Default for Fonts {
    fn default() -> Self {
        let mut collection = Collection::new(CollectionOptions { shared: false, system_fonts: false });
        let mut in_memory = HashMap::new();
        for font in twe_assets::FONTS {
            let bytes = Blob::new(Arc::new(*font));
            collection.register_fonts(bytes.clone(), None);
            in_memory.insert(bytes.id(), bytes);
        }
        let emoji = collection.family_id(EMOJI);
        collection.set_generic_families(GenericFamily::Emoji, emoji.into_iter());
        let context = FontContext { collection, source_cache: SourceCache::default() };
        Self {
            context,
            layout: LayoutContext::new(),
            found: Vec::new(),
            system_loaded: false,
            faces: HashMap::new(),
            in_memory,
        }
    }
}

impl Fonts {
    /// The names of the families at hand, sorted.
    pub fn families(&mut self, with_system: bool) -> Vec<String> {
        if with_system {
            self.load_system();
        }
        let mut names: Vec<_> = self.context.collection.family_names().map(str::to_owned).collect();
        names.sort();
        names.dedup();
        names
    }

    /// Finds a family by name, or the first that exists of a CSS list.
    pub fn family(&mut self, names: &str) -> Result<Family, TextError> {
        for name in names.split(',').map(|name| name.trim().trim_matches(['"', '\''])) {
            let name = match name.to_lowercase().as_str() {
                "sans-serif" | "system-ui" => "Inter",
                "serif" => "Fraunces",
                "monospace" => "JetBrains Mono",
                _ => name,
            };
            if self.context.collection.family_id(name).is_none() {
                self.load_system();
            }
            if self.context.collection.family_id(name).is_some() {
                return Ok(Family(name.into()));
            }
        }
        Err(TextError::NoFamily { name: names.into(), known: self.families(true) })
    }

    /// Loads a font file as a family of its own, whatever it calls itself.
    pub fn file(&mut self, path: &Path) -> Result<Family, TextError> {
        let bytes = std::fs::read(path).reading(path)?;
        let name = Digest::of(&bytes).to_string();
        if self.context.collection.family_id(&name).is_none() {
            let renamed = FontInfoOverride { family_name: Some(&name), ..Default::default() };
            let bytes = Blob::new(Arc::new(bytes));
            if self.context.collection.register_fonts(bytes.clone(), Some(renamed)).is_empty() {
                return Err(TextError::NotAFont(path.display().to_string()));
            }
            self.in_memory.insert(bytes.id(), bytes);
        }
        Ok(Family(name.into()))
    }

    /// The families to try for text set in `family`.
    pub(crate) fn stack(&self, family: &Family) -> FontFamily<'static> {
        let names = [&*family.0].into_iter().chain(FALLBACKS).chain(self.found.iter().map(String::as_str));
        FontFamily::List(names.map(|name| FontFamilyName::Named(name.to_owned().into())).collect())
    }

    /// Looks through the system's fonts for one that has `character`, and adds it to every stack.
    pub(crate) fn find(&mut self, character: char, text: &str) -> bool {
        // Han characters take their regional shapes from the script that they stand beside.
        let has = |range: std::ops::RangeInclusive<char>| text.chars().any(|c| range.contains(&c));
        let region = if has('\u{3040}'..='\u{30ff}') {
            "JP"
        } else if has('\u{ac00}'..='\u{d7af}') {
            "KR"
        } else {
            "SC"
        };
        let mut names = self.families(true);
        names.retain(|name| !self.found.contains(name));
        let is_han = crate::coverage::package_for(character) == "fonts-noto-cjk";
        names.sort_by_key(|name| {
            (!(is_han && *name == format!("Noto Sans CJK {region}")), !name.starts_with("Noto Sans"))
        });
        let FontContext { collection, source_cache } = &mut self.context;
        let found = names.into_iter().find(|name| {
            let mut covers = || {
                let font = collection.family_by_name(name)?.default_font()?.clone();
                let blob = font.load(Some(source_cache))?;
                FontRef::from_index(blob.data(), font.index()).ok()?.charmap().map(character)
            };
            covers().is_some()
        });
        found.map(|name| self.found.push(name)).is_some()
    }

    /// Forgets the system families found for one text, so that no text's look depends on another's.
    pub(crate) fn forget_found(&mut self) {
        self.found.clear();
    }

    pub(crate) fn face(&mut self, run: &parley::Run<'_, u8>) -> Arc<Face> {
        let (font, synthesis) = (run.font(), run.synthesis());
        let coordinates: Vec<i16> = run.normalized_coords().iter().map(|coordinate| coordinate.to_bits()).collect();
        let weight = run.font_attrs().weight.value().to_bits();
        let key = Digest::of((font.data.id(), font.index, &coordinates, weight, synthesis.skew().is_some()));
        let make = || {
            // An installed font is mapped from its file, so writing over that would change glyphs under their digest.
            let copy = || Blob::new(Arc::new(font.data.data().to_vec()));
            let bytes = self.in_memory.entry(font.data.id()).or_insert_with(copy);
            let font = FontData::new(bytes.clone(), font.index);
            let tables = FontRef::from_index(font.data.data(), font.index).ok();
            let is_colour =
                tables.as_ref().is_some_and(|it| it.colr().is_ok() || it.cbdt().is_ok() || it.sbix().is_ok());
            // Smearing is a last resort, for real bold in a family that has nothing near it.
            let weight = tables.as_ref().and_then(|it| it.os2().ok()).map_or(400, |os2| os2.us_weight_class());
            let smeared =
                synthesis.embolden() && !is_colour && weight < 550 && run.font_attrs().weight.value() >= 700.0;
            let slant = synthesis.skew().filter(|_| !is_colour).unwrap_or(0.0);
            let digest = Digest::of((font.data.data(), font.index, &coordinates, smeared, slant.to_bits()));
            let embolden = if smeared { 0.016 } else { 0.0 };
            Arc::new(Face { font, coordinates, slant, embolden, is_colour, digest })
        };
        self.faces.entry(key).or_insert_with(make).clone()
    }

    fn load_system(&mut self) {
        if !std::mem::replace(&mut self.system_loaded, true) {
            self.context.collection.load_system_fonts();
        }
    }
}
