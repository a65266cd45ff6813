//! `daybook mcp`, spoken to in plain JSON-RPC and through the official client library.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout, Stdio},
};

use serde_json::{Value, json};

use crate::{
    agent::{memory, remember},
    passes::week,
    support::{Ran, Studio, assert_has, assert_lacks, keys, provided},
};

pub struct Client {
    server: Child,
    answers: BufReader<ChildStdout>,
}

impl Client {
    pub fn start(studio: &Studio, name: &str) -> Client {
        let mut server = studio.command(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut client = Client { answers: BufReader::new(server.stdout.take().unwrap()), server };
        let hello =
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": name, "version": "1"}});
        assert_eq!(client.ask("initialize", hello)["result"]["serverInfo"]["name"], "daybook");
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    fn send(&mut self, message: Value) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let result = self.ask("tools/call", json!({"name": tool, "arguments": arguments}))["result"].take();
        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        if result["isError"] == true { Err(text) } else { Ok(text) }
    }
}

impl Drop for Client {
    /// The server ends when its input does.
    fn drop(&mut self) {
        assert!(self.server.wait().unwrap().success() || std::thread::panicking());
    }
}

#[test]
fn a_snapshot_left_through_one_tool_is_in_the_brief_that_another_gets() {
    let studio = memory();
    let snapshot = json!({
        "type": "snapshot", "summary": "Uploads half ported", "in_progress": ["the retries"], "done": ["the parser"],
        "next": "port the tests", "files": ["src/upload.rs"], "key": null,
    });
    Client::start(&studio, "claude-code").call("remember", snapshot).unwrap();
    studio.set_env("GEMINI_CLI", "1");
    let parts = ["Uploads half ported (by claude-code", "the retries", "the parser", "port the tests", "src/upload.rs"];
    assert_has(&studio.ok(&["agent", "brief"]), &parts);

    remember(studio.at("29 20:00"), &["snapshot", "Tests ported", "--next", "release"]);
    let brief = Client::start(&studio, "codex").call("brief", json!({"topic": "uploads"})).unwrap();
    assert_has(&brief, &["Tests ported (by gemini", "- release"]);
    assert_lacks(&brief, &["half ported"]);
}

#[test]
fn every_tool_answers_and_a_bad_call_names_its_mend() {
    let studio = week();
    let mut client = Client::start(&studio, "any");
    let tools = client.ask("tools/list", json!({}))["result"]["tools"].take();
    let names: Vec<&str> = tools.as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap()).collect();
    assert_has(
        &names.join(" "),
        &["brief search read open open_threads incident", "remember jot file pin stale sleep"],
    );
    assert_lacks(&tools.to_string(), &["$ref", "null"]);

    let head = studio.head();
    let open: Value = serde_json::from_str(&client.call("open_threads", json!({})).unwrap()).unwrap();
    let listed = studio.list(&["open"]);
    let (mut threads, mut expected) = (keys(open["threads"].as_array().unwrap()), keys(&listed));
    threads.sort();
    expected.sort();
    assert!(threads == expected && !threads.is_empty());
    assert_has(&client.call("incident", json!({"project": "harbor"})).unwrap(), &["Chronology", "jsonl:client/1"]);

    let finding = json!({"type": "finding", "summary": "The zeppelin's port", "key": "port", "value": 5433});
    let note: Value = serde_json::from_str(&client.call("remember", finding).unwrap()).unwrap();
    assert_has(&client.call("search", json!({"query": "zeppelin"})).unwrap(), &[note["path"].as_str().unwrap()]);
    client.call("stale", json!({"note": note["id"], "reason": "moved"})).unwrap();
    assert_has(&client.call("read", json!({"path": note["path"]})).unwrap(), &["status: stale", "value: '5433'"]);
    client.call("jot", json!({"text": "a loose end"})).unwrap();
    assert_has(&studio.read("inbox.md"), &["a loose end"]);
    assert_eq!(studio.head(), head);

    for (tool, arguments, mend) in [
        ("remember", json!({"type": "idea", "summary": "x"}), "one of context"),
        ("search", json!({"q": "x"}), "`query`"),
        ("incident", json!({"project": "harbour"}), "harbor"),
        ("open_threads", json!({"as_of": "soon"}), "2026-"),
    ] {
        assert_has(&client.call(tool, arguments).unwrap_err(), &[mend]);
    }
    assert_eq!(client.ask("tools/call", json!({"name": "prune"}))["error"]["code"], -32602);
    assert_eq!(client.ask("no/such", json!({}))["error"]["code"], -32601);
    assert_has(&Client::start(&Studio::bare(), "any").call("brief", json!({})).unwrap_err(), &["daybook agent init"]);
}

