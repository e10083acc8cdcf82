//! Faces that the canvas's edge or the captions hide.

use std::collections::HashMap;

use twe_script::Code;

use crate::{Report, sight::Sight};

/// Seconds. A face may pass behind something for this long, as it does while the camera moves.
const PASSING: f64 = 0.5;

/// For each character and fault, the first and last frames of its present run.
#[derive(Default)]
pub struct Watch(HashMap<(String, &'static str), (u64, u64)>);

impl Watch {
    pub fn see(&mut self, sight: &Sight, report: &mut Report<'_>) {
        let (timeline, canvas) = (report.timeline, report.timeline.canvas().to_rect());
        for face in sight.faces.iter().filter(|face| !face.is_walking && face.area.overlaps(canvas)) {
            let is_covered = sight.captions.iter().any(|it| it.intersect(face.area).area() > face.area.area() * 0.05);
            let (fault, hint) = match () {
                () if is_covered => ("the captions lie on", "set the captions' `position`, or leave `camera` to twe"),
                () if face.is_speaking && !canvas.inset(2.0).contains_rect(face.area) => {
                    ("the canvas's edge cuts", "zoom out, aim the shot `on` them, or leave `camera` to twe")
                }
                () => continue,
            };
            let run = self.0.entry((face.id.clone(), fault)).or_insert((sight.frame, sight.frame));
            *run = (if run.1 + 1 < sight.frame { sight.frame } else { run.0 }, sight.frame);
            let (message, place) =
                (format!("{fault} the face of `{}`", face.id), &timeline.scene_at(sight.frame).place);
            let is_known = report.found.iter().any(|it| it.message == message && it.place.path == place.path);
            if timeline.fps.time(run.1 - run.0) > PASSING && !is_known {
                report.scene(Code::FaceHidden, run.1, message, hint);
            }
        }
    }
}
