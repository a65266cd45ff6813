//! JSON files in which a chat is an object with a list of `messages`, as Telegram, DiscordChatExporter and slackdump
//! write them. They are streamed, and the order of their keys does not matter.

pub mod pages;
mod scanner;

use anyhow::{Result, bail};
use serde_json::Value;

use super::{Files, Sink};
use scanner::{Broken, Scanner};

/// The keys that describe a chat.
const DESCRIBING: [&str; 6] = ["id", "name", "type", "guild", "channel", "channel_id"];

/// One such file.
pub struct Document {
    pub files: Files,
    pub name: String,
}

/// A chat without its messages.
#[derive(Clone, Default)]
pub struct Head {
    pub fields: Value,
    /// Whether it is in the list of a whole account's chats.
    pub is_listed: bool,
}

/// One chat's messages.
pub struct Records<'s, 'i> {
    scanner: &'s mut Scanner<'i>,
    file: &'s str,
    /// Of the last record.
    line: usize,
    number: usize,
}

/// Called inside each list of messages, which it must read to the end.
type Visit<'v> = &'v mut dyn FnMut(&mut Scanner) -> Result<()>;

impl Document {
    /// What comes before the first chat's messages, and the first of them that is whole. Enough to tell who wrote the file.
    pub fn start(&self) -> Option<(Head, Value)> {
        let mut first = Value::Null;
        let heads = self.heads(&mut |scanner| {
            for _ in 0..3 {
                if first.is_null() && scanner.has_more(b']')? {
                    first = scanner.value()?.unwrap_or_default();
                }
            }
            bail!("that is enough")
        });
        Some((heads.into_iter().next()?, first))
    }

    /// Hands over each chat. `each` must read all of its records.
    pub fn read(
        &self,
        sink: &mut dyn Sink,
        mut each: impl FnMut(&Head, &mut Records, &mut dyn Sink) -> Result<()>,
    ) -> Result<()> {
        let skip = &mut |scanner: &mut Scanner| {
            while scanner.has_more(b']')? {
                scanner.skip()?;
            }
            Ok(())
        };
        let (mut heads, file) = (self.heads(skip).into_iter(), self.files.shown(&self.name));
        self.files.stream(&self.name, |input| {
            let mut scanner = Scanner::new(input);
            let walked = walk(&mut scanner, false, &mut Vec::new(), &mut |scanner| {
                each(&heads.next().unwrap_or_default(), &mut Records { scanner, file: &file, line: 0, number: 0 }, sink)
            });
            match walked {
                Err(cause) if cause.is::<Broken>() => {
                    sink.damage(format!("{file}:{}", scanner.line), cause.to_string())
                }
                Ok(()) if scanner.peek().is_ok_and(|next| next.is_some()) => {
                    sink.damage(format!("{file}:{}", scanner.line), "more follows the end of the export".to_owned())
                }
                other => other?,
            }
            Ok(())
        })
    }

    /// The chats up to where `visit` or the file fails. Reading the messages meets that damage again, and reports it.
    fn heads(&self, visit: Visit) -> Vec<Head> {
        let mut heads = Vec::new();
        let _ = self.files.stream(&self.name, |input| walk(&mut Scanner::new(input), false, &mut heads, visit));
        heads
    }
}

impl Records<'_, '_> {
    /// Reports those that are not JSON objects, and goes on.
    pub fn next(&mut self, sink: &mut dyn Sink) -> Result<Option<Value>> {
        while self.scanner.has_more(b']')? {
            (self.line, self.number) = (self.scanner.line, self.number + 1);
            match self.scanner.value()? {
                Ok(record) if record.is_object() => return Ok(Some(record)),
                Ok(_) => sink.damage(self.place(), "it is not a message".to_owned()),
                Err(cause) => sink.damage(self.place(), cause),
            }
        }
        Ok(None)
    }

    /// Where the last record is.
    pub fn place(&self) -> String {
        format!("{}:{}, record {}", self.file, self.line, self.number)
    }
}

fn walk(scanner: &mut Scanner, is_listed: bool, heads: &mut Vec<Head>, visit: Visit) -> Result<()> {
    if !scanner.eat(b'{')? {
        return Ok(scanner.skip()?);
    }
    let (mut head, mut index) = (Head { fields: Value::Null, is_listed }, None);
    while let Some(key) = scanner.key()? {
        match key.as_str() {
            "messages" if scanner.eat(b'[')? => {
                index = Some(heads.len());
                heads.push(head.clone());
                visit(scanner)?;
            }
            "chats" | "left_chats" if !is_listed && scanner.eat(b'{')? => walk_list(scanner, heads, visit)?,
            key if DESCRIBING.contains(&key) => {
                let head = index.map_or(&mut head, |index| &mut heads[index]);
                head.fields[key] = scanner.value()?.unwrap_or_default();
            }
            _ => scanner.skip()?,
        }
    }
    Ok(())
}

fn walk_list(scanner: &mut Scanner, heads: &mut Vec<Head>, visit: Visit) -> Result<()> {
    while let Some(key) = scanner.key()? {
        if key != "list" || !scanner.eat(b'[')? {
            scanner.skip()?;
            continue;
        }
        while scanner.has_more(b']')? {
            walk(scanner, true, heads, visit)?;
        }
    }
    Ok(())
}

/// A string that is not blank, or a number as one.
pub fn word(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Value::Number(number) => Some(number.to_string().trim_end_matches(".0").to_owned()),
        _ => None,
    }
}

/// The members of what should be a list.
pub fn members(value: &Value) -> std::slice::Iter<'_, Value> {
    value.as_array().map(Vec::as_slice).unwrap_or_default().iter()
}

/// The first of these JSON pointers that leads to some text.
pub fn first_text<'a>(value: &'a Value, pointers: &[&str]) -> Option<&'a str> {
    pointers.iter().filter_map(|pointer| value.pointer(pointer)?.as_str()).find(|text| !text.trim().is_empty())
}
