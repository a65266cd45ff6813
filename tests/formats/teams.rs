use serde_json::{Value, json};

use crate::support::{Studio, assert_has};

const CHANNEL: &str = "19:cuts@thread.tacv2";

fn user(name: &str) -> Value {
    json!({"application": null, "user": {"id": name.to_lowercase().replace(' ', "-"), "displayName": name}})
}

/// A post in the channel, with some fields changed.
fn post(minute: u32, from: &str, html: &str, changes: Value) -> Value {
    let mut record = json!({
        "id": minute.to_string(), "messageType": "message", "createdDateTime": format!("2026-05-13T07:{minute:02}:00.5Z"),
        "lastEditedDateTime": null, "deletedDateTime": null, "replyToId": null, "subject": null, "chatId": null,
        "channelIdentity": {"teamId": "t1", "channelId": CHANNEL}, "from": user(from),
        "body": {"contentType": "html", "content": html}, "attachments": [], "mentions": [], "reactions": [],
    });
    record.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    record
}

fn page(records: &[Value]) -> String {
    json!({"@odata.context": "https://graph.microsoft.com/v1.0/$metadata#messages", "value": records}).to_string()
}

/// As the admin export spells its keys.
fn pascal(value: Value) -> Value {
    match value {
        Value::Object(fields) => {
            fields.into_iter().map(|(key, it)| (key[..1].to_uppercase() + &key[1..], pascal(it))).collect()
        }
        Value::Array(members) => members.into_iter().map(pascal).collect(),
        other => other,
    }
}

#[test]
fn a_message_is_all_of_its_parts() {
    let attached = |kind: &str, content: Value| json!({"attachments": [{"id": "a", "contentType": kind, "content": content.to_string()}]});
    let card = json!({"type": "AdaptiveCard", "body": [
        {"type": "TextBlock", "text": "Render done"},
        {"type": "FactSet", "facts": [{"title": "Shot:", "value": "040"}]},
    ], "actions": [{"type": "Action.OpenUrl", "title": "Watch", "url": "https://farm.example/40"}]});
    let forward = json!({"originalMessageContent": "<p>Due 15 May</p>", "originalMessageSender": user("Jon Reyes")});
    let mentions =
        json!({"mentions": [{"id": 0, "mentioned": user("Tom Novak")}, {"id": 1, "mentioned": user("Tom Novak")}]});
    let table = "<table><tr><td><p>Scene 040</p></td><td><p>15 May</p></td></tr><tr><td><p>Boat</p></td><td><p>19 May</p></td></tr></table>";
    let records = [
        post(
            6,
            "Tom Novak",
            "<attachment id=\"a\"></attachment>Yes",
            attached("messageReference", json!({"messageId": "2"})),
        ),
        post(
            5,
            "Tom Novak",
            "<attachment id=\"a\"></attachment>",
            attached("application/vnd.microsoft.card.adaptive", card),
        ),
        post(4, "Mara Ilic", "<p>See this</p>", attached("forwardedMessageReference", forward)),
        post(
            3,
            "Mara Ilic",
            "",
            json!({"subject": "Plates", "attachments": [{"contentType": "reference", "name": "a.zip"}]}),
        ),
        post(2, "Mara Ilic", table, json!({})),
        post(
            1,
            "Jon Reyes",
            "<at id=\"0\">Tom</at>&nbsp;<at id=\"1\">Novak</at>&nbsp;nice <emoji id=\"x\" alt=\"🎬\"></emoji>",
            mentions,
        ),
    ];
    let studio = Studio::new();
    studio.ok(&["import", &studio.export("client-page2.json", page(&records))]);
    let talk = [
        "jon: @Tom Novak nice 🎬",
        "mara: Scene 040 | 15 May\nBoat | 19 May",
        "mara: Plates [a.zip]",
        "mara: See this\n\nForwarded from Jon Reyes: Due 15 May",
        "tom: Render done\nShot: 040\nWatch (https://farm.example/40)",
        "tom: Yes",
    ];
    assert_eq!(studio.talk(), talk);
    assert_eq!(studio.list(&["messages", "--chat", "client"])[5]["reply_to"], format!("teams:{CHANNEL}/2"));
}

#[test]
fn pages_lists_and_lines_give_the_same_messages() {
    let reply = post(2, "Mara Ilic", "Yes", json!({"replyToId": "1"}));
    let (asked, with_replies) =
        (post(1, "Jon Reyes", "Ready?", json!({})), post(1, "Jon Reyes", "Ready?", json!({"replies": [reply]})));
    let pages = [page(std::slice::from_ref(&reply)), page(std::slice::from_ref(&asked))];
    for content in [
        page(&[with_replies]),
        pages.join("\n"),
        format!("[{}]", pages.join(",")),
        format!("{asked}\n{reply}\n"),
        format!("\u{feff}{:#}", pascal(json!([asked, reply]))).replace('\n', "\r\n"),
    ] {
        let studio = Studio::new();
        studio.ok(&["import", &studio.export("client.json", &content)]);
        assert_eq!(studio.talk(), ["jon: Ready?", "mara: Yes"], "{content}");
        assert_eq!(studio.list(&["messages"])[1]["reply_to"], format!("teams:{CHANNEL}/1"));
    }
}

