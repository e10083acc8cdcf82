//! The repository's files that a step's globs choose.

use std::path::Path;

use ignore::{WalkBuilder, gitignore::GitignoreBuilder};
use twe_workspace::{Error, Result};

/// About 100,000 tokens.
const MAX_BYTES: u64 = 400_000;
const MAX_NAMED: usize = 200;

#[derive(Default)]
pub struct Context {
    /// Paths and texts.
    pub files: Vec<(String, String)>,
    pub left_out: Vec<String>,
}

/// Globs are written as in `.gitignore`, so `!` takes files out again. Whatever they say, ignored files, hidden files,
/// links and files that are not text are never read.
pub fn gather(root: &Path, globs: &[String]) -> Result<Context> {
    let (mut context, mut room) = (Context::default(), MAX_BYTES);
    if globs.is_empty() {
        return Ok(context);
    }
    let invalid = |error: ignore::Error| Error::Invalid(format!("`context`: {error}"));
    let mut builder = GitignoreBuilder::new("");
    globs
        .iter()
        .try_for_each(|glob| {
            builder.add_line(None, glob.strip_prefix('.').filter(|it| it.starts_with('/')).unwrap_or(glob)).map(drop)
        })
        .map_err(invalid)?;
    let chosen = builder.build().map_err(invalid)?;
    // A worktree lies inside `.twe`, whose own rules ignore everything.
    let walk = WalkBuilder::new(root)
        .parents(!root.join(".git").exists())
        .require_git(false)
        .sort_by_file_path(Path::cmp)
        .build();
    for entry in walk.flatten().filter(|entry| entry.file_type().is_some_and(|it| it.is_file())) {
        let name = entry.path().strip_prefix(root).unwrap_or(entry.path());
        let is_hidden = name.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
        if is_hidden || !chosen.matched_path_or_any_parents(name, false).is_ignore() {
            continue;
        }
        let (name, bytes) = (name.display().to_string(), entry.metadata().map_or(0, |meta| meta.len()));
        if bytes > room {
            context.left_out.extend((context.left_out.len() < MAX_NAMED).then_some(name));
        } else if let Some(text) = twe_store::read_text(entry.path()).ok().filter(|text| !text.contains('\0')) {
            room -= bytes;
            context.files.push((name, text));
        }
    }
    Ok(context)
}
