//! A document's tables as CSV and as a workbook. A cell is text or a number, never a formula.

use anyhow::{Context, Result};
use rust_xlsxwriter::{ExcelDateTime, Format, FormatAlign, Workbook};

use crate::markdown::{self, Document, table::Table};

/// The longest text that a cell of a workbook can hold.
const LONGEST: usize = 32_767;

pub struct Sheet {
    /// The heading above the table.
    pub name: String,
    /// The header, then the rows.
    rows: Vec<Vec<String>>,
}

/// As the tables stand, with whatever people have typed in them. Each citation becomes its ID.
pub fn of(document: &Document) -> Vec<Sheet> {
    let sheet = |table: Table| {
        let heading = document.lines[..table.start].iter().rev().find(|line| line.text.starts_with('#'));
        let width = table.header.len();
        let cells = |row: Vec<String>| {
            row.into_iter()
                .chain(std::iter::repeat(String::new()))
                .take(width)
                .map(|cell| markdown::for_terminal(&cell))
                .collect()
        };
        Sheet {
            name: heading.map_or("Table".to_owned(), |line| markdown::plain(line.text.trim_start_matches('#'))),
            rows: std::iter::once(table.titles).chain(table.rows).map(cells).collect(),
        }
    };
    Table::all(document).into_iter().map(sheet).collect()
}

/// The one whose heading holds this name.
pub fn named<'s>(sheets: &'s [Sheet], name: &str) -> Result<&'s Sheet> {
    let found = sheets.iter().find(|sheet| sheet.name.to_lowercase().contains(&name.to_lowercase()));
    let names = || sheets.iter().map(|sheet| format!("`{}`", sheet.name)).collect::<Vec<_>>().join(", ");
    found.with_context(|| {
        if sheets.is_empty() {
            "it has no table".to_owned()
        } else {
            format!("it has no table `{name}`, only {}", names())
        }
    })
}

impl Sheet {
    /// Excel takes it for UTF-8 only with a byte-order mark. A cell that a spreadsheet would take for a formula gets an
    /// apostrophe before it.
    pub fn csv(&self) -> Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
        let as_text = |cell: &String| {
            if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell.clone() }
        };
        for row in &self.rows {
            writer.write_record(row.iter().map(as_text))?;
        }
        Ok(writer.into_inner()?)
    }
}

pub fn xlsx(sheets: &[Sheet]) -> Result<Vec<u8>> {
    let mut workbook = Workbook::new();
    let (bold, text) = (Format::new().set_bold(), Format::new().set_text_wrap().set_align(FormatAlign::Top));
    let date = text.clone().set_num_format("yyyy-mm-dd");
    for (nth, sheet) in sheets.iter().enumerate() {
        let name: String = sheet.name.chars().filter(|c| c.is_ascii_alphanumeric() || *c == ' ').take(27).collect();
        let page = workbook.add_worksheet().set_name(format!("{} {name}", nth + 1).trim())?.set_freeze_panes(1, 0)?;
        for (row, cells) in (0..).zip(&sheet.rows) {
            for (column, cell) in (0..).zip(cells) {
                let day =
                    cell.parse::<crate::model::Date>().ok().and_then(|_| ExcelDateTime::parse_from_str(cell).ok());
                match (
                    cell.parse::<f64>()
                        .ok()
                        .filter(|number| (0.0..1e12).contains(number) && number.to_string() == *cell),
                    day,
                ) {
                    _ if row == 0 => page.write_string_with_format(row, column, cell, &bold),
                    (Some(number), _) => page.write_number_with_format(row, column, number, &text),
                    (_, Some(day)) => page.write_datetime_with_format(row, column, day, &date),
                    _ => page.write_string_with_format(
                        row,
                        column,
                        cell.chars().take(LONGEST).collect::<String>(),
                        &text,
                    ),
                }?;
            }
        }
        for (column, index) in (0..).zip(0..sheet.rows[0].len()) {
            let longest = sheet.rows.iter().map(|row| row[index].chars().count()).max().unwrap_or(0);
            page.set_column_width(column, longest.clamp(8, 60) as f64 + 2.0)?;
        }
    }
    Ok(workbook.save_to_buffer()?)
}
