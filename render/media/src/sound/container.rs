//! The sound of clips, and of the files that Symphonia does not read, through FFmpeg.

use ffmpeg_next::{
    Error, Packet, codec, decoder,
    format::{Sample as Format, context::Input},
    frame,
    media::Type,
};

use super::{Chunk, Decoder};
use crate::{MediaFile, ffi};

pub struct ContainerDecoder {
    input: Input,
    decoder: decoder::Audio,
    stream: usize,
    tick: f64,
    /// Where an MP4's edit list or tag ends the sound, before AAC's padding.
    end: Option<f64>,
}

/// The samples without priming and padding, which Apple's encoders put in a tag instead of an edit list.
fn gapless_length(input: &Input) -> Option<u64> {
    let samples = u64::from_str_radix(input.metadata().get("iTunSMPB")?.split_whitespace().nth(3)?, 16);
    samples.ok().filter(|samples| *samples > 0)
}

impl ContainerDecoder {
    /// Starts somewhere before `seek`, a time in the container.
    pub fn open(file: &MediaFile, seek: Option<f64>) -> Result<Self, String> {
        crate::whole::check(file)?;
        let mut input = ffi::open_input(file).map_err(|error| format!("it is not a sound file ({error})"))?;
        let stream = input.streams().best(Type::Audio).ok_or("it has no sound")?;
        let context = codec::Context::from_parameters(stream.parameters());
        let decoder = context.and_then(|context| {
            let mut decoder = context.decoder();
            decoder.set_packet_time_base(stream.time_base());
            decoder.audio()
        });
        let decoder = decoder.map_err(|error| format!("its sound cannot be decoded ({error})"))?;
        let gapless = gapless_length(&input).map(|samples| samples as f64 / f64::from(decoder.rate()));
        let (index, tick) = (stream.index(), f64::from(stream.time_base()));
        let is_exact = input.format().name().starts_with("mov") && stream.duration() > 0 && stream.frames() > 0;
        let length = stream.duration() as f64 * tick;
        // A tag that was copied from another file does not fit this one's length.
        let length = gapless.filter(|gapless| (0.0..0.75).contains(&(length - gapless))).unwrap_or(length);
        let end = is_exact.then(|| stream.start_time().max(0) as f64 * tick + length);
        ffi::discard_others(&mut input, index);
        // A second early, so that the codec has warmed up. If it fails, decoding from the start is as right.
        if let Some(seek) = seek.filter(|seek| *seek > 5.0) {
            ffi::seek(&mut input, index, ((seek - 1.0) / tick) as i64);
        }
        Ok(Self { input, decoder, stream: index, tick, end })
    }
}

impl Decoder for ContainerDecoder {
    fn next(&mut self, chunk: &mut Chunk) -> Result<bool, String> {
        let mut frame = frame::Audio::empty();
        loop {
            match self.decoder.receive_frame(&mut frame) {
                Ok(()) => break,
                Err(Error::Eof) => return Ok(false),
                Err(_) => {}
            }
            let mut packet = Packet::empty();
            match packet.read(&mut self.input) {
                // A damaged packet becomes a gap, which the time stamps then fill with silence.
                Ok(()) if packet.stream() == self.stream => drop(self.decoder.send_packet(&packet)),
                Ok(()) => {}
                Err(Error::Eof) if self.decoder.send_eof().is_ok() => {}
                Err(Error::Eof) => return Ok(false),
                Err(error) => return Err(error.to_string()),
            }
        }
        chunk.time = frame.timestamp().map(|stamp| stamp as f64 * self.tick);
        (chunk.channels, chunk.mask, chunk.rate) =
            (usize::from(frame.channels()), ffi::channel_mask(&frame), frame.rate());
        let left = self.end.zip(chunk.time).map(|(end, time)| ((end - time) * f64::from(chunk.rate)).round() as usize);
        interleave(&frame, frame.samples().min(left.unwrap_or(usize::MAX)), chunk)?;
        Ok(true)
    }
}

fn interleave(frame: &frame::Audio, count: usize, chunk: &mut Chunk) -> Result<(), String> {
    fn bytes<const N: usize>(data: &[u8]) -> [u8; N] {
        data.first_chunk().copied().unwrap_or([0; N])
    }
    let read: fn(&[u8]) -> f32 = match frame.format() {
        Format::U8(_) => |data| f32::from(data[0]) / 128.0 - 1.0,
        Format::I16(_) => |data| f32::from(i16::from_ne_bytes(bytes(data))) / 32_768.0,
        Format::I32(_) => |data| i32::from_ne_bytes(bytes(data)) as f32 / 2_147_483_648.0,
        Format::F32(_) => |data| f32::from_ne_bytes(bytes(data)),
        Format::F64(_) => |data| f64::from_ne_bytes(bytes(data)) as f32,
        other => return Err(format!("its samples are {}, which twe does not read", other.name())),
    };
    let (size, channels) = (frame.format().bytes(), chunk.channels);
    chunk.samples.clear();
    chunk.samples.resize(count * channels, 0.0);
    for channel in 0..channels {
        let (plane, first, step) = if frame.is_planar() { (channel, 0, 1) } else { (0, channel, channels) };
        let source = ffi::audio_plane(frame, plane).chunks_exact(size).skip(first).step_by(step);
        chunk
            .samples
            .iter_mut()
            .skip(channel)
            .step_by(channels)
            .zip(source)
            .for_each(|(slot, data)| *slot = read(data));
    }
    Ok(())
}
