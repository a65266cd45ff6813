//! Which later message, if any, ended a matter. Unlike the reader, this has them all side by side.

use anyhow::Result;

use super::{
    Case,
    hearing::{Later, Talk},
    nature::TROUBLES,
};
use crate::{
    ledger::Thread,
    model::{Audience, Entry, Kind, Side, WorkStage, days_between},
    reader::builtin::{
        encoded::Fit,
        features::{Features, damped},
        plain::asks_for_word,
        scorer::{Question, most},
    },
};

/// So many of the first messages in its chat are weighed even if they look like chatter, as a bare answer does.
const FIRST: usize = 4;

pub(super) fn describe(case: &Case, talk: &Talk, features: &mut Features) -> Result<()> {
    let mut question = Question { scorer: "end", message: &case.first.id, shared: shared(case, talk), options: vec![] };
    let (mut places, mut here, mut owing) = (Vec::new(), 0, 0);
    let sequels = sequels(&talk.later);
    for (place, one) in talk.later.iter().enumerate() {
        if !one.features.is_chatter() || one.is_reply || (one.is_here && here < FIRST) {
            let mut own = Features::default();
            own.place("in the chat", one.is_here.then_some(here))
                .place("by who owes", (one.is_here && one.is_owing).then_some(owing));
            wording(one, talk, &mut own);
            setting(one, case, &mut own);
            reading(one.entry, case, &mut own);
            reply(&talk.later[place..], &mut own);
            let Sequel { chased, repeated, promised } = sequels[place + 1];
            own.value("chased after", chased).value("repeated after", repeated).value("promised after", promised);
            question.options.push((one.message.id.as_str(), own));
            places.push(place);
        }
        here += usize::from(one.is_here);
        owing += usize::from(one.is_here && one.is_owing);
    }
    let chances = question.shares()?;
    let likeliest = places.into_iter().zip(&chances).max_by(|a, b| a.1.total_cmp(b.1)).map(|(place, _)| place);
    let (end, after) = (likeliest.map(|at| &talk.later[at]), sequels[likeliest.map_or(0, |at| at + 1)]);
    features
        .value("has ended", chances.iter().sum())
        .value("likeliest end's chance", most(chances))
        .value("days since the likeliest end", case.days_since(end.map(|end| end.message.at.date_naive())))
        .value("chased since then", after.chased)
        .value("repeated since then", after.repeated);
    Ok(())
}

fn shared(case: &Case, talk: &Talk) -> Features {
    let (first, mut features) = (case.first, Features::default());
    features
        .flags("trouble", TROUBLES.map(|kind| case.suspect.problem.kind == kind))
        .flags("kinds", Kind::ALL.map(|kind| first.is(kind)))
        .values("chances", talk.first.chances)
        .values("signs", talk.first.signs())
        .flag("encoded", talk.first.encoded.is_some())
        .flag("is a thread", case.thread.is_some())
        .flag("was chased", first.id != case.latest.id)
        .flag("asks for a word", asks_for_word(&talk.opener.text))
        .flag("has an item", case.item.is_some())
        .flag("has an owner", case.owner.is_some())
        .flags("stage", [WorkStage::Draft, WorkStage::Final].map(|stage| first.stage == Some(stage)))
        .flags("audience", [Audience::Client, Audience::Vendor].map(|audience| first.audience == audience))
        .flags("owed by", [Side::Studio, Side::Client, Side::Vendor].map(|side| case.owing == Some(side)))
        .count("messages since", talk.later.len());
    features
}

fn wording(one: &Later, talk: &Talk, features: &mut Features) {
    let (message, own) = (one.message, one.features);
    features
        .values("chances", own.chances)
        .values("fit", one.fit.values())
        .value("fit of an end", one.fit.closes * one.ends())
        .value("resembles", one.resembles)
        .value("shared words", damped(one.shared))
        .count("words of files", own.file_topics.shared(&talk.first.topics))
        .value("numbers", own.topics.numbers_agree(&talk.first.topics))
        .count("words", own.phrases.pieces.len().min(150))
        .flag("file", !message.files.is_empty() || message.text.contains("://"))
        .flag("question mark", message.text.contains('?'))
        .flag("names who raised it", own.names_author_of(&talk.first))
        .flag("is named in it", talk.first.names_author_of(own));
}

