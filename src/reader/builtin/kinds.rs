//! A message's kinds, from its words together with the state of things: "that works" approves only what was shown.

use anyhow::Result;

use super::{
    context::{Context, Said},
    items::ItemChances,
    links::Link,
    scorer::{Features, most, sigmoid},
    sense::{OUTPUTS, Sense},
};
use crate::model::{Entry, Kind, Money, days_between, words::has_any};

const OPENERS: [Kind; 4] = [Kind::Request, Kind::Commitment, Kind::Deadline, Kind::Blocker];

/// In the order of [`Kind::ALL`].
pub type KindChances = [f32; Kind::ALL.len()];

pub fn weigh(context: &Context, items: &ItemChances, links: &[Link]) -> Result<KindChances> {
    let mut features = Features::default();
    words(context, &mut features);
    conversation(context, &mut features);
    state(context, items, &mut features);
    for kind in OPENERS {
        let of_kind = || links.iter().filter(move |link| link.thread.is(kind));
        features
            .value("closes", most(of_kind().map(|link| link.closes)))
            .value("repeats", most(of_kind().map(|link| link.repeats)));
    }
    let mut question = context.question("kinds");
    question.options.push(("", features));
    let logits = question.logits()?.concat();
    let logit = |kind: Kind| match logits[kind as usize] {
        logit if context.has_outsiders() => logit,
        logit => among_colleagues(kind, logit, &context.sense),
    };
    Ok(Kind::ALL.map(logit).map(sigmoid))
}

/// Corrects a logit for a team's or a community's chat, as measured on real ones. What the stories teach about context
/// holds less there; more questions and links are idle, and promises are put more softly.
fn among_colleagues(kind: Kind, logit: f32, sense: &Sense) -> f32 {
    let shift = match kind {
        Kind::Commitment => 1.5,
        Kind::Request | Kind::Delivery => -0.4,
        Kind::Blocker | Kind::Unblocked => 0.0,
        _ => -1.0,
    };
    f32::midpoint(logit, sense.logits[kind as usize]) + shift
}

fn words(context: &Context, features: &mut Features) {
    let (sense, message) = (&context.sense, context.message);
    let role = context.config.person(&message.author).and_then(|person| person.role.as_deref()).unwrap_or_default();
    let ahead = context.due.map(|due| days_between(message.at.date_naive(), due));
    features
        .values("n-grams", sense.ngrams)
        .values("encoder", sense.encoded.as_ref().map_or(sense.ngrams, |encoded| encoded.logits))
        .flags("days ahead", [0..1, 1..4, 4..i64::MAX].map(|days| ahead.is_some_and(|n| days.contains(&n))))
        .flag("money", Money::find(&message.text).is_some())
        .flag("names an item", context.names.items.iter().any(|item| item.name.is_in(sense)))
        .flag("names a person", context.names.people.iter().any(|(_, name)| name.is_in(sense)))
        .flag("runs things", has_any(role, &["producer", "manager", "coordinator", "account", "pm"]))
        .flag("judges work", has_any(role, &["director", "supervisor", "lead", "head", "founder", "owner"]));
}

fn conversation(context: &Context, features: &mut Features) {
    let others = context.conversation().find(|said| said.message.author != context.message.author);
    for said in [context.previous(), others] {
        features
            .values("chances before", said.map_or([0.0; OUTPUTS], |said| said.sense.chances))
            .value("follows", said.map_or(0.0, |said| context.sense.follows(&said.sense)));
    }
    let weight = context.earlier.iter().map(|said: &Said| said.sense.weight()).sum::<f32>();
    features
        .recency("someone else spoke", others.map(|said| said.message.at), context.message.at)
        .value("the chat's rate", (weight + 0.8) / (context.earlier.len() + 2) as f32)
        .flag("outsiders are listed", context.has_outsiders());
}

fn state(context: &Context, items: &ItemChances, features: &mut Features) {
    let (item, now) = (items.best(0.3), context.message.at);
    let is_subject = |entry: &Entry| item.is_some_and(|item| item.is_subject_of(entry));
    let views: [&dyn Fn(&Entry) -> bool; 2] = [&|entry| context.is_here(&entry.id), &is_subject];
    let entries = || context.recent.iter().map(|noted| noted.entry);
    for is_seen in views {
        let seen = || entries().filter(|entry| is_seen(entry));
        let is_turn = |entry: &&Entry| [Kind::Delivery, Kind::Approval, Kind::Revision].iter().any(|&k| entry.is(k));
        let shown = seen().find(is_turn).filter(|entry| entry.is(Kind::Delivery) && !context.is_own(entry));
        features
            .flags("last entry", Kind::ALL.map(|kind| seen().next().is_some_and(|entry| entry.is(kind))))
            .recency("last entry", seen().next().map(|entry| entry.at), now)
            .recency("shown and not judged", shown.map(|entry| entry.at), now)
            .recency("an extra came up", seen().find(|entry| entry.is(Kind::Scope)).map(|entry| entry.at), now);
        let is_open = |kind| context.open.iter().any(|open| open.thread.is(kind) && is_seen(open.thread.first()));
        features.flags("open", OPENERS.map(is_open));
    }
    let own = || entries().filter(|entry| context.is_own(entry));
    let share = |kind| own().filter(|entry| entry.is(kind)).count() as f32 / (own().count() + 3) as f32;
    let is_blocked = context.open.iter().any(|open| open.thread.stopped().is_some_and(|entry| context.is_own(entry)));
    features
        .value("has an item", items.sum(|_| true))
        .flag("author is blocked", is_blocked)
        .values("author's habits", Kind::ALL.map(share));
}
