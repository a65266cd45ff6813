//! A Markdown file as lines, each known to be either rendered by daybook or typed by a person.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use super::{front::Front, gist};
use crate::text::digest;

/// The front matter key that lists what a person typed: `owner`, lines of the body (`12`, `15-18`) and cells (`20:3`).
/// The numbers are only ever read from the file as daybook wrote it, so editing the file does not make them wrong.
const TYPED: &str = "typed";
/// The front matter key that names the rendering by its content. It tells an untouched file from an edited one, and
/// which rendering an edit was made to, even if that was in an editor that had not seen the latest.
const RENDERING: &str = "drawing";
/// The front matter key that gives the column for each title that is not in English, so that a table can be read without
/// the language that it was rendered in.
pub(super) const TITLES: &str = "titles";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    pub front: Front,
    pub lines: Vec<Line>,
    /// Whether a person changed the owner.
    pub owner_typed: bool,
    pub crlf: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    /// Without its line end.
    pub text: String,
    pub typed: bool,
    /// The typed cells of a rendered table row, from 0.
    pub typed_cells: BTreeSet<usize>,
    /// What Obsidian adds to a line that is linked to, such as ` ^a1b2c3`. It is no part of `text`.
    pub(super) block_id: String,
    pub(super) crlf: bool,
}

/// The lines from one rendered `##` heading to the next.
#[derive(Clone, Debug)]
pub struct Section {
    /// Its number if it has one, else its heading. What comes before the first heading has an empty key.
    pub key: String,
    pub lines: Range<usize>,
}

impl Line {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// A line in italics only holds the place of an empty section.
    pub fn is_placeholder(&self) -> bool {
        self.text.len() > 2 && self.text.starts_with('_') && self.text.ends_with('_')
    }

    pub fn section_key(&self) -> Option<String> {
        let title = self.text.strip_prefix("## ")?.trim();
        let number = title.split_once(['.', '\\']).map(|(number, _)| number).filter(|n| n.parse::<u8>().is_ok());
        Some(number.map_or_else(|| gist(title), str::to_owned))
    }
}

impl Document {
    /// Reads a file as it is on disk. Which lines are typed is not yet known.
    pub fn parse(text: &str) -> Document {
        let split = |raw: &str| {
            let text = raw.strip_suffix('\n').unwrap_or(raw);
            let (text, crlf) = text.strip_suffix('\r').map_or((text, false), |text| (text, true));
            let (text, block_id) = text.split_at(block_id_start(text).unwrap_or(text.len()));
            Line { text: text.to_owned(), block_id: block_id.to_owned(), crlf, ..Line::default() }
        };
        let mut lines: Vec<Line> = text.split_inclusive('\n').map(split).collect();
        let crlf = lines.iter().filter(|line| line.crlf).count() * 2 > lines.len();
        let is_fence = |line: &Line| line.text.trim_end() == "---";
        let end = lines.iter().skip(1).position(is_fence).filter(|_| is_fence(&lines[0]));
        let head: Vec<Line> = lines.drain(..end.map_or(0, |end| end + 2)).collect();
        let front = Front::parse(head.iter().skip(1).take(end.unwrap_or(0)).map(|line| line.text.as_str()));
        Document { front, lines, owner_typed: false, crlf }
    }

    /// Reads a file exactly as daybook wrote it, whose front matter says what is typed.
    pub fn parse_written(text: &str) -> Document {
        let mut document = Document::parse(text);
        let number = |text: &str| text.parse::<usize>().ok()?.checked_sub(1);
        for part in document.front.text(TYPED).unwrap_or_default().split(", ") {
            document.owner_typed |= part == "owner";
            let (lines, cell) = part.split_once(':').map_or((part, None), |(lines, cell)| (lines, number(cell)));
            let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
            let Some((first, last)) = number(first).zip(number(last)) else { continue };
            for line in document.lines.iter_mut().take(last + 1).skip(first) {
                line.typed |= cell.is_none();
                line.typed_cells.extend(cell);
            }
        }
        document
    }

    /// Reads a file that may have been edited or formatted, with nothing to compare it to.
    pub fn parse_stored(text: &str) -> Document {
        let written = Document::parse_written(text);
        if written.is_intact() {
            return written;
        }
        let mut edited = Document::parse(text);
        if edited.rendering().is_some() {
            edited.reflow(&[]);
        }
        edited
    }

