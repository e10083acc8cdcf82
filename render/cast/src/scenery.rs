//! The illustrated sets. They are turned into plain paths, which a moving camera can afford to draw for each frame.

use std::sync::OnceLock;

use kurbo::{Affine, Point, Rect, Size};
use peniko::Color;
use resvg::usvg;
use twe_display::{ArtBuilder, Node};
use twe_motion::Lerp;
use twe_script::{Keyword, Set};

use crate::{AssetError, asset};

/// A set's square, and the point of it that is the stage's origin.
const SIDE: f64 = 2400.0;
const ORIGIN: Point = Point::new(1200.0, 1700.0);
/// How much of the camera's movement the far and the near parts take.
const FAR: f64 = 0.94;
const NEAR: f64 = 1.08;

pub struct Scenery {
    far: Node,
    mid: Node,
    near: Node,
}

impl Scenery {
    pub fn get(set: Set) -> Result<&'static Self, AssetError> {
        static SETS: [OnceLock<Result<Scenery, AssetError>>; Set::ALL.len()] =
            [const { OnceLock::new() }; Set::ALL.len()];
        SETS[set as usize].get_or_init(|| Self::read(&format!("{}.svg", set.name()))).as_ref().map_err(Clone::clone)
    }

    fn read(file: &str) -> Result<Self, AssetError> {
        let tree =
            usvg::Tree::from_data(asset(twe_assets::SETS, file)?.as_bytes(), &Default::default(), &Default::default());
        let tree = tree.map_err(|error| AssetError::new(file, error))?;
        let art = |node: &usvg::Node, is_ground: bool| {
            let mut art = ArtBuilder::default();
            if is_ground {
                // Tells the painters that nothing shows through.
                art.fill(&Rect::new(0.0, 0.0, SIDE, SIDE), Color::BLACK);
            }
            twe_vector::draw_plain(node, Affine::IDENTITY, &mut art);
            Node::from(art.finish())
        };
        let group = |id| tree.node_by_id(id).ok_or_else(|| AssetError::new(file, format!("it has no group `{id}`")));
        // Each near thing is a sprite of its own, since together they would span the frame.
        let near = match group("near") {
            Ok(usvg::Node::Group(near)) => near.children().iter().map(|thing| art(thing, false)).collect(),
            _ => Vec::new(),
        };
        Ok(Self { far: art(group("far")?, true), mid: art(group("mid")?, false), near: near.into() })
    }

    /// From the set to the canvas: centred, with its floor at `floor`, and at `scale` or as much larger as fills it.
    pub fn placement(canvas: Size, floor: f64, scale: f64) -> Affine {
        let needs = [canvas.width / SIDE, floor / ORIGIN.y, (canvas.height - floor) / (SIDE - ORIGIN.y)];
        let scale = needs.into_iter().map(|it| it * 1.002).fold(scale, f64::max);
        Affine::translate(-ORIGIN.to_vec2()).then_scale(scale).then_translate((canvas.width / 2.0, floor).into())
    }

    /// What is behind the cast, and what is in front.
    pub fn draw(&self, placement: Affine, camera: Affine) -> (Node, Node) {
        let seen = |node: &Node, share: f64| {
            node.clone()
                .transformed(Affine::new(Affine::IDENTITY.as_coeffs().lerp(camera.as_coeffs(), share)) * placement)
        };
        (vec![seen(&self.far, FAR), seen(&self.mid, 1.0)].into(), seen(&self.near, NEAR))
    }
}
