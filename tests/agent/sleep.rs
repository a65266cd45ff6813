use super::{memory, remember, typing};
use crate::support::{Studio, assert_has, assert_lacks};

const NOW: &str = "context/CTX-now.md";

/// A memory with nothing to mend.
fn tidy() -> Studio {
    let studio = memory();
    for (name, line) in [
        ("about", "- Mara, on contract until 2026-01-31"),
        ("now", "- Demo on 2026-06-20"),
        ("work", "- Squash commits on merge\n\n## Preferences\n\n- No meetings before 2026-02-01"),
        ("projects", "- Harbor moved to Postgres on 2026-01-10"),
        ("systems", "- Staging port: 5433"),
    ] {
        let path = format!("context/CTX-{name}.md");
        studio.write(&path, studio.read(&path) + line + "\n");
    }
    remember(studio.at("4 09:00"), &["context", "Wants short replies until Friday", "--tag", "preference"]);
    studio.at("29 09:00");
    studio
}

fn untidy() -> Studio {
    let studio = tidy();
    studio.write(NOW, studio.read(NOW) + "- Ship the importer by 2026-05-20\n- See [[Gone|the plan]]\n");
    remember(studio.at("11 09:00"), &["context", "Staging is frozen until Friday"]);
    remember(&studio, &["decision", "Use Postgres for the job queue"]);
    remember(&studio, &["pattern", "Run the migrations before deploying"]);
    remember(&studio, &["snapshot", "Begun"]);
    remember(studio.at("29 09:00"), &["decision", "Use Redis for the job queue"]);
    remember(&studio, &["pattern", "Always run migrations before a deploy", "--body", &"step\n".repeat(41)]);
    remember(&studio, &["finding", "The port", "--key", "staging.port", "--value", "6000"]);
    remember(&studio, &["pattern", "Never squash commits on merge"]);
    remember(&studio, &["snapshot", "Half way"]);
    studio.ok(&["agent", "jot", "a loose end"]);
    std::fs::remove_file(studio.vault.join("context/CTX-projects.md")).unwrap();
    studio
}

fn kinds(studio: &Studio) -> String {
    studio.list(&["agent", "sleep"]).iter().map(|doubt| doubt["kind"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn identity_preferences_and_history_never_expire_and_a_review_is_stamped() {
    let studio = tidy();
    assert_eq!(kinds(&studio), "");
    assert_eq!(studio.ok(&["agent", "statusline"]), "memory: never reviewed\n");
    let before = studio.read(NOW);
    studio.ok(&["agent", "sleep"]);
    assert_eq!(studio.read(NOW), before.replace("\n---\n", "\nlast-reviewed: 2026-05-29\n---\n"));
    assert_eq!(studio.ok(&["agent", "statusline"]), "memory: reviewed today\n");
    assert_eq!(studio.at("2026-06-01T09:00:00Z").ok(&["agent", "statusline"]), "memory: reviewed 3 days ago\n");
    assert_eq!(studio.json(&["agent", "sleep", "--done"])["last_reviewed"], "2026-06-01");

    studio.write("daybook.yaml", "broken: [");
    assert_eq!(studio.json(&["agent", "statusline"])["days"], 0);
    assert_has(&Studio::bare().ok(&["agent", "statusline"]), &["not set up"]);
}

#[test]
fn the_report_has_every_kind_and_nothing_changes_without_a_yes() {
    let studio = untidy();
    let before = studio.files();
    let expected =
        "long passed-date passed-date contradiction contradiction duplicate contradiction superseded dead-link gap gap";
    assert_eq!(kinds(&studio), expected);
    assert_has(&studio.ok(&["agent", "sleep"]), &["unfiled jot", "not stamped"]);
    assert_has(&typing(&studio, &["agent", "sleep"], "nnq").out, &["not stamped"]);
    assert_eq!(studio.files(), before);
}

#[test]
fn each_yes_makes_one_change_and_deletes_no_words() {
    let studio = untidy();
    assert_has(&typing(&studio, &["agent", "sleep"], "yyyyyyyy").out, &["made 8 changes", "Stamped"]);
    assert_eq!(kinds(&studio), "long contradiction contradiction gap");
    assert!(studio.read(NOW).ends_with("- Demo on 2026-06-20\n- See the plan\n"));
    assert_has(&studio.ok(&["search", "importer"]), &["(stale) Ship the importer by 2026-05-20"]);
    let brief = studio.ok(&["agent", "brief"]);
    assert_has(&brief, &["Redis", "Half way", "context: a loose end"]);
    assert_lacks(&brief, &["Use Postgres", "frozen"]);
}

#[test]
fn a_broken_orientation_file_is_not_stamped_and_a_new_summary_is_listed() {
    let studio = tidy();
    studio.edit("context/CTX-work.md", "summary:", "summary: a: b");
    let broken = studio.read("context/CTX-work.md");
    assert_has(&studio.ok(&["agent", "sleep"]), &["CTX-work.md:2: the front matter is broken"]);
    assert_eq!(studio.read("context/CTX-work.md"), broken);

    studio.edit("context/CTX-work.md", "a: b", "Ours.");
    typing(&studio, &["agent", "sleep"], "y");
    assert_has(&studio.read("AGENTS.md"), &["CTX-work.md): Ours. The team"]);
}
