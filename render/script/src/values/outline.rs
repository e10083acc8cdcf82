//! Strokes and shadows, written as in CSS or as objects.

use serde_json::{Value as Json, json};

use super::{Color, Offset, Pixels, number::with_unit, split_css};
use crate::{
    decode::{Decode, Reader, Several},
    schema::Definitions,
    tree::{Node, Value},
};

record! {
    /// A line along an edge. Also written as in CSS: `"4px dashed accent"`, or only a colour or a width.
    pub struct StrokeKeys {
        /// In pixels.
        width: Option<Pixels<0, 1000>>,
        /// Its colour.
        color: Option<Color>,
        /// The length of each dash and gap, or `[dash, gap]`; none for a solid line.
        dash: Option<Several<Pixels<1, 10_000>>>,
    }
}

/// A line along an edge. What is `None` depends on the layer.
#[derive(Debug, Clone, Copy, Default)]
pub struct Stroke {
    pub width: Option<f64>,
    pub color: Option<Color>,
    /// The length of a dash, and of a gap.
    pub dash: Option<[f64; 2]>,
}

fn pixels(text: &str) -> Option<f64> {
    with_unit(text, &[("px", 1.0)]).ok().filter(|pixels| pixels.abs() <= 10_000.0)
}

impl Decode for Stroke {
    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        if let Value::Object(_) = node.value {
            let keys = StrokeKeys::decode(node, reader)?;
            let dash = match keys.dash.as_ref().map_or(&[][..], |lengths| &lengths.0) {
                [] => None,
                [both] => Some([**both; 2]),
                [dash, gap] => Some([**dash, **gap]),
                _ => return reader.bad_value(node, "`dash` is one length, or [dash, gap]"),
            };
            return Some(Self { width: keys.width.map(|w| *w), color: keys.color, dash });
        }
        if let Some(wanted) = node.as_bool() {
            return Some(Self { width: (!wanted).then_some(0.0), ..Self::default() });
        }
        reader.parse(node, |text| {
            let (mut stroke, mut dashes) = (Self::default(), None);
            for part in split_css(text, ' ') {
                match (pixels(part), part.to_lowercase().as_str()) {
                    (Some(width), _) => stroke.width = Some(width.max(0.0)),
                    (_, "solid") => {}
                    (_, "dashed") => dashes = Some(3.0),
                    (_, "dotted") => dashes = Some(1.0),
                    (_, "none") => stroke.width = Some(0.0),
                    _ => stroke.color = Some(part.parse()?),
                }
            }
            Ok(Self { dash: dashes.map(|widths| [widths * stroke.width.unwrap_or(4.0).max(1.0); 2]), ..stroke })
        })
    }

    fn schema(definitions: &mut Definitions) -> Json {
        json!({ "anyOf": [{ "type": ["string", "number", "boolean"] }, StrokeKeys::schema(definitions)] })
    }
}

record! {
    /// A shadow. Also written as in CSS, `"0 20px 48px #0007"`, or as `true` for a soft one.
    pub struct ShadowKeys {
        /// To the right. Default 0.
        x: Offset = Pixels(0.0),
        /// Downwards. Default 0.
        y: Offset = Pixels(0.0),
        /// CSS's blur radius: twice the Gaussian's deviation. Default 0.
        blur: Pixels<0, 2000> = Pixels(0.0),
        /// Grows a box's shadow on every side. Default 0.
        spread: Offset = Pixels(0.0),
        /// Default 40% black.
        color: Color = SHADE,
    }
}

const SHADE: Color = Color::Fixed(peniko::Color::new([0.0, 0.0, 0.0, 0.4]));

#[derive(Debug, Clone, Copy)]
pub struct Shadow {
    pub offset: kurbo::Vec2,
    pub blur: f64,
    pub spread: f64,
    pub color: Color,
}

/// Any number of shadows, the first on top.
#[derive(Debug, Clone, Default)]
pub struct Shadows(pub Vec<Shadow>);

impl Decode for Shadows {
    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        if let Value::Object(_) = node.value {
            let ShadowKeys { x, y, blur, spread, color, .. } = ShadowKeys::decode(node, reader)?;
            return Some(Self(vec![Shadow { offset: (*x, *y).into(), blur: *blur, spread: *spread, color }]));
        }
        if let Some(wanted) = node.as_bool().or(node.as_str().filter(|text| *text == "none").map(|_| false)) {
            let soft = Shadow { offset: (0.0, 10.0).into(), blur: 32.0, spread: 0.0, color: SHADE };
            return Some(Self(wanted.then_some(soft).into_iter().collect()));
        }
        let shadow = |text: &str| {
            let (mut numbers, mut color) = (Vec::new(), SHADE);
            for part in split_css(text, ' ') {
                match pixels(part) {
                    Some(number) => numbers.push(number),
                    None => color = part.parse()?,
                }
            }
            let (x, y, blur, spread) = match numbers[..] {
                [blur] => (0.0, blur / 3.0, blur, 0.0),
                [x, y] => (x, y, 0.0, 0.0),
                [x, y, blur] => (x, y, blur, 0.0),
                [x, y, blur, spread] => (x, y, blur, spread),
                _ => return Err(format!("cannot read the shadow `{text}`: write \"x y blur colour\"")),
            };
            Ok(Shadow { offset: (x, y).into(), blur: blur.clamp(0.0, 2000.0), spread, color })
        };
        reader.parse(node, |text| split_css(text, ',').into_iter().map(shadow).collect::<Result<_, _>>().map(Self))
    }

    fn schema(definitions: &mut Definitions) -> Json {
        json!({ "anyOf": [{ "type": ["string", "number", "boolean"] }, ShadowKeys::schema(definitions)] })
    }
}
