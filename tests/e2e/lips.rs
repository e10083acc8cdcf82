//! Lip-sync, from the pixels and the sound of the finished file.

use serde_json::{Value, json};
use twe_scene::Options;
use twe_speech::{Line, Speaker, Utterance, Voice};

use crate::{desk::Desk, signal};

const WORDS: &str = "Odd. Out. Eat. All. Air. Old.";
const SENTENCE: &str = "My big brother made a map of the old harbour. Maybe, one happy summer, we all sail away.";

/// For each frame, how many pixels of the inside of the mouth show, and the peak of the sound.
struct Film {
    inside: Vec<usize>,
    peaks: Vec<f32>,
}

impl Film {
    /// Green skin is far from the colour of any throat, tongue or tooth.
    fn of(desk: &Desk, beat: Value) -> Self {
        let (cast, say) = (
            json!({ "zed": { "look": "man", "skin": "#20c040", "accessories": [], "voice": "ljspeech" } }),
            json!([{ "pause": 0.3 }, beat]),
        );
        let camera = json!([{ "time": 0, "on": "zed" }]);
        desk.script(&json!({ "size": [480, 480], "captions": false, "cast": cast, "scenes": [{ "background": "green", "camera": camera, "say": say }] }));
        desk.twe("render s.json --quality best");
        let (timeline, sound) = (desk.timeline("s.json", &Options::default()), desk.sound("s.mp4"));
        let count = |(frame, picture): (usize, image::RgbImage)| {
            let area = timeline.faces_at(frame as u64)[0].mouth;
            let points =
                (area.y0 as u32..area.y1 as u32).flat_map(|y| (area.x0 as u32..area.x1 as u32).map(move |x| (x, y)));
            let is_inside = |[r, g, b]: [u8; 3]| r > 200 && b > 100 || r > 80 && g < 45;
            points.filter(|(x, y)| is_inside(picture.get_pixel(*x, *y).0)).count()
        };
        let inside: Vec<_> = desk.frames("s.mp4").into_iter().enumerate().map(count).collect();
        let peak = |frame: usize| signal::peak(signal::between(&sound, frame as f64 / 30.0, (frame + 1) as f64 / 30.0));
        Self { peaks: (0..inside.len()).map(peak).collect(), inside }
    }

    fn is_shut(&self, frame: usize) -> bool {
        self.inside[frame] < 5
    }

    fn is_open(&self, frame: usize) -> bool {
        self.inside[frame] > 120
    }

    fn is_silent(&self, frame: usize) -> bool {
        self.peaks[frame] < 0.006
    }

    /// Shut in every frame that is more than one from any sound.
    fn assert_shut_in_pauses(&self) {
        let paused: Vec<_> =
            (1..self.peaks.len() - 1).filter(|at| (at - 1..=at + 1).all(|it| self.is_silent(it))).collect();
        let open: Vec<_> = paused.iter().filter(|frame| !self.is_shut(**frame)).collect();
        println!("open in {} of {} frames of pauses", open.len(), paused.len());
        assert!(paused.len() > 20 && open.is_empty(), "open in frames {open:?}");
    }

    /// Each of `WORDS` starts with its stressed vowel, so the sound alone says when the mouth must open.
    fn assert_opens_with_each_word(&self) {
        let frames: Vec<_> = (0..self.peaks.len()).collect();
        let runs = frames.chunk_by(|a, b| self.is_silent(*a) == self.is_silent(*b));
        let words: Vec<_> = runs.filter(|run| run.iter().any(|it| self.peaks[*it] > 0.1)).collect();
        assert_eq!(words.len(), WORDS.split(' ').count());
        for word in words {
            let onset = *word.iter().find(|it| self.peaks[**it] > 0.03).unwrap();
            let parts = (word[0] - 3..).find(|it| !self.is_shut(*it)).unwrap();
            let loudest = *word.iter().max_by(|a, b| self.peaks[**a].total_cmp(&self.peaks[**b])).unwrap();
            println!("sound at frame {onset}, lips part at {parts}");
            assert!(parts.abs_diff(onset) <= 1 && (loudest - 1..=loudest + 1).any(|it| self.is_open(it)), "{word:?}");
        }
    }
}

fn said(desk: &Desk, text: &str) -> Utterance {
    let home = desk.path("home");
    let line = Line { text: text.into(), spoken: None, voice: Voice::default(), recording: None };
    Speaker::new(&home, twe_store::Cache::new(&home, true).into())
        .speak(&[line], &twe_store::Silent)
        .lines
        .remove(0)
        .unwrap()
}

#[test]
fn a_voice_opens_the_mouth_with_its_sound() {
    let film = Film::of(&Desk::with_voices(), json!({ "who": "zed", "text": WORDS }));
    film.assert_shut_in_pauses();
    film.assert_opens_with_each_word();
}

#[test]
fn in_a_sentence_it_opens_on_every_stress_and_shuts_on_every_m_b_and_p() {
    let desk = Desk::with_voices();
    let film = Film::of(&desk, json!({ "who": "zed", "text": SENTENCE }));
    film.assert_shut_in_pauses();
    let (phonemes, frame) = (said(&desk, SENTENCE).phonemes, |time: f64| ((0.3 + time) * 30.0) as usize);
    let (mut stresses, mut closures) = (0, 0);
    for phoneme in phonemes {
        let middle = frame((phoneme.start + phoneme.end) / 2.0);
        let mut near = middle - 1..=middle + 1;
        if phoneme.stressed {
            assert!(near.any(|it| film.is_open(it) && film.peaks[it] > 0.05), "{phoneme:?}");
            stresses += 1;
        } else if "mbp".contains(phoneme.symbol) {
            assert!(near.any(|it| film.is_shut(it)), "{phoneme:?}");
            closures += 1;
        }
    }
    println!("{stresses} stresses, {closures} closures");
    assert!(stresses >= 10 && closures >= 10);
}

#[test]
fn a_recording_is_synced_with_its_text_or_without() {
    let desk = Desk::with_voices();
    desk.script(&json!({ "voice": "john", "scenes": [{ "say": WORDS }] })).twe("render s.json -o take.wav");
    for beat in
        [json!({ "who": "zed", "audio": "take.wav", "text": WORDS }), json!({ "who": "zed", "audio": "take.wav" })]
    {
        let film = Film::of(&desk, beat);
        film.assert_shut_in_pauses();
        film.assert_opens_with_each_word();
    }
}
