//! Pixels in memory.

use fast_image_resize::{
    FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer,
    images::{Image, ImageRef},
};
use image::{DynamicImage, RgbaImage, metadata::Orientation};

/// sRGB with premultiplied alpha, four bytes a pixel, in rows with no padding.
#[derive(Clone, PartialEq)]
pub struct Bitmap {
    pub width: u32,
    pub height: u32,
    pub data: Vec<u8>,
}

impl Bitmap {
    /// Fully transparent.
    pub fn new(width: u32, height: u32) -> Self {
        Self { width, height, data: vec![0; width as usize * height as usize * 4] }
    }

    /// Takes an image with straight alpha.
    pub fn from_straight(image: RgbaImage) -> Self {
        let mut bitmap = Self { width: image.width(), height: image.height(), data: image.into_raw() };
        for pixel in bitmap.pixels_mut().iter_mut().filter(|pixel| pixel[3] < 255) {
            let [r, g, b, _] = pixel.map(|channel| ((u16::from(channel) * u16::from(pixel[3]) + 127) / 255) as u8);
            *pixel = [r, g, b, pixel[3]];
        }
        bitmap
    }

    /// With straight alpha, as files have it.
    pub fn into_straight(mut self) -> RgbaImage {
        for pixel in self.pixels_mut().iter_mut().filter(|pixel| (1..255).contains(&pixel[3])) {
            let alpha = u16::from(pixel[3]);
            let [r, g, b, _] = pixel.map(|channel| ((u16::from(channel) * 255 + alpha / 2) / alpha).min(255) as u8);
            *pixel = [r, g, b, pixel[3]];
        }
        RgbaImage::from_raw(self.width, self.height, self.data).unwrap_or_default()
    }

    pub fn pixels(&self) -> &[[u8; 4]] {
        self.data.as_chunks().0
    }

    pub fn pixels_mut(&mut self) -> &mut [[u8; 4]] {
        self.data.as_chunks_mut().0
    }

    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        self.pixels()[y as usize * self.width as usize + x as usize]
    }

    /// The whole picture at another size.
    pub fn resized(&self, width: u32, height: u32, filter: FilterType) -> Self {
        let mut target = Image::new(width, height, PixelType::U8x4);
        let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(filter)).use_alpha(false);
        if let Ok(source) = ImageRef::new(self.width, self.height, &self.data, PixelType::U8x4) {
            // It fails only where the pixel types differ or a crop is out of bounds.
            Resizer::new().resize(&source, &mut target, &options).ok();
        }
        Self { width, height, data: target.into_vec() }
    }

    pub(crate) fn oriented(self, orientation: Orientation) -> Self {
        let mut image = DynamicImage::from(RgbaImage::from_raw(self.width, self.height, self.data).unwrap_or_default());
        image.apply_orientation(orientation);
        Self { width: image.width(), height: image.height(), data: image.into_rgba8().into_raw() }
    }
}

/// sRGB's curve, from a signal to light.
pub(crate) fn to_linear(signal: f32) -> f32 {
    if signal <= 0.04045 { signal / 12.92 } else { ((signal + 0.055) / 1.055).powf(2.4) }
}

pub(crate) fn from_linear(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

/// Whether the orientation swaps width and height.
pub(crate) fn is_sideways(orientation: Orientation) -> bool {
    orientation.to_exif() >= 5
}
