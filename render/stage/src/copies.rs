//! Seeded copies of a thing, and where they stand.

use std::f64::consts::{FRAC_PI_2, TAU};

use kurbo::{Affine, Point, Rect, Shape, Size, Vec2};
use twe_motion::Dice;
use twe_script::Arrangement;

use crate::{Stage, Thing, ThingId, about, geometry::reach};

/// From one copy's centre to the next's, in sizes of the thing.
const PITCH: f64 = 1.25;
/// Seconds between the entrances of two copies, and of the first and the last.
const CASCADE: f64 = 0.07;
const LONGEST_CASCADE: f64 = 1.0;

/// Its areas are in the coordinates of the thing's parent.
#[derive(Debug, Clone, Copy)]
pub struct Copies {
    pub count: usize,
    pub arrangement: Arrangement,
    /// What they fill. Without it they gather round the original.
    pub within: Option<Rect>,
    /// Only the ellipse in `within` is filled.
    pub is_round: bool,
    /// What they keep inside of.
    pub limit: Rect,
}

/// The centres of the copies, and the scale that they need to fit.
struct Formation {
    centres: Vec<Point>,
    scale: f64,
}

impl Copies {
    fn columns(&self, room: Size, size: Size) -> usize {
        let scale = |columns: usize| {
            (room.width / size.width / columns as f64)
                .min(room.height / size.height / self.count.div_ceil(columns) as f64)
        };
        // A full last row is worth a little size.
        let merit = |columns: usize| scale(columns) * if self.count.is_multiple_of(columns) { 1.15 } else { 1.0 };
        match self.arrangement {
            Arrangement::Row => self.count,
            _ => (1..=self.count).max_by(|a, b| merit(*a).total_cmp(&merit(*b))).unwrap_or(1),
        }
    }

    /// The area that they take round the original, as far as the limit allows.
    fn natural_area(&self, original: Rect) -> Rect {
        let pitch = original.size() * PITCH;
        let wanted = match self.arrangement {
            Arrangement::Scatter => return self.limit,
            Arrangement::Ring => {
                let diameter = pitch.max_side() * (self.count as f64 * 2.0 / TAU).max(1.2) + original.size().max_side();
                Size::new(1.0, 1.0) * diameter.min(self.limit.size().min_side())
            }
            Arrangement::Grid | Arrangement::Row => {
                let columns = self.columns(Size::new(1.3, 1.0), pitch);
                Size::new(pitch.width * columns as f64, pitch.height * self.count.div_ceil(columns) as f64)
            }
        };
        let size = wanted.min(self.limit.size());
        let centres = self.limit.inflate(-size.width / 2.0, -size.height / 2.0);
        let centre = Point::new(
            original.center().x.min(centres.x1).max(centres.x0),
            original.center().y.min(centres.y1).max(centres.y0),
        );
        Rect::from_center_size(centre, size)
    }

    fn formation(&self, original: Rect, dice: Dice) -> Formation {
        let size = original.size().max(Size::new(1e-3, 1e-3));
        let area = self.within.unwrap_or_else(|| self.natural_area(original));
        match self.arrangement {
            Arrangement::Grid | Arrangement::Row => {
                self.grid(if self.is_round { area.inset(-area.size().min_side() * 0.14) } else { area }, size)
            }
            Arrangement::Ring => self.ring(area, size),
            Arrangement::Scatter => self.scatter(area, size, dice),
        }
    }

    fn grid(&self, area: Rect, size: Size) -> Formation {
        let columns = self.columns(area.size(), size);
        let rows = self.count.div_ceil(columns);
        let cell = Size::new(area.width() / columns as f64, area.height() / rows as f64);
        let centre = |index: usize| {
            let row = index / columns;
            let lacking = columns - (self.count - row * columns).min(columns);
            let column = (index % columns) as f64 + lacking as f64 / 2.0;
            area.origin() + Vec2::new((column + 0.5) * cell.width, (row as f64 + 0.5) * cell.height)
        };
        let scale = (cell.width / size.width).min(cell.height / size.height) / 1.1;
        Formation { centres: (0..self.count).map(centre).collect(), scale: scale.min(1.0) }
    }

    /// On the edge of a round thing, and just inside that of an area.
    fn ring(&self, area: Rect, size: Size) -> Formation {
        let inset = if self.is_round { 0.0 } else { size.max_side().min(area.size().min_side() / 3.0) };
        let radii = match self.is_round {
            true => area.size().to_vec2() / 2.0,
            false => Vec2::splat((area.size().min_side() - inset) / 2.0),
        };
        let centre = |index: usize| {
            let way = Vec2::from_angle(index as f64 / self.count as f64 * TAU - FRAC_PI_2);
            area.center() + Vec2::new(way.x * radii.x, way.y * radii.y)
        };
        let spacing = (radii.x + radii.y) / 2.0 * TAU / self.count as f64;
        Formation { centres: (0..self.count).map(centre).collect(), scale: (spacing / size.max_side() / 1.1).min(1.0) }
    }

