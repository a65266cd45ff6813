use serde_json::{Value, json};

use super::counts;
use crate::support::{Studio, assert_has, assert_lacks};

/// 13 May 2026, 09:00 in Amsterdam.
const NINE: i64 = 1_778_655_600;

/// Sent this many seconds after nine, by Mara or Jon.
pub fn said(id: i64, seconds: i64, from: &str, text: &str) -> Value {
    json!({
        "id": id, "type": "message", "date": format!("2026-05-13T{:02}:{:02}:{:02}", 9 + seconds / 3600, seconds / 60 % 60, seconds % 60),
        "date_unixtime": (NINE + seconds).to_string(), "from": from, "from_id": format!("user{}", from.len()), "text": text,
    })
}

fn with(mut record: Value, more: Value) -> Value {
    record.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    record
}

/// serde sorts the keys, so `name` and `type` follow the messages.
pub fn chat(sort: &str, id: u64, messages: &[Value]) -> String {
    format!("{:#}", json!({"name": "client", "type": sort, "id": id, "messages": messages}))
}

#[test]
fn a_message_has_its_id_link_reply_file_and_words() {
    let studio = Studio::new();
    let pieces = json!(["see ", {"type": "text_link", "text": "the cut", "href": "https://a.example/v2"}, {"type": "bold", "text": "!"}]);
    let messages = [
        json!({"id": 1, "type": "service", "date": "2026-05-13T08:00:00", "actor": "Mara Ilic", "action": "topic_created", "title": "Sound", "text": ""}),
        with(
            said(2, 0, "Mara Ilic", ""),
            json!({"text": pieces, "reply_to_message_id": 1, "file": "files/cut v2.mp4"}),
        ),
        with(
            said(3, 60, "Jon", ""),
            json!({"reply_to_message_id": 2, "photo": "(File not included. Change data exporting settings to download.)"}),
        ),
        with(
            said(4, 90, "Jon", ""),
            json!({"from": null, "poll": {"question": "Which?", "answers": [{"text": "A"}, {"text": "B"}]}}),
        ),
    ];
    assert_eq!(studio.take("result.json", chat("private_supergroup", 5_000_000_001, &messages)), (4, 4));
    assert_eq!(
        studio.column("text"),
        ["Mara Ilic: topic created Sound", "see the cut (https://a.example/v2)!", "", "Which?\n- A\n- B"]
    );
    assert_eq!(studio.column("notice"), ["true", "false", "false", "false"]);
    assert_eq!(studio.column("reply_to"), ["", "", "telegram:5000000001/1/2", ""]);
    assert_eq!(studio.column("files")[1..3], ["[\"cut v2.mp4\"]", "[\"photo\"]"]);
    let second = &studio.list(&["messages"])[1];
    assert_eq!([&second["id"], &second["url"]], ["telegram:5000000001/1/2", "https://t.me/c/5000000001/2"]);
    assert_eq!(
        [&second["chat"], &second["author"], &second["at"]],
        ["client/Sound", "mara", "2026-05-13T09:00:00+02:00"]
    );
}

#[test]
fn a_longer_export_adds_only_what_is_new() {
    let messages: Vec<Value> = (1..=120).map(|n| said(n, n / 3, "Jon", "ok")).collect();
    for sort in ["private_supergroup", "private_group"] {
        let studio = Studio::new();
        assert_eq!(studio.take("a/result.json", chat(sort, 7, &messages[..100])), (100, 100));
        assert_eq!(studio.take("b/result.json", chat(sort, 7, &messages)), (120, 20));
    }
}

#[test]
fn two_members_of_a_basic_group_number_its_messages_differently() {
    let talk = [
        (0, "Mara Ilic", "plates?"),
        (900, "Jon", "ok"),
        (900, "Jon", "ok"),
        (1800, "Jon", "sent"),
        (2700, "Jon", "and the rig"),
    ];
    let numbered = |first: i64, count: usize| {
        let record = |(id, &(seconds, from, text))| {
            with(said(id, seconds, from, text), json!({"reply_to_message_id": (id > first).then_some(first)}))
        };
        chat("private_group", 7, &(first..).zip(&talk[..count]).map(record).collect::<Vec<_>>())
    };
    let studio = Studio::new();
    assert_eq!(studio.take("maras.json", numbered(12, 4)), (4, 4));
    assert_eq!(studio.take("jons.json", numbered(10, 5)), (5, 1));
    assert_eq!(studio.take("jons.json", numbered(10, 5)), (5, 0));
    assert_eq!(studio.column("text"), talk.map(|(_, _, text)| text));
    assert_eq!(studio.column("id")[4], "telegram:7/14-1778658300");
    assert_eq!(studio.column("reply_to")[4], "telegram:7/12");
}

