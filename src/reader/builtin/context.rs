//! One message with what surrounds it, gathered once for every question that is asked about it.

use std::{rc::Rc, sync::Arc};

use anyhow::Result;

use super::{
    chances::Outputs,
    entry_features::{EntryFeatureCache, EntryFeatures, minute},
    features::Features,
    keys::{Key, key},
    message_features::{MessageFeatureCache, MessageFeatures},
    names::{Names, Person},
    open::{self, Open, Reach},
    scorer::Question,
};
use crate::{
    ledger::Ledger,
    model::{Audience, Date, Kind, Message, Side},
    reader::{MessageInContext, ReadContext},
};

pub struct Context<'a> {
    pub said: Said<'a>,
    pub ledger: &'a Ledger<'a>,
    pub names: &'a Names,
    /// Its own chances, or its tags where it has any.
    pub chances: Outputs,
    pub day: Date,
    pub due: Option<Date>,
    pub side: Side,
    pub chat: Key,
    pub audience: Audience,
    /// Its chat's.
    pub project: Option<&'a str>,
    pub reach: Reach,
    pub parent: Option<Said<'a>>,
    /// The messages before it in its chat, latest first.
    pub earlier: Vec<Said<'a>>,
    /// Which of those are in the same reply thread as it, or like it in none.
    beside: Vec<usize>,
    /// The entries within its reach, latest first.
    pub recent: &'a [Rc<EntryFeatures>],
    /// Latest first.
    pub open: Vec<Open<'a>>,
    /// What every scorer is told about the message.
    shared: Features,
}

/// A message with its features, and with its entry if it made one.
pub struct Said<'a> {
    pub message: &'a Message,
    pub message_features: Arc<MessageFeatures>,
    pub id: Key,
    pub author: Key,
    pub minute: i64,
    pub entry: Option<&'a EntryFeatures>,
}

/// The messages of a message's chat that bear on it, latest first.
pub fn earlier(incoming: &MessageInContext) -> impl Iterator<Item = &Message> {
    incoming.earlier.iter().rev().map(|message| &**message).filter(|message| !message.bot)
}

impl<'a> Context<'a> {
    pub fn new(
        incoming: &'a MessageInContext,
        tagged: &[Kind],
        read_context: &ReadContext<'a>,
        message_cache: &'a MessageFeatureCache,
        entry_cache: &'a mut EntryFeatureCache,
    ) -> Result<Self> {
        let (message, names) = (&*incoming.message, message_cache.names(read_context));
        let said = |message: &'a Message| -> Result<Said<'a>> {
            let (id, author) = (key(&message.id), key(&message.author));
            Ok(Said {
                message,
                message_features: message_cache.of(message, read_context)?,
                id,
                author,
                minute: minute(message.at),
                entry: None,
            })
        };
        let (own, mut parent) = (said(message)?, incoming.parent.as_deref().map(said).transpose()?);
        let mut earlier: Vec<Said> = earlier(incoming).map(said).collect::<Result<_>>()?;

        let (chat, chat_key) = (read_context.studio.chat_settings(message.id.chat()), key(message.id.chat()));
        let just_said = [&own].into_iter().chain(&parent).chain(earlier.iter().take(2));
        let reach = Reach::new(chat, just_said.map(|said| &*said.message_features), names);
        let open = open::within_reach(message, &reach, entry_cache, message_cache, read_context)?;
        let recent = entry_cache.recent(&reach, message_cache, read_context)?;
        for prior in recent.iter().filter(|prior| prior.chat == chat_key) {
            let its_own = earlier.iter_mut().chain(&mut parent).filter(|said| said.id == prior.id);
            its_own.for_each(|said| said.entry = Some(prior));
        }

        let mut chances = own.message_features.chances;
        if !tagged.is_empty() {
            Kind::ALL.into_iter().for_each(|kind| chances[kind as usize] = tagged.contains(&kind).into());
        }
        let mut context = Context {
            day: message.at.date_naive(),
            due: own.message_features.due(message, read_context.studio.config.day_first()),
            side: names.side(own.author),
            chat: chat_key,
            audience: chat.map(|chat| chat.audience).unwrap_or_default(),
            project: chat.and_then(|chat| chat.project.as_deref()),
            beside: (0..earlier.len()).filter(|&at| earlier[at].message.reply_to == message.reply_to).collect(),
            ledger: read_context.ledger,
            shared: Features::default(),
            said: own,
            names,
            chances,
            reach,
            parent,
            earlier,
            recent,
            open,
        };
        context.shared = context.describe();
        Ok(context)
    }

    pub fn message_features(&self) -> &MessageFeatures {
        &self.said.message_features
    }

    pub fn is_here(&self, prior: &EntryFeatures) -> bool {
        prior.chat == self.chat
    }

    pub fn is_own(&self, prior: &EntryFeatures) -> bool {
        prior.author == self.said.author
    }

    pub fn author(&self) -> Option<&'a Person> {
        self.names.person(self.said.author)
    }

    /// The earlier messages that are in the same reply thread as it, or like it in none; latest first.
    pub fn conversation(&self) -> impl Iterator<Item = &Said<'a>> {
        self.beside.iter().map(|&at| &self.earlier[at]).chain(&self.parent)
    }

    /// The message that it most likely follows on from.
    pub fn previous(&self) -> Option<&Said<'a>> {
        if self.said.message.reply_to.is_some() { self.conversation().next() } else { self.earlier.first() }
    }

    /// How many minutes before the message a moment was.
    pub fn since(&self, minute: i64) -> i64 {
        self.said.minute - minute
    }

    pub fn question(&self, scorer: &'static str) -> Question<'a> {
        let shared = self.shared.copy();
        Question { scorer, message: &self.said.message.id, shared, options: Vec::new() }
    }

    fn describe(&self) -> Features {
        let (message, mut shared) = (self.said.message, Features::default());
        let own = self.message_features();
        shared
            .values("chances", self.chances)
            .values("signs", own.signs())
            .flag("encoded", own.encoded.is_some())
            .flags("side", [self.side == Side::Client, self.side == Side::Vendor])
            .flags("audience", [self.audience == Audience::Client, self.audience == Audience::Vendor])
            .flag("chat has a project", self.project.is_some())
            .flag("items are listed", !self.names.items.is_empty())
            .flag("reply", message.reply_to.is_some())
            .flag("file", !message.files.is_empty())
            .flag("link", message.text.contains("://"))
            .flag("question mark", message.text.contains('?'))
            .flag("at sign", message.text.contains('@'))
            .flag("date", self.due.is_some())
            .count("words", own.phrases.pieces.len().min(150))
            .recency("previous", self.previous().map(|said| self.since(said.minute)))
            .flag("outsiders are listed", self.names.has_outsiders)
            .place("names who spoke", self.earlier.iter().position(|said| own.names_author_of(&said.message_features)))
            .place("was named", self.earlier.iter().position(|said| said.message_features.names_author_of(own)))
            .flag("previous is own", self.previous().is_some_and(|said| said.author == self.said.author));
        shared
    }
}
