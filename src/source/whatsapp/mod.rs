//! WhatsApp's exported text, from Android or an iPhone.
//!
//! It has no IDs, so a message's key is its minute, a digest of its words and its occurrence. The sender is left out,
//! since each phone names people from its own contacts.

mod body;
mod outline;
mod pasted;
mod stamp;

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow};
use chrono::NaiveDateTime;

use super::{Chat, Export, Files, Sample, Sink, files::folder_of, lines, minute::Minute, pdf};
use crate::{
    clock::Zone,
    config::DateOrder,
    model::{Edition, Id, Message, Revised},
};
use body::Body;
use outline::Outline;
use pasted::{Held, Pastes};
use stamp::{Order, Stamp};

/// The most bytes of one message that are kept. WhatsApp allows 65,536 characters.
const LONGEST: usize = 1 << 20;
/// How many messages at each end of a file, and between, are enough to know its chat again.
const SAMPLES: usize = 32;
/// How many keys are remembered to count occurrences. Times run backwards by minutes, never by so many messages.
const REMEMBERED: usize = 100_000;

/// One chat's text file.
pub struct WhatsApp {
    files: Files,
    name: String,
    outline: Outline,
}

/// How to read a file's stamps.
struct Clock {
    order: Order,
    /// The phone's and the studio's.
    zones: [Zone; 2],
}

/// A line with a stamp, and the lines under it.
struct Record {
    line: usize,
    stamp: Stamp,
    /// The stamp as it is written.
    head: String,
    written: String,
    is_text: bool,
}

/// Whether one of a file's first lines is a message, or the very first a notice.
pub fn is_chat(start: &[u8]) -> bool {
    let start = String::from_utf8_lossy(start);
    // A program's log has much the same shape.
    let is_person = |name: String| !["DEBUG", "INFO", "WARN", "ERROR"].iter().any(|level| name.contains(level));
    let has_sender =
        || start.lines().filter_map(Stamp::split).filter_map(|(_, rest)| Body::parse(rest).sender).any(is_person);
    let is_start = |(index, line): (usize, &str)| {
        Stamp::split(line).is_some_and(|(_, rest)| has_sender() || (index == 0 && rest.contains("WhatsApp")))
    };
    start.lines().filter(|line| !line.trim().is_empty()).take(3).enumerate().any(is_start)
}

impl WhatsApp {
    pub fn open(files: &Files, name: &str) -> Result<WhatsApp> {
        let mut chat = WhatsApp { files: files.clone(), name: name.to_owned(), outline: Outline::default() };
        let mut outline = Outline::default();
        chat.records(&mut |record| {
            outline.see(record.line, &record.stamp, Body::parse(&record.written));
            Ok(())
        })?;
        chat.outline = outline;
        Ok(chat)
    }

    fn order(&self, dates: Option<DateOrder>) -> Result<Order> {
        self.outline.order(dates).map_err(|cause| anyhow!("{}{cause}", self.files.shown(&self.name)))
    }

    fn records(&self, each: &mut dyn FnMut(Record) -> Result<()>) -> Result<()> {
        self.files.stream(&self.name, |input| {
            let mut bytes = Vec::new();
            let mut number = 0;
            let mut open: Option<Record> = None;
            while lines::next(input, &mut bytes)
                .with_context(|| format!("cannot read {}", self.files.shown(&self.name)))?
            {
                number += 1;
                let (is_text, line) = (str::from_utf8(&bytes).is_ok(), String::from_utf8_lossy(&bytes));
                let line = &line[..line.floor_char_boundary(LONGEST)];
                let style = open.as_ref().map(|record| record.stamp.style);
                match Stamp::split(line).filter(|(stamp, _)| style.is_none_or(|style| style == stamp.style)) {
                    Some((stamp, rest)) => {
                        let head = line[..line.len() - rest.len()].to_owned();
                        let record = Record { line: number, stamp, head, written: rest.trim_end().to_owned(), is_text };
                        open.replace(record).map_or(Ok(()), &mut *each)?;
                    }
                    None => {
                        if let Some(record) = &mut open
                            && record.written.len() < LONGEST
                        {
                            record.written.extend(["\n", line.trim_end()]);
                            record.is_text &= is_text;
                        }
                    }
                }
            }
            open.map_or(Ok(()), each)
        })
    }

    /// Hands over each message, or what is wrong with it, with its line.
    fn messages(
        &self,
        chat: &str,
        Clock { order, zones: [phone, studio] }: &Clock,
        each: &mut dyn FnMut(usize, Result<Message>) -> Result<()>,
    ) -> Result<()> {
        let (mut occurrences, mut pastes) = (Occurrences::default(), Pastes::default());
        self.records(&mut |record| {
            let wall = match record.is_text {
                true => record.stamp.wall(*order),
                false => Err(anyhow!("it is not UTF-8 or UTF-16 text; import the file as WhatsApp wrote it")),
            };
            let message = |wall| {
                let (message, essence) = self.message(&record);
                let at = studio.local(phone.resolve(wall));
                Message { id: Id::new(chat, &occurrences.key(at.naive_local(), &essence)), at, ..message }
            };
            match wall.map(message) {
                Ok(message) => {
                    let next = Held { line: record.line, message, written: record.head + &record.written };
                    pastes.push(next).into_iter().try_for_each(|held| each(held.line, Ok(held.message)))
                }
                Err(cause) => each(record.line, Err(cause)),
            }
        })?;
        pastes.finish().into_iter().try_for_each(|held| each(held.line, Ok(held.message)))
    }

