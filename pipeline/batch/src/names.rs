//! The names of a batch's outputs.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use twe_script::{Piece, Vars, pieces};

use crate::{BatchError, Item};

/// The longest that one value may make a name, in bytes.
const MAX_VALUE: usize = 120;

/// `output` itself if it names files, and else files called `default` in that folder.
pub fn pattern(output: &str, default: &str) -> String {
    let is_folder = Path::new(output).extension().is_none() || output.ends_with('/') || Path::new(output).is_dir();
    if is_folder { format!("{}/{default}.mp4", output.trim_end_matches('/')) } else { output.into() }
}

pub fn variables(pattern: &str) -> Vec<String> {
    pieces(pattern).iter().filter_map(Piece::variable).map(str::to_owned).collect()
}

/// A value is only ever part of one name: it cannot name a folder, a parent or a hidden file.
fn harmless(value: &str) -> String {
    let plain = value.replace(|c: char| c.is_control() || r#"/\:*?"<>|%"#.contains(c), "-");
    let plain = plain.trim_matches(['.', ' ']);
    plain[..plain.floor_char_boundary(MAX_VALUE)].into()
}

pub fn fill(pattern: &str, vars: &Vars) -> Result<PathBuf, String> {
    let piece = |piece: Piece<'_>| match piece {
        Piece::Text(text) => Ok(text.to_owned()),
        Piece::Variable(name) => match vars.get(name).map(|value| harmless(&Vars::text(value))) {
            Some(value) if value.is_empty() => Err(format!("`{name}` is empty, and the output's name needs it")),
            Some(value) => Ok(value),
            None => Err(format!(
                "the output's name needs `{name}`, and there is only {}",
                vars.names().collect::<Vec<_>>().join(", ")
            )),
        },
    };
    pieces(pattern).into_iter().map(piece).collect::<Result<String, _>>().map(PathBuf::from)
}

/// Names that differ only in case collide too, as they would on macOS and Windows.
pub fn refuse_collisions(items: &[Item], inputs: &[&Path]) -> Result<(), BatchError> {
    let inputs: Vec<_> = inputs.iter().flat_map(|input| input.canonicalize()).collect();
    let mut taken = HashMap::new();
    for (item, output) in items.iter().filter_map(|item| Some((item, item.output.as_ref().ok()?))) {
        if let Some(other) = taken.insert(output.to_string_lossy().to_lowercase(), &item.label) {
            let (label, output) = (&item.label, output.display());
            return Err(BatchError::Names(format!(
                "{other} and {label} would both write {output}; put a column that differs, or {{{{row}}}}, in -o"
            )));
        }
        if output.canonicalize().is_ok_and(|output| inputs.contains(&output)) {
            return Err(BatchError::Names(format!("{} would overwrite the input {}", item.label, output.display())));
        }
    }
    Ok(())
}
