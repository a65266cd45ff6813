use serde_json::json;

use super::{
    TOKEN,
    fake::{Fake, telegram::Telegram},
    seconds, source, studio_with,
};
use crate::support::{Studio, assert_has, assert_lacks, line_with};

pub fn start() -> (Fake<Telegram>, Studio) {
    let telegram = Fake::start(Telegram::default());
    let studio = studio_with(&[source("phone", "telegram", &telegram.double.url)]);
    (telegram, studio)
}

#[test]
fn messages_have_the_ids_of_an_export() {
    let (telegram, studio) = start();
    studio.edit("daybook.yaml", "name: Vera Maas,", "name: Vera Maas, accounts: ['77'],");
    let mut state = telegram.state();
    let link = json!([{"type": "text_link", "offset": 16, "length": 3, "url": "https://cuts.example/4"}]);
    state.say("11 09:00", "#blocker 🎬 the cut is late")["entities"] = link;
    let file = state.say("11 09:05", "");
    (file["text"], file["caption"], file["document"]) =
        (json!(null), json!("here"), json!({"file_name": "sc040_v2.mov"}));
    file["reply_to_message"] = json!({"message_id": 1});
    state.say("11 09:10", "in a basic group")["chat"] = json!({"id": -300, "type": "group", "title": "team"});
    state.say("11 09:15", "in private")["chat"] = json!({"id": 77, "type": "private", "first_name": "Jon"});
    state.say("11 09:20", "#blocker from the digest")["from"] =
        json!({"id": 4242, "is_bot": true, "first_name": "daybook"});
    drop(state);

    assert_has(&studio.update("11 10:00", 0), &["private", "Jon"]);
    assert_eq!(studio.each_message("id"), ["telegram:5000000001/1", "telegram:5000000001/2", "telegram:300/3"]);
    assert_eq!(studio.each_message("text")[..2], ["#blocker 🎬 the cut (https://cuts.example/4) is late", "here"]);
    assert_eq!(studio.each_message("url")[1..], ["https://t.me/c/5000000001/2", "null"]);
    assert_eq!(studio.each_message("files")[1], r#"["sc040_v2.mov"]"#);
    assert_eq!(studio.each_message("reply_to")[1], "telegram:5000000001/1");
    assert_eq!(studio.entry("1")["author"], "vera");
}

#[test]
fn an_update_is_confirmed_only_after_it_is_stored() {
    let (telegram, studio) = start();
    (0..130).for_each(|n| _ = telegram.state().say("11 09:00", &format!("take {n}")));
    studio.at("11 10:00").ends(0, &["doctor"]);
    assert_eq!(telegram.count("offset"), 0);

    telegram.state().limits_offsets = true;
    assert_has(&studio.update("11 10:00", 3), &["not caught up"]);
    assert_eq!((studio.each_message("id").len(), telegram.state().updates.len()), (100, 130));
    telegram.state().limits_offsets = false;
    studio.update("11 10:05", 0);
    assert_eq!((studio.each_message("id").len(), telegram.state().updates.len()), (130, 0));

    // After a quiet week, updates are numbered from anywhere.
    telegram.state().last_update = 3;
    telegram.state().say("11 10:10", "a lower number");
    studio.update("11 10:15", 0);
    assert_eq!(studio.each_message("text").last().unwrap(), "a lower number");
}

#[test]
fn only_an_edit_that_changes_the_text_is_one() {
    let (telegram, studio) = start();
    let mut message = telegram.state().say("11 09:00", "#blocker no plates").clone();
    studio.update("11 10:00", 0);
    for (now, text, is_edit) in [("11 10:30", "#blocker no plates", false), ("11 11:00", "#blocker no rig", true)] {
        (message["text"], message["edit_date"]) = (text.into(), seconds(now).into());
        telegram.state().push("edited_message", message.clone());
        studio.update(now, 0);
        assert_eq!(line_with(&studio.section(11, 2), &text[9..]).contains("edited"), is_edit);
    }
}

#[test]
fn more_than_a_day_between_passes_is_a_gap() {
    let (telegram, studio) = start();
    telegram.state().say("8 09:00", "hello");
    studio.update("8 18:00", 0);
    assert_has(&studio.update("11 08:30", 0), &["phone", "24 hours"]);
    let head = studio.head();
    assert_eq!(studio.update("11 09:00", 0), "");
    assert_eq!(studio.head(), head);
    assert_has(line_with(&studio.journal_of(11), "24 hours"), &["Not read from Fri 8 May 18:00 to Sun 10 May 08:30"]);
    studio.update("12 08:30", 0);
    assert_lacks(&studio.journal_of(12), &["Not read"]);
}

#[test]
fn privacy_mode_is_not_a_quiet_day() {
    let (telegram, studio) = start();
    telegram.state().has_privacy_mode = true;
    assert_has(&studio.ends(0, &["doctor"]).out, &["privacy mode", "@BotFather"]);
    telegram.state().say("11 09:00", "/start");
    assert_has(&studio.update("11 10:00", 3), &["privacy mode", "client"]);
    assert_has(line_with(&studio.ends(1, &["doctor"]).out, "fault"), &["privacy mode", "admin"]);
    telegram.state().is_admin = true;
    studio.update("11 12:00", 0);
    assert_has(line_with(&studio.journal_of(11), "privacy mode"), &["from Mon 11 May 10:00 to Mon 11 May 12:00"]);
}

#[test]
fn a_chat_that_the_bot_was_removed_from_is_not_read() {
    let (telegram, studio) = start();
    telegram.state().say("11 09:00", "hello");
    studio.update("11 10:00", 0);
    telegram.state().push("my_chat_member", json!({"chat": Telegram::chat(), "new_chat_member": {"status": "kicked"}}));
    studio.update("12 09:00", 0);
    assert_has(line_with(&studio.journal_of(12), "no longer sees"), &["Not read since Mon 11 May 10:00", "client"]);
}

#[test]
fn each_refusal_has_its_mend_and_none_has_the_token() {
    let (telegram, studio) = start();
    for (status, description, mend) in [
        (401, "Unauthorized", "@BotFather"),
        (409, "Conflict: can't use getUpdates method while webhook is active", "has a webhook"),
        (409, "Conflict: terminated by other getUpdates request", "another program"),
        (400, &*format!("Bad Request: /bot{TOKEN}/getUpdates"), "Bad Request"),
    ] {
        telegram.state().error = Some((status, description.to_owned()));
        assert_has(&studio.update("11 10:00", 3), &[mend]);
        assert_has(&studio.ends(1, &["doctor"]).out, &[mend]);
    }
    assert_eq!(telegram.count("Webhook"), 0);
}

#[test]
fn an_export_and_then_the_source_double_nothing_even_where_numbers_differ() {
    for (sort, bot_id, exported_number) in
        [("private_supergroup", -1_000_000_000_300_i64, 1), ("private_group", -300, 9001)]
    {
        let (telegram, studio) = start();
        let chat = json!({"id": bot_id, "type": sort.trim_start_matches("private_"), "title": "team"});
        let message = json!({
            "id": exported_number, "type": "message", "date": "2026-05-11T09:00:00", "from": "Jon", "from_id": "user77",
            "date_unixtime": seconds("11 09:00").to_string(), "text": "#blocker no plates",
        });
        let export = json!({"name": "team", "type": sort, "id": 300, "messages": [message]});
        studio.at("11 09:30").ok(&["import", &studio.export("result.json", export.to_string())]);
        telegram.state().say("11 09:00", "#blocker no plates")["chat"] = chat.clone();
        telegram.state().say("11 09:45", "still none")["chat"] = chat;
        studio.update("11 10:00", 0);
        assert_eq!(studio.each_message("id"), [format!("telegram:300/{exported_number}"), "telegram:300/2".to_owned()]);
        assert_lacks(&studio.section(11, 2), &["edited"]);
    }
}

#[test]
fn a_rich_message_is_read_and_unknown_content_is_kept_and_reported() {
    let (telegram, studio) = start();
    let item = json!({"label": "1.", "blocks": [{"type": "paragraph", "text": ["larger ", {"type": "bold", "text": "logo"}]}]});
    let table = json!({"type": "table", "cells": [[{"text": "040"}, {"text": "15 May"}]]});
    telegram.state().say("11 09:00", "")["rich_message"] =
        json!({"blocks": [{"type": "list", "items": [item]}, table]});
    telegram.state().say("11 09:01", "")["hologram"] = json!({"says": "by Friday"});
    telegram.state().say("11 09:02", "")["new_chat_members"] = json!([{"first_name": "Li"}]);
    assert_has(&studio.update("11 10:00", 3), &["telegram:5000000001/2: ", "kept raw"]);
    assert_eq!(
        studio.each_message("text"),
        ["1. larger logo\n040 | 15 May", r#"{"hologram":{"says":"by Friday"}}"#, ""]
    );
}

#[test]
fn a_group_is_followed_through_an_upgrade_and_a_rename() {
    for chosen in ["'4567'", "'-4567'", "client"] {
        let (telegram, studio) = start();
        studio.edit("daybook.yaml", "type: telegram", &format!("type: telegram, chats: [{chosen}]"));
        let basic = json!({"id": -4567, "type": "group", "title": "client"});
        telegram.state().say("11 09:00", "first")["chat"] = basic;
        telegram.state().say("11 09:01", "lunch?")["chat"] = json!({"id": -9, "type": "group", "title": "Canteen"});
        assert_has(&studio.update("11 10:00", 0), &["not in its `chats`", "Canteen"]);
        telegram.state().say("11 10:10", "")["migrate_from_chat_id"] = json!(-4567);
        telegram.state().say("11 10:15", "second");
        telegram.state().say("11 10:16", "tea?")["chat"] = json!({"id": -9, "type": "group", "title": "Canteen"});
        assert_eq!(studio.update("11 11:00", 0), "");
        telegram.state().say("11 11:10", "#decision third")["chat"]["title"] = "Tern spot".into();
        studio.update("11 12:00", 0);
        assert_eq!(studio.each_message("text"), ["first", "", "second", "#decision third"]);
        assert_eq!(studio.entry("6")["project"], "harbor");
    }
}

#[test]
fn an_ignored_group_stays_so_under_the_bot_apis_id_and_after_a_rename() {
    for ignored in ["'-1005000000001'", "Family"] {
        let (telegram, studio) = start();
        studio.edit("daybook.yaml", "chats:\n", &format!("chats:\n  - {{id: {ignored}, ignore: true}}\n"));
        for title in ["Family", "Holidays"] {
            telegram.state().say("11 09:00", "hello")["chat"]["title"] = title.into();
            studio.update("11 10:00", 0);
        }
        assert!(studio.each_message("text").is_empty());
    }
}

#[test]
fn a_topic_is_a_chat_and_a_reaction_finds_its_message_there() {
    let (telegram, studio) = start();
    let mut state = telegram.state();
    let asked = state.say("11 09:00", "#request @Mara Ilic is it 25 fps?");
    (asked["is_topic_message"], asked["message_thread_id"]) = (true.into(), 70.into());
    asked["reply_to_message"] = json!({"message_id": 70, "forum_topic_created": {"name": "Grade"}});
    drop(state);
    studio.update("11 10:00", 0);
    assert_eq!(
        [studio.each_message("id"), studio.each_message("chat")].concat(),
        ["telegram:5000000001/70/1", "client/Grade"]
    );
    assert_eq!(studio.list(&["open"])[0]["project"], "harbor");
    let (user, thumb) = (json!({"id": 5, "first_name": "Mara Ilic"}), json!([{"type": "emoji", "emoji": "👍"}]));
    telegram.state().push(
        "message_reaction",
        json!({"chat": Telegram::chat(), "message_id": 1, "user": user, "new_reaction": thumb}),
    );
    assert_eq!(studio.update("11 11:00", 0), "");
    assert!(studio.list(&["open"]).is_empty());
}
