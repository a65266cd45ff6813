//! Writes a note. Its name comes from its content, so two writers or two branches never claim the same file.

use anyhow::{Result, ensure};
use chrono::TimeDelta;
use serde::Serialize;

use super::{
    Memory, Note, NoteType, Notes, PINNED,
    edit::{one_line, printable, with_front},
    memory::Writer,
    note::ID_LENGTH,
    retire::{Mark, mark, strike},
    steps,
    transcript::{block, summary::SummaryPart},
};
use crate::{
    model::words::{shorten, slug},
    source::secrets::mask,
    text::digest,
    vault::{NOTES, layout::SESSIONS},
};

/// A longer summary is cut, and the whole of it starts the body.
const LONGEST_SUMMARY: usize = 200;
/// The most changed files that a snapshot lists by itself.
const MOST_FILES: usize = 20;

/// A note as it was given, before it is checked and masked.
#[derive(Default)]
pub struct Draft {
    pub r#type: NoteType,
    pub summary: String,
    pub body: String,
    pub when: Vec<String>,
    pub tags: Vec<String>,
    /// The tool or person that it comes from.
    pub source: String,
    pub key: Option<String>,
    pub value: Option<String>,
    pub in_progress: Vec<String>,
    pub done: Vec<String>,
    pub next: Vec<String>,
    pub files: Vec<String>,
    /// Notes that become stale.
    pub replaces: Vec<String>,
}

#[derive(Serialize)]
pub struct Remembered {
    #[serde(flatten)]
    pub note: Note,
    pub id: String,
    /// False if the memory had it already.
    pub new: bool,
    pub warnings: Vec<String>,
}

pub fn remember(memory: &Memory, mut draft: Draft) -> Result<Remembered> {
    draft.check()?;
    let (mut repository, mut branch) = (None, None);
    if matches!(draft.r#type, NoteType::Snapshot | NoteType::Finding)
        && let Some((git, name)) = memory.workplace()?
    {
        repository = name;
        if draft.r#type == NoteType::Snapshot {
            branch = git.branch()?;
            if draft.files.is_empty() {
                draft.files = git.changed_work(&memory.vault)?.into_iter().take(MOST_FILES).collect();
            }
        }
    }
    let (note, is_masked) = draft.note(memory);
    let (replaced, _) = strike(memory, &draft.replaces)?;
    let writer = memory.writer()?;
    let notes = Notes::load(memory)?;
    let replaced = notes.find_all(&replaced)?;
    let (note, new) = keep(memory, &writer, &notes, Note { repository, branch, ..note })?;
    let reason = format!("replaced by note {}", note.id());
    for old in replaced.iter().filter(|old| old.path != note.path) {
        mark(&writer, old, Mark::Stale(Some(&reason)))?;
    }
    let rivals = outdated_by(memory, &notes, &note).into_iter();
    let doubt = |old: &Note| {
        format!("note {} had this key as `{}`, and is now stale", old.id(), old.value.as_deref().unwrap_or_default())
    };
    let warnings = rivals
        .map(doubt)
        .chain(closed_by(memory, &notes, &note)?)
        .chain(is_masked.then(|| super::MASKED.to_owned()))
        .collect();
    Ok(Remembered { id: note.id().to_owned(), note, new, warnings })
}

/// A line for each open step that a snapshot has as done, so that none goes unseen.
fn closed_by(memory: &Memory, notes: &Notes, snapshot: &Note) -> Result<Vec<String>> {
    let mut done = steps::of_snapshot(snapshot);
    done.retain(|point| point.section == SummaryPart::Did && snapshot.r#type == NoteType::Snapshot);
    if done.is_empty() {
        return Ok(Vec::new());
    }
    let blocks = block::with_unmerged(&memory.vault.texts_in(SESSIONS)?.0, &memory.vault.elsewhere()?);
    let mut reports: Vec<_> = notes.snapshots().map(steps::of_snapshot).collect();
    reports.extend(blocks.into_iter().map(|block| block.points));
    let open = steps::open(reports.iter().take(100).map(|points| ((), "", &points[..])));
    let closed = open.into_iter().filter(|(_, step)| done.iter().any(|point| steps::closes(point, step)));
    Ok(closed.map(|(_, step)| format!("this closes the step “{}”", step.text)).collect())
}

/// Writes the note unless the memory has it, and returns it with whether it is new. The older values of its key
/// become stale, and hand their pin on.
pub(super) fn keep(memory: &Memory, writer: &Writer, notes: &Notes, mut note: Note) -> Result<(Note, bool)> {
    let is_pinned = |note: &Note| note.tags.iter().any(|tag| tag == PINNED);
    let has_its_key = |old: &&Note| old.key.is_some() && (old.key == note.key || old.disagrees_with(&note));
    if !is_pinned(&note) && notes.active().filter(has_its_key).any(is_pinned) {
        note.tags.push(PINNED.to_owned());
    }
    let is_same = |old: &&Note| {
        (old.r#type, &old.summary, &old.body, &old.tags) == (note.r#type, &note.summary, &note.body, &note.tags)
            && (&old.when, &old.key, &old.value, old.workplace())
                == (&note.when, &note.key, &note.value, note.workplace())
    };
    // A snapshot that repeats an older one is news: the work is back there.
    let known = match note.r#type {
        NoteType::Snapshot => notes.snapshots().take(1).find(is_same),
        // So is a finding whose key has had another value since.
        _ => notes.active().take_while(|old| !old.disagrees_with(&note)).find(is_same),
    };
    let (note, is_new) = match known {
        Some(known) => (known.clone(), false),
        None => (write_new(memory, writer, notes, note)?, true),
    };
    for old in outdated_by(memory, notes, &note) {
        mark(writer, old, Mark::Stale(Some(&format!("replaced by note {}", note.id()))))?;
    }
    Ok((note, is_new))
}

/// The active notes that give this one's key an older value.
fn outdated_by<'n>(memory: &Memory, notes: &'n Notes, note: &Note) -> Vec<&'n Note> {
    notes.active().filter(|old| old.disagrees_with(note) && old.at(memory) <= note.at(memory)).collect()
}

