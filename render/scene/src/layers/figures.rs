//! Writing numbers.

use twe_script::{Figure, Figures, is_currency};

#[derive(Debug, Clone)]
pub struct Format {
    prefix: String,
    suffix: String,
    separator: String,
    decimals: usize,
    /// The script chose the decimals, so zeros at the end stay.
    is_fixed: bool,
}

fn decimals_of(value: f64) -> usize {
    let is_whole = |decimals: &usize| (value * 10_f64.powi(*decimals as i32) + 0.5).rem_euclid(1.0) - 0.5;
    let most = if value != 0.0 && value.abs() < 0.01 { 8 } else { 3 };
    (0..most)
        .find(|decimals| {
            is_whole(decimals).abs() < 1e-6 && (value.abs() * 10_f64.powi(*decimals as i32) >= 0.5 || value == 0.0)
        })
        .unwrap_or(most)
}

/// A suffix such as " days left", for exactly one. Units such as "ms" and words such as "less" stay as they are.
fn singular(suffix: &str) -> String {
    const IRREGULAR: [(&str, &str); 9] = [
        ("people", "person"),
        ("children", "child"),
        ("men", "man"),
        ("women", "woman"),
        ("feet", "foot"),
        ("lives", "life"),
        ("movies", "movie"),
        ("calories", "calorie"),
        ("cookies", "cookie"),
    ];
    const UNCHANGED: [&str; 10] = ["ss", "us", "is", "ics", "bps", "series", "species", "news", "gas", "celsius"];
    const ENDINGS: [(&str, &str); 6] =
        [("ies", "y"), ("sses", "ss"), ("ches", "ch"), ("shes", "sh"), ("xes", "x"), ("s", "")];
    let word = suffix.split_whitespace().next().unwrap_or_default();
    let irregular = IRREGULAR.iter().find(|(many, _)| *many == word).map(|(_, one)| (*one).to_owned());
    let is_regular = word.len() > 3
        && word.chars().all(|letter| letter.is_ascii_alphabetic())
        && !UNCHANGED.iter().any(|end| word.ends_with(end));
    let regular = || {
        ENDINGS.iter().filter(|_| is_regular).find_map(|(many, one)| Some(format!("{}{one}", word.strip_suffix(many)?)))
    };
    irregular.or_else(regular).map_or_else(|| suffix.into(), |one| suffix.replacen(word, &one, 1))
}

impl Format {
    /// A format that suits all of `values`. Units that all of the `written` figures agree on are kept.
    pub fn new<'a>(keys: &Figures, values: &[f64], written: impl Iterator<Item = &'a Figure>) -> Self {
        let given = [&keys.prefix, &keys.suffix].into_iter().flatten().map(String::as_str).collect::<String>();
        let written: Vec<_> = written.collect();
        let grouping = if written.iter().any(|figure| figure.has_decimal_comma) { "." } else { "," };
        let mut units = written.iter().map(|it| [&*it.prefix, &*it.suffix]).filter(|units| *units != ["", ""]);
        let [before, after] = units.next().filter(|first| units.all(|other| other == *first)).unwrap_or_default();
        let unit = |key: &Option<String>, own: &str| {
            key.clone().unwrap_or_else(|| if given.contains(own.trim()) { "" } else { own }.into())
        };
        let (prefix, suffix) = (unit(&keys.prefix, before), unit(&keys.suffix, after));
        let are_years = prefix.is_empty()
            && suffix.is_empty()
            && values.iter().all(|it| it.fract() == 0.0 && (1500.0..2200.0).contains(it));
        let separator =
            keys.separator.clone().unwrap_or(if are_years && grouping == "," { "" } else { grouping }.into());
        let format = Self { separator, decimals: 0, is_fixed: keys.decimals.is_some(), prefix, suffix };
        let needed = || values.iter().map(|value| format.decimals_for(*value)).max().unwrap_or(0);
        Self { decimals: keys.decimals.map_or_else(needed, |it| it.0), ..format }
    }

    /// An amount of money has cents or none, unless a suffix such as M scales it.
    fn decimals_for(&self, value: f64) -> usize {
        let is_money =
            self.prefix.contains(is_currency) && self.suffix.is_empty() || self.suffix.trim().starts_with(is_currency);
        match decimals_of(value) {
            1 if is_money => 2,
            3 if is_money && value.abs() >= 10.0 => 2,
            decimals => decimals,
        }
    }

    /// With the same number of decimals whatever the value, so that a count does not flicker.
    pub fn steady(&self, value: f64) -> String {
        self.write(value, self.decimals, "")
    }

    /// `value`, on its way to `last`, with no more decimals than that needs.
    pub fn towards(&self, value: f64, last: f64) -> String {
        self.write(value, if self.is_fixed { self.decimals } else { self.decimals_for(last) }, "")
    }

    /// As an axis shows it: 1.5M rather than 1,500,000.
    pub fn brief(&self, value: f64, largest: f64) -> String {
        let (unit, letter) = [(1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "K")]
            .into_iter()
            .find(|(unit, _)| largest >= *unit && largest >= 1e4)
            .unwrap_or((1.0, ""));
        self.write(
            value / unit,
            decimals_of(value / unit).min(if unit > 1.0 { 2 } else { 8 }),
            if value == 0.0 { "" } else { letter },
        )
    }

    fn write(&self, value: f64, decimals: usize, magnitude: &str) -> String {
        // Halves round away from zero, as people round them.
        let scale = 10_f64.powi(decimals as i32);
        let rounded = (value * scale).round() / scale;
        let digits = format!("{:.decimals$}", rounded.abs());
        let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
        let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
        let point = if fraction.is_empty() {
            ""
        } else if self.separator == "." {
            ","
        } else {
            "."
        };
        let sign = if rounded < 0.0 { "−" } else { "" };
        let suffix = if digits == "1" && magnitude.is_empty() { singular(&self.suffix) } else { self.suffix.clone() };
        format!("{sign}{}{}{point}{fraction}{magnitude}{suffix}", self.prefix, groups.join(&self.separator))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_of_anything_is_singular() {
        let suffixes = [" days left", " cities", " boxes", " people", " ms", " less", " Mbps", "%"];
        assert_eq!(suffixes.map(singular), [" day left", " city", " box", " person", " ms", " less", " Mbps", "%"]);
    }

    #[test]
    fn writes_signs_groups_and_magnitudes() {
        let format =
            Format { prefix: "$".into(), suffix: String::new(), separator: ",".into(), decimals: 1, is_fixed: false };
        assert_eq!(format.steady(-1_234_567.25), "−$1,234,567.3");
        assert_eq!(format.steady(-0.01), "$0.0");
        assert_eq!(format.towards(2.6, 3.0), "$3");
        assert_eq!(format.brief(1_500_000.0, 2e6), "$1.5M");
        assert_eq!([5.0, 5.9, 0.25, 0.0004].map(decimals_of), [0, 1, 2, 4]);
    }
}
