//! A Markdown table: a chart if it is one column of labels and one of numbers, else a grid of its cells.

use pulldown_cmark::{Event, Tag, TagEnd};

use super::{Events, Span, inline, list, styled, text};
use crate::{
    Figure, Markup,
    tree::{Node, Value},
    values::Written,
};

pub fn layer(events: &mut Events<'_>, span: &Span) -> Node {
    let mut rows: Vec<Vec<String>> = Vec::new();
    while let Some((event, _)) = events.next() {
        match (event, rows.last_mut()) {
            (Event::End(TagEnd::Table), _) => break,
            (Event::Start(Tag::TableHead | Tag::TableRow), _) => rows.push(Vec::new()),
            (Event::Start(Tag::TableCell), Some(row)) => row.push(inline(events, TagEnd::TableCell, &mut Vec::new())),
            _ => {}
        }
    }
    chart(&rows, span).unwrap_or_else(|| {
        let columns = Node { value: Value::Number(rows.first().map_or(1, Vec::len) as f64), span: span.clone() };
        let style = |row| if row == 0 { "label" } else { "body" };
        let cells = rows
            .into_iter()
            .enumerate()
            .flat_map(|(index, row)| row.into_iter().map(move |cell| styled(cell, style(index), span)));
        super::layer("grid", [("columns", columns), ("layers", list(cells.collect(), span))], span)
    })
}

fn chart(rows: &[Vec<String>], span: &Span) -> Option<Node> {
    let (mut data, mut units, mut total) = (Vec::new(), None, 0.0);
    for row in rows.iter().skip(1) {
        let [label, figure] = &row[..] else { return None };
        let figure = Markup::parse(figure).text;
        let Figure { value, prefix, suffix, .. } = Written::of(&figure)?.figure('.')?;
        if *units.get_or_insert((prefix.clone(), suffix.clone())) != (prefix, suffix) {
            return None;
        }
        total += if value < 0.0 { f64::NAN } else { value };
        let value = Node { value: Value::Number(value), span: span.clone() };
        data.push(Node::object(span.clone(), [("label", text(Markup::parse(label).text, span)), ("value", value)]));
    }
    let (prefix, suffix) = units?;
    let kind = match data.len() {
        ..=8 if &*suffix == "%" && (total - 100.0).abs() <= 1.0 => "pie",
        9.. if rows[1..].iter().all(|row| row[0].chars().count() <= 8) => "line",
        _ => "bar",
    };
    let units = [("prefix", prefix), ("suffix", suffix)].into_iter().filter(|(_, unit)| !unit.is_empty());
    let keys = [("kind", text(kind, span)), ("data", list(data, span))].into_iter();
    Some(super::layer("chart", keys.chain(units.map(|(key, unit)| (key, text(unit, span)))), span))
}
