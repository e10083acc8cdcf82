//! Single frames, and frames as numbered files.

use std::{
    io,
    ops::Range,
    path::{Path, PathBuf},
};

use image::{
    DynamicImage, ImageFormat,
    codecs::{jpeg::JpegEncoder, png},
};
use twe_media::{Bitmap, Layout};
use twe_paint::Painter;
use twe_scene::Timeline;
use twe_store::{IoContext, PendingFile, cores, in_parallel};

use crate::{Job, Outcome, RenderError, Result, Settings, job::scaled_size, refuse_input};

/// The first scene, once it has settled.
pub fn poster_frame(timeline: &Timeline) -> u64 {
    let first = timeline.shown_scenes().next();
    first.and_then(|scene| timeline.settled_frames(scene).pop()).unwrap_or(timeline.frames.start)
}

/// One frame, the same picture as in the video.
pub fn still(timeline: &Timeline, frame: u64, settings: &Settings) -> Result<Bitmap> {
    let (width, height) = scaled_size(timeline, settings.scale, 1)?;
    Ok(settings.backend.open()?.painter().still(timeline.at(frame).resized(width, height))?)
}

/// The bytes of a PNG or a JPEG, as `path` ends.
pub fn encode_picture(bitmap: Bitmap, path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let written = match ImageFormat::from_path(path) {
        Ok(ImageFormat::Png) => {
            let encoder =
                png::PngEncoder::new_with_quality(&mut bytes, png::CompressionType::Fast, png::FilterType::Up);
            bitmap.into_straight().write_with_encoder(encoder)
        }
        Ok(ImageFormat::Jpeg) => {
            let on_black = image::RgbaImage::from_raw(bitmap.width, bitmap.height, bitmap.data).unwrap_or_default();
            DynamicImage::from(on_black).into_rgb8().write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, 90))
        }
        _ => return Err(RenderError::Refused(format!("{} does not end in .png or .jpg", path.display()))),
    };
    written.map_err(io::Error::other).writing(path)?;
    Ok(bytes)
}

/// Writes a PNG or a JPEG, whole or not at all.
pub fn save_picture(bitmap: Bitmap, path: &Path) -> Result<()> {
    Ok(PendingFile::write(path, encode_picture(bitmap, path)?)?)
}

/// `%04d` in the name takes the number; without one, it goes before the extension.
fn numbered(pattern: &Path, number: u64, last: u64) -> PathBuf {
    let name = pattern.file_name().unwrap_or_default().to_string_lossy();
    let slot = name.split_once('%').and_then(|(before, rest)| {
        let (digits, after) = rest.split_once('d')?;
        Some((
            before.to_owned(),
            if digits.is_empty() { 0 } else { digits.parse::<usize>().ok().filter(|it| *it < 20)? },
            after,
        ))
    });
    let stem = pattern.file_stem().unwrap_or_default().to_string_lossy();
    let (before, width, after) = slot.unwrap_or((format!("{stem}-"), last.to_string().len().max(4), ".png"));
    pattern.with_file_name(format!("{before}{number:0width$}{after}"))
}

/// Every frame as a PNG, numbered from 1. None takes its name until all are written.
pub fn sequence(job: &Job<'_>, outcome: Outcome) -> Result<Outcome> {
    let all = job.timeline.frames.clone();
    let runs: Vec<_> = all.clone().step_by(30).map(|first| first..(first + 30).min(all.end)).collect();
    let write = |painter: &mut Painter, frames: &Range<u64>| -> Result<_> {
        let (mut files, mut bytes) = (Vec::new(), Vec::new());
        job.paint(painter, frames.clone(), Layout::Rgba, |pixels| {
            let path = numbered(&outcome.path, frames.start - all.start + files.len() as u64 + 1, outcome.frames);
            refuse_input(job.timeline, &path)?;
            if let Some(pixels) = pixels {
                bytes = encode_picture(pixels.to_bitmap(), &path)?;
            }
            let file = PendingFile::create(&path)?;
            std::fs::write(file.path(), &bytes).writing(&path)?;
            files.push((file, bytes.len() as u64));
            Ok(())
        })?;
        Ok(files)
    };
    let mut bytes = 0;
    for (file, size) in in_parallel(&runs, cores(), || job.backend.painter(), write)?.into_iter().flatten() {
        file.commit()?;
        bytes += size;
    }
    Ok(Outcome { bytes, encoder: "png".into(), ..outcome })
}
