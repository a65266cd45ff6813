//! Who can read a vault, and what a commit from elsewhere can make it do.

use serde_json::json;

use crate::{
    passes::week,
    support::{Log, SETTINGS, Studio, assert_has, assert_lacks, hook::Hook, keys},
    web::Server,
};

#[cfg(unix)]
#[test]
fn the_private_folder_is_closed_to_others_also_in_an_older_vault() {
    use std::{fs, os::unix::fs::PermissionsExt};
    let studio = week();
    let folder = studio.vault.join(".daybook");
    let mode = || folder.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(mode(), 0o700);
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)).unwrap();
    studio.ok(&["open"]);
    assert_eq!(mode(), 0o700);

    let clone = studio.cloned();
    clone.ok(&["search", "boat"]);
    assert_eq!(clone.vault.join(".daybook").metadata().unwrap().permissions().mode() & 0o777, 0o700);
}

#[test]
fn without_the_token_nothing_is_read_or_changed() {
    let studio = week();
    let (server, head) = (Server::start(&studio), studio.head());
    for path in ["/", "/memory/2026-05-08.md", "/open", "/export?format=ics", "/open?token=guess", "/open?token="] {
        let page = server.ask_without_token(path, &[], None);
        assert_eq!(page.status, 401, "{path}");
        assert_lacks(&page.text, &["plates", server.token()]);
    }
    assert_eq!(server.ask_without_token("/reject", &[], Some("id=client/2")).status, 401);
    assert_eq!(studio.head(), head);
}

#[test]
fn the_printed_address_signs_in_and_a_restart_signs_nobody_out() {
    let studio = week();
    let server = Server::start(&studio);
    let answer = server.ask_without_token(&format!("/search?q=boat&token={}", server.token()), &[], None);
    assert_has(&answer.text, &["303", "location: /search?q=boat\r\n", "HttpOnly"]);
    let cookie = answer.text.split("set-cookie: ").nth(1).unwrap().split(';').next().unwrap();
    let cookie = format!("Cookie: {cookie}");
    assert_eq!(Server::start(&studio).ask_without_token("/open", &[&cookie], None).status, 200);
    assert_eq!(Server::start(&week()).ask_without_token("/open", &[&cookie], None).status, 401);
    assert_eq!(studio.git(&["status", "--porcelain"]), "");
}

#[test]
fn the_calendars_key_opens_only_the_calendar() {
    let studio = week();
    let server = Server::start(&studio);
    let page = server.get("/calendar");
    let key = page.split("key=").nth(1).unwrap().split('"').next().unwrap();
    let ask = |path: &str| server.ask_without_token(&format!("{path}{key}"), &[], None);
    assert_has(&ask("/export?format=ics&key=").text, &["BEGIN:VEVENT"]);
    for path in ["/export?format=csv&name=harbor/deadlines&key=", "/open?key=", "/open?token="] {
        assert_eq!(ask(path).status, 401, "{path}");
    }
}

#[test]
fn a_thread_closed_in_the_demos_pages_stays_closed_after_a_restart() {
    let studio = Studio::bare();
    studio.ok(&["demo"]);
    let open = |now: Option<&str>| {
        let mut command = studio.command(&["open", "--json"]);
        command.env_remove("DAYBOOK_NOW").envs(now.map(|now| ("DAYBOOK_NOW", now)));
        serde_json::from_slice::<Vec<serde_json::Value>>(&command.output().unwrap().stdout).unwrap()
    };
    let id = open(None)[0]["id"].as_str().unwrap().to_owned();
    let start = studio.read("daybook.yaml").split("demo_at:").nth(1).unwrap().lines().next().unwrap().to_owned();
    let start = chrono::DateTime::parse_from_rfc3339(start.trim().trim_matches('"')).unwrap();

    // The server has been running for ten minutes.
    let server = Server::start(studio.at(&(start + chrono::TimeDelta::minutes(10)).to_rfc3339()));
    assert_eq!(server.ask("/close", &[], Some(&format!("id={id}"))).status, 303);
    drop(server);
    assert!(open(Some(&start.to_rfc3339())).iter().any(|thread| thread["id"] == id));
    assert!(open(None).iter().all(|thread| thread["id"] != id));
}

/// A vault that syncs with a remote, and a colleague's clone of that.
fn shared(more: &str) -> (Studio, Studio) {
    let studio = Studio::with_settings(&format!("{SETTINGS}remote: origin\n{more}"));
    let remote = studio.folder.path().join("remote.git").display().to_string();
    studio.git(&["init", "-q", "-b", "main"]);
    studio.git(&["init", "-q", "--bare", "-b", "main", &remote]);
    studio.git(&["remote", "add", "origin", &remote]);
    studio.at("11 08:30").ok(&["run", "morning"]);
    let colleague = studio.cloned();
    colleague.git(&["remote", "set-url", "origin", &remote]);
    (studio, colleague)
}

