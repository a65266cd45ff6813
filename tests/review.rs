use serde_json::json;

use crate::{
    problems::read_to,
    support::{Studio, assert_has, assert_lacks, key, keys, line_with},
};

const LATE: &str = "
    1 | 4 09:00  | client | jon  | - | deadline item=sc040 due=8 | by Friday
    2 | 4 10:00  | client | mara | - | request item=sc040 to=jon | Could you send the plates?
    3 | 5 10:00  | client | mara | - | request to=jon | And the font?
    4 | 6 09:00  | team   | tom  | - | blocker item=sc040 to=jon | the walrus sat on the plates
    5 | 6 12:00  | client | jon  | - | deadline item=sc040 due=8 closes=1 | a reminder: Friday
    6 | 7 09:00  | client | jon  | - | deadline item=sc040 due=12 closes=5 | Tuesday then
    7 | 8 09:00  | client | jon  | - | delivery closes=2,3,4 | both attached
    8 | 11 09:00 | sound  | mara | - | request to=vera | the walrus mix?
    9 | 13 09:00 | client | jon  | - | deadline item=sc040 due=15 closes=6 | Friday, last chance
   10 | 15 09:00 | client | mara | - | delivery item=sc040 closes=9 | final [file: sc040_v009.mov]";

fn review(studio: &Studio, words: &[&str]) -> String {
    std::fs::read_to_string(studio.ok(&[&["incident", "harbor"], words].concat()).trim()).unwrap()
}

#[test]
fn lateness_does_not_disappear_with_a_delivery() {
    let studio = read_to(15, LATE);
    let item = &studio.json(&["incident", "harbor"])["items"][0];
    assert_eq!(
        json!([key(&item["briefed"]), item["deadlines"], item["misses"]]),
        json!(["1", ["2026-05-08", "2026-05-12", "2026-05-15"], ["2026-05-12"]])
    );
    let text = review(&studio, &[]);
    assert_has(
        &text,
        &[
            "**Internal.**",
            "Scene 040 was delivered on Fri 15 May, 7 days after its first date, 8 May. The date moved twice; 12 May was missed",
        ],
    );
    let first_move = text.split("**Scene 040, 8 May → 12 May.**").nth(1).unwrap().split("\n- ").next().unwrap();
    assert_has(first_move, &["Work stopped 6 May (Scene 040), waiting on Jon Reyes, asked 4 May, still open then"]);
    assert_lacks(first_move, &["And the font?"]);
}

#[test]
fn waiting_days_count_overlaps_once_and_asking_apart_from_stopping() {
    let studio = read_to(15, LATE);
    let json = studio.json(&["incident", "harbor"]);
    assert_eq!(json["waiting_days"], json!({"client": 4, "studio": 0, "vendor": 4}));
    assert_eq!(json["stopped_days"]["client"], 2);
    assert_eq!((key(&json["blockers"][0]["id"]), &json["blockers"][0]["until"]), ("4", &json!("2026-05-08")));
    assert_has(
        line_with(&review(&studio, &[]), "| Tom Novak | Scene 040: "),
        &["| Jon Reyes | 4 May | 6 May 09:00 | 8 May (2 days) |"],
    );
}

#[test]
fn every_row_and_line_cites_a_message() {
    let studio = crate::passes::northlight();
    studio.at("20 19:00").import(&crate::passes::month());
    let text = review(&studio, &[]);
    let lines: Vec<&str> = text.split_once("\n# ").unwrap().1.lines().collect();
    let facts = lines.windows(2).filter(|pair| {
        pair[0].trim_start().starts_with(['|', '-']) && !pair.iter().any(|line| line.starts_with("| ---"))
    });
    let uncited: Vec<&str> = facts
        .map(|pair| pair[0])
        .filter(|line| !line.contains("\"jsonl:") && !line.ends_with(":**") && !line.ends_with("below"))
        .collect();
    assert_eq!(uncited, [""; 0]);
}

#[test]
fn a_review_can_be_cut_to_an_item_or_a_period() {
    let studio = read_to(15, LATE);
    let chronology = |words: &[&str]| {
        studio.json(&[&["incident", "harbor"], words].concat())["chronology"].as_array().unwrap().clone()
    };
    assert_eq!(keys(&chronology(&["--item", "sc40", "--until", "2026-05-06"])), ["1", "2", "4", "5"]);
    assert_eq!(keys(&chronology(&["--since", "2026-05-11"])), ["8", "9", "10"]);
    assert_has(&studio.fails(&["incident", "harbor", "--since", "2026-06-01"]), &["2026-06-01 has not come yet"]);
    assert_has(&review(&studio, &["--until", "2026-05-07"]), &["**still open**"]);
    assert_has(&studio.fails(&["incident", "harbor", "--item", "sc04"]), &["did you mean `sc040`"]);
}

