//! `inbox.md`: timed lines that are quick to write, until they are sorted into notes.

use std::ops::Range;

use anyhow::{Result, ensure};
use chrono::NaiveDateTime;
use clap::ValueEnum;
use serde::Serialize;

use super::{
    Draft, Memory, Note, NoteType, Notes,
    edit::{line_end, printable},
    remember::keep,
};
use crate::{
    markdown,
    model::{is_writable, words::has_any},
    source::secrets::mask,
    text::pattern,
    vault::NOTES,
};

pub const EMPTY: &str = "# Inbox\n\n";
const TIME: &str = "%Y-%m-%d %H:%M";

/// The first type whose words a line has is its type.
const CUES: [(NoteType, &[&str]); 3] = [
    (NoteType::Decision, &["decided", "decision", "chose", "agreed", "going with", "settled on", "from now on"]),
    (NoteType::Mistake, &["mistake", "gotcha", "broke", "breaks", "wasted", "forgot", "accidentally", "beware"]),
    (NoteType::Pattern, &["always", "never", "whenever", "prefer", "prefers", "convention", "how to", "the trick"]),
];

#[derive(Serialize)]
pub struct Jotted {
    pub path: &'static str,
    pub text: String,
    /// False if the inbox had this very line.
    pub new: bool,
    pub warnings: Vec<String>,
}

/// A list item of the inbox.
pub struct Jot {
    /// From 0, with the indented lines that follow it.
    pub lines: Range<usize>,
    pub at: Option<NaiveDateTime>,
    pub text: String,
    more: String,
}

pub fn jot(memory: &Memory, text: &str) -> Result<Jotted> {
    let text = printable(text);
    let masked = mask(&text);
    let lines: Vec<&str> = masked.trim().lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    ensure!(!lines.is_empty(), "there is nothing to jot; give some words");
    let item = format!("- {} {}", memory.now.format(TIME), lines.join("\n  "));

    let writer = memory.writer()?;
    let old = memory.read(memory.vault.inbox())?.unwrap_or_else(|| EMPTY.to_owned());
    let new = !format!("\n{}\n", old.replace("\r\n", "\n")).contains(&format!("\n{item}\n"));
    if new {
        let gap = if old.is_empty() || old.ends_with('\n') { "" } else { "\n" };
        writer.write(memory.vault.inbox(), &(old.clone() + &format!("{gap}{item}\n").replace('\n', line_end(&old))))?;
    }
    let warnings = (masked != text).then(|| super::MASKED.to_owned()).into_iter().collect();
    Ok(Jotted { path: memory.vault.inbox(), text: item, new, warnings })
}

/// Tasks, code, front matter and prose are a person's own, and no jots.
pub fn jots(inbox: &str) -> Vec<Jot> {
    let (arena, lines) = (comrak::Arena::new(), inbox.lines().collect::<Vec<_>>());
    // To Markdown a lone carriage return would be one more line.
    let lists = comrak::parse_document(&arena, &inbox.replace('\r', " "), &markdown::options()).children();
    let jot = |item: comrak::Node| {
        let place = item.data().sourcepos;
        let first = place.start.line.checked_sub(1)?;
        let text = markdown::list_item(lines.get(first)?).filter(|_| markdown::task(lines[first]).is_none())?;
        let rest = lines.get(first + 1..place.end.line.min(lines.len())).unwrap_or_default();
        let rest = &rest[..rest.iter().rposition(|line| line.starts_with([' ', '\t'])).map_or(0, |last| last + 1)];
        let more: Vec<&str> = rest.iter().map(|line| line.strip_prefix("  ").unwrap_or(line)).collect();
        let timed = NaiveDateTime::parse_and_remainder(text, TIME).ok().filter(|(at, _)| is_writable(at.date()));
        let text = timed.map_or(text, |(_, text)| text).trim().to_owned();
        let lines = first..first + 1 + rest.len();
        (!text.is_empty()).then(|| Jot { lines, at: timed.map(|(at, _)| at), text, more: more.join("\n") })
    };
    let lists = lists.filter(|node| matches!(node.data().value, comrak::nodes::NodeValue::List(_)));
    lists.flat_map(|list| list.children()).filter_map(jot).collect()
}

