//! Ready-made scripts, embedded.

mod flows;

pub use flows::{FLOWS, StarterFlow, TEMPLATES, VIDEO_FLOW};

pub struct Starter {
    pub name: &'static str,
    pub about: &'static str,
    /// Names and contents. The first is the script.
    pub files: &'static [(&'static str, &'static [u8])],
}

macro_rules! starter {
    ($name:literal, $about:literal, $($file:literal),+) => {
        Starter { name: $name, about: $about, files: &[$(($file, include_bytes!(concat!("../", $name, "/", $file)))),+] }
    };
}

pub static STARTERS: &[Starter] = &[
    starter!("explainer", "How GPS works, drawn: parts, verbs, labels and morphs", "explainer.json"),
    starter!("launch", "A product launch in a brand's colours", "launch.json"),
    starter!("data", "A data story with line, bar and pie charts", "data.json"),
    starter!(
        "slideshow",
        "Pictures with slow pans and zooms",
        "slideshow.json",
        "aurora.jpg",
        "dunes.jpg",
        "peaks.jpg",
        "sea.jpg"
    ),
    starter!("short", "A vertical short with pop captions and sound effects", "short.json"),
    starter!("talk", "A talk written in Markdown", "talk.md"),
    starter!("skit", "A cartoon with three characters, props and speech bubbles", "skit.json"),
    starter!("dialogue", "A vertical cartoon, written as lines of dialogue in Markdown", "dialogue.md"),
];
