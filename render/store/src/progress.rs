//! How long work reports on itself, and how it is stopped.

/// One report from work under way.
#[derive(Debug, Clone, Copy)]
pub enum Progress<'a> {
    Download { name: &'a str, bytes: u64, total: Option<u64> },
    Speech { lines: usize, total: usize },
    Frames { frames: u64, total: u64 },
}

/// Watches work from another thread.
pub trait Monitor: Sync {
    fn report(&self, _progress: Progress<'_>) {}

    /// Polled between frames, lines and downloaded chunks.
    fn cancelled(&self) -> bool {
        false
    }
}

/// Shows nothing and never cancels.
pub struct Silent;

impl Monitor for Silent {}
