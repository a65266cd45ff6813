//! Turns chances into labels, and says whether they are sure.

use anyhow::Result;

use super::{
    chances::KindChances,
    context::Context,
    items::{self, ItemChances},
    names::ItemName,
    open::{Link, Open},
    people,
    scorer::{best, most},
};
use crate::{
    model::{Audience, By, Date, Kind, Labels, words},
    reader::Reading,
};

/// The least chance of a message's first kind, and of its second.
const KINDS: [f32; 2] = [0.45, 0.65];
const ITEM: f32 = 0.35;
/// A thread that is closed too early is lost, while one that is left open is looked at again each evening.
const CLOSES: f32 = 0.5;
/// A plain answer needs less, since it is then unsure and only casts doubt on its thread.
const ANSWERS: f32 = 0.35;
/// This is low because a thread that is listed twice misleads on every later day.
const REPEATS: f32 = 0.2;
/// The least chance for an `unblocked` to end a blocker, and for a blocker to be filed under an earlier request.
const UNBLOCKS: f32 = 0.2;
const JOINS: f32 = 0.8;
/// The least chance of a sure entry, and of a sure item.
const SURE: f32 = 0.8;

pub fn reach<'a>(
    context: &Context<'a>,
    chances: &KindChances,
    items: &ItemChances<'a>,
    links: &[Link],
) -> Result<Reading> {
    let kinds = likeliest(chances);
    let waits = kinds.iter().any(|kind| kind.waits());
    let links_of_item: Vec<&Link> = links.iter().filter(|link| !is_other_stop(link, context)).collect();
    let repeated =
        links_of_item.iter().filter(|link| waits && is_repeated(link, &kinds)).map(|link| (link, link.repeats));
    let closed: Vec<&Link> = links_of_item.iter().copied().rev().filter(|link| is_closed(link, &kinds)).collect();

    // A plain answer is about what it answers, and as sure as that it answers it.
    let is_answer = kinds.is_empty() && !closed.is_empty();
    let is_answered = |item: &&ItemName| closed.iter().any(|link| link.open.item == Some(item.key));
    let item = items.best(ITEM).filter(|item| !is_answer || is_answered(item));
    let confidence = if is_answer { most(closed.iter().map(|link| link.closes)) } else { any_of(&kinds, chances) };

    let item_unsure = item.is_some_and(|item| is_guessed(item, context, items, &closed));
    let has_item = item.is_some() && !item_unsure;
    let sure = confidence >= SURE && !is_announcement(context, &kinds) && !is_bare_promise(context, &kinds, has_item);

    let labels = Labels {
        item: item.map(|item| item.id.clone()),
        due: due(context, &kinds),
        to: if waits { people::who_must_act(context, &kinds, items, links)?.map(str::to_owned) } else { None },
        closes: closed.iter().map(|link| link.open.thread.first().id.clone()).collect(),
        repeats: best(repeated, 0.0).map(|link| link.open.thread.first().id.clone()),
        kinds,
        ..Labels::default()
    };
    let project = item.map(|item| item.project.as_str()).or_else(|| items::project(context, items));
    Ok(Reading {
        labels,
        project: project.map(str::to_owned),
        by: By::Builtin,
        sure,
        item_unsure,
        ..Reading::default()
    })
}

/// What is put to a whole team, with no question, name or date, is as often a rule or a wish as a request.
fn is_announcement(context: &Context, kinds: &[Kind]) -> bool {
    let is_to_all = context.parent.is_none() && context.message_features().named.people.is_empty();
    let asks = context.due.is_some() || context.said.message.text.contains('?');
    kinds == [Kind::Request] && context.audience == Audience::Internal && is_to_all && !asks
}

