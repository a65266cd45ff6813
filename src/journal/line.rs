//! The grammar of a journal's lines. docs/vault.md describes it; nothing else prints or parses it.

use anyhow::{Context, Result, anyhow, bail, ensure};
use chrono::{NaiveTime, Timelike};

use super::Studio;
use crate::{
    clock::Zone,
    markdown::{DOT, escape, list_item, parse_source, quote, split_entry, target, unescape},
    model::{Act, By, Change, Correction, Date, Entry, Field, Id, Kind, Money, Revised, Time, WorkStage, is_writable},
};

/// What one line holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    Entry(Box<Entry>),
    Correction(Correction),
}

const BY: [(By, &str); 3] = [(By::Given, "given"), (By::Tag, "tagged"), (By::Llm, "read by model")];
const REVISED: [(Revised, &str); 2] = [(Revised::Edited, "edited since"), (Revised::Deleted, "deleted since")];
/// The labels of entries that have no kind.
const KINDLESS: [&str; 4] = ["answer", "closed", "note", "remark"];

impl Record {
    pub fn id(&self) -> &Id {
        match self {
            Record::Entry(entry) => &entry.id,
            Record::Correction(correction) => &correction.id,
        }
    }

    /// Its own ID, and those that it refers to.
    pub fn ids_mut(&mut self) -> impl Iterator<Item = &mut Id> {
        let ids: Vec<&mut Id> = match self {
            Record::Entry(entry) => {
                let Entry { id, closes, repeats, answers, extras, declines, .. } = &mut **entry;
                closes.iter_mut().chain(repeats).chain(answers).chain(extras).chain(declines).chain([id]).collect()
            }
            Record::Correction(correction) => vec![&mut correction.target, &mut correction.id],
        };
        ids.into_iter()
    }

    pub fn at(&self) -> Time {
        match self {
            Record::Entry(entry) => entry.at,
            Record::Correction(correction) => correction.at,
        }
    }

    pub fn print(&self, studio: &Studio) -> String {
        match self {
            Record::Entry(entry) => print_entry(entry, studio),
            Record::Correction(correction) => print_correction(correction, studio),
        }
    }
}

fn print_entry(entry: &Entry, studio: &Studio) -> String {
    let mut fields: Vec<String> = Vec::new();
    let item = entry.item.as_deref().map(|item| studio.shown_item(entry.project.as_deref(), item));
    fields.extend(item.as_deref().map(escape));
    fields.push(format!("{}: {}", escape(&studio.shown_person(&entry.author)), quote(&entry.text)));
    let mut add = |name: &str, value: &str| fields.push(format!("{name} {}", escape(value)));
    entry.summary.iter().for_each(|summary| add("in short:", summary));
    entry.title.iter().for_each(|title| add("title", title));
    entry.more_items.iter().for_each(|more| add("also", &studio.shown_item(entry.project.as_deref(), more)));
    entry.files.iter().for_each(|file| add("file", file));
    entry.stage.iter().for_each(|stage| add("stage", &stage.to_string()));
    if studio.place(&entry.id, None, item.as_deref()).0 != entry.project {
        entry.project.iter().for_each(|project| add("in", &studio.shown_project(project)));
    }
    entry.due.iter().for_each(|due| add("due", &due.to_string()));
    entry.to.iter().for_each(|to| add("waits on", &studio.shown_person(to)));
    entry.amount.iter().for_each(|amount| add("amount", &amount.to_string()));
    entry.file_total.iter().for_each(|total| add("total", &total.to_string()));
    entry.state.iter().for_each(|state| add("state", state));
    entry.on.iter().for_each(|day| add("on", &day.to_string()));
    entry.item_type.iter().for_each(|item_type| add("type", item_type));
    entry.closes.iter().for_each(|id| add("closes", id.as_str()));
    entry.repeats.iter().for_each(|id| add("repeats", id.as_str()));
    entry.answers.iter().for_each(|id| add("answers", id.as_str()));
    entry.extras.iter().for_each(|id| add("extra", id.as_str()));
    entry.declines.iter().for_each(|id| add("declines", id.as_str()));
    fields.extend(
        REVISED.iter().filter(|(revised, _)| entry.revised == Some(*revised)).map(|(_, word)| word.to_string()),
    );
    fields.extend((!entry.sure).then(|| "unsure".to_owned()));
    fields.extend(entry.item_unsure.then(|| "item guessed".to_owned()));
    fields.extend(BY.iter().filter(|(by, _)| entry.by == *by).map(|(_, word)| word.to_string()));
    let id = escape(entry.id.as_str());
    fields.push(entry.url.as_ref().map_or(id.clone(), |url| format!("[{id}]({})", target(url))));
    format!("- {} **{}** {}", print_time(entry.at, &studio.config.zone), entry.label(), fields.join(DOT))
}

