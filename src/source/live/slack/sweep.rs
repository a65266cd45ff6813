//! Reads one channel.
//!
//! A new reply or an edit does not bring an old message into the history's window, so each sweep goes back over the
//! last weeks, and then reads the threads that have moved. History comes newest first: a sweep that is cut short says
//! nothing about how far the channel is read, and the next pass takes it up where it stopped.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Channel, Refused, Slack};
use crate::source::{
    json::members,
    live::{DAY, time},
};

pub const SECOND: i64 = 1_000_000;

const LIMITED: &str = "Slack's free plan hides this workspace's older messages; import an export for those";

/// Times are in microseconds, as exact as a `ts`.
#[derive(Default, Serialize, Deserialize)]
pub struct Cursor {
    /// The second up to which the last whole sweep went.
    pub done: Option<i64>,
    /// Whether that was after the channel was archived.
    pub is_archived: bool,
    sweep: Option<Sweep>,
    /// For each thread, its last reply that was read.
    threads: BTreeMap<i64, i64>,
    /// The threads that the sweep has yet to read, and from where.
    due: BTreeMap<i64, i64>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Sweep {
    /// In seconds.
    top: i64,
    oldest: i64,
    /// The history is read down to here.
    below: i64,
    /// Replies from here on are read again, for their edits.
    fresh: i64,
}

pub fn micros(ts: &Value) -> Option<i64> {
    parse(ts.as_str()?)
}

pub fn parse(ts: &str) -> Option<i64> {
    let (whole, part) = ts.split_once('.').unwrap_or((ts, ""));
    Some(i64::from(whole.parse::<u32>().ok()?) * SECOND + format!("{part:0<6}").get(..6)?.parse::<i64>().ok()?)
}

pub fn ts(micros: i64) -> String {
    format!("{}.{:06}", micros / SECOND, micros % SECOND)
}

impl Slack<'_> {
    /// `start` is where to start in a channel that has no place.
    pub(super) fn catch_up(&mut self, id: &str, channel: &Channel, start: i64) -> Result<()> {
        let now = self.inbox.now().timestamp();
        loop {
            let sweep = self.place(id).sweep.map_or_else(|| self.begin(id, channel, start), Ok)?;
            self.history(id, channel, sweep)?;
            while let Some((&parent, &from)) = self.place(id).due.first_key_value() {
                match self.thread(id, channel, parent, from, sweep.top) {
                    Err(cause) if cause.downcast_ref::<Refused>().is_some_and(|it| it.code == "thread_not_found") => {
                        self.place(id).threads.remove(&parent);
                        self.note_deletions(channel, Some(parent), from + 1..sweep.top * SECOND, &BTreeSet::new())?;
                    }
                    other => other?,
                }
                self.place(id).due.remove(&parent);
                if self.inbox.is_trial() {
                    break;
                }
            }
            let place = self.place(id);
            (place.done, place.sweep) = (Some(sweep.top), None);
            self.inbox.save(&self.places)?;
            if let Some(top) = time(sweep.top) {
                self.inbox.reached(&channel.key, top);
            }
            if sweep.top >= now {
                return Ok(());
            }
        }
    }

    fn place(&mut self, id: &str) -> &mut Cursor {
        self.places.entry(id.to_owned()).or_default()
    }

    fn begin(&mut self, id: &str, channel: &Channel, start: i64) -> Result<Sweep> {
        let (top, done) = (self.inbox.now().timestamp(), self.place(id).done);
        let is_new = done.is_none() && start == self.inbox.first_moment().timestamp();
        let from = done.unwrap_or(start).min(top);
        let oldest = if is_new { from } else { from - self.look_back }.max(self.floor).max(0);
        // An export may have shown threads that go on though they started long ago.
        let known = if done.is_none() { self.inbox.stored_since(&channel.key, oldest)? } else { Vec::new() };
        let known = known.iter().filter_map(|reply| parse(reply.reply_to.as_ref()?.key()).zip(parse(reply.id.key())));

        let sweep = Sweep { top, oldest: oldest * SECOND, below: (top + 1) * SECOND, fresh: (from - DAY) * SECOND };
        let place = self.place(id);
        place.threads.extend(known);
        place.threads.retain(|_, last| *last > sweep.oldest);
        place.due = place.threads.range(..=sweep.oldest).map(|(&parent, &last)| (parent, sweep.resume(last))).collect();
        place.sweep = Some(sweep);
        Ok(sweep)
    }

