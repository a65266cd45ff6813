//! Whatever is done to the vault's git history, the record loses nothing.

use crate::{
    passes::week,
    support::{Log, Ran, Studio, assert_has, assert_lacks, keys, line_with},
};

const MONDAY: &str = "memory/2026-05-04.md";
const FRIDAY: &str = "memory/2026-05-08.md";
const DEADLINES: &str = "memory/harbor/deadlines.md";
const OPEN: &str = "memory/_all/open.md";
const OVERVIEW: &str = "memory/harbor/overview.md";

/// Ways to settle a merge's conflicts.
pub const RESOLUTIONS: [&[&str]; 4] =
    [&["--no-rebase"], &["--no-rebase", "-Xours"], &["--no-rebase", "-Xtheirs"], &["--rebase", "-Xtheirs"]];

/// Pulls from another copy. A conflict that is left keeps both sides' lines.
pub fn merge(studio: &Studio, other: &Studio, resolution: &[&str]) {
    let mut pull = studio.sealed("git");
    pull.current_dir(&studio.vault).args(["-c", "user.name=Mara", "-c", "user.email=mara@northlight.example"]);
    if Ran::of(pull.args(["pull", "-q", "--no-edit"]).args(resolution).arg(&other.vault)).status == 0 {
        return;
    }
    for path in studio.git(&["diff", "--name-only", "--diff-filter=U"]).lines() {
        let is_marker = |line: &&str| ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker));
        studio.write(path, studio.read(path).split_inclusive('\n').filter(|line| !is_marker(line)).collect::<String>());
    }
    studio.git(&["commit", "-qam", "Merge, keeping both"]);
}

