//! The built-in reader for agents' prose. It quotes English sentences, by the heading that they stand under or by how
//! they are put.
//!
//! An agent narrates as it works ("the test fails, let me look") and reports when it hands back. Only reports say what
//! stands, so narration gives nothing but decisions and findings, and what a later report settles is dropped.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{
    Bullet, SummaryPart,
    wording::{Ground, Statement, says_failing, statements},
};
use crate::{
    agent::{
        revision::Wording,
        transcript::{likeness::Gist, prose::Prose},
    },
    model::By,
};

/// Blockers and next steps come from so many of the last reports. The very last is often only "Committed".
const STANDING_REPORTS: usize = 3;
/// More of what was done than this is detail.
const MOST_DONE: usize = 5;

struct Candidate {
    turn: usize,
    section: SummaryPart,
    ground: Ground,
    text: String,
    gist: Gist,
}

/// Within each section, the best come first.
pub fn read(prose: &Prose) -> Vec<Bullet> {
    let mut found = candidates(prose);
    // The first statement of each report comes before the second of any, so that all of a long conversation shows.
    let mut places = BTreeMap::new();
    let mut place = |it: &Candidate| *places.entry((it.turn, it.section)).and_modify(|nth| *nth += 1).or_insert(0);
    let rank =
        |it: &Candidate| (it.ground == Ground::Outcome, it.ground != Ground::OwnWork, place(it), Reverse(it.turn));
    found.sort_by_cached_key(rank);

    let mut kept: Vec<Candidate> = Vec::new();
    for one in found {
        let done = || kept.iter().filter(|other| other.section == SummaryPart::Did);
        if one.section != SummaryPart::Did
            || (done().count() < MOST_DONE && done().all(|it| !it.gist.is_about(&one.gist)))
        {
            kept.push(one);
        }
    }
    let bullet = |one: Candidate| Bullet {
        at: prose.turns[one.turn].at,
        sure: one.ground == Ground::Label,
        ..Bullet::new(one.section, &one.text, By::Builtin)
    };
    kept.into_iter().map(bullet).collect()
}

/// In the order in which they were said.
fn candidates(Prose { turns, .. }: &Prose) -> Vec<Candidate> {
    let is_report = |index: usize| turns[index].is_agents && turns.get(index + 1).is_none_or(|next| !next.is_agents);
    let too_old = (0..turns.len()).rev().filter(|&index| is_report(index)).nth(STANDING_REPORTS);
    let mut found: Vec<Candidate> = Vec::new();
    for (turn, said) in turns.iter().enumerate() {
        for statement in statements(&said.text, said.is_agents) {
            let (gist, is_done) =
                (Gist::of(&statement.text), said.is_agents && statement.section == Some(SummaryPart::Did));
            // A person who says that they are stuck is usually asking for help, which any work then gives.
            let is_helped =
                |earlier: &Candidate| earlier.section == SummaryPart::Blockers && !turns[earlier.turn].is_agents;
            let is_over = |earlier: &Candidate| {
                is_done && (is_helped(earlier) || gist.is_about(&earlier.gist))
                    || statement.says_settled()
                        && (earlier.section == SummaryPart::Blockers || says_failing(&earlier.text))
                        && gist.shared(&earlier.gist) > 0
            };
            found
                .retain(|earlier| earlier.turn == turn || earlier.section < SummaryPart::Blockers || !is_over(earlier));

            let Some(section) = statement.section.filter(|_| statement.stands_alone()) else { continue };
            let Statement { text, ground, .. } = statement;
            let counts = match section {
                SummaryPart::Decisions => true,
                SummaryPart::Findings => said.is_agents,
                SummaryPart::Constraints => !said.is_agents,
                SummaryPart::Did => is_report(turn),
                _ if Some(turn) <= too_old => false,
                _ if said.is_agents => is_report(turn) || ground == Ground::Label,
                _ => section == SummaryPart::Blockers,
            };
            if counts && matches!(section, SummaryPart::Decisions | SummaryPart::Constraints) {
                let is_reversed = |it: &Candidate| Wording::of(&text, false).may_reverse(&Wording::of(&it.text, true));
                found.retain(|it| it.turn == turn || it.section != SummaryPart::Decisions || !is_reversed(it));
            }
            found.extend(counts.then_some(Candidate { turn, section, ground, text, gist }));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Texts that start with `>` are the person's.
    fn summary(turns: &[&str]) -> Vec<String> {
        let mut prose = Prose::default();
        for text in turns {
            match text.strip_prefix("> ") {
                Some(text) => prose.prompt(None, text),
                None => prose.answer(None, text),
            }
        }
        let line = |bullet: Bullet| {
            format!("{}{} {}", bullet.section.name(), if bullet.sure { ":" } else { "?" }, bullet.text)
        };
        super::super::choose(read(&prose)).into_iter().map(line).collect()
    }

    #[test]
    fn headings_and_labels_are_taken_at_their_word() {
        let report = "## Changes\n\n- Retries in `pay_client.rs`\n  - with a nested detail\n\nSome other remark here.\n\n\
            **Decision:** Keep retries in the client.\n\nBlockers:\n- None at the moment\n\n\
            **Next steps**\n1. Load-test the checkout. It is slow.\n\n| Fixed the table | x |";
        let wanted =
            ["Did: Retries in pay_client.rs", "Decisions: Keep retries in the client", "Next: Load-test the checkout"];
        assert_eq!(summary(&["> Go", report]), wanted);
    }

    #[test]
    fn narration_questions_and_suppositions_give_nothing() {
        let turns = [
            "> Why is it slow?",
            "I can't run the tests from here. Let me try another folder. Added a print to see why.",
            "If we decided to cache it, we would be blocked on Redis. Should I go with SQLite? We are no longer blocked on CI.",
        ];
        assert_eq!(summary(&turns), [""; 0]);
    }

    #[test]
    fn what_means_nothing_alone_is_left_out() {
        let report = "I found the bug. Pushed to origin. I added the following tests:\n- cart_test\n\n\
            Perhaps we're stuck on a permission prompt.\n\nNext steps:\n- Shall I tag the release?";
        assert_eq!(summary(&["> Let's go with option 1", report]), [""; 0]);
    }

    #[test]
    fn what_a_later_report_settles_is_dropped() {
        let first = "I can't run the migration without the staging login. The next step is to index the orders table.";
        assert_eq!(summary(&["> Migrate", first]).len(), 2);
        let later = "The migration succeeded on staging. Added an index to the orders table.";
        let wanted = ["Did? Added an index to the orders table", "Decisions? Let's go with Postgres for the queue"];
        assert_eq!(
            summary(&["> Migrate", first, "> It is in the vault. Let's go with Postgres for the queue.", later]),
            wanted
        );
    }

    #[test]
    fn a_long_list_of_changes_crowds_nothing_out() {
        let changes: String = (10..40).map(|n| format!("- Fixed the cart{n} in shop{n}\n")).collect();
        let all = summary(&["> Go", &format!("{changes}\nI'm blocked on the signing key.")]);
        assert_eq!((all.len(), all[5].as_str()), (6, "Blockers? I'm blocked on the signing key"));
    }
}
