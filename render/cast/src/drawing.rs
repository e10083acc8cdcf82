//! Reads the parts that characters are made of. `assets/cast/README.md` describes the format.

use std::{collections::HashMap, str::FromStr};

use kurbo::{Affine, BezPath, Ellipse, ParamCurve, ParamCurveArclen, PathEl, Point, Rect, Shape as _};
use resvg::usvg::roxmltree::{Document, Node};

use crate::palette::Swatch;

/// What a shape is fixed to. The head's layers are in their order from back to front.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Tail,
    Foot,
    Body,
    Mark,
    Back,
    Ears,
    Skull,
    Nose,
    Hair,
    Glasses,
    Hat,
}

impl FromStr for Layer {
    type Err = ();

    fn from_str(name: &str) -> Result<Self, ()> {
        use Layer::*;
        let all = [Tail, Foot, Body, Mark, Back, Ears, Skull, Nose, Hair, Glasses, Hat];
        all.into_iter().find(|layer| format!("{layer:?}").eq_ignore_ascii_case(name)).ok_or(())
    }
}

#[derive(Debug, Clone)]
pub struct Shape {
    pub path: BezPath,
    pub layer: Layer,
    pub fill: Option<Swatch>,
    pub stroke: Option<(Swatch, f64)>,
    pub opacity: f32,
    /// The width of the shadow along its lower right.
    pub shade: f64,
    /// How much it bends with a turn, as if drawn on a ball, and how much it slides as a whole.
    pub depth: f64,
    pub shift: f64,
    /// The point that it hangs from, and how freely.
    pub swing: Option<(Point, f64)>,
    /// Clipped to it.
    pub inside: Vec<Shape>,
}

impl Shape {
    fn mirrored(&self) -> Self {
        Self {
            path: Affine::FLIP_X * &self.path,
            swing: self.swing.map(|(pivot, gain)| (Affine::FLIP_X * pivot, gain)),
            inside: self.inside.iter().map(Self::mirrored).collect(),
            ..*self
        }
    }
}

/// How much of an arm or a leg an outfit covers, and in what.
#[derive(Debug, Clone, Copy, Default)]
pub struct Cloth {
    pub share: f64,
    pub colour: Option<Swatch>,
    pub cuff: Option<Swatch>,
}

#[derive(Debug, Clone, Default)]
pub struct Part {
    pub shapes: Vec<Shape>,
    pub sleeves: Cloth,
    pub legs: Cloth,
    /// The height above which it hides hair.
    pub covers: Option<f64>,
}

pub fn read_parts(xml: &str) -> Result<HashMap<String, Part>, String> {
    let document = Document::parse(xml).map_err(|error| error.to_string())?;
    let part = |node: Node<'_, '_>| {
        let cloth = |share, colour, cuff| {
            let share = own(node, share)?.unwrap_or(0.0);
            Ok::<_, String>(Cloth { share, colour: own(node, colour)?, cuff: own(node, cuff)? })
        };
        let (sleeves, legs) = (cloth("sleeve", "sleeves", "cuffs")?, cloth("leg", "legs", "hems")?);
        let part = Part { shapes: children(node)?, sleeves, legs, covers: own(node, "covers")? };
        Ok((own(node, "name")?.unwrap_or_default(), part))
    };
    document.root_element().children().filter(|node| node.has_tag_name("part")).map(part).collect()
}

fn own<T: FromStr>(node: Node<'_, '_>, name: &str) -> Result<Option<T>, String> {
    let parse = |text: &str| text.parse().map_err(|_| format!("cannot read {name}=\"{text}\""));
    node.attribute(name).map(parse).transpose()
}

/// From the first of `nodes` that has it.
fn inherited<'a, T: FromStr>(mut nodes: impl Iterator<Item = Node<'a, 'a>>, name: &str) -> Result<Option<T>, String> {
    nodes.find(|node| node.has_attribute(name)).map_or(Ok(None), |node| own(node, name))
}

