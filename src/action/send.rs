//! Puts letters in the outbox, and delivers what waits there.

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

use super::{
    letter::{Draft, Writer, find_output, may_get},
    sender,
};
use crate::{
    config::Output,
    deliver::{
        self, Address, Failure, Post, fingerprint,
        outbox::{Letter, Outbox, Topic, Tray},
    },
    model::Date,
    pass::Setting,
    vault::state::State,
};

/// What became of one letter.
#[derive(Serialize)]
pub struct Receipt {
    pub output: String,
    pub what: String,
    pub state: Fate,
    /// Why it has not gone.
    pub error: Option<String>,
    /// In a dry run, each message as the service would get it.
    pub messages: Vec<Value>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Sent,
    /// The output has been told all of it.
    Unchanged,
    /// It waits in the outbox.
    Failed,
    WouldSend,
}

/// What a person asks to have sent.
pub struct Order<'a> {
    pub outputs: Vec<&'a Output>,
    pub topic: Topic,
    /// Whether it goes even if it has gone before.
    pub again: bool,
}

/// The outbox in use.
struct Round<'a> {
    setting: Setting<'a>,
    outbox: State<Outbox>,
    /// Opened only once something waits.
    writer: Option<Writer>,
    /// The token of this copy of the vault.
    copy: String,
}

impl Receipt {
    fn new(output: &Output, topic: &Topic, state: Fate) -> Receipt {
        Receipt { output: output.name.clone(), what: topic.name(), state, error: None, messages: Vec::new() }
    }

    pub fn sentence(&self) -> String {
        let Receipt { output, what, error, .. } = self;
        match (self.state, error) {
            (Fate::Sent, _) => format!("Sent the {what} to {output}."),
            (Fate::WouldSend, _) => format!("The {what} would go to {output}:"),
            (Fate::Unchanged, _) => format!("{output} has had today's {what}, and nothing is new."),
            (Fate::Failed, error) => {
                format!("the {what} for {output} waits in the outbox: {}", error.as_deref().unwrap_or_default())
            }
        }
    }
}

/// Sends at once, with whatever else waits for those outputs.
pub fn send(setting: Setting, order: &Order) -> Result<Vec<Receipt>> {
    let mut round = Round::open(setting)?;
    for output in &order.outputs {
        let tray = round.outbox.tray(&output.name);
        order.prepare(tray);
        tray.queue(order.topic.clone(), setting.now);
        tray.waiting.iter_mut().for_each(Letter::hurry);
    }
    round.outbox.save()?;
    round.deliver(order.outputs.iter().copied())
}

/// What [`send`] would do. It changes nothing and needs no secret.
pub fn rehearse(setting: Setting, order: &Order) -> Result<Vec<Receipt>> {
    let (writer, mut outbox) = (Writer::open(setting.vault, setting.now)?, Outbox::peek(setting.vault)?);
    let mut receipts = Vec::new();
    for &output in &order.outputs {
        let (platform, tray) = (deliver::platform(output), outbox.tray(&output.name));
        order.prepare(tray);
        tray.queue(order.topic.clone(), setting.now);
        for letter in tray.waiting.clone().iter_mut().filter(|letter| may_get(output, &letter.topic).is_ok()) {
            let mut receipt = Receipt::new(output, &letter.topic, Fate::Unchanged);
            if let Some(draft) = writer.write(output, &letter.topic, tray)? {
                let parts = draft.post.cut(platform.shape(), &letter.gone(writer.opened.today()).lines);
                receipt.messages = parts.iter().map(|part| platform.payload(output, part)).collect();
                receipt.state = Fate::WouldSend;
                tray.settle(draft.settles, setting.now);
            }
            receipts.extend(is_worth_telling(&receipt, &letter.topic).then_some(receipt));
        }
    }
    Ok(receipts)
}

/// Leaves a letter for [`flush`].
pub fn queue(setting: Setting, outputs: &[&Output], topic: &Topic) -> Result<()> {
    let mut outbox = Outbox::hold(setting.vault)?;
    outputs.iter().for_each(|output| _ = outbox.tray(&output.name).queue(topic.clone(), setting.now));
    outbox.save()
}

