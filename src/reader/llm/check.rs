//! Keeps of an answer only what the input bears out.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{answer::Answer, due, prompt::Prompt, reach::Reach};
use crate::{
    config::{Config, Named, called},
    model::{
        Audience, By, ExtraState, Id, Kind, Labels, Message, Money,
        words::{sentences, shorten, topics},
    },
    reader::{MessageInContext, ReadContext, Reading, conversation::calls_on, estimate, links::DROPPED, tags::Tags},
};

/// In characters.
const QUOTE: usize = 260;
const TITLE: usize = 60;
const SUMMARY: usize = 160;
pub const DAY_SUMMARY: usize = 360;

/// What the model says of one message. All is checked but the links, which depend on the ledger at each reading.
#[derive(Default, Serialize, Deserialize)]
pub struct Claim {
    pub labels: Labels,
    project: Option<String>,
    more_items: Vec<String>,
    /// Whether what it closes is called off.
    withdraws: bool,
    extras: Vec<Id>,
    declines: Vec<Id>,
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
    let date = |field: &str| text(field)?.parse().ok();
    let ids =
        |field: &str| words(&entry[field]).filter_map(|label| prompt.labels.id(label)).cloned().collect::<Vec<_>>();

    let kinds = Tags::find(message, context.studio).map_or_else(|| kinds(&entry["kinds"]), |tags| tags.kinds_to_link());
    let is_any = |wanted: &[Kind]| kinds.iter().any(|kind| wanted.contains(kind));
    let (waits, is_dated) = (kinds.iter().any(|kind| kind.waits()), kinds.iter().any(|kind| kind.is_dated()));
    let reach = Reach::of(incoming, context);
    let (project, item) = place(text("project"), text("item"), reach, config);

    let also = words(&entry["also"]).map(|name| place(project.as_deref(), Some(name), reach, config));
    let also = also.filter(|(other, _)| *other == project).filter_map(|(_, other)| other);
    let judges_work = item.is_some() && is_any(&[Kind::Delivery, Kind::Approval, Kind::Revision]);
    let more_items = distinct(also.filter(|other| judges_work && Some(other) != item.as_ref()));

    let due = date("due").filter(|_| is_dated).and_then(|due| {
        let claimed = due::Claimed { date: due, words: text("date_words"), counted_from: date("counted_from") };
        due::check(claimed, incoming, &prompt.dates, config.day_first())
    });
    let has_stage = is_any(&[Kind::Delivery, Kind::Approval, Kind::Deadline]);
    let state = text("state").and_then(ExtraState::named);
    let labels = Labels {
        item,
        due,
        to: text("to").filter(|_| waits).and_then(|name| person(name, message, prompt, config)),
        closes: ids("closes"),
        repeats: ids("repeats").pop().filter(|_| waits),
        title: text("title").and_then(|words| title(words, message, reach, prompt, config)),
        stage: text("stage").filter(|_| has_stage).and_then(|stage| stage.parse().ok()),
        // The ledger alone knows which rounds are billable, and an extra is asked by being raised.
        state: state
            .filter(|state| !matches!(state, ExtraState::Asked | ExtraState::Billable))
            .map(|s| s.name().into()),
        amount: text("amount").and_then(|words| amount(words, message)).map(|amount| amount.to_string()),
        kinds,
    };
    Claim {
        labels,
        project,
        more_items,
        withdraws: entry["withdrawn"] == true,
        extras: ids("extras"),
        declines: ids("declines"),
        sure: entry["sure"].is_null() || entry["sure"] == true,
        quote: text("quote").and_then(|words| quotation(words, &message.text)),
        summary: text("summary").and_then(|summary| one_line(summary, SUMMARY)),
    }
}

