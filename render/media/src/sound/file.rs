//! Sound files, through Symphonia.

use std::{
    collections::VecDeque,
    io::{self, ErrorKind, Read, Seek, SeekFrom},
};

use symphonia::core::{
    audio::Channels,
    codecs::audio::{AudioDecoder, well_known::CODEC_ID_VORBIS},
    errors::Error,
    formats::{FormatReader, TrackType},
    io::{MediaSource, MediaSourceStream},
    packet::Packet,
    units::Duration,
};
use twe_store::{MediaFile, MediaReader};

use super::{Chunk, Decoder};
use crate::whole::bytes_at;

/// The most padding that an MP3's header can state, in samples. Ogg's is less.
const MAX_PADDING: u64 = 4096;

pub struct FileDecoder {
    format: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    /// Packets past the stated end, which wait until it is known whether they are padding.
    held: VecDeque<Packet>,
}

/// A file as Symphonia takes it.
struct Input {
    reader: MediaReader,
    length: u64,
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer)
    }
}

impl Seek for Input {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.reader.seek(target)
    }
}

impl MediaSource for Input {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.length)
    }
}

fn default_track(format: &dyn FormatReader) -> Option<(u32, Box<dyn AudioDecoder>)> {
    let track = format.default_track(TrackType::Audio)?;
    let parameters = track.codec_params.as_ref()?.audio()?;
    Some((track.id, symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default()).ok()?))
}

/// Whether more samples follow those that a WAV's header counts, as when a recorder died before updating it.
pub fn is_longer_wav(file: &MediaFile) -> bool {
    let after_data = || {
        let mut reader = file.reader().ok()?;
        let mut at = 12;
        bytes_at(&mut reader, 0).filter(|magic| magic == b"RIFF")?;
        loop {
            let (id, size) =
                (bytes_at(&mut reader, at)?, u64::from(u32::from_le_bytes(bytes_at(&mut reader, at + 4)?)));
            at += 8 + size;
            if &id == b"data" {
                return bytes_at::<1024>(&mut reader, at);
            }
            at += Some(size % 2).filter(|_| id.is_ascii() && id[0] != 0)?;
        }
    };
    // Another chunk or a tag starts with a name, though perhaps after a byte of padding.
    let is_name = |bytes: &[u8]| bytes[..3].iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    after_data().is_some_and(|next| !is_name(&next) && !is_name(&next[1..]))
}

impl FileDecoder {
    /// `None` where the file is not one of Symphonia's.
    pub fn open(file: &MediaFile) -> Option<Self> {
        let mut reader = file.reader().ok()?;
        // Its probe would search any container for what looks like an MP3 frame, so the start must be known.
        let is_known = matches!(
            &bytes_at(&mut reader, 0)?,
            b"RIFF" | b"FORM" | b"fLaC" | b"OggS" | [b'I', b'D', b'3', _] | [0xff, 0xfa | 0xfb | 0xf2 | 0xf3, ..]
        );
        if !is_known || is_longer_wav(file) {
            return None;
        }
        reader.rewind().ok()?;
        let stream = MediaSourceStream::new(Box::new(Input { reader, length: file.length() }), Default::default());
        let probe = symphonia::default::get_probe();
        let format = probe.probe(&Default::default(), stream, Default::default(), Default::default()).ok()?;
        let (track, decoder) = default_track(&*format)?;
        // Symphonia decodes the rear channels of surround Vorbis wrongly.
        let parameters = decoder.codec_params();
        if parameters.codec == CODEC_ID_VORBIS && parameters.channels.as_ref().is_some_and(|it| it.count() > 2) {
            return None;
        }
        Some(Self { format, decoder, track, held: VecDeque::new() })
    }

    fn packet(&mut self) -> Result<Option<Packet>, String> {
        loop {
            if self.held.back().is_some_and(|last| last.trim_end == Duration::ZERO) {
                return Ok(self.held.pop_front());
            }
            match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.track => {
                    let is_no_padding = packet.trim_end.get() > MAX_PADDING;
                    self.held.push_back(packet);
                    // The header's length is wrong, as it is in files that were joined.
                    if is_no_padding {
                        self.held.iter_mut().for_each(|packet| packet.trim_end = Duration::ZERO);
                    }
                }
                Ok(Some(_)) => {}
                Ok(None) => return Ok(self.held.pop_front()),
                // A header that promises too much is common in recordings that were streamed to disk.
                Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
                    return Ok(self.held.pop_front());
                }
                // Ogg files that were joined. What is held belongs to the decoder that ends here.
                Err(Error::ResetRequired) => {
                    (self.track, self.decoder) = default_track(&*self.format).ok_or("its codec changes midway")?;
                    self.held.clear();
                }
                Err(error) => return Err(error.to_string()),
            }
        }
    }
}

impl Decoder for FileDecoder {
    fn next(&mut self, chunk: &mut Chunk) -> Result<bool, String> {
        while let Some(packet) = self.packet()? {
            let decoded = match self.decoder.decode(&packet) {
                Ok(decoded) => decoded,
                // Players pass over a damaged frame too.
                Err(Error::DecodeError(_)) => continue,
                Err(error) => return Err(error.to_string()),
            };
            decoded.copy_to_vec_interleaved(&mut chunk.samples);
            let channels = decoded.spec().channels();
            chunk.mask = if let Channels::Positioned(positions) = channels { positions.bits() } else { 0 };
            (chunk.channels, chunk.rate) = (channels.count(), decoded.spec().rate());
            return Ok(true);
        }
        Ok(false)
    }
}
