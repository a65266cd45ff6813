//! Answers a question about the record. Every statement is cited, and where the record does not tell, the answer says so.
//!
//! A model is given the [`facts`] and the [`messages`] that bear on the question, and its sentences are checked as all prose
//! is. Without one, the facts answer the questions that they can, and the best messages stand in for the rest.

mod facts;
mod messages;
mod topic;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::{
    OpenedVault,
    prose::{
        self,
        check::{Sentence, check},
        dossier::{Dossier, gather},
    },
};
use crate::{
    ledger::assess::{Cited, Sources},
    markdown::plain,
    model::Id,
    reader::llm::ask::{Model, estimate_tokens},
    report::Page,
};
use facts::Facts;
use messages::Messages;
use topic::Topic;

const LONGEST_QUESTION: usize = 1000;
/// The most tokens of the record that one question costs. A month of a small studio's chat nearly fits.
const ROOM: usize = 32_000;
const MOST_SEARCHES: usize = 4;
/// How many messages stand in for an answer.
const BEST: usize = 5;
/// How many facts an answer lists.
const MOST_FACTS: usize = 15;

#[derive(Serialize)]
pub struct Answer {
    /// The statements' text, a line each.
    pub answer: String,
    pub sources: Vec<Id>,
    /// Plain text. One that has no sources is from the settings, or says what was not found.
    #[serde(serialize_with = "as_objects")]
    pub statements: Vec<Cited<String>>,
    pub by_model: bool,
    /// What was left out, and what was not read.
    pub notes: Vec<String>,
}

#[derive(Deserialize)]
struct Reply {
    #[serde(default)]
    search: Vec<String>,
    sentences: Vec<Sentence>,
    verdict: Verdict,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Answered,
    Partly,
    NotKnown,
}

struct Inquiry<'a> {
    page: &'a Page<'a>,
    question: &'a str,
    facts: Facts<'a>,
    messages: Messages<'a>,
    notes: Vec<String>,
}

pub fn ask(opened: &OpenedVault, question: &str) -> Result<Answer> {
    let question = &question.split_whitespace().collect::<Vec<_>>().join(" ");
    ensure!(
        question.contains(char::is_alphanumeric),
        "the question is empty; ask one such as \"what can we invoice?\""
    );
    ensure!(
        question.chars().count() <= LONGEST_QUESTION,
        "the question is too long; keep it to {LONGEST_QUESTION} characters"
    );
    opened.worded(opened.now, |page| {
        let page = &page.lasting();
        let topic = Topic::of(page, question)?;
        let mut inquiry = Inquiry {
            page,
            question,
            facts: Facts::new(page, &topic),
            messages: Messages::new(opened, page, &topic),
            notes: page.notices(&opened.notices(&page.view, None)).iter().map(|notice| plain(notice)).collect(),
        };
        let model = Model::configured(&opened.studio.config.reader, &opened.vault, opened.today());
        let by_model = model.and_then(|model| inquiry.by_model(model));
        let is_by_model = by_model.is_some();
        let statements = by_model.unwrap_or_else(|| inquiry.by_ledger());
        Ok(Answer {
            answer: statements.iter().map(|statement| statement.value.as_str()).collect::<Vec<_>>().join("\n"),
            sources: gather(statements.iter().flat_map(|statement| statement.sources.all())).ids().cloned().collect(),
            statements,
            by_model: is_by_model,
            notes: [inquiry.notes, inquiry.messages.notes].concat(),
        })
    })
}

impl Inquiry<'_> {
    fn uncited(&self, phrase: &str) -> Cited<String> {
        Sources::default().cite(self.page.say_plainly(phrase, ()))
    }

    fn by_ledger(&mut self) -> Vec<Cited<String>> {
        let mut facts = self.facts.answer();
        if facts.len() > MOST_FACTS {
            let more = self.page.say_plainly("ask.more", facts.len() - MOST_FACTS);
            facts.truncate(MOST_FACTS);
            facts.push(Sources::default().cite(more));
        }
        if !facts.is_empty() {
            return facts;
        }
        let best = self.messages.best(self.question, BEST);
        let lead = self.uncited(if best.is_empty() { "ask.not_known" } else { "ask.best" });
        [vec![lead], best].concat()
    }

    /// `None` if the model is down, or nothing that it said can be trusted.
    fn by_model(&mut self, mut model: Model) -> Option<Vec<Cited<String>>> {
        let instructions = format!("{}\n{}", prose::RULES, include_str!("instructions.txt"));
        let (room, schema) = (model.input_room(&instructions).min(ROOM), prose::schema(include_str!("schema.yaml")));
        self.messages.start(self.question);
        let mut may_search = true;
        let (dossier, reply) = loop {
            let (dossier, is_whole) = self.dossier(room.saturating_sub(estimate_tokens(self.question) + 60));
            let reach = match (is_whole, may_search) {
                (true, _) => "These are all the messages.",
                (false, true) => "These are only some of the messages.",
                (false, false) => {
                    "These are only some of the messages, with all that your searches found. You cannot search again."
                }
            };
            let language = self.page.language.code();
            let input = format!(
                "{}\n{reach}\nWrite in the language whose code is `{language}`.\nQuestion: {}\n",
                dossier.text, self.question
            );
            let reply = model.ask_json::<Reply>(&instructions, &input, &schema);
            let reply = reply
                .map_err(|failure| {
                    self.notes.push(format!("answered without the language model, because {}", failure.in_full()))
                })
                .ok()?;
            if is_whole || !may_search || reply.search.is_empty() {
                break (dossier, reply);
            }
            self.messages.search_further(&reply.search[..reply.search.len().min(MOST_SEARCHES)]);
            may_search = false;
        };

        let mut checked = check(self.page, &dossier, self.question, &reply.sentences);
        self.notes.extend(checked.note(self.page));
        for sentence in checked.sentences.iter_mut().filter(|sentence| sentence.sources.all().is_empty()) {
            sentence.value = self.page.say_plainly("ask.from_settings", sentence.value.trim_end_matches('.'));
        }
        match reply.verdict {
            Verdict::NotKnown => Some([vec![self.uncited("ask.not_known")], checked.sentences].concat()),
            _ if checked.sentences.is_empty() => None,
            _ if checked.lost_first => Some([vec![self.uncited("ask.unchecked")], checked.sentences].concat()),
            Verdict::Partly => Some([checked.sentences, vec![self.uncited("ask.partly")]].concat()),
            Verdict::Answered => Some(checked.sentences),
        }
    }

    /// Within `room` tokens, and whether it has every message.
    fn dossier(&self, room: usize) -> (Dossier, bool) {
        let mut dossier = Dossier::default();
        dossier.tell(&format!("Today is {}.", self.page.view.today.format("%A %-d %B %Y")));
        for (heading, lines, until) in
            [("Settings", self.facts.settings(), room / 6), ("Assessment", self.facts.all(), room * 2 / 5)]
        {
            dossier.tell(&format!("\n# {heading}"));
            for line in lines {
                if dossier.tokens() + estimate_tokens(&line.value) <= until {
                    dossier.add(&line.value, line.sources);
                }
            }
        }
        dossier.tell("\n# Messages");
        let (lines, is_whole) = self.messages.fitting(room.saturating_sub(dossier.tokens()));
        lines.into_iter().for_each(|line| dossier.add(&line.value, line.sources));
        (dossier, is_whole)
    }
}

fn as_objects<S: serde::Serializer>(statements: &[Cited<String>], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(statements.iter().map(|one| serde_json::json!({"text": one.value, "sources": one.sources})))
}
