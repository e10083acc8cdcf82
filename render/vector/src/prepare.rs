//! Writes an SVG again as plain SVG: with the theme filled in, what it uses defined, and a group round each part.

use std::collections::{BTreeSet, HashMap};

use html_escape::{encode_double_quoted_attribute as quoted, encode_text};
use kurbo::Rect;
use resvg::usvg::roxmltree::{Document, Node};
use twe_script::nearest;

use crate::{Element, Fault, Kit, xml};

/// Starts the id of the group round a part. Its index follows.
pub const PART: &str = "twe-part-";
const MAX_PARTS: usize = 5000;
/// Text with no size of its own is this share of the `viewBox`'s shorter side.
const TEXT_SIZE: f64 = 1.0 / 18.0;

#[derive(Clone)]
pub struct Prepared {
    pub text: String,
    pub view: Rect,
    pub elements: Vec<Element>,
    pub emoji: Vec<twe_display::Node>,
}

/// The document that is being written: the drawing, or art that it uses.
pub struct Scope<'a> {
    pub ids: BTreeSet<&'a str>,
    /// Put before the ids of art, which would otherwise clash with the drawing's.
    pub prefix: String,
}

impl<'a> Scope<'a> {
    pub fn of(document: &'a Document<'_>, prefix: String) -> Self {
        Self { ids: document.descendants().filter_map(|node| node.attribute("id")).collect(), prefix }
    }
}

pub struct Writer<'a, 'b> {
    pub kit: &'a mut Kit<'b>,
    /// What `<use>` has asked for from outside, as SVG.
    pub definitions: String,
    /// By name; `None` while it is being written.
    pub defined: HashMap<String, Option<crate::symbols::Defined>>,
    pub emoji: Vec<twe_display::Node>,
    elements: Vec<Element>,
}

/// Attributes by name, in order.
pub type Attributes = Vec<(String, String)>;

/// Adds an attribute unless there is one of that name.
pub fn default(attributes: &mut Attributes, name: &str, value: impl ToString) {
    if attributes.iter().all(|(given, _)| given != name) {
        attributes.push((name.into(), value.to_string()));
    }
}

pub fn open_tag(name: &str, attributes: &Attributes) -> String {
    let written: String = attributes.iter().map(|(name, value)| format!(" {name}=\"{}\"", quoted(value))).collect();
    format!("<{name}{written}>")
}

pub fn prepare(document: &Document<'_>, kit: &mut Kit<'_>) -> Result<Prepared, Fault> {
    let root = document.root_element();
    let view = xml::view(root)?;
    let scope = Scope::of(document, String::new());
    let mut writer =
        Writer { kit, definitions: String::new(), defined: HashMap::new(), emoji: Vec::new(), elements: Vec::new() };
    let mut attributes = writer.viewport(root, view, &scope)?;
    default(&mut attributes, "xmlns", "http://www.w3.org/2000/svg");
    default(&mut attributes, "width", view.width());
    default(&mut attributes, "height", view.height());
    default(&mut attributes, "font-family", writer.variable("body").unwrap_or("Inter"));
    default(&mut attributes, "font-size", view.size().min_side() * TEXT_SIZE);
    default(&mut attributes, "font-weight", 600);
    default(&mut attributes, "color", writer.variable("text").unwrap_or("black"));
    let mut text = open_tag("svg", &attributes);
    writer.children(root, &scope, &mut text)?;
    text += &format!("<defs>{}</defs></svg>", writer.definitions);
    Ok(Prepared { text, view, elements: writer.elements, emoji: writer.emoji })
}

impl Writer<'_, '_> {
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.kit.variables.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// A value or a style sheet with each `var(--name)` filled in, and its references kept within `scope`.
    fn filled(&self, css: &str, scope: &Scope<'_>, node: Node<'_, '_>) -> Result<String, Fault> {
        let mut filled = String::new();
        let mut rest = css;
        while let Some((before, after)) = rest.split_once("var(") {
            let mut depth = 1;
            let end = after.find(|next| {
                depth += i32::from(next == '(') - i32::from(next == ')');
                depth == 0
            });
            let inside = &after[..end.unwrap_or(after.len())];
            let (name, fallback) = inside.split_once(',').map_or((inside, None), |(name, rest)| (name, Some(rest)));
            let name = name.trim().trim_start_matches('-');
            let value = self.variable(name).or(fallback).ok_or_else(|| self.unknown_variable(name, node))?;
            filled += before;
            filled += value.trim();
            rest = end.map_or("", |end| &after[end + 1..]);
        }
        Ok((filled + rest).replace("url(#", &format!("url(#{}", scope.prefix)))
    }

