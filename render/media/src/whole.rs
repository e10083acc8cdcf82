//! Whether a file is as long as its container says. FFmpeg plays what there is of one that is not, without a word.
//!
//! MPEG-TS, FLV, Ogg and live recordings state no length, so any length is whole. Nor are WAV and MP3 held to theirs,
//! which recorders often get wrong.

use std::io::{Read, Seek, SeekFrom};

use twe_store::{MediaFile, MediaReader};

const MATROSKA: [u8; 4] = [0x1a, 0x45, 0xdf, 0xa3];

pub fn check(file: &MediaFile) -> Result<(), String> {
    let mut reader = file.reader().map_err(|error| error.to_string())?;
    let length = file.length();
    match promised(&mut reader, length).filter(|promised| *promised > length) {
        Some(promised) => Err(format!("the file is cut short: it has {length} of its {promised} bytes")),
        None => Ok(()),
    }
}

pub fn bytes_at<const N: usize>(file: &mut MediaReader, at: u64) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    file.seek(SeekFrom::Start(at)).and_then(|_| file.read_exact(&mut bytes)).ok().map(|()| bytes)
}

fn promised(file: &mut MediaReader, length: u64) -> Option<u64> {
    let head: [u8; 12] = bytes_at(file, 0)?;
    match head.as_chunks().0 {
        [MATROSKA, ..] => element_end(file, 0).and_then(|segment| element_end(file, segment)),
        [_, [b'f', b't', b'y', b'p'], _] => last_box_end(file, length),
        [_, size, [b'A', b'V', b'I', b' ']] if *size != [0xff; 4] => Some(u64::from(u32::from_le_bytes(*size))),
        _ => None,
    }
}

/// The end of an EBML element with an id of four bytes. Its size has as many more bytes as leading zeros, and is
/// all ones where it is unknown.
fn element_end(file: &mut MediaReader, at: u64) -> Option<u64> {
    let bits = u64::from_be_bytes(bytes_at(file, at + 4)?);
    let bytes = Some(bits.leading_zeros() + 1).filter(|bytes| *bytes <= 8)?;
    let unknown = (1 << (7 * bytes)) - 1;
    let size = (bits >> (64 - 8 * bytes)) & unknown;
    (size != unknown).then_some(at + 4 + u64::from(bytes) + size)
}

/// The end of an MP4's last box, if that is one which holds media. Cameras append other things too.
fn last_box_end(file: &mut MediaReader, length: u64) -> Option<u64> {
    let mut at = 0_u64;
    loop {
        let (size, kind) = (u32::from_be_bytes(bytes_at(file, at)?), bytes_at(file, at + 4)?);
        let size = if size == 1 { u64::from_be_bytes(bytes_at(file, at + 8)?) } else { size.into() };
        at = at.checked_add(size).filter(|_| size >= 8)?;
        if at >= length {
            return [b"mdat", b"moov", b"moof"].contains(&&kind).then_some(at);
        }
    }
}
