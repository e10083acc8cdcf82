//! What an SVG asks for that is not drawn.

use std::collections::BTreeSet;

use resvg::usvg::roxmltree::{Document, Node};

use crate::{Fault, xml};

const ANIMATE: &str = "give the element an `id`, and move it with `parts` or `do`";

fn unsupported(node: Node<'_, '_>) -> Option<Fault> {
    let name = node.tag_name().name();
    let css = if name == "style" { node.text() } else { node.attribute("style") }.unwrap_or_default();
    let (message, hint) = match name {
        "animate" | "animateTransform" | "animateMotion" | "animateColor" | "set" => {
            (format!("`<{name}>` is not played"), ANIMATE)
        }
        "script" => ("`<script>` is not run".into(), ANIMATE),
        "foreignObject" => ("`<foreignObject>` is not drawn".into(), "use `<text>`, or a part's `label`"),
        _ if ["@keyframes", "animation:", "animation-name", "transition:"].iter().any(|word| css.contains(word)) => {
            ("CSS animation is not played".into(), ANIMATE)
        }
        _ => return None,
    };
    Some(Fault::new(xml::tag(node), message, hint))
}

fn dangling(node: Node<'_, '_>, ids: &BTreeSet<&str>) -> Option<Fault> {
    node.attributes().find_map(|attribute| {
        let (name, _) = attribute.value().split_once("url(#")?.1.split_once(')')?;
        if ids.contains(name) {
            return None;
        }
        let hint = match twe_script::nearest(name, ids.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "define it in this SVG's own <defs>".into(),
        };
        Some(Fault::new(attribute.range(), format!("nothing here has the id `{name}`"), hint))
    })
}

pub fn lint(document: &Document<'_>) -> Vec<Fault> {
    const MOST: usize = 20;
    let elements = || document.descendants().filter(|node| xml::is_svg(*node));
    let ids = elements().filter_map(|node| node.attribute("id")).collect();
    elements().filter_map(|node| unsupported(node).or_else(|| dangling(node, &ids))).take(MOST).collect()
}
