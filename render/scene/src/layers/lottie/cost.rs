//! Refuses an animation that holds itself, or that repeats its parts into more than can be drawn.

use velato::{
    Composition,
    model::{Content, Layer, Repeater, Shape, Value},
};

const MAX_DEPTH: usize = 32;
const MAX_SHAPES: f64 = 200_000.0;

pub fn check(composition: &Composition) -> Result<(), String> {
    let (layers, mut count) = (&composition.layers, 0.0);
    layers.iter().try_for_each(|layer| add(layer, layers, composition, 0, &mut count))
}

fn add(layer: &Layer, siblings: &[Layer], whole: &Composition, depth: usize, count: &mut f64) -> Result<(), String> {
    *count += if let Content::Shape(shapes) = &layer.content { 1.0 + drawn(shapes) } else { 1.0 };
    if depth > MAX_DEPTH {
        return Err(format!("it holds itself, or is nested more than {MAX_DEPTH} deep"));
    } else if *count > MAX_SHAPES {
        return Err(format!("it has more than {MAX_SHAPES} shapes, counting each copy"));
    }
    if let Some(matte) = layer.mask_layer.and_then(|(_, index)| siblings.get(index)) {
        add(matte, siblings, whole, depth + 1, count)?;
    }
    let inner = if let Content::Instance { name, .. } = &layer.content { whole.assets.get(name) } else { None };
    inner.map_or(Ok(()), |inner| inner.iter().try_for_each(|layer| add(layer, inner, whole, depth + 1, count)))
}

fn drawn(shapes: &[Shape]) -> f64 {
    let copies = |repeater: &Repeater| match repeater {
        Repeater::Fixed(repeater) => repeater.copies as f64,
        Repeater::Animated(repeater) => match &repeater.copies {
            Value::Fixed(copies) => *copies,
            Value::Animated(copies) => copies.values.iter().copied().fold(0.0, f64::max),
        },
    };
    shapes.iter().fold(0.0, |count, shape| match shape {
        Shape::Group(inner, _) => count + drawn(inner),
        Shape::Repeater(repeater) => count * copies(repeater).max(1.0),
        _ => count + 1.0,
    })
}
