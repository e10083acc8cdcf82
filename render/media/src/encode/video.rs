//! One segment's video encoder.

use std::io::Write;

use ffmpeg_next::{Dictionary, Error, codec, color, encoder, format::Pixel, frame, software::scaling};

use super::{Hardware, VideoSettings, drain, failed, stream};
use crate::{
    Bitmap, Result,
    ffi::{self, StreamHeader},
};

/// How a painted frame is laid out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Layout {
    /// BT.709, limited range, in three planes. Transparency shows as black.
    Yuv420,
    /// As in a [`Bitmap`].
    Rgba,
}

/// A painted frame, lent by its painter.
#[derive(Clone, Copy)]
pub struct Pixels<'a> {
    pub width: u32,
    pub height: u32,
    pub layout: Layout,
    /// Each with the bytes from one row to the next. RGBA has only the first.
    pub planes: [(&'a [u8], usize); 3],
}

impl<'a> Pixels<'a> {
    pub fn of(bitmap: &'a Bitmap) -> Self {
        let planes = [(&bitmap.data[..], bitmap.width as usize * 4), (&[], 0), (&[], 0)];
        Self { width: bitmap.width, height: bitmap.height, layout: Layout::Rgba, planes }
    }
    /// A plane's rows, without their padding.
    pub fn rows(&self, plane: usize) -> impl Iterator<Item = &[u8]> {
        let (width, height) = match (self.layout, plane) {
            (Layout::Rgba, 0) => (self.width * 4, self.height),
            (Layout::Rgba, _) => (0, 0),
            (Layout::Yuv420, 0) => (self.width, self.height),
            (Layout::Yuv420, _) => (self.width.div_ceil(2), self.height.div_ceil(2)),
        };
        let (data, stride) = self.planes[plane];
        data.chunks(stride.max(1)).take(height as usize).map(move |row| &row[..width as usize])
    }

    /// Copies an RGBA frame.
    pub fn to_bitmap(&self) -> Bitmap {
        Bitmap { width: self.width, height: self.height, data: self.rows(0).collect::<Vec<_>>().concat() }
    }
}

/// An open encoder, and whether it has had a frame.
struct Session(encoder::Video, bool);

impl Drop for Session {
    /// SVT-AV1 never returns from being closed unless it has had a frame and then the end of the stream.
    fn drop(&mut self) {
        let Self(encoder, has_had_frame) = self;
        if encoder.id() == codec::Id::AV1 {
            if !*has_had_frame {
                let blank = frame::Video::new(encoder.format(), encoder.width(), encoder.height());
                encoder.send_frame(&blank).ok();
            }
            encoder.send_eof().ok();
            drain(encoder, &mut std::io::sink()).ok();
        }
    }
}

pub struct VideoEncoder<W> {
    name: String,
    encoder: Session,
    frame: frame::Video,
    /// For formats that are made from RGBA: the converter and its input.
    conversion: Option<(scaling::Context, frame::Video)>,
    alpha: bool,
    count: i64,
    keyframe: Option<i64>,
    sink: W,
}

impl VideoSettings {
    /// Opens the encoder, which for hardware is the only proof that it is there, and names its output's kind.
    pub fn probe(&self) -> Result<twe_store::Digest> {
        let VideoEncoder { name, sink: header, .. } = VideoEncoder::open(self, Vec::new())?;
        Ok(twe_store::Digest::of((self, self.options(&name), header, ffi::version())))
    }
}

impl<W: Write> VideoEncoder<W> {
    pub fn open(settings: &VideoSettings, mut sink: W) -> Result<Self> {
        let name = settings.encoder()?;
        let (width, height, format) = (settings.width, settings.height, settings.pixel_format());
        let encoder = open(settings, &name).map_err(|error| failed(&name, format!("it does not open ({error})")))?;
        stream::write_header(&mut sink, &StreamHeader::of(&encoder)).map_err(|error| failed(&name, error))?;
        let conversion = (settings.layout() == Layout::Rgba).then(|| {
            let flags = scaling::Flags::BILINEAR | scaling::Flags::ACCURATE_RND;
            let mut scaler = scaling::Context::get(Pixel::RGBA, width, height, format, width, height, flags)?;
            ffi::set_colour(&mut scaler, color::Space::BT709, true, false);
            Ok((scaler, frame::Video::new(Pixel::RGBA, width, height)))
        });
        let conversion = conversion.transpose().map_err(|error: Error| failed(&name, error))?;
        // ProRes writes each frame's own tags.
        let mut frame = frame::Video::new(format, width, height);
        frame.set_color_space(color::Space::BT709);
        frame.set_color_primaries(color::Primaries::BT709);
        frame.set_color_transfer_characteristic(color::TransferCharacteristic::BT709);
        Ok(Self {
            name,
            encoder: Session(encoder, false),
            frame,
            conversion,
            alpha: settings.alpha,
            count: 0,
            keyframe: settings.settles.map(|settles| settles.frame as i64),
            sink,
        })
    }

    /// Encodes the next frame; `None` repeats the last one.
    pub fn push(&mut self, pixels: Option<Pixels<'_>>) -> Result<()> {
        let is_key = self.keyframe == Some(self.count);
        self.frame.set_kind(if is_key { ffmpeg_next::picture::Type::I } else { ffmpeg_next::picture::Type::None });
        self.send(pixels).map_err(|error| failed(&self.name, error))?;
        drain(&mut self.encoder.0, &mut self.sink).map_err(|cause| failed(&self.name, cause))
    }

    pub fn finish(mut self) -> Result<W> {
        self.encoder.0.send_eof().map_err(|error| failed(&self.name, error))?;
        drain(&mut self.encoder.0, &mut self.sink).map_err(|cause| failed(&self.name, cause))?;
        Ok(self.sink)
    }

    fn send(&mut self, pixels: Option<Pixels<'_>>) -> Result<(), Error> {
        if let Some(pixels) = pixels {
            ffi::make_writable(&mut self.frame)?;
            match &mut self.conversion {
                None => (0..3).for_each(|plane| copy_rows(pixels.rows(plane), &mut self.frame, plane)),
                Some((scaler, rgba)) => {
                    if self.alpha {
                        copy_rows(pixels.to_bitmap().into_straight().chunks(pixels.width as usize * 4), rgba, 0);
                    } else {
                        copy_rows(pixels.rows(0), rgba, 0);
                    }
                    scaler.run(rgba, &mut self.frame)?;
                }
            }
        }
        self.frame.set_pts(Some(self.count));
        ffi::copy_quality(&self.encoder.0, &mut self.frame);
        (self.count, self.encoder.1) = (self.count + 1, true);
        let surface = ffi::upload(&self.encoder.0, &self.frame)?;
        self.encoder.0.send_frame(surface.as_ref().unwrap_or(&self.frame))
    }
}

fn open(settings: &VideoSettings, name: &str) -> Result<encoder::Video, Error> {
    let codec = encoder::find_by_name(name).ok_or(Error::EncoderNotFound)?;
    let mut encoder = codec::Context::new_with_codec(codec).encoder().video()?;
    let (frames, seconds) = (settings.rate.0 as i32, settings.rate.1 as i32);
    encoder.set_width(settings.width);
    encoder.set_height(settings.height);
    encoder.set_format(settings.pixel_format());
    encoder.set_time_base((seconds, frames));
    encoder.set_frame_rate(Some((frames, seconds)));
    encoder.set_aspect_ratio((1, 1));
    encoder.set_gop(1200);
    encoder.set_flags(codec::Flags::GLOBAL_HEADER | codec::Flags::CLOSED_GOP);
    ffi::tag_bt709(&mut encoder);
    if settings.hardware == Some(Hardware::Vaapi) {
        ffi::attach_vaapi(&mut encoder)?;
    }
    let options = settings.options(name);
    encoder.open_with(options.iter().filter_map(|option| option.split_once('=')).collect::<Dictionary<'_>>())
}

fn copy_rows<'a>(rows: impl Iterator<Item = &'a [u8]>, frame: &mut frame::Video, plane: usize) {
    let stride = frame.stride(plane);
    for (row, target) in rows.zip(frame.data_mut(plane).chunks_mut(stride)) {
        target[..row.len()].copy_from_slice(row);
    }
}
