//! A brief says what holds now.

use super::{memory, remember};
use crate::support::{assert_has, assert_lacks, line_with};

#[test]
fn the_newest_value_of_a_key_stands_also_after_a_merge_and_nothing_is_deleted() {
    let studio = memory();
    let port = |at: &str, key: &str, value: &str| {
        remember(studio.at(at), &["finding", "Staging's port", "--key", key, "--value", value])
    };
    let old = port("11 09:00", "staging.port", "5433");
    let active = studio.read(&old);
    let new = port("12 09:00", "Staging_Port", "6000");
    assert_has(&studio.read(&old), &["status: stale", "5433"]);
    studio.write(&old, active);
    let brief = studio.ok(&["agent", "brief", "staging", "port"]);
    assert!(brief.contains("6000") && !brief.contains("5433"), "{brief}");

    assert_ne!(port("13 09:00", "staging.port", "5433"), old);
    assert_has(&studio.read(&new), &["status: stale"]);
    assert_lacks(&studio.ok(&["agent", "brief"]), &["6000"]);
}

#[test]
fn a_passed_date_is_flagged() {
    let studio = memory();
    remember(studio.at("11 09:00"), &["context", "Staging is frozen until Friday"]);
    studio.write("context/CTX-now.md", "- Ship the importer by 2026-05-20\n");
    assert_lacks(&studio.ok(&["agent", "brief"]), &["has passed"]);
    let brief = studio.at("29 09:00").ok(&["agent", "brief"]);
    assert_has(&brief, &["Check: 2026-05-15 has passed", "by 2026-05-20 [2026-05-20 has passed]"]);
}

#[test]
fn a_decision_that_a_later_one_may_reverse_is_flagged_in_the_brief_and_the_review() {
    for (earlier, later, is_reversed) in [
        ("we deliver at 24 fps", "now 25 fps", true),
        ("Use stringi to parse dates", "use clock instead of stringi", true),
        ("The cache is in Redis", "Moved the sessions from Redis to Postgres", true),
        ("Squash commits on merge", "Never squash commits on merge", true),
        ("Use Postgres, not Redis", "Use Redis, not Postgres", true),
        ("Use Postgres for the job queue", "Use Redis for the job queue", true),
        ("We decided to store the cache index in Redis", "The cache index is in SQLite", true),
        ("Use clock instead of stringi", "Use lubridate instead of stringi for durations", false),
        ("Shot 10 renders on node 3", "Shot 20 renders on node 4", false),
        ("We deliver at 24 fps", "The farm now has 25 nodes", false),
        ("Long lists are virtualised", "Use a map instead of a list for lookups", false),
    ] {
        let studio = memory();
        remember(&studio, &["decision", earlier]);
        remember(&studio, &["decision", later]);
        let flag = format!("may be reversed by “{later}”");
        assert_eq!(studio.ok(&["agent", "brief", earlier]).contains(&flag), is_reversed, "{later}");
        let doubts = studio.list(&["agent", "sleep"]);
        assert_eq!(doubts.iter().any(|doubt| doubt["kind"] == "contradiction"), is_reversed, "{later}");
    }
}

#[test]
fn a_next_step_carries_over_until_it_is_done() {
    let studio = memory();
    let first = remember(&studio, &["snapshot", "Begun", "--next", "Port the retries", "--next", "Tell Mara"]);
    remember(&studio, &["snapshot", "Side job", "--next", "Update the licence file"]);
    assert_has(&studio.ok(&["agent", "brief"]), &["still open\n- Port the retries (", "- Tell Mara ("]);
    assert_lacks(&studio.ok(&["agent", "sleep", "--json"]), &["superseded"]);
    remember(&studio, &["snapshot", "Nearly there", "--done", "Ported the retries to the client"]);
    let brief = studio.ok(&["agent", "brief"]);
    assert_has(&brief, &["- Tell Mara (", "- Update the licence file ("]);
    assert_lacks(&brief, &["- Port the retries"]);
    studio.ok(&["agent", "stale", &first]);
    assert_lacks(&studio.ok(&["agent", "brief"]), &["Tell Mara"]);
}

