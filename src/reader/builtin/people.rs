//! Who must act on a request or a blocker.

use anyhow::Result;

use super::{
    context::{Context, Said},
    items::ItemChances,
    links::Link,
    names::Name,
    scorer::{Features, best, most},
};
use crate::model::{Entry, Kind, Side, words::has_any};

/// How many people are weighed: those who are named, and then those who were last heard from.
const OPTIONS: usize = 20;
const LEAST_CHANCE: f32 = 0.35;

pub fn who_must_act<'a>(context: &Context<'a>, items: &ItemChances, links: &[Link]) -> Result<Option<&'a str>> {
    let people = candidates(context);
    let mut question = context.question("to");
    for &person in &people {
        let mut features = Features::default();
        naming(person, context, &mut features);
        standing(person, context, &mut features);
        history(person, context, items, &mut features);
        let owed = links.iter().filter(|link| link.thread.owner() == Some(person));
        let opened = links.iter().filter(|link| link.thread.first().author == person);
        features
            .value("owes what is repeated", most(owed.map(|link| link.repeats)))
            .value("opened what is closed", most(opened.map(|link| link.closes)));
        question.options.push((person, features));
    }
    Ok(best(people.into_iter().zip(question.shares()?), LEAST_CHANCE))
}

fn candidates<'a>(context: &Context<'a>) -> Vec<&'a str> {
    let listed = &context.names.people;
    let named = listed.iter().filter(|(_, name)| name.is_in(&context.sense)).map(|(id, _)| id);
    let spoke = context.parent.iter().chain(&context.earlier).map(|said| &said.message.author);
    let noted = context.recent.iter().flat_map(|noted| [&noted.entry.author].into_iter().chain(&noted.entry.to));
    let mut people: Vec<&str> = Vec::new();
    for person in named.chain(spoke).chain(noted).chain(listed.iter().map(|(id, _)| id)) {
        if people.len() < OPTIONS && *person != context.message.author && !people.contains(&person.as_str()) {
            people.push(person);
        }
    }
    people
}

fn naming(person: &str, context: &Context, features: &mut Features) {
    let unlisted = Name::personal([person].into_iter());
    let (name, text) = (context.names.person(person).unwrap_or(&unlisted), &context.sense.phrases);
    let mention = name.find(text);
    let word = mention.map(|mention| text.pieces[mention.at].text.as_str());
    let before = mention.and_then(|mention| text.pieces.get(mention.at.checked_sub(1)?));
    let after = mention.and_then(|mention| text.pieces.get(mention.at + mention.pieces));
    let is_after = |words: &[&str]| before.is_some_and(|piece| words.contains(&piece.text.as_str()));
    let is_written = |left: &str, right: &str| {
        word.is_some_and(|word| context.message.text.to_lowercase().contains(&format!("{left}{word}{right}")))
    };
    features
        .count("length of the name", mention.map_or(0, |mention| mention.pieces))
        .place("place of the name", mention.map(|mention| mention.at))
        .flag("after an at sign", is_written("@", ""))
        .flag("before a comma", is_written("", ","))
        .flag("greeted", is_after(&["hi", "hey", "hello", "dear", "morning"]))
        .flag("thanked or copied", is_after(&["thanks", "you", "cc", "fyi"]))
        .flag("awaited", is_after(&["until", "till", "til", "on", "from", "for", "without"]))
        .flag(
            "asked",
            after.is_some_and(|piece| has_any(&piece.text, &["can", "could", "would", "please", "any", "do"])),
        )
        .flag("named before", context.previous().is_some_and(|said| name.is_in(&said.sense)));
}

fn standing(person: &str, context: &Context, features: &mut Features) {
    let side = context.config.side(person).unwrap_or_default();
    let role = context.config.person(person).and_then(|person| person.role.as_deref()).unwrap_or_default();
    let is_theirs = |said: &Said| said.message.author == person;
    features
        .flags("their side", [side == Side::Client, side == Side::Vendor])
        .flag("author's side", side == context.side)
        .flag("the chat's other side", side == context.audience.counterpart())
        .flag("runs things", has_any(role, &["producer", "manager", "coordinator", "account", "pm"]))
        .flag("keeps machines", has_any(role, &["systems", "it", "pipeline", "wrangler", "admin", "ops"]))
        .flag("replied to", context.parent.as_ref().is_some_and(is_theirs))
        .place("in the conversation", context.conversation().position(is_theirs))
        .place("in the chat", context.earlier.iter().position(is_theirs))
        .count("messages in the chat", context.earlier.iter().filter(|said| is_theirs(said)).count());
}

fn history(person: &str, context: &Context, items: &ItemChances, features: &mut Features) {
    let item = items.best(0.3);
    let project = item.map(|item| item.project.as_str()).or(context.project);
    let views: [&dyn Fn(&Entry) -> bool; 4] = [
        &|entry| context.is_here(&entry.id),
        &|entry| context.is_here(&entry.id) && context.is_own(entry),
        &|entry| item.is_some_and(|item| item.is_subject_of(entry)),
        &|entry| project.is_some() && entry.project.as_deref() == project,
    ];
    for is_seen in views {
        let seen = || context.recent.iter().map(|noted| noted.entry).filter(|entry| is_seen(entry));
        let asked = || seen().filter_map(|entry| entry.to.as_deref());
        features
            .count("their entries", seen().filter(|entry| entry.author == person).count())
            .place("last delivered", seen().filter(|e| e.is(Kind::Delivery)).position(|entry| entry.author == person))
            .place("last asked", asked().position(|to| to == person))
            .value(
                "share of the asking",
                asked().filter(|to| *to == person).count() as f32 / (asked().count() + 1) as f32,
            );
    }
    let owed = context.open.iter().filter(|open| open.thread.owner() == Some(person));
    features.value("owes the like", most(owed.clone().map(|open| context.sense.resembles(&open.first)))).count(
        "owes in these words",
        owed.map(|open| context.sense.topics.shared(&open.first.topics)).max().unwrap_or(0),
    );
}
