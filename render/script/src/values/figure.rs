//! Figures to show, as people and spreadsheets write them: `$1,200.50`, `1.200,50 €`, `12%`, `(35)`.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::{
    Code,
    decode::{Decode, Reader},
    schema::Definitions,
    tree::{Node, Value},
};

/// What is known of the decimal mark in a value's source, which tells 1,200 from 1.2.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub enum Decimal {
    /// A script or a command line: a point is decimal, and a comma may be.
    #[default]
    Typed,
    Point,
    Comma,
    /// A table that could have either.
    Unknown,
}

impl Decimal {
    /// `Point` or `Comma`, if `text` is a figure only with that one.
    pub fn shown_by(text: &str) -> Option<Self> {
        let written = Written::of(text).filter(Written::has_plain_units)?;
        match (written.value('.'), written.value(',')) {
            (Some(_), None) => Some(Self::Point),
            (None, Some(_)) => Some(Self::Comma),
            _ => None,
        }
    }
}

pub fn is_currency(symbol: char) -> bool {
    matches!(symbol, '$' | '£' | '¥' | '\u{20a0}'..='\u{20c0}')
}

/// A number with what stood before and after it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Figure {
    pub value: f64,
    pub prefix: Box<str>,
    pub suffix: Box<str>,
    /// It was written as `1.299,50`.
    pub has_decimal_comma: bool,
}

/// A figure's parts, before its marks have a meaning.
pub(crate) struct Written<'a> {
    sign: f64,
    prefix: &'a str,
    digits: &'a str,
    suffix: &'a str,
}

impl<'a> Written<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        let owed = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
        let text = owed.unwrap_or(text);
        let (first, last) = (text.find(|c: char| c.is_ascii_digit())?, text.rfind(|c: char| c.is_ascii_digit())?);
        let (prefix, digits, suffix) = (&text[..first], &text[first..=last], &text[last + 1..]);
        let sign = if owed.is_some() || prefix.contains(['-', '−']) { -1.0 } else { 1.0 };
        let prefix = prefix.trim_matches(['-', '−', '+']);
        (prefix.chars().count() <= 3 && !prefix.ends_with(['.', ','])).then_some(Self { sign, prefix, digits, suffix })
    }

    /// Units such as `k` would change its size.
    fn has_plain_units(&self) -> bool {
        let is_plain = |unit: &str| unit.is_empty() || unit == "%" || unit.ends_with(is_currency);
        is_plain(self.prefix.trim()) && is_plain(self.suffix.trim())
    }

    /// With this decimal mark. The other, a space or an apostrophe may stand between thousands.
    fn value(&self, mark: char) -> Option<f64> {
        let (whole, fraction) = self.digits.split_once(mark).unwrap_or((self.digits, "0"));
        let groups: Vec<_> = whole.split(|c: char| ",.'’".contains(c) || c.is_whitespace()).collect();
        let is_led = groups.len() == 1 || groups[0].len() <= 3 && !groups[0].starts_with('0');
        let digits = format!("{}.{fraction}", groups.concat());
        let is_number = is_led && groups[1..].iter().all(|group| group.len() == 3) && !digits.contains(['e', 'E']);
        digits.parse().ok().filter(|_| is_number).map(|value: f64| self.sign * value)
    }

    pub fn figure(&self, mark: char) -> Option<Figure> {
        let has_decimal_comma = mark == ',' && self.digits.contains([',', '.']);
        Some(Figure {
            value: self.value(mark)?,
            prefix: self.prefix.into(),
            suffix: self.suffix.into(),
            has_decimal_comma,
        })
    }
}

impl Figure {
    /// `None` if it is no figure of this kind.
    fn read(text: &str, decimal: Decimal) -> Option<Result<Self, String>> {
        let written = Written::of(text).filter(Written::has_plain_units)?;
        let (point, comma) = match (written.figure('.'), written.figure(',')) {
            (Some(point), Some(comma)) if point != comma => (point, comma),
            (point, comma) => return point.or(comma).map(Ok),
        };
        Some(match decimal {
            Decimal::Comma => Ok(comma),
            Decimal::Point => Ok(point),
            Decimal::Typed if text.contains('.') || written.prefix.ends_with(['$', '£', '¥']) => Ok(point),
            _ => Err(format!(
                "`{text}` is ambiguous: it could be {} or {}; write one of those",
                point.value, comma.value
            )),
        })
    }
}

impl Decode for Figure {
    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        if let Value::Array(_) = node.value {
            let error = reader.place(&node.span).error(Code::BadValue, "expected one figure, found a list");
            return reader.report(error.hint("give each figure its own `{label, value}` in the chart's `data`"));
        }
        let read = node.as_str().and_then(|text| Self::read(text.trim(), reader.decimal));
        match read.filter(|read| read.iter().all(|figure| figure.value.abs() < 1e18)) {
            Some(read) => read.map_or_else(|message| reader.bad_value(node, message), Some),
            None => f64::decode(node, reader).map(|value| Self { value, ..Self::default() }),
        }
    }

    fn schema(definitions: &mut Definitions) -> Json {
        f64::schema(definitions)
    }
}

#[cfg(test)]
mod tests {
    use super::{Decimal::*, *};

    #[test]
    fn the_source_settles_only_what_is_ambiguous() {
        let read = |text| [Typed, Point, Comma, Unknown].map(|it| Figure::read(text, it)?.ok().map(|it| it.value));
        assert_eq!(read("1,200"), [None, Some(1200.0), Some(1.2), None]);
        assert_eq!(read("1.200 €"), [Some(1.2), Some(1.2), Some(1200.0), None]);
        assert_eq!(read("$1,200")[0], Some(1200.0));
        for (text, value) in
            [("$1,200.50", 1200.5), ("1 234,5", 1234.5), ("(35)", -35.0), ("-8,5 %", -8.5), ("0.125", 0.125)]
        {
            assert_eq!(read(text), [Some(value); 4], "{text}");
        }
        for text in ["1.5k", "1e3", "Q1", "1.2.3", "3-5"] {
            assert_eq!(read(text), [None; 4], "{text}");
        }
    }
}