    /// Without its ID and time. Beside it, the part that every export of it has in common.
    fn message(&self, record: &Record) -> (Message, String) {
        let body = Body::parse(&record.written);
        let is_iphones = body.is_generated && record.stamp.style.is_iphone;
        let is_person = |name: &&String| !is_iphones || (self.outline.people.contains(*name) && !body.is_event());
        let sender = body.sender.as_ref().filter(is_person).cloned();
        let essence = match () {
            _ if sender.is_none() => "\0notice".to_owned(),
            _ if body.is_deleted => "\0deleted".to_owned(),
            _ if body.has_media => "\0media".to_owned(),
            _ => body.essence,
        };
        // The file does not say when. An edit is later than the original, and a file's name is more than none.
        let edited_at = i64::from(body.is_edited || body.is_deleted) * 2 + i64::from(body.file.is_some());
        let edition = match body.has_media {
            true => Edition::of(&format!("{}\0{}", body.file.is_some(), body.text), edited_at),
            false => Edition::of(&essence, edited_at),
        };
        let message = Message {
            notice: sender.is_none(),
            account: sender.as_deref().map_or("WhatsApp".to_owned(), account),
            author: sender.unwrap_or("WhatsApp".to_owned()),
            text: body.text,
            files: body.has_media.then(|| body.file.unwrap_or("media".to_owned())).into_iter().collect(),
            revised: body.is_deleted.then_some(Revised::Deleted),
            edition: Some(edition),
            ..Message::default()
        };
        (message, essence)
    }

    /// Typed messages from the start and the end, and evenly from between.
    fn samples(&self, clock: &Clock) -> Result<Vec<Sample>> {
        let mut samples: Vec<Sample> = Vec::new();
        let (mut position, mut stride) = (0, 1);
        self.messages("whatsapp:", clock, &mut |_, message| {
            position += 1;
            let typed = message.ok().filter(|it| !it.notice && it.files.is_empty() && !it.text.is_empty());
            samples.extend(typed.map(|it| Sample {
                key: it.id.key().to_owned(),
                at: it.at,
                is_long: it.text.len() >= 20,
                account: it.account,
                position,
            }));
            while samples.len() > 4 * SAMPLES {
                let middle = SAMPLES..samples.len() - SAMPLES;
                let mut index = 0;
                samples.retain(|sample| {
                    let is_kept = !middle.contains(&index) || sample.position.is_multiple_of(stride);
                    index += 1;
                    is_kept
                });
                if samples.len() > 3 * SAMPLES {
                    stride *= 2;
                }
            }
            Ok(())
        })?;
        Ok(samples)
    }
}

impl Export for WhatsApp {
    fn read(&self, sink: &mut dyn Sink) -> Result<()> {
        let clock = &Clock { order: self.order(sink.dates())?, zones: sink.wall_zones() };
        let (file, folder) = self.files.own_names(&self.name);
        let (name, is_named) = self.outline.name(&file, &folder);
        let chat = Chat { platform: "whatsapp", name: name.replace("//", "/%2F"), ..Chat::default() };
        let chat = sink.recognise(chat, is_named, &self.samples(clock)?);
        let chat = chat.with_context(|| format!("cannot import {}", self.files.shown(&self.name)))?;
        let key = sink.chat(chat)?;
        let mut minute = Minute::default();
        self.messages(&key, clock, &mut |line, message| match message {
            Ok(mut message) => {
                let beside =
                    |name: &String| pdf::from_file(&self.files, &format!("{}{name}", folder_of(&self.name)), name);
                message.attachments = message.files.iter().filter_map(beside).collect();
                minute.push(message, sink)
            }
            Err(cause) => {
                sink.damage(format!("{}:{line}", self.files.shown(&self.name)), cause.to_string());
                Ok(())
            }
        })?;
        minute.flush(sink)
    }

    fn check(&self, dates: Option<DateOrder>) -> Result<()> {
        self.order(dates).map(drop)
    }

    fn owns(&self, name: &str) -> bool {
        name.strip_prefix(folder_of(&self.name)).is_some_and(|own| self.outline.attached.contains(own))
    }

    /// The other exports may show which zone its times are in.
    fn turn(&self) -> u8 {
        2
    }
}

/// How often each key has come up lately.
#[derive(Default)]
struct Occurrences {
    newer: HashMap<String, usize>,
    older: HashMap<String, usize>,
}

impl Occurrences {
    /// `20260513T0914-3fa2c81b`, then the same with `-2`.
    fn key(&mut self, wall: NaiveDateTime, essence: &str) -> String {
        if self.newer.len() >= REMEMBERED {
            self.older = std::mem::take(&mut self.newer);
        }
        let key = format!("{}-{:08x}", wall.format("%Y%m%dT%H%M"), Edition::of(essence, 0).digest >> 32);
        let count = self.newer.entry(key.clone()).or_insert_with(|| self.older.get(&key).copied().unwrap_or(0));
        *count += 1;
        if *count == 1 { key } else { format!("{key}-{count}") }
    }
}

/// A contact's name, or a stranger's number without its spacing.
fn account(sender: &str) -> String {
    let is_number = sender.starts_with('+') && !sender.contains(char::is_alphabetic);
    sender.chars().filter(|c| !is_number || *c == '+' || c.is_ascii_digit()).collect()
}
