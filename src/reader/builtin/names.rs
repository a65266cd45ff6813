//! What the settings call items, people and projects, ready to be looked for in messages.

use std::{
    collections::{BTreeSet, HashMap},
    hash::Hash,
};

use super::{
    gist::Gist,
    input::Input,
    phrases::{self, Key, Phrases, Piece},
    sense::Sense,
};
use crate::{
    config::{Config, Item, ItemType, Named, Project},
    model::words,
};

pub struct Names {
    pub items: Vec<ItemName>,
    pub projects: Vec<(String, Name)>,
    pub people: Vec<(String, Name)>,
}

pub struct ItemName {
    pub project: String,
    pub id: String,
    pub r#type: ItemType,
    pub name: Name,
    /// Of the words that set it apart from its project's other items.
    pub gist: Gist,
    /// The words and pairs of words that none of those has in its name.
    pub marks: Vec<Mark>,
}

pub struct Mark {
    pub key: Key,
    pub sort: MarkSort,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MarkSort {
    Word,
    Number,
    Pair,
}

pub struct Name {
    spellings: Vec<Spelling>,
    /// The telling words of all its spellings.
    words: BTreeSet<Key>,
}

struct Spelling {
    key: Key,
    is_vague: bool,
    pieces: Vec<Piece>,
}

/// Where a text has one of a name's spellings whole.
#[derive(Clone, Copy)]
pub struct Mention {
    pub at: usize,
    pub pieces: usize,
    /// A number alone, written otherwise than in the settings: `10` for `010`.
    pub is_loose: bool,
    /// An everyday word, or one that its project or another of the project's items goes by too.
    pub is_vague: bool,
}

impl Names {
    pub fn new(config: &Config) -> Names {
        let items = config.projects.iter().flat_map(items_of);
        let projects =
            config.projects.iter().map(|p| (p.id.clone(), Name::new(p.spellings().chain(p.client.as_deref()))));
        let people = config.people.iter().map(|person| (person.id.clone(), Name::personal(person.spellings())));
        Names { items: items.collect(), projects: projects.collect(), people: people.collect() }
    }

    pub fn person(&self, id: &str) -> Option<&Name> {
        self.people.iter().find(|(listed, _)| listed == id).map(|(_, name)| name)
    }

    /// The project that a message names, if it names just one.
    pub fn project_in(&self, sense: &Sense) -> Option<&str> {
        let mut named = self.projects.iter().filter(|(_, name)| name.is_in(sense));
        named.next().filter(|_| named.next().is_none()).map(|(id, _)| id.as_str())
    }
}

impl ItemName {
    /// Whether a message has its name, or words of it that set it apart.
    pub fn is_marked_in(&self, sense: &Sense) -> bool {
        let is_there = |mark: &Mark| sense.phrases.has(mark.key) || sense.file_phrases.has(mark.key);
        self.name.is_in(sense) || self.marks.iter().any(|mark| mark.sort != MarkSort::Number && is_there(mark))
    }
}

fn items_of(project: &Project) -> Vec<ItemName> {
    let tokens = |item: &Item| {
        let written = item.spellings().skip(1).collect::<Vec<_>>().join(", ");
        BTreeSet::from_iter(Input::new(&written, &[], Default::default()).tokens)
    };
    let names: Vec<_> = project.items.iter().map(|item| (item, Name::new(item.spellings()), tokens(item))).collect();
    let of_project = Name::new(project.spellings());
    let with_token = tally(names.iter().flat_map(|(_, _, tokens)| tokens.iter().copied()));
    let with_word = tally(names.iter().flat_map(|(_, name, _)| &name.words).chain(&of_project.words).copied());
    let with_mark = tally(names.iter().flat_map(|(_, name, _)| name.marks()).map(|mark| mark.key));
    let finish = |(item, mut name, tokens): (&Item, Name, BTreeSet<_>)| {
        for spelling in &mut name.spellings {
            spelling.is_vague |= with_word.get(&spelling.key).is_some_and(|&count| count > 1);
        }
        let gist = Gist::of(tokens.into_iter().map(|token| (token, (with_token[&token] as f32).recip())));
        let mut marks = name.marks();
        marks.retain(|mark| with_mark[&mark.key] == 1 && !of_project.has_word(mark.key));
        ItemName { project: project.id.clone(), id: item.id.clone(), r#type: item.r#type, name, gist, marks }
    };
    names.into_iter().map(finish).collect()
}

fn tally<T: Eq + Hash>(all: impl Iterator<Item = T>) -> HashMap<T, usize> {
    let mut counts = HashMap::new();
    all.for_each(|one| *counts.entry(one).or_default() += 1);
    counts
}

impl Name {
    fn new<'s>(spellings: impl Iterator<Item = &'s str>) -> Name {
        let spell = |pieces: Vec<Piece>| {
            let is_vague = pieces.iter().all(|piece| words::is_common(&piece.text));
            Some(Spelling { key: phrases::key(&pieces)?, is_vague, pieces })
        };
        let spellings: Vec<Spelling> = spellings.map(phrases::pieces).filter_map(spell).collect();
        Name { words: spellings.iter().flat_map(Spelling::words).collect(), spellings }
    }

    /// People also go by their first names.
    pub fn personal<'s>(spellings: impl Iterator<Item = &'s str>) -> Name {
        Name::new(spellings.flat_map(|name| [name, name.split(' ').next().unwrap_or(name)]))
    }

