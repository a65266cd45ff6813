//! What people do to journals, and the same from the command line.

use std::{io::Write, process::Stdio};

use serde_json::json;

use crate::{
    passes::{WEEK, week},
    support::{Log, Studio, assert_has, assert_lacks, keys, line_with},
};

const MONDAY: &str = "memory/2026-05-04.md";

fn read_again(studio: &Studio) {
    studio.import(&Log::parse(WEEK));
    studio.ok(&["rebuild", "--reread"]);
}

#[test]
fn a_typed_line_survives_every_pass_byte_for_byte() {
    let studio = week();
    studio.at("11 08:30").ok(&["run", "morning"]);
    let typed = [
        "  Plan *b*: ask  Jon\t",
        "> called the bank | twice ",
        "<!-- mine -->",
        "1) héllo [[Wiki]]",
        "## My own section\n\n\nwith gaps",
    ];
    for (heading, line) in ["## 2. ", "## 3. ", "## 4. ", "## 5. "].iter().zip(typed) {
        studio.edit("memory/2026-05-11.md", heading, &format!("{line}\n\n{heading}"));
    }
    studio.write("memory/2026-05-11.md", studio.read("memory/2026-05-11.md") + "\n" + typed[4] + "\n");
    studio.at("11 12:00").import(&Log::parse("5 | 11 11:00 | team | tom | - | blocker | no disk"));
    for words in [&["run", "evening"][..], &["rebuild"], &["rebuild", "--reread"]] {
        studio.at("11 18:00").ok(words);
        let journal = studio.read("memory/2026-05-11.md");
        typed
            .iter()
            .for_each(|line| assert_eq!(journal.matches(&format!("\n{line}\n")).count(), 1, "{line} in {journal}"));
    }
}

#[test]
fn a_corrected_line_is_a_dated_fix_that_outlives_rereading() {
    let studio = week();
    studio.edit(MONDAY, "**request** Mara", "**blocker** Boat · Mara");
    studio.at("11 09:00").ok(&["run", "update"]);
    read_again(&studio);
    let entry = studio.entry("2");
    assert_eq!(json!([entry["kinds"], entry["item"], entry["by"]]), json!([["blocker"], "boat", "hand"]));
    assert_has(
        &studio.section(11, 2),
        &["**fixed** jsonl:client/2 · about Boat · kinds “request” → “blocker” · item none → “boat” · by Mara Ilic"],
    );
    assert_eq!(studio.list(&["open", "--as-of", "2026-05-08"])[1]["kinds"], json!(["request"]));
    assert_eq!(studio.section(4, 2).matches("the plates").count(), 1);
}

#[test]
fn a_deleted_or_struck_line_stays_gone() {
    let studio = week();
    let (deadline, request) = (
        line_with(&studio.section(4, 2), "**deadline**").to_owned(),
        line_with(&studio.section(4, 2), "**request**").to_owned(),
    );
    let struck = format!("- ~~{}~~", &request[2..]);
    studio.edit(MONDAY, &format!("{deadline}\n{request}"), &struck);
    studio.at("11 09:00").ok(&["run", "update"]);
    read_again(&studio);
    assert_eq!(keys(&studio.list(&["entries"])), ["3"]);
    assert_has(&studio.section(4, 2), &[&struck]);
    assert_eq!(studio.section(11, 2).matches("**struck**").count(), 2);
}

#[test]
fn a_line_that_no_longer_parses_is_kept_and_costs_no_entry() {
    for (old, new) in [
        ("**request**", "**reqest**"),
        ("- 10:00 **request**", "- request"),
        ("· jsonl:client/2", "· jsonl:client/2 (he rang)"),
    ] {
        let studio = week();
        studio.edit(MONDAY, old, new);
        assert_has(&studio.at("11 09:00").run(&["run", "update"]).err, &["2026-05-04.md:", "your line is kept"]);
        assert_eq!(keys(&studio.list(&["entries"])), ["1", "2", "3"]);
        assert_has(&studio.read(MONDAY), &[new]);
    }
}

#[test]
fn a_line_typed_in_the_grammar_is_an_entry() {
    let studio = week();
    let typed = "- 15:00 **deadline** Boat · Jon Reyes: “on the phone” · due 2026-05-20";
    studio.edit(MONDAY, "\n## 3. ", &format!("{typed}\n\n## 3. "));
    studio.at("11 09:00").ok(&["run", "update"]);
    assert_eq!(line_with(&studio.read(MONDAY), "on the phone"), format!("{typed} · hand:2026-05-04/1"));
    assert_has(&studio.read("memory/harbor/deadlines.md"), &["2026-05-20"]);
}

#[test]
fn a_tick_closes_its_thread_and_an_untick_opens_it_again() {
    let (studio, path) = (week(), "memory/2026-05-11.md");
    studio.at("11 08:30").ok(&["run", "morning"]);
    studio.edit(path, "- [ ] Harbor: chase", "- [x] Harbor: chase");
    studio.at("11 12:00").ok(&["run", "update"]);
    assert_eq!(keys(&studio.list(&["open"])), ["1"]);
    assert_has(&studio.section(11, 2), &["**closed** Mara Ilic: “ticked off”", "closes jsonl:client/2"]);
    studio.ok(&["rebuild"]);
    assert!(line_with(&studio.section(11, 1), "chase").starts_with("- [x]"));
    studio.edit(path, "- [x]", "- [ ]");
    studio.ok(&["run", "update"]);
    assert_eq!(keys(&studio.list(&["open"])), ["1", "2"]);
}

