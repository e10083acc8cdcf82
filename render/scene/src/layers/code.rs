//! Highlighted code in a window, with typing and line focus.

use std::{ops::Range, sync::LazyLock};

use kurbo::{Circle, Point, Rect, Size};
use peniko::Color;
use syntect::parsing::{ParseState, ScopeStack, SyntaxReference, SyntaxSet};
use twe_display::{Art, ArtBuilder, Node, Tag};
use twe_motion::{Lerp, progress};
use twe_script::{Markup, Preset, TextStyle};
use twe_stage::Move;
use twe_text::{Align, Look, Style};

use super::{Content, Moment, Offer, Sizing, text::Set};
use crate::{
    element::Context,
    layout::Fit,
    look::typeset::{Shaped, Type, placed},
};

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

const PLAIN: Color = Color::from_rgb8(0xe6, 0xea, 0xf5);
const QUIET: Color = Color::from_rgb8(0x95, 0x9f, 0xbd);

/// The first that starts a token's innermost matching scope colours it.
const SCOPES: [(&str, Color); 12] = [
    ("comment", QUIET),
    ("string", Color::from_rgb8(0xa5, 0xe8, 0x8d)),
    ("constant", Color::from_rgb8(0xff, 0xb3, 0x70)),
    ("keyword.operator", Color::from_rgb8(0x89, 0xdd, 0xff)),
    ("keyword", Color::from_rgb8(0xd2, 0xa2, 0xff)),
    ("storage", Color::from_rgb8(0xd2, 0xa2, 0xff)),
    ("entity.name.function", Color::from_rgb8(0x82, 0xb7, 0xff)),
    ("variable.function", Color::from_rgb8(0x82, 0xb7, 0xff)),
    ("support.function", Color::from_rgb8(0x82, 0xb7, 0xff)),
    ("entity", Color::from_rgb8(0xff, 0xd8, 0x7a)),
    ("support", Color::from_rgb8(0xff, 0xd8, 0x7a)),
    ("variable.parameter", Color::from_rgb8(0xff, 0x9d, 0xb0)),
];

/// Seconds that focus takes to move.
const REFOCUS: f64 = 0.35;

pub struct Code {
    shaped: Shaped,
    title: Option<Shaped>,
    kind: Type,
    colours: Vec<(Range<usize>, Color)>,
    /// The bytes of each line.
    lines: Vec<Range<usize>>,
    /// From when each set of lines has the focus, in order.
    focus: Vec<(f64, Vec<bool>)>,
    least_size: f64,
    set: Option<(Set, Node, Vec<Node>)>,
    canvas: Size,
}

fn highlight(text: &str, syntax: &SyntaxReference) -> Vec<(Range<usize>, Color)> {
    let (mut parser, mut stack, mut colours, mut offset) = (ParseState::new(syntax), ScopeStack::new(), Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let steps = parser.parse_line(line, &SYNTAXES).unwrap_or_default();
        let mut from = 0;
        for (to, step) in steps.iter().map(|(at, step)| (*at, Some(step))).chain([(line.len(), None)]) {
            let colour = |scope: &syntect::parsing::Scope| {
                let name = scope.build_string();
                SCOPES.iter().find(|(start, _)| name.starts_with(start)).map(|(_, colour)| *colour)
            };
            colours.extend(
                stack
                    .as_slice()
                    .iter()
                    .rev()
                    .filter(|_| to > from)
                    .find_map(colour)
                    .map(|it| (offset + from..offset + to, it)),
            );
            step.map(|step| stack.apply(step));
            from = to;
        }
        offset += line.len();
    }
    colours
}

