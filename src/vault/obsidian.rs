//! A vault that was its owner's first: the folders that they keep from agents, and the days of their daily notes.

use anyhow::Result;
use regex::Regex;
use serde_json::Value;

use super::{
    Vault,
    layout::{self, LEFT_OUT, MEMORY},
};
use crate::{
    model::Date,
    text::{self, pattern},
};

pub const OBSIDIAN: &str = ".obsidian";

/// The paths that are no documents of the vault.
pub struct LeftOut(Vec<Regex>);

/// How daily notes are named, as formats of chrono's.
pub struct DailyNotes(Vec<String>);

impl Vault {
    /// What `.daybookignore` names, and Obsidian's excluded files and templates.
    pub fn left_out(&self) -> Result<LeftOut> {
        let list = self.path(LEFT_OUT);
        let list = if list.exists() { text::read(&list)? } else { String::new() };
        let mut rules: Vec<Regex> =
            list.split(['\n', '\r']).map(str::trim).filter(|line| !line.starts_with('#')).filter_map(rule).collect();
        let (excluded, templates) = (self.setting("app", "userIgnoreFilters"), self.setting("templates", "folder"));
        for filter in excluded.as_array().into_iter().flatten().chain([&templates]).filter_map(Value::as_str) {
            rules.extend(match filter.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
                Some(expression) => Regex::new(expression).ok(),
                None => rule(&format!("/{filter}")),
            });
        }
        Ok(LeftOut(rules))
    }

    pub fn daily_notes(&self) -> DailyNotes {
        pattern!(TOKEN, r"\[([^\]]*)\]|YYYY|YY|M{1,4}|DD?|d{3,4}|%");
        let in_chronos_terms = |found: &regex::Captures| match &found[0] {
            "YYYY" => "%Y".to_owned(),
            "YY" => "%y".to_owned(),
            "MMMM" | "MMM" => "%B".to_owned(),
            "MM" | "M" => "%m".to_owned(),
            "DD" | "D" => "%d".to_owned(),
            "dddd" | "ddd" => "%A".to_owned(),
            other => other.trim_matches(['[', ']']).replace('%', "%%"),
        };
        let chosen = self.setting("daily-notes", "format");
        let chosen = chosen.as_str().map(|format| TOKEN.replace_all(format, in_chronos_terms).into_owned());
        DailyNotes(chosen.into_iter().chain(["%Y-%m-%d".to_owned()]).collect())
    }

    /// Null where Obsidian has none.
    fn setting(&self, file: &str, key: &str) -> Value {
        let json = text::read(&self.path(&format!("{OBSIDIAN}/{file}.json"))).unwrap_or_default();
        serde_json::from_str::<Value>(&json).unwrap_or_default()[key].clone()
    }
}

/// As in `.gitignore`, a name matches at any depth, a path from the top, and `*` within a name. Case does not count.
fn rule(line: &str) -> Option<Regex> {
    let line = line.trim_matches(['"', '\'']).replace('\\', "/");
    let line = line.trim_end_matches("/**").trim_end_matches("/*").trim_end_matches('/');
    let start = if line.contains('/') && !line.starts_with("**/") { "^" } else { "(^|/)" };
    let path = line.trim_start_matches("**/").trim_start_matches("./").trim_start_matches('/');
    let path = regex::escape(path).replace(r"\*\*", ".*").replace(r"\*", "[^/]*");
    Regex::new(&format!(r"(?i){start}{path}(/|$|\.md$)")).ok().filter(|_| !path.is_empty())
}

impl LeftOut {
    /// daybook's own files are never left out.
    pub fn has(&self, path: &str) -> bool {
        let is_own = layout::is_agents(path) || path.split('/').next() == Some(MEMORY);
        !is_own && self.0.iter().any(|rule| rule.is_match(path))
    }
}

impl DailyNotes {
    /// A format may have folders in it, and a title may follow the date.
    pub fn day_of(&self, path: &str) -> Option<Date> {
        let endings = || [path].into_iter().chain(path.match_indices('/').map(|(at, _)| &path[at + 1..]));
        let day = |format: &String| {
            let mut read = endings().filter_map(|ending| Date::parse_and_remainder(ending, format).ok());
            read.find(|(day, _)| chrono::Datelike::year(day) > 1900).map(|(day, _)| day)
        };
        self.0.iter().find_map(day)
    }
}
