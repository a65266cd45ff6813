//! Which item, and so which project, a message is about.

use anyhow::Result;

use super::{
    context::{Context, Noted, Open, Said},
    links::Link,
    names::{ItemName, MarkSort},
    phrases::Phrases,
    scorer::{Features, best, most},
    topics::Telling,
};
use crate::{
    config::ItemType,
    model::{Entry, Kind, words},
};

/// How many items are weighed, where a studio has more.
const OPTIONS: usize = 32;
/// How many of an item's latest entries a message is compared with.
const COMPARED: usize = 12;
/// For how many minutes a chat that mixes projects stays on the one that was last named.
const ON_TOPIC: i64 = 15;

/// The chance that a message is about each item.
pub struct ItemChances<'a>(Vec<(&'a ItemName, f32)>);

impl<'a> ItemChances<'a> {
    pub fn best(&self, least: f32) -> Option<&'a ItemName> {
        best(self.0.iter().copied(), least)
    }

    pub fn of(&self, project: Option<&str>, id: Option<&str>) -> f32 {
        self.sum(|item| item.is(project, id))
    }

    pub fn sum(&self, counts: impl Fn(&ItemName) -> bool) -> f32 {
        self.0.iter().filter(|(item, _)| counts(item)).map(|(_, chance)| chance).sum()
    }
}

impl ItemName {
    pub fn is(&self, project: Option<&str>, id: Option<&str>) -> bool {
        id == Some(&self.id) && project == Some(&self.project)
    }

    pub fn is_subject_of(&self, entry: &Entry) -> bool {
        self.is(entry.project.as_deref(), entry.item.as_deref())
    }
}

/// The items that a message may be about, each with its features.
pub struct Candidates<'c, 'a> {
    context: &'c Context<'a>,
    all: Vec<(&'a ItemName, Features)>,
}

struct Candidate<'c, 'a> {
    item: &'a ItemName,
    /// Latest first.
    entries: Vec<&'c Noted<'a>>,
}

impl<'c, 'a> Candidates<'c, 'a> {
    pub fn new(context: &'c Context<'a>) -> Self {
        let (all, topics) = (candidates(context), &context.sense.topics);
        let in_names = Telling::new(topics, |word| all.iter().filter(|one| one.item.name.has_word(word)).count());
        let in_entries = Telling::new(topics, |word| all.iter().filter(|one| one.has_used(word)).count());
        let is_ours = |one: &&Candidate| context.project.is_none_or(|project| project == one.item.project);
        let is_any_marked = all.iter().filter(is_ours).any(|one| one.item.is_marked_in(&context.sense));
        let describe = |candidate: &Candidate<'_, 'a>| {
            let mut features = Features::default();
            features
                .value("words of its name", in_names.worth(|word| candidate.item.name.has_word(word)))
                .value("words of its entries", in_entries.worth(|word| candidate.has_used(word)));
            candidate.naming(context, is_any_marked, &mut features);
            candidate.conversation(context, &mut features);
            candidate.history(context, &mut features);
            candidate.likeness(context, &mut features);
            (candidate.item, features)
        };
        Candidates { context, all: all.iter().map(describe).collect() }
    }

    pub fn weigh(&self, links: Option<&[Link]>) -> Result<ItemChances<'a>> {
        let mut question = self.context.question(if links.is_some() { "item" } else { "item at first sight" });
        for (item, features) in &self.all {
            let mut features = features.clone();
            if let Some(links) = links {
                let own = links.iter().filter(|link| item.is(link.thread.project(), link.thread.item()));
                features.value("linked to its thread", most(own.map(|link| link.closes.max(link.repeats))));
            }
            question.options.push((&item.id, features));
        }
        Ok(ItemChances(self.all.iter().map(|(item, _)| *item).zip(question.shares()?).collect()))
    }
}

/// The project that the conversation shows, for a message without an item.
pub fn project<'a>(context: &Context<'a>, items: &ItemChances) -> Option<&'a str> {
    let names = context.names;
    let of = |said: &Said<'a>| said.entry.and_then(|entry| entry.project.as_deref()).or(names.project_in(&said.sense));
    let by_items = names.projects.iter().map(|(id, _)| (id.as_str(), items.sum(|item| item.project == *id)));
    let is_fresh = |said: &&Said| (context.message.at - said.message.at).num_minutes() <= ON_TOPIC;
    (names.project_in(&context.sense))
        .or_else(|| best(by_items, 0.4))
        .or_else(|| of(context.parent.as_ref()?))
        .or_else(|| context.conversation().take(3).take_while(is_fresh).find_map(of))
}