impl Code {
    pub fn new(keys: &twe_script::CodeBlock, cx: &mut Context<'_, '_>) -> Option<Self> {
        cx.builder.check(twe_script::limits::text(&keys.text), twe_script::Code::BadValue, &keys.at.key("text"))?;
        let text = keys.text.replace("\r\n", "\n").replace('\t', "    ").trim_end().trim_start_matches('\n').to_owned();
        let language = keys.language.as_deref().filter(|name| !["text", "plain", "plaintext", ""].contains(name));
        let colours = language.and_then(|name| {
            let alias = if ["shell", "console", "terminal"].contains(&name) {
                "bash"
            } else if name == "jsonc" {
                "json"
            } else {
                name
            };
            let syntax = SYNTAXES.find_syntax_by_token(alias).or_else(|| {
                let names: Vec<_> = SYNTAXES.syntaxes().iter().map(|syntax| syntax.name.to_lowercase()).collect();
                let error =
                    keys.at.key("language").error(twe_script::Code::UnknownName, format!("unknown language `{name}`"));
                cx.builder.report(
                    error.hint("leave `language` out for plain text").suggest(name, names.iter().map(String::as_str)),
                )
            })?;
            Some(highlight(&format!("{text}\n"), syntax))
        });
        let mut offset = 0;
        let line = |line: &str| {
            offset += line.len() + 1;
            offset - line.len() - 1..offset - 1
        };
        let lines: Vec<_> = text.split('\n').map(line).collect();

        let entered = cx.site.life.start
            + cx.common.traits.enter.as_ref().map_or(0.7, |it| Move::new(it, false, text.chars().count()).duration);
        let mut focus: Vec<(f64, Vec<bool>)> = Vec::new();
        for it in keys.highlight.iter().flat_map(|all| &all.0) {
            let ranges = || it.lines.0.iter().flat_map(|lines| &lines.0);
            if ranges().any(|range| *range.start() == 0 || *range.end() > lines.len()) {
                cx.builder.report::<()>(
                    it.at.error(twe_script::Code::BadValue, format!("the code has lines 1 to {}", lines.len())),
                );
            }
            let start = it.start.as_ref().and_then(|time| cx.seconds(time));
            if start.is_some() || focus.is_empty() {
                focus.push((start.unwrap_or(entered), vec![false; lines.len()]));
            }
            let chosen = focus.last_mut().into_iter().flat_map(|(_, chosen)| chosen);
            chosen.zip(1..).for_each(|(chosen, number)| *chosen |= ranges().any(|range| range.contains(&number)));
        }
        focus.sort_by(|a, b| a.0.total_cmp(&b.0));

        // The window is dark in every theme, tinted by it, so that one palette of syntax colours serves all.
        let night = Lerp::lerp(Color::from_rgb8(0x0e, 0x12, 0x22), cx.theme().role(twe_script::Role::Secondary), 0.07);
        cx.chrome = crate::element::Chrome { fill: Some(night.into()), ..cx.card() };
        let style = Style { family: cx.theme().code.clone(), weight: 400.0, line_height: 1.55, letter_spacing: 0.0 };
        let size = keys.font_size.map_or(42.0 * cx.unit(), |size| *size);
        let kind = Type {
            style,
            size,
            is_fixed: keys.font_size.is_some(),
            accent: crate::look::theme::readable(cx.theme().role(twe_script::Role::Accent), &[night], 5.0),
            ..Type::themed(cx.theme(), TextStyle::Body, cx.unit())
        };
        let title =
            keys.title.as_ref().and_then(|title| kind.shape(&Markup::plain(title), &keys.at.key("title"), cx.builder));
        let shaped = kind.shape(&Markup::plain(text), &keys.at.key("text"), cx.builder)?;
        let (least_size, canvas) = (27.0 * cx.unit(), cx.builder.canvas);
        Some(Self {
            shaped,
            title,
            kind,
            colours: colours.unwrap_or_default(),
            lines,
            focus,
            least_size,
            set: None,
            canvas,
        })
    }

    /// It shrinks to keep its lines whole, down to a size at which they wrap instead.
    fn font_size(&self, width: f64, fit: &Fit) -> f64 {
        let whole = width / (self.shaped.paragraph.widest(1000.0) / 1000.0 + 2.0 * MARGIN.x);
        if self.kind.is_fixed {
            self.kind.size
        } else {
            (self.kind.size * fit.zoom.min(1.4)).min(whole.max(self.least_size))
        }
    }

    /// How much a line is in focus, and how much any is.
    fn emphasis(&self, line: usize, time: f64) -> (f64, f64) {
        let step = |(lit, any): (f64, f64), (start, chosen): &(f64, Vec<bool>)| {
            let share = progress(time, *start, REFOCUS);
            (Lerp::lerp(lit, f64::from(chosen[line]), share), Lerp::lerp(any, 1.0, share))
        };
        self.focus.iter().fold((0.0, 0.0), step)
    }
}

/// The text's corner in the window, and the room under it, in ems.
const MARGIN: Point = Point::new(1.1, 2.0);
const FOOT: f64 = 0.85;

