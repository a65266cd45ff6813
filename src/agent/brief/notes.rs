//! The notes of a brief: those that stand, those that bear on its topic, and what is doubtful about each.

use std::cmp::Reverse;

use anyhow::Result;

use super::{BudgetedSection, section};
use crate::{
    agent::{Memory, Note, NoteType, revision::Wording, sleep::dates::passed_in_note},
    markdown::{self, Document},
    model::words::shorten,
    search,
    vault::{BranchFile, MEMORY, NOTES, layout},
};

/// How many notes on the topic come with their bodies.
const IN_FULL: usize = 5;
/// In characters.
const LONGEST_BODY: usize = 400;
/// How many paragraphs of the owner's pages compete with the notes.
const PARAGRAPHS: usize = 30;
const REST: &str = "daybook search WORDS";

/// Adds the notes of other branches to these, and sorts all from the newest.
pub fn with_unmerged(memory: &Memory, mut notes: Vec<Note>, elsewhere: &[BranchFile]) -> Vec<Note> {
    for file in elsewhere.iter().filter(|file| file.path.starts_with(NOTES)) {
        let Ok(theirs) = Note::parse(&file.path, file.text.clone()) else { continue };
        match notes.iter_mut().find(|note| note.path == file.path) {
            Some(own) if !theirs.is_active() => own.stale_on = Some(file.branch.clone()),
            Some(_) => {}
            None => notes.push(Note { only_on: Some(file.branch.clone()), ..theirs }),
        }
    }
    notes.retain(Note::is_active);
    notes.sort_by_cached_key(|note| Reverse(note.at(memory)));
    notes
}

