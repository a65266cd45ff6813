//! Which item, and so which project, a message is about.

use std::{cmp::Reverse, sync::Arc};

use anyhow::Result;
use foldhash::HashMap;

use super::{
    context::{Context, Said},
    encoded::Encoded,
    entry_features::EntryFeatures,
    features::{Features, damped},
    keys::Key,
    name::{MarkSort, Mention},
    names::ItemName,
    open::{Link, Open},
    scorer::{best, most},
    topics::{Chosen, Telling},
};
use crate::{config::ItemType, model::Kind};

/// How many items are weighed, where a studio has more.
const OPTIONS: usize = 24;
/// With a lower chance than this at first sight, an item gets no second look.
const UNLIKELY: f32 = 0.001;
/// How many of an item's latest entries a message is compared with.
const COMPARED: usize = 8;
/// As the topics were trained, in `training/tuning.py`.
const SHARPNESS: f32 = 10.0;
/// For how many minutes a chat that mixes projects stays on the one that was last named.
const ON_TOPIC: i64 = 15;

/// The chance that a message is about each item.
pub struct ItemChances<'a>(Vec<(&'a ItemName, f32)>);

impl<'a> ItemChances<'a> {
    pub fn best(&self, least: f32) -> Option<&'a ItemName> {
        best(self.0.iter().copied(), least)
    }

    pub fn sum(&self, counts: impl Fn(&ItemName) -> bool) -> f32 {
        self.0.iter().filter(|(item, _)| counts(item)).map(|(_, chance)| chance).sum()
    }
}

/// The items that a message may be about, each with its features.
pub struct Candidates<'c, 'a> {
    context: &'c Context<'a>,
    all: Vec<(&'a ItemName, Features)>,
}

struct Candidate<'a> {
    item: &'a ItemName,
    /// Latest first.
    entries: Vec<Earlier<'a>>,
    /// The message's topics that its name has, and that its entries have.
    in_name: Chosen,
    in_entries: Chosen,
}

struct Earlier<'a> {
    prior: &'a EntryFeatures,
    /// How many entries about any candidate have come since: at all, in this chat, and by this author. Only where it
    /// is such an entry itself.
    places: [Option<usize>; 3],
    /// The reader's guesses breed more of the same, so entries that named the item are also counted apart.
    is_named: bool,
}

impl<'c, 'a> Candidates<'c, 'a> {
    pub fn new(context: &'c Context<'a>, encoded: &dyn Fn(&ItemName) -> Result<Option<Arc<Encoded>>>) -> Result<Self> {
        let all = candidates(context);
        let in_names = Telling::new(all.iter().map(|one| one.in_name));
        let in_entries = Telling::new(all.iter().map(|one| one.in_entries));
        let is_ours = |one: &&Candidate| context.project.is_none_or(|project| project == one.item.project);
        let is_any_marked = all.iter().filter(is_ours).any(|one| context.message_features().named.marks(one.item));
        let describe = |candidate: &Candidate<'a>| {
            let mut features = Features::default();
            features
                .value("words of its name", in_names.worth(candidate.in_name))
                .value("words of its entries", in_entries.worth(candidate.in_entries));
            candidate.naming(context, &mut features);
            candidate.nature(context, is_any_marked, &mut features);
            candidate.conversation(context, &mut features);
            candidate.history(context, &mut features);
            candidate.likeness(context, &mut features);
            candidate.topic(context, encoded(candidate.item)?.as_deref(), &mut features);
            Ok((candidate.item, features))
        };
        Ok(Candidates { context, all: all.iter().map(describe).collect::<Result<_>>()? })
    }

    pub fn at_first_sight(&self) -> Result<ItemChances<'a>> {
        let mut question = self.context.question("item at first sight");
        question.options.extend(self.all.iter().map(|(item, features)| (item.id.as_str(), features.copy())));
        Ok(ItemChances(self.all.iter().map(|(item, _)| *item).zip(question.shares()?).collect()))
    }

    pub fn weigh(self, first: &ItemChances, links: &[Link]) -> Result<ItemChances<'a>> {
        let (mut question, mut items) = (self.context.question("item"), Vec::new());
        for ((item, mut features), (_, chance)) in self.all.into_iter().zip(&first.0) {
            let own = links.iter().filter(|link| link.open.item == Some(item.key));
            let linked = most(own.map(|link| link.closes.max(link.repeats)));
            if chance.max(linked / 10.0) >= UNLIKELY {
                features.value("linked to its thread", linked);
                question.options.push((&item.id, features));
                items.push(item);
            }
        }
        Ok(ItemChances(items.into_iter().zip(question.shares()?).collect()))
    }
}

