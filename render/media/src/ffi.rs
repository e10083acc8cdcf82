//! The parts of FFmpeg that ffmpeg-next does not wrap. Its `unsafe` is all here.

use std::{ffi::CStr, path::Path, ptr, sync::Once};

use ffmpeg_next::{Dictionary, Error, Frame, Packet, codec, color, encoder, ffi, format, frame, software::scaling};
use twe_store::MediaFile;

pub fn init() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        ffmpeg_next::init().ok();
        let verbose = std::env::var_os("TWE_FFMPEG_LOG").is_some();
        ffmpeg_next::log::set_level(if verbose {
            ffmpeg_next::log::Level::Info
        } else {
            ffmpeg_next::log::Level::Quiet
        });
    });
}

pub fn version() -> String {
    // SAFETY: it returns a static C string.
    unsafe { CStr::from_ptr(ffi::av_version_info()) }.to_string_lossy().into_owned()
}

/// `file:` keeps a name with a colon in it from being read as a protocol.
fn url(path: &Path) -> Result<std::ffi::CString, Error> {
    let bytes = [b"file:", path.as_os_str().as_encoded_bytes()].concat();
    std::ffi::CString::new(bytes).map_err(|_| Error::Other { errno: libc::EINVAL })
}

/// Creates a file of this container format. ffmpeg-next's own function takes only paths that are UTF-8.
pub fn create_output(path: &Path, container: &str) -> Result<format::context::Output, Error> {
    let url = url(path)?;
    let container = std::ffi::CString::new(container).map_err(|_| Error::MuxerNotFound)?;
    // SAFETY: both are C strings, and the context is owned by its wrapper as soon as it exists.
    unsafe {
        let mut context = ptr::null_mut();
        check(ffi::avformat_alloc_output_context2(&mut context, ptr::null_mut(), container.as_ptr(), url.as_ptr()))?;
        let output = format::context::Output::wrap(context);
        check(ffi::avio_open(&mut (*context).pb, url.as_ptr(), ffi::AVIO_FLAG_WRITE))?;
        Ok(output)
    }
}

/// Opens one media file. Playlists, which would open other files and URLs, are not among the formats allowed.
pub fn open_input(file: &MediaFile) -> Result<format::context::Input, Error> {
    init();
    let mut options = Dictionary::new();
    options.set("protocol_whitelist", "file");
    options.set(
        "format_whitelist",
        "mov,matroska,avi,flv,mpegts,mpeg,ogg,asf,mxf,gif,apng,ivf,yuv4mpegpipe,mp3,wav,w64,flac,aac,ac3,eac3,aiff,caf,amr,au,wv",
    );
    if crate::sound::is_longer_wav(file) {
        options.set("ignore_length", "1");
    }
    let reader = file.reader().map_err(|_| Error::Other { errno: libc::EIO })?;
    // The name's ending only settles a doubt between formats.
    let name = file.path.file_name().map(|name| name.to_string_lossy());
    format::input_from_stream(format::context::StreamIo::from_read_seek(reader)?, name.as_deref(), Some(options))
}

/// Stops the demuxer from reading any other stream's packets.
pub fn discard_others(input: &mut format::context::Input, keep: usize) {
    for mut stream in input.streams_mut().filter(|stream| stream.index() != keep) {
        // SAFETY: the stream belongs to `input`, which is borrowed mutably.
        unsafe { (*stream.as_mut_ptr()).discard = ffi::AVDiscard::AVDISCARD_ALL };
    }
}

/// Seeks to the last keyframe at or before `timestamp`, in the stream's own time base.
pub fn seek(input: &mut format::context::Input, stream: usize, timestamp: i64) -> bool {
    // SAFETY: `input` is open and `stream` is one of its indices.
    unsafe { ffi::av_seek_frame(input.as_mut_ptr(), stream as i32, timestamp, ffi::AVSEEK_FLAG_BACKWARD) >= 0 }
}

/// Whether an edit list hides this packet's frame.
pub fn is_discarded(packet: &Packet) -> bool {
    use ffmpeg_next::packet::Ref;
    // SAFETY: a packet's pointer is valid while it is borrowed.
    unsafe { (*packet.as_ptr()).flags & ffi::AV_PKT_FLAG_DISCARD != 0 }
}

/// The width of a pixel over its height. The container's word counts before the codec's.
pub fn pixel_aspect(stream: &format::stream::Stream<'_>) -> f64 {
    // SAFETY: the stream and its parameters are valid while it is borrowed.
    let ratios =
        unsafe { [(*stream.as_ptr()).sample_aspect_ratio, (*(*stream.as_ptr()).codecpar).sample_aspect_ratio] };
    ratios.iter().find(|it| it.num > 0 && it.den > 0).map_or(1.0, |it| f64::from(it.num) / f64::from(it.den))
}

