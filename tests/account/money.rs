use std::fs;

use serde_json::{Value, json};

use super::{EXTRAS, case, review};
use crate::{
    problems::read_to,
    support::{Log, Studio, assert_has, assert_lacks},
};

/// Each extra's state and amount.
fn extras(studio: &Studio, project: &str) -> Value {
    let review = studio.json(&["incident", project]);
    review["extras"].as_array().unwrap().iter().map(|extra| json!([extra["state"], extra["amount"]])).collect()
}

#[test]
fn one_quote_covers_several_extras_and_days_are_an_amount() {
    let studio = case("one-quote-many-extras");
    assert_eq!(extras(&studio, "p"), json!([["quoted", null], ["quoted", null], ["quoted", null]]));
    studio.ok(&["fix", "client/2", "--amount", "3 days", "--state", "approved", "--title", "ruined tower"]);
    let bill = &studio.list(&["billing", "p"])[0];
    assert_eq!(json!([bill["title"], bill["amount"], bill["unit"]]), json!(["ruined tower", 3, "days"]));
    assert_has(&studio.read("memory/2026-05-13.md"), &["Tower: state quoted to approved, amount none to 3 days"]);
}

#[test]
fn each_ask_is_its_own_extra_and_a_bare_number_takes_its_currency() {
    let studio = case("two-extras-merge");
    assert_has(&studio.read(EXTRAS), &["2 quoted (€2,600)"]);
    studio.ok(&["fix", "client/1", "--amount", "750.50", "--state", "approved"]);
    let sheet = fs::read_to_string(studio.ok(&["billing", "--format", "csv"]).trim()).unwrap();
    assert_has(&sheet, &["Pier,A1 poster,approved,750.5,€,"]);
    assert_lacks(&sheet, &["voice-over"]);
    for state in ["invoiced", "paid"] {
        studio.ok(&["fix", "client/1", "--state", state]);
        assert_eq!((studio.list(&["billing"]).len(), &extras(&studio, "p")[0]), (0, &json!([state, 750.5])));
    }
}

#[test]
fn a_weak_cue_ends_no_extra() {
    assert_eq!(extras(&case("waiting-on-us-is-absorbed"), "p"), json!([["asked", null]]));
    for (answer, state) in [
        ("No problem, add it", "approved"),
        ("We are not in a hurry with this", "quoted"),
        ("We will not be going ahead with the fisherman", "declined"),
        ("Go ahead once the PO is in", "quoted"),
    ] {
        let studio = read_to(
            5,
            &format!(
                "1 | 4 09:00 | client | jon  | - | scope    | Could you add a fisherman?
                 2 | 4 10:00 | client | mara | - | scope    | The fisherman would be €1,800
                 3 | 4 11:00 | client | jon  | - | decision | {answer}"
            ),
        );
        assert_eq!(extras(&studio, "harbor"), json!([[state, 1800]]), "{answer}");
    }
}

#[test]
fn one_message_can_approve_one_extra_and_decline_another() {
    let studio = read_to(
        8,
        "1 | 4 09:00 | client | jon | - | scope    | Could you add a fisherman?
         2 | 6 09:00 | client | jon | - | scope    | Could we have a lighthouse?
         3 | 8 09:00 | client | jon | - | decision | Skip the lighthouse. The fisherman is approved.",
    );
    assert_eq!(extras(&studio, "harbor"), json!([["approved", null], ["declined", null]]));
}

#[test]
fn a_price_ends_before_a_percentage() {
    assert_eq!(extras(&case("price-and-percent"), "p"), json!([["quoted", 500]]));
}

#[test]
fn the_readers_state_is_on_the_entry_where_it_can_be_fixed() {
    let studio = case("price-and-percent");
    assert_has(&studio.read("memory/2026-05-04.md"), &["state quoted · extra jsonl:client/1"]);
    studio.ok(&["fix", "client/2", "--state", "none"]);
    assert_eq!(extras(&studio, "p"), json!([["asked", 500]]));
}