    fn history(&mut self, id: &str, channel: &Channel, mut sweep: Sweep) -> Result<()> {
        let (oldest, latest) = (ts(sweep.oldest), ts(sweep.below));
        let query = [("channel", id), ("oldest", &oldest), ("latest", &latest)];
        let mut cursor = (sweep.below > sweep.oldest).then(String::new);
        while let Some(page) = self.client.page("conversations.history", &query, &mut cursor)? {
            let above = sweep.below.min(sweep.top * SECOND);
            for record in self.take_page(&page, channel, 0)? {
                let Some(own) = micros(&record["ts"]) else { continue };
                sweep.below = sweep.below.min(own);
                self.place(id).watch(record, own, &sweep);
            }
            let from = if cursor.is_some() || page["has_more"] == true { sweep.below } else { sweep.oldest + 1 };
            self.note_deletions(channel, None, from..above, &shown(&page).collect())?;
            if page["is_limited"] == true {
                self.inbox.advise(LIMITED.to_owned());
            }
            cursor = cursor.filter(|_| !self.inbox.is_trial());
            sweep.below = if cursor.is_some() { sweep.below } else { sweep.oldest };
            self.place(id).sweep = Some(sweep);
            self.inbox.save(&self.places)?;
        }
        Ok(())
    }

    fn thread(&mut self, id: &str, channel: &Channel, parent: i64, from: i64, top: i64) -> Result<()> {
        let [thread, oldest, latest] = [parent, from, (top + 1) * SECOND].map(ts);
        let query = [("channel", id), ("ts", &thread), ("oldest", &oldest), ("latest", &latest)];
        let (mut cursor, mut all) = (Some(String::new()), BTreeSet::new());
        while let Some(page) = self.client.page("conversations.replies", &query, &mut cursor)? {
            all.extend(shown(&page).filter(|own| *own != parent));
            let replies = self.take_page(&page, channel, parent)?;
            if let Some(last) = replies.last().and_then(|reply| micros(&reply["ts"])) {
                self.place(id).threads.insert(parent, last);
                self.place(id).due.insert(parent, last);
            }
            self.inbox.save(&self.places)?;
        }
        self.note_deletions(channel, Some(parent), from + 1..top * SECOND, &all)
    }
}

fn shown(page: &Value) -> impl Iterator<Item = i64> {
    members(&page["messages"]).filter_map(|record| micros(&record["ts"]))
}

impl Sweep {
    /// Where to go on in a thread that was read as far as `last`.
    fn resume(&self, last: i64) -> i64 {
        last.min(self.fresh).max(self.oldest)
    }
}

impl Cursor {
    /// Notes the thread that a message in the history starts, or was also sent to the channel from.
    fn watch(&mut self, record: &Value, own: i64, sweep: &Sweep) {
        let parent = micros(&record["thread_ts"]).unwrap_or(own);
        let latest = match parent == own {
            true => micros(&record["latest_reply"]).or((record["reply_count"].as_u64() > Some(0)).then_some(i64::MAX)),
            false => Some(own),
        };
        let read = self.threads.get(&parent).copied();
        let from = sweep.resume(read.unwrap_or(0));
        // Its last reply may have been deleted.
        if latest.max(read).is_some_and(|latest| latest > from) {
            self.due.entry(parent).or_insert(from);
        }
    }
}
