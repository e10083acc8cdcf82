//! Cuts a run of words into pages at its phrases.

use std::ops::Range;

/// Words that start a phrase, so a break before them reads well.
const OPENERS: [&str; 24] = [
    "and", "but", "or", "so", "because", "that", "which", "who", "when", "while", "if", "as", "to", "in", "on", "at",
    "with", "for", "from", "into", "by", "than", "then", "until",
];

/// Words that lean on the next one, so a break after them reads badly.
const LEANERS: [&str; 16] =
    ["a", "an", "the", "of", "my", "your", "our", "their", "its", "his", "her", "this", "every", "very", "i", "is"];

fn ends_sentence(word: &str) -> bool {
    word.trim_end_matches(['"', '”', '’', ')']).ends_with(['.', '!', '?', '…', '。', '！', '？'])
        && !["Mr.", "Mrs.", "Ms.", "Dr.", "St.", "vs.", "e.g.", "i.e."].contains(&word)
}

/// How badly a break between these words reads.
pub fn break_cost(before: &str, after: &str) -> f64 {
    let is = |list: &[&str], word: &str| list.iter().any(|it| it.eq_ignore_ascii_case(word));
    match () {
        () if ends_sentence(before) => 0.0,
        () if before.ends_with([',', ';', ':', '—', '，', '、']) => 0.3,
        () if is(&LEANERS, before)
            || is(&OPENERS, before)
            || before.ends_with(|c: char| c.is_ascii_digit() || c == '.') =>
        {
            4.0
        }
        // It would leave a phrase's last word alone.
        () if after.ends_with([',', ';', ':', '.', '!', '?']) => 3.8,
        () if is(&OPENERS, after) => 1.6,
        () if is(&LEANERS, after) => 2.6,
        () => 3.2,
    }
}

/// The word that starts the second row, for words that are wider than `room` and can be set on two.
pub fn row_break(words: &[&str], widths: &[f64], room: f64) -> Option<usize> {
    let longer = |at: usize| widths[..at].iter().sum::<f64>().max(widths[at..].iter().sum()) / room;
    let cost = |at: &usize| break_cost(words[at - 1], words[*at]) + 5.0 * longer(*at);
    (1..words.len()).filter(|at| longer(0) > 1.0 && longer(*at) <= 1.0).min_by(|a, b| cost(a).total_cmp(&cost(b)))
}

/// Pages of at most `max_words` words and `room` in width, with the best breaks and the most even lengths.
/// `widths` includes each word's space. A word that is wider than the room has a page to itself.
pub fn pages(words: &[&str], widths: &[f64], room: f64, max_words: usize) -> Vec<Range<usize>> {
    // For each number of words, the least cost of paging them, and where its last page starts.
    let mut best = vec![(0.0, 0)];
    for end in 1..=words.len() {
        let closing = words.get(end).map_or(0.0, |after| break_cost(words[end - 1], after));
        let (mut width, mut straddled, mut choice) = (0.0, 0.0, (f64::INFINITY, end - 1));
        for start in (end.saturating_sub(max_words)..end).rev() {
            width += widths[start];
            if width > room && start + 1 < end {
                break;
            }
            // A page that runs on into the next sentence gives away what has not been said.
            straddled += if start + 1 < end && ends_sentence(words[start]) { 2.5 } else { 0.0 };
            let fullness = (width / room).max((end - start) as f64 / max_words as f64).min(1.0);
            let cost = best[start].0 + 0.5 + closing + straddled + 2.5 * (1.0 - fullness).powi(2);
            choice = if cost < choice.0 { (cost, start) } else { choice };
        }
        best.push(choice);
    }
    let ends = std::iter::successors(Some(words.len()), |end| Some(best[*end].1)).take_while(|end| *end > 0);
    let mut pages: Vec<_> = ends.map(|end| best[end].1..end).collect();
    pages.reverse();
    pages
}

#[cfg(test)]
mod tests {
    fn paged(text: &str, room: f64, max_words: usize) -> Vec<String> {
        let words: Vec<_> = text.split(' ').collect();
        let widths: Vec<_> = words.iter().map(|word| word.len() as f64 + 1.0).collect();
        super::pages(&words, &widths, room, max_words).into_iter().map(|page| words[page].join(" ")).collect()
    }

    #[test]
    fn breaks_fall_at_phrases() {
        assert_eq!(
            paged("Light leaves the sun, hits the molecules of the air, and bounces into your eyes.", 42.0, 100),
            ["Light leaves the sun,", "hits the molecules of the air,", "and bounces into your eyes."]
        );
        assert_eq!(
            paged("Sunlight looks white. So why is the sky blue?", 60.0, 100),
            ["Sunlight looks white.", "So why is the sky blue?"]
        );
        assert_eq!(paged("The cat sat on the mat", 100.0, 3), ["The cat sat", "on the mat"]);
    }
}
