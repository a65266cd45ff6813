//! What the settings call items, people and projects, and which of them a message names.

use std::{collections::BTreeSet, hash::Hash};

use foldhash::HashMap;

use super::{
    gist::Gist,
    input::Input,
    keys::{Key, key},
    name::{Mark, MarkSort, Name},
    phrases::Phrases,
};
use crate::{
    config::{self, Config, Item, ItemType, Named as _, Project},
    model::{Audience, Side, words::has_any},
};

pub struct Names {
    pub items: Vec<ItemName>,
    pub projects: Vec<(String, Name)>,
    pub people: Vec<Person>,
    /// Whether the settings list any client or vendor, or a chat with one.
    pub has_outsiders: bool,
    person_at: HashMap<Key, usize>,
    /// What each run of words may name.
    bearers: HashMap<Key, Vec<Bearer>>,
}

pub struct ItemName {
    pub project: String,
    pub id: String,
    /// As an entry about it has.
    pub key: Key,
    pub project_key: Key,
    /// Among all the items, and among its project's.
    pub at: usize,
    pub place: usize,
    pub r#type: ItemType,
    pub name: Name,
    /// Its names and its type, for the encoder.
    pub description: String,
    /// Of the words that set it apart from its project's other items.
    pub gist: Gist,
    /// The words and pairs of words that none of those has in its name.
    pub marks: Vec<Mark>,
}

pub struct Person {
    pub id: String,
    pub key: Key,
    pub name: Name,
    pub side: Side,
    pub runs_things: bool,
    pub judges_work: bool,
    pub keeps_machines: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Bearer {
    Item(usize),
    Mark(usize),
    Project(usize),
    Person(usize),
}

/// What a message names. The numbers are places in [`Names`], in order.
#[derive(Default)]
pub struct Named {
    pub items: Vec<usize>,
    /// Those, and the items of which it has words that set them apart.
    marked: Vec<usize>,
    pub projects: Vec<usize>,
    pub people: Vec<Key>,
}

impl Named {
    pub fn marks(&self, item: &ItemName) -> bool {
        self.marked.binary_search(&item.at).is_ok()
    }

    pub fn has(&self, item: &ItemName) -> bool {
        self.items.binary_search(&item.at).is_ok()
    }
}

impl Names {
    pub fn new(config: &Config) -> Names {
        let mut items: Vec<ItemName> = config.projects.iter().flat_map(items_of).collect();
        items.iter_mut().enumerate().for_each(|(at, item)| item.at = at);
        let project = |one: &Project| (one.id.clone(), Name::new(one.spellings().chain(one.client.as_deref())));
        let projects: Vec<_> = config.projects.iter().map(project).collect();
        let people: Vec<Person> = config.people.iter().map(Person::new).collect();

        let mut bearers: HashMap<Key, Vec<Bearer>> = HashMap::default();
        let mut add =
            |keys: Vec<Key>, bearer| keys.into_iter().for_each(|k| bearers.entry(k).or_default().push(bearer));
        for item in &items {
            let marks = item.marks.iter().filter(|mark| mark.sort != MarkSort::Number);
            add(item.name.keys(), Bearer::Item(item.at));
            add(marks.map(|mark| mark.key).collect(), Bearer::Mark(item.at));
        }
        projects.iter().enumerate().for_each(|(at, (_, name))| add(name.keys(), Bearer::Project(at)));
        people.iter().enumerate().for_each(|(at, person)| add(person.name.keys(), Bearer::Person(at)));

        let has_outsiders = config.chats.iter().any(|chat| chat.audience != Audience::Internal)
            || people.iter().any(|person| person.side != Side::Studio);
        let person_at = people.iter().map(|person| person.key).zip(0..).collect();
        Names { items, projects, people, has_outsiders, person_at, bearers }
    }

    pub fn person(&self, id: Key) -> Option<&Person> {
        self.person_at.get(&id).map(|&at| &self.people[at])
    }

