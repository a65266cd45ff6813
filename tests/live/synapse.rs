//! Against the Synapse that `DAYBOOK_TEST_MATRIX` names. Each test registers its own users.

use std::cell::Cell;

use reqwest::Method;
use serde_json::{Value, json};

use super::{source, studio_with};
use crate::support::provided;
use crate::support::{Studio, assert_has, assert_lacks, line_with};

struct User {
    server: String,
    id: String,
    token: String,
    sent: Cell<u32>,
}

impl User {
    fn register(server: &str) -> User {
        let mut user = User { server: server.to_owned(), id: String::new(), token: String::new(), sent: Cell::new(0) };
        let made =
            user.call(Method::POST, "register", json!({"password": "secret", "auth": {"type": "m.login.dummy"}}));
        (user.id, user.token) = (text(&made["user_id"]), text(&made["access_token"]));
        user
    }

    #[track_caller]
    fn call(&self, method: Method, path: &str, body: Value) -> Value {
        #[expect(deprecated, reason = "it is the provider that daybook is built with")]
        let provider = rustls::crypto::ring::default_provider();
        _ = provider.install_default();
        let client = reqwest::blocking::Client::builder().no_proxy().timeout(None).build().unwrap();
        let request = client.request(method, format!("{}/_matrix/client/v3/{path}", self.server)).json(&body);
        let answer: Value = if self.token.is_empty() { request } else { request.bearer_auth(&self.token) }
            .send()
            .unwrap()
            .json()
            .unwrap();
        assert!(answer["errcode"].is_null(), "{path}: {answer}");
        answer
    }

    /// Returns the event's ID.
    fn put(&self, room: &str, what: &str, content: Value) -> String {
        self.sent.set(self.sent.get() + 1);
        text(&self.call(Method::PUT, &format!("rooms/{room}/{what}/{}", self.sent.get()), content)["event_id"])
    }

    fn send(&self, room: &str, body: &str, mut more: Value) -> String {
        (more["msgtype"], more["body"]) = (more["msgtype"].as_str().unwrap_or("m.text").into(), body.into());
        self.put(room, "send/m.room.message", more)
    }

