//! An SVG that has been read: its parts, and what it takes to draw one of them differently.

use std::ops::Range;

use html_escape::{encode_double_quoted_attribute as quoted, encode_text};
use kurbo::{Affine, BezPath, Rect, Shape};
use peniko::Color;
use twe_display::{Art, ArtBuilder, Node, Op};
use twe_store::Digest;

use crate::{
    Effects, Fault, Kit, OwnFont,
    divide::Divider,
    lint::lint,
    parse::parse_with,
    prepare::{PART, Prepared, prepare},
    xml,
};

/// An element that is a part: one with an id, or a text.
#[derive(Debug, Clone)]
pub struct Element {
    pub id: Option<String>,
    /// Of its opening tag, in the SVG's text.
    pub bytes: Range<usize>,
    pub(crate) index: usize,
}

/// Some of an illustration, in the units of its `viewBox`.
#[derive(Clone)]
pub struct Part {
    /// `None` for what lies between the elements that are parts.
    pub element: Option<Element>,
    pub opacity: f64,
    /// The element's own transform, which is applied to its ink already.
    pub frame: Affine,
    pub effects: Effects,
    /// Of an element that is one shape, even an invisible one.
    pub outline: Option<BezPath>,
    /// What it draws itself, behind its children.
    pub ink: Option<Node>,
    pub children: Vec<Part>,
}

impl Part {
    pub(crate) fn of(ink: Node) -> Self {
        Self { ink: Some(ink), ..Self::holding(Vec::new()) }
    }

    /// Children that cannot move apart are one node.
    pub(crate) fn holding(children: Vec<Self>) -> Self {
        let is_whole =
            !children.is_empty() && children.iter().all(|child| child.element.is_none() && child.children.is_empty());
        let ink = is_whole.then(|| children.iter().map(Self::node).collect::<Vec<_>>().into());
        let children = if is_whole { Vec::new() } else { children };
        Self {
            element: None,
            opacity: 1.0,
            frame: Affine::IDENTITY,
            effects: Effects::default(),
            outline: None,
            ink,
            children,
        }
    }

    /// All of it, as it is drawn.
    pub fn node(&self) -> Node {
        let content: Vec<_> = self.ink.iter().cloned().chain(self.children.iter().map(Self::node)).collect();
        self.effects.apply(content.into()).faded(self.opacity)
    }

    /// Tells the painters that nothing shows through its first drawing within `view`.
    fn make_solid(&mut self, view: Rect) {
        let Some(ink) = &self.ink else {
            return self.children.iter_mut().take(1).for_each(|first| first.make_solid(view));
        };
        let mut solid = Some(view);
        self.ink = Some(ink.redrawn(&mut |art| match solid.take() {
            Some(view) => {
                let mut copy = ArtBuilder::default();
                art.ops().iter().for_each(|(transform, op)| copy.op(*transform, op.clone()));
                Art { solid: Some(view), ..copy.finish() }.into()
            }
            None => Node::Art(art.clone()),
        }));
    }

    fn find(&self, index: usize) -> Option<&Self> {
        if self.element.as_ref().is_some_and(|element| element.index == index) {
            return Some(self);
        }
        self.children.iter().find_map(|child| child.find(index))
    }
}

