//! A property's values over time.

use serde_json::{Value as Json, json};

use super::{Color, Degrees, Easing, Factor, Formula, Length, Offset, Pixels, Time};
use crate::{
    Focus,
    decode::{Decode, Key, Object, Reader, Takes},
    schema::Definitions,
    tree::Node,
};

/// One value of a track. Without a time, it lies evenly between its neighbours or the ends of the layer's life.
#[derive(Debug, Clone)]
pub struct Keyframe<T> {
    pub time: Option<Time>,
    pub value: T,
    /// Leads into this keyframe.
    pub easing: Option<Easing>,
}

impl<T: Decode> Keyframe<T> {
    fn keys(keys: &mut Vec<Key>) {
        let key = |field, doc, required, schema| Key { field, doc, required, schema };
        keys.push(key("time", "When the value is reached.", false, Time::schema));
        keys.push(key("value", "The property's value.", true, T::schema));
        keys.push(key("easing", "Leads into this keyframe. Default linear.", false, Easing::schema));
    }
}

impl<T: Decode> Decode for Keyframe<T> {
    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        if ["value", "time", "easing"].iter().all(|key| node.get(key).is_none()) {
            return T::decode(node, reader).map(|value| Self { time: None, value, easing: None });
        }
        let mut object = Object::open(node, reader)?;
        let (time, easing) = (object.field("time", Some(None), reader), object.field("easing", Some(None), reader));
        let value = object.field("value", None, reader);
        object.close(value.is_some(), Self::keys, reader);
        Some(Self { time: time?, value: value?, easing: easing? })
    }

    fn schema(definitions: &mut Definitions) -> Json {
        json!({ "anyOf": [T::schema(definitions), definitions.object("A keyframe.", Self::keys)] })
    }
}

/// A property over time.
#[derive(Debug, Clone)]
pub enum Track<T> {
    /// At least one.
    Keyframes(Vec<Keyframe<T>>),
    Formula(Formula),
}

/// What a track can hold.
pub trait Animated: Decode {
    /// The least and the most that a formula for it may give. `None` where it is not one number.
    const RANGE: Option<[f64; 2]> = None;
}

impl Animated for Color {}

impl Animated for Focus {}

impl Animated for f64 {
    const RANGE: Option<[f64; 2]> = Some([-1e18, 1e18]);
}

impl Animated for Length {
    const RANGE: Option<[f64; 2]> = Offset::RANGE;
}

impl<const MIN: i32, const MAX: i32> Animated for Factor<MIN, MAX> {
    const RANGE: Option<[f64; 2]> = Some([MIN as f64, MAX as f64]);
}

impl<const MIN: i32, const MAX: i32> Animated for Pixels<MIN, MAX> {
    const RANGE: Option<[f64; 2]> = Factor::<MIN, MAX>::RANGE;
}

impl<const MIN: i32, const MAX: i32> Animated for Degrees<MIN, MAX> {
    const RANGE: Option<[f64; 2]> = Factor::<MIN, MAX>::RANGE;
}

impl<T: Animated> Decode for Track<T> {
    const TAKES: Takes = Takes::List;

    fn decode(node: &Node, reader: &mut Reader) -> Option<Self> {
        if let Some(range) = T::RANGE.filter(|_| node.as_str().is_some()) {
            return Formula::read(node, range, reader).map(Self::Formula);
        }
        if node.to_json() == json!([]) {
            return reader.bad_value(node, "an animation needs at least one value");
        }
        Vec::decode(node, reader).filter(|keyframes| !keyframes.is_empty()).map(Self::Keyframes)
    }

    fn schema(definitions: &mut Definitions) -> Json {
        let keyframes = Vec::<Keyframe<T>>::schema(definitions);
        if T::RANGE.is_some() { json!({ "anyOf": [keyframes, { "type": "string" }] }) } else { keyframes }
    }
}
