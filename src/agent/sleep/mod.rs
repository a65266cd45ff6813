//! The review of the memory: what has grown long, old, doubled or wrong, and the change that would mend it.

mod change;
mod claims;
pub(super) mod dates;

use anyhow::Result;
use serde::Serialize;

use super::{
    Memory, Note, NoteType, Notes, inbox,
    init::{self, PROTOCOL},
    orientation::{self, Page, TOPICS},
    steps,
};
use crate::{
    config::Named,
    markdown::Document,
    model::{
        Diagnostic,
        words::{count, has_any, split},
    },
    vault::wiki::{self, Wiki},
};
pub use change::Change;

/// The most lines that a file should have below its front matter.
const LONGEST: usize = 40;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Trouble {
    Broken,
    Long,
    PassedDate,
    Contradiction,
    Duplicate,
    Superseded,
    DeadLink,
    Gap,
}

#[derive(Serialize)]
pub struct Doubt {
    pub kind: Trouble,
    #[serde(flatten)]
    pub fault: Diagnostic,
    /// What daybook can do about it, once a person agrees.
    #[serde(skip)]
    pub change: Option<Change>,
}

impl Doubt {
    fn new(kind: Trouble, (path, line): (&str, usize), cause: &str, hint: &str) -> Doubt {
        Doubt { kind, fault: Diagnostic::new(path, line, cause, hint), change: None }
    }

    fn offering(self, change: impl Into<Option<Change>>) -> Doubt {
        Doubt { change: change.into(), ..self }
    }
}

