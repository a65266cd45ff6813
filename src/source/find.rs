//! Tells exports by their content, wherever they are in a file, a folder or a zip.

use std::{collections::BTreeMap, io::Read, path::Path};

use anyhow::{Result, bail, ensure};

use super::{
    Export, Files, Sink, call,
    discord::{self, Discord},
    files::is_zip,
    google_chat,
    json::Document,
    jsonl,
    mail::{self, Letters, Mbox},
    outlook,
    slack::{self, Dump},
    teams,
    telegram::{self, Telegram},
    telegram_html, unread,
    whatsapp::{self, WhatsApp},
};
use crate::model::Mistake;

/// Each is asked in turn whether a file is its own. A new source is a module with such a function, and a line here.
const FORMATS: &[fn(&Candidate) -> Option<Found>] = &[
    tell_zip,
    outlook::tell,
    call::tell,
    telegram_html::tell,
    tell_json,
    google_chat::tell,
    teams::tell,
    tell_mail,
    tell_whatsapp,
    tell_lines,
    unread::tell,
];
/// How much of a file shows what it is.
const START: u64 = 64 << 10;

/// A file that may be an export.
pub struct Candidate<'a> {
    pub files: &'a Files,
    pub name: &'a str,
    pub start: &'a [u8],
    /// The start as text.
    pub text: &'a str,
}

/// Makes one export of several files.
type Join = fn(Files, Vec<String>) -> Box<dyn Export>;

/// What a file turned out to be.
pub enum Found {
    Export(Box<dyn Export>),
    /// One export with all the files that name the same set.
    Member {
        set: String,
        join: Join,
    },
    Zip,
    /// With the cause and the mend.
    Refused(String),
}

/// All that a search has found.
#[derive(Default)]
struct FoundExports {
    exports: Vec<Box<dyn Export>>,
    refused: Refused,
}

/// The files that were meant as exports, each with why it cannot be read. Reading it reports them.
#[derive(Default)]
struct Refused(Vec<(String, String)>);

/// The exports in a file, folder or zip, in the order to read them in. There is at least one.
pub fn open(path: &Path) -> Result<Vec<Box<dyn Export>>> {
    let mut all = FoundExports::default();
    all.search(&Files::open(path)?);
    let FoundExports { mut exports, refused } = all;
    if exports.is_empty() {
        ensure!(!refused.0.is_empty(), Mistake::NotAnExport { path: path.display().to_string() });
        let each: Vec<String> = refused.0.iter().map(|(place, cause)| format!("{place}: {cause}")).collect();
        bail!("cannot import {}", each.join("\nnor "));
    }
    exports.push(Box::new(refused));
    exports.sort_by_key(|export| export.turn());
    Ok(exports)
}

impl FoundExports {
    fn search(&mut self, files: &Files) {
        let mut exports = slack::find(files);
        let names = files.names().filter(|name| !exports.iter().any(|export| export.owns(name)));
        let mut found: Vec<(&str, Found)> = names.filter_map(|name| Some((name, tell(files, name)?))).collect();

        // A mail or an export that someone once sent in a chat is an attachment, and not for importing.
        let sets = join_sets(files, &found);
        let whole = found.iter().filter_map(|(_, it)| if let Found::Export(export) = it { Some(export) } else { None });
        let owners: Vec<_> = whole.chain(&sets).collect();
        let is_attached: Vec<bool> = found.iter().map(|(name, _)| owners.iter().any(|it| it.owns(name))).collect();
        let mut is_attached = is_attached.into_iter();
        found.retain(|_| is_attached.next() == Some(false));

        let sets = join_sets(files, &found);
        for (name, found) in found {
            match found {
                Found::Export(export) => exports.push(export),
                Found::Member { .. } => {}
                Found::Zip => match files.open_zip(name) {
                    Ok(inner) => self.search(&inner),
                    Err(cause) => self.refused.0.push((files.shown(name), format!("{cause:#}"))),
                },
                Found::Refused(cause) => self.refused.0.push((files.shown(name), cause)),
            }
        }
        self.exports.extend(exports.into_iter().chain(sets));
    }
}

