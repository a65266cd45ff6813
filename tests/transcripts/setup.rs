//! The home folder is the studio's own. The hooks are run as the tools run them, through `sh`.
#![cfg(unix)]

use std::{fs, os::unix::fs::PermissionsExt, path::PathBuf};

use serde_json::{Value, json};

use super::{Claude, DAY};
use crate::support::{
    Ran, Studio, assert_has,
    double::{Answer, Double},
};

const FILE: &str = ".claude/settings.json";
const THEIRS: &str = "{\r\n\t// Mine.\r\n\t\"model\": \"opus\",\r\n\t\"statusLine\": {\"type\": \"command\", \"command\": \"~/bar.sh\"},\r\n\
    \t\"hooks\": {\r\n\t\t\"SessionEnd\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"say bye\"}]}]\r\n\t},\r\n\t\"env\": {}\r\n}\r\n";

fn at_home(studio: &Studio, path: &str) -> PathBuf {
    studio.folder.path().join(path)
}

fn read(studio: &Studio, path: &str) -> String {
    fs::read_to_string(at_home(studio, path)).unwrap()
}

pub fn fed(studio: &Studio, mut command: std::process::Command, input: &str) -> Ran {
    Ran::of(command.stdin(fs::File::open(studio.export("input", input)).unwrap()))
}

fn run_hook(studio: &Studio, hook: &Value, event: Value) {
    let mut shell = studio.sealed("sh");
    shell.args(["-c", hook["command"].as_str().unwrap()]);
    let ran = fed(studio, shell, &event.to_string());
    assert_eq!((ran.status, ran.out.trim(), ran.err.as_str()), (0, "{}", ""));
}

/// Sets a tool up, and returns its hook.
fn installed(studio: &Studio, words: &[&str], pointer: &str) -> Value {
    let plan = studio.json(&[&["agent", "setup", "--yes"], words].concat());
    let settings: Value = serde_json::from_str(&fs::read_to_string(plan["path"].as_str().unwrap()).unwrap()).unwrap();
    settings.pointer(pointer).unwrap().clone()
}

#[test]
fn each_tools_hook_only_queues_and_a_pass_or_capture_drains_the_queue() {
    let mut studio = Studio::bare();
    studio.vault = at_home(&studio, "Mara's vault");
    studio.ok(&["init"]);
    let usual = "/hooks/SessionEnd/0/hooks/0";
    for (tool, file, pointer, field, drain) in [
        ("claude", FILE, usual, "transcript_path", &["agent", "capture"]),
        ("codex", ".codex/hooks.json", usual, "transcript_path", &["run", "update"]),
        ("gemini", ".gemini/settings.json", usual, "transcript_path", &["run", "due"]),
        ("antigravity", ".gemini/config/hooks.json", "/daybook/Stop/0", "transcriptPath", &["agent", "capture"]),
    ] {
        let (hook, head) = (installed(&studio, &[tool], pointer), studio.head());
        assert_eq!(read(&studio, file).contains("agent statusline"), tool == "claude");
        for transcript in [json!(Claude::reporting(tool).save(&studio)), json!("never-written.jsonl"), Value::Null] {
            run_hook(&studio, &hook, json!({field: transcript, "cwd": "/src/shop"}));
        }
        assert_eq!(studio.head(), head);
        studio.ok(drain);
        assert_has(&studio.read(DAY), &[&format!("claude-code:{tool}")]);
        assert_has(&studio.ok(&["agent", "capture"]), &["Nothing is queued"]);
        studio.ok(&["agent", "setup", tool, "--undo", "--yes"]);
        assert_eq!(read(&studio, file).split_whitespace().collect::<String>(), "{}");
    }
}

