//! Video clips. Opening one lists its frames' times, so that a display list can name an exact frame.

mod decoder;
mod frame;
mod tone;

pub use decoder::Decoders;
use ffmpeg_next::{Error, Packet, codec, format::stream::Stream, media::Type};
pub use frame::{ClipFrame, Planar};
use image::metadata::Orientation;

use crate::{MAX_PIXELS, MediaFile, Result, bitmap::is_sideways, ffi, unreadable};

pub struct Clip {
    pub file: MediaFile,
    /// Of the upright frames.
    pub width: u32,
    pub height: u32,
    /// The width of an upright pixel over its height.
    pub pixel_aspect: f64,
    pub opaque: bool,
    pub has_sound: bool,
    /// Seconds, to the end of the last frame.
    pub duration: f64,
    stream: usize,
    orientation: Orientation,
    /// Seconds in one unit of the time stamps.
    tick: f64,
    /// Each shown frame's time stamp, rising.
    stamps: Vec<i64>,
    /// Each keyframe's presentation and decoding time stamps.
    keyframes: Vec<(i64, i64)>,
}

impl Clip {
    pub fn open(file: MediaFile) -> Result<Self> {
        Self::index(file.clone()).map_err(|cause| unreadable(&file.path, cause))
    }

    fn index(file: MediaFile) -> Result<Self, String> {
        let mut input = ffi::open_input(&file.path).map_err(|error| format!("it is not a whole clip ({error})"))?;
        let stream = input.streams().best(Type::Video).ok_or("it has no picture")?;
        let decoder = decoder::open(&stream).map_err(|error| format!("its codec cannot be decoded ({error})"))?;
        let (mut width, mut height, mut pixel_aspect) = (decoder.width(), decoder.height(), ffi::pixel_aspect(&stream));
        if !(1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
            return Err(format!("its frames are {width}×{height}"));
        }
        let orientation = orientation(&stream);
        if is_sideways(orientation) {
            (width, height, pixel_aspect) = (height, width, 1.0 / pixel_aspect);
        }
        let opaque = !ffi::has_alpha(decoder.format()) && !decoder::has_side_alpha(&stream);
        let (index, tick, promised) = (stream.index(), f64::from(stream.time_base()), stream.duration());
        let has_sound = input.streams().best(Type::Audio).is_some();
        let has_index = input.format().name().starts_with("mov");

        ffi::discard_others(&mut input, index);
        let (mut frames, mut keyframes) = (Vec::new(), Vec::new());
        loop {
            let mut packet = Packet::empty();
            match packet.read(&mut input) {
                Ok(()) if packet.stream() != index => continue,
                Ok(()) if packet.is_corrupt() && has_index => return Err("the file is cut short".into()),
                Ok(()) => {}
                Err(Error::Eof) => break,
                Err(error) => return Err(format!("the file is damaged or cut short ({error})")),
            }
            let Some(stamp) = packet.pts().or(packet.dts()) else { continue };
            keyframes.extend(packet.is_key().then_some((stamp, packet.dts().unwrap_or(stamp))));
            frames.extend((!ffi::is_discarded(&packet)).then_some((stamp, packet.duration())));
        }
        frames.sort_unstable();
        frames.dedup_by_key(|(stamp, _)| *stamp);
        keyframes.sort_unstable();
        let (Some(&(first, _)), Some(&(last, held))) = (frames.first(), frames.last()) else {
            return Err("it has no frames".into());
        };
        let mean = (last - first) as f64 / (frames.len() - 1).max(1) as f64;
        let duration = (((last - first) as f64 + if held > 0 { held as f64 } else { mean }) * tick).max(0.001);
        if has_index && duration < promised as f64 * tick * 0.9 - 0.5 {
            return Err(format!("the file is cut short: it holds {duration:.1} s of {:.1}", promised as f64 * tick));
        }
        let stamps = frames.into_iter().map(|(stamp, _)| stamp).collect();
        Ok(Self {
            file,
            width,
            height,
            pixel_aspect,
            opaque,
            has_sound,
            duration,
            stream: index,
            orientation,
            tick,
            stamps,
            keyframes,
        })
    }

    /// The frame that shows `seconds` after the first.
    pub fn frame_at(&self, seconds: f64) -> usize {
        // Containers round time stamps, Matroska to a millisecond, so a frame may be stamped a little late.
        let stamp = self.stamps[0] as f64 + (seconds + self.tick.min(0.001) / 2.0 + 1e-7) / self.tick;
        self.stamps.partition_point(|other| *other as f64 <= stamp).saturating_sub(1)
    }

    /// The container's time of the first frame, which is the clip's time zero for its sound too.
    pub fn origin(&self) -> f64 {
        self.stamps[0] as f64 * self.tick
    }
}

/// Reads the display matrix as one of the eight ways to turn and mirror a frame.
fn orientation(stream: &Stream<'_>) -> Orientation {
    let matrix = stream.side_data().find(|data| data.kind() == codec::packet::side_data::Type::DisplayMatrix);
    let signs: Vec<_> =
        matrix.iter().flat_map(|matrix| matrix.data().as_chunks().0.to_vec()).map(i32::from_ne_bytes).collect();
    let [a, b, _, c, d, ..] = signs[..] else { return Orientation::NoTransforms };
    match (a.unsigned_abs() >= b.unsigned_abs(), a >= 0, d >= 0, b >= 0, c >= 0) {
        (true, true, true, ..) => Orientation::NoTransforms,
        (true, false, true, ..) => Orientation::FlipHorizontal,
        (true, true, false, ..) => Orientation::FlipVertical,
        (true, false, false, ..) => Orientation::Rotate180,
        (false, .., true, false) => Orientation::Rotate90,
        (false, .., false, true) => Orientation::Rotate270,
        (false, .., true, true) => Orientation::Rotate90FlipH,
        (false, .., false, false) => Orientation::Rotate270FlipH,
    }
}
