//! Finds where a face goes on any shape: in the largest circle that fits inside it.

use kurbo::{Affine, Point, Rect};
use peniko::Color;
use twe_cast::{Library, LooseFace};
use twe_display::{DisplayList, Node, contrast, luminance};
use twe_media::Bitmap;
use twe_motion::Dice;
use twe_script::{CharacterMood, Code, FaceKeys, Place};
use twe_stage::{Stage, ThingId};

use crate::load::builder::Builder;

/// The shape is painted this many pixels wide and high.
const SIDE: u32 = 48;
/// The width of a face, in radii of its circle.
const WIDTH: f64 = 1.5;
/// What a pixel's distance from the middle counts against it, so that a long shape has its face in the middle.
const CENTRING: f64 = 0.12;
/// The contrast between the dark and the light parts of a surface on which a face would be lost.
const BUSY: f32 = 4.0;
/// Of a shape that has no inside, and of a patch.
const PLAIN_SKIN: Color = Color::from_rgb8(0xf2, 0xe4, 0xd0);

/// Where a face fits, and the colour that it lies on.
struct Spot {
    area: Rect,
    skin: Color,
    /// What it lies on has so much detail that it needs a plain patch.
    is_busy: bool,
}

fn pixels() -> impl Iterator<Item = (u32, u32)> + Clone {
    (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| (x, y)))
}

fn centre((x, y): (u32, u32)) -> Point {
    Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5)
}

/// The solid colours in `area`, from dark to light.
fn colours(picture: &Bitmap, area: Rect) -> Vec<Color> {
    let inside = pixels().filter(|pixel| area.contains(centre(*pixel))).map(|(x, y)| picture.pixel(x, y));
    let mut solid: Vec<_> =
        inside.filter(|pixel| pixel[3] > 200).map(|[r, g, b, _]| Color::from_rgb8(r, g, b)).collect();
    solid.sort_by(|a, b| luminance(*a).total_cmp(&luminance(*b)));
    solid
}

/// The square of a face in the picture's pixels. `None` if nothing in it is solid and thick enough.
fn roomiest(picture: &Bitmap) -> Option<Rect> {
    let is_solid = |(x, y): (u32, u32)| x < SIDE && y < SIDE && picture.pixel(x, y)[3] > 200;
    let touches_solid = |(x, y): (u32, u32)| {
        [(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))].into_iter().any(is_solid)
    };
    let shore: Vec<_> = pixels().filter(|pixel| !is_solid(*pixel) && touches_solid(*pixel)).map(centre).collect();
    let whole = f64::from(SIDE);
    let middle = Point::new(whole / 2.0, whole / 2.0);
    let circle = |point: Point| {
        let to_edge = point.x.min(point.y).min(whole - point.x).min(whole - point.y);
        (point, shore.iter().map(|other| other.distance(point)).fold(to_edge, f64::min))
    };
    let merit = |(point, radius): &(Point, f64)| radius - CENTRING * point.distance(middle);
    let (point, radius) = pixels()
        .filter(|pixel| is_solid(*pixel))
        .map(centre)
        .map(circle)
        .max_by(|a, b| merit(a).total_cmp(&merit(b)))?;
    (radius > whole * 0.09).then(|| Rect::from_center_size(point, (radius * WIDTH, radius * WIDTH)))
}

/// `wanted` adjusts the square that the shape suggests.
fn spot(portrait: &Node, area: Rect, wanted: impl Fn(Rect) -> Rect) -> Spot {
    let onto: Affine = twe_vector::fit(area, Rect::new(0.0, 0.0, SIDE.into(), SIDE.into()));
    let list = DisplayList { width: SIDE, height: SIDE, root: portrait.clone().transformed(onto) };
    // A picture that cannot be painted is reported when it is.
    let picture = twe_paint::Backend::Cpu.painter().still(list).unwrap_or_else(|_| Bitmap::new(SIDE, SIDE));
    let side = area.size().min_side() * 0.6;
    let found = roomiest(&picture).map(|square| twe_stage::inverse(onto).transform_rect_bbox(square));
    let square = wanted(found.unwrap_or(Rect::from_center_size(area.center(), (side, side))));
    let colours = colours(&picture, onto.transform_rect_bbox(square));
    let [dark, middle, light] =
        [1, 3, 5].map(|sixths| colours.get(colours.len() * sixths / 6).copied().unwrap_or(PLAIN_SKIN));
    let is_busy = contrast(dark, light) > BUSY;
    Spot { area: square, skin: if is_busy { PLAIN_SKIN } else { middle }, is_busy }
}

fn face(spot: Spot, mood: CharacterMood, place: &Place, builder: &mut Builder<'_>) -> Option<LooseFace> {
    let library = builder.check(Library::get(), Code::BadFile, place)?;
    let face = LooseFace::new(library, spot.area, spot.skin, mood, Dice::new(0));
    Some(if spot.is_busy { face.on_patch() } else { face })
}

/// For a thing that looks like `portrait`, and fills `area`.
pub fn fitted(
    portrait: &Node,
    area: Rect,
    mood: CharacterMood,
    place: &Place,
    builder: &mut Builder<'_>,
) -> Option<LooseFace> {
    face(spot(portrait, area, |square| square), mood, place, builder)
}

/// The face that a thing's keys give it.
pub fn given(stage: &Stage, id: ThingId, keys: &FaceKeys, builder: &mut Builder<'_>) -> Option<LooseFace> {
    let time = stage[id].settles();
    let wanted = |square: Rect| {
        let centre = Point::new(keys.x.map_or(square.center().x, |x| *x), keys.y.map_or(square.center().y, |y| *y));
        let side = keys.size.map_or(square.width(), |size| *size);
        Rect::from_center_size(centre, (side, side))
    };
    let spot = spot(&stage.pose(time).portrait(id), stage[id].placement(time).area, wanted);
    Some(face(spot, keys.mood, &keys.at, builder)?.with_dice(Dice::new(&stage[id].name)))
}