fn print_correction(correction: &Correction, studio: &Studio) -> String {
    let value = |text: &str| if text.is_empty() { "none".to_owned() } else { quote(text).replace('→', "&#8594;") };
    let change = |change: &Change| format!("{} {} → {}", change.field.name(), value(&change.from), value(&change.to));
    let details = match &correction.act {
        Act::Fix(changes) => changes.iter().map(change).collect(),
        Act::Move(date) => {
            correction.was.iter().map(|was| format!("from {was}")).chain([format!("to {date}")]).collect()
        }
        Act::Snooze(date) => vec![format!("until {date}")],
        Act::Skip(date) => vec![format!("for {date}")],
        Act::Strike | Act::Release | Act::Forget | Act::Undo => Vec::new(),
    };
    let label = correction.act.name();
    let mut fields = vec![escape(correction.target.as_str())];
    fields.extend(correction.item.iter().map(|item| format!("about {}", escape(item))));
    fields.extend(details);
    fields.push(format!("by {}", escape(&studio.shown_person(&correction.author))));
    fields.extend((!correction.text.is_empty()).then(|| quote(&correction.text)));
    fields.push(escape(correction.id.as_str()));
    format!("- {} **{label}** {}", print_time(correction.at, &studio.config.zone), fields.join(DOT))
}

/// Seconds are shown only if there are any, and the offset only in the hour that happens twice.
fn print_time(at: Time, zone: &Zone) -> String {
    let offset = if zone.resolve(at.naive_local()) == at { "" } else { "%:z" };
    at.format(&format!("%H:%M{}{offset}", if at.second() == 0 { "" } else { ":%S" })).to_string()
}

fn parse_time(text: &str, day: Date, zone: &Zone) -> Option<Time> {
    let (wall, offset) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
    let wall =
        NaiveTime::parse_from_str(wall, "%H:%M:%S").or_else(|_| NaiveTime::parse_from_str(wall, "%H:%M")).ok()?;
    match offset {
        "" => Some(zone.at(day, wall)),
        _ => day.and_time(wall).and_local_timezone(offset.parse::<chrono::FixedOffset>().ok()?).single(),
    }
}

/// Whether a line is meant as an entry, whether or not it parses.
pub fn looks_like_entry(line: &str) -> bool {
    split_entry(line).is_some()
}

/// Whether a list item ends with an ID, as an entry does whose start is broken.
pub fn ends_like_entry(line: &str) -> bool {
    list_item(line).and_then(|item| parse_source(item.rsplit_once(DOT)?.1)).is_some()
}

/// The name in an entry's `in PROJECT`. [`parse`] passes over one that the settings do not list, since they may have once.
pub fn project_named(line: &str) -> Option<String> {
    let is_quotation = |field: &str| field.contains(": “") || field.contains(": \"");
    let fields = line.split(DOT).map(str::trim).skip_while(|field| !is_quotation(field)).skip(1);
    fields.filter(|field| !field.starts_with("in short: ")).find_map(|field| field.strip_prefix("in ")).map(unescape)
}

/// Reads a line of the journal for `day`, whose times are in `zone`. A line with no ID takes `or_id`, if one is given.
pub fn parse(line: &str, day: Date, zone: &Zone, studio: &Studio, or_id: Option<Id>) -> Result<Record> {
    let (time, label, rest) = split_entry(line).context("it does not start with a time and a **kind**")?;
    let at = parse_time(time, day, zone).with_context(|| format!("`{time}` is not a time such as 09:14"))?;
    let at = studio.config.zone.local(at);
    let mut fields: Vec<&str> = rest.split(DOT).map(str::trim).collect();
    let source = fields.last().and_then(|last| parse_source(last)).inspect(|_| _ = fields.pop());
    let (id, url) = source.or(or_id.map(|id| (id, None))).context("it does not end with the ID of its source")?;
    let act = |act: fn(Date) -> Act, name: &str| {
        let date = fields.iter().find_map(|field| field.strip_prefix(name));
        Ok::<_, anyhow::Error>(act(parse_date(date.with_context(|| format!("it lacks `{name}DATE`"))?)?))
    };
    let act = match label {
        "fixed" => Act::Fix(fields.iter().skip(1).filter_map(|field| parse_change(field)).collect()),
        "moved" => act(Act::Move, "to ")?,
        "snoozed" => act(Act::Snooze, "until ")?,
        "unplanned" => act(Act::Skip, "for ")?,
        "struck" => Act::Strike,
        "released" => Act::Release,
        "forgotten" => Act::Forget,
        "undone" => Act::Undo,
        _ => return parse_entry(Entry { id, at, url, ..Entry::default() }, label, &fields, studio),
    };
    let target = parse_id(fields.first().unwrap_or(&""))?;
    let author = fields.iter().find_map(|field| field.strip_prefix("by ")).context("it lacks `by NAME`")?;
    let text = fields.last().and_then(|last| unquote(last)).unwrap_or_default();
    let item = fields.iter().find_map(|field| field.strip_prefix("about ")).map(unescape);
    let was = fields.iter().find_map(|field| field.strip_prefix("from ")).map(parse_date).transpose()?;
    let author = studio.person_shown_as(&unescape(author));
    Ok(Record::Correction(Correction { id, at, author, target, act, item, was, text }))
}

