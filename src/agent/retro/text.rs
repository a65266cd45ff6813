//! A retro as Markdown.

use anyhow::Result;

use super::{Cited, Project, Retro, Spend};
use crate::{
    agent::transcript::{UNKNOWN, grouped},
    language::Style,
    markdown::{DOT, escape, table},
    model::words::count,
    report::{Brief, Templates},
};

/// How many lines of one list are spelt out.
const ROOM: usize = 12;

impl Retro {
    /// `is_saved` says that it goes in a file, from where it can link to its sources.
    pub fn text(&self, templates: &Templates, is_saved: bool) -> Result<String> {
        let day = |cited: &Cited| match cited.date.format("%a %-d %b") {
            label if is_saved => format!("[{label}](../{}.md)", cited.date),
            label => label.to_string(),
        };
        let title = format!("Agents' retro{DOT}{}", self.span.name());
        let mut brief = Brief { title, notices: self.notices(), ..Brief::default() };
        brief.add("Tokens and cost", self.table().lines().map(str::to_owned));
        for Project { project, spend, did, decisions } in &self.projects {
            let line = |start: &str, cited: &Cited| format!("- {start}{}{DOT}{}", escape(&cited.text), day(cited));
            let done = folded(did, |cited| line("", cited));
            let decided = folded(decisions, |cited| line("**Decided:** ", cited));
            let heading = format!("{}{DOT}{} tokens{DOT}{}", escape(project), spend.total(), spend.dollars());
            brief.add(heading, decided.into_iter().chain(done));
        }
        let step = |step: &Cited| format!("- {}: {}{DOT}{}", escape(&step.project), escape(&step.text), day(step));
        brief.add("Unfinished next steps", self.unfinished.iter().map(step));
        let blockers = self.recurring.iter().map(|blocker| {
            let mut places: Vec<String> =
                blocker.seen.iter().map(|it| format!("{} {}", escape(&it.project), day(it))).collect();
            places.dedup();
            format!("- **{} times:** {}{DOT}{}", blocker.seen.len(), escape(&blocker.text), places.join(", "))
        });
        brief.add("Recurring blockers", blockers);
        brief.render(templates, "retro.md", &Style::outside(self.span.last()), || serde_json::json!(self))
    }

    fn notices(&self) -> Vec<String> {
        let Spend { conversations, uncounted, unpriced, .. } = &self.all;
        let models = escape(&unpriced.iter().cloned().collect::<Vec<_>>().join(", "));
        let notices = [
            (
                !self.unreadable.is_empty(),
                format!("**Not read:** {}, locked or not text.", count(self.unreadable.len(), "file")),
            ),
            (*conversations == 0, "No conversation was captured in this time.".to_owned()),
            (
                !unpriced.is_empty(),
                format!("**No price** for some or all tokens of {models}; add `prices` to daybook.yaml."),
            ),
            (
                *uncounted > 0,
                format!("**No token counts** in the transcripts of {}.", count(*uncounted, "conversation")),
            ),
        ];
        notices.into_iter().filter_map(|(is_so, notice)| is_so.then_some(notice)).collect()
    }

    fn table(&self) -> String {
        let row = |name: String, spend: &Spend| {
            let tokens = spend.tokens.filter(|tokens| tokens.total() > 0);
            let cached =
                tokens.map_or(String::new(), |it| format!("{:.0}%", it.cache_read as f64 / it.total() as f64 * 100.0));
            vec![name, spend.conversations.to_string(), spend.total(), cached, spend.dollars()]
        };
        let mut rows: Vec<_> =
            self.projects.iter().map(|project| row(escape(&project.project), &project.spend)).collect();
        rows.extend((rows.len() > 1).then(|| row("**All**".to_owned(), &self.all)));
        table::print(&["Project", "Conversations", "Tokens", "From cache", "Cost at API prices"], &rows)
    }
}

impl Spend {
    fn total(&self) -> String {
        self.tokens.map_or(UNKNOWN.to_owned(), |tokens| grouped(tokens.total()))
    }

    fn dollars(&self) -> String {
        let cents = (self.known_cost * 100.0).round() as u64;
        let amount = format!("${}.{:02}", grouped(cents / 100), cents % 100);
        match self.cost {
            Some(cost) if cents == 0 && cost > 0.0 => "under $0.01".to_owned(),
            Some(_) => amount,
            None if cents == 0 => "cost unknown".to_owned(),
            None => format!("at least {amount}"),
        }
    }
}

/// As many lines as fit, in order, and a count of the rest. Each conversation's first comes before the second of any.
fn folded(all: &[Cited], line: impl Fn(&Cited) -> String) -> Vec<String> {
    let place = |nth: usize| all[..nth].iter().rev().take_while(|it| it.conversation == all[nth].conversation).count();
    let mut shown: Vec<usize> = (0..all.len()).rev().collect();
    shown.sort_by_cached_key(|&nth| place(nth));
    let hidden = shown.split_off(ROOM.min(all.len())).len();
    shown.sort();
    let rest = (hidden > 0).then(|| format!("- and {hidden} more, which `--json` lists"));
    shown.into_iter().map(|nth| line(&all[nth])).chain(rest).collect()
}
