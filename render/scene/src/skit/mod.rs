//! A scene's characters: staged from its beats, and drawn at any moment.

mod portrait;
mod puppet;
mod sheet;
mod staging;
mod troupe;

use std::sync::Arc;

use kurbo::{Affine, Insets, Point, Rect, Vec2};
pub use portrait::Portraits;
pub use sheet::cast_sheet;
pub use staging::Call;
pub use troupe::Troupe;
use twe_cast::{Actor, Blocking, Shot};
use twe_display::{Node, Tag, scale_of};
use twe_motion::Track;
use twe_script::{AnchorPoint, Pivot, same_name};
use twe_stage::{Body, Moment, Placement, Plane, Stage, Thing};

struct Player {
    /// In the script's cast.
    member: usize,
    id: String,
    actor: Actor,
    head: Rect,
}

pub struct Skit {
    players: Vec<Player>,
    blocking: Blocking,
    /// From the stage to the canvas, before the camera.
    pub wide: Affine,
    /// What the camera does if it is left to follow the beats.
    pub shots: Vec<Shot>,
    /// A telling moment of each beat.
    pub moments: Vec<f64>,
    /// What jumps need above the heads.
    headroom: f64,
    /// Behind each of them, about their head.
    spotlight: Option<Node>,
}

/// A character's face on the canvas, which it may lie outside of.
#[derive(Debug, Clone)]
pub struct Face {
    pub id: String,
    /// From the brows to the chin.
    pub area: Rect,
    pub mouth: Rect,
    pub is_speaking: bool,
    pub is_walking: bool,
}

impl Face {
    /// With the forehead and the hair.
    pub fn head(&self) -> Rect {
        self.area + Insets::new(0.12, 0.5, 0.12, 0.0) * self.area.height()
    }
}

/// What a speech bubble keeps to, on the canvas.
pub struct Anchor {
    /// The top of the speaker's head.
    pub crown: Point,
    /// The top of the highest head.
    pub skyline: f64,
}

impl Skit {
    /// Those who are not in the wings, and where they are.
    fn present(&self, time: f64) -> impl Iterator<Item = (&Player, f64)> {
        self.players.iter().map(move |it| (it, it.actor.x(time))).filter(|(_, x)| self.blocking.shows(*x))
    }

    /// Puts each character on the stage as a thing that their id finds.
    pub fn take_stage(self: &Arc<Self>, stage: &mut Stage) {
        let mut order: Vec<_> = (0..self.players.len()).collect();
        // The shorter stand in front, so that nobody is hidden by someone who walks past.
        order.sort_by(|a, b| self.players[*a].head.y1.total_cmp(&self.players[*b].head.y1));
        let lights = order.iter().filter(|_| self.spotlight.is_some()).map(|who| (*who, true));
        for (who, is_light) in lights.chain(order.iter().map(|who| (*who, false))) {
            let mut thing = Thing::new(Arc::new(PlayerBody { skit: self.clone(), who, is_light }));
            thing.alias = (!is_light).then(|| self.players[who].id.clone());
            thing.plane = Plane::Cast;
            thing.pivot = Some(Pivot::Anchor(AnchorPoint::Bottom));
            stage.add(thing, None);
        }
    }

    /// `speaker` is an index into the script's cast.
    pub fn faces(&self, time: f64, stage: &Stage, speaker: Option<usize>) -> Vec<Face> {
        let face = |(Player { member, id, actor, .. }, x): (&Player, f64)| {
            let onto = (seen(stage, id, time) * self.wide).pre_translate(Vec2::new(x, 0.0));
            let twe_cast::Face { area, mouth } = actor.character.face(&actor.stance(time)).transformed(onto);
            Face {
                id: id.clone(),
                area,
                mouth,
                is_speaking: speaker == Some(*member),
                is_walking: actor.is_walking(time),
            }
        };
        self.present(time).map(face).collect()
    }

    /// From heads at rest, so that a bubble does not shake with them.
    /// It follows someone into the wings if they were on stage at `since`.
    pub fn anchor(&self, member: usize, since: f64, time: f64, stage: &Stage) -> Option<Anchor> {
        let (speaker, _) = self.present(since).chain(self.present(time)).find(|(it, _)| it.member == member)?;
        let x = speaker.actor.x(time);
        let view = stage.view(time);
        let crown = |player: &Player, x: f64| seen(stage, &player.id, time) * self.wide * Point::new(x, player.head.y0);
        let highest = self.players.iter().map(|it| crown(it, 0.0).y - self.headroom * scale_of(view * self.wide));
        Some(Anchor { crown: crown(speaker, x), skyline: highest.fold(f64::MAX, f64::min) })
    }

    /// A character's head and shoulders before the camera, where they stand at `time` or else first do.
    pub fn landmark(&self, id: &str, time: f64) -> Option<Rect> {
        let who = self.players.iter().position(|it| same_name(&it.id, id))?;
        let x = [time, 0.0].iter().chain(&self.moments).find_map(|time| self.blocking.mark(who, *time))?;
        let area = self.players[who].head + Insets::new(40.0, 0.0, 40.0, 110.0) + Vec2::new(x, 0.0);
        Some(self.wide.transform_rect_bbox(area))
    }
}

/// From where the skit has a character to where verbs and the camera show them.
fn seen(stage: &Stage, id: &str, time: f64) -> Affine {
    let thing = stage.roots(Plane::Cast).find(|thing| stage[*thing].alias.as_deref() == Some(id));
    stage.view(time) * thing.map_or(Affine::IDENTITY, |thing| stage.displacement(thing, time))
}

/// A character, or the light behind them, with the point between their feet at the origin.
struct PlayerBody {
    skit: Arc<Skit>,
    who: usize,
    is_light: bool,
}

impl Body for PlayerBody {
    fn placement(&self, time: f64, _: &Track<f64>) -> Placement {
        let player = &self.skit.players[self.who];
        let transform = self.skit.wide.pre_translate(Vec2::new(player.actor.x(time), 0.0));
        let half = player.head.x1.max(-player.head.x0);
        Placement { transform, area: Rect::new(-half, player.head.y0, half, 0.0) }
    }

    fn draw(&self, moment: &Moment<'_>, _: Vec<Node>) -> Node {
        /// Nobody reaches further than this to either side.
        const REACH: f64 = 400.0;
        let Player { actor, head, .. } = &self.skit.players[self.who];
        let is_seen =
            self.skit.blocking.shows(actor.x(moment.time)) && moment.seen.x0 < REACH && moment.seen.x1 > -REACH;
        match &self.skit.spotlight {
            _ if !is_seen => Vec::new().into(),
            Some(light) if self.is_light => light.clone().moved((0.0, head.y1 - 60.0)),
            _ => actor.character.draw(&actor.stance(moment.time)).tagged(Tag::Changing),
        }
    }
}
