//! Which open threads a message closes or repeats.

use anyhow::Result;

use super::{
    context::{Context, Open},
    items::ItemChances,
    kinds::KindChances,
    scorer::{Features, most, sigmoid},
    topics::Telling,
};
use crate::{
    ledger::Thread,
    model::{Entry, Id, Kind, days_between},
};

/// Within how many minutes a promise that follows a request is taken to be about it.
const PROMPTLY: i64 = 180;
/// A message's kind and a thread's that often go together.
const FITS: [(Kind, Kind); 7] = [
    (Kind::Unblocked, Kind::Blocker),
    (Kind::Blocker, Kind::Blocker),
    (Kind::Request, Kind::Request),
    (Kind::Deadline, Kind::Deadline),
    (Kind::Decision, Kind::Request),
    (Kind::Delivery, Kind::Commitment),
    (Kind::Delivery, Kind::Request),
];

/// The chances that a message closes, and that it repeats, one open thread.
pub struct Link<'a> {
    pub thread: &'a Thread,
    pub closes: f32,
    pub repeats: f32,
}

/// The open threads that a message may bear on, each with the features that do not hang on its item or kinds.
pub struct Threads<'c, 'a> {
    context: &'c Context<'a>,
    all: Vec<(&'c Open<'a>, Features)>,
}

impl<'c, 'a> Threads<'c, 'a> {
    pub fn new(context: &'c Context<'a>) -> Self {
        let rivals = |word| context.open.iter().filter(|open| open.has_used(word)).count();
        let telling = Telling::new(&context.sense.topics, rivals);
        let describe = |open: &'c Open<'a>| {
            let mut features = Features::default();
            open.nature(context, &mut features);
            open.place(context, &mut features);
            open.people(context, &mut features);
            open.wording(context, &telling, &mut features);
            open.since(context, &mut features);
            (open, features)
        };
        let reached = context.open.iter().filter(|open| context.reaches(open.thread.project()));
        Threads { context, all: reached.map(describe).collect() }
    }

    pub fn weigh(&self, items: &ItemChances, kinds: Option<&KindChances>) -> Result<Vec<Link<'a>>> {
        let mut question = self.context.question(if kinds.is_some() { "link" } else { "link at first sight" });
        let chance = |kind: Kind| kinds.map_or(&self.context.chances[..], |kinds| &kinds[..])[kind as usize];
        question.shared.value("has an item", items.sum(|_| true)).values("own kinds", Kind::ALL.map(chance));
        for (open, features) in &self.all {
            let mut features = features.clone();
            open.subject(self.context, items, &mut features);
            features
                .values("kinds fit", FITS.map(|(own, other)| if open.thread.is(other) { chance(own) } else { 0.0 }));
            question.options.push((open.thread.first().id.as_str(), features));
        }
        let link = |((open, _), logits): (&(&Open<'a>, _), Vec<f32>)| Link {
            thread: open.thread,
            closes: sigmoid(logits[0]),
            repeats: sigmoid(logits[1]),
        };
        Ok(self.all.iter().zip(question.logits()?).map(link).collect())
    }
}

