//! Writes the question about a chunk of messages, to fit the model's context.
//!
//! The input is one JSON value, so nothing that people wrote can pass for its structure. Where the threads, items or
//! people do not all fit, those that the messages touch go first.

mod corrections;
pub mod describe;
mod extras;
mod labels;
mod threads;

pub use labels::Labels;

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use serde_json::{Value, json};

use super::{
    ask::{estimate_tokens, input_room},
    memory::Memory,
    reach::Reach,
};
use crate::{
    config::{Config, Named, Person, Project},
    model::{
        self, By, Date, Id, Revised,
        words::{shorten, topics},
    },
    reader::{ChatDay, MessageInContext, ReadContext, tags::Tags},
};
use describe::{item, lean, person, project, said, with};

pub const INSTRUCTIONS: &str = include_str!("instructions.txt");

const WITH_FINER_POINTS: &str = concat!(include_str!("instructions.txt"), include_str!("finer_points.txt"));

/// The least context, in tokens, that has room for the finer points.
const ROOMY: usize = 8192;
/// In characters: enough for the gist of a message.
const SHORT: usize = 260;
/// How many of a chat's messages are shown before those that are asked about.
const EARLIER: usize = 6;

/// The messages of one day, from the one that is being read.
#[derive(Default)]
pub struct Chunk {
    /// Never empty.
    pub asked: Vec<MessageInContext>,
    /// Those among them that have their labels, and are not in the ledger yet.
    pub answered: Vec<(MessageInContext, model::Labels)>,
}

/// A question's input, and what is needed to check the answer against it.
#[derive(Default)]
pub struct Prompt {
    pub input: String,
    /// As many of the chunk's messages as fit.
    pub asked: Vec<MessageInContext>,
    pub chats: Vec<ChatDay>,
    pub labels: Labels,
    pub speakers: BTreeSet<String>,
    /// The dates of the threads that were shown.
    pub dates: BTreeSet<Date>,
    /// The words that were shown of each chat, by its key.
    topics: BTreeMap<String, BTreeSet<String>>,
    /// Every thread and message that was shown, or left out only for want of room.
    pub known: BTreeSet<Id>,
}

/// The tokens that are left for the input.
struct Room(usize);

pub fn instructions(context: usize) -> &'static str {
    if context >= ROOMY { WITH_FINER_POINTS } else { INSTRUCTIONS }
}

pub fn chat_label(index: usize) -> String {
    format!("c{}", index + 1)
}

impl Prompt {
    pub fn new(chunk: Chunk, context: usize, memory: &Memory, read_context: &ReadContext) -> Prompt {
        let mut room = Room(input_room(context, instructions(context)));
        let mut prompt = Prompt::default();
        let longest = room.0 / 2;
        let fitting = room.take(1, 4, chunk.asked.iter().map(|incoming| said(&incoming.message, longest)), 20).len();
        prompt.asked = chunk.asked.into_iter().take(fitting.max(1)).collect();
        for incoming in &prompt.asked {
            prompt.labels.give('m', &incoming.message.id);
            for message in incoming.earlier.iter().chain([&incoming.message]) {
                let words = topics(&format!("{} {}", message.text, message.files.join(" ")));
                prompt.topics.entry(message.id.chat().to_owned()).or_default().extend(words);
            }
            let chat = incoming.chat_day();
            if !prompt.chats.contains(&chat) {
                prompt.chats.push(chat);
            }
        }
        let day = prompt.chats.first().map(|(day, _)| *day).unwrap_or_default();
        let text = prompt
            .asked
            .iter()
            .map(|incoming| format!("{} {}", incoming.message.text, incoming.message.files.join(" ")));
        let about = topics(&text.collect::<Vec<_>>().join(" "));

        let chats = prompt.chats(&mut room, memory, read_context);
        let threads = prompt.threads(&mut room, day, &chunk.answered, &about, read_context);
        let (projects, items) = prompt.projects(&mut room, &about, read_context);
        let extras = prompt.extras(&mut room, day, read_context);
        let corrections = prompt.corrections(&mut room, read_context);
        let earlier = prompt.earlier(&mut room);
        let messages: Vec<Value> =
            prompt.asked.iter().map(|incoming| prompt.to_label(incoming, longest, read_context)).collect();
        let names = [&threads, &earlier, &messages].into_iter().flatten().flat_map(|one| [&one["from"], &one["to"]]);
        prompt.speakers = names.filter_map(Value::as_str).map(str::to_owned).collect();
        let people = room.take(1, 1, prompt.people(&about, &read_context.studio.config), 0);

        let config = &read_context.studio.config;
        // What seldom changes goes first, where a service can cache it.
        prompt.input = describe::input([
            ("language", json!(config.language)),
            ("date_order", json!(if config.day_first() { "day/month" } else { "month/day" })),
            ("people", by_id(people)),
            ("projects", by_id(projects)),
            ("items", by_id(items)),
            ("corrections", corrections.into()),
            ("day", json!(day.format("%A %Y-%m-%d").to_string())),
            ("chats", chats.into()),
            ("extras", extras.into()),
            ("threads", threads.into()),
            ("earlier", earlier.into()),
            ("messages", messages.into()),
        ]);
        prompt
    }

