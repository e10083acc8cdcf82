//! The taffy style of each kind of container, and of what it holds, at one [`Fit`].

use taffy::prelude::{
    AlignItems, Dimension, Display, FlexDirection, FlexWrap, JustifyContent, NodeId, Style, TaffyTree, auto, fr,
    length, minmax, percent, span,
};
use twe_script::{Align, Justify, Length};

use super::{Fit, spec::Flow};
use crate::{element::Element, layers::Sizing};

/// A leaf's way down from the roots, and whether it stands beside an icon.
pub type Leaf = (Vec<usize>, bool);

fn flowing(element: &Element) -> impl Iterator<Item = (usize, &Element)> {
    element.children.iter().enumerate().filter(|(_, child)| child.spec.flows())
}

pub fn has_media(element: &Element) -> bool {
    element.content.sizing() == Sizing::Media && element.spec.size[1].is_none()
        || flowing(element).any(|(_, child)| has_media(child))
}

/// It has no natural width, so in a row it takes an equal share.
fn is_panel(element: &Element) -> bool {
    element.spec.flow != Flow::Leaf || matches!(element.content.sizing(), Sizing::Media | Sizing::Wide)
}

fn is_row_of_panels(element: &Element) -> bool {
    element.spec.flow == Flow::Row && flowing(element).any(|(_, child)| is_panel(child))
}

fn align(align: Align) -> AlignItems {
    [AlignItems::START, AlignItems::CENTER, AlignItems::END, AlignItems::STRETCH][align as usize]
}

