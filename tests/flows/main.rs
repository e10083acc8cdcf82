//! Flows, agents, the board, schedules, MCP, the API, plans and workers, through the `twe` binary. Every agent here is a script
//! or a loopback server that the test itself sets up.
#![allow(clippy::unwrap_used)]

#[allow(dead_code)]
#[path = "../e2e/desk.rs"]
mod desk;
#[allow(dead_code)]
#[path = "../e2e/replacing.rs"]
mod replacing;
#[allow(dead_code)]
#[path = "../e2e/server.rs"]
mod server;

mod api;
mod board;
mod crashes;
mod farm;
mod gpu_faults;
mod keeping;
mod keys;
mod make;
mod mcp;
mod models;
mod nats;
mod odd_places;
mod office;
mod plans;
mod releases;
mod replaced;
mod runs;
mod saving;
mod schedules;
mod view;
