//! Takes one scene, or the overlay, through its phases: build, lay out, stage, direct, and aim the camera.

use std::{ops::Range, sync::Arc};

use kurbo::Rect;
use twe_script::{ArrowEnd, Code, Kind, Layer, TransitionKind};
use twe_stage::{Handover, Plane, Role, Stage, ThingId};

use super::{
    areas::{clear_area, face_area, picture_area, safe_area},
    ground::{Backdrops, Ground, is_heading},
    set,
    words::Words,
};
use crate::{
    Scene,
    element::{self, Element, Joined, Site, build_all},
    frame::transition::Transition,
    layout::{GAP, Spec, arrow_room, lay_out},
    load::builder::Builder,
    look::theme::Theme,
    skit::{Call, Troupe},
    staging::{Keeping, Staging, camera},
    timing::{clock::Clock, schedule::Beats},
};

/// What is known of a scene before it is built.
pub struct Plan<'a> {
    pub keys: &'a twe_script::Scene,
    pub transition: Option<&'a twe_script::Transition>,
    pub before: Option<&'a Scene>,
    pub number: usize,
    pub frames: Range<u64>,
    pub fps: twe_script::Fps,
    /// Seconds that it stays under the next scene's transition.
    pub run_on: f64,
    pub beats: Beats,
}

/// What all the scenes of a script share.
pub struct Production<'a> {
    pub troupe: &'a Troupe<'a>,
    pub theme: &'a Theme,
    pub backdrops: Backdrops,
    pub words: Words<'a>,
}

/// The arrows between layers, with the gaps that they need.
fn arrows(layers: &[Layer]) -> Vec<Joined> {
    let own = |layer: &Layer| match &layer.kind {
        Kind::Arrow(twe_script::Arrow { from: ArrowEnd::Layer(from), to: ArrowEnd::Layer(to), text, .. }) => {
            vec![Joined { ids: [from.id.clone(), to.id.clone()], room: if text.is_some() { 210.0 } else { 130.0 } }]
        }
        other => arrows(other.children()),
    };
    layers.iter().flat_map(own).collect()
}

/// Whether an arrow joins layers that are not next to each other in their container.
fn has_detours(layers: &[Layer]) -> bool {
    let skips = |arrow: &twe_script::Arrow, siblings: &[Layer]| {
        let position = |end: &ArrowEnd| {
            let ArrowEnd::Layer(target) = end else { return None };
            siblings.iter().position(|it| it.common.id.as_ref() == Some(&target.id))
        };
        position(&arrow.from).zip(position(&arrow.to)).is_some_and(|(from, to)| from.abs_diff(to) > 1)
    };
    let mut arrows =
        layers.iter().filter_map(|layer| if let Kind::Arrow(arrow) = &layer.kind { Some(arrow) } else { None });
    arrows.any(|arrow| layers.iter().any(|layer| skips(arrow, layer.kind.children())))
}

/// Whether all that flows is drawings, under a heading or none.
fn flows_only_pictures(layers: &[Layer]) -> bool {
    let mut flowing = layers.iter().filter(|layer| Spec::layer_flows(layer)).enumerate();
    flowing.all(|(index, layer)| matches!(layer.kind, Kind::Drawing(_)) || index == 0 && is_heading(layer))
}

fn site<'a>(layers: &[Layer], arrows: &'a [Joined], theme: &Theme, clock: &'a Clock, fps: twe_script::Fps) -> Site<'a> {
    Site {
        theme: theme.clone(),
        clock,
        origin: 0.0,
        frame_rate: fps.rate(),
        life: 0.0..clock.end,
        parent: None,
        enters: true,
        opens: false,
        in_card: false,
        is_background: false,
        copies: 1,
        text_align: twe_text::Align::Center,
        arrows,
        has_detours: has_detours(layers),
        events: &[],
        ids: Vec::new(),
        shared: &[],
    }
}

/// The gap between the layers that flow on the canvas, which is wider where an arrow joins two neighbours.
fn gap(layers: &[Layer], arrows: &[Joined]) -> f64 {
    layers.windows(2).map(|neighbours| arrow_room(neighbours, arrows) * 0.7).fold(GAP, f64::max)
}

fn plant_all(elements: Vec<Element>, staging: &mut Staging, builder: &mut Builder<'_>) -> Vec<ThingId> {
    elements.into_iter().map(|element| staging.plant(element.into_seed(), None, builder)).collect()
}

