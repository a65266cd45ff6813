//! Slack does not say that a message was deleted: it is only missing from a stretch that is read again.

use std::{collections::BTreeSet, ops::Range};

use anyhow::Result;

use super::{
    Channel, Slack,
    sweep::{SECOND, micros, parse, ts},
};
use crate::source::{json::members, live::DAY};

impl Slack<'_> {
    /// Takes the stored messages in a stretch of a thread, or of the channel itself, for deleted unless they were shown.
    pub(super) fn note_deletions(
        &mut self,
        channel: &Channel,
        thread: Option<i64>,
        stretch: Range<i64>,
        shown: &BTreeSet<i64>,
    ) -> Result<()> {
        if self.inbox.is_trial() {
            return Ok(());
        }
        // A workspace's plan or retention also takes messages away, but oldest first and never within a day.
        let mut kept_from = (self.inbox.now().timestamp() - DAY) * SECOND;
        kept_from = shown.first().map_or(kept_from, |&oldest| oldest.min(kept_from));
        let mut has_asked = false;
        for message in self.inbox.stored_since(&channel.key, stretch.start / SECOND)? {
            let Some(own) = parse(message.id.key()).filter(|own| stretch.contains(own)) else { continue };
            let parent = message.reply_to.as_ref().and_then(|parent| parse(parent.key()));
            if parent != thread || shown.contains(&own) || message.is_deleted() {
                continue;
            }
            if own < kept_from && !std::mem::replace(&mut has_asked, true) && self.has_older(channel, own)? {
                kept_from = own;
            }
            if own >= kept_from {
                self.inbox.message(message.deleted())?;
            }
        }
        Ok(())
    }

    fn has_older(&self, channel: &Channel, than: i64) -> Result<bool> {
        let query = [
            ("channel", channel.id.as_deref().unwrap_or_default()),
            ("oldest", "0"),
            ("latest", &ts(than)),
            ("limit", "1"),
        ];
        let page = self.client.call("conversations.history", &query)?;
        Ok(members(&page["messages"]).any(|record| micros(&record["ts"]).is_some_and(|own| own < than)))
    }
}
