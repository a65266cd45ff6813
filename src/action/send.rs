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
        outbox::{Letter, Outbox, OutputQueue, Topic},
    },
    model::{Date, Time},
    pass::RunContext,
    vault::{sender::refuse_if_elsewhere, state::State},
};

/// What became of one letter.
#[derive(Serialize)]
pub struct Receipt {
    pub output: String,
    pub what: String,
    pub state: SendResult,
    /// Why it has not gone.
    pub error: Option<String>,
    /// In a dry run, each message as the service would get it.
    pub messages: Vec<Value>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SendResult {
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
    context: RunContext<'a>,
    outbox: State<Outbox>,
    /// Opened only once something waits.
    writer: Option<Writer>,
    /// The token of this copy of the vault.
    copy: String,
}

impl Receipt {
    fn new(output: &Output, topic: &Topic, state: SendResult) -> Receipt {
        Receipt { output: output.name.clone(), what: topic.name(), state, error: None, messages: Vec::new() }
    }

    fn failed(output: &Output, topic: &Topic, error: Option<String>) -> Receipt {
        Receipt { error, ..Receipt::new(output, topic, SendResult::Failed) }
    }

    pub fn sentence(&self) -> String {
        let Receipt { output, what, error, .. } = self;
        match (self.state, error) {
            (SendResult::Sent, _) => format!("Sent the {what} to {output}."),
            (SendResult::WouldSend, _) => format!("The {what} would go to {output}:"),
            (SendResult::Unchanged, _) => format!("{output} has had today's {what}, and nothing is new."),
            (SendResult::Failed, error) => {
                format!("the {what} for {output} waits in the outbox: {}", error.as_deref().unwrap_or_default())
            }
        }
    }
}

/// Sends at once, with whatever else waits for those outputs.
pub fn send(context: RunContext, order: &Order) -> Result<Vec<Receipt>> {
    let mut round = Round::open(context)?;
    for output in &order.outputs {
        order.put_in(round.outbox.queue(&output.name), context.now);
    }
    round.outbox.save()?;
    round.deliver(order.outputs.iter().copied())
}

/// What [`send`] would do. It changes nothing but the prose that is kept, so that what was seen is what goes.
pub fn rehearse(context: RunContext, order: &Order) -> Result<Vec<Receipt>> {
    refuse_if_elsewhere(context.vault)?;
    let writer = Writer::open(context.vault, context.now)?;
    let mut outbox = Outbox::peek(context.vault)?;
    let mut receipts = Vec::new();
    for &output in &order.outputs {
        let (platform, queue) = (deliver::platform(output), outbox.queue(&output.name));
        order.put_in(queue, context.now);
        queue.waiting.retain(|letter| may_get(output, &letter.topic).is_ok());
        for mut letter in queue.waiting.clone() {
            let receipt = match writer.write_with_prose(context, output, &letter.topic, queue)? {
                None => Receipt::new(output, &letter.topic, SendResult::Unchanged),
                Some(_) if !letter.may_go(context.now) => {
                    Receipt::failed(output, &letter.topic, letter.trouble.clone())
                }
                Some(draft) => {
                    let parts = draft.post.cut(platform.shape(), &letter.gone(writer.opened.today()).lines);
                    let messages = parts.iter().map(|part| platform.payload(output, part)).collect();
                    queue.mark_sent(draft.settles, context.now);
                    Receipt { messages, ..Receipt::new(output, &letter.topic, SendResult::WouldSend) }
                }
            };
            if is_worth_telling(&receipt, &letter.topic) {
                receipts.push(receipt);
            }
        }
    }
    Ok(receipts)
}

/// Leaves a letter for [`flush`].
pub fn queue(context: RunContext, outputs: &[&Output], topic: &Topic) -> Result<()> {
    let mut outbox = Outbox::hold(context.vault)?;
    for output in outputs {
        outbox.queue(&output.name).queue(topic.clone(), context.now);
    }
    outbox.save()
}

/// Delivers all that waits, and drops what was for an output that the settings no longer list.
pub fn flush(context: RunContext) -> Result<Vec<Receipt>> {
    if Outbox::peek(context.vault)?.queues.values().all(|queue| queue.waiting.is_empty()) {
        return Ok(Vec::new());
    }
    let (config, mut round) = (context.vault.config()?, Round::open(context)?);
    let unlisted = round.outbox.queues.iter_mut().filter(|(name, _)| find_output(&config, name).is_err());
    unlisted.for_each(|(_, queue)| queue.waiting.clear());
    round.outbox.save()?;
    round.deliver(config.outputs.iter())
}

impl Order<'_> {
    /// Adds its letter, and lets all that was refused earlier be tried at once.
    fn put_in(&self, queue: &mut OutputQueue, now: Time) {
        if self.again {
            queue.told.remove(&self.topic.name());
            queue.waiting.retain(|letter| letter.topic != self.topic);
        }
        queue.queue(self.topic.clone(), now);
        queue.waiting.iter_mut().for_each(Letter::hurry);
    }
}

