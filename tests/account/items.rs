//! Work that the settings do not list, beside work that they do. Tags give the kinds, and the reader guesses the items.

use serde_json::{Value, json};

use crate::support::{Log, Studio, assert_has, assert_lacks, keys, line_with};

const CHAT: &str = "
    1 | 4 09:00  | client | mara | - | ? | #deadline The hero film first cut is due Wednesday 13 May
    2 | 4 09:10  | client | mara | - | ? | #request Jon, could you send the label artwork for the packshot?
    3 | 4 09:20  | client | mara | - | ? | #deadline The casting tape is due on 12 May
    4 | 5 09:00  | client | tom  | - | ? | #delivery Here is the Boat [file: boat_v1.fbx]
    5 | 5 10:00  | client | jon  | - | ? | #approval The Boat is approved
    6 | 6 09:00  | team   | tom  | - | ? | #blocker No music for the hero film
    7 | 6 10:00  | team   | tom  | - | ? | #decision Scene 060 is set at night
    8 | 6 11:00  | client | tom  | - | ? | #delivery The lighthouse, for review [file: lighthouse_v1.fbx]
    9 | 14 18:00 | client | mara | - | - | Good evening";

fn studio() -> Studio {
    let studio = Studio::new();
    studio.at("14 18:30").import(&Log::parse(CHAT));
    studio
}

#[test]
fn unlisted_work_is_followed_and_never_filed_under_a_listed_item() {
    let studio = studio();
    let items: Vec<Value> = studio.list(&["entries"]).iter().map(|entry| entry["item"].clone()).collect();
    assert_eq!(
        json!(items),
        json!(["hero film", "packshot", null, "boat", "boat", "hero film", "sc060", "lighthouse"])
    );
    let problems = studio.section(14, 4).to_lowercase();
    for missed in ["hero film (an interim date) was due", "casting tape was due"] {
        assert_has(line_with(&problems, missed), &["**missed**"]);
    }
}

#[test]
fn beside_unlisted_work_a_deadline_that_names_nothing_has_no_item() {
    let studio = Studio::new();
    studio.import(&Log::parse(
        "1 | 4 09:00 | client | tom | - | delivery item=lighthouse | The lighthouse [file: lighthouse_v1.fbx]
         2 | 4 10:00 | client | tom | - | delivery item=boat       | The Boat [file: boat_v1.fbx]
         3 | 4 10:05 | client | jon | - | ?                        | #deadline We go live on 29 May",
    ));
    assert_eq!(studio.entry("3")["item"], Value::Null);
}

#[test]
fn setup_proposes_what_has_a_deadline() {
    let studio = studio();
    studio.ok(&["setup", "--model", "none", "--yes"]);
    assert_has(&studio.read("daybook.yaml"), &["id: hero-film"]);
    assert_eq!(studio.entry("1")["item"], "hero-film");
}

#[test]
fn an_approval_counts_for_each_further_item_in_a_clone_too() {
    let studio = Studio::new();
    studio.at("4 18:30").import(&Log::parse(
        "1 | 4 09:00 | client | tom | - | delivery item=boat  | The boat [file: boat_v1.fbx]
         2 | 4 09:05 | client | tom | - | delivery item=sc040 | The scene [file: sc040_v1.mp4]
         3 | 4 09:10 | client | tom | - | delivery item=sc050 | The other [file: sc050_v1.mp4]
         4 | 4 10:00 | client | jon | - | approval item=boat  | The first two are approved",
    ));
    let said = "**approval** Boat · Jon Reyes: “The first two are approved”";
    studio.edit("memory/2026-05-04.md", said, &format!("{said} · also sc40 · also cheap bit"));
    studio.ok(&["run", "update"]);
    for copy in [&studio, &studio.cloned()] {
        assert_eq!(copy.entry("4")["more_items"], json!(["sc040", "cheap bit"]));
        let update = copy.ok(&["update", "harbor"]);
        let (approved, needed) = update.split_once("## Approved").unwrap().1.split_once("## What we need").unwrap();
        assert_has(approved, &["Boat", "Scene 040"]);
        assert_has(needed, &["Scene 050"]);
        assert_lacks(needed, &["Boat", "Scene 040"]);
        assert_lacks(&update, &["cheap bit"]);
    }
}

