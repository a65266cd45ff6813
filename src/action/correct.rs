//! Corrects, closes, puts off, releases and adds entries.

mod edits;
mod recorded;

pub use edits::{edited_trackers, take_in_edits, tick};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{find_id, find_item, find_project};
use crate::{
    ledger::ExtraState,
    model::{Act, Audience, Date, Entry, Id, Kind, Mistake, Money, WorkStage, add_days, words::shorten},
    pass::{Outcome, Pass, RunContext},
    reader::typed_date,
};
use recorded::{hand_lines, lines_since, record};

/// The word that clears a field.
const NONE: &str = "none";

/// An entry's fields as a person typed them. Those that are absent stay as they are.
#[derive(Clone, Default, PartialEq, clap::Args)]
pub struct Fields {
    /// Its kinds, such as `request,blocker`, `answer` for one that only closes something, or `none`
    #[arg(long, visible_alias = "kind", value_name = "KINDS")]
    pub kinds: Option<String>,
    /// Its project
    #[arg(long)]
    pub project: Option<String>,
    /// Its item, or `none`
    #[arg(long)]
    pub item: Option<String>,
    /// Its date, such as 2026-05-19 or friday, or `none`
    #[arg(long, value_name = "DATE")]
    pub due: Option<String>,
    /// Who must act, or `none`
    #[arg(long, value_name = "PERSON")]
    pub to: Option<String>,
    /// The threads that it ends, or `none`
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub closes: Option<Vec<String>>,
    /// One more thread that it ends
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub add_closes: Vec<String>,
    /// A thread that it does not end
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub remove_closes: Vec<String>,
    /// The thread that it says again, or `none`
    #[arg(long, value_name = "ID")]
    pub repeats: Option<String>,
    /// A few words for the thing itself, such as "label artwork", or `none`
    #[arg(long)]
    pub title: Option<String>,
    /// Of the work that it is about: `draft`, `final` or `none`
    #[arg(long)]
    pub stage: Option<String>,
    /// The extras that it is about, or `none` to make an ask an extra of its own
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub extras: Option<Vec<String>>,
    /// An extra's price, or its days or hours
    #[arg(long)]
    pub amount: Option<String>,
    /// An extra's state (asked, quoted, approved, invoiced, paid, declined, absorbed), or an item's; `none` takes
    /// the reader's off
    #[arg(long)]
    pub state: Option<String>,
}

/// The corrections to one entry.
#[derive(Clone, Default)]
pub struct Fix {
    pub fields: Fields,
    pub text: Option<String>,
    /// Whether the old date stays in the history.
    pub moved: bool,
    pub may_be_past: bool,
}

/// How something that a person closes has ended.
#[derive(Clone, Copy, clap::ValueEnum, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Ending {
    /// It was delivered or answered
    Met,
    /// It was called off
    Dropped,
}

/// What to do to an entry.
pub enum Verdict {
    Fix(Box<Fix>),
    Confirm,
    Strike,
    Close { on: Option<String>, outcome: Option<Ending> },
    Snooze(String),
    Release,
}

/// The entry, and the new line that records what was done to it, unless that changed nothing.
#[derive(Clone, serde::Serialize)]
pub struct Done {
    pub id: Id,
    pub line: Option<Id>,
    /// Every line that it took, in order: a guess that is moved is confirmed too.
    #[serde(skip)]
    pub lines: Vec<Id>,
    /// The extra that it changed, which a reader may have only guessed the entry to be about.
    #[serde(skip)]
    pub news: Option<String>,
}

/// Each is the ending of an ID, a verdict and the person's own words. All are done in one commit, or none.
pub fn correct(
    context: RunContext,
    subject: &str,
    verdicts: &[(String, Verdict, String)],
) -> Result<Outcome<Vec<Done>>> {
    record(context, subject, |pass| {
        pass.read(false)?;
        let one = |(ending, verdict, words): &(String, Verdict, String)| {
            let id = find_id(ending, pass.journals(), pass.archive())?;
            let before = hand_lines(pass.journals());
            let line = match carry_out(pass, &id, verdict, words)? {
                None => keep_words(pass, &id, words)?,
                line => line,
            };
            let news = line.as_ref().and_then(|line| extra_news(pass, line));
            Ok(Done { id, line, lines: lines_since(&before, pass.journals()), news })
        };
        verdicts.iter().map(one).collect()
    })
}

fn extra_news(pass: &mut Pass, line: &Id) -> Option<String> {
    pass.journals().entry(line).filter(|entry| !entry.answers.is_empty())?;
    let ledger = pass.manual_edits().ledger();
    let extra = ledger.extras_with(line).next()?;
    let name =
        extra.titled().and_then(|entry| entry.title.clone()).unwrap_or_else(|| shorten(&extra.asking().text, 60));
    Some(format!("the extra “{name}” is {}", extra.state.name()))
}

