//! Asks the configured language model for text, within the day's cap on tokens. It knows nothing of chats.

mod budget;
mod command;
mod preset;
mod service;

use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::{
    config::{ReaderSettings, ReaderType},
    model::Date,
    source::secrets,
    vault::{Vault, cache::Cache},
};
use budget::Budget;
pub use preset::ROLE;
use service::Service;

/// With room for less of an answer than this, a question is not worth its cost.
const LEAST_ANSWER: u64 = 300;
/// How many opening braces are tried.
const MOST_STARTS: usize = 200;
/// The variable that is set for a command while it answers. If it is a coding agent, its hook then queues nothing.
pub const ASKING: &str = "DAYBOOK_ASKING";

/// A JSON Schema. A model writes fields in the order of its schema, which this type keeps and JSON's own does not.
pub type Schema = serde_yaml::Value;

/// The language model that the settings name.
pub struct Model {
    settings: ReaderSettings,
    folder: PathBuf,
    budget: Budget,
    cache: Cache,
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
    /// The service could not hold the model to the schema.
    OffSchema,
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

pub fn answer_room(context: usize) -> usize {
    context / 4
}

pub fn input_room(context: usize, instructions: &str) -> usize {
    context.saturating_sub(answer_room(context) + estimate_tokens(instructions) + 100)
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
        let (folder, cache) = (vault.root.clone(), Cache::new(vault));
        Model { settings: settings.clone(), folder, budget, cache, service: None, used: 0 }
    }

    /// `None` if the reader is no language model.
    pub fn configured(settings: &ReaderSettings, vault: &Vault, today: Date) -> Option<Model> {
        settings.is_model().then(|| Model::new(settings, vault, today))
    }

    /// The tokens that an answer may take, with the thinking before it.
    pub fn answer_room(&self) -> usize {
        answer_room(self.settings.context_tokens())
    }

    /// The tokens that are left for an input beside these instructions and the answer.
    pub fn input_room(&self, instructions: &str) -> usize {
        input_room(self.settings.context_tokens(), instructions)
    }

    /// The first JSON object in the answer that is a `T`, which should therefore have a field that it cannot do without.
    /// The same question is put to the same model only once. Nothing in the answer has been checked.
    pub fn ask_json<T: DeserializeOwned>(
        &mut self,
        instructions: &str,
        input: &str,
        schema: &Schema,
    ) -> Result<T, Failure> {
        let parse = |text: &str| T::deserialize(find_json(text, |value| T::deserialize(value).is_ok())?).ok();
        let key = json!(["llm question", self.identity(), instructions, input]).to_string();
        if let Some(answer) = self.cache.get(&key).and_then(|text| parse(&String::from_utf8_lossy(&text))) {
            return Ok(answer);
        }
        let longest_answer = self.answer_room();
        let text = self.ask(&Question { instructions, input, schema: Some(schema), longest_answer })?;
        let answer = parse(&text).ok_or_else(Failure::not_json)?;
        self.cache.put(&[(key, text.into_bytes())]);
        Ok(answer)
    }

    /// Tells this model's answers from another's. Moving it to another address changes nothing.
    pub fn identity(&self) -> String {
        let ReaderSettings { r#type, model, run, preset, .. } = &self.settings;
        json!([r#type.name(), model, preset.map_or(json!(run), |preset| json!(preset))]).to_string()
    }

    /// The tokens that its questions have cost so far.
    pub fn used(&self) -> u64 {
        self.used
    }

    pub fn ask(&mut self, question: &Question) -> Result<String, Failure> {
        match self.ask_once(question) {
            Err(failure) if failure.kind == FailureKind::OffSchema => self.ask_once(question),
            result => result,
        }
    }

    fn ask_once(&mut self, question: &Question) -> Result<String, Failure> {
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

    /// Asks without counting towards the cap, so that it writes nothing.
    pub fn try_out(&mut self, question: &Question) -> Result<String, Failure> {
        self.send(question)?.text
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

    pub fn not_json() -> Failure {
        Failure::new("the language model's answer is not the JSON that was asked for")
    }

    /// The cause and the detail, on one line, for the terminal alone.
    pub fn in_full(&self) -> String {
        match &self.detail {
            Some(detail) => format!("{} ({})", self.why, secrets::mask(&detail.replace(char::is_control, " "))),
            None => self.why.clone(),
        }
    }
}

/// The causes below the first may name this machine's paths, which have no place in a journal.
impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Failure {
        let causes: Vec<String> = error.chain().skip(1).map(ToString::to_string).collect();
        Failure { detail: (!causes.is_empty()).then(|| causes.join(": ")), ..Failure::new(error.to_string()) }
    }
}
