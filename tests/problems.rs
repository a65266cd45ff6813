//! What the ledger and the Problems section make of small cases.

use serde_json::json;

use crate::support::{Log, SETTINGS, Studio, assert_has, assert_lacks, key, line_with};

/// A vault with the log and, so that nothing is unread, a last message on the evening of `day`.
pub fn read_to(day: u32, lines: &str) -> Studio {
    with_settings(SETTINGS, day, lines)
}

fn with_settings(settings: &str, day: u32, lines: &str) -> Studio {
    let studio = Studio::with_settings(settings);
    studio
        .at(&format!("{day} 19:00"))
        .import(&Log::parse(&format!("{lines}\n999 | {day} 18:30 | floor | tom | - | - | bye")));
    studio
}

#[test]
fn a_threads_state_is_the_first_that_fits() {
    let studio = read_to(
        11,
        "1 | 4 09:00 | team | tom | - | blocker request due=8 | a
         2 | 4 09:01 | team | tom | - | blocker request due=11 | b
         3 | 4 09:02 | team | tom | - | deadline due=11 | c
         4 | 4 09:03 | team | tom | - | commitment due=14 | d
         5 | 4 09:04 | team | tom | - | request due=15 | e
         6 | 5 09:00 | team | tom | - | request repeats=5 | e again
         7 | 9 09:00 | team | tom | - | request | f",
    );
    let states: Vec<_> =
        studio.list(&["open"]).iter().map(|t| json!([key(&t["id"]), t["state"], t["days"], t["chases"]])).collect();
    let expected = json!([
        ["1", "missed", 7, 0],
        ["2", "blocked", 7, 0],
        ["3", "due", 7, 0],
        ["4", "approaching", 7, 0],
        ["5", "silent", 7, 1],
        ["7", "waiting", 2, 0]
    ]);
    assert_eq!(json!(states), expected);
}

#[test]
fn a_thread_lapses_and_problems_says_so_once() {
    let studio = with_settings(
        &format!("{SETTINGS}lapse_days: 5"),
        13,
        "1 | 4 09:00 | client | mara | - | request to=jon | the plates?",
    );
    assert_eq!(studio.list(&["open", "--as-of", "2026-05-08"]).len(), 1);
    assert_eq!(studio.list(&["open"]).len(), 0);
    assert_eq!(studio.files_with("**Lapsed**"), ["memory/2026-05-11.md"]);
}

#[test]
fn a_promise_with_no_date_is_a_problem_for_a_week_and_then_only_open() {
    let promised = "1 | 4 09:00 | floor | tom | - | commitment | I will tidy the server";
    assert_has(&read_to(11, promised).section(11, 4), &["**Promised**", "Tom Novak promised on Mon 4 May"]);
    let studio = read_to(12, promised);
    assert_eq!((&*studio.section(12, 4), studio.list(&["open"]).len()), ("_None seen._", 1));
}

#[test]
fn a_project_with_no_message_for_a_week_has_gone_quiet() {
    let studio = read_to(12, "1 | 4 09:00 | team | tom | - | - | starting");
    assert_has(&studio.section(12, 4), &["Harbor: has gone quiet, with no message for 8 days"]);
}

#[test]
fn a_request_and_the_blocker_that_it_caused_are_one_problem() {
    let studio = read_to(
        11,
        "1 | 4 09:00 | client | mara | - | request item=sc040 to=jon | Could you send the dash graphic?
         2 | 6 09:00 | client | mara | - | request item=sc040 to=jon repeats=1 | Any news?
         3 | 8 09:00 | team   | tom  | - | blocker item=sc040 to=jon | Nothing to do without it",
    );
    let problems = studio.section(11, 4);
    assert_eq!(problems.matches("- **").count(), 1);
    assert_has(
        &problems,
        &[
            "Jon Reyes owes the dash graphic: 7 days, chased once. Work on Scene 040 has been stopped for 3 days",
            "client/1",
            "team/3",
        ],
    );
}

#[test]
fn someone_who_replies_without_delivering_still_owes_and_is_not_silent() {
    let studio = read_to(
        11,
        "1 | 4 09:00  | client | mara | - | request to=jon | Could you send the plates?
         2 | 11 09:00 | client | jon  | 1 | -              | Still knocking on doors",
    );
    assert_has(
        &studio.section(11, 4),
        &["Jon Reyes owes the plates: 7 days", "Replied 11 May: “Still knocking on doors”"],
    );
    assert_eq!((&studio.list(&["open"])[0]["state"], studio.list(&["entries"]).len()), (&json!("waiting"), 1));
}

