//! Variables, and many videos at once.

use serde_json::{Value, json};

use crate::desk::{Desk, assert_near, repository, small, with};

fn greeting() -> Value {
    json!({
        "size": [320, 180], "music": "calm", "vars": { "colour": "navy", "photo": "" },
        "scenes": [
            { "duration": 0.5, "background": "teal" },
            { "duration": "{{seconds}}", "background": "{{colour}}", "layers": [
                { "type": "text", "text": "Hi **{{First Name}}**", "x": 0, "y": 0, "fontSize": 30 },
                { "type": "image", "src": "{{photo}}", "if": "{{photo}}" },
            ] },
        ],
    })
}

fn statuses(result: &Value) -> Vec<&str> {
    result["rows"].as_array().unwrap().iter().map(|row| row["status"].as_str().unwrap()).collect()
}

#[test]
fn every_kind_of_table_gives_the_same_videos() {
    let desk = Desk::new();
    desk.script(&greeting());
    desk.write("a.csv", "first_name,seconds,colour\nZoë,1.5,red\n\"Lee, Jr\",1,\n");
    desk.write(
        "b.csv",
        "\u{feff}Our customers;;\r\n;;\r\nFirst Name;Seconds;COLOUR\r\nZoë;1,5;red\r\n;;\r\nLee, Jr ;1;\r\n",
    );
    desk.write("c.tsv", "first_name\tseconds\tcolour\nZoë\t1.5s\tred\nLee, Jr\t1\n");
    desk.write("d.json", r#"[{"firstName": "Zoë", "seconds": 1.5, "colour": "red"}, {"firstName": "Lee, Jr", "seconds": 1, "colour": null}]"#);
    desk.write("e.jsonl", "{\"first_name\": \"Zoë\", \"seconds\": 1.5, \"colour\": \"red\"}\n\n{\"first_name\": \"Lee, Jr\", \"seconds\": \"1\"}\n");
    desk.write("f.xlsx", std::fs::read(repository("tests/e2e/rows.xlsx")).unwrap());
    for table in ["a.csv", "b.csv", "c.tsv", "d.json", "e.jsonl", "f.xlsx"] {
        let result = desk.twe(&format!("batch s.json --data {table} -o {}/{{{{first_name}}}}.mp4", &table[..1]));
        assert_eq!(desk.list(&table[..1]), ["Lee, Jr.mp4", "Zoë.mp4"]);
        assert!(result["rows"][1]["reusedSegments"].as_u64() >= Some(1), "the first scene is shared");
        ["Zoë", "Lee, Jr"].iter().for_each(|name| {
            assert!(desk.read(&format!("{}/{name}.mp4", &table[..1])) == desk.read(&format!("a/{name}.mp4")), "{table}")
        });
    }
    let frames = desk.frames("a/Zoë.mp4");
    assert_eq!(frames.len(), 60);
    assert_near(&frames[30].get_pixel(300, 170).0, [255, 0, 0], 3);
}

#[test]
fn a_bad_row_fails_alone_and_a_second_run_does_only_what_is_left() {
    let desk = Desk::new();
    desk.script(&greeting())
        .write("a.csv", "first_name,seconds,photo\nAda,1,\nBo,\"1,234\",\nCy,1,missing.png\nDi,1,\nEd,1,,extra\n");
    let result = desk.exits(1, "batch s.json --data a.csv -o out/{{first_name}}.mp4");
    assert_eq!(statuses(&result), ["rendered", "failed", "failed", "rendered", "failed"]);
    assert!(result["rows"][1]["error"].as_str().unwrap().contains("ambiguous") && result["rows"][2]["row"] == "row 4");
    assert_eq!(
        desk.exits(1, "check s.json --data a.csv")["rows"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|row| row["ok"] == false)
            .count(),
        3
    );

    desk.write("a.csv", "first_name,seconds\nAda,1\nBo,1\nDi,2\n");
    assert_eq!(
        statuses(&desk.twe("batch s.json --data a.csv -o out/{{first_name}}.mp4")),
        ["skipped", "rendered", "rendered"]
    );
    desk.write("out/Ada.mp4", "spoilt");
    assert_eq!(
        statuses(&desk.twe("batch s.json --data a.csv -o out/{{first_name}}.mp4")),
        ["rendered", "skipped", "skipped"]
    );
}

#[test]
fn names_cannot_collide_or_leave_the_folder() {
    let desk = Desk::new();
    desk.script(&greeting()).write("a.csv", "first_name,seconds\nAda,1\nBo,1\nada,1\n");
    assert!(
        desk.exits(1, "batch s.json --data a.csv -o out/{{first_name}}.mp4")["error"]
            .as_str()
            .unwrap()
            .contains("row 2 and row 4")
    );
    assert!(!desk.path("out").exists());
    desk.write("a.csv", "first_name,seconds\n../../up,1\n/tmp/abs,1\n");
    desk.twe("batch s.json --data a.csv -o out/in/{{first_name}}.mp4");
    assert_eq!(
        (desk.list("out"), desk.list("out/in")),
        (vec!["in".into()], vec!["-..-up.mp4".into(), "-tmp-abs.mp4".into()])
    );
}

#[test]
fn many_scripts_go_into_a_folder() {
    let desk = Desk::new();
    desk.write("a.json", small(0.2, json!([])).to_string());
    desk.write("broken.json", "{");
    desk.write("c.md", "---\nsize: 320x180\n---\n# Hello");
    assert_eq!(statuses(&desk.exits(1, "batch a.json broken.json c.md -o out")), ["rendered", "failed", "rendered"]);
    assert_eq!(desk.list("out"), ["a.mp4", "c.mp4"]);
}

#[test]
fn a_value_is_only_ever_data_and_a_whole_variable_takes_its_keys_type() {
    let desk = Desk::new();
    let text = |text: &str| small(1.0, json!([{ "type": "text", "text": text, "x": 0, "y": 0, "fontSize": 24 }]));
    let literal = desk.script(&text("\\*\\*b\\*\\* \\{{other}}")).still(0.0);
    assert!(
        desk.script(&with(text("{{value}}"), json!({ "vars": { "value": "**b** {{other}}", "other": "x" } })))
            .still(0.0)
            == literal
    );

    let list = |items: Value| {
        small(3.0, json!([{ "type": "list", "items": items }, { "type": "icon", "name": "star", "if": "!{{plain}}" }]))
    };
    let written = desk.script(&with(list(json!(["a", "b"])), json!({ "vars": { "plain": true } }))).still(2.0);
    desk.script(&list(json!("{{items}}")))
        .twe("preview s.json --at 2 -o a.png --var items=[\"a\",\"b\"] --var plain=yes");
    assert!(desk.picture("a.png") == written);
    desk.twe("preview s.json --at 2 -o a.png --var items=[\"a\",\"b\"] --var plain=");
    assert!(desk.picture("a.png") != written);
}

#[test]
fn figures_read_as_their_table_shows_them() {
    let desk = Desk::new();
    let script = |value: Value, keys: Value| {
        let chart = crate::desk::with(json!({ "type": "chart", "data": { "A": value, "B": 700 } }), keys);
        json!({ "size": [640, 360], "scenes": [{ "duration": 4, "layers": [chart] }] })
    };
    for (table, value, keys) in [
        ("Q1;Name\n1.200;a\n2.450,50;b", json!(1200), json!({ "separator": "." })),
        ("Q1,Name\n\"1,200\",a", json!(1200), json!({})),
        ("Q1,Name\n\"$1,200.5\",a", json!(1200.5), json!({ "prefix": "$" })),
        ("Q1,Name\n(35%),a", json!(-35), json!({ "suffix": "%" })),
    ] {
        let plain = desk.script(&script(value, keys)).still(3.0);
        desk.script(&script("{{q1}}".into(), json!({}))).write("rows.csv", table);
        desk.twe("preview s.json --data rows.csv --at 3 -o row.png");
        assert!(desk.picture("row.png") == plain, "{table}");
    }
    desk.write("rows.csv", "Q1;Name\n1.200;a\n;b");
    assert!(desk.refusal("preview s.json --data rows.csv").starts_with("in `q1`: `1.200` is ambiguous"));
    assert_eq!(desk.refusal("preview s.json --data rows.csv --row 3"), "`q1` is empty");
    desk.exits(2, "preview s.json --data rows.csv --row 9");
}
