//! The ways of particular services and programs.

use super::*;
use crate::support::{assert_has, assert_lacks, line_with};

#[test]
fn anthropic_is_asked_again_when_it_could_not_hold_to_the_schema() {
    let mut requests = 0;
    let service = Double::start(move |asked| {
        requests += 1;
        let text = |value: Value| json!({"type": "text", "text": value.to_string()});
        let content = [text(json!({"entries": []})), json!({"type": "thinking"}), text(good_answer(&input(asked)))];
        let stop = if requests <= 2 { "schema_enforcement_failed" } else { "end_turn" };
        Answer::json(200, json!({"content": content, "stop_reason": stop}))
    });
    let studio = studio("anthropic", &service, ", effort: low");
    studio.import(&week(6));
    assert_week_is_read(&studio);
    let sizes: Vec<usize> = readings(&service).iter().map(|asked| list(&input(asked), "messages").len()).collect();
    assert_eq!(sizes[..3], [4, 4, 2]);
    assert_eq!(service.asked()[0].json()["output_config"]["effort"], "low");
}

#[test]
fn azure_gets_its_whole_address_and_mistrals_parts_are_read() {
    const PATH: &str = "/openai/deployments/d/chat/completions?api-version=2026-06-01";
    let service = Double::start(|asked| {
        let parts = json!([{"type": "thinking"}, {"type": "text", "text": good_answer(&input(asked)).to_string()}]);
        Answer::json(200, json!({"choices": [{"message": {"content": parts}, "finish_reason": "stop"}]}))
    });
    let studio = studio("openai", &service, ", effort: high");
    studio.edit("daybook.yaml", &service.url, &format!("{}{PATH}", service.url));
    studio.import(&week(6));
    assert_week_is_read(&studio);
    let asked = &service.asked()[0];
    assert_eq!((&*asked.url, asked.header("api-key")), (PATH, Some(KEY)));
    assert_eq!(asked.json()["reasoning_effort"], "high");
    assert_lacks(&asked.body, &["maxLength", "temperature"]);
}

#[test]
fn doctor_asks_a_real_question_and_names_what_is_wrong_with_the_answer() {
    let gemini = json!([{"error": {"code": 400, "message": "Unknown name json_schema"}}]);
    for (answer, finding) in [
        (completion(r#"{"entries": []}"#, "stop"), "big answers"),
        (completion("Ready!", "stop"), "not the JSON"),
        (Answer::json(400, gemini), "Unknown name json_schema"),
        (completion("", "model_length"), "cut off"),
        (error(400, "invalid", "Could not finish the message because max_tokens was reached"), "set reader.effort"),
    ] {
        let Answer { status, headers, body } = answer;
        let service = Double::start(move |_| Answer { status, headers: headers.clone(), body: body.clone() });
        assert_has(line_with(&studio("openai", &service, "").run(&["doctor"]).out, "reader:"), &[finding]);
        assert_eq!(service.asked()[0].json()["response_format"]["type"], "json_schema");
    }
}

#[cfg(unix)]
#[test]
fn a_preset_runs_its_program_away_from_the_vault_with_no_tools_and_no_file_mentions() {
    use std::{fs, os::unix::fs::PermissionsExt};

    for (program, flags) in [
        ("claude", &["[--tools][]", "[--strict-mcp-config]", "[--safe-mode]"][..]),
        ("codex", &["[--ignore-user-config]", "[--sandbox=read-only]", "features.shell_tool=false"]),
        ("gemini", &["[--policy=no-tools.toml]", "decision = \"deny\"", "[--extensions=none]"]),
    ] {
        let studio = Studio::with_settings(&settings(&format!("type: command, preset: {program}, model: big")));
        let (folder, answer) = (studio.folder.path(), json!({"entries": [{"id": "m1", "kinds": ["decision"]}]}));
        let seen = folder.join("seen");
        let script = format!(
            "#!/bin/sh\n{{ printf '[%s]' \"$@\"; ls; cat *.toml; cat; }} > '{}'\necho '{answer}'",
            seen.display()
        );
        fs::set_permissions(studio.export(program, script), fs::Permissions::from_mode(0o755)).unwrap();
        studio.set_env("PATH", &format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
        studio.import(&Log::parse("1 | 4 09:00 | client | jon | - | ? | Read @secrets.txt first"));

        assert_eq!(studio.entry("1")["by"], "llm");
        let seen = fs::read_to_string(seen).unwrap();
        assert_has(&seen, flags);
        assert_has(&seen, &["[--model=big]", r"Read \u0040secrets.txt"]);
        assert_lacks(&seen, &["@", "daybook.yaml"]);
    }
}
