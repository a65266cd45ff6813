//! What a chat may be about. In a project's client or vendor chat, that is the project alone.

use crate::{
    journal::Studio,
    ledger::{Extra, Thread},
    model::Audience,
    reader::{MessageInContext, ReadContext},
};

#[derive(Clone, Copy)]
pub struct Reach<'s> {
    /// The chat's project.
    pub home: Option<&'s str>,
    pub audience: Audience,
    studio: &'s Studio,
}

impl<'s> Reach<'s> {
    pub fn of(incoming: &MessageInContext, context: &ReadContext<'s>) -> Reach<'s> {
        let chat = context.studio.chat_settings(incoming.message.id.chat());
        Reach {
            home: chat.and_then(|chat| chat.project.as_deref()),
            audience: chat.map(|chat| chat.audience).unwrap_or_default(),
            studio: context.studio,
        }
    }

    pub fn has_project(self, project: Option<&str>) -> bool {
        self.audience == Audience::Internal || self.home.is_none() || self.home == project
    }

    pub fn has_extra(self, extra: &Extra) -> bool {
        self.has_project(extra.first().project.as_deref()) && !self.studio.is_ignored(extra.first().id.chat())
    }

    /// A chat that is now ignored may have left threads behind, and its words are not to be sent.
    pub fn has_thread(self, thread: &Thread) -> bool {
        self.has_project(thread.project()) && !self.studio.is_ignored(thread.first().id.chat())
    }
}
