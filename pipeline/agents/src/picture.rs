//! A stored picture in a form that every model takes.

use base64::prelude::*;
use image::{DynamicImage, ImageFormat};
use twe_flow::Media;
use twe_media::{MediaFile, Still};
use twe_workspace::Workspace;

/// Providers reduce anything larger themselves.
const LONGEST_SIDE: u32 = 1568;

/// Its type, and its bytes in base64: upright, in sRGB and of a modest size. `None` for an SVG.
pub fn picture(workspace: &Workspace, media: &Media) -> Option<(&'static str, String)> {
    let still = Still::open(MediaFile::open(&workspace.media(&media.handle).ok()?.1).ok()?).ok()?;
    let scale = (f64::from(LONGEST_SIDE) / f64::from(still.width.max(still.height))).min(1.0);
    let [width, height] = [still.width, still.height].map(|side| ((f64::from(side) * scale).round() as u32).max(1));
    let pixels = still.pixels(0, (1.0 / scale).log2() as u32).ok()?.resized(
        width,
        height,
        fast_image_resize::FilterType::Lanczos3,
    );
    let is_opaque = pixels.pixels().iter().all(|pixel| pixel[3] == 255);
    let (image, mut bytes) = (DynamicImage::from(pixels.into_straight()), std::io::Cursor::new(Vec::new()));
    let (image, format) =
        if is_opaque { (image.into_rgb8().into(), ImageFormat::Jpeg) } else { (image, ImageFormat::Png) };
    image.write_to(&mut bytes, format).ok()?;
    Some((format.to_mime_type(), BASE64_STANDARD.encode(bytes.into_inner())))
}
