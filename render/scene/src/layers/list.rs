//! A list whose items enter one by one.

use std::sync::Arc;

use kurbo::{Affine, Circle, Point, Rect, Size};
use twe_display::{Art, Node, Tag};
use twe_motion::Track;
use twe_script::{Code, Preset, TextStyle};
use twe_stage::{Body, Edit, Move, Placement};
use twe_text::{Align, Style};

use super::{Content, Entrance, Offer, Sizing, icon::Symbol, text::Set};
use crate::{
    element::{Context, Seed},
    layout::Fit,
    look::{
        theme::readable,
        typeset::{Shaped, Type, Typesetter},
    },
};

struct Item {
    shaped: Shaped,
    symbol: Option<Symbol>,
    enter: Move,
    id: Option<String>,
    is_timed: bool,
    /// Once the list is laid out.
    body: Option<ItemBody>,
}

pub struct List {
    items: Vec<Item>,
    kind: Type,
    numbered: bool,
    gap: Option<f64>,
    typesetter: Typesetter,
    canvas: Size,
    /// The list's index in the timeline's list of layers.
    source: Option<usize>,
}

/// An item in its place, in the coordinates of the list's box.
#[derive(Clone)]
struct ItemBody {
    marker: Node,
    set: Set,
    corner: Point,
    align: Align,
    kind: Type,
    typesetter: Typesetter,
    canvas: Size,
}

impl Body for ItemBody {
    fn placement(&self, _: f64, _: &Track<f64>) -> Placement {
        let block = &self.set.block;
        let words = block.area(&block.all()).unwrap_or_default() + self.corner.to_vec2();
        let area = self.marker.bounds(Affine::IDENTITY).map_or(words, |marker| marker.union(words));
        Placement { transform: Affine::IDENTITY, area }
    }

    fn draw(&self, moment: &twe_stage::Moment<'_>, _: Vec<Node>) -> Node {
        vec![self.marker.clone(), self.set.draw(moment, self.canvas).moved(self.corner.to_vec2())].into()
    }

    fn performs(&self, motion: &Move) -> bool {
        Set::performs(motion)
    }

    fn edited(&self, edit: Edit<'_>) -> Option<Result<Arc<dyn Body>, String>> {
        let Edit::Text(markup) = edit else { return None };
        let reworded = |mut shaped: Shaped| {
            let old = &self.set.block;
            // It may grow to the right, as far as the canvas allows, sooner than onto the next item.
            let width = if self.align == Align::Left {
                old.size.width.max((self.canvas.width * 0.86 + old.size.width) / 2.0)
            } else {
                old.size.width
            };
            let block = shaped.paragraph.set(old.font_size, width, self.align, true);
            Arc::new(Self { set: Set::new(self.kind.look(&shaped, &block), block), ..self.clone() }) as Arc<dyn Body>
        };
        Some(self.kind.shape_with(markup, &self.typesetter).map(reworded).map_err(|error| error.to_string()))
    }
}

impl List {
    pub fn new(keys: &twe_script::List, cx: &mut Context<'_, '_>) -> Option<Self> {
        if keys.items.is_empty() && keys.at.key("items").path == keys.at.path {
            return cx.builder.report(keys.at.error(Code::MissingKey, "`items` is missing"));
        }
        let theme = cx.theme().clone();
        let body = Type::themed(&theme, TextStyle::Body, cx.unit());
        let kind = Type { size: body.size * if cx.site.in_card { 0.85 } else { 1.12 }, ..body }
            .with(&keys.keys, &theme, cx.builder);
        cx.shade_on_picture();
        let cascades = cx.enters || cx.common.traits.enter.is_some() || keys.stagger.is_some();
        let stagger =
            keys.stagger.map_or(if cascades { 0.35_f64.min(2.0 / keys.items.len() as f64) } else { 0.0 }, |it| it.0);
        let mut next = cx.site.life.start;
        let item = |item: &twe_script::Item| {
            let start = item.start.as_ref().and_then(|time| cx.seconds(time)).unwrap_or(next);
            next = start + stagger;
            let preset = if cascades || item.start.is_some() { Preset::FadeRight } else { Preset::None };
            let enter = cx.common.traits.enter.as_ref().map_or(Move::preset(preset, false, None, 0), |it| {
                Move::new(it, false, item.text.text.chars().count())
            });
            let symbol = item.icon.as_ref().and_then(|name| Symbol::find(name, &item.at.key("icon"), cx.builder));
            Some(Item {
                shaped: kind.shape(&item.text, &item.at, cx.builder)?,
                symbol,
                enter: enter.at(start),
                id: item.id.clone(),
                is_timed: item.start.is_some(),
                body: None,
            })
        };
        let items = keys.items.iter().filter_map(item).collect();
        let typesetter = cx.builder.typesetter.clone();
        Some(Self {
            items,
            kind,
            numbered: keys.numbered,
            gap: keys.gap.map(|gap| *gap),
            typesetter,
            canvas: cx.builder.canvas,
            source: cx.site.parent,
        })
    }

