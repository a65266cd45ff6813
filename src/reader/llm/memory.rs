//! What the model has already said about each message and each chat's day.
//!
//! An answer is filed under its message, the model and the settings, and not under the question that it came from: that
//! depends on where a pass happened to begin.

use std::collections::{BTreeSet, HashMap};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{check::Claim, prompt, reach::Reach};
use crate::{
    config::Config,
    model::Id,
    reader::{ChatDay, MessageInContext, ReadContext},
    text,
};

pub struct Memory {
    model: String,
    /// Stands for the instructions, and for all that the model is told of the settings.
    briefing: String,
    rereads: bool,
    /// What this batch has added to the cache, which may be unable to keep it.
    fresh: HashMap<String, Vec<u8>>,
}

/// A claim, and the key of the threads and messages that could be known when it was made.
type Filed = (Claim, String);

impl Memory {
    pub fn new(model: String, config: &Config, rereads: bool) -> Memory {
        let briefing =
            digest(&json!([prompt::instructions(config.reader.context_tokens()), prompt::describe::settings(config)]));
        Memory { model, briefing, rereads, fresh: HashMap::new() }
    }

    pub fn start_batch(&mut self) {
        self.fresh.clear();
    }

    pub fn recall(&self, incoming: &MessageInContext, context: &ReadContext) -> Option<Claim> {
        self.get::<Filed>(&self.message_key(incoming, context), context).map(|(claim, _)| claim)
    }

    /// The claim, unless a thread is open that the model could not know of, and so could not close. An earlier pass's
    /// claim is doubted only in a rereading, so that one late message does not cost a month of questions.
    pub fn current(&self, incoming: &MessageInContext, context: &ReadContext) -> Option<Claim> {
        let key = self.message_key(incoming, context);
        let (claim, known): Filed = self.get(&key, context)?;
        if !self.rereads && !self.fresh.contains_key(&key) {
            return Some(claim);
        }
        let known: BTreeSet<Id> = self.get(&known, context)?;
        let reach = Reach::of(incoming, context);
        let mut open =
            context.ledger.live_on(incoming.message.at.date_naive()).filter(|thread| reach.has_thread(thread));
        open.all(|thread| known.contains(&thread.first().id)).then_some(claim)
    }

    /// The latest, which was written with the one before it in view.
    pub fn summary(&self, chat: &ChatDay, context: &ReadContext) -> Option<String> {
        self.get(&self.summary_key(chat), context)
    }

    pub fn keep<'p>(
        &mut self,
        claims: impl Iterator<Item = (&'p MessageInContext, Claim)>,
        summaries: impl Iterator<Item = (&'p ChatDay, String)>,
        known: &BTreeSet<Id>,
        context: &ReadContext,
    ) {
        let known_key = digest(&json!(["llm known", known]));
        let claims = claims.map(|(incoming, claim)| (self.message_key(incoming, context), json!([claim, known_key])));
        let summaries = summaries.map(|(chat, summary)| (self.summary_key(chat), summary.into()));
        let all = claims.chain(summaries).chain([(known_key.clone(), json!(known))]);
        let all: Vec<(String, Vec<u8>)> = all.map(|(key, value)| (key, value.to_string().into_bytes())).collect();
        context.cache.put(&all);
        self.fresh.extend(all);
    }

    fn get<T: DeserializeOwned>(&self, key: &str, context: &ReadContext) -> Option<T> {
        serde_json::from_slice(&self.fresh.get(key).cloned().or_else(|| context.cache.get(key))?).ok()
    }

    fn message_key(&self, incoming: &MessageInContext, context: &ReadContext) -> String {
        let (message, Reach { home, audience, .. }) = (&incoming.message, Reach::of(incoming, context));
        let parent = incoming.parent.as_ref().map(|parent| &parent.id);
        let said = json!([message.id, message.author, message.at, message.text, message.files, parent]);
        json!(["llm message", self.model, self.briefing, home, audience, said]).to_string()
    }

    fn summary_key(&self, chat: &ChatDay) -> String {
        json!(["llm day", self.model, chat]).to_string()
    }
}

fn digest(value: &Value) -> String {
    text::digest(value.to_string(), 64)
}
