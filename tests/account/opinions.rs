//! Each evening's chances: what they raise, what they hold back, and that a clone agrees.

use serde_json::Value;

use crate::support::{Log, Studio, assert_has, assert_lacks, key};

/// The first entry of each alarm.
fn alarms(studio: &Studio) -> Vec<String> {
    let problems = studio.list(&["problems"]);
    let sure = problems.iter().filter(|problem| problem["sure"] == Value::Bool(true));
    sure.map(|problem| key(&problem["sources"][0]).to_owned()).collect()
}

#[test]
fn what_nothing_has_answered_is_an_alarm() {
    let studio = Studio::new();
    studio.at("11 18:30").import(&Log::parse(
        "1 | 4 09:00  | client | jon  | - | ? | Scene 040 is due on Friday, that is a hard deadline.
         2 | 4 09:10  | client | mara | - | ? | Jon, could you send us the logo files?
         3 | 5 09:00  | team   | tom  | - | ? | I am blocked on the Boat until the licence server is back.
         4 | 11 18:00 | client | mara | - | ? | Have a good evening",
    ));
    assert_eq!(alarms(&studio), ["1", "3", "2"]);
}

/// The answer is in a language that the reader does not know.
fn with_a_missed_end() -> Studio {
    let studio = Studio::new();
    studio.at("11 18:30").import(&Log::parse(
        "1 | 4 16:04  | client | mara | - | ? | Jon, could you send us the logo files?
         2 | 4 16:07  | client | jon  | - | ? | Claro, ya están todos en la carpeta compartida, avísame si falta alguno
         3 | 11 18:00 | client | mara | - | ? | Have a good evening",
    ));
    studio
}

#[test]
fn a_doubted_matter_stays_in_the_trackers_and_a_clone_agrees() {
    let studio = with_a_missed_end();
    assert_eq!(alarms(&studio), [""; 0]);
    assert_has(&studio.read("memory/_all/open.md"), &["logo files", "unsure"]);
    assert!(!studio.files_with("opinions: {\"jsonl:client/1\"").is_empty());

    let (clone, files) = (studio.cloned(), studio.files());
    assert_eq!(clone.at("11 18:30").list(&["problems"]), studio.list(&["problems"]));
    for copy in [&studio, &clone] {
        copy.ok(&["rebuild"]);
        assert_eq!(copy.read("memory/2026-05-11.md"), files["memory/2026-05-11.md"]);
    }
}

#[test]
fn nothing_that_a_person_has_touched_is_held_back() {
    let studio = with_a_missed_end();
    studio.ok(&["fix", "client/1", "--title", "logo pack"]);
    assert_eq!(alarms(&studio), ["1"]);
    assert_lacks(&studio.read("memory/_all/open.md"), &["unsure"]);
}
