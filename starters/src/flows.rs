//! Ready-made flows, and the templates of agents' instructions.

pub struct StarterFlow {
    pub name: &'static str,
    /// Names and texts.
    pub files: &'static [(&'static str, &'static str)],
}

macro_rules! flow {
    ($name:literal: $($file:literal),+) => {
        StarterFlow {
            name: $name,
            files: &[
                ("flow.yaml", include_str!(concat!("../flows/", $name, "/flow.yaml"))),
                $((concat!($file, ".md"), include_str!(concat!("../flows/", $name, "/", $file, ".md")))),+
            ],
        }
    };
}

macro_rules! templates {
    ($($name:literal),+) => { &[$(($name, include_str!(concat!("../templates/", $name, ".md")))),+] };
}

/// The flow that `twe make` runs.
pub const VIDEO_FLOW: &str = FLOWS[0].name;

pub const FLOWS: &[StarterFlow] = &[
    flow!("twe-1-video": "01-images", "02-script", "03-first-look", "04-improve", "05-preview", "06-caption", "07-video"),
    flow!("build-and-review": "01-build", "02-review"),
    flow!("research-and-synthesize": "01-sources", "02-alternatives", "03-synthesis"),
    flow!("chef-cook-critic": "01-chef", "02-cook", "03-critic", "04-chef-again", "05-cook-again", "06-verdict"),
];

/// Names and texts. `{{guide}}` in one stands for the script guide.
pub const TEMPLATES: &[(&str, &str)] =
    templates!("agent", "text", "scriptwriter", "builder", "reviewer", "researcher", "chef", "cook", "critic");
