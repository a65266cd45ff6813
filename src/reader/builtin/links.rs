//! Which open threads a message closes or repeats.

use anyhow::Result;

use super::{
    chances::{CLOSES, KindChances, REPEATS},
    context::Context,
    encoded::Fit,
    entry_features::EntryFeatures,
    features::Features,
    items::ItemChances,
    keys::key,
    open::{Link, Open},
    scorer::{most, sigmoid},
    topics::{Chosen, Telling},
};
use crate::model::{Kind, days_between};

/// Within how many minutes a promise that follows a request is taken to be about it.
const PROMPTLY: i64 = 180;
/// With lower chances than this at first sight, a thread gets no second look.
const UNLIKELY: f32 = 0.002;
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

/// The open threads that a message may bear on, each with the features that do not hang on its item or kinds.
pub struct Threads<'c> {
    context: &'c Context<'c>,
    all: Vec<(&'c Open<'c>, Features)>,
}

/// An open thread beside the message.
struct Rival<'c> {
    open: &'c Open<'c>,
    /// The message's topics that it has too.
    used: Chosen,
    resembles: f32,
    fit: Fit,
}

impl<'c> Threads<'c> {
    pub fn new(context: &'c Context<'c>) -> Self {
        let rivals: Vec<Rival> = context.open.iter().filter_map(|open| Rival::new(open, context)).collect();
        let telling = Telling::new(rivals.iter().map(|rival| rival.used));
        let describe = |rival: &Rival<'c>| {
            let (open, mut features) = (rival.open, Features::default());
            open.nature(context, &mut features);
            open.place(context, &mut features);
            open.people(context, &mut features);
            open.since(context, &mut features);
            rival.wording(context, &telling, &mut features);
            rival.partners(context, &rivals, &telling, &mut features);
            (open, features)
        };
        Threads { context, all: rivals.iter().map(describe).collect() }
    }

    /// Also drops the threads that are not worth a second look.
    pub fn at_first_sight(&mut self, items: &ItemChances) -> Result<Vec<Link<'c>>> {
        let links = self.ask("link at first sight", items, &self.context.chances)?;
        let mut chances = links.iter().map(|link| link.closes.max(link.repeats));
        self.all.retain(|_| chances.next() >= Some(UNLIKELY));
        Ok(links)
    }

    pub fn weigh(&self, items: &ItemChances, kinds: &KindChances) -> Result<Vec<Link<'c>>> {
        self.ask("link", items, kinds)
    }

    fn ask(&self, scorer: &'static str, items: &ItemChances, kinds: &[f32]) -> Result<Vec<Link<'c>>> {
        let (mut question, chance) = (self.context.question(scorer), |kind: Kind| kinds[kind as usize]);
        question.shared.value("has an item", items.sum(|_| true)).values("own kinds", Kind::ALL.map(chance));
        for (open, features) in &self.all {
            let mut features = features.copy();
            open.subject(self.context, items, &mut features);
            features.values("kinds fit", FITS.map(|(own, other)| if open.is(other) { chance(own) } else { 0.0 }));
            question.options.push((open.thread.first().id.as_str(), features));
        }
        let link = |((open, _), [closes, repeats]): (&(&'c Open<'c>, _), [f32; 2])| Link {
            open,
            closes: sigmoid(closes),
            repeats: sigmoid(repeats),
        };
        Ok(self.all.iter().zip(question.logits()?).map(link).collect())
    }
}

