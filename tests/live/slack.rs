use serde_json::{Value, json};

use super::{
    fake::{Fake, slack::Slack},
    source, studio_with,
};
use crate::support::{Studio, assert_has, assert_lacks, line_with};

pub fn start() -> (Fake<Slack>, Studio) {
    let slack = Fake::start(Slack::new());
    let studio = studio_with(&[source("work", "slack", &slack.double.url)]);
    (slack, studio)
}

#[test]
fn a_message_is_in_the_journal_after_the_next_pass() {
    let (slack, studio) = start();
    slack.state().say("C1", "11 09:14", "#blocker <@U1> needs the plates")["user"] = "W9".into();
    studio.update("11 10:00", 0);
    let ts = slack.state().messages[0]["ts"].as_str().unwrap().to_owned();
    assert_eq!(studio.each_message("id"), [format!("slack:C1/{ts}")]);
    assert_has(line_with(&studio.section(11, 2), "**blocker**"), &["09:14", "Jon Reyes", "Mara Ilic needs the plates"]);
    assert_has(&studio.journal_of(11), &["read to 2026-05-11 10:00"]);
    assert!(slack.double.asked().iter().all(|asked| asked.method == "GET" && !asked.url.contains("mark")));
}

#[test]
fn a_late_first_reply_appears_once_on_its_own_day() {
    let (slack, studio) = start();
    slack.state().say("C1", "11 09:00", "how is scene 40?");
    studio.update("11 10:00", 0);
    studio.update("12 10:00", 0);
    slack.state().reply(0, "13 09:30", "#blocker no plates");
    studio.update("13 10:00", 0);
    studio.update("14 10:00", 0);
    assert_eq!(studio.each_message("text"), ["how is scene 40?", "#blocker no plates"]);
    assert_has(line_with(&studio.section(13, 2), "no plates"), &["09:30"]);
    assert_lacks(&(studio.section(11, 2) + &studio.section(14, 2)), &["no plates"]);
}

#[test]
fn a_thread_that_goes_on_is_followed_after_its_start_has_left_the_window() {
    let (slack, studio) = start();
    studio.edit("daybook.yaml", "type: slack", "type: slack, thread_days: 4");
    slack.state().say("C1", "4 09:00", "the grade");
    for day in [5, 8, 11, 14] {
        slack.state().reply(0, &format!("{day} 09:00"), &format!("note of the {day}th"));
        studio.update(&format!("{day} 10:00"), 0);
    }
    assert_eq!(studio.each_message("text").last().unwrap(), "note of the 14th");
    // The thread is deleted.
    slack.state().messages.clear();
    studio.update("15 10:00", 0);
}

#[test]
fn a_rate_limit_is_waited_out() {
    let (slack, studio) = start();
    (0..20).for_each(|n| _ = slack.state().say("C1", "11 09:00", &format!("take {n}")));
    let mut state = slack.state();
    (state.page, state.allowance, state.wait) = (15, 1, 1);
    drop(state);
    studio.update("11 10:00", 0);
    assert_eq!(studio.each_message("text").len(), 20);
    assert_eq!(slack.count("cursor=15"), 2);
}

#[test]
fn a_long_rate_limit_keeps_the_place_and_says_that_the_chat_is_not_caught_up() {
    let (slack, studio) = start();
    slack.state().say("C1", "8 09:00", "hello");
    studio.update("8 10:00", 0);
    let texts: Vec<String> = (0..40).map(|n| format!("take {n}")).collect();
    texts.iter().for_each(|text| _ = slack.state().say("C1", "11 09:00", text));
    (0..20).for_each(|n| slack.state().reply(0, "11 09:30", &format!("reply {n}")));
    slack.state().page = 15;

    // One page a pass, so that starting again from the top would never end.
    for (minute, stored) in [(1, 16), (2, 31), (3, 41), (4, 55)] {
        slack.state().allowance = 1;
        assert_has(&studio.update(&format!("11 10:0{minute}"), 3), &["work", "not caught up"]);
        assert_eq!(studio.each_message("text").len(), stored);
        assert_has(line_with(&studio.journal_of(11), "not caught up"), &["Not read since Fri 8 May 10:00", "client"]);
    }
    slack.state().allowance = usize::MAX;
    studio.update("11 10:05", 0);
    assert_eq!(studio.each_message("text")[1..41], texts);
    assert_has(&studio.section(11, 2), &["60 messages"]);
    assert_lacks(&studio.journal_of(11), &["Not read"]);
}

