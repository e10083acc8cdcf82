//! Formulas: a number as a pure function of time, such as `800 + 300 * cos(t + i)`.

mod functions;
mod parse;

use std::sync::Arc;

use functions::Function;

use crate::{Code, Place, decode::Reader, tree::Node};

/// All that a formula can read.
#[derive(Debug, Clone, Copy, Default)]
pub struct Inputs {
    /// `t`: seconds since the thing's start.
    pub seconds: f64,
    /// `p`: the share of its life that has passed.
    pub share: f64,
    /// `i`: which copy it is, from 0.
    pub copy: f64,
    /// `n`: how many copies there are.
    pub copies: f64,
}

#[derive(Debug)]
enum Term {
    Number(f64),
    Input(fn(&Inputs) -> f64),
    Call(&'static Function, Vec<Term>),
}

impl Term {
    fn value(&self, inputs: &Inputs) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Input(read) => read(inputs),
            Self::Call(function, terms) => {
                let mut arguments = [0.0; 3];
                for (argument, term) in arguments.iter_mut().zip(terms) {
                    *argument = term.value(inputs);
                }
                (function.apply)(arguments)
            }
        }
    }
}

#[derive(Debug, Clone)]
pub struct Formula {
    term: Arc<Term>,
    /// The least and the most that its property can be.
    range: [f64; 2],
    pub at: Place,
}

impl Formula {
    /// `None` where it gives no number, as `1 / 0` and `sqrt(-1)` do.
    pub fn value(&self, inputs: &Inputs) -> Option<f64> {
        let [least, most] = self.range;
        let value = self.term.value(inputs);
        value.is_finite().then(|| value.clamp(least, most))
    }

    pub(crate) fn read(node: &Node, range: [f64; 2], reader: &mut Reader) -> Option<Self> {
        let only_a_number = |value: &str| match value.trim().parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(format!("({number})")),
            _ => Err(format!("a variable in a formula must be a number, and this one is `{value}`")),
        };
        let text = node.escaped(only_a_number).map_or_else(|message| reader.bad_value(node, message), Some)?;
        let at = reader.place(&node.span);
        match parse::parse(&text) {
            Ok(term) => Some(Self { term: Arc::new(term), range, at }),
            Err(fault) => {
                let column = text[..fault.offset].chars().count() + 1;
                let message = format!("in the formula, at character {column}: {}", fault.message);
                let error = at.narrowed(&text, fault.offset..text.len()).error(Code::BadValue, message);
                reader.report(error.hint(fault.hint))
            }
        }
    }
}
