//! A file that is replaced while a flow renders it.

use std::time::Instant;

use crate::{
    desk::Desk,
    replacing::{CAPTIONS, CLIP, FONT, PICTURE, SOUND, Version, Way},
};

const SEEDS_FOR_EACH_INPUT: usize = 3;

#[test]
fn a_file_replaced_at_seeded_moments_of_a_flow_never_spoils_the_cache_or_the_video() {
    let mut seeds = 2000..;
    for input in [PICTURE, CLIP, SOUND, FONT, CAPTIONS] {
        let desk = Desk::office();
        let script = input.prepare(&desk).to_string();
        desk.flow("film", &[("look", "type: preview", &script), ("video", "type: video; inputs: [look]", "")]);
        desk.write("s.json", &script);
        let [new, old] = [Version::New, Version::Old].map(|version| {
            input.put(&desk, version, Way::Overwrite);
            desk.twe("render s.json --no-cache -o fresh.mp4");
            desk.read("fresh.mp4")
        });
        let started = Instant::now();
        desk.twe("flow run film -o out.mp4");
        let duration = started.elapsed();

        for seed in seeds.by_ref().take(SEEDS_FOR_EACH_INPUT) {
            desk.twe("cache clear");
            let ended = input.replace_during(&desk, duration, seed, || desk.run("flow run film -o out.mp4"));
            if ended.status.success() {
                assert!(
                    [&old, &new].contains(&&desk.read("out.mp4")),
                    "seed {seed}: a video of neither {}",
                    input.name
                );
            } else {
                let said = String::from_utf8_lossy(&ended.stdout);
                assert!(said.contains(input.name), "seed {seed}: {said}");
            }
            for (version, wanted) in [(Version::New, &new), (Version::Old, &old)] {
                input.put(&desk, version, Way::Overwrite);
                desk.twe("flow run film -o out.mp4");
                assert!(desk.read("out.mp4") == *wanted, "seed {seed}: the {version:?} {} is wrong", input.name);
            }
        }
    }
}
