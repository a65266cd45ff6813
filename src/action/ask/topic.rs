//! What a question names, and what it asks of that, as far as its words show.

use std::collections::BTreeSet;

use anyhow::Result;
use strum::{EnumIter, IntoEnumIterator, IntoStaticStr};

use crate::{
    config::{Item, Named, Person, Project},
    language::Language,
    model::words,
    report::Page,
};

/// A language lists the words for each under `ask.words`. The first that fits is taken.
#[derive(Clone, Copy, PartialEq, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Intent {
    Invoice,
    Load,
    Extras,
    Briefed,
    Approved,
    Promised,
    Delivered,
    Problems,
    Due,
    Open,
    Status,
}

pub struct Topic<'a> {
    pub items: Vec<(&'a Project, &'a Item)>,
    pub projects: Vec<&'a Project>,
    pub people: Vec<&'a Person>,
    pub intent: Option<Intent>,
    /// Whether it speaks of a client, by that word or by name.
    pub is_about_client: bool,
    /// Whether it speaks of the studio as "we".
    pub is_about_us: bool,
    /// Whether it has words beside all those, which the ledger therefore cannot answer to.
    pub says_more: bool,
}

/// A question's words, and which of them have been accounted for.
struct Words {
    all: Vec<String>,
    used: BTreeSet<usize>,
}

impl<'a> Topic<'a> {
    pub fn of(page: &Page<'a>, question: &str) -> Result<Topic<'a>> {
        let (config, english) = (page.config(), Language::english()?);
        let mut words = Words { all: split(question), used: BTreeSet::new() };
        let mut projects: Vec<&Project> =
            config.projects.iter().filter(|project| words.take_any(project.spellings())).collect();
        let by_client = config.projects.iter().filter(|project| words.take_any(project.client.as_deref()));
        let by_client: Vec<&Project> = by_client.collect();
        let first_name = |person: &'a Person| person.name().split(' ').next();
        let people = config.people.iter().filter(|person| words.take_any(person.spellings().chain(first_name(person))));
        let people = people.collect();
        projects.extend(&by_client);

        let within =
            config.projects.iter().filter(|all| projects.is_empty() || projects.iter().any(|one| one.id == all.id));
        let candidates: Vec<(&Project, &Item)> =
            within.flat_map(|project| project.items.iter().map(move |item| (project, item))).collect();
        let mut items: Vec<_> =
            candidates.iter().copied().filter(|(_, item)| words.take_any(item.spellings())).collect();

        let mut says = |key: &str| {
            let lists = [page.language, &english].map(|language| language.name("ask.words", key));
            words.take_any(lists.into_iter().flat_map(words::list))
        };
        let intents: Vec<Intent> = Intent::iter().filter(|intent| says(intent.into())).collect();
        let (is_about_client, is_about_us) = (says("client") || !by_client.is_empty(), says("us"));
        let asks_why = says("why");
        says("filler");
        // "The river" is the one item that has that word in its name.
        for word in words.rest() {
            let named: Vec<_> = candidates
                .iter()
                .filter(|(_, item)| item.spellings().any(|name| split(name).contains(&word)))
                .collect();
            let of_project: Vec<_> = config
                .projects
                .iter()
                .filter(|project| {
                    [project.name()]
                        .into_iter()
                        .chain(project.client.as_deref())
                        .any(|name| split(name).contains(&word))
                })
                .collect();
            match (&named[..], &of_project[..]) {
                (_, [project]) => projects.push(project),
                ([item], _) if items.iter().all(|(_, known)| known.id != item.1.id) => items.push(**item),
                ([_], _) => {}
                _ => continue,
            }
            words.take_any([word.as_str()]);
        }
        let says_more = asks_why || !words.rest().is_empty();
        Ok(Topic { items, projects, people, intent: intents.first().copied(), is_about_client, is_about_us, says_more })
    }

    pub fn names_nothing(&self) -> bool {
        self.items.is_empty() && self.projects.is_empty() && self.people.is_empty()
    }

    /// Whether something of this project and item is among what the question names, if it names any.
    pub fn covers(&self, project: Option<&str>, item: Option<&str>) -> bool {
        match self.items.is_empty() {
            true => self.projects.is_empty() || self.projects.iter().any(|one| Some(one.id()) == project),
            false => self.items.iter().any(|(of, one)| Some(of.id()) == project && Some(one.id()) == item),
        }
    }

    /// The same for a person.
    pub fn has_person(&self, person: Option<&str>) -> bool {
        self.people.is_empty() || self.people.iter().any(|one| Some(one.id()) == person)
    }
}

/// Without a possessive's ending.
fn split(text: &str) -> Vec<String> {
    words::split(&text.replace("'s", "").replace("’s", ""))
}

impl Words {
    /// Whether the question has any of the phrases. A star ends one that may have any ending.
    fn take_any<'p>(&mut self, phrases: impl IntoIterator<Item = &'p str>) -> bool {
        let mut has_any = false;
        for phrase in phrases {
            let parts = split(phrase);
            let fits =
                |(word, part): (&String, &String)| word == part || (phrase.ends_with('*') && word.starts_with(part));
            for (start, window) in self.all.windows(parts.len().max(1)).enumerate() {
                if !parts.is_empty() && window.iter().zip(&parts).all(fits) {
                    self.used.extend(start..start + parts.len());
                    has_any = true;
                }
            }
        }
        has_any
    }

    fn rest(&self) -> Vec<String> {
        let unused =
            self.all.iter().enumerate().filter(|(index, word)| !self.used.contains(index) && !words::is_common(word));
        unused.map(|(_, word)| word.clone()).collect()
    }
}