#[test]
fn labels_can_give_a_title_a_stage_a_state_and_an_amount() {
    let labels = json!({"kinds": ["scope"], "title": "night version", "stage": "draft", "state": "approved", "amount": "8 hours"});
    let line = json!({"id": 1, "chat": "client", "author": "jon", "at": "2026-05-04T10:00:00+02:00", "text": "x", "labels": labels});
    let studio = Studio::new();
    studio.at("4 19:00").ok(&["import", &studio.export("log.jsonl", line.to_string())]);
    let bill = json!({
        "id": "jsonl:client/1", "project": "harbor", "title": "night version", "state": "approved", "amount": 8,
        "unit": "hours", "sources": ["jsonl:client/1"],
    });
    assert_eq!(studio.list(&["billing"]), [bill]);
    let wrong = studio.export("wrong.jsonl", line.to_string().replace("approved", "aproved"));
    assert_has(&studio.run(&["import", &wrong]).err, &["`aproved` is not an extra's state"]);
}

#[test]
fn a_round_beyond_the_allowance_is_a_billable_row() {
    let round = |n: u32| {
        format!(
            "{n}0 | {n} 09:00 | client | mara | - | delivery item=sc040 | new [file: sc040_v{n}.mp4]
             {n}1 | {n} 10:00 | client | jon  | - | revision item=sc040 | more steam\n"
        )
    };
    let studio = Studio::new();
    studio.at("6 19:00").import(&Log::parse(&[4, 5, 6].map(round).concat()));
    let bills = studio.list(&["billing"]);
    assert_eq!(
        json!([bills.len(), bills[0]["title"], bills[0]["state"]]),
        json!([1, "Scene 040, round 3 of notes", "billable"])
    );
    studio.ok(&["fix", "client/61", "--state", "absorbed"]);
    assert_eq!(studio.list(&["billing"]).len(), 0);
}

#[test]
fn typed_words_and_titles_stay_out_of_the_clients_copy() {
    let studio = case("my-words-reach-the-client");
    studio.edit(EXTRAS, "| winter skin |", "| silly hat |");
    studio.ok(&["fix", "client/2", "--text", "nag the slowpoke", "--title", "slowpoke map"]);
    assert_has(&studio.ok(&["problems"]), &["silly hat", "owes the slowpoke map"]);
    let theirs = studio.ok(&["update", "p"])
        + &review(&studio, "p", "client")
        + &studio.ok(&["incident", "p", "--audience", "client", "--json"]);
    assert_has(&theirs, &["please send the Tower map", "winter skin"]);
    assert_lacks(&theirs, &["silly", "slowpoke"]);
}

#[test]
fn what_an_extra_costs_the_studio_is_not_its_price() {
    let studio = read_to(
        8,
        "1 | 4 09:00 | client | jon  | - | scope    | Could you add a fisherman?
         2 | 4 10:00 | client | mara | 1 | -        | The fisherman would be €1,200
         3 | 4 11:00 | team   | tom  | - | scope    | The fisherman costs us €400
         4 | 5 09:00 | sound  | vera | - | scope    | A cello would be €900 extra
         5 | 5 10:00 | sound  | mara | 4 | decision | Go ahead with the cello",
    );
    studio.ok(&["fix", "team/3", "--amount", "450"]);
    assert_eq!(extras(&studio, "harbor"), json!([["quoted", 1200], ["approved", 900]]));
    assert_lacks(&review(&studio, "harbor", "client"), &["400", "450", "900"]);
    assert_eq!(studio.list(&["billing"]).len(), 0);
    assert_has(&studio.fails(&["close", "client/1"]), &["--state approved"]);
    studio.ok(&["close", "client/1", "--as", "dropped"]);
    assert_eq!(extras(&studio, "harbor")[0], json!(["declined", 1200]));
}

