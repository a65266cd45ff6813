//! A message's kinds, from its words together with the state of things: "that works" approves only what was shown.

use anyhow::Result;

use super::{
    chances::{KindChances, OUTPUTS},
    context::{Context, Said},
    entry_features::EntryFeatures,
    features::Features,
    items::ItemChances,
    open::Link,
    scorer::{most, sigmoid},
};
use crate::model::{Kind, Money, days_between};

const OPENERS: [Kind; 4] = [Kind::Request, Kind::Commitment, Kind::Deadline, Kind::Blocker];

pub fn weigh(context: &Context, items: &ItemChances, links: &[Link]) -> Result<KindChances> {
    let mut features = Features::default();
    words(context, &mut features);
    conversation(context, &mut features);
    state(context, items, &mut features);
    for kind in OPENERS {
        let of_kind = || links.iter().filter(move |link| link.open.is(kind));
        features
            .value("closes", most(of_kind().map(|link| link.closes)))
            .value("repeats", most(of_kind().map(|link| link.repeats)));
    }
    let mut question = context.question("kinds");
    question.options.push(("", features));
    let logits: Vec<KindChances> = question.logits()?;
    let logit = |kind: Kind| match logits[0][kind as usize] {
        logit if context.names.has_outsiders => logit,
        // Teams differ more than studios do in how they talk, so in a team's own chat the words count for more.
        logit => logit.midpoint(context.message_features().best_logits()[kind as usize]),
    };
    Ok(Kind::ALL.map(logit).map(sigmoid))
}

fn words(context: &Context, features: &mut Features) {
    let (message_features, author) = (context.message_features(), context.author());
    let ahead = context.due.map(|due| days_between(context.day, due));
    features
        .values("n-grams", message_features.ngrams)
        .values("encoder", message_features.best_logits())
        .flags("days ahead", [0..1, 1..4, 4..i64::MAX].map(|days| ahead.is_some_and(|n| days.contains(&n))))
        .flag("money", Money::find(&context.said.message.text).is_some())
        .flag("names an item", !message_features.named.items.is_empty())
        .flag("names a person", !message_features.named.people.is_empty())
        .flag("runs things", author.is_some_and(|person| person.runs_things))
        .flag("judges work", author.is_some_and(|person| person.judges_work));
}

fn conversation(context: &Context, features: &mut Features) {
    let others = context.conversation().find(|said| said.author != context.said.author);
    let own = context.message_features();
    let is_partner =
        |said: &&Said| own.names_author_of(&said.message_features) || said.message_features.names_author_of(own);
    for said in [context.previous(), others, context.earlier.iter().find(is_partner)] {
        features
            .values("chances before", said.map_or([0.0; OUTPUTS], |said| said.message_features.chances))
            .values("fit", said.map(|said| own.fit(&said.message_features)).unwrap_or_default().values());
    }
    let weight = context.earlier.iter().map(|said| said.message_features.weight).sum::<f32>();
    features
        .recency("someone else spoke", others.map(|said| context.since(said.minute)))
        .value("the chat's rate", (weight + 0.8) / (context.earlier.len() + 2) as f32);
}

fn state(context: &Context, items: &ItemChances, features: &mut Features) {
    let item = items.best(0.3).map(|item| item.key);
    let views: [&dyn Fn(&EntryFeatures) -> bool; 2] =
        [&|prior| context.is_here(prior), &|prior| item.is_some() && prior.item == item];
    let entries = || context.recent.iter().map(|prior| &**prior);
    let ago = |prior: &EntryFeatures| context.since(prior.minute);
    for is_seen in views {
        let seen: Vec<&EntryFeatures> = entries().filter(|prior| is_seen(prior)).collect();
        let last = |kinds: &[Kind]| seen.iter().copied().find(|prior| kinds.iter().any(|&kind| prior.is(kind)));
        let last_in_review = last(&[Kind::Delivery, Kind::Approval, Kind::Revision]);
        let is_open = |kind| context.open.iter().any(|open| open.is(kind) && is_seen(open.first()));
        features
            .flags("last entry", Kind::ALL.map(|kind| seen.first().is_some_and(|prior| prior.is(kind))))
            .recency("last entry", seen.first().copied().map(ago))
            .recency(
                "shown and not judged",
                last_in_review.filter(|one| one.is(Kind::Delivery) && !context.is_own(one)).map(ago),
            )
            .recency("an extra came up", last(&[Kind::Scope]).map(ago))
            .flags("open", OPENERS.map(is_open));
    }
    let own: Vec<&EntryFeatures> = entries().filter(|prior| context.is_own(prior)).collect();
    let share = |kind| own.iter().filter(|prior| prior.is(kind)).count() as f32 / (own.len() + 3) as f32;
    let mut stops = context.open.iter().filter_map(|open| open.chain.iter().find(|prior| prior.is(Kind::Blocker)));
    features
        .value("has an item", items.sum(|_| true))
        .flag("author is blocked", stops.any(|prior| context.is_own(prior)))
        .values("author's habits", Kind::ALL.map(share));
}