    fn invite_to(&self, name: &str, guest: &User) -> String {
        text(&self.call(Method::POST, "createRoom", json!({"name": name, "invite": [guest.id]}))["room_id"])
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

/// Jon, the account that daybook reads with, their room `client`, and the studio.
fn start() -> Option<(User, User, String, Studio)> {
    let server = provided("DAYBOOK_TEST_MATRIX")?;
    let (jon, bot) = (User::register(&server), User::register(&server));
    jon.call(Method::PUT, &format!("profile/{}/displayname", jon.id), json!({"displayname": "Jon Reyes"}));
    let room = jon.invite_to("client", &bot);
    bot.call(Method::POST, &format!("rooms/{room}/join"), json!({}));
    let studio = studio_with(&[source("home", "matrix", &server)]);
    studio.set_env("TOKEN", &bot.token);
    Some((jon, bot, room, studio))
}

/// The server dates events by the real clock.
fn update(studio: &Studio, status: i32) -> String {
    studio.update(&chrono::Utc::now().to_rfc3339(), status)
}

/// The line of the only entry, in its journal.
fn journal_line(studio: &Studio) -> String {
    let day = text(&studio.list(&["entries"])[0]["at"])[..10].to_owned();
    line_with(&studio.read(&format!("memory/{day}.md")), "**blocker**").to_owned()
}

#[test]
fn a_message_is_in_the_journal_after_the_next_pass() {
    let Some((jon, bot, room, studio)) = start() else { return };
    update(&studio, 0);
    let first = jon.send(&room, "#blocker no plates", json!({}));
    update(&studio, 0);
    assert_has(&journal_line(&studio), &["Jon Reyes", "no plates", "https://matrix.to/"]);

    let in_thread = json!({"rel_type": "m.thread", "event_id": first, "m.in_reply_to": {"event_id": first}});
    jon.send(&room, "> <@jon> #blocker no plates\n\nstill so", json!({"m.relates_to": in_thread}));
    jon.send(&room, "sc040_v2.mov", json!({"msgtype": "m.video", "url": "mxc://localhost/1"}));
    bot.send(&room, "#blocker from the digest", json!({"daybook.digest": true}));
    bot.send(&room, "typed from the same account", json!({}));
    update(&studio, 0);
    update(&studio, 0);
    assert_eq!(studio.each_message("text"), ["#blocker no plates", "still so", "", "typed from the same account"]);
    assert_eq!(studio.each_message("reply_to")[1], format!("matrix:{room}/{first}"));
    assert_eq!(studio.each_message("files")[2], r#"["sc040_v2.mov"]"#);
    assert_lacks(
        &jon.call(Method::GET, "sync", json!({}))["rooms"]["join"][&room]["ephemeral"].to_string(),
        &[&bot.id],
    );
    assert_eq!(studio.files_with(&bot.token), Vec::<String>::new());
}

#[test]
fn an_edit_its_withdrawal_and_a_redaction_each_reach_the_journal() {
    let Some((jon, _, room, studio)) = start() else { return };
    let first = jon.send(&room, "#blocker no plates", json!({}));
    update(&studio, 0);
    let new_content = json!({"msgtype": "m.text", "body": "#blocker no rig"});
    let relation = json!({"rel_type": "m.replace", "event_id": first});
    let edit = jon.send(&room, "* no rig", json!({"m.new_content": new_content, "m.relates_to": relation}));
    update(&studio, 0);
    assert_has(&journal_line(&studio), &["no rig", "edited"]);
    jon.put(&room, &format!("redact/{edit}"), json!({}));
    update(&studio, 0);
    assert_has(&journal_line(&studio), &["no plates"]);
    jon.put(&room, &format!("redact/{first}"), json!({}));
    update(&studio, 0);
    assert_eq!(studio.each_message("text"), [""]);
    assert_eq!(studio.list(&["open"]), Vec::<Value>::new());
}

#[test]
fn an_invitation_an_encrypted_room_and_a_revoked_token_are_named() {
    let Some((jon, bot, room, studio)) = start() else { return };
    jon.invite_to("sound", &bot);
    assert_has(&studio.ends(0, &["doctor"]).out, &["it reads client", "invited to sound"]);
    jon.call(
        Method::PUT,
        &format!("rooms/{room}/state/m.room.encryption/"),
        json!({"algorithm": "m.megolm.v1.aes-sha2"}),
    );
    assert_has(&update(&studio, 3), &["client is end-to-end encrypted"]);
    assert_has(line_with(&studio.ends(1, &["doctor"]).out, "fault"), &["encrypted", "without encryption"]);
    bot.call(Method::POST, "logout", json!({}));
    assert_has(&update(&studio, 3), &["refuses the token"]);
}

#[test]
fn a_poll_is_read_and_a_reaction_answers_until_it_is_taken_back() {
    let Some((jon, bot, room, studio)) = start() else { return };
    let label = |text: &str| json!({"org.matrix.msc1767.text": text});
    let poll = json!({"org.matrix.msc3381.poll.start": {"question": label("Grade?"), "answers": [label("warm")]}});
    jon.put(&room, "send/org.matrix.msc3381.poll.start", poll);
    let asked = bot.send(&room, "#request @Jon Reyes is it 25 fps?", json!({}));
    let tick = json!({"m.relates_to": {"rel_type": "m.annotation", "event_id": asked, "key": "👍️"}});
    let tick = jon.put(&room, "send/m.reaction", tick);
    let open = || {
        update(&studio, 0);
        studio.list(&["open"]).into_iter().filter(|thread| thread["id"].as_str().unwrap().ends_with(&asked)).count()
    };
    assert_eq!((open(), open()), (0, 0));
    assert_eq!(studio.each_message("text")[0], "Grade?\n- warm");
    jon.put(&room, &format!("redact/{tick}"), json!({}));
    assert_eq!(open(), 1);
}

#[test]
fn an_upgraded_room_is_named_and_then_followed() {
    let Some((jon, bot, room, studio)) = start() else { return };
    studio.edit("daybook.yaml", "type: matrix", &format!("type: matrix, chats: [\"{room}\"]"));
    update(&studio, 0);
    let new = text(
        &jon.call(Method::POST, &format!("rooms/{room}/upgrade"), json!({"new_version": "11"}))["replacement_room"],
    );
    assert_has(&update(&studio, 3), &["client was replaced", &new]);
    jon.call(Method::POST, &format!("rooms/{new}/invite"), json!({"user_id": bot.id}));
    bot.call(Method::POST, &format!("rooms/{new}/join"), json!({}));
    jon.send(&new, "#blocker no plates", json!({}));
    assert_eq!(update(&studio, 0), "");
    assert_eq!(studio.list(&["entries"])[0]["project"], "harbor");
}