#[test]
fn a_quote_for_more_rounds_is_none_for_an_ask_whose_reply_spoke_of_rounds() {
    let asked = "1 | 4 09:00 | client | jon  | - | scope item=boat | Could a gull land on the mast?
                 2 | 4 09:30 | client | mara | 1 | scope item=boat | A gull is a new puppet. That was also your last round of notes.
                 3 | 5 09:00 | client | jon  | - | scope           | We would also like a square version";
    let quote = "4 | 7 09:00 | client | mara | - | delivery | Our quote for more rounds of notes and the square version [file: q.pdf]";
    assert_eq!(extras(&read_to(8, &format!("{asked}\n{quote}")), "harbor"), json!([["asked", null], ["quoted", null]]));

    let no = "4 | 7 09:00 | client | jon | - | decision item=boat | Paint the gull on the backdrop, no puppet";
    assert_eq!(extras(&read_to(8, &format!("{asked}\n{no}")), "harbor"), json!([["declined", null], ["asked", null]]));
}

#[test]
fn a_yes_to_a_part_is_not_billed_at_the_price_of_the_whole() {
    let studio = read_to(
        8,
        "1 | 4 09:00 | client | jon  | - | scope    | Could we also have a poster and a trailer?
         2 | 5 09:00 | client | mara | 1 | delivery | Our quote for the poster and trailer is $3,000 [file: q.pdf]
         3 | 6 09:00 | client | jon  | 2 | decision | Too much. Just do the poster",
    );
    assert_eq!(extras(&studio, "harbor"), json!([["approved", null]]));
    studio.ok(&["fix", "client/1", "--amount", "800", "--title", "poster"]);
    let bill = &studio.list(&["billing", "harbor"])[0];
    assert_eq!(json!([bill["title"], bill["amount"]]), json!(["poster (in part)", 800]));
}

#[test]
fn a_yes_to_a_part_is_known_in_any_order() {
    for answer in [
        "Go ahead with the poster, but not the banner",
        "Drop the banner. The poster is approved.",
        "The poster is approved. Skip the banner.",
    ] {
        let studio = read_to(
            5,
            &format!(
                "1 | 4 09:00 | client | jon  | - | scope    | Could you add a poster and a banner?
                 2 | 4 10:00 | client | mara | - | scope    | The poster and the banner would be €1,800
                 3 | 4 11:00 | client | jon  | - | decision | {answer}"
            ),
        );
        assert_eq!(extras(&studio, "harbor"), json!([["approved", null]]), "{answer}");
        assert_has(&studio.ok(&["billing"]), &["(in part)"]);
    }
}

#[test]
fn a_quote_covers_each_extra_that_it_lists_and_an_estimate_in_days_is_one() {
    let studio = read_to(
        8,
        "1 | 4 09:00 | client | jon  | - | scope    | Not urgent, but our printer is asking about a huge lighthouse picture for the station wall near the ferry gate
         2 | 5 09:00 | client | jon  | - | scope    | Could you add a fisherman?
         3 | 6 09:00 | client | jon  | - | scope    | Could we have gulls?
         4 | 6 10:00 | client | mara | 3 | scope    | Gulls are new work, about three days
         5 | 8 09:00 | client | mara | - | delivery | Our quote for the fisherman plus the lighthouse",
    );
    assert_eq!(extras(&studio, "harbor"), json!([["quoted", null], ["quoted", null], ["quoted", 3]]));
    studio.ok(&["fix", "client/3", "--amount", "2400", "--state", "approved"]);
    assert_eq!(studio.list(&["billing"])[0]["unit"], Value::Null);
}

#[test]
fn a_cost_is_no_price_even_where_the_client_was_given_none() {
    let studio = read_to(
        5,
        "1 | 4 09:00 | client | jon  | - | scope    | Could you add a fisherman?
         2 | 4 10:00 | team   | mara | - | scope    | The fisherman costs us €400 with a freelancer
         3 | 4 11:00 | client | jon  | - | decision | Go ahead with the fisherman, just tell me the price",
    );
    assert_eq!(extras(&studio, "harbor"), json!([["approved", null]]));
}

#[test]
fn an_invoice_for_the_job_is_no_price_of_an_extra() {
    let studio = read_to(
        8,
        "1 | 4 09:00 | client | jon  | - | scope    | Could you add a fisherman?
         2 | 4 10:00 | client | mara | 1 | -        | The fisherman would be €1,200
         3 | 5 09:00 | client | mara | - | delivery | Our invoice for May, €9,000, is with your accounts",
    );
    assert_eq!(extras(&studio, "harbor"), json!([["quoted", 1200]]));
}