/// `all` is newest first. Returns the sections, and the notes that were offered to them.
pub fn sections(memory: &Memory, all: &[Note], topic: &str) -> Result<(Vec<BudgetedSection>, Vec<Note>)> {
    // A merge, or another branch, can leave a key with two active values. This branch's stands beside another's.
    let stands = |(nth, note): &(usize, &Note)| {
        note.r#type != NoteType::Snapshot
            && !all[..*nth]
                .iter()
                .any(|later| later.disagrees_with(note) && (later.only_on.is_none() || note.only_on.is_some()))
    };
    let mut notes: Vec<Note> = all.iter().enumerate().filter(stands).map(|(_, note)| note.clone()).collect();
    let without_pages = notes.len();
    let (mut title, mut found) = ("Notes".to_owned(), Vec::new());
    if !topic.is_empty() {
        notes.extend(paragraphs(memory, topic)?);
        let ranked = search::relevant(&memory.vault, &memory.config, topic, &Vec::from_iter(notes.iter().map(words)))?;
        let hint = if ranked.has_model { "" } else { " (by words; `daybook search --download-model` adds meaning)" };
        found = ranked.order;
        title = match found.is_empty() {
            true => format!("Notes: none is on your topic{hint}, so these are the newest"),
            false => format!("Notes on “{}”{hint}", shorten(topic, 60)),
        };
    }
    let in_full = IN_FULL.min(found.len());
    let rules: Vec<usize> = (0..notes.len()).filter(|nth| notes[*nth].is_lasting() && !found.contains(nth)).collect();
    if found.is_empty() {
        // The newest of each type in turn, so that no type crowds out another.
        found.extend((0..without_pages).filter(|nth| !rules.contains(nth)));
        found.sort_by_cached_key(|&nth| notes[..nth].iter().filter(|it| it.r#type == notes[nth].r#type).count());
        found.truncate(if topic.is_empty() { 200 } else { IN_FULL });
    }
    let wordings: Vec<Wording> = notes.iter().map(Wording::of_note).collect();
    let item = |(place, &nth): (usize, &usize)| {
        let note = &notes[nth];
        let is_later = |at: &usize| match nth.max(*at) < without_pages {
            true => *at < nth,
            false => note.date.is_some() && notes[*at].date > note.date,
        };
        let reverser = (0..notes.len()).filter(is_later).find(|&at| wordings[at].may_reverse(&wordings[nth]));
        let rival = notes[..nth].iter().find(|later| later.disagrees_with(note));
        let doubts = [
            rival.and_then(|it| Some(format!("a newer value is `{}` [{}]", it.value.as_ref()?, origin(it)))),
            passed_in_note(memory, note).map(|day| format!("{day} has passed")),
            reverser.map(|at| format!("may be reversed by “{}” [{}]", notes[at].summary, origin(&notes[at]))),
        ];
        let doubts: String = doubts.iter().flatten().map(|doubt| format!("\n  Check: {doubt}")).collect();
        let body = Some(shorten(&note.body, LONGEST_BODY)).filter(|body| place < in_full && !body.is_empty());
        format!("{}{doubts}{}", line(note), body.map_or(String::new(), |body| format!("\n  {body}")))
    };
    let sections = vec![
        section("Standing rules and preferences", rules.iter().map(|nth| item((0, nth))), 8, REST),
        section(&title, found.iter().enumerate().map(item), 8, REST),
    ];
    Ok((sections, found.iter().chain(&rules).map(|&nth| notes[nth].clone()).collect()))
}

fn words(note: &Note) -> String {
    let body = shorten(&note.body, 2000);
    let when: String = note.when.iter().map(|when| format!(" {when}.")).collect();
    format!("{}.{when}\n{} {body} {}", note.summary, pair(note).unwrap_or_default(), note.tags.join(" "))
}

fn pair(note: &Note) -> Option<String> {
    Some(format!("{} = {}", note.key.as_ref()?, note.value.as_ref()?)).filter(|pair| *pair != note.summary)
}

fn line(note: &Note) -> String {
    let pair = pair(note).map_or(String::new(), |pair| format!(" `{}`", shorten(&pair, 200)));
    let stale = note.stale_on.as_ref().map_or(String::new(), |branch| format!(" [marked stale on branch {branch}]"));
    format!("- {}: {}{pair}{stale} ({})", note.r#type.name(), shorten(&note.summary, 400), origin(note))
}

/// Its day, where it is from, and what `daybook agent open` takes for it.
pub fn origin(note: &Note) -> String {
    let places = [("in", &note.repository), ("only on branch", &note.only_on)].into_iter();
    let places: String = places.filter_map(|(words, name)| Some(format!(", {words} {}", name.as_ref()?))).collect();
    let day = note.date.map_or("undated".to_owned(), |day| day.to_string());
    format!("{day}{places} · {}", if note.path.starts_with(NOTES) { note.id() } else { &note.path })
}

/// The paragraphs and list items of the vault's other pages whose words are nearest to the topic's, as notes.
fn paragraphs(memory: &Memory, topic: &str) -> Result<Vec<Note>> {
    let (daily_notes, mut all) = (memory.vault.daily_notes(), Vec::new());
    for (path, text) in memory.vault.documents()? {
        let is_daybooks = layout::is_agents(&path) && path != layout::INBOX || path == memory.vault.inbox();
        if is_daybooks
            || [MEMORY, "AGENTS.md", "CLAUDE.md", "GEMINI.md"].iter().any(|it| path.split('/').next() == Some(it))
        {
            continue;
        }
        let (document, title) =
            (Document::parse(&text), path.rsplit('/').next().unwrap_or_default().replace(".md", ""));
        let date = daily_notes.day_of(&path).or(document.front.text("date").and_then(|it| it.get(..10)?.parse().ok()));
        for summary in markdown::paragraphs::of(&text).into_iter().map(|paragraph| shorten(&paragraph.text, 600)) {
            all.push(Note { path: path.clone(), date, summary, tags: vec![title.clone()], ..Note::default() });
        }
    }
    let nearest = search::by_words(topic, &Vec::from_iter(all.iter().map(words)), PARAGRAPHS);
    Ok(nearest.into_iter().map(|nth| all[nth].clone()).collect())
}
