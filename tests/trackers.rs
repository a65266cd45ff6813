//! Trackers, and what people do to their tables.

use serde_json::json;

use crate::{
    passes::week,
    problems::read_to,
    support::{Log, Studio, assert_has, assert_lacks, keys, line_with},
};

const DEADLINES: &str = "memory/harbor/deadlines.md";

fn pass(studio: &Studio) -> String {
    let ran = studio.run(&["run", "update"]);
    assert_eq!(ran.status, 0, "{}", ran.err);
    // Whatever was taken in is taken in once.
    let head = studio.head();
    studio.ok(&["run", "update"]);
    assert_eq!(studio.head(), head);
    ran.err
}

fn add_row(studio: &Studio, path: &str, row: &str) {
    studio.edit(path, " --- |\n", &format!(" --- |\n{row}\n"));
}

#[test]
fn deadlines_carry_their_markers_and_an_empty_tracker_says_so() {
    let studio = read_to(
        11,
        "1 | 4 09:00 | client | jon | - | deadline due=7 | one
         2 | 4 09:01 | client | jon | - | deadline due=11 | two
         3 | 4 09:02 | client | jon | - | deadline due=13 | three
         4 | 4 09:03 | client | jon | - | deadline due=20 | four
         5 | 4 09:04 | client | jon | - | deadline due=27 | five
         6 | 4 09:05 | client | jon | - | deadline due=5 | six
         7 | 5 09:00 | client | tom | - | delivery closes=6 | sent",
    );
    let tracker = studio.read(DEADLINES);
    let states: Vec<&str> =
        tracker.lines().filter(|line| line.contains('“')).map(|row| row.split('|').nth(1).unwrap().trim()).collect();
    assert_eq!(states, ["🔴 missed by 4 days", "🟠 due today", "🟡 approaching", "🔵 next up", "later", "✅ met"]);
    assert!(
        studio.read("memory/harbor/out-of-scope.md").ends_with("\n\n_No work beyond what was agreed has been seen._\n")
    );
}

#[test]
fn a_date_moved_in_a_table_is_recorded_and_a_later_message_moves_it_again() {
    let studio = week();
    studio.edit(DEADLINES, "2026-05-11", "2026-05-14");
    assert_eq!(pass(studio.at("11 09:00")), "");
    assert_has(
        &studio.section(11, 2),
        &[
            "**moved** jsonl:client/1 · about Scene 040 · from 2026-05-11 · to 2026-05-14 · by Mara Ilic · hand:2026-05-11/1",
        ],
    );
    assert_eq!((&studio.list(&["open"])[0]["due"], &studio.entry("1")["by"]), (&json!("2026-05-14"), &json!("hand")));
    assert_eq!(studio.list(&["open", "--as-of", "2026-05-08"])[0]["due"], "2026-05-11");
    assert_has(line_with(&studio.read("memory/harbor/videos.md"), "Scene 040"), &["2026-05-14"]);
    let subjects = studio.git(&["log", "-2", "--format=%s"]);
    assert_eq!(subjects, "Update, Mon 11 May 2026, 1 hand edit\nEdit memory/harbor/deadlines.md by hand");

    studio
        .at("12 10:00")
        .import(&Log::parse("5 | 12 09:00 | client | jon | - | deadline item=sc040 due=19 closes=client/1 | the 19th"));
    studio.ok(&["rebuild", "--reread"]);
    assert_has(line_with(&studio.read(DEADLINES), "Scene 040"), &["| 2026-05-19 |", "11 May → 14 May → 19 May"]);
}

#[test]
fn an_edit_is_found_after_a_commit_and_a_formatter() {
    let studio = week();
    for path in [DEADLINES, "memory/2026-05-04.md", "memory/harbor/overview.md"] {
        let padded = studio.read(path).replace(" | ", "   |  ").replace("---   |", ":-----|").replace("\n- ", "\n* ");
        studio.write(path, padded.replace('\n', "\r\n"));
    }
    studio.edit(DEADLINES, "2026-05-11", "14 May");
    studio.git(&["commit", "-qam", "Tidy"]);
    assert_eq!(studio.at("11 09:00").json(&["run", "update"])["hand_edits"], 1);
    assert_eq!(studio.list(&["open"])[0]["due"], "2026-05-14");
    assert_eq!(studio.read("memory/2026-05-04.md").matches("Scene 040 is due on Monday").count(), 1);
}

