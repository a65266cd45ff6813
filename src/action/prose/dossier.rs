//! What a model is given to write from: numbered lines that it may cite, and the messages behind each.

use std::collections::HashMap;

use regex::regex;

use crate::{
    ledger::{
        View,
        assess::{Source, Sources},
    },
    markdown::{cited, plain, without_citations},
    model::{Entry, Id},
    reader::llm::ask::estimate_tokens,
};

#[derive(Default)]
pub struct Dossier {
    pub text: String,
    exhibits: Vec<Exhibit>,
}

/// A line that can be cited. One from the settings has no sources.
pub struct Exhibit {
    pub text: String,
    pub sources: Sources,
}

impl Dossier {
    /// As much of a document's start as fits in `room` tokens. A line that cites a message can be cited.
    pub fn of_document(view: &View, markdown: &str, room: usize) -> Dossier {
        let entries: HashMap<&Id, &Entry> = view.ledger.entries.iter().map(|entry| (&entry.id, &**entry)).collect();
        let mut dossier = Dossier::default();
        for line in markdown.lines().filter(|line| line.contains(char::is_alphanumeric)) {
            let sources = Sources::of(cited(line).iter().filter_map(|id| entries.get(id).copied()));
            let text = plain(&regex!(r" \([, ]*\)").replace_all(&without_citations(line), ""));
            let text = text.trim_end_matches([' ', ',', '·', '|']);
            if dossier.tokens() + estimate_tokens(text) > room {
                break;
            }
            if sources.all().is_empty() { dossier.tell(text) } else { dossier.add(text, sources) }
        }
        dossier
    }

    /// Adds a line that cannot be cited.
    pub fn tell(&mut self, text: &str) {
        self.text.extend([text, "\n"]);
    }

    /// It is put on one line, so that no message can pass for several.
    pub fn add(&mut self, text: &str, sources: Sources) {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        self.tell(&format!("[{}] {text}", self.exhibits.len() + 1));
        self.exhibits.push(Exhibit { text, sources });
    }

    pub fn get(&self, number: usize) -> Option<&Exhibit> {
        self.exhibits.get(number.checked_sub(1)?)
    }

    pub fn is_empty(&self) -> bool {
        self.exhibits.is_empty()
    }

    pub fn tokens(&self) -> usize {
        estimate_tokens(&self.text)
    }

    pub fn source(&self, id: &Id) -> Option<&Source> {
        self.exhibits.iter().flat_map(|exhibit| exhibit.sources.all()).find(|source| source.id == *id)
    }
}

/// Each once, in order.
pub fn gather<'s>(all: impl IntoIterator<Item = &'s Source>) -> Sources {
    let mut sources = Sources::default();
    for Source { id, at, url } in all.into_iter().cloned() {
        sources.add(&Entry { id, at, url, ..Entry::default() });
    }
    sources
}
