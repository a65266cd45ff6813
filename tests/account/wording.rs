//! A line says no more than the record knows.

use super::review;
use crate::{
    problems::read_to,
    support::{assert_has, assert_lacks},
};

#[test]
fn an_item_that_the_client_was_not_shown_is_not_called_in_progress() {
    let studio = read_to(
        6,
        "1 | 4 09:00 | team   | tom | - | delivery item=boat                | The boat is in the asset folder
         2 | 4 10:00 | client | jon | - | deadline item=sc050 due=20        | Scene 050 is due on the 20th
         3 | 5 10:00 | client | jon | - | revision item=sc040               | Make the sky darker",
    );
    let text = review(&studio, "harbor", "internal");
    assert_has(&text, &["delivered, not to the client", "not shown yet", "not known"]);
    assert_lacks(&text, &["in progress"]);
}

#[test]
fn a_move_lists_the_stop_that_names_its_item_and_not_settled_notes_or_that_days_request() {
    let studio = read_to(
        8,
        "1 | 4 09:00 | client | jon  | - | deadline item=sc040 due=11          | Scene 040 is due on Monday
         2 | 4 10:00 | client | mara | - | delivery item=sc040                 | A rough cut
         3 | 4 11:00 | client | jon  | - | revision item=sc040                 | Shorter please
         4 | 5 11:00 | client | jon  | - | approval item=sc040                 | Lock it
         5 | 6 09:00 | team   | tom  | - | blocker item=boat to=jon            | No plans, no boat, so no Scene 040 either
         6 | 8 09:00 | client | mara | - | request item=sc040 to=jon           | Which subtitles do you want?
         7 | 8 10:00 | client | jon  | - | deadline item=sc040 due=15 closes=1 | Make it Friday",
    );
    let text = review(&studio, "harbor", "internal");
    let moves = text.split("## Why dates moved").nth(1).unwrap().split("## ").next().unwrap();
    assert_has(moves, &["No plans, no boat"]);
    assert_lacks(moves, &["subtitles", "round"]);
    assert_has(&text, &["for at least 2 days"]);
}

#[test]
fn nobody_is_chased_on_the_day_that_they_promised() {
    let studio = read_to(
        7,
        "1 | 4 09:00 | client | mara | - | request item=sc040 to=jon   | Could you send the music?
         2 | 4 10:00 | client | jon  | 1 | commitment item=sc040 due=8 | You will have it on Friday",
    );
    let journal = studio.read("memory/2026-05-07.md");
    assert_has(&journal, &["promised for Fri 8 May: the music"]);
    assert_lacks(&journal, &["hase Jon"]);
}

#[test]
fn a_deadline_that_a_person_closes_as_met_was_delivered() {
    let studio =
        read_to(8, "1 | 4 09:00 | client | jon | - | deadline item=sc040 due=6 | Scene 040 is due on Wednesday");
    studio.ok(&["close", "client/1", "--on", "2026-05-07"]);
    assert_has(&review(&studio, "harbor", "internal"), &["was delivered on Thu 7 May", "| delivered ("]);
}
