//! Tokens and prices that the usual fields do not tell.

use serde_json::{Value, json};

use super::{Claude, captured, jsonl};
use crate::support::Studio;

fn cost(studio: &Studio) -> Option<f64> {
    studio.json(&["agent", "retro", "--month"])["cost"].as_f64()
}

#[test]
fn an_advisor_fast_mode_and_a_clouds_name_for_a_model_are_priced() {
    let advisor =
        json!({"type": "advisor_message", "model": "claude-opus-4-7", "input_tokens": 100_000, "output_tokens": 8000});
    let steps = json!([{"type": "message", "input_tokens": 100_000, "output_tokens": 10_000}, advisor]);
    for (model, field, value, total, dollars) in [
        ("claude-sonnet-4-5", "iterations", steps, 218_000, Some(1.15)),
        ("claude-opus-4-6", "speed", json!("fast"), 110_000, Some(4.5)),
        ("claude-opus-4-6", "speed", json!("standard"), 110_000, Some(0.75)),
        ("claude-sonnet-4-5", "speed", json!("fast"), 110_000, None),
        ("claude-sonnet-4-5@20250929", "speed", Value::Null, 110_000, Some(0.45)),
        ("us.anthropic.claude-sonnet-4-5-20250929-v1:0", "speed", Value::Null, 110_000, Some(0.45)),
    ] {
        let (studio, block) = (Studio::new(), json!({"type": "text", "text": "Done."}));
        let mut one = Claude { model, ..Claude::new("a") }.responds("13 09:00", "m", block, [100_000, 10_000, 0, 0]);
        one.records[0]["message"]["usage"][field] = value;
        assert_eq!(
            (one.capture(&studio)["tokens"]["total"].as_u64(), cost(&studio)),
            (Some(total), dollars),
            "{model}"
        );
    }
}

#[test]
fn a_compressed_codex_transcript_is_read_with_its_cache_writes() {
    let usage = json!({"input_tokens": 300_000, "cached_input_tokens": 50_000, "cache_write_input_tokens": 200_000, "output_tokens": 0});
    let records = [
        ("session_meta", json!({"id": "a", "cwd": "/src/shop"})),
        ("turn_context", json!({"model": "gpt-5.6"})),
        ("event_msg", json!({"type": "user_message", "message": "Fix the upload"})),
        ("event_msg", json!({"type": "token_count", "info": {"total_token_usage": usage}})),
    ];
    let text =
        jsonl(&records.map(|(kind, it)| json!({"timestamp": "2026-05-13T07:00:00Z", "type": kind, "payload": it})));
    let bytes = ruzstd::encoding::compress_to_vec(text.as_bytes(), ruzstd::encoding::CompressionLevel::Fastest);
    let studio = Studio::new();
    studio.export("codex/rollout.jsonl.zst", &bytes);
    let tokens = captured(&studio, "codex")["tokens"].take();
    assert_eq!(
        (&tokens["total"], &tokens["cache_write"], cost(&studio)),
        (&json!(300_000), &json!(200_000), Some(1.525))
    );

    studio.export("codex/torn.jsonl.zst", &bytes[..20]);
    assert!(studio.run(&["agent", "capture", "codex"]).err.contains("torn.jsonl.zst"));
}

#[test]
fn geminis_project_is_told_by_the_paths_in_its_conversation() {
    let hash = hex::encode(<sha2::Sha256 as sha2::Digest>::digest("/src/shop"));
    for (hash, file) in [(&*hash, "/src/shop/api/cart.py"), ("anonymised", "api/cart.py")] {
        let call = json!({"args": {"file_path": file}, "result": "Wrote /src/shop/api/cart.py."});
        let message =
            json!({"type": "gemini", "timestamp": "2026-05-13T07:00:00Z", "content": "Done.", "toolCalls": [call]});
        let studio = Studio::new();
        let path =
            studio.export("g.json", json!({"sessionId": "g", "projectHash": hash, "messages": [message]}).to_string());
        assert_eq!(captured(&studio, &path)["project"], "shop");
    }
}
