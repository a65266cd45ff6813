//! The settings and the directory together: who, what and where a name in a message or a journal is.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use foldhash::{HashMap, HashMapExt};

use super::{
    audiences::{self, Doubt, FoundBy, Listing},
    directory::{Directory, Name, Sort},
};
use crate::{
    config::{self, Config, Named, called},
    model::{Audience, ChatRecord, Entry, Id, Message, Outage, Time},
    vault::shortcuts::Mark,
};

/// Turns the names that journals show into the ids of the settings, and back.
pub struct Studio {
    pub config: Config,
    directory: Directory,
    /// Indices into the directory's names, by what is shown.
    by_shown: HashMap<(Sort, String), Vec<usize>>,
    /// The name in use for each thing in the settings, by its project (for an item) and id.
    by_id: HashMap<(Sort, Option<String>, String), String>,
    /// By key, each chat's index in the directory and its place in the settings.
    chats: HashMap<String, (usize, Option<Listing>)>,
    /// By key, the chats that do not get their listing's audience: why, and their settings without it.
    doubted: BTreeMap<String, (Doubt, config::Chat)>,
    /// By index in the settings, the key of the only chat that a name fitted when the vault was opened.
    sole_holders: HashMap<usize, String>,
}

impl Studio {
    pub fn new(config: Config, directory: Directory) -> Studio {
        let mut studio = Studio {
            config,
            directory: Directory { outages: directory.outages, ..Directory::default() },
            by_shown: HashMap::new(),
            by_id: HashMap::new(),
            chats: HashMap::new(),
            doubted: BTreeMap::new(),
            sole_holders: HashMap::new(),
        };
        directory.names.into_iter().for_each(|name| studio.add_name(name));
        directory.chats.iter().for_each(|chat| studio.learn_chat(chat));
        for (key, (_, listing)) in &studio.chats {
            let is_namesake = matches!(studio.doubted.get(key), Some((Doubt::Namesake(_), _)));
            let held = listing.filter(|listing| listing.found_by == FoundBy::Name && !is_namesake);
            studio.sole_holders.extend(held.map(|listing| (listing.index, key.clone())));
        }
        let config = studio.config.clone();
        config.people.iter().for_each(|person| studio.claim(Sort::Person, None, person));
        for project in &config.projects {
            studio.claim(Sort::Project, None, project);
            project.items.iter().for_each(|item| studio.claim(Sort::Item, Some(&project.id), item));
        }
        studio
    }

    pub fn directory(&self) -> &Directory {
        &self.directory
    }

    /// Stands for all that reading a journal's lines takes from the settings and the directory.
    pub fn names_mark(&self) -> Mark {
        let Config { zone, people, projects, chats, .. } = &self.config;
        Mark::of((zone.name(), people, projects, chats, &self.directory.names, self.chats_mark()))
    }

    /// Stands for every chat's key and names, and for which of them are denied an audience.
    pub fn chats_mark(&self) -> Mark {
        let names: Vec<Vec<&str>> = self.directory.chats.iter().map(|chat| chat.spellings().collect()).collect();
        Mark::of((names, self.doubted.keys().collect::<Vec<_>>()))
    }

    fn add_name(&mut self, name: Name) {
        self.by_shown.entry((name.sort, name.shown.clone())).or_default().push(self.directory.names.len());
        self.directory.names.push(name);
    }

