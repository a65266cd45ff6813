//! The readers that ask a language model.
//!
//! A message that [`memory`] has no answer for is put to the model with the next few of its day, in a [`prompt`]. Of the
//! [`answer`], only what passes the [`check`] is kept. Once [`ask`] has failed, the [`fallback`] reads what is left.
//! Before an alarm is shown, the model takes a [`second_look`] at it.

mod answer;
pub mod ask;
mod check;
mod due;
mod fallback;
mod memory;
mod prompt;
mod reach;
mod second_look;

use std::collections::VecDeque;

use anyhow::Result;

use super::{DayNote, DayNotes, MessageInContext, ReadContext, ReadOptions, Reader, Reading};
use crate::{
    config::{Config, ReaderSettings},
    ledger::assess::Problem,
    model::{Date, DayOpinions, Kind},
};
use answer::Answer;
use ask::{Failure, FailureKind, Model, Question};
use fallback::Fallback;
use memory::Memory;
pub use prompt::INSTRUCTIONS;
use prompt::{Chunk, Prompt};
use second_look::SecondLook;

/// More messages than this in one question, and models begin to skip some.
const MOST_MESSAGES: usize = 40;

/// The [`Reader`] for every type of language model.
pub struct Llm {
    model: Model,
    memory: Memory,
    /// What is left of the batch, from the message that is being read.
    ahead: VecDeque<MessageInContext>,
    /// The size of a question, in tokens and in messages. Both shrink if the model turns out to need that.
    context: usize,
    most_messages: usize,
    fallback: Option<Fallback>,
    /// Why alarms get no second look in this pass.
    look_failure: Option<Failure>,
    notes: DayNotes,
}

/// Puts a question like any other to the model, schema included, about a message that is from no chat.
pub fn try_out(model: &mut Model) -> Result<(), Failure> {
    const INPUT: &str = r#"{"day":"Monday 2026-05-04","chats":[{"id":"c1","name":"studio"}],
"messages":[{"id":"m1","chat":"c1","at":"09:00","from":"Ana","text":"Ben, please send me the logo by Friday."}]}"#;
    let (schema, longest_answer) = (answer::schema(1, 1), model.answer_room());
    let question = Question { instructions: INSTRUCTIONS, input: INPUT, schema: Some(&schema), longest_answer };
    Answer::find(&model.try_out(&question)?).map(drop).ok_or_else(Failure::not_json)
}

impl Llm {
    pub fn new(config: &Config, options: ReadOptions) -> Llm {
        let model = Model::new(&config.reader, options.vault, options.today);
        Llm {
            memory: Memory::new(model.identity(), config, options.rereads),
            model,
            ahead: VecDeque::new(),
            context: config.reader.context_tokens(),
            most_messages: MOST_MESSAGES,
            fallback: None,
            look_failure: None,
            notes: DayNotes::new(),
        }
    }

    /// Gets answers for the first message ahead and for as many after it as the model can take.
    fn consult(&mut self, context: &ReadContext) -> Result<(), Failure> {
        loop {
            let prompt = Prompt::new(self.chunk(context), self.context, &self.memory, context);
            let (schema, asked) = (answer::schema(prompt.asked.len(), prompt.chats.len()), prompt.asked.len());
            let longest_answer = ask::answer_room(self.context);
            let instructions = prompt::instructions(self.context);
            let question = Question { instructions, input: &prompt.input, schema: Some(&schema), longest_answer };
            match self.model.ask(&question) {
                Ok(text) => return self.keep(&text, prompt, context),
                Err(failure)
                    if failure.kind == FailureKind::QuestionTooLong && self.context > ReaderSettings::LEAST_CONTEXT =>
                {
                    self.context = (self.context / 2).max(ReaderSettings::LEAST_CONTEXT);
                }
                Err(failure) if failure.kind != FailureKind::Final && asked > 1 => self.most_messages = asked / 2,
                Err(failure) => return Err(failure),
            }
        }
    }

