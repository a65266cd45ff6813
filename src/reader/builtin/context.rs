//! One message with what surrounds it, gathered once for every question that is asked about it.

use std::rc::Rc;

use anyhow::Result;

use super::{
    input,
    names::Names,
    scorer::{Features, Question},
    sense::{Outputs, Sense, Senses},
};
use crate::{
    config::Config,
    ledger::Thread,
    model::{Audience, Date, Entry, Id, Kind, Message, Side},
    reader::{Scene, Turn, dates},
};

/// How many of the latest entries are looked at.
const RECENT: usize = 200;
/// How many open threads a message may be linked to, of its own chat and again of all the others.
const THREADS: usize = 24;

pub struct Context<'a> {
    pub message: &'a Message,
    pub config: &'a Config,
    pub names: &'a Names,
    pub sense: Rc<Sense>,
    /// Its sense's chances, or its tags where it has any.
    pub chances: Outputs,
    pub due: Option<Date>,
    pub side: Side,
    pub audience: Audience,
    /// Its chat's.
    pub project: Option<&'a str>,
    pub parent: Option<Said<'a>>,
    /// The messages before it in its chat, latest first.
    pub earlier: Vec<Said<'a>>,
    /// The entries of every chat, latest first.
    pub recent: Vec<Noted<'a>>,
    /// Latest first.
    pub open: Vec<Open<'a>>,
}

pub struct Said<'a> {
    pub message: &'a Message,
    pub sense: Rc<Sense>,
    pub entry: Option<&'a Entry>,
}

pub struct Noted<'a> {
    pub entry: &'a Entry,
    pub sense: Rc<Sense>,
}

pub struct Open<'a> {
    pub thread: &'a Thread,
    pub first: Rc<Sense>,
    pub latest: Rc<Sense>,
    /// The side that must act.
    pub owing: Option<Side>,
}

/// The messages of a turn's chat that bear on it, latest first.
pub fn earlier(turn: &Turn) -> impl Iterator<Item = &Message> {
    turn.earlier.iter().rev().map(|message| &**message).filter(|message| !message.bot)
}

impl<'a> Context<'a> {
    pub fn new(turn: &'a Turn, tagged: &[Kind], scene: &Scene<'a>, senses: &Senses, names: &'a Names) -> Result<Self> {
        let (message, config) = (&*turn.message, &scene.studio.config);
        let chat = scene.studio.chat_settings(message.id.chat());
        let sense = senses.of(message, scene)?;
        let mut chances = sense.chances;
        if !tagged.is_empty() {
            Kind::ALL.into_iter().for_each(|kind| chances[kind as usize] = tagged.contains(&kind).into());
        }

        let recent = scene.ledger.listed().rev().take(RECENT);
        let recent = recent.map(|entry| Ok(Noted { entry, sense: senses.of_entry(entry, scene)? }));
        let recent: Vec<Noted> = recent.collect::<Result<_>>()?;
        let said = |message: &'a Message| {
            let entry = recent.iter().map(|noted| noted.entry).find(|entry| entry.id == message.id);
            Ok(Said { message, sense: senses.of(message, scene)?, entry })
        };
        let open = within_reach(message, scene).into_iter().map(|thread| {
            let (first, latest) = (senses.of_entry(thread.first(), scene)?, senses.of_entry(thread.latest(), scene)?);
            Ok(Open { thread, first, latest, owing: scene.ledger.owing_side(thread) })
        });
        Ok(Context {
            due: dates::due(&input::ends(&message.text), message.at.naive_local(), config.day_first()),
            side: config.side(&message.author).unwrap_or_default(),
            audience: chat.map(|chat| chat.audience).unwrap_or_default(),
            project: chat.and_then(|chat| chat.project.as_deref()),
            parent: turn.parent.as_deref().map(said).transpose()?,
            earlier: earlier(turn).map(said).collect::<Result<_>>()?,
            open: open.collect::<Result<_>>()?,
            recent,
            message,
            config,
            names,
            sense,
            chances,
        })
    }

    pub fn is_here(&self, id: &Id) -> bool {
        id.chat() == self.message.id.chat()
    }

    pub fn is_own(&self, entry: &Entry) -> bool {
        entry.author == self.message.author
    }

    /// Whether it may be about something of this project. What a client or a vendor says stays in theirs.
    pub fn reaches(&self, project: Option<&str>) -> bool {
        self.audience == Audience::Internal || self.project.zip(project).is_none_or(|(own, other)| own == other)
    }

    /// The earlier messages that are in the same reply thread as it, or like it in none; latest first.
    pub fn conversation(&self) -> impl Iterator<Item = &Said<'a>> {
        let beside = self.earlier.iter().filter(|said| said.message.reply_to == self.message.reply_to);
        beside.chain(&self.parent)
    }

    /// The message that it most likely follows on from.
    pub fn previous(&self) -> Option<&Said<'a>> {
        if self.message.reply_to.is_some() { self.conversation().next() } else { self.earlier.first() }
    }

    /// Whether the settings list any client or vendor, or a chat with one.
    pub fn has_outsiders(&self) -> bool {
        self.config.chats.iter().any(|chat| chat.audience != Audience::Internal)
            || self.config.people.iter().any(|person| person.side.unwrap_or_default() != Side::Studio)
    }

    /// Whether it has a person's name in it.
    pub fn mentions(&self, person: &str) -> bool {
        self.names.person(person).is_some_and(|name| name.is_in(&self.sense))
    }

    /// A question that starts with what every scorer is told about the message.
    pub fn question(&self, scorer: &'static str) -> Question<'a> {
        let (text, mut shared) = (&self.message.text, Features::default());
        shared
            .values("chances", self.chances)
            .flag("encoded", self.sense.encoded.is_some())
            .flags("side", [self.side == Side::Client, self.side == Side::Vendor])
            .flags("audience", [self.audience == Audience::Client, self.audience == Audience::Vendor])
            .flag("chat has a project", self.project.is_some())
            .flag("items are listed", !self.names.items.is_empty())
            .flag("reply", self.message.reply_to.is_some())
            .flag("file", !self.message.files.is_empty())
            .flag("link", text.contains("://"))
            .flag("question mark", text.contains('?'))
            .flag("at sign", text.contains('@'))
            .flag("date", self.due.is_some())
            .count("words", self.sense.phrases.pieces.len().min(150))
            .recency("previous", self.previous().map(|said| said.message.at), self.message.at)
            .flag("previous is own", self.previous().is_some_and(|said| said.message.author == self.message.author));
        Question { scorer, message: &self.message.id, shared, options: Vec::new() }
    }
}

/// The latest open threads, and the one that the message replies to however old it is.
fn within_reach<'a>(message: &Message, scene: &Scene<'a>) -> Vec<&'a Thread> {
    let mut counts = [0, 0];
    let is_within = |thread: &&Thread| {
        let count = &mut counts[usize::from(thread.first().id.chat() == message.id.chat())];
        *count += 1;
        *count <= THREADS || thread.chain.iter().any(|entry| message.reply_to.as_ref() == Some(&entry.id))
    };
    scene.ledger.open_on(message.at.date_naive()).rev().filter(is_within).collect()
}