/// Words that came with a verdict that changed nothing become a note, unless the record has them already.
fn keep_words(pass: &mut Pass, id: &Id, words: &str) -> Result<Option<Id>> {
    let (journals, words) = (pass.journals(), words.trim());
    let in_entries = journals.entries.iter().filter(|entry| entry.id.is_hand()).map(|entry| &entry.text);
    let mut typed = in_entries.chain(journals.corrections.iter().map(|correction| &correction.text));
    if words.is_empty() || typed.any(|text| text == words) {
        return Ok(None);
    }
    let (project, item) =
        journals.entry(id).map(|about| (about.project.clone(), about.item.clone())).unwrap_or_default();
    pass.manual_edits().add(Entry { text: words.to_owned(), project, item, ..Entry::default() }).map(Some)
}

pub fn note(context: RunContext, text: &str, fields: &Fields) -> Result<Outcome<Id>> {
    ensure!(!text.trim().is_empty(), "the note is empty; give its text in quotes");
    record(context, "Add a note", |pass| {
        let mut entry = fields.apply(pass, Entry { text: text.trim().to_owned(), ..Entry::default() })?;
        if entry.kinds.is_empty() && entry.due.is_some() {
            entry.kinds.push(Kind::Deadline);
        }
        ensure!(entry.due.is_some() || !entry.is(Kind::Deadline), Mistake::UndatedDeadline);
        pass.manual_edits().add(entry)
    })
}

fn carry_out(pass: &mut Pass, id: &Id, verdict: &Verdict, words: &str) -> Result<Option<Id>> {
    let is_known = pass.journals().entry(id).is_some()
        || pass.journals().corrections.iter().any(|c| c.id == *id && !c.removes() && c.changes().is_empty());
    let ledger = pass.manual_edits().ledger();
    let waits =
        ledger.showings.iter().map(|showing| &*showing.entry).chain(ledger.extras.iter().map(|extra| extra.first()));
    let is_wait = ledger.thread(id).is_some() || waits.into_iter().any(|entry| entry.id == *id);
    let was_closed = pass.journals().entries.iter().any(|entry| entry.closes.contains(id));
    match verdict {
        Verdict::Strike if pass.journals().removed().covers(id) => Ok(None),
        _ if pass.journals().removed().covers(id) => {
            bail!(Mistake::Removed { id: id.clone() })
        }
        Verdict::Fix(changes) => fix(pass, id, changes, words),
        _ if !is_known => bail!("{id} is not an entry; make it one with `daybook fix {id} --kinds KIND`"),
        Verdict::Confirm => pass.manual_edits().confirm(id, words),
        Verdict::Strike => Ok(pass.manual_edits().strike(id, words)),
        Verdict::Release => Ok(pass.manual_edits().correct(id, Act::Release, words)),
        _ if !is_wait && !was_closed => bail!("{id} opened no thread; `daybook open` lists those that did"),
        Verdict::Close { on, outcome } => {
            let on = on.as_deref().map(|on| past_date(pass, on)).transpose()?;
            let state = outcome.map(|outcome| <&str>::from(outcome).to_owned());
            pass.manual_edits().close(id, Entry { text: words.to_owned(), on, state, ..Entry::default() })
        }
        Verdict::Snooze(until) => {
            let until = date(pass, until)?;
            ensure!(until >= pass.now().date_naive(), Mistake::SnoozeInPast { day: until });
            Ok(pass.manual_edits().correct(id, Act::Snooze(until), words))
        }
    }
}

fn fix(pass: &mut Pass, id: &Id, Fix { fields, text, moved, may_be_past }: &Fix, why: &str) -> Result<Option<Id>> {
    if pass.journals().entry(id).is_none() {
        make_entry(pass, id)?;
    }
    let (mut fields, mut lines) = (fields.clone(), Vec::new());
    if let Some(due) = fields.due.take_if(|_| *moved) {
        let due = date(pass, &due)?;
        lines.push(pass.manual_edits().move_to(id, due, why, *may_be_past)?);
    }
    // What becomes of an extra or an item is news of today, not a misreading of the message.
    let corrects_message = corrects_message(pass, id, &mut fields);
    let news = Fields {
        amount: fields.amount.take_if(|amount| amount != NONE && !corrects_message),
        state: fields.state.take_if(|state| state != NONE && !corrects_message),
        ..Fields::default()
    };
    let old = pass.journals().entry(id).context("it is not an entry")?;
    let mut entry = fields.apply(pass, Entry::clone(old))?;
    entry.text = text.clone().unwrap_or(entry.text);
    let becomes_deadline = entry.is(Kind::Deadline) && !old.is(Kind::Deadline);
    ensure!(entry.due.is_some() || !becomes_deadline, Mistake::UndatedDeadline);
    ensure!(!entry.closes.contains(id) && entry.repeats.as_ref() != Some(id), "an entry cannot close or repeat itself");
    let is_later = |closed: &&Id| {
        !old.closes.contains(closed) && pass.journals().entry(closed).is_some_and(|other| other.at > entry.at)
    };
    if let Some(later) = entry.closes.iter().find(is_later) {
        bail!("{later} came after {id}, which therefore cannot close it; use `daybook close {later}`");
    }
    let about =
        Entry { project: entry.project.clone(), item: entry.item.clone(), text: why.to_owned(), ..Entry::default() };
    lines.push(pass.manual_edits().fix(id, why, |old| *old = entry)?);
    if news != Fields::default() {
        lines.push(Some(add_news(pass, id, &news, about)?));
    }
    Ok(lines.into_iter().flatten().next_back())
}