/// Turns each jot into a note, and returns the notes. A jot leaves the inbox only once its note is on the disk.
pub fn file(memory: &Memory, is_trial: bool) -> Result<Vec<Note>> {
    let writer = memory.writer()?;
    let inbox = memory.read(memory.vault.inbox())?.unwrap_or_default();
    let jots = jots(&inbox);
    let sorted = jots.iter().map(|jot| jot.note(memory));
    if is_trial || jots.is_empty() {
        return Ok(sorted.collect());
    }
    memory.keep_secret(memory.vault.inbox(), &format!("{NOTES}/any.md"))?;
    let (mut notes, mut filed) = (Notes::load(memory)?, Vec::new());
    for note in sorted {
        // A merge can bring back a line whose note has since gone stale.
        let is_its = |old: &&Note| (old.date, &old.summary, &old.body) == (note.date, &note.summary, &note.body);
        let note = match notes.all.iter().find(is_its).filter(|old| !old.is_active()) {
            Some(old) => old.clone(),
            None => keep(memory, &writer, &notes, note)?.0,
        };
        notes.all.push(note.clone());
        filed.push(note);
    }
    // An editor takes no turn, so the inbox is read again.
    writer.edit(memory.vault.inbox(), |now| {
        let mut gone = self::jots(now);
        gone.retain(|jot| jots.iter().any(|done| (done.at, &done.text, &done.more) == (jot.at, &jot.text, &jot.more)));
        let lines = now.split_inclusive('\n').enumerate();
        lines.filter(|(index, _)| !gone.iter().any(|jot| jot.lines.contains(index))).map(|(_, line)| line).collect()
    })?;
    Ok(filed)
}

impl Jot {
    fn note(&self, memory: &Memory) -> Note {
        let (note, _) = Draft { body: self.more.clone(), source: "inbox".to_owned(), ..sort(&self.text) }.note(memory);
        let at = self.at.map_or(memory.now, |at| memory.config.zone.resolve(at));
        Note { date: Some(at.date_naive()), created: Some(at), ..note }
    }
}

/// By a leading `TYPE:` or a `#TYPE`, else by its form and its words. What shows no type is context.
fn sort(text: &str) -> Draft {
    pattern!(PAIR, r"^([\w./-]+(?: [\w./-]+){0,3}) = (.+)$");
    let named = |word: &str| NoteType::from_str(word.trim(), true).ok();
    let led = text.split_once(": ").and_then(|(word, rest)| Some((named(word)?, rest.trim())));
    let is_tag = |word: &&str| word.strip_prefix('#').is_some_and(|tag| tag.starts_with(char::is_alphabetic));
    let words: Vec<&str> = led.map_or(text, |(_, rest)| rest).split_whitespace().collect();
    let tags = words.iter().copied().filter(is_tag).map(|tag| tag.trim_matches(|c: char| !c.is_alphanumeric()));
    let (types, tags): (Vec<&str>, Vec<&str>) = tags.partition(|tag| named(tag).is_some());
    // Tags that end the line are no part of its sentence.
    let summary = words[..words.iter().rposition(|word| !is_tag(word)).map_or(words.len(), |last| last + 1)].join(" ");
    let pair = PAIR.captures(&summary).map(|found| (found[1].to_owned(), found[2].to_owned()));
    let cued = CUES.iter().find(|(_, cues)| has_any(&summary, cues)).map(|(r#type, _)| *r#type);
    let told = led.map(|(r#type, _)| r#type).or(types.first().and_then(|tag| named(tag)));
    let r#type = match told.or(pair.as_ref().map(|_| NoteType::Finding)).or(cued) {
        Some(NoteType::Finding) if pair.is_none() => NoteType::Context,
        found => found.unwrap_or_default(),
    };
    let (key, value) = pair.unzip();
    Draft { r#type, summary, tags: tags.into_iter().map(str::to_owned).collect(), key, value, ..Draft::default() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_sorted_by_its_label_then_its_form_then_its_words() {
        for (text, r#type, summary) in [
            ("Mistake: we decided too soon", NoteType::Mistake, "we decided too soon"),
            ("sqlite it is #decision #db", NoteType::Decision, "sqlite it is"),
            ("staging port = 5433", NoteType::Finding, "staging port = 5433"),
            ("finding: it is slow", NoteType::Context, "it is slow"),
            ("forgot to migrate, see #412", NoteType::Mistake, "forgot to migrate, see #412"),
            ("always rebase first", NoteType::Pattern, "always rebase first"),
            ("#only", NoteType::Context, "#only"),
        ] {
            assert_eq!((sort(text).r#type, &*sort(text).summary), (r#type, summary), "{text}");
        }
    }

    #[test]
    fn only_list_items_are_jots() {
        let inbox = "---\ntags:\n- mine\n---\nProse.\n\n- 2026-05-13 09:14 one\n  more\n- [ ] task\n* two\n\n```\n- code\n```\n";
        let found: Vec<_> =
            jots(inbox).into_iter().map(|jot| (jot.lines, jot.at.is_some(), jot.text, jot.more)).collect();
        assert_eq!(found, [(6..8, true, "one".into(), "more".into()), (9..10, false, "two".into(), String::new())]);
    }
}