fn parse_entry(mut entry: Entry, label: &str, fields: &[&str], studio: &Studio) -> Result<Record> {
    if !KINDLESS.contains(&label) {
        entry.kinds = Kind::list(label).map_err(|cause| anyhow!(cause))?;
    }
    let said = |field: &str| {
        // Someone typing a line may use straight quotes.
        let (author, _) = field.split_once(": “").or_else(|| field.split_once(": \""))?;
        Some((unescape(author), unquote(&field[author.len() + 2..])?))
    };
    let curly = fields.iter().take(2).position(|field| field.contains(": “"));
    let at = curly.or_else(|| fields.iter().take(2).position(|field| said(field).is_some()));
    let (at, (author, text)) =
        at.and_then(|at| Some((at, said(fields[at])?))).context("it lacks `Name: “what was said”`")?;
    (entry.author, entry.text) = (studio.person_shown_as(&author), text);
    (entry.by, entry.sure) = (if entry.id.is_hand() { By::Hand } else { By::Builtin }, true);

    let mut project = None;
    for &field in &fields[at + 1..] {
        let value = |name: &str| field.strip_prefix(name)?.strip_prefix(' ').map(unescape);
        let reference = |name: &str| field.strip_prefix(name)?.strip_prefix(' ').map(parse_id);
        if let Some((by, _)) = BY.iter().find(|(_, word)| *word == field) {
            entry.by = *by;
        } else if let Some((revised, _)) = REVISED.iter().find(|(_, word)| *word == field) {
            entry.revised = Some(*revised);
        } else if field == "unsure" {
            entry.sure = false;
        } else if field == "item guessed" {
            entry.item_unsure = true;
        } else if let Some(summary) = value("in short:") {
            entry.summary = Some(summary);
        } else if let Some(name) = value("in") {
            project = Some(name);
        } else if let Some(more) = value("also") {
            entry.more_items.push(more);
        } else if let Some(file) = value("file") {
            entry.files.push(file);
        } else if let Some(date) = value("due") {
            entry.due = Some(parse_date(&date)?);
        } else if let Some(name) = value("waits on") {
            entry.to = Some(studio.person_shown_as(&name));
        } else if let Some(amount) = value("amount") {
            entry.amount = Some(parse_money(&amount)?);
        } else if let Some(total) = value("total") {
            entry.file_total = Some(parse_money(&total)?);
        } else if let Some(state) = value("state") {
            entry.state = Some(state);
        } else if let Some(title) = value("title") {
            entry.title = Some(title);
        } else if let Some(stage) = value("stage") {
            entry.stage = Some(WorkStage::named(&stage)?);
        } else if let Some(date) = value("on") {
            entry.on = Some(parse_date(&date)?);
        } else if let Some(id) = reference("extra") {
            entry.extras.push(id?);
        } else if let Some(id) = reference("declines") {
            entry.declines.push(id?);
        } else if let Some(item_type) = value("type") {
            entry.item_type = Some(item_type.into());
        } else if let Some(id) = reference("closes") {
            entry.closes.push(id?);
        } else if let Some(id) = reference("repeats") {
            entry.repeats = Some(id?);
        } else if let Some(id) = reference("answers") {
            entry.answers.push(id?);
        } else {
            bail!("`{field}` is not a field such as `due 2026-05-13` or `waits on NAME`");
        }
    }
    let project = project.and_then(|name| studio.project_shown_as(&name));
    let item = (at == 1).then(|| unescape(fields[0]));
    (entry.project, entry.item) = studio.place(&entry.id, project.as_deref(), item.as_deref());
    for more in &mut entry.more_items {
        *more = studio.place(&entry.id, entry.project.as_deref(), Some(more)).1.unwrap_or_default();
    }
    studio.fill_chat(&mut entry);
    // A long import holds all its entries at once.
    entry.files.shrink_to_fit();
    entry.closes.shrink_to_fit();
    entry.answers.shrink_to_fit();
    Ok(Record::Entry(Box::new(entry)))
}

fn parse_change(field: &str) -> Option<Change> {
    let (name, values) = field.split_once(' ')?;
    let (from, to) = values.split_once(" → ")?;
    let value =
        |text: &str| unquote(text).unwrap_or_else(|| if text == "none" { String::new() } else { unescape(text) });
    let field: Field = name.parse().ok()?;
    Some(Change { field, from: value(from), to: value(to) })
}

fn unquote(text: &str) -> Option<String> {
    text.strip_prefix(['“', '"'])?.strip_suffix(['”', '"']).map(unescape)
}

fn parse_money(text: &str) -> Result<Money> {
    Money::parse(text).with_context(|| format!("`{text}` is not an amount such as $1,200"))
}

fn parse_id(text: &str) -> Result<Id> {
    parse_source(text)
        .map(|(id, _)| id)
        .with_context(|| format!("`{text}` is not a full ID such as slack:C01/1714230840.000200"))
}

pub fn parse_date(text: &str) -> Result<Date> {
    let date: Date = text.parse().map_err(|_| anyhow!("`{text}` is not a date such as 2026-05-13"))?;
    ensure!(is_writable(date), "`{text}` is not a date between 1970 and 9998");
    Ok(date)
}

#[cfg(test)]
mod tests;
