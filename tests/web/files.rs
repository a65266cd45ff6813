use std::{fs, io::Read};

use crate::{
    passes::week,
    support::{Log, Studio, assert_has, assert_lacks, line_with},
};

fn made(studio: &Studio, words: &[&str]) -> String {
    fs::read_to_string(studio.ok(words).trim()).unwrap()
}

#[test]
fn a_review_is_one_html_file_with_its_timeline() {
    let studio = week();
    studio.ok(&["fix", "client/1", "--due", "2026-05-15", "--moved"]);
    studio.ok(&["fix", "team/4", "--kinds", "blocker", "--item", "boat"]);
    let html = made(&studio, &["incident", "harbor", "--format", "html"]);
    assert_has(
        &html,
        &[
            "<svg",
            ">Scene 040</text>",
            "<title>Due 11 May 2026</title>",
            "<title>Due 15 May 2026</title>",
            "have a good weekend</title>",
        ],
    );
    assert_lacks(&html, &["src=", "<link", "<script", ".md\"", "url("]);
    assert_lacks(
        &made(&studio, &["incident", "harbor", "--format", "html", "--audience", "client"]),
        &["weekend", "Boat"],
    );
    assert_eq!(studio.git(&["status", "--porcelain"]), "");
    studio.ok(&["forget", "team/4"]);
    assert_eq!(studio.files_with("good weekend"), [""; 0]);
}

#[test]
fn csv_starts_with_the_mark_by_which_excel_knows_utf8() {
    let studio = week();
    assert!(made(&studio, &["export", "harbor/deadlines"]).starts_with("\u{feff}State,Due,"));
    assert!(made(&studio, &["incident", "harbor", "--format", "csv"]).starts_with('\u{feff}'));
}

#[test]
fn a_cell_is_never_a_formula() {
    let studio = week();
    studio.import(&Log::parse("5 | 8 10:00 | client | =2+2 | - | deadline item=@SUM(1) due=12 | say \"when\", then"));
    let csv = made(&studio, &["export", "harbor/deadlines"]);
    assert_eq!(line_with(&csv, "when"), "🔵 next up,2026-05-12,'@SUM(1),\"“say \"\"when\"\", then”\",,,jsonl:client/5");
    assert_has(&made(&studio, &["incident", "harbor", "--format", "csv"]), &["Source,Kind,Item,Who,What", ",'=2+2,"]);

    let path = studio.ok(&["incident", "harbor", "--format", "xlsx"]);
    let mut workbook = zip::ZipArchive::new(fs::File::open(path.trim()).unwrap()).unwrap();
    let mut xml = String::new();
    (0..workbook.len()).for_each(|index| _ = workbook.by_index(index).unwrap().read_to_string(&mut xml));
    assert_has(&xml, &["<t>=2+2</t>", "Chronology"]);
    assert_lacks(&xml, &["<f>"]);
    assert_has(&studio.fails(&["export", "harbor/approvals"]), &["has no table"]);
}

#[test]
fn a_moved_deadline_keeps_its_uid() {
    let studio = week();
    let before = made(&studio, &["export", "harbor", "--format", "ics"]);
    assert_has(&before, &["DTSTART;VALUE=DATE:20260511", "SUMMARY:Harbor: Scene 040 (due)"]);
    studio.import(&Log::parse("5 | 8 10:00 | client | jon | - | deadline item=sc040 due=15 closes=client/1 | Friday\\nEND:VEVENT\\nBEGIN:VEVENT"));
    let after = made(&studio, &["export", "--format", "ics"]);
    assert_eq!(line_with(&after, "UID:"), line_with(&before, "UID:"));
    assert_has(&after, &["DTSTART;VALUE=DATE:20260515", "SEQUENCE:1"]);
    assert_eq!(after.matches("\nBEGIN:VEVENT").count(), 1);
}

#[test]
fn a_dated_promise_is_in_the_calendar_file_until_it_is_kept() {
    let studio = week();
    studio.import(&Log::parse("5 | 8 10:00 | team | tom | - | commitment item=boat due=14 | Boat on Thursday"));
    let calendar = || made(&studio, &["export", "harbor", "--format", "ics"]);
    assert_has(&calendar(), &["SUMMARY:Harbor: Tom Novak promised: Boat", "DTSTART;VALUE=DATE:20260514"]);
    studio.ok(&["close", "team/5"]);
    assert_lacks(&calendar(), &["promised"]);
}

#[test]
fn a_project_whose_id_ends_in_memory_can_be_exported() {
    let studio = Studio::with_settings(&crate::support::SETTINGS.replace("harbor", "in-memory"));
    studio.at("8 19:00").import(&Log::parse(crate::passes::WEEK));
    for name in ["in-memory/deadlines", "memory/in-memory/deadlines.md", "vault/memory/in-memory/deadlines.md"] {
        assert_has(&made(&studio, &["export", name]), &["Scene 040"]);
    }
}
