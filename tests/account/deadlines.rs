use std::fs;

use serde_json::{Value, json};

use super::{DEADLINES, case, case_under, review};
use crate::{
    problems::read_to,
    support::{Log, Studio, assert_has, assert_lacks, keys, line_with},
};

#[test]
fn the_clients_file_does_not_meet_the_studios_deadline() {
    let studio = case("client-file-meets-our-deadline");
    assert_has(&studio.read(DEADLINES), &["missed by 1 day"]);
    assert_has(&studio.ok(&["update", "p"]), &["Robot is 1 day late"]);
    assert_has(&review(&studio, "p", "client"), &["It waited on Gull Games for at least 8 days"]);
}

#[test]
fn a_draft_does_not_meet_it() {
    let log = "1 | 4 09:00  | client | jon  | - | - | I need the finished boat by Thursday.
               2 | 5 10:00  | client | mara | - | - | Draft boat attached, final to follow. [file: boat_draft.png]
               3 | 8 18:30  | client | jon  | - | - | Have a good weekend";
    let studio = Studio::new();
    studio.at("8 19:00").import(&Log::parse(log).unlabelled());
    assert_eq!(studio.entry("2")["stage"], "draft");
    assert_has(&studio.read("memory/harbor/deadlines.md"), &["missed by 1 day"]);
}

#[test]
fn links_through_an_internal_chat_hold_in_the_clients_copy() {
    let studio = case("client-copy-loses-internal-link");
    let (ours, theirs) = (review(&studio, "p", "internal"), review(&studio, "p", "client"));
    for copy in [&ours, &theirs] {
        assert_has(
            copy,
            &[
                "Tower was delivered on Fri 15 May, 7 days after its first date",
                "**Still owed:** no open request or promise",
            ],
        );
    }
    assert_has(line_with(&theirs, "| Ana Petrov | Tower:"), &["11 May (5 days)", "client/5"]);
    assert_lacks(&theirs, &["team/", "Map works", " 5 May"]);
    assert_lacks(&studio.ok(&["update", "p"]), &["map", "late"]);
}

#[test]
fn approved_work_was_delivered_and_its_thread_is_still_listed() {
    let studio = case("close-dates-the-delivery-today");
    assert_has(&studio.read(DEADLINES), &["| ✅ met |"]);
    let open = studio.list(&["open"]);
    assert_eq!((keys(&open), &open[0]["state"]), (vec!["1"], &json!("settled")));
    studio.ok(&["close", "client/1", "it was delivered on 6 May"]);
    assert_has(&studio.read(DEADLINES), &["| ✅ met |"]);
    assert_has(&review(&studio, "p", "client"), &["**Late or moved:** no deadline"]);
    assert_eq!(studio.list(&["open"]).len(), 0);
}

#[test]
fn a_date_moves_by_a_count() {
    assert_has(&case("date-moved-by-a-count").read(DEADLINES), &["| 2026-06-11 |", "12 Jun → 11 Jun"]);
}

#[test]
fn dates_for_different_things_are_different_deadlines_with_no_items_listed() {
    let studio = case_under("no-items-dates-chain", |settings| {
        settings
            .lines()
            .filter(|line| !line.contains("items:") && !line.contains("type: "))
            .collect::<Vec<_>>()
            .join("\n")
    });
    let next = ["Fri 8 May: poster", "Fri 15 May: radio spot", "Mon 25 May: brochure"];
    assert_has(&studio.ok(&["update", "p"]), &next);
    assert_eq!(studio.read(DEADLINES).matches('→').count(), 1);
}

#[test]
fn a_doubtful_move_keeps_the_old_date_and_asks() {
    let studio = read_to(
        12,
        "1 | 4 09:00 | client | jon | - | deadline item=boat due=11          | The boat by the 11th
         2 | 7 09:00 | client | jon | - | deadline item=boat due=20 closes=1 | Or the 20th, perhaps",
    );
    studio.edit("memory/2026-05-07.md", " · given · jsonl:client/2", " · unsure · jsonl:client/2");
    let journal = studio.read("memory/2026-05-07.md");
    let guessed = Studio::new();
    for day in ["04", "12"] {
        guessed.write(&format!("memory/2026-05-{day}.md"), studio.read(&format!("memory/2026-05-{day}.md")));
    }
    guessed.write("memory/2026-05-07.md", journal);
    guessed.at("12 19:00").import(&Log::parse("9 | 12 18:40 | client | jon | - | - | bye"));
    let problems = guessed.list(&["problems"]);
    assert_eq!(
        json!([problems[0]["kind"], problems[0]["due"], problems[1]["sure"]]),
        json!(["missed", "2026-05-11", false])
    );
    assert_has(&guessed.section(12, 4), &["### Questions for you\n\n- **Question**", "from Mon 11 May to Wed 20 May?"]);
    assert_lacks(&guessed.ok(&["update", "harbor"]), &["late"]);
    guessed.ok(&["fix", "client/2", "--sure"]);
    assert_eq!(guessed.list(&["problems"]).len(), 0);
}

#[test]
fn a_vendors_item_can_be_finished() {
    assert_has(&case("vendor-item-never-finishes").read("memory/p/models.md"), &["| Boat | approved |"]);
}

#[test]
fn an_acknowledged_brief_is_work_in_hand() {
    let studio = case("brief-is-unanswered");
    assert_eq!(studio.list(&["problems"]).len(), 0);
    assert_eq!(studio.json(&["incident", "p"])["waiting_days"]["studio"], 0);
}