    pub fn print(&self) -> String {
        let mut front = self.front.clone();
        front.remove(TYPED);
        let typed = self.typed_list();
        if !typed.is_empty() {
            front.set(TYPED, typed.join(", "));
        }
        if front.has(RENDERING) {
            front.set(RENDERING, self.digest());
        }
        let end = |crlf| if crlf { "\r\n" } else { "\n" };
        let mut text = String::new();
        if front.lines().next().is_some() {
            text.extend(
                ["---"].into_iter().chain(front.lines()).chain(["---"]).flat_map(|line| [line, end(self.crlf)]),
            );
        }
        for line in &self.lines {
            text.extend([&line.text, &line.block_id, end(if line.typed { line.crlf } else { self.crlf })]);
        }
        text
    }

    /// The name of the rendering that it is, or was edited from. A file that daybook did not render has none.
    pub fn rendering(&self) -> Option<String> {
        self.front.text(RENDERING)
    }

    /// By their titles.
    pub(super) fn column_names(&self) -> BTreeMap<String, String> {
        self.front.get(TITLES).ok().flatten().unwrap_or_default()
    }

    /// Takes each column's name and title.
    pub fn name_columns<'c>(&mut self, columns: impl Iterator<Item = (&'c str, &'c str)>) {
        let mut names = self.column_names();
        names.extend(columns.filter(|(name, title)| name != title).map(|(name, title)| (title.into(), name.into())));
        if !names.is_empty() {
            self.front.set_on_one_line(TITLES, names);
        }
    }

    pub fn mark_rendered(&mut self) {
        self.front.set(RENDERING, "");
    }

    /// Whether a file read by [`Document::parse_written`] is just as daybook rendered it.
    pub fn is_intact(&self) -> bool {
        self.rendering().is_some_and(|name| name == self.digest())
    }

    /// The name of this rendering.
    pub fn digest(&self) -> String {
        let content = format!("{:?}{:?}{}", self.front.text("owner"), self.typed_list(), self.body().trim_end());
        format!("d{}", digest(content, 10))
    }

    fn typed_list(&self) -> Vec<String> {
        let mut parts: Vec<String> = self.owner_typed.then(|| "owner".to_owned()).into_iter().collect();
        let mut number = 1;
        for run in self.lines.chunk_by(|a, b| a.typed && b.typed) {
            match (run[0].typed, run.len()) {
                (true, 1) => parts.push(number.to_string()),
                (true, length) => parts.push(format!("{number}-{}", number + length - 1)),
                (false, _) => parts.extend(run[0].typed_cells.iter().map(|cell| format!("{number}:{}", cell + 1))),
            }
            number += run.len();
        }
        parts
    }

    /// The body alone.
    pub fn body(&self) -> String {
        let text: String = self.lines.iter().flat_map(|line| [&line.text, &line.block_id, "\n"]).collect();
        text.trim_start_matches('\n').to_owned()
    }

    /// The number that an editor shows for a line of the body.
    pub fn line_number(&self, index: usize) -> usize {
        let front = self.front.lines().count();
        index + 1 + if front > 0 { front + 2 } else { 0 }
    }

    pub fn sections(&self) -> Vec<Section> {
        let mut sections = vec![Section { key: String::new(), lines: 0..0 }];
        for (index, line) in self.lines.iter().enumerate() {
            match (line.section_key().filter(|_| !line.typed), sections.last_mut()) {
                (None, Some(section)) => section.lines.end = index + 1,
                (key, _) => sections.push(Section { key: key.unwrap_or_default(), lines: index..index + 1 }),
            }
        }
        sections
    }

    /// The lines of a section, with its heading.
    pub fn section(&self, key: &str) -> Option<Range<usize>> {
        self.sections().into_iter().find(|section| section.key == key).map(|section| section.lines)
    }

    /// The index of the first marker that git left in a conflict.
    pub fn conflict(&self) -> Option<usize> {
        self.lines.iter().position(|line| line.text.starts_with("<<<<<<< ") || line.text.starts_with(">>>>>>> "))
    }
}

fn block_id_start(line: &str) -> Option<usize> {
    let trimmed = line.trim_end();
    let before_id = trimmed.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
    let text = before_id.strip_suffix(" ^")?;
    (before_id.len() < trimmed.len() && !text.trim().is_empty()).then_some(text.len())
}

impl From<String> for Line {
    fn from(text: String) -> Line {
        Line { text, ..Line::default() }
    }
}
