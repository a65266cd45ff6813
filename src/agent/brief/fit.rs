//! Fits the sections of a brief into a number of bytes.

use crate::model::words::shorten;

/// A line is cut rather than left out where at least this much of it fits.
const WORTH_SHOWING: usize = 60;

pub struct BudgetedSection {
    pub title: String,
    /// The most important first.
    pub items: Vec<String>,
    /// Its claim on the space, against the others'.
    pub weight: usize,
    /// Where to find what is left out.
    pub rest: String,
}

impl BudgetedSection {
    /// As much of it as fits, and how many of its items that is.
    fn print(&self, room: usize) -> (String, usize) {
        let mut text = format!("\n## {}\n", self.title);
        if self.size() <= room {
            return (text + &self.items.join("\n") + "\n", self.items.len());
        }
        let ending = |shown: usize| match self.items.len() - shown {
            0 => format!("(cut: {})\n", self.rest),
            left => format!("({left} more: {})\n", self.rest),
        };
        let Some(room) = room.checked_sub(ending(0).len()).filter(|&room| room >= text.len()) else {
            return (String::new(), 0);
        };
        let mut shown = 0;
        for item in &self.items {
            let left = room - text.len();
            if item.len() >= left {
                if shown == 0 && left >= WORTH_SHOWING {
                    let start = &item[..item.floor_char_boundary(left - "…\n".len())];
                    text += &format!("{}\n", shorten(start, start.chars().count().saturating_sub(1)));
                    shown = 1;
                }
                break;
            }
            text += &format!("{item}\n");
            shown += 1;
        }
        (text + &ending(shown), shown)
    }

    fn size(&self) -> usize {
        "\n## \n".len() + self.title.len() + self.items.iter().map(|item| item.len() + 1).sum::<usize>()
    }
}

/// The text, and how many items are left out. What a short section does not need goes to the longer ones.
pub fn fit(sections: &[BudgetedSection], mut room: usize) -> (String, usize) {
    let mut order: Vec<usize> = (0..sections.len()).filter(|&at| !sections[at].items.is_empty()).collect();
    order.sort_by_key(|&at| sections[at].size() / sections[at].weight);
    let mut weights: usize = order.iter().map(|&at| sections[at].weight).sum();
    let (mut texts, mut left_out) = (vec![String::new(); sections.len()], 0);
    for at in order {
        let section = &sections[at];
        let (text, shown) = section.print(room / weights * section.weight);
        (room, weights) = (room - text.len(), weights - section.weight);
        left_out += section.items.len() - shown;
        texts[at] = text;
    }
    (texts.concat(), left_out)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_budget_is_ever_passed_and_a_long_section_crowds_out_no_short_one() {
        let section =
            |title: &str, items| BudgetedSection { title: title.into(), items, weight: 1, rest: "elsewhere".into() };
        let sections = [
            section("Long", vec!["a line of some length".into(); 200]),
            section("Wide", vec!["é🦦 ".repeat(300)]),
            section("Short", vec!["the last word".into()]),
        ];
        for room in 0..7000 {
            assert!(fit(&sections, room).0.len() <= room, "{room}");
        }
        let (text, left_out) = fit(&sections, 400);
        assert!(text.ends_with("## Short\nthe last word\n") && text.contains("é🦦"), "{text}");
        assert!(text.contains(&format!("({left_out} more: elsewhere)")), "{text}");
        assert_eq!(fit(&sections, 7000).1, 0);
    }
}