#[test]
fn a_row_whose_source_was_mangled_is_not_taken_for_a_deleted_one() {
    for mangled in [".md\u{a0}\"jsonl", ".md jsonl"] {
        let studio = week();
        studio.edit(DEADLINES, ".md \"jsonl", mangled);
        assert_eq!(studio.json(&["run", "update"])["hand_edits"], 0);
    }
}

#[test]
fn a_state_or_an_owner_can_be_typed() {
    let studio = week();
    studio.edit(DEADLINES, "🟡 approaching", "done");
    studio.edit("memory/harbor/overview.md", "plates?” | Jon Reyes |", "plates?” | Vera |");
    studio.edit("memory/harbor/models.md", "| not shown by itself |", "| on hold |");
    studio.edit("memory/harbor/models.md", "| Northlight |", "| Tom |");
    assert_eq!(pass(studio.at("11 09:00")), "");
    let open = studio.list(&["open"]);
    assert_eq!((keys(&open), &open[0]["to"]), (vec!["2"], &json!("vera")));
    assert_has(&studio.read(DEADLINES), &["✅ met"]);
    assert_has(line_with(&studio.read("memory/harbor/overview.md"), "| Boat"), &["| on hold |", "| Tom Novak |"]);
}

#[test]
fn an_added_row_is_an_entry_and_a_deleted_one_is_struck_for_good() {
    let studio = week();
    let row = line_with(&studio.read(DEADLINES), "Scene 040").to_owned();
    studio.edit(DEADLINES, &row, "| | 2026-05-20 | Boat | for the **trade fair** | Tom | | phone call |");
    add_row(&studio, "memory/harbor/videos.md", "| Teaser | in review | | | | | | |");
    studio.edit(
        "memory/harbor/out-of-scope.md",
        "_No work beyond what was agreed has been seen._",
        "| What | State | Amount | Source |\n|---|---|---|---|\n| a poster | quoted | $500 | |",
    );
    assert_eq!(pass(studio.at("11 09:00")), "");
    studio.import(&Log::parse(crate::passes::WEEK));
    studio.ok(&["rebuild", "--reread"]);

    let deadlines = studio.list(&["entries", "--kind", "deadline"]);
    assert_eq!(
        json!([deadlines.len(), deadlines[0]["by"], deadlines[0]["item"], deadlines[0]["due"]]),
        json!([1, "hand", "boat", "2026-05-20"])
    );
    assert_has(line_with(&studio.read(DEADLINES), "Boat"), &["for the **trade fair**", "phone call", "next up"]);
    assert_has(line_with(&studio.read("memory/harbor/videos.md"), "Teaser"), &["in review"]);
    assert_has(line_with(&studio.read("memory/harbor/out-of-scope.md"), "a poster"), &["quoted", "$500"]);
    assert_has(&studio.section(11, 2), &["**struck** jsonl:client/1"]);
}

#[test]
fn notes_columns_and_paragraphs_stay_where_they_are() {
    let studio = week();
    studio.edit(DEADLINES, "| Source |", "| Source | Risk |");
    studio.edit(DEADLINES, " --- |\n", " --- | --- |\n");
    studio.edit(DEADLINES, "client/1\") |", "client/1\") | *high*  & rising |\n\nA closing   thought.  ");
    studio.edit(DEADLINES, "deadlines\n\n", "deadlines\n\nAn opening thought.\n\n");
    studio.edit(DEADLINES, "owner: mara", "owner: tom\ntags: [mine]");
    pass(studio.at("11 09:00"));
    studio.at("12 10:00").import(&Log::parse("5 | 12 09:00 | client | jon | - | deadline item=boat due=12 | today"));
    let tracker = studio.read(DEADLINES);
    assert_has(
        &tracker,
        &[
            "owner: tom\ntags: [mine]\n",
            "# Harbor: deadlines\n\nAn opening thought.\n\n",
            "| Source | Risk |",
            " |\n\nA closing   thought.  \n",
        ],
    );
    assert_has(line_with(&tracker, "Scene 040"), &["missed", "| *high*  & rising |"]);
    assert_eq!(studio.ok(&["check"]), "No faults.\n");
}

