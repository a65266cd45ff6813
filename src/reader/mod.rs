//! Message to entry. A [`ReaderPipeline`] takes given labels and tags as they are, and puts the rest before a [`Reader`].

mod assent;
mod builtin;
mod conversation;
pub mod dates;
mod estimate;
mod extras;
mod language;
mod links;
pub mod llm;
mod provisional;
mod quote;
pub mod reactions;
mod remark;
mod stage;
mod tags;
mod title;
pub mod upgrade;

#[cfg(feature = "training")]
pub use builtin::training::main as replay;
pub use builtin::word_vector;
pub use conversation::{ChatDay, Conversations, MessageInContext};
pub use tags::typed_date;

use std::collections::BTreeMap;

use anyhow::Result;
use rayon::prelude::*;

use crate::{
    config::ReaderType,
    journal::{NOT_ENGLISH, Studio},
    ledger::{
        Ledger, View,
        assess::{Problem, Suspect},
    },
    model::{
        By, Correction, Date, DayOpinions, Entry, Id, Kind, Labels, Message, Money, Revised, Side, WorkStage,
        is_writable, words,
    },
    vault::{Vault, archive::Archive, cache::Cache},
};
use tags::Tags;

/// Labels messages. It is shown nothing later in time than the batch, and its answer for a message must not depend on
/// where a batch begins, so that reading day by day gives the same entries as reading all at once.
pub trait Reader {
    /// Is shown the messages that it will next be asked about, in order, for work that is faster in bulk.
    fn prepare(&mut self, batch: &[&MessageInContext], context: &ReadContext) -> Result<()>;

    /// `tagged` holds the kinds that the sender typed, if any: they stand, and the reader fills in the rest.
    fn read(&mut self, incoming: &MessageInContext, tagged: &[Kind], context: &ReadContext) -> Result<Reading>;

    fn knows_only_english(&self) -> bool {
        true
    }

    /// Looks again at what would be alarms on the evening of `day`, whose ledger the context has. Each opinion is an
    /// [`Opinion::SecondLook`](crate::model::Opinion::SecondLook), by its problem's ID. One that is left out is asked for
    /// again in the next pass.
    fn second_look(&mut self, _day: Date, _alarms: &[&Problem], _context: &ReadContext) -> Result<DayOpinions> {
        Ok(DayOpinions::new())
    }

    /// What it has to say about each chat's day, for those that it has read since it was last asked.
    fn take_notes(&mut self) -> DayNotes {
        DayNotes::new()
    }

    /// What whoever started the pass should be told, once all is read.
    fn warning(&self) -> Option<String> {
        None
    }
}

/// The pass that a reader works for.
#[derive(Clone, Copy)]
pub struct ReadOptions<'a> {
    pub vault: &'a Vault,
    pub today: Date,
    /// Whether the whole archive is being read again.
    pub rereads: bool,
}

/// All that a reader may know beside the message.
pub struct ReadContext<'a> {
    pub studio: &'a Studio,
    /// Everything up to the message.
    pub ledger: &'a Ledger<'a>,
    pub past: &'a Conversations<'a>,
    pub cache: &'a Cache,
    /// All that stand in the journals, later ones too.
    pub corrections: &'a [Correction],
}

/// What a reader makes of a message. The default makes no entry.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub labels: Labels,
    /// The project that the conversation shows, for a message that neither its item nor its chat places.
    pub project: Option<String>,
    pub by: By,
    pub sure: bool,
    pub item_unsure: bool,
    /// The words that matter, where the reader can tell them better than [`quote`] does.
    pub quote: Option<String>,
    pub summary: Option<String>,
    /// As in an [`Entry`], where the reader can tell them.
    pub extras: Vec<Id>,
    pub declines: Vec<Id>,
    pub more_items: Vec<String>,
}

/// What a journal says of one chat's day, beside its entries.
#[derive(Clone, Debug, Default)]
pub struct DayNote {
    pub summary: Option<String>,
    /// Why the day was not read as it should have been.
    pub caveat: Option<String>,
}

pub type DayNotes = BTreeMap<ChatDay, DayNote>;

/// Turns messages into entries, in order, with the reader that the settings name.
pub struct ReaderPipeline<'a> {
    /// All that the journals hold.
    pub corrections: &'a [Correction],
    studio: &'a Studio,
    past: Conversations<'a>,
    cache: &'a Cache,
    archive: &'a Archive,
    reader: Box<dyn Reader>,
    judge: builtin::Judge,
    counts: BTreeMap<ChatDay, Counts>,
}

/// How many messages were read, and how many were passed over for being in another language.
#[derive(Default)]
struct Counts {
    read: usize,
    foreign: usize,
}

/// How a message gets its labels.
enum Route<'m> {
    Given(&'m Labels),
    Tagged(Tags),
    Reader,
    Foreign,
    Skipped,
}

