//! Picture files, animated ones too. Opening reads the header; pixels are decoded when first painted.

use std::{
    fs::File,
    io::BufReader,
    sync::{Arc, Mutex, OnceLock},
};

use fast_image_resize::FilterType;
use image::{
    AnimationDecoder, DynamicImage, Frames, ImageDecoder, ImageFormat, ImageReader, ImageResult, Limits,
    codecs::{gif::GifDecoder, webp::WebPDecoder},
};
use moxcms::{ColorProfile, DataColorSpace, Layout, TransformOptions};
use twe_store::Digest;

use crate::{Bitmap, MAX_PIXELS, MediaFile, Result, bitmap::is_sideways, unreadable};

/// Decoded pictures are shared by all threads and renders, up to this many bytes.
const SHARED_BYTES: usize = 24 << 20;

type Decoded = Arc<OnceLock<Result<Arc<Bitmap>, String>>>;

/// By file and level, the most recently used last.
static SHARED: Mutex<Vec<((Digest, u32), Decoded)>> = Mutex::new(Vec::new());

pub struct Still {
    pub file: MediaFile,
    /// Upright.
    pub width: u32,
    pub height: u32,
    pub opaque: bool,
    /// An animation's frames, each with the time at which it ends. Empty for a single picture.
    frames: Vec<(f64, Arc<Bitmap>)>,
}

impl Still {
    /// The format is read from the content, whatever the file's name.
    pub fn open(file: MediaFile) -> Result<Self> {
        let fail = |cause: String| unreadable(&file.path, cause);
        let reader = reader(&file).map_err(|error| fail(error.to_string()))?;
        let format = reader.format();
        let mut decoder = reader.into_decoder().map_err(|error| fail(error.to_string()))?;
        let (mut width, mut height) = decoder.dimensions();
        if !(1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
            return Err(fail(format!(
                "it is {width}×{height}, and the limit is {} megapixels",
                MAX_PIXELS / 1_000_000
            )));
        }
        if decoder.orientation().is_ok_and(is_sideways) {
            (width, height) = (height, width);
        }
        let frames = animation(&file, format).map_err(fail)?;
        Ok(Self { width, height, opaque: !decoder.color_type().has_alpha(), frames, file })
    }

    /// Whether a file that starts with these bytes is a picture.
    pub fn is_format(head: &[u8]) -> bool {
        image::guess_format(head).is_ok()
    }

    /// The frame that shows at `seconds`. Animations loop.
    pub fn frame_at(&self, seconds: f64) -> usize {
        let length = self.frames.last().map_or(1.0, |(end, _)| *end);
        let seconds = (seconds + 1e-6).rem_euclid(length);
        self.frames.partition_point(|(end, _)| *end <= seconds)
    }

    /// The size after halving `level` times.
    pub fn size_at(&self, level: u32) -> (u32, u32) {
        (self.width.div_ceil(1 << level), self.height.div_ceil(1 << level))
    }

    /// A frame, reduced in one step to [`Self::size_at`].
    pub fn pixels(&self, frame: usize, level: u32) -> Result<Arc<Bitmap>> {
        let reduce = |full: Arc<Bitmap>| {
            let (width, height) = self.size_at(level);
            // Lanczos rings, which would leave colour outside alpha at a transparent edge.
            let filter = if self.opaque { FilterType::Lanczos3 } else { FilterType::Hamming };
            if level == 0 { full } else { Arc::new(full.resized(width, height, filter)) }
        };
        if let Some((_, bitmap)) = self.frames.get(frame) {
            return Ok(reduce(bitmap.clone()));
        }
        let (slot, finer) = shared((self.file.digest, level));
        let full = || finer.map_or_else(|| decode(&self.file).map(Arc::new).map_err(|error| error.to_string()), Ok);
        slot.get_or_init(|| full().map(reduce)).clone().map_err(|cause| unreadable(&self.file.path, cause))
    }
}

