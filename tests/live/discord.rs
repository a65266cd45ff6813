use serde_json::json;

use super::{
    fake::{Fake, discord::Discord},
    source, studio_with,
};
use crate::support::{Studio, assert_has, assert_lacks, line_with, time};

pub fn start() -> (Fake<Discord>, Studio) {
    let discord = Fake::start(Discord::new());
    let studio = studio_with(&[source("guild", "discord", &discord.double.url)]);
    (discord, studio)
}

#[test]
fn pages_are_read_in_order_through_a_rate_limit() {
    let (discord, studio) = start();
    let texts: Vec<String> = (0..230).map(|n| format!("take {n}")).collect();
    texts.iter().for_each(|text| _ = discord.state().say("11", "11 09:00", text));
    discord.state().say("11", "11 09:30", "#blocker from the digest")["author"] = json!({"id": "4242", "bot": true});
    discord.state().limited = 2;
    studio.update("11 10:00", 0);
    assert_eq!(studio.each_message("text"), texts);
    let id = discord.state().messages[0]["id"].as_str().unwrap().to_owned();
    assert_eq!(studio.each_message("id")[0], format!("discord:11/{id}"));
    assert_eq!(studio.each_message("url")[0], format!("https://discord.com/channels/1/11/{id}"));
    let head = studio.head();
    studio.update("11 11:00", 0);
    assert_eq!(studio.head(), head);
}

#[test]
fn an_edit_of_yesterdays_message_is_seen() {
    let (discord, studio) = start();
    discord.state().say("11", "11 09:00", "#blocker no plates");
    studio.update("11 10:00", 0);
    discord.state().messages[0]["content"] = "#blocker no rig".into();
    discord.state().messages[0]["edited_timestamp"] = time("12 09:00").into();
    studio.update("12 10:00", 0);
    assert_has(line_with(&studio.section(11, 2), "no rig"), &["edited"]);
}

#[test]
fn a_threads_opener_and_a_forward_give_their_text_once() {
    let (discord, studio) = start();
    let mut state = discord.state();
    let opener = state.say("11", "11 09:00", "ask <@!5> in <#12> <:ok:9>");
    opener["mentions"] = json!([{"id": "5", "username": "tom"}]);
    let (opener, id) = (opener.clone(), opener["id"].as_str().unwrap().to_owned());
    state.start_thread(&id, "grade", None);
    let starter = state.say(&id, "11 09:01", "");
    (starter["type"], starter["referenced_message"]) = (21.into(), opener);
    state.say(&id, "11 09:02", "")["message_snapshots"] = json!([{"message": {"content": "#blocker no plates"}}]);
    drop(state);
    studio.update("11 10:00", 0);
    assert_eq!(studio.each_message("text"), ["ask @tom in #board :ok:", "", "Forwarded: #blocker no plates"]);
    assert_eq!(studio.each_message("chat"), ["client", "client/grade", "client/grade"]);
    assert_eq!(studio.each_message("reply_to")[2], format!("discord:11/{id}"));
}

#[test]
fn a_thread_that_archived_itself_between_passes_is_read_and_then_quiet() {
    let (discord, studio) = start();
    studio.update("4 10:00", 0);
    discord.state().start_thread("21", "grade", Some("5 10:00"));
    discord.state().say("21", "5 09:00", "too warm");
    for day in [6, 11, 12] {
        assert_eq!(studio.update(&format!("{day} 10:00"), 0), "");
    }
    assert_eq!(studio.each_message("text"), ["too warm"]);
    assert_lacks(&studio.journal_of(12), &["Not read"]);
}

#[test]
fn blank_messages_name_the_missing_intent_and_are_read_once_it_is_on() {
    for (blanks, hides_flags) in [(20, true), (1, false)] {
        let (discord, studio) = start();
        (0..blanks).for_each(|n| _ = discord.state().say("11", "11 09:00", &format!("#blocker take {n}")));
        discord.state().lacks_intent = true;
        discord.state().hides_flags = hides_flags;
        assert_has(&studio.update("11 10:00", 3), &["Message Content intent"]);
        assert_has(&studio.journal_of(11), &["Not read", "Message Content intent"]);
        assert_has(&studio.ends(1, &["doctor"]).out, &["Message Content intent"]);
        discord.state().lacks_intent = false;
        studio.update("15 10:00", 0);
        assert_eq!(studio.list(&["entries"]).len(), blanks);
        assert_lacks(&studio.section(11, 2), &["edited"]);
    }
}

