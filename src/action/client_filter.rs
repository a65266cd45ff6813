//! The one filter for everything that is made for a client.

use std::{borrow::Cow, collections::BTreeMap};

use anyhow::{Result, ensure};
use foldhash::{HashMap, HashSet};

use super::OpenedVault;
use crate::{
    config::Project,
    journal::{Files, Journals, Snapshot, Studio},
    ledger::{Coverage, ExtraState, ItemState, Ledger},
    markdown::Document,
    model::{Act, Audience, By, Change, Correction, Entry, Field, Id, Mistake, Revised, Time, words},
};

/// What a project's client may see: their own chats with the studio, as they were said, and what a person did about
/// those, without words.
pub struct ClientFilter<'s> {
    studio: &'s Studio,
    journals: &'s Journals,
    project: &'s str,
    /// The entries of those chats, before any fix.
    said: HashMap<&'s Id, Entry>,
    /// The items and people that the settings do not list, but that the client knows from those chats.
    known_names: HashSet<String>,
}

impl<'s> ClientFilter<'s> {
    /// Also cuts `coverage` down to those chats.
    pub fn new(
        studio: &'s Studio,
        journals: &'s Journals,
        project: &'s Project,
        coverage: &mut Coverage,
    ) -> Result<ClientFilter<'s>> {
        ensure!(
            studio.config.has_client_chat(Some(&project.id)),
            Mistake::NoClientChat { project: project.id.clone() }
        );
        let mut shared = ClientFilter {
            studio,
            journals,
            project: &project.id,
            said: HashMap::default(),
            known_names: HashSet::default(),
        };
        shared.said = shared.before_fixes();
        shared.known_names = shared.names_in_shared_chats();
        coverage.chats.retain(|key, _| shared.has_chat(key));
        coverage.outages.clear();
        Ok(shared)
    }

    fn has_chat(&self, key: &str) -> bool {
        let chat = self.studio.chat_settings(key).filter(|chat| chat.audience == Audience::Client);
        chat.is_some_and(|chat| chat.project.as_deref() == Some(self.project))
    }

    fn before_fixes(&self) -> HashMap<&'s Id, Entry> {
        let shared = self.journals.entries.iter().filter(|entry| !entry.id.is_hand() && self.has_chat(entry.id.chat()));
        let mut said: HashMap<&Id, Entry> = shared.map(|entry| (&entry.id, Entry::clone(entry))).collect();
        for fix in self.journals.corrections.iter().rev() {
            // A fix still holds the words of a message that was deleted since.
            if let Some(entry) = said.get_mut(&fix.target).filter(|entry| entry.revised != Some(Revised::Deleted)) {
                fix.revert(entry);
            }
        }
        said
    }

    /// A reader can carry a name over from another entry, so one that was also typed by hand or used in another chat
    /// counts only if a shared message has it in so many words.
    fn names_in_shared_chats(&self) -> HashSet<String> {
        let names = |entry: &Entry| [entry.item.clone(), entry.to.clone()].into_iter().flatten();
        let changes = self.journals.corrections.iter().flat_map(Correction::changes);
        let typed = changes.filter(|change| matches!(change.field, Field::Item | Field::To | Field::Author));
        let mut from_elsewhere: HashSet<String> = typed.map(|change| change.to.clone()).collect();
        for entry in self.journals.entries.iter().filter(|entry| !self.said.contains_key(&entry.id)) {
            from_elsewhere.extend(names(entry).chain([entry.author.clone()]));
        }
        let mut known: HashSet<String> = self.said.values().map(|entry| entry.author.clone()).collect();
        for entry in self.said.values() {
            known.extend(names(entry).filter(|name| entry.by == By::Given || !from_elsewhere.contains(name)));
        }
        let all_said = self.said.values().map(Entry::wording).collect::<Vec<_>>().join(" _ ");
        let says = words::sayer(&all_said);
        from_elsewhere.retain(|name| !known.contains(name) && says(&[&words::split(name).join(" ")]));
        known.extend(from_elsewhere);
        known
    }

    fn knows_item(&self, item: &str) -> bool {
        self.studio.config.item(Some(self.project), item).is_some() || self.known_names.contains(item)
    }

    fn knows_person(&self, person: &str) -> bool {
        self.studio.config.person(person).is_some() || self.known_names.contains(person)
    }

    /// A guess keeps no labels, though it can still be what ended a thread.
    pub fn entry(&self, mut entry: Entry) -> Option<Entry> {
        let is_shared = |id: &Id| self.has_chat(id.chat());
        entry.closes.retain(is_shared);
        entry.answers.retain(is_shared);
        entry.extras.retain(is_shared);
        entry.declines.retain(is_shared);
        entry.repeats = entry.repeats.filter(is_shared);
        if entry.id.is_hand() {
            entry.project.take_if(|project| project != self.project);
            let is_about_shared = !entry.closes.is_empty()
                || !entry.answers.is_empty()
                || (entry.kinds.is_empty() && entry.state.is_some() && entry.project.is_some());
            let wordless = Entry { author: self.studio.config.owner_id().to_owned(), ..Entry::default() };
            return is_about_shared.then(|| self.without_typed_words(entry, &wordless));
        }
        let said = self.said.get(&entry.id).filter(|_| entry.project.as_deref() == Some(self.project))?;
        let mut entry = self.without_typed_words(entry, said);
        if !entry.sure {
            entry.kinds.clear();
            (entry.due, entry.to, entry.repeats) = Default::default();
        }
        Some(entry)
    }

    /// Takes its words from `said`. A name that was corrected stays if the client knows it, and a state if it is one
    /// of daybook's own.
    fn without_typed_words(&self, entry: Entry, said: &Entry) -> Entry {
        let is_known_state = |state: &String| {
            state == "met"
                || ExtraState::named(state).is_some()
                || !matches!(ItemState::typed(state), ItemState::Typed(_))
        };
        let item = said.item.as_deref().filter(|item| self.knows_item(item));
        let item_name = item.map(|item| self.studio.config.item_name(Some(self.project), item));
        let is_own_words = |title: &String| {
            let is_found = said.title.as_ref() == Some(title) && said.by != By::Llm && said.by != By::Given;
            is_found || item_name == Some(title) || said.says(title)
        };
        Entry {
            text: said.text.clone(),
            files: said.files.clone(),
            url: said.url.clone(),
            reworded: false,
            title: entry.title.filter(is_own_words),
            summary: None,
            more_items: entry.more_items.iter().filter(|item| self.knows_item(item)).cloned().collect(),
            item_type: None,
            author: if self.knows_person(&entry.author) { entry.author } else { said.author.clone() },
            to: entry.to.and_then(|to| [to].into_iter().chain(said.to.clone()).find(|to| self.knows_person(to))),
            item: entry
                .item
                .and_then(|item| [item].into_iter().chain(said.item.clone()).find(|item| self.knows_item(item))),
            state: entry.state.filter(is_known_state),
            ..entry
        }
    }

    pub fn ledger(&self, moment: Time) -> Ledger<'s> {
        self.journals.ledger(self.studio, moment).narrowed(|entry| self.entry(entry.clone()))
    }

    /// Each released entry's time, project and item, with the releaser's words and nothing else of it.
    pub fn released(&self) -> Vec<Entry> {
        let releases = self.journals.corrections.iter().filter(|correction| correction.act == Act::Release);
        let latest: BTreeMap<&Id, &Correction> = releases.map(|release| (&release.target, release)).collect();
        let entry = |release: &Correction| {
            let Entry { at, project, item, .. } = Entry::clone(self.journals.entry(&release.target)?);
            let Correction { id, author, text, .. } = release.clone();
            let item = item.filter(|item| self.knows_item(item));
            let mut entry = Entry { id, at, author, project, item, text, by: By::Hand, sure: true, ..Entry::default() };
            self.studio.normalize(&mut entry);
            Some(entry)
        };
        latest.into_values().filter_map(entry).collect()
    }

    /// For the producer: the chats that are drawn on, and why others that sound like the client's are not.
    pub fn account(&self) -> Vec<String> {
        let chats = self.studio.directory().chats.iter().filter(|chat| self.has_chat(&chat.key));
        let names: Vec<String> = chats.map(|chat| format!("{} ({})", chat.name, chat.platform())).collect();
        let drew_on = match names.is_empty() {
            true => "No chat with the client has been read yet.".to_owned(),
            false => format!("Drawn from the chats with the client: {}.", names.join(", ")),
        };
        let is_of_project = |key: &str| {
            self.studio.chat_settings(key).is_some_and(|chat| chat.project.as_deref() == Some(self.project))
        };
        let doubted = self.studio.doubted_chats().filter(|(key, _)| is_of_project(key));
        [drew_on].into_iter().chain(doubted.map(|(_, why)| format!("Left out: {why}."))).collect()
    }
}

