//! What a `<use>` names from outside its SVG: the script's art, emoji and line icons. Each becomes a `<symbol>`.

use kurbo::{Rect, Size};
use resvg::usvg::roxmltree::Node;
use twe_script::nearest;

use crate::{
    Fault, GRID, Symbol,
    prepare::{Attributes, Scope, Writer, default, open_tag},
    xml,
};

/// usvg cannot draw twe's emoji, so each is a box with a gradient whose id is this and its index.
pub const EMOJI: &str = "twe-emoji-";
/// Of an emoji or an icon whose `<use>` gives no size.
const SIDE: f64 = 100.0;
const MAX_NESTING: usize = 8;

#[derive(Clone)]
pub struct Defined {
    id: String,
    /// Where it lies if its `<use>` gives no size.
    natural: Rect,
    is_icon: bool,
}

impl Writer<'_, '_> {
    /// Points a `<use>` at what it names, and gives it a size.
    pub fn aim(&mut self, node: Node<'_, '_>, scope: &Scope<'_>, attributes: &mut Attributes) -> Result<(), Fault> {
        let href = xml::href(node).unwrap_or_default();
        let name = href.strip_prefix('#').unwrap_or(href);
        // `<use id='sun' href='#sun'>` means the art or the icon, and not itself.
        if scope.ids.contains(name) && href.starts_with('#') && !self.is_namesake(node, name) {
            return Ok(());
        }
        let defined = self.define(name, node, scope)?;
        let given = |wanted: &str| attributes.iter().find(|(name, _)| name == wanted).map(|(_, value)| value.clone());
        let colour = ["color", "stroke", "fill"].into_iter().filter_map(given).find(|colour| colour != "none");
        attributes.retain(|(name, _)| name != "href");
        default(attributes, "href", format!("#{}", defined.id));
        if defined.is_icon {
            default(attributes, "color", colour.as_deref().or(self.variable("accent")).unwrap_or("black"));
        }
        let Size { width, height } = defined.natural.size();
        let size = match (xml::number(node, "width"), xml::number(node, "height")) {
            (Some(wide), _) => Size::new(wide, wide * height / width),
            (None, Some(high)) => Size::new(high * width / height, high),
            (None, None) => {
                // Unscaled, art lies as a group would: with its own origin at `x` and `y`.
                for (axis, origin) in [("x", defined.natural.x0), ("y", defined.natural.y0)] {
                    attributes.retain(|(name, _)| name != axis);
                    default(attributes, axis, xml::number(node, axis).unwrap_or(0.0) + origin);
                }
                defined.natural.size()
            }
        };
        default(attributes, "width", size.width);
        default(attributes, "height", size.height);
        Ok(())
    }

    /// Whether the element with this id is only named after what `node` uses, since it is or holds a use of that name.
    fn is_namesake(&self, node: Node<'_, '_>, name: &str) -> bool {
        let uses_it = |inner: Node<'_, '_>| xml::href(inner).and_then(|href| href.strip_prefix('#')) == Some(name);
        let mut named = node.document().descendants().filter(|other| other.attribute("id") == Some(name));
        named.all(|element| element.descendants().any(uses_it))
    }

    fn define(&mut self, name: &str, node: Node<'_, '_>, scope: &Scope<'_>) -> Result<Defined, Fault> {
        let fault = |message: String, hint: &str| Fault::new(xml::tag(node), message, hint);
        match self.defined.get(name) {
            Some(Some(defined)) => return Ok(defined.clone()),
            Some(None) => return Err(fault(format!("the art `{name}` uses itself"), "draw it without itself")),
            None if self.defined.values().filter(|defined| defined.is_none()).count() >= MAX_NESTING => {
                return Err(fault(format!("art is nested more than {MAX_NESTING} deep"), "draw it in fewer pieces"));
            }
            None => {}
        }
        let id = format!("twe-use-{}", self.defined.len());
        self.defined.insert(name.into(), None);
        let art = self.kit.art;
        let defined = if let Some((_, text)) = art.iter().find(|(known, _)| known == name) {
            self.define_art(id, text).map_err(|inner| Fault { bytes: xml::tag(node), ..inner })?
        } else if let Some(symbol) = (self.kit.symbol)(name) {
            self.define_symbol(id, symbol)
        } else {
            let names =
                art.iter().map(|(name, _)| name.as_str()).chain(scope.ids.iter().copied().filter(|id| *id != name));
            let hint = match nearest(name, names) {
                Some(near) => format!("did you mean `#{near}`?"),
                None if name.contains(':') && !name.contains('/') => {
                    "write `#id:mood:gesture` in a scene's drawing, for someone in `cast` who has a `look`".into()
                }
                None => "`<use>` names an id in this SVG, `art`, one of `cast`, an emoji or an icon, and never a file"
                    .into(),
            };
            return Err(fault(format!("there is no `{name}` to use"), &hint));
        };
        self.defined.insert(name.into(), Some(defined.clone()));
        Ok(defined)
    }

    fn define_art(&mut self, id: String, text: &str) -> Result<Defined, Fault> {
        let text = xml::forgiven(text);
        let document = xml::read(&text)?;
        let root = document.root_element();
        let natural = xml::view(root)?;
        let scope = Scope::of(&document, format!("{id}-"));
        let mut attributes = self.viewport(root, natural, &scope)?;
        default(&mut attributes, "id", &id);
        default(&mut attributes, "overflow", "visible");
        let mut symbol = open_tag("symbol", &attributes);
        self.children(root, &scope, &mut symbol)?;
        self.definitions += &(symbol + "</symbol>");
        Ok(Defined { id, natural, is_icon: false })
    }

    fn define_symbol(&mut self, id: String, symbol: Symbol) -> Defined {
        let is_icon = matches!(symbol, Symbol::Icon(_));
        let body = match symbol {
            Symbol::Icon(body) => format!(
                "<g fill='none' stroke='currentColor' stroke-width='1.8' stroke-linecap='round' stroke-linejoin='round'>{body}</g>"
            ),
            Symbol::Picture(node) => {
                let paint = format!("{EMOJI}{}", self.emoji.len());
                self.emoji.push(node);
                format!(
                    "<linearGradient id='{paint}' gradientUnits='userSpaceOnUse' x2='{GRID}'><stop stop-opacity='0'/>\
                     <stop offset='1' stop-opacity='0'/></linearGradient>\
                     <rect width='{GRID}' height='{GRID}' fill='url(#{paint})' stroke='none'/>"
                )
            }
        };
        self.definitions +=
            &format!("<symbol id='{id}' viewBox='0 0 {GRID} {GRID}' overflow='visible'>{body}</symbol>");
        Defined { id, natural: Rect::new(0.0, 0.0, SIDE, SIDE), is_icon }
    }
}