    /// Whether some of these words were shown of another chat, and not of this one.
    pub fn borrows(&self, words: &BTreeSet<String>, chat: &str) -> bool {
        let is_said_in = |word: &String, here: bool| {
            self.topics.iter().any(|(key, said)| (key == chat) == here && said.contains(word))
        };
        words.iter().any(|word| is_said_in(word, false) && !is_said_in(word, true))
    }

    fn reaches<'s>(&self, read_context: &ReadContext<'s>) -> Vec<Reach<'s>> {
        self.asked.iter().map(|incoming| Reach::of(incoming, read_context)).collect()
    }

    fn chat_label(&self, id: &Id) -> Option<String> {
        self.chats.iter().position(|(_, key)| key == id.chat()).map(chat_label)
    }

    /// Each with what its day has held so far. The entries stand in where the last summary is lost, or never saw them.
    fn chats(&self, room: &mut Room, memory: &Memory, read_context: &ReadContext) -> Vec<Value> {
        let describe = |(index, chat): (usize, &ChatDay)| {
            let ((day, key), summary) = (chat, memory.summary(chat, read_context));
            let entries = read_context.ledger.listed().rev().take_while(|entry| entry.day() == *day);
            let unseen = entries.filter(|entry| entry.id.chat() == key && (summary.is_none() || entry.by != By::Llm));
            let noted = unseen.map(|entry| {
                let words = shorten(entry.summary.as_ref().unwrap_or(&entry.text), SHORT / 2);
                json!(format!("{}, {}: {words}", entry.author, entry.label()))
            });
            let noted: Vec<Value> = room.take(1, 4 * self.chats.len(), noted, 0).into_iter().rev().collect();
            let settings = read_context.studio.chat_settings(key);
            let chat = lean(json!({
                "id": chat_label(index), "name": read_context.studio.chat_name(key),
                "project": settings.map(|chat| &chat.project), "audience": settings.map(|chat| chat.audience),
                "summary_so_far": summary,
            }));
            room.0 = room.0.saturating_sub(estimate_tokens(&chat.to_string()));
            with(chat, json!({"noted_so_far": noted}))
        };
        self.chats.iter().enumerate().map(describe).collect()
    }

    fn projects(
        &self,
        room: &mut Room,
        about: &BTreeSet<String>,
        read_context: &ReadContext,
    ) -> (Vec<Value>, Vec<Value>) {
        let reaches = self.reaches(read_context);
        let is_home = |project: &Project| reaches.iter().any(|reach| reach.home == Some(&project.id));
        let mut projects: Vec<&Project> = read_context.studio.config.projects.iter().collect();
        projects.retain(|project| reaches.iter().any(|reach| reach.has_project(Some(&project.id))));
        projects.sort_by_key(|&project| Reverse((is_home(project), is_named(project, about))));
        let mut items: Vec<_> =
            projects.iter().flat_map(|&project| project.items.iter().map(move |item| (project, item))).collect();
        items.sort_by_cached_key(|&(_, item)| !is_named(item, about));
        (
            room.take(1, 4, projects.into_iter().map(project), 0),
            room.take(1, 2, items.into_iter().map(|(of, one)| item(of, one)), 0),
        )
    }

    /// What the messages reply to, and then what was said last before them.
    fn earlier(&mut self, room: &mut Room) -> Vec<Value> {
        let recent = self.asked.iter().flat_map(|incoming| incoming.earlier.iter().rev().take(EARLIER).enumerate());
        let mut ranked: Vec<_> =
            self.asked.iter().flat_map(|incoming| &incoming.parent).map(|parent| (0, parent)).chain(recent).collect();
        ranked.sort_by_key(|(distance, _)| *distance);
        let mut seen: BTreeSet<&Id> = self.asked.iter().map(|incoming| &incoming.message.id).collect();
        ranked.retain(|(_, message)| !message.text.is_empty() && seen.insert(&message.id));
        // A few messages whole tell more than many in part.
        let longest = SHORT.max(room.0 / 2);
        ranked.truncate(room.take(2, 3, ranked.iter().map(|(_, message)| said(message, longest)), 15).len());
        ranked.sort_by_key(|&(distance, message)| (message.at, Reverse(distance)));
        let mut all = Vec::new();
        for (_, message) in ranked {
            let (id, chat) = (self.labels.give('e', &message.id), self.chat_label(&message.id));
            let at = message.at.format("%a %-d %b %H:%M").to_string();
            all.push(with(said(message, longest), json!({"id": id, "chat": chat, "at": at})));
        }
        all
    }

    fn to_label(&self, incoming: &MessageInContext, longest: usize, read_context: &ReadContext) -> Value {
        let message = &*incoming.message;
        let fields = json!({
            "id": self.labels.of(&message.id), "chat": self.chat_label(&message.id),
            "reply_to": message.reply_to.as_ref().and_then(|parent| self.labels.of(parent)),
            "tagged": Tags::find(message, read_context.studio).map(|tags| tags.kinds_to_link()),
            "edited": (message.revised == Some(Revised::Edited)).then_some(true),
        });
        with(said(message, longest), fields)
    }

    fn people(&self, about: &BTreeSet<String>, config: &Config) -> Vec<Value> {
        let mut people: Vec<&Person> = config.people.iter().collect();
        people.sort_by_cached_key(|&person| !self.speakers.contains(&person.id) && !is_named(person, about));
        people.into_iter().map(person).collect()
    }
}

impl Room {
    /// The first values that fit in a share of what is left. Each will grow by `extra` tokens.
    fn take(&mut self, parts: usize, of: usize, values: impl IntoIterator<Item = Value>, extra: usize) -> Vec<Value> {
        let floor = self.0 - self.0 * parts / of;
        let fits = |value: &Value| {
            let left = self.0.checked_sub(estimate_tokens(&value.to_string()) + extra);
            left.filter(|&left| left >= floor).inspect(|&left| self.0 = left).is_some()
        };
        values.into_iter().take_while(fits).collect()
    }
}

/// In an order that does not depend on the messages.
fn by_id(mut values: Vec<Value>) -> Value {
    values.sort_by_cached_key(|value| (value["project"].to_string(), value["id"].to_string()));
    values.into()
}

fn is_named(thing: &impl Named, about: &BTreeSet<String>) -> bool {
    thing.spellings().map(topics).any(|words| !words.is_empty() && words.is_subset(about))
}
