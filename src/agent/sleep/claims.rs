//! Statements that repeat or contradict each other, as far as their words show it.

use std::collections::{BTreeSet, HashMap};

use super::{Change, Doubt, Trouble, change::retiring};
use crate::{
    agent::{Note, NoteType, orientation::Page},
    markdown,
    model::words::{shorten, split, stem},
};

const FILLER: [&str; 22] = [
    "a", "an", "the", "is", "are", "be", "do", "does", "we", "our", "it", "to", "of", "for", "in", "on", "always",
    "should", "must", "can", "will", "please",
];
const DENIALS: [&str; 13] =
    ["not", "no", "never", "dont", "doesnt", "isnt", "arent", "cannot", "cant", "wont", "shouldnt", "mustnt", "avoid"];
/// Fewer words than this say too little to compare.
const LEAST_WORDS: usize = 2;
/// With this many words in common, one word more or one word changed still leaves the same subject.
const SAME_SUBJECT: usize = 3;

/// A line of an orientation file, or a note.
struct Claim<'a> {
    path: &'a str,
    line: usize,
    text: String,
    note: Option<&'a Note>,
    /// What takes it out of the memory. Identity and preferences have nothing that does.
    removal: Option<Change>,
    wording: Wording,
    /// In lower case: a finding's key and value, or those of a line such as `Staging port: 5433`.
    pair: Option<(String, String)>,
}

#[derive(Default, PartialEq)]
struct Wording {
    words: BTreeSet<String>,
    numbers: Vec<String>,
    /// The word after each denial.
    denied: Vec<String>,
}

/// Each claim is compared with the first before it on the same subject. The files lead, then the notes from the newest.
pub fn clashes(pages: &[Page], notes: &[&Note]) -> Vec<Doubt> {
    let claims: Vec<Claim> = pages.iter().flat_map(of_page).chain(notes.iter().map(|note| of_note(note))).collect();
    let (mut first_on, mut doubts) = (HashMap::<String, Vec<&Claim>>::new(), Vec::new());
    for claim in &claims {
        let subjects = claim.subjects();
        let mut earlier = subjects.iter().filter_map(|subject| first_on.get(subject)).flatten();
        doubts.extend(earlier.find_map(|other| Some(claim.doubt(other, claim.clash(other)?))));
        // A few are kept, since the very first may be one that the claim has no quarrel with.
        for subject in subjects {
            Some(first_on.entry(subject).or_default())
                .filter(|kept| kept.len() < 8)
                .into_iter()
                .for_each(|kept| kept.push(claim));
        }
    }
    doubts
}

fn of_page(page: &Page) -> Vec<Claim<'_>> {
    let claim = |said: crate::agent::orientation::Statement| {
        let text = markdown::plain(markdown::list_item(said.text.trim_start()).unwrap_or(&said.text));
        let pair = text.split_once(": ").or(text.split_once(" = ")).map(|(key, value)| pair(key, value));
        let removal = retiring(page, said.line).filter(|_| !page.is_lasting(&said));
        Claim { path: &page.path, line: said.line, wording: Wording::of(&text), text, note: None, removal, pair }
    };
    page.statements().into_iter().filter(|said| !said.is_code).map(claim).collect()
}

fn of_note(note: &Note) -> Claim<'_> {
    let given = note.key.as_ref().zip(note.value.as_ref());
    let stale = Change::Stale { paths: vec![note.path.clone()], reason: String::new() };
    Claim {
        path: &note.path,
        line: note.line_of("summary"),
        text: given.map_or(note.summary.clone(), |(key, value)| format!("{key} = {value}")),
        note: Some(note),
        removal: Some(stale).filter(|_| !note.is_lasting()),
        wording: if given.is_some() { Wording::default() } else { Wording::of(&note.summary) },
        pair: given.map(|(key, value)| pair(key, value)),
    }
}

fn pair(key: &str, value: &str) -> (String, String) {
    (split(key).join(" "), value.trim().trim_end_matches('.').to_lowercase())
}

impl Wording {
    fn of(text: &str) -> Wording {
        let all: Vec<String> = split(text).into_iter().filter(|word| !FILLER.contains(&&**word)).collect();
        let is_denial = |word: &String| DENIALS.contains(&&**word);
        let denied = all.iter().enumerate().filter(|(_, word)| is_denial(word));
        let denied = denied.map(|(at, _)| all.get(at + 1).map_or("", |next| stem(next)).to_owned()).collect();
        let (numbers, words): (Vec<_>, Vec<_>) = all
            .into_iter()
            .filter(|word| !is_denial(word))
            .partition(|word| word.starts_with(|c: char| c.is_ascii_digit()));
        Wording { words: words.iter().map(|word| stem(word).to_owned()).collect(), numbers, denied }
    }

