//! The second look before an alarm: the model sees each [`case`] with what was said since, and finds it settled, open or
//! unclear. One question covers as many of an evening's alarms as fit.

mod case;

use std::{
    collections::{HashSet, VecDeque},
    sync::Arc,
};

use anyhow::Result;
use serde_json::{Value, json};

use super::{
    ask::{Failure, FailureKind, Model, Question, Schema, answer_room, estimate_tokens, find_json, input_room},
    check,
    prompt::{
        Labels,
        describe::{self, said, with},
    },
};
use crate::{
    config::ReaderSettings,
    ledger::assess::{Problem, ProblemKind},
    model::{Date, DayOpinions, Finding, Id, Message, Opinion, Time},
    reader::ReadContext,
};
use case::{Case, Found};

const INSTRUCTIONS: &str = include_str!("instructions.txt");
/// In tokens: what a message takes beside its own words, and the most that a finding takes.
const LABELLING: usize = 25;
const FINDING: usize = 150;

pub struct SecondLook<'a> {
    day: Date,
    context: &'a ReadContext<'a>,
    /// From the first message that an alarm cites.
    said: Vec<Arc<Message>>,
    /// The cases with something that the model has not seen.
    waiting: VecDeque<Case<'a>>,
    pub opinions: DayOpinions,
}

/// The cases of one question, and the messages that it shows.
#[derive(Default)]
struct Batch<'a> {
    cases: Vec<Case<'a>>,
    shown: HashSet<Id>,
    /// In bytes, of one message.
    longest: usize,
}

impl<'a> SecondLook<'a> {
    /// It starts with the opinions that are cached.
    pub fn new(day: Date, alarms: &[&'a Problem], model: &Model, context: &'a ReadContext) -> Result<SecondLook<'a>> {
        let alarms: Vec<&Problem> = alarms.iter().copied().filter(|alarm| can_be_settled(alarm.kind)).collect();
        let evening = context.studio.config.zone.end_of(day);
        let mut start = evening;
        for id in alarms.iter().flat_map(|alarm| alarm.sources().chain([&alarm.id])) {
            start = context.past.message(id)?.map_or(start, |message| message.at.min(start));
        }
        let (said, asker) = (context.past.between(start, evening)?, model.identity() + INSTRUCTIONS);
        let mut look = SecondLook { day, context, said, waiting: VecDeque::new(), opinions: DayOpinions::new() };
        for case in alarms.into_iter().filter_map(|alarm| Case::new(alarm, &look.said, &asker, context)) {
            match case::recall(&case.key, context) {
                Some(found) => look.opinions.extend(found.map(|opinion| (case.alarm.id.clone(), opinion))),
                None => look.waiting.push_back(case),
            }
        }
        Ok(look)
    }

    /// `tokens` is the size of a question, which shrinks if the model turns out to need that.
    pub fn ask(&mut self, model: &mut Model, tokens: &mut usize) -> Result<(), Failure> {
        let mut most_cases = answer_room(*tokens) / FINDING;
        while !self.waiting.is_empty() {
            let batch = self.next_batch(input_room(*tokens, INSTRUCTIONS), most_cases);
            let Err(failure) = self.consult(&batch, model, answer_room(*tokens)) else { continue };
            if failure.kind == FailureKind::QuestionTooLong && *tokens > ReaderSettings::LEAST_CONTEXT {
                *tokens = (*tokens / 2).max(ReaderSettings::LEAST_CONTEXT);
            } else if failure.kind != FailureKind::Final && batch.cases.len() > 1 {
                most_cases = batch.cases.len() / 2;
            } else {
                return Err(failure);
            }
            self.waiting.extend(batch.cases);
        }
        Ok(())
    }

