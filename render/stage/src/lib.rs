//! A scene's things, whatever they are: layers, a drawing's parts, a chart's bars, a list's items or characters.
//!
//! ```text
//! things ─verbs→ Stage ─pose(time)→ Posed ─flatten→ Node
//! ```
//!
//! A [`Thing`] has a stable id, a parent and a [`Body`], which knows only its box and how to draw itself. All else is
//! written once, here, for every kind of body: entrances, verbs, idling, copies, labels, marks, morphs and the camera.

mod body;
mod camera;
mod copies;
mod effects;
mod entrance;
mod flatten;
mod geometry;
mod handover;
mod idle;
mod ink;
mod journey;
mod keep;
mod labels;
mod light;
mod locate;
mod morph;
mod names;
mod pose;
mod stage;
mod thing;
mod verbs;
mod way;

pub use body::{Body, Edit, Holder, Moment, Placement};
pub use camera::{Camera, Framing, Shot};
pub use copies::Copies;
pub use entrance::{Move, Surroundings};
pub use geometry::{about, inverse, union};
pub use handover::Handover;
pub use ink::{drawn, is_only_lines};
pub use labels::Label;
pub use light::Light;
pub use pose::Posed;
pub use stage::{Outcome, Stage};
pub use thing::{Axis, Halo, Plane, Properties, Role, Thing, ThingId};
pub use verbs::{FIRST_ACTION, Supplier, direct, seconds_of};
