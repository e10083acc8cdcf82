//! The parts of a video file that are made apart, each under its content key, here or on another machine.

use std::{io::Read, ops::Range, path::Path};

use twe_media::{AudioCodec, Container, Quality, VideoCodec, VideoEncoder, VideoSettings};
use twe_paint::Painter;
use twe_scene::Timeline;
use twe_store::{Blob, Digest, Digester, Monitor, Shelf, locked};

use crate::{
    Format, Job, RenderError, Renderer, Result, Settings,
    segments::{segments, settles},
    sound,
};

/// A segment, or without frames the whole sound.
#[derive(Debug, Clone)]
pub struct Piece {
    pub key: Digest,
    pub frames: Option<Range<u64>>,
}

pub enum Delivery<'a> {
    /// As [`Renderer::piece`] gave it.
    Made(&'a mut dyn Read),
    /// It could not be reproduced there, for this reason, so it is made here.
    Declined(String),
}

/// Other machines that can make pieces.
pub trait Elsewhere {
    fn make(&self, pieces: &[Piece], deliver: &mut dyn FnMut(&Piece, Delivery<'_>) -> Result<()>) -> Result<()>;
}

/// How one file is encoded.
pub(crate) struct Recipe {
    pub video: VideoSettings,
    pub audio: AudioCodec,
    /// Names the encoder, its settings and the painter.
    kind: Digest,
}

/// Names this version of twe and of the encoders. Pieces from another are never joined to its own.
pub fn build() -> Digest {
    Digest::of((env!("CARGO_PKG_VERSION"), twe_paint::VERSION, twe_media::ffmpeg_version()))
}

impl Recipe {
    /// A segment's key, and its own settings.
    pub fn segment(&self, job: &Job<'_>, frames: &Range<u64>) -> (Digest, VideoSettings) {
        let settles = self.video.is_tuned().then(|| settles(job, frames)).flatten();
        let mut digester = Digester::new();
        frames.clone().for_each(|frame| _ = digester.with(job.list(frame).digest()));
        (digester.with((self.kind, settles)).finish(), VideoSettings { settles, ..self.video.clone() })
    }
}

impl Renderer {
    pub(crate) fn recipe(&self, job: &Job<'_>, container: Container, codec: VideoCodec) -> Result<Recipe> {
        let (timeline, settings) = (job.timeline, job.settings);
        let alpha = matches!(codec, VideoCodec::Vp9 | VideoCodec::ProRes) && !timeline.is_opaque();
        if alpha && settings.hardware.is_some() {
            return Err(RenderError::Refused(
                "a hardware encoder would lose the transparency; leave out --encoder".into(),
            ));
        }
        let video = VideoSettings {
            codec,
            quality: settings.quality,
            hardware: settings.hardware,
            crf: settings.crf.map(|crf| crf.to_string()),
            preset: settings.preset.clone(),
            width: job.width,
            height: job.height,
            rate: (timeline.fps.frames, timeline.fps.seconds),
            alpha,
            settles: None,
        };
        let kilobits = if matches!(settings.quality, Quality::Best | Quality::Lossless) { 256 } else { 128 };
        let audio = match (container, codec) {
            (Container::WebM, _) => AudioCodec::Opus { kilobits },
            (_, VideoCodec::ProRes) => AudioCodec::Pcm,
            _ => AudioCodec::Aac { kilobits },
        };
        Ok(Recipe { kind: Digest::of((self.probe(&video)?, job.backend.identity(), build())), video, audio })
    }

    fn probe(&self, video: &VideoSettings) -> Result<Digest> {
        let mut probed = locked(&self.probed);
        if let Some((_, digest)) = probed.iter().find(|(known, _)| known == video) {
            return Ok(*digest);
        }
        let digest = video.probe()?;
        probed.push((video.clone(), digest));
        Ok(digest)
    }

    pub(crate) fn encode(
        &self,
        job: &Job<'_>,
        painter: &mut Painter,
        frames: &Range<u64>,
        key: Digest,
        own: &VideoSettings,
    ) -> Result<Blob> {
        let mut encoder = VideoEncoder::open(own, self.cache.writer()?)?;
        job.paint(painter, frames.clone(), own.layout(), |pixels| Ok(encoder.push(pixels)?))?;
        Ok(self.cache.put(Shelf::Segments, key, encoder.finish()?)?)
    }

    /// Makes one piece of the file that `output` names. `None` if here it would have another key.
    pub fn piece(
        &self,
        timeline: &Timeline,
        output: &Path,
        settings: &Settings,
        piece: &Piece,
        monitor: &dyn Monitor,
    ) -> Result<Option<Blob>> {
        let format @ Format::Movie(container, codec) = Format::of(output, settings)? else {
            return Err(RenderError::Refused("only a video file is made in pieces".into()));
        };
        let mut job = Job::new(timeline, format, settings, settings.backend.open()?, monitor)?;
        let recipe = self.recipe(&job, container, codec)?;
        match &piece.frames {
            None if sound::key(&job, recipe.audio) == Some(piece.key) => {
                sound::encoded(&job, recipe.audio, &self.cache)
            }
            Some(frames) if segments(timeline).contains(frames) => {
                job.total = frames.end - frames.start;
                let (key, own) = recipe.segment(&job, frames);
                (key == piece.key).then(|| self.encode(&job, &mut job.backend.painter(), frames, key, &own)).transpose()
            }
            _ => Ok(None),
        }
    }
}