#[test]
fn an_edit_is_followed_and_an_older_export_does_not_undo_it() {
    let studio = Studio::new();
    let before = chat("private_group", 7, &[said(1, 0, "Jon", "24 fps")]);
    let edited = with(said(51, 0, "Jon", "25 fps"), json!({"edited_unixtime": (NINE + 60).to_string()}));
    studio.take("a.json", &before);
    assert_eq!(studio.take("b.json", chat("private_group", 7, &[edited])), (1, 0));
    studio.take("a.json", &before);
    assert_eq!(studio.column("text"), ["25 fps"]);
}

#[test]
fn a_group_that_became_a_supergroup_is_not_doubled() {
    let studio = Studio::new();
    studio.take("a.json", chat("private_group", 7, &[said(40, 0, "Jon", "before")]));
    let migrated = [said(-999_999_960, 0, "Jon", "before"), said(1, 30, "Jon", "after")];
    assert_eq!(studio.take("b.json", chat("private_supergroup", 8, &migrated)), (2, 1));
    assert_eq!(studio.column("id"), ["telegram:7/40", "telegram:8/1"]);
}

#[test]
fn an_old_file_has_wall_times_and_bare_numbers() {
    let studio = Studio::new();
    let old = json!({"id": 1, "type": "message", "date": "2026-05-13T12:00:00", "edited": "1970-01-01T05:00:00", "from": "Jon", "from_id": 3, "text": "hi"});
    studio.take("old.json", chat("private_group", 7, &[old]));
    assert_eq!(studio.column("at"), ["2026-05-13T12:00:00+02:00"]);
    assert_eq!(studio.take("new.json", chat("private_group", 7, &[said(1, 0, "Jon", "hi")])), (1, 0));
}

#[test]
fn in_a_whole_account_private_chats_are_named_and_left_out() {
    let one = |name: &str, sort: &str, id: u32| json!({"name": name, "type": sort, "id": id, "messages": [said(1, 0, "Jon", name)]});
    let account = json!({
        "about": "Here is the data you requested.",
        "chats": {"about": "", "list": [one("client", "private_supergroup", 1), one("Mum", "personal_chat", 2), one("Family", "private_group", 3)]},
        "left_chats": {"list": [one("News", "public_channel", 4)]},
    });
    let studio = Studio::new();
    let path = studio.export("result.json", account.to_string());
    let ran = studio.run(&["import", &path, "--json"]);
    assert_has(&ran.err, &["private, so not read: Mum, Family"]);
    assert_eq!(studio.column("text"), ["client", "News"]);
    assert_eq!(studio.files_with("Family"), Vec::<String>::new());
    assert_eq!(counts(&studio.json(&["import", &path, "--private"])), (4, 2));
}

#[test]
fn an_id_that_no_journal_could_hold_is_damage() {
    let studio = Studio::new();
    let export = chat("private_group", 7, &[said(1, 0, "Jon", "#blocker rig")]).replace("\"id\": 7", "\"id\": \"//\"");
    let ran = studio.run(&["import", &studio.export("result.json", export)]);
    assert_eq!((ran.status, studio.column("id").len()), (3, 0));
}

#[test]
fn damage_costs_only_the_damaged_records() {
    let studio = Studio::new();
    let records: Vec<String> = (1..=6).map(|n| format!("{:#}", said(n, n, "Jon", &format!("word{n}")))).collect();
    let whole = format!(
        "{{\"name\": \"client\", \"type\": \"private_group\", \"id\": 7, \"messages\": [\n{}]}}",
        records.join(",\n")
    );
    let deep = format!("{}{}", "[".repeat(5000), "]".repeat(5000));
    let damaged = whole.replace("word2\"", "word2").replace("\"word3\"", &deep).replace("\"id\": 4,", "");
    let ran = studio.run(&["import", &studio.export("result.json", &damaged[..damaged.len() - 40])]);
    assert_eq!(ran.status, 3);
    assert_has(
        &ran.err,
        &["result.json:11, record 2", "not valid JSON", "128 levels", "record 4", "no `id`", "cut short"],
    );
    assert_lacks(&ran.err, &["word"]);
    assert_eq!(studio.column("text"), ["word1", "word5"]);
}
