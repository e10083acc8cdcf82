//! A scene's characters: staged from its beats, and drawn at any moment.

mod puppet;
mod sheet;
mod staging;
mod troupe;

use kurbo::{Affine, Insets, Point, Rect, Vec2};
pub use sheet::cast_sheet;
pub use staging::Call;
pub use troupe::Troupe;
use twe_cast::{Actor, Blocking, Shot};
use twe_display::{Node, Tag, scale_of};
use twe_script::same_name;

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

    /// `seen` is the part of the canvas that the camera shows.
    pub fn draw(&self, time: f64, seen: Rect) -> Node {
        /// Nobody reaches further than this to either side.
        const REACH: f64 = 400.0;
        let seen = self.wide.inverse().transform_rect_bbox(seen).inflate(REACH, 0.0);
        let mut present: Vec<_> = self.present(time).filter(|(_, x)| (seen.x0..seen.x1).contains(x)).collect();
        // The shorter stand in front, so that nobody is hidden by someone who walks past.
        present.sort_by(|a, b| a.0.head.y1.total_cmp(&b.0.head.y1));
        let draw =
            |(player, x): (&Player, f64)| player.actor.character.draw(&player.actor.stance(time)).moved((x, 0.0));
        let light = |(player, x): &(&Player, f64)| Some(self.spotlight.clone()?.moved((*x, player.head.y1 - 60.0)));
        let lights: Vec<_> = present.iter().filter_map(light).collect();
        Node::from(lights.into_iter().chain(present.into_iter().map(draw)).collect::<Vec<_>>())
            .transformed(self.wide)
            .tagged(Tag::Changing)
    }

    /// `speaker` is an index into the script's cast.
    pub fn faces(&self, time: f64, view: Affine, speaker: Option<usize>) -> Vec<Face> {
        let face = |(Player { member, id, actor, .. }, x): (&Player, f64)| {
            let onto = (view * self.wide).pre_translate(Vec2::new(x, 0.0));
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
    pub fn anchor(&self, member: usize, since: f64, time: f64, view: Affine) -> Option<Anchor> {
        let (speaker, _) = self.present(since).chain(self.present(time)).find(|(it, _)| it.member == member)?;
        let x = speaker.actor.x(time);
        let crown = |player: &Player, x: f64| view * self.wide * Point::new(x, player.head.y0);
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

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.players.iter().map(|it| it.id.as_str())
    }
}
