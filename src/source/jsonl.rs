//! JSON Lines, one message a line: the way in for any other tool.

use std::{
    collections::HashSet,
    io::{BufRead, Read},
};

use anyhow::{Context, Result, anyhow, ensure};
use chrono::NaiveDateTime;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use super::{Chat, Export, Files, Sink, lines, secrets};
use crate::model::{
    Date, ExtraState, Id, Kind, Labels, Message, Money, Revised, Time, WorkStage, is_writable, words::shorten,
};

const LONGEST_LINE: u64 = lines::LONGEST as u64;
const KEYS: [&str; 5] = ["id", "chat", "author", "at", "text"];

type Object = Map<String, Value>;

struct Lines {
    files: Files,
    name: String,
}

/// Whether some early line has most of a message's keys.
pub fn is_lines(input: &mut dyn BufRead) -> Result<bool> {
    let is_message = |line: &[u8]| {
        serde_json::from_slice::<Object>(line)
            .is_ok_and(|line| KEYS.iter().filter(|key| line.contains_key(**key)).count() >= 4)
    };
    // A JSON array of such objects is not JSON Lines, even with one on each line.
    let might_be = !matches!(input.fill_buf()?.trim_ascii_start(), [b'[', b'\n' | b'\r' | b'{', ..]);
    Ok(might_be && input.take(LONGEST_LINE).split(b'\n').take(100).map_while(Result::ok).any(|line| is_message(&line)))
}

pub fn export(files: Files, name: &str) -> Box<dyn Export> {
    Box::new(Lines { files, name: name.to_owned() })
}

impl Export for Lines {
    fn read(&self, sink: &mut dyn Sink) -> Result<()> {
        let shown = self.files.shown(&self.name);
        let mut chats = HashSet::new();
        self.files.stream(&self.name, |input| {
            let mut line = Vec::new();
            for number in 1.. {
                line.clear();
                let read = input.take(LONGEST_LINE).read_until(b'\n', &mut line);
                if read.with_context(|| format!("cannot read {shown}"))? == 0 {
                    break;
                }
                let parsed = match line.len() as u64 {
                    LONGEST_LINE => input.skip_until(b'\n').map(|_| Err(anyhow!("the line is longer than 16 MB")))?,
                    _ if line.trim_ascii().is_empty() => continue,
                    _ => parse(&line, sink),
                };
                match parsed {
                    Ok((name, message)) => {
                        if chats.insert(name.clone()) {
                            sink.chat(Chat { platform: "jsonl", name, ..Chat::default() })?;
                        }
                        sink.message(message)?;
                    }
                    Err(cause) => sink.damage(format!("{shown}:{number}"), cause.to_string()),
                }
            }
            Ok(())
        })
    }
}

/// The chat's name and the message.
fn parse(line: &[u8], sink: &dyn Sink) -> Result<(String, Message)> {
    let line: Object = serde_json::from_slice(line).map_err(|cause| match cause.classify() {
        serde_json::error::Category::Data => anyhow!("it is not a JSON object"),
        _ => anyhow!("it is not valid JSON, from column {}", cause.column()),
    })?;
    let needed = |key: &str| word(&line, key)?.with_context(|| format!("`{key}` is missing or empty"));
    let chat = needed("chat")?.replace("//", "/%2F");
    let key = format!("jsonl:{chat}");
    let files: Vec<String> = field(&line, "files", "a list of names")?;
    ensure!(line.contains_key("text") || !files.is_empty(), "`text` is missing");
    let author = needed("author")?.trim().to_owned();
    let labels: Option<Object> = field(&line, "labels", "an object")?;
    let message = Message {
        id: Id::new(&key, &needed("id")?),
        account: author.clone(),
        author,
        at: time(&needed("at")?, sink)?,
        text: field(&line, "text", "a string")?,
        files,
        reply_to: word(&line, "reply_to")?.map(|id| reference(&key, &id)),
        url: word(&line, "url")?,
        notice: field(&line, "notice", "true or false")?,
        bot: field(&line, "bot", "true or false")?,
        revised: field::<bool>(&line, "deleted", "true or false")?.then_some(Revised::Deleted),
        labels: labels.map(|labels| parse_labels(&labels, &key)).transpose()?,
        ..Message::default()
    };
    Ok((chat, message))
}

fn parse_labels(labels: &Object, chat: &str) -> Result<Labels> {
    let mut kinds: Vec<Kind> = Vec::new();
    for name in field::<Vec<String>>(labels, "kinds", "a list of kinds")? {
        let kind = name.parse().map_err(|cause: String| anyhow!(cause))?;
        if !kinds.contains(&kind) {
            kinds.push(kind);
        }
    }
    let date = |text: String| {
        let date = text.parse::<Date>().ok().filter(|&date| is_writable(date));
        date.with_context(|| format!("`due` is {text:?}, not a date such as 2026-05-13"))
    };
    let closes: Vec<Word> = field(labels, "closes", "a list of IDs")?;
    let state = word(labels, "state")?;
    let number = labels.get("amount").filter(|amount| amount.is_number()).map(ToString::to_string);
    let amount = if number.is_some() { number } else { word(labels, "amount")? };
    Ok(Labels {
        kinds,
        item: word(labels, "item")?,
        due: word(labels, "due")?.map(date).transpose()?,
        to: word(labels, "to")?,
        closes: closes.into_iter().filter_map(Word::text).map(|id| reference(chat, &id)).collect(),
        repeats: word(labels, "repeats")?.map(|id| reference(chat, &id)),
        title: word(labels, "title")?.map(|title| shorten(&secrets::mask(&title), 80)),
        stage: word(labels, "stage")?
            .filter(|stage| stage != "none")
            .map(|stage| WorkStage::named(&stage))
            .transpose()?,
        state: state.map(|state| ExtraState::typed(&state).map(|state| state.name().to_owned())).transpose()?,
        amount: amount.map(|amount| Money::typed(&amount).map(|amount| amount.to_string())).transpose()?,
    })
}

/// Tools write IDs as strings or as numbers.
#[derive(Deserialize)]
#[serde(untagged)]
enum Word {
    Text(String),
    Number(serde_json::Number),
}

impl Word {
    fn text(self) -> Option<String> {
        match self {
            Word::Text(text) => Some(text).filter(|text| !text.trim().is_empty()),
            Word::Number(number) => Some(number.to_string()),
        }
    }
}

fn word(object: &Object, key: &str) -> Result<Option<String>> {
    Ok(field::<Option<Word>>(object, key, "a string")?.and_then(Word::text))
}

/// Null is the same as absent.
fn field<T: DeserializeOwned + Default>(object: &Object, key: &str, expected: &str) -> Result<T> {
    let value = object.get(key).filter(|value| !value.is_null());
    value.map_or(Ok(T::default()), |value| T::deserialize(value).map_err(|_| anyhow!("`{key}` must be {expected}")))
}

/// A full ID, or the `id` of a message in the same chat.
fn reference(chat: &str, id: &str) -> Id {
    Id::parse(id).unwrap_or_else(|| Id::new(chat, id))
}

fn time(text: &str, sink: &dyn Sink) -> Result<Time> {
    let wall = || text.replacen(' ', "T", 1).parse::<NaiveDateTime>().ok().filter(|wall| is_writable(wall.date()));
    let at = text
        .parse::<Time>()
        .ok()
        .or_else(|| Some(sink.zone()?.resolve(wall()?)))
        .filter(|at| is_writable(at.date_naive()));
    at.with_context(|| format!("`at` is {text:?}, not a time with its offset such as 2026-05-13T09:14:00+02:00"))
}
