//! What a scene stands on: its backdrop, its background layer, and the theme that can be read on those.

use std::collections::HashMap;

use twe_display::{Art, Node};
use twe_script::{Backdrop, Background, Kind, Layer, LayerType, Length, Script};

use crate::{layers::is_picture_file, layout::Spec, load::builder::Builder, look::theme::Theme};

/// How far a drawing's shape may be from the canvas's for it to fill that.
const SHAPE_TOLERANCE: f64 = 1.13;

/// Each is drawn once for the script, so that scenes share its sprite.
pub struct Backdrops {
    default: Option<Backdrop>,
    drawn: HashMap<Option<Backdrop>, Node>,
}

impl Backdrops {
    pub fn new(script: &Script) -> Self {
        Self { default: script.backdrop, drawn: HashMap::new() }
    }

    fn get(&mut self, wanted: Option<Backdrop>, theme: &Theme, builder: &mut Builder<'_>) -> Node {
        let scenery = wanted.or(self.default);
        let draw = || {
            let scenic = scenery.and_then(|scenery| theme.scenic_backdrop(scenery, builder));
            scenic.unwrap_or_else(|| theme.backdrop(builder.canvas)).into()
        };
        self.drawn.entry(scenery).or_insert_with(draw).clone()
    }
}

pub struct Ground {
    pub backdrop: Node,
    /// From back to front.
    pub layers: Vec<Layer>,
    /// The index of the scene's own layer that has become one of those.
    pub taken: Option<usize>,
    pub theme: Theme,
    /// Its colours vary too much to set captions straight on it.
    pub is_picture: bool,
}

fn covering(mut layer: Layer) -> Layer {
    let common = &mut layer.common;
    if common.x.is_none() && common.y.is_none() {
        let corner = common.anchor.map_or(kurbo::Vec2::ZERO, |anchor| anchor.shares());
        common.x = Some(Length::Share(corner.x));
        common.y = Some(Length::Share(corner.y));
        common.width.get_or_insert(Length::Share(1.0));
        common.height.get_or_insert(Length::Share(1.0));
    }
    if let Kind::Image(image) | Kind::Video(twe_script::Video { image, .. }) = &mut layer.kind {
        image.fit.get_or_insert(twe_script::Fit::Cover);
    }
    layer
}

/// A scene's background as a layer that fills the canvas, unless it is a paint, a backdrop or a set.
pub fn background_layer(scene: &twe_script::Scene, builder: &mut Builder<'_>) -> Option<Layer> {
    let layer = match scene.background.as_ref()? {
        Background::Paint(_) | Background::Set(_) | Background::Backdrop(_) => return None,
        Background::Layer(layer) => (**layer).clone(),
        Background::Art(art) => Layer::of_file(&art.name, LayerType::Drawing, &art.at)?,
        Background::File(src, place) => {
            let is_picture = builder.locate(src).is_ok_and(|path| is_picture_file(&path));
            Layer::of_file(src, if is_picture { LayerType::Image } else { LayerType::Video }, place)?
        }
    };
    Some(covering(layer))
}

fn illustration(
    layer: &Layer,
    theme: &Theme,
    builder: &mut Builder<'_>,
) -> Option<std::sync::Arc<twe_vector::Illustration>> {
    let Kind::Drawing(keys) = &layer.kind else { return None };
    let svg = builder.svg_of(keys)?;
    builder.read_svg(&svg.text, theme).ok()
}

pub fn is_heading(layer: &Layer) -> bool {
    matches!(&layer.kind, Kind::Text(text) if text.style == Some(twe_script::TextStyle::Heading))
}

/// The drawing that fills the canvas without being told to: it has a ground of its own and the canvas's shape, and
/// nothing flows beside it but a heading.
fn filling_drawing(scene: &twe_script::Scene, theme: &Theme, builder: &mut Builder<'_>) -> Option<usize> {
    let mut others = scene
        .layers
        .iter()
        .enumerate()
        .filter(|(index, layer)| Spec::layer_flows(layer) && !(*index == 0 && is_heading(layer)));
    let (index, layer) = others.next().filter(|_| others.next().is_none())?;
    let is_free = layer.common.width.is_none() && layer.common.height.is_none() && layer.common.traits.count.is_none();
    let drawing = illustration(layer, theme, builder).filter(|drawing| is_free && drawing.ground().is_some())?;
    let stretch = drawing.view.width() / drawing.view.height() / (builder.canvas.width / builder.canvas.height);
    (stretch.max(1.0 / stretch) <= SHAPE_TOLERANCE).then_some(index)
}

impl Ground {
    pub fn new(scene: &twe_script::Scene, backdrops: &mut Backdrops, theme: &Theme, builder: &mut Builder<'_>) -> Self {
        let all = builder.canvas.to_rect();
        let mut layers = Vec::from_iter(background_layer(scene, builder));
        let is_on_set = matches!(scene.background, Some(Background::Set(_)));
        let taken = filling_drawing(scene, theme, builder).filter(|_| !is_on_set);
        layers.extend(taken.map(|index| covering(scene.layers[index].clone())));
        let scenery = if let Some(Background::Backdrop(scenery)) = scene.background { Some(scenery) } else { None };
        let mut ground = Self {
            backdrop: backdrops.get(scenery, theme, builder),
            layers: Vec::new(),
            taken,
            theme: theme.clone(),
            is_picture: false,
        };
        if let Some(Background::Paint(paint)) = &scene.background {
            ground.backdrop = Art::filled(&all, theme.fill(paint).over(all)).into();
            ground.theme = theme.on(&theme.fill(paint));
        }
        for layer in &layers {
            match &layer.kind {
                Kind::Rect(twe_script::Shape { fill: Some(paint), .. }) => ground.theme = theme.on(&theme.fill(paint)),
                Kind::Image(_) | Kind::Video(_) | Kind::Shader(_) => {
                    ground.backdrop = Art::filled(&all, theme.inks.ground).into();
                    ground.theme = theme.on_picture();
                }
                Kind::Drawing(_) => {
                    ground.is_picture = true;
                    if let Some(colours) = illustration(layer, theme, builder).and_then(|drawing| drawing.ground()) {
                        ground.theme = theme.on_colours(&colours);
                    }
                }
                _ => {}
            }
        }
        Self { layers, ..ground }
    }
}
