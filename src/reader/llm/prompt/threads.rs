//! The threads that a chunk's messages could close or repeat.

use std::{cmp::Reverse, collections::BTreeSet};

use serde_json::{Value, json};

use super::{
    Prompt, Room, SHORT,
    describe::{lean, said, with},
};
use crate::{
    ledger::Thread,
    model::{
        Date, Id, Labels,
        words::{shorten, topics},
    },
    reader::{
        MessageInContext, ReadContext,
        llm::{ask::estimate_tokens, reach::Reach},
    },
};

impl Prompt {
    /// Those that `answered` messages will open on the way, and then the ledger's, the likeliest first.
    pub(super) fn threads(
        &mut self,
        room: &mut Room,
        day: Date,
        answered: &[(MessageInContext, Labels)],
        about: &BTreeSet<String>,
        context: &ReadContext,
    ) -> Vec<Value> {
        let (reaches, last) = (self.reaches(context), self.asked.last().map(|incoming| incoming.message.at));
        let mut open: Vec<&Thread> = context.ledger.live_on(day).rev().collect();
        open.retain(|thread| reaches.iter().any(|reach| reach.has_thread(thread)));
        open.sort_by_cached_key(|thread| Reverse(self.likelihood(thread, &reaches, about)));

        let on_the_way = answered.iter().filter(|(incoming, _)| Some(incoming.message.at) <= last);
        let opened = on_the_way.clone().filter_map(|(incoming, labels)| {
            let project = Reach::of(incoming, context).home;
            let is_shown =
                labels.kinds.iter().any(|kind| kind.opens()) && reaches.iter().any(|r| r.has_project(project));
            let Labels { kinds, item, to, due, title, .. } = labels;
            let fields =
                json!({"kinds": kinds, "project": project, "item": item, "to": to, "due": due, "title": title});
            is_shown.then(|| (&incoming.message.id, with(said(&incoming.message, SHORT), fields)))
        });
        let full = |thread: &&Thread| estimate_tokens(&describe(thread, false, context).to_string());
        let is_crowded = open.iter().map(full).sum::<usize>() > room.0 / 2;
        let (ids, all): (Vec<&Id>, Vec<Value>) =
            opened.chain(open.iter().map(|thread| (&thread.first().id, describe(thread, is_crowded, context)))).unzip();

        let batch = self.asked.iter().chain(on_the_way.map(|(incoming, _)| incoming));
        self.known = batch.map(|incoming| &incoming.message.id).chain(ids.iter().copied()).cloned().collect();
        for thread in &open {
            let said = self.topics.entry(thread.first().id.chat().to_owned()).or_default();
            said.extend(topics(&format!("{} {}", thread.first().wording(), thread.title().unwrap_or_default())));
        }
        let shown = room.take(3, 5, all, 4);
        self.dates = shown.iter().filter_map(|thread| thread["due"].as_str()?.parse().ok()).collect();
        let shown = shown.into_iter().zip(ids);
        shown.map(|(thread, id)| with(thread, json!({"id": self.labels.give('t', id)}))).collect()
    }

    fn likelihood(&self, thread: &Thread, reaches: &[Reach], about: &BTreeSet<String>) -> usize {
        let mut parents = self.asked.iter().filter_map(|incoming| incoming.message.reply_to.as_ref());
        let is_replied_to = parents.any(|parent| thread.chain.iter().any(|entry| entry.id == *parent));
        let is_at_home = reaches.iter().any(|reach| reach.home.is_some() && reach.home == thread.project());
        let is_near = is_at_home || self.chat_label(&thread.first().id).is_some();
        let shared_words = topics(&thread.wording()).intersection(about).count().min(4);
        let owner_speaks = self.asked.iter().any(|incoming| thread.owner() == Some(&incoming.message.author));
        10 * usize::from(is_replied_to) + 3 * usize::from(is_near) + 3 * usize::from(owner_speaks) + shared_words
    }
}

/// Where room is short, more threads in fewer words close more than a few in full.
fn describe(thread: &Thread, is_crowded: bool, context: &ReadContext) -> Value {
    let first = thread.first();
    let brief = lean(json!({
        "kinds": thread.kinds, "from": first.author, "to": thread.to(), "item": thread.item(), "due": thread.due,
        "text": shorten(&first.wording(), if is_crowded { SHORT / 3 } else { SHORT }),
    }));
    let rest = json!({
        "since": first.day(), "in": context.studio.chat_name(first.id.chat()), "project": thread.project(),
        "title": thread.title(), "stage": first.stage,
    });
    if is_crowded { brief } else { with(brief, rest) }
}