/// Records a new state or amount of the extras that an entry belongs to, or else a new state of its item. `about` has the
/// entry's project and item, and the person's words.
fn add_news(pass: &mut Pass, id: &Id, news: &Fields, about: Entry) -> Result<Id> {
    let ledger = pass.manual_edits().ledger();
    // Notes that are a billable round are about their item too.
    let fits_item = |state: &str| ExtraState::named(state).is_none_or(|state| state == ExtraState::Approved);
    let is_for_item = news.amount.is_none() && news.state.as_deref().is_some_and(fits_item);
    let mut extras: Vec<Id> = ledger
        .extras_with(id)
        .filter(|extra| extra.round.is_none() || !is_for_item)
        .map(|extra| extra.first().id.clone())
        .collect();
    if extras.is_empty() {
        ensure!(news.amount.is_none() && about.item.is_some(), "{id} is not an extra; make it one with --kinds scope");
        let entry = news.apply(pass, about)?;
        return pass.manual_edits().add(entry);
    }
    if extras.contains(id) {
        extras = vec![id.clone()];
    }
    let extra = ledger.extras_with(id).next().cloned();
    let mut entry = news.apply(pass, Entry { item: None, answers: extras, ..about })?;
    if let Some(state) = &mut entry.state {
        *state = ExtraState::typed(state)?.name().to_owned();
    }
    // A client's copy may not have the price that a bare number replaces, and so cannot take the unit from that.
    if let (Some(amount), Some(extra)) = (&mut entry.amount, extra)
        && amount.currency.is_empty()
    {
        amount.currency = extra.unit_for(amount).unwrap_or_default();
    }
    pass.manual_edits().update_extra(entry)
}

/// Whether a state or an amount is what a later message about an extra said: its quote, the answer to that, or a sum that was
/// only spoken of in-house. The message is then linked to the extra.
fn corrects_message(pass: &mut Pass, id: &Id, fields: &mut Fields) -> bool {
    if fields.state.is_none() && fields.amount.is_none() {
        return false;
    }
    let Some(entry) = pass.journals().entry(id).map(|entry| Entry::clone(entry)) else { return false };
    let typed =
        fields.extras.iter().flatten().filter_map(|ending| find_id(ending, pass.journals(), pass.archive()).ok());
    let linked: Vec<Id> = typed.chain([id.clone()]).chain(entry.answers.clone()).chain(entry.closes.clone()).collect();
    let ledger = pass.manual_edits().ledger();
    let mut extras = linked.iter().flat_map(|id| ledger.extras_with(id));
    let Some(extra) = extras.next().filter(|extra| extra.first().id != *id && extra.round.is_none()) else {
        return false;
    };
    let is_last_word = extra.story.iter().all(|told| told.at <= entry.at || told.id.is_hand() || told.state.is_none());
    let is_answer = entry.is(Kind::Decision) || entry.is(Kind::Approval) || fields.extras.is_some();
    let is_said = match fields.state.as_deref().and_then(ExtraState::named) {
        Some(ExtraState::Invoiced | ExtraState::Paid) => false,
        Some(ExtraState::Quoted) => is_last_word,
        Some(_) => is_last_word && is_answer,
        None => fields.state.is_none() && entry.amount.is_some() && entry.audience == Audience::Internal,
    };
    if is_said && entry.extras.is_empty() {
        fields.extras.get_or_insert_with(|| vec![extra.first().id.to_string()]);
    }
    is_said
}

/// Gives a line to a message that the reader passed over, so that it can be fixed.
fn make_entry(pass: &mut Pass, id: &Id) -> Result<()> {
    let message =
        pass.archive().get(id)?.with_context(|| format!("{id} is not an entry, and the archive does not have it"))?;
    let (author, url) = (pass.studio().author(&message), message.url.map(|url| pass.studio().config.link(&url)));
    let (text, files) = (shorten(&message.text, 260), message.files);
    pass.manual_edits().keep(Entry {
        id: id.clone(),
        at: message.at,
        author,
        text,
        files,
        url,
        sure: true,
        ..Entry::default()
    })
}

