//! What the built-in reader makes of briefs, verdicts, replies and other languages, and what corrections teach it.

use serde_json::json;

use super::{CASES, case};
use crate::support::{Log, Studio, assert_has, assert_lacks, keys};

#[test]
fn a_brief_with_a_file_asks_for_its_item() {
    let studio = case("brief-is-a-delivery");
    for key in ["1", "2"] {
        assert_eq!(studio.entry(key)["kinds"], json!(["request"]));
    }
}

#[test]
fn a_wish_to_keep_it_all_is_an_approval() {
    let studio = case("keep-it-is-a-revision");
    for key in ["2", "5"] {
        assert_eq!(studio.entry(key)["kinds"], json!(["approval"]));
    }
}

#[test]
fn a_question_that_was_answered_in_minutes_is_not_chased() {
    assert_lacks(&case("answered-question-stays-open").section(12, 4), &["making tomorrow"]);
}

#[test]
fn whoever_replied_to_a_request_that_names_nobody_owes_it() {
    let open = case("wrong-person-to-chase").list(&["open"]);
    let sketch = open.iter().find(|thread| thread["id"] == "jsonl:client/6").unwrap();
    assert_eq!(sketch["to"], "zoe");
}

#[test]
fn each_shot_has_a_blocker_of_its_own() {
    let studio = Studio::with_settings("timezone: UTC\nprojects: [{id: harbor}]\nchats: [{id: team, project: harbor}]");
    studio.at("11 18:30").import(&Log::parse(
        "1 | 11 09:00 | team | ana | - | ? | SH010 blocked on plates
         2 | 11 09:10 | team | ben | - | ? | SH020 blocked on rig",
    ));
    assert_has(&studio.section(11, 4), &["work on sh010 stopped", "work on sh020 stopped"]);
    studio.at("12 18:30").import(&Log::parse("3 | 12 09:00 | team | ana | - | ? | SH010 plates arrived"));
    assert_eq!(keys(&studio.list(&["open"])), ["2"]);
}

#[test]
fn a_project_with_messages_that_were_not_understood_is_not_on_track() {
    for (name, day) in [("russian", 11), ("spanish-tags", 11), ("mixed-languages", 7)] {
        assert_lacks(&case(name).section(day, 3), &["on track", "nothing open"]);
    }
    let mixed = case("mixed-languages");
    assert_has(&mixed.read("memory/2026-05-05.md"), &["2 messages not read"]);
    assert_has(&mixed.read("memory/2026-05-07.md"), &["3 recent messages were not understood"]);
    assert_eq!(case("spanish-tags").entry("4")["due"], "2026-05-08");
}

#[test]
fn chats_that_share_a_projects_name_are_one_project() {
    let studio = Studio::bare();
    studio.at("4 18:30").ok(&["import", &format!("{CASES}/cold-channel-names.jsonl")]);
    let settings = studio.read("daybook.yaml");
    assert_eq!(settings.matches("project: pier").count(), 2, "{settings}");
    assert_has(&settings, &["audience: client"]);
}

#[test]
fn a_correction_teaches_later_messages_in_like_words() {
    let studio = Studio::new();
    studio.at("4 18:30").import(&Log::parse(
        "1 | 4 09:00 | team   | tom  | - | ? | Mara, can you order the pizza for Friday?
         2 | 4 10:00 | client | mara | - | ? | Here is the old tub for your review [file: tub_v1.fbx]",
    ));
    studio.ok(&["fix", "team/1", "--strike"]);
    studio.ok(&["fix", "client/2", "--item", "sc050"]);
    studio.at("11 18:30").import(&Log::parse(
        "3 | 11 09:00 | team   | tom | - | ? | Mara, could you order pizza for Thursday?
         4 | 11 09:30 | team   | tom | - | ? | Mara, can you order the textures for Friday?
         5 | 11 09:40 | client | jon | - | ? | Scene 040 is approved
         6 | 11 10:00 | client | jon | - | ? | Please make the old tub darker",
    ));
    assert_eq!(keys(&studio.list(&["entries"])), ["2", "4", "5", "6"]);
    assert_eq!(studio.entry("6")["item"], "sc050");
}
