//! Charts. Each kind lays itself out once, and then draws any moment from how far each value has grown.

mod axis;
mod bar;
mod line;
mod pie;
mod value;

use std::sync::Arc;

use kurbo::{Point, Rect, Size};
use peniko::Color;
use twe_display::{Node, Tag};
use twe_motion::progress;
use twe_script::{ChartKind, Code, Easing, Markup, Preset, Role, TextStyle};
use twe_text::{Align, Block, Paragraph, Style};

use super::{Content, Entrance, Moment, Offer, Sizing, figures::Format};
use crate::{
    element::{Context, Seed},
    layout::Fit,
    look::{
        theme::Inks,
        typeset::{Type, Typesetter},
    },
};

const MAX_VALUES: usize = 5000;
/// Past this many, the values are too fine to point at, and are not things of their own.
const MAX_THINGS: usize = 200;

struct Datum {
    label: Paragraph,
    value: f64,
    colour: Color,
    start: f64,
    /// What `set` will change its value to.
    later: Vec<f64>,
}

/// What every kind draws from.
struct Data {
    values: Vec<Datum>,
    format: Format,
    inks: Inks,
    /// Of figures.
    bold: Style,
    /// Of axes.
    plain: Style,
    typesetter: Typesetter,
    /// One pixel of the design, which follows the chart's size.
    unit: f64,
    /// No text is smaller.
    least: f64,
}

/// A kind of chart, laid out.
trait Plot: Send + Sync {
    /// All but the values' own marks. `grown` holds, for each value, how much of it shows.
    fn draw(&self, data: &Data, grown: &[f64]) -> Node;

    /// One value's bar, dot or slice, and the box of that when it is whole.
    fn mark(&self, data: &Data, index: usize, value: f64, grown: f64) -> Node;
    fn area(&self, data: &Data, index: usize, value: f64) -> Rect;
}

/// A chart that is laid out, which it shares with its values.
struct Plotted {
    kind: ChartKind,
    data: Data,
    plot: Box<dyn Plot>,
    /// Seconds that one value takes to grow.
    growth: f64,
}

pub struct Chart {
    kind: ChartKind,
    growth: f64,
    /// Until it is laid out.
    data: Option<Data>,
    /// From then on, with how it looks when all has grown.
    plotted: Option<(Arc<Plotted>, Node)>,
}

impl Plotted {
    fn grown(&self, index: usize, time: f64) -> f64 {
        let easing = if self.kind == ChartKind::Bar { Easing::OUT } else { Easing::Linear };
        easing.at(progress(time, self.data.values[index].start, self.growth))
    }

    fn draw(&self, time: f64) -> Node {
        let values = &self.data.values;
        let grown: Vec<_> = (0..values.len()).map(|index| self.grown(index, time)).collect();
        let unnamed = values.iter().enumerate().filter(|_| values.len() > MAX_THINGS);
        let marks = unnamed.map(|(index, datum)| self.plot.mark(&self.data, index, datum.value, grown[index]));
        [self.plot.draw(&self.data, &grown)].into_iter().chain(marks).collect::<Vec<_>>().into()
    }
}

impl Chart {
    pub fn new(keys: &twe_script::Chart, cx: &mut Context<'_, '_>) -> Option<Self> {
        let fail = |message: &str| keys.at.key("data").error(Code::BadValue, message);
        let values: Vec<_> = keys.data.0.iter().map(|datum| datum.value.value).collect();
        if !(1..=MAX_VALUES).contains(&values.len()) {
            return cx.builder.report(fail(&format!("a chart's `data` holds 1 to {MAX_VALUES} values")));
        }
        if keys.kind == ChartKind::Pie && (values.iter().any(|value| *value < 0.0) || values.iter().sum::<f64>() <= 0.0)
        {
            return cx
                .builder
                .report(fail("a pie cannot show negative values, or only zeros").hint("use \"kind\": \"bar\""));
        }
        let (theme, unit) = (cx.theme().clone(), cx.unit());
        let mut kind = Type::themed(&theme, TextStyle::Body, unit);
        kind.style.line_height = 1.15;
        let format = Format::new(&keys.figures, &values, keys.data.0.iter().map(|datum| &datum.value));
        kind.shape(&Markup::plain(format.steady(-1.0)), &keys.at, cx.builder)?;

        // Bars overlap as they grow; a line or a ring is drawn in one even sweep.
        let count = values.len() as f64;
        let (step, growth) = match keys.kind {
            ChartKind::Bar => ((0.9 / count).min(0.16), 0.9),
            ChartKind::Line | ChartKind::Pie => (1.3 / count, 1.3 / count),
        };
        let (mut next, main) =
            (cx.builds_from() + 0.2, keys.color.map_or(theme.inks.palette[0], |colour| theme.colour(colour)));
        let datum = |(index, datum): (usize, &twe_script::Datum)| {
            let start = datum.start.as_ref().and_then(|time| cx.seconds(time)).unwrap_or(next);
            next = start + step;
            let default = match keys.kind {
                ChartKind::Pie => theme.series(index),
                // Not a second colour, which in some themes is the green of a gain.
                ChartKind::Bar if datum.value.value < 0.0 && keys.color.is_none() => theme.role(Role::Muted),
                _ => main,
            };
            let label = kind.shape(
                &Markup::plain(datum.label.as_deref().unwrap_or_default()),
                &datum.at.key("label"),
                cx.builder,
            )?;
            let ids: Vec<_> =
                datum.label.iter().cloned().chain(cx.site.ids.iter().map(|id| format!("{id}[{index}]"))).collect();
            Some(Datum {
                later: cx.site.changes(&ids).iter().filter_map(|changes| changes.value).collect(),
                label: label.paragraph,
                value: datum.value.value,
                colour: datum.color.map_or(default, |it| theme.colour(it)),
                start,
            })
        };
        let values =
            keys.data.0.iter().enumerate().map(datum).collect::<Vec<_>>().into_iter().collect::<Option<_>>()?;
        let (bold, typesetter) = (Style { weight: 700.0, ..kind.style.clone() }, cx.builder.typesetter.clone());
        let data =
            Data { values, format, inks: theme.inks, bold, plain: kind.style, typesetter, unit, least: 25.0 * unit };
        Some(Self { kind: keys.kind, growth, data: Some(data), plotted: None })
    }
}

