//! The camera of a skit: the wide view, and the shots that follow the beats.
//!
//! Every shot holds its subject's head clear of the captions, and has each other face wholly in or wholly out.

use std::ops::Range;

use kurbo::{Affine, Insets, Point, Rect, Size, Vec2};
use twe_motion::Lerp;

use crate::{Actor, Beat, Blocking, headroom};

/// Room beside the outermost marks, for arms.
const ELBOW_ROOM: f64 = 270.0;
/// How far a head strays from its place at rest, by leaning, slumping and talking.
const STRAY: Insets = Insets::new(34.0, 22.0, 34.0, 66.0);
/// From the middle of a head to just past its cheek, as it leans.
const HALF_FACE: f64 = 150.0;
/// Seconds. The first is how long a scene stays wide.
const OPENING: f64 = 1.4;
const MOVE: f64 = 0.65;
const SHORTEST_SHOT: f64 = 0.55;

/// Where on the canvas the cast may be.
pub struct Frame {
    pub canvas: Size,
    /// For the whole line of characters. They stand on its lower edge.
    pub area: Rect,
    /// For faces: what captions and titles leave.
    pub clear: Rect,
    /// The largest that a stage unit shows in the wide view.
    pub scale: f64,
    /// How far a shot may move in.
    pub zoom: f64,
}

/// A frame, and a cast in it.
pub struct Framing<'a> {
    pub frame: &'a Frame,
    pub blocking: &'a Blocking,
    /// Each character's, at rest.
    pub heads: &'a [Rect],
}

/// A view of the canvas.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shot {
    pub start: f64,
    /// Seconds that the camera takes to get there: 0 for a cut.
    pub takes: f64,
    pub centre: Point,
    pub zoom: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Everyone,
    /// With room for their hands.
    Body(usize),
    Face(usize),
}

impl Framing<'_> {
    /// From the stage to the canvas, in the view that shows everyone.
    pub fn wide(&self, beats: &[Beat<'_>]) -> Affine {
        let (Frame { area, clear, scale, .. }, span) = (self.frame, &self.blocking.span);
        let heads = self.heads.iter().map(|head| *head + STRAY).reduce(|a, b| a.union(b)).unwrap_or_default();
        let (top, chin) = (heads.y0 - headroom(beats), heads.y1);
        let width = span.end - span.start + 2.0 * ELBOW_ROOM.max(heads.x1).max(-heads.x0);
        let ceiling = area.y0.max(clear.y0);
        let fits = [area.width() / width, (area.y1 - ceiling) / -top, (clear.y1 - ceiling) / (chin - top)];
        let scale = fits.into_iter().fold(*scale, f64::min).max(scale * 0.1);
        let floor = area.y1.min(clear.y1 - chin * scale);
        Affine::scale(scale).then_translate(Vec2::new(area.center().x - (span.start + span.end) / 2.0 * scale, floor))
    }

    /// Whether a shot holds all of someone's head. Who is off stage cannot be missed.
    fn holds(&self, shot: &Shot, who: usize, time: f64, wide: Affine) -> bool {
        let seen = Rect::from_center_size(shot.centre, self.frame.canvas / shot.zoom);
        let head = |x: f64| wide.transform_rect_bbox(self.heads[who] + Vec2::new(x, 0.0));
        self.blocking.mark(who, time).is_none_or(|x| seen.contains_rect(head(x)))
    }

    /// The centre and zoom of the best shot of someone, if there is one closer than the wide view. `body` is what
    /// must show from side to side, and down to where it should.
    fn shot(&self, who: usize, body: Rect, time: f64, wide: Affine) -> Option<(Point, f64)> {
        let Frame { canvas, clear, zoom: closest, .. } = *self.frame;
        let on_canvas = |who: usize, area: Rect| {
            Some(wide.transform_rect_bbox(area + Vec2::new(self.blocking.mark(who, time)?, 0.0)))
        };
        // Of each head: all of it, and the part that may not peep in at the edge as hair and ears may.
        let parts = |(who, head): (usize, &Rect)| {
            let face = Rect { x0: head.x0.max(-HALF_FACE), x1: head.x1.min(HALF_FACE), ..*head };
            on_canvas(who, *head + STRAY).zip(on_canvas(who, face))
        };
        let heads: Vec<_> = self.heads.iter().enumerate().filter_map(parts).collect();
        let (head, body) = (on_canvas(who, self.heads[who] + STRAY)?, on_canvas(who, body)?);
        let best = (canvas.width / body.width() * 0.96).min((canvas.height - clear.y0) / body.height()).min(closest);

        let cost = |(step, across, down): (i32, i32, i32)| {
            let zoom = (best * 1.05_f64.powi(step)).min(closest);
            let half = canvas.to_vec2() / (2.0 * zoom);
            // The eyes sit on the upper third, or as near to it as the top of the head allows.
            let top = (head.center().y - half.y * 0.76).min(body.y0 - clear.y0 / zoom);
            let aim = Point::new(head.center().x, top + half.y);
            let moved = aim + Vec2::new(f64::from(across) * half.x * 0.04, f64::from(down) * half.y * 0.07);
            let inside = |at: f64, half: f64, whole: f64| at.max(half).min(whole - half);
            let centre = Point::new(inside(moved.x, half.x, canvas.width), inside(moved.y, half.y, canvas.height));
            let seen = Rect::from_center_size(centre, (half * 2.0).to_size());
            let room = clear.scale_from_origin(1.0 / zoom) + seen.origin().to_vec2();
            let shows_body = seen.x0 <= body.x0.max(0.0) + 0.5 && seen.x1 >= body.x1.min(canvas.width) - 0.5;
            if zoom <= 1.1 || !shows_body || !room.contains_rect(head) {
                return None;
            }
            let (mut group, mut peeping) = (head, 0.0);
            for (whole, face) in &heads {
                match () {
                    () if room.contains_rect(*whole) => group = group.union(*whole),
                    () if seen.overlaps(*face) => return None,
                    () => peeping += seen.intersect(*whole).width() / whole.width(),
                }
            }
            let middle = aim.x.lerp(group.center().x, 0.8);
            let off = ((centre.x - middle) / half.x).powi(2) + ((centre.y - aim.y) / half.y).powi(2);
            Some((off * 1.5 + (zoom / best).ln().abs() * if step > 0 { 1.6 } else { 1.0 } + peeping, centre, zoom))
        };
        let tries = (-20..=6).flat_map(|step| (-16..=16).flat_map(move |x| (-7..=3).map(move |y| (step, x, y))));
        tries.filter_map(cost).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, centre, zoom)| (centre, zoom))
    }

    fn frame_subject(
        &self,
        subject: Subject,
        time: &Range<f64>,
        actors: &[Actor],
        wide: Affine,
    ) -> Option<(Point, f64)> {
        let (Subject::Body(who) | Subject::Face(who)) = subject else { return None };
        let head = self.heads[who] + Insets::new(40.0, 50.0, 40.0, 0.0);
        let body = if subject == Subject::Face(who) {
            Rect { y1: head.y1 + 90.0, ..head }
        } else {
            let reach = actors[who].reach(time);
            Rect::new(head.x0.min(reach.x0), head.y0, head.x1.max(reach.x1), head.y1 + 250.0)
        };
        self.shot(who, body, time.start, wide)
    }
}