/// The project that the conversation shows, for a message without an item.
pub fn project<'a>(context: &Context<'a>, items: &ItemChances<'a>) -> Option<&'a str> {
    let named = |said: &Said| context.names.project_in(&said.message_features.named);
    let of = |said: &Said<'a>| said.entry.and_then(|prior| prior.entry.project.as_deref()).or(named(said));
    let share = |one: &'a ItemName| (one.project.as_str(), items.sum(|item| item.project_key == one.project_key));
    let is_fresh = |said: &&Said| context.since(said.minute) <= ON_TOPIC;
    named(&context.said)
        .or_else(|| best(items.0.iter().map(|(item, _)| share(item)), 0.4))
        .or_else(|| of(context.parent.as_ref()?))
        .or_else(|| context.conversation().take(3).take_while(is_fresh).find_map(of))
}

fn candidates<'a>(context: &Context<'a>) -> Vec<Candidate<'a>> {
    let topics = &context.message_features().topics;
    let candidate = |item: &'a ItemName| Candidate {
        item,
        entries: Vec::new(),
        in_name: topics.among(&item.name.words),
        in_entries: 0,
    };
    let mut all: Vec<Candidate> = likeliest(context).into_iter().map(candidate).collect();
    let mut counts = [0; 3];
    for prior in context.recent.iter().filter(|prior| prior.item.is_some()) {
        let Some(one) = all.iter_mut().find(|one| prior.item == Some(one.item.key)) else { continue };
        let is_seen = [true, context.is_here(prior), context.is_own(prior)];
        let places = std::array::from_fn(|view| is_seen[view].then_some(counts[view]));
        (0..counts.len()).for_each(|view| counts[view] += usize::from(is_seen[view]));
        one.entries.push(Earlier { prior, places, is_named: prior.message_features.named.marks(one.item) });
        one.in_entries |= topics.among(prior.message_features.topics.words());
    }
    all
}

/// Of too many items: those that are named, then those that were last worked on, then those of the same projects.
fn likeliest<'a>(context: &Context<'a>) -> Vec<&'a ItemName> {
    let by_project = context.names.items.chunk_by(|a, b| a.project_key == b.project_key);
    let mut items: Vec<_> = by_project.filter(|items| is_in_question(items, context)).flatten().collect();
    if items.len() > OPTIONS {
        let keys = context.recent.iter().rev().zip(1..).flat_map(|(prior, at)| [(prior.item, at), (prior.project, at)]);
        let latest: HashMap<Option<Key>, usize> = keys.collect();
        let talk: Vec<usize> =
            context.conversation().flat_map(|said| said.message_features.named.items.iter().copied()).collect();
        items.sort_by_cached_key(|item| {
            let is_own = context.message_features().named.has(item)
                || item.name.code_in(&context.message_features().phrases) > 0.0;
            let [last, project] = [item.key, item.project_key].map(|key| latest.get(&Some(key)));
            Reverse((is_own, project.is_some() && talk.contains(&item.at), last, project))
        });
        items.truncate(OPTIONS);
    }
    items
}

