//! What a studio's corrections teach: a message in like words is not misread in the same way again.

use std::{cell::OnceCell, collections::BTreeSet};

use anyhow::Result;

use crate::{
    config::{Config, Named},
    model::{Act, Correction, Field, Kind, Message, Time, words},
    reader::ReadContext,
};

/// The least share of their words, and of their topics, that two messages in like words have in common.
const WORDS: f32 = 0.6;
const TOPICS: f32 = 0.8;
/// So many of the latest corrections teach.
const MOST: usize = 500;
const NEGATIONS: [&str; 10] = ["no", "not", "never", "cant", "cannot", "dont", "wont", "isnt", "havent", "didnt"];

#[derive(Default)]
pub struct Lessons(OnceCell<Vec<Lesson>>);

struct Lesson {
    /// It teaches only later messages.
    at: Time,
    wording: Wording,
    taught: Taught,
}

enum Taught {
    /// `from` is absent for a strike, which does not say what the entry was.
    Kinds {
        from: Option<Vec<Kind>>,
        to: Vec<Kind>,
    },
    Item {
        from: String,
        to: String,
        project: Option<String>,
    },
}

struct Wording {
    words: BTreeSet<String>,
    topics: BTreeSet<String>,
    /// Neighbouring words that could be a nickname, such as "little guy".
    pairs: BTreeSet<String>,
}

/// The lessons so far, beside one message.
pub struct Recalled<'l> {
    /// Latest first.
    lessons: Vec<&'l Lesson>,
    wording: Wording,
}

impl Lessons {
    pub fn recall(&self, message: &Message, context: &ReadContext) -> Result<Recalled<'_>> {
        if self.0.get().is_none() {
            let latest = context.corrections.iter().rev().take(MOST);
            let lessons: Vec<Vec<Lesson>> = latest.map(|one| Lesson::all_in(one, context)).collect::<Result<_>>()?;
            _ = self.0.set(lessons.into_iter().flatten().collect());
        }
        let lessons: Vec<&Lesson> = self.0.get().into_iter().flatten().filter(|one| one.at < message.at).collect();
        let wording = Wording::of(if lessons.is_empty() { "" } else { &message.text }, context.ledger.config);
        Ok(Recalled { lessons, wording })
    }
}

impl Lesson {
    fn all_in(correction: &Correction, context: &ReadContext) -> Result<Vec<Lesson>> {
        let entry = || context.ledger.entries.iter().rev().find(|entry| entry.id == correction.target);
        let project = || {
            let in_chat = || context.studio.chat_settings(correction.target.chat())?.project.clone();
            entry().and_then(|entry| entry.project.clone()).or_else(in_chat)
        };
        let mut taught = Vec::new();
        if correction.act == Act::Strike {
            taught.push(Taught::Kinds { from: None, to: Vec::new() });
        }
        for change in correction.changes().iter().filter(|change| change.from != change.to) {
            let kinds = |names: &str| Kind::list(names).unwrap_or_default();
            match change.field {
                Field::Kinds => taught.push(Taught::Kinds { from: Some(kinds(&change.from)), to: kinds(&change.to) }),
                Field::Item if !change.to.is_empty() => {
                    taught.push(Taught::Item { from: change.from.clone(), to: change.to.clone(), project: project() });
                }
                _ => {}
            }
        }
        if taught.is_empty() || correction.target.is_hand() {
            return Ok(Vec::new());
        }
        // A clone has only the journal's quotation.
        let message = context.past.message(&correction.target)?;
        let text = message.as_ref().map(|message| &message.text).or_else(|| Some(&entry()?.text));
        let lesson =
            |taught| Some(Lesson { at: correction.at, wording: Wording::of(text?, context.ledger.config), taught });
        Ok(taught.into_iter().filter_map(lesson).collect())
    }
}

impl Recalled<'_> {
    /// The kinds that a person gave to like words, where the reader had made the same `guess`.
    pub fn kinds(&self, guess: &[Kind]) -> Option<&[Kind]> {
        self.lessons.iter().find_map(|lesson| {
            let Taught::Kinds { from, to } = &lesson.taught else { return None };
            let is_wrong_again =
                |from: &Vec<Kind>| guess.is_empty() || from.is_empty() || guess.iter().any(|kind| from.contains(kind));
            (from.as_ref().is_none_or(is_wrong_again) && self.wording.is_like(&lesson.wording)).then_some(&to[..])
        })
    }

    /// The project and item that a person gave to like words, where the reader guesses the same as then, or nothing.
    pub fn item(&self, guess: Option<&str>, in_project: Option<&str>) -> Option<(Option<&str>, &str)> {
        self.lessons.iter().find_map(|lesson| {
            let Taught::Item { from, to, project } = &lesson.taught else { return None };
            let is_here = in_project.is_none() || in_project == project.as_deref();
            let is_wrong_again = guess.is_none_or(|guess| guess == from) || from.is_empty();
            let shares_name = !self.wording.pairs.is_disjoint(&lesson.wording.pairs);
            let is_like = (shares_name && is_wrong_again) || self.wording.is_like(&lesson.wording);
            (is_here && is_like).then_some((project.as_deref(), to.as_str()))
        })
    }
}

impl Wording {
    fn of(text: &str, config: &Config) -> Wording {
        let people = config.people.iter().flat_map(Named::spellings).filter(|_| !text.is_empty());
        let people: BTreeSet<String> = people.flat_map(words::topics).collect();
        let all = words::split(text);
        let stems: Vec<&str> = all.iter().map(|word| words::stem(word)).collect();
        let is_topic = |word: &String| word.len() > 2 && !words::is_common(word);
        let is_name = |&place: &usize| {
            let is_after_article = ["the", "our", "that"].contains(&all[place - 1].as_str());
            is_after_article && (is_topic(&all[place]) || is_topic(&all[place + 1]))
        };
        let names = (1..all.len().saturating_sub(1)).filter(is_name);
        Wording {
            words: stems.iter().map(|stem| stem.to_string()).collect(),
            topics: &words::topics(text) - &people,
            pairs: names.map(|place| format!("{} {}", stems[place], stems[place + 1])).collect(),
        }
    }

    fn is_like(&self, other: &Wording) -> bool {
        let denies = |wording: &Wording| NEGATIONS.iter().any(|word| wording.words.contains(*word));
        let have_no_topic = self.topics.is_empty() && other.topics.is_empty();
        dice(&self.words, &other.words) >= WORDS
            && (have_no_topic || dice(&self.topics, &other.topics) >= TOPICS)
            && denies(self) == denies(other)
    }
}

/// The Dice coefficient: 1 for the same sets, and 0 for sets with nothing in common.
fn dice(one: &BTreeSet<String>, other: &BTreeSet<String>) -> f32 {
    2.0 * one.intersection(other).count() as f32 / (one.len() + other.len()).max(1) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn like_words_are_about_the_same_things_and_say_the_same_of_them() {
        let config = Config::parse("people: [{id: mara}, {id: tom}]").unwrap();
        let struck = Wording::of("Mara, can you order the pizza for Friday?", &config);
        for (text, is_like) in [
            ("Tom, can you order the pizza for Thursday?", true),
            ("Mara, can you order the plates for Friday?", false),
            ("Do not order the pizza for Friday", false),
            ("", false),
        ] {
            assert_eq!(Wording::of(text, &config).is_like(&struck), is_like, "{text}");
        }
    }
}
