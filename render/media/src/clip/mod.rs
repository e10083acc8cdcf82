//! Video clips. Opening one lists its frames' times, so that a display list can name an exact frame.

mod decoder;
mod frame;
mod tone;

pub use decoder::Decoders;
use ffmpeg_next::{Error, Packet, codec, format::stream::Stream, media::Type};
pub use frame::{ClipFrame, Planar};
use image::metadata::Orientation;
use kurbo::Size;
use twe_display::PictureFile;
use twe_store::Digest;

use crate::{MediaFile, Result, bitmap::is_sideways, check_size, decode, ffi};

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
    /// Seconds, to the end of the picture or the sound, whichever is later.
    pub duration_with_sound: f64,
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
        decode(&file, || Self::index(file.clone()))
    }

    fn index(file: MediaFile) -> Result<Self, String> {
        crate::whole::check(&file)?;
        let mut input = ffi::open_input(&file).map_err(|error| match error {
            Error::Other { errno: libc::EINVAL } => "it is a playlist, or in a format that twe does not read".into(),
            _ => format!("it is not a whole clip ({error})"),
        })?;
        let stream = input.streams().best(Type::Video).ok_or("it has no picture")?;
        let decoder = decoder::open(&stream).map_err(|error| format!("its codec cannot be decoded ({error})"))?;
        let (mut width, mut height) = check_size((decoder.width(), decoder.height()))?;
        let mut pixel_aspect = ffi::pixel_aspect(&stream);
        let orientation = orientation(&stream);
        if is_sideways(orientation) {
            (width, height, pixel_aspect) = (height, width, 1.0 / pixel_aspect);
        }
        let opaque = !ffi::has_alpha(decoder.format()) && !decoder::has_side_alpha(&stream);
        let (index, tick) = (stream.index(), f64::from(stream.time_base()));
        let sound = input.streams().best(Type::Audio);
        let (has_sound, has_index) = (sound.is_some(), input.format().name().starts_with("mov"));
        let seconds = |sound: &Stream<'_>, stamp: i64| stamp as f64 * f64::from(sound.time_base());
        // An MP4 states where its sound ends. Other containers are read from end to end anyway.
        let stated = sound
            .as_ref()
            .filter(|_| has_index)
            .map(|it| seconds(it, it.start_time().max(0).saturating_add(it.duration())));
        let mut sound_end = stated.map(|end| end.min(input.duration() as f64 / 1e6));
        let sound = sound.filter(|_| !has_index).map(|it| (it.index(), seconds(&it, 1)));
        let edited = Some(stream.duration()).filter(|_| has_index);
        if has_index {
            ffi::discard_others(&mut input, index);
        }
        let (mut frames, mut keyframes) = (Vec::new(), Vec::new());
        loop {
            let mut packet = Packet::empty();
            match packet.read(&mut input) {
                Ok(()) if packet.stream() != index => {
                    if let (Some((_, tick)), Some(stamp)) = (sound.filter(|it| it.0 == packet.stream()), packet.pts()) {
                        sound_end = Some(stamp.saturating_add(packet.duration()) as f64 * tick);
                    }
                    continue;
                }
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
        let ticks = (last - first) as f64 + if held > 0 { held as f64 } else { mean };
        // An edit list may end the picture within its last frame.
        let edited = edited.filter(|edited| *edited > last - first).map_or(ticks, |edited| edited as f64);
        let duration = (ticks.min(edited) * tick).max(0.001);
        let heard = sound_end.map_or(0.0, |end| end - first as f64 * tick);
        let stamps = frames.into_iter().map(|(stamp, _)| stamp).collect();
        Ok(Self {
            file,
            width,
            height,
            pixel_aspect,
            opaque,
            has_sound,
            duration,
            duration_with_sound: heard.max(duration),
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

impl PictureFile for Clip {
    fn digest(&self) -> Digest {
        self.file.digest
    }

    fn size(&self) -> Size {
        Size::new(self.width.into(), self.height.into())
    }

    fn is_opaque(&self) -> bool {
        self.opaque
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
