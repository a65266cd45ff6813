//! Whatever was said, and in whichever chat, every view and both audiences agree on each state that they show.

use std::fs;

use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use serde_json::Value;

use super::review;
use crate::support::{Log, Studio, key};

const ITEMS: [(&str, &str); 2] = [("sc040", "Scene 040"), ("boat", "Boat")];
/// A chat, an author, kinds, words, and whether it closes the item's deadline or its wait.
const STEPS: [(&str, &str, &str, &str, &str); 14] = [
    ("client", "mara", "delivery", "here [file: a.mov]", "deadline"),
    ("client", "mara", "delivery", "here [file: a.mov]", ""),
    ("client", "mara", "delivery", "a rough draft [file: a.mov]", ""),
    ("team", "mara", "delivery", "sent", "deadline"),
    ("client", "jon", "approval", "approved", ""),
    ("client", "jon", "revision", "notes", ""),
    ("client", "jon", "deadline due=+", "new date", "deadline"),
    ("team", "mara", "deadline due=+", "they gave us longer", "deadline"),
    ("team", "mara", "deadline due==", "a reminder", "deadline"),
    ("client", "jon", "decision", "called off", "deadline"),
    ("client", "mara", "request to=jon", "a question", ""),
    ("team", "tom", "blocker to=jon", "stuck", ""),
    ("team", "tom", "unblocked", "going again", "wait"),
    ("client", "jon", "delivery", "the answer", "wait"),
];

/// Each item has one deadline, which the steps move or end.
fn story(steps: &[(usize, usize)]) -> String {
    let mut lines = String::new();
    let (mut deadline, mut due, mut wait) = ([Some(1), Some(2)], [8, 11], [None, None]);
    for (nth, (id, _)) in ITEMS.iter().enumerate() {
        lines +=
            &format!("{} | 4 08:0{nth} | client | jon | - | deadline item={id} due={} | by then\n", nth + 1, due[nth]);
    }
    for (nth, &(item, step)) in steps.iter().enumerate() {
        let ((chat, author, labels, words, ends), id) = (STEPS[step], nth + 3);
        let closes = match ends {
            "deadline" => deadline[item].take(),
            "wait" => wait[item].take(),
            _ => None,
        };
        if closes.is_none() && !ends.is_empty() {
            continue;
        }
        due[item] += if labels.ends_with('+') { 2 } else { 0 };
        let labels = labels.replace("=+", &format!("={}", due[item])).replace("==", &format!("={}", due[item]));
        deadline[item] = deadline[item].or(labels.starts_with("deadline").then_some(id));
        wait[item] = wait[item].or(labels.contains("to=jon").then_some(id));
        let closes = closes.map_or(String::new(), |closed| format!(" closes={closed}"));
        lines += &format!(
            "{id} | {} 10:00 | {chat} | {author} | - | {labels} item={}{closes} | {words}\n",
            4 + nth,
            ITEMS[item].0
        );
    }
    lines + "98 | 15 11:00 | client | jon | - | - | bye\n99 | 15 11:00 | team | tom | - | - | bye"
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(3), failure_persistence: None, max_shrink_iters: 30, ..ProptestConfig::default() })]

    #[test]
    fn every_view_and_both_audiences_agree(steps in prop::collection::vec((0..2usize, select(Vec::from_iter(0..STEPS.len()))), 1..11)) {
        let (studio, story) = (Studio::new(), story(&steps));
        studio.at("15 12:00").import(&Log::parse(&story));
        let (tracker, problems) = (studio.read("memory/harbor/deadlines.md"), studio.list(&["problems"]));
        let calendar = fs::read_to_string(studio.ok(&["export", "harbor", "--format", "ics"]).trim()).unwrap();
        let (ours, theirs) = (studio.json(&["incident", "harbor"]), studio.json(&["incident", "harbor", "--audience", "client"]));
        let (update, our_text, their_text) = (studio.json(&["update", "harbor"]), review(&studio, "harbor", "internal"), review(&studio, "harbor", "client"));

        for (id, name) in ITEMS {
            let row = tracker.lines().find(|line| line.contains(&format!("| {name} |"))).unwrap();
            let (is_missed, is_sent_back) = (row.contains("🔴"), row.contains("sent back"));
            let has = |kind: &str| problems.iter().any(|problem| problem["kind"] == kind && problem["item"] == id);
            prop_assert_eq!((has("missed"), has("sent_back")), (is_missed, is_sent_back), "{}\n{}", story, row);
            let is_late = is_missed || row.contains(" late |");
            prop_assert!(is_sent_back || calendar.contains(&format!("{name} (missed)")) == is_late, "{}\n{}", story, calendar);
            prop_assert_eq!(studio.section(15, 4).contains(&format!("**Missed** · Harbor: {name}")), is_missed);
            let says_overdue = |text: &str| text.contains(&format!("{name} was due"));
            prop_assert_eq!(says_overdue(&our_text), is_missed || is_sent_back, "{}\n{}", story, our_text);
            prop_assert!(!says_overdue(&their_text) || says_overdue(&our_text), "{}\n{}", story, their_text);

            // The client is told of a miss unless the date was last moved out of their sight.
            let item = |review: &Value| review["items"].as_array().unwrap().iter().find(|item| item["id"] == id).unwrap().clone();
            let (our_item, their_item) = (item(&ours), item(&theirs));
            let last = |item: &Value| item["deadlines"].as_array().unwrap().last().cloned();
            let is_told = update["text"].as_str().unwrap().contains(&format!("**{name} is"));
            prop_assert_eq!(is_told, is_missed && last(&our_item) == last(&their_item), "{}\n{}", story, update);
            prop_assert!(their_item["state"] == "" || their_item["state"] == our_item["state"], "{}", story);
        }
        let open = studio.list(&["open"]);
        for asked in story.lines().filter(|line| line.contains("| request ")).map(|line| line.split(' ').next().unwrap()) {
            let is_owed = open.iter().any(|thread| key(&thread["id"]) == asked && thread["state"] != "settled");
            let is_asked_for = update["sources"].as_array().unwrap().iter().any(|source| key(source) == asked);
            prop_assert_eq!(is_asked_for, is_owed, "{}\n{}", story, update);
        }
    }
}
