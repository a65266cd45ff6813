use serde_json::json;

use crate::support::{Log, Studio, assert_has, assert_lacks, keys, line_with};

pub const WEEK: &str = "
    1 | 4 09:00 | client | jon  | - | deadline item=sc040 due=11 | Scene 040 is due on Monday
    2 | 4 10:00 | client | mara | - | request to=jon             | Could you send the plates?
    3 | 6 11:00 | team   | tom  | - | decision item=boat         | The boat is green
    4 | 8 18:30 | team   | tom  | - | -                          | have a good weekend";

pub fn week() -> Studio {
    let studio = Studio::new();
    studio.at("8 19:00").import(&Log::parse(WEEK));
    studio
}

/// The demo's month, with its labels.
pub fn month() -> Log {
    let story = concat!(include_str!("../demo/part1.txt"), "\n", include_str!("../demo/part2.txt"));
    Log::with_times(story, |at| format!("{}:00+02:00", at.replace(' ', "T")))
}

pub fn northlight() -> Studio {
    Studio::with_settings(include_str!("../demo/daybook.yaml"))
}

#[test]
fn a_journal_has_five_sections_and_says_who_owns_it_and_how_fresh_it_is() {
    let journal = week().read("memory/2026-05-06.md");
    let headings: Vec<&str> = journal.lines().filter(|line| line.starts_with("## ")).collect();
    assert_eq!(
        headings,
        ["## 1. Plan for today", "## 2. What happened", "## 3. Status", "## 4. Problems", "## 5. For tomorrow"]
    );
    assert_has(
        &journal,
        &["owner: mara\n", "as_of: 2026-05-06\n", "read to 2026-05-06 23:59: client, team", "# Wednesday 6 May 2026"],
    );
    assert_eq!(
        line_with(&journal, "**decision**"),
        "- 11:00 **decision** Boat · Tom Novak: “The boat is green” · given · jsonl:team/3"
    );
}

#[test]
fn an_import_writes_days_with_a_message_or_a_change_and_counts_chatter() {
    let studio = week();
    let days: Vec<String> =
        studio.files().into_keys().filter_map(|path| Some(path.strip_prefix("memory/2026-05-")?.to_owned())).collect();
    assert_eq!(days, ["04.md", "06.md", "07.md", "08.md"]);
    assert_has(&studio.section(7, 4), &["Jon Reyes owes the plates: 3 days"]);
    assert_eq!(studio.section(8, 2), "### team · 1 message");
}

#[test]
fn mondays_plan_is_fridays_list_with_what_was_typed_and_what_came_since() {
    let studio = week();
    studio.edit(
        "memory/2026-05-08.md",
        "## 5. For tomorrow\n\n",
        "## 5. For tomorrow\n\n- [ ] ring  the *bank*\n- [x] water the plants\n",
    );
    studio
        .at("11 08:00")
        .import(&Log::parse("5 | 10 22:00 | client | jon | - | request to=mara | Where is the invoice?"));
    studio.at("11 08:30").ok(&["run", "morning"]);
    let plan = studio.section(11, 1);
    assert_has(
        &plan,
        &[
            "deliver Scene 040, due today",
            "chase Jon Reyes",
            "answer Jon Reyes about the invoice",
            "\n- [ ] ring  the *bank*",
        ],
    );
    assert_lacks(&plan, &["water"]);
    studio.at("11 18:00").ok(&["run", "evening"]);
    assert_eq!(studio.section(11, 1), plan);
    assert_has(&studio.section(11, 5), &["- [ ] ring  the *bank*"]);
}

#[test]
fn each_pass_is_one_commit_and_a_second_is_none() {
    let studio = week();
    for (now, pass, subject) in [("11 08:30", "morning", "Morning pass"), ("11 18:00", "evening", "Evening pass")] {
        let before = studio.head();
        studio.at(now).ok(&["run", pass]);
        studio.ok(&["run", pass]);
        assert_eq!(studio.git(&["log", "--format=%s", &format!("{before}..")]), format!("{subject}, Mon 11 May 2026"));
    }
}

