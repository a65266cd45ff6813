//! Chooses the lines that fit a phone's screen.

use serde::Serialize;

use crate::markdown::{DOT, plain};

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
    pub lines: Vec<String>,
    pub is_new: bool,
}

#[derive(Serialize)]
pub struct Section {
    heading: String,
    lines: Vec<String>,
}

/// A group, an item in it and one of its lines.
type Place = (usize, usize, usize);

impl Group {
    pub fn new(heading: &str, items: Vec<Item>) -> Group {
        Group { heading: heading.to_owned(), is_pressing: false, items }
    }
}

pub fn has_room_for(groups: &[Group]) -> bool {
    let mut lines = groups.iter().flat_map(|group| &group.items).flat_map(|item| &item.lines);
    lines.try_fold(ROOM, |left, line| left.checked_sub(length(line))).is_some()
}

fn length(line: &str) -> usize {
    plain(line.rsplit_once(DOT).map_or(line, |(text, _)| text)).chars().count()
}

/// The groups take turns, so each has its worst in view. A heading says how much is left out.
pub fn fit(groups: &[Group]) -> Vec<Section> {
    let line = |(group, item, line): Place| &groups[group].items[item].lines[line];
    let (mut shown, mut left, mut full) = (Vec::<Place>::new(), ROOM, Vec::new());
    for (turn, place @ (group, item, detail)) in turns(groups) {
        let cost = length(line(place));
        let is_orphan = detail > 0 && !shown.contains(&(group, item, 0));
        if !is_orphan && (turn == 0 || cost <= left && !full.contains(&group)) {
            shown.push(place);
            left = left.saturating_sub(cost);
        } else if detail == 0 && !full.contains(&group) {
            full.push(group);
        }
    }
    shown.sort_unstable();
    let section = |(index, group): (usize, &Group)| {
        let places = shown.iter().copied().filter(|place| place.0 == index);
        let (some, all) = (places.clone().filter(|place| place.2 == 0).count(), group.items.len());
        let heading = if some < all { format!("{} ({some} of {all})", group.heading) } else { group.heading.clone() };
        Section { heading, lines: places.map(|place| with_one_source(line(place))).collect() }
    };
    groups.iter().enumerate().filter(|(_, group)| !group.items.is_empty()).map(section).collect()
}

/// Every line with its turn, in that order. After a group's worst, what is new goes first.
fn turns(groups: &[Group]) -> Vec<(usize, Place)> {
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

/// The journal has the others. Chat text holds no dot and no bare bracket, so neither can be mistaken here.
pub fn with_one_source(line: &str) -> String {
    let first = line.rsplit_once(DOT).and_then(|(text, sources)| Some((text, sources.split_once("), [")?.0)));
    first.map_or(line.to_owned(), |(text, source)| format!("{text}{DOT}{source})"))
}
