//! Steps through the outer levels of a JSON file of any size, and hands serde one bounded value at a time.
//!
//! serde could stream the file itself, but it can neither limit a value's size nor go on after a damaged one.

use std::io::BufRead;

use serde_json::Value;

use crate::source::lines::LONGEST;

/// Why nothing more of the file can be read.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Broken(String);

type Step<T> = Result<T, Broken>;

pub struct Scanner<'i> {
    input: &'i mut dyn BufRead,
    pub line: usize,
    bytes: Vec<u8>,
}

/// How far into one value the scanner is.
#[derive(Default)]
struct Within {
    depth: usize,
    is_in_string: bool,
    is_escaped: bool,
}

impl<'i> Scanner<'i> {
    pub fn new(input: &'i mut dyn BufRead) -> Scanner<'i> {
        Scanner { input, line: 1, bytes: Vec::new() }
    }

    /// The next byte that is not white space.
    pub fn peek(&mut self) -> Step<Option<u8>> {
        loop {
            let buffer = self.input.fill_buf()?;
            let blank = buffer.len() - buffer.trim_ascii_start().len();
            let next = buffer.get(blank).copied();
            self.line += buffer[..blank].iter().filter(|byte| **byte == b'\n').count();
            self.input.consume(blank);
            if next.is_some() || blank == 0 {
                return Ok(next);
            }
        }
    }

    /// Steps over this sign if it comes next.
    pub fn eat(&mut self, sign: u8) -> Step<bool> {
        let is_next = self.peek()? == Some(sign);
        self.input.consume(usize::from(is_next));
        Ok(is_next)
    }

    /// Whether the list or object that `close` ends has another member. If not, steps out of it.
    pub fn has_more(&mut self, close: u8) -> Step<bool> {
        while self.eat(b',')? {}
        Ok(!self.eat(close)?)
    }

    /// The object's next key, whose value must be read or skipped next.
    pub fn key(&mut self) -> Step<Option<String>> {
        if !self.has_more(b'}')? {
            return Ok(None);
        }
        match self.value()? {
            Ok(Value::String(key)) if self.eat(b':')? => Ok(Some(key)),
            _ => Err(self.fault()),
        }
    }

    /// The next value, or what is wrong with it alone.
    pub fn value(&mut self) -> Step<Result<Value, String>> {
        self.pass(LONGEST + 1)?;
        if self.bytes.len() > LONGEST {
            return Ok(Err(format!("it is larger than {} MB", LONGEST >> 20)));
        }
        let Ok(text) = str::from_utf8(&self.bytes) else {
            return Ok(Err("it is not UTF-8 or UTF-16 text; save the file as UTF-8".to_owned()));
        };
        Ok(serde_json::from_str(text).map_err(|cause| match cause.to_string().starts_with("recursion") {
            true => "it is nested more than 128 levels deep".to_owned(),
            false => "it is not valid JSON".to_owned(),
        }))
    }

    pub fn skip(&mut self) -> Step<()> {
        self.pass(0)
    }

    /// Steps over one value, keeping this many of its bytes.
    fn pass(&mut self, keep: usize) -> Step<()> {
        if self.peek()?.is_none_or(|byte| b",]}".contains(&byte)) {
            return Err(self.fault());
        }
        self.bytes.clear();
        let mut within = Within::default();
        loop {
            let buffer = self.input.fill_buf()?;
            if buffer.is_empty() {
                return Err(self.fault());
            }
            let end = within.end(buffer, &mut self.line);
            let length = end.unwrap_or(buffer.len());
            self.bytes.extend_from_slice(&buffer[..length.min(keep - self.bytes.len())]);
            self.input.consume(length);
            if end.is_some() {
                return Ok(());
            }
        }
    }

    fn fault(&mut self) -> Broken {
        match self.peek() {
            Ok(Some(_)) => Broken("it is not valid JSON from there on; export it again".to_owned()),
            Ok(None) => Broken("the file is cut short there; export it again".to_owned()),
            Err(broken) => broken,
        }
    }
}

impl Within {
    /// How many of these bytes belong to the value, if it ends among them.
    fn end(&mut self, bytes: &[u8], line: &mut usize) -> Option<usize> {
        for (index, &byte) in bytes.iter().enumerate() {
            match (self.is_in_string, byte) {
                (false, b',' | b']' | b'}') if self.depth == 0 => return Some(index),
                // No string holds a line break, so a lost quotation mark damages one record and not the rest.
                (_, b'\n') => (*line, self.is_in_string, self.is_escaped) = (*line + 1, false, false),
                (true, _) if self.is_escaped => self.is_escaped = false,
                (true, b'\\') => self.is_escaped = true,
                (_, b'"') => self.is_in_string = !self.is_in_string,
                (false, b'[' | b'{') => self.depth += 1,
                (false, b']' | b'}') => self.depth -= 1,
                _ => continue,
            }
            if self.depth == 0 && !self.is_in_string {
                return Some(index + 1);
            }
        }
        None
    }
}

impl From<std::io::Error> for Broken {
    fn from(cause: std::io::Error) -> Broken {
        Broken(format!("it cannot be read from there on: {cause}"))
    }
}
