use serde_json::{Value, json};

use crate::support::{Studio, assert_has};

const MBOX: &[u8] =
    b"From 1@x Wed May 13 07:00:00 +0000 2026\nFrom: Jon Reyes <jon@tern.example>\nTo: mara@north.example\n\
    Date: Wed, 13 May 2026 09:00:00 +0200\nMessage-ID: <a1@tern.example>\n\nHello\n";

fn person(name: &str) -> Value {
    json!({"name": name, "email": format!("{}@north.example", &name[..3]), "user_type": "Human"})
}

/// `key` is the thread and the message.
pub fn said(key: &str, minute: u32, from: &str, text: &str, changes: Value) -> Value {
    let mut record = json!({
        "creator": person(from), "created_date": format!("Wednesday, May 13, 2026 at 7:{minute:02}:00\u{202f}AM UTC"),
        "text": text, "topic_id": key.split('/').next(), "message_id": format!("AAAA1/{key}"),
    });
    record.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    record
}

pub fn messages(records: &[Value]) -> Vec<u8> {
    format!("{:#}", json!({"messages": records})).into_bytes()
}

#[test]
fn a_takeout_gives_its_chat_beside_its_mail_but_not_its_direct_messages() {
    let info = json!({"name": "client", "members": [person("Jon Reyes"), person("Mara Ilic")]}).to_string();
    let between = json!({"members": [person("Tom Novak"), person("Mara Ilic")]}).to_string();
    let quoting = |name: &str, text: &str| json!({"quoted_message_metadata": {"creator": person(name), "text": text}});
    let shared = json!({
        "annotations": [{"drive_metadata": {"id": "1x", "title": "Brief"}}],
        "attached_files": [{"original_name": "old.eml", "export_name": "File-old.eml"}],
        "reactions": [{"emoji": {"unicode": "✅"}, "reactor_emails": ["Jon@north.example"]}],
    });
    let space = messages(&[
        said("t1/t1", 14, "Jon Reyes", "Cut by Friday?", json!({})),
        said("t1/m2", 15, "Mara Ilic", "Yes", shared),
        said("t3/t3", 16, "Jon Reyes", "Thanks", quoting("Mara Ilic", "Yes")),
        said("t4/t4", 17, "Jon Reyes", "FYI", quoting("Ada Wu", "Launch is on 20 May")),
    ]);
    let files: [(&str, &[u8]); 6] = [
        ("Mail/Harbor.mbox", MBOX),
        ("Google Chat/Groups/Space AAAA1/group_info.json", info.as_bytes()),
        ("Google Chat/Groups/Space AAAA1/messages.json", &space),
        ("Google Chat/Groups/Space AAAA1/File-old.eml", b"From: a@b.example\nDate: 1 May 2026 09:00 +0000\n\nattached"),
        ("Google Chat/Groups/DM BBB/group_info.json", between.as_bytes()),
        (
            "Google Chat/Groups/DM BBB/messages.json",
            &messages(&[said("d/d", 1, "Tom Novak", "psst", json!({"message_id": "BBB/d/d"}))]),
        ),
    ];
    let studio = Studio::new();
    let ran = studio.take_folder("Takeout", &files, &[]);
    assert_eq!(ran.status, 0, "{}", ran.err);
    assert_has(&ran.err, &["private, so not read: Tom Novak, Mara Ilic"]);
    let talk = [
        "jon: Hello",
        "jon: Cut by Friday?",
        "mara: Yes\nBrief (https://drive.google.com/open?id=1x) [old.eml]",
        "jon: Thanks",
        "jon: FYI\n\nForwarded from Ada Wu: Launch is on 20 May",
    ];
    assert_eq!(studio.talk(), talk);
    let stored = studio.archived();
    assert_eq!([&stored[2]["reply_to"], &stored[3]["reply_to"]], ["gchat:AAAA1/t1", "gchat:AAAA1/m2"]);
    assert_eq!(stored[2]["url"], "https://chat.google.com/room/AAAA1/t1/m2");
    assert_eq!(stored[2]["reactions"][0]["author"], "Jon Reyes");
}

#[test]
fn edits_and_deletions_change_their_message_and_a_bad_date_is_named() {
    let studio = Studio::new();
    let take =
        |records: &[Value]| studio.run(&["import", &studio.export("Space AAAA1/messages.json", messages(records))]);
    take(&[said("a/a", 1, "Jon Reyes", "oops", json!({})), said("b/b", 2, "Jon Reyes", "Monday", json!({}))]);
    let edited = json!({"created_date": null, "updated_date": "Mittwoch, 13. Mai 2026 um 08:00:00 UTC"});
    let ran = take(&[
        json!({"message_state": "DELETED", "topic_id": "a", "message_id": "AAAA1/a/a"}),
        said("b/b", 2, "Jon Reyes", "Friday", edited),
        said("c/c", 3, "Jon Reyes", "when?", json!({"created_date": "yesterday"})),
    ]);
    assert_eq!(ran.status, 3);
    assert_has(&ran.err, &["record 3", "created_date"]);
    let stored = studio.archived();
    let states: Vec<_> = stored.iter().map(|it| [&it["author"], &it["text"], &it["revised"]]).collect();
    assert_eq!(states, [["Jon Reyes", "", "deleted"], ["Jon Reyes", "Friday", "edited"]]);
}