fn plant_ground(ground: &Ground, site: &Site<'_>, staging: &mut Staging, builder: &mut Builder<'_>) {
    let site = Site { enters: false, opens: false, is_background: true, ..site.clone() };
    let mut elements = build_all(&ground.layers, &site, None, builder);
    lay_out(&mut elements, builder.canvas.to_rect(), GAP, false, builder.canvas);
    for thing in elements.iter_mut().map(|element| &mut element.seed.thing) {
        thing.plane = Plane::Background;
        // A drawing's own first shape is its ground.
        if thing.role == Role::Subject {
            thing.role = Role::Ground;
        }
    }
    plant_all(elements, staging, builder);
}

/// What the scene keeps, with a room for it among `elements` if it flows. Gives the room's index among those.
fn keep<'a>(
    plan: &Plan<'a>,
    ground: &Ground,
    elements: &mut Vec<Element>,
    site: &Site<'_>,
    builder: &mut Builder<'_>,
) -> Option<(Keeping<'a>, Option<usize>)> {
    let keys = plan.keys;
    let ids = keys.keep.as_ref()?;
    let Some(before) = plan.before else {
        return builder.report(
            keys.at.key("keep").error(Code::BadValue, "the first scene has nothing to keep").hint("draw it here"),
        );
    };
    let mut keeping =
        Keeping::new(&ids.0, &before.stage, plan.fps.time(before.frames.end - before.frames.start), builder);
    fn has_drawing(layers: &[Layer]) -> bool {
        layers.iter().any(|layer| matches!(layer.kind, Kind::Drawing(_)) || has_drawing(layer.kind.children()))
    }
    let Some(first) = elements.iter().position(|element| element.spec.flows()) else { return Some((keeping, None)) };
    let room = keeping.room(has_drawing(&keys.layers) || has_drawing(&ground.layers), site);
    let room = room.and_then(|room| element::room(room, &keys.at.key("keep"), site, builder));
    // Under a heading, and over anything else.
    let index = room.as_ref().map(|_| first + usize::from(elements[first].content.leads()));
    index.zip(room).into_iter().for_each(|(index, room)| elements.insert(index, room));
    Some((keeping, index))
}

