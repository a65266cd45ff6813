use super::{memory, remember};
use crate::{
    passes::week,
    support::{assert_has, assert_lacks},
};

#[test]
fn a_brief_has_the_orientation_the_latest_snapshot_and_the_notes_on_its_topic() {
    let studio = memory();
    assert_has(&studio.ok(&["agent", "brief"]), &["still empty", "no notes yet"]);
    studio.edit("context/CTX-about.md", "## Preferences", "- Mara, a producer\n\n## Preferences");
    remember(&studio, &["mistake", "Uploads retried twice", "--body", "The client retries too."]);
    remember(&studio, &["decision", "Fonts are vendored", "--body", "So uploading them is slow."]);
    remember(&studio, &["pattern", "Lint before pushing"]);
    remember(&studio, &["context", "No emoji", "--tag", "preference"]);
    for summary in ["First", "Second", "First"] {
        remember(&studio, &["snapshot", summary, "--done", "the parser", "--next", "the retries", "--file", "a.rs"]);
    }

    let brief = studio.ok(&["agent", "brief", "the", "upload"]);
    assert_has(
        &brief,
        &["Identity:\n- Mara, a producer", "## Latest snapshot\nFirst", "The client retries too.", "No emoji"],
    );
    assert_has(&brief, &["Next:\n- the retries\nDone:\n- the parser\nFiles touched:\n- a.rs"]);
    assert_lacks(&brief, &["Second", "Lint", "<!--", "CTX-now"]);
    assert!(brief.find("Uploads retried").unwrap() < brief.find("Fonts").unwrap());
    assert_has(&studio.ok(&["agent", "brief"]), &["Lint", "Fonts"]);
    assert_has(&studio.ok(&["agent", "brief", "zeppelin"]), &["none is on your topic", "Lint"]);
    assert_lacks(&studio.ok(&["agent", "brief", "retry"]), &["Lint"]);
}

#[test]
fn a_brief_keeps_to_its_budget_and_says_what_it_left_out() {
    let studio = memory();
    for nth in 0..300 {
        studio.write(
            &format!("agent-memory/n{nth}.md"),
            format!("---\ntype: pattern\nsummary: Pattern {nth} of many\n---\n"),
        );
    }
    studio.write("context/CTX-now.md", "- Something that goes on and on\n".repeat(500));
    remember(&studio, &["snapshot", "Half way", "--next", "the retries"]);
    for budget in [500, 1500, 8000] {
        let brief = studio.ok(&["agent", "brief", "--budget", &budget.to_string()]);
        assert!(brief.len() <= budget && brief.len() > budget / 2, "{brief}");
        assert_has(&brief, &["Half way", "the retries", " more: daybook search"]);
    }
    assert_has(&studio.fails(&["agent", "brief", "--budget", "3"]), &["at least 500"]);
}

#[test]
fn a_brief_has_todays_plan_or_else_the_last_list_for_tomorrow() {
    let studio = week();
    studio.at("11 08:30").ok(&["run", "morning"]);
    studio.edit("memory/2026-05-11.md", "\n## 2. ", "- [ ] Call the bank\n\n## 2. ");
    let brief = studio.ok(&["agent", "brief"]);
    assert_has(&brief, &["## Today's plan\n- [ ] ", "Call the bank"]);
    assert_lacks(&brief, &["What happened"]);
    studio.at("11 18:00").ok(&["run", "evening"]);
    assert_has(&studio.at("12 07:00").ok(&["agent", "brief"]), &["## Plan, as left on 2026-05-11\n- [ ] "]);
}

#[test]
fn open_follows_wikilinks_aliases_headings_and_ids() {
    let studio = memory();
    studio.write(
        "docs/Tone.md",
        "---\naliases: [House style]\n---\n# Tone\n## Mail\nShort. ^rule\n### Subject\nPlain.\n## Chat\n",
    );
    let note = studio.json(&["agent", "remember", "context", "See the style", "--body", "In [[Tone]]."]);
    for link in [
        "Tone",
        "[[docs/tone|the tone]]",
        "house style",
        "![[Tone.md]]",
        &format!("{}/docs/Tone.md", studio.vault.display()),
    ] {
        assert_eq!(studio.json(&["agent", "open", link])["path"], "docs/Tone.md", "{link}");
    }
    let part = studio.json(&["agent", "open", "[[House style#mail]]"]);
    assert_eq!(
        (part["line"].as_u64(), part["text"].as_str()),
        (Some(5), Some("## Mail\nShort. ^rule\n### Subject\nPlain."))
    );
    assert_eq!(part["backlinks"][0], note["path"]);
    assert_eq!(studio.json(&["agent", "open", "Tone#^rule"])["text"], "Short. ^rule");
    assert_has(&studio.ok(&["agent", "open", note["id"].as_str().unwrap()]), &["agent-memory/", "In [[Tone]]."]);
    assert_has(&studio.fails(&["agent", "open", "Tonne"]), &["did you mean Tone?"]);
    assert_has(&studio.fails(&["agent", "open", "Tone#Fax"]), &["has no `Fax`"]);
}