/// Changes nothing.
pub fn review(memory: &Memory) -> Result<Vec<Doubt>> {
    let notes = Notes::load(memory)?;
    let (pages, faults) = orientation::pages(memory);
    let is_all_read = faults.is_empty();
    let mut doubts: Vec<Doubt> = faults.into_iter().chain(notes.faults.iter().cloned()).map(broken).collect();
    let pages: Vec<Page> = pages.into_iter().filter(|page| page.fault().is_none()).collect();
    let kept: Vec<&Note> = notes.active().filter(|note| note.r#type != NoteType::Snapshot).collect();
    let files: Vec<(&str, &str)> = pages
        .iter()
        .map(|page| (&*page.path, &*page.text))
        .chain(kept.iter().map(|note| (&*note.path, &*note.text)))
        .collect();

    doubts.extend(files.iter().filter_map(|(path, text)| too_long(path, text)));
    doubts.extend(dates::passed(memory, &pages, &kept));
    doubts.extend(claims::clashes(&pages, &kept));
    doubts.extend(superseded(&notes));
    doubts.extend(dead_links(memory, &files)?);
    doubts.extend(gaps(memory, &pages));
    if is_all_read {
        for (path, found) in [(memory.vault.inbox(), unfiled(memory)), (PROTOCOL, outdated(memory))] {
            doubts.extend(found.unwrap_or_else(|error| Some(broken(orientation::unread(path, &error)))));
        }
    }
    Ok(doubts)
}

fn too_long(path: &str, text: &str) -> Option<Doubt> {
    let lines = Document::parse(text).body().trim_end().lines().count();
    let (cause, hint) =
        (format!("it has {lines} lines"), format!("cut it to {LONGEST}, and put the detail in notes of its own"));
    (lines > LONGEST).then(|| Doubt::new(Trouble::Long, (path, 1), &cause, &hint))
}

/// One question for all of a branch's older snapshots, since every conversation leaves one. One with an open step stays.
fn superseded(notes: &Notes) -> Vec<Doubt> {
    let mut snapshots: Vec<&Note> = notes.snapshots().collect();
    let points: Vec<_> = snapshots.iter().map(|note| steps::of_snapshot(note)).collect();
    let open = steps::open(snapshots.iter().zip(&points).map(|(note, points)| (*note, "", &points[..])));
    let mut branches = std::collections::HashSet::new();
    snapshots.retain(|note| branches.insert(note.workplace()) || open.iter().all(|(other, _)| other.path != note.path));
    snapshots.sort_by_key(|note| note.workplace());
    let doubt = |run: &[&Note]| {
        let cause = format!("it supersedes {}", count(run.len() - 1, "older snapshot"));
        let ids: Vec<&str> = run[1..].iter().map(|note| note.id()).collect();
        let hint = format!("run `daybook agent stale {}`", ids.join(" "));
        let stale = Change::stale(&run[1..], "a later snapshot supersedes it".to_owned());
        Doubt::new(Trouble::Superseded, (&run[0].path, 1), &cause, &hint).offering(stale)
    };
    snapshots.chunk_by(|a, b| a.workplace() == b.workplace()).filter(|run| run.len() > 1).map(doubt).collect()
}

fn dead_links(memory: &Memory, files: &[(&str, &str)]) -> Result<Vec<Doubt>> {
    let documents = memory.vault.documents()?;
    let (wiki, mut doubts) = (Wiki::new(&documents), Vec::new());
    for &(path, text) in files {
        let wikilinks = wiki.dead_links(path, text, &memory.vault).into_iter().map(|link| (link, true));
        let others = wiki::dead_paths(&memory.vault.path(path), text).into_iter().map(|link| (link, false));
        for ((target, line), is_wikilink) in wikilinks.chain(others) {
            let cause = format!("the link to `{target}` leads nowhere");
            let unlink = is_wikilink.then(|| Change::unlink(path.to_owned(), target));
            doubts.push(
                Doubt::new(Trouble::DeadLink, (path, line), &cause, "correct it, or make it plain text")
                    .offering(unlink),
            );
        }
    }
    Ok(doubts)
}

fn gaps(memory: &Memory, pages: &[Page]) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    for topic in TOPICS.iter().filter(|topic| !memory.vault.path(&topic.path()).exists()) {
        let create = Change::new("Make the file?", |memory| match memory.read(&topic.path())? {
            None => memory.writer()?.write(&topic.path(), &topic.empty_file()),
            Some(_) => Ok(()),
        });
        doubts.push(gap(&topic.path(), "the file is missing", "run `daybook agent init`").offering(create));
    }
    for page in pages {
        if page.statements().is_empty() {
            let hint = format!("write down {}{}", page.topic.summary[..1].to_lowercase(), &page.topic.summary[1..]);
            doubts.push(gap(&page.path, "it says nothing yet", &hint));
        } else if page.topic.name == "projects" {
            let is_named = |name: &str| has_any(&page.text, &[&split(name).join(" ")]);
            let missing = memory.config.projects.iter().filter(|one| !is_named(&one.id) && !is_named(one.name()));
            doubts.extend(
                missing.map(|one| gap(&page.path, &format!("{} is not in it", one.name()), "add a line on it")),
            );
        }
        if !page.document.front.has("summary") {
            doubts.push(gap(&page.path, "it has no summary", "add a one-line `summary` to its front matter"));
        }
    }
    doubts
}

fn unfiled(memory: &Memory) -> Result<Option<Doubt>> {
    let jots = inbox::jots(&memory.read(memory.vault.inbox())?.unwrap_or_default()).len();
    let cause = format!("it has {}", count(jots, "unfiled jot"));
    let file = Change::new("Sort them into notes?", |memory| inbox::file(memory, false).map(drop));
    Ok((jots > 0).then(|| gap(memory.vault.inbox(), &cause, "run `daybook agent file`").offering(file)))
}

fn outdated(memory: &Memory) -> Result<Option<Doubt>> {
    let doubt = gap(PROTOCOL, "its protocol or its summaries are out of date", "run `daybook agent init`");
    let update = Change::new("Update daybook's block in it?", init::update_protocol);
    Ok(init::plan_protocol(memory)?.map(|_| doubt.offering(update)))
}

fn gap(path: &str, cause: &str, hint: &str) -> Doubt {
    Doubt::new(Trouble::Gap, (path, 1), cause, hint)
}

fn broken(fault: Diagnostic) -> Doubt {
    Doubt { kind: Trouble::Broken, fault, change: None }
}
