//! Lines of dialogue: `ADA (worried, shrug): text`.

use super::{Span, text};
use crate::{
    Action, CharacterMood, Effect, Gesture, Keyword, StagePlace, nearest, same_name,
    tree::{Entry, Node, Value},
};

/// Capitals before a colon that label a paragraph and name nobody.
const LABELS: [&str; 10] = ["NOTE", "TIP", "WARNING", "CAUTION", "IMPORTANT", "TODO", "UPDATE", "FACT", "PS", "NB"];

/// A line that has the form of dialogue.
pub struct Line<'a> {
    name: &'a str,
    directions: Vec<&'a str>,
    words: &'a str,
}

impl<'a> Line<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let (name, rest) = line.split_at(line.find([':', '('])?);
        // A direction may hold a colon, as `holds :coffee:` does.
        let (directions, rest) = rest.strip_prefix('(').map_or(Some(("", rest)), |rest| rest.split_once(')'))?;
        let words = rest.trim_start_matches(['*', ' ']).strip_prefix(':')?;
        // A bold name may close after its colon.
        let words = words.strip_prefix("**").filter(|_| name.matches("**").count() == 1).unwrap_or(words);
        let name = name.trim_matches(['*', ' ']);
        let is_name = name.starts_with(char::is_alphabetic)
            && name.split(' ').count() <= 3
            && name.chars().all(|c| c.is_alphanumeric() || " .-'".contains(c));
        let directions = directions.split(',').map(str::trim).filter(|it| !it.is_empty()).collect();
        (is_name && (words.is_empty() || words.starts_with(' '))).then(|| Self {
            name,
            directions,
            words: words.trim(),
        })
    }

    fn is_in_capitals(&self) -> bool {
        self.name == self.name.to_uppercase() && !LABELS.contains(&self.name)
    }

    fn is_directed(&self) -> bool {
        self.directions.iter().any(|direction| keys(direction).is_some())
    }

    /// Its beat, if the narrator or one of `cast` says it.
    pub fn beat(&self, cast: &[Entry], span: &Span) -> Option<Node> {
        let who = match member(cast, self.name) {
            Some(member) => Some(("who", member.key.as_str())),
            None if self.name == "NARRATOR" => None,
            None => return None,
        };
        let directions =
            self.directions.iter().flat_map(|it| keys(it).unwrap_or_else(|| vec![(likeliest_key(it), *it)]));
        let keys =
            who.into_iter().chain(Some(("text", self.words)).filter(|_| !self.words.is_empty())).chain(directions);
        Some(Node::object(span.clone(), keys.map(|(key, value)| (key, text(value, span)))))
    }
}

fn member<'a>(cast: &'a [Entry], name: &str) -> Option<&'a Entry> {
    let is_called = |it: &Entry| it.value.get("name").and_then(Node::as_str).is_some_and(|it| same_name(it, name));
    cast.iter().find(|it| same_name(&it.key, name)).or_else(|| cast.iter().find(|it| is_called(it)))
}

/// The beat's keys that a direction stands for.
fn keys(direction: &str) -> Option<Vec<(&'static str, &str)>> {
    let (first, rest) = direction.split_once(' ').map_or((direction, ""), |(first, rest)| (first, rest.trim()));
    let place = rest.rsplit(' ').next().filter(|place| StagePlace::parse(place).is_some());
    Some(match () {
        () if CharacterMood::parse(direction).is_some() => vec![("mood", direction)],
        () if Gesture::parse(direction).is_some() => vec![("gesture", direction)],
        () if Effect::parse(direction).is_some() => vec![("sound", direction)],
        () if Action::parse(first).is_some() && (rest.is_empty() || place.is_some()) => {
            [("action", first)].into_iter().chain(place.map(|place| ("to", place))).collect()
        }
        () if same_name(first, "holds") && !rest.is_empty() => vec![("holds", rest)],
        () if same_name(first, "pause") => vec![("pause", if rest.is_empty() { "0.6" } else { rest })],
        () => return None,
    })
}

/// The key under which an unknown direction gets the most helpful error.
fn likeliest_key(direction: &str) -> &'static str {
    let names = CharacterMood::names().chain(Gesture::names()).chain(Action::names()).chain(Effect::names());
    nearest(direction, names).and_then(keys).map_or("mood", |keys| keys[0].0)
}

/// Adds to `cast` the speakers whom only their lines name. Prose has capitals before colons too, so that takes a
/// sign of a skit: a set, a direction, or two speakers of whom one speaks again.
pub fn gather_cast(lines: &[(Line<'_>, &Span)], has_set: bool, cast: &mut Vec<Entry>) {
    let spoken: Vec<_> = lines.iter().filter(|(line, _)| line.is_in_capitals()).collect();
    let mut names: Vec<_> = spoken.iter().map(|(line, _)| line.name).collect();
    names.sort_unstable();
    names.dedup();
    let is_exchange = names.len() > 1 && spoken.len() > names.len();
    if !has_set && !is_exchange && !spoken.iter().any(|(line, _)| line.is_directed()) {
        return;
    }
    for (line, span) in spoken {
        if line.name != "NARRATOR" && member(cast, line.name).is_none() {
            let keys = [("name", text(capitalised(line.name), span)), ("look", text("auto", span))];
            let value = Node::object((*span).clone(), keys);
            cast.push(Entry { key: line.name.to_lowercase(), key_span: (*span).clone(), value });
        }
    }
}

fn capitalised(name: &str) -> String {
    let word = |word: &str| {
        let (first, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
        first.to_owned() + &rest.to_lowercase()
    };
    name.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

/// A paragraph's beats. A line that names no speaker goes on from the one before.
pub fn beats(paragraph: &str, cast: &[Entry], spans: impl Fn(usize) -> Span) -> Vec<Node> {
    let beat = |line: &str, span: &Span| Line::parse(line).filter(|_| !cast.is_empty())?.beat(cast, span);
    let mut speeches: Vec<(String, Span)> = Vec::new();
    for (index, line) in paragraph.lines().enumerate() {
        match speeches.last_mut() {
            Some((speech, _)) if beat(line, &(0..0)).is_none() => *speech += &format!(" {line}"),
            _ => speeches.push((line.into(), spans(index))),
        }
    }
    speeches.iter().map(|(speech, span)| beat(speech, span).unwrap_or_else(|| text(speech, span))).collect()
}

/// Whether a beat is someone's.
pub fn is_dialogue(beat: &Node) -> bool {
    matches!(beat.value, Value::Object(_)) && beat.get("who").is_some()
}
