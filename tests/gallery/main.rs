//! `./dev docs`: draws the pictures of the README and the gallery, and writes the gallery's page.
#![allow(clippy::unwrap_used)]

use std::{fmt::Write, fs, path::Path};

use serde_json::{Map, Value, json};
use twe_media::Bitmap;
use twe_scene::{Folder, Options, Studio, Timeline};
use twe_script::{Backdrop, CaptionStyle, Document, Keyword, Source, TransitionKind};
use twe_store::Silent;
use twe_video::{Renderer, Settings, contact_sheets, save_picture, still};

const PICTURES: &str = "docs/gallery";

/// Frames side by side.
fn save_row(name: &str, frames: &[(&Timeline, u64)], scale: f64) -> String {
    let pictures: Vec<_> = frames
        .iter()
        .map(|(timeline, frame)| still(timeline, *frame, &Settings { scale, ..Settings::default() }).unwrap())
        .collect();
    let mut row = Bitmap::new(pictures.iter().map(|it| it.width + 4).sum::<u32>() - 4, pictures[0].height);
    row.data.fill(255);
    let mut left = 0;
    for picture in pictures {
        for (target, source) in
            row.data.chunks_mut(row.width as usize * 4).zip(picture.data.chunks(picture.width as usize * 4))
        {
            target[left..][..source.len()].copy_from_slice(source);
        }
        left += (picture.width as usize + 4) * 4;
    }
    save_picture(row, &Path::new(PICTURES).join(format!("{name}.jpg"))).unwrap();
    format!("![{name}](gallery/{name}.jpg)")
}

/// Labelled pictures, three to a row.
fn table(cells: &[(String, String)]) -> String {
    let row = |cells: &[(String, String)]| {
        cells.iter().map(|(name, picture)| format!("| {picture}<br>`{name}` ")).collect::<String>() + "|\n"
    };
    "| | | |\n| --- | --- | --- |\n".to_owned() + &cells.chunks(3).map(row).collect::<String>()
}

/// The gallery's section, whose first row is also the README's, and the cast sheet.
fn skits(studio: &Studio) -> String {
    let load = |path: &str, options: Options| studio.load(path.as_ref(), &options, &Silent).ok().unwrap();
    let row = |name: &str, timeline: Timeline, times: &[f64], scale| {
        save_row(name, &times.iter().map(|time| (&timeline, timeline.frame_at(*time))).collect::<Vec<_>>(), scale)
    };
    let wide = row("skit", load("starters/skit/skit.json", Options::default()), &[1.0, 7.2, 14.6], 0.22);
    let tall = row(
        "dialogue",
        load("starters/dialogue/dialogue.md", Options::default()),
        &[0.9, 2.6, 9.0, 13.9, 18.6, 21.0],
        0.194,
    );

    let sheet = twe_scene::cast_sheet(None).unwrap();
    let (width, height) = (sheet.width * 2 / 3, sheet.height * 2 / 3);
    let picture = twe_paint::Backend::Cpu.painter().still(sheet.resized(width, height)).unwrap();
    save_picture(picture, &Path::new(PICTURES).join("cast.jpg")).unwrap();
    format!(
        "## Skits\n\nThe starters `skit` and `dialogue`. [Skits](skits.md) has the whole cast.\n\n{wide}\n\n{tall}\n\n"
    )
}

fn main() {
    let studio = Studio::new(&twe_store::home(), true);
    let load = |script: Value| {
        let document = Document::parse(Source { name: "gallery".into(), text: script.to_string() }).ok().unwrap();
        studio
            .resolve(&document, &Folder::beside("tests/snapshots/files/any".as_ref()), &Options::default(), &Silent)
            .ok()
            .unwrap()
    };
    let explainer =
        |options: Options| studio.load("starters/explainer/explainer.json".as_ref(), &options, &Silent).ok().unwrap();
    let cases: Map<String, Value> = serde_json::from_slice(&fs::read("tests/snapshots/cases.json").unwrap()).unwrap();
    fs::remove_dir_all(PICTURES).ok();

    let mut page = "# Gallery\n\n`./dev docs` writes this page and its pictures.\n\n## Themes\n".to_owned();
    for (name, about) in twe_scene::themes() {
        let options = Options { theme: Some(name.into()), ..Options::default() };
        let timeline = studio.load("starters/data/data.json".as_ref(), &options, &Silent).ok().unwrap();
        let frames: Vec<_> = timeline
            .scenes
            .iter()
            .take(3)
            .map(|scene| (&timeline, timeline.settled_frames(scene).pop().unwrap()))
            .collect();
        writeln!(page, "\n`{name}`: {about}.\n\n{}", save_row(&format!("theme-{name}"), &frames, 0.22)).unwrap();
    }
    let backdrop = |name: &str| {
        let themed = |theme| load(json!({ "theme": theme, "scenes": [{ "duration": 1, "background": name }] }));
        let frames = [(&themed("dark"), 0), (&themed("playful"), 0)];
        (name.to_owned(), save_row(&format!("backdrop-{name}"), &frames, 0.11))
    };
    let backdrops = table(&Backdrop::names().map(backdrop).collect::<Vec<_>>());
    writeln!(page, "\n## Backdrops\n\nEach in the themes `dark` and `playful`.\n\n{backdrops}").unwrap();
    let component = |(name, layers): (&String, &Value)| {
        (name.clone(), save_row(name, &[(&load(json!({ "scenes": [{ "duration": 6, "layers": layers }] })), 90)], 0.22))
    };
    let components = table(&cases.iter().map(component).collect::<Vec<_>>());
    writeln!(page, "\n## Components and effects\n\nTheir layers are in `tests/snapshots/cases.json`.\n\n{components}")
        .unwrap();

    let transition = |name: &str| {
        let second = json!({ "duration": 2, "background": "hills.png", "transition": { "type": name, "duration": 1 } });
        let timeline = load(json!({ "scenes": [{ "duration": 2, "layers": cases["cards"] }, second] }));
        (name.to_owned(), save_row(&format!("transition-{name}"), &[(&timeline, 71), (&timeline, 77)], 0.1))
    };
    writeln!(
        page,
        "## Transitions\n\nTwo frames of each.\n\n{}",
        table(&TransitionKind::names().skip(1).map(transition).collect::<Vec<_>>())
    )
    .unwrap();

    let caption = |name: &str| {
        let captions = json!({ "style": name, "position": "center", "fontSize": 130 });
        let timeline = load(
            json!({ "captions": captions, "scenes": [{ "background": "hills.png", "say": "Every word counts." }] }),
        );
        let frame = timeline.frame_at(timeline.scenes[0].words[1].start + 0.17);
        (name.to_owned(), save_row(&format!("captions-{name}"), &[(&timeline, frame)], 0.2))
    };
    page += &skits(&studio);
    write!(page, "## Captions\n\n{}", table(&CaptionStyle::names().map(caption).collect::<Vec<_>>())).unwrap();
    fs::write("docs/gallery.md", page).unwrap();

    save_picture(
        contact_sheets(&explainer(Options::default()), &[], &Settings::default()).unwrap().remove(0),
        &Path::new(PICTURES).join("sheet.jpg"),
    )
    .unwrap();
    let scene = explainer(Options { scene: Some("3".into()), fps: "15".parse().ok(), ..Options::default() });
    let settings = Settings { scale: 0.375, ..Settings::default() };
    Renderer::new(studio.cache.clone())
        .render(&scene, &Path::new(PICTURES).join("scene.gif"), &settings, &Silent)
        .unwrap();
}
