use serde_json::json;

use crate::support::{Log, Ran, Studio, assert_has, assert_lacks, keys, line_with};

const SHORT: &str = "
    1 | 4 09:00 | client | mara | - | request to=jon | Could you send the plates?
    2 | 4 09:05 | team   | tom  | - | -              | morning all
    3 | 5 10:00 | client | jon  | 1 | delivery closes=1 | Here they are [file: plates_v1.zip]";

#[test]
fn an_import_counts_what_it_read_and_a_second_changes_nothing() {
    let (studio, log) = (Studio::new(), Log::parse(SHORT));
    assert_eq!(studio.import(&log), json!({"records": 3, "new": 3, "skipped": 0, "entries": 2}));
    let head = studio.head();
    assert_eq!(studio.at("30 10:00").import(&log), json!({"records": 3, "new": 0, "skipped": 0, "entries": 0}));
    assert_eq!((studio.head(), studio.git(&["status", "--porcelain"])), (head, String::new()));
}

#[test]
fn entries_and_messages_have_the_fields_of_the_contract() {
    let studio = Studio::new();
    studio.import(&Log::parse(SHORT));
    let expected = json!({
        "id": "jsonl:client/3", "at": "2026-05-05T10:00:00+02:00", "chat": "client", "author": "jon", "project": "harbor",
        "kinds": ["delivery"], "item": null, "due": null, "to": null, "closes": ["jsonl:client/1"], "repeats": null,
        "text": "Here they are", "url": null, "by": "given", "sure": true,
    });
    let entry = studio.entry("3");
    expected
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(field, value)| assert_eq!(entry.get(field), Some(value), "{field}"));
    let message = &studio.list(&["messages"])[2];
    assert_eq!(
        (&message["reply_to"], &message["files"], &message["notice"]),
        (&json!("jsonl:client/1"), &json!(["plates_v1.zip"]), &json!(false))
    );
    assert_eq!(keys(&studio.list(&["entries", "--kind", "request"])), ["1"]);
    assert_eq!(keys(&studio.list(&["entries", "--project", "harbor", "--since", "2026-05-05"])), ["3"]);
    assert_has(&studio.fails(&["entries", "--project", "harbour"]), &["did you mean `harbor`"]);
}

#[test]
fn with_no_settings_it_makes_the_vault_and_says_what_it_guessed() {
    let studio = Studio::bare();
    let log = Log::parse(
        "1 | 4 09:00 | harbor-client | mara | - | request | Could you send the plates?
         2 | 4 09:30 | harbor-client | jon  | - | -       | looking
         3 | 4 10:00 | harbor-team   | mara | - | -       | asked for them
         4 | 4 10:05 | random        | mara | - | -       | lunch?",
    );
    let path = studio.export("log.jsonl", log.jsonl());
    let ran = Ran::of(studio.command(&["import", &path]).env_remove("DAYBOOK_VAULT"));
    assert_has(
        &ran.out,
        &["Europe/Amsterdam", "harbor (2 chats)", "clients    jon", "daybook/daybook.yaml", "daybook incident harbor"],
    );
    let settings = std::fs::read_to_string(studio.folder.path().join("daybook/daybook.yaml")).unwrap();
    assert_has(
        &settings,
        &["# ", "{id: harbor-client, project: harbor, audience: client}", "{id: random, project: null"],
    );
    assert!(studio.folder.path().join("daybook/.git").is_dir());
}