pub fn has_alpha(format: format::Pixel) -> bool {
    // SAFETY: descriptors are static.
    format.descriptor().is_some_and(|it| unsafe { (*it.as_ptr()).flags } & ffi::AV_PIX_FMT_FLAG_ALPHA as u64 != 0)
}

/// Sets the YUV side of a conversion, whichever side that is. The RGB side is always full range.
pub fn set_colour(scaler: &mut scaling::Context, space: color::Space, full_in: bool, full_out: bool) {
    // SAFETY: the context is valid, and the table is static. swscale numbers matrices as `AVColorSpace` does.
    unsafe {
        let table = ffi::sws_getCoefficients(ffi::AVColorSpace::from(space) as i32);
        ffi::sws_setColorspaceDetails(
            scaler.as_mut_ptr(),
            table,
            full_in.into(),
            table,
            full_out.into(),
            0,
            1 << 16,
            1 << 16,
        );
    }
}

/// Tags the stream as BT.709 with chroma sited as the painters average it.
pub fn tag_bt709(encoder: &mut encoder::video::Video) {
    encoder.set_colorspace(color::Space::BT709);
    encoder.set_color_range(color::Range::MPEG);
    // SAFETY: the context is valid and not yet open.
    let context = unsafe { &mut *encoder.as_mut_ptr() };
    context.color_primaries = ffi::AVColorPrimaries::AVCOL_PRI_BT709;
    context.color_trc = ffi::AVColorTransferCharacteristic::AVCOL_TRC_BT709;
}

/// An encoder with a fixed quantiser reads it from each frame.
pub fn copy_quality(encoder: &codec::Context, frame: &mut Frame) {
    // SAFETY: both are valid while they are borrowed.
    unsafe { (*frame.as_mut_ptr()).quality = (*encoder.as_ptr()).global_quality };
}

/// The samples of one plane. `data` would give nothing past the first, whose size stands for all of them.
pub fn audio_plane(frame: &frame::Audio, plane: usize) -> &[u8] {
    assert!(plane < frame.planes());
    let channels = if frame.is_planar() { 1 } else { usize::from(frame.channels()) };
    // SAFETY: a decoded frame has `planes()` planes, each with this many bytes.
    unsafe {
        std::slice::from_raw_parts(
            *(*frame.as_ptr()).extended_data.add(plane),
            frame.samples() * channels * frame.format().bytes(),
        )
    }
}

/// The speakers that a frame's channels are for, as WAV's mask. 0 where they are not named or in another order.
pub fn channel_mask(frame: &frame::Audio) -> u64 {
    // SAFETY: the frame is valid while it is borrowed, and in the native order the union holds the mask.
    unsafe {
        let layout = &(*frame.as_ptr()).ch_layout;
        if layout.order == ffi::AVChannelOrder::AV_CHANNEL_ORDER_NATIVE { layout.u.mask } else { 0 }
    }
}

/// Copies the frame's buffers if an encoder still holds them.
pub fn make_writable(frame: &mut Frame) -> Result<(), Error> {
    // SAFETY: the frame is valid and borrowed mutably.
    check(unsafe { ffi::av_frame_make_writable(frame.as_mut_ptr()) })
}

/// What a muxer must know of an encoder's stream, as plain data that can be stored with its packets.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct StreamHeader {
    pub encoder: String,
    /// Width, height, pixel or sample format, sample rate, frame size, initial padding, codec tag, profile.
    pub numbers: [i32; 8],
    pub extradata: Vec<u8>,
}

impl StreamHeader {
    pub fn of(encoder: &impl AsRef<codec::Context>) -> Self {
        let (parameters, encoder) = (codec::Parameters::from(encoder), encoder.as_ref());
        // SAFETY: the parameters are ours, and `extradata` holds `extradata_size` bytes unless it is null.
        let (it, extradata) = unsafe {
            let it = &*parameters.as_ptr();
            (it, it.extradata.as_ref().map(|data| std::slice::from_raw_parts(data, it.extradata_size as usize)))
        };
        Self {
            encoder: encoder.codec().map(|codec| codec.name().to_owned()).unwrap_or_default(),
            numbers: [
                it.width,
                it.height,
                it.format,
                it.sample_rate,
                it.frame_size,
                it.initial_padding,
                it.codec_tag as i32,
                it.profile,
            ],
            extradata: extradata.unwrap_or_default().to_vec(),
        }
    }