#[test]
fn the_clients_copy_has_only_their_chats_and_what_was_released() {
    let studio = read_to(15, LATE);
    studio.ok(&["note", "the walrus is a menace", "--item", "sc040", "--kind", "decision"]);
    let both = || {
        review(&studio, &["--audience", "client"])
            + &studio.ok(&["incident", "harbor", "--audience", "client", "--json"])
    };
    let inside = ["walrus", "team", "sound", "Tom", "vera", "Vera", "Internal", "../"];
    assert_lacks(&both(), &inside);
    studio.ok(&["release", "4", "We could not work without the plates"]);
    assert_lacks(&both(), &inside);
    assert_has(
        &both(),
        &["**For Tern Foods.**", "† We could not work without the plates", "7 days after its first date"],
    );
}

#[test]
fn each_extra_is_one_row_with_its_state_and_price() {
    let studio = read_to(
        15,
        "1 | 4 09:00  | client | jon  | - | scope | Could we also get a vertical cutdown?
         2 | 4 09:30  | client | mara | 1 | scope | A vertical cutdown is outside what we agreed
         3 | 5 09:00  | client | mara | - | delivery | The quote for the vertical cutdown is €1,800 [file: quote1.pdf]
         4 | 6 09:00  | client | jon  | - | decision | Go ahead with the vertical cutdown
         5 | 7 09:00  | client | jon  | - | scope | And a poster for the station?
         6 | 8 09:00  | client | mara | - | - | The poster would be €950
         7 | 11 09:00 | client | jon  | - | scope | What about French subtitles?
         8 | 11 10:00 | client | mara | - | decision | The French subtitles are on us, no charge
         9 | 13 09:00 | client | jon  | - | scope | An elk on the far bank?
        10 | 13 11:00 | client | jon  | - | decision | Forget the elk
        11 | 15 11:00 | client | jon  | - | scope | One more: a radio version",
    );
    let extras = || {
        let extras = studio.json(&["incident", "harbor"])["extras"].as_array().unwrap().clone();
        json!(
            extras.iter().map(|extra| json!([key(&extra["id"]), extra["state"], extra["amount"]])).collect::<Vec<_>>()
        )
    };
    assert_eq!(
        extras(),
        json!([
            ["1", "approved", 1800],
            ["5", "quoted", 950],
            ["7", "absorbed", null],
            ["9", "declined", null],
            ["11", "asked", null]
        ])
    );
    assert_has(&studio.section(15, 4), &["quoted at €950, no yes or no for 7 days"]);
    assert_has(
        &review(&studio, &[]),
        &["**Extras:** 1 not quoted, 1 quoted (€950), 1 approved (€1,800), 1 declined, 1 absorbed"],
    );

    studio.edit("memory/harbor/out-of-scope.md", "| quoted | 2026-05-08 | €950 |", "| approved | 2026-05-08 | €900 |");
    studio.ok(&["fix", "11", "--state", "quoted", "--amount", "400"]);
    assert_eq!(json!([extras()[1], extras()[4]]), json!([["5", "approved", 900], ["11", "quoted", 400]]));
    assert_has(&studio.read("memory/harbor/out-of-scope.md"), &["2 approved (€2,700)"]);
}

#[test]
fn an_extra_follows_its_talk_across_chats_and_a_condition_is_no_yes() {
    let studio = read_to(
        15,
        "1 | 4 09:00  | client | jon  | - | scope item=boat | Could it have a lifebuoy too?
         2 | 6 09:00  | client | jon  | - | scope item=sc040 | And a seagull on the table?
         3 | 7 09:00  | client | jon  | - | decision item=sc040 | No seagull after all. The lifebuoy is shelved.
         4 | 11 09:00 | client | jon  | - | scope item=sc050 | Can we have it square as well?
         5 | 11 09:30 | team   | mara | - | scope item=sc050 | That is outside the contract
         6 | 12 09:00 | client | mara | - | delivery | Our estimate is attached [file: estimate.pdf]
         7 | 13 09:00 | team   | mara | - | decision item=sc050 | Nobody starts the square one until the estimate is signed",
    );
    let extras = studio.json(&["incident", "harbor"])["extras"].as_array().unwrap().clone();
    assert_eq!(extras.iter().map(|extra| &extra["state"]).collect::<Vec<_>>(), ["declined", "declined", "quoted"]);
}

