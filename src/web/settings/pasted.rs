//! A list of deliverables as people paste it: from a spreadsheet, a quote or a chat.

use super::ITEM_TYPES;
use crate::{config::ItemType, text::pattern};

/// What a spreadsheet's first row calls its first column.
const HEADERS: [&str; 8] = ["name", "item", "items", "deliverable", "deliverables", "shot", "nombre", "название"];
/// What CSV puts between cells, depending on the locale.
const COMMAS: [char; 2] = [',', ';'];

/// Each name once, with its type where another cell of its row gives one.
pub fn items(text: &str) -> Vec<(String, Option<ItemType>)> {
    let mut items: Vec<(String, Option<ItemType>)> = Vec::new();
    for (nth, row) in rows(text.trim_start_matches('\u{feff}')).into_iter().enumerate() {
        let cells = cells(row);
        let Some((first, others)) = cells.split_first() else { continue };
        let name = name_in(first);
        let is_header = nth == 0 && HEADERS.contains(&name.to_lowercase().split(COMMAS).next().unwrap_or_default());
        let is_new = items.iter().all(|(other, _)| other.to_lowercase() != name.to_lowercase());
        if !name.is_empty() && !is_header && is_new {
            items.push((name, others.iter().find_map(|cell| type_in(cell))));
        }
    }
    items
}

/// A single line is a list of names, unless it is one row of a table.
fn rows(text: &str) -> Vec<&str> {
    let lines: Vec<&str> = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).collect();
    match lines[..] {
        [only] if !only.contains('\t') && only.rsplit(COMMAS).next().and_then(type_in).is_none() => {
            only.split(COMMAS).collect()
        }
        _ => lines,
    }
}

/// A comma is part of a name, unless a type follows it or the name is in quotes.
fn cells(row: &str) -> Vec<&str> {
    pattern!(QUOTED, r#"^\s*("(?:[^"]|"")*")[,;](.*)$"#);
    if row.contains('\t') {
        return row.split('\t').filter(|cell| !cell.trim().is_empty()).collect();
    }
    if let Some((_, [name, others])) = QUOTED.captures(row).map(|found| found.extract()) {
        return [name].into_iter().chain(others.split(COMMAS)).collect();
    }
    match row.rsplit_once(COMMAS) {
        Some((name, last)) if type_in(last).is_some() => vec![name, last],
        _ => vec![row],
    }
}

fn name_in(cell: &str) -> String {
    pattern!(BULLET, r"^(?:[-*•–]\s+(?:\[.\]\s+)?|\d+[.)]\s+)");
    BULLET.replace(&unquoted(cell), "").split_whitespace().collect::<Vec<_>>().join(" ")
}

fn type_in(cell: &str) -> Option<ItemType> {
    let word = unquoted(cell);
    ITEM_TYPES.into_iter().find(|known| known.name().eq_ignore_ascii_case(&word))
}

/// Without the quotes that CSV puts around a cell.
fn unquoted(cell: &str) -> String {
    let cell = cell.trim();
    match cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) => inner.replace("\"\"", "\""),
        None => cell.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_reads_the_same_however_it_was_pasted() {
        for text in [
            "Scene 010\nBoat",
            "- Scene 010\r\n\r\n- [ ] Boat\r\n- boat\r\n",
            "1. Scene\u{a0}010\n2) Boat",
            "Scene 010, Boat,",
            "Name\tType\nScene 010\tVideo\t12 May\nBoat\t\t\n",
            "\u{feff}name,type\r\n\"Scene 010\",video\r\nBoat;model",
            "\"Name\",\"Type\"\n\"Scene 010\",\"video\",\"12 May\"\n\"Boat\",\"prop\"",
        ] {
            assert_eq!(
                items(text).into_iter().map(|(name, _)| name).collect::<Vec<_>>(),
                ["Scene 010", "Boat"],
                "{text:?}"
            );
        }
        assert_eq!(
            items("Film, 16:9\nStills, image"),
            [("Film, 16:9".into(), None), ("Stills".into(), Some(ItemType::Image))]
        );
        assert_eq!(
            items("\"Poster, 12\"\"\",\"image\"\nThe \"Gull\""),
            [("Poster, 12\"".into(), Some(ItemType::Image)), ("The \"Gull\"".into(), None)]
        );
    }
}
