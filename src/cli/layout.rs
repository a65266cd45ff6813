//! Markdown laid out for a terminal: coloured, wrapped, and with its tables lined up.

use std::io::IsTerminal;

use console::{Style, Term, measure_text_width as width_of, style};

use super::Context;
use crate::{
    language::Language,
    markdown::{self, DOT, Document, table::Table},
};

/// Longer lines are hard to read.
const WIDEST: usize = 120;

impl Context {
    /// The text as it is, where it is piped.
    pub(super) fn laid_out(&self, text: &str) -> String {
        let language = || self.vault.config().and_then(|config| Language::load(&self.vault, &config.language));
        match std::io::stdout().is_terminal().then(language) {
            Some(Ok(language)) => lay_out(text, usize::from(Term::stdout().size().1).clamp(30, WIDEST), &language),
            _ => text.to_owned(),
        }
    }
}

fn lay_out(text: &str, width: usize, language: &Language) -> String {
    let document = Document::parse(text);
    let tables = Table::all(&document);
    let mut lines = Vec::new();
    for (index, line) in document.lines.iter().enumerate() {
        match tables.iter().find(|table| (table.start..table.end()).contains(&index)) {
            Some(table) if table.start == index => lines.extend(lay_table(table, width)),
            Some(_) => {}
            None => lines.extend(lay_line(&line.text, width, language)),
        }
    }
    lines.join("\n")
}

fn lay_line(line: &str, width: usize, language: &Language) -> Vec<String> {
    let text = line.trim_start();
    let indent = " ".repeat((line.len() - text.len()).min(8));
    let (mark, rest, base) = match (markdown::task(text), markdown::list_item(text), text.trim_start_matches('#')) {
        (Some((ticked, rest)), ..) => (if ticked { "[x] " } else { "[ ] " }, rest, Style::new()),
        (_, Some(rest), _) => ("• ", rest, Style::new()),
        (.., title) if text.starts_with("###") => ("", title, Style::new().cyan()),
        (.., title) if text.starts_with('#') => ("", title, Style::new().bold().underlined()),
        _ if text.starts_with('>') => ("", &text[1..], Style::new().yellow()),
        _ if text.starts_with('_') => ("", text, Style::new().dim()),
        _ => ("", text, Style::new()),
    };
    wrap(&words(rest, &base, language), &format!("{indent}{mark}"), width)
}

/// Each word, styled. A bold label gets the colour of its meaning, and sources recede.
fn words(markdown: &str, base: &Style, language: &Language) -> Vec<String> {
    let is_sources = |field: &str| crate::model::Id::parse(&markdown::for_terminal(field)).is_some();
    let mut all = Vec::new();
    for (nth, field) in markdown.split(DOT).enumerate() {
        all.extend((nth > 0).then(|| style("·").dim().to_string()));
        for (nth, part) in field.split("**").enumerate() {
            let look = match language.name_of("label", part) {
                _ if is_sources(field) => Style::new().dim(),
                _ if nth % 2 == 0 => base.clone(),
                "missed" | "at_risk" | "blocked" | "blocker" => Style::new().bold().red(),
                "approval" | "delivery" | "unblocked" => Style::new().bold().green(),
                _ => base.clone().bold(),
            };
            all.extend(markdown::for_terminal(part).split_whitespace().map(|word| look.apply_to(word).to_string()));
        }
    }
    all
}

/// Lines that start with `lead`, or hang under it.
fn wrap(words: &[String], lead: &str, width: usize) -> Vec<String> {
    let (mut lines, hang) = (vec![lead.to_owned()], width_of(lead));
    for (nth, word) in words.iter().enumerate() {
        match lines.last_mut() {
            Some(line) if nth == 0 => *line += word,
            Some(line) if width_of(line) + 1 + width_of(word) <= width => *line += &format!(" {word}"),
            _ => lines.push(" ".repeat(hang) + word),
        }
    }
    lines
}

/// In columns where they fit, and else one block for each row.
fn lay_table(table: &Table, width: usize) -> Vec<String> {
    let shown = |row: &Vec<String>| row.iter().map(|cell| markdown::for_terminal(cell)).collect::<Vec<_>>();
    let (header, rows) = (shown(&table.titles), table.rows.iter().map(shown).collect::<Vec<_>>());
    let widest = |index: usize| {
        rows.iter().chain([&header]).filter_map(|row| row.get(index)).map(|cell| width_of(cell)).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..header.len()).map(|index| widest(index) + 2).collect();
    if widths.iter().sum::<usize>() <= width {
        let padded = |(cell, width): (&String, &usize)| {
            console::pad_str(cell, *width, console::Alignment::Left, None).into_owned()
        };
        let line = |row: &Vec<String>| row.iter().zip(&widths).map(padded).collect::<String>().trim_end().to_owned();
        return std::iter::once(style(line(&header)).bold().to_string()).chain(rows.iter().map(line)).collect();
    }
    let hang = header.iter().skip(1).map(|name| width_of(name)).max().unwrap_or(0);
    let block = |row: &Vec<String>| {
        let cells = header.iter().zip(row).skip(1).filter(|(_, cell)| !cell.is_empty()).flat_map(|(name, cell)| {
            let lead = format!("  {}  ", style(format!("{name:hang$}")).dim());
            wrap(&cell.split_whitespace().map(str::to_owned).collect::<Vec<_>>(), &lead, width)
        });
        row.first().map(|first| style(first).bold().to_string()).into_iter().chain(cells).collect::<Vec<_>>()
    };
    rows.iter().flat_map(block).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_hang_and_a_wide_table_becomes_blocks() {
        let text = "## Plan\n- [ ] **Missed** · the boat \\| hull is late · [4 May](a.md \"jsonl:a/1\")\n\n| Who | What |\n| --- | --- |\n| Mara | a very long cell of words |";
        let laid = |width| console::strip_ansi_codes(&lay_out(text, width, &Language::english().unwrap())).into_owned();
        assert_eq!(
            laid(30),
            "Plan\n[ ] Missed · the boat | hull\n    is late · jsonl:a/1\n\nMara\n  What  a very long cell of\n        words"
        );
        assert!(laid(80).ends_with("Who   What\nMara  a very long cell of words"));
    }
}
