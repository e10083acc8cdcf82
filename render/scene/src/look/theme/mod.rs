//! A theme with a brand's changes applied, and its colours kept readable on whatever lies behind them.

mod backdrop;

use std::sync::Arc;

use peniko::{
    Color,
    color::{Oklch, OpaqueColor},
};
use twe_display::{contrast, luminance};
use twe_motion::Lerp;
use twe_script::{Code, Colors, Paint, Place, Role, Shadows, Stroke, ThemeChoice, ThemeFile};
use twe_stage::Halo;
use twe_text::Family;

use crate::{
    load::builder::Builder,
    look::ink::{Fill, Pen},
};

/// The built-in themes' names, each with a line about it.
pub fn themes() -> Vec<(&'static str, String)> {
    twe_assets::THEMES.iter().filter_map(|(name, _)| Some((*name, ThemeFile::built_in(name)?.about))).collect()
}

/// The colours that layers take by default where they stand.
#[derive(Debug, Clone)]
pub struct Inks {
    /// What they stand on, on average.
    pub ground: Color,
    pub surface: Color,
    pub text: Color,
    pub muted: Color,
    pub accent: Color,
    /// For series and speakers; the accent is first.
    pub palette: Vec<Color>,
}

#[derive(Clone)]
pub struct Theme {
    pub file: Arc<ThemeFile>,
    /// What the colour names mean, by [`Role`]. Unlike `inks`, they are the same everywhere.
    named: [Color; 6],
    pub inks: Inks,
    pub heading: Family,
    pub body: Family,
    pub code: Family,
    /// What lies behind is a picture, whose colours are not known.
    pub on_picture: bool,
    /// That picture is one of the script's drawings, which may have detail anywhere.
    pub on_drawing: bool,
}

/// `colour`, made as much lighter or darker as it takes to reach `ratio` against every one of `grounds`.
pub fn readable(colour: Color, grounds: &[Color], ratio: f32) -> Color {
    let worst = |colour: Color| grounds.iter().map(|ground| contrast(colour, *ground)).fold(f32::INFINITY, f32::min);
    if worst(colour) >= ratio {
        return colour;
    }
    let target = f32::from(worst(Color::WHITE) > worst(Color::BLACK));
    let [lightness, chroma, hue] = colour.discard_alpha().convert::<Oklch>().components;
    let step = |step: u8| {
        let share = f32::from(step) / 40.0;
        let moved =
            OpaqueColor::<Oklch>::new([lightness + (target - lightness) * share, chroma * (1.0 - share.powi(3)), hue]);
        let [r, g, b] = moved.convert::<peniko::color::Srgb>().components.map(|channel| channel.clamp(0.0, 1.0));
        Color::new([r, g, b, colour.components[3]])
    };
    (1..40).map(step).find(|moved| worst(*moved) >= ratio).unwrap_or_else(|| step(40))
}

pub fn is_dark(colour: Color) -> bool {
    luminance(colour) < 0.19
}

/// A card's colour on `ground`: a little lighter, so that text reads the same on both.
fn surface_on(ground: Color) -> Color {
    if is_dark(ground) {
        Lerp::lerp(ground, if luminance(ground) < 0.08 { Color::WHITE } else { Color::BLACK }, 0.1)
    } else {
        Lerp::lerp(ground, Color::WHITE, 0.75)
    }
}

impl Inks {
    fn new(file: &ThemeFile, named: &[Color; 6], grounds: &[Color], surface: Color) -> Self {
        let (ground, [.., text, muted, accent, _]) = (mean(grounds), *named);
        // Text that would have to cross to the other side of its ground starts again from white or black.
        let flips = contrast(text, ground) < 3.0;
        let text = readable(
            if flips { if is_dark(ground) { Color::WHITE } else { Color::from_rgb8(16, 16, 20) } } else { text },
            grounds,
            7.0,
        );
        let muted = readable(if flips { Lerp::lerp(text, ground, 0.25) } else { muted }, grounds, 4.8);
        let series = named[4..].iter().copied().chain(file.palette.iter().map(|colour| resolve(*colour, named)));
        let palette = series.map(|colour| readable(colour, grounds, 2.0)).collect();
        Self { ground, surface, text, muted, accent: readable(accent, grounds, 3.8), palette }
    }
}

impl Theme {
    pub fn new(choice: Option<&ThemeChoice>, builder: &mut Builder<'_>) -> Option<Self> {
        let default = twe_assets::THEMES[0].0;
        let name = choice.and_then(|choice| choice.extends.as_deref()).unwrap_or(default);
        let file = ThemeFile::built_in(name).or_else(|| {
            let error = choice?.at.key("extends").error(Code::UnknownName, format!("unknown theme `{name}`"));
            builder.report::<()>(error.suggest(name, twe_assets::THEMES.iter().map(|(name, _)| *name)));
            ThemeFile::built_in(default)
        })?;

        let roles = |it: &Colors| [it.background, it.surface, it.text, it.muted, it.accent, it.secondary];
        let base =
            roles(&file.colors).map(|colour| colour.map_or(Color::BLACK, |colour| resolve(colour, &[Color::BLACK; 6])));
        let brand = choice
            .and_then(|choice| choice.colors.as_ref())
            .map_or([None; 6], roles)
            .map(|it| it.map(|it| resolve(it, &base)));
        let mut named: [Color; 6] = std::array::from_fn(|role| brand[role].unwrap_or(base[role]));
        let [background, surface, text, muted, accent, secondary] = brand;
        if let Some(ground) = background {
            if is_dark(ground) != is_dark(base[0]) {
                named[2] =
                    text.unwrap_or(Lerp::lerp(if is_dark(ground) { Color::WHITE } else { Color::BLACK }, ground, 0.06));
            }
            named[1] = surface.unwrap_or(surface_on(ground));
            named[3] = muted.unwrap_or(Lerp::lerp(named[2], ground, 0.3));
        }
        if let (Some(accent), None) = (accent, secondary) {
            let neighbour = accent
                .convert::<Oklch>()
                .map(|lightness, chroma, hue, alpha| [lightness, chroma * 0.9, hue + 55.0, alpha]);
            named[5] = Color::new(
                neighbour.convert::<peniko::color::Srgb>().components.map(|channel| channel.clamp(0.0, 1.0)),
            );
        }

        let own = choice.and_then(|choice| choice.fonts.as_ref());
        let mut family = |key: &str, pick: fn(&twe_script::Fonts) -> &Option<String>| {
            let given = own.and_then(|fonts| builder.family(pick(fonts).as_ref()?, &fonts.at.key(key)));
            given
                .or_else(|| builder.family(pick(&file.fonts).as_ref()?, &Place::default()))
                .unwrap_or_else(Family::sans)
        };
        let (heading, body, code) =
            (family("heading", |it| &it.heading), family("body", |it| &it.body), family("code", |it| &it.code));
        let inks = Inks::new(&file, &named, &[named[0]], named[1]);
        Some(Self { file: Arc::new(file), named, inks, heading, body, code, on_picture: false, on_drawing: false })
    }