fn date(pass: &Pass, text: &str) -> Result<Date> {
    typed_date(text, pass.now(), &pass.studio().config)
}

/// A weekday is the last such day.
fn past_date(pass: &Pass, text: &str) -> Result<Date> {
    let (day, today) = (date(pass, text)?, pass.now().date_naive());
    let is_weekday = text.trim().parse::<chrono::Weekday>().is_ok();
    let day = if is_weekday && day > today { add_days(day, -7) } else { day };
    ensure!(day <= today, Mistake::SettledInFuture { day, today });
    Ok(day)
}

/// `ending` names a line that was made by hand, or an entry whose last correction is meant.
pub fn undo(context: RunContext, ending: Option<&str>) -> Result<Outcome<Done>> {
    record(context, "Undo a correction", |pass| {
        let named = ending.map(|ending| find_id(ending, pass.journals(), pass.archive())).transpose()?;
        let id = named.clone().filter(Id::is_hand).or_else(|| pass.last_by_hand(named.as_ref()));
        // News of an extra answers its first entry, whichever of its entries was named.
        let id = id.or_else(|| {
            let first = pass.manual_edits().ledger().extras_with(named.as_ref()?).next()?.first().id.clone();
            pass.last_by_hand(Some(&first))
        });
        let id = id.context("nothing that was done by hand is left to undo")?;
        let line = pass.undo(&id)?;
        Ok(Done { id, lines: Vec::from_iter(line.clone()), line, news: None })
    })
}

/// Takes back all the [`Done::lines`] of one verdict.
pub fn undo_all(context: RunContext, lines: &[Id]) -> Result<Outcome<()>> {
    record(context, "Undo a correction", |pass| lines.iter().rev().try_for_each(|line| pass.undo(line).map(drop)))
}

/// Sets a field that was given, or clears it.
fn set<T>(field: &mut Option<T>, typed: &Option<String>, read: impl FnOnce(&str) -> Result<T>) -> Result<()> {
    if let Some(typed) = typed {
        *field = Some(typed.trim()).filter(|typed| *typed != NONE && !typed.is_empty()).map(read).transpose()?;
    }
    Ok(())
}

impl Fields {
    fn apply(&self, pass: &Pass, mut entry: Entry) -> Result<Entry> {
        let (config, journals) = (&pass.studio().config, pass.journals());
        let id = |ending: &str| find_id(ending, journals, pass.archive());
        let ids = |endings: &[String]| -> Result<Vec<Id>> {
            endings.iter().filter(|ending| *ending != NONE).map(|ending| id(ending)).collect()
        };
        let had_kinds = !entry.kinds.is_empty();
        if let Some(kinds) = &self.kinds {
            entry.kinds = Kind::list(if kinds == NONE || kinds == "answer" { "" } else { kinds })
                .map_err(|cause| anyhow!(cause))?;
        }
        // A message that was taken for something and is nothing ends and repeats nothing either, unless that is said too.
        if had_kinds && self.kinds.as_deref() == Some(NONE) {
            (entry.closes, entry.repeats) = (Vec::new(), None);
        }
        if let Some(closes) = &self.closes {
            entry.closes = ids(closes)?;
        }
        for ending in &self.add_closes {
            let added = id(ending)?;
            if !entry.closes.contains(&added) {
                entry.closes.push(added);
            }
        }
        for ending in &self.remove_closes {
            let removed = id(ending)?;
            entry.closes.retain(|closed| *closed != removed);
        }
        if let Some(extras) = &self.extras {
            entry.extras = ids(extras)?;
        }
        if self.state.as_deref() == Some(NONE) || self.extras.is_some() {
            entry.declines.clear();
        }
        set(&mut entry.title, &self.title, |title| Ok(shorten(title, 80)))?;
        set(&mut entry.stage, &self.stage, WorkStage::named)?;
        set(&mut entry.project, &self.project, |name| Ok(find_project(config, name)?.id.clone()))?;
        let project = entry.project.as_deref();
        set(&mut entry.item, &self.item, |name| {
            find_item(config, journals, project, name).or_else(|_| find_item(config, journals, None, name))
        })?;
        if self.project.is_some() && self.item.is_none() {
            pass.studio().ensure_item_in_project(&entry)?;
        }
        set(&mut entry.due, &self.due, |text| date(pass, text))?;
        set(&mut entry.to, &self.to, |name| {
            Ok(config.person_called(name).map_or(name, |person| &person.id).to_owned())
        })?;
        set(&mut entry.repeats, &self.repeats, id)?;
        set(&mut entry.amount, &self.amount, Money::typed)?;
        set(&mut entry.state, &self.state, |state| Ok(state.to_owned()))?;
        Ok(entry)
    }
}
