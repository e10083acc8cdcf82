//! The content-addressed store behind media handles.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use rusqlite::params;
use serde::Deserialize;
use twe_flow::{Media, MediaKind};
use twe_media::{Clip, MediaFile, SoundReader, Still};
use twe_store::{IoContext, PendingFile};

use crate::{
    Error, Result, Workspace,
    database::{Tx, stored},
    now,
};

pub const MAX_MEDIA_BYTES: u64 = 2 << 30;

#[derive(Deserialize)]
struct Row {
    file: String,
    media: Media,
}

/// What a file is, by its content, and the ending to store it under.
fn describe(file: &MediaFile, name: &str, bytes: u64) -> Result<(Media, String)> {
    let mut head = Vec::new();
    File::open(&file.path).and_then(|file| file.take(8192).read_to_end(&mut head)).reading(&file.path)?;
    let named = Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let named =
        if named.len() <= 8 && named.chars().all(|c| c.is_ascii_alphanumeric()) { named } else { String::new() };
    let text = String::from_utf8_lossy(&head).replace('\0', "");
    let is_svg =
        text.trim_start_matches(['\u{feff}', '\u{fffd}']).trim_start().starts_with('<') && text.contains("<svg");
    let (mime, ending) = match (infer::get(&head), named.as_str()) {
        _ if is_svg => ("image/svg+xml", "svg"),
        (Some(kind), _) if kind.matcher_type() != infer::MatcherType::Text => (kind.mime_type(), kind.extension()),
        (_, "vtt") => ("text/vtt", "vtt"),
        (_, "json") => ("application/json", "json"),
        (_, ending) => ("application/octet-stream", ending),
    };
    let mut media = Media {
        handle: format!("media:{}", file.digest),
        kind: MediaKind::File,
        mime: mime.into(),
        name: name.into(),
        bytes,
        width: None,
        height: None,
        duration: None,
    };
    let unreadable =
        |error: twe_media::MediaError| Error::Invalid(error.to_string().replace(&*file.path.to_string_lossy(), name));
    if is_svg {
        media.kind = MediaKind::Image;
    } else if Still::is_format(&head) && mime.starts_with("image") {
        let still = Still::open(file.clone()).map_err(unreadable)?;
        (media.kind, media.width, media.height) = (MediaKind::Image, Some(still.width), Some(still.height));
    } else if let Some(clip) = mime.starts_with("video").then(|| Clip::open(file.clone()).ok()).flatten() {
        (media.kind, media.duration) = (MediaKind::Video, Some(clip.duration));
        (media.width, media.height) = (Some(clip.width), Some(clip.height));
    } else if mime.starts_with("audio") || mime.starts_with("video") {
        let length = SoundReader::open(file, None, 0.0).and_then(SoundReader::remaining);
        (media.kind, media.duration) = (MediaKind::Sound, Some(length.map_err(unreadable)?));
    }
    Ok((media, ending.into()))
}

impl Tx<'_> {
    pub fn media(&self, handle: &str) -> Result<(Media, PathBuf)> {
        let row: Option<Row> = self.first("SELECT file, media FROM media WHERE handle = ?", [handle.trim()])?;
        let row = row.ok_or_else(|| Error::NotFound(format!("this workspace has no `{handle}`")))?;
        Ok((row.media, self.workspace.path("media").join(row.file)))
    }

    /// Takes its turn as a writer, so that collecting cannot remove the file between its arrival and its row.
    pub fn keep(&self, Arrival { pending, media, file }: Arrival) -> Result<Media> {
        pending.commit_as(&self.workspace.path("media").join(&file))?;
        let sql = "INSERT INTO media VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET file = ?2, stored = ?4";
        self.run(sql, params![media.handle, file, stored(&media), now()])?;
        Ok(media)
    }
}

/// A file that has been copied in and read, and has no handle yet.
pub struct Arrival {
    pending: PendingFile,
    media: Media,
    file: String,
}

impl Workspace {
    pub(crate) fn receive(&self, name: &str, content: impl Read) -> Result<Arrival> {
        let name: String =
            name.rsplit(['/', '\\']).next().unwrap_or(name).chars().filter(|c| !c.is_control()).take(200).collect();
        let (folder, name) = (self.path("media"), if name.is_empty() { "file".into() } else { name });
        let pending = PendingFile::create(&folder.join("new"))?;
        let copy = |mut file: File| {
            io::copy(&mut content.take(MAX_MEDIA_BYTES + 1), &mut file)
                .and_then(|bytes| file.sync_all().map(|()| bytes))
        };
        let bytes = File::create(pending.path()).and_then(copy).writing(&folder.join(&name))?;
        if !(1..=MAX_MEDIA_BYTES).contains(&bytes) {
            return Err(Error::Invalid(format!("{name} is {}", if bytes == 0 { "empty" } else { "larger than 2 GB" })));
        }
        let file = MediaFile::open(pending.path())?;
        let (media, ending) = describe(&file, &name, bytes)?;
        Ok(Arrival { pending, media, file: format!("{}.{ending}", file.digest).trim_end_matches('.').into() })
    }

    pub(crate) fn receive_file(&self, path: &Path) -> Result<Arrival> {
        if !fs::metadata(path).reading(path)?.is_file() {
            return Err(Error::Invalid(format!("{} is not a file", path.display())));
        }
        self.receive(&path.to_string_lossy(), File::open(path).reading(path)?)
    }

    pub fn put_media(&self, name: &str, content: impl Read) -> Result<Media> {
        let arrival = self.receive(name, content)?;
        self.write(|tx| tx.keep(arrival))
    }

    pub fn put_file(&self, path: &Path) -> Result<Media> {
        let arrival = self.receive_file(path)?;
        self.write(|tx| tx.keep(arrival))
    }

    /// The path to show for it; empty if it has been collected.
    pub fn file_of(&self, media: &Media) -> String {
        self.media(&media.handle).map(|(_, path)| path.display().to_string()).unwrap_or_default()
    }

    /// What a handle stands for, and its file.
    pub fn media(&self, handle: &str) -> Result<(Media, PathBuf)> {
        self.read(|tx| tx.media(handle))
    }
}