    fn marks(&self) -> Vec<Mark> {
        let mark = |run: &[Piece]| {
            let sort = match run {
                _ if run.iter().all(|piece| words::is_common(&piece.text)) => return None,
                [only] if only.is_number() => MarkSort::Number,
                [_] => MarkSort::Word,
                _ => MarkSort::Pair,
            };
            Some(Mark { key: phrases::key(run)?, sort })
        };
        let runs = self.spellings.iter().flat_map(|one| one.pieces.windows(1).chain(one.pieces.windows(2)));
        let mut marks: Vec<Mark> = runs.filter_map(mark).collect();
        marks.sort_by_key(|mark| mark.key);
        marks.dedup_by_key(|mark| mark.key);
        marks
    }

    /// Its longest spelling in the text, and of those the first.
    pub fn find(&self, text: &Phrases) -> Option<Mention> {
        let found = self.spellings.iter().filter_map(|Spelling { key, is_vague, pieces }| {
            let at = text.find(*key)?;
            let is_loose = matches!(&pieces[..], [only] if only.is_number() && only.text != text.pieces[at].text);
            Some(Mention { at, pieces: pieces.len(), is_loose, is_vague: *is_vague })
        });
        found.min_by_key(|mention| (mention.is_loose, mention.is_vague, usize::MAX - mention.pieces, mention.at))
    }

    pub fn is_in(&self, sense: &Sense) -> bool {
        let is_plain = |mention: Mention| !mention.is_loose && !mention.is_vague;
        [&sense.phrases, &sense.file_phrases].into_iter().any(|text| self.find(text).is_some_and(is_plain))
    }

    pub fn has_word(&self, word: Key) -> bool {
        self.words.contains(&word)
    }

    /// Whether a longer word of the text ends or starts with one of its words, or the other way round: `frames` for
    /// `styleframes`, `anim` for `animatic`.
    pub fn is_echoed_in(&self, text: &Phrases) -> bool {
        fn long(pieces: &[Piece]) -> impl Iterator<Item = &str> {
            let telling = pieces.iter().filter(|piece| piece.text.len() > 3 && !words::is_common(&piece.text));
            telling.map(|piece| words::stem(&piece.text))
        }
        let holds = |a: &str, b: &str| a.len() > b.len() && (a.starts_with(b) || a.ends_with(b));
        let own: Vec<&str> = self.spellings.iter().flat_map(|spelling| long(&spelling.pieces)).collect();
        long(&text.pieces).any(|said| own.iter().any(|own| holds(said, own) || holds(own, said)))
    }

    /// The greatest share of any one spelling's words that the text has, in any order.
    pub fn share_in(&self, text: &Phrases) -> f32 {
        let share = |spelling: &Spelling| {
            spelling.words().filter(|&word| text.has(word)).count() as f32 / spelling.words().count().max(1) as f32
        };
        self.spellings.iter().map(share).fold(0.0, f32::max)
    }

    /// 1 if the text has one of its numbers after the word that it has there or a short form of it, as `ep 4` has for
    /// `Episode 4`; -1 if that word is followed only by other numbers; else 0.
    pub fn code_in(&self, text: &Phrases) -> f32 {
        fn codes(pieces: &[Piece]) -> impl Iterator<Item = &[Piece]> {
            pieces.windows(2).filter(|pair| !pair[0].is_number() && pair[0].text.len() > 1 && pair[1].is_number())
        }
        let is_alike = |a: &Piece, b: &Piece| a.text.starts_with(&b.text) || b.text.starts_with(&a.text);
        let own = || self.spellings.iter().flat_map(|spelling| codes(&spelling.pieces));
        let pairs = codes(&text.pieces).flat_map(|said| own().map(move |own| (said, own)));
        let agree = pairs.filter(|(a, b)| is_alike(&a[0], &b[0])).map(|(a, b)| a[1].key() == b[1].key()).max();
        agree.map_or(0.0, |agree| if agree { 1.0 } else { -1.0 })
    }
}

impl Spelling {
    fn words(&self) -> impl Iterator<Item = Key> {
        self.pieces.iter().filter(|piece| !words::is_common(&piece.text)).map(Piece::key)
    }
}
