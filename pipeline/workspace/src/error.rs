//! Why the workspace refused or failed.

use twe_flow::{Problems, Refusal};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    Invalid(String),
    /// It is not possible as things stand.
    #[error("{0}")]
    Conflict(String),
    #[error("{0}")]
    Forbidden(String),
    /// A queue is full.
    #[error("{0}")]
    Busy(String),
    #[error(transparent)]
    Flow(#[from] Problems),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    File(#[from] twe_store::FileError),
    #[error("the workspace's database failed: {0}")]
    Database(#[from] rusqlite::Error),
    #[error("the workspace's database holds a record that cannot be read: {0}")]
    Record(#[from] serde_json::Error),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// No `what` is called `name`; says which of `known` is nearest.
    pub(crate) fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<_> = known.into_iter().take(200).collect();
        Self::NotFound(match twe_script::nearest(name, known.iter().copied()) {
            Some(near) => format!("there is no {what} `{name}`; did you mean `{near}`?"),
            None if (1..=12).contains(&known.len()) => {
                format!("there is no {what} `{name}`; there are {}", known.join(", "))
            }
            None => format!("there is no {what} `{name}`"),
        })
    }
}