/// A change to one element.
#[derive(Clone, Copy)]
pub enum Edit<'a> {
    Text(&'a str),
    Path(&'a str),
}

pub struct Illustration {
    pub view: Rect,
    pub root: Part,
    /// What it asks for and is drawn without.
    pub omissions: Vec<Fault>,
    /// Elements with an id that cannot move, since a mask or a filter that only resvg draws holds them.
    pub fused: Vec<Element>,
    prepared: Prepared,
    fonts: Vec<OwnFont>,
}

/// The transform that shows all of `from` in the middle of `to`.
pub fn fit(from: Rect, to: Rect) -> Affine {
    let scale = (to.width() / from.width()).min(to.height() / from.height());
    let scale = if scale.is_finite() { scale } else { 1.0 };
    Affine::translate(-from.center().to_vec2()).then_scale(scale).then_translate(to.center().to_vec2())
}

impl Illustration {
    pub fn read(text: &str, kit: &mut Kit<'_>) -> Result<Self, Fault> {
        let text = xml::forgiven(text);
        let document = xml::read(&text)?;
        let start = xml::tag(document.root_element());
        let prepared = prepare(&document, kit)?;
        let mut illustration = Self::divide(prepared, kit.fonts, start.clone()).map_err(|message| {
            let picture = document.descendants().find(|node| node.tag_name().name() == "image");
            Fault::new(
                picture.map_or(start, xml::tag),
                message,
                "a drawing reads no other file, and has the limits of an SVG file",
            )
        })?;
        illustration.omissions.extend(lint(&document));
        if illustration.ground().is_some() {
            illustration.root.make_solid(illustration.view);
        }
        Ok(illustration)
    }

    fn divide(prepared: Prepared, fonts: &[OwnFont], start: Range<usize>) -> Result<Self, String> {
        let parsed = parse_with(prepared.text.as_bytes(), fonts)?;
        // Text is written out as outlines here, so the digest covers the fonts that it was set in.
        let has_rich_text = parsed.tree.has_text_nodes()
            && !(parsed.tree.filters().is_empty()
                && parsed.tree.masks().is_empty()
                && parsed.tree.patterns().is_empty());
        let digest = Digest::of((&prepared.text, has_rich_text.then(|| parsed.tree.to_string(&Default::default()))));
        let mut divider =
            Divider { prepared: &prepared, digest, left_to_resvg: 0, fused: Vec::new(), has_lost_emoji: false };
        let root =
            Part::holding(divider.children(parsed.tree.root(), Affine::translate(prepared.view.origin().to_vec2())));
        let lacks = |what: &String| {
            Fault::new(
                start.clone(),
                format!("it is drawn without {what}"),
                "leave `font-family` out, or use var(--heading)",
            )
        };
        let mut omissions: Vec<_> = parsed.lacking.iter().take(5).map(lacks).collect();
        if divider.has_lost_emoji {
            omissions.push(Fault::new(
                start,
                "an emoji under a mask or a filter is not drawn",
                "use a part's `glow` or `shadow`",
            ));
        }
        let fused = divider.fused.iter().filter_map(|index| prepared.elements.get(*index).cloned()).collect();
        Ok(Self { view: prepared.view, root, omissions, fused, fonts: fonts.to_vec(), prepared })
    }

    /// The colours of its first shape, if that hides the whole `viewBox`.
    pub fn ground(&self) -> Option<Vec<Color>> {
        let whole = self.root.node();
        let leaves = whole.leaves();
        let first = leaves.first().filter(|first| first.opacity >= 1.0)?;
        let (transform, Op::Fill(path, _, ink)) = first.art.ops().first()? else { return None };
        let path = first.transform * *transform * path;
        let covers = path.bounding_box().inset(self.view.width() * 1e-5).contains_rect(self.view)
            && path.area().abs() >= path.bounding_box().area() * 0.99;
        (covers && ink.is_opaque()).then(|| ink.colours())
    }

    /// An element's part as it is after an edit. `None` if the element is of another kind.
    pub fn edited(&self, element: &Element, edit: Edit<'_>) -> Option<Result<Part, String>> {
        let source = &self.prepared.text;
        let document = xml::read(source).ok()?;
        let wrapper = format!("{PART}{}", element.index);
        let mut inside = document.descendants().find(|node| node.attribute("id") == Some(&wrapper))?.descendants();
        let (bytes, replacement) = match edit {
            Edit::Text(text) => {
                let node = inside.find(|node| node.has_tag_name("text"))?;
                (xml::tag(node).end..node.range().end, format!("{}</text>", encode_text(text)))
            }
            Edit::Path(data) => {
                let node = inside.find(|node| {
                    ["path", "polygon", "polyline", "line", "rect", "circle", "ellipse"]
                        .contains(&node.tag_name().name())
                })?;
                let kept = node.attributes().filter(|attribute| attribute.name() != "d");
                let kept: Vec<_> = kept.map(|attribute| &source[attribute.range()]).collect();
                (node.range(), format!("<path d=\"{}\" {}/>", quoted(data), kept.join(" ")))
            }
        };
        let mut prepared = self.prepared.clone();
        prepared.text.replace_range(bytes, &replacement);
        let edited = Self::divide(prepared, &self.fonts, 0..0);
        Some(edited.map(|edited| edited.root.find(element.index).cloned().unwrap_or_else(|| Part::holding(Vec::new()))))
    }
}
