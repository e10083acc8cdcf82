//! Opens the pictures of a script's own character.

use kurbo::{Affine, Point, Rect, Size};
use peniko::Color;
use twe_cast::{Library, Picture, Puppet};
use twe_script::{Appearance, CharacterMood, Code, Id, MouthPlace, Place, Speaker};

use crate::{
    layers::{Symbol, picture_share, whole_picture},
    load::builder::Builder,
    staging::faces,
};

const EXTENSIONS: [&str; 4] = ["png", "svg", "webp", "jpg"];
/// The mouth shapes that no other can stand in for.
const NEEDED: [&str; 2] = ["rest", "ah"];
/// Of a drawn mouth, as a share of the picture's width.
const MOUTH_WIDTH: f64 = 0.18;

fn picture(src: &str, place: &Place, builder: &mut Builder<'_>) -> Option<Picture> {
    whole_picture(src, place, builder).map(|(node, size)| Picture { node, size })
}

/// The folder is never listed: each file is asked for by name, as any other that a script names is.
fn mouths(
    folder: &str,
    place: &Place,
    library: &'static Library,
    builder: &mut Builder<'_>,
) -> Option<Vec<(&'static str, Picture)>> {
    let file = |name: &str, extension: &str| format!("{}/{name}.{extension}", folder.trim_end_matches('/'));
    let extension = EXTENSIONS.into_iter().find(|it| builder.locate(&file(NEEDED[0], it)).is_ok());
    let (extension, mut all) = (extension.unwrap_or(EXTENSIONS[0]), Vec::new());
    for name in library.mouth_names() {
        match builder.locate(&file(name, extension)) {
            Ok(_) => all.push(picture(&file(name, extension), place, builder).map(|it| (name, it))),
            Err(cause) if NEEDED.contains(&name) => {
                let hint = format!(
                    "a folder of mouths holds at least `rest` and `ah`, all as one of {}",
                    EXTENSIONS.join(", ")
                );
                all.push(builder.report(place.error(Code::BadFile, cause).hint(hint)));
            }
            Err(_) => {}
        }
    }
    all.into_iter().collect()
}

/// Its centre and width, in the picture's units.
fn mouth(keys: &MouthPlace, size: Size, own_width: Option<f64>, builder: &mut Builder<'_>) -> Option<(Point, f64)> {
    let of = |length, whole: f64| picture_share(length, whole) * whole;
    let centre = Point::new(of(keys.x, size.width), of(keys.y, size.height));
    let width = keys.width.map(|width| of(width, size.width)).or(own_width).unwrap_or(size.width * MOUTH_WIDTH);
    if !size.to_rect().inset(0.5).contains(centre) {
        let message = format!("the mouth is outside the picture, which is {:.0}×{:.0}", size.width, size.height);
        return builder.report(keys.at.error(Code::BadValue, message).hint("give shares of it, such as \"50%\""));
    }
    if width <= 0.0 || width > size.width {
        return builder.report(
            keys.at.key("width").error(Code::BadValue, "a mouth is wider than 0, and no wider than its picture"),
        );
    }
    Some((centre, width))
}

/// An emoji or a piece of art, with the cast's face on it.
fn thing(name: &Id, library: &'static Library, builder: &mut Builder<'_>) -> Option<Puppet> {
    const SQUARE: Rect = Rect::new(0.0, 0.0, 500.0, 500.0);
    let drawn = Symbol::find(&name.name, &name.at, builder)?.draw(SQUARE, &Color::WHITE.into(), 1.0);
    // It stands on its lowest ink.
    let ink = drawn.bounds(Affine::IDENTITY).unwrap_or(SQUARE);
    let body = drawn.moved(-ink.origin().to_vec2());
    let face = faces::fitted(&body, ink.size().to_rect(), CharacterMood::Neutral, &name.at, builder)?;
    let mouth = Some(face.mouth());
    Some(Puppet { library, size: ink.size(), body: Some(body), mouth, mouths: Vec::new(), face: Some(Box::new(face)) })
}

pub fn load(keys: &Speaker, library: &'static Library, builder: &mut Builder<'_>) -> Option<Puppet> {
    for key in keys.dressing() {
        let error = keys.at.key(key).error(Code::BadValue, format!("`{key}` cannot change a character's own picture"));
        builder.report::<()>(error.hint("remove it; `look` may stay, to choose the voice"));
    }
    if let (Some(Appearance::Thing(name)), None, None, None) = (&keys.look, &keys.src, &keys.mouth, &keys.mouths) {
        return thing(name, library, builder);
    }
    let missing = |message: &str, hint: &str| keys.at.error(Code::MissingKey, message).hint(hint);
    match (&keys.src, &keys.mouth, &keys.mouths) {
        (None, Some(_), _) => {
            return builder.report(missing("`mouth` is a place on `src`, which is missing", "name a picture"));
        }
        (Some(_), None, None) => {
            let hint = "add \"mouth\": {\"x\": \"50%\", \"y\": \"40%\"}, or a folder of `mouths`";
            builder.report::<()>(missing("a character's own picture needs a `mouth`", hint));
        }
        _ => {}
    }
    let body = keys.src.as_ref().map(|src| picture(src, &keys.at.key("src"), builder));
    let mouths =
        keys.mouths.as_ref().map_or(Some(Vec::new()), |it| mouths(it, &keys.at.key("mouths"), library, builder));
    let (body, mouths) = (body.map_or(Some(None), |body| body.map(Some))?, mouths?);
    let rest = mouths.iter().find(|(name, _)| *name == NEEDED[0]).map(|(_, it)| it.size);
    let size = body.as_ref().map(|it| it.size).or(rest)?;
    let mouth = match &keys.mouth {
        Some(keys) => Some(mouth(keys, size, rest.map(|it| it.width.min(size.width)), builder)?),
        None => None,
    };
    Some(Puppet { library, size, body: body.map(|it| it.node), mouth, mouths, face: None })
}
