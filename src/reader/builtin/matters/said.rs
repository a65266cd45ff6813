//! What was said since a matter was raised, entry or not: replies, near-closes, thanks and chases.

use super::{
    Case,
    hearing::{Later, Talk},
};
use crate::{
    model::{Entry, Kind, Time, words::has_any},
    reader::builtin::{
        chances::{CLOSES, REPEATS},
        features::Features,
        keys::key,
        message_features::MessageFeatures,
        plain::asks_for_word,
        scorer::most,
    },
};

/// How many of the first messages of whoever owes a matter may hold their answer.
const FEW: usize = 12;
const ASKING: &[&str] = &["can you", "could you", "would you", "please", "pls", "need", "needs", "send"];

pub(super) fn describe(case: &Case, Talk { opener, first, latest, later }: &Talk, features: &mut Features) {
    let names_owner = case.owner.is_some_and(|owner| first.named.people.contains(&key(owner)));
    let as_labelled =
        |entry: &Entry, read: &MessageFeatures| most(entry.kinds.iter().map(|&kind| read.chances[kind as usize]));
    features
        .flag("encoded", first.encoded.is_some())
        .values("opener's chances", first.chances)
        .values("opener's signs", first.signs())
        .value("opener is plain", as_labelled(case.first, first))
        .value("latest is plain", as_labelled(case.latest, latest))
        .value("latest repeats", latest.chances[REPEATS])
        .value("latest resembles", latest.resembles(first))
        .values("latest's fit", latest.fit(first).values())
        .value("opener's words", first.phrases.pieces.len() as f32)
        .value("opener's topics", first.topics.words().all().len() as f32)
        .flag("opener asks", opener.text.contains('?'))
        .flag("opener asks for a word", asks_for_word(&opener.text))
        .flag("opener asks for work", has_any(&opener.text, ASKING))
        .flag("opener replies", opener.reply_to.is_some())
        .flag("opener names an item", !first.named.items.is_empty())
        .flag("opener names who owes", names_owner);
    replies(case, later, features);
    nearest(later, features);
    mentions(case, later, features);
}

/// Whether whoever owes it has since written in a language that was not read.
pub(super) fn may_be_answered_unread(later: &[Later]) -> bool {
    later.iter().filter(|one| one.is_here && one.is_owing).take(FEW).any(Later::is_foreign)
}

fn minutes(from: Time, to: Time) -> f32 {
    (to - from).num_minutes() as f32
}

/// The first words of whoever owes it, the first words of anyone else, and what the asker made of them.
fn replies(case: &Case, later: &[Later], features: &mut Features) {
    let here: Vec<&Later> = later.iter().filter(|one| one.is_here).collect();
    let owed = here.iter().position(|one| one.is_owing && one.is_reply).or(here.iter().position(|one| one.is_owing));
    let other = here.iter().position(|one| one.message.author != case.latest.author);
    for place in [owed, other] {
        let reply = place.map(|place| here[place]);
        let of = |value: &dyn Fn(&Later) -> f32| reply.map_or(-1.0, value);
        let next = place.and_then(|place| here[place + 1..].iter().take(4).find(|one| one.is_askers));
        features
            .value("messages before the reply", place.map_or(999.0, |place| place as f32))
            .value("minutes to the reply", reply.map_or(1e6, |reply| minutes(case.latest.at, reply.message.at)))
            .value("reply closes", of(&|reply| reply.features.chances[CLOSES]))
            .value("reply ends", of(&|reply| reply.ends()))
            .value("reply promises", of(&|reply| reply.chance(Kind::Commitment)))
            .value("reply's bearing", of(&|reply| reply.bearing()))
            .value("reply's words", of(&|reply| reply.features.phrases.pieces.len() as f32))
            .value("reply asks", of(&|reply| reply.message.text.contains('?').into()))
            .flag("reply is thanked", next.is_some_and(|next| next.is_thanks));
    }
    features
        .value("messages here", here.len() as f32)
        .value("messages here by who owes", here.iter().filter(|one| one.is_owing).count() as f32)
        .value("messages by who owes", later.iter().filter(|one| one.is_owing).count() as f32)
        .value("messages here by who asked", here.iter().filter(|one| one.is_askers).count() as f32)
        .value("direct replies", here.iter().filter(|one| one.is_reply).count() as f32);
}

/// The later messages that come nearest to settling or moving it.
fn nearest(later: &[Later], features: &mut Features) {
    let kinds = [Kind::Delivery, Kind::Approval, Kind::Unblocked, Kind::Deadline, Kind::Commitment, Kind::Decision];
    features
        .values("nearest of a kind", kinds.map(|kind| most(later.iter().map(|one| one.chance(kind) * one.bearing()))));
}

/// People go on speaking of what is still owed, and the last thing that they said of it tells the most.
fn mentions(case: &Case, later: &[Later], features: &mut Features) {
    let about: Vec<&Later> = later.iter().filter(|one| one.bearing() >= 0.5).collect();
    let last = about.last();
    let chase = |one: &Later| one.chases() * one.bearing();
    let last_chase = later.iter().rposition(|one| chase(one) >= 0.15);
    let after_chase = &later[last_chase.map_or(0, |place| place + 1)..];
    features
        .value("mentions", about.len() as f32)
        .value("days since a mention", case.days_since(last.map(|one| one.message.at.date_naive())))
        .value("last mention ends", last.map_or(-1.0, |one| one.ends()))
        .value("last mention chases", last.map_or(-1.0, |one| one.chases()))
        .value("last mention promises", last.map_or(-1.0, |one| one.chance(Kind::Commitment)))
        .value("nearest chase", most(later.iter().map(chase)))
        .value("best fitting chase", most(later.iter().map(|one| one.chases() * one.fit.repeats)))
        .value("days since a chase", case.days_since(last_chase.map(|place| later[place].message.at.date_naive())))
        .value("nearest end since a chase", most(after_chase.iter().map(|one| one.ends() * one.bearing())));
}