fn children(parent: Node<'_, '_>) -> Result<Vec<Shape>, String> {
    let mut all = Vec::new();
    for node in parent.children().filter(Node::is_element) {
        let shapes = if node.has_tag_name("g") { children(node)? } else { vec![shape(node)?] };
        all.extend(shapes.iter().filter(|_| node.has_attribute("mirror")).map(Shape::mirrored));
        all.extend(shapes);
    }
    Ok(all)
}

fn shape(node: Node<'_, '_>) -> Result<Shape, String> {
    // Paint comes down through groups only; the rig also comes from the shape that this one is inside.
    let painted = || [node].into_iter().chain(node.ancestors().skip(1).take_while(|it| it.has_tag_name("g")));
    let swing: Option<String> = inherited(node.ancestors(), "swing")?;
    let swing = swing.map(|text| match text.split(' ').flat_map(str::parse).collect::<Vec<f64>>()[..] {
        [x, y, gain] => Ok((Point::new(x, y), gain)),
        _ => Err(format!("cannot read swing=\"{text}\"")),
    });
    let depth = inherited(node.ancestors(), "depth")?.unwrap_or(0.0);
    let path = geometry(node)?;
    Ok(Shape {
        path: if depth == 0.0 { path } else { divided(&path) },
        layer: inherited(node.ancestors(), "layer")?.ok_or("a shape has no layer")?,
        fill: inherited(painted(), "fill")?,
        stroke: inherited(painted(), "stroke")?.zip(inherited(painted(), "width")?),
        opacity: inherited(painted(), "opacity")?.unwrap_or(1.0),
        shade: own(node, "shade")?.unwrap_or(0.0),
        depth,
        shift: inherited(node.ancestors(), "shift")?.unwrap_or(0.0),
        swing: swing.transpose()?,
        inside: children(node)?,
    })
}

fn geometry(node: Node<'_, '_>) -> Result<BezPath, String> {
    let number = |name| own::<f64>(node, name).map(Option::unwrap_or_default);
    match node.tag_name().name() {
        "use" => {
            let id = node.attribute("href");
            let target = node.document().descendants().find(|it| it.has_attribute("id") && it.attribute("id") == id);
            geometry(target.ok_or_else(|| format!("nothing has the id {id:?}"))?)
        }
        "ellipse" => {
            let (centre, radii) = ((number("cx")?, number("cy")?), (number("rx")?, number("ry")?));
            let mut path = Ellipse::new(centre, radii, number("rotate")?.to_radians()).to_path(0.05);
            path.close_path();
            Ok(path)
        }
        "rect" => {
            let area = Rect::from_origin_size((number("x")?, number("y")?), (number("w")?, number("h")?));
            Ok(area.to_rounded_rect(number("rx")?).to_path(0.05))
        }
        "path" => {
            let mut path = BezPath::from_svg(node.attribute("d").unwrap_or_default()).map_err(|it| it.to_string())?;
            if node.has_attribute("half") {
                let other = (Affine::FLIP_X * &path).reverse_subpaths();
                path.extend(other.iter().skip(1));
                path.close_path();
            }
            Ok(path)
        }
        other => Err(format!("unknown element <{other}>")),
    }
}

/// In short pieces, so that moving their control points bends it truly.
fn divided(path: &BezPath) -> BezPath {
    let (mut divided, mut segments) = (BezPath::new(), path.segments());
    for (index, element) in path.iter().enumerate() {
        match element {
            PathEl::MoveTo(_) => divided.push(element),
            PathEl::ClosePath => {
                // A closing line of some length is a segment too.
                _ = path.get_seg(index).and_then(|_| segments.next());
                divided.push(element);
            }
            _ => {
                let Some(curve) = segments.next().map(|segment| segment.to_cubic()) else { continue };
                let count = (curve.arclen(1.0) / 70.0).ceil().max(1.0);
                for step in (0..count as u32).map(f64::from) {
                    let piece = curve.subsegment(step / count..(step + 1.0) / count);
                    divided.curve_to(piece.p1, piece.p2, piece.p3);
                }
            }
        }
    }
    divided
}
