//! A journal's entries and corrections in the studio's language. In the file they keep the grammar's English.

use serde_json::json;

use crate::{
    action::OpenedVault,
    journal::line::Record,
    ledger::assess::Amount,
    markdown::{DOT, citation, escape, quote},
    model::{Act, Correction, Date, Entry, Field, Id, Money, Revised, Time, words::shorten},
    report::Page,
};

/// The fields that follow an entry's words.
const SHOWN: [Field; 14] = [
    Field::Summary,
    Field::Title,
    Field::Files,
    Field::Stage,
    Field::Due,
    Field::To,
    Field::Amount,
    Field::State,
    Field::On,
    Field::Closes,
    Field::Repeats,
    Field::Answers,
    Field::Extras,
    Field::Declines,
];
/// The most characters of another entry's name.
const NAME: usize = 40;

/// As a Markdown list item.
pub fn record(opened: &OpenedVault, page: &Page, record: &Record) -> String {
    let words = match record {
        Record::Entry(one) => entry(opened, page, one),
        Record::Correction(one) => correction(opened, page, one, true),
    };
    format!("- {} {words}", record.at().format("%H:%M"))
}

fn entry(opened: &OpenedVault, page: &Page, entry: &Entry) -> String {
    let config = page.config();
    let mut parts =
        Vec::from_iter(page.view.item_name(entry.project.as_deref(), entry.item.as_deref()).as_deref().map(escape));
    parts.push(format!("{}: {}", escape(config.person_name(&entry.author)), quote(&entry.text)));
    for field in SHOWN.into_iter().filter(|field| !field.get(entry).is_empty()) {
        let name = page.language.name("site.field", field.name());
        parts.push(format!("_{name}_ {}", value(opened, page, entry.project.as_deref(), field, &field.get(entry))));
    }
    if let Some(how) = entry.revised {
        parts.push(page.word(if how == Revised::Edited { "site.link.edited" } else { "site.link.deleted" }));
    }
    if !entry.sure {
        parts.push(page.word("state.unsure"));
    }
    let source = page.word(if entry.id.is_hand() { "site.link.by_hand" } else { "site.link.message" });
    parts.push(citation(&source, "#", &entry.id));
    format!("**{}** {}", page.kinds(&entry.labels()), parts.join(DOT))
}

/// Markdown. In a journal it names its target, and elsewhere its day.
pub fn correction(opened: &OpenedVault, page: &Page, correction: &Correction, is_in_journal: bool) -> String {
    let project = opened.journals.entry(&correction.target).and_then(|entry| entry.project.as_deref());
    let day = |day: Date| page.filter("day", day);
    let changes = correction
        .changes()
        .iter()
        .filter(|change| change.from != change.to && ![Field::Sure, Field::ItemSure].contains(&change.field));
    let mut parts: Vec<String> = changes
        .map(|change| {
            let [from, to] = [&change.from, &change.to].map(|text| value(opened, page, project, change.field, text));
            format!("_{}_ {from} → {to}", page.language.name("site.field", change.field.name()))
        })
        .collect();
    let act =
        if matches!(correction.act, Act::Fix(_)) && parts.is_empty() { "confirmed" } else { correction.act.name() };
    match correction.act {
        Act::Move(date) => {
            parts.push(correction.was.into_iter().chain([date]).map(day).collect::<Vec<_>>().join(" → "))
        }
        Act::Snooze(date) | Act::Skip(date) => parts.push(format!("→ {}", day(date))),
        _ => {}
    }
    parts.push(escape(page.config().person_name(&correction.author)));
    if is_in_journal {
        parts.insert(0, reference(opened, page, &correction.target, correction.item.as_deref()));
    } else {
        parts.push(day(correction.day()));
    }
    // An undo's words are daybook's own summary of what the page has just said.
    if !correction.text.is_empty() && correction.act != Act::Undo {
        parts.push(quote(&correction.text));
    }
    let gap = if is_in_journal { " " } else { ": " };
    format!("**{}**{gap}{}", page.language.name("site.act", act), parts.join(DOT))
}

/// A link to another entry, by a few words for it.
fn reference(opened: &OpenedVault, page: &Page, id: &Id, known_as: Option<&str>) -> String {
    let name = opened.journals.entry(id).map(|entry| page.view.said(entry).name()).or(known_as.map(str::to_owned));
    let label = name.map_or_else(|| page.word("site.link.earlier"), |name| escape(&shorten(&name, NAME)));
    citation(&label, "#", id)
}

/// `text` is as [`Field::get`] spells it.
fn value(opened: &OpenedVault, page: &Page, project: Option<&str>, field: Field, text: &str) -> String {
    let (config, language) = (page.config(), page.language);
    let one = |text: &str| {
        Some(match field {
            Field::Kinds => page.kinds(&text.split(", ").collect::<Vec<_>>()),
            Field::Project => escape(config.project_name(text)),
            Field::Item => escape(config.item_name(project, text)),
            Field::Author | Field::To => escape(config.person_name(text)),
            Field::Due | Field::On => page.filter("day", text.parse::<Date>().ok()?),
            Field::Time => page.filter("moment", Time::parse_from_rfc3339(text).ok()?),
            Field::Amount => page.say("filters.amount", json!(Amount::from(&Money::parse(text)?))),
            Field::Stage => escape(language.name("site.stage", text)),
            Field::State => {
                escape(language.name("calendar.state", language.name("item_state", language.name("extra_state", text))))
            }
            Field::Text => quote(text),
            Field::Closes | Field::Repeats | Field::Answers | Field::Extras | Field::Declines => {
                reference(opened, page, &Id::parse(text)?, None)
            }
            _ => return None,
        })
    };
    let all: Vec<String> = text.lines().map(|text| one(text).unwrap_or_else(|| escape(text))).collect();
    if all.is_empty() { page.word("site.field.none") } else { all.join(", ") }
}
