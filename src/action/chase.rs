//! The message that asks for what the studio is waiting for. One to an outsider rests only on the chats that they are in.

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use super::{
    OpenedVault,
    client_filter::{self, ClientFilter},
    prose::{Author, Genre},
};
use crate::{
    config::Named,
    journal::Journals,
    language::Language,
    ledger::{
        ExtraState, Ledger, Thread, View,
        assess::{Assessment, Said, Sources},
    },
    markdown::unescape,
    model::{Audience, Date, Entry, Id, Kind, Side},
    report::Page,
};

#[derive(Serialize)]
pub struct Chase {
    pub id: Id,
    /// A person's name, or a client's.
    pub to: Option<String>,
    /// Plain, and ready to paste.
    pub text: String,
    pub sources: Vec<Id>,
    pub by_model: bool,
}

/// A language words each under `chase`, by its kind.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Reminder {
    Asked { said: Said, due: Option<Date> },
    Promised { said: Said, due: Option<Date> },
    Due { said: Said, due: Date },
    Review { said: Said },
    Quote { said: Said },
}

/// What is waited for, as one view of the ledger has it.
struct Wait<'a> {
    reminder: Reminder,
    side: Side,
    person: Option<&'a str>,
    /// The first is where it was asked for.
    entries: Vec<&'a Entry>,
}

/// The IDs of today's tasks, most pressing first. Those that are no chase have no draft.
pub fn due(opened: &OpenedVault) -> Vec<Id> {
    opened.as_at(opened.now, |view| Assessment::of(view).tasks(view.today).into_iter().map(|task| task.id).collect())
}

/// `None` if nobody is to be chased for it, or if they were never asked in a chat that they can read.
pub fn draft(opened: &OpenedVault, id: &Id) -> Result<Option<Chase>> {
    Ok(drafts(opened, std::slice::from_ref(id))?.pop())
}

/// Of those that have one.
pub fn drafts(opened: &OpenedVault, ids: &[Id]) -> Result<Vec<Chase>> {
    drafts_by(&mut Author::quiet(&opened.files), opened, ids)
}

pub(super) fn drafts_by(author: &mut Author, opened: &OpenedVault, ids: &[Id]) -> Result<Vec<Chase>> {
    let journals = client_filter::with_edits_as_fixes(opened)?;
    let mut whole = journals.ledger(&opened.studio, opened.now);
    // An outsider's copy leaves out a wait that may have ended, but whoever chases it holds that it has not.
    let chased = whole.threads.iter_mut().filter(|thread| thread.chain.iter().any(|entry| ids.contains(&entry.id)));
    chased.for_each(|thread| thread.doubted_end = None);
    ids.iter().filter_map(|id| draft_from(author, opened, &journals, &whole, id).transpose()).collect()
}

fn draft_from(
    author: &mut Author,
    opened: &OpenedVault,
    journals: &Journals,
    whole: &Ledger,
    id: &Id,
) -> Result<Option<Chase>> {
    let (studio, config) = (&opened.studio, &opened.studio.config);
    let mut coverage = journals.coverage(studio);
    let Some(wait) = Wait::of(View::new(whole, &coverage, opened.now), id) else { return Ok(None) };
    let audience = match wait.side {
        Side::Studio => Audience::Internal,
        Side::Client => Audience::Client,
        Side::Vendor => Audience::Vendor,
    };
    let Some(asking) = wait.entries.iter().find(|entry| entry.audience == audience) else { return Ok(None) };
    let (asking, side) = (asking.id.clone(), wait.side);
    let project = studio.chat_settings(asking.chat()).and_then(|chat| config.project(chat.project.as_deref()?));
    let narrowed = match (side, project) {
        (Side::Studio, _) => None,
        (Side::Client, Some(project)) => {
            let filter = ClientFilter::new(studio, journals, project, &mut coverage)?;
            Some(whole.narrowed(|entry| filter.entry(entry.clone())))
        }
        _ => Some(as_said_in(whole, asking.chat())),
    };
    let view = View::new(narrowed.as_ref().unwrap_or(whole), &coverage, opened.now);
    let Some(wait) = Wait::of(view, &asking).filter(|wait| wait.side == side) else { return Ok(None) };
    let code = project.and_then(|project| project.language.as_ref()).filter(|_| side == Side::Client);
    let language = Language::load(&opened.vault, code.unwrap_or(&config.language))?;
    let chase = word(author, &Page::outside(view, &language).lasting(), &wait, id);
    language.check().map(|()| Some(chase))
}

