//! The built-in reader standing in for a language model that has failed, and what the journals say about that.

use std::collections::BTreeMap;

use anyhow::Result;

use super::ask::Failure;
use crate::{
    journal::ONLY_ENGLISH,
    model::Kind,
    reader::{ChatDay, MessageInContext, ReadContext, Reader, Reading, builtin::Builtin, tags::Tags},
};

const HINT: &str = "To give the model another go, run: daybook rebuild --reread";

pub struct Fallback {
    failure: Failure,
    builtin: Option<Builtin>,
    has_seen_batch: bool,
    /// For each chat's day that it stood in on, how many more messages were in another language than were read.
    unread: BTreeMap<ChatDay, i64>,
}

impl Fallback {
    pub fn new(failure: Failure) -> Fallback {
        Fallback { failure, builtin: None, has_seen_batch: false, unread: BTreeMap::new() }
    }

    pub fn start_batch(&mut self) {
        self.has_seen_batch = false;
    }

    /// `rest` is what it will be asked about in this batch, from `incoming` on.
    pub fn read<'t>(
        &mut self,
        incoming: &MessageInContext,
        tagged: &[Kind],
        rest: impl Iterator<Item = &'t MessageInContext>,
        context: &ReadContext,
    ) -> Result<Reading> {
        let can_read = |incoming: &MessageInContext| {
            !incoming.is_foreign() || Tags::find(&incoming.message, context.studio).is_some()
        };
        *self.unread.entry(incoming.chat_day()).or_default() += if can_read(incoming) { -1 } else { 1 };
        if !can_read(incoming) {
            return Ok(Reading::default());
        }
        let builtin = self.builtin.get_or_insert_with(Builtin::full);
        if !std::mem::replace(&mut self.has_seen_batch, true) {
            builtin.prepare(&rest.filter(|incoming| can_read(incoming)).collect::<Vec<_>>(), context)?;
        }
        builtin.read(incoming, tagged, context)
    }

    pub fn take_caveats(&mut self) -> Vec<(ChatDay, String)> {
        let why = &self.failure.why;
        let caveat = |lead: i64| match lead {
            1.. => format!("not read, because {ONLY_ENGLISH} and {why}. {HINT}"),
            _ => format!("the built-in reader took over, because {why}. {HINT}"),
        };
        std::mem::take(&mut self.unread).into_iter().map(|(key, lead)| (key, caveat(lead))).collect()
    }

    pub fn warning(&self) -> String {
        format!("the built-in reader took over, because {}. {HINT}", self.failure.in_full())
    }
}