    pub fn colour(&self, colour: twe_script::Color) -> Color {
        resolve(colour, &self.named)
    }

    pub fn role(&self, role: Role) -> Color {
        self.named[role as usize]
    }

    pub fn fill(&self, paint: &Paint) -> Fill {
        match paint {
            Paint::Solid(colour) => Fill::Solid(self.colour(*colour)),
            Paint::Gradient { geometry, stops } => {
                Fill::Gradient(*geometry, stops.iter().map(|(at, it)| (*at, self.colour(*it))).collect())
            }
        }
    }

    /// `stroke`, with what it leaves open taken from `default`. `None` for a width of 0.
    pub fn pen(&self, stroke: &Stroke, default: Pen) -> Option<Pen> {
        let colour = stroke.color.map_or(default.colour, |colour| self.colour(colour));
        Some(Pen { width: stroke.width.unwrap_or(default.width), colour, dash: stroke.dash })
            .filter(|pen| pen.width > 0.0)
    }

    /// Shadows with their colours filled in and their lengths multiplied by `scale`.
    pub fn shadows(&self, shadows: &Shadows, scale: f64) -> Vec<Shadow> {
        let shadow = |it: &twe_script::Shadow| Shadow {
            offset: it.offset * scale,
            sigma: it.blur / 2.0 * scale,
            spread: it.spread * scale,
            colour: self.colour(it.color),
        };
        shadows.0.iter().map(shadow).collect()
    }

    /// A wide and a close ring of light.
    pub fn glow(&self, glow: &twe_script::Glow) -> Vec<Shadow> {
        let ring = |share: f64| Shadow {
            offset: kurbo::Vec2::ZERO,
            sigma: *glow.radius * share,
            spread: 0.0,
            colour: self.colour(glow.color),
        };
        if glow.enabled { vec![ring(0.5), ring(0.18)] } else { Vec::new() }
    }

    /// The theme for what stands on a ground of these colours.
    pub fn on_colours(&self, grounds: &[Color]) -> Self {
        self.adapted(grounds, surface_on(mean(grounds)))
    }

    /// The theme for what stands on `fill`.
    pub fn on(&self, fill: &Fill) -> Self {
        let laid = |colour: &Color| Lerp::lerp(self.inks.ground, colour.with_alpha(1.0), colour.components[3].into());
        let grounds: Vec<_> = fill.colours().iter().map(laid).collect();
        let on_picture = self.on_picture && fill.colours().iter().any(|colour| colour.components[3] < 0.5);
        Self { on_picture, ..self.on_colours(&grounds) }
    }

    /// The theme for what stands on a photo or a clip: light, as on a dark ground.
    pub fn on_picture(&self) -> Self {
        let mut theme = self.adapted(&[Color::from_rgb8(70, 70, 70)], self.role(Role::Surface));
        (theme.inks.text, theme.inks.muted) = (Color::WHITE, Color::from_rgb8(235, 235, 235));
        Self { on_picture: true, ..theme }
    }

    /// The theme for captions in a scene with a drawing.
    pub fn on_drawing(&self) -> Self {
        Self { on_drawing: true, ..self.on_picture() }
    }

    fn adapted(&self, grounds: &[Color], surface: Color) -> Self {
        Self { inks: Inks::new(&self.file, &self.named, grounds, surface), ..self.clone() }
    }

    /// The nth colour of a series. After the palette, its colours come again, paler.
    pub fn series(&self, index: usize) -> Color {
        let Inks { palette, text, .. } = &self.inks;
        Lerp::lerp(palette[index % palette.len()], *text, 0.3 * (index / palette.len() % 3) as f64)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Shadow {
    pub offset: kurbo::Vec2,
    pub sigma: f64,
    pub spread: f64,
    pub colour: Color,
}

impl Shadow {
    /// Of a shape, and so without its spread.
    pub fn halo(&self) -> Halo {
        Halo { offset: self.offset, sigma: self.sigma, colour: self.colour }
    }
}

fn resolve(colour: twe_script::Color, named: &[Color; 6]) -> Color {
    match colour {
        twe_script::Color::Fixed(colour) => colour,
        twe_script::Color::Themed(role, opacity) => named[role as usize].multiply_alpha(opacity),
    }
}

fn mean(colours: &[Color]) -> Color {
    Color::new(std::array::from_fn(|channel| {
        colours.iter().map(|colour| colour.components[channel]).sum::<f32>() / colours.len() as f32
    }))
}
