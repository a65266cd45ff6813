//! The JSON that the model answers in, and how to find it in what a model really prints.

use serde_json::Value;

use super::ask::Schema;

/// How many opening braces are tried.
const MOST_STARTS: usize = 200;

/// Nothing in it has been checked.
pub struct Answer(Value);

/// The lists are bounded, or a small model would go round in them until it is cut off.
pub fn schema(messages: usize, chats: usize) -> Schema {
    let mut schema: Schema = serde_yaml::from_str(include_str!("schema.yaml")).expect("it is fixed and valid");
    schema["properties"]["entries"]["maxItems"] = messages.into();
    schema["properties"]["summaries"]["maxItems"] = chats.into();
    schema
}

impl Answer {
    /// A model that is held to no schema may think aloud first, and put words or a code fence around its answer.
    pub fn find(text: &str) -> Option<Answer> {
        let thought = text.split_once("</think>").filter(|_| !text.trim_start().starts_with('{'));
        let text = thought.map_or(text, |(_, rest)| rest);
        let value_at =
            |start: usize| serde_json::Deserializer::from_str(&text[start..]).into_iter::<Value>().next()?.ok();
        let mut values = text.match_indices('{').take(MOST_STARTS).filter_map(|(start, _)| value_at(start));
        values.find(|value| value["entries"].is_array()).map(Answer)
    }

    pub fn entry(&self, label: &str) -> Option<&Value> {
        self.0["entries"].as_array()?.iter().find(|entry| entry["id"] == label)
    }

    pub fn summary(&self, chat: &str) -> Option<&str> {
        self.0["summaries"].as_array()?.iter().find(|summary| summary["chat"] == chat)?["summary"].as_str()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{model::Kind, reader::llm::prompt::INSTRUCTIONS};

    #[test]
    fn the_answer_is_found_among_other_words() {
        let answer = r#"{"entries": [{"id": "m1", "quote": "a } and </think>"}]}"#;
        for text in [
            answer.to_owned(),
            format!(
                "<think>Perhaps {{\"entries\": []}}?</think>\nHere {{it}} is:\n```json\n{answer}\n```\nAnything else?"
            ),
        ] {
            assert!(Answer::find(&text).is_some_and(|answer| answer.entry("m1").is_some()), "{text}");
        }
    }

    #[test]
    fn an_echo_or_a_stump_is_no_answer() {
        let echo = format!("{INSTRUCTIONS}{}", json!({"messages": [{"text": r#"{"entries": []}"#}]}));
        for text in ["", "{}", r#"{"entries": [{"id": "m1"}, {"id""#, r#"{"entries": null}"#, &echo] {
            assert!(Answer::find(text).is_none(), "{text}");
        }
    }

    #[test]
    fn the_instructions_explain_every_kind_and_field() {
        assert!(Kind::ALL.iter().all(|kind| INSTRUCTIONS.contains(&format!("\n- {}: ", kind.name()))));
        let entry = &json!(schema(1, 1))["properties"]["entries"]["items"];
        assert_eq!(entry["properties"]["kinds"]["items"]["enum"], json!(Kind::ALL));
        for field in entry["required"].as_array().unwrap() {
            assert!(INSTRUCTIONS.contains(&format!("{field}: ")), "{field}");
        }
    }
}
