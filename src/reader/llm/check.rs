//! Keeps of an answer only what the input bears out.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{answer::Answer, prompt::Prompt, reach::Reach};
use crate::{
    config::{Config, called},
    model::{
        By, Date, Id, Kind, Labels, Message, add_days, is_writable,
        words::{sentences, shorten},
    },
    reader::{MessageInContext, ReadContext, Reading, dates, tags::Tags},
};

/// In characters.
const QUOTE: usize = 260;
const SUMMARY: usize = 160;
pub const DAY_SUMMARY: usize = 360;
/// How many messages back a date may have been named that this one only agrees to.
const NEARBY: usize = 3;

/// What the model says of one message. All is checked but the links, which depend on the ledger at each reading.
#[derive(Default, Serialize, Deserialize)]
pub struct Claim {
    pub labels: Labels,
    project: Option<String>,
    sure: bool,
    quote: Option<String>,
    summary: Option<String>,
}

pub fn claim(answer: &Answer, incoming: &MessageInContext, prompt: &Prompt, context: &ReadContext) -> Claim {
    let (message, config) = (&*incoming.message, &context.studio.config);
    let Some(entry) = prompt.labels.of(&message.id).and_then(|label| answer.entry(label)) else {
        return Claim::default();
    };
    let text = |field: &str| entry[field].as_str().map(str::trim).filter(|text| !text.is_empty());
    let ids =
        |field: &str| words(&entry[field]).filter_map(|label| prompt.labels.id(label)).cloned().collect::<Vec<_>>();

    let kinds = Tags::find(message, context.studio).map_or_else(|| kinds(&entry["kinds"]), |tags| tags.kinds_to_link());
    let (waits, is_dated) = (kinds.iter().any(|kind| kind.waits()), kinds.iter().any(|kind| kind.is_dated()));
    let (project, item) = place(text("project"), text("item"), Reach::of(incoming, context), config);
    let labels = Labels {
        item,
        due: text("due")
            .filter(|_| is_dated)
            .and_then(|date| due(date.parse().ok()?, text("date_words"), incoming, config)),
        to: text("to").filter(|_| waits).and_then(|name| person(name, message, prompt, config)),
        closes: ids("closes"),
        repeats: ids("repeats").pop().filter(|_| waits),
        kinds,
        ..Labels::default()
    };
    Claim {
        labels,
        project,
        sure: entry["sure"].is_null() || entry["sure"] == true,
        quote: text("quote").and_then(|words| quotation(words, &message.text)),
        summary: text("summary").and_then(|summary| one_line(summary, SUMMARY)),
    }
}

/// A link stands if it names a thread that is open just before the message, and that its chat may know of.
pub fn reading(claim: Claim, incoming: &MessageInContext, context: &ReadContext) -> Reading {
    let (Claim { mut labels, project, sure, quote, summary }, reach) = (claim, Reach::of(incoming, context));
    let open = |id: &Id| context.ledger.thread(id).filter(|thread| thread.is_live() && reach.has_thread(thread));
    labels.closes = distinct(labels.closes.iter().filter_map(open).map(|thread| thread.first().id.clone()));
    let repeated = labels.repeats.as_ref().and_then(open).filter(|thread| thread.waits());
    labels.repeats = repeated.map(|thread| thread.first().id.clone()).filter(|id| !labels.closes.contains(id));
    if !labels.say_something() {
        return Reading { by: By::Llm, ..Reading::default() };
    }
    Reading { labels, project, by: By::Llm, sure, quote, summary, ..Reading::default() }
}

/// The model's own words, on one line. A link in them could lead anywhere, so a line with one is dropped.
pub fn one_line(text: &str, most: usize) -> Option<String> {
    let line = shorten(&text.replace(char::is_control, " "), most);
    let has_link = line.contains("://") || line.to_lowercase().contains("www.");
    (line.contains(char::is_alphanumeric) && !has_link).then_some(line)
}

/// A list of strings, or one by itself.
fn words(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str).map(str::trim)
}

fn distinct<T: PartialEq>(all: impl Iterator<Item = T>) -> Vec<T> {
    all.fold(Vec::new(), |mut kept, one| {
        kept.extend((!kept.contains(&one)).then_some(one));
        kept
    })
}

fn kinds(value: &Value) -> Vec<Kind> {
    distinct(words(value).filter_map(|word| word.parse().ok())).into_iter().take(2).collect()
}

