//! The system's fonts that a video uses, and a view of the system in which they are the only ones.

use std::{collections::HashMap, path::Path, sync::Arc};

use twe_display::{Content, Face, Node, Op};
use twe_scene::Timeline;
use twe_store::Digest;

/// Text that shows for fewer frames than this may be missed. Its segment is then made by the client.
const EVERY: usize = 4;

fn gather(node: &Node, faces: &mut HashMap<Digest, Arc<Face>>) {
    match node {
        Node::Art(art) => {
            let Content::Ops(ops) = &art.content else { return };
            for (_, op) in ops {
                if let Op::Glyphs(run, ..) = op {
                    faces.entry(run.face.digest).or_insert_with(|| run.face.clone());
                }
            }
        }
        Node::Group(group) => group.children.iter().for_each(|child| gather(child, faces)),
        Node::Shader(shader) => shader.inputs.iter().for_each(|input| gather(input, faces)),
        Node::Picture(_) | Node::Frost { .. } => {}
    }
}

/// The faces that twe does not bring itself.
pub fn unbundled(timeline: &Timeline) -> Vec<Arc<Face>> {
    let mut faces = HashMap::new();
    timeline.frames.clone().step_by(EVERY).for_each(|frame| gather(&timeline.at(frame).root, &mut faces));
    faces.into_values().filter(|face| !twe_assets::FONTS.contains(&face.font.data.data())).collect()
}

/// The text of a fontconfig file that knows only the fonts beside it.
pub fn configuration(folder: &Path) -> String {
    let folder = folder.to_string_lossy().replace('&', "&amp;").replace('<', "&lt;");
    format!("<fontconfig><dir>{folder}</dir><cachedir>{folder}/cache</cachedir></fontconfig>")
}
