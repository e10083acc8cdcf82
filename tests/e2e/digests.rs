//! Display lists that are painted differently have different digests.

use std::{collections::HashSet, sync::Arc};

use kurbo::{Affine, Rect, RoundedRect};
use peniko::{
    Color, Gradient, InterpolationAlphaSpace,
    color::{AlphaColor, ColorSpaceTag, HueDirection, LinearSrgb},
};
use twe_display::{Art, DisplayList, Ink, Mask, Node};
use twe_paint::Backend;

const SIDE: u32 = 32;
const WHOLE: Rect = Rect::new(0.0, 0.0, SIDE as f64, SIDE as f64);
const RED: Color = Color::from_rgb8(255, 0, 0);
const BLUE: Color = Color::from_rgb8(0, 0, 255);

/// A box with no round corner, then each with one.
fn boxes() -> [RoundedRect; 5] {
    let radii = [
        (0.0, 0.0, 0.0, 0.0),
        (12.0, 0.0, 0.0, 0.0),
        (0.0, 12.0, 0.0, 0.0),
        (0.0, 0.0, 12.0, 0.0),
        (0.0, 0.0, 0.0, 12.0),
    ];
    radii.map(|radii| WHOLE.to_rounded_rect(radii))
}

fn on_blue(node: Node) -> DisplayList {
    DisplayList { width: SIDE, height: SIDE, root: vec![Art::filled(&WHOLE, BLUE).into(), node].into() }
}

#[track_caller]
fn assert_all_differ(lists: &[DisplayList]) {
    let digests: HashSet<_> = lists.iter().map(DisplayList::digest).collect();
    assert_eq!(digests.len(), lists.len(), "some have the same digest");
    let mut painter = Backend::Cpu.painter();
    let pictures: HashSet<_> = lists.iter().map(|list| painter.still(list.clone()).unwrap().data).collect();
    assert_eq!(pictures.len(), lists.len(), "some have the same pixels");
}

#[test]
fn every_corner_of_a_clip_counts() {
    assert_all_differ(&boxes().map(|area| on_blue(Node::from(Art::filled(&WHOLE, RED)).clipped(Mask::Box(area)))));
}

#[test]
fn what_is_behind_shows_at_every_round_corner_of_a_box() {
    for area in boxes() {
        let picture = Backend::Cpu.painter().still(on_blue(Art::filled(&area, RED).into())).unwrap();
        assert!(picture.pixels().iter().all(|[.., alpha]| *alpha == 255), "{area:?}");
    }
}

#[test]
fn the_way_that_a_gradient_mixes_its_colours_counts() {
    let grey = Color::new([0.5, 0.2, 0.2, 0.5]);
    let line = Gradient::new_linear((0.0, 0.0), (WHOLE.x1, 0.0));
    let plain = line.clone().with_stops([grey, Color::from_rgb8(0, 200, 90)]);
    let mut linear_stop = plain.clone();
    linear_stop.stops[0].color =
        peniko::color::DynamicColor::from_alpha_color(AlphaColor::<LinearSrgb>::new(grey.components));
    let by_hue = plain.clone().with_interpolation_cs(ColorSpaceTag::Oklch);
    let gradients = [
        plain.clone().with_interpolation_alpha_space(InterpolationAlphaSpace::Unpremultiplied),
        plain,
        linear_stop,
        by_hue.clone().with_hue_direction(HueDirection::Longer),
        by_hue,
    ];
    let filled = |gradient| Art::filled(&WHOLE, Ink::Gradient(Arc::new(gradient), Affine::IDENTITY));
    assert_all_differ(&gradients.map(|gradient| on_blue(filled(gradient).into())));
}
