//! What the built-in reader makes of briefs, verdicts, replies and other languages, and what corrections teach it.

use serde_json::json;

use super::{CASES, case, review};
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

const PROMISE_AND_ASK: &str = "\
    1 | 4 09:00 | client | mara | - | commitment item=sc040 due=8 | You will have scene 040 on Friday
    2 | 7 09:00 | client | mara | - | request item=sc040 to=jon   | We lost a day. Could scene 040 move to 13 May?\n";

#[test]
fn a_yes_to_a_new_date_moves_what_was_promised() {
    let studio = Studio::new();
    studio
        .at("11 18:30")
        .import(&Log::parse(&format!("{PROMISE_AND_ASK} 3 | 7 09:20 | client | jon | - | ? | Sure, go for it")));
    assert_eq!(keys(&studio.list(&["open"])), ["3"]);
    assert_eq!(studio.entry("3")["due"], "2026-05-13");
    let review = review(&studio, "harbor", "client");
    assert_has(&review, &["Scene 040, 8 May → 13 May", "5 days after its first date"]);
}

#[test]
fn less_than_a_yes_from_whoever_was_asked_moves_no_date() {
    for (author, answer) in [
        ("jon", "Ok, let me ask my boss"),
        ("jon", "Sure, if nothing else slips"),
        ("tom", "Yes please"),
        ("jon", "No, I do not believe the 13th works"),
        ("jon", "Yeah, no"),
        ("jon", "Ok, I will get back to you"),
    ] {
        let studio = Studio::new();
        let log = format!("{PROMISE_AND_ASK} 3 | 7 09:20 | client | {author} | - | ? | {answer}");
        studio.at("7 18:30").import(&Log::parse(&log));
        assert!(studio.list(&["open"]).iter().all(|thread| thread["due"] != "2026-05-13"), "{answer}");
    }
}

#[test]
fn notes_that_name_a_part_are_a_round_on_the_work_that_was_shown() {
    let studio = Studio::new();
    studio.at("6 18:30").import(&Log::parse(
        "1 | 4 09:00 | client | mara | - | delivery item=sc040 | Scene 040 v1 is up https://example.com/v1
         2 | 5 09:00 | client | jon  | - | ? | Two notes from us: please make the boat bigger, and lose the gulls in v1
         3 | 6 09:00 | client | mara | - | ? | Here is v2, with a bigger boat https://example.com/v2",
    ));
    assert_eq!([&studio.entry("2")["item"], &studio.entry("3")["item"]], ["sc040"; 2]);
}

#[test]
fn a_task_quotes_the_promise_and_not_the_question_that_it_answered() {
    let studio = Studio::new();
    studio.at("4 18:30").import(&Log::parse(
        "1 | 4 09:00 | team | mara | - | request to=tom   | Tom, how is it going?
         2 | 4 09:10 | team | tom  | 1 | commitment due=5 | Nearly there, tomorrow",
    ));
    assert_has(&studio.section(4, 5), &["promised for Tue 5 May: “Nearly there, tomorrow”"]);
}

#[test]
fn a_week_and_a_half_is_not_five_weeks() {
    let studio = Studio::new();
    studio.at("4 18:30").import(&Log::parse(
        "1 | 4 09:00 | client | jon | - | deadline item=sc040 due=20 | Scene 040 is due on 20 May
         2 | 4 09:10 | client | jon | - | ? | The deadline moves: Scene 040 is due 1.5 weeks later",
    ));
    assert!(studio.list(&["entries"]).iter().all(|entry| entry["due"] != "2026-06-24"));
}

#[test]
fn a_move_that_names_both_dates_needs_no_earlier_deadline() {
    let studio = Studio::new();
    studio.at("7 18:30").import(&Log::parse(
        "1 | 7 09:00 | client | mara | - | ? | Our animator is off until the 12th. Could we push scene 040 from 13 May to 19 May?
         2 | 7 09:20 | client | jon  | - | ? | What a shame. The 19th works, we launch on the 28th",
    ));
    assert_eq!(keys(&studio.list(&["open"])), ["2"]);
    assert_has(
        &review(&studio, "harbor", "client"),
        &["13 May → 19 May.** Agreed by Jon Reyes", "In answer to Mara Ilic"],
    );
}

#[test]
fn a_price_that_names_its_extra_is_its_quote() {
    let studio = Studio::new();
    studio.at("6 18:30").import(&Log::parse(
        "1 | 4 09:00 | client | jon  | - | scope | Could you also make a French version?
         2 | 4 09:10 | client | mara | 1 | commitment due=6 | I will send you a price by Wednesday
         3 | 5 09:00 | client | mara | - | scope item=sc040 | That is a third round, but it is on the house
         4 | 6 09:00 | client | mara | - | ? | The French version comes to €900 with the voice",
    ));
    let extras = &studio.json(&["incident", "harbor"])["extras"];
    assert_eq!(
        [&extras[0]["state"], &extras[0]["amount"], &extras[1]["state"]],
        [&json!("quoted"), &json!(900), &json!("absorbed")]
    );
}

