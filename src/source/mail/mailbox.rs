//! Mail in files: an mbox, or one message to a file as in .eml and Maildir.

use std::io::Read;

use anyhow::{Context, Result};
use chrono::NaiveDateTime;
use regex::bytes::regex;

use super::parse;
use crate::{
    model::Time,
    source::{Export, Files, Sink, lines},
};

/// How much of one mail is read. Its text comes first, so what is lost past this is the names of attachments.
const LARGEST: usize = 64 << 20;

pub struct Mbox {
    pub files: Files,
    pub name: String,
}

/// All the single mails in a folder or zip, which together show how far its chats were read.
pub struct Letters {
    pub files: Files,
    pub names: Vec<String>,
}

pub fn is_mbox(start: &[u8]) -> bool {
    let mut lines = start.trim_ascii_start().split(|byte| *byte == b'\n');
    lines.next().zip(lines.next()).is_some_and(|(first, second)| is_separator(first, second))
}

pub fn is_letter(start: &[u8]) -> bool {
    let lines = start.trim_ascii_start().split(|byte| *byte == b'\n').take_while(|line| !line.trim_ascii().is_empty());
    let names: Vec<Vec<u8>> = lines.filter(|line| !line[0].is_ascii_whitespace()).map_while(header_name).collect();
    let has = |name: &str| names.iter().any(|found| found == name.as_bytes());
    has("from") && ["date", "message-id", "received", "mime-version"].into_iter().any(has)
}

/// In lower case.
fn header_name(line: &[u8]) -> Option<Vec<u8>> {
    let name = &line[..line.iter().take(100).position(|byte| *byte == b':')?];
    let is_name = !name.is_empty() && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte));
    is_name.then(|| name.to_ascii_lowercase())
}

/// Some writers leave a body's "From " unescaped, so a separator must also have a time or nothing, and headers under it.
fn is_separator(line: &[u8], next: &[u8]) -> bool {
    let time = regex!(r"(?-u) \d\d?:\d\d.* \d{4}|\d{4} \d\d?:\d\d");
    // `git format-patch` starts every patch with this date, and patches get pasted into mail.
    let is_patch = || line.trim_ascii_end().ends_with(b"Mon Sep 17 00:00:00 2001");
    let is_envelope = |rest: &[u8]| matches!(rest.trim_ascii(), b"" | b"-") || (time.is_match(rest) && !is_patch());
    line.strip_prefix(b"From ").is_some_and(is_envelope) && (header_name(next).is_some() || next.starts_with(b">From "))
}

/// When the mail arrived. The separator has no zone, and RFC 4155 says that it is UTC.
fn arrival(separator: &[u8]) -> Option<Time> {
    let separator = String::from_utf8_lossy(separator);
    let words: Vec<&str> = separator.split_whitespace().filter(|word| !word.starts_with(['+', '-'])).collect();
    let wall = NaiveDateTime::parse_from_str(&words.last_chunk::<4>()?.join(" "), "%b %d %H:%M:%S %Y").ok()?;
    Some(wall.and_utc().fixed_offset())
}

pub fn deliver(raw: &[u8], received: Option<Time>, place: impl Fn() -> String, sink: &mut dyn Sink) -> Result<()> {
    match parse(raw.trim_ascii_start(), received) {
        Ok(Some((chat, message))) => sink.chat(chat).and_then(|_| sink.message(message))?,
        Ok(None) => {}
        Err(cause) => sink.damage(place(), cause.to_string()),
    }
    Ok(())
}

impl Export for Mbox {
    fn read(&self, sink: &mut dyn Sink) -> Result<()> {
        let file = self.files.shown(&self.name);
        self.files.stream(&self.name, |input| {
            let mut advance =
                |line: &mut Vec<u8>| lines::next(input, line).with_context(|| format!("cannot read {file}"));
            let (mut line, mut next, mut raw) = (Vec::new(), Vec::new(), Vec::new());
            // The line of the present mail's separator, and the time on it.
            let mut envelope: Option<(usize, Option<Time>)> = None;
            let mut has_line = advance(&mut line)?;
            for number in 1.. {
                let has_next = advance(&mut next)?;
                if !has_line || is_separator(&line, &next) {
                    if let Some((start, received)) = envelope.replace((number, arrival(&line))) {
                        deliver(&raw, received, || format!("{file}:{start}"), sink)?;
                    }
                    raw.clear();
                } else if raw.len() < LARGEST && !(raw.is_empty() && line.starts_with(b">From ")) {
                    let marks = line.iter().take_while(|byte| **byte == b'>').count();
                    raw.extend_from_slice(&line[usize::from(marks > 0 && line[marks..].starts_with(b"From "))..]);
                    raw.push(b'\n');
                }
                if !std::mem::replace(&mut has_line, has_next) {
                    break;
                }
                std::mem::swap(&mut line, &mut next);
            }
            Ok(())
        })
    }
}

impl Export for Letters {
    fn read(&self, sink: &mut dyn Sink) -> Result<()> {
        for name in &self.names {
            let mut raw = Vec::new();
            match self.files.stream(name, |input| Ok(input.take(LARGEST as u64).read_to_end(&mut raw)?)) {
                Ok(_) => deliver(&raw, None, || self.files.shown(name), sink)?,
                Err(cause) => sink.damage(self.files.shown(name), cause.to_string()),
            }
        }
        Ok(())
    }
}
