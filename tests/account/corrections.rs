use serde_json::json;

use super::review;
use crate::{
    problems::read_to,
    support::{Log, Studio, assert_has, assert_lacks, keys},
};

const DEADLINES: &str = "memory/harbor/deadlines.md";

fn stuck() -> Studio {
    read_to(
        13,
        "1 | 4 09:00 | client | jon  | - | deadline item=sc040 due=11           | Scene 040 by Monday
         2 | 4 10:00 | client | mara | - | request item=sc050 to=jon            | Could you send the label artwork?
         3 | 4 11:00 | client | jon  | 2 | commitment item=sc050 due=6          | I will send it on Wednesday
         4 | 7 09:00 | team   | tom  | - | blocker item=sc050 to=jon            | Stuck without the label artwork
         5 | 8 09:00 | client | mara | - | request item=sc050 to=jon repeats=2  | Any news?
         6 | 8 10:00 | team   | mara | - | request to=tom                       | Could you send the render list?
         7 | 13 10:00 | client | jon | - | delivery                             | Our new address",
    )
}

#[test]
fn one_close_ends_a_whole_matter() {
    let studio = stuck();
    assert_eq!(keys(&studio.list(&["open", "--person", "Jon Reyes"])), ["2", "3", "4"]);
    assert_has(&studio.fails(&["open", "--person", "Jan"]), &["nobody is called `Jan`"]);
    studio.ok(&["close", "client/5"]);
    assert_eq!(keys(&studio.list(&["open"])), ["1", "6"]);
    studio.ok(&["undo"]);
    assert_eq!(keys(&studio.list(&["open"])), ["1", "2", "3", "4", "6"]);
    assert_has(&studio.fails(&["undo"]), &["nothing that was done by hand"]);
}

#[test]
fn a_close_claims_only_the_day_and_the_outcome_that_it_is_given() {
    let studio = stuck();
    for (options, state, late) in [
        (&[][..], "done, day not known", "Scene 040 was due Mon 11 May, and the day"),
        (&["--on", "2026-05-08"], "| ✅ met |", "see the dates"),
        (&["--on", "tuesday", "--as", "met"], "met, 1 day late", "Scene 040 was delivered on Tue 12 May"),
        (&["--as", "dropped"], "| dropped |", "see the dates"),
    ] {
        studio.ok(&[&["close", "client/1"], options].concat());
        assert_has(&studio.read(DEADLINES), &[state]);
        assert_has(&review(&studio, "harbor", "client"), &[&format!("**Late or moved:** {late}")]);
    }
    assert_has(&studio.fails(&["close", "client/2", "--on", "2026-05-20"]), &["has not come yet"]);
    assert_has(&studio.fails(&["close", "client/2", "--on", "2026-05-01"]), &["began on 2026-05-04"]);
}

#[test]
fn a_move_into_the_past_asks_first_and_undoing_it_leaves_no_mark() {
    let studio = stuck();
    let (tracker, head) = (studio.read(DEADLINES), studio.head());
    let move_it = ["fix", "client/1", "--due", "2026-05-06", "--moved"];
    assert_has(&studio.fails(&move_it), &["2026-05-06 has passed", "--yes"]);
    assert_eq!(studio.head(), head);
    studio.ok(&[&move_it[..], &["--yes"]].concat());
    assert_has(&studio.section(13, 2), &["about Scene 040 · from 2026-05-11 · to 2026-05-06"]);
    studio.ok(&["undo"]);
    assert_eq!(studio.read(DEADLINES), tracker);
    assert_has(&studio.section(13, 2), &["**undone**", "moved Scene 040, 2026-05-06 back to 2026-05-11"]);
    assert_lacks(&review(&studio, "harbor", "client"), &["6 May →", "→ 6 May"]);
    assert_eq!(studio.ok(&["check"]), "No faults.\n");
}

#[test]
fn a_fix_takes_any_mix_of_options_and_one_link_at_a_time() {
    let studio = stuck();
    let before = studio.entry("7");
    studio.ok(&["fix", "client/7", "--add-closes", "client/2", "--stage", "final", "--sure"]);
    studio.ok(&["fix", "client/7", "--add-closes", "team/4,team/6"]);
    studio.ok(&["fix", "client/7", "--remove-closes", "team/6", "--item", "sc050"]);
    assert_eq!(studio.entry("7")["closes"], json!(["jsonl:client/2", "jsonl:team/4"]));
    assert_has(&studio.fails(&["undo", "hand:2026-05-13/1"]), &["undo that first"]);
    for _ in 0..3 {
        studio.ok(&["undo", "client/7"]);
    }
    assert_eq!((studio.entry("7"), studio.cloned().entry("7")), (before.clone(), before));
}

#[test]
fn a_strike_is_undone_from_the_archive() {
    let studio = stuck();
    let before = studio.list(&["entries"]);
    studio.ok(&["fix", "team/6", "--strike"]);
    assert_has(&studio.cloned().fails(&["undo"]), &["the archive does not have", "git revert"]);
    studio.ok(&["undo"]);
    assert_eq!(studio.list(&["entries"]), before);
}

