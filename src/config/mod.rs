//! The settings in `daybook.yaml`. docs/configuration.md describes each key.

mod away;
mod load;
mod output;
mod places;
mod price;
mod reach;
mod reader;
mod source;

pub use away::Away;
pub use load::{FILE, FORMAT, one_or_list, or_empty};
pub use output::{ALL_OUTPUTS, Output, OutputType};
pub use price::Price;
pub use reach::{Reach, Unaccepted, named_paths};
pub use reader::{LimitField, Preset, ReaderSettings, ReaderType};
pub use source::{SourceSettings, SourceType};

use std::{collections::BTreeMap, num::NonZeroU32};

use chrono::{Datelike, NaiveTime, Weekday};
use serde::Deserialize;

use crate::{
    clock::Zone,
    model::{Audience, Date, Side, Time, add_days, words},
};
use places::Places;

/// When the plan is made, on days that daybook writes afterwards.
pub const MORNING: NaiveTime = NaiveTime::from_hms_opt(8, 30, 0).unwrap();
/// The end of the working day: a chat that was read this far shows whether that day's deadline was met.
pub const EVENING: NaiveTime = NaiveTime::from_hms_opt(18, 0, 0).unwrap();

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub format: u32,
    pub studio: Option<String>,
    timezone: Option<String>,
    /// The code of the language that daybook writes in.
    pub language: String,
    pub owner: Option<String>,
    workdays: Vec<Weekday>,
    #[serde(deserialize_with = "away::one_or_many")]
    holidays: Vec<Away>,
    pub dates: Option<DateOrder>,
    pub approaching_days: u32,
    pub silence_days: u32,
    pub lapse_days: u32,
    pub quiet_days: u32,
    slack_workspace: Option<String>,
    /// The git remote that passes pull from and push to.
    pub remote: Option<String>,
    /// A folder with the model for searching by meaning.
    pub search_model: Option<String>,
    /// In the demo's vault, the moment at which its clock stands.
    pub demo_at: Option<Time>,
    #[serde(deserialize_with = "load::or_empty")]
    pub people: Vec<Person>,
    #[serde(deserialize_with = "load::or_empty")]
    pub projects: Vec<Project>,
    #[serde(deserialize_with = "load::or_empty")]
    pub chats: Vec<Chat>,
    #[serde(deserialize_with = "load::or_empty")]
    pub reader: ReaderSettings,
    #[serde(deserialize_with = "load::or_empty")]
    pub sources: Vec<SourceSettings>,
    #[serde(deserialize_with = "load::or_empty")]
    pub outputs: Vec<Output>,
    /// By model.
    #[serde(deserialize_with = "load::or_empty")]
    pub prices: BTreeMap<String, Price>,
    /// How often the sources are read between passes.
    pub poll_seconds: NonZeroU32,
    pub ping_url_env: Option<String>,
    pub ping_url_file: Option<String>,
    /// What the file has and these settings do not.
    #[serde(skip)]
    pub unaccepted: Vec<Unaccepted>,
    #[serde(skip)]
    pub zone: Zone,
    #[serde(skip)]
    person_places: Places,
    #[serde(skip)]
    project_places: Places,
}