impl Content for Code {
    fn measure(&mut self, offer: Offer, fit: &Fit) -> Size {
        let width = if offer.width > 0.0 { offer.width } else { fit.area.width / 3.0 };
        let size = self.font_size(width, fit);
        let text = self.shaped.paragraph.measure(size, width - 2.0 * MARGIN.x * size, false);
        Size::new(
            (text.width + 2.0 * MARGIN.x * size).max(size * 16.0).min(width),
            text.height + (MARGIN.y + FOOT) * size,
        )
        .ceil()
    }

    fn is_comfortable(&mut self, size: Size, fit: &Fit) -> bool {
        self.measure(Offer { width: size.width, is_set: true, height: None }, fit).height <= size.height + 2.0
    }

    fn arrange(&mut self, size: Size, fit: &Fit) {
        let em = self.font_size(size.width, fit);
        let block = self.shaped.paragraph.set(em, size.width - 2.0 * MARGIN.x * em, Align::Left, false);
        let look = Look {
            coloured: self.colours.iter().map(|(bytes, colour)| (bytes.clone(), (*colour).into())).collect(),
            ..Look::of(PLAIN)
        };
        let mut lights = ArtBuilder::default();
        for (index, colour) in [(0xff, 0x5f, 0x57), (0xfe, 0xbc, 0x2e), (0x28, 0xc8, 0x40)].into_iter().enumerate() {
            lights.fill(
                &Circle::new(((MARGIN.x + 0.2 + 0.68 * index as f64) * em, em * 1.05), em * 0.2),
                Color::from_rgb8(colour.0, colour.1, colour.2),
            );
        }
        let title_size = (em * 0.68).max(self.least_size * 0.85);
        let title = self
            .title
            .as_mut()
            .map(|it| it.paragraph.set(title_size, it.paragraph.widest(title_size), Align::Left, false));
        let title = title.map(|block| placed(&block, QUIET, Point::new(size.width / 2.0, em * 1.05), (0.5, 0.5)));
        let lines =
            self.lines.iter().filter(|_| !self.focus.is_empty()).map(|bytes| block.art(bytes, &look).into()).collect();
        self.set = Some((
            Set::new(look, block),
            [lights.finish().into()].into_iter().chain(title).collect::<Vec<_>>().into(),
            lines,
        ));
    }

    fn draw(&self, moment: &Moment<'_>) -> Option<Node> {
        let (set, bar, lines) = self.set.as_ref()?;
        let (em, accent) = (set.block.font_size, self.kind.accent);
        let mut nodes = Vec::new();
        if moment.own_move.is_some()
            || moment.in_pieces
            || self.focus.first().is_none_or(|(start, _)| moment.time < *start)
        {
            nodes.push(set.draw(moment, self.canvas));
        } else {
            for (index, (bytes, art)) in self.lines.iter().zip(lines).enumerate() {
                let (lit, any) = self.emphasis(index, moment.time);
                if let Some(cells) = set.block.area(bytes).filter(|_| lit > 0.0) {
                    let band = Rect { x0: -MARGIN.x * em + 3.0, x1: moment.size.width - MARGIN.x * em - 3.0, ..cells };
                    let edge = Art::filled(&Rect { x1: band.x0 + em * 0.12, ..band }, accent);
                    nodes.push(
                        Node::from(vec![Art::filled(&band, accent.with_alpha(0.14)).into(), edge.into()]).faded(lit),
                    );
                }
                // A dimmed line is meant to be faint.
                nodes.push(if lit >= any {
                    art.clone()
                } else {
                    art.clone().faded(1.0 - 0.45 * (any - lit)).tagged(Tag::Decoration)
                });
            }
        }
        if let Some(motion) = moment.own_move.filter(|motion| motion.preset == Preset::Typewriter) {
            let last =
                set.block.cells(&set.typed(&motion, moment.time)).pop().unwrap_or(Rect::new(0.0, 0.0, 0.0, em * 1.55));
            nodes.push(
                Art::filled(
                    &Rect::from_center_size((last.x1 + em * 0.15, last.center().y), (em * 0.1, em * 1.15)),
                    accent,
                )
                .into(),
            );
        }
        Some(vec![bar.clone(), Node::from(nodes).moved((MARGIN.to_vec2() * em).round())].into())
    }

    fn performs(&self, motion: &Move) -> bool {
        Set::performs(motion)
    }

    fn sizing(&self) -> Sizing {
        Sizing::Wide
    }

    fn letters(&self) -> usize {
        self.shaped.paragraph.text.chars().count()
    }

    fn settles(&self) -> f64 {
        self.focus.last().map_or(0.0, |(start, _)| start + REFOCUS)
    }
}