fn setting(one: &Later, case: &Case, features: &mut Features) {
    let late = case.suspect.problem.due.map(|due| days_between(due, one.message.at.date_naive()));
    let spans = [i64::MIN..-4, -4..-1, -1..0, 0..1, 1..3, 3..i64::MAX];
    features
        .flag("here", one.is_here)
        .flag("by who owes", one.is_owing)
        .flag("by its owner", case.owner == Some(&one.message.author))
        .flag("by who raised it", one.is_askers)
        .flags("side", [Side::Client, Side::Vendor].map(|side| one.side == side))
        .flag("replies to it", one.is_reply)
        .flag("replies to another", !one.is_reply && one.message.reply_to.is_some())
        .recency("raised", Some((one.message.at - case.latest.at).num_minutes()))
        .flags("days late", spans.map(|days| late.is_some_and(|late| days.contains(&late))));
}

/// What the reader made of it at the time.
fn reading(entry: Option<&Entry>, case: &Case, features: &mut Features) {
    let is = |holds: &dyn Fn(&Entry) -> bool| entry.is_some_and(holds);
    let closed: Vec<&Thread> =
        entry.iter().flat_map(|entry| &entry.closes).filter_map(|id| case.view.ledger.thread(id)).collect();
    let is_alike = |thread: &&Thread| case.first.kinds.iter().any(|&kind| thread.is(kind));
    let is_same_item = entry.and_then(|entry| entry.item.as_deref()).zip(case.item).map(|(own, its)| own == its);
    features
        .flags("kinds", Kind::ALL.map(|kind| is(&|entry| entry.is(kind))))
        .flags("same item", [true, false].map(|is| is_same_item == Some(is)))
        .flag("other project", is(&|entry| entry.project.is_some() && entry.project.as_deref() != case.project))
        .flag("same audience", is(&|entry| entry.audience == case.first.audience))
        .flags("stage", [WorkStage::Draft, WorkStage::Final].map(|stage| is(&|entry| entry.stage == Some(stage))))
        .flag("another date", is(&|entry| entry.due.is_some() && entry.due != case.suspect.problem.due))
        .flag("answers it", is(&|entry| entry.answers.contains(&case.first.id)))
        .flag("closes it", closed.iter().any(|thread| thread.first().id == case.first.id))
        .flag("closes another", !closed.is_empty())
        .flag("closes one of its exchange", closed.iter().any(|thread| case.is_in_exchange(thread)))
        .flag("closes one of its kind", closed.iter().any(is_alike));
}

/// The next words of someone else. `from` starts with the message itself.
fn reply(from: &[Later], features: &mut Features) {
    let (one, after) = (&from[0], &from[1..]);
    let is_beside = |other: &&Later| other.message.id.chat() == one.message.id.chat();
    let next = after.iter().take(6).filter(is_beside).find(|other| other.message.author != one.message.author);
    features
        .flag("is thanked", next.is_some_and(|next| next.is_thanks))
        .flag("who raised it answers", next.is_some_and(|next| next.is_askers))
        .values("the next's fit", next.map_or(Fit::default(), |next| next.fit).values())
        .values(
            "the next's verdict",
            [Kind::Approval, Kind::Revision, Kind::Unblocked].map(|kind| next.map_or(0.0, |next| next.chance(kind))),
        );
}

/// The strongest signs, in some message or any after it, that the matter was still open.
#[derive(Clone, Copy, Default)]
struct Sequel {
    chased: f32,
    repeated: f32,
    promised: f32,
}

/// From each message on, and last from none.
fn sequels(later: &[Later]) -> Vec<Sequel> {
    let mut sequels = vec![Sequel::default(); later.len() + 1];
    for (place, one) in later.iter().enumerate().rev() {
        let after = sequels[place + 1];
        sequels[place] = Sequel {
            chased: after.chased.max(one.chases() * one.bearing()),
            repeated: after.repeated.max(one.chases() * one.fit.repeats),
            promised: after.promised.max(one.chance(Kind::Commitment) * one.bearing()),
        };
    }
    sequels
}
