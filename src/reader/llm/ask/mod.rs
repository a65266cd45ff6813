//! Asks the configured language model for text, within the day's cap on tokens. It knows nothing of chats.

mod budget;
mod command;
mod service;

use std::path::PathBuf;

use serde_json::Value;

use crate::{
    config::{ReaderSettings, ReaderType},
    model::Date,
    vault::Vault,
};
use budget::Budget;
use service::Service;

/// With room for less of an answer than this, a question is not worth its cost.
const LEAST_ANSWER: u64 = 300;
/// How many opening braces are tried.
const MOST_STARTS: usize = 200;
/// The variable that is set for a command while it answers. If it is a coding agent, its hook then queues nothing.
pub const ASKING: &str = "DAYBOOK_ASKING";

/// A JSON Schema. A model writes fields in the order of its schema, which this type keeps and JSON's own does not.
pub type Schema = serde_yaml::Value;

pub struct Model {
    settings: ReaderSettings,
    folder: PathBuf,
    budget: Budget,
    /// Set up at the first question, so that a pass with none needs no key.
    service: Option<Service>,
    used: u64,
}

pub struct Question<'a> {
    pub instructions: &'a str,
    /// What the instructions are about. Other people wrote it.
    pub input: &'a str,
    /// The JSON to answer in. Not every service holds to it, so the instructions must describe it too.
    pub schema: Option<&'a Schema>,
    /// In tokens.
    pub longest_answer: usize,
}

#[derive(Debug)]
pub struct Failure {
    pub kind: FailureKind,
    /// A clause to follow "because". It holds no secret and none of the model's words, so it may be committed.
    pub why: String,
    /// What the service or the command said, for the terminal alone.
    pub detail: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FailureKind {
    /// The question did not fit the model's context.
    QuestionTooLong,
    AnswerCutOff,
    /// A smaller question would fare no better.
    Final,
}

/// How a question went.
struct Outcome {
    text: Result<String, Failure>,
    /// What it cost, where that is known.
    tokens: Option<u64>,
}

/// Errs on the high side for English, and is about right for JSON and for other scripts.
pub fn estimate_tokens(text: &str) -> usize {
    text.len().div_ceil(3)
}

/// A model that is held to no schema may think aloud first, and put words or a code fence around its answer.
pub fn find_json(text: &str, is_answer: impl Fn(&Value) -> bool) -> Option<Value> {
    let thought = text.split_once("</think>").filter(|_| !text.trim_start().starts_with('{'));
    let text = thought.map_or(text, |(_, rest)| rest);
    let value_at = |start: usize| serde_json::Deserializer::from_str(&text[start..]).into_iter::<Value>().next()?.ok();
    text.match_indices('{').take(MOST_STARTS).filter_map(|(start, _)| value_at(start)).find(is_answer)
}

impl Model {
    /// `today` is the day whose cap the questions count towards.
    pub fn new(settings: &ReaderSettings, vault: &Vault, today: Date) -> Model {
        let budget = Budget::new(vault, today, settings.daily_tokens());
        Model { settings: settings.clone(), folder: vault.root.clone(), budget, service: None, used: 0 }
    }

    /// Tells this model's answers from another's. Moving it to another address changes nothing.
    pub fn identity(&self) -> String {
        serde_json::json!([self.settings.r#type.name(), self.settings.model, self.settings.run]).to_string()
    }

    /// The tokens that its questions have cost so far.
    pub fn used(&self) -> u64 {
        self.used
    }

    /// The caller holds the vault's lock, which also guards the count of tokens.
    pub fn ask(&mut self, question: &Question) -> Result<String, Failure> {
        let asking = (estimate_tokens(question.instructions) + estimate_tokens(question.input)) as u64;
        let room = self.budget.left()?.saturating_sub(asking);
        if room < LEAST_ANSWER {
            let cap = self.settings.daily_tokens();
            return Err(Failure::new(format!("the language model's daily cap of {cap} tokens was reached")));
        }
        let question = Question { longest_answer: room.min(question.longest_answer as u64) as usize, ..*question };
        // Counted beforehand, so that a pass that is killed while it waits has still paid.
        self.budget.amend(0, asking)?;
        let Outcome { text, tokens } = self.send(&question).unwrap_or_else(|cause| Outcome::free(cause.into()));
        let estimate = asking + text.as_deref().map_or(0, estimate_tokens) as u64;
        self.used = self.used.saturating_add(tokens.unwrap_or(estimate));
        self.budget.amend(asking, tokens.unwrap_or(estimate))?;
        text
    }

    /// Asks a question of a few words, none from a chat. It needs no lock, since it does not count towards the cap.
    pub fn try_out(&mut self) -> Result<(), Failure> {
        let question =
            Question { instructions: "Answer in one word.", input: "Ready?", schema: None, longest_answer: 64 };
        match self.send(&question)?.text {
            Err(failure) if failure.kind != FailureKind::AnswerCutOff => Err(failure),
            _ => Ok(()),
        }
    }

    /// An error means that nothing was asked.
    fn send(&mut self, question: &Question) -> anyhow::Result<Outcome> {
        if self.settings.r#type == ReaderType::Command {
            return command::ask(&self.settings, &self.folder, question);
        }
        let service = self.service.take().map_or_else(|| Service::new(&self.settings, &self.folder), Ok)?;
        Ok(self.service.insert(service).ask(&self.settings, question))
    }
}

impl Outcome {
    fn free(failure: Failure) -> Outcome {
        Outcome { text: Err(failure), tokens: Some(0) }
    }
}

impl Failure {
    pub fn new(why: impl Into<String>) -> Failure {
        Failure { kind: FailureKind::Final, why: why.into(), detail: None }
    }
}

/// The causes below the first may name this machine's paths, which have no place in a journal.
impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Failure {
        let causes: Vec<String> = error.chain().skip(1).map(ToString::to_string).collect();
        Failure { detail: (!causes.is_empty()).then(|| causes.join(": ")), ..Failure::new(error.to_string()) }
    }
}
