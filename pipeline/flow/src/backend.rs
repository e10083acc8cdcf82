//! The painter that a render step or a render job asks for.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Which painter renders. With `auto`, `TWE_BACKEND` decides where it is set.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Backend {
    #[default]
    Auto,
    Gpu,
    Cpu,
}
