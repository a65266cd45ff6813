//! Tags that people type: `#blocker`, `#deadline friday`, `#done`.

use anyhow::Result;

use super::{MessageInContext, Reading, dates};
use crate::{
    config::Config,
    journal::{Studio, line::parse_date},
    ledger::{Ledger, Thread},
    model::{By, Date, Id, Kind, Message, Time, is_writable},
    text::pattern,
};

/// Other words for kinds, as meeting bots have taught people to type them.
const OTHER_NAMES: [(&str, Kind); 5] = [
    ("blocked", Kind::Blocker),
    ("approved", Kind::Approval),
    ("delivered", Kind::Delivery),
    ("agreed", Kind::Decision),
    ("action", Kind::Commitment),
];

pub struct Tags {
    kinds: Vec<Kind>,
    done: bool,
    due: Option<Date>,
}

impl Tags {
    /// What is in code is no tag, and neither is the name of a chat.
    pub fn find(message: &Message, studio: &Studio) -> Option<Tags> {
        pattern!(TAG, r"(?:^|[\s(*_])#([A-Za-z][\w-]*)");
        if !message.text.contains('#') {
            return None;
        }
        let prose = message.text.replace("```", "`").split('`').step_by(2).collect::<Vec<_>>().join(" ");
        let due_in = |text: &str| dates::due(text, message.at.naive_local(), studio.config.day_first());
        let mut tags = Tags { kinds: Vec::new(), done: false, due: None };
        for found in TAG.captures_iter(&prose).filter_map(|found| found.get(1)) {
            let word = found.as_str().trim_end_matches('_').to_lowercase();
            if studio.directory().chats.iter().any(|chat| chat.name == word) {
                continue;
            }
            tags.done |= word == "done";
            let other = || OTHER_NAMES.iter().find(|(name, _)| *name == word).map(|(_, kind)| *kind);
            let Some(kind) = word.parse().ok().or_else(other).filter(|kind| !tags.kinds.contains(kind)) else {
                continue;
            };
            tags.kinds.push(kind);
            if kind.is_dated() {
                tags.due =
                    tags.due.or_else(|| due_in(&format!("due {}", &prose[found.end()..]))).or_else(|| due_in(&prose));
            }
        }
        (tags.done || !tags.kinds.is_empty()).then_some(tags)
    }

    /// The kinds that a reader should take the message to have, in finding what it is about.
    pub fn kinds_to_link(&self) -> Vec<Kind> {
        if self.kinds.is_empty() { vec![Kind::Delivery] } else { self.kinds.clone() }
    }

    /// The tags stand. The reader adds the item, the person and the links.
    pub fn apply(&self, mut reading: Reading, incoming: &MessageInContext, ledger: &Ledger) -> Reading {
        let labels = &mut reading.labels;
        labels.kinds.clone_from(&self.kinds);
        labels.due = self.due;
        labels.to = labels.to.take().filter(|_| self.kinds.iter().any(|kind| kind.waits()));
        if let Some(thread) = replied_to(incoming, ledger).filter(|thread| self.ends(thread)) {
            labels.item = thread.item().map(str::to_owned).or(labels.item.take());
            labels.repeats = None;
            if self.done || !labels.closes.contains(&thread.first().id) {
                labels.closes = vec![thread.first().id.clone()];
            }
        }
        Reading { by: By::Tag, sure: true, ..reading }
    }

    fn ends(&self, thread: &Thread) -> bool {
        let has = |kind| self.kinds.contains(&kind);
        self.done
            || has(Kind::Delivery)
            || (has(Kind::Unblocked) && thread.is(Kind::Blocker))
            || (has(Kind::Deadline) && thread.is(Kind::Deadline))
    }
}

/// A date that a person typed by itself: 2026-05-13, or words such as "friday" or "14 May".
pub fn typed_date(text: &str, now: Time, config: &Config) -> Result<Date> {
    if text.trim().bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') {
        return parse_date(text.trim());
    }
    let mentions = dates::mentions(&format!("due {text}"), now.naive_local(), config.day_first());
    match &mentions[..] {
        [only] if is_writable(only.date) => Ok(only.date),
        _ => parse_date(text),
    }
}

/// The open thread that a reply is to. Slack points every reply at the top of its conversation, so where the top opened
/// none, it is the latest that another reply did.
fn replied_to<'l>(incoming: &MessageInContext, ledger: &'l Ledger) -> Option<&'l Thread> {
    let parent = incoming.message.reply_to.as_ref()?;
    let open = |id: &Id| ledger.thread(id).filter(|thread| thread.is_live());
    let siblings = incoming.earlier.iter().rev().filter(|earlier| earlier.reply_to.as_ref() == Some(parent));
    let answered = || ledger.unclosed().find(|thread| thread.last_word.as_ref().is_some_and(|word| word.id == *parent));
    open(parent).or_else(answered).or_else(|| siblings.filter_map(|sibling| open(&sibling.id)).next())
}