#[test]
fn work_that_a_client_has_not_answered_is_awaiting_their_review() {
    let shown = "1 | 4 09:00 | client | mara | - | delivery item=boat | The boat [file: boat_v02.fbx]";
    let studio = read_to(8, shown);
    assert_has(&studio.section(8, 4), &["Boat v02 has been awaiting review by Tern Foods for 4 days"]);
    assert_has(line_with(&studio.read("memory/harbor/models.md"), "| Boat"), &["in review", "v02", "Tern Foods"]);
    let studio = read_to(8, &format!("{shown}\n2 | 8 09:00 | client | jon | - | approval item=boat | Lovely"));
    assert_eq!(studio.section(8, 4), "_None seen._");
}

#[test]
fn the_final_of_an_approved_item_and_a_chase_for_a_quote_are_no_problems_of_their_own() {
    let studio = read_to(
        12,
        "1 | 4 09:00 | client | jon  | - | deadline item=boat due=6 | by Wednesday
         2 | 4 10:00 | client | jon  | - | approval item=boat | Lovely
         3 | 6 09:00 | client | mara | - | delivery item=boat closes=1 | Full size [file: boat_v03.fbx]
         4 | 6 10:00 | client | jon  | - | scope item=sc040 | Could we get a vertical version?
         5 | 8 10:00 | client | mara | - | request item=sc040 to=jon | Do you still want the vertical one?",
    );
    assert!(line_with(&studio.section(12, 4), "- **").starts_with("- **Extra**"));
}

#[test]
fn a_snooze_and_an_absence_stop_useless_chasing() {
    let asked = "1 | 4 09:00 | client | mara | - | request to=jon | Could you send the plates?";
    let studio = read_to(8, asked);
    studio.ok(&["snooze", "1", "--until", "wednesday"]);
    for (day, is_chased) in [(12, false), (13, true)] {
        studio.at(&format!("{day} 08:30")).ok(&["run", "morning"]);
        assert_eq!([1, 4].map(|section| studio.section(day, section).contains("plates")), [is_chased; 2]);
    }
    let away =
        with_settings(&SETTINGS.replace("side: client}", "side: client, away: 2026-05-07..2026-05-17}"), 8, asked);
    assert_has(&away.section(8, 4), &["Jon Reyes is away until Sun 17 May"]);
    assert_lacks(&(away.section(8, 1) + &away.section(8, 5)), &["plates"]);
}

#[test]
fn early_warnings_come_before_the_day_is_lost() {
    let due = "1 | 4 09:00 | client | jon | - | deadline item=sc050 due=8 | by Friday";
    for (more, warning) in [
        ("2 | 6 09:00 | team | tom | - | blocker item=sc050 | no disk", "Scene 050 is due on Fri 8 May and is blocked"),
        (
            "2 | 6 09:00 | sound | mara | - | request item=boat to=vera | the hull?",
            "is due on Fri 8 May and needs what has not come",
        ),
        (
            "2 | 6 09:00 | team | tom | - | commitment item=sc050 due=11 | Monday",
            "is due on Fri 8 May, and is promised for after that",
        ),
    ] {
        assert_has(&read_to(6, &format!("{due}\n{more}")).section(6, 4), &["**At risk**", warning, "/2"]);
    }
    let studio = read_to(7, due);
    assert_eq!(studio.section(7, 4), "_None seen._");
    studio.at("8 08:30").ok(&["run", "morning"]);
    assert_has(&studio.section(8, 4), &["Scene 050 is due today and nothing has been shown yet"]);
}

#[test]
fn a_miss_comes_first_with_its_first_date_and_the_clients_words() {
    let studio = read_to(
        14,
        "1 | 4 09:00  | client | jon  | - | deadline item=sc040 due=8 | by Friday
         2 | 4 09:30  | team   | tom  | - | blocker item=boat | no drawings
         3 | 7 09:00  | client | jon  | - | deadline item=sc040 due=13 closes=1 | Wednesday, firm
         4 | 13 18:10 | client | jon  | - | - | I would far rather hear bad news at seven in the morning than at noon.
         5 | 13 18:20 | client | jon  | - | - | Good night.",
    );
    assert_has(&studio.section(13, 4), &["Scene 040 was due today and no delivery was seen"]);
    let problems = studio.section(14, 4);
    assert!(problems.starts_with("- **Missed** · Harbor: Scene 040 was due yesterday"), "{problems}");
    assert_has(
        &problems,
        &["First due Fri 8 May, moved once", "Jon Reyes wrote yesterday: “I would far rather hear bad news"],
    );
    assert_lacks(&problems, &["Good night"]);
}

