//! Finds the `#` comments of YAML and TOML, whose parsers do not report them.

/// A line of a settings file. The two parts together are the line, without its end.
pub struct Line<'a> {
    pub code: &'a str,
    /// With the spaces before it. Empty if there is none.
    pub comment: &'a str,
}

/// Splits each line at its comment. `parse` decides: a `#` starts a comment if the text means the same without the
/// rest of that line, which is not so inside a string.
pub fn split_comments<T: PartialEq>(text: &str, parse: impl Fn(&str) -> Option<T>) -> Vec<Line<'_>> {
    let meaning = parse(text);
    let mut lines = Vec::new();
    let mut start = 0;
    for whole in text.split_inclusive('\n') {
        let line = whole.trim_end_matches('\n');
        let after = &text[start + line.len()..];
        let is_comment = |mark: &usize| parse(&[&text[..start + mark], after].concat()) == meaning;
        let mark = line.match_indices('#').map(|(mark, _)| mark).find(is_comment);
        let code_length = mark.map_or(line.len(), |mark| line[..mark].trim_end().len());
        let (code, comment) = line.split_at(code_length);
        lines.push(Line { code, comment });
        start += whole.len();
    }
    lines
}

/// The comments alone, each from its `#`.
pub fn comments<T: PartialEq>(text: &str, parse: impl Fn(&str) -> Option<T>) -> Vec<&str> {
    let lines = split_comments(text, parse);
    lines.iter().map(|line| line.comment.trim()).filter(|comment| !comment.is_empty()).collect()
}
