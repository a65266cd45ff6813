//! The summary by a language model, for at most ten cents a conversation.

use anyhow::Result;
use serde_json::{Value, json};

use super::{Bullet, SummaryPart, wording::says_none};
use crate::{
    agent::transcript::{Conversation, index::Index, price, prose, question::INSTRUCTIONS},
    config::Config,
    markdown::plain,
    model::{By, words::shorten},
    pass::RunContext,
    reader::llm::ask::{Failure, FailureKind, Model, Question, Schema, estimate_tokens, find_json},
    source::secrets,
};

/// In dollars, for all the summaries of one conversation as it grows.
const CAP: f64 = 0.10;
/// For the cap alone, a model with no price counts as a dear one: dollars a million tokens, in and out.
const UNPRICED: (f64, f64) = (10.0, 50.0);
/// In tokens. A model that reasons first needs more than the bullets take.
const ANSWER: std::ops::RangeInclusive<usize> = 400..=8000;
/// The summary of fewer bytes than this of a longer conversation is not worth its cost.
const LEAST_PROSE: usize = 2000;

pub struct ModelSummariser<'a> {
    run_context: RunContext<'a>,
    model: Model,
    rates: Rates,
    /// Whether asking about another conversation would fail too.
    pub has_failed: bool,
}

struct Rates {
    /// In dollars a token.
    input: f64,
    output: f64,
    /// In tokens.
    context: usize,
}

/// A question that fits the model and the cap.
struct Plan {
    input: String,
    longest_answer: usize,
    dollars: f64,
}

impl<'a> ModelSummariser<'a> {
    pub fn new(run_context: RunContext<'a>, config: &Config) -> Option<ModelSummariser<'a>> {
        let reader = Some(&config.reader).filter(|reader| reader.is_model())?;
        let is_local =
            reader.url().is_some_and(|url| matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]")));
        let listed = reader.model.as_deref().and_then(|model| price::of(model, config));
        let (input, output) = listed.map_or(if is_local { (0.0, 0.0) } else { UNPRICED }, |it| (it.input, it.output));
        let rates = Rates { input: input / 1e6, output: output / 1e6, context: reader.context_tokens() };
        let model = Model::new(reader, run_context.vault, config.zone.local(run_context.now).date_naive());
        Some(ModelSummariser { run_context, model, rates, has_failed: false })
    }

    /// `None` if the rules must stand in, which is warned of.
    pub(in crate::agent::transcript) fn summarise(
        &mut self,
        conversation: &Conversation,
        index: &Index,
    ) -> Result<Option<Vec<Bullet>>> {
        let (key, reporter) = (&conversation.key, self.run_context.reporter);
        let about = crate::text::digest(self.model.identity() + &input(&conversation.prose), 32);
        let mut asked = index.asked(key)?;
        if let Some((_, answer)) = asked.last.as_ref().filter(|(known, _)| *known == about) {
            return Ok(Some(bullets(answer)));
        }
        let stand_in =
            |why: &str| reporter.warn(&secrets::mask(&format!("the built-in reader summarised {key}, because {why}")));
        let Some(plan) = self.rates.plan(&conversation.prose, CAP - asked.dollars) else {
            stand_in("the language model could cost more than ten cents for it in all; `prices` sets what it costs");
            return Ok(None);
        };
        let (before, used) = (asked.dollars, self.model.used());
        asked.dollars += plan.dollars;
        index.store_asked(key, &asked)?;
        let answer = self.ask(&plan);
        asked.dollars = if self.model.used() == used { before } else { asked.dollars };
        asked.last = answer.as_ref().ok().map(|answer| (about, answer.clone()));
        index.store_asked(key, &asked)?;
        let explain = |Failure { why, detail, .. }: Failure| {
            let detail = detail.map_or(String::new(), |detail| format!(" ({detail})"));
            let rest = if self.has_failed { ", and it is asked no more in this run" } else { "" };
            stand_in(&format!("{why}{detail}{rest}; `capture --again` asks once more"));
        };
        Ok(answer.map(|answer| bullets(&answer)).map_err(explain).ok())
    }

    fn ask(&mut self, plan: &Plan) -> Result<Value, Failure> {
        let (input, longest_answer) = (&plan.input, plan.longest_answer);
        let question = Question { instructions: INSTRUCTIONS, input, schema: Some(&schema()), longest_answer };
        let text =
            self.model.ask(&question).inspect_err(|failure| self.has_failed = failure.kind == FailureKind::Final)?;
        let is_answer = |value: &Value| SummaryPart::ALL.iter().any(|&section| value[field(section)].is_array());
        find_json(&text, is_answer).ok_or_else(|| Failure::new("the language model's answer is not the JSON asked for"))
    }
}

impl Rates {
    /// Takes as much of the end of the prose as `dollars` pay for, even if the answer is as long as it may be.
    fn plan(&self, whole: &prose::Prose, dollars: f64) -> Option<Plan> {
        let affordable = if self.output > 0.0 { (dollars / 4.0 / self.output) as usize } else { usize::MAX };
        let longest_answer = affordable.min(self.context / 4).clamp(*ANSWER.start(), *ANSWER.end());
        let mut prose = whole.clone();
        (LEAST_PROSE..=prose::KEPT).rev().step_by(500).find_map(|bytes| {
            prose.keep_last(bytes);
            let input = input(&prose);
            let asking = estimate_tokens(INSTRUCTIONS) + estimate_tokens(&input);
            let most = asking as f64 * self.input + longest_answer as f64 * self.output;
            let fits = (most <= dollars || most == 0.0) && asking + longest_answer <= self.context;
            fits.then_some(Plan { input, longest_answer, dollars: most })
        })
    }
}

fn input(prose: &prose::Prose) -> String {
    let turn = |turn: &prose::Turn| json!({if turn.is_agents { "agent" } else { "person" }: turn.text});
    Value::from_iter(prose.turns.iter().map(turn)).to_string()
}

fn field(section: SummaryPart) -> String {
    section.name().to_lowercase()
}

fn schema() -> Schema {
    let list = "{type: array, maxItems: 8, items: {type: string, maxLength: 220}}";
    let fields = SummaryPart::ALL.map(field);
    let properties = fields.iter().map(|field| format!("{field}: {list}")).collect::<Vec<_>>().join(", ");
    let yaml =
        format!("{{type: object, additionalProperties: false, required: {fields:?}, properties: {{{properties}}}}}");
    serde_yaml::from_str(&yaml).expect("it is fixed and valid")
}

fn bullets(answer: &Value) -> Vec<Bullet> {
    let of = |section: SummaryPart| {
        let texts = answer[field(section)].as_array().into_iter().flatten().filter_map(Value::as_str);
        texts.map(move |text| Bullet::new(section, &plain(&shorten(text, 2000)), By::Llm))
    };
    SummaryPart::ALL.into_iter().flat_map(of).filter(|bullet| !says_none(&bullet.text)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dearer_model_is_shown_less_and_the_dearest_nothing() {
        let mut prose = prose::Prose::default();
        prose.answer(None, &"The cart keeps its items now.\n".repeat(1000));
        let plan = |input: f64, output: f64| {
            Rates { input: input / 1e6, output: output / 1e6, context: 16_384 }.plan(&prose, CAP)
        };
        let (cheap, dear) = (plan(1.0, 5.0).unwrap(), plan(15.0, 75.0).unwrap());
        assert!(cheap.input.len() > prose::KEPT - 100 && dear.input.len() < 14_000 && dear.dollars <= CAP);
        assert!(plan(150.0, 600.0).is_none());
    }
}