/// The journals, with each journal edit that no pass has taken in yet as the fix that it will become. Without that, words
/// that were just typed over a message's would pass for the message's own.
pub fn with_edits_as_fixes(opened: &OpenedVault) -> Result<Cow<'_, Journals>> {
    let git = opened.vault.git()?;
    let files = Files::load(Snapshot::take(&opened.vault, git.as_ref())?, git.as_ref())?;
    if files.stale().next().is_none() {
        return Ok(Cow::Borrowed(&opened.journals));
    }
    let (written, mut journals) = (files.journals(&opened.studio), opened.journals.clone());
    let is_fix = |correction: &Correction| matches!(correction.act, Act::Fix(_));
    journals.corrections.retain(|correction| !is_fix(correction));
    journals.corrections.extend(written.corrections.iter().filter(|correction| is_fix(correction)).cloned());
    journals.sort();

    let as_written: HashMap<&Id, &Entry> = written.entries.iter().map(|entry| (&entry.id, &**entry)).collect();
    journals.entries.retain(|entry| entry.id.is_hand() || as_written.contains_key(&entry.id));
    for entry in &journals.entries {
        let changes = as_written.get(&entry.id).map_or(Vec::new(), |old| Change::between(old, entry));
        journals.corrections.extend((!changes.is_empty()).then(|| Correction {
            id: Id::default(),
            at: opened.now,
            author: String::new(),
            target: entry.id.clone(),
            act: Act::Fix(changes),
            item: None,
            was: None,
            text: String::new(),
        }));
    }
    Ok(Cow::Owned(journals))
}

/// Fails for a client's review that a person has typed into.
pub fn refuse_if_typed_in(path: &str, document: &Document) -> Result<()> {
    let is_for_client = path.contains("/incidents/") && path.ends_with("-client.md");
    let has_typed = || document.lines.iter().any(|line| line.typed || !line.typed_cells.is_empty());
    ensure!(
        !is_for_client || (document.is_intact() && !has_typed()),
        "{path} is for a client and was edited by hand; make the file with `daybook incident PROJECT --audience client --format csv` or `xlsx`"
    );
    Ok(())
}
