//! Turns a script's times into seconds, from the words and beats of a scene or of the whole video.

use twe_script::{Anchor, Code, Diagnostic, Time, nearest};

/// A written word, and when it is said.
#[derive(Debug, Clone)]
pub struct SpokenWord {
    pub text: String,
    pub start: f64,
    pub end: f64,
}

impl SpokenWord {
    pub fn shifted(&self, by: f64) -> Self {
        Self { text: self.text.clone(), start: self.start + by, end: self.end + by }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Clock {
    pub words: Vec<SpokenWord>,
    /// Each beat's index as it is written, and its start.
    pub beats: Vec<(usize, f64)>,
    pub end: f64,
}

/// Without case, or the punctuation around it.
fn bare(word: &str) -> String {
    let inner = word.trim_matches(|c: char| !c.is_alphanumeric());
    if inner.is_empty() { word } else { inner }.to_lowercase().replace('’', "'")
}

/// 60°C as 60.
fn without_unit(word: &str) -> &str {
    word.trim_end_matches(|c: char| !c.is_ascii_digit())
}

impl Clock {
    pub fn seconds(&self, time: &Time) -> Result<f64, Box<Diagnostic>> {
        let anchor = match &time.anchor {
            Anchor::Start => 0.0,
            Anchor::End => self.end,
            Anchor::Word(phrase, nth) => self.word(phrase, *nth, time)?,
            // A beat that `if` left out stands where the next one does.
            Anchor::Beat(number) => {
                self.beats.iter().find(|(index, _)| index + 1 >= *number).map(|(_, start)| *start).ok_or_else(|| {
                    let count = self.beats.last().map_or(0, |(index, _)| index + 1);
                    time.at
                        .error(Code::UnknownWord, format!("there is no beat {number}"))
                        .hint(format!("`say` has {count}"))
                })?
            }
        };
        Ok((anchor + time.offset).max(0.0))
    }

    fn word(&self, phrase: &str, nth: usize, time: &Time) -> Result<f64, Box<Diagnostic>> {
        let wanted: Vec<_> = twe_speech::written_words(phrase).into_iter().map(|word| bare(&phrase[word])).collect();
        let said: Vec<_> = self.words.iter().map(|word| bare(&word.text)).collect();
        let runs = || said.windows(wanted.len().max(1));
        let find = |is_same: fn(&String, &String) -> bool| -> Vec<_> {
            let is_it = |run: &[String]| {
                !wanted.is_empty() && run.iter().zip(&wanted).all(|(said, wanted)| is_same(said, wanted))
            };
            runs().zip(&self.words).filter(|(run, _)| is_it(run)).map(|(_, word)| word.start).collect()
        };
        let uses = Some(find(String::eq)).filter(|uses| !uses.is_empty());
        let uses = uses.unwrap_or_else(|| find(|said, wanted| said == wanted || without_unit(said) == wanted));
        if let Some(start) = uses.get(nth - 1) {
            return Ok(*start);
        }
        let error = |message: String| time.at.error(Code::UnknownWord, message);
        if !uses.is_empty() {
            let times = if uses.len() == 1 { "once".into() } else { format!("{} times", uses.len()) };
            return Err(error(format!("`{phrase}` is said only {times}"))
                .hint(format!("use #{} or less", uses.len()))
                .into());
        }
        let candidates: Vec<_> = runs().map(|run| run.join(" ")).collect();
        let hint = match nearest(phrase, candidates.iter().map(String::as_str)) {
            Some(near) => format!("did you mean `word:{near}`?"),
            None if said.is_empty() => "nothing is said here; add `say`, or use seconds".into(),
            None => format!("use a word that is said: {}", said.iter().take(40).cloned().collect::<Vec<_>>().join(" ")),
        };
        Err(error(format!("`{phrase}` is never said")).hint(hint).into())
    }
}
