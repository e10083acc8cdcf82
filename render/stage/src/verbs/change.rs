//! `set`, `enter` and `exit`.

use twe_motion::Ease;
use twe_script::{Changes, Code, Motion};

use super::{Director, Turn, timing};
use crate::{Edit, Move, ink::Target, thing::Revision};

impl Director<'_> {
    pub(super) fn come_and_go(&mut self) {
        const LETTERS: usize = 30;
        let timed = |motion: &Motion, is_exit: bool| {
            let own = Move::new(motion, is_exit, LETTERS);
            Move { duration: self.takes(own.duration), easing: self.event.easing.unwrap_or(own.easing), ..own }
        };
        let enter = self.event.enter.as_ref().map(|motion| timed(motion, false));
        let exit = self.event.exit.as_ref().map(|motion| timed(motion, true));
        // With another verb, a thing goes out as that ends.
        let wait = exit.map_or(0.0, |exit| (timing::seconds_of(self.event) - exit.duration).max(0.0));
        for turn in &self.turns {
            let thing = &mut self.stage[turn.id];
            enter.inspect(|enter| thing.bring_in(enter.at(turn.own_start)));
            exit.inspect(|exit| thing.add_move(exit.at(turn.own_start + wait)));
        }
    }

    pub(super) fn set(&mut self) {
        let Some(changes) = &self.event.set else { return };
        // Beside a journey, a change lasts as long as that does.
        let takes = self.takes(if self.event.move_to.is_some() { timing::MOVE } else { timing::SET });
        for (index, turn) in self.turns.clone().into_iter().enumerate() {
            self.set_numbers(changes, turn, takes);
            self.set_colours(changes, turn, takes);
            self.set_body(changes, turn, takes);
            self.set_face(changes, turn);
            // One label names all the copies.
            if index == 0 || self.stage[turn.id].copy.is_none() {
                self.set_label(changes, turn);
            }
        }
    }

    fn lacks(&mut self, changes: &Changes, key: &str, hint: &str) {
        let message = format!("`{}` has no `{key}` to set", self.event.id.0[0].name);
        self.supplier.report(changes.at.key(key).error(Code::BadValue, message).hint(hint));
    }

    fn set_numbers(&mut self, changes: &Changes, turn: Turn, takes: f64) {
        let lively = self.ease(Ease::Settling);
        let even = self.ease(Ease::Smooth);
        let thing = &mut self.stage[turn.id];
        let [across, down] = &mut thing.properties.stretch;
        let numbers = [
            (&mut thing.properties.scale, changes.scale.map(|scale| *scale)),
            (across, changes.scale_x.map(|scale| *scale)),
            (down, changes.scale_y.map(|scale| *scale)),
            (&mut thing.properties.rotate, changes.rotate.map(|angle| *angle)),
        ];
        for (curve, value) in numbers {
            // An overshoot past nothing would show the thing inside out.
            value.inspect(|value| {
                curve.change(turn.own_start, takes, *value, if *value == 0.0 { even } else { lively })
            });
        }
        changes.opacity.inspect(|opacity| thing.properties.opacity.change(turn.own_start, takes, **opacity, even));
        match changes.value {
            Some(value) if thing.body.has_value() => thing.value.add(turn.own_start, takes, value, even),
            Some(_) => self.lacks(
                changes,
                "value",
                "counters, progress bars and a chart's bars have one; for other text, set `text`",
            ),
            None => {}
        }
    }

    fn set_colours(&mut self, changes: &Changes, turn: Turn, takes: f64) {
        let ease = self.ease(Ease::Smooth);
        for (target, colour) in
            [(Target::Fill, changes.fill), (Target::Stroke, changes.stroke), (Target::Text, changes.color)]
        {
            if let Some(colour) = colour.map(|colour| self.supplier.colour(colour)) {
                self.stage[turn.id].tints.change(target, turn.own_start, takes, colour, ease);
            }
        }
    }

    fn set_body(&mut self, changes: &Changes, turn: Turn, takes: f64) {
        let edits = [
            (
                "text",
                changes.text.as_ref().map(Edit::Text),
                "name a text, a list's item or an SVG `<text>`; or set `label`",
            ),
            ("d", changes.d.as_deref().map(Edit::Outline), "name a `path` layer or one SVG shape"),
        ];
        for (key, edit, hint) in edits {
            let Some(edit) = edit else { continue };
            // A card or a group passes the edit to the first thing in it that can take it.
            let family = self.stage.family(turn.id);
            let mut leaves = family.iter().filter(|id| self.stage[**id].children.is_empty());
            let edited = leaves.find_map(|id| Some((*id, self.stage[*id].body_at(turn.own_start).edited(edit)?)));
            match edited {
                Some((id, Ok(body))) => self.stage[id].revisions.push(Revision { start: turn.own_start, takes, body }),
                Some((_, Err(message))) => self.supplier.report(changes.at.key(key).error(Code::BadValue, message)),
                None => self.lacks(changes, key, hint),
            }
        }
    }

    fn set_face(&mut self, changes: &Changes, turn: Turn) {
        let Some(mood) = changes.face else { return };
        let family = self.stage.family(turn.id);
        if let Some(owner) = family.into_iter().find(|id| self.stage[*id].face.is_some()) {
            return self.stage[owner].face.iter_mut().for_each(|face| face.change(turn.own_start, mood));
        }
        let area = self.stage[turn.id].placement(turn.own_start).area;
        let portrait = self.stage.pose(turn.start).portrait(turn.id);
        let face = self.supplier.face(&portrait, area, mood, &changes.at.key("face"));
        let thing = &mut self.stage[turn.id];
        thing.face = face.map(|face| face.with_dice(thing.dice).appearing(turn.own_start));
    }

    fn set_label(&mut self, changes: &Changes, turn: Turn) {
        let Some(keys) = &changes.label else { return };
        let fresh = (!keys.text.text.trim().is_empty()).then(|| self.supplier.label(keys, turn.start)).flatten();
        let thing = &mut self.stage[turn.id];
        thing.labels.iter_mut().for_each(|label| label.life.end = label.life.end.min(turn.own_start));
        if let Some(mut label) = fresh.map(|label| label.after(thing.labels.last())) {
            label.life = label.life.start + thing.epoch..label.life.end + thing.epoch;
            thing.labels.push(label);
        }
    }
}
