//! `setup`, `ask`, and the prose that a language model writes.

mod ask;
mod prose;
#[cfg(unix)]
mod setup;

use serde_json::{Value, json};

use crate::support::{
    Log, SETTINGS, Studio,
    double::{Answer, Double},
};

/// It ends on Friday 15 May.
const CHAT: &str = "
    1 | 4 09:00 | client | jon | - | request item=boat to=mara | We would like a fishing boat, red, a little rusty
    2 | 4 09:10 | client | jon | - | deadline item=sc040 due=13 | Scene 040 has to be with us on the 13th
    3 | 5 10:00 | client | mara | - | request to=jon title=artwork | Could you send the label artwork?
    4 | 6 11:00 | client | mara | - | delivery item=boat closes=1 | Here is the boat [file: boat_v1.glb]
    5 | 7 12:00 | client | jon | - | approval item=boat | The boat is perfect, go ahead
    6 | 7 13:00 | team | tom | - | blocker item=sc040 to=jon | Jon is hopeless, I cannot light the soup without his zebra file
    7 | 8 09:00 | client | jon | - | scope title=cutdown | Could we also have a cutdown?
    8 | 8 10:00 | client | mara | 7 | scope state=quoted amount=€1,200 | The cutdown would be €1,200
    9 | 8 11:00 | client | jon | 8 | approval state=approved closes=7 | €1,200 is fine, do it
    10 | 11 09:00 | client | mara | - | commitment item=sc050 due=20 | You will have scene 050 by next Wednesday
    11 | 11 10:00 | sound | mara | - | request to=vera | Could you send the music sketch?
    12 | 12 10:00 | floor | tom | - | - | The parking code is now painted on the gate
    13 | 15 17:00 | client | mara | - | - | Have a good weekend
    14 | 15 17:00 | team | tom | - | - | See you on Monday
    15 | 15 17:00 | sound | mara | - | - | Bye for now";

/// With no language model.
fn studio() -> Studio {
    let studio = Studio::new();
    studio.at("15 19:00").import(&Log::parse(CHAT));
    studio
}

/// A service that answers each prompt with the JSON that `reply` gives, and with an error for `null`.
fn model(mut reply: impl FnMut(&str) -> Value + Send + 'static) -> Double {
    Double::start(move |asked| match asked.method.as_str() {
        "GET" => Answer::json(200, json!({"data": [{"id": "nomic-embed-text"}, {"id": "big:cloud"}, {"id": "small"}]})),
        _ => match reply(&prompt(&asked.json())) {
            Value::Null => Answer::json(401, json!({"error": {"message": "no"}})),
            answer => {
                let choice = json!({"message": {"content": answer.to_string()}, "finish_reason": "stop"});
                Answer::json(200, json!({"choices": [choice]}))
            }
        },
    })
}

fn studio_with(model: &Double) -> Studio {
    let studio = studio();
    studio
        .write("daybook.yaml", format!("{SETTINGS}reader: {{type: openai, model: m, base_url: \"{}\"}}\n", model.url));
    studio
}

fn prompt(body: &Value) -> String {
    body["messages"].as_array().into_iter().flatten().filter_map(|message| message["content"].as_str()).collect()
}

/// Those that have these words.
fn prompts(model: &Double, words: &str) -> Vec<String> {
    model.asked().iter().map(|asked| prompt(&asked.json())).filter(|prompt| prompt.contains(words)).collect()
}

/// The number of the last numbered line with these words, or 0.
fn line(prompt: &str, words: &str) -> usize {
    let mut numbered = prompt.lines().filter_map(|line| line.strip_prefix('[')?.split_once("] "));
    numbered.rfind(|(_, text)| text.contains(words)).map_or(0, |(number, _)| number.parse().unwrap())
}

/// A sentence that cites the line with these words.
fn sentence(prompt: &str, words: &str, text: &str) -> Value {
    json!({"sources": [line(prompt, words)], "text": text})
}
