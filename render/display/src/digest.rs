//! Digests of display lists. All that changes a pixel goes in, and nothing else.
//!
//! Frozen previews store these digests, so a list that scripts can already make must keep the one it has. That is why
//! unequal corners and unusual gradients add to a digest, and the usual ones add nothing.

use kurbo::{Affine, BezPath, PathEl, Rect, RoundedRect, Stroke};
use peniko::{Gradient, GradientKind, color::ColorSpaceTag};
use twe_store::{Digest, Digester};

use crate::{DisplayList, Filter, Ink, Mask, Node, Op};

impl DisplayList {
    pub fn digest(&self) -> Digest {
        let mut digester = Digester::new();
        self.root.digest_into(digester.with((self.width, self.height)));
        digester.finish()
    }
}

impl Node {
    fn digest_into(&self, digester: &mut Digester) {
        digester.with(std::mem::discriminant(self));
        match self {
            Self::Art(art) => _ = digester.with(art.digest),
            Self::Picture(picture) => {
                digester.with(picture.source.identity()).floats(corners(picture.placed));
                digest_box(digester, &picture.area);
            }
            Self::Frost { area, sigma, opacity } => {
                _ = digest_box(digester, area).floats([*sigma, f64::from(*opacity)])
            }
            Self::Shader(it) => {
                digester.with((it.program.digest, it.params.len(), it.inputs.len())).floats(corners(it.area));
                digester.floats([it.time, it.progress]).floats(it.params.concat());
                it.inputs.iter().for_each(|input| input.digest_into(digester));
            }
            Self::Group(it) => {
                digester.with((it.blend, it.filters.len(), it.children.len()));
                digester.floats(it.transform.as_coeffs()).floats([it.opacity]);
                match &it.clip {
                    None => digester.with(0_u8),
                    Some(Mask::Box(area)) => digest_box(digester.with(1_u8), area),
                    Some(Mask::Art(art)) => digester.with((2_u8, art.digest)),
                };
                for filter in &it.filters {
                    match filter {
                        Filter::Blur(sigma) => digester.with(0_u8).floats([*sigma]),
                        Filter::Recolour(matrix) => digester.with(1_u8).floats(matrix.values()),
                    };
                }
                it.children.iter().for_each(|child| child.digest_into(digester));
            }
        }
    }
}

impl Op {
    pub(crate) fn digest_into(&self, transform: Affine, digester: &mut Digester) {
        digester.with(std::mem::discriminant(self)).floats(transform.as_coeffs());
        match self {
            Op::Fill(path, rule, ink) => digest_ink(digest_path(digester, path).with(*rule as u8), ink),
            Op::Stroke(path, stroke, ink) => digest_ink(digest_stroke(digest_path(digester, path), stroke), ink),
            Op::Glyphs(run, stroke, ink) => {
                digester.with((run.face.digest, run.glyphs.len(), stroke.is_some())).floats([run.size]);
                run.glyphs.iter().for_each(|glyph| _ = digester.with(glyph.id).floats([glyph.x, glyph.y]));
                stroke.iter().for_each(|stroke| _ = digest_stroke(digester, stroke));
                digest_ink(digester, ink);
            }
            Op::PushLayer { clip, blend, opacity } => {
                digest_path(digester, clip).with((blend.mix as u8, blend.compose as u8)).floats([*opacity]);
            }
            Op::PopLayer => {}
        }
    }
}

fn corners(rect: Rect) -> [f64; 4] {
    [rect.x0, rect.y0, rect.x1, rect.y1]
}

fn digest_box<'a>(digester: &'a mut Digester, area: &RoundedRect) -> &'a mut Digester {
    let radii = area.radii();
    digester.floats(corners(area.rect())).floats([radii.top_left]);
    let others = [radii.top_right, radii.bottom_right, radii.bottom_left];
    if others != [radii.top_left; 3] {
        digester.with("other corners").floats(others);
    }
    digester
}

fn digest_path<'a>(digester: &'a mut Digester, path: &BezPath) -> &'a mut Digester {
    digester.with(path.elements().len());
    for element in path.elements() {
        match *element {
            PathEl::MoveTo(p) => digester.with(0_u8).floats([p.x, p.y]),
            PathEl::LineTo(p) => digester.with(1_u8).floats([p.x, p.y]),
            PathEl::QuadTo(p, q) => digester.with(2_u8).floats([p.x, p.y, q.x, q.y]),
            PathEl::CurveTo(p, q, r) => digester.with(3_u8).floats([p.x, p.y, q.x, q.y, r.x, r.y]),
            PathEl::ClosePath => digester.with(4_u8),
        };
    }
    digester
}

fn digest_stroke<'a>(digester: &'a mut Digester, stroke: &Stroke) -> &'a mut Digester {
    digester.with((stroke.join as u8, stroke.start_cap as u8, stroke.end_cap as u8, stroke.dash_pattern.len()));
    digester.floats([stroke.width, stroke.miter_limit, stroke.dash_offset]).floats(stroke.dash_pattern.iter().copied())
}

fn digest_ink(digester: &mut Digester, ink: &Ink) {
    let Ink::Gradient(gradient, transform) = ink else {
        digester.with(0_u8).floats(ink.colours()[0].components);
        return;
    };
    digester.with((1_u8, gradient.extend as u8, gradient.stops.len())).floats(transform.as_coeffs());
    match gradient.kind {
        GradientKind::Linear(it) => digester.with(0_u8).floats([it.start.x, it.start.y, it.end.x, it.end.y]),
        GradientKind::Radial(it) => {
            digester.with(1_u8).floats([it.start_center.x, it.start_center.y, it.end_center.x, it.end_center.y]);
            digester.floats([it.start_radius, it.end_radius])
        }
        GradientKind::Sweep(it) => {
            digester.with(2_u8).floats([it.center.x, it.center.y]).floats([it.start_angle, it.end_angle])
        }
    };
    gradient.stops.iter().for_each(|stop| _ = digester.floats([stop.offset]).floats(stop.color.components));
    if mixing(gradient) != mixing(&Gradient::default()) {
        digester.with(("mixing", mixing(gradient)));
    }
    for (index, stop) in gradient.stops.iter().enumerate() {
        let missing = stop.color.flags.missing();
        if stop.color.cs != ColorSpaceTag::Srgb || !missing.is_empty() {
            let missing_channels = [0, 1, 2, 3].map(|channel| missing.contains(channel));
            digester.with(("colour space", index, stop.color.cs as u8, missing_channels));
        }
    }
}

/// How a gradient gets from one stop to the next.
fn mixing(gradient: &Gradient) -> [u8; 3] {
    [gradient.interpolation_cs as u8, gradient.hue_direction as u8, gradient.interpolation_alpha_space as u8]
}