#[test]
fn the_users_settings_are_kept_and_undo_gives_back_every_byte() {
    let studio = Studio::new();
    let real = studio.export("dotfiles/claude.json", THEIRS);
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    fs::create_dir(at_home(&studio, ".claude")).unwrap();
    std::os::unix::fs::symlink(&real, at_home(&studio, FILE)).unwrap();
    let setup = ["agent", "setup", "claude-code"];

    assert_has(&studio.ok(&[&setup[..], &["--dry-run"]].concat()), &["+ hooks.SessionEnd", "Your status line stays"]);
    assert_has(&studio.fails(&setup), &["+ hooks.SessionEnd", "Go ahead?", "--yes"]);
    assert_eq!((read(&studio, FILE).as_str(), fs::read_dir(at_home(&studio, ".claude")).unwrap().count()), (THEIRS, 1));

    let done = fed(&studio, studio.command(&[&setup[..], &["--json"]].concat()), "y\n");
    let done: Value = serde_json::from_str(&done.out).unwrap();
    assert_eq!(fs::read_to_string(done["backup"].as_str().unwrap()).unwrap(), THEIRS);
    let after = read(&studio, FILE);
    assert_has(
        &after,
        &[THEIRS.split("\t\"hooks").next().unwrap(), "say bye", "agent hook", "\t},\r\n\t\"env\": {}\r\n}\r\n"],
    );
    assert!(at_home(&studio, FILE).is_symlink() && fs::metadata(&real).unwrap().permissions().mode() & 0o777 == 0o640);
    assert_has(&studio.ok(&setup), &["needs no change"]);

    studio.ok(&[&setup[..], &["--undo", "--yes"]].concat());
    assert_eq!(read(&studio, FILE), THEIRS);
}

#[test]
fn undo_keeps_later_changes_and_another_vaults_hook() {
    let (studio, other) = (Studio::new(), Studio::new());
    studio.ok(&["agent", "setup", "claude", "--yes"]);
    studio.ok(&["agent", "setup", "claude", "--yes", "--vault", other.vault.to_str().unwrap()]);
    studio.export(FILE, read(&studio, FILE).replacen('{', "{\n  \"theme\": \"dark\", // Later.", 1));
    fs::remove_dir_all(&studio.vault).unwrap();
    studio.ok(&["agent", "setup", "claude", "--undo", "--yes"]);
    let left = read(&studio, FILE);
    assert_has(&left, &["\"theme\": \"dark\", // Later.", other.vault.to_str().unwrap()]);
    assert_eq!(left.matches("--vault").count(), 2, "{left}");
}

