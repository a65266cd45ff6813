//! Who must act on a request or a blocker.

use anyhow::Result;

use super::{
    context::{Context, Said},
    entry_features::EntryFeatures,
    features::Features,
    items::ItemChances,
    keys::{Key, key},
    name::Name,
    open::Link,
    scorer::{best, most},
};
use crate::{
    model::{Audience, Kind, Side, words::has_any},
    text::pattern,
};

/// How many people are weighed: those who are named, and then those who were last heard from.
const OPTIONS: usize = 16;
const LEAST_CHANCE: f32 = 0.35;
/// A review must not lay a wait at the door of someone who is not named, or stopped work at another side's, on a guess.
const LEAST_TO_BLAME: f32 = 0.7;
/// The least chance of repeating a thread at which a message is about it.
const LEAST_TO_BEAR_ON: f32 = 0.1;
/// What is said to the face of those whom work waits for.
const STUDIO_WAITS: &[&str] = &["you", "your", "until", "till", "til", "waiting", "without", "need", "needs"];
const OUTSIDER_WAITS: &[&str] = &["you", "your", "yours", "until we have", "waiting", "without"];

pub fn who_must_act<'a>(
    context: &Context<'a>,
    kinds: &[Kind],
    items: &ItemChances,
    links: &[Link],
) -> Result<Option<&'a str>> {
    let people = candidates(context);
    if let Some(nickname) = unknown_name(context, &people).filter(|_| kinds == [Kind::Request]) {
        let mut alike = people.iter().filter(|(id, _)| id.to_lowercase().chars().take(2).eq(nickname.chars().take(2)));
        return Ok(alike.next().filter(|_| alike.next().is_none()).map(|(id, _)| *id));
    }
    let (views, text) = (views(context, items), context.said.message.text.to_lowercase());
    let mut question = context.question("to");
    for &(id, person) in &people {
        let mut features = Features::default();
        match context.names.person(person) {
            Some(listed) => naming(&listed.name, &text, context, &mut features),
            None => naming(&Name::personal([id].into_iter()), &text, context, &mut features),
        }
        standing(person, context, &mut features);
        history(person, context, &views, &mut features);
        let owed = links.iter().filter(|link| link.open.owner == Some(person));
        let opened = links.iter().filter(|link| link.open.first().author == person);
        features
            .value("owes what is repeated", most(owed.map(|link| link.repeats)))
            .value("opened what is closed", most(opened.map(|link| link.closes)));
        question.options.push((id, features));
    }
    let chances: Vec<((&str, Key), f32)> = people.into_iter().zip(question.shares()?).collect();
    let of_side = |side: Side| chances.iter().filter(move |((_, one), _)| context.names.side(*one) == side);
    let is_named = |person: Key| context.message_features().named.people.contains(&person);
    let is_founded = |&(_, person): &(&str, Key)| {
        let side = context.names.side(person);
        if kinds != [Kind::Blocker] || side == context.side {
            return true;
        }
        let is_likely = of_side(side).map(|(_, chance)| chance).sum::<f32>() >= LEAST_TO_BLAME;
        let is_pointed_at = match context.side {
            Side::Studio => {
                let is_to_their_face = context.audience != Audience::Internal && has_any(&text, STUDIO_WAITS);
                is_to_their_face || is_in_question(person, context, links)
            }
            _ => has_any(&text, OUTSIDER_WAITS) || is_named(person),
        };
        is_likely && is_pointed_at
    };
    let likely = chances.iter().copied().filter(|&((_, person), chance)| chance >= LEAST_TO_BLAME || is_named(person));
    Ok(best(likely, LEAST_CHANCE).filter(is_founded).map(|(id, _)| id))
}

/// The name that a message opens with, in lower case, if it is nobody's. It is then put to no one of another name.
fn unknown_name(context: &Context, people: &[(&str, Key)]) -> Option<String> {
    pattern!(CALLED, r"^(\p{Lu}\p{Ll}{2,}), ");
    let (own, name) = (context.message_features(), CALLED.captures(&context.said.message.text)?[1].to_lowercase());
    let is_known = !own.named.people.is_empty()
        || people.iter().any(|(id, _)| Name::personal([*id].into_iter()).is_in(&own.phrases));
    (!is_known && !super::is_english_word(&name)).then_some(name)
}

/// Whether the message names them, or is about something that they owe.
fn is_in_question(person: Key, context: &Context, links: &[Link]) -> bool {
    let own = context.message_features();
    let is_about = |link: &Link| {
        link.repeats >= LEAST_TO_BEAR_ON || own.topics.shared(&link.open.first().message_features.topics) > 0
    };
    let is_owed = links.iter().any(|link| link.open.owner == Some(person) && is_about(link));
    is_owed || own.named.people.contains(&person)
}

