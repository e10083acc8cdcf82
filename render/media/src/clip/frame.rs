//! A decoded frame, on its way to upright sRGB.

use ffmpeg_next::{
    Error,
    color::{Range, Space},
    format::Pixel,
    frame,
    software::scaling,
};
use image::{RgbaImage, metadata::Orientation};
use yuv::{YuvPlanarImage, YuvRange, YuvStandardMatrix};

use super::{Clip, tone::ToneMap};
use crate::{Bitmap, ffi};

pub enum ClipFrame<'a> {
    /// The usual case, which each painter converts in its own way.
    Planar(Planar<'a>),
    Converted(Bitmap),
}

/// Upright 8-bit YUV.
pub struct Planar<'a> {
    pub width: u32,
    pub height: u32,
    /// Y, U and V, each with the bytes in one row.
    pub planes: [(&'a [u8], u32); 3],
    /// How many pixels share a chroma sample, across and down.
    pub subsampling: [u32; 2],
    /// The matrix's weights of red and blue.
    pub weights: [f32; 2],
    pub full_range: bool,
}

impl Planar<'_> {
    pub fn to_bitmap(&self) -> Bitmap {
        let mut bitmap = Bitmap::new(self.width, self.height);
        self.convert([0, 0], &mut bitmap);
        bitmap
    }

    /// Fills `target` from the pixels that start at `corner`, whose coordinates are even.
    pub fn convert(&self, [x, y]: [u32; 2], target: &mut Bitmap) {
        let (width, height, [across, down]) = (target.width, target.height, self.subsampling);
        let [luma, u, v] = self.planes;
        let from = |plane: (_, u32), across: u32, down: u32| {
            let data: &[u8] = plane.0;
            let start = (y / down * plane.1 + x / across) as usize;
            &data[start..data.len().min(start + (height.div_ceil(down) * plane.1) as usize)]
        };
        let (y_plane, u_plane, v_plane) = (from(luma, 1, 1), from(u, across, down), from(v, across, down));
        let image =
            YuvPlanarImage { y_plane, y_stride: luma.1, u_plane, u_stride: u.1, v_plane, v_stride: v.1, width, height };
        let convert = match self.subsampling {
            [1, 1] => yuv::yuv444_to_rgba,
            [2, 1] => yuv::yuv422_to_rgba,
            _ => yuv::yuv420_to_rgba,
        };
        let range = if self.full_range { YuvRange::Full } else { YuvRange::Limited };
        let matrix = YuvStandardMatrix::Custom(self.weights[0], self.weights[1]);
        let converted = convert(&image, &mut target.data, width * 4, range, matrix);
        debug_assert!(converted.is_ok(), "FFmpeg's planes hold their frame: {converted:?}");
    }
}

/// Keeps what converting a clip's frames needs from one to the next.
#[derive(Default)]
pub struct Converter {
    scaler: Option<scaling::Context>,
    tone: Option<ToneMap>,
}

impl Converter {
    pub fn convert<'a>(&mut self, frame: &'a frame::Video, clip: &Clip) -> Result<ClipFrame<'a>, Error> {
        let sideways = crate::bitmap::is_sideways(clip.orientation);
        let (width, height) = if sideways { (clip.height, clip.width) } else { (clip.width, clip.height) };
        // Players take an untagged clip as BT.709 if it is HD, and as BT.601 if not.
        let (space, weights) = match frame.color_space() {
            Space::BT2020NCL | Space::BT2020CL => (Space::BT2020NCL, [0.2627, 0.0593]),
            Space::BT709 => (Space::BT709, [0.2126, 0.0722]),
            Space::Unspecified if width >= 1280 || height > 576 => (Space::BT709, [0.2126, 0.0722]),
            _ => (Space::BT470BG, [0.299, 0.114]),
        };
        let jpeg = matches!(frame.format(), Pixel::YUVJ420P | Pixel::YUVJ422P | Pixel::YUVJ444P);
        let full_range = jpeg || frame.color_range() == Range::JPEG;
        if self.tone.is_none() {
            self.tone = ToneMap::new(frame.color_transfer_characteristic(), frame.color_primaries());
        }
        let subsampling = match frame.format() {
            Pixel::YUV420P | Pixel::YUVJ420P => Some([2, 2]),
            Pixel::YUV422P | Pixel::YUVJ422P => Some([2, 1]),
            Pixel::YUV444P | Pixel::YUVJ444P => Some([1, 1]),
            _ => None,
        };
        let as_listed = (frame.width(), frame.height()) == (width, height);
        if let Some(subsampling) = subsampling.filter(|_| as_listed && self.tone.is_none()) {
            let planes = [0, 1, 2].map(|plane| (frame.data(plane), frame.stride(plane) as u32));
            let planar = Planar { width, height, planes, subsampling, weights, full_range };
            return Ok(match clip.orientation {
                Orientation::NoTransforms => ClipFrame::Planar(planar),
                turned => ClipFrame::Converted(planar.to_bitmap().oriented(turned)),
            });
        }

        let source =
            scaling::context::Definition { format: frame.format(), width: frame.width(), height: frame.height() };
        let (target, depth) = if self.tone.is_some() { (Pixel::RGB48LE, 6) } else { (Pixel::RGBA, 4) };
        let mut scaler = match self.scaler.take().filter(|scaler| *scaler.input() == source) {
            Some(scaler) => scaler,
            None => {
                let flags = scaling::Flags::BILINEAR | scaling::Flags::ACCURATE_RND | scaling::Flags::FULL_CHR_H_INT;
                let mut scaler =
                    scaling::Context::get(source.format, source.width, source.height, target, width, height, flags)?;
                ffi::set_colour(&mut scaler, space, full_range, true);
                scaler
            }
        };
        let mut rgb = frame::Video::empty();
        scaler.run(frame, &mut rgb)?;
        self.scaler = Some(scaler);
        let mut image = RgbaImage::new(width, height);
        for (row, source) in image.chunks_mut(width as usize * 4).zip(rgb.data(0).chunks(rgb.stride(0))) {
            match &self.tone {
                Some(tone) => tone.map_row(&source[..width as usize * depth], row),
                None => row.copy_from_slice(&source[..width as usize * depth]),
            }
        }
        Ok(ClipFrame::Converted(Bitmap::from_straight(image).oriented(clip.orientation)))
    }
}