impl<'c> Rival<'c> {
    /// A thread of another chat must have something in common with the message: its project, a word or a person.
    fn new(open: &'c Open<'c>, context: &Context) -> Option<Rival<'c>> {
        let (own, first, author) = (context.message_features(), open.first(), context.said.author);
        let used = own.topics.among(first.message_features.topics.words())
            | own.topics.among(open.latest().message_features.topics.words());
        let is_near = used != 0
            || open.chain.iter().any(|prior| context.is_here(prior))
            || context.project.is_some_and(|project| open.thread.project() == Some(project))
            || first.author == author
            || open.to == Some(author);
        is_near.then(|| Rival {
            open,
            used,
            resembles: own.resembles(&first.message_features),
            fit: own.fit(&first.message_features),
        })
    }

    fn wording(&self, context: &Context, telling: &Telling, features: &mut Features) {
        let own = context.message_features();
        let (first, latest) = (&self.open.first().message_features, &self.open.latest().message_features);
        let (topics, is_repeated) = (&own.topics, self.open.chain.len() > 1);
        let shared = topics.shared(&first.topics);
        features
            .values("fit", self.fit.values())
            .values("fit to the latest", if is_repeated { own.fit(latest) } else { self.fit }.values())
            .value("fit of a close", self.fit.closes * own.chances[CLOSES])
            .value("fit of a repeat", self.fit.repeats * own.chances[REPEATS])
            .value(
                "previous shares its topic",
                context.previous().map_or(0.0, |said| said.message_features.shares_topic(first.encoded.as_ref())),
            )
            .values("its signs", first.signs())
            .value("resembles", self.resembles)
            .value("resembles the latest", if is_repeated { own.resembles(latest) } else { self.resembles })
            .value("previous resembles", context.previous().map_or(0.0, |said| said.message_features.resembles(first)))
            .count("shared words", shared)
            .value("share of its words", shared as f32 / (first.topics.words().all().len() + 1) as f32)
            .value("share of own words", shared as f32 / (topics.words().all().len() + 1) as f32)
            .value("telling words", telling.worth(self.used))
            .count("words of files", own.file_topics.shared(&first.topics))
            .value("numbers", topics.numbers_agree(&first.topics))
            .count(
                "previous shares",
                context.previous().map_or(0, |said| said.message_features.topics.shared(&first.topics)),
            );
    }

    /// "Will do" says nothing of what will be done, but the request before it does.
    fn partners(&self, context: &Context, rivals: &[Rival], telling: &Telling, features: &mut Features) {
        let is_partner = |other: &&Rival| self.open.goes_with(other.open) || other.open.goes_with(self.open);
        let partners: Vec<&Rival> = rivals.iter().filter(is_partner).collect();
        features
            .flag("has a partner", !partners.is_empty())
            .flag("author owes its partner", partners.iter().any(|one| one.open.owner == Some(context.said.author)))
            .flag("partner is due today", partners.iter().any(|one| one.open.thread.due == Some(context.day)))
            .value("resembles its partner", most(partners.iter().map(|one| one.resembles)))
            .values("fit to its partner", partners.iter().map(|one| one.fit).fold(Fit::default(), Fit::max).values())
            .value("behind the best fit", most(rivals.iter().map(|one| one.fit.closes)) - self.fit.closes)
            .value("partner's telling words", telling.worth(partners.iter().fold(0, |used, one| used | one.used)));
    }
}