#[test]
fn a_task_is_something_to_do_and_is_ticked_once_done() {
    assert_has(&case("promise-is-kept").section(5, 5), &["check on what Ivo Marek promised for Wed 6 May"]);
    let studio = read_to(7, "1 | 4 09:00 | team | tom | - | request to=mara | Could you send the budget sheet?");
    studio.at("8 08:30").ok(&["run", "morning"]);
    assert_has(&studio.section(8, 1), &["- [ ] Harbor: answer Tom Novak about the budget sheet"]);
    studio.at("8 12:00").import(&Log::parse("2 | 8 11:00 | team | mara | - | delivery closes=team/1 | Here"));
    assert_has(&studio.section(8, 1), &["- [x] Harbor: answer Tom Novak"]);
    assert_eq!(studio.json(&["run", "update"])["hand_edits"], 0);
}

/// The demo's messages without their labels, from the chats that `is_wanted` picks.
fn demo_as_read(is_wanted: impl Fn(&str) -> bool) -> Studio {
    let demo = Studio::bare();
    demo.ok(&["demo"]);
    let studio = Studio::with_settings(&demo.read("daybook.yaml"));
    let line = |message: Value| {
        let key = |id: &Value| id.as_str().map(|id| id.rsplit('/').next().unwrap().to_owned());
        let (id, reply_to) = (key(&message["id"]), key(&message["reply_to"]));
        let [chat, author, at, text, files] = ["chat", "author", "at", "text", "files"].map(|field| &message[field]);
        let line = json!({"id": id, "chat": chat, "author": author, "at": at, "text": text, "files": files, "reply_to": reply_to});
        is_wanted(chat.as_str().unwrap()).then(|| format!("{line}\n"))
    };
    let log: String = demo.list(&["messages"]).into_iter().filter_map(line).collect();
    studio.at("20 12:00").ok(&["import", &studio.export("log.jsonl", log)]);
    studio
}

#[test]
fn the_demos_shot_is_late_in_every_view_whatever_else_is_imported() {
    let (alone, all) = (demo_as_read(|chat| !chat.starts_with("lamp")), demo_as_read(|_| true));
    let views = |studio: &Studio| {
        let calendar = fs::read_to_string(studio.ok(&["export", "harbor", "--format", "ics"]).trim()).unwrap();
        let (problems, update) = (studio.ok(&["problems", "--project", "harbor"]), studio.ok(&["update", "harbor"]));
        let tracker = studio.read("memory/harbor/deadlines.md").split_once("\n# ").unwrap().1.to_owned();
        [problems, tracker, calendar, update, review(studio, "harbor", "client")]
    };
    let [problems, tracker, calendar, update, theirs] = views(&all);
    assert_has(&problems, &["**Missed** · Harbor spot: Scene 040"]);
    assert_has(line_with(&tracker, "| 2026-05-19 | Scene 040"), &["missed by 1 day"]);
    assert_has(&calendar, &["Scene 040 (missed)"]);
    assert_has(&update, &["Scene 040 is 1 day late"]);
    assert_lacks(update.split("What we need").nth(1).unwrap(), &["Music"]);
    assert_has(line_with(&theirs, "Scene 040 was due"), &["19 May"]);
    assert_eq!(views(&alone), [problems, tracker, calendar, update, theirs]);
}

#[test]
fn the_update_calls_a_draft_a_draft_and_gives_the_date_that_was_promised() {
    let studio = read_to(
        12,
        "1 | 4 09:00  | client | jon  | - | deadline item=boat due=11   | The finished boat by Monday
         2 | 6 09:00  | client | mara | - | delivery item=boat          | A rough draft [file: boat.png]
         3 | 7 09:00  | client | jon  | - | approval item=boat          | The draft is approved, carry on
         4 | 12 09:00 | client | mara | - | commitment item=boat due=14 | You will have it on Thursday",
    );
    let lines =
        ["Boat (boat.png) (a draft)", "Boat (at that stage)", "Boat is 2 days late", "promised it for Thu 14 May"];
    studio.at("13 07:00").import(&Log::parse("5 | 13 06:00 | client | jon | - | - | hi"));
    assert_has(&studio.ok(&["update", "harbor"]), &lines);
}

#[test]
fn an_approval_of_the_final_is_not_one_of_a_step() {
    let studio = read_to(
        7,
        "1 | 6 09:00 | client | mara | - | delivery item=boat | The finished boat [file: boat.png]
         2 | 7 09:00 | client | jon  | - | approval item=boat | Approved, your best work so far",
    );
    let update = studio.ok(&["update", "harbor"]);
    assert_has(&update, &["by Jon Reyes: Boat\n"]);
}

#[test]
fn a_review_never_reads_as_if_nothing_were_late_when_something_may_be() {
    let promised = Studio::new();
    promised.at("11 18:30").import(&Log::parse(
        "1 | 4 09:00 | client | mara | - | request to=jon   | Could you send the logo?
         2 | 4 09:10 | client | jon  | 1 | commitment due=6 | By Wednesday
         3 | 11 09:00 | client | jon | - | - | Good morning",
    ));
    assert_has(&review(&promised, "harbor", "client"), &["moved:** see the dates", "promised for Wed 6 May"]);

    let unread = Studio::new();
    unread.at("7 09:00").import(&Log::parse(
        "1 | 4 09:00 | client | jon | - | deadline item=sc040 due=6 | We need scene 040 on Wednesday
         2 | 6 11:00 | client | jon | - | - | Good morning",
    ));
    assert_has(&review(&unread, "harbor", "client"), &["Scene 040 was due Wed 6 May, and no delivery has been seen"]);
}
