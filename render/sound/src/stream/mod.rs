//! Sources of samples.

mod stretch;

use twe_media::{Result, Sample, SoundReader};

use crate::{FileSource, Source, effects, music::Tune, samples};

pub trait Stream {
    /// Fills `out`, or as much of it as is left, and says how much.
    fn read(&mut self, out: &mut [Sample]) -> Result<usize>;
}

/// `length` is the seconds that the source has to fill.
pub fn open(source: &Source, length: f64) -> Result<Box<dyn Stream>> {
    Ok(match source {
        Source::File(file) if file.speed == 1.0 => Box::new(FileStream::open(file.clone())?),
        Source::File(file) => Box::new(stretch::Stretch::new(Box::new(FileStream::open(file.clone())?), file.speed)),
        Source::Effect(effect) => Box::new(Prefixed::new(effects::render(*effect), None)),
        Source::Tune { mood, seed } => Box::new(Tune::new(*mood, *seed, length)),
    })
}

/// Passes up to `count` samples to `each`, a block at a time.
pub fn take(
    stream: &mut dyn Stream,
    mut count: usize,
    scratch: &mut [Sample],
    mut each: impl FnMut(&[Sample]),
) -> Result<()> {
    let size = scratch.len();
    while let read @ 1.. = stream.read(&mut scratch[..count.min(size)])? {
        each(&scratch[..read]);
        count -= read;
    }
    Ok(())
}

/// Samples in memory, and then perhaps another stream.
pub struct Prefixed {
    first: std::vec::IntoIter<Sample>,
    then: Option<Box<dyn Stream>>,
}

impl Prefixed {
    pub fn new(first: Vec<Sample>, then: Option<Box<dyn Stream>>) -> Self {
        Self { first: first.into_iter(), then }
    }
}

impl Stream for Prefixed {
    fn read(&mut self, out: &mut [Sample]) -> Result<usize> {
        let count = out.iter_mut().zip(&mut self.first).map(|(slot, sample)| *slot = sample).count();
        Ok(count + self.then.as_mut().map_or(Ok(0), |then| then.read(&mut out[count..]))?)
    }
}

/// A file's trimmed part, once or over and over.
struct FileStream {
    source: FileSource,
    reader: SoundReader,
    /// Samples into this pass.
    position: usize,
    last: Sample,
    /// The step in the waveform at the last seam. It is added back and dies away, so a loop that is seamless is
    /// left alone and one that is not does not click.
    step: Sample,
}

impl FileStream {
    fn open(source: FileSource) -> Result<Self> {
        let reader = SoundReader::open(&source.file, source.origin, source.trim.start)?;
        Ok(Self { source, reader, position: 0, last: [0.0; 2], step: [0.0; 2] })
    }
}

impl Stream for FileStream {
    fn read(&mut self, out: &mut [Sample]) -> Result<usize> {
        let FileSource { trim, looped, origin, .. } = self.source;
        let length = trim.end.map_or(usize::MAX, |end| samples(end - trim.start));
        let mut filled = 0;
        while filled < out.len() {
            let room = (out.len() - filled).min(length - self.position);
            let part = &mut out[filled..filled + room];
            let mut count = self.reader.read(part)?;
            if looped && origin.is_some() && trim.end.is_some() {
                // A clip's sound that is shorter than its picture waits for it before it repeats.
                part[count..].fill([0.0; 2]);
                count = room;
            }
            if count == 0 && (!looped || self.position == 0) {
                break;
            } else if count == 0 {
                *self = Self { last: self.last, ..Self::open(self.source.clone())? };
                continue;
            }
            if self.position == 0 && self.last != [0.0; 2] {
                self.step = [self.last[0] - part[0][0], self.last[1] - part[0][1]];
            }
            for sample in part[..count].iter_mut().take(2000_usize.saturating_sub(self.position)) {
                *sample = [sample[0] + self.step[0], sample[1] + self.step[1]];
                self.step = self.step.map(|step| step * 0.99);
            }
            (self.last, self.position, filled) = (part[count - 1], self.position + count, filled + count);
        }
        Ok(filled)
    }
}
