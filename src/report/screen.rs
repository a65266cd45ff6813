//! Chooses the lines that fit a phone's screen.

use serde_json::json;

use super::{Page, brief::BriefSection};
use crate::{ledger::assess::Cited, markdown::plain};

/// How many characters the lines may have in all, without their sources.
const ROOM: usize = 1750;
/// So many items of a pressing group go in before the second of any other.
const PRESSING: usize = 4;

pub struct Group {
    pub heading: String,
    pub is_pressing: bool,
    /// Worst first.
    pub items: Vec<Item>,
}

pub struct Item {
    /// Its own line, and then its details.
    pub lines: Vec<Cited<String>>,
    pub is_new: bool,
}

/// A group, an item in it and one of its lines.
type LineIndex = (usize, usize, usize);

pub fn has_room_for(groups: &[Group]) -> bool {
    let mut lines = groups.iter().flat_map(|group| &group.items).flat_map(|item| &item.lines);
    lines.try_fold(ROOM, |left, line| left.checked_sub(length(line))).is_some()
}

fn length(line: &Cited<String>) -> usize {
    plain(&line.value).chars().count()
}

/// The groups take turns, so each has its worst in view. A heading says how much is left out, and the journal has each
/// line's other sources.
pub fn fit(page: &Page, groups: &[Group]) -> Vec<BriefSection> {
    let line = |(group, item, line): LineIndex| &groups[group].items[item].lines[line];
    let (mut shown, mut left, mut full) = (Vec::<LineIndex>::new(), ROOM, Vec::new());
    for (turn, index @ (group, item, detail)) in turns(groups) {
        let cost = length(line(index));
        let is_orphan = detail > 0 && !shown.contains(&(group, item, 0));
        if !is_orphan && (turn == 0 || cost <= left && !full.contains(&group)) {
            shown.push(index);
            left = left.saturating_sub(cost);
        } else if detail == 0 && !full.contains(&group) {
            full.push(group);
        }
    }
    shown.sort_unstable();
    let section = |(nth, group): (usize, &Group)| {
        let own = shown.iter().copied().filter(|index| index.0 == nth);
        let (some, all) = (own.clone().filter(|index| index.2 == 0).count(), group.items.len());
        let mut heading = group.heading.clone();
        if some < all {
            heading = page.say("digest.part", json!({"heading": heading, "some": some, "all": all}));
        }
        BriefSection { heading, lines: own.map(|index| page.short_line(line(index))).collect() }
    };
    groups.iter().enumerate().filter(|(_, group)| !group.items.is_empty()).map(section).collect()
}

/// Every line with its turn, in that order. After a group's worst, what is new goes first.
fn turns(groups: &[Group]) -> Vec<(usize, LineIndex)> {
    let mut turns = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        let mut items: Vec<(usize, &Item)> = group.items.iter().enumerate().collect();
        items.sort_by_key(|(at, item)| (*at > 0, !item.is_new));
        for (nth, (at, item)) in items.into_iter().enumerate() {
            let turn = if group.is_pressing && (1..PRESSING).contains(&nth) { 1 } else { nth * 2 };
            turns.extend((0..item.lines.len()).map(|line| (turn + line, (index, at, line))));
        }
    }
    turns.sort_unstable();
    turns
}