#[test]
fn missing_permissions_and_a_reset_token_are_named() {
    let (discord, studio) = start();
    discord.state().say("11", "11 09:00", "hello");
    discord.state().hidden = vec!["11", "12"];
    let warned = studio.update("11 10:00", 3);
    assert_has(&warned, &["may not see client", "View Channel"]);
    assert_lacks(&warned, &["board"]);
    discord.state().hidden.clear();
    discord.state().lacks_history = true;
    assert_has(&studio.update("11 11:00", 3), &["no history from client", "Read Message History"]);
    studio.set_env("TOKEN", "stale");
    assert_has(&studio.update("11 12:00", 3), &["refuses the token"]);
}

#[test]
fn an_export_and_the_source_double_nothing() {
    let (discord, studio) = start();
    let id = discord.state().say("11", "11 09:00", "#blocker ask <@5>")["id"].clone();
    let message = json!({
        "id": id, "type": "Default", "timestamp": time("11 09:00"), "content": "#blocker ask @Tommy",
        "author": {"id": "77", "name": "jon"},
    });
    let export = json!({"guild": {"id": "1"}, "channel": {"id": "11", "name": "client"}, "messages": [message]});
    let import = ["import", &studio.export("client.json", export.to_string())];
    studio.at("11 09:30").ok(&import);
    discord.state().say("11", "11 09:45", "still none");
    studio.update("11 10:00", 0);
    assert_eq!(studio.json(&import)["new"], 0);
    assert_eq!(studio.each_message("text"), ["#blocker ask @Tommy", "still none"]);
    assert_lacks(&studio.section(11, 2), &["edited"]);
}

#[test]
fn a_deletion_is_noticed_even_if_it_empties_the_channel() {
    let (discord, studio) = start();
    discord.state().say("11", "11 09:00", "#blocker my salary slip is late");
    studio.update("11 10:00", 0);
    discord.state().lacks_history = true;
    studio.update("11 10:30", 3);
    assert_has(&studio.journal_of(11), &["salary"]);
    discord.state().lacks_history = false;
    discord.state().messages.clear();
    studio.update("11 11:00", 0);
    assert_lacks(&studio.journal_of(11), &["salary", "Not read"]);
}

#[test]
fn time_stamps_roles_polls_and_a_voice_channels_text_are_read() {
    let (discord, studio) = start();
    discord.state().say("13", "11 09:00", "#deadline <@&8> scene 040 by <t:1778839200:D>");
    let poll = json!({"question": {"text": "Grade?"}, "answers": [{"poll_media": {"text": "warm"}}]});
    discord.state().say("11", "11 09:05", "")["poll"] = poll;
    studio.update("11 10:00", 0);
    assert_eq!(studio.each_message("text"), ["#deadline @comp scene 040 by 15 May 2026", "Grade?\n- warm"]);
    assert_eq!(studio.list(&["entries"])[0]["due"], "2026-05-15");
}

#[test]
fn a_reaction_answers_until_it_is_taken_back() {
    let (discord, studio) = start();
    let ticked = json!([{"emoji": {"id": null, "name": "✅"}, "count": 1}]);
    discord.state().say("11", "11 09:00", "#request @Mara Ilic is it 25 fps?")["reactions"] = ticked;
    studio.update("11 10:00", 0);
    studio.update("11 10:30", 0);
    assert_eq!((studio.list(&["open"]).len(), discord.count("/reactions/")), (0, 1));
    discord.state().messages[0]["reactions"] = json!([]);
    studio.update("11 11:00", 0);
    assert_eq!(studio.list(&["open"]).len(), 1);
}

#[test]
fn a_listed_channel_that_is_hidden_from_the_list_is_a_fault() {
    let (discord, studio) = start();
    studio.update("11 10:00", 0);
    discord.state().hidden = vec!["11"];
    discord.state().omits_hidden = true;
    assert_has(&studio.update("11 11:00", 3), &["may not see client"]);
}