    fn named(&self, sort: Sort, shown: &str) -> impl Iterator<Item = (usize, &Name)> + use<'_> {
        let indices = self.by_shown.get(&(sort, shown.to_owned())).into_iter().flatten();
        indices.map(|&index| (index, &self.directory.names[index]))
    }

    /// Gives something in the settings its name, or its name and id where another thing there has had that name.
    fn claim(&mut self, sort: Sort, project: Option<&String>, thing: &impl Named) {
        let mut shown = thing.name().to_owned();
        loop {
            let Some((index, holder)) = self.named(sort, &shown).find(|(_, name)| name.project.as_ref() == project)
            else {
                self.add_name(Name {
                    shown: shown.clone(),
                    sort,
                    id: thing.id().to_owned(),
                    project: project.cloned(),
                });
                break;
            };
            let holder = match sort {
                Sort::Person => self.listed_person(&holder.id),
                Sort::Project => self.config.project(&holder.id).map(Named::id),
                Sort::Item => self.config.item(project.map(String::as_str), &holder.id).map(Named::id),
                Sort::Chat => None,
            };
            if holder.is_none_or(|holder| holder == thing.id()) {
                self.directory.names[index].id = thing.id().to_owned();
                break;
            }
            shown = format!("{shown} ({})", thing.id());
        }
        self.by_id.insert((sort, project.cloned(), thing.id().to_owned()), shown);
    }

    fn listed_person(&self, id_or_account: &str) -> Option<&str> {
        self.config.person(id_or_account).or_else(|| self.config.person_with_account(id_or_account)).map(Named::id)
    }

    fn shown(&self, sort: Sort, project: Option<&str>, id: &str) -> String {
        self.by_id.get(&(sort, project.map(str::to_owned), id.to_owned())).map_or(id, String::as_str).to_owned()
    }

    pub fn shown_person(&self, id: &str) -> String {
        self.shown(Sort::Person, None, id)
    }

    pub fn shown_project(&self, id: &str) -> String {
        self.shown(Sort::Project, None, id)
    }

    pub fn shown_item(&self, project: Option<&str>, id: &str) -> String {
        self.shown(Sort::Item, project, id)
    }

    /// The id of the person with this name. Someone that the settings do not list is known by the name itself.
    pub fn person_shown_as(&self, shown: &str) -> String {
        let known = self.named(Sort::Person, shown).find_map(|(_, name)| self.listed_person(&name.id));
        known.or_else(|| called(&self.config.people, shown).map(Named::id)).unwrap_or(shown).to_owned()
    }

    pub fn project_shown_as(&self, shown: &str) -> Option<String> {
        let known = self.named(Sort::Project, shown).find_map(|(_, name)| self.config.project(&name.id));
        known.or_else(|| called(&self.config.projects, shown)).map(|project| project.id.clone())
    }

    /// An entry's project and item: the item's project, else the one given, else its chat's.
    pub fn place(&self, id: &Id, project: Option<&str>, item: Option<&str>) -> (Option<String>, Option<String>) {
        let project = project.or_else(|| self.chat_settings(id.chat())?.project.as_deref());
        let listed = item.and_then(|shown| {
            let own = self.named(Sort::Item, shown).find(|(_, name)| name.project.as_deref() == project);
            let by_name = |(_, name): (usize, &Name)| self.config.item_called(name.project.as_deref(), &name.id);
            own.and_then(by_name).or_else(|| self.config.item_called(project, shown)).or_else(|| {
                let mut elsewhere = self.named(Sort::Item, shown).filter_map(by_name);
                elsewhere.next().filter(|_| elsewhere.next().is_none())
            })
        });
        match listed {
            Some((project, item)) => (Some(project.id.clone()), Some(item.id.clone())),
            None => (project.map(str::to_owned), item.map(str::to_owned)),
        }
    }

    /// Fails if an entry's item would take it out of the project that a person gave it.
    pub fn ensure_item_in_project(&self, entry: &Entry) -> Result<()> {
        let mut placed = entry.clone();
        self.normalize(&mut placed);
        if let (Some(given), Some(own), Some(item)) = (&entry.project, &placed.project, &placed.item)
            && given != own
        {
            bail!(
                "{} is an item of {}; change the item too",
                self.shown_item(Some(own), item),
                self.shown_project(own)
            );
        }
        Ok(())
    }

    /// Makes an entry's names what reading its line back would give, and fills in what follows from its chat.
    pub fn normalize(&self, entry: &mut Entry) {
        for name in std::iter::once(&mut entry.author).chain(&mut entry.to) {
            *name = self.listed_person(name).map_or_else(|| self.person_shown_as(name), str::to_owned);
        }
        let project = entry.project.as_deref().and_then(|id| self.config.project(id)).map(Named::id);
        let home = project.or_else(|| self.chat_settings(entry.id.chat())?.project.as_deref());
        let item = entry.item.as_deref().map(|item| self.shown_item(home, item));
        (entry.project, entry.item) = self.place(&entry.id, project, item.as_deref());
        self.fill_chat(entry);
    }

    pub(super) fn fill_chat(&self, entry: &mut Entry) {
        entry.chat = if entry.id.is_hand() { "hand" } else { self.chat_name(entry.id.chat()) }.to_owned();
        entry.audience = self.chat_settings(entry.id.chat()).map(|chat| chat.audience).unwrap_or_default();
    }

    /// The id of a message's sender, else their name.
    pub fn author(&self, message: &Message) -> String {
        self.listed_person(&message.account).map_or_else(|| self.person_shown_as(&message.author), str::to_owned)
    }

    /// Remembers an unlisted sender's account, so that listing it later finds their entries under any name.
    pub fn learn_author(&mut self, shown: &str, account: &str) {
        if shown != account && self.listed_person(account).is_none() && self.named(Sort::Person, shown).next().is_none()
        {
            self.add_name(Name { shown: shown.to_owned(), sort: Sort::Person, id: account.to_owned(), project: None });
        }
    }

    pub fn learn_chat(&mut self, record: &ChatRecord) {
        let index = self.chats.get(&record.key).map_or(self.directory.chats.len(), |(index, _)| *index);
        match self.directory.chats.get_mut(index) {
            Some(known) => known.absorb(record),
            None => self.directory.chats.push(record.clone()),
        }
        let chat = &mut self.directory.chats[index];
        chat.read_to = self.config.zone.local(chat.read_to);
        let listing = Listing::of(&self.config, chat);
        let former = self.chats.insert(record.key.clone(), (index, listing)).and_then(|(_, former)| former);
        self.doubted.remove(&record.key);
        for listing in listing.into_iter().chain(former.filter(|&former| Some(former) != listing)) {
            self.give_audience(listing.index);
        }
    }

    /// Decides which of the chats that share a listing get its audience. When a second chat takes the name, the
    /// directory records which had it, so that every copy of the vault decides the same.
    fn give_audience(&mut self, index: usize) {
        let listed = self.config.chats[index].clone();
        if listed.audience == Audience::Internal {
            return;
        }
        let all = self.chats.values().filter_map(|(at, listing)| Some((&self.directory.chats[*at], (*listing)?)));
        let sharing = all.filter(|(_, listing)| listing.index == index);
        let chats: Vec<(&ChatRecord, FoundBy)> = sharing.map(|(chat, listing)| (chat, listing.found_by)).collect();
        let recorded = self.named(Sort::Chat, listed.spelling()).next().map(|(_, name)| name.id.clone());
        let holder = recorded.clone().or_else(|| self.sole_holders.get(&index).cloned());
        let doubts = audiences::doubts(&listed, &chats, holder.as_deref());
        let is_contested = doubts.values().any(|doubt| matches!(doubt, Doubt::Namesake(_)));

        for (chat, _) in chats {
            self.doubted.remove(&chat.key);
        }
        let internal = config::Chat { audience: Audience::Internal, ..listed.clone() };
        self.doubted.extend(doubts.into_iter().map(|(key, doubt)| (key, (doubt, internal.clone()))));
        if let Some(id) = holder.filter(|_| is_contested && recorded.is_none()) {
            self.add_name(Name { shown: listed.spelling().to_owned(), sort: Sort::Chat, id, project: None });
        }
    }

    /// For each chat that is internal although it has the name of a client's or vendor's: its key, and why.
    pub fn doubted_chats(&self) -> impl Iterator<Item = (&str, String)> {
        self.doubted.iter().filter_map(|(key, (doubt, _))| {
            let (index, listing) = self.chats.get(key)?;
            let listed = &self.config.chats[listing.as_ref()?.index];
            Some((key.as_str(), doubt.explain(&self.directory.chats[*index], listed)))
        })
    }

    /// Takes back how far a chat was read, which [`Studio::learn_chat`] never does.
    pub fn rewind_chat(&mut self, key: &str, read_to: Time) {
        if let Some((index, _)) = self.chats.get(key) {
            self.directory.chats[*index].read_to = self.config.zone.local(read_to);
        }
    }

    pub fn set_trouble(&mut self, key: &str, trouble: Option<String>) {
        if let Some((index, _)) = self.chats.get(key) {
            self.directory.chats[*index].trouble = trouble;
        }
    }

    pub fn set_source(&mut self, key: &str, source: &str, is_read_by_it: bool) {
        if let Some((index, _)) = self.chats.get(key) {
            let sources = &mut self.directory.chats[*index].sources;
            sources.retain(|known| known != source);
            sources.extend(is_read_by_it.then(|| source.to_owned()));
            sources.sort();
        }
    }

    pub fn set_outages(&mut self, outages: Vec<Outage>) {
        self.directory.outages = outages;
    }

    pub fn chat(&self, key: &str) -> Option<&ChatRecord> {
        self.chats.get(key).map(|(index, _)| &self.directory.chats[*index])
    }

    pub fn chat_name<'a>(&'a self, key: &'a str) -> &'a str {
        self.chat(key).map_or(key.split_once(':').map_or(key, |(_, bare)| bare), |chat| &chat.name)
    }

    pub fn chat_settings(&self, key: &str) -> Option<&config::Chat> {
        if let Some((_, internal)) = self.doubted.get(key) {
            return Some(internal);
        }
        match self.chats.get(key) {
            Some((_, listing)) => listing.map(|listing| &self.config.chats[listing.index]),
            None => self.settings_for(&ChatRecord { key: key.to_owned(), ..ChatRecord::default() }),
        }
    }

    /// The settings of a chat that may not be in the directory yet.
    pub fn settings_for(&self, chat: &ChatRecord) -> Option<&config::Chat> {
        Listing::of(&self.config, chat).map(|listing| &self.config.chats[listing.index])
    }

    pub fn is_ignored(&self, key: &str) -> bool {
        self.chat_settings(key).is_some_and(|chat| chat.ignore)
    }
}
