//! From a picture's own colour profile to sRGB. As in browsers, a profile that cannot be used is ignored.

use image::RgbaImage;
use moxcms::{ColorProfile, DataColorSpace, Layout, TransformOptions};

use crate::bitmap::{from_linear, to_linear};

/// Converts a picture in place, if the profile is for RGB or grey.
pub fn to_srgb(rgba: &mut [u8], profile: &ColorProfile) -> Option<()> {
    let (srgb, options) = (ColorProfile::new_srgb(), TransformOptions::default());
    match profile.color_space {
        DataColorSpace::Rgb => {
            let transform = profile.create_transform_8bit(Layout::Rgba, &srgb, Layout::Rgba, options).ok()?;
            let mut source = Vec::new();
            rgba.chunks_mut(1 << 16).try_for_each(|chunk| {
                source.clear();
                source.extend_from_slice(chunk);
                transform.transform(&source, chunk).ok()
            })
        }
        DataColorSpace::Gray => {
            let transform = profile.create_transform_8bit(Layout::Gray, &srgb, Layout::Rgb, options).ok()?;
            let mut table = [[0; 3]; 256];
            transform.transform(&Vec::from_iter(0..=255), table.as_flattened_mut()).ok()?;
            for pixel in rgba.as_chunks_mut::<4>().0 {
                let [r, g, b] = table[usize::from(pixel[0])];
                *pixel = [r, g, b, pixel[3]];
            }
            Some(())
        }
        _ => None,
    }
}

/// `inks` holds cyan, magenta, yellow and black, with 0 for none.
pub fn from_inks(inks: &[u8], (width, height): (u32, u32), profile: &ColorProfile) -> Option<RgbaImage> {
    let (srgb, options) = (ColorProfile::new_srgb(), TransformOptions::default());
    let transform = profile.create_transform_8bit(Layout::Rgba, &srgb, Layout::Rgb, options).ok()?;
    let mut rgb = image::RgbImage::new(width, height);
    transform.transform(inks, &mut rgb).ok()?;
    // All inks together are still grey. As in other viewers, that becomes black, and the rest is stretched to suit.
    let mut darkest = [0; 3];
    transform.transform(&[255; 4], &mut darkest).ok()?;
    let light = |level: u8| to_linear(f32::from(level) / 255.0);
    if let Some(black) = darkest.into_iter().min().map(light).filter(|black| *black < 0.1) {
        let stretched = |level: u8| (from_linear((light(level) - black) / (1.0 - black)) * 255.0).round() as u8;
        let table = Vec::from_iter((0..=255).map(stretched));
        rgb.iter_mut().for_each(|level| *level = table[usize::from(*level)]);
    }
    Some(image::DynamicImage::from(rgb).into_rgba8())
}