fn join_sets(files: &Files, found: &[(&str, Found)]) -> Vec<Box<dyn Export>> {
    let mut sets: BTreeMap<&str, (Join, Vec<String>)> = BTreeMap::new();
    for (name, found) in found {
        if let Found::Member { set, join } = found {
            sets.entry(set).or_insert((*join, Vec::new())).1.push((*name).to_owned());
        }
    }
    sets.into_values().map(|(join, names)| join(files.clone(), names)).collect()
}

/// `None` for an unrelated file.
fn tell(files: &Files, name: &str) -> Option<Found> {
    let mut start = Vec::new();
    if let Err(cause) = files.stream(name, |input| Ok(input.take(START).read_to_end(&mut start)?)) {
        return Some(Found::refused(cause));
    }
    let file = Candidate { files, name, start: &start, text: &String::from_utf8_lossy(&start) };
    FORMATS.iter().find_map(|tell| tell(&file))
}

impl Candidate<'_> {
    /// Whether it was named by itself, and not found in a folder or zip.
    pub fn is_alone(&self) -> bool {
        self.name.is_empty()
    }

    pub fn is_json(&self) -> bool {
        self.text.trim_start().starts_with(['{', '['])
    }

    /// Without its folder, in lower case.
    pub fn own_name(&self) -> String {
        self.files.own_names(self.name).0.to_lowercase()
    }
}

impl Found {
    pub fn export(export: impl Export + 'static) -> Found {
        Found::Export(Box::new(export))
    }

    pub fn refused(cause: anyhow::Error) -> Found {
        Found::Refused(format!("{cause:#}"))
    }
}

fn tell_zip(file: &Candidate) -> Option<Found> {
    is_zip(file.start).then(|| unread::tell_by_name(file).unwrap_or(Found::Zip))
}

fn tell_json(file: &Candidate) -> Option<Found> {
    if !file.text.trim_start().starts_with('{') {
        return None;
    }
    let document = Document { files: file.files.clone(), name: file.name.to_owned() };
    let (head, first) = document.start()?;
    if discord::wrote(&head, &first) {
        Some(Found::export(Discord { document, is_thread: discord::is_thread(&head) }))
    } else if telegram::wrote(&head, &first) {
        Some(Found::export(Telegram(document)))
    } else {
        (head.fields["channel_id"].is_string() || first["ts"].is_string()).then(|| Found::export(Dump(document)))
    }
}

fn tell_mail(file: &Candidate) -> Option<Found> {
    if mail::is_mbox(file.start) {
        return Some(Found::export(Mbox { files: file.files.clone(), name: file.name.to_owned() }));
    }
    let join: Join = |files, names| Box::new(Letters { files, names });
    mail::is_letter(file.start).then(|| Found::Member { set: "mail".to_owned(), join })
}

fn tell_whatsapp(file: &Candidate) -> Option<Found> {
    whatsapp::is_chat(file.start)
        .then(|| WhatsApp::open(file.files, file.name).map_or_else(Found::refused, Found::export))
}

fn tell_lines(file: &Candidate) -> Option<Found> {
    if !file.start.contains(&b'{') || file.start.contains(&0) {
        return None;
    }
    match file.files.stream(file.name, jsonl::is_lines) {
        Ok(is_lines) => is_lines.then(|| Found::Export(jsonl::export(file.files.clone(), file.name))),
        Err(cause) => Some(Found::refused(cause)),
    }
}

impl Export for Refused {
    fn read(&self, sink: &mut dyn Sink) -> Result<()> {
        self.0.iter().for_each(|(place, cause)| sink.unread_file(place.clone(), cause.clone()));
        Ok(())
    }
}
