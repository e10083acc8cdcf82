//! Renders on many machines. Queueing, redelivery and storage are JetStream's work queue and object store.
//!
//! A client stores an *order* (the script, and its speech, files and fonts by hash) and queues one job for each piece
//! that the local renderer would make. A worker rebuilds the timeline from the order, and makes the piece only if it
//! comes to the same content key. Whatever no worker can reproduce, the client makes itself.

mod client;
mod dispatch;
mod fonts;
mod hand;
mod link;
mod order;
mod parcels;
mod wire;
mod worker;

pub use client::{Farm, Origin};
pub use dispatch::Roster;
pub use hand::serve;
pub use link::Address;
pub use worker::work;

/// The hidden command of `twe` that calls [`serve`].
pub const CHILD_COMMAND: &str = "worker-child";

#[derive(Debug, thiserror::Error)]
pub enum FarmError {
    #[error("{0}")]
    Nats(String),
    /// A job that is not as a client of this version writes it.
    #[error("{0}")]
    Malformed(String),
    #[error("worker {worker} gave up after {tries}: {error}")]
    Job { worker: String, tries: String, error: String },
    #[error(transparent)]
    File(#[from] twe_store::FileError),
    #[error(transparent)]
    Render(#[from] twe_video::RenderError),
    #[error("cancelled")]
    Cancelled,
}

type Result<T, E = FarmError> = std::result::Result<T, E>;

impl From<serde_json::Error> for FarmError {
    fn from(error: serde_json::Error) -> Self {
        Self::Malformed(format!("it cannot be read: {error}"))
    }
}

fn nats(error: impl std::fmt::Display) -> FarmError {
    FarmError::Nats(format!("NATS failed: {error}"))
}