#[test]
fn settings_that_cannot_be_understood_are_left_alone() {
    let studio = Studio::new();
    for (text, cause) in [
        ("{\n\"a\": 1\n\"b\": 2}", "not valid JSON"),
        ("[]", "not a JSON object"),
        (r#"{"hooks": {"SessionEnd": "x"}}"#, "`hooks.SessionEnd` is not a list"),
        (r#"{"hooks": {}, "hooks": {}}"#, "`hooks` twice"),
    ] {
        studio.export(FILE, text);
        assert_has(&studio.fails(&["agent", "setup", "claude", "--yes"]), &["settings.json was left as it is", cause]);
        assert_eq!(read(&studio, FILE), text);
    }
    assert_has(&fed(&studio, studio.command(&["agent", "hook"]), "oops").err, &["not the JSON"]);
}

#[test]
fn a_vault_in_a_code_repository_gets_only_that_repositorys_conversations() {
    let studio = Studio::new();
    studio.write("src/main.rs", "");
    studio.git(&["init", "-q"]);
    let queue = |words: &[&str]| {
        let hook = installed(&studio, words, "/hooks/SessionEnd/0/hooks/0");
        for (id, folder) in [("here", studio.vault.join("src")), ("elsewhere", "/src/private".into())] {
            run_hook(&studio, &hook, json!({"transcript_path": Claude::reporting(id).save(&studio), "cwd": folder}));
        }
        studio.list(&["agent", "capture"]).len()
    };
    assert_eq!([queue(&["claude"]), queue(&["claude", "--everywhere"])], [1, 2]);
    assert_eq!(read(&studio, FILE).matches("agent hook").count(), 2);
}

#[test]
fn what_cannot_be_captured_now_stays_queued() {
    let studio = Studio::new();
    let hook = installed(&studio, &["codex"], "/hooks/SessionEnd/0/hooks/0");
    run_hook(&studio, &hook, json!({"transcript_path": Claude::reporting("a").save(&studio)}));
    studio.write(DAY, b"\xff\xff not text");
    assert_has(&studio.fails(&["agent", "capture"]), &["2026-05-13.md: it is not UTF-8"]);
    fs::remove_file(studio.vault.join(DAY)).unwrap();
    assert_eq!(studio.list(&["agent", "capture"])[0]["change"], "new");
}

#[test]
fn setup_adds_the_start_hook_and_the_mcp_server_and_undo_takes_out_only_those() {
    let studio = crate::agent::memory();
    crate::agent::remember(&studio, &["decision", "Fonts are vendored"]);
    let theirs = "{\n  \"mcpServers\": {\n    \"other\": {\"command\": \"x\"}\n  }\n}\n";
    for (tool, file, before) in [
        ("claude", ".claude.json", theirs),
        ("gemini", ".gemini/settings.json", theirs),
        ("codex", ".codex/config.toml", "model = \"o3\"\n[mcp_servers.other]\ncommand = \"x\""),
    ] {
        studio.export(file, before);
        let hook = installed(&studio, &[tool], "/hooks/SessionStart/0/hooks/0");
        let mut shell = studio.sealed("sh");
        shell.args(["-c", hook["command"].as_str().unwrap()]);
        assert_has(&fed(&studio, shell, r#"{"hook_event_name": "SessionStart"}"#).out, &["Fonts are vendored"]);
        assert_has(&read(&studio, file), &["other", "\"--vault\"", "\"mcp\""]);
        assert_eq!(studio.json(&["agent", "setup", tool])["changed"], false);
        studio.ok(&["agent", "setup", tool, "--undo", "--yes"]);
        assert_eq!(read(&studio, file), before);
    }
}

#[test]
fn the_model_is_offered_and_fetched_only_after_a_yes_of_its_own() {
    let (studio, hub) = (Studio::new(), Double::start(|_| Answer::json(200, json!("not the model"))));
    studio.set_env("HF_ENDPOINT", &hub.url);
    let unasked = studio.run(&["agent", "setup", "antigravity", "--yes"]);
    let declined = fed(&studio, studio.command(&["agent", "setup", "codex"]), "y\nn\n");
    assert_has(&unasked.out, &["by meaning", "--download-model"]);
    assert_has(&declined.err, &["23 MB", "Download it?"]);
    assert!(hub.asked().is_empty());

    let failed = fed(&studio, studio.command(&["agent", "setup", "claude-code"]), "y\ny\n");
    assert_eq!(failed.status, 0);
    assert_has(&failed.err, &["checksum"]);
    assert_has(&read(&studio, FILE), &["agent hook"]);
    assert!(!studio.ok(&["agent", "setup", "claude-code", "--undo", "--yes"]).contains("--download-model"));
}

#[test]
fn codex_gets_the_server_unless_its_settings_would_then_declare_one_twice() {
    const CONFIG: &str = ".codex/config.toml";
    for (before, is_added) in [
        ("[mcp_servers.\"daybook\"]\ncommand = \"x\"\n", false),
        ("[mcp_servers]\ndaybook = { command = \"x\" }\n", false),
        ("mcp_servers.daybook.command = \"x\"\n", false),
        ("mcp_servers={other={command=\"x\"}}\n", false),
        ("mcp_servers = { daybook = { command = \"x\" } }\n", false),
        ("# [mcp_servers.daybook]\n", true),
        ("[mcp_servers.daybook-old]\ncommand = \"x\"\n", true),
    ] {
        let studio = crate::agent::memory();
        studio.export(CONFIG, before);
        let told = studio.ok(&["agent", "setup", "codex", "--yes"]);
        assert_eq!(read(&studio, CONFIG) != before, is_added, "{before}");
        assert_eq!(told.contains("server is not added"), !before.contains("daybook"), "{before}");
    }
}