#[test]
fn only_the_vaults_documents_can_be_reached_and_a_long_one_comes_in_pages() {
    let studio = memory();
    let private = "---\ntype: context\nsummary: walrus\n---\n";
    let outside = studio.export("outside.md", private);
    [".env", ".hidden/a.md", "src/main.rs"].iter().for_each(|path| studio.write(path, private));
    #[cfg(unix)]
    std::os::unix::fs::symlink(&outside, studio.vault.join("agent-memory/link.md")).unwrap();
    let mut client = Client::start(&studio, "any");
    for path in
        ["../outside.md", &outside, ".env", ".hidden/a.md", "src/main.rs", "agent-memory/link.md", ".git/config"]
    {
        assert_has(&client.call("read", json!({"path": path})).unwrap_err(), &["no document"]);
        assert_has(&client.call("stale", json!({"note": path})).unwrap_err(), &["no note"]);
    }
    assert_has(&client.call("search", json!({"query": "walrus"})).unwrap(), &["Nothing found"]);
    assert_eq!(std::fs::read_to_string(outside).unwrap(), private);

    studio.write("long.md", (1..=4000).map(|nth| format!("line {nth:04}\n")).collect::<String>());
    assert!(
        client
            .call("read", json!({"path": "long"}))
            .unwrap()
            .ends_with("line 3000\n\n(cut here; go on with from_line 3001)")
    );
    assert!(
        client
            .call("read", json!({"path": "long", "from_line": 3001}))
            .unwrap()
            .starts_with("long.md:3001\n\nline 3001\n")
    );
}

#[test]
fn the_official_client_writes_and_searches_in_both_generations_of_the_protocol() {
    let Some(python) = provided("DAYBOOK_TEST_MCP_PYTHON") else { return };
    let (studio, script) = (memory(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mcp/client.py"));
    for (mode, word, is_stateless) in [("legacy", "zeppelin", false), ("auto", "walrus", true)] {
        let mut command = studio.sealed(&python);
        let ran = Ran::of(command.env("DAYBOOK_VAULT", &studio.vault).args([
            script,
            env!("CARGO_BIN_EXE_daybook"),
            mode,
            word,
        ]));
        assert_eq!(ran.status, 0, "{}", ran.err);
        let told: Value = serde_json::from_str(&ran.out).unwrap();
        let path = told["written"]["path"].as_str().unwrap();
        assert_eq!((told["version"].as_str().unwrap() >= "2026-07-28", &told["tools"]), (is_stateless, &json!(10)));
        assert_has(told["found"].as_str().unwrap(), &[path]);
        assert_has(&studio.read(path), &[word, "source: python"]);
    }
}

#[test]
fn every_verb_of_the_protocol_is_a_tool_and_with_no_chats_no_studio_tool_is() {
    let studio = memory();
    let mut client = Client::start(&studio, "any");
    let tools = client.ask("tools/list", json!({}))["result"]["tools"].to_string();
    for verb in regex::Regex::new(r"daybook (?:agent )?([a-z]+)").unwrap().captures_iter(&studio.read("AGENTS.md")) {
        assert_has(&tools, &[&format!("\"name\":\"{}\"", &verb[1])]);
    }
    assert_lacks(&tools, &["open_threads", "incident"]);

    client.call("jot", json!({"text": "never force-push"})).unwrap();
    assert_has(&client.call("sleep", json!({})).unwrap(), &["unfiled jot"]);
    let filed: Value = serde_json::from_str(&client.call("file", json!({})).unwrap()).unwrap();
    client.call("pin", json!({"note": filed[0]["path"]})).unwrap();
    assert_has(&client.call("open", json!({"path": filed[0]["path"]})).unwrap(), &["- pinned"]);
    client.call("sleep", json!({"done": true})).unwrap();
    assert_has(&studio.ok(&["agent", "statusline"]), &["reviewed today"]);
}

#[test]
fn calls_that_are_sent_at_once_take_effect_in_order() {
    let studio = memory();
    let mut client = Client::start(&studio, "any");
    let note = json!({"name": "remember", "arguments": {"type": "decision", "summary": "Workers are two"}});
    client.send(json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": note}));
    client.ask("tools/call", json!({"name": "brief", "arguments": {}}));
    let mut second = String::new();
    client.answers.read_line(&mut second).unwrap();
    assert_has(&second, &["decision: Workers are two"]);
}
