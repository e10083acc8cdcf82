//! End-to-end tests: they run the `twe` binary, and decode what it writes with the `ffmpeg` command.
#![allow(clippy::unwrap_used)]

mod batch;
mod cache;
mod captions;
mod cast;
mod check;
mod clips;
mod desk;
mod errors;
mod guide;
mod layout;
mod lips;
mod markdown;
mod mix;
mod outputs;
mod painters;
mod picture;
mod preview;
mod server;
mod signal;
mod skits;
mod speech;
