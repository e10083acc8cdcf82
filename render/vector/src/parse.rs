//! Parses SVG. It reads no other file, and its generic font families are the bundled ones.

use std::{
    collections::BTreeSet,
    io::{BufRead, BufReader},
    sync::Mutex,
};

use resvg::usvg::{self, ImageHrefResolver};
use twe_media::{MAX_PIXELS, MediaFile, Still};
use twe_store::locked;

use crate::fonts::{Fonts, OwnFont};

pub const GZIP: &[u8] = b"\x1f\x8b";
const MAX_UNPACKED_MB: u64 = 64;
/// A pattern's tile is painted whole, however little of it shows. This is in areas of the drawing.
const MAX_TILE: f32 = 64.0;

pub struct Parsed {
    pub tree: usvg::Tree,
    /// The fonts that it asks for and this machine lacks.
    pub lacking: BTreeSet<String>,
}

/// The text of a file, which may be compressed.
pub fn read_file(file: &MediaFile) -> Result<String, String> {
    let fail = |error: std::io::Error| format!("cannot read {}: {error}", file.path.display());
    let mut reader = BufReader::new(file.reader().map_err(fail)?);
    if !reader.fill_buf().map_err(fail)?.starts_with(GZIP) {
        return file.read_text().map_err(|error| error.to_string());
    }
    let bytes = twe_store::read_at_most(flate2::read::GzDecoder::new(reader), MAX_UNPACKED_MB).map_err(fail)?;
    String::from_utf8(bytes).map_err(|error| fail(std::io::Error::other(error)))
}

pub fn open(file: &MediaFile) -> Result<Parsed, String> {
    parse(read_file(file)?.as_bytes()).map_err(|cause| format!("cannot read {}: {cause}", file.path.display()))
}

pub fn parse(bytes: &[u8]) -> Result<Parsed, String> {
    parse_with(bytes, &[])
}

pub(crate) fn parse_with(bytes: &[u8], own_fonts: &[OwnFont]) -> Result<Parsed, String> {
    let fonts = Fonts::with(own_fonts);
    let refusal = Mutex::new(None);
    let pixels = Mutex::new(0);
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
    let lacking = fonts.lacking();
    locked(&refusal).take().map_or(Ok(Parsed { tree, lacking }), Err)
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
