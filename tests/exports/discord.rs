use serde_json::{Value, json};

use super::counts;
use crate::support::{Studio, assert_has};

pub fn said(id: u32, minute: u32, text: &str) -> Value {
    json!({
        "id": id.to_string(), "type": "Default", "timestamp": format!("2026-05-13T07:{minute:02}:00.123+00:00"), "timestampEdited": null,
        "content": text, "author": {"id": "77", "name": "jreyes", "nickname": "Jon Reyes", "isBot": false},
        "attachments": [], "embeds": [], "stickers": [], "mentions": [],
    })
}

fn file(channel: Value, messages: &[Value]) -> String {
    format!(
        "{:#}",
        json!({"guild": {"id": "9", "name": "Northlight"}, "channel": channel, "messages": messages, "messageCount": 1})
    )
}

pub fn channel(messages: &[Value]) -> String {
    file(json!({"id": "100", "type": "GuildTextChat", "category": "Work", "name": "client"}), messages)
}

fn thread(messages: &[Value]) -> String {
    file(
        json!({"id": "1", "type": "GuildPublicThread", "categoryId": "100", "category": "client", "name": "Plates"}),
        messages,
    )
}

#[test]
fn a_message_has_its_id_link_reply_file_and_words() {
    let [first, mut reply, mut pin] =
        [said(1, 0, "plates?"), said(2, 1, "<@!5> here <:ok:123>"), said(3, 2, "Pinned a message.")];
    reply["reference"] = json!({"messageId": "1", "channelId": "100"});
    reply["mentions"] = json!([{"id": "5", "name": "mara"}]);
    reply["attachments"] = json!([{"url": "https://cdn.example/1/plates.zip?hm=abc", "fileName": "plates.zip"}]);
    (pin["type"], pin["reference"]) = (json!("ChannelPinnedMessage"), reply["reference"].clone());
    let studio = Studio::new();
    assert_eq!(studio.take("a.json", channel(&[first, reply, pin])), (3, 3));
    assert_eq!(studio.column("notice"), ["false", "false", "true"]);
    assert_eq!(studio.column("reply_to"), ["", "discord:100/1", ""]);
    let reply = &studio.list(&["messages"])[1];
    assert_eq!([&reply["id"], &reply["url"]], ["discord:100/2", "https://discord.com/channels/9/100/2"]);
    assert_eq!([&reply["text"], &reply["author"], &reply["files"][0]], ["@mara here :ok:", "jon", "plates.zip"]);
}

#[test]
fn a_thread_opener_gives_its_text_once_and_the_thread_has_its_channels_project() {
    let original = said(1, 0, "where are the plates?");
    let mut opener = said(2, 5, "");
    (opener["type"], opener["reference"]) =
        (json!("ThreadStarterMessage"), json!({"messageId": "1", "channelId": "100"}));
    opener["referencedMessage"] = original.clone();
    let thread = thread(&[opener, said(3, 6, "#blocker no plates yet")]);

    let alone = Studio::new();
    alone.take("thread.json", &thread);
    assert_eq!(alone.column("text"), ["where are the plates?", "#blocker no plates yet"]);
    assert_eq!(alone.take("channel.json", channel(std::slice::from_ref(&original))), (1, 0));

    let both = Studio::new();
    both.export("all/a thread.json", &thread);
    both.export("all/b channel.json", channel(&[original]));
    assert_eq!(counts(&both.json(&["import", "all"])), (2, 2));
    assert_eq!(both.column("id"), ["discord:100/1", "discord:1/3"]);
    assert_eq!(both.column("reply_to")[1], "discord:100/1");
    assert_eq!([&both.entry("3")["chat"], &both.entry("3")["project"]], ["client/Plates", "harbor"]);
}

#[test]
fn a_forward_gives_the_forwarded_text() {
    let mut forward = said(1, 0, "");
    forward["reference"] = json!({"type": "Forward", "messageId": "50", "channelId": "200"});
    forward["forwardedMessage"] = json!({"content": "make it blue", "attachments": [{"fileName": "ref.png"}]});
    let studio = Studio::new();
    studio.take("a.json", channel(&[forward]));
    assert_eq!(
        ["text", "files", "reply_to"].map(|field| studio.column(field).concat()),
        ["Forwarded: make it blue", "[\"ref.png\"]", ""]
    );
}

#[test]
fn twenty_empty_messages_name_the_intent_and_do_not_count_as_read() {
    let studio = Studio::new();
    let export = |text: &str| {
        let rest = (2..22).map(|n| said(n, n, text));
        channel(&[said(1, 0, "hello")].into_iter().chain(rest).chain([said(22, 30, "@bot hi")]).collect::<Vec<_>>())
    };
    let ran = studio.run(&["import", &studio.export("a.json", export(""))]);
    assert_eq!(ran.status, 3);
    assert_has(&ran.err, &["record 2", "Message Content Intent"]);
    assert_has(&studio.read("memory/_all/directory.md"), &["2026-05-13T09:01:59+02:00"]);
    assert_eq!(studio.take("a.json", export("words")), (22, 20));
}

#[test]
fn a_new_nickname_in_a_mention_is_no_edit_but_an_edit_is() {
    let studio = Studio::new();
    studio.take("a.json", channel(&[said(1, 0, "@mara 24 fps")]));
    let mut later = said(1, 0, "@Mara (away) 24 fps");
    studio.take("a.json", channel(std::slice::from_ref(&later)));
    assert_eq!(studio.column("text"), ["@mara 24 fps"]);
    (later["content"], later["timestampEdited"]) = (json!("25 fps"), json!("2026-05-13T08:00:00+00:00"));
    studio.take("a.json", channel(&[later]));
    assert_eq!(studio.column("text"), ["25 fps"]);
}
