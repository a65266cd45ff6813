//! What was said since a matter was raised, entry or not: replies, near-closes, thanks and chases.

use std::{cell::OnceCell, collections::VecDeque, sync::Arc};

use anyhow::Result;

use super::Case;
use crate::{
    model::{Entry, Id, Kind, Message, Side, Time, add_days, words::has_any},
    reader::{
        ReadContext,
        builtin::{
            chances::OUTPUTS,
            features::Features,
            keys::key,
            message_features::{MessageFeatureCache, MessageFeatures},
            scorer::most,
        },
        language,
    },
    text::pattern,
    vault::archive::Archive,
};

/// How many days back messages are kept at hand.
const DAYS: i64 = 60;
/// Of the messages since a matter, so many of the first and of the last are looked at.
const ENDS: usize = 80;
/// The most messages that still count as silence, and how near to ending a matter one must come to break it.
const FEW: usize = 12;
const NEAR_END: f32 = 0.25;
/// The places of "it closes something" and "it repeats something" among a message's chances.
const CLOSES: usize = OUTPUTS - 2;
const REPEATS: usize = OUTPUTS - 1;
const ASKING: &[&str] = &["can you", "could you", "would you", "please", "pls", "need", "needs", "send"];
const THANKS: &[&str] = &["thanks", "thank you", "thx", "ty", "cheers", "ta", "perfect", "got it", "great", "received"];

/// The recent messages. Only the n-gram model reads them, so that a chance costs little and is the same for both readers.
pub(super) struct Hearing {
    feature_cache: MessageFeatureCache,
    heard: VecDeque<Heard>,
    /// The seconds from which and up to which `heard` is whole.
    span: Option<(i64, i64)>,
}

struct Heard {
    message: Message,
    /// Its chat's.
    project: Option<String>,
    features: OnceCell<Arc<MessageFeatures>>,
}

/// What has come since, where that tells more than the trees can: they have seen only busy chats, in English.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sequel {
    /// Nothing that could have ended it.
    Silence,
    /// Whoever owes it has since written in a language that was not read.
    NotUnderstood,
    Talk,
}

/// A later message, beside the matter.
struct Later<'h> {
    message: &'h Message,
    features: &'h MessageFeatures,
    is_here: bool,
    is_owing: bool,
    is_askers: bool,
    is_reply: bool,
    /// How many topic words it has in common with the matter, and how alike they are in meaning.
    shared: f32,
    resembles: f32,
}

impl Default for Hearing {
    fn default() -> Hearing {
        Hearing { feature_cache: MessageFeatureCache::new(false), heard: VecDeque::new(), span: None }
    }
}

impl Hearing {
    /// Gets the messages from the oldest case to the evening.
    pub(super) fn listen(
        &mut self,
        cases: &[Case],
        evening: Time,
        archive: &Archive,
        context: &ReadContext,
    ) -> Result<()> {
        let earliest = context.studio.config.zone.start_of(add_days(evening.date_naive(), -DAYS));
        let Some(oldest) = cases.iter().map(|case| case.latest.at).min() else { return Ok(()) };
        let (from, to) = (oldest.max(earliest).timestamp(), evening.timestamp());
        let known = self.span.filter(|&(start, end)| (start..=end).contains(&from));
        self.heard.retain(|heard| known.is_some() && heard.message.at.timestamp() >= from);
        let new = archive.between(known.map_or(from, |(_, end)| end + 1), to)?;
        let is_heard = |message: &Message| {
            !(message.notice || message.bot || message.is_own_post() || context.studio.is_ignored(message.id.chat()))
        };
        for message in new.into_iter().filter(is_heard) {
            let message = Message { author: context.studio.author(&message), ..message };
            let project = context.studio.chat_settings(message.id.chat()).and_then(|chat| chat.project.clone());
            self.heard.push_back(Heard { message, project, features: OnceCell::new() });
        }
        self.span = Some((from, to));
        self.feature_cache.prepare(std::iter::empty(), context)
    }

    pub(super) fn describe(
        &self,
        case: &Case,
        opener: &Message,
        context: &ReadContext,
        features: &mut Features,
    ) -> Result<Sequel> {
        let own = self.feature_cache.of(opener, context)?;
        let latest = context.past.message(&case.latest.id)?;
        let latest = self.feature_cache.of(latest.as_deref().unwrap_or(opener), context)?;
        let names_owner = case.owner.is_some_and(|owner| own.named.people.contains(&key(owner)));
        let as_labelled =
            |entry: &Entry, read: &MessageFeatures| most(entry.kinds.iter().map(|&kind| read.chances[kind as usize]));
        features
            .values("opener's chances", own.chances)
            .value("opener is plain", as_labelled(case.first, &own))
            .value("latest is plain", as_labelled(case.latest, &latest))
            .value("latest repeats", latest.chances[REPEATS])
            .value("latest resembles", latest.resembles(&own))
            .value("opener's words", own.phrases.pieces.len() as f32)
            .value("opener's topics", own.topics.words().all().len() as f32)
            .flag("opener asks", opener.text.contains('?'))
            .flag("opener asks for a word", asks_for_word(&opener.text))
            .flag("opener asks for work", has_any(&opener.text, ASKING))
            .flag("opener replies", opener.reply_to.is_some())
            .flag("opener names an item", !own.named.items.is_empty())
            .flag("opener names who owes", names_owner);

        let later = self.later(case, [&own, &latest], context)?;
        replies(case, &later, features);
        near_closes(case, &later, features);
        mentions(case, &later, features);
        Ok(Sequel::of(case, opener, &own, &later))
    }

