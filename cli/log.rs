//! The log on standard error. `TWE_LOG` sets its level.

use std::io::IsTerminal;

use tracing::Level;
use tracing_subscriber::{filter::Targets, layer::SubscriberExt, util::SubscriberInitExt};

/// The first call counts. Warnings for a command; for a service, all that it does, as JSON lines unless a person is watching.
pub fn start(is_service: bool) {
    let usual = if is_service { Level::INFO } else { Level::WARN };
    let level = std::env::var("TWE_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(usual);
    let own = Targets::new().with_target("twe", level);
    let log = tracing_subscriber::fmt().with_max_level(level).with_writer(std::io::stderr).with_target(false);
    // On a closed terminal, telling of a line that could not be written would panic.
    let log = log.log_internal_errors(false);
    if is_service && !std::io::stderr().is_terminal() {
        log.json().flatten_event(true).finish().with(own).try_init().ok();
    } else {
        log.finish().with(own).try_init().ok();
    }
}