fn candidates<'a>(context: &Context<'a>) -> Vec<(&'a str, Key)> {
    let named = context.message_features().named.people.iter().filter_map(|&person| context.names.person(person));
    let spoke = context.parent.iter().chain(&context.earlier).map(|said| (&said.message.author, said.author));
    let near = context.recent.iter().filter(|prior| context.reach.has(prior.project));
    let prior =
        near.flat_map(|prior| [Some((&prior.entry.author, prior.author)), prior.entry.to.as_ref().zip(prior.to)]);
    let listed = context.names.people.iter().map(|person| (&person.id, person.key));
    let mut people: Vec<(&str, Key)> = Vec::new();
    for (id, person) in named.map(|one| (&one.id, one.key)).chain(spoke).chain(prior.flatten()).chain(listed) {
        if person != context.said.author && people.iter().all(|(_, other)| *other != person) {
            people.push((id, person));
        }
        if people.len() == OPTIONS {
            break;
        }
    }
    people
}

/// `lower` is the message in lower case.
fn naming(name: &Name, lower: &str, context: &Context, features: &mut Features) {
    let text = &context.message_features().phrases;
    let mention = name.find(text);
    let word = |at: Option<usize>| at.and_then(|at| text.pieces.get(at)).map_or("", |piece| piece.text.as_str());
    let before = word(mention.and_then(|mention| mention.at.checked_sub(1)));
    let after = word(mention.map(|mention| mention.at + mention.pieces));
    let is_written = |left: &str, right: &str| {
        mention.is_some_and(|mention| lower.contains(&[left, word(Some(mention.at)), right].concat()))
    };
    features
        .count("length of the name", mention.map_or(0, |mention| mention.pieces))
        .place("place of the name", mention.map(|mention| mention.at))
        .flag("after an at sign", is_written("@", ""))
        .flag("before a comma", is_written("", ","))
        .flag("greeted", ["hi", "hey", "hello", "dear", "morning"].contains(&before))
        .flag("thanked or copied", ["thanks", "you", "cc", "fyi"].contains(&before))
        .flag("awaited", ["until", "till", "til", "on", "from", "for", "without"].contains(&before))
        .flag("asked", ["can", "could", "would", "please", "any", "do"].contains(&after))
        .flag("named before", context.previous().is_some_and(|said| name.is_in(&said.message_features.phrases)));
}

fn standing(person: Key, context: &Context, features: &mut Features) {
    let (listed, side) = (context.names.person(person), context.names.side(person));
    let is_theirs = |said: &Said| said.author == person;
    features
        .flags("their side", [side == Side::Client, side == Side::Vendor])
        .flag("author's side", side == context.side)
        .flag("the chat's other side", side == context.audience.counterpart())
        .flag("runs things", listed.is_some_and(|person| person.runs_things))
        .flag("keeps machines", listed.is_some_and(|person| person.keeps_machines))
        .flag("replied to", context.parent.as_ref().is_some_and(is_theirs))
        .place("in the conversation", context.conversation().position(is_theirs))
        .place("in the chat", context.earlier.iter().position(is_theirs))
        .count("messages in the chat", context.earlier.iter().filter(|said| is_theirs(said)).count());
}

/// Who wrote, who delivered and who was asked in some of the recent entries, latest first.
struct View {
    wrote: Vec<Key>,
    delivered: Vec<Key>,
    asked: Vec<Key>,
}

/// Of this chat, of the author in it, of the item, and of the project.
fn views(context: &Context, items: &ItemChances) -> [View; 4] {
    let item = items.best(0.3);
    let (project, item) = (item.map(|item| item.project_key).or(context.project.map(key)), item.map(|item| item.key));
    let view = |is_seen: &dyn Fn(&EntryFeatures) -> bool| {
        let seen: Vec<&EntryFeatures> =
            context.recent.iter().map(|prior| &**prior).filter(|prior| is_seen(prior)).collect();
        View {
            wrote: seen.iter().map(|prior| prior.author).collect(),
            delivered: seen.iter().filter(|prior| prior.is(Kind::Delivery)).map(|prior| prior.author).collect(),
            asked: seen.iter().filter_map(|prior| prior.to).collect(),
        }
    };
    [
        view(&|prior| context.is_here(prior)),
        view(&|prior| context.is_here(prior) && context.is_own(prior)),
        view(&|prior| item.is_some() && prior.item == item),
        view(&|prior| project.is_some() && prior.project == project),
    ]
}

fn history(person: Key, context: &Context, views: &[View], features: &mut Features) {
    let count = |people: &[Key]| people.iter().filter(|&&one| one == person).count();
    let place = |people: &[Key]| people.iter().position(|&one| one == person);
    for View { wrote, delivered, asked } in views {
        features
            .count("their entries", count(wrote))
            .place("last delivered", place(delivered))
            .place("last asked", place(asked))
            .value("share of the asking", count(asked) as f32 / (asked.len() + 1) as f32);
    }
    let owed = context.open.iter().filter(|open| open.owner == Some(person)).map(|open| &open.first().message_features);
    let own = context.message_features();
    features
        .value("owes the like", most(owed.clone().map(|owed| own.resembles(owed))))
        .count("owes in these words", owed.map(|owed| own.topics.shared(&owed.topics)).max().unwrap_or(0));
}
