//! Holds each of a model's sentences against the lines that it cites. One that says what they do not is dropped whole.

use std::collections::BTreeSet;

use chrono::{Datelike, Weekday};
use regex::regex;
use serde::Deserialize;
use serde_json::Value;

use super::{
    dossier::{Dossier, Exhibit, gather},
    figures::{Calendar, DayOfYear, Figures},
};
use crate::{
    config::Named,
    ledger::assess::Cited,
    model::{Date, words},
    report::Page,
};

const LONGEST: usize = 600;
const MOST_SENTENCES: usize = 16;

/// As the model gave it.
#[derive(Deserialize)]
pub struct Sentence {
    #[serde(default)]
    sources: Vec<Value>,
    text: String,
}

pub struct Checked {
    /// Plain text.
    pub sentences: Vec<Cited<String>>,
    /// Why each of the others was dropped, without its words.
    faults: Vec<&'static str>,
    pub lost_first: bool,
}

struct Checker<'a> {
    page: &'a Page<'a>,
    dossier: &'a Dossier,
    calendar: Calendar,
    /// Every word of the dossier.
    vocabulary: BTreeSet<String>,
    /// This year, and those in the names of things.
    naming_numbers: BTreeSet<String>,
}

/// `question` is what the sentences answer, if anything. It may call a thing by a number, as in "the 15s".
pub fn check(page: &Page, dossier: &Dossier, question: &str, sentences: &[Sentence]) -> Checked {
    let calendar = Calendar::of(page);
    let items = page.config().projects.iter().flat_map(|project| &project.items).map(Named::name);
    let numbered = regex!(r"\b[0-9]+\p{Alphabetic}+").find_iter(question).map(|name| name.as_str());
    let names: Vec<&str> = items.chain(numbered).filter(|name| dossier.text.contains(name)).collect();
    let naming_numbers = calendar.read(&format!("{}; {}", names.join("; "), page.view.today.year())).numbers;
    let checker = Checker { page, dossier, calendar, vocabulary: words_of(&dossier.text), naming_numbers };
    let mut checked = Checked { sentences: Vec::new(), faults: Vec::new(), lost_first: false };
    for sentence in sentences.iter().take(MOST_SENTENCES) {
        match checker.sentence(sentence) {
            Ok(sentence) => checked.sentences.push(sentence),
            Err(fault) => {
                checked.lost_first |= checked.sentences.is_empty();
                checked.faults.push(fault);
            }
        }
    }
    checked
}

impl Checked {
    /// What to tell the producer, if anything was dropped.
    pub fn note(&self, page: &Page) -> Option<String> {
        let faults: BTreeSet<&str> = self.faults.iter().map(|fault| page.language.name("prose.fault", fault)).collect();
        let dropped = serde_json::json!({"count": self.faults.len(), "faults": faults});
        (!faults.is_empty()).then(|| page.say_plainly("prose.dropped", dropped))
    }
}

