//! Where the work stands: the latest snapshots, the last conversation, and the steps that are still open.

use std::{cmp::Reverse, collections::HashSet};

use super::{BudgetedSection, RECENT, notes::origin, section};
use crate::{
    agent::{
        Memory, Note, NoteType,
        orientation::heading,
        steps,
        transcript::{
            block::{self, Block, Point},
            summary::SummaryPart,
        },
    },
    model::add_days,
};

/// How many of the latest snapshots and conversations are looked through for open steps.
const REPORTS: usize = 100;

/// What a conversation decided, found or was told to keep to, as notes.
pub fn said_in(memory: &Memory, block: &Block, here: Option<&str>) -> Vec<Note> {
    let note = |point: &Point| {
        let r#type = match point.section {
            SummaryPart::Decisions => NoteType::Decision,
            SummaryPart::Findings | SummaryPart::Constraints => NoteType::Context,
            _ => return None,
        };
        let repository = Some(block.project.clone()).filter(|project| here != Some(project));
        Some(Note {
            r#type,
            summary: point.text.clone(),
            path: place(&block::path(block.day), point),
            repository,
            ..stand_in(memory, block)
        })
    };
    block.points.iter().rev().filter_map(note).collect()
}

/// A bullet's file, which `open` takes, and its mark, which `stale` takes.
fn place(path: &str, point: &Point) -> String {
    point.mark.as_ref().map_or(path.to_owned(), |mark| format!("{path} · {mark}"))
}

fn stand_in(memory: &Memory, block: &Block) -> Note {
    let created = Some(memory.config.zone.at(block.day, block.start()));
    Note { path: block::path(block.day), date: Some(block.day), created, ..Note::default() }
}

/// `notes` and `blocks` are newest first, and `here` is the current repository. Also returns the snapshot that leads.
pub fn sections<'n>(
    memory: &Memory,
    notes: &'n [Note],
    blocks: &[Block],
    here: Option<&str>,
) -> (Vec<BudgetedSection>, Option<&'n Note>) {
    let snapshots = || notes.iter().filter(|note| note.r#type == NoteType::Snapshot);
    let is_own = |note: &&Note| note.only_on.is_none() && note.repository.as_deref().is_none_or(|it| Some(it) == here);
    let latest = snapshots().find(is_own).or(snapshots().next());
    let from = |note: &Note| {
        let places = [("in", &note.repository), ("on", &note.branch)].into_iter();
        let place: String = places.filter_map(|(word, name)| Some(format!(" {word} {}", name.as_ref()?))).collect();
        let when = note.at(memory).map(|at| memory.config.zone.local(at).format("%Y-%m-%d %H:%M").to_string());
        let source = note.source.as_deref().unwrap_or("hand");
        format!("{} (by {source}{place}, {} · {})", note.summary, when.unwrap_or_default(), note.id())
    };
    let mut branches: HashSet<_> = latest.map(Note::workplace).into_iter().collect();
    let recent = snapshots().filter(|note| note.date >= Some(add_days(memory.today(), -RECENT)));
    let others = recent.filter(|note| branches.insert(note.workplace())).map(|note| format!("- {}", from(note)));

    let has_own = blocks.iter().any(|block| Some(&*block.project) == here);
    let blocks = || blocks.iter().filter(|block| !has_own || Some(&*block.project) == here);
    let mut reports: Vec<(Note, Vec<Point>)> =
        snapshots().filter(is_own).take(REPORTS).map(|note| (note.clone(), steps::of_snapshot(note))).collect();
    reports.extend(blocks().take(REPORTS).map(|block| (stand_in(memory, block), block.points.clone())));
    reports.sort_by_key(|(note, _)| Reverse(note.at(memory)));
    let mut open = steps::open(reports.iter().map(|(note, points)| (note, "", &points[..])));
    // A conversation's block names no branch, so it may be another branch that has done its step.
    let unmerged: Vec<Point> = snapshots().filter(|note| note.only_on.is_some()).flat_map(steps::of_snapshot).collect();
    open.retain(|(note, step)| match note.r#type {
        NoteType::Snapshot => latest.is_none_or(|latest| latest.path != note.path),
        _ => !unmerged.iter().any(|point| point.section == SummaryPart::Did && steps::closes(point, step)),
    });
    open.sort_by_key(|(_, step)| step.section);
    let open = open.into_iter().map(|(note, step)| {
        let label = if step.section == SummaryPart::Blockers { "Blocked: " } else { "" };
        format!("- {label}{} ({})", step.text, origin(&Note { path: place(&note.path, step), ..note.clone() }))
    });

    let mut sections = Vec::from_iter(latest.map(|note| {
        let lines = [from(note)].into_iter().chain(body(note));
        section("Latest snapshot", lines, 8, &format!("daybook agent open {}", note.id()))
    }));
    sections.push(section("Other recent snapshots", others, 1, "daybook search WORDS"));
    sections.extend(blocks().find(|block| !block.points.is_empty()).or(blocks().next()).map(|block| {
        let title = format!("{} in {}, {}", block.day, block.project, block.heading.trim_start_matches("## "));
        let mut points: Vec<&Point> =
            block.points.iter().filter(|point| point.section < SummaryPart::Blockers).collect();
        points.sort_by_key(|point| point.section == SummaryPart::Did);
        let points = points.into_iter().map(|point| format!("- {}: {}", point.section.name(), point.text));
        section("Last conversation", [title].into_iter().chain(points), 4, &block::path(block.day))
    }));
    sections.push(section("Blockers and next steps still open", open, 4, "in older snapshots and sessions/"));
    (sections, latest)
}

/// Where space is short, what is still to do matters more than what is done.
fn body(snapshot: &Note) -> impl Iterator<Item = String> {
    let mut parts: Vec<Vec<String>> = vec![Vec::new()];
    for line in snapshot.body.lines().filter(|line| !line.trim().is_empty()) {
        match (heading(line), parts.last_mut()) {
            (None, Some(part)) => part.push(line.to_owned()),
            (title, _) => parts.push(vec![format!("{}:", title.unwrap_or_default().1)]),
        }
    }
    parts[1..].sort_by_key(|part| ["Done:", "Files touched:"].contains(&&*part[0]));
    parts.into_iter().enumerate().filter(|(nth, part)| *nth == 0 || part.len() > 1).flat_map(|(_, part)| part)
}
