//! The vault as a record: its checks, its history, its remote, and forgetting.

use std::fs;

use serde_json::{Value, json};

use crate::{
    passes::{WEEK, week},
    support::{Log, SETTINGS, Studio, assert_has, assert_lacks, keys},
};

#[test]
fn check_gives_each_fault_a_file_a_line_and_a_mend() {
    let studio = week();
    assert_eq!(studio.json(&["check"]), json!([]));
    studio.edit("memory/2026-05-04.md", "**request**", "**reqest**");
    studio.edit("memory/2026-05-06.md", "· given", "· closes jsonl:team/404 · given");
    studio.edit("memory/2026-05-07.md", "## 3. Status\n", "");
    studio.edit("memory/harbor/deadlines.md", "| Owner | History", "| History");
    studio.edit("memory/harbor/videos.md", "columns: [Item, State", "columns: [Item, Stat");
    studio.write("memory/harbor/mine.md", "---\nreview_by: 2026-05-01\n---\n<<<<<<< HEAD\n[brief](gone.md)\n");
    let before = studio.files();
    let ran = studio.run(&["check", "--json"]);
    let faults: Vec<Value> = serde_json::from_str(&ran.out).unwrap();
    assert_eq!((ran.status, studio.files()), (1, before));
    for (file, cause, on_line) in [
        ("2026-05-04.md", "`reqest` is not a kind", "reqest"),
        ("2026-05-06.md", "jsonl:team/404", "404"),
        ("2026-05-07.md", "`## 3.` is missing", "## 2."),
        ("harbor/deadlines.md", "no column `Owner`", "| State"),
        ("harbor/videos.md", "no column `Stat`", "columns:"),
        ("harbor/mine.md", "no owner", "---"),
        ("harbor/mine.md", "due for review on 2026-05-01", "review_by"),
        ("harbor/mine.md", "conflict", "<<<<<<<"),
        ("harbor/mine.md", "gone.md leads nowhere", "[brief]"),
    ] {
        let path = format!("memory/{file}");
        let fault =
            faults.iter().find(|fault| fault["path"] == path && fault["cause"].as_str().unwrap().contains(cause));
        let fault = fault.unwrap_or_else(|| panic!("{cause} is not in {}", ran.out));
        assert_has(studio.read(&path).lines().nth(fault["line"].as_u64().unwrap() as usize - 1).unwrap(), &[on_line]);
        assert_ne!(fault["mend"], "");
    }
}

#[test]
fn show_reads_a_journal_as_it_stood_or_a_message_in_its_conversation() {
    let studio = week();
    studio.at("11 08:30").ok(&["run", "morning"]);
    studio.at("11 15:00").import(&Log::parse("5 | 11 11:00 | team | tom | - | blocker | no disk"));
    assert_lacks(&studio.ok(&["show", "2026-05-11", "--known-at", "2026-05-11 12:00"]), &["no disk"]);
    assert_has(&studio.ok(&["show", "--known-at", "2026-05-11T15:00:00+02:00"]), &["# Monday 11 May", "no disk"]);
    assert_has(&studio.fails(&["show", "--known-at", "2026-05-01"]), &["nothing had been written"]);
    assert_has(&studio.fails(&["show", "2026-05-09"]), &["the nearest is 2026-05-08"]);
    assert_has(
        &studio.ok(&["show", "team/4"]),
        &["The boat is green", "> 2026-05-08 18:30 Tom Novak: have a good weekend", "no disk"],
    );
}

#[test]
fn forgetting_leaves_only_an_id_and_no_import_brings_it_back() {
    let studio = week();
    studio.ok(&["incident", "harbor"]);
    studio.edit("memory/2026-05-08.md", "- [ ] Harbor: chase", "- [x] Harbor: chase");
    studio.ok(&["fix", "2", "--text", "Could you send the plates today?"]);
    assert_has(&studio.at("11 09:00").ok(&["forget", "client/2"]), &["1 message and 1 entry", "remain in git history"]);
    studio.ok(&["forget", "--chat", "team"]);
    let later = "5 | 11 08:00 | team | tom | - | blocker | the boat sank";
    assert_eq!(studio.import(&Log::parse(&format!("{WEEK}\n{later}")))["new"], 0);
    for copy in [&studio.cloned(), &studio] {
        copy.import(&Log::parse(WEEK));
        assert_eq!(
            ["plates", "boat is green", "good weekend", "sank"].map(|words| copy.files_with(words)).concat(),
            [""; 0]
        );
        assert_eq!(keys(&copy.list(&["messages"])), ["1"]);
    }
    assert_has(&studio.section(11, 2), &["**forgotten** jsonl:client/2"]);
    assert_eq!(studio.ok(&["check"]), "No faults.\n");
}

