//! Where a video is cut into segments.

use std::ops::Range;

use twe_display::Node;
use twe_media::Settling;
use twe_scene::Timeline;

const SECONDS: f64 = 5.0;

fn has_pictures(node: &Node) -> bool {
    match node {
        Node::Picture(_) => true,
        Node::Group(group) => group.children.iter().any(has_pictures),
        Node::Shader(shader) => shader.inputs.iter().any(has_pictures),
        Node::Art(_) | Node::Frost { .. } => false,
    }
}

/// Where in a segment its background comes to rest, if it does and then stays for half a second.
pub fn settles(job: &crate::Job<'_>, frames: &Range<u64>) -> Option<Settling> {
    let first = frames.clone().find(|frame| !job.timeline.is_in_transition(*frame))?;
    let grounds = [first, (first + frames.end) / 2, frames.end - 1].map(|frame| twe_paint::ground(&job.list(frame)));
    let stays = job.timeline.fps.time(frames.end - first) >= 0.5
        && grounds.iter().all(|ground| ground.is_some() && *ground == grounds[0]);
    stays.then(|| Settling {
        frame: first - frames.start,
        has_pictures: (frames.start..first).any(|frame| has_pictures(&job.list(frame).root)),
    })
}

/// Cuts fall at scene starts and at fixed steps from them, so that an edit moves no cut in another scene and the
/// number of cores moves none at all. A last piece under two fifths of a step joins the one before it. A long scene
/// with an odd number of pieces has its last one halved, or one encoder would finish it alone.
pub fn segments(timeline: &Timeline) -> Vec<Range<u64>> {
    let step = (SECONDS * timeline.fps.rate()).round() as u64;
    let cut = |scene: Range<u64>| {
        let count = ((scene.end - scene.start + step * 3 / 5) / step).max(1);
        let mut cuts: Vec<_> = (0..count).map(|index| scene.start + index * step).collect();
        let last = scene.start + (count - 1) * step;
        if count > 1 && count % 2 == 1 && scene.end - last > step * 3 / 5 {
            cuts.push(last.midpoint(scene.end));
        }
        cuts.push(scene.end);
        cuts.windows(2).map(|pair| pair[0]..pair[1]).collect::<Vec<_>>()
    };
    timeline.shown_scenes().flat_map(|scene| cut(scene.frames.clone())).collect()
}
