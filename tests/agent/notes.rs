use std::process::Stdio;

use serde_json::json;

use super::{commit, memory, notes, remember, typing};
use crate::support::{assert_has, assert_lacks};

#[test]
fn a_note_has_its_facts_in_front_matter_and_is_written_once() {
    let studio = memory();
    let words =
        ["finding", "Port: not \"the usual\" #1", "--key", "db.port", "--value", "5433", "--tag", "#DB, Stage Two"];
    let path = remember(&studio, &words);
    assert!(path.starts_with("agent-memory/2026-05-29-finding-port-not-the-usual-1-"), "{path}");
    let front: serde_json::Value = serde_yaml::from_str(studio.read(&path).split("---\n").nth(1).unwrap()).unwrap();
    let expected = json!({
        "type": "finding", "date": "2026-05-29", "tags": ["db", "stage-two"], "status": "active", "summary": words[1],
        "key": "db.port", "value": "5433", "source": "cli", "created": "2026-05-29T17:00:00Z",
    });
    assert_eq!(front, expected);
    assert_eq!(remember(studio.at("30 09:00"), &words), path);
    assert_has(&studio.ok(&["search", "db.port", "5433"]), &[&path]);

    let rival = studio.run(&["agent", "remember", "finding", "It moved", "--key", "db.port", "--value", "6000"]);
    assert_has(&rival.err, &["`5433`", "is now stale"]);
    assert_has(&studio.read(&path), &["status: stale", "reason: replaced by note "]);
}

#[test]
fn a_note_that_lacks_its_parts_is_refused_and_an_odd_one_is_whole() {
    let studio = memory();
    assert_has(&studio.fails(&["agent", "remember", "finding", "Slow"]), &["--key"]);
    assert_has(&studio.fails(&["agent", "remember", "decision", " \n"]), &["summary is empty"]);
    assert_has(&studio.fails(&["agent", "remember", "decision", "X", "--next", "Y"]), &["only a snapshot"]);
    assert_has(&studio.fails(&["agent", "remember", "decision", "X", "--replaces", "zzz"]), &["no note is called"]);
    assert!(notes(&studio).is_empty());

    for summary in
        ["../../up", "a\n---\nstatus: stale", "🦦", "null", &"東".repeat(900), &"𠀀".repeat(90), "\u{1b}[31m"]
    {
        assert!(remember(&studio, &["context", summary]).starts_with("agent-memory/2026-05-29-context-"));
    }
    typing(&studio, &["agent", "remember", "pattern", "Piped", "--body", "-"], "---\n- from standard input\n");
    assert_eq!(studio.files_with(&"東".repeat(900)).len() + studio.files_with("- from standard input").len(), 2);
    assert_eq!(studio.json(&["agent", "brief"])["notes"].as_array().unwrap().len(), 8);
}

#[test]
fn secrets_reach_no_file_and_no_name() {
    let (studio, key) = (memory(), format!("ghp_{}", "q7".repeat(15)));
    let ran = studio.run(&["agent", "remember", "mistake", &format!("Pushed {key}"), "--body", &key, "--tag", &key]);
    assert_has(&ran.err, &["masked"]);
    remember(&studio, &["snapshot", "Rotating", "--next", &key, "--file", &key, "--source", &key]);
    let path = remember(&studio, &["finding", "The login", "--key", "db_password", "--value", "q7q7otter"]);
    studio.ok(&["agent", "stale", &path, "--reason", &key]);
    studio.ok(&["agent", "jot", "use", &key]);
    studio.write("inbox.md", studio.read("inbox.md") + "- typed " + &key + "\n");
    assert_lacks(&studio.ok(&["agent", "brief"]), &["q7q7"]);
    studio.ok(&["agent", "file"]);
    assert_lacks(&format!("{:?}", studio.files()), &["q7q7"]);
}

#[test]
fn jots_are_filed_by_type_and_the_rest_of_the_inbox_stays() {
    let studio = memory();
    studio.write("inbox.md", "# Mine\r\n\r\nProse.\r\n\r\n- [ ] a task\r\n- typed by hand");
    studio.at("13 09:14").ok(&["agent", "jot", "we decided on SQLite #storage\nbecause it is one file"]);
    for _ in 0..2 {
        studio.ok(&["agent", "jot", "db.port = 5433"]);
    }
    let inbox = studio.read("inbox.md");
    assert!(inbox.ends_with("\r\n  because it is one file\r\n- 2026-05-13 07:14 db.port = 5433\r\n"), "{inbox}");
    assert_eq!(studio.at("14 09:00").list(&["agent", "file", "--dry-run"]).len(), 3);
    assert_eq!((studio.read("inbox.md"), notes(&studio).len()), (inbox, 0));

    let filed = studio.list(&["agent", "file"]);
    let told: Vec<_> =
        filed.iter().map(|note| json!([note["type"], note["date"], note["tags"], note["body"]])).collect();
    let expected = json!([
        ["context", "2026-05-14", [], ""],
        ["decision", "2026-05-13", ["storage"], "because it is one file"],
        ["finding", "2026-05-13", [], ""],
    ]);
    assert_eq!(json!(told), expected);
    assert_eq!(studio.read("inbox.md"), "# Mine\r\n\r\nProse.\r\n\r\n- [ ] a task\r\n");
    assert!(studio.list(&["agent", "file"]).is_empty());
}

