//! Images and clips: fitting them to a box, and panning and zooming inside it.

use std::{io::Read, path::Path, sync::Arc};

use kurbo::{Affine, Point, Rect, Size};
use twe_display::{Art, Mask, Node, PictureSource};
use twe_media::{Clip, Still};
use twe_motion::Curve;
use twe_script::{Code, Length, Place, Trim};
use twe_sound::{FileSource, Part, Source};

use super::{Content, Moment, Offer, Sizing};
use crate::{
    element::Context,
    layout::Fit,
    load::builder::{Builder, media_file},
};

/// A point as shares of a picture, and a zoom.
pub type Focus = [f64; 3];

enum Media {
    Still(Arc<Still>),
    Svg(Arc<Art>),
    Clip { clip: Arc<Clip>, trim: Trim, speed: f64, looped: bool },
}

pub struct Picture {
    media: Media,
    /// As it is meant to show.
    size: Size,
    fit: twe_script::Fit,
    focus: Curve<Focus>,
    start: f64,
    /// The script gave the box a size of its own, or a look that shows the box.
    keeps_box: bool,
    flows: bool,
    has_size: bool,
    in_card: bool,
}

fn head(path: &Path) -> Vec<u8> {
    let mut head = Vec::new();
    std::fs::File::open(path).and_then(|file| file.take(4096).read_to_end(&mut head)).ok();
    head
}

fn is_svg(path: &Path) -> bool {
    let head = head(path);
    // Compressed, UTF-16, or markup.
    let starts = [twe_vector::GZIP, b"\xff\xfe<", b"\xfe\xff\0<", b"<"];
    starts.iter().any(|start| head.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&head).trim_ascii_start().starts_with(start))
}

/// Whether a file is an image rather than a clip, by its content.
pub fn is_picture_file(path: &Path) -> bool {
    is_svg(path) || Still::is_format(&head(path))
}

/// The art, and the fonts that it lacks.
fn svg(path: &Path) -> Result<(Arc<Art>, Vec<String>), String> {
    let file = media_file(path)?;
    let twe_vector::Parsed { tree, lacking } = twe_vector::open(&file)?;
    // Text is written out as outlines here, so the digest covers the fonts that it was set in.
    let outlines = tree.has_text_nodes().then(|| tree.to_string(&Default::default()));
    Ok((
        Arc::new(Art::svg(tree, twe_store::Digest::of((file.digest, outlines)))),
        lacking.into_iter().take(5).collect(),
    ))
}

fn open_image(src: &str, place: &Place, builder: &mut Builder<'_>) -> Option<(Media, Size)> {
    if builder.locate(src).is_ok_and(|path| is_svg(&path)) {
        let (art, lacking) = &*builder.open(src, place, svg)?;
        if !lacking.is_empty() {
            let warning = place.warning(Code::Unfaithful, format!("{src} is drawn without {}", lacking.join(", ")));
            builder.report::<()>(warning.hint("install the font, or export the text as outlines"));
        }
        return Some((Media::Svg(art.clone()), art.bounds.size()));
    }
    let still = builder.open(src, place, |path| Still::open(media_file(path)?).map_err(|error| error.to_string()))?;
    Some((Media::Still(still.clone()), Size::new(still.width.into(), still.height.into())))
}

/// An image at its own size, and that size. Of an animated one, the first frame.
pub fn whole_picture(src: &str, place: &Place, builder: &mut Builder<'_>) -> Option<(Node, Size)> {
    let (media, size) = open_image(src, place, builder)?;
    let (placed, area) = (size.to_rect(), size.to_rounded_rect(0.0));
    let source = match media {
        Media::Svg(art) => return Some((Node::Art(art), size)),
        Media::Still(still) => PictureSource::Still(still, 0),
        Media::Clip { clip, .. } => PictureSource::Clip(clip, 0),
    };
    Some((Node::Picture(Arc::new(twe_display::Picture { source, placed, area })), size))
}

/// A length in a picture, as a share of it. No one means the pixel at 0.3, so a number up to 1 is a share already.
pub fn picture_share(length: Length, whole: f64) -> f64 {
    match length {
        Length::Pixels(pixels) if pixels > 1.0 => pixels / whole,
        length => length.of(1.0),
    }
}

impl Picture {
    pub fn image(keys: &twe_script::Image, cx: &mut Context<'_, '_>) -> Option<Self> {
        let (media, size) = open_image(&keys.src, &keys.at.key("src"), cx.builder)?;
        Some(Self::new(media, size, keys, cx))
    }

