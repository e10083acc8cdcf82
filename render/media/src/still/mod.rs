//! Picture files, animated ones too. Opening reads the header; pixels are decoded when first painted.

mod colour;
mod file;
mod heif;

use std::sync::{Arc, Mutex, OnceLock};

use fast_image_resize::FilterType;
use kurbo::Size;
use twe_display::PictureFile;
use twe_store::Digest;

use crate::{Bitmap, MediaFile, Result, decode, unreadable};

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
        let header = decode(&file, || file::header(&file))?;
        let file::Header { size: (width, height), opaque, frames } = header;
        Ok(Self { width, height, opaque, frames, file })
    }

    /// The pixels in a picture that is in memory, from its header.
    pub fn count_pixels(bytes: &[u8]) -> Option<u64> {
        let reader = image::ImageReader::new(std::io::Cursor::new(bytes)).with_guessed_format().ok()?;
        reader.into_dimensions().ok().map(|(width, height)| u64::from(width) * u64::from(height))
    }

    /// Whether a file that starts with these bytes is a picture.
    pub fn is_format(head: &[u8]) -> bool {
        heif::is_format(head) || image::guess_format(head).is_ok()
    }

    /// The frame that shows at `seconds`. Animations loop.
    pub fn frame_at(&self, seconds: f64) -> usize {
        let length = self.frames.last().map_or(1.0, |(end, _)| *end);
        let seconds = (seconds + 1e-6).rem_euclid(length);
        self.frames.partition_point(|(end, _)| *end <= seconds)
    }

    /// The size after halving `level` times.
    fn size_at(&self, level: u32) -> (u32, u32) {
        (self.width.div_ceil(1 << level), self.height.div_ceil(1 << level))
    }

    /// A frame, halved `level` times in one step. Its sides are rounded up.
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
        let key = (self.file.digest, level);
        let (slot, finer) = shared(key);
        let full = || finer.map_or_else(|| self.decode(), Ok);
        slot.get_or_init(|| full().map(reduce)).clone().map_err(|cause| {
            // The failure is not kept, since a file that was replaced may be put back.
            twe_store::locked(&SHARED).retain(|(other, _)| *other != key);
            unreadable(&self.file.path, cause)
        })
    }

    /// The picture at its full size, or the cause of the failure.
    fn decode(&self) -> Result<Arc<Bitmap>, String> {
        let decoded = self.file.decoding(|| file::decode(&self.file)).map_err(|error| error.cause.to_string())?;
        decoded.map(Arc::new).map_err(|error| error.to_string())
    }
}

impl PictureFile for Still {
    fn digest(&self) -> Digest {
        self.file.digest
    }

    fn size(&self) -> Size {
        Size::new(self.width.into(), self.height.into())
    }

    fn is_opaque(&self) -> bool {
        self.opaque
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