#[test]
fn a_pass_makes_up_missed_workdays_and_says_that_passes_had_stopped() {
    let studio = week();
    assert!(
        studio.at("14 08:00").ok(&["show"]).starts_with("> **Passes have stopped:** the last journal is for Fri 8 May")
    );
    studio.ok(&["run", "morning"]);
    for day in 11..=13 {
        assert_has(&studio.section(day, 5), &["- [ ] "]);
    }
    assert!(!studio.vault.join("memory/2026-05-09.md").exists());
    assert_has(&studio.read("memory/2026-05-14.md"), &["**Passes had stopped** after Fri 8 May"]);
}

#[test]
fn a_past_day_keeps_what_was_believed_until_it_is_rebuilt() {
    let studio = week();
    let believed = studio.section(7, 4);
    studio.at("11 09:00").ok(&["fix", "2", "--strike"]);
    studio.ok(&["run", "update"]);
    assert_eq!(studio.section(7, 4), believed);
    studio.ok(&["rebuild"]);
    assert_eq!(studio.section(7, 4), "_None seen._");
}

#[test]
fn what_is_past_the_end_of_an_export_is_not_read_rather_than_missed_or_silent() {
    let studio = Studio::new();
    studio.at("4 19:00").import(&Log::parse(WEEK).only(|said| said["at"].as_str() < Some("2026-05-05")));
    studio.at("13 08:30").ok(&["run", "morning"]);
    let journal = studio.read("memory/2026-05-13.md");
    assert_has(&journal, &["**Not read since Mon 4 May 10:00:** client"]);
    assert_lacks(
        &(journal + &studio.read("memory/harbor/deadlines.md")).to_lowercase(),
        &["missed", "silent", "has not answered"],
    );
    assert!(
        studio
            .list(&["open"])
            .iter()
            .all(|thread| thread["state"] == "waiting" && thread["not_read_since"] == "2026-05-04")
    );
}

#[test]
fn a_vaults_own_template_overrides_and_a_broken_one_writes_nothing() {
    let (studio, own) = (week(), include_str!("../templates/journal.md"));
    let before = (studio.head(), studio.read("memory/harbor/deadlines.md"));
    for (template, cause) in [
        (own.replacen("\n", "\n{{ title \n", 1), "templates/journal.md:"),
        (own.replacen("\n", "\n{{ no_such }}\n", 1), "templates/journal.md:2:"),
        (own.replace("{{ entry }}", "{{ entry | upper }}"), "would not read back the same"),
        (own.replace("## 3. ", "## "), "five `##` headings"),
    ] {
        studio.write("templates/journal.md", template);
        assert_has(&studio.at("11 09:00").fails(&["rebuild"]), &[cause]);
        assert_eq!((studio.head(), studio.read("memory/harbor/deadlines.md")), before);
    }
    studio.write("templates/journal.md", own.replacen("# {{ title }}", "# Log of {{ date }}", 1));
    studio.ok(&["rebuild"]);
    assert_has(&studio.read("memory/2026-05-04.md"), &["# Log of 2026-05-04"]);
}

#[test]
fn day_by_day_gives_the_same_entries_as_all_at_once() {
    let log = month().unlabelled().only(|said| said["at"].as_str() < Some("2026-04-25"));
    let (whole, daily) = (northlight(), northlight());
    whole.import(&log);
    for day in (20..=24).map(|day| format!("2026-04-{day}")) {
        daily.at(&format!("{day}T08:00:00+02:00")).ok(&["run", "morning"]);
        daily
            .at(&format!("{day}T23:00:00+02:00"))
            .import(&log.only(|said| said["at"].as_str().unwrap().starts_with(&day)));
        daily.ok(&["run", "evening"]);
    }
    assert!(whole.list(&["entries"]).len() > 10);
    assert_eq!(daily.list(&["entries"]), whole.list(&["entries"]));
}

#[test]
fn a_fresh_clone_gives_the_same_answers_and_rebuilds_the_same_files() {
    let studio = northlight();
    studio.at("20 19:00").import(&month());
    let (clone, head) = (studio.cloned(), studio.head());
    clone.ok(&["rebuild"]);
    assert_eq!(clone.json(&["import", &clone.export("log.jsonl", month().jsonl())])["entries"], 0);
    assert_eq!(clone.head(), head);
    for words in [&["entries"][..], &["open"], &["open", "--as-of", "2026-05-06"], &["incident", "harbor"]] {
        assert_eq!(clone.json(words), studio.json(words));
    }
}

