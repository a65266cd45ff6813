//! Whether a brief has the note that a task needs among its first five, out of 310.

use super::memory;
use crate::support::{Studio, provided};

fn rows<const N: usize>(table: &str) -> impl Iterator<Item = [&str; N]> {
    let rows = table.lines().filter(|line| !line.starts_with('#'));
    rows.map(|line| line.split('|').map(str::trim).collect::<Vec<_>>().try_into().unwrap())
}

fn shop() -> Studio {
    let studio = memory();
    for (nth, [name, kind, summary, body, tags]) in rows(include_str!("notes.txt")).enumerate() {
        let (pair, body) = match body.split_once(" = ").filter(|_| kind == "finding") {
            Some((key, value)) => (format!("key: {key}\nvalue: {value:?}\n"), ""),
            None => (String::new(), body),
        };
        let created = format!("2026-05-01T{:02}:{:02}:00Z", nth / 60, nth % 60);
        let text =
            format!("---\ntype: {kind}\nsummary: {summary:?}\ntags: [{tags}]\n{pair}created: {created}\n---\n{body}\n");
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

/// `variable` names the model's folder.
fn finds_the_needed_note_and_none_for_a_strange_task(variable: &str) {
    let Some(model) = provided(variable) else { return };
    let studio = shop();
    studio.set_env("DAYBOOK_MODEL", &model);
    assert!(score(&studio) >= 24);
    assert!(studio.ok(&["agent", "brief", "write a haiku about zeppelins"]).contains("none is on your topic"));
}

#[test]
fn the_model_finds_the_needed_note_and_none_for_a_strange_task() {
    finds_the_needed_note_and_none_for_a_strange_task("DAYBOOK_TEST_MODEL");
}

#[test]
fn the_large_model_does_so_too() {
    finds_the_needed_note_and_none_for_a_strange_task("DAYBOOK_TEST_LARGE_MODEL");
}

#[test]
fn the_built_in_word_vectors_find_most_needed_notes() {
    assert!(score(&shop()) >= 19);
}

#[test]
fn notes_on_different_things_do_not_clash() {
    let doubts = shop().list(&["agent", "sleep"]);
    let clashes: Vec<_> =
        doubts.iter().filter(|it| it["kind"] == "contradiction" || it["kind"] == "duplicate").collect();
    assert!(clashes.is_empty(), "{clashes:#?}");
}
