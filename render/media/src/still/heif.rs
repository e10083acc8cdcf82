//! HEIC and AVIF, through libheif. It is loaded by the first such picture, since its codecs would slow every start.

use std::{
    ffi::{CStr, c_char, c_int, c_void},
    ptr,
    sync::LazyLock,
};

use image::RgbaImage;
use libloading::Library;
use moxcms::{CicpColorPrimaries, ColorProfile};

const NAMES: [&str; 3] = ["libheif.so.1", "libheif.1.dylib", "/opt/homebrew/lib/libheif.1.dylib"];
const RGB: c_int = 1;
const INTERLEAVED_CHANNEL: c_int = 10;
const INTERLEAVED_RGBA: c_int = 11;

// SAFETY: the library has no initialisers with conditions to meet.
static LIBRARY: LazyLock<Option<Library>> =
    LazyLock::new(|| NAMES.iter().find_map(|name| unsafe { Library::new(name) }.ok()));

type Object = *mut c_void;

#[repr(C)]
struct Status {
    code: c_int,
    subcode: c_int,
    message: *const c_char,
}

/// The start of `heif_color_profile_nclx`.
#[repr(C)]
struct Nclx {
    version: u8,
    primaries: c_int,
}

/// Calls one of the library's functions, given its C signature.
macro_rules! call {
    ($name:ident($($type:ty: $argument:expr),*) -> $result:ty) => {
        match LIBRARY.as_ref() {
            None => Err("HEIC and AVIF need libheif; on Debian or Ubuntu: apt install libheif1".to_owned()),
            // SAFETY: the signature is the one in heif.h, and every pointer is alive during the call.
            Some(library) => unsafe {
                let function = library.get::<unsafe extern "C" fn($($type),*) -> $result>(stringify!($name).as_bytes());
                function.map(|function| function($($argument),*)).map_err(|error| error.to_string())
            },
        }
    };
}

impl Status {
    fn check(self) -> Result<(), String> {
        if self.code == 0 {
            return Ok(());
        }
        // SAFETY: the message is a C string, never null, that lives until the next call on its object.
        Err(unsafe { CStr::from_ptr(self.message) }.to_string_lossy().trim().to_owned())
    }
}

/// Whether a file that starts with these bytes is a picture in HEIF, and not a clip in its sibling MP4.
pub fn is_format(head: &[u8]) -> bool {
    let brands = [b"heic", b"heix", b"heim", b"heis", b"mif1", b"avif", b"avis"];
    head.get(4..12).is_some_and(|it| it.starts_with(b"ftyp") && brands.iter().any(|brand| it.ends_with(*brand)))
}

/// A file's primary picture. The library turns, mirrors and crops it as the file says.
pub struct Heif {
    /// The context reads from these.
    bytes: Vec<u8>,
    context: Object,
    handle: Object,
    image: Object,
}

impl Heif {
    pub fn open(bytes: Vec<u8>) -> Result<Self, String> {
        // Newer versions load their codecs here. The oldest have no such function, and need none.
        call!(heif_init(Object: ptr::null_mut()) -> Status).ok();
        let context = call!(heif_context_alloc() -> Object)?;
        let mut it = Self { bytes, context, handle: ptr::null_mut(), image: ptr::null_mut() };
        call!(heif_context_read_from_memory_without_copy(
            Object: context, *const u8: it.bytes.as_ptr(), usize: it.bytes.len(), Object: ptr::null_mut()
        ) -> Status)?
        .check()?;
        call!(heif_context_get_primary_image_handle(Object: context, *mut Object: &raw mut it.handle) -> Status)?
            .check()?;
        Ok(it)
    }

    pub fn size(&self) -> Result<(u32, u32), String> {
        let width = call!(heif_image_handle_get_width(Object: self.handle) -> c_int)?;
        let height = call!(heif_image_handle_get_height(Object: self.handle) -> c_int)?;
        Ok((width.max(0) as u32, height.max(0) as u32))
    }

    pub fn has_alpha(&self) -> bool {
        call!(heif_image_handle_has_alpha_channel(Object: self.handle) -> c_int) != Ok(0)
    }

    pub fn is_premultiplied(&self) -> bool {
        call!(heif_image_handle_is_premultiplied_alpha(Object: self.handle) -> c_int).is_ok_and(|it| it != 0)
    }

    /// Its ICC profile, or else the one that its primaries stand for.
    pub fn profile(&self) -> Option<ColorProfile> {
        let mut icc = vec![0; call!(heif_image_handle_get_raw_color_profile_size(Object: self.handle) -> usize).ok()?];
        if !icc.is_empty() {
            let status = call!(heif_image_handle_get_raw_color_profile(Object: self.handle, *mut u8: icc.as_mut_ptr()) -> Status);
            return status.and_then(Status::check).ok().and_then(|()| ColorProfile::new_from_slice(&icc).ok());
        }
        let mut nclx = ptr::null_mut();
        let status = call!(heif_image_handle_get_nclx_color_profile(Object: self.handle, *mut *mut Nclx: &raw mut nclx) -> Status);
        status.and_then(Status::check).ok()?;
        // SAFETY: the call has made it point to a profile, which is freed only below.
        let primaries = unsafe { nclx.as_ref() }?.primaries;
        call!(heif_nclx_color_profile_free(*mut Nclx: nclx) -> ()).ok();
        match CicpColorPrimaries::try_from(primaries as u8).ok()? {
            CicpColorPrimaries::Smpte432 => Some(ColorProfile::new_display_p3()),
            CicpColorPrimaries::Bt2020 => Some(ColorProfile::new_bt2020()),
            _ => None,
        }
    }

    pub fn decode(mut self) -> Result<RgbaImage, String> {
        call!(heif_decode_image(
            Object: self.handle, *mut Object: &raw mut self.image, c_int: RGB, c_int: INTERLEAVED_RGBA, Object: ptr::null_mut()
        ) -> Status)?
        .check()?;
        let (image, mut stride) = (self.image, 0);
        let width = call!(heif_image_get_width(Object: image, c_int: INTERLEAVED_CHANNEL) -> c_int)?;
        let height = call!(heif_image_get_height(Object: image, c_int: INTERLEAVED_CHANNEL) -> c_int)?;
        let plane = call!(heif_image_get_plane_readonly(
            Object: image, c_int: INTERLEAVED_CHANNEL, *mut c_int: &raw mut stride
        ) -> *const u8)?;
        if plane.is_null() || width <= 0 || height <= 0 || stride / 4 < width {
            return Err("it has no pixels".into());
        }
        let mut picture = RgbaImage::new(width as u32, height as u32);
        for (index, row) in picture.chunks_mut(width as usize * 4).enumerate() {
            // SAFETY: the plane has `height` rows, `stride` bytes apart and no shorter than `row`, until `self` drops.
            row.copy_from_slice(unsafe { std::slice::from_raw_parts(plane.add(index * stride as usize), row.len()) });
        }
        Ok(picture)
    }
}

impl Drop for Heif {
    /// Each of these takes null too.
    fn drop(&mut self) {
        call!(heif_image_release(Object: self.image) -> ()).ok();
        call!(heif_image_handle_release(Object: self.handle) -> ()).ok();
        call!(heif_context_free(Object: self.context) -> ()).ok();
    }
}