    /// It ends with the day, so that no journal is written with the hindsight of the next.
    fn chunk(&self, context: &ReadContext) -> Chunk {
        let mut chunk = Chunk::default();
        let day = self.ahead.front().map(|incoming| incoming.message.at.date_naive());
        for incoming in self.ahead.iter().take_while(|incoming| Some(incoming.message.at.date_naive()) == day) {
            match self.memory.current(incoming, context).filter(|_| !chunk.asked.is_empty()) {
                Some(claim) => chunk.answered.push((incoming.clone(), claim.labels)),
                None if chunk.asked.len() < self.most_messages => chunk.asked.push(incoming.clone()),
                None => break,
            }
        }
        chunk
    }

    fn keep(&mut self, text: &str, prompt: Prompt, context: &ReadContext) -> Result<(), Failure> {
        let answer = Answer::find(text).ok_or_else(Failure::not_json)?;
        let claims = prompt.asked.iter().map(|incoming| (incoming, check::claim(&answer, incoming, &prompt, context)));
        let summaries = prompt.chats.iter().enumerate().filter_map(|(index, chat)| {
            let names = [&prompt::chat_label(index), context.studio.chat_name(&chat.1)];
            Some((chat, names.into_iter().find_map(|name| check::one_line(answer.summary(name)?, check::DAY_SUMMARY))?))
        });
        self.memory.keep(claims, summaries, &prompt.known, context);
        Ok(())
    }
}

impl Reader for Llm {
    fn prepare(&mut self, batch: &[&MessageInContext], _: &ReadContext) -> Result<()> {
        self.ahead = batch.iter().map(|&incoming| incoming.clone()).collect();
        self.memory.start_batch();
        self.fallback.iter_mut().for_each(Fallback::start_batch);
        Ok(())
    }

    fn read(&mut self, incoming: &MessageInContext, tagged: &[Kind], context: &ReadContext) -> Result<Reading> {
        match self.ahead.iter().position(|ahead| ahead.message.id == incoming.message.id) {
            Some(passed) => _ = self.ahead.drain(..passed),
            None => self.ahead.push_front(incoming.clone()),
        }
        let mut claim = self.memory.current(incoming, context);
        if claim.is_none() && self.fallback.is_none() {
            self.fallback = self.consult(context).err().map(Fallback::new);
        }
        // What the model said before it failed is still its reading.
        claim = claim.or_else(|| self.memory.recall(incoming, context));
        let summary = self.memory.summary(&incoming.chat_day(), context);
        self.notes.insert(incoming.chat_day(), DayNote { summary, caveat: None });
        match (claim, &mut self.fallback) {
            (None, Some(fallback)) => {
                let unanswered = self.ahead.iter().filter(|ahead| self.memory.recall(ahead, context).is_none());
                fallback.read(incoming, tagged, unanswered, context)
            }
            (claim, _) => Ok(check::reading(claim.unwrap_or_default(), incoming, context)),
        }
    }

    fn second_look(&mut self, day: Date, alarms: &[&Problem], context: &ReadContext) -> Result<DayOpinions> {
        let mut look = SecondLook::new(day, alarms, &self.model, context)?;
        if self.look_failure.is_none() {
            self.look_failure = look.ask(&mut self.model, &mut self.context).err();
        }
        Ok(look.opinions)
    }

    fn knows_only_english(&self) -> bool {
        false
    }

    fn take_notes(&mut self) -> DayNotes {
        for (key, caveat) in self.fallback.iter_mut().flat_map(Fallback::take_caveats) {
            self.notes.entry(key).or_default().caveat = Some(caveat);
        }
        std::mem::take(&mut self.notes)
    }

    fn warning(&self) -> Option<String> {
        let unlooked =
            |failure: &Failure| format!("alarms are shown without a second look, because {}", failure.in_full());
        self.fallback.as_ref().map(Fallback::warning).or(self.look_failure.as_ref().map(unlooked))
    }
}
