//! The fonts that an SVG's text is set in.

use std::{
    collections::BTreeSet,
    sync::{Arc, LazyLock, Mutex},
};

use peniko::Blob;
use resvg::usvg::{self, FontData, FontFamily, FontKey, FontResolver, FontdbResolver, fontdb};
use twe_store::locked;

/// Loaded by the first drawing that has text in it.
static DATABASE: LazyLock<Arc<fontdb::Database>> = LazyLock::new(|| {
    let mut fonts = fontdb::Database::new();
    twe_assets::FONTS.iter().for_each(|font| drop(fonts.load_font_source(fontdb::Source::Binary(Arc::new(*font)))));
    fonts.load_system_fonts();
    fonts.set_sans_serif_family("Inter");
    fonts.set_serif_family("Fraunces");
    fonts.set_monospace_family("JetBrains Mono");
    Arc::new(fonts)
});
static RESOLVER: LazyLock<Arc<FontdbResolver>> = LazyLock::new(|| Arc::new(FontdbResolver::new(|| DATABASE.clone())));

/// A font file of the script's, under the name that an SVG asks for it by.
#[derive(Clone)]
pub struct OwnFont {
    pub family: String,
    pub data: Blob<u8>,
}

fn database_with(own: &[OwnFont]) -> Arc<fontdb::Database> {
    let mut database = (**DATABASE).clone();
    for font in own {
        let mut alone = fontdb::Database::new();
        alone.load_font_source(fontdb::Source::Binary(Arc::new(font.data.clone())));
        for face in alone.faces() {
            let families = vec![(font.family.clone(), fontdb::Language::English_UnitedStates)];
            database.push_face_info(fontdb::FaceInfo { families, ..face.clone() });
        }
    }
    Arc::new(database)
}

/// The fonts, noting those that are asked for in vain.
pub struct Fonts<'a> {
    own: &'a [OwnFont],
    resolver: Arc<FontdbResolver>,
    lacking: Mutex<BTreeSet<String>>,
}

impl<'a> Fonts<'a> {
    pub fn with(own: &'a [OwnFont]) -> Self {
        let resolver = if own.is_empty() {
            RESOLVER.clone()
        } else {
            let own = own.to_vec();
            Arc::new(FontdbResolver::new(move || database_with(&own)))
        };
        Self { own, resolver, lacking: Mutex::default() }
    }

    pub fn lacking(&self) -> BTreeSet<String> {
        locked(&self.lacking).clone()
    }

    fn has(&self, family: &FontFamily) -> bool {
        let FontFamily::Named(wanted) = family else { return true };
        let installed = DATABASE.faces().flat_map(|face| &face.families).map(|(name, _)| name);
        self.own.iter().map(|font| &font.family).chain(installed).any(|name| name == wanted)
    }
}

impl FontResolver for Fonts<'_> {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        if let Some(FontFamily::Named(name)) = font.families().first()
            && !font.families().iter().any(|family| self.has(family))
        {
            locked(&self.lacking).insert(format!("the font `{name}`"));
        }
        self.resolver.select_font(font)
    }

    fn select_fallback(&self, character: char, font: &usvg::Font, used: &[FontKey]) -> Option<FontKey> {
        let found = self.resolver.select_fallback(character, font, used);
        if found.is_none() && character.is_alphanumeric() {
            locked(&self.lacking).insert(format!("a font with `{character}`"));
        }
        found
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        self.resolver.load(key)
    }
}
