//! A conversation in at most eight bullets: by the configured language [`model`], else by the built-in [`rules`].

mod model;
mod rules;
mod wording;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Conversation, Key, digest, index::Index, likeness::Gist};
use crate::{
    config::Config,
    model::{By, Time, words::shorten},
    pass::RunContext,
    source::secrets,
};

const MOST_BULLETS: usize = 8;
/// In characters.
const LONGEST_BULLET: usize = 220;
/// With fewer bytes from the agent and fewer tool calls than these, and nothing decided or blocked, it is trivial.
const LEAST_PROSE: usize = 400;
const LEAST_TOOL_CALLS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::IntoStaticStr)]
pub enum SummaryPart {
    Did,
    /// Causes and dead ends.
    Findings,
    /// What the person asked to keep to.
    Constraints,
    Decisions,
    Blockers,
    Next,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bullet {
    pub section: SummaryPart,
    /// One line of plain text.
    pub text: String,
    /// When it was said, if that is known.
    pub at: Option<Time>,
    pub by: By,
    pub sure: bool,
}

#[derive(Default)]
pub struct Summariser<'a> {
    /// `None` if none is configured, or once it has failed.
    model: Option<model::ModelSummariser<'a>>,
}

impl SummaryPart {
    pub const ALL: [SummaryPart; 6] = {
        use SummaryPart::*;
        [Did, Findings, Constraints, Decisions, Blockers, Next]
    };

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Ends a bullet in `sessions/`, and the ID of its entry in the journal.
    pub fn mark(self, key: &Key, text: &str) -> String {
        digest(format!("{key} {} {text}", self.name()), 6)
    }
}

impl Bullet {
    /// Markup may have stood between a secret and the word that gives it away, so the text is masked once more.
    fn new(section: SummaryPart, text: &str, by: By) -> Bullet {
        let text = shorten(&secrets::mask(text).replace(char::is_control, " "), LONGEST_BULLET);
        Bullet { section, text: text.trim_end_matches(['.', ':', '!']).trim_end().to_owned(), at: None, by, sure: true }
    }
}

impl<'a> Summariser<'a> {
    pub fn new(context: RunContext<'a>, config: &'a Config) -> Summariser<'a> {
        Summariser { model: model::ModelSummariser::new(context, config) }
    }

    pub(super) fn summarise(&mut self, conversation: &Conversation, index: &Index) -> Result<Vec<Bullet>> {
        let by_rules = rules::read(&conversation.prose);
        let answers = conversation.prose.turns.iter().filter(|turn| turn.is_agents);
        let said: usize = answers.map(|turn| turn.text.len()).sum();
        let has_news = by_rules.iter().any(|bullet| bullet.section != SummaryPart::Did);
        if said == 0 || (said < LEAST_PROSE && conversation.tool_calls < LEAST_TOOL_CALLS && !has_news) {
            return Ok(Vec::new());
        }
        let by_model = self.model.as_mut().map(|model| model.summarise(conversation, index)).transpose()?.flatten();
        self.model.take_if(|model| model.has_failed);
        Ok(choose(by_model.unwrap_or(by_rules)))
    }
}

/// Takes from each section in turn, best first, so that a long list of changes, which git shows, crowds out nothing.
fn choose(ranked: Vec<Bullet>) -> Vec<Bullet> {
    let mut distinct: Vec<(usize, Gist, Bullet)> = Vec::new();
    for bullet in ranked.into_iter().filter(|bullet| !bullet.text.is_empty()) {
        let gist = Gist::of(&bullet.text);
        let rivals = || distinct.iter().filter(|(.., other)| other.section == bullet.section);
        if rivals().all(|(_, known, other)| other.text != bullet.text && !gist.repeats(known) && !gist.quotes(known)) {
            distinct.push((rivals().count(), gist, bullet));
        }
    }
    distinct.sort_by_key(|(rank, _, bullet)| {
        (rank * if bullet.section == SummaryPart::Did { 3 } else { 1 }, bullet.section)
    });
    let mut chosen: Vec<Bullet> = distinct.into_iter().take(MOST_BULLETS).map(|(.., bullet)| bullet).collect();
    chosen.sort_by_key(|bullet| bullet.section);
    chosen
}
