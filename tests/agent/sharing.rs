//! One memory across branches, worktrees and machines, and inside an Obsidian vault.

use std::fs;

use super::{commit, memory, remember};
use crate::support::{Ran, Studio, assert_has, assert_lacks, line_with};

/// Runs a command in a folder of the home folder, where it has to find its vault.
#[track_caller]
pub fn within(studio: &Studio, folder: &str, words: &[&str]) -> String {
    let ran = Ran::of(studio.command(words).env_remove("DAYBOOK_VAULT").current_dir(studio.folder.path().join(folder)));
    assert_eq!(ran.status, 0, "{}", ran.err);
    ran.out
}

pub fn repository() -> Studio {
    let studio = Studio::bare();
    studio.write("a.py", "pass");
    studio.git(&["init", "-q", "-b", "main"]);
    commit(&studio);
    within(&studio, "vault", &["agent", "init"]);
    studio
}

#[test]
fn notes_of_other_worktrees_and_branches_are_seen_with_their_branch() {
    let studio = repository();
    let main = |words: &[&str]| within(&studio, "vault", words);
    let port = main(&["agent", "remember", "finding", "The port", "--key", "port", "--value", "5433"]);
    let rule = main(&["agent", "remember", "pattern", "Lint before pushing"]);
    commit(&studio);
    studio.git(&["switch", "-qc", "fonts"]);
    main(&["agent", "remember", "decision", "Fonts are vendored"]);
    commit(&studio);
    studio.git(&["switch", "-q", "main"]);
    studio.git(&["worktree", "add", "-q", "-b", "cart", "../cart"]);
    studio.at("30 09:00");
    let cart = |words: &[&str]| within(&studio, "cart", words);
    cart(&["agent", "remember", "finding", "The cart's port", "--key", "port", "--value", "6000"]);
    cart(&["agent", "stale", rule.trim()]);

    let brief = main(&["agent", "brief"]);
    assert_has(line_with(&brief, "= 6000"), &["only on branch cart"]);
    assert_has(&brief, &["Check: a newer value is `6000` [2026-05-30, only on branch cart"]);
    assert_lacks(
        main(&["agent", "brief", "stale branch"]).lines().find(|it| it.contains("## Notes")).unwrap(),
        &["on “"],
    );
    assert_has(line_with(&brief, "Lint"), &["marked stale on branch cart"]);
    assert_has(line_with(&brief, "5433"), &["marked stale on branch cart"]);
    assert_has(line_with(&cart(&["agent", "brief", "fonts"]), "Fonts are"), &["only on branch fonts"]);
    let id = line_with(&brief, "Fonts").rsplit(' ').next().unwrap().trim_end_matches(')');
    let found = main(&["search", "vendored"]);
    assert_has(&found, &["fonts:agent-memory/"]);
    for name in [id, &found[..found.find(".md").unwrap() + 3]] {
        let opened = main(&["agent", "open", name]);
        assert!(
            opened.starts_with("fonts:agent-memory/") && opened.contains("summary: Fonts are vendored"),
            "{opened}"
        );
    }
    assert_eq!(studio.git(&["status", "--porcelain"]), "");

    studio.git(&["worktree", "remove", "--force", "../cart"]);
    main(&["agent", "stale", port.trim()]);
    main(&["agent", "prune", "--yes"]);
    assert_lacks(&main(&["agent", "brief"]), &["5433"]);
}

#[test]
fn a_worktree_without_the_memory_shares_that_of_the_main_checkout() {
    let studio = repository();
    studio.git(&["worktree", "add", "-q", "../cart"]);
    within(&studio, "cart", &["agent", "remember", "decision", "Carts last a month"]);
    assert_has(&within(&studio, "vault", &["agent", "brief"]), &["Carts last a month"]);
    assert_has(&studio.fails(&["agent", "sync", "--vault", "vault/daybook"]), &["other work"]);
}

