//! The user's own WGSL.

use std::{ops::Range, sync::Arc};

use kurbo::Size;
use twe_display::{Node, Program};
use twe_motion::progress;
use twe_script::{Code, Parameter, Place};

use super::{Content, Moment, Offer};
use crate::{element::Context, layout::Fit};

pub struct Shader {
    program: Program,
    params: Vec<[f32; 4]>,
    life: Range<f64>,
    /// One that never asks the time is a still picture, painted and encoded once.
    moves: bool,
}

impl Shader {
    pub fn new(keys: &twe_script::Shader, cx: &mut Context<'_, '_>) -> Option<Self> {
        let named = keys.params.as_ref().map_or(&[][..], |params| &params.0);
        let is_name = |name: &str| {
            name.starts_with(|c: char| c.is_ascii_alphabetic())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        if named.len() > twe_shaders::MAX_PARAMS || !named.iter().all(|(name, _)| is_name(name)) {
            let message = format!(
                "a shader takes up to {} parameters, named with letters, digits and `_`",
                twe_shaders::MAX_PARAMS
            );
            return cx.builder.report(keys.at.key("params").error(Code::BadValue, message));
        }
        let floats = |parameter: &Parameter| match parameter {
            Parameter::Color(colour) => cx.theme().colour(*colour).components.to_vec(),
            Parameter::Numbers(numbers) => numbers.iter().map(|number| *number as f32).collect(),
        };
        let values: Vec<_> = named.iter().map(|(_, parameter)| floats(parameter)).collect();
        let declared: Vec<_> =
            named.iter().zip(&values).map(|((name, _), value)| (name.as_str(), value.len())).collect();
        let source = cx.builder.text_file(&keys.src, &keys.at.key("src"))?;
        let wgsl = twe_shaders::effect(&source.text, &declared);
        // By the word alone, since `twe` may be copied or passed on before its field is read.
        let moves = source.text.split(|c: char| !c.is_alphanumeric()).any(|word| ["time", "progress"].contains(&word));
        let metered = twe_shaders::metered(&wgsl).map_err(|error| {
            let own = error.spans.iter().find(|span| span.end <= source.text.len()).cloned();
            Box::new(match own {
                Some(span) => {
                    Place::new(Arc::new(source), keys.at.key("src").path, span).error(Code::Shader, error.message)
                }
                None => keys
                    .at
                    .key("src")
                    .error(Code::Shader, error.message)
                    .hint("the file defines `fn shade(uv: vec2f) -> vec4f`"),
            })
        });
        let program = Program { name: Some(keys.src.as_str().into()), ..Program::new(cx.builder.accept(metered)?) };
        let params =
            values.iter().map(|value| std::array::from_fn(|index| value.get(index).copied().unwrap_or(0.0))).collect();
        Some(Self { program, params, life: cx.site.life.clone(), moves })
    }
}

impl Content for Shader {
    fn measure(&mut self, offer: Offer, fit: &Fit) -> Size {
        offer.shaped(16.0 / 9.0, fit.media)
    }

    fn finish(&self, children: Vec<Node>, moment: &Moment<'_>) -> Node {
        let time = if self.moves { moment.time } else { self.life.start };
        let node = Node::Shader(Arc::new(twe_display::Shader {
            program: self.program.clone(),
            area: moment.size.to_rect(),
            time: (time - self.life.start) as f32,
            progress: progress(time, self.life.start, self.life.end - self.life.start) as f32,
            params: self.params.clone(),
            inputs: if children.is_empty() { Vec::new() } else { vec![children.into()] },
        }));
        if moment.radius > 0.0 {
            node.clipped(twe_display::Mask::Box(moment.size.to_rounded_rect(moment.radius)))
        } else {
            node
        }
    }
}
