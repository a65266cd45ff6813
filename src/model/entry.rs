use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize};

use super::{Audience, Date, Id, Kind, Money, Revised, Time, words};

/// One line of a journal: what a message, or a person's hand, added to the record.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize)]
pub struct Entry {
    pub id: Id,
    pub at: Time,
    /// The chat's name today.
    pub chat: String,
    pub author: String,
    pub project: Option<String>,
    pub kinds: Vec<Kind>,
    pub item: Option<String>,
    /// Further items of the same project that it delivers, approves or sends back.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub more_items: Vec<String>,
    pub due: Option<Date>,
    pub to: Option<String>,
    pub closes: Vec<Id>,
    pub repeats: Option<Id>,
    pub text: String,
    pub url: Option<String>,
    pub by: By,
    pub sure: bool,
    /// Whether its item is a doubtful guess. It is filed under that item, but a review does not say so.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub item_unsure: bool,
    pub files: Vec<String>,
    /// Waits that this replies to without ending them.
    pub answers: Vec<Id>,
    pub amount: Option<Money>,
    /// The total of a PDF that came with it. It is only offered as an amount.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file_total: Option<Money>,
    /// One line by a language model.
    pub summary: Option<String>,
    /// The state that it puts its extras in. A person can also give one to an item, or to a thread that they close.
    pub state: Option<String>,
    /// A few words for the thing itself, such as "label artwork".
    pub title: Option<String>,
    /// Of the work that it shows, approves or sets a date for.
    pub stage: Option<WorkStage>,
    /// The extras that it is about, each by its first entry.
    pub extras: Vec<Id>,
    /// The extras that it turns down, where its state is for others.
    pub declines: Vec<Id>,
    /// The day on which what a person closed was really settled.
    pub on: Option<Date>,
    /// The type that a person gave to an item that the settings do not list.
    #[serde(skip)]
    pub item_type: Option<Box<str>>,
    pub revised: Option<Revised>,
    /// Whether a person has typed over `text`, so that it is no longer what its author said.
    #[serde(skip)]
    pub reworded: bool,
    /// Its chat's audience today.
    #[serde(skip)]
    pub audience: Audience,
}

/// An entry that is serialized with every field, where its JSON leaves some out.
#[derive(Clone, Serialize)]
pub struct WholeEntry(#[serde(serialize_with = "EveryField::serialize")] pub Arc<Entry>);

impl<'de> Deserialize<'de> for WholeEntry {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<WholeEntry, D::Error> {
        EveryField::deserialize(input).map(|entry| WholeEntry(Arc::new(entry)))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Entry")]
struct EveryField {
    id: Id,
    at: Time,
    chat: String,
    author: String,
    project: Option<String>,
    kinds: Vec<Kind>,
    item: Option<String>,
    more_items: Vec<String>,
    due: Option<Date>,
    to: Option<String>,
    closes: Vec<Id>,
    repeats: Option<Id>,
    text: String,
    url: Option<String>,
    by: By,
    sure: bool,
    item_unsure: bool,
    files: Vec<String>,
    answers: Vec<Id>,
    amount: Option<Money>,
    file_total: Option<Money>,
    summary: Option<String>,
    state: Option<String>,
    title: Option<String>,
    stage: Option<WorkStage>,
    extras: Vec<Id>,
    declines: Vec<Id>,
    on: Option<Date>,
    item_type: Option<Box<str>>,
    revised: Option<Revised>,
    reworded: bool,
    audience: Audience,
}

/// How finished a piece of work is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum WorkStage {
    Draft,
    Final,
}

impl WorkStage {
    pub fn named(name: &str) -> anyhow::Result<WorkStage> {
        name.parse().map_err(|_| anyhow::anyhow!("`{name}` is not a stage; the stages are draft and final"))
    }
}

/// Who labelled an entry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum By {
    Given,
    Tag,
    #[default]
    Builtin,
    Llm,
    Hand,
}

impl By {
    /// Whether a reader guessed the labels, and no person gave them.
    pub fn is_guess(self) -> bool {
        matches!(self, By::Builtin | By::Llm)
    }
}

impl Entry {
    pub fn is_draft(&self) -> bool {
        self.stage == Some(WorkStage::Draft)
    }

    pub fn day(&self) -> Date {
        self.at.date_naive()
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.kinds.contains(&kind)
    }

    pub fn opens(&self) -> bool {
        self.kinds.iter().any(|kind| kind.opens())
    }

    /// A remark is kept only for its words, such as "will look". Listings and counts leave remarks out.
    pub fn is_remark(&self) -> bool {
        self.kinds.is_empty() && self.closes.is_empty() && self.repeats.is_none() && !self.id.is_hand()
    }

    /// Its kinds, or the word for an entry that has none.
    pub fn labels(&self) -> Vec<&'static str> {
        match (self.closes.is_empty(), self.id.is_hand()) {
            _ if !self.kinds.is_empty() => self.kinds.iter().map(|kind| kind.name()).collect(),
            (false, true) => vec!["closed"],
            (false, false) => vec!["answer"],
            (true, true) => vec!["note"],
            (true, false) => vec!["remark"],
        }
    }

    pub fn label(&self) -> String {
        self.labels().join(", ")
    }

    /// Whether someone wrote it, or is waited on in it.
    pub fn involves(&self, person: &str) -> bool {
        self.author == person || self.to.as_deref() == Some(person)
    }

    /// Whether an item of its project is its own, or one of its further items.
    pub fn is_about(&self, item: &str) -> bool {
        self.item.iter().chain(&self.more_items).any(|named| named == item)
    }

    /// Whether both are about the same named item.
    pub fn shares_item(&self, other: &Entry) -> bool {
        self.item.is_some() && self.item == other.item && self.project == other.project
    }

    /// Whether it is surely about another item.
    pub fn has_other_item(&self, other: &Entry) -> bool {
        self.item.is_some() && !self.item_unsure && !self.shares_item(other)
    }

    /// A copy about each of its further items alone.
    pub fn on_more_items(&self) -> impl Iterator<Item = Entry> {
        self.more_items.iter().map(|item| Entry { item: Some(item.clone()), more_items: Vec::new(), ..self.clone() })
    }

    /// Whether its words or its files have a name in so many words.
    pub fn says(&self, name: &str) -> bool {
        words::has_any(&self.wording(), &[&words::split(name).join(" ")])
    }

    /// The one in its files' names, or else in its words.
    pub fn version(&self) -> Option<String> {
        self.files.iter().chain([&self.text]).find_map(|text| words::version(text))
    }

    /// The quotation and the names of its files.
    pub fn wording(&self) -> String {
        self.files.iter().fold(self.text.clone(), |all, file| all + " " + file)
    }
}
