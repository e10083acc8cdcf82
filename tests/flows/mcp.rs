//! `twe mcp`, through the official SDK's client.

use std::{process::Stdio, time::Duration};

use base64::prelude::*;
use rmcp::{RoleClient, ServiceExt, model::CallToolRequestParams, service::RunningService};
use serde_json::{Value, json};

use crate::{
    desk::{Desk, assert_near},
    office::{assert_has, plain_script, until},
};

struct Agent {
    service: RunningService<RoleClient, ()>,
    _process: tokio::process::Child,
}

impl Agent {
    async fn connect(desk: &Desk, name: &str) -> Self {
        let mut command = tokio::process::Command::from(desk.command(&format!("mcp --agent {name}")));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
        let service = ().serve((process.stdout.take().unwrap(), process.stdin.take().unwrap())).await.unwrap();
        Self { service, _process: process }
    }

    /// The content blocks, or the error.
    async fn try_call(&self, tool: &'static str, arguments: Value) -> Result<Value, String> {
        let request = CallToolRequestParams::new(tool).with_arguments(arguments.as_object().unwrap().clone());
        let result = json!(self.service.call_tool(request).await.map_err(|error| error.to_string())?);
        if result["isError"] == true {
            Err(result["content"][0]["text"].to_string())
        } else {
            Ok(result["content"].clone())
        }
    }

    async fn call(&self, tool: &'static str, arguments: Value) -> Value {
        serde_json::from_str(self.try_call(tool, arguments).await.unwrap()[0]["text"].as_str().unwrap()).unwrap()
    }
}

fn pictures(content: &Value) -> Vec<image::RgbImage> {
    let data = content.as_array().unwrap().iter().filter_map(|block| block["data"].as_str());
    data.map(|data| image::load_from_memory(&BASE64_STANDARD.decode(data).unwrap()).unwrap().into_rgb8()).collect()
}

#[tokio::test]
async fn an_idea_becomes_a_video_with_the_agents_own_pictures() {
    let desk = Desk::office();
    let agent = Agent::connect(&desk, "ada").await;
    let tools = agent.service.list_all_tools().await.unwrap();
    assert!(tools.len() > 12 && tools.iter().all(|tool| !tool.name.contains("approve") && tool.description.is_some()));
    let run = agent.call("run_flow", json!({ "name": "twe-1-video", "input": "Two colours" })).await["run"].clone();

    let svg = r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 9"><rect width="16" height="9" fill="#00c800"/></svg>"##;
    let svg = agent.call("put_media", json!({ "name": "green.svg", "text": svg })).await["handle"].clone();
    image::RgbImage::from_pixel(32, 18, [200, 0, 200].into()).save(desk.path(".a.png")).unwrap();
    let png = agent.call("put_media", json!({ "base64": BASE64_STANDARD.encode(desk.read(".a.png")) })).await["handle"]
        .clone();
    assert_has(agent.try_call("put_media", json!({ "path": ".a.png" })).await.unwrap_err(), "not hidden");
    let scenes = json!([{ "background": svg, "say": "Green." }, { "background": png, "say": "Purple." }]);
    let script = json!({ "size": [320, 180], "voice": "espeak", "captions": false, "scenes": scenes });
    assert_eq!(agent.call("check_script", json!({ "script": script })).await["ok"], true);
    let frame =
        pictures(&agent.try_call("render_preview", json!({ "script": script, "at": 0.1 })).await.unwrap()).remove(0);
    assert_near(&frame.get_pixel(160, 90).0, [0, 200, 0], 4);

    for (step, sheets, result) in
        [("script", 0, script.to_string()), ("improve", 1, script.to_string()), ("caption", 1, "Two colours!".into())]
    {
        let content = agent.try_call("claim_task", json!({ "wait": 50 })).await.unwrap();
        let claim: Value = serde_json::from_str(content[0]["text"].as_str().unwrap()).unwrap();
        assert_eq!((&claim["step"], pictures(&content).len()), (&step.into(), sheets));
        assert_has(&content[1]["text"], "Two colours");
        agent.call("complete_task", json!({ "task": claim["task"], "result": result })).await;
    }
    assert_eq!(agent.call("flow_status", json!({ "run": run, "wait": 50 })).await["state"], "waiting_for_approval");
    desk.twe("flow approve --no-wait");
    let status = agent.call("flow_status", json!({ "run": run, "wait": 50 })).await;
    let path = status["steps"][6]["media"][0]["path"].as_str().unwrap();
    let frames = desk.frames(path);
    assert_near(&frames[0].get_pixel(160, 90).0, [0, 200, 0], 4);
    assert_near(&frames.last().unwrap().get_pixel(160, 90).0, [200, 0, 200], 4);
    assert!(desk.sound(path).iter().any(|sample| sample[0].abs() > 0.1));

    let job = agent.call("render_video", json!({ "script": plain_script("red") })).await["job"].clone();
    let job = agent.call("job_status", json!({ "job": job, "wait": 50 })).await;
    assert_eq!(desk.frames(job["media"][0]["path"].as_str().unwrap()).len(), 30);
}

