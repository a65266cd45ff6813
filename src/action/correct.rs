//! Corrects, closes, puts off, releases and adds entries.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{find_id, find_item, find_project};
use crate::{
    ledger::ExtraState,
    model::{Act, Date, Entry, Id, Kind, Money, words::shorten},
    pass::{self, Outcome, Pass, RunContext, Scope},
    reader::typed_date,
};

/// The word that clears a field.
const NONE: &str = "none";

/// An entry's fields as a person typed them. Those that are absent stay as they are.
#[derive(Clone, Default, PartialEq, clap::Args)]
pub struct Fields {
    /// Its kinds, such as `request,blocker`, or `none`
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
    /// The thread that it says again, or `none`
    #[arg(long, value_name = "ID")]
    pub repeats: Option<String>,
    /// An extra's price
    #[arg(long)]
    pub amount: Option<String>,
    /// An extra's state (asked, quoted, approved, declined, absorbed), or an item's
    #[arg(long)]
    pub state: Option<String>,
}

/// What to do to an entry.
pub enum Verdict {
    Fix { fields: Box<Fields>, text: Option<String>, moved: bool },
    Confirm,
    Strike,
    Close,
    Snooze(String),
    Release,
}

/// The entry, and the new line that records what was done to it, unless that changed nothing.
#[derive(serde::Serialize)]
pub struct Done {
    pub id: Id,
    pub line: Option<Id>,
}

/// Each is the ending of an ID, a verdict and the person's own words. All are done in one commit, or none.
pub fn correct(
    context: RunContext,
    subject: &str,
    verdicts: &[(String, Verdict, String)],
) -> Result<Outcome<Vec<Done>>> {
    context.vault.config()?;
    pass::run(context, Scope::Change, subject, |pass| {
        pass.read(false)?;
        let one = |(ending, verdict, words): &(String, Verdict, String)| {
            let id = find_id(ending, pass.journals(), pass.archive())?;
            Ok(Done { line: carry_out(pass, &id, verdict, words)?, id })
        };
        verdicts.iter().map(one).collect()
    })
}

pub fn note(context: RunContext, text: &str, fields: &Fields) -> Result<Outcome<Id>> {
    context.vault.config()?;
    ensure!(!text.trim().is_empty(), "the note is empty; give its text in quotes");
    pass::run(context, Scope::Change, "Add a note", |pass| {
        let mut entry = fields.apply(pass, Entry { text: text.trim().to_owned(), ..Entry::default() })?;
        if entry.kinds.is_empty() && entry.due.is_some() {
            entry.kinds.push(Kind::Deadline);
        }
        ensure!(entry.due.is_some() || !entry.is(Kind::Deadline), "a deadline needs a date; add --due");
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
            bail!("{id} was struck or forgotten; add what it said with `daybook note`")
        }
        Verdict::Fix { fields, text, moved } => fix(pass, id, fields, text.as_deref(), *moved, words),
        _ if !is_known => bail!("{id} is not an entry; make it one with `daybook fix {id} --kinds KIND`"),
        Verdict::Confirm => pass.manual_edits().fix(id, words, |entry| entry.sure = true),
        Verdict::Strike => Ok(pass.manual_edits().strike(id, words)),
        Verdict::Release => Ok(pass.manual_edits().correct(id, Act::Release, words)),
        _ if !is_wait && !was_closed => bail!("{id} opened no thread; `daybook open` lists those that did"),
        Verdict::Close => pass.manual_edits().close(id, Entry { text: words.to_owned(), ..Entry::default() }),
        Verdict::Snooze(until) => {
            let until = date(pass, until)?;
            ensure!(until >= pass.now().date_naive(), "{until} has passed; give today to end a snooze, or a later day");
            Ok(pass.manual_edits().correct(id, Act::Snooze(until), words))
        }
    }
}

fn fix(pass: &mut Pass, id: &Id, fields: &Fields, text: Option<&str>, moved: bool, why: &str) -> Result<Option<Id>> {
    if pass.journals().entry(id).is_none() {
        make_entry(pass, id)?;
    }
    let (mut fields, mut lines) = (fields.clone(), Vec::new());
    if let Some(due) = fields.due.take_if(|_| moved) {
        let due = date(pass, &due)?;
        lines.push(pass.manual_edits().move_to(id, due, why)?);
    }
    // What becomes of an extra or an item is news of today, not a misreading of the message.
    let news = Fields { amount: fields.amount.take(), state: fields.state.take(), ..Fields::default() };
    let mut entry = fields.apply(pass, Entry::clone(pass.journals().entry(id).context("it is not an entry")?))?;
    entry.text = text.map_or(entry.text, str::to_owned);
    ensure!(!entry.closes.contains(id) && entry.repeats.as_ref() != Some(id), "an entry cannot close or repeat itself");
    let mut about =
        Entry { project: entry.project.clone(), item: entry.item.clone(), text: why.to_owned(), ..Entry::default() };
    lines.push(pass.manual_edits().fix(id, why, |old| *old = entry)?);
    if news != Fields::default() {
        match pass.manual_edits().ledger().extras.iter().find(|extra| extra.story.iter().any(|told| told.id == *id)) {
            Some(extra) => (about.item, about.answers) = (None, vec![extra.first().id.clone()]),
            None => ensure!(
                news.amount.is_none() && about.item.is_some(),
                "{id} is not an extra; make it one with --kinds scope"
            ),
        }
        let is_state = |state: &String| about.answers.is_empty() || ExtraState::named(state).is_some();
        ensure!(news.state.iter().all(is_state), "an extra is asked, quoted, approved, declined or absorbed");
        let entry = news.apply(pass, about)?;
        lines.push(Some(pass.manual_edits().add(entry)?));
    }
    Ok(lines.into_iter().flatten().next_back())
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
        if let Some(kinds) = &self.kinds {
            entry.kinds = Kind::list(if kinds == NONE { "" } else { kinds }).map_err(|cause| anyhow!(cause))?;
        }
        if let Some(closes) = &self.closes {
            entry.closes =
                closes.iter().filter(|ending| *ending != NONE).map(|ending| id(ending)).collect::<Result<_>>()?;
        }
        set(&mut entry.project, &self.project, |name| Ok(find_project(config, name)?.id.clone()))?;
        let project = entry.project.as_deref();
        set(&mut entry.item, &self.item, |name| {
            find_item(config, journals, project, name).or_else(|_| find_item(config, journals, None, name))
        })?;
        set(&mut entry.due, &self.due, |text| date(pass, text))?;
        set(&mut entry.to, &self.to, |name| {
            Ok(config.person_called(name).map_or(name, |person| &person.id).to_owned())
        })?;
        set(&mut entry.repeats, &self.repeats, id)?;
        set(&mut entry.amount, &self.amount, |text| {
            Money::parse(text).with_context(|| format!("`{text}` is not an amount such as $1,200"))
        })?;
        set(&mut entry.state, &self.state, |state| Ok(state.to_owned()))?;
        Ok(entry)
    }
}