/// The slot for `key`, and the file's full-size pixels if they happen to be at hand.
fn shared(key: (Digest, u32)) -> (Decoded, Option<Arc<Bitmap>>) {
    let mut shared = twe_store::locked(&SHARED);
    let ready = |slot: &Decoded| slot.get().and_then(|decoded| decoded.as_ref().ok()).cloned();
    let full = shared.iter().find(|(other, _)| *other == (key.0, 0)).and_then(|(_, slot)| ready(slot));
    let slot = shared.iter().position(|(other, _)| *other == key).map(|at| shared.remove(at).1).unwrap_or_default();
    let mut bytes: usize = shared.iter().filter_map(|(_, slot)| ready(slot)).map(|bitmap| bitmap.data.len()).sum();
    shared.retain(|(_, slot)| {
        // A picture that a painter holds would not be freed anyway: the counts are this list's and `ready`'s.
        let evict = ready(slot).filter(|bitmap| bytes > SHARED_BYTES && Arc::strong_count(bitmap) <= 2);
        evict.inspect(|bitmap| bytes -= bitmap.data.len()).is_none()
    });
    shared.push((key, slot.clone()));
    (slot, full)
}

fn reader(file: &MediaFile) -> ImageResult<ImageReader<BufReader<File>>> {
    let mut reader = ImageReader::new(BufReader::new(File::open(&file.path)?)).with_guessed_format()?;
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_PIXELS * 8);
    reader.limits(limits);
    Ok(reader)
}

fn decode(file: &MediaFile) -> ImageResult<Bitmap> {
    let mut decoder = reader(file)?.into_decoder()?;
    let (orientation, profile) = (decoder.orientation()?, decoder.icc_profile()?);
    let mut image = DynamicImage::from_decoder(decoder)?.into_rgba8();
    if let Some(profile) = profile {
        to_srgb(&mut image, &profile);
    }
    Ok(Bitmap::from_straight(image).oriented(orientation))
}

/// As in browsers, a profile that cannot be read leaves the picture as it is.
fn to_srgb(rgba: &mut [u8], profile: &[u8]) -> Option<()> {
    let profile = ColorProfile::new_from_slice(profile).ok().filter(|it| it.color_space == DataColorSpace::Rgb)?;
    let options = TransformOptions::default();
    let transform =
        profile.create_transform_8bit(Layout::Rgba, &ColorProfile::new_srgb(), Layout::Rgba, options).ok()?;
    let mut source = Vec::new();
    rgba.chunks_mut(1 << 16).try_for_each(|chunk| {
        source.clear();
        source.extend_from_slice(chunk);
        transform.transform(&source, chunk).ok()
    })
}

fn animation(file: &MediaFile, format: Option<ImageFormat>) -> Result<Vec<(f64, Arc<Bitmap>)>, String> {
    let open = || -> ImageResult<Option<Frames<'static>>> {
        let input = BufReader::new(File::open(&file.path)?);
        Ok(match format {
            Some(ImageFormat::Gif) => Some(GifDecoder::new(input)?.into_frames()),
            Some(ImageFormat::WebP) => {
                Some(WebPDecoder::new(input)?).filter(|it| it.has_animation()).map(|it| it.into_frames())
            }
            _ => None,
        })
    };
    let (mut frames, mut end, mut pixels) = (Vec::new(), 0.0, 0);
    for frame in open().map_err(|error| error.to_string())?.into_iter().flatten() {
        let frame = frame.map_err(|error| error.to_string())?;
        // Browsers show a frame with a delay of 10 ms or less for 100 ms, and files rely on it.
        let delay = std::time::Duration::from(frame.delay()).as_secs_f64();
        end += if delay <= 0.0101 { 0.1 } else { delay };
        pixels += frame.buffer().len() as u64 / 4;
        if pixels > MAX_PIXELS {
            return Err(format!(
                "its frames hold over {} megapixels; use it as a `video` layer",
                MAX_PIXELS / 1_000_000
            ));
        }
        frames.push((end, Arc::new(Bitmap::from_straight(frame.into_buffer()))));
    }
    Ok(frames)
}
