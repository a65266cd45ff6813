//! Tells exports by their content, wherever they are in a file, a folder or a zip.

use std::{collections::BTreeSet, io::Read, path::Path};

use anyhow::{Result, bail};

use super::{
    Export, Files, Sink,
    discord::{self, Discord},
    files::{folder_of, is_zip},
    json::Document,
    jsonl,
    mail::{self, Letters, Mbox},
    slack::{self, Dump},
    telegram::{self, Telegram},
    whatsapp::{self, WhatsApp},
};

/// How much of a file shows what it is.
const START: u64 = 64 << 10;
/// Words near the start of files that are exported by mistake, and the mend.
const MISTAKEN: [(&[&str], &str); 4] = [
    (
        &["<html", "page_wrap", "page_header"],
        "it is Telegram's HTML export; export again from Telegram Desktop, with Format set to JSON",
    ),
    (&["<html", "chatlog"], DISCORD_AS_JSON),
    (&["AuthorID", "Author", "Content", "Attachments,Reactions"], DISCORD_AS_JSON),
    (&["==========", "\nGuild: ", "\nChannel: "], DISCORD_AS_JSON),
];
const DISCORD_AS_JSON: &str = "it is not DiscordChatExporter's JSON; export again with the format JSON";
/// The same for a file that is given by itself. In a folder these are no more than unrelated files.
const UNREADABLE: [(&[u8], &str); 5] = [
    (b"SQLite format 3", "it is a database; if it is slackdump's, run `slackdump convert -f export` on it"),
    (b"!BDN", "it is an Outlook data file; save the mail as mbox or .eml"),
    (b"\xd0\xcf\x11\xe0", "it is an Office file; save Outlook mail as .eml"),
    (b"\x1f\x8b", "it is packed with gzip; unpack it first"),
    (b"7z\xbc\xaf", "it is packed with 7-Zip; unpack it first"),
];

enum Found {
    Export(Box<dyn Export>),
    Letter,
    Zip,
    /// With the cause and the mend.
    Refused(String),
}

/// What was found: the exports, and the files that were meant as exports, each with why it cannot be read.
#[derive(Default)]
struct FoundExports {
    exports: Vec<Box<dyn Export>>,
    refused: Refused,
}

#[derive(Default)]
struct Refused(Vec<(String, String)>);

/// The exports in a file, folder or zip, in the order to read them in. There is at least one.
pub fn open(path: &Path) -> Result<Vec<Box<dyn Export>>> {
    let mut exports_found = FoundExports::default();
    exports_found.search(&Files::open(path)?);
    match (&exports_found.exports[..], &exports_found.refused.0[..]) {
        ([], [(place, cause), ..]) => bail!("cannot import {place}: {cause}"),
        ([], []) => bail!(
            "{} is not an export that daybook reads; give it one from Slack, Telegram (JSON), WhatsApp or \
             DiscordChatExporter (JSON), mail as mbox or .eml, or JSON Lines with id, chat, author, at and text on \
             each line (docs/exports.md says how to get them)",
            path.display()
        ),
        _ => exports_found.exports.push(Box::new(exports_found.refused)),
    }
    exports_found.exports.sort_by_key(|export| export.turn());
    Ok(exports_found.exports)
}

impl FoundExports {
    fn search(&mut self, files: &Files) {
        let mut exports = slack::find(files);
        let names = files.names().filter(|name| !exports.iter().any(|export| export.owns(name)));
        let tell = |name| tell(files, name).unwrap_or_else(|cause| Some(Found::Refused(format!("{cause:#}"))));
        let found: Vec<(&str, Found)> = names.filter_map(|name| Some((name, tell(name)?))).collect();

        // A mail or an export that someone once sent in a chat is an attachment, and not for importing.
        let owners: Vec<&dyn Export> = found
            .iter()
            .filter_map(|(_, it)| if let Found::Export(export) = it { Some(&**export) } else { None })
            .collect();
        let is_attached: Vec<bool> = found.iter().map(|(name, _)| owners.iter().any(|it| it.owns(name))).collect();

        let (mut letters, mut told) = (Vec::new(), BTreeSet::new());
        for ((name, found), _) in found.into_iter().zip(is_attached).filter(|(_, is_attached)| !is_attached) {
            match found {
                Found::Export(export) => exports.push(export),
                Found::Letter => letters.push(name.to_owned()),
                Found::Zip => match files.open_zip(name) {
                    Ok(inner) => self.search(&inner),
                    Err(cause) => self.refused.0.push((files.shown(name), format!("{cause:#}"))),
                },
                Found::Refused(cause) => {
                    let is_first = told.insert((folder_of(name), cause.clone()));
                    self.refused.0.extend(is_first.then(|| (files.shown(name), cause)));
                }
            }
        }
        self.exports.extend(exports);
        if !letters.is_empty() {
            self.exports.push(Box::new(Letters { files: files.clone(), names: letters }));
        }
    }
}

/// `None` for an unrelated file.
fn tell(files: &Files, name: &str) -> Result<Option<Found>> {
    let mut start = Vec::new();
    files.stream(name, |input| Ok(input.take(START).read_to_end(&mut start)?))?;
    if is_zip(&start) {
        return Ok(Some(Found::Zip));
    }
    let export: Box<dyn Export> = match start.trim_ascii_start().first() {
        Some(b'{') if let Some(export) = tell_json(files, name) => export,
        _ if mail::is_mbox(&start) => Box::new(Mbox { files: files.clone(), name: name.to_owned() }),
        _ if mail::is_letter(&start) => return Ok(Some(Found::Letter)),
        _ if whatsapp::is_chat(&start) => Box::new(WhatsApp::open(files, name)?),
        _ if start.contains(&b'{') && !start.contains(&0) && files.stream(name, jsonl::is_lines)? => {
            jsonl::export(files.clone(), name)
        }
        _ => return Ok(mistake(&start, name.is_empty()).map(|cause| Found::Refused(cause.to_owned()))),
    };
    Ok(Some(Found::Export(export)))
}

fn tell_json(files: &Files, name: &str) -> Option<Box<dyn Export>> {
    let document = Document { files: files.clone(), name: name.to_owned() };
    let (head, first) = document.start()?;
    match () {
        _ if discord::wrote(&head, &first) => {
            Some(Box::new(Discord { document, is_thread: discord::is_thread(&head) }))
        }
        _ if telegram::wrote(&head, &first) => Some(Box::new(Telegram(document))),
        _ if head.fields["channel_id"].is_string() || first["ts"].is_string() => Some(Box::new(Dump(document))),
        _ => None,
    }
}

fn mistake(start: &[u8], is_alone: bool) -> Option<&'static str> {
    let text = String::from_utf8_lossy(start);
    let mistaken = MISTAKEN.iter().find(|(words, _)| words.iter().all(|word| text.contains(word)));
    let unreadable = UNREADABLE.iter().find(|(magic, _)| is_alone && start.starts_with(magic));
    mistaken.map(|(_, cause)| *cause).or(unreadable.map(|(_, cause)| *cause))
}

impl Export for Refused {
    fn read(&self, sink: &mut dyn Sink) -> Result<()> {
        self.0.iter().for_each(|(place, cause)| sink.damage(place.clone(), cause.clone()));
        Ok(())
    }
}