    /// Adds a stream with these parameters, and returns its index.
    pub fn add_stream(&self, output: &mut format::context::Output) -> Result<usize, Error> {
        let codec = encoder::find_by_name(&self.encoder).ok_or(Error::EncoderNotFound)?;
        let mut stream = output.add_stream(codec)?;
        // SAFETY: the stream is new and owns its parameters, which free `extradata` with `av_free`.
        unsafe {
            let it = &mut *(*stream.as_mut_ptr()).codecpar;
            let tag;
            [it.width, it.height, it.format, it.sample_rate, it.frame_size, it.initial_padding, tag, it.profile] =
                self.numbers;
            (it.codec_type, it.codec_id) = (codec.medium().into(), codec.id().into());
            // Apple's players open HEVC only under the tag hvc1.
            it.codec_tag = if codec.id() == codec::Id::HEVC { u32::from_le_bytes(*b"hvc1") } else { tag as u32 };
            if codec.is_audio() {
                ffi::av_channel_layout_default(&mut it.ch_layout, 2);
            } else {
                it.color_space = ffi::AVColorSpace::AVCOL_SPC_BT709;
                it.color_range = ffi::AVColorRange::AVCOL_RANGE_MPEG;
                it.color_primaries = ffi::AVColorPrimaries::AVCOL_PRI_BT709;
                it.color_trc = ffi::AVColorTransferCharacteristic::AVCOL_TRC_BT709;
                it.field_order = ffi::AVFieldOrder::AV_FIELD_PROGRESSIVE;
            }
            if !self.extradata.is_empty() {
                it.extradata =
                    ffi::av_mallocz(self.extradata.len() + ffi::AV_INPUT_BUFFER_PADDING_SIZE as usize).cast();
                if it.extradata.is_null() {
                    return Err(Error::Other { errno: libc::ENOMEM });
                }
                ptr::copy_nonoverlapping(self.extradata.as_ptr(), it.extradata, self.extradata.len());
                it.extradata_size = self.extradata.len() as i32;
            }
        }
        Ok(stream.index())
    }
}

pub fn add_side_data(packet: &mut Packet, kind: codec::packet::side_data::Type, bytes: &[u8]) {
    use ffmpeg_next::packet::Mut;
    // SAFETY: FFmpeg allocates `bytes.len()` bytes that the packet owns, or returns null.
    unsafe {
        let data = ffi::av_packet_new_side_data(packet.as_mut_ptr(), kind.into(), bytes.len());
        if !data.is_null() {
            ptr::copy_nonoverlapping(bytes.as_ptr(), data, bytes.len());
        }
    }
}

/// Leaves FFmpeg's version and random ids out of the file, so that equal renders are equal bytes.
pub fn set_bit_exact(output: &mut format::context::Output) {
    // SAFETY: the context is valid and borrowed mutably.
    unsafe { (*output.as_mut_ptr()).flags |= ffi::AVFMT_FLAG_BITEXACT };
}

/// Gives a VA-API encoder the pool of surfaces that it reads from, on the default device.
pub fn attach_vaapi(encoder: &mut encoder::video::Video) -> Result<(), Error> {
    // SAFETY: each reference is checked before use, and is either released or handed to the encoder.
    unsafe {
        let mut device = ptr::null_mut();
        let kind = ffi::AVHWDeviceType::AV_HWDEVICE_TYPE_VAAPI;
        check(ffi::av_hwdevice_ctx_create(&mut device, kind, ptr::null(), ptr::null_mut(), 0))?;
        let pool = ffi::av_hwframe_ctx_alloc(device);
        ffi::av_buffer_unref(&mut device);
        let frames =
            &mut *pool.as_ref().ok_or(Error::Other { errno: libc::ENOMEM })?.data.cast::<ffi::AVHWFramesContext>();
        (frames.format, frames.sw_format) = (ffi::AVPixelFormat::AV_PIX_FMT_VAAPI, ffi::AVPixelFormat::AV_PIX_FMT_NV12);
        (frames.width, frames.height, frames.initial_pool_size) = (encoder.width() as i32, encoder.height() as i32, 20);
        (*encoder.as_mut_ptr()).pix_fmt = frames.format;
        (*encoder.as_mut_ptr()).hw_frames_ctx = pool;
        check(ffi::av_hwframe_ctx_init(pool))
    }
}

/// Copies a frame to a surface, if the encoder reads from surfaces.
pub fn upload(encoder: &codec::Context, frame: &frame::Video) -> Result<Option<frame::Video>, Error> {
    // SAFETY: the pool is the encoder's and outlives this call; both frames are valid.
    unsafe {
        let pool = (*encoder.as_ptr()).hw_frames_ctx;
        if pool.is_null() {
            return Ok(None);
        }
        let mut surface = frame::Video::empty();
        check(ffi::av_hwframe_get_buffer(pool, surface.as_mut_ptr(), 0))?;
        check(ffi::av_hwframe_transfer_data(surface.as_mut_ptr(), frame.as_ptr(), 0))?;
        surface.set_pts(frame.pts());
        Ok(Some(surface))
    }
}

fn check(code: i32) -> Result<(), Error> {
    if code < 0 { Err(Error::from(code)) } else { Ok(()) }
}
