//! The script format: its types, a forgiving reader, diagnostics and the schema.
//!
//! Each type is declared once, with `record!` or `keywords!`. That declaration is also its reader and its
//! schema, and its doc comments are the reference manual.

#[macro_use]
mod macros;

mod decode;
mod diagnostic;
pub mod limits;
mod markdown;
mod model;
mod schema;
mod subtitles;
mod tree;
mod values;
mod vars;

use std::sync::Arc;

pub use decode::Several;
pub use diagnostic::{Code, Diagnostic, Place, Severity, Source, nearest};
pub use model::*;
pub use schema::{Keyword, schema};
pub use subtitles::{Cue, CueWord, SubtitleFormat, read_cues, write_cues};
pub use values::*;
pub use vars::{Piece, Vars, pieces};

use decode::Reader;
use tree::Node;

/// A script's text, parsed but with its variables still open.
pub struct Document {
    source: Arc<Source>,
    root: Node,
}

impl Document {
    /// Parses Markdown if the source's name says so, and JSON otherwise.
    pub fn parse(source: Source) -> Result<Self, Box<Diagnostic>> {
        if source.text.len() > limits::SCRIPT_BYTES {
            let message = format!("a script holds at most {} MB of text", limits::SCRIPT_BYTES >> 20);
            let unshown = Arc::new(Source { text: String::new(), ..source });
            return Err(Box::new(Place::new(unshown, "", 0..0).error(Code::TooLarge, message)));
        }
        let source = Arc::new(source);
        let name = source.name.to_lowercase();
        let is_markdown = name.ends_with(".md") || name.ends_with(".markdown");
        let root = if is_markdown { markdown::parse(&source) } else { tree::parse(&source) }?;
        Ok(Self { source, root })
    }

    /// Reads the script with `vars` over its own defaults. Whatever is wrong is reported and left out, so that
    /// later stages can add their errors to the same pass; the script is `None` only if nothing is left.
    pub fn read(&self, vars: &Vars) -> (Option<Script>, Vec<Diagnostic>) {
        let mut reader = Reader::new(self.source.clone(), self.defaults().overridden_by(vars));
        reader.art = self.root.get("art").map_or(&[][..], Node::entries).iter().map(|art| art.key.clone()).collect();
        let script = reader.read(&self.root);
        (script, reader.finish())
    }

    /// The script's `vars`.
    pub fn defaults(&self) -> Vars {
        let entries = self.root.get("vars").map_or(&[][..], Node::entries);
        entries.iter().map(|entry| (entry.key.as_str(), entry.value.to_json())).collect()
    }

    /// The names of the variables that the script uses.
    pub fn variables(&self) -> Vec<String> {
        fn gather(node: &Node, names: &mut Vec<String>) {
            match &node.value {
                tree::Value::Written(text) => {
                    names.extend(pieces(text).iter().filter_map(Piece::variable).map(str::to_owned))
                }
                tree::Value::Array(items) => items.iter().for_each(|item| gather(item, names)),
                _ => node.entries().iter().for_each(|entry| gather(&entry.value, names)),
            }
        }
        let mut names = Vec::new();
        gather(&self.root, &mut names);
        names
    }

    /// The script as plain JSON.
    pub fn to_json(&self) -> serde_json::Value {
        self.root.to_json()
    }
}

/// Keys, keywords and names match in any case, with or without `-`, `_` and spaces.
pub fn same_name(a: &str, b: &str) -> bool {
    folded(a).eq(folded(b))
}

fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !matches!(c, '-' | '_' | ' ')).flat_map(char::to_lowercase)
}