#[test]
fn a_task_that_is_marked_as_cancelled_drops_its_thread() {
    let studio = week();
    studio.at("11 08:30").ok(&["run", "morning"]);
    studio.edit("memory/2026-05-11.md", "- [ ] Harbor: chase", "- [-] Harbor: chase");
    studio.at("11 18:30").ok(&["run", "evening"]);
    assert_eq!(keys(&studio.list(&["open"])), ["1"]);
    assert_has(line_with(&studio.section(11, 2), "**closed**"), &["cancelled", "dropped"]);
    assert!(line_with(&studio.section(11, 1), "chase").starts_with("- [-]"));
    assert!(!studio.section(11, 5).contains("chase"));
}

#[test]
fn a_task_deleted_from_tomorrow_is_left_out_of_that_plan_only() {
    let studio = week();
    let task = line_with(&studio.section(8, 5), "chase").to_owned();
    studio.edit("memory/2026-05-08.md", &format!("{task}\n"), "");
    for (day, is_planned) in [(11, false), (12, true)] {
        studio.at(&format!("{day} 08:30")).ok(&["run", "morning"]);
        assert_eq!(studio.section(day, 1).contains("chase"), is_planned);
    }
}

#[test]
fn an_editor_that_has_not_seen_the_last_pass_deletes_nothing() {
    let (studio, path) = (week(), "memory/2026-05-08.md");
    let buffer = studio.read(path);
    studio.at("8 20:00").import(&Log::parse("5 | 8 19:30 | team | tom | - | blocker | no disk"));
    studio.write(path, buffer + "\nA late thought.\n");
    assert_eq!(studio.json(&["run", "update"])["hand_edits"], 0);
    assert_has(&studio.read(path), &["**blocker**", "A late thought."]);
}

#[test]
fn fix_close_and_note_do_the_same_from_the_command_line() {
    let studio = week();
    studio.at("11 09:00").ok(&["fix", "client/1", "--due", "friday", "--moved"]);
    studio.ok(&["fix", "4", "--kinds", "blocker", "--item", "sc40", "--to", "Jon"]);
    studio.ok(&["close", "2", "came by courier"]);
    assert_eq!(
        studio.json(&["note", "Agreed on the phone", "--item", "boat", "--due", "2026-05-22"])["id"],
        "hand:2026-05-11/4"
    );
    let head = studio.head();
    assert_has(&studio.ok(&["close", "client/2"]), &["Nothing to change"]);
    assert_eq!(studio.head(), head);
    read_again(&studio);
    let open: Vec<_> =
        studio.list(&["open"]).iter().map(|t| json!([t["kinds"], t["item"], t["due"], t["to"]])).collect();
    assert_eq!(
        json!(open),
        json!([
            [["deadline"], "sc040", "2026-05-15", null],
            [["blocker"], "sc040", null, "jon"],
            [["deadline"], "boat", "2026-05-22", null]
        ])
    );

    assert_has(&studio.fails(&["close", "team/3"]), &["opened no thread"]);
    assert_has(&studio.fails(&["close", "77"]), &["no entry or message"]);
    assert_has(&studio.fails(&["close", "/1"]), &["is the ending of 2 IDs"]);
    assert_has(&studio.fails(&["fix", "client/1", "--kinds", "whim"]), &["`whim` is not a kind"]);
}

#[test]
fn an_unsure_entry_raises_no_alarm_until_it_is_reviewed() {
    let studio = Studio::new();
    let guess = |n: u32| format!("- 09:0{n} **blocker** Tom Novak: “guess {n}” · unsure · jsonl:team/{n}\n");
    let journal = "## 1. Plan for today\n## 2. What happened\n{}## 3. Status\n## 4. Problems\n## 5. For tomorrow\n";
    studio.write("memory/2026-05-29.md", journal.replace("{}", &[1, 2, 3].map(guess).concat()));
    studio.ok(&["run", "update"]);
    assert_eq!(studio.section(29, 4), "None is certain: 3 unsure threads for `daybook review`.");

    let mut review = studio.command(&["review"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    review.stdin.take().unwrap().write_all(b"y\nn\n").unwrap();
    assert!(review.wait_with_output().unwrap().status.success());
    let sure: Vec<_> = studio.list(&["entries"]).iter().map(|entry| json!([entry["text"], entry["sure"]])).collect();
    assert_eq!(json!(sure), json!([["guess 1", false], ["guess 3", true]]));
    assert_has(&studio.section(29, 4), &["**Blocked**", "guess 3"]);
    assert_lacks(&studio.section(29, 4), &["guess 1"]);
}

#[test]
fn words_that_only_look_like_a_project_are_kept() {
    let studio = week();
    studio.edit(MONDAY, " · waits on Jon", " · in progress · waits on Jon");
    assert_has(&studio.at("11 09:00").run(&["run", "update"]).err, &["your line is kept", "none called `progress`"]);
    assert_has(&studio.read(MONDAY), &[" · in progress · "]);
}
