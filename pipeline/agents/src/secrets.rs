//! Tells the keys in the environment from ordinary words, and takes the keys out of text.
//!
//! A variable's name alone does not make its value a key: `POSTGRES_PASSWORD=postgres` must not change a video about
//! PostgreSQL. So the value has to be one that no writer would arrive at by chance.

use std::{cmp::Reverse, path::Path};

use html_escape::{encode_double_quoted_attribute, encode_text};

const HIDDEN: &str = "[key]";
const CREDENTIAL_ENDINGS: [&str; 13] = [
    "TOKEN",
    "SECRET",
    "PASSWORD",
    "PASSWD",
    "PASSPHRASE",
    "_PASS",
    "_PAT",
    "API_KEY",
    "APIKEY",
    "ACCESS_KEY",
    "ACCESS_KEY_ID",
    "SECRET_KEY",
    "PRIVATE_KEY",
];
/// This also ends the names of things such as `SORT_KEY`.
const DOUBTFUL_ENDING: &str = "_KEY";

/// Anything shorter turns up in ordinary text by chance.
const SHORTEST_KEY: usize = 8;
/// From this length, a credential is one even if it is made of words.
const SHORTEST_PASSPHRASE: usize = 16;
const LONGEST_WORD: usize = 24;
const LONGEST_NUMBER: usize = 9;
/// As in `k8s` and `PostgreSQL16`.
const MOST_SWITCHES: usize = 2;
/// A longer name may have a switch for this many characters, as `MyVeryGoodProject` has.
const CHARACTERS_FOR_A_SWITCH: usize = 5;
const WORD_SEPARATORS: &str = " -_./:,'~";

/// Why a value may be a key.
#[derive(Clone, Copy, PartialEq)]
enum Evidence {
    /// twe or one of its agents signs in with it.
    Configured,
    CredentialName,
    DoubtfulName,
}

impl Evidence {
    fn of(name: &str, configured: &[String]) -> Option<Self> {
        let upper = name.to_uppercase();
        if configured.iter().any(|known| known == name) {
            Some(Self::Configured)
        } else if CREDENTIAL_ENDINGS.iter().any(|ending| upper.ends_with(ending)) {
            Some(Self::CredentialName)
        } else {
            upper.ends_with(DOUBTFUL_ENDING).then_some(Self::DoubtfulName)
        }
    }
}

/// What is known to be no secret.
pub struct Public<'a> {
    /// The folders that the agent is told of.
    pub folders: &'a [&'a Path],
    /// What a person has typed for the agent to read.
    pub typed: &'a [&'a str],
}

/// Whether letters give way to digits, digits to letters, or small letters to capitals.
fn is_switch(before: char, after: char) -> bool {
    before.is_numeric() != after.is_numeric() || before.is_lowercase() && after.is_uppercase()
}

fn is_word(piece: &str) -> bool {
    let characters: Vec<char> = piece.chars().collect();
    let switches = characters.windows(2).filter(|pair| is_switch(pair[0], pair[1])).count();
    characters.iter().all(|character| character.is_alphanumeric())
        && characters.len() <= LONGEST_WORD
        && characters.iter().filter(|character| character.is_numeric()).count() <= LONGEST_NUMBER
        && switches <= MOST_SWITCHES.max(characters.len() / CHARACTERS_FOR_A_SWITCH)
}

/// A key in base64 may begin with a slash too, but not with a folder that exists.
fn is_path(value: &str) -> bool {
    let mut folders = Path::new(value).ancestors().filter(|folder| folder.file_name().is_some());
    let is_spelt_as_path = ["~/", "./", "../"].iter().any(|start| value.starts_with(start));
    is_spelt_as_path || value.starts_with('/') && folders.any(Path::exists)
}

fn is_key(value: &str, evidence: Evidence, public: &Public<'_>) -> bool {
    let is_in_a_folder = public.folders.iter().any(|folder| folder.to_string_lossy().contains(value));
    if value.len() < SHORTEST_KEY || is_in_a_folder || is_path(value) {
        return false;
    }
    if !value.split(|character| WORD_SEPARATORS.contains(character)).all(is_word) {
        return true;
    }
    let is_long = value.len() >= SHORTEST_PASSPHRASE;
    let has_digit = value.contains(char::is_numeric);
    // As `password123` and `postgres16` are.
    let is_numbered_word = value.trim_end_matches(char::is_numeric).chars().all(char::is_alphabetic);
    let is_typed = public.typed.iter().any(|text| text.contains(value));
    match evidence {
        Evidence::Configured => is_long || has_digit,
        Evidence::CredentialName => (is_long || has_digit && !is_numbered_word) && !is_typed,
        Evidence::DoubtfulName => false,
    }
}

/// The password or token of each URL in a list, as it is written there.
fn url_credentials(value: &str) -> impl Iterator<Item = &str> {
    value.split("://").skip(1).filter_map(|rest| {
        let (user, _) = rest.split(['/', ' ']).next()?.rsplit_once('@')?;
        Some(user.split_once(':').map_or(user, |(_, password)| password))
    })
}

/// A key as it stands, and as JSON and XML write it.
fn spellings(key: &str) -> [String; 4] {
    let json = serde_json::json!(key).to_string();
    let unquoted = &json[1..json.len() - 1];
    [key.into(), unquoted.into(), encode_text(key).into(), encode_double_quoted_attribute(key).into()]
}

#[derive(Clone, Default)]
pub struct Secrets {
    /// The longest first, since one may hold another.
    keys: Vec<String>,
    /// `NAME=value` of every credential, even one that is an ordinary word.
    assignments: Vec<Assignment>,
}

#[derive(Clone)]
struct Assignment {
    shown: String,
    hidden: String,
}

impl Secrets {
    /// `configured` names the variables that twe and its agents sign in with.
    pub fn of_environment(configured: &[String], public: &Public<'_>) -> Self {
        let mut secrets = Self::default();
        for (name, value) in std::env::vars_os() {
            let name = name.to_string_lossy();
            let value = value.to_string_lossy();
            for password in url_credentials(&value) {
                secrets.consider(password, Evidence::CredentialName, public);
            }
            let Some(evidence) = Evidence::of(&name, configured) else { continue };
            // A log is written a line at a time.
            for line in value.lines() {
                secrets.consider(line.trim(), evidence, public);
            }
            if evidence != Evidence::DoubtfulName && !value.is_empty() {
                let assignment = Assignment { shown: format!("{name}={value}"), hidden: format!("{name}={HIDDEN}") };
                secrets.assignments.push(assignment);
            }
        }
        secrets.keys.sort_by_key(|key| Reverse(key.len()));
        secrets.keys.dedup();
        secrets
    }

    fn consider(&mut self, value: &str, evidence: Evidence, public: &Public<'_>) {
        if is_key(value, evidence, public) {
            self.keys.extend(spellings(value));
        }
    }

    pub fn redact(&self, text: &str) -> String {
        self.keys.iter().fold(text.into(), |text: String, key| text.replace(key, HIDDEN))
    }

    /// Nothing is made from a log, so it can also do without a weak password that stands beside its variable's name.
    pub fn redact_log(&self, text: &str) -> String {
        let hide = |text: String, assignment: &Assignment| text.replace(&assignment.shown, &assignment.hidden);
        self.assignments.iter().fold(self.redact(text), hide)
    }
}
