//! Puts a block into its day's file, around whatever a person has typed there.

use std::ops::Range;

use super::{FIGURES, MARK, NAME, UNTITLED, figures, heading, section_of, table_lines, usage_table};
use crate::{
    agent::transcript::{
        Conversation, Key, UNKNOWN,
        summary::{Bullet, SummaryPart},
    },
    markdown::{DOT, escape, list_item, task, unescape},
    model::Date,
};

/// One day's file. Each line keeps its own carriage return.
pub struct Sheet {
    lines: Vec<String>,
    line_end: &'static str,
}

impl Sheet {
    pub fn new(day: Date, owner: Option<&str>) -> Sheet {
        let owner =
            owner.map_or(String::new(), |it| format!("owner: {}", serde_yaml::to_string(it).unwrap_or_default()));
        Sheet::parse(&format!("---\n{owner}as_of: {day}\n---\n\n# Agents, {}\n", day.format("%A %-d %B %Y")))
    }

    pub fn without(mut self, key: &Key) -> String {
        for (own, place) in self.places().into_iter().rev() {
            if own == *key {
                self.lines.drain(place);
            }
        }
        self.print()
    }

    pub fn parse(text: &str) -> Sheet {
        let lines = text.split_terminator('\n').map(str::to_owned).collect();
        Sheet { lines, line_end: if text.contains("\r\n") { "\r" } else { "" } }
    }

    pub fn print(&self) -> String {
        self.lines.iter().flat_map(|line| [line, "\n"]).collect()
    }

    pub(super) fn blocks(&self) -> impl Iterator<Item = (Key, &[String])> {
        self.places().into_iter().map(|(key, place)| (key, &self.lines[place]))
    }

    /// A block runs from the heading above its name to the next block, so it takes in any heading typed within it.
    fn places(&self) -> Vec<(Key, Range<usize>)> {
        let (mut places, mut heading) = (Vec::<(Key, Range<usize>)>::new(), None);
        for (index, line) in self.lines.iter().enumerate() {
            if line.starts_with("## ") {
                heading = Some(index);
            } else if let Some(key) = NAME.captures(line).and_then(|found| Key::parse(&found[2])) {
                let start = heading.take().unwrap_or(index);
                if let Some((_, before)) = places.last_mut() {
                    before.end = start;
                }
                places.push((key, start..self.lines.len()));
            }
        }
        places
    }

    /// Adds the conversation's block in order of time, or brings it up to date.
    pub(in crate::agent::transcript) fn put(&mut self, conversation: &Conversation, bullets: &[Bullet]) {
        let (places, heading) = (self.places(), heading(conversation));
        let project = conversation.project.as_deref().unwrap_or(UNKNOWN);
        let name = |project: &str| format!("Project: {}{DOT}ID: `{}`", escape(project), conversation.key);
        let own = places.iter().find(|(key, _)| *key == conversation.key).map(|(_, place)| place.clone());
        let place = own.unwrap_or_else(|| {
            let is_later = |start: &usize| self.lines[*start].get(..8) > heading.get(..8);
            let start = places.iter().map(|(_, place)| place.start).find(is_later).unwrap_or(self.lines.len());
            start..start + self.paragraph(start, vec![heading.clone(), String::new(), name(project)])
        });
        let after = self.lines.split_off(place.end);
        let mut block = Sheet { lines: self.lines.split_off(place.start), line_end: self.line_end };
        block.fill_in(|line| UNTITLED.is_match(line), heading);
        block.fill_in(|line| line == name(UNKNOWN), name(project));

        let after_last = |block: &Sheet, is_it: fn(&str) -> bool| block.find_all(is_it).last().map(|index| index + 1);
        let at = after_last(&block, |line| NAME.is_match(line)).unwrap_or(0);
        block.rerender(at, block.find_all(|line| FIGURES.is_match(line)), vec![figures(conversation)]);
        let at = after_last(&block, |line| FIGURES.is_match(line)).unwrap_or(0);
        block.rerender(at, table_lines(&block.lines), usage_table(conversation.usage.as_deref().unwrap_or_default()));
        for section in SummaryPart::ALL {
            block.section(section, &conversation.key, bullets);
        }
        block.lines.truncate(after_last(&block, |line| !line.is_empty()).unwrap_or(0));
        block.lines.extend(after.first().map(|_| self.line_end.to_owned()));
        self.lines.extend(block.lines.into_iter().chain(after));
    }

