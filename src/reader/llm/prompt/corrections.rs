//! The producer's own corrections, as examples, so that a mistake is not made twice.

use serde_json::{Map, Value, json};

use super::{Prompt, Room, describe::lean};
use crate::{
    model::{Act, Correction, Field, words::shorten},
    reader::ReadContext,
};

const MOST: usize = 12;
/// In characters.
const TEXT: usize = 400;
/// Those that mean something without the rest of that day's ledger.
const TAUGHT: [Field; 8] =
    [Field::Kinds, Field::Item, Field::To, Field::Due, Field::Title, Field::Stage, Field::State, Field::Amount];

impl Prompt {
    /// The latest of those that were made before the messages were sent.
    pub(super) fn corrections(&self, room: &mut Room, context: &ReadContext) -> Vec<Value> {
        let start = self.asked.first().map(|incoming| incoming.message.at);
        let earlier = context.corrections.iter().rev().filter(|one| Some(one.at) <= start);
        room.take(1, 8, earlier.filter_map(|one| self.example(one, context)).take(MOST), 0)
    }

    fn example(&self, correction: &Correction, context: &ReadContext) -> Option<Value> {
        let changes = correction.changes().iter().filter(|one| TAUGHT.contains(&one.field) && one.from != one.to);
        let (mut wrong, mut right) = (Map::new(), Map::new());
        for change in changes {
            wrong.insert(change.field.name().to_owned(), json!(change.from));
            right.insert(change.field.name().to_owned(), json!(change.to));
        }
        let (wrong, right) = match correction.act {
            Act::Strike => (Value::Null, json!("no entry")),
            _ if right.is_empty() => return None,
            _ => (wrong.into(), right.into()),
        };
        let chat = correction.target.chat();
        let project = context.studio.chat_settings(chat).and_then(|chat| chat.project.as_deref());
        if context.studio.is_ignored(chat) || !self.reaches(context).iter().any(|reach| reach.has_project(project)) {
            return None;
        }
        let message = context.past.message(&correction.target).ok()?.filter(|message| !message.text.is_empty())?;
        let (day, text) = (message.at.format("%a %Y-%m-%d").to_string(), shorten(&message.text, TEXT));
        Some(lean(json!({"day": day, "from": message.author, "text": text, "wrong": wrong, "right": right})))
    }
}