#[test]
fn sync_takes_a_vaults_notes_to_another_machine_and_nothing_else() {
    let studio = memory();
    assert_has(&studio.fails(&["agent", "sync"]), &["git remote add origin"]);
    let remote = studio.folder.path().join("remote.git");
    studio.git(&["init", "-q", "--bare", remote.to_str().unwrap()]);
    studio.git(&["remote", "add", "origin", remote.to_str().unwrap()]);
    studio.write("Diary.md", "Mine alone.");
    studio.ok(&["agent", "sync"]);
    let other = studio.cloned();
    other.git(&["remote", "set-url", "origin", remote.to_str().unwrap()]);
    for (studio, word) in [(&studio, "walrus"), (&other, "zeppelin")] {
        remember(studio, &["decision", word]);
        studio.ok(&["agent", "jot", "a loose", word]);
        assert_eq!(studio.json(&["agent", "sync"])["committed"], 2);
    }
    studio.ok(&["agent", "sync"]);
    assert_has(
        &studio.ok(&["agent", "brief"]),
        &["decision: walrus", "decision: zeppelin", "loose walrus", "loose zeppelin"],
    );
    assert_eq!((studio.head(), studio.git(&["status", "--porcelain"])), (other.head(), "?? Diary.md".to_owned()));
}

#[test]
fn an_obsidian_vault_becomes_the_memory_as_it_is() {
    let studio = Studio::bare();
    for (path, text) in [
        (".obsidian/app.json", r#"{"userIgnoreFilters": ["Archive/"]}"#),
        (".obsidian/daily-notes.json", r#"{"folder": "Daily", "format": "YYYY/MMMM/DD.MM.YYYY"}"#),
        ("inbox.md", "- Buy milk\n"),
        ("Work/Render farm.md", "# Farm\n\nThe licence server hangs on Mondays,\nso restart it first.\n"),
        ("Daily/2026/May/12.05.2026.md", "- The licence runs out in June\n"),
        ("Archive/Old.md", "An archived licence"),
        ("Home/My Health/Notes.md", "A medical licence"),
    ] {
        studio.write(path, text);
    }
    within(&studio, "vault/Work", &["agent", "init"]);
    within(&studio, "vault/Work", &["agent", "init"]);
    assert!(studio.vault.join("agent-memory").is_dir() && !fs::exists(studio.vault.join(".git")).unwrap());
    for list in [
        "Home/My Health/",
        "\u{feff}# Mine\r\nmy health \r\n",
        "Home\\My Health",
        "/Home/**",
        "./Home",
        "*Health",
        "# Mine\rHome\r",
    ] {
        studio.write(".daybookignore", list);
        let brief = studio.ok(&["agent", "brief", "licence"]);
        assert_has(line_with(&brief, "Mondays, so restart it"), &["Work/Render farm.md"]);
        assert_has(line_with(&brief, "runs out"), &["(2026-05-12 · Daily/"]);
        assert_lacks(&(brief + &studio.ok(&["search", "licence"])), &["archived", "medical", "milk"]);
    }
    assert_has(&studio.fails(&["agent", "open", "Home/My Health/Notes"]), &["no document"]);
    assert_eq!(studio.list(&["search", "licence", "--since", "2026-05-12", "--until", "2026-05-12"]).len(), 1);

    studio.write("Reel.md", "~~Renders go to Dropbox.~~ Renders go to S3.\n");
    studio.write("2026-05-01.md", "Reel preview runs on port 7000.\n");
    studio.write("2026-05-20.md", "Moved the Reel preview to port 7100.\n");
    let brief = studio.ok(&["agent", "brief", "where do renders go"]);
    assert!(brief.contains("go to S3") && !brief.contains("Dropbox"), "{brief}");
    assert_has(&studio.ok(&["agent", "brief", "reel preview port"]), &["may be reversed by “Moved the Reel preview"]);

    studio.ok(&["agent", "jot", "a loose end"]);
    assert_eq!(studio.list(&["agent", "file"]).len(), 1);
    assert_eq!(studio.read("inbox.md"), "- Buy milk\n");
}
