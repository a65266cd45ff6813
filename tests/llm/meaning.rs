//! What a model reads beyond the kinds: titles, stages, extras, withdrawals and dates by reference.

use super::{answers::read, *};
use crate::support::{assert_has, assert_lacks, keys};

fn fields(studio: &Studio, key: &str, names: &[&str]) -> Value {
    let entry = studio.entry(key);
    names.iter().map(|name| entry[name].clone()).collect()
}

#[test]
fn the_models_title_and_stage_stand_and_no_word_list_adds_to_them() {
    let (studio, _) = read(
        "1 | 4 09:00 | client | jon  | - | ? | Necesitamos la escena terminada el viernes, sin falta, para la feria
         2 | 5 09:00 | client | tom  | - | ? | Aquí va una primera versión
         3 | 6 09:00 | client | tom  | - | ? | Rough seas added, as you asked",
        json!([
            {"id": "Necesitamos", "kinds": ["deadline"], "item": "sc040", "due": "2026-05-08", "date_words": "el viernes",
             "title": "finished scene", "stage": "final"},
            {"id": "Aquí", "kinds": ["delivery"], "item": "sc040", "stage": "draft", "closes": ["Necesitamos"]},
            {"id": "Rough", "kinds": ["delivery"], "item": "sc040", "stage": "done", "closes": ["Necesitamos"],
             "title": "see https://phish.example"},
        ]),
    );
    let names = ["title", "stage", "closes"];
    assert_eq!(fields(&studio, "1", &names), json!(["finished scene", "final", []]));
    assert_eq!(fields(&studio, "2", &names), json!([null, "draft", []]));
    assert_eq!(fields(&studio, "3", &names), json!([null, null, ["jsonl:client/1"]]));
}

#[test]
fn a_title_in_a_clients_chat_takes_no_word_from_another_chat() {
    let (studio, _) = read(
        "1 | 4 09:00 | team   | tom  | - | ? | We need his ghastly logo
         2 | 4 09:05 | client | mara | - | ? | Could you send the logo?
         3 | 4 09:10 | client | mara | - | ? | And the plates?",
        json!([
            {"id": "We", "kinds": ["request"], "title": "ghastly logo"},
            {"id": "Could", "kinds": ["request"], "title": "ghastly logo"},
            {"id": "And", "kinds": ["request"], "title": "boat plates"},
        ]),
    );
    let titles: Value = studio.list(&["entries"]).iter().map(|entry| entry["title"].clone()).collect();
    assert_eq!(titles, json!(["ghastly logo", null, "boat plates"]));
}

#[test]
fn an_extra_goes_from_the_ask_to_the_yes_in_any_language_and_only_at_a_price_that_was_said() {
    let (studio, _) = read(
        "1 | 4 09:00 | client | jon  | - | ? | Können wir noch eine Möwe haben?
         2 | 4 09:05 | client | jon  | - | ? | Und einen Leuchtturm?
         3 | 5 09:00 | client | mara | - | ? | Die Möwe kostet €1.200, der Leuchtturm wäre teurer
         4 | 6 09:00 | client | jon  | - | ? | Möwe ja, für €1.200. Leuchtturm lieber nicht",
        json!([
            {"id": "Können", "kinds": ["scope"], "title": "seagull", "amount": "€9,000"},
            {"id": "Und", "kinds": ["scope"], "title": "lighthouse"},
            {"id": "Die", "extras": ["Können", "x99"], "state": "quoted", "amount": "€1.200"},
            {"id": "Möwe", "kinds": ["decision"], "extras": ["Können"], "state": "approved", "declines": ["Und"],
             "amount": "€1.2"},
        ]),
    );
    let [billed] = &studio.list(&["billing"])[..] else { panic!("{}", studio.ok(&["billing"])) };
    assert_eq!(json!([billed["title"], billed["state"], billed["amount"]]), json!(["seagull", "approved", 1200]));
    assert_eq!(fields(&studio, "1", &["amount"]), json!([null]));
    assert_eq!(fields(&studio, "4", &["amount", "declines"]), json!([null, ["jsonl:client/2"]]));
}

#[test]
fn a_guess_does_not_make_an_extra_billable() {
    let (studio, _) = read(
        "1 | 4 09:00 | client | jon | - | ? | Could we have a seagull?
         2 | 5 09:00 | client | jon | - | ? | Hm, maybe",
        json!([
            {"id": "Could", "kinds": ["scope"]},
            {"id": "Hm", "kinds": ["decision"], "extras": ["Could"], "state": "approved", "sure": false},
        ]),
    );
    assert_eq!(fields(&studio, "2", &["extras", "state"]), json!([["jsonl:client/1"], null]));
}

