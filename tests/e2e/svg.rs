//! What an SVG may read, and what it is told that it lacks.

use serde_json::json;

use crate::{
    desk::{Desk, assert_near, small},
    server::serve,
};

pub fn svg(body: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10">{body}</svg>"#)
}

pub fn embedded(mime: &str, bytes: &[u8]) -> String {
    let data = base64::Engine::encode(&base64::prelude::BASE64_STANDARD, bytes);
    format!(r#"<image width="10" height="10" href="data:{mime};base64,{data}"/>"#)
}

#[test]
fn it_reads_no_other_file_and_no_url() {
    let (desk, server) = (Desk::new(), serve(|_| (404, Vec::new())));
    let red = svg(r#"<rect id="r" width="10" height="10" fill="red"/>"#);
    desk.write("secret.svg", &red);
    desk.write("a.svg", svg(&embedded("image/svg+xml", red.as_bytes())));
    assert_near(&desk.showing("image", "a.svg", [32, 32], 0.0).get_pixel(9, 9).0, [255, 0, 0], 0);

    for target in ["secret.svg".into(), desk.path("secret.svg").display().to_string(), format!("{}/a.svg", server.url)]
    {
        let image = format!(r#"<image width="10" height="10" href="{target}"/>"#);
        let filter = format!(
            r#"<filter id="f"><feImage href="{target}"/></filter><rect width="9" height="9" filter="url(#f)"/>"#
        );
        for body in [&image, &filter] {
            desk.write("a.svg", svg(body));
            assert!(desk.refusal("check s.json").contains(&format!("it refers to the file `{target}`")), "{body}");
        }
        desk.write("a.svg", format!(r#"<!DOCTYPE svg [<!ENTITY e SYSTEM "{target}">]>{}"#, svg("&e;")));
        assert!(desk.refusal("check s.json").starts_with("cannot read a.svg"));
        let nested = embedded("image/svg+xml", svg(&image).as_bytes());
        desk.write(
            "a.svg",
            svg(&format!(r##"<style>@import url({target});</style><use href="{target}#r"/>{nested}"##)),
        );
        assert_near(&desk.still(0.0).get_pixel(9, 9).0, [128; 3], 0);
    }
    assert!(server.requests.lock().unwrap().is_empty());
}

#[test]
fn a_font_that_is_not_there_is_named() {
    let desk = Desk::new();
    for (families, is_lacking) in [("No Such Sans", true), ("No Such Sans, serif", false), ("Inter", false)] {
        desk.write("a.svg", svg(&format!(r#"<text y="8" font-family="{families}">Hi</text>"#)));
        let findings = desk.findings(&small(1.0, json!([{ "type": "image", "src": "a.svg" }])));
        assert_eq!(findings.contains(&"unfaithful scenes[0].layers[0].src".into()), is_lacking, "{families}");
    }
}