    fn consult(&mut self, batch: &Batch, model: &mut Model, longest_answer: usize) -> Result<(), Failure> {
        let (input, labels) = self.input(batch);
        let mut schema: Schema = serde_yaml::from_str(include_str!("schema.yaml")).expect("it is fixed and valid");
        schema["properties"]["alarms"]["maxItems"] = batch.cases.len().into();
        let question = Question { instructions: INSTRUCTIONS, input: &input, schema: Some(&schema), longest_answer };
        let is_answer = |value: &Value| value["alarms"].as_array().is_some_and(|all| all.iter().all(is_finding));
        let answer = find_json(&model.ask(&question)?, is_answer).ok_or_else(Failure::not_json)?;

        let mut kept = Vec::new();
        for (nth, case) in batch.cases.iter().enumerate() {
            let finding = answer["alarms"].as_array().into_iter().flatten().find(|one| one["id"] == label(nth));
            let found = finding.and_then(|finding| opinion(finding, case, &labels));
            kept.push((&case.key, json!(found).to_string().into_bytes()));
            self.opinions.extend(found.map(|opinion| (case.alarm.id.clone(), opinion)));
        }
        self.context.cache.put(&kept);
        Ok(())
    }

    /// A case that does not fit beside others waits for the next question. One that does not fit alone is shown in part.
    fn next_batch(&mut self, mut room: usize, most_cases: usize) -> Batch<'a> {
        let mut batch = Batch { longest: room / 2, ..Batch::default() };
        while let Some(case) = self.waiting.pop_front() {
            let cost = |message: &Message| estimate_tokens(&said(message, batch.longest).to_string()) + LABELLING;
            let mut new = case.by_weight();
            new.retain(|message| !batch.shown.contains(&message.id));
            let own = estimate_tokens(&case.describe().to_string()) + LABELLING;
            let fits = own + new.iter().map(|message| cost(message)).sum::<usize>() <= room;
            if !batch.cases.is_empty() && (!fits || batch.cases.len() >= most_cases) {
                self.waiting.push_front(case);
                break;
            }
            room = room.saturating_sub(own);
            for message in new {
                let Some(left) = room.checked_sub(cost(message)) else { continue };
                room = left;
                batch.shown.insert(message.id.clone());
            }
            batch.cases.push(case);
        }
        batch
    }

    fn input(&self, batch: &Batch) -> (String, Labels) {
        let (studio, mut labels) = (self.context.studio, Labels::default());
        let shown = self.said.iter().filter(|message| batch.shown.contains(&message.id));
        let describe_message = |message: &Arc<Message>| {
            let fields = json!({
                "id": labels.give('m', &message.id), "at": moment(message.at), "in": studio.chat_name(message.id.chat()),
                "reply_to": message.reply_to.as_ref().and_then(|parent| labels.of(parent)),
                "side": studio.config.side(&message.author),
            });
            with(said(message, batch.longest), fields)
        };
        let messages: Value = shown.map(describe_message).collect();
        let describe_case = |(nth, case): (usize, &Case)| {
            let sources: Vec<&str> = case.sources.iter().filter_map(|message| labels.of(&message.id)).collect();
            with(case.describe(), json!({"id": label(nth), "rests_on": sources}))
        };
        let alarms = batch.cases.iter().enumerate().map(describe_case).collect();
        let day = json!(self.day.format("%A %Y-%m-%d").to_string());
        (describe::input([("day", day), ("said", messages), ("alarms", alarms)]), labels)
    }
}

/// The other kinds are counts and silences, which no message can settle.
fn can_be_settled(kind: ProblemKind) -> bool {
    use ProblemKind::{AtRisk, Blocked, DueToday, Missed, Overdue, Promised, SentBack, Waiting};
    matches!(kind, Missed | SentBack | AtRisk | DueToday | Blocked | Waiting | Overdue | Promised)
}

fn is_finding(value: &Value) -> bool {
    value["finding"].is_string()
}

/// Only words that stand in one of the case's own messages can take an alarm away.
fn opinion(answer: &Value, case: &Case, labels: &Labels) -> Found {
    let finding = answer["finding"].as_str()?.parse().ok()?;
    if finding == Finding::Open {
        return Some(Opinion::SecondLook(finding, None));
    }
    let id = labels.id(answer["message"].as_str()?)?;
    let message = case.sources.iter().chain(&case.since).find(|message| message.id == *id)?;
    let quote = answer["quote"].as_str().map(str::trim).filter(|quote| !quote.is_empty())?;
    let is_said = check::quotation(quote, &message.text).is_some() || message.files.iter().any(|file| file == quote);
    is_said.then(|| Opinion::SecondLook(finding, Some(id.clone())))
}

fn label(nth: usize) -> String {
    format!("a{}", nth + 1)
}

fn moment(at: Time) -> String {
    at.format("%a %-d %b %H:%M").to_string()
}
