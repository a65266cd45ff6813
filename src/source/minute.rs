//! Gathers messages for [`Sink::minute`].

use anyhow::Result;

use super::Sink;
use crate::model::Message;

/// More than anyone types in a minute, and few enough to compare each with each.
const MOST: usize = 256;

/// The last messages of one chat, all from the same minute.
#[derive(Default)]
pub struct Minute(Vec<Message>);

impl Minute {
    pub fn push(&mut self, message: Message, sink: &mut dyn Sink) -> Result<()> {
        let minute = |message: &Message| message.at.timestamp().div_euclid(60);
        if self.0.len() == MOST || self.0.first().is_some_and(|first| minute(first) != minute(&message)) {
            self.flush(sink)?;
        }
        self.0.push(message);
        Ok(())
    }

    pub fn flush(&mut self, sink: &mut dyn Sink) -> Result<()> {
        sink.minute(std::mem::take(&mut self.0))
    }
}
