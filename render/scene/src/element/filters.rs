//! A layer's blur, colour adjustments, frost and chroma key.

use std::sync::Arc;

use kurbo::Rect;
use twe_display::{ColourMatrix, Filter, Node, Program, Shader};
use twe_motion::Curve;

use super::Context;

#[derive(Clone)]
pub struct Filters {
    blur: Curve<f64>,
    /// Brightness, contrast, saturation, greyness, sepia and hue.
    adjustments: [Curve<f64>; 6],
    frost: f64,
    key: Option<(Program, Vec<[f32; 4]>)>,
}

impl Filters {
    pub fn new(cx: &mut Context<'_, '_>) -> Self {
        let common = cx.common;
        let key = common.chroma_key.as_ref().map(|key| {
            let params =
                vec![cx.theme().colour(key.color).components, [*key.tolerance as f32, *key.softness as f32, 0.0, 0.0]];
            (Program::new(twe_shaders::BuiltIn::ChromaKey.wgsl()), params)
        });
        let adjustments = [
            cx.number(common.brightness, |it| &it.brightness),
            cx.number(common.contrast, |it| &it.contrast),
            cx.number(common.saturate, |it| &it.saturate),
            cx.number(common.grayscale, |it| &it.grayscale),
            cx.number(common.sepia, |it| &it.sepia),
            cx.number(common.hue_rotate, |it| &it.hue_rotate),
        ];
        Self { blur: cx.number(common.blur, |it| &it.blur), adjustments, frost: *common.backdrop_blur, key }
    }

    /// Makes them those of one of several copies.
    pub fn number(&mut self, copy: usize, copies: usize) {
        self.adjustments.iter_mut().chain([&mut self.blur]).for_each(|curve| curve.number(copy, copies));
    }

    pub fn frost(&self) -> Option<f64> {
        Some(self.frost).filter(|sigma| *sigma > 0.0)
    }

    /// The content without its key colour. It comes first, so that a shadow has the shape of what is left.
    pub fn keyed(&self, content: Node, area: Rect) -> Node {
        let Some((program, params)) = self.key.clone() else { return content };
        Node::Shader(Arc::new(Shader { program, area, time: 0.0, progress: 0.0, params, inputs: vec![content] }))
    }

    pub fn applied(&self, mut node: Node, time: f64) -> Node {
        let values = self.adjustments.each_ref().map(|curve| curve.at(time) as f32);
        if values != [1.0, 1.0, 1.0, 0.0, 0.0, 0.0] {
            let [brightness, contrast, saturation, grey, sepia, hue] = values;
            let matrix = ColourMatrix::linear(brightness * contrast, 0.5 - 0.5 * contrast)
                .then(ColourMatrix::saturate(saturation * (1.0 - grey)))
                .then(ColourMatrix::sepia(sepia))
                .then(ColourMatrix::hue_rotate(hue));
            node = node.filtered(Filter::Recolour(matrix));
        }
        match self.blur.at(time) {
            sigma if sigma > 0.0 => node.filtered(Filter::Blur(sigma)),
            _ => node,
        }
    }
}