impl Open<'_> {
    fn has_used(&self, word: u64) -> bool {
        self.first.topics.has(word) || self.latest.topics.has(word)
    }

    fn holds(&self, id: &Id) -> bool {
        self.thread.chain.iter().any(|entry| entry.id == *id)
    }

    fn nature(&self, context: &Context, features: &mut Features) {
        let (thread, now) = (self.thread, context.message.at);
        let left = thread.due.map(|due| days_between(now.date_naive(), due));
        let moved = thread.due.zip(context.due).map(|(old, new)| new.cmp(&old) as i8);
        features
            .flags("kinds", Kind::ALL.map(|kind| thread.is(kind)))
            .value("plainly said", self.first.weight())
            .flag("a question", thread.first().text.contains('?'))
            .count("repeats", thread.chain.len() - 1)
            .recency("opened", Some(thread.first().at), now)
            .recency("repeated", Some(thread.latest().at), now)
            .flags(
                "due",
                [i64::MIN..-2, -2..0, 0..1, 1..2, 2..5, 5..i64::MAX]
                    .map(|days| left.is_some_and(|n| days.contains(&n))),
            )
            .flags("new date", [-1, 0, 1].map(|order| moved == Some(order)));
    }

    fn place(&self, context: &Context, features: &mut Features) {
        let (thread, parent) = (self.thread, context.message.reply_to.as_ref());
        let is_rival = |open: &&Open| context.is_here(&open.thread.first().id);
        let in_window = context.earlier.iter().position(|said| self.holds(&said.message.id));
        let since = &context.earlier[..in_window.unwrap_or(context.earlier.len())];
        features
            .flag("same chat", thread.chain.iter().any(|entry| context.is_here(&entry.id)))
            .flag("same audience", thread.first().audience == context.audience)
            .flag("replied to", parent.is_some_and(|id| self.holds(id)))
            .flag("its answer is replied to", thread.last_word.as_ref().is_some_and(|word| Some(&word.id) == parent))
            .flag(
                "in the same replies",
                parent.is_some() && context.conversation().any(|said| self.holds(&said.message.id)),
            )
            .place("in the conversation", context.conversation().position(|said| self.holds(&said.message.id)))
            .place("in the chat", in_window)
            .flag("author's first words since", since.iter().all(|said| said.message.author != context.message.author))
            .place("among the chat's", context.open.iter().filter(is_rival).position(|open| std::ptr::eq(open, self)));
    }

    fn people(&self, context: &Context, features: &mut Features) {
        let (thread, author) = (self.thread, context.message.author.as_str());
        let opener = &thread.first().author;
        features
            .flag("author opened it", opener == author)
            .flag("author repeated it", thread.chain[1..].iter().any(|entry| context.is_own(entry)))
            .flags("put to the author", [true, false].map(|is| thread.to().map(|to| to == author) == Some(is)))
            .flag("author is named in it", context.names.person(author).is_some_and(|name| name.is_in(&self.first)))
            .flag("author answered it", thread.last_word.as_ref().is_some_and(|word| context.is_own(word)))
            .flag("answered with a promise", thread.last_word.as_ref().is_some_and(|word| word.is(Kind::Commitment)))
            .flag("author's side opened it", context.config.side(opener).unwrap_or_default() == context.side)
            .flag("author's side owes it", self.owing == Some(context.side))
            .flag("names who opened it", context.mentions(opener))
            .flag("names who owes it", thread.to().is_some_and(|to| context.mentions(to)))
            .flag("follows who opened it", context.previous().is_some_and(|said| said.message.author == *opener));
    }

    fn subject(&self, context: &Context, items: &ItemChances, features: &mut Features) {
        let (project, item) = (self.thread.project(), self.thread.item());
        let same_item = items.of(project, item);
        let own_project = context.project.or_else(|| context.names.project_in(&context.sense));
        features
            .flag("has an item", item.is_some())
            .value("same item", same_item)
            .value("other item", if item.is_some() { items.sum(|_| true) - same_item } else { 0.0 })
            .value("names the item", items.sum(|item| item.name.is_in(&self.first)))
            .value("item of its project", items.sum(|item| project == Some(&item.project)))
            .flags("same project", [true, false].map(|is| own_project.zip(project).map(|(a, b)| a == b) == Some(is)));
    }

    fn wording(&self, context: &Context, telling: &Telling, features: &mut Features) {
        let (sense, topics) = (&context.sense, &context.sense.topics);
        let shared = topics.shared(&self.first.topics);
        // "Will do" says nothing of what will be done, but the request before it does.
        let partners = || context.open.iter().filter(|other| self.goes_with(other) || other.goes_with(self));
        features
            .value("follows", sense.follows(&self.first))
            .value("follows the latest", sense.follows(&self.latest))
            .value("resembles", sense.resembles(&self.first))
            .value("resembles the latest", sense.resembles(&self.latest))
            .value("previous resembles", context.previous().map_or(0.0, |said| said.sense.resembles(&self.first)))
            .value("resembles its partner", most(partners().map(|partner| sense.resembles(&partner.first))))
            .count("shared words", shared)
            .value("share of its words", shared as f32 / (self.first.topics.words().len() + 1) as f32)
            .value("share of own words", shared as f32 / (topics.words().len() + 1) as f32)
            .value("telling words", telling.worth(|word| self.has_used(word)))
            .count("words of files", sense.file_topics.shared(&self.first.topics))
            .value("numbers", topics.numbers_agree(&self.first.topics))
            .count("previous shares", context.previous().map_or(0, |said| said.sense.topics.shared(&self.first.topics)))
            .flag("has a partner", partners().next().is_some())
            .flag("author owes its partner", partners().any(|p| p.thread.owner() == Some(&context.message.author)))
            .flag("partner is due today", partners().any(|p| p.thread.due == Some(context.message.at.date_naive())))
            .value("follows its partner", most(partners().map(|partner| sense.follows(&partner.first))))
            .value("partner's telling words", telling.worth(|word| partners().any(|partner| partner.has_used(word))));
    }

    /// Whether it is a promise made in answer to the other.
    fn goes_with(&self, other: &Open) -> bool {
        let (promise, asked) = (self.thread.first(), other.thread.latest());
        let is_prompt = promise.id.chat() == asked.id.chat()
            && (0..PROMPTLY).contains(&(promise.at - asked.at).num_minutes())
            && promise.item == asked.item;
        promise.is(Kind::Commitment)
            && promise.author != asked.author
            && (is_prompt || promise.answers.contains(&other.thread.first().id))
    }

    fn since(&self, context: &Context, features: &mut Features) {
        let first = self.thread.first();
        let since =
            || context.recent.iter().map(|noted| noted.entry).take_while(|e| e.id != first.id && e.at >= first.at);
        let count = |kind, counts: &dyn Fn(&Entry) -> bool| since().filter(|e| e.is(kind) && counts(e)).count();
        let is_alike = |other: &&Open| other.thread.shares_item(self.thread) && other.thread.kinds == self.thread.kinds;
        let alike = || context.open.iter().filter(is_alike).map(|other| other.thread.first().at);
        features
            .count("its item delivered since", count(Kind::Delivery, &|e| e.shares_item(first)))
            .count(
                "delivered since in its chat",
                count(Kind::Delivery, &|e| e.shares_item(first) && e.chat == first.chat),
            )
            .count("its item approved since", count(Kind::Approval, &|e| e.shares_item(first)))
            .count("author delivered since", count(Kind::Delivery, &|e| context.is_own(e) && e.chat == first.chat))
            .flag("a later one is alike", alike().any(|at| at > first.at))
            .flag("an earlier one is alike", alike().any(|at| at < first.at));
    }
}
