//! Whether two short sentences are about the same thing.

use std::collections::BTreeSet;

use crate::model::words::{has_any, topics};

const DENIALS: [&str; 7] = ["not", "no", "never", "dont", "wont", "without", "stop"];

/// The words of a sentence that say what it is about.
#[derive(Clone)]
pub struct Gist {
    topics: BTreeSet<String>,
    denies: bool,
}

impl Gist {
    pub fn of(text: &str) -> Gist {
        let framing = ["decid", "decision", "block", "blocker", "agre", "cannot", "wait", "step", "remain"];
        let mut topics = topics(text);
        topics.retain(|topic| !framing.contains(&topic.as_str()));
        topics.extend(text.split(|c: char| !c.is_ascii_digit()).filter(|digit| digit.len() == 1).map(str::to_owned));
        Gist { topics, denies: has_any(text, &DENIALS) }
    }

    pub fn shared(&self, other: &Gist) -> usize {
        self.topics.intersection(&other.topics).count()
    }

    /// Most of the shorter one's words are in the other.
    pub fn is_about(&self, other: &Gist) -> bool {
        let (shared, shorter) = (self.shared(other), self.topics.len().min(other.topics.len()));
        shared >= 2 && shared * 5 >= shorter * 3
    }

    /// It adds nothing to the other: one new word may be the whole news, as in "now 25 fps".
    pub fn repeats(&self, other: &Gist) -> bool {
        !self.topics.is_empty() && self.topics.is_subset(&other.topics) && self.denies == other.denies
    }

    /// As work that was done, it has all of a step's words, or it fixes what the step says is failing.
    pub fn settles(&self, step: &Gist) -> bool {
        let is_fix = self.topics.contains("fix") && step.topics.contains("fail") && self.topics.len() > 2;
        step.repeats(self) || (is_fix && self.shared(step) + 1 >= self.topics.len())
    }

    /// It holds all of the other, with a few words around it, as in "my notes say that …".
    pub fn quotes(&self, other: &Gist) -> bool {
        let is_figure = |word: &String| word.contains(|c: char| c.is_ascii_digit());
        let added: Vec<&String> = self.topics.difference(&other.topics).collect();
        other.topics.len() >= 3 && other.repeats(self) && added.len() <= 3 && !added.into_iter().any(is_figure)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_figure_or_a_denial_is_news() {
        let stored = Gist::of("We deliver at 24 fps");
        let is_old = |text: &str| Gist::of(text).repeats(&stored) || Gist::of(text).quotes(&stored);
        assert!(is_old("We decided to deliver at 24 fps.") && is_old("The note says: deliver at 24 fps"));
        assert!(!is_old("We deliver at 25 fps") && !is_old("We do not deliver at 24 fps"));
        assert!(!is_old("We deliver at 25 fps instead of 24"));
    }
}