fn texts(studio: &Studio) -> Vec<String> {
    studio.list(&["entries"]).iter().map(|entry| entry["text"].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
fn assert_once(studio: &Studio, wanted: &[&str]) {
    let texts = texts(studio);
    for text in wanted {
        assert_eq!(texts.iter().filter(|found| found == text).count(), 1, "{text} in {texts:#?}");
    }
}

#[track_caller]
fn assert_settled(studio: &Studio) {
    let (head, again) = (studio.head(), studio.run(&["run", "update"]));
    assert_eq!((again.err.as_str(), studio.head()), ("", head));
}

fn blocker() -> Log {
    Log::parse("5 | 8 18:40 | client | mara | - | blocker to=jon | no plates yet")
}

fn append(studio: &Studio, path: &str, text: &str) {
    studio.write(path, studio.read(path) + text);
}

#[test]
fn a_merge_keeps_what_both_copies_did_however_it_is_resolved() {
    for resolution in RESOLUTIONS {
        let server = week();
        let laptop = server.cloned();
        append(&server, FRIDAY, "\nTyped on the server.\n");
        server.at("8 19:10").import(&blocker());
        server.ok(&["note", "agreed here", "--kinds", "decision"]);
        append(&laptop, FRIDAY, "\nTyped on the laptop.\n");
        laptop.at("8 19:20").ok(&["note", "agreed there", "--kinds", "decision"]);
        laptop.ok(&["fix", "team/3", "--strike"]);
        laptop.ok(&["fix", "client/1", "--due", "2026-05-12"]);

        merge(&server, &laptop, resolution);
        server.at("8 19:40").ok(&["run", "update"]);
        assert_once(&server, &["no plates yet", "agreed here", "agreed there"]);
        assert_eq!(texts(&server).len(), 5, "{resolution:?}");
        assert_eq!(server.entry("1")["due"], "2026-05-12");
        let friday = server.read(FRIDAY);
        for typed in ["Typed on the server.", "Typed on the laptop."] {
            assert_eq!(friday.matches(typed).count(), 1, "{resolution:?}: {friday}");
        }
        assert_eq!(server.read(DEADLINES).matches("jsonl:client/1").count(), 1);
        assert_settled(&server);
    }
}

#[test]
fn two_copies_never_give_out_the_same_id() {
    let (server, copied) = (week(), Studio::bare());
    let laptop = server.cloned();
    assert!(server.sealed("cp").arg("-a").args([&server.vault, &copied.vault]).status().unwrap().success());
    server.ok(&["note", "first"]);
    laptop.ok(&["note", "second"]);
    assert_ne!(server.list(&["entries"])[3]["id"], laptop.list(&["entries"])[3]["id"]);

    copied.at("8 19:00").ok(&["note", "third", "--due", "2026-05-20"]);
    copied.ok(&["fix", "2026-05-08/1", "--due", "2026-05-21", "--moved"]);
    merge(&server, &copied, RESOLUTIONS[0]);
    server.ok(&["run", "update"]);
    assert_once(&server, &["first", "third"]);
    let third = server.list(&["entries"]).into_iter().find(|entry| entry["text"] == "third").unwrap();
    assert_eq!(third["due"], "2026-05-21");
}

#[test]
fn a_reset_loses_no_message_note_or_typed_line() {
    for mode in ["--hard", "--mixed", "--soft"] {
        let studio = week();
        let start = studio.head();
        studio.at("11 09:00").import(&blocker());
        append(&studio, OVERVIEW, "\nJon prefers calls.\n");
        studio.write("memory/harbor/ideas.md", "# Ideas\n");
        studio.ok(&["note", "agreed by phone"]);
        studio.ok(&["fix", "team/3", "--strike"]);
        studio.ok(&["forget", "client/2"]);

        studio.git(&["reset", "-q", mode, &start]);
        assert_has(&studio.run(&["run", "update"]).err, &["no longer in git's history"]);
        assert_eq!(texts(&studio), ["Scene 040 is due on Monday", "no plates yet", "agreed by phone"], "{mode}");
        assert_eq!(studio.read(OVERVIEW).matches("Jon prefers calls.").count(), 1);
        assert_eq!(studio.read("memory/harbor/ideas.md"), "# Ideas\n");
        assert_eq!(studio.files_with("Could you send the plates"), [""; 0], "{mode}");
        assert_settled(&studio);
    }
}

#[test]
fn messages_of_a_pass_that_git_has_lost_are_read_again_once() {
    let studio = week();
    studio.at("11 09:00").import(&blocker());
    studio.git(&["reset", "-q", "--hard", "HEAD~"]);
    studio.git(&["reflog", "expire", "--expire=now", "--all"]);
    studio.git(&["update-ref", "-d", "ORIG_HEAD"]);
    studio.git(&["gc", "-q", "--prune=now"]);
    studio.ok(&["run", "update"]);
    studio.import(&blocker());
    assert_once(&studio, &["no plates yet"]);
    assert_has(&studio.read(FRIDAY), &["### client · 1 message\n"]);
}

#[test]
fn reverting_a_correction_undoes_it() {
    let corrections: [&[&str]; 5] = [
        &["fix", "client/1", "--strike"],
        &["close", "client/2"],
        &["fix", "client/1", "--due", "2026-05-20", "--moved"],
        &["fix", "client/1", "--due", "2026-05-20"],
        &["snooze", "client/2", "--until", "2026-05-20"],
    ];
    for correction in corrections {
        let studio = week();
        let record = || (studio.list(&["entries"]), studio.list(&["open"]));
        let before = record();
        studio.ok(correction);
        assert_ne!(record(), before, "{correction:?}");
        studio.git(&["revert", "--no-edit", "HEAD"]);
        assert_eq!(studio.run(&["run", "update"]).err, "");
        assert_eq!(record(), before, "{correction:?}");
        assert_settled(&studio);
        studio.ok(&["rebuild", "--reread"]);
        assert_eq!(record(), before, "{correction:?}");
    }
}

#[test]
fn reverting_an_import_or_a_forgetting_changes_no_entry() {
    let studio = week();
    studio.import(&blocker());
    studio.git(&["revert", "--no-edit", "HEAD"]);
    assert_has(&studio.run(&["run", "update"]).err, &["a revert undoes only corrections", "1 entry"]);
    studio.ok(&["forget", "client/2"]);
    studio.git(&["revert", "--no-edit", "HEAD"]);
    studio.ok(&["run", "update"]);
    assert_eq!(keys(&studio.list(&["entries"])), ["1", "3", "5"]);
    assert_eq!(studio.files_with("Could you send the plates"), [""; 0]);
}

#[test]
fn what_was_done_on_a_detached_head_follows_to_the_branch() {
    let studio = week();
    studio.git(&["checkout", "-q", "--detach"]);
    assert_has(&studio.at("11 09:00").run(&["note", "agreed by phone"]).err, &["detached HEAD", "git switch main"]);
    studio.import(&blocker());
    studio.git(&["checkout", "-q", "main"]);
    studio.ok(&["run", "update"]);
    assert_once(&studio, &["agreed by phone", "no plates yet"]);
}

fn shallow_clone(studio: &Studio) -> Studio {
    studio.git(&["commit", "-qam", "My edits"]);
    let clone = Studio::bare();
    let source = format!("file://{}", studio.vault.display());
    studio.git(&["clone", "-q", "--depth", "1", &source, clone.vault.to_str().unwrap()]);
    clone
}

#[test]
fn edits_are_taken_in_where_git_lacks_the_last_pass() {
    let (studio, note) = (week(), "- My note on [this](../2026-05-04.md \"jsonl:client/1\")");
    studio.edit(DEADLINES, "| 2026-05-11 |", "| 2026-05-27 |");
    append(&studio, OVERVIEW, &format!("\n{note}\n"));
    append(&studio, FRIDAY, &format!("\n{note}\n"));
    let clone = shallow_clone(&studio);
    let ran = clone.at("8 19:30").run(&["run", "evening"]);
    assert_has(&ran.err, &[FRIDAY, "git does not have this file"]);
    assert_eq!(clone.entry("1")["due"], "2026-05-27");
    for path in [OVERVIEW, FRIDAY] {
        assert_eq!(clone.read(path).matches(note).count(), 1, "{path}");
    }
}

#[test]
fn with_nothing_to_compare_a_changed_cell_is_kept_and_reported() {
    let studio = week();
    studio.edit(DEADLINES, "| 2026-05-11 |", "| 2026-05-27 |");
    studio.edit("daybook.yaml", "name: Harbor", "name: Harbour");
    let clone = shallow_clone(&studio);
    assert_has(&clone.at("11 09:00").run(&["run", "morning"]).err, &[DEADLINES, "kept as text"]);
    assert_has(&clone.read(DEADLINES), &["| 2026-05-27 |"]);
    assert_eq!(clone.entry("1")["due"], "2026-05-11");
}

#[test]
fn how_git_is_told_to_search_hides_no_pass() {
    let studio = week();
    studio.git(&["config", "grep.patternType", "fixed"]);
    studio.edit(MONDAY, "due 2026-05-11", "due 2026-05-12");
    assert_lacks(&studio.run(&["run", "update"]).err, &["warning"]);
    assert_has(&studio.read(FRIDAY), &["**fixed** jsonl:client/1"]);
}

#[test]
fn a_revert_that_conflicts_stops_passes_until_it_is_finished() {
    let studio = week();
    studio.ok(&["close", "client/2"]);
    let close = studio.head();
    studio.ok(&["note", "keep the gulls"]);
    assert_ne!(Ran::of(studio.sealed("git").current_dir(&studio.vault).args(["revert", "-n", &close])).status, 0);
    assert_has(&studio.fails(&["run", "update"]), &["revert is under way"]);
    studio.git(&["checkout", "--theirs", "."]);
    studio.git(&["commit", "-qam", &format!("Revert\n\nThis reverts commit {close}.")]);
    studio.ok(&["run", "update"]);
    assert_eq!(keys(&studio.list(&["open"])), ["1", "2"]);
    assert_once(&studio, &["keep the gulls"]);
}

#[test]
fn a_revert_of_the_last_pass_needs_no_message_and_any_other_is_reported() {
    let studio = week();
    studio.ok(&["close", "client/2"]);
    studio.git(&["revert", "-n", "HEAD"]);
    studio.git(&["commit", "-qm", "Undo the wrong close"]);
    studio.ok(&["run", "update"]);
    assert_eq!(keys(&studio.list(&["open"])), ["1", "2"]);

    studio.ok(&["close", "client/1"]);
    studio.git(&["checkout", "HEAD~", "--", FRIDAY]);
    assert_has(&studio.run(&["run", "update"]).err, &["was saved from a version without hand:", "restored"]);
}

fn add_notes_column(studio: &Studio, path: &str) {
    let with_cell = |line: &str| match line.strip_prefix("| ") {
        Some(row) if row.starts_with("State") => format!("{line} Notes |\n"),
        Some(row) if row.starts_with("---") => format!("{line} --- |\n"),
        Some(_) => format!("{line} base |\n"),
        None => format!("{line}\n"),
    };
    studio.write(path, studio.read(path).lines().map(with_cell).collect::<String>());
    studio.ok(&["run", "update"]);
}

#[test]
fn a_merge_keeps_both_copies_cells_in_one_row_each() {
    for resolution in RESOLUTIONS {
        let server = week();
        add_notes_column(&server, OPEN);
        let laptop = server.cloned();
        server.edit(OPEN, "client/1\") | base", "client/1\") | server");
        server.at("8 19:10").ok(&["run", "update"]);
        laptop.edit(OPEN, "client/1\") | base", "client/1\") | laptop");
        laptop.edit(OPEN, "client/2\") | base", "client/2\") | only laptop");
        laptop.at("8 19:20").ok(&["run", "update"]);
        merge(&server, &laptop, resolution);
        server.at("8 19:40").ok(&["run", "update"]);
        let open = server.read(OPEN);
        assert_has(line_with(&open, "client/1"), &["server", "laptop"]);
        assert_has(line_with(&open, "client/2"), &["only laptop"]);
        server.ok(&["check"]);
    }
}

#[test]
fn a_row_that_stays_for_its_note_no_longer_reads_as_open() {
    let studio = week();
    add_notes_column(&studio, OPEN);
    studio.ok(&["close", "client/2"]);
    let open = studio.read(OPEN);
    assert!(line_with(&open, "client/2").starts_with("| | ~~Harbor~~ | ~~request~~ |"), "{open}");
    assert!(line_with(&open, "client/2").ends_with("| base |"));
}

#[test]
fn a_pass_packs_the_repository_once_git_finds_it_untidy() {
    let studio = Studio::new();
    studio.at("4 18:30").ok(&["note", "We go with blue"]);
    for words in ["We go with red", "We go with green"] {
        studio.ok(&["note", words]);
        studio.git(&["repack", "-q", "-d"]);
    }
    studio.git(&["config", "gc.autoPackLimit", "1"]);
    studio.ok(&["note", "We go with grey"]);
    assert_has(&studio.git(&["count-objects", "-v"]), &["count: 0\n", "packs: 1\n"]);
}