/// What each stretch of a scene is about, and whether the camera cuts to it.
fn subjects(beats: &[Beat<'_>], blocking: &Blocking) -> Vec<(Range<f64>, Subject, bool)> {
    let (mut all, mut singles) = (Vec::new(), 0);
    for (index, beat) in beats.iter().enumerate() {
        let Range { start, end } = beat.time;
        let there = |beat: &Beat<'_>| beat.who.filter(|who| blocking.mark(*who, start).is_some());
        let is_reaction = beat.line.is_none() && (beat.mood.is_some() || beat.gesture.is_some());
        let (subject, cuts) = match there(beat) {
            // Feet must be seen, so the camera is wide before anyone moves.
            _ if beat.action.is_some() => (Subject::Everyone, true),
            Some(who) if is_reaction && beat.gesture.is_none() && beat.holds.is_none() => (Subject::Face(who), true),
            // Now and then the viewer is reminded of who stands where.
            Some(_) if singles >= 4 && end - start > 1.5 && !is_reaction => (Subject::Everyone, false),
            Some(who) => (Subject::Body(who), is_reaction),
            None if beat.has_sound || beat.line.is_some() || beat.who.is_some() => (Subject::Everyone, true),
            // A pause hangs on the face of whoever has to answer.
            None => match beats.get(index + 1).filter(|next| next.action.is_none()).and_then(there) {
                Some(next) => (Subject::Face(next), true),
                None => continue,
            },
        };
        let is_worth_a_shot = if start < OPENING { end > OPENING + 1.6 } else { end - start >= SHORTEST_SHOT };
        if is_worth_a_shot {
            all.push((start.max(OPENING)..end, subject, cuts && start >= OPENING));
            singles = if subject == Subject::Everyone { 0 } else { singles + 1 };
        }
    }
    all
}

/// The shots of a scene, which opens on the wide view.
pub fn direct(framing: &Framing<'_>, actors: &[Actor], beats: &[Beat<'_>]) -> Vec<Shot> {
    let wide = framing.wide(beats);
    let opening = Shot { start: 0.0, takes: 0.0, centre: framing.frame.canvas.to_rect().center(), zoom: 1.0 };
    let mut shots = vec![opening];
    for (time, subject, cuts) in subjects(beats, framing.blocking) {
        let (centre, zoom) = framing.frame_subject(subject, &time, actors, wide).unwrap_or((opening.centre, 1.0));
        let last = shots[shots.len() - 1];
        let (way, growth) = ((centre - last.centre).length() * zoom.min(last.zoom), (zoom / last.zoom).ln().abs());
        let is_near = way < framing.frame.canvas.width * 0.3;
        if way < 1.0 && growth < 0.01 {
            continue;
        }
        // A cut between like views would jump, and a pan from one close-up to another would sweep over faces.
        let moves = is_near && growth < 0.2 || !cuts && (is_near || last.zoom == 1.0 || zoom == 1.0);
        // Nobody starts to speak from outside the frame while the camera is on its way.
        let speaker = beats.iter().rfind(|beat| beat.time.start <= time.start).and_then(|beat| beat.line.and(beat.who));
        let takes =
            if moves && speaker.is_none_or(|who| framing.holds(&last, who, time.start, wide)) { MOVE } else { 0.0 };
        // A move is nearly over when its line begins. One out to a walk is wholly over.
        let start = time.start - takes * if cuts && zoom == 1.0 { 1.0 } else { 0.55 };
        shots.push(Shot { start: start.max(last.start + last.takes), takes, centre, zoom });
    }
    shots
}