#[test]
fn a_vault_in_a_larger_repository_commits_only_its_own_files() {
    let studio = Studio::new();
    studio.git(&["init", "-q", ".."]);
    studio.export("code.rs", "fn main() {}");
    studio.git(&["add", "../code.rs"]);
    studio.write("export.jsonl", Log::parse(WEEK).jsonl());
    studio.ok(&["import", studio.vault.join("export.jsonl").to_str().unwrap()]);
    studio.edit("memory/harbor/deadlines.md", "2026-05-11", "2026-06-01");
    assert_eq!(studio.json(&["run", "update"])["hand_edits"], 1);
    assert!(!studio.vault.join(".git").exists());
    assert_eq!(studio.git(&["status", "--porcelain"]), "A  code.rs\n?? vault/export.jsonl");
}

pub fn with_remote() -> (Studio, Studio) {
    let studio = Studio::with_settings(&format!("{SETTINGS}remote: origin\n"));
    studio.git(&["init", "-q", "-b", "main"]);
    studio.git(&["init", "-q", "--bare", "-b", "main", "../remote.git"]);
    let remote = studio.folder.path().join("remote.git");
    studio.git(&["remote", "add", "origin", remote.to_str().unwrap()]);
    studio.at("8 19:00").import(&Log::parse(WEEK));
    let colleague = studio.cloned();
    colleague.git(&["remote", "set-url", "origin", remote.to_str().unwrap()]);
    (studio, colleague)
}

fn move_and_push(colleague: &Studio, date: &str) {
    colleague.edit("memory/harbor/deadlines.md", "| 2026-05-11", date);
    colleague.git(&["commit", "-qam", "Move a date"]);
    colleague.git(&["push", "-q"]);
}

#[test]
fn a_pass_pulls_a_colleagues_edit_and_pushes_its_own() {
    let (studio, colleague) = with_remote();
    move_and_push(&colleague, "| 2026-05-14");
    studio.write("memory/harbor/mine.md", "a note\n");
    studio.at("11 08:30").ok(&["run", "morning"]);
    colleague.git(&["pull", "-q", "--ff-only"]);
    assert_eq!(
        (colleague.head(), &colleague.at("11 09:00").list(&["open"])[0]["due"]),
        (studio.head(), &json!("2026-05-14"))
    );
}

#[test]
fn a_conflict_stops_the_sync_and_not_the_journal() {
    let (studio, colleague) = with_remote();
    move_and_push(&colleague, "| 2026-05-14");
    studio.edit("memory/harbor/deadlines.md", "| 2026-05-11", "| 2026-05-15");
    let ran = studio.at("11 08:30").run(&["run", "morning"]);
    assert_eq!(ran.status, 3);
    assert_has(&ran.err, &["not synced", "conflict"]);
    assert_has(&studio.section(11, 2), &["to 2026-05-15"]);
    assert_eq!(studio.files_with("<<<<<<<"), [""; 0]);
    assert_has(&studio.git(&["ls-remote", "origin", "main"]), &[&colleague.head()]);
}

/// Each folder there was written in the format that it is named for, and is never changed.
const FROZEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/frozen");

fn thawed(vault: &str) -> Studio {
    let (studio, root) = (Studio::bare(), std::path::Path::new(FROZEN).join(vault));
    let mut folders = vec![root.clone()];
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|found| found.unwrap().path()) {
            let name = path.strip_prefix(&root).unwrap().to_str().unwrap().replace("dot-", ".");
            if path.is_dir() { folders.push(path) } else { studio.write(&name, fs::read(path).unwrap()) }
        }
    }
    studio
}

#[test]
fn an_agents_memory_of_format_1_opens_whole() {
    let studio = thawed("1/agents");
    studio.at("13 19:00").ok(&["rebuild"]);
    assert_has(&studio.ok(&["agent", "brief"]), &["Retries are half done", "Add jitter", "5433", "the linter is slow"]);
    assert_has(&studio.ok(&["agent", "retro"]), &["1,000", "Retries live in the client", "Load-test the checkout"]);
    assert_has(&studio.ok(&["open"]), &["The staging database login has expired"]);
}

#[test]
fn a_vault_of_format_1_opens_whole() {
    let (studio, frozen) = (thawed("1/vault"), std::path::Path::new(FROZEN).join("1"));
    studio.at("12 19:00");
    for is_rebuilt in [false, true] {
        for verb in ["entries", "open", "messages"] {
            let expected: Vec<Value> =
                serde_json::from_slice(&fs::read(frozen.join(format!("{verb}.json"))).unwrap()).unwrap();
            let found = studio.list(&[verb]);
            assert_eq!(found.len(), expected.len());
            // Later versions may add fields.
            for (found, (field, value)) in
                found.iter().zip(&expected).flat_map(|(f, e)| e.as_object().unwrap().iter().map(move |pair| (f, pair)))
            {
                assert!(
                    found[field] == *value || value.is_object(),
                    "{verb} {field} of {found}, rebuilt: {is_rebuilt}"
                );
            }
        }
        assert_eq!(studio.ok(&["check"]), "No faults.\n");
        for file in ["2026-05-08", "harbor/deadlines", "harbor/overview"] {
            assert_has(&studio.read(&format!("memory/{file}.md")), &["\nTyped by Mara.\n"]);
        }
        studio.ok(&["rebuild"]);
    }
}

