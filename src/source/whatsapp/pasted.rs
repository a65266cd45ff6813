//! Lines that someone pasted from an older chat look like messages. They show by a jump back in time that soon ends.

use chrono::TimeDelta;

use crate::model::{Message, Time};

/// A message that was sent without a connection stands where it arrived, but seldom this much later.
const JUMP: TimeDelta = TimeDelta::days(3);
/// More messages than this are older history that was joined to the file.
const LONGEST: usize = 200;

/// A message with its line's number, and its lines as the file has them.
pub struct Held {
    pub line: usize,
    pub message: Message,
    pub written: String,
}

/// The last message, and after it those that may have been pasted into it.
#[derive(Default)]
pub struct Pastes {
    held: Vec<Held>,
    /// The time of the message before it.
    before: Option<Time>,
}

impl Pastes {
    /// Returns the messages that are now settled.
    pub fn push(&mut self, next: Held) -> Vec<Held> {
        let Some(host) = self.held.first().map(|host| &host.message) else {
            self.held.push(next);
            return Vec::new();
        };
        // One message under a wrong clock must not swallow those after it.
        let is_back = self.before.unwrap_or(host.at).min(host.at) - next.message.at > JUMP;
        if is_back && !host.notice && !next.message.notice && self.held.len() <= LONGEST {
            self.held.push(next);
            return Vec::new();
        }
        let settled = self.settle(next.message.at >= host.at);
        self.before = settled.last().map(|last| last.message.at);
        self.held.push(next);
        settled
    }

    pub fn finish(mut self) -> Vec<Held> {
        self.settle(self.before.is_some())
    }

    fn settle(&mut self, are_pasted: bool) -> Vec<Held> {
        let mut held = std::mem::take(&mut self.held);
        if are_pasted && !held.is_empty() {
            for pasted in held.split_off(1) {
                held[0].message.text.extend(["\n", &pasted.written]);
            }
        }
        held
    }
}
