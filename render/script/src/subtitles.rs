//! SRT and WebVTT, in and out.

use std::{fmt::Write, sync::Arc};

use crate::{Code, Diagnostic, Place, Source};

/// Text that shows for a stretch of time.
#[derive(Debug, Clone, PartialEq)]
pub struct Cue {
    pub start: f64,
    pub end: f64,
    pub speaker: Option<String>,
    pub words: Vec<CueWord>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct CueWord {
    pub text: String,
    /// When it is said, where that is known.
    pub start: Option<f64>,
    /// What comes before it: nothing, a space or a line break.
    pub lead: &'static str,
}

impl Cue {
    pub fn text(&self) -> String {
        self.words.iter().flat_map(|word| [word.lead, &word.text]).collect::<String>().trim_start().into()
    }
}

/// Reads either format: they differ only in what this ignores. Cues come back in order of their start.
pub fn read_cues(source: Source) -> Result<Vec<Cue>, Vec<Diagnostic>> {
    let source = Arc::new(source);
    let mut lines = Vec::new();
    let mut offset = 0;
    for line in source.text.split_inclusive('\n') {
        // Files that were joined have a byte order mark in the middle.
        lines.push((offset..offset + line.trim_end().len(), line.trim().trim_start_matches('\u{feff}')));
        offset += line.len();
    }
    let timings: Vec<_> = (0..lines.len()).filter(|&index| times(lines[index].1).is_some()).collect();
    let is_vtt = source.text.trim_start().starts_with("WEBVTT");
    let (mut cues, mut errors) = (Vec::new(), Vec::new());
    for (position, &index) in timings.iter().enumerate() {
        let (span, timing) = lines[index].clone();
        let next = timings.get(position + 1).copied();
        let mut body: Vec<_> = lines[index + 1..next.unwrap_or(lines.len())].iter().map(|(_, line)| *line).collect();
        let numbered =
            |line: &mut &str| next.is_some() && !line.is_empty() && line.bytes().all(|byte| byte.is_ascii_digit());
        body.pop_if(numbered);
        // In WebVTT a blank line ends the cue, and ids and notes follow. In SRT it is a slip inside the text.
        let body: Vec<_> = body.into_iter().take_while(|line| !is_vtt || !line.is_empty()).collect();
        let (start, end) = times(timing).unwrap_or_default();
        let fail = |message| Place::new(source.clone(), "", span.clone()).error(Code::BadFile, message);
        match (timestamp(start), timestamp(end)) {
            (Some(start), Some(end)) if end >= start => cues.push(cue(start, end, &body.join("\n"))),
            (Some(_), Some(_)) => errors.push(fail("this cue ends before it starts")),
            _ => errors.push(fail("cannot read this cue's times").hint("write them as 00:01:02,500 --> 00:01:04,000")),
        }
    }
    if timings.is_empty() && !is_vtt {
        errors.push(Place::new(source.clone(), "", 0..0).error(Code::BadFile, "there are no SRT or WebVTT cues here"));
    }
    cues.retain(|cue| !cue.words.is_empty());
    cues.sort_by(|a, b| a.start.total_cmp(&b.start));
    crate::limits::keep_first_errors(&mut errors);
    if errors.is_empty() { Ok(cues) } else { Err(errors) }
}

/// The start and the end as a cue's timing line writes them. A cue's text may hold an arrow too.
fn times(line: &str) -> Option<(&str, &str)> {
    let (before, after) = line.split_once(['>', '→'])?;
    let start = before.trim_end_matches([' ', '\t', '-', '–', '—']);
    let end = after.split_whitespace().next().unwrap_or_default();
    let starts_with_time = start.contains(':') && start.starts_with(|c: char| c.is_ascii_digit());
    // Word processors and translators change the arrow. "9:00 -> 9:30" is text, so then both times must be whole.
    let is_whole = |time: &str| time.contains(['.', ',']) && timestamp(time).is_some();
    (starts_with_time && before.ends_with("--") || is_whole(start) && is_whole(end)).then_some((start, end))
}

/// `[hh:]mm:ss[.fff]`, with a comma or a point.
fn timestamp(text: &str) -> Option<f64> {
    let text = text.trim().replace(',', ".");
    let well_formed = (1..=2).contains(&text.matches(':').count()) && text.starts_with(|c: char| c.is_ascii_digit());
    let part =
        |part: &str| part.parse::<f64>().ok().filter(|_| part.bytes().all(|it| it.is_ascii_digit() || it == b'.'));
    let seconds = text.split(':').try_fold(0.0, |sum, next| Some(sum * 60.0 + part(next.trim())?));
    seconds.filter(|seconds| well_formed && *seconds < 1e9)
}

/// Splits a cue's text into words, dropping tags and keeping their times and speaker.
fn cue(start: f64, end: f64, mut body: &str) -> Cue {
    let mut cue = Cue { start, end, speaker: None, words: Vec::new() };
    let (mut time, mut lead) = (None, Some(""));
    while !body.is_empty() {
        if let Some((tag, rest)) = tag(body) {
            if let Some(stamp) = timestamp(tag) {
                (time, lead) = (Some(stamp), lead.or(Some("")));
            } else if let Some((_, name)) = tag.split_once(' ').filter(|(kind, _)| kind.split('.').next() == Some("v"))
            {
                cue.speaker.get_or_insert(html_escape::decode_html_entities(name.trim()).into());
            } else if tag.trim_end_matches(['/', ' ']).eq_ignore_ascii_case("br") {
                lead = Some("\n");
            }
            body = rest;
            continue;
        }
        let length = body.char_indices().skip(1).find(|(_, c)| "<{".contains(*c)).map_or(body.len(), |(at, _)| at);
        for c in html_escape::decode_html_entities(&body[..length]).chars() {
            match (c, cue.words.last_mut()) {
                ('\n', _) => lead = Some("\n"),
                (' ' | '\t', _) => lead = lead.filter(|lead| *lead == "\n").or(Some(" ")),
                (_, Some(word)) if lead.is_none() => word.text.push(c),
                _ => cue.words.push(CueWord { text: c.into(), start: time.take(), lead: lead.take().unwrap_or("") }),
            }
        }
        body = &body[length..];
    }
    cue
}

/// The inside of the `<tag>` or `{\tag}` that `text` starts with, and what follows it.
fn tag(text: &str) -> Option<(&str, &str)> {
    // It ends before the next one starts, which also keeps the search short.
    let until = |start: usize, marks: [char; 2]| {
        let (inside, rest) = text[start..].split_at(text[start..].find(marks)?);
        Some((inside, rest.strip_prefix(marks[1])?))
    };
    if text.starts_with("{\\") {
        return until(2, ['{', '}']);
    }
    let (tag, rest) = text.starts_with('<').then(|| until(1, ['<', '>']))??;
    let named = tag.trim_start_matches('/').starts_with(|c: char| c.is_ascii_alphabetic());
    (named || timestamp(tag).is_some()).then_some((tag, rest))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SubtitleFormat {
    Srt,
    /// Also carries speakers and word times.
    WebVtt,
}

pub fn write_cues(cues: &[Cue], format: SubtitleFormat) -> String {
    let vtt = format == SubtitleFormat::WebVtt;
    let stamp = |seconds: f64| {
        let ms = (seconds * 1000.0).round() as u64;
        let point = if vtt { '.' } else { ',' };
        format!("{:02}:{:02}:{:02}{point}{:03}", ms / 3_600_000, ms / 60_000 % 60, ms / 1000 % 60, ms % 1000)
    };
    let mut out = String::from(if vtt { "WEBVTT\n\n" } else { "" });
    for (index, cue) in cues.iter().enumerate() {
        let mut text = cue.text();
        if vtt {
            text = cue.speaker.iter().map(|name| format!("<v {}>", html_escape::encode_text(name))).collect();
            for (position, word) in cue.words.iter().enumerate() {
                let time = word.start.filter(|start| *start > cue.start + 0.001 && *start < cue.end);
                text += if position == 0 { "" } else { word.lead };
                text.extend(time.map(|start| format!("<{}>", stamp(start))));
                text += &html_escape::encode_text(&word.text);
            }
        }
        writeln!(out, "{}\n{} --> {}\n{text}\n", index + 1, stamp(cue.start), stamp(cue.end)).ok();
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<Cue> {
        read_cues(Source { name: "test".into(), text: text.into() }).unwrap()
    }

    #[test]
    fn untidy_srt_reads_like_the_clean_file() {
        let clean = read("1\n00:00:01,000 --> 00:00:02,500\na < b\nand 3\n\n2\n00:00:03,000 --> 00:00:04,000\n42\n");
        let untidy = read(
            "\r\n1\r\n0:00:01.0-->0:0:2.5 X1:1\r\n{\\an8}<i>a</i> &lt; b\r\n\r\nand 3\r\n2\r\n00:03,000 --> 00:04,000\r\n42",
        );
        assert_eq!(clean.iter().map(Cue::text).collect::<Vec<_>>(), ["a < b\nand 3", "42"]);
        assert_eq!(clean, untidy);
    }

    #[test]
    fn webvtt_keeps_word_times_and_speakers_through_a_round_trip() {
        let cues = read(
            "WEBVTT\n\nNOTE x\n\nid\n00:01.000 --> 00:03.000 line:0\n<v Ada>R&amp;D <00:02.000><c>wins</c>\n\nNOTE y\n",
        );
        assert_eq!((cues[0].text(), cues[0].speaker.as_deref()), ("R&D wins".into(), Some("Ada")));
        assert_eq!(cues[0].words[1].start, Some(2.0));
        assert_eq!(read(&write_cues(&cues, SubtitleFormat::WebVtt)), cues);
    }

    #[test]
    fn a_changed_arrow_or_a_joined_file_loses_no_cue() {
        let cues = |arrow: &str, mark: &str| {
            read(&format!("1\n0:01,0 --> 0:02,0\n9:00 -> 9:30\n\n{mark}2\n00:00:03,000 {arrow} 00:00:04,000\nb\n"))
        };
        let clean = cues("-->", "");
        assert_eq!(clean.iter().map(Cue::text).collect::<Vec<_>>(), ["9:00 -> 9:30", "b"]);
        ["->", "—>", "- ->", "→"].iter().for_each(|arrow| assert_eq!(cues(arrow, "\u{feff}"), clean, "{arrow}"));
    }

    #[test]
    fn only_digits_make_a_time() {
        ["0:inf", "0:1e999", "1:-5", "0:nan"].iter().for_each(|text| assert_eq!(timestamp(text), None, "{text}"));
    }

    #[test]
    fn a_bad_time_names_its_line() {
        let errors =
            read_cues(Source { name: "a.srt".into(), text: "1\n00:00:01,000 --> soon\nHi".into() }).unwrap_err();
        assert_eq!(errors[0].place.line(), 2);
    }
}
