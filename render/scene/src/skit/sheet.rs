//! The sheet that `twe cast` draws: all that a script can choose for a character.

use kurbo::{Affine, Point, Rect, Size, Vec2};
use peniko::Color;
use twe_cast::{AssetError, Character, Choices, Library, Scenery};
use twe_display::{Art, DisplayList, Mask, Node};
use twe_script::{Accessory, CharacterMood, Clothes, Gesture, Hair, Keyword, Look, Set};
use twe_text::{Family, Style};

use crate::look::typeset::Typesetter;

const WIDTH: f64 = 1920.0;
const MARGIN: f64 = 24.0;
const GAP: f64 = 8.0;
const PAPER: Color = Color::from_rgb8(0xfd, 0xf8, 0xf0);
const TILE: Color = Color::from_rgb8(0xe4, 0xe9, 0xf2);
const INK: Color = Color::from_rgb8(0x2b, 0x2d, 0x42);

/// An id for each look whose defaults show it well, in the order of their keywords.
const IDS: [&str; 8] = ["ada", "sam", "kid", "grandpa", "bolt", "miso", "rex", "zed"];

/// How much of a character a tile shows.
#[derive(Clone, Copy)]
enum Crop {
    Whole,
    Waist,
    Head,
    Mouth,
}

struct Sheet {
    nodes: Vec<Node>,
    y: f64,
    typesetter: Typesetter,
}

impl Sheet {
    fn label(&mut self, text: &str, size: f64, weight: f32, at: Point, anchor: f64) {
        let style = Style { family: Family::sans(), weight, line_height: 1.2, letter_spacing: 0.0 };
        self.nodes.extend(self.typesetter.line(text, &style, size, INK, at, (anchor, 0.0)));
    }

    /// Each tile is a name, a drawing, and the part of the drawing to show.
    fn section(&mut self, title: &str, columns: usize, tiles: Vec<(&str, Node, Rect)>) {
        self.label(title, 26.0, 700.0, Point::new(MARGIN, self.y), 0.0);
        self.y += 38.0;
        let width = (WIDTH - 2.0 * MARGIN + GAP) / columns as f64 - GAP;
        for row in tiles.chunks(columns) {
            let height = (width * row[0].2.height() / row[0].2.width()).round();
            for (column, (name, node, part)) in row.iter().enumerate() {
                let area = Rect::from_origin_size((MARGIN + column as f64 * (width + GAP), self.y), (width, height));
                let onto = Affine::translate(-part.origin().to_vec2()).then_scale(width / part.width());
                let drawing = node.clone().transformed(onto.then_translate(area.origin().to_vec2()));
                let tile = Node::from(vec![Art::filled(&area, TILE).into(), drawing]);
                self.nodes.push(tile.clipped(Mask::Box(area.to_rounded_rect(12.0))));
                self.label(name, 20.0, 500.0, Point::new(area.center().x, area.y1 + 4.0), 0.5);
            }
            self.y += height + 38.0;
        }
        self.y += 6.0;
    }
}

fn tile<'a>(name: &'a str, who: &Character, stance: &twe_cast::Stance, crop: Crop) -> (&'a str, Node, Rect) {
    let chin = who.head_box().y1;
    let part = match crop {
        Crop::Whole => Rect::new(-265.0, -890.0, 265.0, 40.0),
        Crop::Waist => Rect::new(-335.0, chin - 405.0, 385.0, chin + 330.0),
        Crop::Head => Rect::new(-220.0, chin - 400.0, 220.0, chin + 105.0),
        Crop::Mouth => Rect::new(-115.0, chin - 130.0, 125.0, chin + 30.0),
    };
    (name, who.draw(stance), part)
}

/// With `only`, that look shows every row. Otherwise the looks take turns.
pub fn cast_sheet(only: Option<Look>) -> Result<DisplayList, AssetError> {
    let (library, looks) = (Library::get()?, &Look::ALL[1..]);
    let dressed = |look: Look, choices: Choices| {
        let id = IDS[(look as usize).saturating_sub(1)];
        library
            .dress(id, &Choices { look: Some(look), ..choices })
            .map(|(figure, _)| Character::Figure(Box::new(figure)))
    };
    let nth = |index: usize, among: usize, choices| dressed(only.unwrap_or(looks[index % among]), choices);
    let plain = |name, who: Character, crop| tile(name, &who, &who.portrait(CharacterMood::Neutral, None, None), crop);
    let bare = || Choices { accessories: Some(Vec::new()), ..Choices::default() };
    let mut sheet = Sheet { nodes: Vec::new(), y: MARGIN, typesetter: Typesetter::default() };

    let tiles = looks.iter().map(|look| Ok(plain(look.name(), dressed(*look, Choices::default())?, Crop::Whole)));
    sheet.section("look", 8, tiles.collect::<Result<_, _>>()?);
    let tiles = CharacterMood::ALL.iter().enumerate().map(|(index, mood)| {
        let who = nth(index, 8, Choices::default())?;
        Ok(tile(mood.name(), &who, &who.portrait(*mood, None, None), Crop::Waist))
    });
    sheet.section("mood", 6, tiles.collect::<Result<_, _>>()?);
    let tiles = Gesture::ALL.iter().enumerate().map(|(index, gesture)| {
        let who = nth(index + 4, 8, Choices::default())?;
        Ok(tile(gesture.name(), &who, &who.portrait(CharacterMood::Neutral, Some(*gesture), None), Crop::Waist))
    });
    sheet.section("gesture", 6, tiles.collect::<Result<_, _>>()?);
    let tiles = Hair::ALL.iter().map(|hair| {
        let is_long = (Hair::Afro..=Hair::Bun).contains(hair);
        Ok(plain(hair.name(), nth(usize::from(!is_long), 2, Choices { hair: Some(*hair), ..bare() })?, Crop::Head))
    });
    sheet.section("hair", 12, tiles.collect::<Result<_, _>>()?);
    let tiles = Clothes::ALL
        .iter()
        .enumerate()
        .map(|(index, it)| Ok(plain(it.name(), nth(index, 2, Choices { clothes: Some(*it), ..bare() })?, Crop::Whole)));
    sheet.section("clothes", 12, tiles.collect::<Result<_, _>>()?);
    let tiles = Accessory::ALL.iter().enumerate().map(|(index, it)| {
        Ok(plain(it.name(), nth(index + 7, 8, Choices { accessories: Some(vec![*it]), ..bare() })?, Crop::Head))
    });
    sheet.section("accessories", 12, tiles.collect::<Result<_, _>>()?);
    let who = nth(0, 1, bare())?;
    let mouth = |name| tile(name, &who, &who.portrait(CharacterMood::Neutral, None, Some(name)), Crop::Mouth);
    sheet.section("mouths", 12, library.mouth_names().map(mouth).collect());
    let tiles = Set::ALL.iter().map(|set| {
        let view = Size::new(1920.0, 1080.0);
        let (far, near) = Scenery::get(*set)?.draw(Scenery::placement(view, 940.0, 0.94), Affine::IDENTITY);
        Ok((set.name(), vec![far, near].into(), view.to_rect()))
    });
    sheet.section("background", 8, tiles.collect::<Result<_, _>>()?);

    let paper = Art::filled(&Vec2::new(WIDTH, sheet.y).to_size().to_rect(), PAPER).into();
    Ok(DisplayList { width: WIDTH as u32, height: sheet.y as u32, root: vec![paper, sheet.nodes.into()].into() })
}