/// Words with a time in them pass for a promise. With no item, no "I" and no entry before them, they may be small talk.
fn is_bare_promise(context: &Context, kinds: &[Kind], has_item: bool) -> bool {
    const UNDERTAKES: &[&str] = &["i", "ill", "im", "we", "well", "will", "youll", "you have", "on it"];
    let follows_entry = context.parent.as_ref().or(context.previous()).is_some_and(|said| said.entry.is_some());
    let is_bare = kinds == [Kind::Commitment] && !has_item && !follows_entry;
    is_bare && !words::has_any(&context.said.message.text, UNDERTAKES)
}

/// An item that is not named is no surer than the one in the entry that the message follows on from.
fn is_guessed(item: &ItemName, context: &Context, items: &ItemChances, closed: &[&Link]) -> bool {
    let replied_to = context.parent.as_ref().and_then(|said| said.entry);
    let mut followed = closed.iter().map(|link| link.open.first()).chain(replied_to);
    let follows_guess = followed.any(|prior| prior.item == Some(item.key) && prior.entry.item_unsure);
    let is_doubtful = follows_guess || items.sum(|other| other.key == item.key) < SURE;
    is_doubtful && !context.message_features().named.has(item)
}

/// Makes a message at least an unsure answer to a thread.
pub fn take_as_answer<'c>(open: &'c Open<'c>, links: &mut Vec<Link<'c>>) {
    match links.iter_mut().find(|link| std::ptr::eq(link.open, open)) {
        Some(link) => link.closes = link.closes.max(ANSWERS),
        None => links.push(Link { open, closes: ANSWERS, repeats: 0.0 }),
    }
}

/// "I need it by Thursday" may be a request or a deadline, and is surely one of the two.
fn any_of(kinds: &[Kind], chances: &KindChances) -> f32 {
    1.0 - kinds.iter().map(|&kind| 1.0 - chances[kind as usize]).product::<f32>()
}

pub fn likeliest(chances: &KindChances) -> Vec<Kind> {
    let mut ranked = Kind::ALL;
    ranked.sort_by(|&a, &b| chances[b as usize].total_cmp(&chances[a as usize]));
    let kept = ranked.into_iter().zip(KINDS).filter(|&(kind, least)| chances[kind as usize] >= least);
    let mut kinds: Vec<Kind> = kept.map(|(kind, _)| kind).collect();
    kinds.sort();
    kinds
}

/// Whether a thread is one shot's blocker, and the message names only other shots. Each has a blocker of its own.
fn is_other_stop(link: &Link, context: &Context) -> bool {
    if !link.open.is(Kind::Blocker) {
        return false;
    }
    let (message, stopped) = (context.said.message, link.open.thread.wording());
    let codes = |text: &str| words::codes(text).map(|(code, _)| code).collect::<Vec<_>>();
    let (own, theirs) = (codes(&format!("{} {}", message.text, message.files.join(" "))), codes(&stopped));
    let is_same_series = own.iter().any(|own| theirs.iter().any(|theirs| own[..2] == theirs[..2]));
    is_same_series && !own.iter().any(|code| theirs.contains(code))
}

fn is_closed(link: &Link, kinds: &[Kind]) -> bool {
    let unblocks = kinds.contains(&Kind::Unblocked) && link.open.is(Kind::Blocker);
    let least = if kinds.is_empty() { ANSWERS } else { CLOSES };
    link.closes >= link.repeats.max(if unblocks { UNBLOCKS } else { least })
}

fn is_repeated(link: &Link, kinds: &[Kind]) -> bool {
    let joins = !kinds.contains(&Kind::Request) && !link.open.is(Kind::Blocker);
    link.repeats > link.closes && link.repeats >= if joins { JOINS } else { REPEATS }
}

/// A promise with no date of its own takes the date of the request that it answers.
fn due(context: &Context, kinds: &[Kind]) -> Option<Date> {
    let asked = || {
        let before = context.previous()?.entry.filter(|prior| prior.is(Kind::Request) && !context.is_own(prior))?;
        before.entry.due.filter(|&due| kinds == [Kind::Commitment] && due >= context.day)
    };
    context.due.filter(|_| kinds.iter().any(|kind| kind.is_dated())).or_else(asked)
}
