//! Markdown tables. Cells are kept as their source text: a parser that renders them would not give that text back.

use super::{Document, cited, gist};

/// The column whose first citation names the row. A table without it names each row by its first cell.
pub const SOURCE: &str = "Source";
pub const STATE: &str = "State";

#[derive(Clone, Debug)]
pub struct Table {
    /// The index of its header line. The rule follows, then the rows.
    pub start: usize,
    /// The names of its columns, which are the same in every language.
    pub header: Vec<String>,
    /// What its header line calls them.
    pub titles: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn all(document: &Document) -> Vec<Table> {
        let lines = &document.lines;
        let (mut tables, names) = (Vec::new(), document.column_names());
        let mut index = 0;
        while index + 1 < lines.len() {
            if is_row(&lines[index].text) && is_rule(&lines[index + 1].text) {
                let rows =
                    lines[index + 2..].iter().take_while(|line| is_row(&line.text)).map(|line| cells(&line.text));
                let titles = cells(&lines[index].text);
                let header = titles.iter().map(|title| names.get(title).unwrap_or(title).clone()).collect();
                let table = Table { start: index, header, titles, rows: rows.collect() };
                index = table.end();
                tables.push(table);
            } else {
                index += 1;
            }
        }
        tables
    }

    /// The index of the line after it.
    pub fn end(&self) -> usize {
        self.line_of(self.rows.len())
    }

    pub fn line_of(&self, row: usize) -> usize {
        self.start + 2 + row
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        let name = gist(name).to_lowercase();
        self.header.iter().position(|known| gist(known).to_lowercase() == name)
    }

    pub fn cell(&self, row: usize, column: &str) -> Option<&str> {
        self.column(column).map(|index| self.rows[row].get(index).map_or("", String::as_str))
    }

    /// What tells a row from the others across renderings, wherever the column `first` has been moved to.
    pub fn key(&self, row: usize, first: &str) -> String {
        let source = self.cell(row, SOURCE).and_then(|cell| cited(cell).into_iter().next());
        source.map_or_else(|| gist(self.cell(row, first).unwrap_or_default()), |id| id.to_string())
    }

    /// Takes from `candidates` the table that shares most of these columns, if it shares more than half.
    pub fn take_like(candidates: &mut Vec<Table>, columns: &[&String]) -> Option<Table> {
        let shared = |table: &Table| columns.iter().filter(|name| table.column(name).is_some()).count();
        let fits = |table: &Table| shared(table) * 2 > columns.len().min(table.header.len()).max(1);
        let best =
            (0..candidates.len()).rev().filter(|&i| fits(&candidates[i])).max_by_key(|&i| shared(&candidates[i]))?;
        Some(candidates.remove(best))
    }
}

pub fn is_row(line: &str) -> bool {
    line.trim_start().starts_with('|')
}

fn is_rule(line: &str) -> bool {
    is_row(line) && line.contains('-') && line.chars().all(|c| "|-: \t".contains(c))
}

pub fn cells(line: &str) -> Vec<String> {
    let mut cells = vec![String::new()];
    let mut escaped = false;
    for c in line.trim().chars().skip(1) {
        match cells.last_mut() {
            Some(cell) if c != '|' || escaped => cell.push(c),
            _ => cells.push(String::new()),
        }
        escaped = c == '\\' && !escaped;
    }
    cells.pop_if(|last| last.is_empty());
    cells.iter().map(|cell| cell.trim().to_owned()).collect()
}

pub fn row(cells: &[impl AsRef<str>]) -> String {
    cells.iter().fold("|".to_owned(), |line, cell| match cell.as_ref() {
        "" => line + " |",
        cell => line + " " + cell + " |",
    })
}

/// Adds words to a row's cell, beside any others that it has.
pub fn add_to_cell(cells: &mut Vec<String>, index: usize, words: &str) {
    cells.resize(cells.len().max(index + 1), String::new());
    let cell = &mut cells[index];
    if !cell.contains(words) {
        cell.extend([if cell.is_empty() { "" } else { " / " }, words]);
    }
}

pub fn rule(columns: usize) -> String {
    row(&vec!["---"; columns])
}

/// A whole table, or nothing if it has no rows. The cells are Markdown already.
pub fn print(header: &[&str], rows: &[Vec<String>]) -> String {
    if rows.is_empty() {
        return String::new();
    }
    [row(header), rule(header.len())]
        .into_iter()
        .chain(rows.iter().map(|cells| row(cells)))
        .collect::<Vec<_>>()
        .join("\n")
}