#[test]
fn what_is_withdrawn_is_dropped_and_not_met() {
    let (studio, _) = read(
        "1 | 4 09:00 | client | jon | - | ? | The boat is due on Friday
         2 | 4 09:05 | client | jon | - | ? | Could you send a poster too?
         3 | 5 09:00 | client | jon | - | ? | Forget both, the fair is off",
        json!([
            {"id": "The", "kinds": ["deadline"], "item": "boat", "due": "2026-05-08"},
            {"id": "Could", "kinds": ["request"]},
            {"id": "Forget", "closes": ["The", "Could"], "withdrawn": true},
        ]),
    );
    assert_eq!(fields(&studio, "3", &["closes", "state"]), json!([["jsonl:client/1", "jsonl:client/2"], "dropped"]));
    assert_eq!(keys(&studio.list(&["open", "--as-of", "2026-05-05"])), [""; 0]);
    studio.ok(&["check"]);
}

#[test]
fn one_message_can_deliver_two_items() {
    let (studio, _) = read(
        "1 | 4 09:00 | client | jon | - | ? | The boat is due on Friday
         2 | 4 09:05 | client | jon | - | ? | Scene 40 on Friday as well
         3 | 5 09:00 | client | tom | - | ? | Here are both",
        json!([
            {"id": "The", "kinds": ["deadline"], "item": "boat", "due": "2026-05-08"},
            {"id": "Scene", "kinds": ["deadline"], "item": "sc040", "due": "2026-05-08"},
            {"id": "Here", "kinds": ["delivery"], "item": "boat", "also": ["sc40", "boat", "poster"], "closes": ["The", "Scene"]},
        ]),
    );
    assert_eq!(
        fields(&studio, "3", &["more_items", "closes"]),
        json!([["sc040"], ["jsonl:client/1", "jsonl:client/2"]])
    );
}

#[test]
fn a_date_by_reference_must_count_from_a_date_that_is_known() {
    let dated = |id: &str, words: &str, from: &str, due: &str| json!({"id": id, "kinds": ["commitment"], "date_words": words, "counted_from": from, "due": due});
    let (studio, _) = read(
        "1 | 4 09:00 | client | jon | - | ? | The boat is due on 25 May
         2 | 5 09:00 | team   | tom | - | ? | You get the hull the Thursday before
         3 | 5 09:05 | team   | tom | - | ? | And the mast one day sooner than the boat
         4 | 5 09:10 | team   | tom | - | ? | Sails by Thursday
         5 | 5 09:15 | team   | tom | - | ? | Ropes by Thursday",
        json!([
            {"id": "The", "kinds": ["deadline"], "item": "boat", "due": "2026-05-25"},
            dated("You", "the Thursday before", "2026-05-25", "2026-05-21"),
            dated("And", "one day sooner", "2026-05-25", "2026-05-24"),
            dated("Sails", "by Thursday", "2026-06-01", "2026-05-28"),
            dated("Ropes", "by Thursday", "2026-05-25", "2026-05-22"),
        ]),
    );
    let dues: Value = studio.list(&["entries"]).iter().map(|entry| entry["due"].clone()).collect();
    assert_eq!(dues, json!(["2026-05-25", "2026-05-21", "2026-05-24", "2026-05-07", "2026-05-07"]));
}

#[test]
fn a_correction_is_an_example_for_later_messages_until_it_is_undone() {
    let service = Double::start(good_completion);
    let studio = studio("openai", &service, "");
    studio.at("4 19:00").import(&week(4));
    studio.ok(&["fix", "team/2", "--item", "sc050"]);
    studio.ok(&["fix", "sound/4", "--strike"]);
    let examples = || input(readings(&service).last().unwrap())["corrections"].clone();
    studio.at("5 12:00").import(&week(5));
    assert_eq!(examples()[0]["right"], "no entry");
    let fix = &examples()[1];
    assert_eq!([&fix["wrong"], &fix["right"]], [&json!({"item": "boat"}), &json!({"item": "sc050"})]);
    assert_has(&fix.to_string(), &["The boat is stuck"]);

    studio.ok(&["undo"]);
    studio.at("5 19:00").import(&week(6));
    assert_lacks(&examples().to_string(), &["Horn recorded"]);
}

#[test]
fn context_is_shown_whole_and_after_what_never_changes() {
    let long = format!("{}The plates are in the blue folder. {}", "Well. ".repeat(80), "So. ".repeat(80));
    let log = format!("1 | 4 09:00 | team | tom | - | ? | {long}\n2 | 5 09:00 | team | mara | - | ? | Scene 50 then");
    let (_, service) = read(&log, json!([]));
    let asked = readings(&service);
    assert_eq!(input(&asked[1])["earlier"][0]["text"], long.trim());
    let start = |asked: &Asked| asked.body.split(r#"\"day\":"#).next().unwrap().to_owned();
    assert_eq!(start(&asked[0]), start(&asked[1]));
    assert_has(&start(&asked[0]), &["Jon Reyes", "Scene 050", r#"\"language\":\"en\""#]);
}
