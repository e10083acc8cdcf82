//! A scene's camera.

use kurbo::{Affine, Size};
use twe_script::{Camera as Keys, Easing, Length, Shot};

use crate::{
    builder::Builder,
    clock::Clock,
    curve::Curve,
    layers::{Landmark, landmark},
    skit::Skit,
};

/// The centre, the logarithm of the zoom (so that a zoom keeps its pace) and the angle.
pub struct Camera {
    curve: Curve<[f64; 4]>,
    canvas: Size,
}

impl Camera {
    /// Follows a skit's beats.
    pub fn directed(shots: &[twe_cast::Shot], canvas: Size) -> Option<Self> {
        let view = |shot: &twe_cast::Shot| [shot.centre.x, shot.centre.y, shot.zoom.ln(), 0.0];
        let keys = shots.windows(2).flat_map(|pair| {
            let (from, to) = (&pair[0], &pair[1]);
            [(Some(to.start), view(from), Easing::Linear), (Some(to.start + to.takes), view(to), Easing::IN_OUT)]
        });
        Some(Self { curve: Curve::new(keys.collect(), &(0.0..0.0))?, canvas })
    }

    pub fn new(
        keys: &Keys,
        clock: &Clock,
        life: f64,
        landmarks: &[Landmark],
        skit: Option<&Skit>,
        builder: &mut Builder<'_>,
    ) -> Option<Self> {
        let canvas = builder.canvas;
        let wide = [canvas.width / 2.0, canvas.height / 2.0, 0.0, 0.0];
        let shots = match keys {
            Keys::Wide => return None,
            Keys::Auto => {
                return Some(Self {
                    curve: Curve::between(wide, [wide[0], wide[1], 0.05, 0.0], 0.0..life, Easing::Linear),
                    canvas,
                });
            }
            Keys::Shots(shots) => shots,
        };
        let key = |shot: &Shot| {
            let time = shot.time.as_ref().and_then(|time| builder.accept(clock.seconds(time)));
            let found = shot.on.as_ref().map(|id| {
                let character = || skit?.landmark(id, time.unwrap_or(0.0));
                landmark(landmarks, id, &shot.at.key("on")).or_else(|error| {
                    let ids = skit.into_iter().flat_map(Skit::ids);
                    let near = twe_script::nearest(id, ids).map(|near| format!("did you mean `{near}`?"));
                    character().ok_or_else(|| Box::new(twe_script::Diagnostic { hint: near.or(error.hint), ..*error }))
                })
            });
            let subject = found.and_then(|found| builder.accept(found));
            let fitted = subject.map_or(1.0, |it| {
                (0.8 * canvas.width / it.width()).min(0.62 * canvas.height / it.height()).clamp(1.0, 2.5)
            });
            let centre = subject.map_or(canvas.to_rect().center(), |it| it.center());
            let value = shot.value.as_ref();
            let along =
                |given: Option<Length>, whole: f64, default: f64| given.map_or(default, |length| length.of(whole));
            let (x, y) = (
                along(shot.x.or(value.and_then(|it| it.x)), canvas.width, centre.x),
                along(shot.y.or(value.and_then(|it| it.y)), canvas.height, centre.y),
            );
            let zoom =
                shot.zoom.map(|it| *it).or(value.and_then(|it| it.zoom).map(|it| *it)).unwrap_or(fitted).max(0.05);
            (
                time,
                [x, y, zoom.ln(), shot.rotate.map_or(0.0, |it| it.to_radians())],
                shot.easing.unwrap_or(Easing::IN_OUT),
            )
        };
        let mut keys: Vec<_> = shots.iter().map(key).collect();
        // A first shot that is not at the start is reached from the wide view.
        if keys.len() == 1 || keys.first()?.0.is_some_and(|time| time > 0.0) {
            let arrival = keys[0].0.unwrap_or(life);
            keys[0].0 = Some(arrival);
            keys.insert(
                0,
                (Some(if shots[0].time.is_some() { (arrival - 1.0).max(0.0) } else { 0.0 }), wide, Easing::Linear),
            );
        }
        Some(Self { curve: Curve::new(keys, &(0.0..life))?, canvas })
    }

    /// `keeps_inside` stops the view at the canvas's edges, which a background picture ends at.
    pub fn at(&self, time: f64, keeps_inside: bool) -> Affine {
        let [x, y, zoom, angle] = self.curve.at(time);
        let inside = |at: f64, whole: f64| {
            if keeps_inside && zoom >= 0.0 {
                at.min(whole - whole / 2.0 / zoom.exp()).max(whole / 2.0 / zoom.exp())
            } else {
                at
            }
        };
        let centre = (-inside(x, self.canvas.width), -inside(y, self.canvas.height));
        Affine::translate(centre).then_scale(zoom.exp()).then_rotate(-angle).then_translate(self.canvas.to_vec2() / 2.0)
    }

    /// When it arrives at each shot.
    pub fn arrivals(&self) -> impl Iterator<Item = f64> {
        self.curve.times().skip(1)
    }

    /// Whether it shows anything but the whole canvas.
    pub fn is_close(&self, time: f64) -> bool {
        self.curve.at(time)[2] > 0.06 || self.curve.at(time)[3] != 0.0
    }
}
