//! The keys that layers and parts share become a thing's life, moves and properties.

use std::{
    ops::{Deref, Range},
    sync::Arc,
};

use kurbo::{Affine, Rect};
use twe_motion::{Curve, Keyframe, Lerp};
use twe_script::{
    Angle, Animate, Arrangement, Code, Easing, FaceKeys, Factor, Formula, Inputs, Pixels, Place, Time, Track, Traits,
    Within,
};
use twe_stage::{Body, Holder, Move, Placement, Properties, Thing};

use super::{Site, label};
use crate::{layers::Content, load::builder::Builder};

/// The copies that are asked for.
#[derive(Clone)]
pub struct Crowd {
    pub count: usize,
    pub arrangement: Arrangement,
    pub within: Option<Within>,
}

/// A thing that is not on the stage yet, with what can only be settled once it is.
pub struct Seed {
    pub thing: Thing,
    pub children: Vec<Seed>,
    pub face: Option<FaceKeys>,
    pub crowd: Option<Crowd>,
    pub arrow: Option<Arc<dyn Content>>,
    /// Layout put it among its siblings.
    pub flows: bool,
    /// Its children close ranks while some of them are not there.
    pub makes_room: bool,
    /// Arrows go round it.
    pub is_obstacle: bool,
    /// The size of its box, where it draws one around what it holds.
    pub holder: Option<kurbo::Size>,
    /// For a drawing's page: the box that it may grow to fill, in its parent.
    pub may_fill: Option<Rect>,
}

impl Seed {
    pub fn new(body: Arc<dyn Body>) -> Self {
        let thing = Thing::new(body);
        Self {
            thing,
            children: Vec::new(),
            face: None,
            crowd: None,
            arrow: None,
            flows: false,
            makes_room: false,
            is_obstacle: false,
            holder: None,
            may_fill: None,
        }
    }

    /// One that only holds others, and fills `area`.
    pub fn holder(transform: Affine, area: Rect) -> Self {
        let mut seed = Self::new(Arc::new(Holder(Placement { transform, area })));
        seed.thing.role = twe_stage::Role::Container;
        seed
    }
}

/// Reads the times and tracks of one layer or part. Its site's life is its own.
pub struct Animator<'a, 'b> {
    pub builder: &'a mut Builder<'b>,
    pub site: &'a Site<'a>,
    pub traits: &'a Traits,
}

impl Animator<'_, '_> {
    pub fn seconds(&mut self, time: &Time) -> Option<f64> {
        self.builder.accept(self.site.clock.seconds(time))
    }

    /// The life that `start` and `end` give it within the site's. Without a `start` it waits for `delay`.
    pub fn life(&mut self, delay: f64, place: &Place) -> Range<f64> {
        let outer = &self.site.life;
        let [start, end] = [&self.traits.start, &self.traits.end].map(|time| self.seconds(time.as_ref()?));
        if let Some((start, end)) = start.zip(end).filter(|(start, end)| end <= start) {
            let error =
                place.key("end").error(Code::BadValue, format!("it ends at {end:.2} s, and starts at {start:.2} s"));
            self.builder.report::<()>(error.hint("`end` counts from the scene's start, as `start` does"));
        }
        start.unwrap_or(outer.start + delay).max(outer.start)..end.unwrap_or(outer.end).min(outer.end)
    }

    /// One of `animate`'s tracks.
    pub fn curve<T, U: Lerp>(
        &mut self,
        pick: fn(&Animate) -> &Option<Track<T>>,
        value: impl Fn(&T) -> U,
    ) -> Option<Curve<U>> {
        let keyframes = match pick(self.traits.animate.as_ref()?).as_ref()? {
            Track::Keyframes(keyframes) => keyframes,
            Track::Formula(formula) => return self.driven(formula),
        };
        let key = |key: &twe_script::Keyframe<T>| Keyframe {
            time: key.time.as_ref().and_then(|time| self.seconds(time)),
            value: value(&key.value),
            easing: key.easing.unwrap_or(Easing::Linear),
        };
        Curve::new(keyframes.iter().map(key).collect(), &self.site.life)
    }

