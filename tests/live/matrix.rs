//! What a real homeserver cannot be made to do on demand. The rest is in `synapse`.

use serde_json::{Value, json};

use super::{
    fake::{Fake, Query, Service},
    seconds, source, studio_with,
};
use crate::support::{
    assert_has,
    double::{Answer, Asked},
};

/// One room, two events a page. A token is a count of events.
#[derive(Default)]
struct Homeserver {
    events: Vec<Value>,
    /// Going forwards from here gets a 429.
    limited_at: Option<usize>,
}

impl Homeserver {
    fn say(&mut self, sender: &str, at: &str, content: Value) {
        let (id, at) = (format!("${}", self.events.len()), seconds(at) * 1000);
        self.events.push(json!({"event_id": id, "type": "m.room.message", "sender": sender, "origin_server_ts": at, "content": content}));
    }
}

impl Service for Homeserver {
    fn answer(&mut self, path: &str, query: &Query, _: &Asked) -> Answer {
        let (from, all) = (query.get("from").map(|from| from.parse::<usize>().unwrap()), self.events.len());
        let body = match path.strip_prefix("/_matrix/client/v3/").unwrap() {
            "joined_rooms" => json!({"joined_rooms": ["!r"]}),
            "rooms/%21r/state" => json!([{"type": "m.room.name", "content": {"name": "client"}}]),
            _ if query["dir"] == "b" => {
                let (from, to) = (from.unwrap_or(all), from.unwrap_or(all).saturating_sub(2));
                let chunk: Vec<_> =
                    self.events[to..from].iter().rev().filter(|event| event["sender"] != "@unseen:a").collect();
                json!({"chunk": chunk, "end": (to > 0).then(|| to.to_string())})
            }
            _ if from.is_some() && from == self.limited_at => {
                return Answer::json(429, json!({"errcode": "M_LIMIT_EXCEEDED", "retry_after_ms": 3_600_000}));
            }
            _ => {
                let (from, to) = (from.unwrap_or(0), all.min(from.unwrap_or(0) + 2));
                // What the account may not see leaves a page empty, which is not the end.
                let chunk: Vec<_> =
                    self.events[from..to].iter().filter(|event| event["sender"] != "@unseen:a").collect();
                json!({"chunk": chunk, "end": (to > from).then(|| to.to_string())})
            }
        };
        Answer::json(200, body)
    }
}

fn edit(original: &str, text: &str) -> Value {
    json!({"m.new_content": {"body": text}, "m.relates_to": {"rel_type": "m.replace", "event_id": original}})
}

#[test]
fn a_room_is_read_from_a_month_back_through_empty_pages_and_a_rate_limit() {
    let server = Fake::start(Homeserver { limited_at: Some(10), ..Homeserver::default() });
    let studio = studio_with(&[source("home", "matrix", &server.double.url)]);
    let mut state = server.state();
    (0..6).for_each(|_| state.say("@jon:a", "2026-01-05T09:00:00Z", json!({"body": "long ago"})));
    (0..2).for_each(|_| state.say("@unseen:a", "11 08:00", json!({"body": "hidden"})));
    state.say("@jon:a", "11 09:00", json!({"body": "first"}));
    state.say("@jon:a", "11 09:01", json!({"body": "#blocker the digest", "daybook.digest": true}));
    state.say("@jon:a", "11 09:02", edit("$8", "edited"));
    state.say("@tom:a", "11 09:03", edit("$8", "not his to edit"));
    drop(state);

    assert_has(&studio.update("11 10:00", 3), &["not caught up"]);
    assert_eq!(studio.each_message("text"), ["first"]);
    server.state().limited_at = None;
    studio.update("11 10:05", 0);
    assert_eq!(studio.each_message("text"), ["edited"]);
    assert_eq!(studio.each_message("id"), ["matrix:!r/$8"]);
}

#[test]
fn an_edit_that_is_undone_within_a_second_leaves_the_first_text() {
    let server = Fake::start(Homeserver::default());
    let studio = studio_with(&[source("home", "matrix", &server.double.url)]);
    server.state().say("@jon:a", "11 09:00", json!({"body": "first"}));
    for text in ["second", "first"] {
        server.state().say("@jon:a", "11 09:00", edit("$0", text));
        studio.update("11 10:00", 0);
        assert_eq!(studio.each_message("text"), [text]);
    }
}

#[test]
fn an_event_that_arrives_late_behind_the_place_is_read() {
    let server = Fake::start(Homeserver::default());
    let studio = studio_with(&[source("home", "matrix", &server.double.url)]);
    server.state().say("@unseen:a", "11 08:00", json!({}));
    server.state().say("@jon:a", "11 09:00", json!({"body": "on time"}));
    studio.update("11 10:00", 0);
    server.state().events[0]["sender"] = "@ada:b".into();
    server.state().events[0]["content"] = json!({"body": "late"});
    studio.update("11 11:00", 0);
    assert_eq!(studio.each_message("text"), ["late", "on time"]);
}
