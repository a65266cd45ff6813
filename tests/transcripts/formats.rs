use serde_json::{Value, json};

use super::{Claude, DAY, REPORT, captured, jsonl};
use crate::support::{Studio, assert_has, assert_lacks};

const AT: &str = "2026-05-13T07:14:00.000Z";

fn text(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

fn tokens(one: &Value) -> [u64; 5] {
    ["total", "input", "output", "cache_write", "cache_read"].map(|field| one["tokens"][field].as_u64().unwrap())
}

#[test]
fn a_response_counts_once_however_often_claude_code_writes_it() {
    let studio = Studio::new();
    let helper = |output| {
        Claude::new("a").responds("13 09:16", "msg_helper", text("Decision: helpers say things"), [5, output, 0, 0])
    };
    let mut main = Claude::new("a")
        .asks("13 09:14", "Look around")
        .responds("13 09:15", "msg_1", json!({"type": "thinking", "thinking": "Hm"}), [10, 1, 200, 3000])
        .responds("13 09:15", "msg_1", text("Looking."), [10, 384, 200, 3000]);
    main.records.push(json!({"type": "progress", "data": {"type": "agent_progress", "message": helper(1).records[0]}}));
    main.model = "<synthetic>";
    let main = main.responds("13 09:17", "msg_2", text("No response requested."), [7, 7, 7, 7]);
    assert_eq!(tokens(&main.capture(&studio)), [3600, 15, 385, 200, 3000]);

    let mut record = helper(40).records.remove(0);
    (record["isSidechain"], record["agentId"]) = (true.into(), "b7".into());
    studio.export("claude/a/subagents/agent-b7.jsonl", jsonl(&[record]));
    assert_eq!(tokens(&captured(&studio, studio.folder.path().join("claude/a.jsonl").to_str().unwrap()))[0], 3639);
    assert_lacks(&studio.read(DAY), &["helpers say"]);

    let resumed = Claude { id: "b".to_owned(), ..main }.asks("13 10:00", "Go on");
    let resumed =
        Claude { model: "claude-haiku-4-5", ..resumed }.responds("13 10:01", "msg_3", text("Done."), [1, 2, 0, 0]);
    let one = resumed.capture(&studio);
    assert_eq!((&one["id"], tokens(&one)[0]), (&json!("b"), 3));
}

fn codex(kind: &str, payload: Value) -> Value {
    json!({"timestamp": AT, "type": kind, "payload": payload})
}

fn running_total([input, cached, output]: [u64; 3]) -> Value {
    let usage = json!({"input_tokens": input, "cached_input_tokens": cached, "output_tokens": output, "reasoning_output_tokens": 9});
    codex("event_msg", json!({"type": "token_count", "info": {"total_token_usage": usage}}))
}

fn said(role: &str, text: &str) -> Value {
    json!({"type": "message", "role": role, "content": [{"type": if role == "user" { "input_text" } else { "output_text" }, "text": text}]})
}

#[test]
fn codex_has_running_totals_that_repeat_and_that_a_fork_replays() {
    let studio = Studio::new();
    let mut records = vec![
        codex("session_meta", json!({"id": "c1", "timestamp": AT, "cwd": "/src/shop", "source": "cli"})),
        codex("response_item", said("user", "<environment_context>\n<cwd>/src/shop</cwd>\n</environment_context>")),
        codex("response_item", said("user", "Add retries")),
        codex("event_msg", json!({"type": "user_message", "message": "Add retries"})),
        codex("turn_context", json!({"model": "gpt-5.1-codex"})),
        codex("event_msg", json!({"type": "token_count", "info": null})),
        running_total([1000, 600, 50]),
        running_total([1000, 600, 50]),
        codex("event_msg", json!({"type": "agent_message", "message": REPORT})),
        codex("response_item", said("assistant", REPORT)),
        running_total([3000, 2000, 80]),
    ];
    let one = captured(&studio, &studio.export("anything.txt", jsonl(&records)));
    assert_eq!((&one["tool"], tokens(&one)), (&json!("codex"), [3080, 1000, 80, 0, 2000]));
    assert_has(
        &studio.read(DAY),
        &["## 09:14 Codex: Add retries", "2 messages", "| gpt-5.1-codex | 1,000 | 80 | 0 | 2,000 |"],
    );

    records.insert(0, codex("session_meta", json!({"id": "c2", "forked_from_id": "c1", "timestamp": AT})));
    records.push(running_total([3500, 2000, 90]));
    assert_eq!(tokens(&captured(&studio, &studio.export("fork.jsonl", jsonl(&records))))[0], 510);
}

#[test]
fn the_old_codex_layout_has_unknown_tokens_and_not_none() {
    let studio = Studio::new();
    let records = [
        json!({"id": "old", "timestamp": AT, "instructions": null}),
        json!({"record_type": "state"}),
        said("user", "<environment_context>\n<cwd>C:\\src\\shop</cwd>\n</environment_context>"),
        said("user", "Add retries"),
        json!({"type": "reasoning", "summary": [{"type": "summary_text", "text": "Decision: think in private first"}]}),
        json!({"type": "function_call_output", "output": "Blocker: the tool printed this"}),
        said("assistant", REPORT),
    ];
    let one = captured(&studio, &studio.export("rollout.jsonl", jsonl(&records)));
    assert_eq!([&one["tokens"]["total"], &one["project"], &one["skipped"]], [&Value::Null, &json!("shop"), &json!(0)]);
    assert_has(&studio.read(DAY), &["Tokens: unknown", "Retries live in the client"]);
    assert_lacks(&studio.read(DAY), &["in private", "printed this"]);
}

fn gemini(id: &str, content: &str, output: u64) -> Value {
    let tokens =
        json!({"input": 1000.0, "cached": "700", "output": output, "thoughts": 20, "tool": 3, "total": 1023 + output});
    json!({"id": id, "timestamp": AT, "type": "gemini", "content": content, "model": "gemini-2.5-pro", "tokens": tokens})
}

#[test]
fn gemini_is_read_as_a_document_even_when_cut_off() {
    let studio = Studio::new();
    let messages = [
        json!({"id": "1", "timestamp": AT, "type": "user", "content": "Add retries"}),
        gemini("2", REPORT, 7),
        gemini("3", "Bye", 7),
    ];
    let list = serde_json::to_string_pretty(&messages).unwrap().replace('\n', "\n  ");
    let whole = format!("{{\n  \"sessionId\": \"g1\",\n  \"startTime\": \"{AT}\",\n  \"messages\": {list}\n}}");
    studio.export("gemini/shop/.project_root", "/src/shop\n");
    let cut = studio.run(&["agent", "capture", &studio.export("gemini/shop/chats/s.json", &whole[..whole.len() - 40])]);
    assert_eq!(cut.status, 3, "{}", cut.err);
    assert_has(&cut.out, &["Gemini CLI · shop · 1,030 tokens"]);
    let one = captured(&studio, &studio.export("gemini/shop/chats/s.json", &whole));
    assert_eq!(tokens(&one), [2060, 606, 54, 0, 1400]);
}

#[test]
fn what_gemini_rewound_was_paid_for_and_is_not_summarised() {
    let studio = Studio::new();
    let records = [
        json!({"sessionId": "g2", "projectHash": "00", "startTime": AT}),
        json!({"id": "1", "timestamp": AT, "type": "user", "content": [{"text": "Add retries"}]}),
        gemini("2", "", 0),
        gemini("2", REPORT, 7),
        json!({"$set": {"lastUpdated": AT}}),
        gemini("3", "Decision: rewrite it all in Perl", 7),
        json!({"$rewindTo": "3"}),
    ];
    assert_eq!(tokens(&captured(&studio, &studio.export("s.jsonl", jsonl(&records))))[0], 2060);
    assert_has(&studio.read(DAY), &["Retries live in the client"]);
    assert_lacks(&studio.read(DAY), &["Perl"]);
}

#[test]
fn antigravitys_two_files_are_one_conversation() {
    let studio = Studio::new();
    let step = |index: u32, source: &str, kind: &str, content: &str| json!({"step_index": index, "source": source, "type": kind, "created_at": AT, "content": content});
    let steps = |report: &str| {
        jsonl(&[
            step(4, "MODEL", "PLANNER_RESPONSE", report),
            step(0, "USER_EXPLICIT", "USER_INPUT", "<USER_REQUEST>\nAdd retries\n</USER_REQUEST>\n<META>x</META>"),
            step(2, "MODEL", "RUN_COMMAND", "Blocker: the tool printed this"),
        ])
    };
    studio.export("brain/ag-1/.system_generated/logs/transcript.jsonl", steps(&REPORT[..40]));
    studio.export("brain/ag-1/.system_generated/logs/transcript_full.jsonl", steps(REPORT));
    studio.export("brain/ag-1/settings.json", "{\n  \"theme\": \"dark\"\n}");
    let one = captured(&studio, "brain");
    assert_eq!(
        [&one["id"], &one["tool"], &one["tokens"]["total"]],
        [&json!("ag-1"), &json!("antigravity"), &Value::Null]
    );
    assert_has(&studio.read(DAY), &["Antigravity: Add retries\n", "Load-test the checkout"]);
    assert_lacks(&studio.read(DAY), &["printed this"]);
}

#[test]
fn torn_and_unknown_lines_are_counted_and_only_torn_ones_are_damage() {
    let studio = Studio::new();
    let lines = jsonl(&Claude::reporting("../../a b").records).replacen('\n', "", 1) + "{\"type\": \"novelty\"}\n";
    let one = captured(&studio, &studio.export("a.jsonl", &lines));
    assert_eq!((tokens(&one)[0], &one["skipped"]), (1_000_000, &json!(1)));
    assert!(!one["archive"].as_str().unwrap().contains(".."));

    let torn = [b"t\": \"\xff\"}\n", lines.as_bytes(), b"{\"type\": \"assis"].concat();
    let ran = studio.run(&["agent", "capture", &studio.export("a.jsonl", torn)]);
    assert_eq!(ran.status, 3);
    assert_has(
        &(ran.err + &ran.out + &studio.read(DAY)),
        &["skipped 2 torn lines", "1 updated; 3 lines skipped", "· 3 lines skipped ·"],
    );
}

#[test]
fn what_is_no_transcript_is_an_error_and_makes_no_vault() {
    let studio = Studio::bare();
    let (good, bad) =
        (Claude::reporting("a").save(&studio), studio.export("chat.jsonl", r#"{"id": "1", "text": "hi"}"#));
    assert_has(
        &studio.fails(&["agent", "capture", &good, &bad]),
        &["chat.jsonl holds no transcript", "daybook import"],
    );
    assert_has(&studio.fails(&["agent", "capture", "gone.jsonl"]), &["cannot read gone.jsonl"]);
    assert!(!studio.vault.exists());
}
