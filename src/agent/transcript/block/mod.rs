//! A conversation's block in `sessions/YYYY-MM-DD.md`: how it is printed and read back.
//!
//! Nothing but the file says which lines are daybook's. The heading and the line that names the conversation are written
//! once. The figures are known by their shape. A bullet ends with a mark that is the digest of its words, so one that
//! was edited is the person's.

mod sheet;

pub use sheet::Sheet;

use std::{cmp::Reverse, collections::BTreeMap};

use anyhow::Result;
use chrono::NaiveTime;
use regex::Regex;

use super::{Conversation, Key, Tokens, UNKNOWN, Usage, grouped, likeness::Gist, summary::SummaryPart};
use crate::{
    agent::Memory,
    markdown::{DOT, escape, list_item, plain, table, task, unescape},
    model::{
        Date,
        words::{count, shorten},
    },
    pass::Pass,
    text::pattern,
    vault::{BranchFile, Texts, layout::SESSIONS},
};

const COLUMNS: [&str; 6] = ["Day", "Model", "Input", "Output", "Cache write", "Cache read"];

pattern!(NAME, r"^Project: (.*?) · ID: `([a-z-]+:[\w-]+)`");
pattern!(UNTITLED, r"^## \d\d:\d\d (?:Claude Code|Codex|Gemini CLI|Antigravity)$");
pattern!(
    FIGURES,
    r"^Time: [\d: -]+ to [\d: -]+ · (\d+) messages? · Tokens: (?:[\d,]+|unknown)",
    r"(?: · \d+ lines? skipped)? · Archive: `[^`]+`$"
);
pattern!(CACHE_WRITE, r"^([\d,]+)(?: \(([\d,]+) for 1 h\))?$");
pattern!(MARK, r" \^([0-9a-f]{6})\b");

/// A block as it stands, with whatever a person has changed.
pub struct Block {
    pub key: Key,
    /// Its file's.
    pub day: Date,
    pub project: String,
    /// It starts with the time.
    pub heading: String,
    /// Whether its tool records tokens.
    pub counts_tokens: bool,
    pub usage: Vec<Usage>,
    pub points: Vec<Point>,
    figures: Option<String>,
}

/// A bullet of a block or of a snapshot.
#[derive(Clone)]
pub struct Point {
    pub section: SummaryPart,
    pub text: String,
    pub is_ticked: bool,
    pub gist: Gist,
    /// The digits that end a bullet of daybook's.
    pub mark: Option<String>,
}

pub fn path(day: Date) -> String {
    format!("{SESSIONS}/{day}.md")
}

/// Writes a file of `sessions/` in the pass's commit, or beside it if git is told to ignore the file.
pub fn save(pass: &mut Pass, memory: &Memory, path: &str, text: String) -> Result<()> {
    if memory.git()?.map_or(Ok(false), |git| git.ignores(path))? {
        return memory.writer()?.write(path, &text);
    }
    pass.put_beside(path, text);
    Ok(())
}

