//! Joins stored streams into a file.

use std::{error::Error, io::BufRead, path::Path};

use ffmpeg_next::{Dictionary, Packet, Rational, format};
use twe_store::Blob;

use super::stream;
use crate::{
    MediaError, RATE, Result,
    ffi::{self, StreamHeader},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Container {
    Mp4,
    Mov,
    WebM,
    Matroska,
}

#[derive(Debug, Clone, Hash)]
pub struct Chapter {
    pub title: String,
    pub frames: std::ops::Range<u64>,
}

/// One file to write.
pub struct Mux<'a> {
    pub container: Container,
    /// Frames, in seconds.
    pub rate: (u32, u32),
    /// Each starts on a keyframe and counts its frames from 0.
    pub segments: &'a [&'a Blob],
    pub sound: Option<&'a Blob>,
    pub title: Option<&'a str>,
    pub chapters: &'a [Chapter],
}

type Failure = Box<dyn Error>;

impl Mux<'_> {
    /// Writes to `path`. Errors call the file `name`.
    pub fn write(&self, path: &Path, name: &Path) -> Result<()> {
        self.try_write(path).map_err(|cause| MediaError::Unwritable { path: name.to_owned(), cause: cause.to_string() })
    }

    /// The segments' common header, and how many frames early the most reordered frame is decoded.
    fn survey(&self) -> Result<(StreamHeader, i64), Failure> {
        let (mut common, mut delay) = (None, 0);
        for segment in self.segments {
            let mut source = segment.open()?;
            let header = stream::read_header(&mut source)?;
            if *common.get_or_insert_with(|| header.clone()) != header {
                return Err("its segments have unequal headers, and would not decode once joined".into());
            }
            let mut decoded = 0;
            while let Some(packet) = stream::read_packet(&mut source)? {
                delay = delay.max(decoded - packet.pts().unwrap_or(0));
                decoded += 1;
            }
        }
        Ok((common.ok_or("it has no frames")?, delay))
    }

    fn try_write(&self, path: &Path) -> Result<(), Failure> {
        ffi::init();
        let (header, delay) = self.survey()?;
        let frame = Rational::new(self.rate.1 as i32, self.rate.0 as i32);
        let mut output = ffi::create_output(path, &format!("{:?}", self.container).to_lowercase())?;
        ffi::set_bit_exact(&mut output);
        header.add_stream(&mut output)?;
        if let Some(mut video) = output.stream_mut(0) {
            video.set_time_base(frame);
            video.set_avg_frame_rate(frame.invert());
        }
        let mut sound = self.sound.map(Blob::open).transpose()?;
        if let Some(sound) = &mut sound {
            stream::read_header(sound)?.add_stream(&mut output)?;
        }
        let clean = |text: &str| text.replace('\0', "");
        let mut metadata = Dictionary::new();
        self.title.inspect(|title| metadata.set("title", &clean(title)));
        output.set_metadata(metadata);
        for (id, Chapter { title, frames }) in self.chapters.iter().enumerate() {
            output.add_chapter(id as i64 + 1, frame, frames.start as i64, frames.end as i64, clean(title))?;
        }
        // The edit list, which hides AAC's priming and padding, counts in the movie's time scale.
        let options = [("movflags", "+faststart"), ("movie_timescale", "48000")];
        output.write_header_with(options.iter().collect())?;

        let mut next_sound = sound.as_mut().map(stream::read_packet).transpose()?.flatten();
        let mut write_sound_until = |seconds: f64, output: &mut format::context::Output| -> Result<(), Failure> {
            while let Some(mut packet) =
                next_sound.take_if(|next| next.pts().unwrap_or(0) as f64 <= seconds * f64::from(RATE))
            {
                packet.set_dts(packet.pts());
                write(packet, 1, Rational::new(1, RATE as i32), output)?;
                next_sound = sound.as_mut().map(stream::read_packet).transpose()?.flatten();
            }
            Ok(())
        };
        let mut decoded = 0;
        for segment in self.segments {
            let (mut source, first) = (skip_header(segment)?, decoded);
            while let Some(mut packet) = stream::read_packet(&mut source)? {
                // Made anew, because a segment of one or two frames has no delay of its own.
                packet.set_dts(Some(decoded - delay));
                packet.set_pts(packet.pts().map(|pts| first + pts));
                packet.set_duration(1);
                write_sound_until((decoded - delay) as f64 * f64::from(frame), &mut output)?;
                write(packet, 0, frame, &mut output)?;
                decoded += 1;
            }
        }
        write_sound_until(f64::INFINITY, &mut output)?;
        Ok(output.write_trailer()?)
    }
}

fn skip_header(segment: &Blob) -> std::io::Result<impl BufRead> {
    let mut source = segment.open()?;
    stream::read_header(&mut source).map(|_| source)
}

fn write(
    mut packet: Packet,
    stream: usize,
    unit: Rational,
    output: &mut format::context::Output,
) -> Result<(), Failure> {
    packet.set_stream(stream);
    packet.rescale_ts(unit, output.stream(stream).map_or(unit, |stream| stream.time_base()));
    Ok(packet.write_interleaved(output)?)
}