impl Open<'_> {
    fn nature(&self, context: &Context, features: &mut Features) {
        let thread = self.thread;
        let left = thread.due.map(|due| days_between(context.day, due));
        let moved = thread.due.zip(context.due).map(|(old, new)| new.cmp(&old) as i8);
        let spans = [i64::MIN..-2, -2..0, 0..1, 1..2, 2..5, 5..i64::MAX];
        features
            .flags("kinds", Kind::ALL.map(|kind| self.is(kind)))
            .value("plainly said", self.first().message_features.weight)
            .flag("a question", thread.first().text.contains('?'))
            .count("repeats", self.chain.len() - 1)
            .recency("opened", Some(context.since(self.first().minute)))
            .recency("repeated", Some(context.since(self.latest().minute)))
            .flags("due", spans.map(|days| left.is_some_and(|n| days.contains(&n))))
            .flags("new date", [-1, 0, 1].map(|order| moved == Some(order)));
    }

    fn place(&self, context: &Context, features: &mut Features) {
        let (thread, parent) = (self.thread, context.said.message.reply_to.as_ref());
        let in_window = context.earlier.iter().position(|said| self.holds(said.id));
        let in_conversation = context.conversation().position(|said| self.holds(said.id));
        let since = &context.earlier[..in_window.unwrap_or(context.earlier.len())];
        let mut of_the_chat = context.open.iter().filter(|open| context.is_here(open.first()));
        features
            .flag("same chat", self.chain.iter().any(|prior| context.is_here(prior)))
            .flag("same audience", thread.first().audience == context.audience)
            .flag("replied to", parent.is_some_and(|id| self.holds(key(id))))
            .flag("its answer is replied to", thread.last_word.as_ref().is_some_and(|word| Some(&word.id) == parent))
            .flag("in the same replies", parent.is_some() && in_conversation.is_some())
            .place("in the conversation", in_conversation)
            .place("in the chat", in_window)
            .flag("author's first words since", since.iter().all(|said| said.author != context.said.author))
            .place("among the chat's", of_the_chat.position(|open| std::ptr::addr_eq(open, self)));
    }

    fn people(&self, context: &Context, features: &mut Features) {
        let (author, opener) = (context.said.author, self.first().author);
        let own = context.message_features();
        let answer = self.thread.last_word.as_deref();
        let owing = match self.to.and_then(|to| context.names.person(to)).filter(|_| self.thread.waits()) {
            Some(person) => Some(person.side),
            None => context.ledger.owing_side(self.thread),
        };
        features
            .flag("author opened it", opener == author)
            .flag("author repeated it", self.chain[1..].iter().any(|prior| context.is_own(prior)))
            .flags("put to the author", [true, false].map(|is| self.to.map(|to| to == author) == Some(is)))
            .flag("author is named in it", self.first().message_features.names_author_of(own))
            .flag("author answered it", answer.is_some_and(|word| word.author == context.said.message.author))
            .flag("answered with a promise", answer.is_some_and(|word| word.is(Kind::Commitment)))
            .flag("author's side opened it", context.names.side(opener) == context.side)
            .flag("author's side owes it", owing == Some(context.side))
            .flag("names who opened it", own.names_author_of(&self.first().message_features))
            .flag("names who owes it", self.to.is_some_and(|to| own.named.people.contains(&to)))
            .flag("follows who opened it", context.previous().is_some_and(|said| said.author == opener));
    }

    fn subject(&self, context: &Context, items: &ItemChances, features: &mut Features) {
        let same_item = items.sum(|item| Some(item.key) == self.item);
        let own_project = context.project.or_else(|| context.names.project_in(&context.message_features().named));
        let is_same = own_project.zip(self.thread.project()).map(|(own, other)| own == other);
        features
            .flag("has an item", self.item.is_some())
            .value("same item", same_item)
            .value("other item", if self.item.is_some() { items.sum(|_| true) - same_item } else { 0.0 })
            .value("names the item", items.sum(|item| self.first().message_features.named.has(item)))
            .value("item of its project", items.sum(|item| Some(item.project_key) == self.project))
            .flags("same project", [true, false].map(|is| is_same == Some(is)));
    }

    /// Whether it is a promise made in answer to the other.
    fn goes_with(&self, other: &Open) -> bool {
        let (promise, asked) = (self.first(), other.latest());
        let is_prompt = || (0..PROMPTLY).contains(&(promise.minute - asked.minute)) && promise.item == asked.item;
        promise.is(Kind::Commitment)
            && promise.author != asked.author
            && promise.chat == asked.chat
            && (is_prompt() || promise.entry.answers.contains(&other.thread.first().id))
    }

    fn since(&self, context: &Context, features: &mut Features) {
        let (first, mut counts) = (self.first(), [0; 4]);
        let since = context.recent.iter().take_while(|prior| prior.id != first.id && prior.minute >= first.minute);
        for prior in since.filter(|prior| prior.chat == first.chat || is_same(prior, first)) {
            let (is_same, is_there, is_shown) =
                (is_same(prior, first), prior.chat == first.chat, prior.is(Kind::Delivery));
            let facts = [
                is_shown && is_same,
                is_shown && is_same && is_there,
                prior.is(Kind::Approval) && is_same,
                is_shown && is_there && context.is_own(prior),
            ];
            counts.iter_mut().zip(facts).for_each(|(count, holds)| *count += usize::from(holds));
        }
        let is_alike =
            |other: &&Open| self.item.is_some() && other.item == self.item && other.thread.kinds == self.thread.kinds;
        let alike = || context.open.iter().filter(is_alike).map(|other| other.first().minute);
        features
            .count("its item delivered since", counts[0])
            .count("delivered since in its chat", counts[1])
            .count("its item approved since", counts[2])
            .count("author delivered since", counts[3])
            .flag("a later one is alike", alike().any(|minute| minute > first.minute))
            .flag("an earlier one is alike", alike().any(|minute| minute < first.minute));
    }
}

fn is_same(one: &EntryFeatures, other: &EntryFeatures) -> bool {
    one.item.is_some() && one.item == other.item
}
