//! Finds the messages that bear on a question, and ranks them. A clone has no archive, so there the entries stand in.

use std::collections::HashMap;

use super::topic::Topic;
use crate::{
    action::OpenedVault,
    config::Named,
    ledger::assess::{Cited, Sources},
    model::{By, Entry, Id, Message, words::shorten},
    reader::llm::ask::estimate_tokens,
    report::Page,
    search::{self, Filter, Query},
};

/// How much each way of being found adds to a message's rank. A search's falls from its first hit to its last.
const FURTHER_SEARCH: f32 = 14.0;
const SEARCH: f32 = 8.0;
const ITEM: f32 = 6.0;
const PERSON: f32 = 2.0;
const PROJECT: f32 = 2.0;
const ENTRY: f32 = 1.0;
/// The share of its rank that a message passes to those that it is linked to or stands beside.
const NEIGHBOUR: f32 = 0.6;
const HITS: usize = 30;
/// How many hits of a search bring their conversation along.
const IN_CONVERSATION: usize = 8;
/// An archive of no more messages than this is ranked whole.
const SMALL_ARCHIVE: u64 = 2000;
/// In characters.
const LONGEST: usize = 900;

pub struct Messages<'a> {
    opened: &'a OpenedVault,
    page: &'a Page<'a>,
    topic: &'a Topic<'a>,
    entries: HashMap<&'a Id, &'a Entry>,
    archived: HashMap<Id, Message>,
    ranks: HashMap<Id, f32>,
    has_all: bool,
    /// What could not be searched.
    pub notes: Vec<String>,
}

impl<'a> Messages<'a> {
    pub fn new(opened: &'a OpenedVault, page: &'a Page<'a>, topic: &'a Topic<'a>) -> Messages<'a> {
        let entries = page.view.ledger.entries.iter().map(|entry| (&entry.id, &**entry)).collect();
        let (archived, ranks) = Default::default();
        Messages { opened, page, topic, entries, archived, ranks, has_all: false, notes: Vec::new() }
    }

    /// The best hits, in the studio's language.
    pub fn best(&mut self, question: &str, most: usize) -> Vec<Cited<String>> {
        let hits = self.search(question);
        let said = hits.iter().filter_map(|id| self.as_entry(id)).take(most);
        said.map(|entry| Sources::of([&entry]).cite(self.page.say_plainly("ask.said", self.page.view.said(&entry))))
            .collect()
    }

    /// Ranks all that is known before the model has asked for anything.
    pub fn start(&mut self, question: &str) {
        let topic = self.topic;
        let whole = self.opened.archived(|archive| match archive.count_from(i64::MIN)? {
            1..=SMALL_ARCHIVE => archive.between(i64::MIN, i64::MAX),
            _ => Ok(Vec::new()),
        });
        for message in whole.unwrap_or_default() {
            self.has_all = true;
            self.ranks.insert(message.id.clone(), 0.0);
            self.archived.insert(message.id.clone(), message);
        }
        let is_narrow = !topic.items.is_empty() || !topic.projects.is_empty();
        for entry in self.entries.values() {
            let is_covered = is_narrow && topic.covers(entry.project.as_deref(), entry.item.as_deref());
            let reasons = [
                (!entry.is_remark(), ENTRY),
                (is_covered, if topic.items.is_empty() { PROJECT } else { ITEM }),
                (topic.people.iter().any(|person| entry.involves(&person.id)), PERSON),
            ];
            let rank = reasons.into_iter().filter(|(holds, _)| *holds).map(|(_, rank)| rank).sum();
            self.ranks.insert(entry.id.clone(), rank);
        }
        self.rank_search(question, SEARCH);
        for name in topic.items.iter().flat_map(|(_, item)| item.spellings()) {
            self.rank_search(&format!("\"{name}\""), ITEM / 2.0);
        }
    }

    pub fn search_further(&mut self, searches: &[String]) {
        searches.iter().for_each(|words| self.rank_search(&shorten(words, 200), FURTHER_SEARCH));
    }

    /// The best that fit in `room` tokens, oldest first, and whether those are all that there are.
    pub fn fitting(&self, mut room: usize) -> (Vec<Cited<String>>, bool) {
        let mut ranked: Vec<(&Id, f32)> = self.ranks.iter().map(|(id, rank)| (id, *rank)).collect();
        let at =
            |id: &Id| self.archived.get(id).map(|message| message.at).or(self.entries.get(id).map(|entry| entry.at));
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then_with(|| (at(b.0), b.0).cmp(&(at(a.0), a.0))));
        let (mut taken, mut is_whole) = (Vec::new(), self.has_all);
        for entry in ranked.into_iter().filter_map(|(id, _)| self.as_entry(id)) {
            let line = self.line(&entry);
            let Some(left) = room.checked_sub(estimate_tokens(&line) + 3) else {
                is_whole = false;
                break;
            };
            room = left;
            taken.push((entry, line));
        }
        taken.sort_by_key(|(entry, _)| (entry.at, entry.id.clone()));
        (taken.into_iter().map(|(entry, line)| Sources::of([&entry]).cite(line)).collect(), is_whole)
    }