#[test]
fn renaming_a_person_or_an_item_or_moving_zone_orphans_no_entry() {
    let studio = week();
    studio.edit("daybook.yaml", "Jon Reyes", "Jonathan R.");
    studio.edit("daybook.yaml", "name: Scene 040", "name: The pour");
    studio.edit("daybook.yaml", "Europe/Amsterdam", "Pacific/Honolulu");
    for _ in 0..2 {
        let entry = studio.entry("1");
        assert_eq!(
            json!([entry["author"], entry["item"], entry["at"]]),
            json!(["jon", "sc040", "2026-05-03T21:00:00-10:00"])
        );
        studio.ok(&["rebuild"]);
    }
    assert_has(&studio.section(3, 2), &["The pour · Jonathan R."]);
    assert_eq!(keys(&studio.list(&["entries"])), ["1", "2", "3"]);
}

#[test]
fn the_demo_is_read_by_the_real_reader_and_passes_its_own_check() {
    let studio = Studio::bare();
    let run = |words: &[&str]| crate::support::Ran::of(studio.command(words).env_remove("DAYBOOK_NOW"));
    assert_has(&run(&["demo"]).out, &["memory/2026-05-20.md", "memory/harbor/incidents/2026-05-20.md"]);
    let entries = studio.list(&["entries"]);
    assert!(entries.len() > 100 && entries.iter().all(|entry| entry["by"] == "builtin"));
    assert!(run(&["show"]).out.starts_with("# Wednesday 20 May 2026"));
    assert_has(studio.section(20, 4).lines().next().unwrap(), &["Scene 040 was due yesterday"]);
    let in_house = ["263", "277"].map(|key| studio.entry(key)["to"].clone());
    assert!(in_house.iter().all(|to| !["jon", "helen", "ines"].iter().any(|client| to == client)), "{in_house:?}");
    assert_eq!(studio.entry("226")["item"], studio.entry("212")["item"], "a quote is about its extra's item");
    assert_eq!(run(&["check"]).out, "No faults.\n");
    assert_has(&week().fails(&["demo"]), &["a vault in use"]);
}

#[test]
fn with_no_items_set_an_import_proposes_some() {
    let studio = Studio::with_settings("projects: [{id: harbor}]\nchats: [{id: team, project: harbor}]");
    studio.import(&Log::parse(
        "1 | 4 09:00 | team | tom  | - | delivery | first pass [file: SC_040_v001.mp4]
         2 | 4 10:00 | team | mara | - | revision | sc40 needs more steam
         3 | 5 09:00 | team | tom  | - | delivery | have a look [file: harbor_boat_v1.fbx]
         4 | 6 09:00 | team | tom  | - | delivery | again [file: harbor_boat_v2.fbx]",
    ));
    let suggestions = studio.read("suggestions.yaml");
    assert_has(
        &suggestions,
        &["{id: boat, name: boat, type: model}", "{id: sc040, name: sc_040, type: video, aliases: [sc40]}"],
    );
    Studio::with_settings(&suggestions).ok(&["rebuild"]);
}

#[test]
fn wrong_usage_is_status_two_and_a_missing_vault_is_explained() {
    let studio = Studio::bare();
    for words in [&["run", "noon"][..], &["open", "--as-of", "soon"], &["--now", "today", "open"], &["fix", "1"]] {
        assert_eq!(studio.run(words).status, 2, "{words:?}");
    }
    for words in [&["open"][..], &["run", "morning"], &["incident", "harbor"], &["note", "x"]] {
        assert_has(&studio.fails(words), &["there is no vault", "daybook import"]);
    }
    assert!(!studio.vault.exists());
    studio.ok(&["init"]);
    assert_eq!((studio.json(&["entries"]), studio.ok(&["check"])), (json!([]), "No faults.\n".to_owned()));
}