#[test]
fn a_stop_that_speaks_of_no_outsider_is_not_laid_at_the_clients_door() {
    let studio = Studio::new();
    studio.at("5 18:30").import(&Log::parse(
        "1 | 4 09:00 | client | mara | - | request to=jon | Jon, could you send the price list?
         2 | 5 09:00 | team   | tom  | - | ? | Scene 040 is stuck, the render licence ran out overnight",
    ));
    assert_ne!(studio.entry("2")["to"], "jon");
}

#[test]
fn a_yes_straight_after_a_price_approves_it() {
    for (answer, state) in [("Yes", "approved"), ("That is not fine", "quoted"), ("I need to get a PO first", "quoted")]
    {
        let studio = Studio::new();
        let price = "1 | 4 09:00 | client | mara | - | scope | A poster would be €300 on top";
        studio.at("4 18:30").import(&Log::parse(&format!("{price}\n2 | 4 09:05 | client | jon | - | ? | {answer}")));
        assert_eq!(studio.json(&["incident", "harbor"])["extras"][0]["state"], state, "{answer}");
    }
}

#[test]
fn a_day_that_is_offered_and_accepted_moves_the_promise_before_it() {
    let studio = Studio::new();
    studio.at("7 18:30").import(&Log::parse(
        "1 | 4 09:00 | client | jon  | - | deadline item=sc040 due=29  | We need scene 040 finished by the 29th
         2 | 4 09:10 | client | mara | - | commitment item=sc040 due=8 | You will see a rough cut of scene 040 on Friday
         3 | 7 09:00 | client | mara | - | request item=sc040 to=jon   | We are behind on scene 040. Would Tuesday work for you?
         4 | 7 09:20 | client | jon  | - | ? | Of course",
    ));
    let due: Vec<_> = studio.list(&["open"]).iter().map(|thread| thread["due"].clone()).collect();
    assert!(due.len() == 2 && due.contains(&json!("2026-05-12")) && due.contains(&json!("2026-05-29")), "{due:?}");
    assert_eq!(studio.entry("4")["stage"], "draft");
}

#[test]
fn a_yes_to_a_call_or_to_a_later_draft_leaves_the_deadline() {
    for ask in
        ["Scene 040 is coming along. Would Tuesday work for a call?", "Can the draft of scene 040 move to 12 May?"]
    {
        let studio = Studio::new();
        studio.at("7 18:30").import(&Log::parse(&format!(
            "1 | 4 09:00 | client | jon  | - | deadline item=sc040 due=8 | We need scene 040 on Friday
             2 | 7 09:00 | client | mara | - | request item=sc040 to=jon | {ask}
             3 | 7 09:20 | client | jon  | - | ? | Yes"
        )));
        assert_eq!(studio.json(&["incident", "harbor"])["items"][0]["deadlines"], json!(["2026-05-08"]), "{ask}");
    }
}

#[test]
fn a_message_that_names_the_old_date_moves_that_deadline() {
    let studio = Studio::new();
    studio.at("6 18:30").import(&Log::parse(
        "1 | 4 09:00 | client | jon | - | deadline item=sc040 due=8 | We need scene 040 by Friday 8 May
         2 | 6 09:00 | client | jon | - | ? | Can we move scene 040 from Friday 8 May to Monday 11 May?",
    ));
    assert_eq!(keys(&studio.list(&["open"])), ["2"]);
}

#[test]
fn the_teams_own_chat_beside_a_jobs_is_no_project() {
    let studio = Studio::bare();
    studio.at("4 18:30").import(&Log::parse(
        "1 | 4 09:00 | Pier posters    | mara | - | - | Good morning
         2 | 4 09:05 | Northlight crew | tom  | - | - | Good morning",
    ));
    assert_has(&studio.read("daybook.yaml"), &["project: pier-posters", "{id: Northlight crew, project: null"]);
}

#[test]
fn a_request_whose_item_is_only_guessed_hides_no_work_in_review() {
    let studio = Studio::new();
    studio.at("6 18:30").import(&Log::parse(
        "1 | 4 09:00 | client | mara | - | delivery item=sc040 | Here is scene 040 [file: sc040_v1.mov]
         2 | 6 09:00 | client | mara | - | ? | One more thing, could you send us your logo as a vector?",
    ));
    assert_has(&review(&studio, "harbor", "client"), &["Scene 040 v1 has been awaiting review"]);
}