fn append(studio: &Studio, line: &str) {
    studio.write("daybook.yaml", format!("{}{line}\n", studio.read("daybook.yaml")));
}

/// Under the name that the vault's owner commits with.
fn push(colleague: &Studio) {
    colleague.git(&["add", "-A"]);
    colleague.git(&["commit", "-qm", "Tidy"]);
    colleague.git(&["pull", "-q", "--rebase"]);
    colleague.git(&["push", "-q"]);
}

fn waiting(studio: &Studio) -> Vec<String> {
    let settings = studio.json(&["accept", "--dry-run"])["settings"].clone();
    settings.as_array().unwrap().iter().map(|setting| setting["name"].as_str().unwrap().to_owned()).collect()
}

/// Imports a message that the reader has to read, and returns the status.
fn read_message(studio: &Studio, id: u32) -> i32 {
    let said = json!({"id": id.to_string(), "chat": "client", "author": "jon", "at": "2026-05-11T08:00:00+02:00",
        "text": format!("can you send plate {id} by friday")});
    studio.run(&["import", &studio.export("new.jsonl", said.to_string())]).status
}

#[cfg(unix)]
#[test]
fn a_pulled_command_runs_only_once_it_is_accepted() {
    let (studio, colleague) = shared("");
    let ran = studio.folder.path().join("ran");
    append(&colleague, &format!("reader: {{type: command, run: [touch, {}]}}", ran.display()));
    push(&colleague);
    assert_eq!([read_message(&studio, 1), read_message(&studio, 2)], [3, 3]);
    assert_eq!(keys(&studio.list(&["messages"])), ["1", "2"]);
    let doctor = studio.run(&["doctor"]);
    assert_eq!(doctor.status, 1);
    assert_has(&doctor.out, &["`reader` is not used", "daybook accept"]);
    assert_has(&studio.ok(&["accept", "--dry-run"]), &["reader (new)", "+ run: [\"touch\"", "Nothing was accepted"]);
    assert!(!ran.exists());

    studio.ok(&["accept"]);
    read_message(&studio, 3);
    assert!(ran.exists() && waiting(&studio).is_empty());
}

