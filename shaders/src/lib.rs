//! The WGSL passes, embedded, with the Rust side of their uniforms.

mod meter;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
pub use meter::{MAX_TURNS, is_metered, metered};

const COMMON: &str = include_str!("../common.wgsl");

/// The wgpu painter's render passes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Pass {
    Over,
    Resample,
    Mask,
    Recolour,
    Blend,
    FromYuv,
}

impl Pass {
    pub fn wgsl(self) -> String {
        let pass = match self {
            Self::Over => include_str!("../over.wgsl"),
            Self::Resample => include_str!("../resample.wgsl"),
            Self::Mask => include_str!("../mask.wgsl"),
            Self::Recolour => include_str!("../recolour.wgsl"),
            Self::Blend => include_str!("../blend.wgsl"),
            Self::FromYuv => include_str!("../from_yuv.wgsl"),
        };
        [pass, COMMON].concat()
    }
}

/// The compute pass that ends a frame.
pub const TO_YUV: &str = include_str!("../to_yuv.wgsl");

/// The effects that exist only as WGSL.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BuiltIn {
    ChromaKey,
    Ripple,
    Glitch,
    Pixelate,
    Dissolve,
}

impl BuiltIn {
    pub fn wgsl(self) -> String {
        match self {
            Self::ChromaKey => effect(include_str!("../effects/chroma_key.wgsl"), &[("key", 4), ("limits", 2)]),
            Self::Ripple => effect(include_str!("../effects/ripple.wgsl"), &[]),
            Self::Glitch => effect(include_str!("../effects/glitch.wgsl"), &[]),
            Self::Pixelate => effect(include_str!("../effects/pixelate.wgsl"), &[]),
            Self::Dissolve => effect(include_str!("../effects/dissolve.wgsl"), &[("edge", 4)]),
        }
    }
}

/// How many parameters an effect can have.
pub const MAX_PARAMS: usize = 16;

/// A whole module from an effect's source and its parameters, each a name and one to four floats.
/// The source comes first, so that an error's offset is its offset in the author's file.
pub fn effect(source: &str, params: &[(&str, usize)]) -> String {
    let member = |(name, floats): &(&str, usize)| match floats {
        1 => format!("@size(16) {name}: f32,"),
        _ => format!("@size(16) {name}: vec{floats}f,"),
    };
    let members: String = params.iter().map(member).collect();
    let params = format!("struct TweParams {{ {members} }}\n@group(0) @binding(5) var<uniform> params: TweParams;\n");
    [source, "\n", include_str!("../effect.wgsl"), COMMON, if members.is_empty() { "" } else { &params }].concat()
}

/// What is wrong with a module.
#[derive(Debug)]
pub struct ShaderError {
    pub message: String,
    /// Bytes of the module, the most telling first.
    pub spans: Vec<Range<usize>>,
}

pub fn validate(wgsl: &str) -> Result<naga::Module, ShaderError> {
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| ShaderError {
        message: error.message().into(),
        spans: error.labels().filter_map(|(span, _)| span.to_range()).collect(),
    })?;
    let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
    validator.validate(&module).map_err(|error| {
        let causes = std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |error| error.source());
        let mut spans: Vec<_> = error.spans().filter_map(|(span, _)| span.to_range()).collect();
        spans.reverse();
        ShaderError { message: causes.map(ToString::to_string).collect::<Vec<_>>().join(": "), spans }
    })?;
    Ok(module)
}

/// Declares the Rust side of WGSL structs of the same names, and a test that the layouts agree.
macro_rules! uniforms {
    ($($name:ident in $wgsl:expr => { $($field:ident: $type:ty),* })*) => {
        $(
            #[repr(C)]
            #[derive(Debug, Clone, Copy, Pod, Zeroable, Default)]
            pub struct $name { $(pub $field: $type),* }
        )*

        #[test]
        fn uniform_layouts_match_their_shaders() {
            $(
                let module = validate(&$wgsl).unwrap();
                let (_, declared) = module.types.iter().find(|(_, it)| it.name.as_deref() == Some(stringify!($name))).unwrap();
                let naga::TypeInner::Struct { members, span } = &declared.inner else { panic!("not a struct") };
                let members: Vec<_> = members.iter().map(|it| (it.name.as_deref().unwrap(), it.offset as usize)).collect();
                assert_eq!(members, [$((stringify!($field), std::mem::offset_of!($name, $field))),*]);
                assert_eq!(*span as usize, size_of::<$name>());
            )*
        }
    };
}

uniforms! {
    Over in Pass::Over.wgsl() => { offset: [f32; 2], opacity: f32, unused: f32 }
    Resample in Pass::Resample.wgsl() => { x: [f32; 4], y: [f32; 4], width: [f32; 2], sigma: [f32; 2] }
    Recolour in Pass::Recolour.wgsl() => { red: [f32; 4], green: [f32; 4], blue: [f32; 4], alpha: [f32; 4] }
    FromYuv in Pass::FromYuv.wgsl() => { weights: [f32; 2], subsampling: [f32; 2], range: [f32; 4] }
    ToYuv in TO_YUV => { stride: u32, u_start: u32, v_start: u32, unused: u32 }
    Effect in BuiltIn::Ripple.wgsl() => {
        to_uv_x: [f32; 4], to_uv_y: [f32; 4], from_uv_x: [f32; 4], from_uv_y: [f32; 4], size: [f32; 2], time: f32, progress: f32
    }
}

#[cfg(test)]
mod tests {
    use super::{BuiltIn::*, Pass::*, *};

    #[test]
    fn every_shader_is_valid() {
        let passes = [Over, Resample, Mask, Recolour, Blend, FromYuv].map(Pass::wgsl);
        for wgsl in passes.iter().chain(&[ChromaKey, Ripple, Glitch, Pixelate, Dissolve].map(BuiltIn::wgsl)) {
            assert!(validate(wgsl).is_ok(), "{:?}", validate(wgsl).err());
        }
    }
}
