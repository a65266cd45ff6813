//! What the evenings made of the matters that rest on guesses. An opinion changes what is told, never the ledger.

use foldhash::HashMap;

use super::{Thread, View};
use crate::{
    config::EVENING,
    model::{Belief, Date, DayOpinions, Entry, Id, Kind, Opinion},
};

/// For each matter, in order of their days.
#[derive(Clone, Debug, Default)]
pub struct Opinions(HashMap<Id, Vec<(Date, Opinion)>>);

impl Opinions {
    /// Days are added in order.
    pub fn add(&mut self, day: Date, opinions: &DayOpinions) {
        for (id, opinion) in opinions {
            self.0.entry(id.clone()).or_default().push((day, opinion.clone()));
        }
    }

    /// The latest by `today`, unless it is older than the day on which the matter was last `raised`.
    pub fn standing(&self, id: &Id, raised: Date, today: Date) -> Option<&Opinion> {
        let (day, opinion) = self.0.get(id)?.iter().rfind(|(day, _)| *day <= today)?;
        (*day >= raised).then_some(opinion)
    }
}

impl<'a> View<'a> {
    /// There is none on what a person has labelled, confirmed or moved.
    pub fn opinion(&self, thread: &Thread) -> Option<&'a Opinion> {
        let standing = self.coverage.opinions.standing(&thread.known_as, thread.raised_on, self.today);
        standing.filter(|_| !thread.is_vouched_for)
    }

    /// On the matter that an entry began, which may be a thread, work that was shown, or a round of notes.
    pub fn opinion_on(&self, entry: &Entry) -> Option<&'a Opinion> {
        match self.ledger.thread(&entry.id) {
            Some(thread) => self.opinion(thread),
            None => self.coverage.opinions.standing(&entry.id, entry.day(), self.today).filter(|_| entry.by.is_guess()),
        }
    }

    /// Whether an open thread is taken to be real and owed. The others are in the trackers alone, as unsure.
    pub fn believes(&self, thread: &Thread) -> bool {
        match self.opinion(thread).filter(|_| thread.end.is_none()) {
            Some(opinion) if opinion.belief() == Belief::Likely => true,
            // What is in doubt there is the trouble, and not the date.
            Some(opinion) => thread.is_sure() && self.is_still_to_come(thread) && !opinion.is_settled(),
            None => thread.is_sure() && !self.may_have_ended(thread),
        }
    }

    /// Whether an opinion speaks against the matter that an entry began.
    pub fn doubts(&self, entry: &Entry) -> bool {
        self.opinion_on(entry).is_some_and(|opinion| opinion.belief() != Belief::Likely)
    }

    fn is_still_to_come(&self, thread: &Thread) -> bool {
        thread.is(Kind::Deadline) && thread.due.is_some_and(|due| self.now < self.config().zone.at(due, EVENING))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        config::Config,
        ledger::{Coverage, Ledger},
        model::Time,
    };

    #[test]
    fn a_chase_that_a_client_cannot_see_outdates_a_doubt_in_their_copy_too() {
        let (config, asked) = (Config::default(), Id::new("jsonl:client", "1"));
        let on = |day: u32| -> Time { format!("2026-05-{day}T09:00:00Z").parse().unwrap() };
        let request = |id, day| Entry { id, at: on(day), kinds: vec![Kind::Request], sure: true, ..Entry::default() };
        let mut whole = Ledger::new(&config);
        whole.push(request(asked.clone(), 11).into());
        whole.push(Entry { repeats: Some(asked.clone()), ..request(Id::new("jsonl:team", "2"), 15) }.into());
        let mut coverage = Coverage::default();
        coverage.opinions.add(on(14).date_naive(), &serde_json::from_str(r#"{"jsonl:client/1": "30%"}"#).unwrap());

        let theirs = whole.narrowed(|entry| (entry.id == asked).then(|| entry.clone()));
        for ledger in [&whole, &theirs] {
            assert!(View::new(ledger, &coverage, on(15)).believes(&ledger.threads[0]));
        }
    }
}
