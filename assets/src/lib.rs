//! Fonts, icons, themes, the cast and its sets, embedded so that an installed binary needs no checkout.

macro_rules! fonts {
    ($($name:literal),* $(,)?) => { &[$(include_bytes!(concat!("../fonts/", $name, ".ttf"))),*] };
}

macro_rules! themes {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../themes/", $name, ".json")))),*] };
}

macro_rules! files {
    ($folder:literal: $($name:literal),*) => { &[$(($name, include_str!(concat!("../", $folder, "/", $name)))),*] };
}

/// The characters' drawings and poses, by file name.
pub static CAST: &[(&str, &str)] = files!["cast":
    "accessories.xml", "clothes.xml", "hair.xml", "heads.xml",
    "arms.json", "colours.json", "gestures.json", "hands.json", "looks.json", "moods.json", "mouths.json"
];

/// The sets, by file name.
pub static SETS: &[(&str, &str)] = files!["sets":
    "classroom.svg", "kitchen.svg", "living-room.svg", "office.svg", "park.svg", "space.svg", "stage.svg", "street.svg"
];

/// The scenic backdrops, by file name.
pub static BACKDROPS: &[(&str, &str)] = files!["backdrops":
    "blueprint.svg", "clouds.svg", "hills.svg", "microscope.svg", "skyline.svg", "stars.svg", "sunburst.svg",
    "underwater.svg"
];

/// The font of a contact sheet's timecodes.
pub static DIGITS: &[u8] = include_bytes!("../fonts/SpaceGrotesk-Regular.ttf");

/// Every bundled font file.
pub static FONTS: &[&[u8]] = fonts![
    "Inter-Regular",
    "Anton-Regular",
    "Fraunces-Bold",
    "Fraunces-Italic",
    "Fraunces-Regular",
    "IBMPlexSans-Regular",
    "IBMPlexSans-SemiBold",
    "Inter-Bold",
    "Inter-ExtraBold",
    "Inter-Italic",
    "Inter-Medium",
    "Inter-SemiBold",
    "JetBrainsMono-Bold",
    "JetBrainsMono-Regular",
    "NotoColorEmoji-Regular",
    "NotoSansArabic-Bold",
    "NotoSansArabic-Regular",
    "NotoSansDevanagari-Bold",
    "NotoSansDevanagari-Regular",
    "NotoSansHebrew-Bold",
    "NotoSansHebrew-Regular",
    "NotoSansThai-Bold",
    "NotoSansThai-Regular",
    "Nunito-Black",
    "Nunito-SemiBold",
    "SpaceGrotesk-Bold",
    "SpaceGrotesk-Regular",
];

/// The themes by name. The first is the default.
pub static THEMES: &[(&str, &str)] = themes!["dark", "light", "paper", "bold", "neon", "corporate", "playful"];

static ICONS: &str = include_str!("../icons/lucide.tsv");

/// A line icon.
pub struct Icon {
    pub name: &'static str,
    /// Its other names, separated by spaces.
    pub aliases: &'static str,
    /// SVG elements on a 24-unit square, to be stroked 2 wide.
    pub body: &'static str,
}

pub fn icons() -> impl Iterator<Item = Icon> {
    ICONS.lines().filter_map(|line| {
        let mut fields = line.split('\t');
        Some(Icon { name: fields.next()?, aliases: fields.next()?, body: fields.next()? })
    })
}
