//! Sound files, through Symphonia.

use std::{fs::File, io::ErrorKind, path::Path};

use symphonia::core::{
    codecs::audio::AudioDecoder,
    errors::Error,
    formats::{FormatReader, TrackType},
    io::MediaSourceStream,
};

use super::{Chunk, Decoder};

pub struct FileDecoder {
    format: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
}

impl FileDecoder {
    /// `None` where the file is not one of Symphonia's.
    pub fn open(path: &Path) -> Option<Self> {
        let mut file = File::open(path).ok()?;
        // Its probe would search any container for what looks like an MP3 frame, so the start must be known.
        let mut magic = [0; 4];
        std::io::Read::read_exact(&mut file, &mut magic).ok()?;
        if !matches!(
            &magic,
            b"RIFF" | b"FORM" | b"fLaC" | b"OggS" | [b'I', b'D', b'3', _] | [0xff, 0xfa | 0xfb | 0xf2 | 0xf3, ..]
        ) {
            return None;
        }
        std::io::Seek::rewind(&mut file).ok()?;
        let stream = MediaSourceStream::new(Box::new(file), Default::default());
        let probe = symphonia::default::get_probe();
        let format = probe.probe(&Default::default(), stream, Default::default(), Default::default()).ok()?;
        let track = format.default_track(TrackType::Audio)?;
        let parameters = track.codec_params.as_ref()?.audio()?;
        let decoder = symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default()).ok()?;
        Some(Self { track: track.id, format, decoder })
    }
}

impl Decoder for FileDecoder {
    fn next(&mut self, chunk: &mut Chunk) -> Result<bool, String> {
        loop {
            let packet = match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.track => packet,
                Ok(Some(_)) => continue,
                Ok(None) => return Ok(false),
                // A header that promises too much is common in recordings that were streamed to disk.
                Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => return Ok(false),
                Err(error) => return Err(error.to_string()),
            };
            let decoded = match self.decoder.decode(&packet) {
                Ok(decoded) => decoded,
                // Players pass over a damaged frame too.
                Err(Error::DecodeError(_)) => continue,
                Err(error) => return Err(error.to_string()),
            };
            decoded.copy_to_vec_interleaved(&mut chunk.samples);
            (chunk.channels, chunk.rate) = (decoded.spec().channels().count(), decoded.spec().rate());
            return Ok(true);
        }
    }
}
