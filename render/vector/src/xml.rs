//! An SVG as XML: reading it, with faults at their bytes, and what is known of it before it is drawn.

use std::{borrow::Cow, ops::Range};

use kurbo::Rect;
use resvg::usvg::roxmltree::{Document, Error, Node, ParsingOptions};

use crate::Fault;

const SVG: &str = "http://www.w3.org/2000/svg";
const MAX_DEPTH: usize = 64;
/// The elements that draw something where they stand.
const GRAPHICS: [&str; 13] =
    ["g", "a", "svg", "use", "path", "rect", "circle", "ellipse", "line", "polyline", "polygon", "text", "image"];

/// Writers often leave out the declaration of `xlink`, which browsers forgive. Every byte keeps its offset.
pub fn forgiven(text: &str) -> Cow<'_, str> {
    if text.contains("xmlns:xlink") { text.into() } else { text.replace("xlink:href", "      href").into() }
}

pub fn read(text: &str) -> Result<Document<'_>, Fault> {
    let options = ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| malformed(text, &error))?;
    let root = document.root_element();
    if root.tag_name().name() != "svg" {
        return Err(Fault::new(
            tag(root),
            "it does not start with `<svg`",
            "put it in <svg viewBox='0 0 1600 900'>...</svg>",
        ));
    }
    if let Some(deep) = root.descendants().find(|node| node.ancestors().nth(MAX_DEPTH).is_some()) {
        return Err(Fault::new(
            tag(deep),
            format!("its elements are nested more than {MAX_DEPTH} deep"),
            "use fewer groups",
        ));
    }
    Ok(document)
}

fn malformed(text: &str, error: &Error) -> Fault {
    let position = error.pos();
    let is_cut_short = matches!(error, Error::UnclosedRootNode | Error::UnexpectedEndOfStream);
    let line_start: usize = text.split_inclusive('\n').take(position.row as usize - 1).map(str::len).sum();
    let column: usize = text[line_start..].chars().take(position.col as usize - 1).map(char::len_utf8).sum();
    let start = if is_cut_short { text.trim_end().rfind('\n').map_or(0, |end| end + 1) } else { line_start + column };
    let length: usize = text[start..].chars().take_while(|next| *next != '\n').take(24).map(char::len_utf8).sum();
    let hint = match error {
        Error::MalformedEntityReference(_) | Error::UnknownEntityReference(..) => {
            "write & as &amp; and < as &lt;, and other characters as themselves"
        }
        Error::DuplicatedAttribute(..) => "keep one of them",
        _ => "SVG is XML: close every element, and put every value in quotes",
    };
    Fault::new(start..start + length, error.to_string().replace(&format!(" at {position}"), ""), hint)
}

/// The bytes of an element's opening tag.
pub fn tag(node: Node<'_, '_>) -> Range<usize> {
    let whole = node.range();
    let length = node.document().input_text()[whole.clone()].find('>').map_or(whole.len(), |last| last + 1);
    whole.start..whole.start + length
}

pub fn is_svg(node: Node<'_, '_>) -> bool {
    node.is_element() && node.tag_name().namespace().is_none_or(|namespace| namespace == SVG)
}

/// Whether it is drawn where it stands, as what is in `<defs>` or in a `<text>` is not.
pub fn is_shown(node: Node<'_, '_>) -> bool {
    let holds_graphics = |parent: Node<'_, '_>| matches!(parent.tag_name().name(), "svg" | "g" | "a");
    is_svg(node)
        && GRAPHICS.contains(&node.tag_name().name())
        && node.parent_element().is_some()
        && node.ancestors().skip(1).filter(Node::is_element).all(holds_graphics)
}

pub fn href<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == "href").map(|attribute| attribute.value().trim())
}

pub fn number(node: Node<'_, '_>, attribute: &str) -> Option<f64> {
    node.attribute(attribute)?.trim().trim_end_matches("px").parse().ok()
}

/// The `viewBox`, or else the size.
pub fn view(root: Node<'_, '_>) -> Result<Rect, Fault> {
    let given = root.attribute("viewBox").map(|view| {
        let numbers = view.split(|next: char| next == ',' || next.is_whitespace()).filter(|word| !word.is_empty());
        match numbers.map(str::parse).collect::<Result<Vec<f64>, _>>().ok()?[..] {
            [x, y, width, height] => Some(Rect::new(x, y, x + width, y + height)),
            _ => None,
        }
    });
    let sized = || Some(Rect::new(0.0, 0.0, number(root, "width")?, number(root, "height")?));
    let is_sane = |view: &Rect| view.is_finite() && view.size().min_side() > 1e-3 && view.size().max_side() < 1e6;
    let view = given.unwrap_or_else(sized).filter(is_sane);
    view.ok_or_else(|| {
        Fault::new(tag(root), "it has no usable `viewBox`", "start it with <svg viewBox='0 0 1600 900'>")
    })
}

/// The ids of the elements that an SVG shows; none if it cannot be read.
pub fn ids(text: &str) -> Vec<String> {
    let text = forgiven(text);
    let Ok(document) = read(&text) else { return Vec::new() };
    document
        .descendants()
        .filter(|node| is_shown(*node))
        .filter_map(|node| Some(node.attribute("id")?.into()))
        .collect()
}