impl<'a> ReaderPipeline<'a> {
    pub fn new(
        studio: &'a Studio,
        archive: &'a Archive,
        cache: &'a Cache,
        options: ReadOptions,
    ) -> Result<ReaderPipeline<'a>> {
        let reader: Box<dyn Reader> = match studio.config.reader.r#type {
            ReaderType::Builtin => Box::new(builtin::Builtin::full()),
            ReaderType::Fast => Box::new(builtin::Builtin::fast()),
            ReaderType::OpenAi | ReaderType::Anthropic | ReaderType::Command => {
                Box::new(llm::Llm::new(&studio.config, options))
            }
        };
        Ok(ReaderPipeline {
            corrections: &[],
            archive,
            judge: builtin::Judge::new(&studio.config),
            studio,
            past: Conversations::new(archive, studio),
            cache,
            reader,
            counts: BTreeMap::new(),
        })
    }

    /// Takes the next messages, in order. Each message is then to be given to [`ReaderPipeline::read`].
    pub fn prepare(&mut self, messages: Vec<Message>, ledger: &Ledger) -> Result<Vec<MessageInContext>> {
        let batch = messages.into_iter().map(|message| self.past.next(message)).collect::<Result<Vec<_>>>()?;
        // Each message keeps the answer, and here the work is shared out among the cores.
        if self.reader.knows_only_english() {
            batch.par_iter().filter(|one| one.message.labels.is_none()).for_each(|one| _ = one.is_foreign());
        }
        let to_read = batch.iter().filter(|incoming| matches!(self.route(incoming), Route::Reader | Route::Tagged(_)));
        let to_read: Vec<&MessageInContext> = to_read.collect();
        self.reader.prepare(
            &to_read,
            &ReadContext {
                studio: self.studio,
                ledger,
                past: &self.past,
                cache: self.cache,
                corrections: self.corrections,
            },
        )?;
        Ok(batch)
    }

    /// Takes the first day's messages that an earlier pass has read, so that the day is counted whole.
    pub fn recall(&mut self, messages: Vec<Message>) -> Result<()> {
        for message in messages.into_iter().filter(|message| !self.studio.is_ignored(message.id.chat())) {
            let incoming = self.past.next(message)?;
            self.count(&incoming, &self.route(&incoming));
        }
        Ok(())
    }

    fn count(&mut self, incoming: &MessageInContext, route: &Route) {
        match route {
            Route::Reader => self.counts.entry(incoming.chat_day()).or_default().read += 1,
            Route::Foreign => self.counts.entry(incoming.chat_day()).or_default().foreign += 1,
            Route::Given(_) | Route::Tagged(_) | Route::Skipped => {}
        }
    }

    pub fn read(&mut self, incoming: &MessageInContext, ledger: &Ledger) -> Result<Option<Entry>> {
        let route = self.route(incoming);
        self.count(incoming, &route);
        let context = ReadContext {
            studio: self.studio,
            ledger,
            past: &self.past,
            cache: self.cache,
            corrections: self.corrections,
        };
        let reading = match route {
            Route::Given(labels) => Reading { labels: labels.clone(), by: By::Given, sure: true, ..Reading::default() },
            Route::Tagged(tags) => {
                tags.apply(self.reader.read(incoming, &tags.kinds_to_link(), &context)?, incoming, ledger)
            }
            Route::Reader => self.reader.read(incoming, &[], &context)?,
            Route::Foreign | Route::Skipped => return Ok(None),
        };
        Ok(self.entry(incoming, reading, ledger))
    }

    /// The evening's opinions on those suspects that the reader can judge.
    pub fn weigh(&mut self, view: View, suspects: &[Suspect]) -> Result<DayOpinions> {
        let ReaderPipeline { studio, cache, corrections, .. } = *self;
        let context = ReadContext { studio, ledger: view.ledger, past: &self.past, cache, corrections };
        let mut opinions = self.judge.chances(suspects, view.now, self.archive, &context)?;
        let alarms: Vec<&Problem> = suspects.iter().filter(|one| !one.is_ahead).map(|one| &one.problem).collect();
        if !alarms.is_empty() {
            opinions.extend(self.reader.second_look(view.today, &alarms, &context)?);
        }
        Ok(opinions)
    }

    pub fn take_notes(&mut self) -> DayNotes {
        let mut notes = self.reader.take_notes();
        for (key, Counts { read, foreign }) in std::mem::take(&mut self.counts) {
            let note = notes.entry(key).or_default();
            if foreign > read {
                note.caveat = Some(NOT_ENGLISH.to_owned());
            } else if foreign > 0 {
                note.caveat = Some(format!("{} {NOT_ENGLISH}", words::count(foreign, "message")));
            }
        }
        notes
    }

    pub fn warning(&self) -> Option<String> {
        self.reader.warning()
    }

    fn route<'m>(&self, incoming: &'m MessageInContext) -> Route<'m> {
        let message = &*incoming.message;
        let reads_bots = || self.studio.chat_settings(message.id.chat()).is_some_and(|chat| chat.bots);
        if message.revised == Some(Revised::Deleted) || message.is_own_post() {
            Route::Skipped
        } else if let Some(labels) = &message.labels {
            Route::Given(labels)
        } else if let Some(tags) = Tags::find(message, self.studio).filter(|_| !message.notice) {
            Route::Tagged(tags)
        } else if message.notice || (message.bot && !reads_bots()) {
            Route::Skipped
        } else if self.reader.knows_only_english() && incoming.is_foreign() {
            Route::Foreign
        } else {
            Route::Reader
        }
    }

    fn entry(&self, incoming: &MessageInContext, reading: Reading, ledger: &Ledger) -> Option<Entry> {
        let message = &*incoming.message;
        let Labels { kinds, item, due, to, closes, repeats, title, stage, state, amount } = reading.labels;
        let in_chat = self.studio.chat_settings(message.id.chat()).and_then(|chat| chat.project.clone());
        // What a language model leaves out is not there, and no English word list knows better.
        let is_by_model = reading.by == By::Llm;
        let mut entry = Entry {
            id: message.id.clone(),
            at: message.at,
            author: message.author.clone(),
            project: in_chat.or(reading.project),
            url: message.url.as_deref().map(|url| self.studio.config.link(url)),
            by: reading.by,
            sure: reading.sure,
            summary: reading.summary,
            revised: message.revised,
            amount: amount
                .as_deref()
                .and_then(Money::parse)
                .or_else(|| Money::find(&message.text).filter(|_| !is_by_model)),
            extras: reading.extras,
            declines: reading.declines,
            more_items: reading.more_items,
            files: message.files.clone(),
            title,
            stage,
            state,
            kinds,
            item,
            due,
            to,
            closes,
            repeats,
            ..Entry::default()
        };
        self.studio.normalize(&mut entry);
        let doubted = entry.item.clone().filter(|_| reading.item_unsure);
        if matches!(entry.by, By::Builtin | By::Tag) && !entry.is_remark() {
            entry.item = provisional::item(&entry, &message.text, ledger);
        }
        entry.item_unsure = doubted.is_some() && entry.item == doubted;
        if !is_by_model {
            describe(&mut entry, &message.text, ledger);
        }
        if entry.by.is_guess() {
            links::check(&mut entry, incoming, ledger);
        }
        // No journal line can hold a date such as 9999-12-31, which systems write for "never".
        entry.due = entry.due.filter(|&due| is_writable(due));
        entry.item_unsure &= entry.item == doubted;
        // An answer or a chase in a mixed chat belongs where its thread does.
        let linked = entry.closes.iter().chain(&entry.repeats).filter_map(|id| ledger.thread(id)?.project());
        entry.project = entry.project.take().or(linked.map(str::to_owned).next());
        entry.answers = remark::answers(&entry, incoming, ledger);
        let may_matter = !entry.answers.is_empty()
            || !entry.extras.is_empty()
            || entry.state.is_some()
            || remark::is_price(&entry, ledger);
        let mut quoted = reading.quote;
        if entry.is_remark() {
            if remark::is_client_on_bad_day(&entry, incoming, ledger) {
                quoted = Some(quote::at_length(&message.text));
                entry.answers.retain(|id| ledger.thread(id).is_some());
            } else if !may_matter {
                return None;
            }
            (entry.sure, entry.due, entry.to) = (true, None, None);
        }
        entry.text = quoted.unwrap_or_else(|| quote::choose(&entry, &message.text, &self.studio.config));
        extras::fill(&mut entry, &message.text, ledger);
        if entry.amount.is_none() && (entry.is(Kind::Scope) || !entry.extras.is_empty()) {
            entry.file_total = message.attachments.iter().find_map(|file| Money::parse(file.total.as_deref()?));
        }
        Some(entry)
    }
}

