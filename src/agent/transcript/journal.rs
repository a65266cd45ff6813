//! A conversation's decisions and blockers as entries. Their IDs are `agent:<project>-agents/<conversation>-<mark>`.
//!
//! They are in the journals alone, not in the archive of messages, so no reading of chats ever replaces them.

use anyhow::Result;
use chrono::SubsecRound;
use serde::{Deserialize, Serialize};

use super::{
    Key, UNKNOWN, block,
    likeness::Gist,
    repository,
    summary::{Bullet, SummaryPart},
};
use crate::{
    agent::{Memory, Note, Notes},
    config::called,
    journal,
    model::{By, Date, Entry, Id, Kind, Time, words::slug},
    pass::{self, Pass, RunContext, Scope},
    vault::{Private, Vault, layout::SESSIONS, state::State},
};

/// What a conversation has for the journal.
#[derive(Serialize, Deserialize)]
pub struct Told {
    pub key: Key,
    /// Its block's.
    pub day: Date,
    pub project: String,
    pub end: Time,
    pub bullets: Vec<Bullet>,
}

/// What the vault knows already: an agent that has read it says it again, and that is no news.
struct Known(Vec<Gist>);

impl Known {
    fn load(pass: &Pass, memory: &Memory) -> Result<Known> {
        let decided =
            pass.journals().entries.iter().filter(|entry| entry.is(Kind::Decision)).map(|entry| entry.text.clone());
        let noted = Notes::load(memory)?.all.into_iter().filter(Note::is_active).map(|note| note.summary);
        Ok(Known(noted.chain(decided).map(|text| Gist::of(&text)).collect()))
    }

    fn has(&self, gist: &Gist) -> bool {
        self.0.iter().any(|known| gist.repeats(known) || gist.quotes(known))
    }
}

/// Nothing goes from an encrypted block into a plain journal.
pub fn enter(pass: &mut Pass, memory: &Memory, all: &[Told]) -> Result<()> {
    let mut known = Known::load(pass, memory)?;
    let mut kept_out = None;
    for of_day in all.chunk_by(|a, b| a.day == b.day) {
        let day = of_day[0].day;
        match memory.keep_secret(&block::path(day), &journal::path(day)) {
            Ok(()) => of_day.iter().try_for_each(|told| enter_one(pass, &mut known, told))?,
            Err(cause) => kept_out = Some(cause),
        }
    }
    if let Some(cause) = kept_out {
        pass.context().reporter.warn(&format!("nothing entered the journal: {cause}"));
    }
    Ok(())
}

/// Keeps them for [`enter_held`], since only a pass writes the journal and a pass commits.
pub fn hold(vault: &Vault, all: Vec<Told>) -> Result<()> {
    let mut held = State::<Vec<Told>>::hold(vault, Private::Unentered)?;
    held.retain(|old| all.iter().all(|new| new.key != old.key));
    held.extend(all.into_iter().filter(|told| !told.bullets.is_empty()));
    held.save()
}

pub fn release(vault: &Vault, key: &Key) -> Result<()> {
    let mut held = State::<Vec<Told>>::hold(vault, Private::Unentered)?;
    held.retain(|told| told.key != *key);
    held.save()
}

/// What a person has taken out of a block meanwhile stays out of the journal.
pub fn enter_held(context: RunContext) -> Result<()> {
    let vault = context.vault;
    if State::<Vec<Told>>::peek(vault, Private::Unentered)?.is_empty() || !repository::keeps_journal(vault)? {
        return Ok(());
    }
    let mut held = State::<Vec<Told>>::hold(vault, Private::Unentered)?;
    let blocks = block::all(&vault.texts_in(SESSIONS)?.0);
    // A block that is not here may be on another branch.
    let mut due: Vec<Told> = held.extract_if(.., |told| blocks.contains_key(&told.key)).collect();
    for told in &mut due {
        let block = &blocks[&told.key];
        told.bullets.retain(|bullet| block.points.iter().any(|point| point.text == bullet.text));
        told.project.clone_from(&block.project);
    }
    if !due.is_empty() {
        let memory = Memory::open(vault, context.now)?;
        pass::run(context, Scope::Change, "Enter agents' conversations", |pass| enter(pass, &memory, &due))?;
    }
    held.save()
}

