//! Encoding. Encoders write packets to stored streams, which the muxer joins without encoding again.

mod audio;
mod mux;
mod settings;
mod stream;
mod video;

pub use audio::{AudioCodec, AudioEncoder};
use ffmpeg_next::{Error, Packet, encoder};
pub use mux::{Chapter, Container, Mux};
pub use settings::{Hardware, PRESETS, Quality, Settling, VideoCodec, VideoSettings};
pub use video::{Layout, Pixels, VideoEncoder};

use crate::MediaError;

fn failed(encoder: &str, cause: impl ToString) -> MediaError {
    MediaError::Encoder { encoder: encoder.into(), cause: cause.to_string() }
}

/// Moves the packets that an encoder has ready into a stored stream.
fn drain(encoder: &mut encoder::Encoder, sink: &mut impl std::io::Write) -> Result<(), String> {
    loop {
        let mut packet = Packet::empty();
        match encoder.receive_packet(&mut packet) {
            Ok(()) => stream::write_packet(sink, &packet).map_err(|error| error.to_string())?,
            Err(Error::Eof | Error::Other { errno: libc::EAGAIN }) => return Ok(()),
            Err(error) => return Err(error.to_string()),
        }
    }
}