/// Returns the note with its path and its text.
fn write_new(memory: &Memory, writer: &Writer, notes: &Notes, mut note: Note) -> Result<Note> {
    // Notes of the same second keep the order in which they were written.
    while note.created.is_some() && notes.all.iter().any(|old| old.created == note.created) {
        note.created = note.created.map(|at| at + TimeDelta::seconds(1));
    }
    note.text = print(&note);
    let start = format!("{NOTES}/{}-{}", note.date.unwrap_or(memory.today()), note.r#type.name());
    // git-crypt leaves names readable.
    let words =
        if memory.is_encrypted(&format!("{start}.md"))? { String::new() } else { slug(&shorten(&note.summary, 44)) };
    let (start, digest) = (format!("{start}-{words}"), digest(&note.text, 64));
    for length in ID_LENGTH..=digest.len() {
        note.path = format!("{}-{}.md", start.trim_end_matches('-'), &digest[..length]);
        if !memory.vault.path(&note.path).exists() {
            break;
        }
    }
    writer.write(&note.path, &note.text)?;
    Ok(note)
}

fn print(note: &Note) -> String {
    let body = if note.body.is_empty() { String::new() } else { format!("\n{}\n", note.body) };
    let head = with_front("", |front| {
        front.set("type", note.r#type);
        front.set("date", note.date);
        front.set("tags", &note.tags);
        front.set("status", note.status);
        front.set("summary", &note.summary);
        if !note.when.is_empty() {
            front.set("when", &note.when);
        }
        for (key, value) in [
            ("key", &note.key),
            ("value", &note.value),
            ("source", &note.source),
            ("repository", &note.repository),
            ("branch", &note.branch),
        ] {
            value.iter().for_each(|value| front.set(key, value));
        }
        note.created.iter().for_each(|at| front.set("created", at));
    });
    head + &body
}

impl Draft {
    fn check(&self) -> Result<()> {
        ensure!(!one_line(&self.summary).is_empty(), "the summary is empty; say in one line what to remember");
        let given = [&self.key, &self.value].into_iter().flatten().filter(|part| !part.trim().is_empty()).count();
        match self.r#type {
            NoteType::Finding => {
                ensure!(given == 2, "a finding needs a key and a value, such as --key db.port --value 5433")
            }
            _ => ensure!(given == 0, "only a finding has a key and a value; make it one, or leave them out"),
        }
        ensure!(
            self.r#type == NoteType::Snapshot || self.sections().iter().all(|(_, items)| items.is_empty()),
            "only a snapshot has in progress, done, next and files; make it one, or put them in the body"
        );
        Ok(())
    }

    fn sections(&self) -> [(&'static str, &[String]); 4] {
        [("In progress", &self.in_progress), ("Done", &self.done), ("Next", &self.next), ("Files touched", &self.files)]
    }

    /// The note, with its secrets masked, and whether there were any.
    pub(super) fn note(&self, memory: &Memory) -> (Note, bool) {
        let mut is_masked = false;
        let mut safe = |text: &str| {
            let text = printable(text);
            let masked = mask(&text);
            is_masked |= masked != text;
            masked
        };
        let whole = one_line(&safe(&self.summary));
        let summary = shorten(&whole, LONGEST_SUMMARY);
        let mut parts =
            vec![if summary == whole { String::new() } else { whole }, safe(self.body.trim_matches('\n').trim_end())];
        for (title, items) in self.sections().into_iter().filter(|_| self.r#type == NoteType::Snapshot) {
            let items = items.iter().map(|item| one_line(&safe(item))).filter(|item| !item.is_empty());
            let list: String = items.map(|item| format!("\n- {item}")).collect();
            // A body may bring these headings itself.
            if !list.is_empty() || !self.body.contains(&format!("## {title}")) {
                parts.push(format!("## {title}{}{list}", if list.is_empty() { "" } else { "\n" }));
            }
        }
        parts.retain(|part| !part.is_empty());
        let is_finding = self.r#type == NoteType::Finding;
        let key = self.key.as_deref().filter(|_| is_finding).map(|key| one_line(&safe(key)));
        // The key may be all that shows the value to be a secret.
        let value = key.as_ref().zip(self.value.as_deref()).map(|(key, value)| {
            let pair = safe(&format!("{key}={}", value.trim()));
            one_line(pair.strip_prefix(&format!("{key}=")).unwrap_or(&pair))
        });
        let note = Note {
            r#type: self.r#type,
            date: Some(memory.today()),
            created: Some(memory.now),
            tags: tags(&safe(&self.tags.join(","))),
            source: Some(one_line(&safe(&self.source))),
            when: self.when.iter().map(|when| one_line(&safe(when))).filter(|when| !when.is_empty()).collect(),
            body: parts.join("\n\n"),
            summary,
            key,
            value,
            ..Note::default()
        };
        (note, is_masked)
    }
}

/// As Obsidian takes them: with no spaces and no `#`.
fn tags(list: &str) -> Vec<String> {
    let tag = |typed: &str| {
        typed.trim().trim_start_matches('#').to_lowercase().split_whitespace().collect::<Vec<_>>().join("-")
    };
    let tags: std::collections::BTreeSet<String> = list.split(',').map(tag).filter(|tag| !tag.is_empty()).collect();
    tags.into_iter().collect()
}