/// Adds Scene 040 to the items of the entry with these words.
fn add_scene(studio: &Studio, day: u32, entry: &str) {
    studio.edit(&format!("memory/2026-05-{day:02}.md"), entry, &format!("{entry} · also sc40"));
}

#[test]
fn a_further_item_has_the_same_verdicts_and_is_in_the_tracker_and_its_review() {
    let studio = Studio::new();
    studio.at("11 18:30").import(&Log::parse(
        "1 | 4 09:00  | client | mara | - | deadline item=boat due=8  | Boat by Friday
         2 | 4 09:01  | client | mara | - | deadline item=sc040 due=8 | Scene by Friday
         3 | 5 09:00  | client | tom  | - | delivery item=boat        | The boat [file: boat_v1.fbx]
         4 | 5 09:05  | client | tom  | - | delivery item=sc040       | The scene [file: sc040_v1.mp4]
         5 | 5 10:00  | client | jon  | - | approval item=boat        | Both are approved
         6 | 6 10:00  | client | jon  | - | revision item=boat        | Sorry, both are too dark
         7 | 11 10:00 | client | mara | - | -                         | Good morning",
    ));
    add_scene(&studio, 5, "**approval** Boat · Jon Reyes: “Both are approved”");
    add_scene(&studio, 6, "**revision** Boat · Jon Reyes: “Sorry, both are too dark”");
    studio.ok(&["run", "update"]);

    let (deadlines, approvals) = (studio.read("memory/harbor/deadlines.md"), studio.read("memory/harbor/approvals.md"));
    for said in ["Boat by Friday", "Scene by Friday"] {
        assert_has(line_with(&deadlines, said), &["missed by 3 days"]);
    }
    assert_has(line_with(&approvals, "Both are approved"), &["| Boat |", "(also Scene 040)"]);
    let review = studio.json(&["incident", "harbor", "--item", "sc040"]);
    assert_eq!(keys(review["chronology"].as_array().unwrap()), ["2", "4", "5", "6"]);
    assert_has(&studio.read(review["path"].as_str().unwrap()), &["| approval | Boat (also Scene 040) |"]);
}

#[test]
fn items_that_were_shown_together_share_a_row() {
    let studio = Studio::new();
    let log = Log::parse("1 | 4 09:00 | client | tom | - | delivery item=boat | Here are both [file: boat_v1.fbx]");
    studio.at("4 18:30").import(&log);
    add_scene(&studio, 4, "**delivery** Boat · Tom Novak: “Here are both”");
    studio.ok(&["run", "update"]);
    let approvals = studio.read("memory/harbor/approvals.md");
    assert_eq!(approvals.matches("Here are both").count(), 1);
    assert_has(line_with(&approvals, "Here are both"), &["Boat v1", "(also Scene 040)"]);
}

#[test]
fn own_work_on_an_item_does_not_end_the_wait_for_a_clients_part_of_it() {
    let studio = Studio::new();
    studio.at("12 18:30").import(&Log::parse(
        "1 | 4 09:00  | client | mara | - | ? | Jon, can you send the legal disclaimer for the Boat by Thursday?
         2 | 4 10:00  | client | jon  | - | ? | I'll get it to you by Thursday.
         3 | 11 09:00 | team   | tom  | - | ? | Boat is finished [file: boat_v1.fbx]
         4 | 11 10:00 | client | jon  | - | ? | #blocker I can't approve the Boat until legal has seen it
         5 | 11 11:00 | client | mara | - | ? | #scope #commitment The vertical cutdown is outside the scope, so I'll send you a quote",
    ));
    assert_eq!(studio.entry("3")["closes"], json!([]));
    assert_eq!(studio.entry("4")["to"], Value::Null);
    assert_lacks(&studio.ok(&["open"]), &["owes the vertical cutdown"]);
    let promise = studio.list(&["open"]).into_iter().find(|thread| thread["id"] == "jsonl:client/5").unwrap();
    assert_eq!(promise["title"], Value::Null);
}