/// Adds what is new, and ends the conversation's blockers that it has since got past.
fn enter_one(pass: &mut Pass, known: &mut Known, told: &Told) -> Result<()> {
    let Told { key, project, bullets, .. } = told;
    let chat = Id::agents_in(Some(slug(project)).filter(|slug| !slug.is_empty()).as_deref().unwrap_or(UNKNOWN));
    if pass.studio().is_ignored(&chat) {
        return Ok(());
    }
    let id = |mark: &str| Id::new(&chat, &format!("{}-{mark}", key.id));
    let is_own = |id: &Id| id.is_agents() && id.key().rsplit_once('-').is_some_and(|(own, _)| own == key.id);
    let earlier: Vec<Entry> =
        pass.journals().entries.iter().filter(|e| is_own(&e.id)).map(|e| Entry::clone(e)).collect();
    let end = told.end.trunc_subsecs(0);
    let base = Entry {
        at: end,
        author: key.tool.name().to_owned(),
        project: called(&pass.studio().config.projects, project).map(|project| project.id.clone()),
        ..Entry::default()
    };
    for bullet in bullets {
        let Some(kind) = kind_of(bullet.section) else { continue };
        let (gist, id) = (Gist::of(&bullet.text), id(&bullet.section.mark(key, &bullet.text)));
        let is_told = earlier.iter().any(|entry| is_same(entry, key, bullet));
        if is_told || known.has(&gist) || pass.journals().removed().covers(&id) {
            continue;
        }
        known.0.extend((kind == Kind::Decision).then_some(gist));
        let at = bullet.at.map_or(end, |at| pass.studio().config.zone.local(at.trunc_subsecs(0)));
        let Bullet { text, by, sure, .. } = bullet.clone();
        add(pass, Entry { id, at, kinds: vec![kind], text, by, sure, ..base.clone() })?;
    }
    for blocker in earlier.iter().filter(|entry| entry.is(Kind::Blocker) && entry.at < end) {
        // The rules may well miss what a model saw, so their silence ends nothing of a model's.
        let is_judged = blocker.by != By::Llm || bullets.iter().any(|bullet| bullet.by == By::Llm);
        let is_closed = pass.journals().entries.iter().any(|entry| entry.closes.contains(&blocker.id));
        let id = id(&SummaryPart::Did.mark(key, blocker.id.key()));
        if is_judged
            && !is_closed
            && !bullets.iter().any(|b| is_same(blocker, key, b))
            && !pass.journals().removed().covers(&id)
        {
            let (text, closes) = ("the conversation went on without this blocker".to_owned(), vec![blocker.id.clone()]);
            add(
                pass,
                Entry { id, kinds: vec![Kind::Unblocked], text, closes, by: blocker.by, sure: true, ..base.clone() },
            )?;
        }
    }
    Ok(())
}

fn kind_of(section: SummaryPart) -> Option<Kind> {
    match section {
        SummaryPart::Decisions => Some(Kind::Decision),
        SummaryPart::Blockers => Some(Kind::Blocker),
        _ => None,
    }
}

/// A model words the same thing anew each time that it is asked. The rules quote, so their other words are other news.
fn is_same(entry: &Entry, key: &Key, bullet: &Bullet) -> bool {
    let is_reworded = entry.by == By::Llm || bullet.by == By::Llm || bullet.section == SummaryPart::Blockers;
    let is_alike = is_reworded && Gist::of(&entry.text).is_about(&Gist::of(&bullet.text));
    // The ID still tells it when a person has corrected the entry.
    let has_its_mark = entry.id.key().ends_with(&bullet.section.mark(key, &bullet.text));
    has_its_mark || (is_alike && kind_of(bullet.section).is_some_and(|kind| entry.is(kind)))
}

fn add(pass: &mut Pass, entry: Entry) -> Result<()> {
    pass.count_message(entry.day(), entry.id.chat());
    pass.manual_edits().keep(entry)
}
