//! Reads typed values out of the tree, gathering every error on the way.

mod list;
mod record;

use std::{ops::Range, sync::Arc};

pub use list::{Condition, Several};
pub use record::{Key, Object, Record, Short, read_record};
use serde_json::{Value as Json, json};

use crate::{
    Code, Decimal, Diagnostic, Keyword, Piece, Place, Source, Vars, limits, pieces,
    schema::Definitions,
    tree::{Node, Value},
    values::escape_markup,
};

/// What a key makes of a variable whose text is a JSON list.
#[derive(PartialEq)]
pub enum Takes {
    Text,
    List,
    /// Both would be valid, so it is an error.
    Either,
    /// It is data itself, and variables in it are not filled in.
    Nothing,
}

/// A type that can be written in a script.
pub trait Decode: Sized {
    const TAKES: Takes = Takes::Text;

    /// `None` means that an error has been reported.
    fn decode(node: &Node, reader: &mut Reader) -> Option<Self>;

    fn schema(definitions: &mut Definitions) -> Json;

    /// The value of a key that is not given. `None` makes the key required.
    fn absent() -> Option<Self> {
        None
    }
}

pub struct Reader {
    source: Arc<Source>,
    vars: Vars,
    /// Of the variable that is being read.
    pub decimal: Decimal,
    /// The names in the script's `art`.
    pub art: Vec<String>,
    path: String,
    depth: usize,
    found: Vec<Diagnostic>,
    /// The objects opened so far, and the bytes that variables have added.
    objects: usize,
    filled: usize,
}

impl Reader {
    pub fn new(source: Arc<Source>, vars: Vars) -> Self {
        Self {
            source,
            vars,
            decimal: Decimal::Typed,
            art: Vec::new(),
            path: String::new(),
            depth: 0,
            found: Vec::new(),
            objects: 0,
            filled: 0,
        }
    }

    pub fn finish(mut self) -> Vec<Diagnostic> {
        limits::keep_first_errors(&mut self.found);
        self.found
    }

    /// How many have been reported so far.
    pub fn errors(&self) -> usize {
        self.found.len()
    }

    /// Whether the rest is left unread, because a limit has been passed and that is reported.
    fn has_given_up(&self) -> bool {
        self.objects > limits::OBJECTS || self.filled > limits::SCRIPT_BYTES || self.found.len() > limits::ERRORS
    }

    pub fn place(&self, span: &Range<usize>) -> Place {
        Place::new(self.source.clone(), self.path.as_str(), span.clone())
    }

    pub fn report<T>(&mut self, diagnostic: Diagnostic) -> Option<T> {
        self.found.push(diagnostic);
        None
    }

    pub fn bad_value<T>(&mut self, node: &Node, message: impl Into<String>) -> Option<T> {
        self.report(self.place(&node.span).error(Code::BadValue, message))
    }

    pub fn expected<T>(&mut self, node: &Node, wanted: &str) -> Option<T> {
        self.bad_value(node, format!("expected {wanted}, found {}", node.kind()))
    }

    /// Reads a value, filling in its variables first.
    pub fn read<T: Decode>(&mut self, node: &Node) -> Option<T> {
        match &node.value {
            _ if self.has_given_up() => None,
            Value::Written(text) if T::TAKES != Takes::Nothing && text.contains("{{") => match pieces(text)[..] {
                _ if let Some(name) = self.vars.piped_in(text) => {
                    let message = format!("`{{{{{name}|...}}}}` asks for a format, and variables take none");
                    let error = self.place(&node.span).error(Code::BadValue, message);
                    self.report(error.hint(format!(
                        "write {{{{{name}}}}}; a `counter` formats a figure, and `\\{{{{` is a literal `{{{{`"
                    )))
                }
                [Piece::Variable(name)] => self.read_variable(name, node),
                ref pieces => T::decode(&self.fill(pieces, node)?, self),
            },
            _ => T::decode(node, self),
        }
    }

    /// What is wrong with a variable's value is said of the variable, which may be a table's column.
    fn read_variable<T: Decode>(&mut self, name: &str, node: &Node) -> Option<T> {
        let filled = self.whole_variable(name, node, &T::TAKES)?;
        let (before, outer) = (self.found.len(), std::mem::replace(&mut self.decimal, self.vars.decimal(name)));
        let value = T::decode(&filled, self);
        self.decimal = outer;
        for error in self.found[before..].iter_mut().filter(|error| error.code == Code::BadValue) {
            if filled.as_str().is_some_and(str::is_empty) {
                error.message = format!("`{name}` is empty");
                error.hint =
                    Some(format!("give it a default in `vars`, or leave this out with \"if\": \"{{{{{name}}}}}\""));
            } else {
                error.message = format!("in `{name}`: {}", error.message);
            }
        }
        value
    }