/// Whether any worktree has a bullet with this mark.
pub fn has_bullet(memory: &Memory, mark: &str) -> Result<bool> {
    let bullet = bullet_with(mark)?;
    for memory in memory.with_siblings()? {
        if memory.vault.texts_in(SESSIONS)?.0.values().any(|text| bullet.is_match(text)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Strikes out the bullet with this mark, in whichever worktree has it. Returns its file's path, if there is one.
pub fn strike(memory: &Memory, mark: &str) -> Result<Option<String>> {
    let bullet = bullet_with(mark)?;
    let mut found = None;
    for memory in memory.with_siblings()? {
        for (path, _) in memory.vault.texts_in(SESSIONS)?.0.into_iter().filter(|(_, text)| bullet.is_match(text)) {
            memory.writer()?.edit(&path, |text| bullet.replace_all(text, "- ~~${1}~~ ${2}").into_owned())?;
            found = Some(path);
        }
    }
    Ok(found)
}

/// Captures the bullet's words and its mark.
fn bullet_with(mark: &str) -> Result<Regex> {
    Ok(Regex::new(&format!(r"(?m)^- (?:\[.\] )?(?:~~)?(.*?)(?:~~)? (\^{})\b", regex::escape(mark)))?)
}

/// Where a merge has left a conversation twice, its fuller block stands.
pub fn all<'t>(files: impl IntoIterator<Item = (&'t String, &'t String)>) -> BTreeMap<Key, Block> {
    let mut blocks = Vec::new();
    for (path, text) in files {
        let name = path.rsplit('/').next().and_then(|name| name.strip_suffix(".md")?.parse::<Date>().ok());
        let Some(day) = name.filter(|&day| self::path(day) == *path) else { continue };
        let sheet = Sheet::parse(text);
        blocks.extend(sheet.blocks().map(|(key, lines)| Block::parse(key, day, lines)));
    }
    blocks.sort_by_key(Block::total);
    blocks.into_iter().map(|block| (block.key.clone(), block)).collect()
}

/// With those that only other branches have, from the newest.
pub fn with_unmerged(own: &Texts, elsewhere: &[BranchFile]) -> Vec<Block> {
    let mut blocks =
        Vec::from_iter(all(elsewhere.iter().map(|file| (&file.path, &file.text)).chain(own)).into_values());
    blocks.sort_by_key(|block| Reverse((block.last_day(), block.day, block.start())));
    blocks
}

impl Point {
    /// The list items that are not struck out, under the headings that name a section.
    pub fn all<'l>(
        lines: impl Iterator<Item = &'l str>,
        section_of: impl Fn(&str) -> Option<SummaryPart>,
    ) -> Vec<Point> {
        let (mut section, mut points) = (None, Vec::new());
        for line in lines {
            section = if line.starts_with('#') { section_of(line) } else { section };
            if let (Some(section), Some(item)) = (section, list_item(line).filter(|item| !item.starts_with("~~"))) {
                let (is_ticked, text) = task(line).unwrap_or((false, item));
                let (mark, text) =
                    (MARK.captures(text).map(|found| found[1].to_owned()), plain(&MARK.replace(text, "")));
                points.push(Point { section, gist: Gist::of(&text), text, is_ticked, mark });
            }
        }
        points
    }
}

impl Block {
    fn parse(key: Key, day: Date, lines: &[String]) -> Block {
        let mut lines = lines.iter().map(|line| line.trim_end());
        let project = lines.clone().find_map(|line| Some(unescape(NAME.captures(line)?[1].trim())));
        let figures = lines.clone().find(|line| FIGURES.is_match(line)).map(str::to_owned);
        let usage = lines.clone().filter_map(parse_row).collect();
        let counts_tokens = !lines.clone().any(|line| line.starts_with("Time: ") && line.contains("Tokens: unknown"));
        let heading = lines.next().unwrap_or_default().to_owned();
        let points = Point::all(lines, section_of);
        Block { key, day, project: project.unwrap_or_default(), heading, counts_tokens, usage, points, figures }
    }

    /// Midnight if a person has retyped both lines that tell it.
    pub fn start(&self) -> NaiveTime {
        let written = self.figures.as_deref().map_or(self.heading.get(3..8), |figures| figures.get(6..11));
        written.and_then(|time| time.parse().ok()).unwrap_or_default()
    }

    pub fn last_day(&self) -> Date {
        self.usage.iter().map(|usage| usage.day).fold(self.day, Date::max)
    }

    fn total(&self) -> u64 {
        self.usage.iter().map(|usage| usage.tokens.total()).sum()
    }

    /// Whether there is nothing to add. Another machine may have had more of the conversation's files than this one.
    pub(super) fn has_all_of(&self, conversation: &Conversation) -> bool {
        let messages = self.figures.as_deref().and_then(|line| FIGURES.captures(line)?[1].parse::<usize>().ok());
        let has_more = match conversation.tokens() {
            Some(tokens) => self.total() > tokens.total(),
            None => messages > Some(conversation.prose.messages),
        };
        has_more || self.figures == Some(figures(conversation))
    }
}

fn section_of(line: &str) -> Option<SummaryPart> {
    SummaryPart::ALL.into_iter().find(|section| line.strip_prefix("### ") == Some(section.name()))
}

fn heading(conversation: &Conversation) -> String {
    let opening = conversation.prose.opening.as_deref().map(|text| plain(text.trim_start_matches(['#', ' '])));
    let title = opening.filter(|text| !text.is_empty()).map(|text| format!(": {}", escape(&shorten(&text, 80))));
    format!("## {} {}{}", conversation.start.format("%H:%M"), conversation.key.tool.name(), title.unwrap_or_default())
}

fn figures(conversation: &Conversation) -> String {
    let Conversation { start, end, prose, skipped, archive, .. } = conversation;
    let end = end.format(if end.date_naive() == start.date_naive() { "%H:%M" } else { "%Y-%m-%d %H:%M" });
    let tokens = conversation.tokens().map_or(UNKNOWN.to_owned(), |tokens| grouped(tokens.total()));
    let mut fields = vec![
        format!("Time: {} to {end}", start.format("%H:%M")),
        count(prose.messages, "message"),
        format!("Tokens: {tokens}"),
    ];
    fields.extend((skipped.all() > 0).then(|| format!("{} skipped", count(skipped.all(), "line"))));
    fields.push(format!("Archive: `{archive}`"));
    fields.join(DOT)
}

fn usage_table(usage: &[Usage]) -> Vec<String> {
    let row = |Usage { day, model, tokens }: &Usage| {
        let for_long = (tokens.cache_write_1h > 0).then(|| format!(" ({} for 1 h)", grouped(tokens.cache_write_1h)));
        let written = grouped(tokens.cache_write) + &for_long.unwrap_or_default();
        let (input, output) = (grouped(tokens.input), grouped(tokens.output));
        vec![day.to_string(), escape(model), input, output, written, grouped(tokens.cache_read)]
    };
    table::print(&COLUMNS, &usage.iter().map(row).collect::<Vec<_>>()).lines().map(str::to_owned).collect()
}

fn cells(line: &str) -> Option<[String; 6]> {
    table::is_row(line).then(|| table::cells(line))?.try_into().ok()
}

/// The indices of the lines of daybook's own table.
fn table_lines(lines: &[String]) -> Vec<usize> {
    let is_header = |line: &String| cells(line).is_some_and(|cells| cells == COLUMNS);
    let Some(header) = lines.iter().position(is_header) else { return Vec::new() };
    let is_rule = |index: usize| index == header + 1 && lines[index].chars().all(|c| "|-: \r".contains(c));
    let table = (header..lines.len()).take_while(|&index| table::is_row(&lines[index]));
    table.filter(|&index| index == header || is_rule(index) || parse_row(&lines[index]).is_some()).collect()
}

fn parse_row(line: &str) -> Option<Usage> {
    let [day, model, input, output, written, read] = cells(line)?;
    let number = |text: &str| text.replace(',', "").parse::<u64>().ok().map(|number| number.min(Tokens::MOST));
    let written = CACHE_WRITE.captures(&written)?;
    let tokens = Tokens {
        input: number(&input)?,
        output: number(&output)?,
        cache_write: number(&written[1])?,
        cache_write_1h: written.get(2).map_or(Some(0), |long| number(long.as_str()))?,
        cache_read: number(&read)?,
    };
    Some(Usage { day: day.parse().ok()?, model: unescape(&model), tokens })
}
