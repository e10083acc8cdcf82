//! Reads a picture file's header, pixels and frames, whatever its name.

use std::{
    error::Error,
    io::{self, Read, Seek, SeekFrom},
    sync::Arc,
};

use image::{
    AnimationDecoder, DynamicImage, Frames, ImageDecoder, ImageFormat, ImageReader, Limits,
    codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder},
};
use moxcms::{ColorProfile, DataColorSpace};
use twe_store::{MediaFile, MediaReader};
use zune_jpeg::{
    JpegDecoder,
    zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions},
};

use super::{colour, heif, heif::Heif};
use crate::{Bitmap, MAX_PIXELS, bitmap::is_sideways, check_size};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub struct Header {
    /// Upright.
    pub size: (u32, u32),
    pub opaque: bool,
    /// An animation's frames, each with the time at which it ends. Empty for a single picture.
    pub frames: Vec<(f64, Arc<Bitmap>)>,
}

fn open_heif(file: &MediaFile) -> Result<Option<Heif>> {
    let mut head = Vec::new();
    file.reader()?.take(12).read_to_end(&mut head)?;
    if !heif::is_format(&head) {
        return Ok(None);
    }
    crate::whole::check(file)?;
    Ok(Some(Heif::open(file.read_all()?)?))
}

fn reader(file: &MediaFile) -> Result<ImageReader<MediaReader>> {
    let mut reader = ImageReader::new(file.reader()?).with_guessed_format()?;
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_PIXELS * 8);
    reader.limits(limits);
    match reader.format() {
        Some(_) => Ok(reader),
        None => Err("it is not a JPEG, PNG, WebP, GIF, HEIC, AVIF, TIFF, BMP or SVG picture".into()),
    }
}

pub fn header(file: &MediaFile) -> Result<Header> {
    if let Some(heif) = open_heif(file)? {
        return Ok(Header { size: check_size(heif.size()?)?, opaque: !heif.has_alpha(), frames: Vec::new() });
    }
    let reader = reader(file)?;
    let (format, mut decoder) = (reader.format(), reader.into_decoder()?);
    let (width, height) = check_size(decoder.dimensions())?;
    if format == Some(ImageFormat::Jpeg) && is_cut_jpeg(file)? {
        return Err("the file is cut short".into());
    }
    let size = if decoder.orientation().is_ok_and(is_sideways) { (height, width) } else { (width, height) };
    Ok(Header { size, opaque: !decoder.color_type().has_alpha(), frames: animation(file, format)? })
}

pub fn decode(file: &MediaFile) -> Result<Bitmap> {
    if let Some(heif) = open_heif(file)? {
        let (profile, is_premultiplied, mut image) = (heif.profile(), heif.is_premultiplied(), heif.decode()?);
        if is_premultiplied {
            image = Bitmap { width: image.width(), height: image.height(), data: image.into_raw() }.into_straight();
        }
        profile.and_then(|profile| colour::to_srgb(&mut image, &profile));
        return Ok(Bitmap::from_straight(image));
    }
    let reader = reader(file)?;
    let (format, mut decoder) = (reader.format(), reader.into_decoder()?);
    let (orientation, size) = (decoder.orientation()?, decoder.dimensions());
    // `image` drops a TIFF's profile if that is large beside its pixels.
    let of_tiff = || open_tiff(file)?.get_tag_u8_vec(tiff::tags::Tag::IccProfile).ok();
    let profile = if format == Some(ImageFormat::Tiff) { of_tiff() } else { decoder.icc_profile()? };
    let profile = profile.and_then(|bytes| ColorProfile::new_from_slice(&bytes).ok());
    let press = profile.as_ref().filter(|profile| profile.color_space == DataColorSpace::Cmyk);
    let image = match press.and_then(|press| colour::from_inks(&inks(file, format)?, size, press)) {
        Some(image) => image,
        None => {
            let mut image = DynamicImage::from_decoder(decoder)?.into_rgba8();
            profile.and_then(|profile| colour::to_srgb(&mut image, &profile));
            image
        }
    };
    Ok(Bitmap::from_straight(image).oriented(orientation))
}

fn open_tiff(file: &MediaFile) -> Option<tiff::decoder::Decoder<MediaReader>> {
    tiff::decoder::Decoder::new(file.reader().ok()?).ok()
}

fn jpeg_options() -> DecoderOptions {
    DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX)
}

/// A CMYK picture's own samples, which `image` turns into RGB without the profile.
fn inks(file: &MediaFile, format: Option<ImageFormat>) -> Option<Vec<u8>> {
    if format == Some(ImageFormat::Tiff) {
        return match open_tiff(file)?.with_limits(tiff::decoder::Limits::unlimited()).read_image().ok()? {
            tiff::decoder::DecodingResult::U8(inks) => Some(inks),
            tiff::decoder::DecodingResult::U16(inks) => Some(inks.iter().map(|ink| (ink >> 8) as u8).collect()),
            _ => None,
        };
    }
    let options = jpeg_options().jpeg_set_out_colorspace(ColorSpace::CMYK);
    let inverted = JpegDecoder::new_with_options(ZCursor::new(file.read_all().ok()?), options).decode().ok()?;
    Some(inverted.into_iter().map(|ink| 255 - ink).collect())
}

/// The decoder fills what is missing with grey, unless it is strict, and then it also refuses files that are only
/// untidy. So it is asked only about a file whose last scan has no end marker.
fn is_cut_jpeg(file: &MediaFile) -> io::Result<bool> {
    const SCAN: [u8; 2] = [0xff, 0xda];
    const END: [u8; 2] = [0xff, 0xd9];
    let mut reader = file.reader()?;
    let mut tail = [0; 2];
    reader.seek(SeekFrom::End(-2))?;
    reader.read_exact(&mut tail)?;
    if tail == END {
        return Ok(false);
    }
    let bytes = file.read_all()?;
    let has_end = bytes.windows(2).rfind(|marker| *marker == SCAN || *marker == END).is_some_and(|last| last == END);
    let strict = jpeg_options().set_strict_mode(true);
    Ok(!has_end && JpegDecoder::new_with_options(ZCursor::new(bytes), strict).decode().is_err())
}

fn animation(file: &MediaFile, format: Option<ImageFormat>) -> Result<Vec<(f64, Arc<Bitmap>)>> {
    let input = file.reader()?;
    let source: Option<Frames<'static>> = match format {
        Some(ImageFormat::Gif) => Some(GifDecoder::new(input)?.into_frames()),
        Some(ImageFormat::WebP) => {
            Some(WebPDecoder::new(input)?).filter(|it| it.has_animation()).map(|it| it.into_frames())
        }
        Some(ImageFormat::Png) => {
            let png = PngDecoder::new(input)?;
            if png.is_apng()? { Some(png.apng()?.into_frames()) } else { None }
        }
        _ => None,
    };
    let (mut frames, mut end, mut pixels) = (Vec::new(), 0.0, 0);
    for frame in source.into_iter().flatten() {
        let frame = frame?;
        // Browsers show a frame with a delay of 10 ms or less for 100 ms, and files rely on it.
        let delay = std::time::Duration::from(frame.delay()).as_secs_f64();
        end += if delay <= 0.0101 { 0.1 } else { delay };
        pixels += frame.buffer().len() as u64 / 4;
        if pixels > MAX_PIXELS {
            let most = MAX_PIXELS / 1_000_000;
            return Err(format!("its frames hold over {most} megapixels; use it as a `video` layer").into());
        }
        frames.push((end, Arc::new(Bitmap::from_straight(frame.into_buffer()))));
    }
    Ok(frames)
}