/// The ids of a listed project and item that the chat may be about.
fn place(project: Option<&str>, item: Option<&str>, reach: Reach, config: &Config) -> (Option<String>, Option<String>) {
    let project = reach.home.or_else(|| Some(&called(&config.projects, project?)?.id));
    let found = item.and_then(|name| config.item_called(project, name));
    match found.filter(|(project, _)| reach.has_project(Some(&project.id))) {
        Some((project, item)) => (Some(project.id.clone()), Some(item.id.clone())),
        None => (project.map(str::to_owned), None),
    }
}

/// Someone else who is listed, has spoken, or is called on in the message.
fn person(name: &str, message: &Message, prompt: &Prompt, config: &Config) -> Option<String> {
    let name = name.trim_start_matches('@');
    let lower = name.to_lowercase();
    let spoke = || {
        let mut fits = prompt.speakers.iter().filter(|known| known.to_lowercase().split(' ').next() == Some(&lower));
        let by_first_name = fits.next().filter(|_| fits.next().is_none());
        prompt.speakers.iter().find(|known| known.to_lowercase() == lower).or(by_first_name).cloned()
    };
    let called_on = || {
        let mut after = message.text.split('@').skip(1).filter_map(|rest| rest.strip_prefix(name));
        let is_group = ["", "here", "channel", "everyone", "all", "room"].contains(&lower.as_str());
        (!is_group && after.any(|rest| !rest.starts_with(char::is_alphanumeric))).then(|| name.to_owned())
    };
    let listed = config.person_called(name).map(|person| person.id.clone());
    listed.or_else(spoke).or_else(called_on).filter(|person| *person != message.author)
}

/// A date that the message names, or one just before it. Models miscount days, so the `words` that the model points to
/// are read again here; only in another language, where that cannot be done, is its count trusted.
fn due(date: Date, words: Option<&str>, incoming: &MessageInContext, config: &Config) -> Option<Date> {
    let (message, day_first) = (&*incoming.message, config.day_first());
    let names_it = |said: &Message| {
        dates::mentions(&said.text, said.at.naive_local(), day_first).iter().any(|mention| mention.date == date)
    };
    let (sent, mut nearby) =
        (message.at.date_naive(), incoming.earlier.iter().rev().take(NEARBY).chain(&incoming.parent));
    let words = words.filter(|words| message.text.to_lowercase().contains(&words.to_lowercase()));
    let recounted = || dates::due(&format!("due {}", words?), message.at.naive_local(), day_first);
    let is_trusted = words.is_some() && incoming.is_foreign() && date <= add_days(sent, 366);
    let found = match is_trusted || names_it(message) {
        true => Some(date),
        false => recounted().or_else(|| nearby.any(|said| names_it(said)).then_some(date)),
    };
    found.filter(|&date| date >= sent && is_writable(date))
}

/// The sentences of the text that these words are in, so that no "not" is left behind.
fn quotation(words: &str, text: &str) -> Option<String> {
    let flat = |text: &str| shorten(text, usize::MAX);
    let (words, all) = (flat(words), sentences(text).into_iter().map(flat).collect::<Vec<_>>());
    let start = all.join(" ").find(&words)?;
    let (mut at, mut touched) = (0, Vec::new());
    for sentence in &all {
        touched.extend((at < start + words.len() && start < at + sentence.len()).then_some(sentence.as_str()));
        at += sentence.len() + 1;
    }
    let whole = touched.join(" ");
    Some(if whole.chars().count() <= QUOTE { whole } else { shorten(&words, QUOTE) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quotation_is_the_senders_whole_sentence() {
        let text = "Hi Zoë!  This is not\tapproved yet.\nSend a new cut. Thanks";
        assert_eq!(quotation("approved", text).as_deref(), Some("This is not approved yet."));
        assert_eq!(quotation("yet. Send", text).as_deref(), Some("This is not approved yet. Send a new cut."));
        assert_eq!(quotation("This is approved", text), None);
    }

    #[test]
    fn a_summary_is_one_line_with_no_link() {
        assert_eq!(one_line("Jon\n\n## asks\u{1b}", 50).as_deref(), Some("Jon ## asks"));
        assert!(["...", "see https://x.example", "WWW.x.example"].iter().all(|text| one_line(text, 50).is_none()));
    }
}