    pub fn side(&self, person: Key) -> Side {
        self.person(person).map(|person| person.side).unwrap_or_default()
    }

    /// The project that a message names, if it names just one.
    pub fn project_in(&self, named: &Named) -> Option<&str> {
        if let [only] = named.projects[..] { Some(&self.projects[only].0) } else { None }
    }

    pub fn find(&self, texts: [&Phrases; 2]) -> Named {
        let runs = texts.into_iter().flat_map(Phrases::runs);
        let mut bearers: Vec<Bearer> = runs.filter_map(|run| self.bearers.get(&run)).flatten().copied().collect();
        bearers.sort_unstable();
        bearers.dedup();
        let (mut named, is_there) = (Named::default(), |name: &Name| texts.iter().any(|text| name.is_in(text)));
        for bearer in bearers {
            match bearer {
                Bearer::Item(at) if is_there(&self.items[at].name) => named.items.push(at),
                Bearer::Mark(at) => named.marked.push(at),
                Bearer::Project(at) if is_there(&self.projects[at].1) => named.projects.push(at),
                Bearer::Person(at) if is_there(&self.people[at].name) => named.people.push(self.people[at].key),
                _ => {}
            }
        }
        named.marked.extend(&named.items);
        named.marked.sort_unstable();
        named
    }
}

impl Person {
    fn new(person: &config::Person) -> Person {
        let is = |roles: &[&str]| has_any(person.role.as_deref().unwrap_or_default(), roles);
        Person {
            id: person.id.clone(),
            key: key(&person.id),
            name: Name::personal(person.spellings()),
            side: person.side.unwrap_or_default(),
            runs_things: is(&["producer", "manager", "coordinator", "account", "pm"]),
            judges_work: is(&["director", "supervisor", "lead", "head", "founder", "owner"]),
            keeps_machines: is(&["systems", "it", "pipeline", "wrangler", "admin", "ops"]),
        }
    }
}

fn items_of(project: &Project) -> Vec<ItemName> {
    let written = |item: &Item| item.spellings().skip(1).collect::<Vec<_>>().join(", ");
    let tokens = |item: &Item| BTreeSet::from_iter(Input::new(&written(item), &[], Default::default()).tokens);
    let names: Vec<_> = project.items.iter().map(|item| (item, Name::new(item.spellings()), tokens(item))).collect();
    let of_project = Name::new(project.spellings());
    let with_token = tally(names.iter().flat_map(|(_, _, tokens)| tokens.iter().copied()));
    let all = names.iter().map(|(_, name, _)| name);
    let with_word = tally(all.clone().chain([&of_project]).flat_map(|name| name.words.all()).copied());
    let with_mark = tally(all.flat_map(Name::marks).map(|mark| mark.key));
    let finish = |(place, (item, mut name, tokens)): (usize, (&Item, Name, BTreeSet<_>))| {
        name.doubt(|spelling| with_word.get(&spelling).is_some_and(|&count| count > 1));
        let mut marks = name.marks();
        marks.retain(|mark| with_mark[&mark.key] == 1 && !of_project.words.has(mark.key));
        ItemName {
            key: key((Some(project.id.as_str()), item.id.as_str())),
            project_key: key(&project.id),
            gist: Gist::of(tokens.into_iter().map(|token| (token, (with_token[&token] as f32).recip()))),
            description: format!("{} ({})", written(item), <&str>::from(item.r#type)),
            project: project.id.clone(),
            id: item.id.clone(),
            r#type: item.r#type,
            at: 0,
            place,
            name,
            marks,
        }
    };
    names.into_iter().enumerate().map(finish).collect()
}

fn tally<T: Eq + Hash>(all: impl Iterator<Item = T>) -> HashMap<T, usize> {
    let mut counts = HashMap::default();
    all.for_each(|one| *counts.entry(one).or_default() += 1);
    counts
}
