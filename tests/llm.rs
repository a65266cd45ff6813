//! The language-model readers, against doubles of the services and one real server.

mod answers;
mod failures;
mod looks;
mod meaning;
mod passes;
mod protocols;
mod services;

use serde_json::{Value, json};

use crate::support::{
    Log, SETTINGS, Studio,
    double::{Answer, Asked, Double},
};

const KEY: &str = "Quartz-7-Lantern-42";

/// Labelled as a model that reads well would label it.
const WEEK: &str = "
    1 | 4 09:00 | client | mara | - | request to=jon item=sc040 due=6 | Could you send the plates for sc40 by Wednesday?
    2 | 4 09:10 | team   | tom  | - | blocker to=vera item=boat       | The boat is stuck until the horn is recorded.
    3 | 4 09:20 | team   | mara | - | -                               | lunch at one?
    4 | 4 15:00 | sound  | vera | - | delivery item=boat closes=2     | Horn recorded. [file: horn.wav]
    5 | 5 10:00 | client | mara | - | request to=jon repeats=1        | Any news on those plates?
    6 | 5 16:00 | client | jon  | 1 | delivery item=sc040 closes=1    | Here they are.";

/// The week's first messages, without their labels.
fn week(messages: usize) -> Log {
    Log(Log::parse(WEEK).unlabelled().0[..messages].to_vec())
}

fn settings(reader: &str) -> String {
    format!("{SETTINGS}reader: {{{reader}}}\n")
}

/// A studio that reads by this service. `more` is further keys of the reader, each after a comma.
fn studio(protocol: &str, service: &Double, more: &str) -> Studio {
    let reader = format!("type: {protocol}, base_url: '{}', model: big, key_env: MODEL_KEY{more}", service.url);
    let studio = Studio::with_settings(&settings(&reader));
    studio.set_env("MODEL_KEY", KEY);
    studio
}

/// What a request gives the model to read.
fn input(asked: &Asked) -> Value {
    let body = asked.json();
    serde_json::from_str(body["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap()).unwrap()
}

fn list<'v>(input: &'v Value, part: &str) -> &'v [Value] {
    input[part].as_array().map_or(&[], Vec::as_slice)
}

/// The requests to read messages, without those for a second look.
fn readings(service: &Double) -> Vec<Asked> {
    service.asked().into_iter().filter(|asked| input(asked)["messages"].is_array()).collect()
}

/// The texts that the model was asked to label, in every reading from this one on.
fn texts_asked(service: &Double, from: usize) -> Vec<String> {
    let inputs: Vec<Value> = readings(service)[from..].iter().map(input).collect();
    inputs.iter().flat_map(|input| list(input, "messages")).map(|m| m["text"].as_str().unwrap().to_owned()).collect()
}

/// The id in the input of the message or thread that starts with these words.
fn label(input: &Value, words: &str) -> Value {
    let mut all = ["threads", "extras", "earlier", "messages", "said"].into_iter().flat_map(|part| list(input, part));
    all.find(|one| one["text"].as_str().unwrap().starts_with(words)).map_or(Value::Null, |one| one["id"].clone())
}

/// Answers with the labels of [`WEEK`]. Its summary of a day is all that it has been told of the day.
fn good_answer(input: &Value) -> Value {
    let log = Log::parse(WEEK).0;
    let link = |id: &Value| {
        let key = id.as_str().and_then(|id| id.rsplit('/').next());
        log.iter().find(|said| said["id"].as_str() == key).map(|said| label(input, said["text"].as_str().unwrap()))
    };
    let entry = |message: &Value| {
        let mut entry = log.iter().find(|said| said["text"] == message["text"])?["labels"].clone();
        entry["closes"] = list(&entry, "closes").iter().filter_map(link).collect();
        entry["repeats"] = link(&entry["repeats"]).into();
        (entry["id"], entry["sure"]) = (message["id"].clone(), true.into());
        entry["summary"] = format!("{} wrote at {}", message["from"].as_str()?, message["at"].as_str()?).into();
        Some(entry)
    };
    let summary = |chat: &Value| {
        let new = list(input, "messages").iter().filter(|message| message["chat"] == chat["id"]).map(|m| &m["text"]);
        let told = [&chat["summary_so_far"]].into_iter().chain(list(chat, "noted_so_far")).chain(new);
        json!({"chat": chat["id"], "summary": told.filter_map(Value::as_str).collect::<Vec<_>>().join(" + ")})
    };
    json!({
        "entries": list(input, "messages").iter().filter_map(entry).collect::<Value>(),
        "summaries": list(input, "chats").iter().map(summary).collect::<Value>(),
        "alarms": list(input, "alarms").iter().map(|one| json!({"id": one["id"], "finding": "open"})).collect::<Value>(),
    })
}

/// A chat completion that cost 2,000 tokens.
fn completion(content: &str, finish_reason: &str) -> Answer {
    let message = json!({"role": "assistant", "content": content, "refusal": null});
    let choice = json!({"index": 0, "message": message, "finish_reason": finish_reason});
    let usage = json!({"prompt_tokens": 1700, "completion_tokens": 300, "total_tokens": 2000});
    Answer::json(200, json!({"object": "chat.completion", "choices": [choice], "usage": usage}))
}

fn good_completion(asked: &Asked) -> Answer {
    completion(&good_answer(&input(asked)).to_string(), "stop")
}

fn error(status: u16, code: &str, message: &str) -> Answer {
    Answer::json(status, json!({"error": {"message": message, "type": "invalid_request_error", "code": code}}))
}

/// Each entry's labels and its ID.
fn labels(studio: &Studio) -> Vec<Value> {
    let fields = ["id", "project", "kinds", "item", "due", "to", "closes", "repeats", "text", "sure"];
    studio.list(&["entries"]).iter().map(|entry| fields.iter().map(|field| entry[field].clone()).collect()).collect()
}

#[track_caller]
fn assert_week_is_read(studio: &Studio) {
    let given = Studio::new();
    given.import(&Log::parse(WEEK));
    assert_eq!(labels(studio), labels(&given));
    assert!(studio.list(&["entries"]).iter().all(|entry| entry["by"] == "llm"));
    assert_eq!(studio.files_with("took over"), [""; 0]);
}