#[test]
fn an_edit_that_is_not_understood_is_kept_and_reported() {
    let studio = week();
    studio.edit(DEADLINES, "2026-05-11", "when pigs fly");
    assert_has(&pass(studio.at("11 09:00")), &["deadlines.md:", "`when pigs fly` is not a date"]);
    assert_has(&studio.read(DEADLINES), &["| when pigs fly |"]);
    assert_has(&studio.run(&["check"]).out, &["the typed `Due` is not in the journals"]);
    studio.edit(DEADLINES, "when pigs fly", "2026-05-15");
    pass(&studio);
    assert_eq!((&studio.list(&["open"])[0]["due"], studio.run(&["check"]).status), (&json!("2026-05-15"), 0));
}

#[test]
fn a_deleted_table_or_file_is_restored_and_strikes_nothing() {
    let studio = week();
    let tracker = studio.read(DEADLINES);
    studio.write(DEADLINES, &tracker[..tracker.find("| State").unwrap()]);
    std::fs::remove_file(studio.vault.join("memory/2026-05-04.md")).unwrap();
    studio.write("memory/2026-05-06.md", "");
    assert_has(&pass(&studio), &["its table was deleted", "2026-05-04.md was deleted", "its sections were deleted"]);
    assert_eq!((keys(&studio.list(&["entries"])), studio.read(DEADLINES)), (vec!["1", "2", "3"], tracker));
}

#[test]
fn a_new_tracker_is_a_new_file() {
    let studio = week();
    studio.write("memory/harbor/choices.md", "---\nlists: entries\nkinds: [decision]\ncolumns: [date, what, Why]\n---\n# Our choices\n\nKept for the wrap party.\n");
    pass(&studio);
    let tracker = studio.read("memory/harbor/choices.md");
    assert_has(
        &tracker,
        &[
            "columns: [date, what, Why]\n",
            "# Our choices\n\nKept for the wrap party.\n",
            "| Date | What | Why | Source |",
            "| 2026-05-06 | “The boat is green” | |",
        ],
    );
    assert_lacks(&tracker, &["plates", "# Harbor"]);

    studio.write("memory/harbor/odd.md", "---\nowner: tom\nlists: wishes\n---\n");
    assert_has(&studio.run(&["run", "update"]).err, &["odd.md:3:", "wishes"]);
}

#[test]
fn an_added_row_loses_no_cell() {
    let (studio, path) = (week(), "memory/_all/mine.md");
    studio.write(path, "---\nlists: threads\ncolumns: [Project, What, Owner, Checked by, Source]\n---\n");
    pass(&studio);
    add_row(&studio, path, "| Harbor | Order paper | Tom | Tom | |\n| Nonesuch | Order ink | | | |");
    assert_has(&pass(&studio), &["adds no entry", "no such project"]);
    assert_has(&studio.read(path), &["| Tom Novak | Tom |", "| Nonesuch | Order ink |"]);
}

#[test]
fn an_entry_leaves_its_project_only_with_its_item() {
    let (studio, path) = (week(), "memory/_all/open.md");
    studio.edit("daybook.yaml", "projects:\n", "projects:\n  - {id: lamp, name: Lamp}\n");
    assert_has(&studio.fails(&["fix", "team/3", "--project", "lamp"]), &["Boat is an item of Harbor"]);
    studio.ok(&["fix", "team/3", "--project", "lamp", "--item", "none"]);
    assert_eq!(studio.entry("3")["project"], "lamp");

    studio.edit(path, "| Harbor | deadline |", "| Lamp | deadline |");
    assert_has(&pass(&studio), &["your `Project` is kept", "Scene 040 is an item of Harbor"]);
    assert_has(&studio.read(path), &["| Lamp | deadline |"]);
}
