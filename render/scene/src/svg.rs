//! Parses SVG. It reads no other file, and its generic font families are the bundled ones.

use std::{
    collections::BTreeSet,
    sync::{Arc, LazyLock, Mutex},
};

use resvg::usvg::{self, FontData, FontFamily, FontKey, FontResolver, FontdbResolver, ImageHrefResolver, fontdb};
use twe_media::{MAX_PIXELS, MediaFile, Still};
use twe_store::locked;

pub const GZIP: &[u8] = b"\x1f\x8b";
const MAX_UNPACKED_MB: u64 = 64;
/// A pattern's tile is painted whole, however little of it shows. This is in areas of the drawing.
const MAX_TILE: f32 = 64.0;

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
static FONTS: LazyLock<FontdbResolver> = LazyLock::new(|| FontdbResolver::new(|| DATABASE.clone()));

pub struct Drawing {
    pub tree: usvg::Tree,
    /// The fonts that it asks for and this machine lacks.
    pub lacking: BTreeSet<String>,
}

/// The fonts, noting those that are asked for in vain.
#[derive(Default)]
struct Noting(Mutex<BTreeSet<String>>);

impl FontResolver for Noting {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        let exists = |family: &FontFamily| match family {
            FontFamily::Named(name) => DATABASE.faces().any(|face| face.families.iter().any(|(it, _)| it == name)),
            _ => true,
        };
        if let Some(FontFamily::Named(name)) = font.families().first().filter(|_| !font.families().iter().any(exists)) {
            locked(&self.0).insert(format!("the font `{name}`"));
        }
        FONTS.select_font(font)
    }

    fn select_fallback(&self, c: char, font: &usvg::Font, used: &[FontKey]) -> Option<FontKey> {
        let found = FONTS.select_fallback(c, font, used);
        if found.is_none() && c.is_alphanumeric() {
            locked(&self.0).insert(format!("a font with `{c}`"));
        }
        found
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        FONTS.load(key)
    }
}

/// Reads a file, which may be compressed.
pub fn open(file: &MediaFile, is_compressed: bool) -> Result<Drawing, String> {
    let fail = |cause: String| format!("cannot read {}: {cause}", file.path.display());
    if !is_compressed {
        return parse(file.read_text().map_err(|error| error.to_string())?.as_bytes()).map_err(fail);
    }
    let unpack = |file| twe_store::read_at_most(flate2::read::GzDecoder::new(file), MAX_UNPACKED_MB);
    let bytes = file.reader().and_then(unpack).map_err(|error| error.to_string());
    bytes.and_then(|bytes| parse(&bytes)).map_err(fail)
}

pub fn parse(bytes: &[u8]) -> Result<Drawing, String> {
    let (refusal, pixels, fonts) = (Mutex::new(None), Mutex::new(0), Noting::default());
    let refuse = |cause: String| locked(&refusal).replace(cause).and(None);
    let image_href = ImageHrefResolver {
        resolve_string: Box::new(|href, _, _| {
            refuse(format!("it refers to the file `{href}`; embed that picture in it"))
        }),
        resolve_data: Box::new(|mime, data, options, resolvers| {
            *locked(&pixels) += Still::count_pixels(&data).unwrap_or(0);
            if *locked(&pixels) > MAX_PIXELS {
                return refuse(format!("its pictures hold over {} megapixels", MAX_PIXELS / 1_000_000));
            }
            let plain = (!data.starts_with(GZIP)).then_some(data);
            let picture =
                plain.and_then(|data| ImageHrefResolver::default_data_resolver()(mime, data, options, resolvers));
            picture.or_else(|| refuse("one of its pictures is not JPEG, PNG, GIF, WebP or plain SVG".into()))
        }),
    };
    let options = usvg::Options { font_family: "Inter".into(), ..Default::default() };
    let text = std::str::from_utf8(bytes).map_err(|error| error.to_string())?;
    let tree = usvg::Tree::from_str(text, &options, &usvg::Resolvers { image_href, font: &fonts });
    let tree = tree.map_err(|error| error.to_string())?;
    if largest_tile(tree.root()) > MAX_TILE * tree.size().width() * tree.size().height() {
        return Err(format!("the tile of one of its patterns is over {MAX_TILE} times as large as the drawing"));
    }
    let lacking = std::mem::take(&mut *locked(&fonts.0));
    locked(&refusal).take().map_or(Ok(Drawing { tree, lacking }), Err)
}

fn largest_tile(group: &usvg::Group) -> f32 {
    let of_node = |node: &usvg::Node| match node {
        usvg::Node::Group(group) => largest_tile(group),
        usvg::Node::Text(_) | usvg::Node::Image(_) => 0.0,
        usvg::Node::Path(path) => {
            let paints = [path.fill().map(usvg::Fill::paint), path.stroke().map(usvg::Stroke::paint)];
            let area = |paint: &usvg::Paint| {
                let usvg::Paint::Pattern(pattern) = paint else { return 0.0 };
                let (across, down) = path.abs_transform().pre_concat(pattern.transform()).get_scale();
                pattern.rect().width() * across * pattern.rect().height() * down
            };
            paints.into_iter().flatten().map(area).fold(0.0, f32::max)
        }
    };
    let mut largest = 0.0_f32;
    for node in group.children() {
        largest = largest.max(of_node(node));
        node.subroots(|root| largest = largest.max(largest_tile(root)));
    }
    largest
}
