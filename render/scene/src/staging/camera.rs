//! A scene's `camera` becomes shots.

use kurbo::{Point, Rect, Vec2};
use twe_motion::{Ease, spread};
use twe_script::{Camera as Keys, Easing, Length};
use twe_stage::{Camera, Framing, Plane, Shot, Stage, union};

use crate::{element::Site, load::builder::Builder, skit::Skit};

/// How far "auto" pushes in.
const PUSH: f64 = 1.051;
/// Seconds that the move to or from a thing takes, and that from the wide view to a first shot.
const MOVE: f64 = 1.1;
const OPENING_MOVE: f64 = 1.0;
/// The shares of the canvas's width and height that a thing fills, and the most that it is enlarged to do so.
const FILL: [f64; 2] = [0.8, 0.62];
const MAX_ZOOM: f64 = 2.5;
/// A thing that is followed is shown with more of what it moves through.
const MAX_FOLLOWING_ZOOM: f64 = 1.8;

fn still(framing: Framing) -> Shot {
    Shot { start: 0.0, takes: 0.0, ease: Ease::Smooth, framing, follows: None }
}

/// Follows a skit's beats.
pub fn directed(shots: &[twe_cast::Shot], stage: &Stage) -> Option<Camera> {
    let shot = |shot: &twe_cast::Shot| Shot {
        start: shot.start,
        takes: shot.takes,
        ease: Ease::Given(Easing::IN_OUT),
        ..still(Framing { centre: shot.centre, zoom: shot.zoom, angle: 0.0 })
    };
    let shots: Vec<_> = shots.iter().map(shot).collect();
    let mut camera = Camera::new(&shots, stage).filter(|_| shots.len() > 1)?;
    camera.leaves_layers = true;
    Some(camera)
}

pub fn scripted(
    keys: &Keys,
    stage: &Stage,
    skit: Option<&Skit>,
    site: &Site<'_>,
    builder: &mut Builder<'_>,
) -> Option<Camera> {
    let wide = Framing::wide(stage.canvas);
    let written = match keys {
        Keys::Wide => return None,
        Keys::Auto => {
            let push = Shot {
                takes: site.life.end,
                ease: Ease::Given(Easing::Linear),
                ..still(Framing { zoom: PUSH, ..wide })
            };
            return Camera::new(&[still(wide), push], stage);
        }
        Keys::Shots(shots) => shots,
    };
    let mut given: Vec<_> =
        written.iter().map(|shot| builder.accept(site.clock.seconds(shot.time.as_ref()?))).collect();
    let first = written.first()?;
    // A first shot that is not at the start is reached from the wide view.
    let opens_wide = given[0].map_or(written.len() == 1 && first.follow.is_none(), |time| {
        time > 0.0 || written.len() == 1 && first.follow.is_none()
    });
    given[0].get_or_insert(if opens_wide { site.life.end } else { 0.0 });
    let mut timed: Vec<_> = spread(given, &site.life).into_iter().zip(written).collect();
    timed.sort_by(|a, b| a.0.total_cmp(&b.0));

    let mut shots = Vec::from_iter(opens_wide.then(|| still(wide)));
    let mut before: Option<(f64, &twe_script::Shot)> = None;
    for (time, keys) in timed {
        let is_on_thing = |keys: &twe_script::Shot| keys.on.is_some() || keys.follow.is_some();
        let longest = time - before.map_or(0.0, |(time, _)| time);
        let natural = match before {
            _ if keys.time.is_none() => longest,
            None => OPENING_MOVE,
            Some((_, last)) if is_on_thing(last) || is_on_thing(keys) => MOVE,
            Some(_) => longest,
        };
        let takes = keys.duration.map_or(natural, |duration| duration.0).min(longest);
        let shot = aimed(keys, time, stage, skit, builder);
        shots.push(Shot {
            start: time - takes,
            takes,
            ease: Ease::Given(keys.easing.unwrap_or(Easing::IN_OUT)),
            ..shot
        });
        before = Some((time, keys));
    }
    Camera::new(&shots, stage)
}

/// What a shot shows on its arrival at `time`.
fn aimed(keys: &twe_script::Shot, time: f64, stage: &Stage, skit: Option<&Skit>, builder: &mut Builder<'_>) -> Shot {
    let canvas = stage.canvas;
    let things =
        keys.follow.as_ref().or(keys.on.as_ref()).and_then(|id| builder.accept(stage.find(id))).unwrap_or_default();
    let area = |id: &twe_stage::ThingId| {
        let portrait = skit
            .filter(|_| stage[*id].plane == Plane::Cast)
            .and_then(|skit| skit.landmark(stage[*id].alias.as_ref()?, time));
        portrait.unwrap_or_else(|| stage.bounds(*id, time))
    };
    let subject = union(things.iter().map(area));
    let most = if keys.follow.is_some() { MAX_FOLLOWING_ZOOM } else { MAX_ZOOM };
    let fitted = |area: Rect| {
        (FILL[0] * canvas.width / area.width()).min(FILL[1] * canvas.height / area.height()).clamp(1.0, most)
    };
    let value = keys.value.as_ref();
    let zoom = keys.zoom.map(|zoom| *zoom).or(value.and_then(|value| value.zoom).map(|zoom| *zoom));
    let zoom = zoom.or(subject.map(fitted)).unwrap_or(1.0).max(0.05);
    // A thing stands in the middle of what the captions and the heading leave.
    let aside = Vec2::new(0.0, canvas.height / 2.0 - stage.clear.center().y) / zoom;
    let centre = subject.map_or(canvas.to_rect().center(), |area| area.center() + aside);
    let along = |given: Option<Length>, whole: f64, default: f64| given.map_or(default, |length| length.of(whole));
    let centre = Point::new(
        along(keys.x.or(value.and_then(|value| value.x)), canvas.width, centre.x),
        along(keys.y.or(value.and_then(|value| value.y)), canvas.height, centre.y),
    );
    let framing = Framing { centre, zoom, angle: keys.rotate.map_or(0.0, |angle| angle.to_radians()) };
    Shot { follows: things.first().copied().filter(|_| keys.follow.is_some()), ..still(framing) }
}