    /// Each takes the loneliest of a few random places (Mitchell's best candidate).
    fn scatter(&self, area: Rect, size: Size, dice: Dice) -> Formation {
        const TRIES: usize = 12;
        let scale = (area.area() / (self.count as f64 * size.area() * 2.4)).sqrt().min(1.0);
        let radii = ((area.size() - size * scale) / 2.0).max(Size::ZERO);
        let mut centres: Vec<Point> = Vec::new();
        for index in 0..self.count {
            let candidate = |attempt: usize| {
                let [first, second] = ["first", "second"].map(|which| dice.roll((which, index, attempt)));
                let unit = if self.is_round {
                    Vec2::from_angle(first * TAU) * second.sqrt()
                } else {
                    Vec2::new(first, second) * 2.0 - Vec2::splat(1.0)
                };
                let point = area.center() + Vec2::new(unit.x * radii.width, unit.y * radii.height);
                (point, centres.iter().map(|other| other.distance_squared(point)).fold(f64::MAX, f64::min))
            };
            let loneliest = (0..TRIES).map(candidate).max_by(|(_, a), (_, b)| a.total_cmp(b));
            centres.extend(loneliest.map(|(point, _)| point));
        }
        Formation { centres, scale }
    }
}

impl Thing {
    fn number(&mut self, copy: usize, copies: usize) {
        self.copy = Some(copy);
        self.dice = Dice::new((&self.name, copy));
        self.face = self.face.take().map(|face| face.with_dice(self.dice));
        self.body = self.body.numbered(copy, copies).unwrap_or_else(|| self.body.clone());
        let properties = &mut self.properties;
        properties.position.iter_mut().flatten().for_each(|axis| axis.curve.number(copy, copies));
        let others = [&mut properties.scale, &mut properties.rotate, &mut properties.opacity];
        let curves = properties.shift.iter_mut().chain(&mut properties.stretch).chain(others);
        curves.for_each(|curve| curve.number(copy, copies));
        // One label names them all.
        if copy > 0 {
            self.labels.clear();
        }
    }
}

impl Stage {
    /// Adds a copy of a thing and all below it, from any stage, and gives each original with its copy.
    pub(crate) fn graft(&mut self, family: Vec<(ThingId, Thing)>, parent: Option<ThingId>) -> Vec<(ThingId, ThingId)> {
        let mut pairs: Vec<(ThingId, ThingId)> = Vec::new();
        let mut copies = std::collections::HashMap::new();
        for (id, thing) in family {
            let holder = thing.parent.and_then(|old| copies.get(&old).copied()).or(parent);
            let copy = self.add(thing, holder);
            copies.insert(id, copy);
            pairs.push((id, copy));
        }
        pairs
    }

    pub(crate) fn family_of(&self, id: ThingId) -> Vec<(ThingId, Thing)> {
        self.family(id).into_iter().map(|member| (member, self[member].clone())).collect()
    }

    /// Whether a thing leaves the corners of its box empty.
    pub fn is_round(&self, id: ThingId) -> bool {
        /// An ellipse fills 0.785 of its box.
        const SQUARISH: f64 = 0.88;
        let line = self.pose(0.0).line(id);
        line.is_none_or(|line| line.area().abs() < line.bounding_box().area() * SQUARISH)
    }

    /// Makes a thing the first of several copies.
    pub fn multiply(&mut self, id: ThingId, copies: Copies) {
        let placement = self[id].placement(0.0);
        let original = reach(placement.transform, placement.area);
        let Formation { centres, scale } = copies.formation(original, self[id].dice);
        let family = self.family_of(id);
        let mut previous = id;
        for (index, centre) in centres.into_iter().enumerate() {
            let own = if index == 0 { id } else { self.graft(family.clone(), self[id].parent)[0].1 };
            if index > 0 {
                self.put_after(own, Some(previous));
            }
            previous = own;
            // Copies within the copies keep their own numbers.
            for member in self.family(own) {
                if self[member].copy.is_none() {
                    self[member].number(index, copies.count);
                }
            }
            let delay = index as f64 * CASCADE.min(LONGEST_CASCADE / copies.count as f64);
            let thing = &mut self[own];
            thing.arranged = about(original.center(), Affine::scale(scale)).then_translate(centre - original.center());
            thing.moves.iter_mut().filter(|motion| !motion.is_exit).for_each(|motion| motion.start += delay);
        }
    }
}