    /// The font size, the markers' column and the gap between items.
    fn metrics(&self, fit: &Fit) -> (f64, f64, f64) {
        let size = self.kind.size * if self.kind.is_fixed { 1.0 } else { fit.zoom.min(1.22) };
        let is_wide = self.numbered || self.items.iter().any(|item| item.symbol.is_some());
        (size, (size * if is_wide { 1.85 } else { 1.0 }).round(), self.gap.unwrap_or(size * 0.68).round())
    }

    fn marker(&self, index: usize, centre: Point, size: f64) -> Option<Node> {
        let accent = self.kind.accent;
        if let Some(symbol) = &self.items[index].symbol {
            return Some(symbol.draw(Rect::from_center_size(centre, (size * 1.25, size * 1.25)), &accent.into(), 1.0));
        }
        if !self.numbered {
            return Some(Art::filled(&Circle::new(centre, size * 0.17), accent).into());
        }
        let style = Style { weight: 700.0, letter_spacing: 0.0, ..self.kind.style.clone() };
        let colour = readable(peniko::Color::WHITE, &[accent], 4.0);
        let number = self.typesetter.line(&(index + 1).to_string(), &style, size * 0.72, colour, centre, (0.5, 0.5))?;
        Some(vec![Art::filled(&Circle::new(centre, size * 0.62), accent).into(), number.tagged(Tag::Decoration)].into())
    }
}

impl Content for List {
    fn measure(&mut self, offer: Offer, fit: &Fit) -> Size {
        let (size, indent, gap) = self.metrics(fit);
        let room = (offer.width - indent).min(size * 28.0);
        let sizes = self
            .items
            .iter_mut()
            .map(|item| item.shaped.paragraph.measure(size, room.max(item.shaped.paragraph.narrowest(size)), true));
        sizes.fold(Size::new(0.0, -gap), |all, it| {
            Size::new(all.width.max(it.width + indent), all.height + it.height + gap)
        })
    }

    fn is_comfortable(&mut self, size: Size, fit: &Fit) -> bool {
        let (font_size, indent, _) = self.metrics(fit);
        // It grows only as long as that breaks no further line, where the frame is wide.
        let most_lines = if fit.zoom <= 1.0 {
            usize::MAX
        } else if fit.area.width > fit.area.height * 1.5 {
            1
        } else {
            2
        };
        let holds = |item: &mut Item| {
            let paragraph = &mut item.shaped.paragraph;
            paragraph.narrowest(font_size) + indent <= size.width + 1.0
                && paragraph.line_count(font_size, size.width - indent) <= most_lines
        };
        self.kind.is_fixed || self.items.iter_mut().all(holds)
    }

    fn arrange(&mut self, size: Size, fit: &Fit) {
        let (font_size, indent, gap) = self.metrics(fit);
        let own = self.measure(Offer { width: size.width, is_set: true, height: None }, fit);
        let is_rtl = self.items.first().is_some_and(|item| item.shaped.paragraph.is_rtl());
        let (left, mut top) =
            (((size.width - own.width) / 2.0).max(0.0).round(), ((size.height - own.height) / 2.0).max(0.0).round());
        for index in 0..self.items.len() {
            let inset = (indent - font_size * 0.6) / 2.0;
            let centre = Point::new(
                left + if is_rtl { own.width - inset } else { inset },
                top + font_size * self.kind.style.line_height / 2.0,
            );
            let marker = self.marker(index, centre, font_size).unwrap_or_else(|| Vec::new().into());
            let item = &mut self.items[index];
            let align = self.kind.align.unwrap_or(if is_rtl { Align::Right } else { Align::Left });
            let block = item.shaped.paragraph.set(font_size, own.width - indent, align, true);
            let corner = Point::new(left + if is_rtl { 0.0 } else { indent }, top);
            top += block.size.height + gap;
            item.body = Some(ItemBody {
                marker,
                set: Set::new(self.kind.look(&item.shaped, &block), block),
                corner,
                align,
                kind: self.kind.clone(),
                typesetter: self.typesetter.clone(),
                canvas: self.canvas,
            });
        }
    }

    fn parts(&mut self, area: Rect) -> Vec<Seed> {
        let inset = area.origin().to_vec2();
        let seed = |item: &mut Item| {
            let body = item.body.take()?;
            let mut seed =
                Seed::new(Arc::new(ItemBody { marker: body.marker.moved(inset), corner: body.corner + inset, ..body }));
            seed.thing.name = item.id.clone();
            seed.thing.alias = Some(item.shaped.paragraph.text.to_string());
            seed.thing.source = self.source;
            seed.thing.is_timed = item.is_timed;
            seed.thing.moves.push(item.enter);
            Some(seed)
        };
        self.items.iter_mut().filter_map(seed).collect()
    }

    fn sizing(&self) -> Sizing {
        Sizing::Wide
    }

    fn entrance(&self) -> Entrance {
        Entrance::PerItem
    }
}