#[test]
fn undoing_a_tick_unticks_the_task() {
    let studio = stuck();
    studio.at("14 08:30").ok(&["run", "morning"]);
    studio.edit("memory/2026-05-14.md", "- [ ] Harbor: deliver", "- [x] Harbor: deliver");
    studio.ok(&["run", "update"]);
    assert_has(&studio.read(DEADLINES), &["done, day not known"]);
    studio.ok(&["undo"]);
    assert_eq!(studio.json(&["run", "update"])["hand_edits"], 0);
    assert_lacks(&studio.section(14, 1), &["[x]"]);
    assert_has(&studio.read(DEADLINES), &["missed by"]);
    assert_has(&studio.fails(&["fix", "client/3", "--add-closes", "team/6"]), &["came after"]);
}

#[test]
fn a_promise_that_is_moved_keeps_its_first_date() {
    let studio = Studio::new();
    let promise = "1 | 4 09:00 | client | mara | - | commitment item=sc040 due=8 | You will have scene 040 on Friday";
    studio.at("7 18:30").import(&Log::parse(promise));
    studio.ok(&["fix", "client/1", "--due", "2026-05-13", "--moved"]);
    for audience in ["internal", "client"] {
        assert_has(&super::review(&studio, "harbor", audience), &["Scene 040, 8 May → 13 May"]);
    }
}

#[test]
fn a_message_that_is_of_no_kind_after_all_closes_nothing() {
    let studio = Studio::new();
    studio.at("5 18:30").import(&Log::parse(
        "1 | 4 09:00 | client | mara | - | request to=jon    | Could you send the logo?
         2 | 5 09:00 | client | jon  | - | delivery closes=1 | Here is our new address",
    ));
    studio.ok(&["fix", "client/2", "--kinds", "none"]);
    assert_eq!(keys(&studio.list(&["open"])), ["1"]);
}

#[test]
fn a_fix_makes_no_deadline_without_a_date() {
    let studio = stuck();
    studio.ok(&["close", "client/2"]);
    assert_has(&studio.fails(&["fix", "client/2", "--kinds", "deadline"]), &["a deadline needs a date"]);
    assert_lacks(&studio.read("memory/harbor/videos.md"), &["delivered"]);
    studio.ok(&["fix", "team/6", "--kinds", "deadline,deadline", "--due", "friday"]);
    assert_eq!(studio.entry("6")["kinds"], json!(["deadline"]));
}

#[test]
fn a_secret_in_a_notes_title_is_masked() {
    let (studio, key) = (stuck(), format!("sk-ant-{}", "k3".repeat(20)));
    studio.ok(&["note", "The new key", "--title", &key]);
    assert_has(&studio.section(13, 2), &["title (masked)"]);
}

#[test]
fn closing_what_the_client_owed_by_a_date_delivers_no_item() {
    let studio = Studio::new();
    let ask =
        "1 | 4 09:00 | client | mara | - | request deadline item=sc040 due=8 to=jon | We need your logo by Friday";
    studio.at("5 18:30").import(&Log::parse(ask));
    studio.ok(&["close", "client/1"]);
    assert_eq!(studio.json(&["incident", "harbor"])["items"][0]["state"], "in progress");
}

#[test]
fn a_fix_names_the_extra_that_it_changes_and_is_undone_by_the_same_id() {
    let studio = Studio::new();
    studio.at("5 18:30").import(&Log::parse(
        "1 | 4 09:00 | client | jon  | - | scope | Could you also make a poster?
         2 | 4 09:10 | client | mara | 1 | scope | A poster is not in the quote",
    ));
    assert_has(&studio.ok(&["fix", "client/2", "--state", "absorbed"]), &["the extra “poster” is absorbed"]);
    studio.ok(&["undo", "client/2"]);
    assert_eq!(studio.json(&["incident", "harbor"])["extras"][0]["state"], "asked");
}

#[test]
fn a_clients_copy_takes_a_new_title_only_from_the_messages_own_words() {
    let studio = Studio::new();
    let ask = "1 | 4 09:00 | client | mara | - | request to=jon | Could you send the folder with the price list?";
    studio.at("5 18:30").import(&Log::parse(ask));
    studio.ok(&["fix", "client/1", "--title", "price list"]);
    assert_has(&review(&studio, "harbor", "client"), &["owes the price list"]);
    studio.ok(&["fix", "client/1", "--title", "usual muddle"]);
    assert_lacks(&review(&studio, "harbor", "client"), &["muddle", "owes the folder"]);
}

#[test]
fn a_yes_that_is_linked_to_its_extra_by_hand_dates_from_the_message() {
    let studio = Studio::new();
    studio.at("8 18:30").import(&Log::parse(
        "1 | 4 09:00 | client | mara | - | scope | A poster would be €300 on top
         2 | 5 09:00 | client | jon  | - | -     | Grand",
    ));
    studio.ok(&["fix", "client/1", "--state", "approved"]);
    studio.ok(&["fix", "client/2", "--kinds", "decision", "--extras", "client/1", "--state", "approved"]);
    assert_eq!(studio.json(&["incident", "harbor"])["extras"][0]["since"], "2026-05-05");
}

#[test]
fn closing_a_question_leaves_the_promise_that_answered_it() {
    let studio = Studio::new();
    studio.at("5 18:30").import(&Log::parse(
        "1 | 4 09:00 | client | jon  | - | request to=mara   | Are we all right for the launch?
         2 | 4 09:10 | client | mara | 1 | commitment due=20 | Yes, the printed banners reach you on the 20th",
    ));
    studio.ok(&["close", "client/1"]);
    assert_eq!(keys(&studio.list(&["open"])), ["2"]);
}
