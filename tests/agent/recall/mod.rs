//! Whether a brief has the note that a task needs among its first five, out of 310.

use super::memory;
use crate::support::{Studio, provided};

fn rows<const N: usize>(table: &str) -> impl Iterator<Item = [&str; N]> {
    let rows = table.lines().filter(|line| !line.starts_with('#'));
    rows.map(|line| line.split('|').map(str::trim).collect::<Vec<_>>().try_into().unwrap())
}

fn shop(says_when: bool) -> Studio {
    let studio = memory();
    for (nth, [name, kind, summary, body, tags, when]) in rows(include_str!("notes.txt")).enumerate() {
        let (pair, body) = match body.split_once(" = ").filter(|_| kind == "finding") {
            Some((key, value)) => (format!("key: {key}\nvalue: {value:?}\n"), ""),
            None => (String::new(), body),
        };
        let when = if says_when { format!("when: {when:?}\n") } else { String::new() };
        let created = format!("2026-05-01T{:02}:{:02}:00Z", nth / 60, nth % 60);
        let text = format!(
            "---\ntype: {kind}\nsummary: {summary:?}\ntags: [{tags}]\n{when}{pair}created: {created}\n---\n{body}\n"
        );
        studio.write(&format!("agent-memory/{name}.md"), text);
    }
    studio
}

fn score(studio: &Studio) -> usize {
    let is_found = |[name, task]: &[&str; 2]| {
        let brief = studio.json(&["agent", "brief", task]);
        brief["notes"].as_array().unwrap().iter().take(5).any(|path| *path == format!("agent-memory/{name}.md"))
    };
    let found = rows(include_str!("tasks.txt")).filter(is_found).count();
    println!("the needed note is among the first five for {found} tasks of 30");
    found
}

#[test]
fn the_built_in_word_vectors_find_the_needed_note() {
    assert!(score(&shop(true)) >= 26);
}

#[test]
fn the_built_in_word_vectors_find_most_notes_that_do_not_say_when() {
    assert!(score(&shop(false)) >= 19);
}

#[test]
fn the_model_finds_the_needed_note_and_none_for_a_strange_task() {
    let Some(model) = provided("DAYBOOK_TEST_MODEL") else { return };
    for (says_when, least) in [(true, 26), (false, 24)] {
        let studio = shop(says_when);
        studio.set_env("DAYBOOK_MODEL", &model);
        assert!(score(&studio) >= least);
        assert!(studio.ok(&["agent", "brief", "write a haiku about zeppelins"]).contains("none is on your topic"));
    }
}

#[test]
fn notes_on_different_things_do_not_clash() {
    let doubts = shop(true).list(&["agent", "sleep"]);
    let clashes: Vec<_> =
        doubts.iter().filter(|it| it["kind"] == "contradiction" || it["kind"] == "duplicate").collect();
    assert!(clashes.is_empty(), "{clashes:#?}");
}