impl<'a> Round<'a> {
    fn open(context: RunContext<'a>) -> Result<Round<'a>> {
        let copy = sender::claim(context)?;
        Ok(Round { context, outbox: Outbox::hold(context.vault)?, writer: None, copy })
    }

    fn deliver<'o>(&mut self, outputs: impl Iterator<Item = &'o Output>) -> Result<Vec<Receipt>> {
        let mut receipts = Vec::new();
        for output in outputs {
            self.outbox.queue(&output.name).waiting.retain(|letter| may_get(output, &letter.topic).is_ok());
            for letter in self.outbox.queue(&output.name).waiting.clone() {
                let receipt = self.deliver_one(output, &letter)?;
                if is_worth_telling(&receipt, &letter.topic) {
                    receipts.push(receipt);
                }
            }
        }
        Ok(receipts)
    }

    fn deliver_one(&mut self, output: &Output, letter: &Letter) -> Result<Receipt> {
        let RunContext { vault, now, .. } = self.context;
        let topic = &letter.topic;
        let writer = match &mut self.writer {
            Some(writer) => writer,
            unopened => unopened.insert(Writer::open(vault, now)?),
        };
        let today = writer.opened.today();
        let draft = writer.write_with_prose(self.context, output, topic, self.outbox.queue(&output.name));
        let posted = match draft {
            Ok(Some(_)) if !letter.may_go(now) => return Ok(Receipt::failed(output, topic, letter.trouble.clone())),
            Ok(Some(draft)) => self.post(output, letter, &draft.post, today).map(|()| Some(draft)),
            Ok(None) => Ok(None),
            Err(cause) => Err(cause.into()),
        };

        let queue = self.outbox.queue(&output.name);
        let receipt = match posted {
            Ok(draft) => {
                queue.waiting.retain(|waiting| waiting.topic != *topic);
                let state = if draft.is_some() { SendResult::Sent } else { SendResult::Unchanged };
                if let Some(Draft { told, settles, drew_on, .. }) = draft {
                    drew_on.iter().for_each(|line| self.context.reporter.note(line));
                    queue.tell(topic, told, now);
                    queue.mark_sent(settles, now);
                }
                Receipt::new(output, topic, state)
            }
            Err(failure) => {
                queue.queue(topic.clone(), now).fail(&failure, now);
                Receipt::failed(output, topic, Some(failure.cause))
            }
        };
        self.outbox.save().map(|()| receipt)
    }

    /// Each message is recorded as it goes, so that a letter that breaks off goes on where it stopped.
    fn post(&mut self, output: &Output, letter: &Letter, post: &Post, today: Date) -> Result<(), Failure> {
        let (platform, address) = (deliver::platform(output), Address { output, folder: &self.context.vault.root });
        let Letter { topic, serial, since, .. } = letter;
        for part in post.cut(platform.shape(), &letter.clone().gone(today).lines) {
            let gone = self.outbox.queue(&output.name).queue(topic.clone(), *since).gone(today);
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
    *topic != Topic::Alert || receipt.state != SendResult::Unchanged
}
