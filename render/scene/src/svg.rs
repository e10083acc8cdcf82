//! Parses SVG. It reads no other file, and its generic font families are the bundled ones.

use std::sync::{Arc, LazyLock, Mutex};

use resvg::usvg::{self, FontdbResolver, fontdb};
use twe_store::locked;

/// Loaded by the first drawing that has text in it.
static FONTS: LazyLock<FontdbResolver> = LazyLock::new(|| {
    FontdbResolver::new(|| {
        let mut fonts = fontdb::Database::new();
        twe_assets::FONTS.iter().for_each(|font| drop(fonts.load_font_source(fontdb::Source::Binary(Arc::new(*font)))));
        fonts.load_system_fonts();
        fonts.set_sans_serif_family("Inter");
        fonts.set_serif_family("Fraunces");
        fonts.set_monospace_family("JetBrains Mono");
        fonts
    })
});

pub fn parse(bytes: &[u8]) -> Result<usvg::Tree, String> {
    let outside = Mutex::new(None);
    let resolve_string: usvg::ImageHrefStringResolverFn<'_> =
        Box::new(|href, _, _| locked(&outside).replace(href.to_owned()).and(None));
    let resolvers =
        usvg::Resolvers { image_href: usvg::ImageHrefResolver { resolve_string, ..Default::default() }, font: &*FONTS };
    let options = usvg::Options { font_family: "Inter".into(), ..Default::default() };
    let tree = usvg::Tree::from_data(bytes, &options, &resolvers).map_err(|error| error.to_string())?;
    let href = locked(&outside).take();
    href.map_or(Ok(tree), |href| Err(format!("it refers to the file `{href}`; embed that picture in it")))
}