#[test]
fn a_vault_of_format_1_keeps_its_own_templates() {
    let (plain, own) = (thawed("1/vault"), thawed("1/vault"));
    for path in fs::read_dir(format!("{FROZEN}/1/templates")).unwrap().map(|found| found.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap();
        own.write(&format!("templates/{name}"), fs::read_to_string(&path).unwrap().replacen("# ", "# Ours: ", 1));
    }
    for studio in [&plain, &own] {
        studio.at("12 19:00").ok(&["rebuild"]);
        studio.ok(&["incident", "harbor"]);
    }
    assert_eq!(own.list(&["entries"]), plain.list(&["entries"]));
    assert_eq!(own.ok(&["check"]), "No faults.\n");
    let body = |text: String| text.split_once("\n# ").unwrap().1.to_owned();
    let overview = own.read("memory/harbor/overview.md");
    assert!(body(plain.read("memory/harbor/overview.md")).lines().all(|line| overview.contains(line)), "{overview}");
    for file in ["2026-05-08", "2026-05-12", "harbor/deadlines"] {
        let path = format!("memory/{file}.md");
        assert_eq!(body(own.read(&path)), format!("Ours: {}", body(plain.read(&path))));
    }
    for words in [&["show", "--week"][..], &["handoff"], &["update", "harbor"]] {
        assert_eq!(own.ok(words), plain.ok(words).replacen("# ", "# Ours: ", 1));
    }
}

/// Today's rules would read some of these otherwise.
#[test]
fn the_extras_of_format_1_keep_their_states() {
    let studio = thawed("1/extras");
    let stored = studio.read("memory/harbor/out-of-scope.md");
    let states = |tracker: &str| -> Vec<Vec<String>> {
        let rows = tracker.lines().filter(|line| line.starts_with("| “"));
        rows.map(|row| row.split(" | ").take(7).map(str::to_owned).collect()).collect()
    };
    assert_eq!(studio.at("13 19:00").list(&["billing"]).len(), 1);
    let head = studio.json(&["run", "update"]);
    assert_eq!(head["hand_edits"], 0);
    assert_eq!(states(&studio.read("memory/harbor/out-of-scope.md")), states(&stored));
    assert_eq!(states(&stored).len(), 5);
    assert_has(&studio.read("daybook.yaml"), &["format: 2 # kept\n"]);
    assert_has(&studio.read("memory/2026-05-04.md"), &["state absorbed · extra jsonl:client/1"]);
    let clone = studio.cloned();
    clone.ok(&["rebuild"]);
    assert_eq!(states(&clone.read("memory/harbor/out-of-scope.md")), states(&stored));
}

#[test]
fn a_vault_of_format_2_opens_whole() {
    let studio = thawed("2/vault");
    for _ in 0..2 {
        for verb in ["entries", "open", "billing"] {
            let expected: Vec<Value> =
                serde_json::from_slice(&fs::read(format!("{FROZEN}/2/{verb}.json")).unwrap()).unwrap();
            let found = studio.at("13 19:00").list(&[verb]);
            assert_eq!(found.len(), expected.len());
            // Later versions may add fields.
            for (found, expected) in found.iter().zip(&expected) {
                let fields = expected.as_object().unwrap().iter().filter(|(_, value)| !value.is_object());
                fields.for_each(|(field, value)| assert_eq!(&found[field], value, "{verb} {field}"));
            }
        }
        assert_eq!(studio.ok(&["check"]), "No faults.\n");
        studio.ok(&["rebuild"]);
    }
}

#[test]
fn a_whole_chat_is_forgotten_only_when_it_is_named_as_one() {
    let studio = week();
    assert_has(&studio.fails(&["forget", "team"]), &["--chat"]);
    assert_has(&studio.ok(&["entries"]), &["The boat is green"]);
}

#[test]
fn a_backwards_period_is_an_error_and_not_an_empty_list() {
    let studio = week();
    for verb in ["entries", "messages", "search"] {
        assert_has(&studio.fails(&[verb, "--since", "2026-05-08", "--until", "2026-05-04"]), &["swap them"]);
    }
    assert_eq!(studio.list(&["entries", "--since", "2026-05-06", "--until", "2026-05-06"]).len(), 1);
}
