//! Prose where a person would write it: the opening of a review or a week, a client's letter, a chase.
//!
//! The model is given the computed document and nothing else, so what it writes for a client comes from the client's copy
//! alone. What passes the [`check`] is kept in git under the name of that input, and is used again while that stays the same.

pub(super) mod check;
pub(super) mod dossier;
mod figures;

use anyhow::Result;
use serde::Deserialize;

use super::{OpenedVault, chase, find_project, update, week};
use crate::{
    config::Config,
    journal::Files,
    ledger::assess::Cited,
    markdown::{DOT, Document, cited, escape, list_item, unescape},
    model::{Date, Id, Time},
    pass::{self, Pass, RunContext, Scope},
    reader::llm::ask::{Model, Schema},
    report::{Page, freshness},
    text::digest,
    vault::{ALL, MEMORY, Vault},
};
use check::{Sentence, check};
use dossier::{Dossier, gather};

pub(super) const RULES: &str = include_str!("rules.txt");
/// How many tokens of a document the model is given. Its most telling parts come first.
const ROOM: usize = 8000;

#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Genre {
    Review,
    Week,
    Letter,
    Chase,
}

/// What [`prepare`] has written.
pub enum Subject {
    Update { project: String, since: Option<Date> },
    Week(Date),
    Chases(Vec<Id>),
}

/// Gives the prose that is kept, and where it may ask the model, writes what is not.
pub struct Author<'a> {
    files: &'a Files,
    model: Option<Model>,
    new: New,
}

/// What an author wrote and has yet to keep, and what it left out.
#[derive(Default)]
pub struct New {
    documents: Vec<(String, Document)>,
    notes: Vec<String>,
}

#[derive(Deserialize)]
struct Reply {
    sentences: Vec<Sentence>,
}

/// Has the model write the prose of a document, if there is a model, and keeps it. Returns what was left out.
pub fn prepare(context: RunContext, subject: &Subject) -> Result<Vec<String>> {
    if !context.vault.config()?.reader.is_model() {
        return Ok(Vec::new());
    }
    let opened = OpenedVault::open(context.vault, context.now)?;
    let mut author = Author::asking(&opened.vault, &opened.studio.config, &opened.files, opened.now);
    context.reporter.progress("Drafting", 0, 0);
    match subject {
        Subject::Update { project, since } => {
            let project = find_project(&opened.studio.config, project)?;
            update::write_by(&mut author, &opened, &opened.templates(project.language.as_deref())?, project, *since)?;
        }
        Subject::Week(monday) => _ = week::write_by(&mut author, &opened, *monday)?,
        Subject::Chases(ids) => _ = chase::drafts_by(&mut author, &opened, ids)?,
    }
    Ok(author.finish().keep(context))
}

/// Puts an opening before the first of a document's sections.
pub fn with_opening(markdown: &str, opening: &[String]) -> String {
    match markdown.split_once("\n## ").filter(|_| !opening.is_empty()) {
        Some((head, sections)) => format!("{head}\n{}\n\n## {sections}", opening.join("\n")),
        None => markdown.to_owned(),
    }
}

/// A sentence as a line of Markdown, with its sources before its full stop.
pub fn cited_line(page: &Page, sentence: &Cited<String>) -> String {
    let (text, stop) = sentence.value.strip_suffix('.').map_or((&*sentence.value, ""), |text| (text, "."));
    // A line that starts so would be a list's.
    let text = regex::regex!(r"^([0-9]*)([-+.)])").replace(&escape(text), r"$1\$2").into_owned();
    page.cell(text, &sentence.sources) + stop
}

impl Genre {
    fn task(self) -> &'static str {
        match self {
            Genre::Review => {
                "Write the opening of this review of a project, in three to five sentences: how it stands, what went late \
                 and what was in the way, what went beyond the agreement, and what is owed now. The tables follow it, so \
                 tell the story that they add up to, and do not list them."
            }
            Genre::Week => {
                "Write the opening of this summary of the studio's week, in three to five sentences: the worst that is open \
                 first, then what was achieved, then what next week turns on. The lists follow it, so do not repeat them."
            }
            Genre::Letter => {
                "Write this update as a letter from the studio (\"we\") to its client (\"you\"), in three to six warm, direct \
                 sentences: where the work stands, anything that is late, said plainly, what we need from you, and what comes \
                 next. Promise nothing that the record does not. A greeting, a signature and the lists are added for you."
            }
            Genre::Chase => {
                "Write the message with which the studio (\"we\") asks for what it is waiting for, in two or three friendly \
                 sentences: what it is, since when, why it matters if the record says, and a clear question. Promise and \
                 threaten nothing. A greeting is added for you."
            }
        }
    }
}