#[test]
fn edits_are_seen_in_the_channel_and_in_a_thread_even_back_to_the_first_text() {
    let (slack, studio) = start();
    slack.state().say("C1", "11 09:00", "#blocker no plates");
    slack.state().reply(0, "11 09:05", "#blocker no rig");
    studio.update("11 10:00", 0);
    for (hour, texts) in
        [(11, ["#blocker no sky", "#blocker no boat"]), (12, ["#blocker no plates", "#blocker no rig"])]
    {
        for (message, text) in slack.state().messages.iter_mut().zip(texts) {
            message["text"] = text.into();
            message["edited"] = json!({"ts": format!("{}.000000", super::seconds(&format!("11 {hour}:00")))});
        }
        studio.update(&format!("11 {hour}:30"), 0);
        assert_eq!(studio.each_message("text"), texts);
        assert_has(line_with(&studio.section(11, 2), &texts[1][9..]), &["edited"]);
    }
}

#[test]
fn an_export_and_then_the_source_double_nothing() {
    let (slack, studio) = start();
    slack.state().say("C1", "2026-03-02T09:00:00+01:00", "the grade");
    slack.state().reply(0, "4 09:00", "#blocker no plates");
    studio.export("export/users.json", json!(Slack::users()).to_string());
    studio.export("export/channels.json", json!(slack.state().channels).to_string());
    studio.export("export/client/2026-05-04.json", json!(slack.state().messages).to_string());
    studio.at("5 10:00").ok(&["import", "export"]);

    slack.state().reply(0, "6 09:00", "still none");
    studio.update("6 10:00", 0);
    assert_eq!(studio.each_message("text"), ["the grade", "#blocker no plates", "still none"]);
    assert_has(&studio.section(4, 2), &["1 message"]);
    assert_lacks(&studio.section(4, 2), &["edited"]);
}

#[test]
fn its_own_digest_is_no_news() {
    let (slack, studio) = start();
    let senders = [
        json!({"user": "UBOT", "bot_id": "B1"}),
        json!({"user": null, "subtype": "bot_message", "bot_id": "B2", "app_id": "A1"}),
    ];
    for sender in senders {
        let mut state = slack.state();
        let digest = state.say("C2", "11 08:30", "Problems: #blocker no plates");
        sender.as_object().unwrap().iter().for_each(|(key, value)| digest[key] = value.clone());
    }
    studio.update("11 10:00", 0);
    assert_eq!(studio.list(&["messages"]), Vec::<Value>::new());
}

#[test]
fn with_a_persons_token_what_they_type_is_read() {
    let (slack, studio) = start();
    slack.state().token = "xoxp-1";
    studio.set_env("TOKEN", "xoxp-1");
    slack.state().say("C2", "11 08:30", "the digest")["bot_id"] = "B1".into();
    slack.state().say("C2", "11 09:00", "typed");
    studio.update("11 10:00", 0);
    assert_eq!(studio.each_message("text"), ["typed"]);
}

#[test]
fn a_private_channel_is_named_once_and_read_only_when_listed() {
    let (slack, studio) = start();
    slack.state().channels.push(json!({"id": "G1", "name": "salaries", "is_member": true, "is_private": true}));
    slack.state().say("G1", "11 09:00", "a raise");
    assert_has(&studio.update("11 10:00", 0), &["private", "salaries"]);
    assert_eq!(studio.update("11 10:05", 0), "");
    assert_eq!(slack.count("channel=G1"), 0);
    assert_has(&studio.ends(0, &["doctor"]).out, &["salaries"]);
    studio.edit("daybook.yaml", "chats:\n", "chats:\n  - {id: salaries}\n");
    studio.update("11 10:10", 0);
    assert_eq!(studio.each_message("text"), ["a raise"]);
}

