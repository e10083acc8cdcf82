//! Reads a formula as mathematics writes it: `-t^2` is `-(t^2)`, and a fault has its column.

use super::{
    Term,
    functions::{FUNCTIONS, Function, INPUTS, NEGATE, OPERATORS, POWER},
};
use crate::nearest;

/// This also bounds how deep terms nest, and so the stack.
const MAX_LENGTH: usize = 400;
const SYNTAX: &str = "a formula has numbers, t, p, i, n, pi, + - * / % ^ < >, and functions such as sin(t)";

pub struct Fault {
    /// In bytes of the formula.
    pub offset: usize,
    pub message: String,
    pub hint: String,
}

pub fn parse(text: &str) -> Result<Term, Fault> {
    let mut parser = Parser { text, rest: text };
    if text.len() > MAX_LENGTH {
        return Err(parser.fault(format!("it is longer than {MAX_LENGTH} characters")));
    }
    let term = parser.operation(0)?;
    match parser.peek() {
        None => Ok(term),
        Some(next) => Err(parser.fault(format!("expected an operator, found `{next}`"))),
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn fault(&self, message: String) -> Fault {
        Fault { offset: self.text.len() - self.rest.len(), message, hint: SYNTAX.into() }
    }

    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    fn eat(&mut self, sign: &str) -> bool {
        self.peek();
        self.rest.strip_prefix(sign).inspect(|rest| self.rest = rest).is_some()
    }

    fn ahead(&self, belongs: impl Fn(char) -> bool) -> &'a str {
        self.rest.split(|next| !belongs(next)).next().unwrap_or_default()
    }

    /// Terms joined by the operators of this level and of those that bind more.
    fn operation(&mut self, level: usize) -> Result<Term, Fault> {
        let Some(operators) = OPERATORS.get(level) else { return self.signed() };
        let mut left = self.operation(level + 1)?;
        while let Some(operator) = operators.iter().find(|operator| self.eat(operator.name)) {
            left = Term::Call(operator, vec![left, self.operation(level + 1)?]);
        }
        Ok(left)
    }

    fn signed(&mut self) -> Result<Term, Fault> {
        if self.eat("-") || self.eat("−") {
            return Ok(Term::Call(&NEGATE, vec![self.signed()?]));
        }
        self.eat("+");
        let base = self.atom()?;
        Ok(if self.eat("^") || self.eat("**") { Term::Call(&POWER, vec![base, self.signed()?]) } else { base })
    }

    fn atom(&mut self) -> Result<Term, Fault> {
        if self.eat("(") {
            let inside = self.operation(0)?;
            return self.close().map(|()| inside);
        }
        match self.peek() {
            Some('0'..='9' | '.') => self.number(),
            Some(letter) if letter.is_alphabetic() => self.name(),
            Some(other) => Err(self.fault(format!("expected a number or a name, found `{other}`"))),
            None => Err(self.fault("it ends too soon".into())),
        }
    }

    fn close(&mut self) -> Result<(), Fault> {
        if self.eat(")") { Ok(()) } else { Err(self.fault("expected `)`".into())) }
    }

    fn number(&mut self) -> Result<Term, Fault> {
        let digits = self.ahead(|next| next.is_ascii_digit() || next == '.');
        let number = digits.parse().map_err(|_| self.fault(format!("`{digits}` is not a number")))?;
        self.eat(digits);
        Ok(Term::Number(number))
    }

    fn name(&mut self) -> Result<Term, Fault> {
        self.eat("Math.");
        let name = self.ahead(char::is_alphanumeric);
        if let Some((_, read)) = INPUTS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            self.eat(name);
            return Ok(Term::Input(*read));
        }
        if let Some(function) = FUNCTIONS.iter().find(|function| function.name.eq_ignore_ascii_case(name)) {
            return self.call(function, name);
        }
        let names = || INPUTS.iter().map(|(name, _)| *name).chain(FUNCTIONS.iter().map(|function| function.name));
        let hint = match nearest(name, names()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("use one of: {}", names().collect::<Vec<_>>().join(", ")),
        };
        Err(Fault { hint, ..self.fault(format!("unknown name `{name}`")) })
    }

    fn call(&mut self, function: &'static Function, name: &str) -> Result<Term, Fault> {
        let misuse = self.fault(format!(
            "`{name}` takes {} in brackets",
            ["one number", "two numbers", "three numbers"][function.arguments - 1]
        ));
        self.eat(name);
        if !self.eat("(") {
            return Err(misuse);
        }
        let mut arguments = vec![self.operation(0)?];
        while self.eat(",") {
            arguments.push(self.operation(0)?);
        }
        self.close()?;
        if arguments.len() == function.arguments { Ok(Term::Call(function, arguments)) } else { Err(misuse) }
    }
}

#[cfg(test)]
mod tests {
    use super::{super::Inputs, *};

    #[test]
    fn reads_as_mathematics_does() {
        let inputs = Inputs { seconds: 3.0, share: 0.5, copy: 2.0, copies: 8.0 };
        for (text, expected) in [
            ("-t^2", -9.0),
            ("2^3^2", 512.0),
            ("2 ** -1", 0.5),
            ("10 - t - i", 5.0),
            ("n / i / 2", 2.0),
            ("1 + p * 4", 3.0),
            ("-t % 2", 1.0),
            ("(t > 2) * clamp(n, 0, 5)", 5.0),
            ("Math.cos(Math.PI)", -1.0),
        ] {
            assert_eq!(parse(text).ok().unwrap().value(&inputs), expected, "{text}");
        }
    }

    #[test]
    fn a_fault_has_its_offset() {
        for (text, offset) in [("t * sinn(t)", 4), ("2t", 1), ("(t + 1", 6), ("min(t)", 0), ("t +", 3), ("1.2.3", 0)] {
            assert_eq!(parse(text).err().unwrap().offset, offset, "{text}");
        }
    }
}