    fn search(&mut self, words: &str) -> Vec<Id> {
        let query = Query { text: words.to_owned(), mode: None, filter: Filter::default(), limit: HITS };
        match search::search(&self.opened.vault, &self.opened.studio.config, &query, &|_, _| {}) {
            Ok(found) => found.hits.iter().filter_map(|hit| Id::parse(hit.id.as_ref()?)).collect(),
            Err(cause) => {
                self.notes = vec![format!("the messages could not be searched: {cause:#}")];
                Vec::new()
            }
        }
    }

    fn rank_search(&mut self, words: &str, most: f32) {
        let mut found: HashMap<Id, f32> = HashMap::new();
        for (nth, id) in self.search(words).into_iter().enumerate() {
            let rank = most * (1.0 - 0.7 * nth as f32 / HITS as f32);
            let thread = self.page.view.ledger.thread(&id).into_iter();
            let linked =
                thread.flat_map(|thread| thread.chain.iter().chain(&thread.closed_by).chain(&thread.last_word));
            let mut around: Vec<Id> = linked.map(|entry| entry.id.clone()).collect();
            if nth < IN_CONVERSATION {
                around
                    .extend(self.opened.conversation(&id, 2).unwrap_or_default().into_iter().map(|message| message.id));
            }
            for (id, rank) in around.into_iter().map(|id| (id, rank * NEIGHBOUR)).chain([(id, rank)]) {
                found.entry(id).and_modify(|known| *known = known.max(rank)).or_insert(rank);
            }
        }
        found.into_iter().for_each(|(id, rank)| *self.ranks.entry(id).or_default() += rank);
    }

    /// A message's whole text with its entry's labels. `None` for one that may not be shown, or has not been said yet.
    fn as_entry(&self, id: &Id) -> Option<Entry> {
        let (studio, entry) = (&self.opened.studio, self.entries.get(id).copied().cloned());
        let fetch = || self.opened.archived(|archive| archive.get(id)).ok().flatten();
        let entry = match self.archived.get(id).cloned().or_else(fetch) {
            Some(message) if message.notice || message.is_own_post() => return None,
            Some(message) => Entry {
                id: id.clone(),
                at: message.at,
                chat: studio.chat_name(id.chat()).to_owned(),
                author: studio.author(&message),
                url: message.url.map(|url| studio.config.link(&url)),
                text: shorten(&message.text, LONGEST),
                files: message.files,
                reworded: false,
                ..entry.unwrap_or_default()
            },
            None => entry?,
        };
        let is_shown = !studio.is_ignored(id.chat()) && !id.is_agents() && entry.at <= self.page.view.now;
        (is_shown && (!entry.wording().is_empty() || id.is_hand())).then_some(entry)
    }

    fn line(&self, entry: &Entry) -> String {
        let (view, when) = (self.page.view, entry.at.format("%a %-d %b %H:%M"));
        let year =
            Some(entry.at.format(" %Y").to_string()).filter(|year| *year != view.today.format(" %Y").to_string());
        let mut line = format!(
            "{when}{} #{} {}: {}",
            year.unwrap_or_default(),
            entry.chat,
            view.config().person_name(&entry.author),
            entry.text
        );
        line.extend(entry.files.iter().map(|file| format!(" (file: {file})")));
        let mut reading = Vec::from_iter(
            view.item_name(entry.project.as_deref(), entry.item.as_deref())
                .filter(|_| entry.sure && entry.by != By::Builtin),
        );
        if entry.by == By::Hand {
            reading.extend(["corrected by hand".to_owned(), entry.label()].into_iter().chain(entry.state.clone()));
            reading.extend(entry.due.map(|due| format!("due {due}")));
            let closed = entry.closes.iter().filter_map(|id| self.entries.get(id));
            reading.extend(closed.map(|closed| format!("ends “{}”", shorten(&closed.text, 80))));
        }
        line.extend((!reading.is_empty()).then(|| format!(" {{{}}}", reading.join("; "))));
        line
    }
}