/// One chat's entries, with no words that were not said in it.
fn as_said_in<'c>(whole: &Ledger<'c>, chat: &str) -> Ledger<'c> {
    whole.narrowed(|entry| {
        let item = entry.item.clone().filter(|item| whole.config.item(entry.project.as_deref(), item).is_some());
        (entry.id.chat() == chat && !entry.reworded).then(|| Entry {
            title: entry.title.clone().filter(|title| entry.says(title)),
            summary: None,
            item,
            ..entry.clone()
        })
    })
}

/// A reader's item or title stays only if the message names it.
fn without_guesses(view: View, entry: &Entry, said: Said) -> Said {
    if !entry.by.is_guess() {
        return said;
    }
    let item = entry.item.as_deref().and_then(|item| view.config().item(entry.project.as_deref(), item));
    let is_named = item.is_some_and(|item| item.spellings().any(|name| entry.says(name)));
    Said { item: said.item.filter(|_| is_named), title: said.title.filter(|title| entry.says(title)), ..said }
}

fn word(author: &mut Author, page: &Page, wait: &Wait, id: &Id) -> Chase {
    let name = wait.person.map(|person| page.config().person_name(person));
    let to = name.map(str::to_owned).or_else(|| page.view.side(wait.side, wait.entries[0].project.as_deref()).name);
    let reminder = page.tell("chase", &wait.reminder);
    let sentences = author.write(page, Genre::Chase, || {
        let said =
            wait.entries.iter().map(|entry| Sources::of([*entry]).cite(page.say("ask.said", page.view.said(entry))));
        let plain = Sources::of([wait.entries[0]])
            .cite(format!("To {}: {reminder}", to.as_deref().unwrap_or(wait.side.name())));
        [plain].into_iter().chain(said).map(|line| page.line(&line) + "\n").collect()
    });
    let body = match sentences.is_empty() {
        true => unescape(&reminder),
        false => sentences.iter().map(|sentence| sentence.value.as_str()).collect::<Vec<_>>().join(" "),
    };
    let greeting = page.say_plainly("chase.greeting", json!({"name": name.and_then(|name| name.split(' ').next())}));
    Chase {
        id: id.clone(),
        to,
        text: format!("{greeting}\n{body}"),
        sources: Sources::of(wait.entries.iter().copied()).ids().cloned().collect(),
        by_model: !sentences.is_empty(),
    }
}

impl<'a> Wait<'a> {
    fn of(view: View<'a>, id: &Id) -> Option<Wait<'a>> {
        let ledger = view.ledger;
        let from_client = |reminder, entry| Wait { reminder, side: Side::Client, person: None, entries: vec![entry] };
        if let Some(extra) = ledger.extras_with(id).find(|extra| extra.state == ExtraState::Quoted) {
            let said = Said { at: extra.since.at, ..without_guesses(view, extra.first(), view.asking(extra)) };
            return Some(from_client(Reminder::Quote { said }, &*extra.since));
        }
        if let Some(showing) = ledger.showings.iter().find(|showing| showing.entry.id == *id) {
            let said = without_guesses(view, &showing.entry, view.said(&showing.entry));
            return Some(from_client(Reminder::Review { said }, &*showing.entry));
        }
        Wait::of_thread(view, ledger.thread(id).filter(|thread| thread.end.is_none())?)
    }

    fn of_thread(view: View<'a>, thread: &'a Thread) -> Option<Wait<'a>> {
        let (side, person) = (view.ledger.owing_side(thread)?, thread.owner());
        let said = without_guesses(view, thread.first(), view.said_in(thread));
        let is_colleagues = person.is_some_and(|person| person != view.config().owner_id())
            && thread.first().audience == Audience::Internal;
        if side == Side::Studio && !is_colleagues {
            return None;
        }
        let reminder = match thread.due {
            due if thread.waits() => Reminder::Asked { said, due },
            Some(due) if thread.is(Kind::Deadline) => Reminder::Due { said, due },
            due => Reminder::Promised { said, due },
        };
        let entries = thread.chain.iter().chain(&thread.last_word).map(|entry| &**entry).collect();
        Some(Wait { reminder, side, person, entries })
    }
}