impl Default for Config {
    fn default() -> Config {
        Config {
            format: FORMAT,
            studio: None,
            timezone: None,
            language: "en".to_owned(),
            owner: None,
            workdays: vec![Weekday::Mon, Weekday::Tue, Weekday::Wed, Weekday::Thu, Weekday::Fri],
            holidays: Vec::new(),
            dates: None,
            approaching_days: 3,
            silence_days: 3,
            lapse_days: 30,
            quiet_days: 7,
            slack_workspace: None,
            remote: None,
            search_model: None,
            demo_at: None,
            people: Vec::new(),
            projects: Vec::new(),
            chats: Vec::new(),
            reader: ReaderSettings::default(),
            sources: Vec::new(),
            outputs: Vec::new(),
            prices: BTreeMap::new(),
            poll_seconds: const { NonZeroU32::new(300).unwrap() },
            ping_url_env: None,
            ping_url_file: None,
            unaccepted: Vec::new(),
            zone: Zone::default(),
            person_places: Places::default(),
            project_places: Places::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

#[derive(Clone, Debug, Default, Hash, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Person {
    pub id: String,
    name: Option<String>,
    pub side: Option<Side>,
    pub role: Option<String>,
    #[serde(default, deserialize_with = "load::or_empty")]
    pub aliases: Vec<String>,
    #[serde(default, deserialize_with = "load::or_empty")]
    pub accounts: Vec<String>,
    #[serde(default, deserialize_with = "away::one_or_many")]
    pub away: Vec<Away>,
}

#[derive(Clone, Debug, Default, Hash, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Project {
    pub id: String,
    name: Option<String>,
    pub client: Option<String>,
    /// Of what is written for its client, if that is not the studio's.
    pub language: Option<String>,
    #[serde(default, deserialize_with = "load::or_empty")]
    pub scope: Vec<String>,
    pub rounds_included: Option<u32>,
    #[serde(default, deserialize_with = "load::or_empty")]
    pub items: Vec<Item>,
}

#[derive(Clone, Debug, Default, Hash, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Item {
    pub id: String,
    name: Option<String>,
    #[serde(default)]
    pub r#type: ItemType,
    #[serde(default, deserialize_with = "load::or_empty")]
    pub aliases: Vec<String>,
    /// Items of the same project that this one cannot be finished without.
    #[serde(default, deserialize_with = "load::or_empty")]
    pub needs: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ItemType {
    Video,
    Model,
    Image,
    Document,
    #[default]
    Other,
}

#[derive(Clone, Debug, Default, Hash, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chat {
    /// Its name or its key.
    pub id: String,
    pub project: Option<String>,
    #[serde(default)]
    pub audience: Audience,
    #[serde(default)]
    pub ignore: bool,
    /// Whether bots' messages are read like anyone's.
    #[serde(default)]
    pub bots: bool,
}

impl Chat {
    /// Its id, without the `#` that people put before a channel's name.
    pub fn spelling(&self) -> &str {
        self.id.trim_start_matches('#')
    }
}

/// Whether a chat's name says that outsiders are not in it.
pub fn says_internal(name: &str) -> bool {
    const MARKS: &[&str] = &[
        "internal",
        "internals",
        "internally",
        "intern",
        "interne",
        "interno",
        "interna",
        "private",
        "priv",
        "backchannel",
        "back channel",
        "inhouse",
        "in house",
        "studio only",
        "staff only",
        "team only",
        "us only",
        "no client",
        "no clients",
        "non client",
        "not client",
        "without client",
        "without clients",
    ];
    words::has_any(name, MARKS)
}

impl ItemType {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// Something in the settings that people refer to by its id, its name or an alias.
pub trait Named {
    fn id(&self) -> &str;
    fn given_name(&self) -> Option<&str>;
    fn aliases(&self) -> &[String];

    fn name(&self) -> &str {
        self.given_name().filter(|name| !name.trim().is_empty()).unwrap_or(self.id())
    }

    fn spellings(&self) -> impl Iterator<Item = &str> {
        [self.id(), self.name()].into_iter().chain(self.aliases().iter().map(String::as_str))
    }
}

macro_rules! named {
    ($type:ty, |$it:ident| $aliases:expr) => {
        impl Named for $type {
            fn id(&self) -> &str {
                &self.id
            }
            fn given_name(&self) -> Option<&str> {
                self.name.as_deref()
            }
            fn aliases(&self) -> &[String] {
                let $it = self;
                $aliases
            }
        }
    };
}
named!(Person, |person| &person.aliases);
named!(Item, |item| &item.aliases);
named!(Project, |_project| &[]);

/// The one with this id, or else the only one that goes by this name.
pub fn called<'a, T: Named>(all: impl IntoIterator<Item = &'a T> + Clone, name: &str) -> Option<&'a T> {
    all.clone().into_iter().find(|one| one.id() == name).or_else(|| {
        let mut fits = all.into_iter().filter(|one| one.spellings().any(|known| same_name(known, name)));
        fits.next().filter(|_| fits.next().is_none())
    })
}

