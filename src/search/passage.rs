//! What is searched: the lines of documents, and whole messages.

use crate::{
    config::Config,
    journal::{
        self, Studio,
        line::{self, Record},
    },
    markdown::{
        self, DOT, Document, Line, own_id,
        table::{self, Table},
    },
    model::{Date, Entry, Id, Message, Side},
    report::tracker::project_of,
    vault::layout::PRIVATE,
};

/// Where a passage stands, from the best place to show a message to the worst.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Sort {
    Entry,
    Message,
    /// A line that cites nothing, such as one that a person wrote.
    #[default]
    Own,
    /// A line that repeats or sums up an entry.
    Citing,
}

#[derive(Default)]
pub struct Passage {
    pub sort: Sort,
    pub line: usize,
    pub text: String,
    /// The words whose meaning stands for it. Empty for a line that only repeats another.
    pub gist: String,
    pub id: Option<Id>,
    pub project: Option<String>,
    pub kinds: String,
    pub person: Option<String>,
    pub day: Option<Date>,
}

pub fn of_message(message: &Message, studio: &Studio) -> Passage {
    let attached = message.attachments.iter().map(|attachment| attachment.text.as_str());
    let words = [message.text.as_str()].into_iter().chain(message.files.iter().map(String::as_str)).chain(attached);
    let (author, said) = (studio.author(message), words.collect::<Vec<_>>().join(" "));
    Passage {
        sort: Sort::Message,
        text: format!("{}: {}", studio.config.person_name(&author), said.trim()),
        gist: if message.notice { String::new() } else { spoken(&author, &[], &said, studio) },
        id: Some(message.id.clone()),
        project: studio.chat_settings(message.id.chat()).and_then(|chat| chat.project.clone()),
        person: Some(author),
        day: Some(message.at.date_naive()),
        ..Passage::default()
    }
}

/// Every line but the headings and placeholders that daybook renders in each file alike.
/// `named` is the day that the file is named after, if it is a daily note.
pub fn of_document(path: &str, text: &str, named: Option<Date>, studio: &Studio) -> Vec<Passage> {
    let (document, day) = (Document::parse_written(text), journal::day_of(path));
    let zone = journal::zone(&document, studio);
    let is_rendered = document.rendering().is_some();
    let is_frame = |line: &Line| {
        let is_heading = line.section_key().is_some() || (line.text.starts_with("### ") && line.text.contains(DOT));
        is_rendered && ((is_heading && day.is_some()) || line.is_placeholder())
    };
    // What daybook rendered is found by its words, not by its meaning.
    // So is a conversation, which is too long for the model.
    let is_prose = path.contains(PRIVATE);
    let is_marked = document.is_intact();
    let headers: Vec<usize> = Table::all(&document).iter().flat_map(|table| [table.start, table.start + 1]).collect();
    let project =
        project_of(path).filter(|_| path.starts_with("memory/")).map(str::to_owned).or(document.front.text("project"));
    let dated = day.or(document.front.text("date").and_then(|date| date.get(..10)?.parse().ok())).or(named);
    let mark = if document.front.text("status").is_some_and(|status| status == "stale") { "(stale) " } else { "" };
    let base = |line: usize, text: String| Passage {
        line,
        text: format!("{mark}{text}"),
        gist: text,
        project: project.clone(),
        day: dated,
        ..Passage::default()
    };

    let told = ["summary", "when", "aliases", "tags"].into_iter().filter_map(|key| {
        let value =
            document.front.text(key).or_else(|| Some(document.front.get::<Vec<String>>(key).ok()??.join(", ")))?;
        Some(base(document.front.line_of(key)?, value))
    });
    let mut passages: Vec<Passage> = told.collect();
    if let Some((key, value)) = document.front.text("key").zip(document.front.text("value")) {
        passages.extend(document.front.line_of("key").map(|line| base(line, format!("{key}: {value}"))));
    }
    let lines = document
        .lines
        .iter()
        .enumerate()
        .filter(|(index, line)| !line.is_blank() && !is_frame(line) && !headers.contains(index));
    for (index, line) in lines {
        let own = base(document.line_number(index), readable(&without_ids(&line.text)));
        let record = day.and_then(|day| line::parse(&line.text, day, &zone, studio, None).ok());
        passages.push(match (record, markdown::cited(&line.text).into_iter().next()) {
            (Some(Record::Entry(entry)), _) => {
                let item = entry.item.as_ref().map(|item| studio.config.item_name(entry.project.as_deref(), item));
                let kinds = entry.kinds.iter().map(|kind| kind.name());
                let about: Vec<&str> = firm(&entry, &studio.config).into_iter().chain(kinds).chain(item).collect();
                let (gist, kinds) = (spoken(&entry.author, &about, &entry.wording(), studio), entry.label());
                Passage {
                    sort: Sort::Entry,
                    gist,
                    kinds,
                    id: Some(entry.id),
                    project: entry.project,
                    person: Some(entry.author),
                    ..own
                }
            }
            (Some(Record::Correction(correction)), _) => {
                Passage { gist: correction.text, id: Some(correction.id), person: Some(correction.author), ..own }
            }
            (None, Some(id)) => Passage { sort: Sort::Citing, gist: String::new(), id: Some(id), ..own },
            (None, None) if is_prose || (is_marked && !line.typed) => Passage { gist: String::new(), ..own },
            (None, None) => own,
        });
    }
    passages
}

/// Words with who said them and what they are about, which is often all that a searcher remembers. A surname would
/// only blur the meaning.
fn spoken(author: &str, about: &[&str], words: &str, studio: &Studio) -> String {
    let name = studio.config.person_name(author).split(' ').next().unwrap_or_default();
    format!("{}: {words}", [&[name], about].concat().join(", "))
}

/// What a searcher may call an entry's author instead, if they are from outside.
fn firm<'a>(entry: &Entry, config: &'a Config) -> Vec<&'a str> {
    let client = entry.project.as_deref().and_then(|id| config.project(id)?.client.as_deref());
    match config.side(&entry.author) {
        Some(Side::Client) => client.into_iter().chain(["client"]).collect(),
        Some(Side::Vendor) => vec!["vendor"],
        _ => Vec::new(),
    }
}

/// A line as a reader sees it, without its bullet and its citations.
fn readable(line: &str) -> String {
    let line = markdown::without_citations(line);
    let cells = table::is_row(&line)
        .then(|| table::cells(&line).into_iter().filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join(DOT));
    let text = cells.as_deref().unwrap_or(line.trim_start().trim_start_matches(['#', '>']));
    markdown::plain(markdown::list_item(text).unwrap_or(text)).trim_end_matches([' ', ',', '·']).to_owned()
}

/// An entry's line without its source and its references, which are not words.
fn without_ids(text: &str) -> String {
    let Some((fields, _)) = text.rsplit_once(DOT).filter(|_| own_id(text).is_some()) else {
        return text.to_owned();
    };
    let is_words = |field: &&str| {
        *field != "given" && !["closes ", "repeats ", "answers "].iter().any(|word| field.starts_with(word))
    };
    fields.split(DOT).filter(is_words).collect::<Vec<_>>().join(DOT)
}
