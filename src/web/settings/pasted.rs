//! A list of deliverables as people paste it: from a spreadsheet, a quote or a chat.

use super::ITEM_TYPES;
use crate::{config::ItemType, text::pattern};

/// What a spreadsheet's first row calls its first column.
const HEADERS: [&str; 8] = ["name", "item", "items", "deliverable", "deliverables", "shot", "nombre", "название"];

/// Each name once, with its type where another cell of its row gives one.
pub fn items(text: &str) -> Vec<(String, Option<ItemType>)> {
    pattern!(BULLET, r"^(?:[-*•–]\s+(?:\[.\]\s+)?|\d+[.)]\s+)");
    let lines: Vec<&str> = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).collect();
    let lines = match lines[..] {
        [only] if !only.contains('\t') && type_in(only.rsplit([',', ';']).take(1)).is_none() => {
            only.split([',', ';']).collect()
        }
        _ => lines,
    };
    let mut items: Vec<(String, Option<ItemType>)> = Vec::new();
    for (nth, line) in lines.into_iter().enumerate() {
        // A comma is part of a name, unless a type follows it.
        let typed = line.rsplit_once([',', ';']).filter(|(_, last)| type_in([*last].into_iter()).is_some());
        let cells: Vec<&str> = match typed {
            Some((name, item_type)) if !line.contains('\t') => vec![name, item_type],
            _ => line.split('\t').filter(|cell| !cell.trim().is_empty()).collect(),
        };
        let Some(first) = cells.first() else { continue };
        let name = BULLET
            .replace(first.trim().trim_matches(['"', '\u{feff}']), "")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        let is_header = nth == 0 && HEADERS.contains(&name.to_lowercase().split([',', ';']).next().unwrap_or_default());
        let is_new = items.iter().all(|(other, _)| other.to_lowercase() != name.to_lowercase());
        if !name.is_empty() && !is_header && is_new {
            items.push((name, type_in(cells[1..].iter().copied())));
        }
    }
    items
}

fn type_in<'c>(mut cells: impl Iterator<Item = &'c str>) -> Option<ItemType> {
    cells.find_map(|cell| ITEM_TYPES.into_iter().find(|known| known.name().eq_ignore_ascii_case(cell.trim())))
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
    }
}