    /// Tries the formula through its life. Where it gives no number, the first that it does give stands in.
    fn driven<U: Lerp>(&mut self, formula: &Formula) -> Option<Curve<U>> {
        const MOST_TRIES: f64 = 20_000.0;
        let life = self.site.life.clone();
        let length = (life.end - life.start).max(0.0);
        let copies = self.traits.count.map_or(self.site.copies, |count| count.0);
        let step = (1.0 / self.site.frame_rate).max(length * copies as f64 / MOST_TRIES);
        let moments = (0..=(length / step) as usize).map(|count| count as f64 * step);
        let tries = moments.flat_map(|seconds| {
            (0..copies).map(move |copy| Inputs {
                seconds,
                share: seconds / length.max(step),
                copy: copy as f64,
                copies: copies as f64,
            })
        });
        if let Some(failed) = tries.clone().find(|inputs| formula.value(inputs).is_none()) {
            let copy = if copies > 1 { format!(" and i = {}", failed.copy) } else { String::new() };
            let warning = formula
                .at
                .warning(Code::NoNumber, format!("this formula gives no number at t = {:.2}{copy}", failed.seconds));
            let warning = warning.hint(
                "it divides by zero, or takes the root or logarithm of a negative number; `max(x, 0.01)` avoids that",
            );
            if !self.traits.allow.contains(&Code::NoNumber) {
                self.builder.report::<()>(warning.seen(self.site.origin + life.start + failed.seconds, None));
            }
        }
        let otherwise = U::of_number(tries.into_iter().find_map(|inputs| formula.value(&inputs))?)?;
        Some(Curve::of_formula(formula.clone(), life, otherwise))
    }

    /// A number that is either animated or `fixed`.
    pub fn number<T: Deref<Target = f64>>(&mut self, fixed: T, pick: fn(&Animate) -> &Option<Track<T>>) -> Curve<f64> {
        self.curve(pick, |value| **value).unwrap_or_else(|| Curve::constant(*fixed))
    }

    /// All but its position, which layers and parts measure differently.
    pub fn properties(&mut self, scale: Factor<-100, 100>, rotate: Angle, opacity: f64) -> Properties {
        Properties {
            position: [None, None],
            shift: [
                self.number(Pixels(0.0), |keys| &keys.translate_x),
                self.number(Pixels(0.0), |keys| &keys.translate_y),
            ],
            stretch: [self.number(Factor(1.0), |keys| &keys.scale_x), self.number(Factor(1.0), |keys| &keys.scale_y)],
            scale: self.number(scale, |keys| &keys.scale),
            rotate: self.number(rotate, |keys| &keys.rotate),
            opacity: self.number(Factor(opacity), |keys| &keys.opacity),
        }
    }

    /// Gives a seed its life, these moves at the two ends of that, and its other traits.
    pub fn conduct(&mut self, seed: &mut Seed, enter: Option<Move>, exit: Option<Move>) {
        let Self { traits, site, .. } = *self;
        let life = site.life.clone();
        // In a life too short for both, they share it.
        let total: f64 = enter.iter().chain(&exit).map(|motion| motion.duration).sum();
        let squeeze = if exit.is_some() { ((life.end - life.start).max(0.0) / total).min(1.0) } else { 1.0 };
        let timed = |motion: Move| {
            let duration = motion.duration * squeeze;
            Move { duration, start: if motion.is_exit { life.end - duration } else { life.start }, ..motion }
        };
        let thing = &mut seed.thing;
        thing.moves = enter.into_iter().chain(exit).map(timed).collect();
        thing.life = life;
        thing.is_timed = traits.start.is_some();
        thing.pivot = traits.pivot;
        thing.idle = traits.idle;
        thing.light = traits.lit_by.clone().map(twe_stage::Light::new);
        // The video's first frame is its poster, so the labels in it have come already.
        let opens = self.site.origin == 0.0 && thing.life.start == 0.0;
        let entered = thing.life.start + enter.map_or(if opens { -1.0 } else { 0.0 }, |enter| enter.duration * 0.6);
        thing.labels.extend(traits.label.as_ref().and_then(|keys| label(keys, entered, site, self.builder)));
        seed.face = traits.face.clone();
        seed.crowd = traits.count.map(|count| Crowd {
            count: count.0,
            arrangement: traits.arrange.unwrap_or(Arrangement::Grid),
            within: traits.within.clone(),
        });
        if traits.count.is_none()
            && (traits.arrange.is_some() || traits.within.is_some())
            && !traits.at.keys().any(|key| key == "count")
        {
            let error =
                traits.at.error(Code::MissingKey, "`arrange` and `within` place copies, and `count` is missing");
            self.builder.report::<()>(error.hint("say how many copies there are"));
        }
    }
}
