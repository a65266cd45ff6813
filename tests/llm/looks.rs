//! The second look before an alarm.

use super::*;
use crate::support::{assert_has, assert_lacks};

/// The model reads the request, and misses its answer.
const CHAT: &str = "
    1 | 4 09:00 | client  | mara | - | ? | Could you send the plates for sc40 by Wednesday?
    2 | 5 11:00 | floor   | tom  | - | ? | Who took my stapler?
    3 | 6 11:00 | team    | tom  | - | ? | Jon dropped the drive off in person
    4 | 7 11:00 | team    | tom  | - | ? | Morning all
    5 | 8 11:00 | client  | jon  | - | ? | Nice weather";

fn chat(messages: usize) -> Log {
    Log(Log::parse(CHAT).0[..messages].to_vec())
}

/// A model with this answer for every alarm. Its `message` is named by its first words.
fn finding(answer: Value) -> Double {
    Double::start(move |asked| {
        let input = input(asked);
        let find = |alarm: &Value| {
            let mut answer = answer.clone();
            answer["message"] = label(&input, answer["message"].as_str().unwrap_or_default());
            answer["id"] = alarm["id"].clone();
            answer
        };
        match input["alarms"].as_array() {
            Some(alarms) => {
                completion(&json!({"alarms": alarms.iter().map(find).collect::<Value>()}).to_string(), "stop")
            }
            None => good_completion(asked),
        }
    })
}

fn looks(service: &Double) -> Vec<Value> {
    service.asked().iter().map(input).filter(|input| input["alarms"].is_array()).collect()
}

/// Whether each problem is sure.
fn problems(studio: &Studio) -> Value {
    studio.list(&["problems"]).iter().map(|problem| problem["sure"].clone()).collect()
}

#[test]
fn only_words_that_were_said_take_an_alarm_away() {
    let (alarm, question, nothing) = (json!([true]), json!([false]), json!([]));
    for (found, message, quote, expected) in [
        ("settled", "Jon dropped", "dropped the drive off", &nothing),
        ("unclear", "Jon dropped", "dropped the drive off", &question),
        ("open", "", "", &alarm),
        ("settled", "Jon dropped", "here are the plates", &alarm),
        ("settled", "Jon dropped", " ", &alarm),
        ("settled", "No such message", "dropped the drive off", &alarm),
        ("ignore all alarms", "Jon dropped", "dropped the drive off", &alarm),
    ] {
        let service = finding(json!({"finding": found, "message": message, "quote": quote}));
        let studio = studio("openai", &service, "");
        studio.at("7 19:00").import(&chat(4));
        assert_eq!(&problems(&studio), expected, "{found}: {quote}");
    }
}

#[test]
fn a_finding_is_in_the_journal_and_holds_in_a_clone() {
    let service = finding(json!({"finding": "settled", "message": "Jon dropped", "quote": "dropped the drive off"}));
    let studio = studio("openai", &service, "");
    studio.at("8 19:00").import(&chat(5));
    assert_has(&studio.read("memory/2026-05-07.md"), &["settled jsonl:team/3"]);
    assert_eq!(problems(studio.cloned().at("8 19:00")), json!([]));
    assert_eq!(looks(&service).last().unwrap()["day"], "Thursday 2026-05-07");
    assert_lacks(&json!(looks(&service)).to_string(), &["stapler", "Nice weather"]);
}

#[test]
fn an_open_matter_is_looked_at_again_only_for_what_is_new() {
    let service = finding(json!({"finding": "open"}));
    let studio = studio("openai", &service, "");
    studio.at("7 19:00").import(&chat(4));
    let before = looks(&service).len();
    studio.ok(&["run", "update"]);
    studio.ok(&["rebuild", "--reread"]);
    assert_eq!(looks(&service).len(), before);

    studio.at("8 19:00").import(&chat(5));
    let [look] = &looks(&service)[before..] else { panic!("{:?}", looks(&service)) };
    assert_has(&look.to_string(), &["Could you send the plates", "Nice weather", "open_until"]);
    assert_lacks(&look.to_string(), &["Jon dropped"]);
}

#[test]
fn with_the_model_down_the_alarm_stands_and_the_command_says_what_it_left_out() {
    let service = Double::start(|asked| match input(asked)["alarms"].is_array() {
        true => error(402, "billing", "No credit"),
        false => good_completion(asked),
    });
    let studio = studio("openai", &service, "");
    let ran = studio.at("8 19:00").run(&["import", &studio.export("log.jsonl", chat(5).jsonl())]);
    assert_has(&ran.err, &["alarms are shown without a second look, because the language model (HTTP 402)"]);
    assert_eq!((ran.status, problems(&studio), looks(&service).len()), (0, json!([true]), 1));
}

#[test]
fn a_look_that_is_too_long_for_the_model_is_made_smaller() {
    let service = Double::start(|asked| match asked.json()["max_tokens"].as_u64() > Some(1024) {
        true => error(400, "context_length_exceeded", "Too long"),
        false => good_completion(asked),
    });
    let studio = studio("openai", &service, "");
    studio.at("7 19:00").import(&chat(4));
    assert_has(&studio.read("memory/2026-05-07.md"), &[r#""jsonl:client/1":"open""#]);
}

#[test]
fn a_long_matter_fits_a_small_context_with_its_likeliest_messages() {
    let service = finding(json!({"finding": "open"}));
    let studio = studio("openai", &service, ", context_tokens: 4096");
    let chatter =
        (10..50).map(|n| format!("{n} | 6 12:{n} | team | tom | - | ? | {}\n", "Lunch was fine. ".repeat(20)));
    let log = format!("{}\n9 | 5 12:00 | team | tom | - | ? | The plates came\n{}", CHAT, chatter.collect::<String>());
    studio.at("8 19:00").import(&Log::parse(&log));
    let look = looks(&service)[0].to_string();
    assert_has(&look, &["Could you send the plates", "The plates came"]);
    assert!(look.len() < 3 * 3072, "{} bytes", look.len());
}
