use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::support::{Studio, assert_has, assert_lacks, key};

/// 09:00 on 4 May 2026 in Amsterdam.
const MONDAY: u64 = 1_777_878_000;

fn ts(minutes: u64) -> String {
    format!("{}.000200", MONDAY + minutes * 60)
}

fn said(minutes: u64, user: &str, text: &str) -> Value {
    json!({"type": "message", "ts": ts(minutes), "user": user, "text": text})
}

fn with(mut record: Value, more: Value) -> Value {
    record.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    record
}

fn lists(channels: Value) -> Vec<(&'static str, Value)> {
    let users = json!([
        {"id": "U1", "team_id": "T1", "real_name": "Mara Ilic", "tz": "Europe/Amsterdam", "profile": {"title": "Producer"}},
        {"id": "U2", "team_id": "T1", "real_name": "Jon Reyes", "tz": "America/Chicago", "is_restricted": true},
        {"id": "U3", "team_id": "T1", "name": "renderbot", "is_bot": true},
    ]);
    vec![("users.json", users), ("channels.json", channels)]
}

fn folder(studio: &Studio, name: &str, channels: Value, days: &[(&str, Value)]) -> String {
    for (path, content) in
        lists(channels).iter().map(|(path, list)| (*path, list)).chain(days.iter().map(|(p, d)| (*p, d)))
    {
        studio.export(&format!("{name}/{path}"), content.to_string());
    }
    studio.folder.path().join(name).to_str().unwrap().to_owned()
}

fn harbor() -> Value {
    json!([{"id": "C1", "name": "harbor-client"}, {"id": "C2", "name": "harbor-team"}])
}

#[test]
fn a_workspace_imports_with_no_settings() {
    let studio = Studio::bare();
    let file = json!({"name": "plates_v1.zip", "url_private": "https://files.example/p?t=xoxe-1-sesame"});
    let client = json!([
        with(said(0, "U1", "<@U2> could you send the plates? #request"), json!({"reply_count": 1, "thread_ts": ts(0)})),
        with(said(5, "U2", "<@U2> has joined the channel"), json!({"subtype": "channel_join"})),
        json!({"ts": ts(30), "user": "U2", "thread_ts": ts(0), "files": [file], "text": "#done"}),
        // A reply whose parent is gone.
        with(said(40, "U9", "haha, me too"), json!({"thread_ts": "1.000100"})),
    ]);
    let team = json!([
        said(0, "U1", "sh291_comp_v001 is up #delivery"),
        said(9, "U3", "Could you please restart the farm? It is blocked.")
    ]);
    // The file is named for the day in California, which is still Sunday.
    let days = [
        ("harbor-client/2026-05-03.json", client),
        ("harbor-team/2026-05-03.json", team),
        ("harbor-team/canvas_in_the_conversation.json", json!([{}])),
    ];
    assert_eq!(
        studio.json(&["import", &folder(&studio, "export", harbor(), &days)]),
        json!({"records": 6, "new": 6, "skipped": 0, "entries": 3})
    );

    assert_has(
        &studio.read("daybook.yaml"),
        &[
            "timezone: Europe/Amsterdam",
            "{id: jon, name: Jon Reyes, side: client, accounts: [U2]}",
            "project: harbor, audience: client",
        ],
    );
    let entries = studio.list(&["entries"]);
    assert_eq!(entries[0]["id"], format!("slack:C1/{}", ts(0)));
    assert_eq!(
        (&entries[0]["author"], &entries[0]["text"]),
        (&json!("mara"), &json!("@Jon Reyes could you send the plates? #request"))
    );
    assert_eq!(entries[2]["closes"], json!([entries[0]["id"]]));
    assert_eq!(
        entries[2]["url"],
        format!("https://slack.com/archives/C1/p{}?thread_ts={}&cid=C1", ts(30).replace('.', ""), ts(0))
    );
    assert_has(
        &studio.section(4, 2),
        &["### harbor-client · 4 messages", "sh291_comp_v001 is up", "file plates_v1.zip"],
    );
    assert_eq!(studio.list(&["messages"]).iter().filter(|message| message["notice"] == true).count(), 1);
    assert_eq!(studio.files_with("sesame"), [""; 0]);
}

#[test]
fn an_undated_record_and_a_torn_file_are_reported_and_the_rest_is_kept() {
    let studio = Studio::bare();
    let day = json!([{"ts": ts(0), "user": "U1", "files": [{"name": "cut_v2.mov"}]}, {"user": "U1", "text": "when?"}, said(2, "U1", "good")]);
    let path = folder(&studio, "export", harbor(), &[("harbor-team/2026-05-04.json", day)]);
    studio.export("export/harbor-team/2026-05-05.json", format!("[{}, {{\"ts\": \"17", said(1500, "U1", "whole")));
    let ran = studio.run(&["import", &path]);
    assert_eq!(ran.status, 3);
    assert_has(&ran.err, &["2026-05-04.json, record 2", "no `ts`", "2026-05-05.json:1:"]);
    let messages = studio.list(&["messages"]);
    assert_eq!((messages.len(), &messages[0]["files"]), (3, &json!(["cut_v2.mov"])));
}