/// Delivers all that waits, and drops what was for an output that the settings no longer list.
pub fn flush(setting: Setting) -> Result<Vec<Receipt>> {
    if Outbox::peek(setting.vault)?.trays.values().all(|tray| tray.waiting.is_empty()) {
        return Ok(Vec::new());
    }
    let (config, mut round) = (setting.vault.config()?, Round::open(setting)?);
    let unlisted = round.outbox.trays.iter_mut().filter(|(name, _)| find_output(&config, name).is_err());
    unlisted.for_each(|(_, tray)| tray.waiting.clear());
    round.outbox.save()?;
    round.deliver(config.outputs.iter())
}

impl Order<'_> {
    fn prepare(&self, tray: &mut Tray) {
        if self.again {
            tray.told.remove(&self.topic.name());
            tray.waiting.retain(|letter| letter.topic != self.topic);
        }
    }
}

impl<'a> Round<'a> {
    fn open(setting: Setting<'a>) -> Result<Round<'a>> {
        let copy = sender::claim(setting)?;
        Ok(Round { setting, outbox: Outbox::hold(setting.vault)?, writer: None, copy })
    }

    fn deliver<'o>(&mut self, outputs: impl Iterator<Item = &'o Output>) -> Result<Vec<Receipt>> {
        let mut receipts = Vec::new();
        for output in outputs {
            self.outbox.tray(&output.name).waiting.retain(|letter| may_get(output, &letter.topic).is_ok());
            for letter in self.outbox.tray(&output.name).waiting.clone() {
                let receipt = self.deliver_one(output, &letter)?;
                receipts.extend(is_worth_telling(&receipt, &letter.topic).then_some(receipt));
            }
        }
        Ok(receipts)
    }

    fn deliver_one(&mut self, output: &Output, letter: &Letter) -> Result<Receipt> {
        let (Setting { vault, now, .. }, topic) = (self.setting, &letter.topic);
        let failed = |error| Receipt { error, ..Receipt::new(output, topic, Fate::Failed) };
        let writer = self.writer.take().map_or_else(|| Writer::open(vault, now), Ok)?;
        let (draft, today) = (writer.write(output, topic, self.outbox.tray(&output.name)), writer.opened.today());
        self.writer = Some(writer);
        let posted = match draft {
            Ok(Some(_)) if !letter.may_go(now) => return Ok(failed(letter.trouble.clone())),
            Ok(Some(draft)) => self.post(output, letter, &draft.post, today).map(|()| Some(draft)),
            Ok(None) => Ok(None),
            Err(cause) => Err(cause.into()),
        };

        let tray = self.outbox.tray(&output.name);
        let receipt = match posted {
            Ok(draft) => {
                tray.waiting.retain(|waiting| waiting.topic != *topic);
                let state = if draft.is_some() { Fate::Sent } else { Fate::Unchanged };
                if let Some(Draft { told, settles, drew_on, .. }) = draft {
                    drew_on.iter().for_each(|line| self.setting.voice.note(line));
                    tray.tell(topic, told, now);
                    tray.settle(settles, now);
                }
                Receipt::new(output, topic, state)
            }
            Err(failure) => {
                tray.queue(topic.clone(), now).fail(&failure, now);
                failed(Some(failure.cause))
            }
        };
        self.outbox.save().map(|()| receipt)
    }

    /// Each message is recorded as it goes, so that a letter that breaks off goes on where it stopped.
    fn post(&mut self, output: &Output, letter: &Letter, post: &Post, today: Date) -> Result<(), Failure> {
        let (platform, address) = (deliver::platform(output), Address { output, folder: &self.setting.vault.root });
        let Letter { topic, serial, since, .. } = letter;
        for part in post.cut(platform.shape(), &letter.clone().gone(today).lines) {
            let gone = self.outbox.tray(&output.name).queue(topic.clone(), *since).gone(today);
            let (nth, lines) = (gone.messages, part.fingerprints().collect::<String>());
            let key = fingerprint(&format!("{} {} {serial} {since} {today} {nth} {lines}", self.copy, output.name));
            platform.deliver(address, &platform.payload(output, &part), &key)?;
            gone.messages += 1;
            gone.lines.extend(part.fingerprints());
            self.outbox.save()?;
        }
        Ok(())
    }
}

/// Nobody asked for an alert, so the lack of one is no news.
fn is_worth_telling(receipt: &Receipt, topic: &Topic) -> bool {
    *topic != Topic::Alert || receipt.state != Fate::Unchanged
}
