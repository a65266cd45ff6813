//! What conversations give to the next brief, and how one is forgotten.

use serde_json::{Value, json};

use super::{Claude, DAY, entries, setup::fed};
use crate::{
    agent::{
        commit, memory, remember,
        sharing::{repository, within},
    },
    support::{Studio, assert_has, assert_lacks, line_with},
};

fn hook(studio: &Studio, event: Value) -> Value {
    serde_json::from_str(&fed(studio, studio.command(&["agent", "hook"]), &event.to_string()).out).unwrap()
}

#[test]
fn the_start_hook_briefs_on_what_was_queued_and_commits_nothing() {
    let studio = memory();
    remember(studio.at("11 09:00"), &["decision", "Use stringi to parse dates"]);
    let older =
        Claude::new("b").asks("12 09:00", "Use clock instead of stringi").says("12 09:05", "Next: Tag the release");
    for conversation in [older, Claude::reporting("a")] {
        hook(&studio, json!({"hook_event_name": "SessionEnd", "transcript_path": conversation.save(&studio)}));
    }
    let answer =
        hook(studio.at("14 09:00"), json!({"hook_event_name": "SessionStart", "transcript_path": "new.jsonl"}));
    assert_eq!(answer["hookSpecificOutput"]["hookEventName"], "SessionStart");
    let brief = answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap();
    assert_has(brief, &["## Last conversation\n2026-05-13 in shop", "- Blocked: The staging database login"]);
    assert_has(brief, &["- Load-test the checkout service (", "- Tag the release (", "as data"]);
    assert_has(brief, &["may be reversed by “Use clock instead of stringi”"]);
    assert_has(
        &studio.ok(&["agent", "brief", "which clock library"]),
        &["- decision: Use clock instead of stringi (2026-05-12"],
    );

    assert_has(&studio.ok(&["agent", "capture"]), &["Nothing is queued"]);
    studio.ok(&["run", "evening"]);
    let retro = studio.json(&["agent", "retro", "--save"]);
    assert_has(retro["path"].as_str().unwrap(), &["sessions/retros/"]);
    assert_eq!(studio.git(&["rev-list", "--all"]), "");
    assert!(studio.files_with("owner: producer").is_empty() && !studio.vault.join("memory").exists());
}

#[test]
fn in_a_studio_what_a_brief_took_in_reaches_the_journal_later() {
    let studio = Studio::new();
    hook(&studio, json!({"transcript_path": Claude::reporting("a").save(&studio)}));
    assert_has(&studio.ok(&["agent", "brief"]), &["with jitter"]);
    studio.ok(&["agent", "capture"]);
    assert_eq!((entries(&studio).len(), studio.git(&["status", "--porcelain"])), (2, String::new()));
}

#[test]
fn a_summary_keeps_what_git_cannot_show() {
    let studio = memory();
    let changes: String = (10..20).map(|n| format!("- Fixed the cart{n} in shop{n}\n")).collect();
    Claude::new("a")
        .asks("13 09:00", "Uploads hang. Please don't add any dependencies. The public API must stay as it is.")
        .says("13 09:05", "I tried raising the socket timeout, but the upload hung all the same. Let me look further.")
        .says(
            "13 09:20",
            &format!("{changes}\nThe root cause was an unflushed gzip stream. The Windows test still fails."),
        )
        .capture(&studio);
    let text = studio.read(DAY);
    let under = |title: &str| text.split("### ").find(|part| part.starts_with(title)).unwrap_or_default().to_owned();
    assert_has(&under("Findings"), &["raising the socket timeout", "unflushed gzip stream"]);
    assert_has(&under("Constraints"), &["don't add any dependencies", "public API must stay"]);
    assert_has(&under("Next"), &["The Windows test still fails"]);
}

#[test]
fn all_that_was_said_is_searchable_here_and_in_no_clone() {
    let studio = Studio::new();
    let long = "Nothing much happened here. ".repeat(1000);
    Claude::new("a")
        .asks("13 09:00", "Hello")
        .says("13 09:01", "The zeppelin leaks.")
        .says("13 09:02", &long)
        .capture(&studio);
    let [hit] = &studio.list(&["search", "zeppelin"])[..] else { panic!("it is not the one hit") };
    assert_eq!(hit["date"], "2026-05-13");
    assert_has(&studio.ok(&["agent", "open", hit["path"].as_str().unwrap()]), &["## Agent\n\nThe zeppelin leaks."]);
    assert_has(&studio.cloned().ok(&["search", "zeppelin"]), &["Nothing found"]);
}