    fn find_all(&self, is_it: impl Fn(&str) -> bool) -> Vec<usize> {
        (0..self.lines.len()).filter(|&index| is_it(self.lines[index].trim_end())).collect()
    }

    fn insert(&mut self, at: usize, lines: Vec<String>) {
        self.lines.splice(at..at, lines.into_iter().map(|line| line + self.line_end));
    }

    /// Inserts lines with a blank one on either side, and returns how many that took.
    fn paragraph(&mut self, at: usize, mut lines: Vec<String>) -> usize {
        let is_filled = |index: usize| self.lines.get(index).is_some_and(|line| !line.trim().is_empty());
        lines.extend(is_filled(at).then(String::new));
        if at.checked_sub(1).is_some_and(is_filled) {
            lines.insert(0, String::new());
        }
        let length = lines.len();
        self.insert(at, lines);
        length
    }

    /// Replaces a line that was written when less was known.
    fn fill_in(&mut self, is_bare: impl Fn(&str) -> bool, line: String) {
        if let Some(&index) = self.find_all(is_bare).first() {
            self.lines[index] = line + self.line_end;
        }
    }

    /// Puts new lines where the first of daybook's old ones is, else at `at`.
    fn rerender(&mut self, at: usize, old: Vec<usize>, lines: Vec<String>) {
        old.iter().rev().for_each(|&index| _ = self.lines.remove(index));
        match old.first() {
            Some(&first) => self.insert(first, lines),
            None if lines.is_empty() => {}
            None => _ = self.paragraph(at, lines),
        }
    }

    fn section(&mut self, section: SummaryPart, key: &Key, bullets: &[Bullet]) {
        let own = || bullets.iter().filter(|bullet| bullet.section == section);
        let print = |text: &str| {
            let tick = if section == SummaryPart::Next { "[ ] " } else { "" };
            format!("- {tick}{} ^{}", escape(text), section.mark(key, text))
        };
        let is_rendered = |line: &str| {
            let text = task(line).map(|(_, text)| text).or(list_item(line));
            text.is_some_and(|text| print(&unescape(&MARK.replace(text, ""))) == line)
        };
        for index in self.find_all(is_rendered).into_iter().rev() {
            // One with something typed beneath it stays, so that those words keep their subject.
            let has_reply = self.lines.get(index + 1).is_some_and(|next| next.starts_with([' ', '\t']));
            if !has_reply && own().all(|bullet| print(&bullet.text) != self.lines[index].trim_end()) {
                self.lines.remove(index);
            }
        }
        let is_there =
            |text: &str| self.lines.iter().any(|line| line.contains(&format!("^{}", section.mark(key, text))));
        let new: Vec<String> =
            own().filter(|bullet| !is_there(&bullet.text)).map(|bullet| print(&bullet.text)).collect();
        self.add_under(section, new);
    }

    /// Adds the section's heading if it is missing, and removes it if nothing is left under it.
    fn add_under(&mut self, section: SummaryPart, new: Vec<String>) {
        let Some(&heading) = self.find_all(|line| section_of(line) == Some(section)).first() else {
            let later = self.find_all(|line| section_of(line).is_some_and(|other| other > section));
            let lines = [vec![format!("### {}", section.name()), String::new()], new].concat();
            if lines.len() > 2 {
                self.paragraph(later.first().copied().unwrap_or(self.lines.len()), lines);
            }
            return;
        };
        let rest = &self.lines[heading + 1..];
        let blank = rest.iter().take_while(|line| line.trim().is_empty()).count();
        let is_listed = |line: &&String| list_item(line).is_some() || line.starts_with([' ', '\t']);
        let listed = rest[blank..].iter().take_while(is_listed).count();
        match (listed, new.is_empty()) {
            (0, true) if rest.get(blank).is_none_or(|next| next.starts_with('#')) => {
                _ = self.lines.drain(heading..heading + 1 + blank);
            }
            (_, true) => {}
            (0, false) => _ = self.paragraph(heading + 1 + blank.min(1), new),
            _ => self.insert(heading + 1 + blank + listed, new),
        }
    }
}
