//! Markdown laid out for a terminal: coloured, wrapped, and with its tables lined up.

use std::io::IsTerminal;

use console::{Alignment, Style, Term, measure_text_width as width_of, pad_str, style};
use textwrap::{Options, WordSplitter::NoHyphenation};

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
    wrap(&words(rest, &base, language).join(" "), &format!("{indent}{mark}"), width)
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
fn wrap(text: &str, lead: &str, width: usize) -> Vec<String> {
    if text.is_empty() {
        return vec![lead.to_owned()];
    }
    let hang = " ".repeat(width_of(lead));
    let options = Options::new(width).initial_indent(lead).subsequent_indent(&hang);
    textwrap::wrap(text, options.break_words(false).word_splitter(NoHyphenation)).into_iter().map(Into::into).collect()
}

/// A line for each row, in as many columns as the first has.
pub fn in_columns(rows: &[Vec<String>]) -> Vec<String> {
    let widest = |column| rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| width_of(cell)).max();
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).filter_map(widest).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, width)| pad_str(cell, width + 2, Alignment::Left, None));
        cells.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}

/// In columns where they fit, and else one block for each row.
fn lay_table(table: &Table, width: usize) -> Vec<String> {
    let shown = |row: &Vec<String>| row.iter().map(|cell| markdown::for_terminal(cell)).collect::<Vec<_>>();
    let rows: Vec<_> = [&table.titles].into_iter().chain(&table.rows).map(shown).collect();
    let mut lines = in_columns(&rows);
    if lines.iter().all(|line| width_of(line) + 2 <= width) {
        lines[0] = style(&lines[0]).bold().to_string();
        return lines;
    }
    let header = &rows[0];
    let hang = header.iter().skip(1).map(|name| width_of(name)).max().unwrap_or(0);
    let block = |row: &Vec<String>| {
        let cells = header.iter().zip(row).skip(1).filter(|(_, cell)| !cell.is_empty()).flat_map(|(name, cell)| {
            let lead = format!("  {}  ", style(format!("{name:hang$}")).dim());
            wrap(&cell.split_whitespace().collect::<Vec<_>>().join(" "), &lead, width)
        });
        row.first().map(|first| style(first).bold().to_string()).into_iter().chain(cells).collect::<Vec<_>>()
    };
    rows[1..].iter().flat_map(block).collect()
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
