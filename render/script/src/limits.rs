//! The most that a script may hold. `docs/limits.md` states these.

use crate::{Code, Diagnostic};

/// Of its text, and again of all that variables add to it.
pub const SCRIPT_BYTES: usize = 16 << 20;
/// Scenes, layers, beats, items, keyframes and so on, together.
pub const OBJECTS: usize = 100_000;
/// Deeper than any real script, and shallow enough for every recursive stage's stack.
pub const DEPTH: usize = 64;
/// In one text or piece of code.
pub const CHARACTERS: usize = 100_000;
/// Showing an error takes a pass over the script, and nobody reads more than these.
pub const ERRORS: usize = 200;

pub fn text(text: &str) -> Result<(), String> {
    if text.chars().count() > CHARACTERS {
        Err(format!("a text holds at most {CHARACTERS} characters"))
    } else {
        Ok(())
    }
}

/// Drops the errors past [`ERRORS`], and says so in the place of the first of them.
pub fn keep_first_errors(found: &mut Vec<Diagnostic>) {
    let Some((at, next)) = found.iter().enumerate().filter(|(_, it)| it.is_error()).nth(ERRORS) else { return };
    let last = next
        .place
        .error(Code::TooLarge, format!("there are more than {ERRORS} errors; those from here on are not listed"));
    found.truncate(at);
    found.push(last);
}