/// The names of all that is there at the end of the scene before, if this one morphs out of that.
fn shared(plan: &Plan<'_>) -> Vec<String> {
    let before =
        plan.before.filter(|_| plan.transition.is_some_and(|transition| transition.r#type == TransitionKind::Morph));
    let things = before.iter().flat_map(|before| before.stage.things());
    things.filter_map(|thing| thing.name.clone().or(thing.alias.clone().filter(|alias| alias == "chart"))).collect()
}

pub fn build(plan: Plan<'_>, production: &mut Production<'_>, builder: &mut Builder<'_>) -> Scene {
    let Plan { keys, ref beats, fps, .. } = plan;
    let theme = production.theme;
    let canvas = builder.canvas;
    let origin = fps.time(plan.frames.start);
    let length = beats.clock.end;
    let ground = Ground::new(keys, &mut production.backdrops, theme, builder);
    let call = Call::new(keys, production.troupe, ground.taken, builder);
    let set = set::scenery(keys, builder);
    let has_bubbles = call.as_ref().is_some_and(|call| !call.presents);
    let has_drawing = keys.layers.iter().any(|layer| matches!(layer.kind, Kind::Drawing(_)));
    // Captions may lie on a set or on someone's clothes, whose colours are as unknown as a picture's.
    let caption_theme = if ground.is_picture || has_drawing || keys.keep.is_some() {
        theme.on_drawing()
    } else if set.is_some() || call.is_some() {
        theme.on_picture()
    } else {
        ground.theme.clone()
    };
    let (pages, captions) =
        production.words.scene(&beats.lines, origin..origin + length, &caption_theme, has_bubbles, builder);
    let is_only_drawn = has_drawing && call.is_none() && set.is_none() && flows_only_pictures(&keys.layers);
    let safe = if is_only_drawn { picture_area(canvas, captions) } else { safe_area(canvas, captions) };
    let (cast_area, safe) = call.as_ref().map_or((canvas.to_rect(), safe), |call| call.divide(canvas, safe));
    let mut layers = keys.layers.clone();
    ground.taken.map(|index| layers.remove(index));
    let (board, safe) = if set.is_some() { set::furnish(&mut layers, safe, theme, builder) } else { (None, safe) };

    let arrows = arrows(&layers);
    let shared = shared(&plan);
    let site = Site {
        origin,
        life: 0.0..length + plan.run_on,
        opens: plan.number == 1 && plan.transition.is_none(),
        events: &keys.r#do,
        shared: &shared,
        ..site(&layers, &arrows, &ground.theme, &beats.clock, fps)
    };
    let mut staging = Staging::new(Stage::new(canvas));
    staging.has_camera = keys.camera.is_some();
    plant_ground(&ground, &site, &mut staging, builder);
    let mut elements = build_all(&layers, &site, None, builder);
    let keeping = keep(&plan, &ground, &mut elements, &site, builder);
    let is_over_picture = ground.is_picture || keys.keep.is_some();
    let heading = lay_out(&mut elements, safe, gap(&layers, &arrows), is_over_picture, canvas);
    staging.stage.clear = clear_area(canvas, captions, heading.map(|index| elements[index].frame.rect));
    // Over a drawing, the heading stays where it is while the camera moves.
    if let Some(heading) = heading.filter(|_| is_over_picture || has_drawing) {
        elements[heading].seed.thing.plane = Plane::Front;
    }
    let faces = face_area(canvas, captions, &elements, builder);
    let roots = plant_all(elements, &mut staging, builder);
    heading.inspect(|index| staging.pin(roots[*index], safe));
    keeping.inspect(|(keeping, room)| keeping.plant(&mut staging, room.map(|index| roots[index])));
    let skit = call.as_ref().and_then(|call| call.stage(beats, cast_area, faces, theme, builder)).map(Arc::new);
    skit.iter().for_each(|skit| skit.take_stage(&mut staging.stage));
    let mut stage = staging.direct(&site, builder);

    // Any layer but a title may be part of the scenery, which a camera that nobody planned would pull out of place.
    let has_only_titles =
        keys.layers.iter().all(|layer| matches!(layer.kind, Kind::Text(_)) && !Spec::layer_flows(layer));
    let is_directed = has_bubbles
        && keys
            .camera
            .as_ref()
            .map_or(has_only_titles && keys.r#do.is_empty(), |camera| matches!(camera, twe_script::Camera::Auto));
    stage.camera = match (&skit, &keys.camera) {
        (Some(skit), _) if is_directed => camera::directed(&skit.shots, &stage),
        (_, Some(keys)) => camera::scripted(keys, &stage, skit.as_deref(), &site, builder),
        _ => None,
    };
    let has_edges = stage.roots(Plane::Background).next().is_some() || set.is_some() || is_directed;
    stage.camera.iter_mut().for_each(|camera| camera.keeps_inside = has_edges);
    let transition = plan.transition.map(|keys| Transition::new(keys, length, theme.role(twe_script::Role::Accent)));
    let before = plan.before.filter(|_| transition.as_ref().is_some_and(Transition::is_morph));
    let handover = before
        .map(|before| Handover::new(&before.stage, fps.time(before.frames.end - before.frames.start), &mut stage));
    stage.place_labels(length);
    Scene {
        id: keys.id.clone(),
        number: plan.number,
        place: keys.at.clone(),
        transition,
        handover,
        is_directed,
        has_bubbles,
        set: set.map(|scenery| (scenery, set::placement(canvas, skit.as_deref()))),
        board,
        skit,
        backdrop: ground.backdrop,
        stage,
        pages,
        words: beats.clock.words.iter().map(|word| word.shifted(origin)).collect(),
        frames: plan.frames,
        lines: plan.beats.lines,
    }
}

pub fn overlay(
    layers: &[Layer],
    theme: &Theme,
    clock: &Clock,
    fps: twe_script::Fps,
    builder: &mut Builder<'_>,
) -> Stage {
    let canvas = builder.canvas;
    let arrows = arrows(layers);
    let site = site(layers, &arrows, theme, clock, fps);
    let mut elements = build_all(layers, &site, None, builder);
    let safe: Rect = safe_area(canvas, None);
    let heading = lay_out(&mut elements, safe, gap(layers, &arrows), false, canvas);
    let mut staging = Staging::new(Stage::new(canvas));
    let roots = plant_all(elements, &mut staging, builder);
    heading.inspect(|index| staging.pin(roots[*index], safe));
    let mut stage = staging.direct(&site, builder);
    stage.place_labels(clock.end);
    stage
}