impl Data {
    fn size(&self, design: f64) -> f64 {
        (design * self.unit).max(self.least)
    }

    fn width_of(&self, text: &str, style: &Style, size: f64) -> f64 {
        self.typesetter.shape(text, style).map_or(0.0, |paragraph| paragraph.widest(size))
    }

    /// Those that it starts with, and those that verbs will give it.
    fn all_values(&self) -> impl Iterator<Item = f64> + Clone {
        self.values.iter().flat_map(|datum| datum.later.iter().copied().chain([datum.value]))
    }

    /// The widest that any value is written.
    fn widest_figure(&self, size: f64) -> f64 {
        let texts = self.all_values().map(|value| self.format.towards(value, value));
        let longest = texts.clone().map(|text| text.chars().count()).max().unwrap_or(0);
        texts
            .filter(|text| text.chars().count() == longest)
            .take(16)
            .map(|text| self.width_of(&text, &self.bold, size))
            .fold(0.0, f64::max)
    }

    /// A value as far as it has counted.
    fn figure(&self, datum: &Datum, value: f64, grown: f64, size: f64, at: Point, anchor: (f64, f64)) -> Option<Node> {
        let is_at_rest = value == datum.value || datum.later.contains(&value);
        let text = self.format.towards(value * grown, if is_at_rest { value } else { datum.value });
        let node = self.typesetter.line(&text, &self.bold, size, self.inks.text, at, anchor).filter(|_| grown > 0.0)?;
        Some(if grown < 1.0 || !is_at_rest { node.faded(grown * 3.0).tagged(Tag::InFlight) } else { node })
    }

    /// Every label, wrapped within `width`.
    fn labels(&mut self, size: f64, width: f64, align: Align) -> Vec<Block> {
        let set = |datum: &mut Datum| {
            let own = datum.label.measure(size, width, true).width;
            datum.label.set(size, own, align, true)
        };
        self.values.iter_mut().map(set).collect()
    }

    fn widest_label(&self, size: f64) -> f64 {
        self.values.iter().map(|datum| datum.label.widest(size)).fold(0.0, f64::max)
    }
}

impl Content for Chart {
    fn measure(&mut self, offer: Offer, fit: &Fit) -> Size {
        let Some(data) = &self.data else { return Size::ZERO };
        let wanted = match self.kind {
            ChartKind::Bar => data.unit * (520.0 + 240.0 * data.values.len() as f64).max(data.widest_label(36.0) * 4.0),
            ChartKind::Line => data.unit * 1560.0,
            ChartKind::Pie => data.unit * 1400.0,
        };
        let width = if offer.is_set { offer.width } else { wanted.min(offer.width) };
        Size::new(
            width,
            offer.height.unwrap_or(fit.media.min(width * if self.kind == ChartKind::Pie { 1.2 } else { 1.0 })),
        )
        .floor()
    }

    fn arrange(&mut self, size: Size, fit: &Fit) {
        let Some(mut data) = self.data.take() else { return };
        // A tall canvas is watched on a phone.
        let for_phone = if fit.area.height > fit.area.width * 1.1 { 1.25 } else { 1.0 };
        data.unit = (data.unit * for_phone).min(size.min_side() / 440.0);
        let plot: Box<dyn Plot> = match self.kind {
            ChartKind::Bar => Box::new(bar::Bars::new(&mut data, size)),
            ChartKind::Line => Box::new(line::Line::new(&mut data, size)),
            ChartKind::Pie => Box::new(pie::Pie::new(&mut data, size)),
        };
        let plotted = Plotted { kind: self.kind, data, plot, growth: self.growth };
        let settled = plotted.draw(f64::MAX);
        self.plotted = Some((Arc::new(plotted), settled));
    }

    fn parts(&mut self, area: Rect) -> Vec<Seed> {
        let Some((plotted, _)) = &self.plotted else { return Vec::new() };
        let count = Some(plotted.data.values.len()).filter(|count| *count <= MAX_THINGS).unwrap_or(0);
        (0..count).map(|index| value::seed(plotted, index, area.origin())).collect()
    }

    fn draw(&self, moment: &Moment<'_>) -> Option<Node> {
        let (plotted, settled) = self.plotted.as_ref()?;
        Some(if moment.time >= self.settles() { settled.clone() } else { plotted.draw(moment.time) })
    }

    fn sizing(&self) -> Sizing {
        Sizing::Media
    }

    fn entrance(&self) -> Entrance {
        Entrance::Preset(Preset::Fade)
    }

    fn settles(&self) -> f64 {
        let values = self.plotted.iter().flat_map(|(plotted, _)| &plotted.data.values);
        values.map(|datum| datum.start + self.growth).fold(0.0, f64::max)
    }
}
