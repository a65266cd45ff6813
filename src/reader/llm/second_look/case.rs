//! An alarm with the messages that bear on it, and what earlier looks have found.

use std::{cmp::Reverse, collections::HashSet, sync::Arc};

use serde_json::{Value, json};

use crate::{
    ledger::assess::Problem,
    model::{Finding, Id, Message, Opinion, Time, words::topics},
    reader::{ReadContext, llm::prompt::describe::lean},
    text,
};

pub struct Case<'a> {
    pub alarm: &'a Problem,
    /// The messages that the alarm cites. Never empty.
    pub sources: Vec<Arc<Message>>,
    /// The others since the first of those, or since `open_until`.
    pub since: Vec<Arc<Message>>,
    /// The last message of an earlier look that found it open.
    open_until: Option<Time>,
    /// Where the look at all of these messages is kept.
    pub key: String,
}

/// What a look found, if its answer held up.
pub type Found = Option<Opinion>;

impl<'a> Case<'a> {
    /// `said` reaches from the alarm's first source to the evening. `asker` stands for the model and its instructions.
    /// There is no case where the messages are not to be had, as in a fresh clone.
    pub fn new(alarm: &'a Problem, said: &[Arc<Message>], asker: &str, context: &ReadContext) -> Option<Case<'a>> {
        let cited: HashSet<&Id> = alarm.sources().chain([&alarm.id]).collect();
        let said = &said[said.iter().position(|message| cited.contains(&message.id))?..];
        let entries = context.ledger.between(said[0].at.date_naive(), said[said.len() - 1].at.date_naive());
        let on_project: HashSet<&Id> =
            entries.iter().filter(|entry| entry.project == alarm.project).map(|entry| &entry.id).collect();
        let bears_on_it = |message: &&Arc<Message>| {
            let chat = message.id.chat();
            let home = context.studio.chat_settings(chat).and_then(|chat| chat.project.as_ref());
            let is_near =
                cited.iter().any(|id| id.chat() == chat) || (home.is_some() && home == alarm.project.as_ref());
            (is_near || on_project.contains(&message.id)) && !message.notice && !message.is_own_post()
        };
        let bearing: Vec<&Arc<Message>> = said.iter().filter(bears_on_it).collect();

        // Each key stands for all the messages up to one, so that one which is edited or comes late is looked at.
        let mut key = json!(["llm look", asker, alarm.id, alarm.kind, alarm.due]).to_string();
        let mut keys = Vec::new();
        for message in &bearing {
            key = text::digest(json!([key, message.id, message.text, message.files]).to_string(), 64);
            keys.push(key.clone());
        }
        let last_look = keys.iter().enumerate().rev().find_map(|(nth, key)| Some((nth, recall(key, context)?)));
        let open_at = match last_look {
            Some((nth, Some(Opinion::SecondLook(Finding::Open, _)))) => Some(nth),
            _ => None,
        };
        let unseen = bearing[open_at.map_or(0, |nth| nth + 1)..].iter().filter(|message| !cited.contains(&message.id));
        Some(Case {
            alarm,
            sources: said.iter().filter(|message| cited.contains(&message.id)).cloned().collect(),
            since: unseen.map(|&message| message.clone()).collect(),
            open_until: open_at.map(|nth| bearing[nth].at),
            key,
        })
    }

    /// Its sources, and then the other messages, those that share the most words with it first.
    pub fn by_weight(&self) -> Vec<&Arc<Message>> {
        let about = topics(&format!("{} {}", self.alarm.title, self.sources[0].text));
        let mut since: Vec<&Arc<Message>> = self.since.iter().rev().collect();
        since.sort_by_cached_key(|message| Reverse(topics(&message.text).intersection(&about).count()));
        self.sources.iter().chain(since).collect()
    }

    pub fn describe(&self) -> Value {
        let alarm = self.alarm;
        lean(json!({
            "alarm": alarm.kind, "project": alarm.project, "item": alarm.item, "title": alarm.title, "due": alarm.due,
            "waits_on": alarm.who.as_ref().map(|who| who.person.as_ref().or(who.name.as_ref())),
            "open_until": self.open_until.map(super::moment),
        }))
    }
}

pub fn recall(key: &str, context: &ReadContext) -> Option<Found> {
    serde_json::from_slice(&context.cache.get(key)?).ok()
}