#[tokio::test]
async fn an_agent_changes_only_its_own_flows_and_names_no_command() {
    let desk = Desk::office();
    desk.flow("mine", &[("a", "", "A")]);
    let (ada, bob) = (Agent::connect(&desk, "ada").await, Agent::connect(&desk, "bob").await);
    let flow = |name: &str, step: Value| json!({ "name": name, "flow": { "steps": [crate::desk::with(json!({ "id": "a", "type": "agent" }), step)] } });
    ada.call("save_flow", flow("weekly", json!({ "prompt": "One" }))).await;
    ada.call("save_flow", flow("weekly", json!({ "prompt": "Two" }))).await;
    for name in ["weekly", "Weekly", "mine", "twe-1-video"] {
        assert_has(bob.try_call("save_flow", flow(name, json!({}))).await.unwrap_err(), "only what it made");
    }
    let refused = [
        json!({ "command": "sh" }),
        json!({ "type": "image", "images": ["/etc/hostname"] }),
        json!({ "id": "../a" }),
        json!({ "inputs": ["a"] }),
    ];
    for step in refused {
        assert!(bob.try_call("save_flow", flow("new", step.clone())).await.is_err(), "{step}");
    }
    assert_eq!(desk.list(".twe/flows"), [".keep", "mine", "weekly"]);
    assert_eq!(bob.call("list_flows", json!({ "name": "weekly" })).await["flow"]["steps"][0]["prompt"], "Two");

    ada.call("post_message", json!({ "text": "Hello" })).await;
    assert_eq!(bob.call("read_messages", json!({})).await["messages"][0]["author"], "ada");
}

#[tokio::test]
async fn a_lease_is_renewed_only_while_its_agent_is_connected() {
    let desk = Desk::office();
    desk.twe("setup --lease 3");
    desk.twe("task add work");
    let (ada, workspace) = (Agent::connect(&desk, "ada").await, desk.workspace());
    ada.call("claim_task", json!({})).await;
    tokio::time::sleep(Duration::from_secs(4)).await;
    assert!(workspace.claim("bob", None).unwrap().is_none());
    drop(ada);
    until("the lease runs out", || workspace.claim("bob", None).unwrap());
}

#[tokio::test]
async fn a_video_can_ask_for_the_cpu_and_names_its_painter() {
    let mut desk = Desk::office();
    desk.env.push(("TWE_TEST_GPU", "working".into()));
    let agent = Agent::connect(&desk, "ada").await;
    for (backend, painter) in [("auto", "gpu"), ("cpu", "cpu")] {
        let mut job = agent.call("render_video", json!({ "script": plain_script("red"), "backend": backend })).await;
        while job["state"] == "queued" || job["state"] == "running" {
            job = agent.call("job_status", json!({ "job": job["job"], "wait": 50 })).await;
        }
        assert!(job["painter"].as_str().unwrap().starts_with(painter), "{job}");
    }
}
