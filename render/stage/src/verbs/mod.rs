//! A scene's `do`. Each verb is written once, on [`Thing`](crate::Thing)s, and turns into their tracks and journeys.

mod change;
mod exchange;
mod show;
mod timing;
mod travel;

use kurbo::Rect;
use peniko::Color;
pub use timing::seconds_of;
use twe_cast::LooseFace;
use twe_display::Node;
use twe_motion::Ease;
use twe_script::{CharacterMood, Code, Diagnostic, Event, Id, Place, Time};

use crate::{Label, Outcome, Stage, ThingId};

/// When the first entry starts if it does not say.
pub const FIRST_ACTION: f64 = 0.5;
/// Seconds between two things of one entry, and between its first and its last.
const STAGGER: f64 = 0.12;
const LONGEST_STAGGER: f64 = 0.9;

/// What verbs need from the rest of the script. `None` means that an error has been reported.
pub trait Supplier {
    fn seconds(&mut self, time: &Time) -> Option<f64>;
    fn report(&mut self, finding: Diagnostic);
    fn colour(&self, colour: twe_script::Color) -> Color;
    /// The theme's colours for series; the accent is first.
    fn palette(&self) -> Vec<Color>;
    /// A colour made readable on the scene's ground.
    fn readable(&self, colour: Color) -> Color;
    /// An emoji, an icon, art or a word, about the origin.
    fn token(&mut self, name: &str, colour: Option<Color>, place: &Place) -> Option<Node>;
    /// Its life is on the scene's clock.
    fn label(&mut self, keys: &twe_script::Label, start: f64) -> Option<Label>;
    /// A face for a thing that looks like `portrait`, and fills `area`.
    fn face(&mut self, portrait: &Node, area: Rect, mood: CharacterMood, place: &Place) -> Option<LooseFace>;
}

/// One thing's part in an entry.
#[derive(Clone, Copy)]
struct Turn {
    id: ThingId,
    /// On the scene's clock, and on the thing's own.
    start: f64,
    own_start: f64,
}

/// Carries out one entry.
struct Director<'a> {
    stage: &'a mut Stage,
    supplier: &'a mut dyn Supplier,
    event: &'a Event,
    turns: Vec<Turn>,
}

impl Director<'_> {
    fn find(&mut self, id: &Id) -> Option<Vec<ThingId>> {
        self.stage.find(id).map_err(|error| self.supplier.report(*error)).ok()
    }

    fn refuse(&mut self, key: &str, message: impl Into<String>, hint: &str) {
        self.supplier.report(self.event.at.key(key).error(Code::BadValue, message).hint(hint));
    }

    fn takes(&self, default: f64) -> f64 {
        self.event.duration.map_or(default, |duration| duration.0)
    }

    fn ease(&self, default: Ease) -> Ease {
        self.event.easing.map_or(default, Ease::Given)
    }

    fn colour(&self) -> Option<Color> {
        self.event.color.map(|colour| self.supplier.colour(colour))
    }

    /// When marks and trails fade, on the scene's clock.
    fn until(&mut self) -> f64 {
        self.event.until.as_ref().and_then(|time| self.supplier.seconds(time)).unwrap_or(f64::INFINITY)
    }

    /// Changes come first, so that a thing is aimed with the size that it will have.
    fn perform(&mut self) {
        self.come_and_go();
        self.set();
        self.move_to();
        self.follow();
        self.orbit();
        self.swap();
        self.turn_into();
        self.send();
        self.mark();
        self.play();
    }
}

/// An entry with its things and its time.
struct Cue<'a> {
    event: &'a Event,
    things: Vec<ThingId>,
    start: f64,
    stagger: f64,
}

impl Cue<'_> {
    fn end(&self) -> f64 {
        self.start + self.stagger * (self.things.len() - 1) as f64 + seconds_of(self.event)
    }
}

fn cues<'a>(events: &'a [Event], stage: &Stage, supplier: &mut dyn Supplier) -> Vec<Cue<'a>> {
    let mut cues: Vec<Cue<'_>> = Vec::new();
    for event in events {
        timing::misuses(event).into_iter().for_each(|error| supplier.report(error));
        let given = event.at_.as_ref().and_then(|time| supplier.seconds(time));
        let found = event.id.0.iter().filter_map(|id| stage.find(id).map_err(|error| supplier.report(*error)).ok());
        let things: Vec<_> = found.flatten().collect();
        if !things.is_empty() {
            let natural =
                if timing::is_in_unison(event) { 0.0 } else { STAGGER.min(LONGEST_STAGGER / things.len() as f64) };
            let stagger = event.stagger.map_or(natural, |stagger| stagger.0);
            let start = given.unwrap_or_else(|| cues.last().map_or(FIRST_ACTION, Cue::end));
            cues.push(Cue { event, things, start, stagger });
        }
    }
    cues.sort_by(|a, b| a.start.total_cmp(&b.start));
    cues
}

/// Carries out a scene's `do`. `length` is the scene's, and `origin` the video's time at its start.
pub fn direct(stage: &mut Stage, events: &[Event], length: f64, origin: f64, supplier: &mut dyn Supplier) {
    let cues = cues(events, stage, supplier);
    for cue in &cues {
        let turn = |(index, id): (usize, &ThingId)| {
            let start = cue.start + cue.stagger * index as f64;
            Turn { id: *id, start, own_start: start + stage[*id].epoch }
        };
        let turns = cue.things.iter().enumerate().map(turn).collect();
        Director { stage, supplier, event: cue.event, turns }.perform();
        let time = (cue.end() - timing::hindsight(cue.event)).min(length);
        stage.outcomes.push(Outcome { time, summary: timing::summary(cue.event) });
    }
    stage.aim_again();
    for cue in &cues {
        let is_seen =
            |id: &ThingId| [cue.start, cue.end().min(length - 1e-3)].iter().any(|time| stage.shows(*id, *time));
        let (message, hint) = if cue.start >= length {
            ("it starts after its scene is over", "start it sooner, or add a `pause` to `say`")
        } else if (cue.event.play.is_some() || cue.event.mark.is_some()) && !cue.things.iter().any(is_seen) {
            ("its thing is not there at that time", "give it a time between the thing's `start` and its end")
        } else {
            continue;
        };
        let warning = cue.event.at.warning(Code::NeverSeen, format!("this is never seen: {message}"));
        supplier.report(warning.hint(hint).seen(origin + cue.start.min(length - 1e-3), None));
    }
}