/// `in_parent` makes the changes that the element's container asks for.
pub fn add(
    taffy: &mut TaffyTree<Leaf>,
    element: &Element,
    path: Vec<usize>,
    fit: &Fit,
    beside_icon: bool,
    in_parent: &dyn Fn(&mut Style),
) -> Option<NodeId> {
    let spec = &element.spec;
    let dimension = |given: Option<Length>| -> Dimension {
        match given {
            Some(Length::Pixels(pixels)) => length(pixels.max(0.0) as f32),
            Some(Length::Share(share)) => percent(share.max(0.0) as f32),
            None => auto(),
        }
    };
    let padding = spec.padding.value * spec.padding.factor(fit.zoom);
    let [left, top, right, bottom] =
        [padding.x0, padding.y0, padding.x1, padding.y1].map(|side| length(side.round() as f32));
    let gap = spec.gap.value * spec.gap.factor(fit.zoom);
    let justify = [
        JustifyContent::START,
        JustifyContent::CENTER,
        JustifyContent::END,
        JustifyContent::SPACE_BETWEEN,
        JustifyContent::SPACE_AROUND,
        JustifyContent::SPACE_EVENLY,
    ];
    let mut style = Style {
        size: taffy::Size { width: dimension(spec.size[0]), height: dimension(spec.size[1]) },
        max_size: taffy::Size { width: percent(1.0), height: auto() },
        padding: taffy::Rect { left, right, top, bottom },
        gap: length(gap.round() as f32),
        flex_direction: FlexDirection::Column,
        flex_wrap: FlexWrap::NoWrap,
        flex_shrink: 0.0,
        align_items: align(spec.align.unwrap_or(Align::Center)),
        justify_content: justify[spec.justify.unwrap_or(Justify::Center) as usize],
        ..Style::default()
    };
    let children: Vec<_> = flowing(element).collect();
    let fill_width = |style: &mut Style, most: f64| {
        if spec.size[0].is_none() {
            style.size.width = percent(1.0);
            style.max_size.width = length(most as f32);
        }
    };
    let panels = children.iter().filter(|(_, child)| is_panel(child)).count();
    let card_width = 520.0 * spec.unit * fit.zoom;
    let stacks = spec.flow == Flow::Row && fit.stacked && panels > 0;
    let on_its_side =
        spec.flow == Flow::Card && beside_icon && children.len() > 1 && children[0].1.content.sizing() == Sizing::Icon;
    let mut columns = 0;
    match spec.flow {
        Flow::Row if stacks => {
            style.gap = length(gap.min(84.0 * spec.unit * fit.zoom).round() as f32);
            fill_width(&mut style, (2.0 * card_width).min(fit.area.width * if spec.has_detours { 0.62 } else { 1.0 }));
        }
        Flow::Row => {
            style.flex_direction = FlexDirection::Row;
            // Icons and shapes that are too many for one line go on in the next.
            if fit.stacked && children.iter().all(|(_, child)| child.content.sizing() != Sizing::Text) {
                style.flex_wrap = FlexWrap::Wrap;
            }
            if panels > 0 {
                let all_cards = children.iter().all(|(_, child)| child.spec.flow == Flow::Card && !has_media(child));
                fill_width(
                    &mut style,
                    if all_cards { (card_width * 1.15 + gap) * children.len() as f64 - gap } else { fit.area.width },
                );
            }
        }
        Flow::Grid(given) => {
            let count = children.len().max(1);
            let natural = if count <= 3 || count > 4 && count.is_multiple_of(3) {
                count.min(3)
            } else if count == 4 && fit.area.width < 2.0 * fit.area.height {
                2
            } else {
                count.min(4) - usize::from(count == 5)
            };
            // A table of text keeps its columns, since they are its meaning.
            columns = if fit.stacked && panels > 0 {
                given.unwrap_or(natural).min(if count > 4 { 2 } else { 1 })
            } else {
                given.unwrap_or(natural)
            };
            style.display = Display::Grid;
            if panels > 0 {
                style.grid_template_columns = vec![minmax(length(0.0), fr(1.0)); columns];
                style.grid_auto_rows = vec![fr(1.0)];
                fill_width(&mut style, (card_width * 1.2 + gap) * columns.max(2) as f64);
            } else {
                style.grid_template_columns = vec![auto(); columns];
                style.gap = taffy::Size {
                    width: length((gap * if spec.gap.is_given { 1.0 } else { 2.4 }) as f32),
                    height: length((gap * if spec.gap.is_given { 1.0 } else { 0.7 }) as f32),
                };
            }
            style.justify_items = style.align_items;
            style.align_items = AlignItems::CENTER;
        }
        Flow::Card if on_its_side => {
            (style.display, style.justify_items, style.align_content) =
                (Display::Grid, AlignItems::START, JustifyContent::CENTER);
            style.grid_template_columns = vec![auto(), minmax(length(0.0), fr(1.0))];
            style.gap = taffy::Size { width: length((gap * 1.8) as f32), height: length((gap * 0.3) as f32) };
            style.padding.top = length((padding.y0 * 0.7).round() as f32);
            style.padding.bottom = style.padding.top;
        }
        Flow::Leaf => style.align_self = spec.align.map(align),
        Flow::Card | Flow::Column if children.iter().any(|(_, child)| has_media(child) || is_row_of_panels(child)) => {
            fill_width(&mut style, fit.area.width)
        }
        Flow::Card | Flow::Column => {}
    }
    in_parent(&mut style);
    if let Some(grow) = spec.grow {
        style.flex_grow = grow as f32;
    }
    if children.is_empty() {
        return taffy.new_leaf_with_context(style, (path, beside_icon)).ok();
    }

    let in_row = spec.flow == Flow::Row && !stacks;
    let node = |(position, (index, child)): (usize, &(usize, &Element))| {
        let is_card = child.spec.flow == Flow::Card;
        let adjust = |style: &mut Style| {
            let is_free = child.spec.size[0].is_none();
            if in_row && is_free && is_panel(child) {
                (style.flex_grow, style.flex_shrink, style.flex_basis, style.size.width) =
                    (1.0, 1.0, length(0.0), auto());
                (style.min_size.width, style.max_size.width) = (length(0.0), auto());
            } else if in_row {
                style.flex_shrink = f32::from(is_free && child.content.sizing() == Sizing::Text);
            }
            // Cards that stand together are as large as each other.
            if is_card && spec.align.is_none() {
                (style.align_self, style.justify_self) = (Some(AlignItems::STRETCH), Some(AlignItems::STRETCH));
            }
            if on_its_side && position == 0 {
                style.grid_row = span(children.len() as u16 - 1);
            }
        };
        let sideways = if is_card { stacks || columns == 1 } else { on_its_side };
        add(taffy, child, [&path[..], &[*index]].concat(), fit, sideways, &adjust)
    };
    let nodes: Vec<_> = children.iter().enumerate().map(node).collect::<Option<_>>()?;
    taffy.new_with_children(style, &nodes).ok()
}
