//! What twe keeps on disk: content digests, the cache, downloads and whole-or-nothing files.

mod blob;
mod cache;
mod digest;
mod download;
mod files;
mod media_file;
pub mod path_text;
mod progress;
mod rewrite;
mod scratch;
mod stamp;
mod transfer;
mod words;
mod workers;

pub use blob::{Blob, BlobWriter};
pub use cache::{Cache, Shelf, Usage};
pub use digest::{Digest, Digester};
pub use download::{Download, http_client, is_public, root_cause};
pub use files::{FileError, IoContext, PendingFile, home, read_at_most, read_text};
pub use media_file::{FileChanged, MediaFile, MediaReader};
pub use progress::{Monitor, Progress, Silent};
pub use rewrite::rewrite_text;
pub use scratch::Scratch;
pub use stamp::{FileStamp, StampedFiles};
pub use words::{counted, free_name, slug};
pub use workers::{cores, in_parallel, locked};