    /// `is_choice` says that a changed word is a changed mind, as between two decisions.
    fn clash(&self, other: &Wording, is_choice: bool) -> Option<Trouble> {
        let shared = self.words.intersection(&other.words).count();
        let is_alike = match (self.words.len() - shared, other.words.len() - shared) {
            (0, 0) => shared >= LEAST_WORDS,
            (0, 1) | (1, 0) => shared > SAME_SUBJECT,
            (1, 1) if is_choice && shared >= SAME_SUBJECT => return Some(Trouble::Contradiction),
            _ => false,
        };
        let agrees = (&self.numbers, &self.denied) == (&other.numbers, &other.denied);
        is_alike.then_some(if agrees { Trouble::Duplicate } else { Trouble::Contradiction })
    }
}

impl Claim<'_> {
    /// Texts of which two claims share one if they can clash: the key, the words, and the words less each one.
    fn subjects(&self) -> Vec<String> {
        let words = &self.wording.words;
        let without = |left: Option<&String>| {
            words.iter().filter(|word| Some(*word) != left).flat_map(|word| [word, " "]).collect()
        };
        let key = self.pair.iter().map(|(key, _)| format!("={key}"));
        key.chain([None].into_iter().chain(words.iter().map(Some)).map(without)).collect()
    }

    fn clash(&self, other: &Claim) -> Option<Trouble> {
        // A note that links to the other was written knowing of it.
        let cites = |a: &Claim, b: &Claim| a.note.zip(b.note).is_some_and(|(a, b)| a.text.contains(b.name()));
        if cites(self, other) || cites(other, self) {
            return None;
        }
        let is_decision = |claim: &Claim| claim.note.is_some_and(|note| note.r#type == NoteType::Decision);
        let found = match self.pair.as_ref().zip(other.pair.as_ref()).filter(|(own, theirs)| own.0 == theirs.0) {
            // A key of one word, such as "Owner", is about whatever it stands under.
            Some((own, _)) if self.note.is_none() && !own.0.contains(' ') => None,
            Some((own, theirs)) => Some(if own.1 == theirs.1 { Trouble::Duplicate } else { Trouble::Contradiction }),
            None => self.wording.clash(&other.wording, is_decision(self) && is_decision(other)),
        };
        // Within a file, lines that differ in a number or a value are a list.
        let is_list = self.path == other.path && self.wording.denied == other.wording.denied;
        found.filter(|found| *found == Trouble::Duplicate || !is_list)
    }

    fn doubt(&self, other: &Claim, kind: Trouble) -> Doubt {
        let verb = if kind == Trouble::Duplicate { "repeats" } else { "may contradict" };
        let (own, theirs) = (shorten(&self.text, 100), shorten(&other.text, 100));
        let cause = format!("“{own}” {verb} “{theirs}” in {}:{}", other.path, other.line);
        let hint = match (self.note, &self.removal, other.note) {
            (Some(note), Some(_), Some(newer)) => {
                format!("run `daybook agent stale {}`, or if both hold, link it to [[{}]]", note.id(), newer.name())
            }
            _ => "keep one, and correct or take out the other".to_owned(),
        };
        // Of two notes the newer is likelier to be right. A line has no date, so against it only a person can tell.
        let removal = self.removal.clone().filter(|_| kind == Trouble::Duplicate || other.note.is_some());
        Doubt::new(kind, (self.path, self.line), &cause, &hint).offering(removal.map(|change| match change {
            Change::Stale { paths, .. } => Change::Stale { paths, reason: format!("see {}", other.path) },
            change => change,
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wordings_clash_only_on_the_same_subject() {
        let (repeats, contradicts) = (Some(Trouble::Duplicate), Some(Trouble::Contradiction));
        for (one, other, is_choice, expected) in [
            ("Run the migrations before deploying", "Always run migrations before a deploy.", false, repeats),
            ("Squash commits on merge", "Never squash commits on merge", false, contradicts),
            ("Use Postgres, not Redis", "Use Redis, not Postgres", false, contradicts),
            ("The timeout is 30 seconds", "The timeout is 60 seconds", false, contradicts),
            ("Use Postgres for the job queue", "Use Redis for the job queue", true, contradicts),
            ("Deploy staging with the make target", "Deploy prod with the make target", false, None),
            ("Run migrations before deploying", "Run migrations after deploying", false, None),
            ("None", "None", false, None),
        ] {
            assert!(Wording::of(one).clash(&Wording::of(other), is_choice) == expected, "{one} / {other}");
        }
    }
}
