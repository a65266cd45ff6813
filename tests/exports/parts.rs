//! A message is all of its parts.

use serde_json::{Value, json};

use crate::support::{SETTINGS, Studio, assert_has, assert_lacks, line_with};

/// 13 May, 09:14.
pub const FIRST: &str = "1778656440.000100";

impl Studio {
    /// Saves an export of the Slack channel `client`. A record without them is Mara's, and a minute after the last.
    pub(super) fn slack(&self, records: Value) -> String {
        let users = [("U1", "Mara Ilic"), ("U2", "Jon Reyes"), ("U3", "Li Wen")];
        self.export(
            "slack/users.json",
            json!(users.map(|(id, name)| json!({"id": id, "real_name": name}))).to_string(),
        );
        self.export("slack/channels.json", r#"[{"id": "C1", "name": "client"}]"#);
        let mut records = records.as_array().unwrap().clone();
        for (nth, record) in records.iter_mut().map(|record| record.as_object_mut().unwrap()).enumerate() {
            record.entry("ts").or_insert(format!("{}.000100", 1_778_656_440 + 60 * nth).into());
            record.entry("user").or_insert("U1".into());
        }
        self.export("slack/client/2026-05-13.json", json!(records).to_string());
        "slack".to_owned()
    }

    /// Makes the archive's messages as a release left them that found only this text in each.
    pub(super) fn store_as_before(&self, text: &str) {
        let archive = rusqlite::Connection::open(self.vault.join(".daybook/archive.sqlite")).unwrap();
        let change = "UPDATE messages SET body = json_set(json_remove(body, '$.parser', '$.quoted'), '$.text', ?, '$.edition.digest', 0)";
        archive.execute(change, [text]).unwrap();
    }
}

fn forward(comment: &str) -> Value {
    let shared = json!({
        "is_share": true, "author_name": "Jon Reyes", "text": "#deadline We need Scene 040 by 15 May.",
        "fallback": "[May 13th] jon: We need it", "files": [{"name": "brief.pdf"}],
    });
    json!({"text": comment, "attachments": [shared]})
}

#[test]
fn a_slack_message_keeps_its_forward_table_cards_blocks_and_mail() {
    let cell = |text: &str| json!({"type": "raw_text", "text": text});
    let table = json!({"type": "table", "rows": [[cell("Shot"), cell("Due")], [cell("Scene 040"), cell("15 May")]]});
    let pasted = json!([{"fallback": "[no preview available]", "blocks": [table]}]);
    let typed = json!([
        {"type": "user", "user_id": "U3"}, {"type": "text", "text": " send <it> to "}, {"type": "link", "url": "https://a.example/x"},
    ]);
    let blocks = json!([{"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": typed}]}]);
    let card = json!({"title": "Job failed", "text": "farm", "fallback": "farm", "fields": [{"title": "Shot", "value": "050"}]});
    let mail = json!({
        "filetype": "email", "name": "Cut", "subject": "Cut", "plain_text": "Send it by Friday.\n-- \nAda",
        "from": [{"address": "Ada@lumen.example", "name": "Ada Berg"}], "attachments": [{"filename": "notes.txt"}],
    });
    let forwarded = "Forwarded from Jon Reyes: #deadline We need Scene 040 by 15 May.";
    let cases = [
        (forward("fyi"), format!("fyi\n\n{forwarded}")),
        (forward(""), forwarded.to_owned()),
        (json!({"text": "Dates:", "attachments": pasted}), "Dates:\nShot | Due\nScene 040 | 15 May".to_owned()),
        (json!({"text": "", "blocks": blocks}), "@Li Wen send <it> to https://a.example/x".to_owned()),
        (json!({"text": "as typed", "blocks": blocks}), "as typed".to_owned()),
        (json!({"text": "Job failed", "attachments": [card]}), "Job failed\nfarm\nShot: 050".to_owned()),
        (
            json!({"text": "New", "blocks": [{"type": "section", "text": {"text": "ship it"}}]}),
            "New\nship it".to_owned(),
        ),
        (
            json!({"text": "see", "attachments": [{"from_url": "https://a.example", "text": "a preview"}]}),
            "see".to_owned(),
        ),
        (json!({"user": "USLACKBOT", "files": [mail]}), "Cut\n\nSend it by Friday.".to_owned()),
    ];
    let (records, texts): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    let studio = Studio::new();
    studio.ok(&["import", &studio.slack(records.into())]);
    assert_eq!(studio.column("text"), texts);
    assert_eq!([&studio.column("files")[0], &studio.column("files")[8]], [r#"["brief.pdf"]"#, r#"["notes.txt"]"#]);
    assert_eq!([&studio.column("author")[8], &studio.column("bot")[8]], ["Ada Berg", "false"]);
    assert_eq!(studio.entry(FIRST)["due"], "2026-05-15");
}

#[test]
fn importing_again_fills_in_the_words_that_an_earlier_release_lost() {
    let studio = Studio::new();
    let import = ["import", &studio.slack(json!([forward("fyi")]))];
    studio.ok(&import);
    studio.store_as_before("fyi");
    studio.ok(&["rebuild", "--reread"]);
    assert_lacks(&studio.section(13, 2), &["15 May"]);
    assert_has(&studio.ok(&import), &["0 new, 1 filled in"]);
    assert_eq!(studio.column("id"), [format!("slack:C1/{FIRST}")]);
    assert_lacks(line_with(&studio.section(13, 2), "15 May"), &["edited"]);
    assert_has(&studio.ok(&import), &["Nothing changed"]);
}

#[test]
fn an_entry_quotes_the_card_that_has_its_tag() {
    let cards = [
        "Finish the comp of Scene 040, and then the lighting for the two shots of the boat at dusk",
        "#blocker no plates",
    ];
    let cards = cards.map(|text| json!({"title": "What is on your mind this morning, in a word?", "text": text}));
    let studio = Studio::new();
    studio.ok(&[
        "import",
        &studio.slack(json!([{"text": "Li Wen posted an update for the stand-up", "attachments": cards}])),
    ]);
    assert_has(studio.entry(FIRST)["text"].as_str().unwrap(), &["no plates"]);
}

#[test]
fn records_of_edits_and_deletions_change_their_message() {
    let due = |day: u32| format!("#deadline Scene 040 is due {day} May");
    let studio = Studio::new();
    let log = json!([
        {"text": due(19), "edited": {"ts": "1778656560.000100"}, "files": [{"name": "plan.txt"}]},
        {"subtype": "message_changed", "original_ts": FIRST, "text": due(15), "previous": {"text": due(14)}},
        {"subtype": "message_changed", "text": due(19), "original": {"ts": FIRST, "text": due(15)}},
    ]);
    studio.ok(&["import", &studio.slack(log)]);
    assert_eq!([studio.column("text"), studio.column("files")].concat(), [&due(19), r#"["plan.txt"]"#]);
    let deletion = json!([{"subtype": "message_deleted", "ts": "1778658000.000000", "original_ts": FIRST, "text": ""}]);
    studio.ok(&["import", &studio.slack(deletion)]);
    assert_has(&studio.read("memory/2026-05-13.md"), &["deleted since"]);
    assert_eq!(studio.column("text"), [""]);
}

#[test]
fn content_of_no_known_shape_is_reported_and_kept_raw() {
    let studio = Studio::new();
    let ran = studio.run(&["import", &studio.slack(json!([{"text": "", "hologram": {"says": "master by Friday"}}]))]);
    assert_eq!(ran.status, 3);
    assert_has(&ran.err, &[FIRST, "kept raw"]);
    assert_has(&studio.ok(&["show", &format!("slack:C1/{FIRST}")]), &["master by Friday"]);
}

#[test]
fn a_workspace_of_an_enterprise_knows_the_whole_organisation() {
    let studio = Studio::new();
    studio.export("grid/org_users.json", r#"[{"id": "W3", "team_id": "T2", "real_name": "Li Wen"}]"#);
    studio.export("grid/teams/north/users.json", r#"[{"id": "W1", "team_id": "T1", "real_name": "Mara Ilic"}]"#);
    studio.export(
        "grid/teams/north/harbor/2026-05-13.json",
        json!([{"ts": FIRST, "user": "W3", "text": "hi"}]).to_string(),
    );
    studio.ok(&["import", "grid/"]);
    assert_eq!(studio.column("author"), ["Li Wen"]);
}

#[test]
fn since_leaves_older_messages_out_until_they_are_asked_for() {
    let studio = Studio::new();
    let export =
        studio.slack(json!([{"text": "old", "ts": "1778622000.000100"}, {"text": "new", "ts": "1778623260.000100"}]));
    assert_has(&studio.ok(&["import", &export, "--since", "2026-05-13"]), &["1 new, 1 older and left out"]);
    assert_eq!(studio.column("text"), ["new"]);
    assert_has(&studio.run(&["import", &export, "--since", "13/5"]).err, &["year first"]);
    assert_eq!(studio.json(&["import", &export])["new"], 1);
}

fn telegram(records: Value) -> String {
    let mut records = records.as_array().unwrap().clone();
    for record in records.iter_mut().map(|record| record.as_object_mut().unwrap()) {
        let date = format!("2026-05-13T09:{:02}:00", record["id"].as_u64().unwrap());
        for (key, value) in [("date", &*date), ("type", "message"), ("from", "Li Wen"), ("from_id", "user106")] {
            record.entry(key).or_insert(value.into());
        }
    }
    json!({"name": "Studio", "type": "private_supergroup", "id": 555, "messages": records}).to_string()
}

#[test]
fn a_telegram_message_keeps_its_rich_text_and_the_author_of_its_forward() {
    let plain = |text: &str| json!({"type": "plain", "text": text});
    let blocks = json!([
        {"type": "heading", "text": plain("Notes")},
        {"type": "paragraph", "text": {"type": "concat", "text": [{"type": "hashtag", "text": plain("#deadline")}, plain(" by 15 May")]}},
        {"type": "list", "items": [{"content": "text", "text": plain("larger logo")}]},
    ]);
    let studio = Studio::new();
    let records =
        json!([{"id": 1, "rich_message": {"blocks": blocks}}, {"id": 2, "text": "no", "forwarded_from": "Jon"}]);
    studio.take("result.json", telegram(records));
    assert_eq!(studio.column("text"), ["Notes\n#deadline by 15 May\n- larger logo", "Forwarded from Jon: no"]);
}

#[test]
fn an_old_telegram_export_runs_on_through_the_hour_that_comes_twice() {
    let studio = Studio::new();
    let records = json!([{"id": 1, "date": "2025-10-26T02:50:00", "text": "a"}, {"id": 2, "date": "2025-10-26T02:10:00", "text": "b"}]);
    studio.take("result.json", telegram(records));
    assert_eq!(studio.column("at"), ["2025-10-26T02:50:00+02:00", "2025-10-26T02:10:00+01:00"]);
}

fn forum(with_topics: bool) -> String {
    let topic = |id: u32, title: &str| json!({"id": id, "type": "service", "action": "topic_created", "title": title});
    let mut records = if with_topics { vec![topic(2, "Harbor"), topic(3, "Lamp")] } else { Vec::new() };
    records.push(json!({"id": 10, "text": "#request Can someone send me the plates?", "reply_to_message_id": 2}));
    records.push(json!({"id": 11, "from": "Tom", "from_id": "user7", "text": "Done, just uploaded them.", "reply_to_message_id": 3}));
    records.push(json!({"id": 12, "text": "thanks", "reply_to_message_id": 11}));
    telegram(records.into())
}

#[test]
fn a_forum_topic_is_a_chat_with_its_groups_settings_also_in_a_later_export() {
    let studio = Studio::with_settings(&format!("{SETTINGS}  - {{id: '-1000000000555', project: harbor}}\n"));
    studio.take("result.json", forum(true));
    let later =
        json!([{"id": 20, "text": "a", "reply_to_message_id": 2}, {"id": 21, "text": "b", "reply_to_message_id": 12}]);
    studio.take("later.json", telegram(later));
    assert_eq!(
        studio.column("chat")[2..],
        ["Harbor", "Lamp", "Lamp", "Harbor", "Lamp"].map(|topic| format!("Studio/{topic}"))
    );
    assert_eq!(studio.column("reply_to")[2..], ["", "", "telegram:555/3/11", "", "telegram:555/3/12"]);
    assert_eq!(studio.entry("10")["project"], "harbor");
    assert_eq!(studio.list(&["open"]).len(), 1);
    studio.ok(&["forget", "--chat", "telegram:555"]);
    assert_eq!(studio.take("result.json", forum(true)).1, 0);
    assert!(studio.list(&["messages"]).is_empty());
}

#[test]
fn a_topic_or_its_whole_group_can_be_ignored() {
    for (ignored, left) in [("Studio/Lamp", 2), ("Studio", 0)] {
        let studio = Studio::with_settings(&format!("{SETTINGS}  - {{id: {ignored}, ignore: true}}\n"));
        assert_eq!(studio.take("result.json", forum(true)).1, left);
    }
}

#[test]
fn a_message_keeps_its_id_when_its_topic_becomes_a_chat() {
    let studio = Studio::new();
    studio.take("result.json", forum(false));
    let clone = studio.cloned();
    for studio in [studio, clone] {
        studio.take("result.json", forum(true));
        let requests: Vec<Value> =
            studio.list(&["entries"]).into_iter().filter(|entry| entry["kinds"][0] == "request").collect();
        assert_eq!((requests.len(), &requests[0]["id"]), (1, &json!("telegram:555/10")));
        assert_eq!(studio.column("id").len(), 5);
    }
}

#[test]
fn a_discord_message_keeps_its_cards_and_time_stamps() {
    let card = json!({"title": "Review", "fields": [{"name": "State", "value": "approved"}]});
    let record = json!({
        "id": "9", "timestamp": "2026-05-13T09:14:00+02:00", "content": "by <t:1778882400:D>", "embeds": [card],
        "author": {"id": "7", "name": "jon"},
    });
    let studio = Studio::new();
    studio.take("a.json", json!({"guild": {"id": "1"}, "channel": {"id": "2"}, "messages": [record]}).to_string());
    assert_eq!(studio.column("text"), ["by 16 May 2026\nReview\nState: approved"]);
}

#[test]
fn lines_pasted_into_a_whatsapp_message_stay_in_it() {
    let pasted = "[20/04/2026, 16:02:11] Jon: it is fine\n[20/04/2026, 16:03:40] Jon: master by 24 April";
    let studio = Studio::new();
    let chat = format!("[13/05/2026, 09:14:00] Mara: he wrote\n{pasted}\n[13/05/2026, 09:20:00] Li: thanks\n");
    studio.take("WhatsApp Chat - Harbor.txt", chat);
    assert_eq!(studio.column("text"), [format!("he wrote\n{pasted}"), "thanks".to_owned()]);
}

#[test]
fn spaces_around_an_author_are_no_part_of_the_name() {
    let studio = Studio::new();
    studio.take("a.jsonl", r#"{"id": 1, "chat": "c", "author": " mara ", "at": "2026-05-13T09:00:00Z", "text": "hi"}"#);
    assert_eq!(studio.column("author"), ["mara"]);
}
