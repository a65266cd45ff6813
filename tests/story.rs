//! A whole labelled story: a VFX studio whose river shot ran late.

use serde_json::{Value, json};

use crate::support::{Log, Studio, assert_has};

fn dry_river() -> (Studio, Log) {
    let mut studio: Value = serde_json::from_str(include_str!("../training/corpus/vfx/studio.json")).unwrap();
    studio["projects"].as_array_mut().unwrap().iter_mut().for_each(|project| project["rounds_included"] = 2.into());
    let settings = ["timezone", "people", "projects", "chats"].map(|key| format!("{key}: {}\n", studio[key]));
    let part = |n| std::fs::read_to_string(format!("{}/training/corpus/vfx/part{n}.txt", env!("CARGO_MANIFEST_DIR")));
    let story = [1, 2, 3, 4].map(|n| part(n).unwrap()).join("\n");
    (
        Studio::with_settings(&settings.concat()),
        Log::with_times(&story, |at| format!("{}:00-07:00", at.replace(' ', "T"))),
    )
}

#[test]
fn the_morning_after_the_miss_puts_it_first_and_lists_each_problem_once() {
    let (studio, log) = dry_river();
    studio.at("2026-05-13T19:00:00-07:00").import(&log.only(|said| said["at"].as_str() < Some("2026-05-14")));
    studio.at("2026-05-14T08:30:00-07:00").ok(&["run", "morning"]);
    let problems = studio.section(14, 4);
    assert_has(problems.lines().next().unwrap(), &["**Missed**", "river crossing was due yesterday", "moved once"]);
    assert_has(studio.section(14, 1).lines().next().unwrap(), &["river crossing or agree a new date"]);
    for message in [177, 322, 207, 279, 189, 244, 191, 370] {
        let citing = problems.split("\n- ").filter(|problem| problem.contains(&format!("/{message}\"")));
        assert_eq!(citing.count(), 1, "{message} in {problems}");
    }
}

#[test]
fn the_last_days_review_has_the_rivers_dates_its_miss_and_its_rounds() {
    let (studio, log) = dry_river();
    studio.at("2026-05-22T19:00:00-07:00").import(&log);
    let review = studio.json(&["incident", "ridge", "--item", "RDG 030 river crossing"]);
    let river = &review["items"][0];
    let expected = json!([["2026-05-08", "2026-05-13", "2026-05-19"], ["2026-05-13"], 6]);
    assert_eq!(json!([river["deadlines"], river["misses"], river["client_rounds"]]), expected);
    let late = "11 days after its first date, 8 May. The date moved twice; 13 May was missed";
    assert_has(&studio.read(review["path"].as_str().unwrap()), &[late]);
}