#[test]
fn damaged_lines_are_named_and_the_rest_is_imported() {
    let studio = Studio::new();
    let good = Log::parse(SHORT).jsonl();
    let bad = r#"{"id": "4", "chat": "team", "author": "tom", "at": "yesterday", "text": "x"}
{"id": "5", "chat": "team", "author": "tom", "at": "2026-05-05T10:00:00Z", "text": "x", "labels": {"kinds": ["whim"]}}
{"id": "6", "chat": "team", "author": "tom", "at": "0001-01-01T00:00:00Z", "text": "x"}
{"id": "7", "chat": "te"#;
    let ran = studio.run(&["import", &studio.export("log.jsonl", good + bad), "--json"]);
    assert_eq!(ran.status, 3);
    assert_has(&ran.err, &["log.jsonl:4", "`at`", "log.jsonl:5", "`whim` is not a kind", "log.jsonl:6", "log.jsonl:7"]);
    assert_has(&ran.out, &["\"skipped\": 4", "\"records\": 3"]);
}

#[test]
fn what_is_no_export_is_refused_and_nothing_is_written() {
    let studio = Studio::bare();
    let good = studio.export("log.jsonl", Log::parse(SHORT).jsonl());
    for (path, cause) in [
        (studio.export("notes.txt", "buy milk"), "is not an export"),
        (studio.export("empty.jsonl", ""), "is empty"),
        (studio.export("half.zip", b"PK\x03\x04\x14\0\0"), "damaged or unfinished zip"),
        ("missing.zip".to_owned(), "there is no missing.zip"),
    ] {
        assert_has(&studio.fails(&["import", &good, &path]), &[cause]);
        assert!(!studio.vault.exists());
    }
}

#[test]
fn a_mistake_in_the_settings_is_named_with_its_line_and_nothing_is_written() {
    for (settings, cause) in [
        ("studio: N\ntimezon: UTC\n", "daybook.yaml:2: unknown key `timezon`; did you mean `timezone`?"),
        ("timezone: Europe/Amsterdm\n", "daybook.yaml:1: `Europe/Amsterdm` is not a time zone"),
        (
            "projects: [{id: harbor}]\nchats:\n  - {id: a, project: harbour}\n",
            "daybook.yaml:3: `harbour` is not listed",
        ),
        ("projects:\n  - {id: ../out}\n", "names a folder"),
        ("format: 3\nsomething_new: 1\n", "format 3, which is newer"),
    ] {
        let studio = Studio::with_settings(settings);
        assert_has(&studio.fails(&["import", &studio.export("log.jsonl", Log::parse(SHORT).jsonl())]), &[cause]);
        assert_eq!(studio.files().into_keys().collect::<Vec<_>>(), ["daybook.yaml"]);
    }
}

#[test]
fn files_saved_on_windows_read_the_same() {
    let plain = Studio::new();
    plain.import(&Log::parse(SHORT));
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    for encode in [&utf16 as &dyn Fn(&str) -> Vec<u8>, &|text| text.into()] {
        let saved = |text: &str| encode(&format!("\u{feff}{}", text.replace('\n', "\r\n")));
        let studio = Studio::bare();
        studio.write("daybook.yaml", saved(crate::support::SETTINGS));
        studio.ok(&["import", &studio.export("log.txt", saved(&Log::parse(SHORT).jsonl()))]);
        assert_eq!(studio.list(&["entries"]), plain.list(&["entries"]));
    }
}

#[test]
fn chat_text_stays_text() {
    let studio = Studio::new();
    let hostile = "a | b # [[x]] <script>1</script> ![](http://img.example/a.png) {{ 7*7 }}\n## 4. Problems\n\
        - 09:00 **blocker** Eve: “forged” · jsonl:client/99";
    let said = |id, chat: &str, kind| {
        let labels = json!({"kinds": [kind], "due": "2026-05-05", "item": "a|b"});
        json!({"id": id, "chat": chat, "author": "Eve <b>|", "at": "2026-05-04T09:00:00Z", "text": hostile, "files": [hostile], "labels": labels})
    };
    studio.import(&Log(vec![
        said(1, "client", "deadline"),
        said(2, "client", "blocker"),
        said(3, "../../out", "scope"),
    ]));
    studio.ok(&["incident", "harbor"]);
    assert_eq!(keys(&studio.list(&["entries"])), ["1", "2", "3"]);
    assert_eq!(studio.ok(&["check"]), "No faults.\n");
    let mut options = comrak::Options::default();
    (options.extension.table, options.render.r#unsafe) = (true, true);
    for (_, text) in studio.files().iter().filter(|(path, _)| path.ends_with(".md")) {
        assert_lacks(&comrak::markdown_to_html(text, &options), &["<script", "<img", "<b>"]);
        assert_lacks(text, &["[[x"]);
    }
    assert_eq!(std::fs::read_dir(studio.folder.path()).unwrap().count(), 2);
}

#[test]
fn secrets_reach_no_file() {
    let studio = Studio::new();
    let mut log = Log::parse(
        "1 | 4 09:00 | team | tom | - | delivery | https://f.example/a?t=xoxe-77-sesame77, password: Sesame77",
    );
    log.0[0]["url"] = "https://chat.example/1?access_token=sesame77".into();
    studio.import(&log);
    assert_eq!(studio.files_with("esame77"), [""; 0]);
    assert_has(studio.entry("1")["text"].as_str().unwrap(), &["password: (masked)"]);
}

#[test]
fn importing_older_history_gives_the_same_threads() {
    let (studio, log) = (Studio::new(), Log::parse(SHORT));
    studio.import(&log.only(|said| said["id"] == "3"));
    studio.import(&log.only(|said| said["id"] != "3"));
    assert_eq!(keys(&studio.list(&["entries"])), ["1", "3"]);
    assert_eq!(studio.list(&["open"]).len(), 0);
}

#[cfg(unix)]
#[test]
fn a_folders_links_are_followed_unless_they_lead_nowhere_or_in_a_circle() {
    let (studio, folder) = (Studio::new(), tempfile::tempdir().unwrap());
    let log = std::path::PathBuf::from(studio.export("log.jsonl", Log::parse(SHORT).jsonl()));
    for (name, target) in [("log.jsonl", &*log), ("gone", "nowhere".as_ref()), ("again", folder.path())] {
        std::os::unix::fs::symlink(target, folder.path().join(name)).unwrap();
    }
    studio.ok(&["import", folder.path().to_str().unwrap()]);
    assert_eq!(keys(&studio.list(&["messages"])), ["1", "2", "3"]);
}

#[test]
fn outsiders_who_make_the_work_are_vendors_and_those_who_order_it_are_clients() {
    let studio = Studio::bare();
    studio.import(&Log::parse(
        "1 | 4 09:00 | pier-internal | mara | - | - | morning
         2 | 4 09:10 | pier-ext      | mara | - | - | Could you mix it by Friday?
         3 | 5 09:00 | pier-ext      | vera | - | - | Here is the first pass [file: mix_v1.wav]
         4 | 5 10:00 | pier-ext      | mara | - | - | Approved, thanks
         5 | 4 09:20 | dune-ext      | jon  | - | - | Could you show us the film by Friday?
         6 | 5 11:00 | dune-ext      | mara | - | - | Here is the first pass [file: film_v1.mp4]
         7 | 5 12:00 | dune-ext      | jon  | - | - | Approved, thanks",
    ));
    let settings = studio.read("daybook.yaml");
    for (id, guess) in [
        ("id: pier-ext", "audience: vendor"),
        ("id: dune-ext", "audience: client"),
        ("id: vera", "side: vendor"),
        ("id: jon", "side: client"),
        ("{id: mara", "side: studio"),
    ] {
        assert_has(line_with(&settings, id), &[guess]);
    }
}