/// Of one project's items. A job that ended long ago comes up in another chat only by its name or an item's full one.
fn is_in_question(items: &[ItemName], context: &Context) -> bool {
    let (project, own) = (&items[0].project, context.message_features());
    let is_dormant = || context.ledger.is_dormant_beside(context.said.message.id.chat(), project, context.day);
    let is_named = || {
        let is_full = |mention: Mention| mention.pieces > 1 && !mention.is_loose && !mention.is_vague;
        let has_name = |item: &ItemName| own.named.has(item) && item.name.find(&own.phrases).is_some_and(is_full);
        own.named.projects.iter().any(|&at| context.names.projects[at].0 == *project) || items.iter().any(has_name)
    };
    context.reach.has(Some(items[0].project_key)) && (context.project == Some(project) || !is_dormant() || is_named())
}

impl Candidate<'_> {
    fn naming(&self, context: &Context, features: &mut Features) {
        let (name, own) = (&self.item.name, context.message_features());
        for text in [&own.phrases, &own.file_phrases] {
            let mention = name.find(text);
            let marks = self.item.marks.iter().filter_map(|mark| Some((mark.sort, text.find(mark.key)?)));
            let marks: Vec<(MarkSort, usize)> = marks.collect();
            let sorts = [MarkSort::Word, MarkSort::Number, MarkSort::Pair];
            features
                .flag("named", mention.is_some_and(|mention| !mention.is_loose && !mention.is_vague))
                .flag("loosely named", mention.is_some_and(|mention| mention.is_loose))
                .flag("vaguely named", mention.is_some_and(|mention| mention.is_vague))
                .flags("marked", sorts.map(|sort| marks.iter().any(|mark| mark.0 == sort)))
                .place("place of the mark", marks.iter().map(|(_, at)| at / 4).min())
                .flag("echoed", name.is_echoed_in(text))
                .count("length of the name", mention.map_or(0, |mention| mention.pieces))
                .place("place of the name", mention.map(|mention| mention.at / 4))
                .value("share of the name", name.share_in(text))
                .value("code", name.code_in(text));
        }
    }

    fn nature(&self, context: &Context, is_any_marked: bool, features: &mut Features) {
        let (item, own) = (self.item, context.message_features());
        let (named, is_marked) = (context.names.project_in(&own.named), own.named.marks(item));
        let is_its = |project: Option<&str>| [true, false].map(|is| project.map(|p| p == item.project) == Some(is));
        let is_like = |said: &Said| said.message_features.gist.likeness(&item.gist);
        features
            .flags("chat's project", is_its(context.project))
            .flags("named project", is_its(named))
            .flag("marked at all", is_marked)
            .flag("marked for the first time", is_marked && self.entries.iter().all(|one| !one.is_named))
            .flag("only others are marked", !is_marked && is_any_marked)
            .flags("signs of its type", own.types.of(item.r#type))
            .flags("type", [ItemType::Video, ItemType::Model, ItemType::Image].map(|one| one == item.r#type))
            .place("place in the list", Some(item.place))
            .value("like its name", is_like(&context.said))
            .value("previous is like its name", context.previous().map_or(0.0, is_like));
    }

    fn conversation(&self, context: &Context, features: &mut Features) {
        let is_subject = |said: &Said| said.entry.is_some_and(|prior| prior.item == Some(self.item.key));
        let is_named = |said: &Said| said.message_features.named.marks(self.item);
        for said in [context.parent.as_ref(), context.previous()] {
            features
                .flag("subject before", said.is_some_and(is_subject))
                .flag("named before", said.is_some_and(is_named))
                .value(
                    "partly named before",
                    said.map_or(0.0, |said| self.item.name.share_in(&said.message_features.phrases)),
                );
        }
        let last_named = context.earlier.iter().position(is_named);
        features
            .place("subject in the conversation", context.conversation().position(is_subject))
            .place("named in the chat", last_named)
            .recency("named in the chat", last_named.map(|at| context.since(context.earlier[at].minute)));
    }

    fn history(&self, context: &Context, features: &mut Features) {
        for view in 0..3 {
            let seen = self.entries.iter().filter(|one| one.places[view].is_some());
            let (last, named) = (seen.clone().next(), seen.clone().filter(|one| one.is_named));
            let ago = |one: &Earlier| context.since(one.prior.minute);
            let batch = [Kind::Delivery, Kind::Revision, Kind::Approval];
            features
                .place("last entry", last.and_then(|one| one.places[view]))
                .recency("last entry", last.map(ago))
                .flags("last entry's kind", batch.map(|kind| last.is_some_and(|one| one.prior.is(kind))))
                .flag("last entry is own", last.is_some_and(|one| context.is_own(one.prior)))
                .count("of the last ten", seen.take_while(|one| one.places[view] < Some(10)).count())
                .recency("last named", named.clone().next().map(ago))
                .count("times named", named.count());
        }
    }

    /// How near the message, and the talk around it, lie to the item's name and to its entries.
    fn topic(&self, context: &Context, name: Option<&Encoded>, features: &mut Features) {
        let own = context.message_features();
        let near_name = |said: &Said| said.message_features.shares_topic(name);
        let (mut nearest, mut nearest_named, mut by_way_of, mut odds) = (0.0, 0.0, 0.0, 0.0);
        for one in self.entries.iter().take(if name.is_some() { 3 * COMPARED } else { 0 }) {
            let theirs = &one.prior.message_features;
            let near = own.shares_topic(theirs.encoded.as_ref());
            nearest = near.max(nearest);
            nearest_named = if one.is_named { near.max(nearest_named) } else { nearest_named };
            by_way_of = near.min(theirs.shares_topic(name)).max(by_way_of);
            odds += (SHARPNESS * (near - 0.5)).exp();
        }
        let authors = context.conversation().find(|said| said.author == context.said.author);
        let last = self.entries.first().and_then(|one| one.prior.message_features.encoded.as_ref());
        features
            .value("near its name", own.shares_topic(name))
            .values(
                "before is near its name",
                [context.parent.as_ref(), context.previous(), authors].map(|said| said.map_or(0.0, near_name)),
            )
            .value("the talk is near its name", most(context.conversation().take(5).map(near_name)))
            .value("near its last entry", own.shares_topic(last))
            .value("near an entry", nearest)
            .value("near one that named it", nearest_named)
            .value("near one that is near its name", by_way_of)
            .value("near its entries", damped(odds));
    }

    fn likeness(&self, context: &Context, features: &mut Features) {
        let own = context.message_features();
        let compared = &self.entries[..self.entries.len().min(COMPARED)];
        let open: Vec<&Open> = context.open.iter().filter(|open| open.item == Some(self.item.key)).collect();
        let alike: Vec<f32> = compared.iter().map(|one| own.resembles(&one.prior.message_features)).collect();
        let named = self.entries.iter().enumerate().filter(|(_, one)| one.is_named).take(COMPARED / 2);
        let like_named =
            named.map(|(at, one)| alike.get(at).copied().unwrap_or_else(|| own.resembles(&one.prior.message_features)));
        let files = compared.iter().map(|one| own.file_topics.shared(&one.prior.message_features.file_topics) as f32);
        features
            .count("entries", self.entries.len())
            .flag("new", self.entries.is_empty())
            .value("follows an entry", most(compared.iter().map(|one| own.fit(&one.prior.message_features).closes)))
            .value("resembles an entry", most(alike.iter().copied()))
            .value("resembles its entries", alike.iter().sum::<f32>() / (alike.len() + 1) as f32)
            .value("resembles one that named it", most(like_named))
            .value("resembles a thread", most(open.iter().map(|open| own.resembles(&open.first().message_features))))
            .value("files alike", damped(most(files)))
            .value("follows a thread", most(open.iter().map(|open| own.fit(&open.first().message_features).closes)))
            .flag("owed by the author", open.iter().any(|open| open.owner == Some(context.said.author)))
            .flag("due today", open.iter().any(|open| open.thread.due == Some(context.day)))
            .flag("due on its date", context.due.is_some() && open.iter().any(|open| open.thread.due == context.due))
            .flag("blocked", open.iter().any(|open| open.is(Kind::Blocker)));
    }
}
