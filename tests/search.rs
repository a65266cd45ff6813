use std::{collections::HashSet, fs};

use serde_json::json;

use crate::{
    passes::{month, northlight, week},
    support::{
        Log, Studio, assert_has,
        double::{Answer, Double},
        key,
    },
};

fn found(studio: &Studio, words: &[&str]) -> Vec<String> {
    let hits = studio.list(&[&["search"], words].concat());
    hits.iter()
        .map(|hit| if hit["id"].is_null() { hit["path"].as_str().unwrap() } else { key(&hit["id"]) }.to_owned())
        .collect()
}

#[test]
fn a_message_is_one_hit_at_its_journal_line_and_chatter_is_found_too() {
    let studio = week();
    let hits = studio.list(&["search", "plate", "sending"]);
    assert_eq!(
        json!([hits.len(), hits[0]["path"], hits[0]["id"]]),
        json!([1, "memory/2026-05-04.md", "jsonl:client/2"])
    );
    let line = studio
        .read("memory/2026-05-04.md")
        .lines()
        .nth(hits[0]["line"].as_u64().unwrap() as usize - 1)
        .unwrap()
        .to_owned();
    assert_has(&line, &["**request**", "plates"]);
    assert_eq!(found(&studio, &["weekend"]), ["4"]);
    assert_eq!(found(&studio, &["--mode", "exact", "AT IS GRE"]), ["3"]);
    assert_eq!(found(&studio, &["--mode", "exact", "green boat"]), [""; 0]);
    assert_has(&studio.run(&["search", "--mode", "semantic", "boat"]).err, &["keyword only", "--download-model"]);
}

#[test]
fn filters_narrow_by_project_kind_person_and_date() {
    let studio = Studio::new();
    studio.import(&Log::parse(
        "1 | 4 09:00 | client | jon  | - | request  | the otter please
         2 | 5 09:00 | floor  | tom  | - | blocker item=boat | no otter
         3 | 6 09:00 | floor  | mara | - | - | an otter in the canal",
    ));
    for (filter, expected) in [
        (&["--project", "harbor"][..], &["1", "2"][..]),
        (&["--kind", "blocker"], &["2"]),
        (&["--person", "Mara Ilic"], &["3"]),
        (&["--since", "2026-05-05", "--until", "2026-05-05"], &["2"]),
    ] {
        let mut keys = found(&studio, &[&["otter"], filter].concat());
        keys.sort();
        assert_eq!(keys, expected, "{filter:?}");
    }
}

#[test]
fn a_name_that_nobody_has_is_an_error_and_an_unlisted_speakers_is_not() {
    let studio = Studio::new();
    studio.import(&Log::parse("1 | 4 09:00 | floor | Ines | - | - | an otter in the canal"));
    assert_has(&studio.fails(&["search", "otter", "--person", "Jan"]), &["nobody is called `Jan`"]);
    assert_eq!(found(&studio, &["otter", "--person", "ines"]), ["1"]);
    assert_eq!(found(&studio, &["walrus", "--person", "ines"]), [""; 0]);
}

#[test]
fn any_query_is_valid_and_names_and_unspaced_scripts_match() {
    let studio = Studio::new();
    studio.import(&Log::parse(
        "1 | 4 09:00 | team | tom | - | - | sh291_comp_v001 is up
         2 | 4 09:01 | team | tom | - | - | 明日までに最終版を送ります
         3 | 4 09:02 | team | tom | - | - | don't touch PROJ-12 in the café 🎉",
    ));
    for (query, expected) in [
        ("sh291_comp_v001", "1"),
        ("SH_0291", "1"),
        ("comp", "1"),
        ("最終", "2"),
        ("don't", "3"),
        ("PROJ-12", "3"),
        ("cafe", "3"),
        ("🎉", "3"),
    ] {
        assert_eq!(found(&studio, &[query]), [expected], "{query}");
    }
    for query in ["\"", "a AND", "NEAR(", "*", "-x", "terms:^", "", "\\", "%", &"word ".repeat(3000)] {
        studio.list(&["search", "--mode", "keyword", &format!(" {query}")]);
    }
}

#[test]
fn results_follow_an_edit_a_forgetting_and_a_damaged_index_at_once() {
    let studio = week();
    studio.write("agent-memory/a.md", "a pelican\n");
    assert_eq!(found(&studio, &["pelican"]), ["agent-memory/a.md"]);
    fs::rename(studio.vault.join("agent-memory/a.md"), studio.vault.join("agent-memory/a.md~")).unwrap();
    studio.write("agent-memory/a.md", "a cormorant\n");
    assert_eq!((found(&studio, &["pelican"]).len(), found(&studio, &["cormorant"]).len()), (0, 1));
    studio.ok(&["forget", "team/4"]);
    assert_eq!((studio.files_with("weekend").len(), found(&studio, &["weekend"]).len()), (0, 0));
    studio.write(".daybook/search.sqlite", "rubbish".repeat(1000));
    assert_eq!(found(&studio, &["green"]), ["3"]);
}

#[test]
fn a_download_with_the_wrong_checksum_is_not_kept() {
    let (studio, hub) = (week(), Double::start(|_| Answer::json(200, json!("not the model"))));
    studio.set_env("HF_ENDPOINT", &hub.url);
    assert_has(&studio.fails(&["search", "--download-model"]), &["checksum", "search_model"]);
    assert!(!studio.folder.path().join(".cache/daybook").exists());
}

#[test]
fn a_download_that_is_too_large_says_so() {
    let hub = Double::start(|_| Answer { status: 200, headers: Vec::new(), body: "x".repeat((64 << 20) + 1) });
    let studio = Studio::new();
    studio.set_env("HF_ENDPOINT", &hub.url);
    assert_has(&studio.fails(&["search", "--download-model"]), &["larger than 64 MB"]);
}

/// Prints the figures that CONTRIBUTING.md gives, and keeps their sum from falling below 78%.
#[test]
fn hybrid_search_mostly_has_the_answer_in_its_first_three() {
    let Some(model) = crate::support::provided("DAYBOOK_TEST_MODEL") else { return };
    let (studio, log) = (northlight(), month());
    studio.set_env("DAYBOOK_MODEL", &model);
    studio.at("20 19:00").import(&log);
    let words = |text: &str| {
        let text = text.to_lowercase();
        text.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).map(str::to_owned).collect::<HashSet<_>>()
    };
    let (mut asked, mut answered) = (0, 0);
    for set in include_str!("../demo/queries.txt").split("\n## ").skip(1) {
        let queries: Vec<(&str, &str)> = set.lines().filter_map(|line| line.split_once(" | ")).collect();
        let mut right = [0, 0];
        for (nth, (answers, query)) in queries.iter().enumerate() {
            let (answers, shares_none) = (answers.split(',').collect::<Vec<_>>(), nth >= queries.len() / 2);
            let said = log.0.iter().filter(|said| answers.iter().any(|n| said["id"] == *n));
            let mut said = said.map(|said| format!("{} {}", said["text"], said["files"]));
            assert_eq!(said.all(|text| words(&text).is_disjoint(&words(query))), shares_none, "{query}");
            let first = found(&studio, &[query, "--limit", "3"]);
            right[usize::from(shares_none)] += usize::from(first.iter().any(|key| answers.contains(&key.as_str())));
        }
        println!("{}: {right:?} of {} each", set.lines().next().unwrap(), queries.len() / 2);
        (asked, answered) = (asked + queries.len(), answered + right[0] + right[1]);
    }
    assert!(asked >= 50 && answered * 100 >= asked * 78, "{answered} of {asked}");
}