#[test]
fn a_sources_own_list_narrows_it_and_a_wrong_name_is_a_fault() {
    let (slack, studio) = start();
    studio.edit("daybook.yaml", "type: slack", "type: slack, chats: ['#team', taem]");
    slack.state().say("C1", "11 09:00", "left out");
    slack.state().say("C2", "11 09:00", "read");
    assert_has(&studio.update("11 10:00", 3), &["no chat called taem"]);
    assert_eq!(studio.each_message("text"), ["read"]);
}

#[test]
fn a_listed_channel_without_the_bot_is_named_and_the_others_are_read() {
    let (slack, studio) = start();
    slack.state().channels[0]["is_member"] = false.into();
    slack.state().channels.push(json!({"id": "C3", "name": "random", "is_member": false}));
    slack.state().say("C2", "11 09:00", "read");
    let mend = ["not in the channel client", "/invite @daybook"];
    let doctor = studio.at("11 10:00").ends(1, &["doctor"]).out;
    assert_has(line_with(&doctor, "fault"), &mend);
    assert_has(&doctor, &["it reads team"]);
    assert_lacks(&studio.update("11 10:00", 3), &["random"]);
    assert_has(&studio.journal_of(11), &["Not read yet", mend[0]]);
    assert_eq!(studio.each_message("text"), ["read"]);
}

#[test]
fn an_archived_channel_is_quiet_and_one_that_vanishes_is_not_read() {
    let (slack, studio) = start();
    slack.state().say("C1", "11 09:00", "wrapped");
    slack.state().say("C2", "11 09:00", "hello");
    studio.update("11 10:00", 0);
    slack.state().channels[0]["is_archived"] = true.into();
    slack.state().channels.pop();
    assert_has(&studio.update("12 10:00", 0), &["team", "no longer sees"]);
    let asked = slack.count("channel=C1");
    assert_eq!(studio.update("13 10:00", 0), "");
    assert_eq!(slack.count("channel=C1"), asked);
    assert_has(line_with(&studio.journal_of(13), "Not read"), &["Mon 11 May 10:00:** team;"]);
}

#[test]
fn doctor_names_a_missing_scope_and_a_revoked_token() {
    let (slack, studio) = start();
    let error =
        json!({"ok": false, "error": "missing_scope", "needed": "channels:history", "provided": "channels:read"});
    slack.state().error = Some(("conversations.history", error));
    assert_has(line_with(&studio.ends(1, &["doctor"]).out, "fault"), &["source work", "channels:history", "OAuth"]);
    slack.state().token = "another";
    assert_has(&studio.ends(1, &["doctor"]).out, &["token_revoked", "install the app again"]);
}

#[test]
fn the_manifest_asks_for_the_scopes_that_are_used() {
    let manifest: Value = serde_yaml::from_str(include_str!("../../docs/slack-app.yaml")).unwrap();
    let scopes = ["channels:history", "channels:read", "chat:write", "groups:history", "groups:read", "users:read"];
    assert_eq!(manifest["oauth_config"]["scopes"]["bot"], json!(scopes));
}

#[test]
fn a_message_or_a_reply_that_is_gone_was_deleted() {
    let (slack, studio) = start();
    slack.state().say("C1", "4 09:00", "morning");
    slack.state().say("C1", "5 09:00", "#blocker my salary slip is late");
    slack.state().reply(0, "11 09:30", "#blocker and my bonus");
    studio.update("11 10:00", 0);
    slack.state().messages.truncate(1);
    slack.state().messages[0]["latest_reply"] = Value::Null;
    slack.state().messages[0]["reply_count"] = Value::Null;
    studio.update("11 11:00", 0);
    assert_eq!(studio.each_message("text"), ["morning", "", ""]);
    assert_eq!(
        studio.files_with("salary").iter().filter(|path| path.starts_with("memory/")).collect::<Vec<_>>(),
        [""; 0]
    );
    assert_lacks(&(studio.journal_of(5) + &studio.journal_of(11)), &["salary", "bonus"]);
}

#[test]
fn what_a_workspace_no_longer_keeps_was_not_deleted() {
    let (slack, studio) = start();
    slack.state().say("C1", "4 09:00", "old");
    slack.state().say("C1", "10 09:00", "new");
    studio.update("11 10:00", 0);
    slack.state().messages.remove(0);
    studio.update("11 11:00", 0);
    assert_eq!(studio.each_message("text"), ["old", "new"]);
}