    /// In its chats and its project's, oldest first.
    fn later(&self, case: &Case, own: [&MessageFeatures; 2], context: &ReadContext) -> Result<Vec<Later<'_>>> {
        let start = self.heard.partition_point(|heard| heard.message.at < case.latest.at);
        let chain: Vec<&Id> = case.suspect.chain().into_iter().map(|entry| &entry.id).collect();
        let mut near: Vec<&Heard> = self.heard.range(start..).collect();
        near.drain(..near.iter().position(|heard| heard.message.id == case.latest.id).map_or(0, |place| place + 1));
        near.retain(|heard| {
            let is_in_project = heard.project.is_none() || heard.project.as_deref() == case.project;
            case.is_here(heard.message.id.chat()) || (case.project.is_some() && is_in_project)
        });
        if near.len() > 2 * ENDS {
            near.drain(ENDS..near.len() - ENDS);
        }
        let mut later = Vec::new();
        for heard in near {
            let message = &heard.message;
            if heard.features.get().is_none() {
                _ = heard.features.set(self.feature_cache.of(message, context)?);
            }
            let Some(features) = heard.features.get() else { continue };
            let side = context.studio.config.side(&message.author).or(Some(Side::Studio));
            later.push(Later {
                message,
                features,
                is_here: case.is_here(message.id.chat()),
                is_owing: case.may_owe(&message.author, side),
                is_askers: message.author == case.first.author,
                is_reply: message.reply_to.as_ref().is_some_and(|parent| chain.contains(&parent)),
                shared: most(own.map(|own| features.topics.shared(&own.topics) as f32)),
                resembles: most(own.map(|own| features.resembles(own))),
            });
        }
        Ok(later)
    }
}

impl Sequel {
    fn of(case: &Case, opener: &Message, own: &MessageFeatures, later: &[Later]) -> Sequel {
        let mut by_owner = later.iter().filter(|one| one.is_here && one.is_owing).take(FEW);
        if by_owner.any(|one| language::is_foreign(&one.message.text, std::iter::empty())) {
            return Sequel::NotUnderstood;
        }
        let may_end = |one: &Later| {
            one.ends() * one.bearing() >= NEAR_END && one.features.topics.numbers_agree(&own.topics) >= 0.0
        };
        let is_answer = |one: &Later| one.is_here && !one.is_askers && one.chance(Kind::Commitment) < 0.5;
        let is_answered = case.first.is(Kind::Request) && asks_for_word(&opener.text) && later.iter().any(is_answer);
        if later.len() > FEW || is_answered || later.iter().any(may_end) { Sequel::Talk } else { Sequel::Silence }
    }
}

impl Later<'_> {
    fn chance(&self, kind: Kind) -> f32 {
        self.features.chances[kind as usize]
    }

    /// That it ends something, by its words alone.
    fn ends(&self) -> f32 {
        let kinds = [Kind::Delivery, Kind::Unblocked, Kind::Approval, Kind::Revision, Kind::Decision];
        most(kinds.map(|kind| self.chance(kind))).max(self.features.chances[CLOSES])
    }

    fn chases(&self) -> f32 {
        self.features.chances[REPEATS].max(self.chance(Kind::Blocker))
    }

    /// How much it is about the matter, from 0 to 1.
    fn bearing(&self) -> f32 {
        if self.is_reply { 1.0 } else { (self.resembles + 0.15 * self.shared).min(1.0) }
    }
}

/// Whether it has a question that a word can answer, as "are we on for Friday?" is and "can you send it?" is not.
fn asks_for_word(text: &str) -> bool {
    pattern!(
        QUESTION,
        r"(?i)(?:^|[,.!:?] )(?:is|are|was|were|do|does|did|has|have|should|shall|wh(?:at|ich|o|en|ere|y)|how)\b[^.!?]*\?"
    );
    QUESTION.is_match(text)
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
            .flag("reply is thanked", next.is_some_and(|next| has_any(&next.message.text, THANKS)));
    }
    features
        .value("messages here", here.len() as f32)
        .value("messages here by who owes", here.iter().filter(|one| one.is_owing).count() as f32)
        .value("messages by who owes", later.iter().filter(|one| one.is_owing).count() as f32)
        .value("messages here by who asked", here.iter().filter(|one| one.is_askers).count() as f32)
        .value("direct replies", here.iter().filter(|one| one.is_reply).count() as f32);
}

/// The later messages that come nearest to ending it.
fn near_closes(case: &Case, later: &[Later], features: &mut Features) {
    let is_when_due =
        |one: &Later| case.suspect.problem.due.is_some_and(|due| one.message.at.date_naive() >= add_days(due, -1));
    let groups: [&dyn Fn(&Later) -> bool; 5] =
        [&|_| true, &|one| one.is_owing, &|one| one.is_owing && one.is_here, &|one| one.is_askers, &|one| {
            one.is_owing && is_when_due(one)
        }];
    for is_in_group in groups {
        let group = || later.iter().filter(|one| is_in_group(one));
        features
            .value("likeliest end", most(group().map(Later::ends)))
            .value("nearest end", most(group().map(|one| one.ends() * one.bearing())))
            .value("nearest close", most(group().map(|one| one.features.chances[CLOSES] * one.bearing())))
            .value("all ends", group().map(|one| one.ends() * one.bearing().powi(3)).sum())
            .value("words in an end", most(group().map(|one| one.ends() * one.shared)));
    }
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
        .value("days since a chase", case.days_since(last_chase.map(|place| later[place].message.at.date_naive())))
        .value("nearest end since a chase", most(after_chase.iter().map(|one| one.ends() * one.bearing())));
}
