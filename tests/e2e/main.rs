//! End-to-end tests: they run the `twe` binary, and decode what it writes with the `ffmpeg` command.
#![allow(clippy::unwrap_used)]

mod batch;
mod cache;
mod captions;
mod cast;
mod check;
mod clips;
mod corpus;
mod desk;
mod digests;
mod errors;
mod faults;
mod footage;
mod generated;
mod gpu_faults;
mod guide;
mod layout;
mod limits;
mod lips;
mod lottie;
mod markdown;
mod mix;
mod outputs;
mod painters;
mod photos;
mod picture;
mod preview;
mod recordings;
mod replaced;
mod replacing;
mod server;
mod signal;
mod skits;
mod speech;
mod svg;
mod writing;