#[test]
fn stale_only_marks_and_prune_deletes_only_what_a_person_agrees_to() {
    let studio = memory();
    let (old, kept) = (remember(&studio, &["decision", "Use the zeppelin"]), remember(&studio, &["pattern", "Walk"]));
    studio.edit(&old, "status:", "# mine\nowner:   me\nstatus:");
    let before = studio.read(&old);
    studio.ok(&["agent", "stale", &old[old.len() - 9..old.len() - 3]]);
    assert_eq!(studio.read(&old), before.replace("status: active", "status: stale"));
    assert_lacks(&studio.ok(&["agent", "brief"]), &["zeppelin"]);
    assert_has(&studio.ok(&["search", "zeppelin"]), &["(stale) Use the zeppelin"]);
    studio.ok(&["agent", "stale", &old, "--undo"]);
    assert_eq!(studio.read(&old), before);

    studio.ok(&["agent", "stale", &format!("[[{old}|that one]]")]);
    assert_has(&studio.fails(&["agent", "prune"]), &["--yes"]);
    assert_has(&studio.fails(&["agent", "prune", &kept, "--yes"]), &["is active"]);
    assert_eq!(studio.json(&["agent", "prune"]), json!({"stale": [old], "deleted": []}));
    assert_has(&typing(&studio, &["agent", "prune"], "n").out, &["Deleted 0 notes"]);
    assert_has(&typing(&studio, &["agent", "prune"], "y").out, &["Deleted 1 note"]);
    assert_eq!(notes(&studio), [kept]);
}

#[test]
fn a_broken_note_is_reported_and_left_untouched() {
    let studio = memory();
    let broken = [
        ("colon", &b"---\ntype: decision\nstatus: stale\nsummary: a: b\n---\n"[..]),
        ("open", b"---\ntype: decision\nstatus: stale\n"),
        ("typo", b"---\ntype: desicion\nsummary: x\n---\n"),
        ("binary", b"\xff\xff\xff"),
    ];
    broken.iter().for_each(|(name, text)| studio.write(&format!("agent-memory/{name}.md"), text));
    studio.write(
        "agent-memory/by hand.md",
        "\u{feff}---\r\ntype: pattern\r\ntags: git\r\nsummary: Rebase first\r\n---\r\n",
    );
    let (brief, check, sleep) =
        (studio.ok(&["agent", "brief"]), studio.run(&["check"]), studio.ok(&["agent", "sleep"]));
    assert_has(&brief, &["Rebase first (undated · by hand)"]);
    assert_has(&check.out, &["colon.md:4: the front matter is broken"]);
    studio.ok(&["agent", "prune", "--yes"]);
    for (name, text) in broken {
        let path = format!("agent-memory/{name}.md");
        for told in [&brief, &check.out, &sleep, &studio.fails(&["agent", "stale", name])] {
            assert_has(told, &[&path]);
        }
        assert_eq!(std::fs::read(studio.vault.join(path)).unwrap(), text);
    }
}

#[test]
fn many_writers_at_once_lose_nothing() {
    let studio = memory();
    let start = |words: &[&str]| studio.command(words).stdout(Stdio::null()).spawn().unwrap();
    let writers: Vec<_> = (0..10)
        .flat_map(|nth| {
            let (jot, body) = (format!("jot {nth}."), format!("body {nth}."));
            [
                start(&["agent", "jot", &jot]),
                start(&["agent", "remember", "pattern", "Same", "--body", &body]),
                start(&["agent", "file"]),
            ]
        })
        .collect();
    writers.into_iter().for_each(|mut writer| assert!(writer.wait().unwrap().success()));
    studio.ok(&["agent", "file"]);
    assert_eq!(notes(&studio).len(), 20);
    for text in (0..10).flat_map(|nth| [format!("jot {nth}."), format!("body {nth}.")]) {
        assert_eq!(studio.files_with(&text).len(), 1, "{text}");
    }
}

#[test]
fn notes_and_jots_on_two_branches_merge_cleanly() {
    let studio = memory();
    let old = remember(&studio, &["decision", "The old way"]);
    studio.ok(&["agent", "jot", "from before"]);
    commit(&studio);
    for (branch, now) in [("one", "30 09:00"), ("two", "30 10:00")] {
        studio.at(now).git(&["switch", "-qc", branch, "main"]);
        remember(&studio, &["decision", "The same words", "--body", branch]);
        remember(&studio, &["snapshot", "Half way"]);
        studio.ok(&["agent", "stale", &old]);
        if branch == "one" {
            studio.ok(&["agent", "file"]);
        }
        studio.ok(&["agent", "jot", "jotted on", branch]);
        commit(&studio);
    }
    studio.git(&["merge", "-q", "--no-edit", "one"]);
    assert_has(
        &studio.ok(&["agent", "brief"]),
        &["by cli on two", "Other recent snapshots\n- Half way (by cli on one"],
    );
    studio.ok(&["agent", "file"]);
    for (text, times) in [("The same words", 2), ("jotted on", 2), ("from before", 1)] {
        assert_eq!(studio.files_with(text).len(), times, "{text}");
    }
    assert_eq!(studio.ok(&["check"]), "No faults.\n");
}

#[test]
fn a_note_is_found_by_the_tasks_in_which_it_matters() {
    let studio = memory();
    remember(&studio, &["decision", "Fonts are vendored"]);
    let path = remember(&studio, &["pattern", "Send an idempotency key", "--when", "a customer was billed twice"]);
    assert_eq!(studio.json(&["agent", "brief", "why was she billed twice?"])["notes"], json!([path]));
    assert_has(&studio.ok(&["search", "billed", "twice"]), &[&path]);
}
