//! Which notes an agent should see first.

use std::collections::BTreeSet;

use crate::{
    agent::{Note, NoteType},
    model::words::{is_common, split, stem},
};

/// How much more a word counts in a note's summary, tags or key than in its body.
const HEAD_WEIGHT: f32 = 3.0;

/// The notes that share words with a topic, best first. A rare word counts for more, and of equals the newer leads.
pub fn about<'n>(notes: &[&'n Note], topic: &str) -> Vec<&'n Note> {
    let telling: Vec<String> = split(topic).into_iter().filter(|word| word.len() > 1 && !is_common(word)).collect();
    let wanted = if telling.is_empty() { stems(topic) } else { stems(&telling.join(" ")) };
    let head = |note: &Note| [&*note.summary, &note.tags.join(" "), note.key.as_deref().unwrap_or_default()].join(" ");
    let words: Vec<_> = notes.iter().map(|note| (stems(&head(note)), stems(&note.body))).collect();
    let mut scores = vec![0.0; notes.len()];
    for word in &wanted {
        let weight = |(head, body): &(BTreeSet<String>, BTreeSet<String>)| match head.contains(word) {
            true => HEAD_WEIGHT,
            false => f32::from(body.contains(word)),
        };
        let having = words.iter().filter(|words| weight(words) > 0.0).count().max(1);
        let rarity = (1.0 + notes.len() as f32 / having as f32).ln();
        scores.iter_mut().zip(&words).for_each(|(score, words)| *score += rarity * weight(words));
    }
    let mut scored: Vec<_> = notes.iter().zip(scores).filter(|(_, score)| *score > 0.0).collect();
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    scored.into_iter().map(|(note, _)| *note).collect()
}

/// With no topic: the user's preferences, then the newest of each type in turn, so that no type crowds out another.
pub fn in_general<'n>(notes: &[&'n Note]) -> Vec<&'n Note> {
    let types = [NoteType::Mistake, NoteType::Decision, NoteType::Pattern, NoteType::Finding, NoteType::Context];
    let of_type = |r#type: NoteType| notes.iter().copied().filter(move |note| note.r#type == r#type).enumerate();
    let mut turns: Vec<(usize, &Note)> = types.into_iter().flat_map(of_type).collect();
    turns.sort_by_key(|(turn, note)| (!note.is_lasting(), *turn));
    turns.into_iter().map(|(_, note)| note).collect()
}

/// Retry, retries and retried are one word too.
fn stems(text: &str) -> BTreeSet<String> {
    split(text)
        .iter()
        .map(|word| stem(word))
        .map(|stem| stem.strip_suffix('y').map_or(stem.to_owned(), |start| format!("{start}i")))
        .collect()
}
