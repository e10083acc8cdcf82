//! Gets exact frames out of clips, decoding forwards where it can and seeking where it must.

use std::sync::Arc;

use ffmpeg_next::{
    Error, Packet, codec, decoder,
    format::{context::Input, stream::Stream},
    frame,
};

use super::{Clip, ClipFrame, frame::Converter};
use crate::{Result, ffi, unreadable};

/// A decoder that has been idle for this many output frames is closed.
const IDLE_FRAMES: u64 = 60;

/// WebM keeps alpha beside the picture, where only libvpx finds it.
pub fn has_side_alpha(stream: &Stream<'_>) -> bool {
    stream.metadata().get("alpha_mode") == Some("1")
}

pub fn open(stream: &Stream<'_>) -> Result<decoder::Video, Error> {
    let mut context = codec::Context::from_parameters(stream.parameters())?;
    // Segments already keep a few cores busy; only with many is there room for threads in each decoder.
    let mut threading = codec::threading::Config::kind(codec::threading::Type::Frame);
    threading.count = (twe_store::cores() / 4).clamp(1, 4);
    context.set_threading(threading);
    let codec = match context.id() {
        codec::Id::VP8 if has_side_alpha(stream) => decoder::find_by_name("libvpx"),
        codec::Id::VP9 if has_side_alpha(stream) => decoder::find_by_name("libvpx-vp9"),
        id => decoder::find(id),
    };
    context.decoder().open_as(codec.ok_or(Error::DecoderNotFound)?)?.video()
}

/// One painter's open decoders. A clip that shows twice in a frame gets two.
#[derive(Default)]
pub struct Decoders {
    open: Vec<Decoder>,
    clock: u64,
}

impl Decoders {
    pub fn frame(&mut self, clip: &Arc<Clip>, index: usize) -> Result<ClipFrame<'_>> {
        let fail = |error: Error| unreadable(&clip.file.path, format!("frame {index} cannot be decoded ({error})"));
        let stamp = clip.stamps[index.min(clip.stamps.len() - 1)];
        let of_clip = || self.open.iter().enumerate().filter(|(_, it)| it.clip.file.digest == clip.file.digest);
        let running_up = of_clip().filter(|(_, it)| it.reaches(stamp)).max_by_key(|(_, it)| it.position);
        let chosen = running_up.or_else(|| of_clip().find(|(_, it)| it.used + 2 < self.clock)).map(|(at, _)| at);
        let at = match chosen {
            Some(at) => at,
            None => {
                self.open.push(clip.file.decoding(|| Decoder::new(clip.clone()))?.map_err(fail)?);
                self.open.len() - 1
            }
        };
        let decoder = &mut self.open[at];
        decoder.used = self.clock;
        // It may have been opened on another file with the same content.
        let its_clip = decoder.clip.clone();
        its_clip.file.decoding(|| decoder.advance_to(stamp))?.map_err(fail)?;
        decoder.converter.convert(&decoder.frame, clip).map_err(fail)
    }

    /// Call after each output frame.
    pub fn tick(&mut self) {
        self.clock += 1;
        self.open.retain(|decoder| decoder.used + IDLE_FRAMES > self.clock);
    }
}

struct Decoder {
    clip: Arc<Clip>,
    input: Input,
    decoder: decoder::Video,
    converter: Converter,
    frame: frame::Video,
    /// The time stamp of `frame`, once there is one.
    position: Option<i64>,
    used: u64,
}

impl Decoder {
    fn new(clip: Arc<Clip>) -> Result<Self, Error> {
        let mut input = ffi::open_input(&clip.file)?;
        ffi::discard_others(&mut input, clip.stream);
        let decoder = open(&input.stream(clip.stream).ok_or(Error::StreamNotFound)?)?;
        Ok(Self {
            clip,
            input,
            decoder,
            converter: Converter::default(),
            frame: frame::Video::empty(),
            position: None,
            used: 0,
        })
    }

    /// How many keyframes show at or before `stamp`.
    fn keyframes_until(&self, stamp: i64) -> usize {
        self.clip.keyframes.partition_point(|(shown, _)| *shown <= stamp)
    }

    /// Whether decoding on is as quick as seeking.
    fn reaches(&self, stamp: i64) -> bool {
        let index = |stamp| self.clip.stamps.partition_point(|other| *other < stamp);
        self.position.is_some_and(|position| {
            position <= stamp
                && (self.keyframes_until(position) == self.keyframes_until(stamp)
                    || index(stamp) - index(position) <= 8)
        })
    }

    fn advance_to(&mut self, stamp: i64) -> Result<(), Error> {
        if self.reaches(stamp) {
            return self.decode_to(stamp);
        }
        // Some demuxers seek by decoding time and some land late, so try earlier points until one is early enough.
        let keyframes = &self.clip.keyframes[..self.keyframes_until(stamp)];
        let points: Vec<_> =
            keyframes.iter().skip(1).rev().take(2).flat_map(|(shown, decoded)| [*shown, *decoded]).collect();
        let mut moved = self.position.is_some();
        for point in points {
            if self.position.is_none() && !moved {
                // The first frame carries the encoder's name, from which the decoder knows which of its bugs to expect.
                self.next()?;
            }
            moved = true;
            if ffi::seek(&mut self.input, self.clip.stream, point) {
                self.decoder.flush();
                self.position = None;
                if self.next()? && self.position <= Some(stamp) {
                    return self.decode_to(stamp);
                }
            }
        }
        if moved {
            *self = Self { used: self.used, ..Self::new(self.clip.clone())? };
        }
        self.decode_to(stamp)
    }

    fn decode_to(&mut self, stamp: i64) -> Result<(), Error> {
        while self.position < Some(stamp) && self.next()? {}
        self.position.map(drop).ok_or(Error::InvalidData)
    }

    /// Decodes one more frame. False at the end, where the last frame stays.
    fn next(&mut self) -> Result<bool, Error> {
        let mut frame = frame::Video::empty();
        loop {
            match self.decoder.receive_frame(&mut frame) {
                Ok(()) => {
                    self.position = frame.timestamp().or(self.position);
                    self.frame = frame;
                    return Ok(true);
                }
                Err(Error::Eof) => return Ok(false),
                Err(Error::Other { errno: libc::EAGAIN }) => {}
                Err(error) => return Err(error),
            }
            let mut packet = Packet::empty();
            match packet.read(&mut self.input) {
                Ok(()) if packet.stream() == self.clip.stream => self.decoder.send_packet(&packet)?,
                Ok(()) => {}
                Err(Error::Eof) => self.decoder.send_eof()?,
                Err(error) => return Err(error),
            }
        }
    }
}
