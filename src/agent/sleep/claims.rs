//! Statements that repeat or contradict each other, as far as their words show it.

use super::{Change, Doubt, Trouble};
use crate::{
    agent::{
        Note,
        note::key_words,
        orientation::{Page, Statement},
        revision::Wording,
    },
    markdown,
    model::words::shorten,
};

/// A line of an orientation file, or a note.
struct Claim<'a> {
    path: &'a str,
    line: usize,
    text: String,
    note: Option<&'a Note>,
    page: Option<&'a Page>,
    /// Identity and preferences are never taken out.
    is_lasting: bool,
    wording: Wording,
    /// In lower case: a finding's key and value, or those of a line such as `Staging port: 5433`.
    pair: Option<(String, String)>,
}

/// Each claim is held against the first before it that it clashes with. The files lead, then the notes from the newest.
pub fn clashes(pages: &[Page], notes: &[&Note]) -> Vec<Doubt> {
    let claims: Vec<Claim> = pages.iter().flat_map(of_page).chain(notes.iter().map(|note| of_note(note))).collect();
    let doubt = |(nth, claim): (usize, &Claim)| {
        claims[..nth].iter().find_map(|other| Some(claim.doubt(other, claim.clash(other)?)))
    };
    claims.iter().enumerate().filter_map(doubt).collect()
}

fn of_page(page: &Page) -> Vec<Claim<'_>> {
    let claim = |said: Statement| {
        let text = markdown::plain(markdown::list_item(said.text.trim_start()).unwrap_or(&said.text));
        let pair = text.split_once(": ").or(text.split_once(" = ")).map(|(key, value)| pair(key, value));
        let (wording, is_lasting) = (Wording::of(&text, false), page.is_lasting(&said));
        Claim { path: &page.path, line: said.line, text, note: None, page: Some(page), is_lasting, wording, pair }
    };
    page.statements().into_iter().filter(|said| !said.is_code).map(claim).collect()
}

fn of_note(note: &Note) -> Claim<'_> {
    let given = note.key.as_ref().zip(note.value.as_ref());
    Claim {
        path: &note.path,
        line: note.line_of("summary"),
        text: given.map_or(note.summary.clone(), |(key, value)| format!("{key} = {value}")),
        note: Some(note),
        page: None,
        is_lasting: note.is_lasting(),
        wording: if given.is_some() { Wording::default() } else { Wording::of_note(note) },
        pair: given.map(|(key, value)| pair(key, value)),
    }
}

fn pair(key: &str, value: &str) -> (String, String) {
    (key_words(key), value.trim().trim_end_matches('.').to_lowercase())
}

impl Claim<'_> {
    fn clash(&self, other: &Claim) -> Option<Trouble> {
        let found = match self.pair.as_ref().zip(other.pair.as_ref()).filter(|(own, theirs)| own.0 == theirs.0) {
            // A key of one word, such as "Owner", is about whatever it stands under, and one file's keys are a list.
            Some((own, _)) if self.note.is_none() && !own.0.contains(' ') => return None,
            Some((own, theirs)) if own.1 == theirs.1 => Trouble::Duplicate,
            Some(_) if self.path == other.path => return None,
            Some(_) if self.note.zip(other.note).is_some_and(|(a, b)| !a.disagrees_with(b)) => return None,
            Some(_) => Trouble::Contradiction,
            None if other.wording.repeats(&self.wording) => Trouble::Duplicate,
            None if other.wording.may_reverse(&self.wording) => Trouble::Contradiction,
            None => return None,
        };
        // A note that links to the other was written knowing of it.
        let cites = |a: &Claim, b: &Claim| a.note.zip(b.note).is_some_and(|(a, b)| a.text.contains(b.name()));
        (!cites(self, other) && !cites(other, self)).then_some(found)
    }

    fn doubt(&self, other: &Claim, kind: Trouble) -> Doubt {
        let verb = if kind == Trouble::Duplicate { "repeats" } else { "may contradict" };
        let (own, theirs) = (shorten(&self.text, 100), shorten(&other.text, 100));
        let cause = format!("“{own}” {verb} “{theirs}” in {}:{}", other.path, other.line);
        let hint = match (self.note, other.note) {
            (Some(note), Some(newer)) if !self.is_lasting => {
                format!("run `daybook agent stale {}`, or if both hold, link it to [[{}]]", note.id(), newer.name())
            }
            _ => "keep one, and correct or take out the other".to_owned(),
        };
        // Of two notes the newer is likelier to be right. A line has no date, so against it only a person can tell.
        let may_go = !self.is_lasting && (kind == Trouble::Duplicate || other.note.is_some());
        let stale = self.note.map(|note| Change::stale(&[note], format!("see {}", other.path)));
        let removal = stale.or_else(|| Change::retire(self.page?, self.line)).filter(|_| may_go);
        Doubt::new(kind, (self.path, self.line), &cause, &hint).offering(removal)
    }
}
