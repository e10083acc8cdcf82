//! What the environment does to an agent's words, and which keys an agent is given.

use crate::{desk::Desk, office::assert_has};

/// What the flow `f` gives when its agent prints its environment's names.
fn variables_of(desk: &Desk, agent: &str) -> Vec<String> {
    let view = desk.twe(&format!("flow run f --agent {agent}"));
    view["steps"][0]["output"]["text"].as_str().unwrap().lines().map(str::to_owned).collect()
}

#[test]
fn an_ordinary_word_or_a_path_in_the_environment_alters_nothing() {
    let mut desk = Desk::office();
    let folder = desk.path("").canonicalize().unwrap();
    desk.env.extend([
        ("POSTGRES_PASSWORD", "postgres".into()),
        ("SORT_KEY", "created_at".into()),
        ("OPENAI_API_KEY", "lm-studio".into()),
        ("JWT_SECRET", "change-me-in-production".into()),
        ("PROJECT_KEY", folder.file_name().unwrap().display().to_string()),
    ]);
    desk.agent("a", "cat; echo 'apt install postgresql; POSTGRES_PASSWORD=postgres'");
    image::RgbImage::new(8, 8).save(desk.path("a.png")).unwrap();
    desk.flow("f", &[("look", "type: image", ""), ("ask", "inputs: look", "Go")]);
    let idea = "postgres,created_at,lm-studio,change-me-in-production";

    let view = desk.twe(&format!("flow run f --image a.png --input {idea}"));
    let answer = view["steps"][1]["output"]["text"].as_str().unwrap();
    assert_has(answer, idea);
    assert_has(answer, "apt install postgresql; POSTGRES_PASSWORD=postgres");
    assert_has(answer, &format!("path=\"{}/.twe/media/", folder.display()));
}

#[test]
fn a_real_key_reaches_no_log_briefing_or_result() {
    let keys = ["7hQ2made9UpKey4Tests", "xK9mP2qL7v", "Zq81mmT4ka09", "horse-battery", "q8hkiG9w0BAQ", "9vT2kk1Qp"];
    let mut desk = Desk::office();
    desk.env.extend([
        ("SHOP_KEY", format!("key_{}", keys[0])),
        ("PGPASSWORD", keys[1].into()),
        ("DATABASE_URL", format!("postgres://app:{}@localhost/app", keys[2])),
        ("VAULT_PASSWORD", format!("correct-{}-staple", keys[3])),
        ("TLS_PRIVATE_KEY", format!("MIIEvQ1BAD9Nk\n{}", keys[4])),
        ("ODD_TOKEN", format!("a&b<{}", keys[5])),
    ]);
    desk.agent("a", "env; env >&2");
    let values: Vec<_> = desk.env.iter().map(|(_, value)| value.as_str()).collect();
    desk.write("notes.txt", values.join("\n"));
    desk.flow("f", &[("a", "context: notes.txt", "Go"), ("b", "inputs: a", "Go on")]);

    desk.twe("flow run f");
    assert_has(desk.files_with("<file path=\"notes.txt\">"), "briefing.xml");
    for key in keys {
        assert_eq!(desk.files_with(key).trim(), desk.path("notes.txt").to_str().unwrap(), "{key}");
    }
}

/// Whether a briefing hides this variable's value where a context file has it.
fn is_hidden(name: &'static str, value: &str) -> bool {
    let mut desk = Desk::office();
    desk.env.push((name, value.into()));
    desk.write("notes.txt", format!("({value})"));
    desk.flow("f", &[("a", "context: notes.txt", "Go")]);
    desk.exits(3, "flow run f");
    let briefing = desk.twe("task show 1")["text"].as_str().unwrap().to_owned();
    assert_ne!(briefing.contains("([key])"), briefing.contains(&format!("({value})")), "{briefing}");
    briefing.contains("([key])")
}

#[test]
fn words_names_numbers_and_paths_are_not_keys() {
    for (name, value) in [
        ("DB_PASSWORD", "PostgreSQL16"),
        ("DB_PASSWORD", "password123"),
        ("DB_PASSWORD", "12345678"),
        ("DB_PASSWORD", "contraseña"),
        ("CACHE_KEY", "user-profile-settings-v2"),
        ("CACHE_KEY", "MyVeryGoodProject"),
        ("SSH_PRIVATE_KEY", "/usr/ada/.ssh/id_ed25519"),
        ("OPENAI_API_KEY", "not-needed"),
        ("DATABASE_URL", "postgres://postgres:postgres@localhost/app"),
    ] {
        assert!(!is_hidden(name, value), "{name}={value}");
    }
}

#[test]
fn keys_of_every_make_are_hidden() {
    for (name, value) in [
        ("AWS_ACCESS_KEY_ID", "EXAMPLE7KEYID2EXAMPLE"),
        ("AWS_SECRET_ACCESS_KEY", "/JalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY"),
        ("SOME_KEY", "123e4567-e89b-12d3-a456-426614174000"),
        ("db_password", "Summer2024!"),
        ("DB_PASSWORD", "s3cretvalue"),
        ("DB_PASSWORD", "correct horse battery staple"),
        ("TWE_SPEECH_KEY", "a-key-made-of-words"),
        ("OPENAI_API_KEY", "secret1234"),
    ] {
        assert!(is_hidden(name, value), "{name}={value}");
    }
}

#[test]
fn a_command_inherits_its_own_keys_and_none_of_twes_or_another_agents() {
    let mut desk = Desk::office();
    let watched = [
        "TWE_SPEECH_KEY",
        "TWE_NATS",
        "TWE_NATS_CREDS",
        "MODEL_ACCESS",
        "OPENAI_API_KEY",
        "ANTHROPIC_API_KEY",
        "CLAUDE_CODE_OAUTH_TOKEN",
        "GITHUB_TOKEN",
    ];
    desk.env.extend(watched.map(|name| (name, "set".into())));
    let print_names =
        format!("for name in {}; do printenv $name > /dev/null && echo $name; done; true", watched.join(" "));
    for program in ["plain", "claude", "opencode"] {
        desk.program(program, &print_names);
    }
    desk.twe("setup plain --command bin/plain");
    desk.twe("setup local --model m --url http://127.0.0.1:1 --key-env MODEL_ACCESS");
    desk.twe("setup openai:m");
    desk.flow("f", &[("a", "", "Go")]);

    assert_eq!(variables_of(&desk, "plain"), ["GITHUB_TOKEN"]);
    assert_eq!(variables_of(&desk, "claude"), ["ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN", "GITHUB_TOKEN"]);
    assert_eq!(variables_of(&desk, "opencode"), ["ANTHROPIC_API_KEY", "GITHUB_TOKEN"]);

    desk.twe("setup trusted --command bin/plain --pass-env MODEL_ACCESS,GITHUB_TOKEN");
    assert_eq!(variables_of(&desk, "trusted"), ["MODEL_ACCESS", "GITHUB_TOKEN"]);
    assert_eq!(variables_of(&desk, "claude"), ["ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN"]);
}

#[test]
fn an_interactive_agent_is_not_given_twes_keys_either() {
    let mut desk = crate::plans::repository();
    desk.env.push(("TWE_SPEECH_KEY", "set".into()));
    desk.agent("a", "echo \"The key is ${TWE_SPEECH_KEY:-absent}.\"");
    desk.flow("f", &[("a", "mode: interactive_agent", "Go")]);
    assert_has(&desk.twe("flow run f")["steps"][0]["output"]["text"], "The key is absent.");
}