fn candidates<'c, 'a>(context: &'c Context<'a>) -> Vec<Candidate<'c, 'a>> {
    let items = context.names.items.iter().filter(|item| context.reaches(Some(&item.project)));
    let entries = |item: &ItemName| context.recent.iter().filter(|noted| item.is_subject_of(noted.entry)).collect();
    let mut all: Vec<Candidate> = items.map(|item| Candidate { item, entries: entries(item) }).collect();
    if all.len() > OPTIONS {
        all.sort_by_cached_key(|Candidate { item, entries }| {
            let is_named = |said: &Said| item.name.is_in(&said.sense);
            let is_coded = item.name.code_in(&context.sense.phrases) > 0.0;
            let is_about = item.name.is_in(&context.sense) || is_coded || context.conversation().any(is_named);
            std::cmp::Reverse((is_about, entries.first().map(|noted| noted.entry.at)))
        });
        all.truncate(OPTIONS);
    }
    all
}

impl Candidate<'_, '_> {
    fn has_used(&self, word: u64) -> bool {
        self.entries.iter().any(|noted| noted.sense.topics.has(word))
    }

    fn named(&self) -> impl Iterator<Item = &&Noted<'_>> {
        self.entries.iter().filter(|noted| self.item.is_marked_in(&noted.sense))
    }

    fn has(&self, open: &Open) -> bool {
        self.item.is(open.thread.project(), open.thread.item())
    }

    fn naming(&self, context: &Context, is_any_marked: bool, features: &mut Features) {
        let (name, sense) = (&self.item.name, &context.sense);
        for text in [&sense.phrases, &sense.file_phrases] {
            let mention = name.find(text);
            let marks = || self.item.marks.iter().filter(|mark| text.has(mark.key));
            features
                .flag("named", mention.is_some_and(|mention| !mention.is_loose && !mention.is_vague))
                .flag("loosely named", mention.is_some_and(|mention| mention.is_loose))
                .flag("vaguely named", mention.is_some_and(|mention| mention.is_vague))
                .flags(
                    "marked",
                    [MarkSort::Word, MarkSort::Number, MarkSort::Pair].map(|sort| marks().any(|m| m.sort == sort)),
                )
                .place("place of the mark", marks().filter_map(|mark| text.find(mark.key)).min().map(|at| at / 4))
                .flag("echoed", name.is_echoed_in(text))
                .count("length of the name", mention.map_or(0, |mention| mention.pieces))
                .place("place of the name", mention.map(|mention| mention.at / 4))
                .value("share of the name", name.share_in(text))
                .value("code", name.code_in(text));
        }
        let (named, is_marked) = (context.names.project_in(sense), self.item.is_marked_in(sense));
        features
            .flags(
                "chat's project",
                [true, false].map(|is| context.project.map(|p| p == self.item.project) == Some(is)),
            )
            .flags("named project", [true, false].map(|is| named.map(|p| p == self.item.project) == Some(is)))
            .flag("marked at all", is_marked)
            .flag("marked for the first time", is_marked && self.named().next().is_none())
            .flag("only others are marked", !is_marked && is_any_marked)
            .flag("file of its type", is_of_type(&sense.file_phrases, self.item.r#type))
            .flags("words of its type", [&sense.phrases, &sense.file_phrases].map(|text| suits(text, self.item.r#type)))
            .flags("type", [ItemType::Video, ItemType::Model, ItemType::Image].map(|one| one == self.item.r#type))
            .value("like its name", sense.gist.likeness(&self.item.gist))
            .value(
                "previous is like its name",
                context.previous().map_or(0.0, |said| said.sense.gist.likeness(&self.item.gist)),
            );
    }

    fn conversation(&self, context: &Context, features: &mut Features) {
        let is_subject = |said: &Said| said.entry.is_some_and(|entry| self.item.is_subject_of(entry));
        let is_named = |said: &Said| self.item.is_marked_in(&said.sense);
        for said in [context.parent.as_ref(), context.previous()] {
            features
                .flag("subject before", said.is_some_and(is_subject))
                .flag("named before", said.is_some_and(is_named))
                .value("partly named before", said.map_or(0.0, |said| self.item.name.share_in(&said.sense.phrases)));
        }
        let last_named = context.earlier.iter().position(is_named);
        features
            .place("subject in the conversation", context.conversation().position(is_subject))
            .place("named in the chat", last_named)
            .recency("named in the chat", last_named.map(|at| context.earlier[at].message.at), context.message.at);
    }

    fn history(&self, context: &Context, features: &mut Features) {
        let now = context.message.at;
        let views: [&dyn Fn(&Entry) -> bool; 3] = [&|_| true, &|e| context.is_here(&e.id), &|e| context.is_own(e)];
        // The reader's guesses breed more of the same, so entries that named the item are also counted apart.
        let named: Vec<&Entry> = self.named().map(|noted| noted.entry).collect();
        for is_seen in views {
            let seen = || context.recent.iter().map(|noted| noted.entry).filter(|e| e.item.is_some() && is_seen(e));
            let last = seen().find(|entry| self.item.is_subject_of(entry));
            features
                .place("last entry", seen().position(|entry| self.item.is_subject_of(entry)))
                .recency("last entry", last.map(|entry| entry.at), now)
                .flag("last entry is a delivery", last.is_some_and(|entry| entry.is(Kind::Delivery)))
                .flag("last entry is a revision", last.is_some_and(|entry| entry.is(Kind::Revision)))
                .flag("last entry is an approval", last.is_some_and(|entry| entry.is(Kind::Approval)))
                .flag("last entry is own", last.is_some_and(|entry| context.is_own(entry)))
                .count("of the last ten", seen().take(10).filter(|entry| self.item.is_subject_of(entry)).count())
                .recency("last named", named.iter().find(|entry| is_seen(entry)).map(|entry| entry.at), now)
                .count("times named", named.iter().filter(|entry| is_seen(entry)).count());
        }
    }

    fn likeness(&self, context: &Context, features: &mut Features) {
        let (now, sense) = (context.message.at, &context.sense);
        let compared = || self.entries.iter().take(COMPARED).map(|noted| &noted.sense);
        let open = || context.open.iter().filter(|open| self.has(open));
        let alike: Vec<f32> = compared().map(|other| sense.resembles(other)).collect();
        let is_owed = |open: &&Open| open.thread.owner() == Some(&context.message.author);
        features
            .count("entries", self.entries.len())
            .flag("new", self.entries.is_empty())
            .value("follows an entry", most(compared().map(|other| sense.follows(other))))
            .value("resembles an entry", most(alike.iter().copied()))
            .value("resembles its entries", alike.iter().sum::<f32>() / (alike.len() + 1) as f32)
            .value(
                "resembles one that named it",
                most(self.named().take(COMPARED).map(|noted| sense.resembles(&noted.sense))),
            )
            .value("resembles a thread", most(open().map(|open| sense.resembles(&open.first))))
            .value(
                "files alike",
                most(compared().map(|other| sense.file_topics.shared(&other.file_topics) as f32)).ln_1p(),
            )
            .value("follows a thread", most(open().map(|open| sense.follows(&open.first))))
            .flag("owed by the author", open().any(|open| is_owed(&open)))
            .flag("due today", open().any(|open| open.thread.due == Some(now.date_naive())))
            .flag("due on its date", context.due.is_some() && open().any(|open| open.thread.due == context.due))
            .flag("blocked", open().any(|open| open.thread.is(Kind::Blocker)));
    }
}

fn is_of_type(files: &Phrases, r#type: ItemType) -> bool {
    let endings: &[&str] = match r#type {
        ItemType::Video => &["mov", "mp", "mxf", "gif"],
        ItemType::Model => &["fbx", "obj", "glb", "usd", "abc", "blend", "step", "ma", "mb"],
        ItemType::Image => &["png", "jpg", "jpeg", "tif", "psd", "ai", "svg", "exr"],
        ItemType::Document => &["pdf", "docx", "xlsx", "pptx", "txt", "md"],
        ItemType::Other => &[],
    };
    files.pieces.iter().any(|piece| endings.contains(&piece.text.as_str()))
}

fn suits(text: &Phrases, r#type: ItemType) -> bool {
    let stems: &[&str] = match r#type {
        ItemType::Video => &["shot", "cut", "edit", "comp", "anim", "animation", "grad", "mix", "film", "playblast"],
        ItemType::Model => &["model", "turntabl", "rig", "mesh", "sculpt", "textur", "lookdev", "cad", "poly", "groom"],
        ItemType::Image => &["still", "fram", "sketch", "concept", "art", "retouch", "design", "illustration"],
        ItemType::Document => &["script", "draft", "copy", "pag", "deck", "board", "doc", "word"],
        ItemType::Other => &[],
    };
    text.pieces.iter().any(|piece| stems.contains(&words::stem(&piece.text)))
}