#[test]
fn a_reaction_is_no_edit_and_edits_and_deletions_are_followed() {
    let studio = Studio::new();
    let take = |records: &[Value]| studio.ok(&["import", &studio.export("client.json", page(records))]);
    let first = [
        post(1, "Mara Ilic", "OK?", json!({})),
        post(2, "Jon Reyes", "Monday", json!({})),
        post(3, "Jon Reyes", "oops", json!({})),
    ];
    take(&first);
    let (later, liked) = (
        "2026-05-13T09:00:00Z",
        json!([{"reactionType": "like", "user": {"user": {"id": "jon-reyes", "displayName": null}}}]),
    );
    take(&[
        post(1, "Mara Ilic", "OK?", json!({"lastModifiedDateTime": later, "reactions": liked})),
        post(2, "Jon Reyes", "Friday", json!({"lastEditedDateTime": later})),
        post(3, "Jon Reyes", "", json!({"deletedDateTime": later})),
    ]);
    take(&first);
    let stored = studio.archived();
    let states: Vec<_> = stored.iter().map(|it| (it["text"].as_str().unwrap(), it["revised"].as_str())).collect();
    assert_eq!(states, [("OK?", None), ("Friday", Some("edited")), ("", Some("deleted"))]);
    assert_eq!(stored[0]["reactions"], json!([{"emoji": "👍", "account": "jon-reyes", "author": "Jon Reyes"}]));
}

#[test]
fn the_admin_export_names_its_channels_and_leaves_out_what_is_private() {
    let saved = |value: Value| pascal(value).to_string().into_bytes();
    let within = |channel: &str| json!({"channelIdentity": {"teamId": "t1", "channelId": channel}});
    let event = json!({"from": null, "messageType": "unknownFutureValue", "eventDetail": {}});
    let posts = json!([
        post(1, "Jon Reyes", "hello", json!({})),
        post(2, "Mara Ilic", "salaries", within("19:hr")),
        post(3, "", "<systemEventMessage/>", event)
    ]);
    let direct = json!([post(
        4,
        "Tom Novak",
        "psst",
        json!({"channelIdentity": null, "chatId": "19:mara-ilic_tom-novak@unq.gbl.spaces"})
    )]);
    let channels = json!([{"id": CHANNEL, "displayName": "Cuts"}, {"id": "19:hr", "displayName": "Pay", "membershipType": "private"}]);
    let files: [(&str, &[u8]); 4] = [
        ("teams/teamsList.json", &saved(json!([{"name": "Harbor", "groupsId": "t1", "privacy": "Public"}]))),
        ("teams/t1/channels_t1.json", &saved(channels)),
        ("teams/t1/messages_t1.json", &saved(posts)),
        ("users/u1/messages_u1.json", &saved(direct)),
    ];
    let studio = Studio::new();
    let ran = studio.take_folder("TeamsData", &files, &[]);
    assert_eq!(ran.status, 0, "{}", ran.err);
    assert_has(&ran.err, &["private, so not read: Harbor - Pay, Mara Ilic, Tom Novak"]);
    assert_eq!(studio.talk(), ["jon: hello"]);
    assert_eq!(studio.list(&["messages", "--chat", "Harbor - Cuts"]).len(), 2);
    studio.take_folder("TeamsData", &[], &["--private"]);
    assert_eq!(studio.talk().len(), 3);
}

#[test]
fn damage_and_unknown_content_are_named() {
    let unknown = json!({"attachments": [{"contentType": "application/x-new", "content": "{\"shape\": \"Friday\"}"}]});
    let records = [
        post(1, "Jon Reyes", "", unknown),
        post(2, "Jon Reyes", "x", json!({"createdDateTime": "soon"})),
        post(3, "Jon Reyes", "kept", json!({})),
    ];
    let studio = Studio::new();
    let ran = studio.run(&[
        "import",
        &studio.export("client.json", page(&records).trim_end_matches(['}', ']']).to_owned() + "},{\"id\""),
    ]);
    assert_eq!(ran.status, 3);
    assert_has(&ran.err, &["record 2", "createdDateTime", "kept raw", "cut short"]);
    assert_has(studio.archived()[0]["text"].as_str().unwrap(), &["Friday"]);
}
