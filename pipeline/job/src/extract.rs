//! Takes a script out of an answer.

use twe_script::{Document, Source};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Author {
    /// Text that a person typed as the script is one, even as plain Markdown.
    Person,
    /// An agent's prose is not.
    Agent,
}

/// The name whose ending tells the parser what a script's text is.
pub fn name_for(script: &str) -> &'static str {
    if script.trim_start_matches('\u{feff}').trim_start().starts_with(['{', '/']) { "script.json" } else { "script.md" }
}

/// Each code fence's language and content. One that is never closed runs to the end.
fn fences(text: &str) -> Vec<(String, String)> {
    let (mut found, mut open) = (Vec::new(), None::<&str>);
    for line in text.lines() {
        let marks = &line.trim()[..line.trim().len() - line.trim().trim_start_matches(['`', '~']).len()];
        match (open, found.last_mut()) {
            (Some(opening), _) if marks.starts_with(opening) && marks == line.trim() => open = None,
            (Some(_), Some((_, content))) => *content = std::mem::take::<String>(content) + line + "\n",
            _ if marks.len() >= 3 => {
                open = Some(marks);
                found.push((line.trim()[marks.len()..].trim().to_lowercase(), String::new()));
            }
            _ => {}
        }
    }
    found
}

/// The objects in prose that open with a key. One that is never closed runs to the end.
fn objects(text: &str) -> Vec<&str> {
    let (mut found, mut rest) = (Vec::new(), text);
    while let Some((start, _)) =
        rest.match_indices('{').find(|(at, _)| rest[at + 1..].trim_start().starts_with(['"', '/']))
    {
        let (mut depth, mut in_string, mut escaped) = (0, false, false);
        let closes = |&(_, c): &(usize, char)| {
            match c {
                _ if std::mem::take(&mut escaped) => {}
                '\\' => escaped = in_string,
                '"' => in_string = !in_string,
                '\n' => in_string = false,
                '{' if !in_string => depth += 1,
                '}' if !in_string => depth -= 1,
                _ => {}
            }
            depth == 0
        };
        let end = rest[start..].char_indices().find(closes).map_or(rest.len(), |(at, _)| start + at + 1);
        found.push(&rest[start..end]);
        rest = &rest[end..];
    }
    found
}

fn parses(script: &str) -> bool {
    Document::parse(Source { name: name_for(script).into(), text: script.into() }).is_ok()
}

/// The last whole script in `text`; failing that the longest broken one, so that its errors can be told.
pub fn extract_script(text: &str, author: Author) -> Option<String> {
    let text = text.trim_start_matches('\u{feff}').trim();
    let has_scenes = |it: &str| name_for(it) == "script.json" && it.to_lowercase().contains("scenes");
    if has_scenes(text) && parses(text) || text.starts_with("---\n") && author == Author::Person {
        return Some(text.into());
    }
    let fenced = fences(text);
    let mut json: Vec<_> = fenced.iter().map(|(_, content)| content.trim()).filter(|it| has_scenes(it)).collect();
    if json.is_empty() {
        json = objects(text).into_iter().filter(|it| has_scenes(it)).collect();
    }
    let markdown = fenced.iter().rfind(|(language, _)| ["md", "markdown"].contains(&language.as_str()));
    let found = json.iter().copied().rfind(|it| parses(it)).or(json.iter().copied().max_by_key(|it| it.len()));
    let whole = (author == Author::Person && !text.is_empty() || text.starts_with("---\n")).then_some(text);
    found
        .or(markdown.filter(|_| author == Author::Agent).map(|(_, content)| content.trim()))
        .or(whole)
        .map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCRIPT: &str = r#"{"scenes": [{"say": "A brace } and ``` too"}]}"#;

    #[test]
    fn a_script_comes_out_of_prose_and_fences() {
        let answers = [
            SCRIPT.to_owned(),
            format!("Here it is {{as asked}}: {SCRIPT} Enjoy!"),
            format!(
                "Before:\n```json\n{{\"scenes\": []}}\n```\nAfter:\n  ```JSON\n{SCRIPT}\n  ```\nUse `{{\"a\": 1}}`."
            ),
            format!("~~~\n{SCRIPT}\n~~~\n```json\n{{\"scenes\": [\n```"),
        ];
        answers.iter().for_each(|it| assert_eq!(extract_script(it, Author::Agent).as_deref(), Some(SCRIPT), "{it}"));
    }

    #[test]
    fn an_agents_prose_is_no_script() {
        assert_eq!(extract_script("# Sorry\nI cannot.", Author::Agent), None);
        assert!(extract_script("# Hello\nA talk.", Author::Person).is_some());
        assert_eq!(extract_script("So: {\"scenes\": [", Author::Agent).as_deref(), Some("{\"scenes\": ["));
    }
}