#[test]
fn a_draft_that_a_reader_took_for_the_final_does_not_hide_the_day() {
    let studio = Studio::new();
    let lines = [
        (4, "**deadline** Scene 040 · Jon Reyes: “by Friday” · stage final · due 2026-05-08 · jsonl:client/1"),
        (6, "**delivery** Scene 040 · Mara Ilic: “v1” · closes jsonl:client/1 · jsonl:client/2"),
        (7, "**revision** Scene 040 · Jon Reyes: “more steam” · jsonl:client/3"),
        (8, "**deadline** Scene 040 · Jon Reyes: “Tuesday then” · due 2026-05-12 · jsonl:client/4"),
        (11, "**delivery** Scene 040 · Mara Ilic: “v2” · closes jsonl:client/4 · jsonl:client/5"),
        (12, "**revision** Scene 040 · Jon Reyes: “less steam” · jsonl:client/6"),
    ];
    for (day, line) in lines {
        studio.write(&format!("memory/2026-05-{day:02}.md"), format!("## 2. What happened\n- 09:00 {line}\n"));
    }
    studio.at("13 19:00").import(&Log::parse("7 | 13 18:30 | client | mara | - | - | working on it"));
    let said = "Scene 040 was due yesterday; the version shown on Mon 11 May came back with notes";
    assert_has(&studio.section(13, 4), &["**Missed**", said, "First due Fri 8 May, moved once"]);
    assert_eq!(studio.list(&["open"]).len(), 0);
}

#[test]
fn the_round_that_passes_the_allowance_is_a_warning_that_day() {
    let round = |n: u32, day: u32| {
        format!(
            "{n}0 | {day} 09:00 | client | mara | - | delivery item=sc040 | new [file: sc040_v{n}.mp4]
             {n}1 | {day} 10:00 | client | jon  | - | revision item=sc040 | more steam
             {n}2 | {day} 10:05 | client | jon  | - | revision item=sc040 | and warmer\n"
        )
    };
    let in_house = "1 | 1 09:00 | team | tom | - | delivery item=sc040 | draft\n2 | 1 10:00 | team | mara | - | revision item=sc040 | no\n";
    let studio = read_to(6, &[in_house.to_owned(), round(1, 4), round(2, 5), round(3, 6)].concat());
    assert_lacks(&studio.section(5, 4), &["rounds"]);
    assert_has(&studio.section(6, 4), &["Scene 040 has had 3 rounds of client notes; 2 are included"]);
    let item = &studio.json(&["incident", "harbor"])["items"][0];
    assert_eq!((&item["rounds"], &item["client_rounds"]), (&json!(4), &json!(3)));
}

#[test]
fn a_vendors_sign_off_or_an_estimate_is_not_the_shots() {
    let studio = read_to(
        7,
        "1 | 4 09:00 | client | mara | - | delivery item=sc040 | here [file: sc040_v001.mp4]
         2 | 4 10:00 | client | jon  | - | revision item=sc040 | more steam
         3 | 5 09:00 | sound  | vera | - | delivery item=sc040 | the roto [file: roto_v007.zip]
         4 | 5 10:00 | sound  | tom  | - | approval item=sc040 | good, thanks
         5 | 6 10:00 | client | mara | - | delivery item=sc040 | The estimate for the still [file: quote_v4.pdf]",
    );
    assert_has(
        line_with(&studio.read("memory/harbor/videos.md"), "| Scene 040"),
        &["| changes asked | v001 |", "Northlight"],
    );
}

#[test]
fn long_lists_fold_into_a_count_with_a_link() {
    let lines: Vec<String> =
        (10..30).map(|n| format!("{n} | 4 09:{n} | client | mara | - | request to=jon | thing {n}")).collect();
    let studio = read_to(8, &lines.join("\n"));
    assert_has(&studio.section(8, 4), &["8 more in [all that is open](_all/open.md)"]);
    assert_has(&studio.section(8, 5), &["And 10 more"]);
    assert_eq!(studio.read("memory/_all/open.md").matches("| silent |").count(), 20);
}

#[test]
fn a_blocker_told_in_two_chats_is_one_problem() {
    let studio = read_to(
        13,
        "1 | 4 09:00 | client | mara | - | request item=sc050 to=jon | could you send the label artwork?
         2 | 6 09:00 | team | tom | - | blocker item=sc050 to=jon | I can't go on without the label artwork
         3 | 11 09:00 | client | mara | - | request blocker item=sc050 to=jon repeats=1 | we are stuck without it",
    );
    let problems = studio.section(13, 4);
    assert_eq!(problems.matches("**Blocked**").count(), 1, "{problems}");
    assert_has(&problems, &["stopped for 7 days", "client/1", "team/2"]);
}