    pub fn video(keys: &twe_script::Video, cx: &mut Context<'_, '_>) -> Option<Self> {
        let clip = cx.builder.clip(&keys.image.src, &keys.at.key("src"))?;
        if keys.trim.start >= clip.duration {
            let message =
                format!("`trim` starts at {} s, and the clip is {:.2} s long", keys.trim.start, clip.duration);
            return cx.builder.report(keys.at.key("trim").error(Code::BadValue, message));
        }
        if *keys.speed < 0.05 {
            return cx.builder.report(keys.at.key("speed").error(Code::BadValue, "the least speed is 0.05"));
        }
        let trim = Trim { start: keys.trim.start, end: Some(keys.trim.end.unwrap_or(f64::MAX).min(clip.duration)) };
        if clip.has_sound && !keys.muted {
            // Sound that outlasts its picture plays on, unless the script cut or loops it.
            let heard = if keys.r#loop { trim } else { keys.trim };
            let source = FileSource {
                origin: Some(clip.origin()),
                looped: keys.r#loop,
                speed: *keys.speed,
                ..FileSource::new(clip.file.clone(), heard)
            };
            let life = cx.site.life.clone();
            let end = heard
                .end
                .filter(|_| !keys.r#loop)
                .map_or(life.end, |end| life.end.min(life.start + (end - heard.start) / *keys.speed));
            cx.builder.sounds.push(Part { gain: *keys.volume, ..Part::new(Source::File(source), life.start..end) });
        }
        let size = Size::new(f64::from(clip.width) * clip.pixel_aspect, clip.height.into());
        Some(Self::new(Media::Clip { clip, trim, speed: *keys.speed, looped: keys.r#loop }, size, &keys.image, cx))
    }

    fn new(media: Media, size: Size, keys: &twe_script::Image, cx: &mut Context<'_, '_>) -> Self {
        let share = |length: Option<Length>, whole: f64| length.map_or(0.5, |length| picture_share(length, whole));
        let value = |it: &twe_script::Focus| {
            [share(it.x, size.width), share(it.y, size.height), it.zoom.map_or(1.0, |zoom| zoom.max(0.01))]
        };
        let fixed = Curve::constant(keys.focus.as_ref().map_or([0.5, 0.5, 1.0], value));
        let focus = cx.own_curve("focus", |it| &it.focus, value).unwrap_or(fixed);
        let common = cx.common;
        let has_size = common.width.is_some() || common.height.is_some();
        let animates_size = common.traits.animate.as_ref().is_some_and(|it| it.width.is_some() || it.height.is_some());
        let picture = Self {
            media,
            size,
            fit: keys.fit.unwrap_or(twe_script::Fit::Contain),
            focus,
            start: cx.site.life.start,
            keeps_box: animates_size
                || common.background.is_some()
                || keys.focus.is_some() && common.width.is_some() && common.height.is_some(),
            flows: cx.flows,
            has_size,
            in_card: cx.site.in_card,
        };
        if cx.flows && !has_size && picture.is_opaque() {
            let card = cx.card();
            cx.chrome.radius = Some(Curve::constant(Length::Pixels(*cx.theme().file.radius * cx.unit() * 0.7).into()));
            cx.chrome.shadows = if cx.site.in_card { Vec::new() } else { card.shadows };
        }
        picture
    }

    fn is_opaque(&self) -> bool {
        match &self.media {
            Media::Still(still) => still.opaque,
            Media::Clip { clip, .. } => clip.opaque,
            Media::Svg(_) => false,
        }
    }

    /// Where all of the picture lies in a box of this size.
    fn placed(&self, size: Size, [x, y, zoom]: Focus) -> Rect {
        let (across, down) = (size.width / self.size.width, size.height / self.size.height);
        let (across, down) = match self.fit {
            twe_script::Fit::Contain => (across.min(down), across.min(down)),
            twe_script::Fit::Cover => (across.max(down), across.max(down)),
            twe_script::Fit::Fill => (across, down),
        };
        let shown = Size::new(self.size.width * across, self.size.height * down) * zoom;
        // The point comes as near the centre as it can without baring an edge.
        let corner = |room: f64, length: f64, share: f64| {
            if length > room { (room / 2.0 - share * length).clamp(room - length, 0.0) } else { (room - length) / 2.0 }
        };
        Rect::from_origin_size(
            Point::new(corner(size.width, shown.width, x), corner(size.height, shown.height, y)),
            shown,
        )
    }
}

impl Content for Picture {
    fn measure(&mut self, offer: Offer, fit: &Fit) -> Size {
        let aspect = self.size.width / self.size.height;
        if self.flows && !self.has_size {
            let most = if self.in_card { fit.media * 0.9 } else { fit.media };
            let size = offer.shaped(aspect, most);
            return Size::new(
                size.width,
                if self.fit == twe_script::Fit::Cover && offer.is_set {
                    most.min(offer.width * 1.25)
                } else {
                    size.height.min(most)
                },
            );
        }
        offer.shaped(aspect, self.size.height.min(fit.area.height))
    }

    fn hug(&self, size: Size) -> Option<Size> {
        (self.fit == twe_script::Fit::Contain && !self.keeps_box).then(|| self.placed(size, [0.5, 0.5, 1.0]).size())
    }

    fn draw(&self, moment: &Moment<'_>) -> Option<Node> {
        let (whole, time) = (moment.size.to_rect(), moment.time - self.start);
        let mut placed = self.placed(moment.size, self.focus.at(moment.time));
        // A box that was rounded to whole pixels leaves slivers, which the picture stretches over.
        if (placed.width() - whole.width()).abs() < 2.0
            && (placed.height() - whole.height()).abs() < 2.0
            && self.focus.is_constant()
        {
            placed = whole;
        }
        let area = placed.intersect(whole).to_rounded_rect(moment.radius);
        let source = match &self.media {
            Media::Still(still) => PictureSource::Still(still.clone(), still.frame_at(time)),
            Media::Clip { clip, trim, speed, looped } => {
                let length = trim.end.unwrap_or(clip.duration) - trim.start;
                let passed =
                    if *looped { (time * speed + 1e-6).rem_euclid(length) } else { (time * speed).min(length - 0.002) };
                PictureSource::Clip(clip.clone(), clip.frame_at(trim.start + passed.max(0.0)))
            }
            Media::Svg(art) => {
                let onto =
                    Affine::scale_non_uniform(placed.width() / self.size.width, placed.height() / self.size.height)
                        .then_translate(placed.origin().to_vec2());
                return Some(Node::Art(art.clone()).transformed(onto).clipped(Mask::Box(area)));
            }
        };
        Some(Node::Picture(Arc::new(twe_display::Picture { source, placed, area })))
    }

    fn sizing(&self) -> Sizing {
        if self.has_size { Sizing::Fixed } else { Sizing::Media }
    }

    fn is_box(&self) -> bool {
        self.is_opaque() && (self.fit != twe_script::Fit::Contain || !self.keeps_box)
    }
}
