use serde_json::json;

use crate::support::{Studio, assert_has};

pub fn page(chat: &str, rows: &[String]) -> Vec<u8> {
    let head =
        format!(r#"<div class="page_header"><div class="content"><div class="text bold">{chat}</div></div></div>"#);
    let day = r#"<div class="message service" id="message-1"><div class="body details">13 May 2026</div></div>"#;
    let body = format!(r#"<div class="page_body chat_page"><div class="history">{day}{}</div></div>"#, rows.concat());
    format!("<!DOCTYPE html>\n<html><body><div class=\"page_wrap\">{head}{body}</div></body></html>").into_bytes()
}

/// Without a sender it is joined to the row before. In summer too, Amsterdam's offset is given as one hour.
pub fn row(number: u32, from: &str, content: &str) -> String {
    let (joined, name) = if from.is_empty() {
        (" joined", String::new())
    } else {
        ("", format!("<div class=\"from_name\">\n{from} \n</div>"))
    };
    let date =
        format!(r#"<div class="pull_right date details" title="13.05.2026 09:{number:02}:07 UTC+01:00">09:00</div>"#);
    format!(
        r#"<div class="message default clearfix{joined}" id="message{number}"><div class="body">{date}{name}{content}</div></div>"#
    )
}

fn text(words: &str) -> String {
    format!("<div class=\"text\">\n{words}\n       </div>")
}

pub fn file(name: &str) -> String {
    let body = format!(
        r#"<div class="body"><div class="title bold">{name}</div><div class="status details">2 KB</div></div>"#
    );
    format!(
        r#"<div class="media_wrap clearfix"><a class="media clearfix block_link media_file" href="files/{name}">{body}</a></div>"#
    )
}

#[test]
fn pages_are_read_in_order_with_all_parts_of_their_messages() {
    let forward = format!(
        r#"<div class="forwarded body"><div class="from_name">Ada Wu <span class="date details" title="01.05.2026 08:00:00"> 01.05.2026</span></div>{}</div>"#,
        text("Due 15 May")
    );
    let reply =
        r#"<div class="reply_to details">In reply to <a href="messages.html#go_to_message1">this message</a></div>"#;
    let liked = r#"<span class="reactions"><span class="reaction"><span class="emoji">👍</span><span class="userpics"><div class="userpic"><div class="initials" title="Jon Reyes">JR</div></div></span></span></span>"#;
    let poll = r#"<div class="media_wrap"><div class="media_poll"><div class="question bold">When?</div><div class="answer">- Friday <span class="details">2 votes</span></div></div></div>"#;
    let first = [row(
        1,
        "Jon Reyes",
        &text(r#"<a href="https://t.me/mara">@mara</a> R&amp;D<br>wants <a href="https://a.example/c">the cut</a>"#),
    )];
    let second = [row(2, "Mara Ilic", &format!("{reply}{}{}{liked}", file("old.eml"), text("Here")))];
    let files: [(&str, &[u8]); 4] = [
        ("messages.html", &page("client", &first)),
        ("messages2.html", &page("client", &second)),
        ("messages10.html", &page("client", &[row(3, "", &forward), row(4, "", poll)])),
        ("files/old.eml", b"From: a@b.example\nDate: 1 May 2026 09:00 +0000\n\nattached"),
    ];
    let studio = Studio::new();
    let ran = studio.take_folder("ChatExport", &files, &[]);
    assert_eq!(ran.status, 0, "{}", ran.err);
    let talk = [
        "jon: @mara R&D\nwants the cut (https://a.example/c)",
        "mara: Here [old.eml]",
        "mara: Forwarded from Ada Wu: Due 15 May",
        "mara: When?\n- Friday",
    ];
    assert_eq!(studio.talk(), talk);
    let answer = &studio.archived()[1];
    assert_eq!([&answer["at"], &answer["reply_to"]], ["2026-05-13T09:02:07+02:00", "telegram:client/1"]);
    assert_eq!(answer["reactions"][0]["author"], "Jon Reyes");
}

#[test]
fn html_and_json_of_one_chat_double_nothing_in_either_order() {
    let record = |number: u32, from: &str, text: &str| {
        let (wall, exact) = (format!("2026-05-13T09:{number:02}:07"), (1_778_655_607 + number * 60).to_string());
        json!({"id": number, "type": "message", "date": wall, "date_unixtime": exact, "from": from, "from_id": format!("user{}", from.len()), "text": text})
    };
    let records = [record(1, "Jon Reyes", "Ready?"), record(2, "Tom", "Yes")];
    let whole = json!({"name": "client", "type": "private_supergroup", "id": 77, "messages": records}).to_string();
    let pages = page("client", &[row(1, "Jon Reyes", &text("Ready?")), row(2, "Tom", &text("Yes"))]);
    for order in [[whole.as_bytes(), &pages], [&pages, whole.as_bytes()]] {
        let studio = Studio::new();
        let new = order.map(|content| studio.json(&["import", &studio.export("export", content)])["new"].clone());
        assert_eq!(new, [2, 0]);
        assert!(studio.archived().iter().all(|message| message["revised"].is_null()));
    }
}

#[test]
fn chats_with_the_same_numbers_stay_apart() {
    let studio = Studio::new();
    let talk = [row(1, "Jon Reyes", &text("Ready?")), row(2, "Mara Ilic", &text("Yes"))];
    studio.ok(&["import", &studio.export("messages.html", page("client", &talk))]);
    let gossip = [row(1, "Tom Novak", &text("They are slow")), row(2, "Mara Ilic", &text("Very"))]
        .map(|row| row.replace(":07 ", ":31 "));
    for chat in ["team", "client"] {
        studio.ok(&["import", &studio.export("messages.html", page(chat, &gossip))]);
    }
    let stored = studio.archived();
    let ids: Vec<_> = stored.iter().filter(|it| it["text"] == "Very").map(|it| &it["id"]).collect();
    assert_eq!(ids, ["telegram:client~2/2", "telegram:team/2"]);
}

#[test]
fn a_page_that_is_cut_short_is_named_and_a_whole_accounts_chats_are_private() {
    let studio = Studio::new();
    let whole =
        page("client", &[row(1, "Jon Reyes", &text("kept")), row(2, "Jon Reyes", &text("lost in the download"))]);
    let files: [(&str, &[u8]); 2] = [
        ("one/messages.html", &whole[..whole.len() - 70]),
        ("all/chats/chat_01/messages.html", &page("Mum", &[row(5, "Mum", &text("hi"))])),
    ];
    let ran = studio.take_folder("exports", &files, &[]);
    assert_eq!(ran.status, 3);
    assert_has(&ran.err, &["one/messages.html", "cut short", "private, so not read: Mum"]);
    assert_eq!(studio.talk(), ["jon: kept"]);
}

#[test]
fn a_forums_topic_is_a_chat() {
    let opened = r#"<div class="message service" id="message2"><div class="body details">Jon created topic &laquo;Boat&raquo;</div></div>"#;
    let reply = r##"<div class="reply_to details">In reply to <a href="#go_to_message2">this message</a></div>"##;
    let rows = [
        row(1, "Jon Reyes", &text("Hello")),
        opened.to_owned(),
        row(3, "Jon Reyes", &(reply.to_owned() + &text("Done"))),
    ];
    let studio = Studio::new();
    let path = studio.export("messages.html", page("client", &rows));
    assert_eq!([(); 2].map(|()| studio.json(&["import", &path])["new"].clone()), [2, 0]);
    let chats: Vec<_> = studio.list(&["messages"]).iter().map(|message| message["chat"].clone()).collect();
    assert_eq!(chats, ["client", "client/Boat"]);
}

#[test]
fn times_follow_the_exporters_clock() {
    let at = |number, title: &str| {
        row(number, "Jon Reyes", &text("hi")).replace(&format!("13.05.2026 09:{number:02}:07 UTC+01:00"), title)
    };
    let rows =
        [at(1, "26.10.2025 02:50:00"), at(2, "26.10.2025 02:10:00 UTC+01:00"), at(3, "27.10.2025 09:00:00 GMT-05:00")];
    let studio = Studio::new();
    studio.ok(&["import", &studio.export("messages.html", page("client", &rows))]);
    let times: Vec<_> = studio.archived().iter().map(|message| message["at"].clone()).collect();
    assert_eq!(times, ["2025-10-26T02:50:00+02:00", "2025-10-26T02:10:00+01:00", "2025-10-27T09:00:00-05:00"]);
}
