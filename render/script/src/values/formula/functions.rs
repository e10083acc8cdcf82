//! The operators and functions that a formula may use.

use crate::values::formula::Inputs;

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    pub arguments: usize,
    pub apply: fn([f64; 3]) -> f64,
}

const fn function(name: &'static str, arguments: usize, apply: fn([f64; 3]) -> f64) -> Function {
    Function { name, arguments, apply }
}

pub static NEGATE: Function = function("-", 1, |[a, ..]| -a);
pub static POWER: Function = function("^", 2, |[a, b, _]| a.powf(b));

/// The operators that group to the left, from those that bind least to those that bind most.
pub static OPERATORS: [&[Function]; 3] = [
    &[
        function("<=", 2, |[a, b, _]| f64::from(a <= b)),
        function(">=", 2, |[a, b, _]| f64::from(a >= b)),
        function("<", 2, |[a, b, _]| f64::from(a < b)),
        function(">", 2, |[a, b, _]| f64::from(a > b)),
    ],
    &[function("+", 2, |[a, b, _]| a + b), function("-", 2, |[a, b, _]| a - b)],
    &[
        function("*", 2, |[a, b, _]| a * b),
        function("/", 2, |[a, b, _]| a / b),
        // Never negative, so that something that wraps round does so in both directions.
        function("%", 2, |[a, b, _]| a.rem_euclid(b)),
    ],
];

pub static FUNCTIONS: &[Function] = &[
    function("sin", 1, |[a, ..]| a.sin()),
    function("cos", 1, |[a, ..]| a.cos()),
    function("tan", 1, |[a, ..]| a.tan()),
    function("asin", 1, |[a, ..]| a.asin()),
    function("acos", 1, |[a, ..]| a.acos()),
    function("atan", 1, |[a, ..]| a.atan()),
    function("atan2", 2, |[y, x, _]| y.atan2(x)),
    function("sqrt", 1, |[a, ..]| a.sqrt()),
    function("exp", 1, |[a, ..]| a.exp()),
    function("ln", 1, |[a, ..]| a.ln()),
    function("log", 1, |[a, ..]| a.ln()),
    function("pow", 2, |[a, b, _]| a.powf(b)),
    function("abs", 1, |[a, ..]| a.abs()),
    function("sign", 1, |[a, ..]| f64::from(a > 0.0) - f64::from(a < 0.0)),
    function("floor", 1, |[a, ..]| a.floor()),
    function("ceil", 1, |[a, ..]| a.ceil()),
    function("round", 1, |[a, ..]| a.round()),
    function("mod", 2, |[a, b, _]| a.rem_euclid(b)),
    function("min", 2, |[a, b, _]| a.min(b)),
    function("max", 2, |[a, b, _]| a.max(b)),
    function("clamp", 3, |[a, least, most]| a.max(least).min(most)),
    function("mix", 3, |[from, to, share]| from + (to - from) * share),
    function("random", 1, |[seed, ..]| ((seed * 127.1 + 31.7).sin() * 43_758.545).rem_euclid(1.0)),
];

pub type Read = fn(&Inputs) -> f64;

pub static INPUTS: &[(&str, Read)] = &[
    ("t", |inputs| inputs.seconds),
    ("p", |inputs| inputs.share),
    ("i", |inputs| inputs.copy),
    ("n", |inputs| inputs.copies),
    ("pi", |_| std::f64::consts::PI),
    ("tau", |_| std::f64::consts::TAU),
];
