//! The built-in reader standing in for a language model that has failed, and what the journals say about that.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{ChatDay, ask::Failure, chat_day};
use crate::{
    journal::ONLY_ENGLISH,
    model::Kind,
    reader::{Reader, Reading, Scene, Turn, builtin::Builtin, tags::Tags},
};

const MEND: &str = "To give the model another go, run: daybook rebuild --reread";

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

    /// `rest` is what it will be asked about in this batch, from `turn` on.
    pub fn read<'t>(
        &mut self,
        turn: &Turn,
        tagged: &[Kind],
        rest: impl Iterator<Item = &'t Turn>,
        scene: &Scene,
    ) -> Result<Reading> {
        let can_read = |turn: &Turn| !turn.is_foreign() || Tags::find(&turn.message, scene.studio).is_some();
        *self.unread.entry(chat_day(turn)).or_default() += if can_read(turn) { -1 } else { 1 };
        if !can_read(turn) {
            return Ok(Reading::default());
        }
        let builtin = self.builtin.get_or_insert_with(Builtin::full);
        if !std::mem::replace(&mut self.has_seen_batch, true) {
            builtin.prepare(&rest.filter(|turn| can_read(turn)).collect::<Vec<_>>(), scene)?;
        }
        builtin.read(turn, tagged, scene)
    }

    pub fn take_caveats(&mut self) -> Vec<(ChatDay, String)> {
        let why = &self.failure.why;
        let caveat = |lead: i64| match lead {
            1.. => format!("not read, because {ONLY_ENGLISH} and {why}. {MEND}"),
            _ => format!("the built-in reader took over, because {why}. {MEND}"),
        };
        std::mem::take(&mut self.unread).into_iter().map(|(key, lead)| (key, caveat(lead))).collect()
    }

    pub fn warning(&self) -> String {
        let Failure { why, detail, .. } = &self.failure;
        let detail =
            detail.as_ref().map_or(String::new(), |detail| format!(" ({})", detail.replace(char::is_control, " ")));
        format!("the built-in reader took over, because {why}{detail}. {MEND}")
    }
}
