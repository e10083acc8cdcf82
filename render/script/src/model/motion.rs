//! Entrances, exits, keyframes and transitions.

use crate::{Angle, Color, Easing, Factor, Focus, Length, Offset, Pixels, Seconds, Share, Track};

keywords! {
    /// Ways to enter and exit. A name's direction is the direction of travel.
    pub enum Preset {
        /// Appears at once.
        None = "none",
        /// Fades.
        Fade = "fade" | "fade-in" | "fade-out",
        /// Fades while drifting up.
        FadeUp = "fade-up",
        /// Fades while drifting down.
        FadeDown = "fade-down",
        /// Fades while drifting left.
        FadeLeft = "fade-left",
        /// Fades while drifting right.
        FadeRight = "fade-right",
        /// Travels left, from or to the canvas's edge.
        SlideLeft = "slide-left",
        /// Travels right, from or to the canvas's edge.
        SlideRight = "slide-right",
        /// Travels up, from or to the canvas's edge.
        SlideUp = "slide-up",
        /// Travels down, from or to the canvas's edge.
        SlideDown = "slide-down",
        /// Springs from small.
        Pop = "pop",
        /// Grows gently while fading.
        Zoom = "zoom" | "zoom-in" | "scale",
        /// Lands from large, like a stamp.
        Stamp = "stamp" | "zoom-out",
        /// Falls and bounces.
        Drop = "drop" | "bounce",
        /// Turns as it grows.
        Spin = "spin",
        /// Turns over like a card.
        Flip = "flip",
        /// Comes into focus.
        Blur = "blur",
        /// Is uncovered from left to right.
        Wipe = "wipe",
        /// Rises from behind its own lower edge.
        Rise = "rise",
        /// Lines, arrows, icons and drawings draw themselves; anything else is wiped.
        Draw = "draw",
        /// Text and code are typed; anything else is wiped.
        Typewriter = "typewriter" | "type",
    }
}

keywords! {
    /// The parts of a text that move one after another.
    pub enum Unit {
        /// Each letter.
        Letter = "letter" | "char" | "character",
        /// Each word.
        Word = "word",
        /// Each line.
        Line = "line",
    }
}

record! {
    /// An entrance or an exit. A string is its `type`.
    pub struct Motion short |_| "type"; {
        /// The preset.
        r#type: Preset,
        /// Seconds, for all of it. Default: about 0.6.
        duration: Option<Seconds>,
        /// Default: the preset's own.
        easing: Option<Easing>,
        /// On text: moves each letter, word or line in turn.
        by: Option<Unit>,
    }
}

record! {
    /// Properties that change over time. Plain values are spread evenly over the layer's life:
    /// `{"scale": [1, 1.15]}`. Keyframes are `[{time, value, easing}]`. A string is a formula, such as `"t * 40"`.
    pub struct Animate {
        /// The anchor's x, or a part's pivot's. On a layer that flows, a shift from its place.
        x: Option<Track<Length>>,
        /// Likewise, its y.
        y: Option<Track<Length>>,
        /// The box's width; the anchor stays still.
        width: Option<Track<Length>>,
        /// The box's height; the anchor stays still.
        height: Option<Track<Length>>,
        /// 0 to 1.
        opacity: Option<Track<Share>>,
        /// About the centre.
        scale: Option<Track<Factor<-100, 100>>>,
        /// Multiplies `scale` across.
        scale_x: Option<Track<Factor<-100, 100>>>,
        /// Multiplies `scale` down.
        scale_y: Option<Track<Factor<-100, 100>>>,
        /// Degrees.
        rotate: Option<Track<Angle>>,
        /// A shift to the right.
        translate_x: Option<Track<Offset>>,
        /// A shift downwards.
        translate_y: Option<Track<Offset>>,
        /// Pixels.
        blur: Option<Track<Pixels<0, 1000>>>,
        /// Of the corners.
        radius: Option<Track<Length>>,
        /// Of text, icons, counters and progress bars.
        color: Option<Track<Color>>,
        /// Of shapes.
        fill: Option<Track<Color>>,
        /// Of the box.
        background: Option<Track<Color>>,
        /// Of counters, and of progress bars from 0 to 1.
        value: Option<Track<f64>>,
        /// Of images and clips: `{x, y, zoom}`.
        focus: Option<Track<Focus>>,
        /// 1 is unchanged.
        brightness: Option<Track<Factor<0, 10>>>,
        /// 1 is unchanged.
        contrast: Option<Track<Factor<0, 10>>>,
        /// 1 is unchanged.
        saturate: Option<Track<Factor<0, 10>>>,
        /// 0 to 1.
        grayscale: Option<Track<Share>>,
        /// 0 to 1.
        sepia: Option<Track<Share>>,
        /// Degrees.
        hue_rotate: Option<Track<Angle>>,
    }
}

keywords! {
    /// Ways from one scene into the next.
    pub enum TransitionKind {
        /// At once.
        Cut = "cut" | "none",
        /// Things that share an id glide to their new places and shapes, and the rest leave and arrive.
        Morph = "morph",
        /// A crossfade.
        Fade = "fade" | "crossfade",
        /// Down to black and up again.
        Dip = "dip" | "fade-black",
        /// Up to white and down again.
        Flash = "flash" | "fade-white",
        /// The new scene slides leftwards over the old.
        SlideLeft = "slide-left" | "slide",
        /// The new scene slides rightwards over the old.
        SlideRight = "slide-right",
        /// The new scene slides up over the old.
        SlideUp = "slide-up",
        /// The new scene slides down over the old.
        SlideDown = "slide-down",
        /// The new scene pushes the old out to the left.
        Push = "push" | "push-left",
        /// The new scene pushes the old out to the right.
        PushRight = "push-right",
        /// The new scene pushes the old out at the top.
        PushUp = "push-up",
        /// The new scene pushes the old out at the bottom.
        PushDown = "push-down",
        /// A slanted band in the accent colour sweeps across.
        Wipe = "wipe",
        /// A circle opens from the centre.
        Iris = "iris",
        /// The view flies through the old scene into the new.
        Zoom = "zoom",
        /// Out of focus and back.
        Blur = "blur",
        /// Slats turn one after another.
        Blinds = "blinds",
        /// Rings spread as on water. A shader, so it needs Vulkan or Metal.
        Ripple = "ripple",
        /// Torn rows and swapped colours. A shader.
        Glitch = "glitch",
        /// Through a coarse mosaic. A shader.
        Pixelate = "pixelate",
        /// The old scene burns away in patches. A shader.
        Dissolve = "dissolve",
    }
}

record! {
    /// A transition. A string is its `type`.
    pub struct Transition short |_| "type"; {
        /// Which one.
        r#type: TransitionKind,
        /// Seconds. Default 0.5 for a fade, 0.9 for a morph, and 0.7 for the others.
        duration: Option<Seconds>,
        /// Default: linear for a fade, else ease-in-out-cubic.
        easing: Option<Easing>,
    }
}
