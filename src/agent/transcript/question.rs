//! What daybook asks a language model about a conversation.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{model::words::shorten, reader::llm};

pub const INSTRUCTIONS: &str = include_str!("instructions.txt");

/// What has been asked about one conversation.
#[derive(Default, Serialize, Deserialize)]
pub struct Asked {
    /// The most that it can have cost.
    pub dollars: f64,
    /// The digest of the model and the prose, and the answer to them.
    pub last: Option<(String, Value)>,
}

/// A reader that is itself a coding agent leaves a transcript of each question. This tells one by its first prompt.
pub fn is_daybooks_question(opening: &str) -> bool {
    let start = |text: &str| shorten(text, 60);
    [INSTRUCTIONS, llm::INSTRUCTIONS, llm::ask::ROLE]
        .iter()
        .any(|ours| opening.contains(start(ours).trim_end_matches('…')))
}
