//! Where captions come from: a file, or else speech. Also gathers the cues of a subtitle file.

use std::ops::Range;

use kurbo::{Rect, Size};
use peniko::Color;
use twe_script::{Captions, Cue, CueWord, Script, read_cues};

use crate::{
    captions::{self, Captioner, Page, Passage},
    load::builder::Builder,
    look::theme::Theme,
    skit::Troupe,
    timing::schedule::Said,
};

pub struct Words<'a> {
    keys: Option<&'a Captions>,
    /// Each speaker's name and colour.
    speakers: Vec<(String, Color)>,
    is_from_file: bool,
    /// On the video's clock, the latest first. Each is set when the scene that it starts in is.
    waiting: Vec<Passage>,
    pages: Vec<Page>,
    cues: Vec<Cue>,
}

fn shifted(cue: &Cue, by: f64) -> Cue {
    let word = |word: &CueWord| CueWord { start: word.start.map(|start| start + by), ..word.clone() };
    Cue {
        start: cue.start + by,
        end: cue.end + by,
        speaker: cue.speaker.clone(),
        words: cue.words.iter().map(word).collect(),
    }
}

impl<'a> Words<'a> {
    pub fn new(
        script: &'a Script,
        troupe: &Troupe<'_>,
        theme: &Theme,
        tracks: &[Said],
        builder: &mut Builder<'_>,
    ) -> Self {
        let speakers = troupe.0.iter().map(|it| (it.keys.name.clone().unwrap_or(it.id.into()), it.colour)).collect();
        let (keys, (waiting, pages, cues)) = (script.captions.as_ref(), Default::default());
        let file = keys.and_then(|keys| Some((keys.src.as_ref()?, keys.at.key("src"))));
        let mut words = Self { keys, speakers, is_from_file: file.is_some(), waiting, pages, cues };
        if let Some((src, place)) = file {
            let read = builder.text_file(src, &place).map(read_cues);
            words.cues =
                read.and_then(|read| read.map_err(|errors| builder.found.extend(errors)).ok()).unwrap_or_default();
            let mut names: Vec<_> = words.cues.iter().filter_map(|cue| cue.speaker.as_ref()).collect();
            names.sort();
            names.dedup();
            let colour = |name: &String| {
                names.iter().position(|it| *it == name).filter(|_| names.len() > 1).map(|index| theme.series(index))
            };
            let passage = |cue: &Cue| Passage {
                colour: cue.speaker.as_ref().and_then(colour),
                cue: cue.clone(),
                place: place.clone(),
                speaker: None,
                is_authored: true,
            };
            words.waiting = words.cues.iter().map(passage).collect();
        } else {
            words.waiting = tracks.iter().filter_map(|said| words.passage(said)).collect();
            words.cues = words.waiting.iter().flat_map(|passage| captions::subtitles(&passage.cue)).collect();
        }

        words.waiting.sort_by(|a, b| b.cue.start.total_cmp(&a.cue.start));
        words
    }

    fn passage(&self, said: &Said) -> Option<Passage> {
        let words = &said.utterance.words;
        let word = |(index, word): (usize, &twe_speech::Word)| CueWord {
            text: said.text[word.bytes.clone()].into(),
            start: Some(said.start + word.start),
            lead: if index > 0 && words[index - 1].bytes.end < word.bytes.start { " " } else { "" },
        };
        let speaker = said.speaker.map(|index| &self.speakers[index]);
        let (start, end) = (said.start + words.first()?.start, said.start + words.last()?.end);
        let cue = Cue {
            start,
            end,
            speaker: speaker.map(|it| it.0.clone()),
            words: words.iter().enumerate().map(word).collect(),
        };
        Some(Passage {
            cue,
            place: said.place.clone(),
            colour: speaker.map(|it| it.1),
            speaker: said.speaker,
            is_authored: false,
        })
    }

    /// The pages of a scene's own lines, on its clock, and the area that any captions take during it.
    pub fn scene(
        &mut self,
        lines: &[Said],
        time: Range<f64>,
        theme: &Theme,
        is_skit: bool,
        builder: &mut Builder<'_>,
    ) -> (Vec<Page>, Option<Rect>) {
        let passages: Vec<_> =
            lines.iter().filter(|_| !self.is_from_file).filter_map(|said| self.passage(said)).collect();
        self.cues.extend(passages.iter().flat_map(|passage| captions::subtitles(&shifted(&passage.cue, time.start))));
        if self.keys.is_some_and(|keys| !keys.enabled) {
            return (Vec::new(), None);
        }
        let captioner = Captioner::new(self.keys, theme, is_skit, builder);
        let mut own: Vec<_> = passages.iter().flat_map(|passage| captioner.pages(passage, builder)).collect();
        captions::sequence(&mut own, false, builder.canvas);
        while let Some(passage) = self.waiting.pop_if(|passage| passage.cue.start < time.end) {
            self.pages.extend(captioner.pages(&passage, builder));
        }
        let during = self.pages.iter().filter(|page| page.time.start < time.end && page.time.end > time.start);
        let area = own.iter().chain(during).map(Page::reach).reduce(|a, b| a.union(b));
        (own, area)
    }

    /// The pages on the video's clock, and the subtitles of `window`, from its start.
    pub fn finish(mut self, canvas: Size, window: &Range<f64>) -> (Vec<Page>, Vec<Cue>) {
        captions::sequence(&mut self.pages, self.is_from_file, canvas);
        self.cues.sort_by(|a, b| a.start.total_cmp(&b.start));
        for index in (1..self.cues.len()).filter(|_| !self.is_from_file) {
            self.cues[index - 1].end = self.cues[index - 1].end.min(self.cues[index].start);
        }
        let inside = self.cues.iter().filter(|cue| cue.end > window.start && cue.start < window.end);
        let cut = |cue: &Cue| {
            shifted(
                &Cue { start: cue.start.max(window.start), end: cue.end.min(window.end), ..cue.clone() },
                -window.start,
            )
        };
        (self.pages, inside.map(cut).collect())
    }
}
