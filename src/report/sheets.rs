//! A document's tables as CSV and as a workbook. A cell is text or a number, never a formula.

use anyhow::{Context, Result};
use rust_xlsxwriter::{ExcelDateTime, Format, FormatAlign, Workbook, Worksheet};

use crate::{
    markdown::{self, Document, table::Table},
    model::Money,
    report::tracker::AMOUNT,
};

/// The longest text that a cell of a workbook can hold.
const LONGEST: usize = 32_767;

pub struct Sheet {
    /// The heading above the table.
    pub name: String,
    /// The header, then the rows.
    rows: Vec<Vec<String>>,
    /// The column of prices, if it has one.
    amounts: Option<usize>,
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
            amounts: table.column(AMOUNT),
            name: heading.map_or("Table".to_owned(), |line| markdown::plain(line.text.trim_start_matches('#'))),
            rows: std::iter::once(table.titles).chain(table.rows).map(cells).collect(),
        }
    };
    Table::all(document).into_iter().map(sheet).collect()
}

/// The tables, and a sheet for each section that is a list, such as a review's summary, in the document's order.
pub fn with_lists(document: &Document) -> Vec<Sheet> {
    let section = |lines: &[markdown::Line]| {
        let tables = of(&Document { lines: lines.to_vec(), front: document.front.clone(), ..Document::default() });
        let item = |line: &markdown::Line| {
            let indent = if line.text.starts_with(' ') { "    " } else { "" };
            Some(vec![format!("{indent}{}", markdown::for_terminal(markdown::list_item(line.text.trim_start())?))])
        };
        let items: Vec<Vec<String>> = lines.iter().filter_map(item).collect();
        let name = lines.first().map_or(String::new(), |heading| markdown::plain(heading.text.trim_start_matches('#')));
        let list = (!items.is_empty()).then(|| Sheet {
            rows: [vec![vec![name.clone()]], items].concat(),
            name,
            amounts: None,
        });
        tables.into_iter().chain(list)
    };
    document.sections().into_iter().flat_map(|one| section(&document.lines[one.lines])).collect()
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
    for (nth, sheet) in sheets.iter().enumerate() {
        let name: String = sheet.name.chars().filter(|c| c.is_alphanumeric() || *c == ' ').take(27).collect();
        let page = workbook.add_worksheet().set_name(format!("{} {name}", nth + 1).trim())?.set_freeze_panes(1, 0)?;
        for (column, title) in (0..).zip(&sheet.rows[0]) {
            let index = usize::from(column);
            page.write_string_with_format(0, column, title, &Format::new().set_bold())?;
            for (row, cells) in (0..).zip(&sheet.rows).skip(1) {
                write_cell(page, (row, column), &cells[index], sheet.amounts == Some(index))?;
            }
            let longest = sheet.rows.iter().map(|row| row[index].chars().count()).max().unwrap_or(0);
            let widest = if sheet.rows[0].len() == 1 { 120 } else { 60 };
            page.set_column_width(column, longest.clamp(8, widest) as f64 + 2.0)?;
        }
    }
    Ok(workbook.save_to_buffer()?)
}

/// A price is a number that shows its currency. A length of work stays text, so that no sum adds days to euros.
fn write_cell(page: &mut Worksheet, (row, column): (u32, u16), cell: &str, is_amount: bool) -> Result<()> {
    let format = Format::new().set_text_wrap().set_align(FormatAlign::Top);
    let number = cell.parse::<f64>().ok().filter(|number| (0.0..1e12).contains(number) && number.to_string() == cell);
    let price = is_amount.then(|| Money::typed(cell).ok()).flatten().filter(|amount| !amount.is_time());
    let day = cell.parse::<crate::model::Date>().ok().and_then(|_| ExcelDateTime::parse_from_str(cell).ok());
    if let Some(number) = number {
        page.write_number_with_format(row, column, number, &format)?;
    } else if let Some(price) = price {
        let format = format.set_num_format(format!("\"{}\"#,##0.00", price.currency));
        page.write_number_with_format(row, column, price.cents as f64 / 100.0, &format)?;
    } else if let Some(day) = day {
        page.write_datetime_with_format(row, column, day, &format.set_num_format("yyyy-mm-dd"))?;
    } else {
        page.write_string_with_format(row, column, cell.chars().take(LONGEST).collect::<String>(), &format)?;
    }
    Ok(())
}
