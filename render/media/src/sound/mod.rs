//! Any sound, streamed as 48 kHz stereo.

mod container;
mod downmix;
mod file;
mod level;
mod resampler;

use std::collections::VecDeque;

pub(crate) use file::is_longer_wav;
pub use level::{Loudness, to_i16};
use resampler::Resampler;
pub use resampler::resample;

use crate::{MediaFile, Result, decode, unreadable};

/// Samples a second, everywhere after this point.
pub const RATE: u32 = 48_000;

/// Left and right.
pub type Sample = [f32; 2];

/// Some decoded sound.
#[derive(Default)]
struct Chunk {
    /// Interleaved, in WAV's channel order.
    samples: Vec<f32>,
    channels: usize,
    /// Their speakers, or 0.
    mask: u64,
    rate: u32,
    /// The container's time of its first sample, where the container has times.
    time: Option<f64>,
}

trait Decoder {
    /// Replaces `chunk`. False at the end.
    fn next(&mut self, chunk: &mut Chunk) -> Result<bool, String>;
}

/// Symphonia starts faster and is exact about padding; FFmpeg has the containers and codecs that it lacks.
fn open_decoder(file: &MediaFile, origin: Option<f64>, start: f64) -> Result<Box<dyn Decoder>, String> {
    if origin.is_none()
        && let Some(decoder) = file::FileDecoder::open(file)
    {
        return Ok(Box::new(decoder));
    }
    let seek = origin.map(|origin| origin + start);
    Ok(Box::new(container::ContainerDecoder::open(file, seek)?))
}

/// Reads a sound file, or a clip's sound, from a given time on.
pub struct SoundReader {
    file: MediaFile,
    decoder: Box<dyn Decoder>,
    chunk: Chunk,
    resampler: Option<Resampler>,
    ready: VecDeque<Sample>,
    /// Samples from before the start that are still to be dropped. A resampler that began at the cut would ring.
    lead: usize,
    /// Where the output has got to and where the decoder has, in the source's seconds.
    wanted: f64,
    decoded: f64,
    /// The container's time that counts as zero.
    origin: Option<f64>,
    ended: bool,
}

impl SoundReader {
    /// `origin` is a clip's [`crate::Clip::origin`]; a sound file starts at its first sample.
    pub fn open(file: &MediaFile, origin: Option<f64>, start: f64) -> Result<Self> {
        let decoder = decode(file, || open_decoder(file, origin, start))?;
        let (chunk, ready) = Default::default();
        let lead = (start.min(0.05) * f64::from(RATE)) as usize;
        let wanted = start - lead as f64 / f64::from(RATE);
        Ok(Self {
            file: file.clone(),
            decoder,
            chunk,
            resampler: None,
            ready,
            lead,
            wanted,
            decoded: 0.0,
            origin,
            ended: false,
        })
    }

    /// Fills as much of `out` as there is sound for, and says how much that was.
    pub fn read(&mut self, out: &mut [Sample]) -> Result<usize> {
        while self.ready.len() < self.lead + out.len() && !self.ended {
            self.decode_chunk()?;
        }
        self.ready.drain(..std::mem::take(&mut self.lead).min(self.ready.len()));
        let count = out.len().min(self.ready.len());
        out.iter_mut().zip(self.ready.drain(..count)).for_each(|(slot, sample)| *slot = sample);
        Ok(count)
    }

    /// The seconds that are left, counted by decoding: headers are often wrong.
    pub fn remaining(mut self) -> Result<f64> {
        while self.next_chunk()? {
            self.decoded += (self.chunk.samples.len() / self.chunk.channels.max(1)) as f64 / f64::from(self.chunk.rate);
        }
        Ok((self.decoded - self.wanted - self.lead as f64 / f64::from(RATE)).max(0.0))
    }

    /// False at the end.
    fn next_chunk(&mut self) -> Result<bool> {
        decode(&self.file, || self.decoder.next(&mut self.chunk))
    }

    fn decode_chunk(&mut self) -> Result<()> {
        self.ended = !self.next_chunk()?;
        self.queue_chunk().map_err(|cause| unreadable(&self.file.path, cause))
    }

    fn queue_chunk(&mut self) -> Result<(), String> {
        let Chunk { samples, channels, mask, rate, time } = &self.chunk;
        if let Some(mut resampler) = self.resampler.take_if(|resampler| self.ended || resampler.from != *rate) {
            resampler.finish(&mut self.ready);
        }
        if self.ended || *channels == 0 {
            return Ok(());
        }
        // Time stamps are rounded, so they count only where they show a real gap or overlap.
        if let Some(time) = time.map(|time| time - *self.origin.get_or_insert(time))
            && (self.decoded == 0.0 || (time - self.decoded).abs() > 0.03)
        {
            self.decoded = time;
        }
        let ahead = ((self.decoded - self.wanted).min(3600.0) * f64::from(*rate)).round();
        let silence = std::iter::repeat_n([0.0; 2], ahead.max(0.0) as usize);
        let (weights, heard) =
            (downmix::weights(*channels, *mask), samples.chunks_exact(*channels).skip((-ahead).max(0.0) as usize));
        let stereo: Vec<_> = silence.chain(heard.map(|sample| downmix::mix(sample, &weights))).collect();
        self.decoded += (samples.len() / channels) as f64 / f64::from(*rate);
        self.wanted = self.wanted.max(self.decoded);
        match &mut self.resampler {
            _ if *rate == RATE => self.ready.extend(stereo),
            Some(resampler) => resampler.push(&stereo, &mut self.ready),
            none => none.insert(Resampler::new(*rate, RATE)?).push(&stereo, &mut self.ready),
        }
        Ok(())
    }
}
