//! Formatters, editors and slips of the hand do not shrink or change the record.

use crate::{
    passes::{month, northlight, week},
    support::{Log, Ran, Studio, assert_has, assert_lacks, keys, line_with, provided},
};

const MONDAY: &str = "memory/2026-05-04.md";
const FRIDAY: &str = "memory/2026-05-08.md";
const DEADLINES: &str = "memory/harbor/deadlines.md";

const AWKWARD: &str = r#"
    a | 29 09:00 | harbor-client | jon | - | request | see https://drop.example/a_b_/c?x=1&y=2 or mail jon@tern.example - it's "urgent"...
    b | 29 09:01 | harbor-client | jon | - | decision | 1. use *stars*, _bars_, `ticks`, <b>tags</b> + #2 [x] ~5% ^up"#;

/// A list item as a formatter with other tastes would leave it.
pub fn reformatted(line: &str, width: usize) -> String {
    let Some(item) = line.strip_prefix("- ") else { return line.to_owned() };
    let mut lines = vec!["*".to_owned()];
    for word in item.replace('\'', "’").split_whitespace() {
        if lines.last().is_some_and(|last| last.len() + word.len() > width) {
            lines.push(" ".to_owned());
        }
        lines.last_mut().unwrap().extend([" ", word]);
    }
    lines.join("\n") + "\n"
}

fn rewrite(studio: &Studio, path: &str, change: impl Fn(&str) -> String) {
    studio.write(path, studio.read(path).split_inclusive('\n').map(change).collect::<String>());
}

fn memory(studio: &Studio) -> Vec<(String, String)> {
    studio.files().into_iter().filter(|(path, _)| path.starts_with("memory/")).collect()
}

/// The formatter must change many files, and the next pass must find no edit in them.
fn assert_no_edit(format: impl Fn(&Studio)) {
    let studio = northlight();
    studio.import(&month());
    studio.import(&Log::parse(AWKWARD));
    studio.ok(&["run", "update"]);
    let (entries, files) = (studio.list(&["entries"]), memory(&studio));
    format(&studio);
    assert!(memory(&studio).iter().zip(&files).filter(|(now, before)| now != before).count() > 10);
    assert_eq!(studio.list(&["entries"]).len(), entries.len());

    let ran = studio.run(&["run", "update"]);
    assert_eq!((ran.status, ran.err.as_str()), (0, ""));
    assert_eq!(studio.list(&["entries"]), entries);
    for (path, text) in memory(&studio) {
        assert!(!text.contains("\ntyped:") && !text.contains("### By hand"), "{path}:\n{text}");
    }
}

fn run_formatter(name: &str, words: &[&str]) {
    let Some(folder) = provided("DAYBOOK_TEST_FORMATTERS") else { return };
    assert_no_edit(|studio| {
        let rules = r#"{"ul-style": {"style": "plus"}, "strong-style": {"style": "underscore"}}"#;
        studio.write(".markdownlint.json", rules);
        let ran = Ran::of(studio.sealed(&format!("{folder}/{name}")).current_dir(&studio.vault).args(words));
        assert!(ran.status < 2, "{}", ran.err);
    });
}

#[test]
fn prettier_makes_no_edit() {
    run_formatter("prettier", &["--write", "--prose-wrap", "always", "--single-quote", "memory"]);
}

#[test]
fn markdownlint_makes_no_edit() {
    run_formatter("markdownlint-cli2", &["--fix", "memory/**/*.md"]);
}

#[test]
fn wrapping_bullets_and_typography_make_no_edit() {
    assert_no_edit(|studio| {
        for (path, _) in memory(studio) {
            rewrite(studio, &path, |line| match line.contains("read to") {
                true => line.to_owned(),
                false => reformatted(&line.replace(['“', '”'], "\"").replace("...", "…"), 60),
            });
        }
    });
}

#[test]
fn an_edit_and_a_note_are_found_in_a_wrapped_file() {
    let studio = week();
    studio.edit(MONDAY, "due 2026-05-11", "due 2026-05-12");
    studio.edit(MONDAY, "jsonl:client/2\n", "jsonl:client/2 ask again at noon\n");
    rewrite(&studio, MONDAY, |line| reformatted(line, 50));
    assert_eq!(studio.run(&["run", "update"]).err, "");
    assert_eq!(keys(&studio.list(&["entries"])), ["1", "2", "3"]);
    assert_has(
        line_with(&studio.read(FRIDAY), "**fixed**"),
        &["client/1 · about Scene 040 · due “2026-05-11” → “2026-05-12” · by"],
    );
    assert_has(&studio.read(MONDAY), &["jsonl:client/2\n  ask again at noon\n"]);
}