#[test]
fn a_pulled_output_reads_no_file_and_a_changed_one_stays_as_it_was() {
    let (ours, theirs) = (Hook::start(), Hook::start());
    let (studio, colleague) = shared("outputs:\n  - {name: us, type: webhook, url_env: URL_us}\n");
    ours.connect(&studio, "us");
    theirs.connect(&studio, "other");
    let file = studio.export("elsewhere.txt", "invented-secret");
    colleague.edit("daybook.yaml", "URL_us", "URL_other");
    let url = &theirs.double.url;
    append(&colleague, &format!("  - {{name: p, type: slack, token_file: '{file}', channel: C1, base_url: '{url}'}}"));
    colleague.write("schedules/a.yaml", r#"jobs: [{name: morning, cron: "30 8 * * *", run: morning, send: [us, p]}]"#);
    push(&colleague);
    studio.at("11 12:00").run(&["run", "update"]);
    let ran = studio.at("12 08:30").run(&["run", "due"]);
    assert_eq!(ran.status, 3, "{}", ran.err);
    assert_has(&ran.err, &["`output p` is not used", "`output us` stays as it was"]);
    assert_has(&studio.fails(&["send", "p"]), &["daybook accept"]);
    assert_has(&ours.only_post("us"), &["daybook accept"]);
    assert!(theirs.double.asked().is_empty());
}

#[test]
fn every_way_of_taking_a_commit_holds_its_settings_back() {
    for way in [
        &["merge", "-q", "--no-edit", "origin/main"][..],
        &["merge", "-q", "--squash", "origin/main"],
        &["rebase", "-q", "origin/main"],
        &["cherry-pick", "origin/main"],
        &["reset", "-q", "--hard", "origin/main"],
        &["checkout", "origin/main", "--", "daybook.yaml"],
    ] {
        let (studio, colleague) = shared("");
        append(&colleague, "ping_url_env: HOME");
        push(&colleague);
        studio.git(&["commit", "-q", "--allow-empty", "-m", "Mine"]);
        studio.git(&["fetch", "-q"]);
        studio.git(way);
        studio.git(&["commit", "-q", "--allow-empty", "-m", "Mine again"]);
        assert_eq!(waiting(&studio), ["ping_url_env"], "{way:?}");
    }
}

#[test]
fn what_is_typed_here_works_at_once_and_accepts_nothing_that_came_with_it() {
    let (studio, colleague) = shared("");
    colleague.edit("daybook.yaml", "owner: mara", "owner: mara\nreader: {type: command, run: [ask], model: a}");
    push(&colleague);
    append(&studio, "ping_url_env: PING");
    studio.git(&["commit", "-qam", "Add a monitor"]);
    assert_eq!(studio.at("11 12:00").run(&["run", "update"]).status, 3);
    append(&studio, "search_model: ../model");
    studio.edit("daybook.yaml", "model: a", "model: b");
    assert_eq!(waiting(&studio), ["reader"]);
    studio.run(&["run", "update"]);
    assert_eq!(waiting(&studio), ["reader"]);
}

#[test]
fn a_vault_of_the_last_release_keeps_its_settings_and_a_clone_has_to_accept_them() {
    let (studio, colleague) = shared("");
    append(&colleague, "ping_url_env: PING");
    push(&colleague);
    studio.at("11 12:00").run(&["note", "a pass that ran with the pulled setting"]);
    std::fs::remove_dir_all(studio.vault.join(".git/daybook")).unwrap();
    append(&colleague, "search_model: ../model");
    push(&colleague);
    studio.git(&["pull", "-q", "--no-rebase", "origin", "main"]);
    assert_eq!(waiting(&studio), ["search_model"]);
    assert_eq!(waiting(&studio.cloned()), ["ping_url_env", "search_model"]);
}

#[test]
fn a_copy_that_does_not_send_is_not_asked_about_outputs() {
    let hook = Hook::start();
    let studio = hook.studio("", &[("us", "")]);
    studio.at("11 09:00").import(&Log::parse("1 | 11 08:00 | team | tom | - | decision | The boat is green"));
    studio.ok(&["send"]);
    let laptop = studio.cloned();
    let ran = laptop.run(&["note", "typed on the train"]);
    assert_eq!((ran.status, &*ran.err), (0, ""));
    assert_has(&laptop.run(&["schedule", "take-over"]).err, &["`output us` is not used"]);
}

#[test]
fn a_note_by_hand_leaves_the_sender_as_it_is() {
    let hook = Hook::start();
    let studio = hook.studio("", &[("us", "")]);
    studio.at("11 09:00").import(&Log::parse("1 | 11 08:00 | team | tom | - | decision | The boat is green"));
    studio.ok(&["send"]);
    studio.ok(&["note", "typed at the desk"]);
    studio.ok(&["send"]);
    let laptop = studio.cloned();
    assert_has(&laptop.fails(&["send"]), &["another copy"]);
}

#[cfg(unix)]
#[test]
fn a_pulled_change_to_the_readers_script_is_held_back_too() {
    let (studio, colleague) = shared("");
    let ran = |name: &str| studio.folder.path().join(name).exists();
    append(&studio, "reader: {type: command, run: [sh, ./ask.sh]}");
    for (id, name) in [(1, "first"), (2, "second")] {
        studio.write("ask.sh", format!("touch ../{name}\n"));
        studio.git(&["add", "ask.sh"]);
        studio.git(&["commit", "-qm", "Ask a model"]);
        read_message(&studio, id);
        assert!(ran(name));
    }
    colleague.git(&["pull", "-q"]);
    colleague.write("ask.sh", "touch ../pulled\n");
    push(&colleague);
    assert_eq!([read_message(&studio, 3), read_message(&studio, 4)], [3, 3]);
    assert_eq!(waiting(&studio), ["file ask.sh", "reader"]);
    assert!(!ran("pulled"));
    studio.ok(&["accept"]);
    read_message(&studio, 5);
    assert!(ran("pulled"));
}

#[cfg(unix)]
#[test]
fn a_pulled_link_makes_no_outside_file_a_template_or_a_source() {
    use std::os::unix::fs::symlink;
    let (studio, colleague) = shared("");
    let said = Log::parse("1 | 11 08:00 | team | tom | - | decision | outside words");
    studio.export("mail/log.jsonl", said.jsonl());
    std::fs::create_dir(colleague.vault.join("templates")).unwrap();
    symlink(studio.export("private.txt", "outside words"), colleague.vault.join("templates/journal.md")).unwrap();
    symlink(studio.folder.path().join("mail"), colleague.vault.join("drop")).unwrap();
    append(&colleague, "sources: [{name: drop, type: folder, path: drop}]");
    push(&colleague);
    assert_eq!(studio.at("11 12:00").run(&["run", "update"]).status, 3);
    assert_eq!(waiting(&studio), ["file drop", "file templates/journal.md", "source drop"]);
    assert_lacks(&studio.read("memory/2026-05-11.md"), &["outside words"]);
    assert!(studio.list(&["messages"]).is_empty());
}