#[test]
fn a_pinned_rule_is_in_every_brief() {
    let studio = memory();
    remember(&studio, &["pattern", "Never force-push", "--pin"]);
    let rule = remember(&studio, &["pattern", "Ask before adding a dependency", "--tag", "deps"]);
    remember(&studio, &["mistake", "Uploads retried twice"]);
    let brief = || studio.ok(&["agent", "brief", "uploads"]);
    assert_has(&brief(), &["Standing rules and preferences\n- pattern: Never force-push"]);
    assert_lacks(&brief(), &["Ask before"]);
    let before = studio.read(&rule);
    studio.ok(&["agent", "pin", &rule]);
    assert_has(line_with(&brief(), "Ask before"), &["pattern"]);
    studio.ok(&["agent", "pin", &rule, "--undo"]);
    assert_eq!(studio.read(&rule), before);
}

#[test]
fn only_work_that_is_all_of_a_step_closes_it_and_that_is_said() {
    for (step, done, is_closed) in [
        ("Deploy the API to production", "Deployed the API to staging", false),
        ("Fix the thumbnail crash", "Reproduced the thumbnail crash", false),
        ("Add audio to the WebM exporter", "Added audio to the MP4 exporter", false),
        ("Fix the thumbnail crash", "Fixed the thumbnail crash on Linux", true),
        ("test_evict_oldest still fails with a KeyError", "Fixed test_evict_oldest", true),
    ] {
        let studio = memory();
        remember(&studio, &["snapshot", "One", "--next", step]);
        let told = studio.run(&["agent", "remember", "snapshot", "Two", "--done", done]).err;
        assert_eq!(told.contains(&format!("closes the step “{step}”")), is_closed, "{done}");
        assert_eq!(studio.ok(&["agent", "brief"]).contains(&format!("- {step} (")), !is_closed, "{done}");
    }
}

#[test]
fn a_keys_new_value_keeps_its_pin() {
    let studio = memory();
    remember(&studio, &["finding", "Render at 24 fps", "--key", "fps", "--value", "24", "--pin"]);
    remember(&studio, &["finding", "Render at 25 fps", "--key", "fps", "--value", "25"]);
    assert_has(&studio.ok(&["agent", "brief", "port"]), &["Standing rules and preferences\n- finding: Render at 25"]);
}

#[test]
fn a_date_is_read_in_the_studios_order() {
    let studio = memory();
    studio.write("daybook.yaml", "timezone: America/New_York\n");
    remember(studio.at("01 12:00"), &["context", "The licence review is due 5/12"]);
    assert_has(&studio.at("29 12:00").ok(&["agent", "brief"]), &["Check: 2026-05-12 has passed"]);
}

#[test]
fn a_value_retires_the_older_ones_of_its_own_key_also_when_it_is_said_again() {
    let studio = memory();
    let finding =
        |key: &str, value: &str| remember(&studio, &["finding", "The version", "--key", key, "--value", value]);
    let first = finding("C++ version", "20");
    finding("C# version", "12");
    assert_has(&studio.read(&first), &["status: active"]);

    let merged = "agent-memory/merged.md";
    studio.write(merged, "---\ntype: finding\nsummary: Old\ndate: 2020-01-01\nkey: c++.version\nvalue: '17'\n---\n");
    assert_eq!(finding("C++ version", "20"), first);
    assert_has(&studio.read(merged), &["status: stale"]);
}

#[test]
fn a_mistyped_name_leaves_a_conversations_decision_standing() {
    let (studio, day) = (memory(), "sessions/2026-05-13.md");
    let block = "## 10:00 Codex\n\nProject: shop · ID: `codex:abcd`\n\n### Decisions\n\n- Use Postgres ^abc123\n";
    studio.write(day, block);
    studio.fails(&["agent", "remember", "decision", "Use SQLite", "--replaces", "abc123", "--replaces", "nosuch"]);
    studio.fails(&["agent", "stale", "abc123", "nosuch"]);
    assert_eq!(studio.read(day), block);
}

#[test]
fn a_file_that_is_not_text_is_not_passed_over_in_silence() {
    let studio = memory();
    studio.write("sessions/2026-05-13.md", b"caf\xe9 zebra");
    assert_has(&studio.ok(&["agent", "brief"]), &["not text: 1 file in sessions/"]);
    for _ in 0..2 {
        assert_has(&studio.run(&["search", "zebra"]).err, &["sessions/2026-05-13.md was not searched"]);
    }
}