#[test]
fn a_block_id_stays_on_its_entry() {
    let studio = week();
    studio.edit(MONDAY, "· jsonl:client/1\n", "· jsonl:client/1 ^a1b2c3\n");
    assert_eq!(keys(&studio.list(&["entries"])), ["1", "2", "3"]);
    assert_eq!(studio.run(&["run", "update"]).err, "");
    studio.ok(&["fix", "client/1", "--due", "2026-05-12"]);
    studio.ok(&["rebuild", "--reread"]);
    let journal = studio.read(MONDAY);
    assert!(line_with(&journal, "**deadline**").ends_with("due 2026-05-12 · given · jsonl:client/1 ^a1b2c3"));
    studio.ok(&["check"]);
}

#[test]
fn many_deletions_at_once_are_held_back() {
    let studio = Studio::new();
    let lines = (1..=6).map(|n| format!("{n} | 4 09:0{n} | client | jon | - | request | thing {n}\n"));
    studio.at("4 19:00").import(&Log::parse(&lines.collect::<String>()));
    for path in [MONDAY, "memory/_all/open.md"] {
        rewrite(&studio, path, |line| if line.contains("“thing") { String::new() } else { line.to_owned() });
        let ran = studio.run(&["run", "update"]);
        assert_eq!(ran.status, 3);
        assert_has(&ran.err, &[path, "6 entries", "accident"]);
        assert_eq!(studio.list(&["open"]).len(), 6);
        assert_has(&studio.read(path), &["“thing 6”"]);
    }
    rewrite(&studio, MONDAY, |line| match line.strip_prefix("- 09:") {
        Some(rest) => format!("- ~~09:{}~~\n", rest.trim_end()),
        None => line.to_owned(),
    });
    studio.ok(&["run", "update"]);
    assert_eq!(studio.list(&["entries"]).len(), 0);
}

#[test]
fn an_entry_stays_while_a_changed_line_has_its_id() {
    let studio = week();
    let line = line_with(&studio.read(MONDAY), "**deadline**").to_owned();
    studio.edit(MONDAY, &format!("{line}\n"), "");
    studio.write(FRIDAY, studio.read(FRIDAY) + &format!("\n> {line}\n"));
    studio.edit(MONDAY, "- 10:00 **request** Mara Ilic: “Could", "Could");
    assert_has(&studio.run(&["run", "update"]).err, &["jsonl:client/1 is restored", "jsonl:client/2 is restored"]);
    assert_eq!(keys(&studio.list(&["entries"])), ["1", "2", "3"]);
}

#[test]
fn a_value_that_is_struck_out_is_a_fix() {
    let studio = week();
    studio.edit(MONDAY, "due 2026-05-11", "due ~~2026-05-11~~ 2026-05-12");
    studio.edit(
        MONDAY,
        "“Could you send the plates?” · title plates · waits",
        "~~“Could you send the plates?”~~ · waits",
    );
    studio.ok(&["run", "update"]);
    assert_eq!(keys(&studio.list(&["entries"])), ["1", "3"]);
    assert_eq!(studio.entry("1")["due"], "2026-05-12");
}

/// The deadline's row and the warnings, after these words were typed as its State.
fn typed_as_state(words: &str) -> (String, String) {
    let studio = week();
    let row = line_with(&studio.read(DEADLINES), "jsonl:client/1").to_owned();
    studio.edit(DEADLINES, &row, &format!("| {words} |{}", row.splitn(3, '|').nth(2).unwrap()));
    let warnings = studio.run(&["run", "update"]).err;
    (line_with(&studio.read(DEADLINES), "jsonl:client/1").to_owned(), warnings)
}

#[test]
fn a_state_counts_only_if_the_whole_cell_says_it() {
    for words in ["signed off", "Done!", "✅", "delivered 7 May"] {
        assert_has(&typed_as_state(words).0, &["| ✅ met"]);
    }
    assert_has(&typed_as_state("called off").0, &["dropped"]);
    for words in ["almost done", "done by friday", "half sent", "will be delivered"] {
        let (row, warnings) = typed_as_state(words);
        assert!(row.starts_with(&format!("| {words} |")), "{row}");
        assert_lacks(&row, &["met"]);
        assert_has(&warnings, &["your `State` is kept"]);
    }
}

#[test]
fn a_typed_line_with_a_made_up_id_is_no_message() {
    let studio = week();
    let typed = "- 11:00 **approval** Jon Reyes: “padded the quote” · jsonl:client/999\n";
    studio.edit(MONDAY, "jsonl:client/2\n", &format!("jsonl:client/2\n{typed}"));
    studio.ok(&["run", "update"]);
    assert_eq!(studio.entry("999")["by"], "hand");
    assert_lacks(&studio.ok(&["update", "harbor"]), &["padded"]);
}
