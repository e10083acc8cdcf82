//! `mark` and `play`.

use std::collections::HashSet;

use peniko::Color;
use twe_motion::Ease;
use twe_script::{Mark, Play, Preset};

use super::{Director, timing};
use crate::{
    Move, Plane, Role, ThingId,
    effects::{Marking, Playing},
};

/// A tick and a cross have the colours that they always have, in any theme.
const RIGHT: Color = Color::from_rgb8(0x22, 0xb5, 0x5e);
const WRONG: Color = Color::from_rgb8(0xef, 0x44, 0x44);
const HIGHLIGHTER: Color = Color::from_rgb8(0xff, 0xc8, 0x1e);

impl Director<'_> {
    pub(super) fn mark(&mut self) {
        let Some(mark) = self.event.mark else { return };
        let takes = self.takes(timing::MARK);
        let until = self.until();
        if mark == Mark::Spotlight {
            return self.spotlight(takes, until);
        }
        let colour = self.colour().unwrap_or_else(|| match mark {
            Mark::Tick => self.supplier.readable(RIGHT),
            Mark::Cross => self.supplier.readable(WRONG),
            Mark::Highlight => HIGHLIGHTER,
            _ => self.supplier.palette()[0],
        });
        for turn in &self.turns {
            let thing = &mut self.stage[turn.id];
            if mark == Mark::None {
                thing.marks.iter_mut().for_each(|marking| marking.until = marking.until.min(turn.own_start));
            } else {
                thing.marks.push(Marking { mark, start: turn.own_start, takes, until: until + thing.epoch, colour });
            }
        }
        let start = self.turns[0].start;
        let is_lit = self
            .turns
            .iter()
            .any(|turn| self.stage.lineage(turn.id).all(|id| self.stage[id].dimness.goal(start) == 0.0));
        if mark == Mark::None && is_lit {
            self.light_all(start, takes);
        }
    }

    fn light_all(&mut self, start: f64, takes: f64) {
        for id in self.stage.ids() {
            if self.stage[id].dimness.goal(start) > 0.0 {
                self.stage[id].dimness.set(start, takes, 0.0, Ease::Smooth);
            }
        }
    }

    /// Dims the largest wholes that have nothing of the entry's things in them.
    fn spotlight(&mut self, takes: f64, until: f64) {
        let start = self.turns[0].start;
        let lit: HashSet<_> = self.turns.iter().map(|turn| turn.id).collect();
        let grounds = self.stage.ids().filter(|id| self.stage[*id].role == Role::Ground);
        let holders: HashSet<_> = lit.iter().copied().chain(grounds).flat_map(|id| self.stage.lineage(id)).collect();
        self.light_all(start, takes);
        for id in self.stage.ids().filter(|id| !holders.contains(id)) {
            let thing = &self.stage[id];
            let is_whole = thing.parent.is_none_or(|parent| holders.contains(&parent));
            let is_in_lit = self.stage.lineage(id).any(|outer| lit.contains(&outer));
            if is_whole && !is_in_lit && thing.plane != Plane::Front && thing.alias.as_deref() != Some("heading") {
                self.stage[id].dimness.set(start, takes, 1.0, Ease::Smooth);
            }
        }
        if until.is_finite() {
            self.light_all(until, takes);
        }
    }

    pub(super) fn play(&mut self) {
        let Some(play) = self.event.play else { return };
        let takes = self.takes(timing::of_play(play));
        let own = self.colour().or((play == Play::Flash).then_some(Color::WHITE));
        let colours = own.map_or_else(|| self.supplier.palette(), |colour| vec![colour]);
        for turn in self.turns.clone() {
            self.stage[turn.id].plays.push(Playing { play, start: turn.own_start, takes, colours: colours.clone() });
            if play == Play::Pop {
                self.burst(turn.id, turn.start + takes * Playing::SWELLING);
            }
        }
    }

    /// It is gone at once, and what has gathered round it shrinks away.
    fn burst(&mut self, id: ThingId, time: f64) {
        for other in self.stage.ids() {
            let thing = &mut self.stage[other];
            let clings = thing.journeys.last().is_some_and(|last| last.host.carries && last.host.thing == Some(id));
            if other == id || clings && thing.shows(time + thing.epoch) {
                let preset = if other == id { Preset::None } else { Preset::Pop };
                thing.add_move(Move::preset(preset, true, None, 0).at(time + thing.epoch));
            }
        }
    }
}
