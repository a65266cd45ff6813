//! `forget` reaches every copy, outlasts git, and deletes only what daybook wrote.

use serde_json::json;

use crate::{
    passes::{WEEK, week},
    support::{Log, Studio, assert_has, assert_lacks, keys},
};

const WORDS: &str = "boat is green";

#[track_caller]
fn assert_forgotten(studio: &Studio) {
    assert_eq!(studio.files_with(WORDS), [""; 0]);
    assert_lacks(&studio.run(&["show", "team/3"]).out, &[WORDS]);
    assert_lacks(&studio.run(&["search", "--mode", "exact", "green"]).out, &[WORDS]);
    studio.import(&Log::parse(WEEK));
    assert_eq!(keys(&studio.list(&["messages"])), ["1", "2", "4"]);
    assert_eq!(keys(&studio.list(&["entries"])), ["1", "2"]);
    assert_eq!(studio.ok(&["check"]), "No faults.\n");
}

#[test]
fn another_copy_forgets_at_its_next_pass_and_only_once() {
    let server = week();
    assert_has(&server.ok(&["search", "green"]), &[WORDS]);
    let review = server.json(&["incident", "harbor", "--format", "html"])["path"].as_str().unwrap().to_owned();
    let laptop = server.cloned();
    laptop.at("8 19:10").ok(&["forget", "team/3"]);
    server.git(&["pull", "-q", "--ff-only", laptop.vault.to_str().unwrap()]);

    assert_has(&server.at("8 19:20").run(&["run", "update"]).err, &["deleted", &review]);
    assert!(!server.vault.join(&review).exists());
    assert_forgotten(&server);

    server.ok(&["incident", "harbor", "--format", "html"]);
    assert_eq!(server.run(&["run", "update"]).err, "");
    assert!(server.vault.join(&review).exists());
}

#[test]
fn another_copy_forgets_the_messages_of_a_chat_that_were_no_entries() {
    let server = week();
    let laptop = server.cloned();
    laptop.ok(&["forget", "--chat", "team"]);
    server.git(&["pull", "-q", "--ff-only", laptop.vault.to_str().unwrap()]);
    server.ok(&["run", "update"]);
    assert_eq!(server.files_with("good weekend"), [""; 0]);
}

#[test]
fn neither_a_reset_nor_a_revert_brings_a_message_back() {
    for undo in [["reset", "--hard", "HEAD~"], ["revert", "--no-edit", "HEAD"]] {
        let studio = week();
        studio.at("8 19:10").ok(&["forget", "team/3"]);
        studio.git(&undo);
        assert_has(&studio.section(6, 2), &[WORDS]);
        studio.at("8 19:20").ok(&["run", "update"]);
        assert_forgotten(&studio);
        assert_forgotten(&studio.cloned());
    }
}

#[test]
fn a_new_note_is_not_taken_for_a_forgotten_one_that_a_reset_removed() {
    let studio = week();
    let before = studio.head();
    let id = studio.json(&["note", "--kinds", "decision", "A private matter"])["id"].as_str().unwrap().to_owned();
    studio.ok(&["forget", &id]);
    studio.git(&["reset", "--hard", &before]);
    studio.ok(&["note", "--kinds", "decision", "The sail is red"]);
    studio.ok(&["run", "update"]);
    assert_has(&studio.section(8, 2), &["The sail is red"]);
}

#[test]
fn only_the_exports_that_daybook_wrote_are_deleted_and_they_are_named() {
    let studio = week();
    let own = [("exports/budget.csv", "mine"), ("exports/may/chat.txt", "mine too"), ("exports/.gitignore", "*.zip")];
    own.iter().for_each(|(path, text)| studio.write(path, text));
    studio.ok(&["export", "harbor/deadlines"]);
    studio.ok(&["export", "harbor", "--format", "ics"]);
    assert_lacks(&studio.git(&["status", "--porcelain", "-uall"]), &["harbor-deadlines"]);
    studio.write("exports/harbor-deadlines.ics", "what I made of it");

    assert_has(&studio.ok(&["forget", "team/3"]), &["Deleted", "exports/harbor-deadlines.csv", "Look also in"]);
    assert!(!studio.vault.join("exports/harbor-deadlines.csv").exists());
    own.iter().for_each(|(path, text)| assert!(studio.read(path).starts_with(text)));
    assert_eq!(studio.read("exports/harbor-deadlines.ics"), "what I made of it");

    studio.ok(&["export", "harbor/deadlines"]);
    let forgotten = studio.json(&["forget", "team/4"]);
    assert_eq!(forgotten["deleted"], json!(["exports/harbor-deadlines.csv"]));
    assert_eq!(forgotten["remains_in"], json!(["exports"]));
}