    fn unknown_variable(&self, name: &str, node: Node<'_, '_>) -> Fault {
        let names: Vec<_> = self.kit.variables.iter().map(|(name, _)| name.as_str()).collect();
        let hint = match nearest(name, names.iter().copied()) {
            Some(near) => format!("did you mean `var(--{near})`?"),
            None => format!("use a colour itself, or one of: --{}", names.join(", --")),
        };
        Fault::new(xml::tag(node), format!("the theme has no `--{name}`"), hint)
    }

    fn attributes(&self, node: Node<'_, '_>, scope: &Scope<'_>) -> Result<Attributes, Fault> {
        let mut attributes = Attributes::new();
        for attribute in node.attributes() {
            let value = attribute.value();
            match (attribute.name(), attribute.namespace()) {
                ("id", None) => default(&mut attributes, "id", format!("{}{value}", scope.prefix)),
                ("href", _) => default(
                    &mut attributes,
                    "href",
                    match value.trim().strip_prefix('#') {
                        Some(id) => format!("#{}{id}", scope.prefix),
                        None => value.into(),
                    },
                ),
                ("space", Some(_)) => default(&mut attributes, "xml:space", value),
                (name, None) => default(&mut attributes, name, self.filled(value, scope, node)?),
                (_, Some(_)) => {}
            }
        }
        Ok(attributes)
    }

    /// The attributes of a root, with `view` for its `viewBox` and with no size or id.
    pub fn viewport(&self, root: Node<'_, '_>, view: Rect, scope: &Scope<'_>) -> Result<Attributes, Fault> {
        let mut attributes = self.attributes(root, scope)?;
        attributes.retain(|(name, _)| !["id", "x", "y", "width", "height", "viewBox"].contains(&name.as_str()));
        default(&mut attributes, "viewBox", format!("{} {} {} {}", view.x0, view.y0, view.width(), view.height()));
        Ok(attributes)
    }

    pub fn children(&mut self, parent: Node<'_, '_>, scope: &Scope<'_>, out: &mut String) -> Result<(), Fault> {
        for child in parent.children() {
            match child.text().filter(|_| child.is_text()) {
                Some(css) if parent.tag_name().name() == "style" => {
                    *out += &encode_text(&self.filled(css, scope, parent)?)
                }
                Some(text) => *out += &encode_text(text),
                None if xml::is_svg(child) => self.element(child, scope, out)?,
                None => {}
            }
        }
        Ok(())
    }

    fn element(&mut self, node: Node<'_, '_>, scope: &Scope<'_>, out: &mut String) -> Result<(), Fault> {
        let name = node.tag_name().name();
        let mut attributes = self.attributes(node, scope)?;
        if name == "use" {
            self.aim(node, scope, &mut attributes)?;
        }
        // Black, which is SVG's default, would be lost on a dark theme.
        if name == "text"
            && !node.ancestors().any(|outer| {
                outer.has_attribute("fill") || outer.has_attribute("class") || outer.has_attribute("style")
            })
        {
            default(&mut attributes, "fill", "currentColor");
        }
        let id = node.attribute("id");
        let is_part = scope.prefix.is_empty() && (id.is_some() || name == "text") && xml::is_shown(node);
        if is_part {
            if self.elements.len() == MAX_PARTS {
                let message = format!("a drawing holds at most {MAX_PARTS} texts and elements with an id");
                return Err(Fault::new(xml::tag(node), message, "give an id only to what moves"));
            }
            *out += &format!("<g id=\"{PART}{}\">", self.elements.len());
            self.elements.push(Element {
                id: id.map(str::to_owned),
                bytes: xml::tag(node),
                index: self.elements.len(),
            });
        }
        *out += &open_tag(name, &attributes);
        self.children(node, scope, out)?;
        *out += &format!("</{name}>{}", if is_part { "</g>" } else { "" });
        Ok(())
    }
}
