use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantArray};

use super::{Date, Entry, Id, Kind, Money, Time};

/// Something that a person did to an earlier entry. It is a journal line of its own, so it outlives any rereading.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Correction {
    pub id: Id,
    pub at: Time,
    pub author: String,
    pub target: Id,
    pub act: Act,
    /// The name that its target's item had.
    pub item: Option<String>,
    /// The date that a move replaced.
    pub was: Option<Date>,
    /// The person's own words, if any.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Act {
    /// The entry was misread.
    Fix(Vec<Change>),
    /// The date was right and has since moved, so the old one stays in the history.
    Move(Date),
    /// It should not be an entry.
    Strike,
    /// Nobody is to chase it before this day.
    Snooze(Date),
    /// It is left out of this day's plan.
    Skip(Date),
    /// The client's copy of a review may show it, in the person's own words.
    Release,
    /// Its text is gone and must not come back.
    Forget,
    /// Its target is a line that was made by hand, and is taken back.
    Undo,
}

/// A field's value before and after a fix, as [`Field::get`] spells it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub field: Field,
    pub from: String,
    pub to: String,
}

/// A part of an entry that a person can fix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Field {
    Kinds,
    Project,
    Item,
    Also,
    Author,
    Time,
    Due,
    To,
    Closes,
    Repeats,
    Answers,
    Files,
    Text,
    Summary,
    Amount,
    State,
    Title,
    Stage,
    Extras,
    Declines,
    On,
    Sure,
    #[strum(serialize = "item-sure")]
    ItemSure,
}

impl Act {
    /// The label of its line.
    pub fn name(&self) -> &'static str {
        match self {
            Act::Fix(_) => "fixed",
            Act::Move(_) => "moved",
            Act::Strike => "struck",
            Act::Snooze(_) => "snoozed",
            Act::Skip(_) => "unplanned",
            Act::Release => "released",
            Act::Forget => "forgotten",
            Act::Undo => "undone",
        }
    }
}

impl Field {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The value as text: empty when absent, one line for each member of a list.
    pub fn get(self, entry: &Entry) -> String {
        fn all<T: ToString>(values: impl IntoIterator<Item = T>) -> String {
            values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join("\n")
        }
        match self {
            Field::Kinds => Kind::join(&entry.kinds),
            Field::Project => all(&entry.project),
            Field::Item => all(&entry.item),
            Field::Also => all(&entry.more_items),
            Field::Author => entry.author.clone(),
            Field::Time => entry.at.to_rfc3339(),
            Field::Due => all(entry.due),
            Field::To => all(&entry.to),
            Field::Closes => all(&entry.closes),
            Field::Repeats => all(&entry.repeats),
            Field::Answers => all(&entry.answers),
            Field::Files => all(&entry.files),
            Field::Text => entry.text.clone(),
            Field::Summary => all(&entry.summary),
            Field::Amount => all(&entry.amount),
            Field::State => all(&entry.state),
            Field::Title => all(&entry.title),
            Field::Stage => all(entry.stage),
            Field::Extras => all(&entry.extras),
            Field::Declines => all(&entry.declines),
            Field::On => all(entry.on),
            Field::Sure => if entry.sure { "yes" } else { "no" }.to_owned(),
            Field::ItemSure => if entry.item_unsure { "no" } else { "yes" }.to_owned(),
        }
    }

    /// The reverse of [`Field::get`].
    pub fn set(self, entry: &mut Entry, value: &str) {
        let some = (!value.is_empty()).then(|| value.to_owned());
        let ids = || value.lines().filter_map(Id::parse).collect();
        match self {
            Field::Kinds => entry.kinds = Kind::list(value).unwrap_or_default(),
            Field::Project => entry.project = some,
            Field::Item => entry.item = some,
            Field::Also => entry.more_items = value.lines().map(str::to_owned).collect(),
            Field::Author => entry.author = value.to_owned(),
            Field::Time => {
                let offset = *entry.at.offset();
                entry.at = Time::parse_from_rfc3339(value).map_or(entry.at, |at| at.with_timezone(&offset));
            }
            Field::Due => entry.due = value.parse().ok(),
            Field::To => entry.to = some,
            Field::Closes => entry.closes = ids(),
            Field::Repeats => entry.repeats = Id::parse(value),
            Field::Answers => entry.answers = ids(),
            Field::Files => entry.files = value.lines().map(str::to_owned).collect(),
            Field::Text => entry.text = value.to_owned(),
            Field::Summary => entry.summary = some,
            Field::Amount => entry.amount = Money::parse(value),
            Field::State => entry.state = some,
            Field::Title => entry.title = some,
            Field::Stage => entry.stage = value.parse().ok(),
            Field::Extras => entry.extras = ids(),
            Field::Declines => entry.declines = ids(),
            Field::On => entry.on = value.parse().ok(),
            Field::Sure => entry.sure = value == "yes",
            Field::ItemSure => entry.item_unsure = value != "yes",
        }
    }
}

impl Change {
    /// What turns `old` into `new`. An entry that a person has fixed is no longer a guess, and keeps the kinds that
    /// they saw: a guess is recorded with its kinds, so that a later reader cannot drop or relabel it.
    pub fn between(old: &Entry, new: &Entry) -> Vec<Change> {
        if old == new {
            return Vec::new();
        }
        let new = Entry { sure: true, item_unsure: new.item_unsure && new.item == old.item, ..new.clone() };
        let changes = Field::VARIANTS.iter().map(|&field| Change { field, from: field.get(old), to: field.get(&new) });
        changes.filter(|c| c.from != c.to || (c.field == Field::Kinds && !old.sure)).collect()
    }
}

impl Correction {
    pub fn day(&self) -> Date {
        self.at.date_naive()
    }

    pub fn changes(&self) -> &[Change] {
        match &self.act {
            Act::Fix(changes) => changes,
            _ => &[],
        }
    }

    pub fn apply(&self, entry: &mut Entry) {
        self.changes().iter().for_each(|change| change.field.set(entry, &change.to));
    }

    pub fn revert(&self, entry: &mut Entry) {
        self.changes().iter().for_each(|change| change.field.set(entry, &change.from));
    }

    pub fn removes(&self) -> bool {
        matches!(self.act, Act::Strike | Act::Forget | Act::Undo)
    }
}