impl<'a> Author<'a> {
    /// One that never asks the model.
    pub fn quiet(files: &'a Files) -> Author<'a> {
        Author { files, model: None, new: New::default() }
    }

    pub fn asking(vault: &Vault, config: &Config, files: &'a Files, now: Time) -> Author<'a> {
        Author { model: Model::configured(&config.reader, vault, now.date_naive()), ..Author::quiet(files) }
    }

    pub fn finish(self) -> New {
        self.new
    }

    /// Gives a review its opening.
    pub fn open(&mut self, page: &Page, review: &mut Document) {
        let opening = self.opening(page, Genre::Review, || review.body());
        if !opening.is_empty() {
            review.lines = Document::parse(&with_opening(&review.body(), &opening)).lines;
        }
    }

    /// [`Author::write`] as lines of Markdown.
    pub fn opening(&mut self, page: &Page, genre: Genre, markdown: impl FnOnce() -> String) -> Vec<String> {
        self.write(page, genre, markdown).iter().map(|sentence| cited_line(page, sentence)).collect()
    }

    /// Plain sentences about a document whose lines cite their messages. None, if there is no prose to be had.
    pub fn write(&mut self, page: &Page, genre: Genre, markdown: impl FnOnce() -> String) -> Vec<Cited<String>> {
        let start = format!("{MEMORY}/{ALL}/prose/{}-{}-", page.view.today, <&str>::from(genre));
        if self.model.is_none() && !self.files.paths().any(|path| path.starts_with(&start)) {
            return Vec::new();
        }
        let markdown = markdown();
        let whole = Dossier::of_document(&page.view, &markdown, ROOM);
        let path = format!("{start}{}.md", digest(format!("{}\n{}", page.language.code(), whole.text), 10));
        if let Some(kept) = self.files.get(&path).filter(|file| !file.is_deleted) {
            return read_back(&kept.now, &whole);
        }
        let sentences = self.ask(page, genre, &markdown);
        if !sentences.is_empty() {
            self.new.documents.push((path.clone(), to_keep(&Page::at(page.view, page.language, &path), &sentences)));
        }
        sentences
    }

    fn ask(&mut self, page: &Page, genre: Genre, markdown: &str) -> Vec<Cited<String>> {
        let Some(model) = &mut self.model else { return Vec::new() };
        let instructions = format!(
            "{RULES}\n{}\nWrite in the language whose code is `{}`.\n\nAnswer with JSON alone: {}\n",
            genre.task(),
            page.language.code(),
            r#"{"sentences": [{"sources": [3, 7], "text": "..."}]}"#
        );
        let dossier = Dossier::of_document(&page.view, markdown, model.input_room(&instructions).min(ROOM));
        if dossier.is_empty() {
            return Vec::new();
        }
        let input = format!("Today is {}.\n\n{}", page.view.today.format("%A %-d %B %Y"), dossier.text);
        match model.ask_json::<Reply>(&instructions, &input, &schema(include_str!("schema.yaml"))) {
            Ok(reply) => {
                let checked = check(page, &dossier, "", &reply.sentences);
                self.new.notes.extend(checked.note(page));
                checked.sentences
            }
            Err(failure) => {
                self.new.notes.push(format!("the prose is left out, because {}", failure.in_full()));
                self.model = None;
                Vec::new()
            }
        }
    }
}

pub(super) fn schema(yaml: &str) -> Schema {
    serde_yaml::from_str(yaml).expect("the schema is fixed and valid")
}

/// Each sentence cites all its messages, so that `forget` finds it.
fn to_keep(page: &Page, sentences: &[Cited<String>]) -> Document {
    let line =
        |sentence: &Cited<String>| format!("- {}{DOT}{}\n", escape(&sentence.value), page.links(&sentence.sources));
    let mut document =
        Document::parse(&format!("{}\n\n{}", page.word("prose.kept"), sentences.iter().map(line).collect::<String>()));
    freshness::stamp(&mut document, page, |_| false);
    document
}

/// Words that a person typed there were never checked, and may not be for a client, so they are not used.
fn read_back(kept: &Document, dossier: &Dossier) -> Vec<Cited<String>> {
    let lines = kept.lines.iter().filter(|line| !line.typed && kept.is_intact());
    let sentence = |line: &str| {
        let (text, links) = list_item(line)?.rsplit_once(DOT)?;
        let sources: Option<Vec<_>> = cited(links).iter().map(|id| dossier.source(id)).collect();
        Some(gather(sources?).cite(unescape(text)))
    };
    lines.filter_map(|line| sentence(&line.text)).collect()
}

impl New {
    /// In the pass that is under way.
    pub fn keep_in(self, pass: &mut Pass) {
        self.notes.iter().for_each(|note| pass.context().reporter.warn(note));
        self.documents.into_iter().for_each(|(path, document)| pass.put(&path, document));
    }

    /// In a pass of its own, which may fail without harm to the document. Returns what was left out.
    pub fn keep(mut self, context: RunContext) -> Vec<String> {
        if !self.documents.is_empty() {
            let kept = pass::run(context, Scope::Report, "Keep the language model's prose", |pass| {
                self.documents.iter().for_each(|(path, document)| pass.put(path, document.clone()));
                Ok(())
            });
            self.notes.extend(kept.err().map(|cause| format!("the prose could not be kept: {cause:#}")));
        }
        self.notes
    }
}