/// Fills in the title, the stage and an estimate where the labels leave them out.
fn describe(entry: &mut Entry, text: &str, ledger: &Ledger) {
    entry.title = entry.title.take().or_else(|| title::find(entry, text));
    let is_maker = ledger.author_side(entry) != Some(Side::Client);
    if entry.amount.is_none() && entry.is(Kind::Scope) && is_maker {
        entry.amount = estimate::find(text);
    }
    // What a client promises is something that the item needs.
    if entry.title.is_none() && is_maker && title::promises_its_item(entry, text) {
        entry.title =
            entry.item.as_deref().map(|item| ledger.config.item_name(entry.project.as_deref(), item).to_owned());
    }
    let meets_deadline = entry.closes.iter().filter_map(|id| ledger.thread(id)).any(|thread| thread.is(Kind::Deadline));
    // A person who says that it meets a deadline knows better than a word in it.
    let is_vouched_for = meets_deadline && entry.is(Kind::Delivery) && !entry.by.is_guess();
    let shown = entry.item.as_deref().and_then(|item| ledger.item(entry.project.as_deref(), item)?.shown.as_ref());
    let approves_final =
        entry.kinds == [Kind::Approval] && shown.is_some_and(|one| one.stage == Some(WorkStage::Final));
    let may_be_draft = !is_vouched_for && !approves_final;
    let found = || stage::find(entry, text, ledger.config).filter(|&stage| stage == WorkStage::Final || may_be_draft);
    entry.stage = entry.stage.or_else(found);
}