    /// Runs `read` one step down the path: `step` is a key, or an index in brackets.
    pub fn within<T>(&mut self, step: &str, read: impl FnOnce(&mut Self) -> T) -> T {
        let length = self.path.len();
        if length > 0 && !step.starts_with('[') && !step.is_empty() {
            self.path.push('.');
        }
        self.path.push_str(step);
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        self.path.truncate(length);
        value
    }

    /// Reads a string or number through its text.
    pub fn parse<T>(&mut self, node: &Node, parse: impl FnOnce(&str) -> Result<T, String>) -> Option<T> {
        let text = String::decode(node, self)?;
        parse(text.trim()).map_or_else(|message| self.bad_value(node, message), Some)
    }

    pub fn keyword<K: Keyword>(&mut self, node: &Node) -> Option<K> {
        let word = String::decode(node, self)?;
        K::parse(&word).or_else(|| {
            let error = self.place(&node.span).error(Code::UnknownName, format!("unknown {} `{word}`", K::noun()));
            self.report(error.suggest(&word, K::names()))
        })
    }

    fn variable(&mut self, name: &str, node: &Node) -> Option<Json> {
        if self.has_given_up() {
            return None;
        }
        self.filled += self.vars.get(name).map_or(0, |value| Vars::text(value).len());
        if self.filled > limits::SCRIPT_BYTES {
            let message = format!("variables add at most {} MB of text", limits::SCRIPT_BYTES >> 20);
            return self.report(self.place(&node.span).error(Code::TooLarge, message));
        }
        self.vars.get(name).cloned().or_else(|| {
            let error = self.place(&node.span).error(Code::UnknownVariable, format!("`{{{{{name}}}}}` has no value"));
            let hint = match crate::nearest(name, self.vars.names()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("give it a default in `vars`, or pass --var {name}=...; `\\{{{{` is a literal `{{{{`"),
            };
            self.report(error.hint(hint))
        })
    }

    /// A variable that stands alone keeps its type.
    fn whole_variable(&mut self, name: &str, node: &Node, takes: &Takes) -> Option<Node> {
        let value = self.variable(name, node)?;
        let list = value.as_str().and_then(|text| serde_json::from_str(text).ok()).filter(Json::is_array);
        match (list, takes) {
            (Some(list), Takes::List) => Some(Node::data(&list, &node.span)),
            (Some(_), Takes::Either) => self.bad_value(
                node,
                format!("`{name}` could be a list or a text here; write `[\"{{{{{name}}}}}\"]` to use it as text"),
            ),
            _ if value.is_null() => Some(Node::data(&json!(""), &node.span)),
            _ => Some(Node::data(&value, &node.span)),
        }
    }

    fn fill(&mut self, pieces: &[Piece], node: &Node) -> Option<Node> {
        let (mut plain, mut markup, mut complete) = (String::new(), String::new(), true);
        let mut values = Vec::new();
        for piece in pieces {
            match piece {
                Piece::Text(text) => {
                    plain += text;
                    markup += text;
                }
                Piece::Variable(name) => match self.variable(name, node).as_ref().map(Vars::text) {
                    Some(value) => {
                        values.push(plain.len()..plain.len() + value.len());
                        plain += &value;
                        markup += &escape_markup(&value);
                    }
                    None => complete = false,
                },
            }
        }
        complete.then(|| Node { value: Value::Filled { plain, markup, values }, span: node.span.clone() })
    }
}

impl Decode for String {
    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        match &node.value {
            Value::Number(number) => Some(number.to_string()),
            _ => node.as_str().map(str::to_owned).or_else(|| reader.expected(node, "a string or a number")),
        }
    }

    fn schema(_: &mut Definitions) -> Json {
        json!({ "type": "string" })
    }
}

impl Decode for bool {
    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        node.as_bool().or_else(|| reader.expected(node, "true or false"))
    }

    fn schema(_: &mut Definitions) -> Json {
        json!({ "type": "boolean" })
    }
}

impl<T: Decode> Decode for Option<T> {
    const TAKES: Takes = T::TAKES;

    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        T::decode(node, reader).map(Some)
    }

    fn schema(definitions: &mut Definitions) -> Json {
        T::schema(definitions)
    }

    fn absent() -> Option<Self> {
        Some(None)
    }
}