/// A link stands if it names an extra, or a thread that is open just before the message, that its chat may know of.
pub fn reading(claim: Claim, incoming: &MessageInContext, context: &ReadContext) -> Reading {
    let Claim { mut labels, project, more_items, withdraws, extras, declines, sure, quote, summary } = claim;
    let reach = Reach::of(incoming, context);
    let open = |id: &Id| context.ledger.thread(id).filter(|thread| thread.is_live() && reach.has_thread(thread));
    labels.closes = distinct(labels.closes.iter().filter_map(open).map(|thread| thread.first().id.clone()));
    let repeated = labels.repeats.as_ref().and_then(open).filter(|thread| thread.waits());
    labels.repeats = repeated.map(|thread| thread.first().id.clone()).filter(|id| !labels.closes.contains(id));

    let known = |ids: Vec<Id>| {
        let extras = ids.iter().filter_map(|id| {
            let begun = context.ledger.extras_with(id).find(|extra| extra.first().id == *id);
            begun.or_else(|| context.ledger.extras_with(id).next())
        });
        distinct(extras.filter(|extra| reach.has_extra(extra)).map(|extra| extra.first().id.clone()))
    };
    let (mut extras, mut declines) = (known(extras), known(declines));
    // A guess can price an extra, and cannot end it.
    if !sure {
        labels.state.take_if(|state| state != ExtraState::Quoted.name());
        declines.clear();
    }
    // A quote is no work to review, whatever it is for.
    let is_quote = labels.kinds.contains(&Kind::Delivery) && labels.state.as_deref() == Some(ExtraState::Quoted.name());
    if extras.is_empty() && !labels.kinds.contains(&Kind::Scope) && !is_quote {
        labels.state = None;
    }
    if labels.state.as_deref() == Some(ExtraState::Declined.name()) {
        declines.retain(|id| !extras.contains(id));
    }
    // An entry has one state, so the extras that go with a withdrawn request are declined beside it.
    let is_declined = |state: &str| state == ExtraState::Declined.name();
    if withdraws && !labels.closes.is_empty() && labels.state.as_deref().is_none_or(is_declined) {
        if labels.state.is_some() {
            declines.append(&mut extras);
        }
        labels.state = Some(DROPPED.to_owned());
    }
    if !labels.say_something() && extras.is_empty() && declines.is_empty() {
        return Reading { by: By::Llm, ..Reading::default() };
    }
    Reading { labels, project, more_items, extras, declines, by: By::Llm, sure, item_unsure: false, quote, summary }
}

/// A client may be shown the titles of their chat, so those take no word from another.
fn title(words: &str, message: &Message, reach: Reach, prompt: &Prompt, config: &Config) -> Option<String> {
    let title = one_line(words, usize::MAX).filter(|title| title.chars().count() <= TITLE)?;
    let items = reach.home.and_then(|id| config.project(id)).into_iter().flat_map(|project| &project.items);
    let listed = topics(&items.flat_map(Named::spellings).collect::<Vec<_>>().join(" "));
    let may_leak =
        reach.audience == Audience::Client && prompt.borrows(&(&topics(&title) - &listed), message.id.chat());
    (!may_leak).then_some(title)
}

/// A sum or a length of work that the message, or a document with it, gives in these very words.
fn amount(words: &str, message: &Message) -> Option<Money> {
    let documents = message.attachments.iter().flat_map(|one| one.total.iter().chain([&one.text]));
    let is_said = [&message.text].into_iter().chain(documents).any(|text| has_whole_amount(text, words));
    Money::parse(words).or_else(|| estimate::find(&format!("about {words}"))).filter(|_| is_said)
}

/// Whether a text has these words other than as a part of a longer number.
fn has_whole_amount(text: &str, words: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    text.match_indices(words).any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + words.len()..]);
        let before =
            if words.starts_with(is_digit) { before.strip_suffix([',', '.']).unwrap_or(before) } else { before };
        let goes_on = after.trim_start_matches([',', '.']).starts_with(is_digit) || after.starts_with(['k', 'K']);
        !before.ends_with(is_digit) && !goes_on
    })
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
    let mut kept = Vec::new();
    for one in all {
        if !kept.contains(&one) {
            kept.push(one);
        }
    }
    kept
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
        let is_group = ["here", "channel", "everyone", "all", "room"].contains(&lower.as_str());
        (!is_group && calls_on(&message.text, name)).then(|| name.to_owned())
    };
    let listed = config.person_called(name).map(|person| person.id.clone());
    listed.or_else(spoke).or_else(called_on).filter(|person| *person != message.author)
}

/// The sentences of the text that these words are in, so that no "not" is left behind.
pub fn quotation(words: &str, text: &str) -> Option<String> {
    let flat = |text: &str| shorten(text, usize::MAX);
    let (words, all) = (flat(words), sentences(text).into_iter().map(flat).collect::<Vec<_>>());
    let start = all.join(" ").find(&words)?;
    let (mut at, mut touched) = (0, Vec::new());
    for sentence in &all {
        if at < start + words.len() && start < at + sentence.len() {
            touched.push(sentence.as_str());
        }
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
    fn a_part_of_a_number_is_no_amount() {
        for (text, words) in [("1,200 euros", "200 euros"), ("1.5 days", "5 days"), ("€1.200", "€1.2"), ("€2k", "€2")]
        {
            assert!(!has_whole_amount(text, words), "{text}");
        }
        assert!(has_whole_amount("It is 1,200 euros.", "1,200 euros") && has_whole_amount("€100,€200", "€200"));
    }

    #[test]
    fn a_summary_is_one_line_with_no_link() {
        assert_eq!(one_line("Jon\n\n## asks\u{1b}", 50).as_deref(), Some("Jon ## asks"));
        assert!(["...", "see https://x.example", "WWW.x.example"].iter().all(|text| one_line(text, 50).is_none()));
    }
}
