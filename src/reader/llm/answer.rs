//! The JSON that the model answers in.

use serde_json::Value;

use super::ask::{Schema, find_json};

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
    pub fn find(text: &str) -> Option<Answer> {
        find_json(text, |value| value["entries"].is_array()).map(Answer)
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
            assert!(
                [format!("{field}: "), format!("{}: ", field.as_str().unwrap())]
                    .iter()
                    .any(|name| INSTRUCTIONS.contains(name)),
                "{field}"
            );
        }
    }
}
