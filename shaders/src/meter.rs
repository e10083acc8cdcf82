//! Bounds the work of a user's shader, by a count that is the same on every device.

use naga::{Block, Statement};

use crate::{ShaderError, validate};

/// Of all loops together, for one pixel. Mesa's software driver ends loops in silence at 65,535.
pub const MAX_TURNS: u32 = 50_000;
/// Drivers copy a function into each of its callers, and the time to compile grows with the result.
const MAX_EXPRESSIONS: usize = 100_000;
const MAX_BYTES: usize = 1 << 20;

const METER: &str = include_str!("../meter.wgsl");

fn walk(block: &Block, visit: &mut impl FnMut(&Statement, naga::Span)) {
    for (statement, span) in block.span_iter() {
        visit(statement, *span);
        match statement {
            Statement::Block(inner) => walk(inner, visit),
            Statement::If { accept: first, reject: second, .. }
            | Statement::Loop { body: first, continuing: second, .. } => {
                walk(first, visit);
                walk(second, visit);
            }
            Statement::Switch { cases, .. } => cases.iter().for_each(|case| walk(&case.body, visit)),
            _ => {}
        }
    }
}

/// The offset just inside the body of the loop that starts at `at`. A loop's head holds braces only in comments.
fn body_start(wgsl: &str, mut at: usize) -> Option<usize> {
    let mut comments = 0;
    loop {
        at += match (wgsl.as_bytes().get(at..)?, comments) {
            ([b'{', ..], 0) => return Some(at + 1),
            ([b'/', b'/', rest @ ..], 0) => 2 + rest.iter().position(|byte| *byte == b'\n')?,
            ([b'/', b'*', ..], _) => {
                comments += 1;
                2
            }
            ([b'*', b'/', ..], 1..) => {
                comments -= 1;
                2
            }
            _ => 1,
        };
    }
}

/// Validates an [`crate::effect`], and makes its loops, if it has any, count their turns.
pub fn metered(wgsl: &str) -> Result<String, ShaderError> {
    let refuse = |message: String| ShaderError { message, spans: Vec::new() };
    if wgsl.len() > MAX_BYTES {
        return Err(refuse(format!("a shader holds at most {} MB", MAX_BYTES >> 20)));
    }
    let module = validate(wgsl)?;
    // A function comes after those that it calls.
    let (mut sizes, mut bodies) = (Vec::<usize>::new(), Vec::new());
    for (_, function) in module.functions.iter() {
        let mut size = function.expressions.len() + 1;
        walk(&function.body, &mut |statement, span| match statement {
            Statement::Call { function, .. } => size += sizes.get(function.index()).unwrap_or(&0),
            Statement::Loop { .. } => bodies.extend(span.to_range().and_then(|span| body_start(wgsl, span.start))),
            _ => {}
        });
        if size > MAX_EXPRESSIONS {
            return Err(refuse(format!(
                "with its calls written out, the shader has over {MAX_EXPRESSIONS} expressions"
            )));
        }
        sizes.push(size);
    }
    if bodies.is_empty() {
        return Ok(wgsl.into());
    }
    bodies.sort_unstable();
    // The last call is the entry point's, which comes after every loop.
    let (before, after) = wgsl.rsplit_once("shade(uv)").unwrap_or((wgsl, ""));
    let mut metered = format!("{before}twe_metered(uv){after}const TWE_MAX_TURNS = {MAX_TURNS}u;\n{METER}");
    bodies.into_iter().rev().for_each(|at| metered.insert_str(at, " if twe_spent() { break; }"));
    // Its spans would be those of another text.
    validate(&metered).map(|_| metered).map_err(|error| refuse(error.message))
}

/// Whether a module has the meter's bind group.
pub fn is_metered(wgsl: &str) -> bool {
    wgsl.ends_with(METER)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_loop_is_counted() {
        let source = "fn shade(uv: vec2f) -> vec4f { var a = 0.0;
            for (var i = 0; i < 4; /* { /* { */ */ i++) // {
            { while a < 1.0 { a += 0.5; } }
            if a > 0.0 { loop { a += 1.0; continuing { break if a > 9.0; } } }
            return vec4f(a, dpdx(a), 0.0, 1.0); }";
        let wgsl = metered(&crate::effect(source, &[])).unwrap();
        assert!(is_metered(&wgsl) && wgsl.matches("{ if twe_spent() { break; }").count() == 3, "{wgsl}");
        assert!(!is_metered(&metered(&crate::BuiltIn::Ripple.wgsl()).unwrap()));
    }
}