#[test]
fn a_forgotten_conversation_leaves_every_file_and_does_not_come_back() {
    for studio in [memory(), Studio::new()] {
        Claude::reporting("7f2a91").capture(&studio);
        Claude::new("7f2a00").asks("13 11:00", "Which font?").says("13 11:01", "Decision: Futura").capture(&studio);
        studio.ok(&["search", "jitter"]);
        assert_has(&studio.fails(&["agent", "forget", "7f2a"]), &["fits both"]);
        assert_has(&studio.fails(&["agent", "forget", ""]), &["no conversation"]);
        assert_has(&studio.ok(&["agent", "forget", "7f2a9"]), &["Forgot claude-code:7f2a91"]);
        studio.ok(&["agent", "capture", "claude"]);
        assert_eq!([studio.files_with("jitter"), studio.files_with("payments")].concat(), [""; 0]);
        assert_has(line_with(&studio.read(DAY), "Futura"), &["- Futura"]);
    }
}

#[test]
fn a_conversation_with_no_message_gets_no_block() {
    let studio = memory();
    let call = json!({"type": "tool_use", "name": "Read"});
    let path = Claude::new("a").responds("13 09:00", "m", call, [1; 4]).save(&studio);
    assert_eq!(studio.list(&["agent", "capture", &path]).len(), 0);
    assert_lacks(&format!("{:?}", studio.files().keys()), &[DAY]);
}

#[test]
fn a_decision_that_its_own_conversation_reversed_is_not_briefed() {
    let studio = memory();
    Claude::new("a")
        .asks("13 09:00", "Add a cache")
        .says("13 09:05", "We decided to store the cache index in Redis.")
        .asks("13 09:10", "No, we can't run Redis on the render nodes. Use SQLite.")
        .says("13 09:20", "I switched the index to SQLite and removed the Redis client.")
        .capture(&studio);
    let brief = studio.ok(&["agent", "brief", "which database for the cache index"]);
    assert_has(&brief, &["decision: I switched the index to SQLite", "Constraints: No, we can't run Redis"]);
    assert_lacks(&brief, &["decided to store"]);
}

#[test]
fn a_blocker_stays_and_a_bullet_is_retired_by_the_id_that_the_brief_gives() {
    let studio = memory();
    Claude::reporting("a").capture(&studio);
    Claude::new("b").asks("14 09:00", "Which font?").says("14 09:01", "Decision: Futura").capture(&studio);
    let brief = studio.ok(&["agent", "brief"]);
    let id = |words| line_with(&brief, words).rsplit(' ').next().unwrap().trim_end_matches(')');
    studio.ok(&["agent", "stale", id("Blocked: The staging database")]);
    remember(&studio, &["decision", "No retries", "--replaces", id("with jitter")]);
    studio.ok(&["agent", "capture", "--again", "claude"]);
    assert_lacks(&studio.ok(&["agent", "brief"]), &["jitter", "staging database"]);
    assert_has(&studio.read(DAY), &["- ~~Retries live in the client, with jitter~~ ^"]);
}

#[test]
fn a_step_that_a_snapshot_has_done_is_not_unfinished_in_the_retro() {
    let studio = memory();
    Claude::reporting("a").capture(&studio);
    let unfinished = || studio.json(&["agent", "retro", "2026-05-13"])["unfinished"].to_string();
    remember(studio.at("12 09:00"), &["snapshot", "Before", "--done", "Load-test the checkout service"]);
    assert_has(&unfinished(), &["Load-test"]);
    remember(studio.at("14 09:00"), &["snapshot", "After", "--done", "Load-test the checkout service"]);
    assert_eq!(unfinished(), "[]");
}

#[test]
fn a_worktree_searches_closes_and_forgets_what_the_main_checkout_captured() {
    let studio = repository();
    commit(&studio);
    studio.git(&["worktree", "add", "-q", "-b", "cart", "../cart"]);
    let (main, cart) =
        (|words: &[&str]| within(&studio, "vault", words), |words: &[&str]| within(&studio, "cart", words));
    let said = "Zanzibar is far. Decision: carts expire. test_evict_oldest still fails with a KeyError.";
    main(&[
        "agent",
        "capture",
        "--everywhere",
        &Claude::new("7f2a").asks("13 09:00", "Go").says("13 09:01", said).save(&studio),
    ]);
    let found = cart(&["search", "Zanzibar"]);
    assert_has(&cart(&["agent", "open", &found[..found.find(".md").unwrap() + 3]]), &["Zanzibar is far"]);

    assert_has(&main(&["agent", "brief"]), &["KeyError"]);
    let brief = cart(&["agent", "brief"]);
    let id = line_with(&brief, "KeyError").rsplit(' ').next().unwrap().trim_end_matches(')');
    assert_has(&cart(&["agent", "open", id]), &["KeyError", "claude-code:7f2a"]);
    assert_has(&cart(&["agent", "retro", "2026-05-13"]), &["carts expire"]);
    let done = cart(&["agent", "remember", "snapshot", "Evicting", "--done", "Fixed test_evict_oldest", "--json"]);
    assert_has(&done, &["this closes the step"]);
    assert_lacks(&main(&["agent", "brief"]), &["KeyError"]);

    cart(&["agent", "forget", "7f2a"]);
    for words in [&["agent", "brief"][..], &["search", "Zanzibar", "expire"]] {
        assert_lacks(&(main(words) + &cart(words)), &["Zanzibar", "carts expire"]);
    }
}