fn same_name(a: &str, b: &str) -> bool {
    if a.is_ascii() && b.is_ascii() {
        return a.eq_ignore_ascii_case(b);
    }
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

impl Config {
    pub fn person(&self, id: &str) -> Option<&Person> {
        self.person_places.find(&self.people, id)
    }

    /// A phone number may be listed with spaces, a mail address in any case, and any account after its platform.
    pub fn person_with_account(&self, account: &str) -> Option<&Person> {
        let is_it = |listed: &str| match listed.as_bytes() {
            [b'+', ..] => listed.chars().filter(|c| !" -().".contains(*c)).eq(account.chars()) || listed == account,
            _ => listed == account || (account.contains('@') && listed.eq_ignore_ascii_case(account)),
        };
        let is_theirs = |theirs: &String| is_it(theirs) || theirs.split_once(':').is_some_and(|(_, bare)| is_it(bare));
        self.people.iter().find(|person| person.accounts.iter().any(is_theirs))
    }

    /// The person that someone means by a name, an account, or a first name that only one person has.
    pub fn person_called(&self, name: &str) -> Option<&Person> {
        let name = name.trim_start_matches('@');
        self.person_with_account(name).or_else(|| called(&self.people, name)).or_else(|| {
            let first_name = |person: &&Person| person.name().split(' ').next().is_some_and(|n| same_name(n, name));
            let mut fits = self.people.iter().filter(first_name);
            fits.next().filter(|_| fits.next().is_none())
        })
    }

    pub fn has_client_chat(&self, project: Option<&str>) -> bool {
        self.chats.iter().any(|chat| chat.audience == Audience::Client && chat.project.as_deref() == project)
    }

    pub fn project(&self, id: &str) -> Option<&Project> {
        self.project_places.find(&self.projects, id)
    }

    pub fn item(&self, project: Option<&str>, id: &str) -> Option<&Item> {
        self.project(project?)?.items.iter().find(|item| item.id == id)
    }

    /// The item of this name, looking in the project first and then in all of them.
    pub fn item_called<'a>(&'a self, project: Option<&str>, name: &str) -> Option<(&'a Project, &'a Item)> {
        let within = |project: &'a Project| Some((project, called(&project.items, name)?));
        project.and_then(|id| self.project(id)).and_then(within).or_else(|| {
            let mut fits = self.projects.iter().filter_map(within);
            fits.next().filter(|_| fits.next().is_none())
        })
    }

    pub fn person_name<'a>(&'a self, id: &'a str) -> &'a str {
        self.person(id).map_or(id, Named::name)
    }

    pub fn project_name<'a>(&'a self, id: &'a str) -> &'a str {
        self.project(id).map_or(id, Named::name)
    }

    pub fn item_name<'a>(&'a self, project: Option<&str>, id: &'a str) -> &'a str {
        self.item(project, id).map_or(id, Named::name)
    }

    /// Someone's side, if the settings give it. A listed person with no side is the studio's.
    pub fn side(&self, person: &str) -> Option<Side> {
        self.person(person).map(|person| person.side.unwrap_or_default())
    }

    /// The last day of the absence that this day falls in.
    pub fn away_until(&self, person: &str, day: Date) -> Option<Date> {
        self.person(person)?.away.iter().filter(|away| (away.from..=away.until).contains(&day)).map(|a| a.until).max()
    }

    /// Who answers for the vault's files, and whose name goes on what is done by hand.
    pub fn owner_id(&self) -> &str {
        self.owner.as_deref().map_or("producer", |owner| self.person_called(owner).map_or(owner, |person| &person.id))
    }

    /// A message's link, with the workspace's own host if the settings name it.
    pub fn link(&self, url: &str) -> String {
        let name = self.slack_workspace.as_deref().map(|name| name.trim_start_matches("https://"));
        match name.and_then(|name| name.split('.').next()).zip(url.strip_prefix("https://slack.com/")) {
            Some((name, path)) => format!("https://{name}.slack.com/{path}"),
            None => url.to_owned(),
        }
    }

    pub fn is_workday(&self, day: Date) -> bool {
        self.workdays.contains(&day.weekday()) && !self.holidays.iter().any(|off| (off.from..=off.until).contains(&day))
    }

    pub fn next_workday(&self, day: Date) -> Date {
        self.workday_towards(day, 1)
    }

    pub fn previous_workday(&self, day: Date) -> Date {
        self.workday_towards(day, -1)
    }

    fn workday_towards(&self, day: Date, step: i64) -> Date {
        (1..=366).map(|n| add_days(day, n * step)).find(|&day| self.is_workday(day)).unwrap_or(add_days(day, step))
    }

    /// Whether 3/4 is the third of April. Unless set, that is so everywhere but in the United States and Canada.
    pub fn day_first(&self) -> bool {
        self.dates.map_or_else(|| !self.zone.writes_month_first(), |order| order == DateOrder::DayFirst)
    }
}
