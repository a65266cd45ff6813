//! What the person and the agent said to each other, without code, tool output or what the tool put in between.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::{
    model::{Time, words::shorten},
    text::pattern,
};

/// How many bytes of a conversation's end are summarised.
pub const KEPT: usize = 20_000;

/// How texts start that a tool sends in the person's name, beside those that start with a tag.
const NOT_TYPED: [&str; 4] = [
    "[Request interrupted",
    "Caveat: The messages below",
    "This session is being continued",
    "# AGENTS.md instructions",
];

pattern!(REMINDER, r"(?s)<system-reminder>.*?</system-reminder>|<thinking>.*?</thinking>|<think>.*?</think>");
pattern!(COMMAND, r"(?s)<command-name>(/[^<]+)</command-name>.*<command-args>\s*([^<\s][^<]*)</command-args>");
pattern!(TAG, r"^<[A-Za-z][\w -]*[ >]");

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Prose {
    /// The start of the first prompt.
    pub opening: Option<String>,
    pub turns: VecDeque<Turn>,
    /// With those that [`Prose::keep_last`] has cut.
    pub messages: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub is_agents: bool,
    pub at: Option<Time>,
    pub text: String,
}

impl Prose {
    pub fn prompt(&mut self, at: Option<Time>, text: &str) {
        let text = REMINDER.replace_all(text, "");
        let text = match COMMAND.captures(&text) {
            Some(found) => format!("{} {}", &found[1], &found[2]),
            None => text.trim().to_owned(),
        };
        if !TAG.is_match(&text) && !NOT_TYPED.iter().any(|start| text.starts_with(start)) {
            self.push(Turn { is_agents: false, at, text: without_code(&text) });
        }
    }

    pub fn answer(&mut self, at: Option<Time>, text: &str) {
        self.push(Turn { is_agents: true, at, text: without_code(&REMINDER.replace_all(text, "")) });
    }

    /// Codex writes each message twice in a row.
    fn push(&mut self, turn: Turn) {
        let is_echo =
            self.turns.back().is_some_and(|last| (last.is_agents, &last.text) == (turn.is_agents, &turn.text));
        if turn.text.is_empty() || is_echo {
            return;
        }
        if !turn.is_agents && self.opening.is_none() {
            self.opening = Some(shorten(&turn.text, 200));
        }
        self.messages += 1;
        self.turns.push_back(turn);
    }

    /// Adds a later file of the same conversation, which may repeat this one.
    pub fn append(&mut self, later: Prose) {
        let (before, unkept) = (self.turns.clone(), later.messages - later.turns.len());
        self.opening = self.opening.take().or(later.opening);
        self.messages += unkept;
        later.turns.into_iter().filter(|turn| !before.contains(turn)).for_each(|turn| self.push(turn));
    }

    /// Cuts at the start of a line where it can.
    pub fn keep_last(&mut self, bytes: usize) {
        let mut excess = self.turns.iter().map(|turn| turn.text.len()).sum::<usize>().saturating_sub(bytes);
        while let Some(first) = self.turns.front_mut().filter(|_| excess > 0) {
            if first.text.len() > excess {
                let cut = first.text.ceil_char_boundary(excess);
                let rest = &first.text[cut..];
                let cut = cut + rest.find('\n').or_else(|| rest.find(". ").map(|stop| stop + 2)).unwrap_or(0);
                first.text.drain(..cut);
                return;
            }
            excess -= first.text.len();
            self.turns.pop_front();
        }
    }
}

fn without_code(text: &str) -> String {
    let mut is_code = false;
    let is_prose = |line: &&str| {
        let line = line.trim_start();
        let is_fence = line.starts_with("~~~") || line.matches("```").count() == 1 && line.starts_with("```");
        is_code ^= is_fence;
        !is_code && !is_fence
    };
    text.lines().filter(is_prose).collect::<Vec<_>>().join("\n").trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_was_said_is_kept() {
        let mut prose = Prose::default();
        for text in [
            "<environment_context>\n<cwd>/src</cwd>",
            "<command-name>/exit</command-name><command-args></command-args>",
            "[Request interrupted by user]",
            "<command-name>/review</command-name>\n<command-args>the cart</command-args>",
            "<system-reminder>Be brief.</system-reminder>It fails:\n```\nerror: blocked\n```\nWhy?",
        ] {
            prose.prompt(None, text);
        }
        assert_eq!(
            prose.turns.iter().map(|turn| &turn.text).collect::<Vec<_>>(),
            ["/review the cart", "It fails:\nWhy?"]
        );
    }

    #[test]
    fn a_long_conversation_keeps_its_opening_and_its_end() {
        let mut prose = Prose::default();
        prose.prompt(None, "Begin");
        prose.answer(None, &"é".repeat(KEPT));
        prose.answer(None, "End");
        prose.keep_last(KEPT);
        let kept: usize = prose.turns.iter().map(|turn| turn.text.len()).sum();
        assert_eq!((prose.opening.as_deref(), prose.messages, kept), (Some("Begin"), 3, KEPT - 1));
    }
}
