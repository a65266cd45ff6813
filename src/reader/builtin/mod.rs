//! The reader that works offline. docs/accuracy.md says how well, and `training/` makes its weights.
//!
//! Two text models give each message its [`message_features`]. Small [`scorer`]s then weigh those against its
//! [`context`] to find its [`items`], [`links`], [`kinds`] and [`people`], and the [`verdict`] turns their chances into
//! labels. Each evening, [`matters`] looks again at what those have left open.

mod chances;
mod context;
mod encoded;
mod entry_features;
mod features;
mod gist;
mod input;
mod items;
mod keys;
mod kinds;
mod lessons;
mod links;
mod matters;
mod message_features;
mod name;
mod names;
mod ngrams;
mod open;
mod people;
mod phrases;
mod plain;
#[cfg(feature = "training")]
mod recorder;
mod scorer;
#[cfg(test)]
mod tests;
mod topics;
#[cfg(feature = "training")]
pub mod training;
mod types;
mod verdict;
mod weights;

pub use gist::word_vector;
pub use matters::Judge;

use anyhow::Result;

use super::{MessageInContext, ReadContext, Reader, Reading};
use crate::model::Kind;
use context::Context;
use entry_features::EntryFeatureCache;
use items::Candidates;
use lessons::Lessons;
use links::Threads;
use message_features::MessageFeatureCache;
use open::Open;

/// Whether the text models' vocabulary has a word, or its stem, in one piece.
pub fn is_english_word(word: &str) -> bool {
    let with_ends = |word: &str| input::VOCABULARY.tokens(word, 2, 0).len();
    word.is_ascii() && [word, crate::model::words::stem(word)].into_iter().any(|form| with_ends(form) == 3)
}

pub struct Builtin {
    message_cache: MessageFeatureCache,
    entry_cache: EntryFeatureCache,
    lessons: Lessons,
}

impl Builtin {
    pub fn full() -> Builtin {
        Builtin::with(MessageFeatureCache::new(true))
    }

    /// With the n-gram model alone.
    pub fn fast() -> Builtin {
        Builtin::with(MessageFeatureCache::new(false))
    }

    fn with(message_cache: MessageFeatureCache) -> Builtin {
        Builtin { message_cache, entry_cache: EntryFeatureCache::default(), lessons: Lessons::default() }
    }
}

impl Reader for Builtin {
    fn prepare(&mut self, batch: &[&MessageInContext], read_context: &ReadContext) -> Result<()> {
        let around = batch.iter().flat_map(|incoming| context::earlier(incoming).chain(incoming.parent.as_deref()));
        self.message_cache.prepare(batch.iter().map(|incoming| &*incoming.message).chain(around), read_context)
    }

    fn read(&mut self, incoming: &MessageInContext, tagged: &[Kind], read_context: &ReadContext) -> Result<Reading> {
        let lessons = self.lessons.recall(&incoming.message, read_context)?;
        let is_chatter = self.message_cache.of(&incoming.message, read_context)?.is_chatter();
        let answered = plain::promptly_answered(incoming);
        if is_chatter
            && answered.is_none()
            && tagged.is_empty()
            && lessons.kinds(&[]).is_none()
            && !plain::says_blocked(&incoming.message.text)
        {
            return Ok(Reading::default());
        }
        let context = Context::new(incoming, tagged, read_context, &self.message_cache, &mut self.entry_cache)?;

        let item_topic = |item: &_| self.message_cache.of_item(item, read_context);

        // The item, the threads and the kinds each point to the others, so the first two get a second look.
        let candidates = Candidates::new(&context, &item_topic)?;
        let mut threads = Threads::new(&context);
        let items = candidates.at_first_sight()?;
        let links = threads.at_first_sight(&items)?;
        let items = candidates.weigh(&items, &links)?;
        let certain = |kinds: &[Kind]| Kind::ALL.map(|kind| kinds.contains(&kind).into());
        let mut kinds = certain(tagged);
        if tagged.is_empty() {
            kinds = kinds::weigh(&context, &items, &links)?;
            plain::correct(&context, &items, &mut kinds);
            match lessons.kinds(&verdict::likeliest(&kinds)) {
                Some([]) => return Ok(Reading::default()),
                Some(taught) => kinds = certain(taught),
                None => {}
            }
        }
        let mut links = threads.weigh(&items, &kinds)?;
        let is_asked = |open: &&Open| Some(&open.thread.first().id) == answered && open.is(Kind::Request);
        if let Some(open) = context.open.iter().find(is_asked).filter(|_| verdict::likeliest(&kinds).is_empty()) {
            verdict::take_as_answer(open, &mut links);
        }
        let mut reading = verdict::reach(&context, &kinds, &items, &links)?;
        let names_no_item = context.message_features().named.items.is_empty();
        let taught = lessons.item(reading.labels.item.as_deref(), context.project);
        if let Some((project, item)) = taught.filter(|_| names_no_item && reading.labels.say_something()) {
            (reading.project, reading.labels.item) = (project.map(str::to_owned), Some(item.to_owned()));
            reading.item_unsure = false;
        }
        Ok(reading)
    }
}