#[test]
fn a_handoff_and_a_week_each_fit_one_page() {
    let studio = read_to(14, &LATE[..LATE.find("   10 |").unwrap()]);
    studio.edit(
        "memory/harbor/overview.md",
        "_Yours to write: who decides, how they like to hear bad news, what to avoid._",
        "Ring Jon, never write.",
    );
    assert_has(
        &studio.ok(&["handoff"]),
        &[
            "# Handoff for Friday 15 May 2026",
            "deliver Scene 040, due on Fri 15 May",
            "Vera Maas has not answered",
            "Ring Jon, never write.",
            "jsonl:sound/8",
        ],
    );
    assert_has(&studio.ok(&["show", "--week"]), &["# Week of Monday 11 May 2026", "Tue 12 May (missed) → Fri 15 May"]);
    assert_lacks(&studio.ok(&["show", "--week", "2026-05-06"]), &["15 May"]);
}

#[test]
fn an_extra_that_the_studio_points_out_was_raised_by_the_client() {
    let log = "
        1 | 4 09:00 | client | jon  | - | request item=sc040 to=mara | Could you add a walrus?
        2 | 4 10:00 | client | mara | 1 | scope item=sc040 closes=1 | That would be an extra.";
    let studio = read_to(15, log);
    for words in [&[][..], &["--audience", "client"]] {
        assert_has(&review(&studio, words), &["| “Could you add a walrus?” | Jon Reyes | 4 May |"]);
    }
}

#[test]
fn a_guessed_item_is_not_stated_until_a_person_names_one() {
    let studio = read_to(15, LATE);
    let journal = studio.read("memory/2026-05-06.md");
    let line = line_with(&journal, "**blocker**");
    studio.write("memory/2026-05-06.md", journal.replace(line, &line.replace(" · given", " · item guessed · given")));
    let item = || line_with(&review(&studio, &[]), "| blocker |").split('|').nth(3).unwrap().trim().to_owned();
    assert_eq!(item(), "");
    studio.ok(&["fix", "4", "--item", "sc050"]);
    assert_eq!(item(), "Scene 050");
}

#[test]
fn asking_a_colleague_for_news_is_no_chase() {
    let log = "
        1 | 4 09:00 | client | mara | - | request to=jon | Could you send the plates?
        2 | 8 10:00 | team   | tom  | - | request repeats=1 | Did Jon ever send the plates?";
    let text = review(&read_to(15, log), &[]);
    assert_has(&text, &["Jon Reyes owes the plates"]);
    assert_lacks(&text, &["chased"]);
}

#[test]
fn a_final_that_follows_an_approval_is_not_in_review_again() {
    let log = "
        1 | 4 09:00 | client | mara | - | delivery item=sc040 | Here it is [file: sc040_v001.mov]
        2 | 5 10:00 | client | jon  | - | approval item=sc040 | Approved
        3 | 6 09:00 | client | mara | - | delivery item=sc040 | The final [file: sc040_v002.mov]";
    assert_eq!(read_to(15, log).json(&["incident", "harbor"])["items"][0]["state"], "delivered");
}

#[test]
fn a_yes_to_a_draft_is_not_told_as_the_items_approval() {
    let log = "
        1 | 4 09:00 | client | jon  | - | deadline item=sc040 due=22 | by the 22nd
        2 | 5 09:00 | client | mara | - | delivery item=sc040 | A rough preview [file: sc040_v001.mov]
        3 | 5 10:00 | client | jon  | - | approval item=sc040 | The movement is approved";
    assert_has(&read_to(15, log).ok(&["update", "harbor"]), &["by Jon Reyes: Scene 040 (at that stage)"]);
}

#[test]
fn a_doubtful_approval_is_not_given_as_an_items_state() {
    for (answer, state) in [
        ("Scene 040 is approved, as long as Bea is happy", "| in review ("),
        ("Scene 040 is fine I suppose", "| not known ("),
    ] {
        let shown = "1 | 4 09:00 | client | mara | - | delivery item=sc040 | Here it is [file: sc040_v001.mov]";
        let studio = read_to(15, &format!("{shown}\n2 | 5 10:00 | client | jon | - | ? | {answer}"));
        assert_has(line_with(&review(&studio, &["--audience", "client"]), "| 0 of 2 |"), &[state]);
    }
}