fn zipped(channels: Value, day: (&str, Value)) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in lists(channels).into_iter().chain([day]) {
        let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        zip.start_file(format!("Export/{name}"), stored).unwrap();
        zip.write_all(content.to_string().as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A whole export, with one request in it.
pub fn zipped_harbor() -> Vec<u8> {
    let day = json!([said(0, "U1", "<@U2> could you send the plates by Friday?")]);
    zipped(harbor(), ("harbor-client/2026-05-04.json", day))
}

#[test]
fn a_zip_names_its_channels_the_same_with_or_without_the_utf8_flag() {
    let day = ("монтаж/2026-05-04.json", json!([said(0, "U1", "hello")]));
    let flagged = zipped(json!([{"id": "C7", "name": "монтаж"}]), day);
    let mut bare = flagged.clone();
    for at in 0..bare.len() - 4 {
        match &flagged[at..at + 4] {
            b"PK\x03\x04" => bare[at + 7] &= !8,
            b"PK\x01\x02" => bare[at + 9] &= !8,
            _ => {}
        }
    }
    assert_ne!(bare, flagged);
    for bytes in [flagged, bare] {
        let studio = Studio::bare();
        studio.ok(&["import", &studio.export("export.zip", bytes)]);
        let message = &studio.list(&["messages"])[0];
        assert_eq!((&message["chat"], &message["id"]), (&json!("монтаж"), &json!(format!("slack:C7/{}", ts(0)))));
    }
}

#[test]
fn a_channel_keeps_its_key_when_it_is_renamed_or_unlisted() {
    let studio = Studio::bare();
    let first = said(0, "U1", "#decision we go with blue");
    studio.ok(&["import", &folder(&studio, "a", harbor(), &[("harbor-team/2026-05-04.json", json!([first]))])]);
    let unlisted =
        folder(&studio, "b", json!([]), &[("harbor-team/2026-05-04.json", json!([first, said(1, "U1", "fine")]))]);
    assert_eq!(studio.json(&["import", &unlisted])["new"], 1);
    let renamed = json!([{"id": "C2", "name": "tern-team"}]);
    let renamed =
        folder(&studio, "c", renamed, &[("tern-team/2026-05-04.json", json!([first, said(2, "U1", "morning all")]))]);
    assert_eq!(studio.json(&["import", &renamed])["new"], 1);
    let entries = studio.list(&["entries"]);
    assert_eq!(
        (entries.len(), &entries[0]["chat"], &entries[0]["project"]),
        (1, &json!("tern-team"), &json!("harbor"))
    );
    assert_has(&studio.section(4, 2), &["tern-team · 3 messages"]);
}

#[test]
fn private_chats_are_named_and_read_only_when_asked_for() {
    let studio = Studio::bare();
    let days = [
        ("groups.json", json!([{"id": "G1", "name": "salaries"}])),
        ("dms.json", json!([{"id": "D1", "members": ["U1", "U2"]}])),
        ("salaries/2026-05-04.json", json!([said(0, "U1", "#decision a raise")])),
        ("D1/2026-05-04.json", json!([said(0, "U1", "psst")])),
        ("harbor-team/2026-05-04.json", json!([said(0, "U1", "hello")])),
    ];
    let path = folder(&studio, "export", harbor(), &days);
    let ran = studio.run(&["import", &path, "--json"]);
    assert_has(&ran.err, &["salaries", "Mara Ilic, Jon Reyes", "--private"]);
    assert_has(&ran.out, &["\"records\": 3", "\"new\": 1"]);
    assert_eq!([studio.files_with("a raise"), studio.files_with("psst")].concat(), [""; 0]);
    assert_eq!(studio.json(&["import", &path, "--private"])["new"], 2);
}

#[test]
fn an_edit_or_a_deletion_shows_in_its_entry_and_an_older_export_does_not_undo_it() {
    let studio = Studio::bare();
    let export = |name, records| folder(&studio, name, harbor(), &[("harbor-team/2026-05-04.json", records)]);
    let old = export("old", json!([said(0, "U1", "#deadline friday"), said(1, "U1", "#blocker the zebra is missing")]));
    let edited = with(said(0, "U1", "#deadline thursday"), json!({"edited": {"ts": ts(9)}}));
    let deleted = with(said(1, "USLACKBOT", "This message was deleted."), json!({"subtype": "tombstone"}));
    for path in [&old, &export("new", json!([edited, deleted])), &old] {
        studio.ok(&["import", path]);
    }
    let entries = studio.list(&["entries"]);
    assert_eq!((entries.len(), key(&entries[0]["id"]), &entries[0]["due"]), (1, &*ts(0), &json!("2026-05-07")));
    assert_has(&studio.section(4, 2), &["edited since", "deleted since"]);
    assert_lacks(&studio.read("memory/2026-05-04.md"), &["zebra"]);
}