impl Checker<'_> {
    fn sentence(&self, sentence: &Sentence) -> Result<Cited<String>, &'static str> {
        let exhibit = |number: &Value| self.dossier.get(number.to_string().trim_matches(['"', '[', ']']).parse().ok()?);
        let exhibits: Option<Vec<&Exhibit>> = sentence.sources.iter().map(exhibit).collect();
        let exhibits = exhibits.filter(|exhibits| !exhibits.is_empty()).ok_or("citation")?;
        let text = regex!(r"\s*\[[0-9, ]+\]").replace_all(&sentence.text, "").replace(char::is_control, " ");
        // A coding agent's program is shown an at sign so.
        let text = text.replace("\\u0040", "@");
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let cited = exhibits.iter().map(|exhibit| exhibit.text.as_str()).collect::<Vec<_>>().join("\n");
        let (said, shown) = (self.calendar.read(&text), self.calendar.read(&cited));
        let days = self.days_of(&exhibits);

        let checks = [
            ("length", text.contains(char::is_alphanumeric) && text.chars().count() <= LONGEST),
            ("date", self.are_dates_shown(&said, &shown, &days)),
            ("sum", are_sums_shown(&said, &shown) && self.are_magnitudes_shown(&text, &cited)),
            ("number", self.are_numbers_shown(&said, &shown, &days)),
            ("name", self.are_names_known(&text) && self.are_people_shown(&text, &cited)),
            ("quotation", are_quotations_shown(&text, &cited)),
            ("address", are_addresses_shown(&text, &cited)),
        ];
        match checks.into_iter().find(|(_, is_sound)| !is_sound) {
            Some((fault, _)) => Err(fault),
            None => Ok(gather(exhibits.iter().flat_map(|exhibit| exhibit.sources.all())).cite(words::capital(&text))),
        }
    }

    fn days_of(&self, exhibits: &[&Exhibit]) -> BTreeSet<DayOfYear> {
        let named = exhibits.iter().flat_map(|exhibit| {
            let days: Vec<Date> = exhibit.sources.all().iter().map(|source| source.at.date_naive()).collect();
            self.calendar.read(&exhibit.text).days(&days)
        });
        let today = self.page.view.today;
        named.chain([(today.month(), today.day())]).collect()
    }

    fn are_dates_shown(&self, said: &Figures, shown: &Figures, days: &BTreeSet<DayOfYear>) -> bool {
        let today = self.page.view.today;
        let nearest = |(month, day)| {
            let years = (-1..=1).filter_map(|years| Date::from_ymd_opt(today.year() + years, month, day));
            years.min_by_key(|date| (*date - today).abs())
        };
        let is_shown = |(date, weekday): &(DayOfYear, Option<Weekday>)| {
            let is_its_weekday = weekday.is_none() || nearest(*date).map(|date| date.weekday()) == *weekday;
            shown.dates.contains(&(*date, *weekday))
                || (is_its_weekday && (days.contains(date) || shown.ordinals.contains(&date.1)))
        };
        let is_day = |day: &u32| {
            shown.ordinals.contains(day)
                || shown.numbers.contains(&day.to_string())
                || days.iter().any(|one| one.1 == *day)
        };
        said.dates.iter().all(is_shown) && said.ordinals.iter().all(is_day)
    }

    /// A number may also be a day, as in "4 to 8 May".
    fn are_numbers_shown(&self, said: &Figures, shown: &Figures, days: &BTreeSet<DayOfYear>) -> bool {
        let mut known = self.naming_numbers.clone();
        known.extend(days.iter().filter(|_| !said.dates.is_empty()).map(|(_, day)| day.to_string()));
        let is_shown =
            |number: &String| [&shown.numbers, &shown.spelled, &known].iter().any(|set| set.contains(number));
        said.numbers.iter().all(is_shown)
    }

    /// A sum in words has no digits to compare.
    fn are_magnitudes_shown(&self, text: &str, cited: &str) -> bool {
        let (said, shown) = (words_of(text), words_of(cited));
        let magnitudes = words::split(&self.page.word("prose.magnitudes"));
        magnitudes.iter().all(|word| !said.contains(word) || shown.contains(word))
    }

    /// A word with a capital is taken for a name. The model is asked to start a sentence without one.
    fn are_names_known(&self, text: &str) -> bool {
        let openers = words_of(&self.page.word("prose.openers"));
        names_in(text).all(|name| {
            name.chars().count() == 1
                || words::is_common(&name)
                || openers.contains(&name)
                || self.calendar.knows(&name)
                || has_form_of(&self.vocabulary, &name)
        })
    }

    /// So that what one person said is not put down to another.
    fn are_people_shown(&self, text: &str, cited: &str) -> bool {
        let (names, shown): (BTreeSet<String>, _) = (names_in(text).collect(), words_of(cited));
        let people = self.page.config().people.iter();
        let people: Vec<BTreeSet<String>> =
            people.map(|person| person.spellings().flat_map(words_of).collect()).collect();
        names.iter().filter(|name| !words::is_common(name) && !self.calendar.knows(name)).all(|name| {
            let mut bearers = people.iter().filter(|spellings| has_form_of(spellings, name)).peekable();
            bearers.peek().is_none() || has_form_of(&shown, name) || bearers.flatten().any(|word| shown.contains(word))
        })
    }
}

fn are_sums_shown(said: &Figures, shown: &Figures) -> bool {
    said.sums.is_subset(&shown.numbers) && (shown.currencies.is_empty() || said.currencies.is_subset(&shown.currencies))
}

fn are_quotations_shown(text: &str, cited: &str) -> bool {
    let quotations = regex!(r#"“[^”]*”|"[^"]*"|«[^»]*»"#).find_iter(text);
    let mut parts = quotations.flat_map(|found| regex!(r"…|\.\.\.").split(found.as_str())).map(words::split);
    parts.all(|part| part.is_empty() || words::has_any(cited, &[&part.join(" ")]))
}

fn are_addresses_shown(text: &str, cited: &str) -> bool {
    let mut addresses = regex!(r"[\w.@/:-]*[\p{L}0-9](?:://|\.\p{L}{2})[\w.@/:?=&%#-]*").find_iter(text);
    addresses
        .all(|found| cited.to_lowercase().contains(found.as_str().to_lowercase().trim_end_matches(['.', ':', '?'])))
}

/// In small letters. Digits and apostrophes part words, so that `sc040` has `sc`, and `Jon's` has `jon`.
fn words_of(text: &str) -> BTreeSet<String> {
    regex!(r"\p{Alphabetic}+").find_iter(text).map(|word| word.as_str().to_lowercase()).collect()
}

fn names_in(text: &str) -> impl Iterator<Item = String> {
    let all = regex!(r"\p{Alphabetic}+").find_iter(text).map(|word| word.as_str());
    all.filter(|word| word.starts_with(char::is_uppercase)).map(str::to_lowercase)
}

/// Outside the Latin alphabet, a name may change its last two letters with its case.
fn has_form_of(known: &BTreeSet<String>, word: &str) -> bool {
    let stem: String = word.chars().take(word.chars().count().saturating_sub(2).max(3)).collect();
    let is_inflected = || known.range(stem.clone()..).next().is_some_and(|next| next.starts_with(&stem));
    known.contains(word)
        || known.contains(word.trim_end_matches('s'))
        || (!word.starts_with(|c: char| c.is_ascii()) && is_inflected())
}
