//! Lists of records as Microsoft's tools save them: an array, a page with a `value` array, or several of those in a row.

use anyhow::Result;
use serde_json::{Map, Value};

use super::scanner::{Broken, Scanner};
use crate::source::Files;

/// Takes a record's place, and the record or what is wrong with it.
type Each<'e> = &'e mut dyn FnMut(String, Result<Value, String>) -> Result<()>;

/// Keys come in lower case, since Graph writes camelCase and the admin export PascalCase. Fails only if `each` does.
pub fn read(files: &Files, name: &str, each: Each) -> Result<()> {
    let file = files.shown(name);
    files.stream(name, |input| {
        let mut pages = Pages { scanner: Scanner::new(input), file: &file, number: 0, each };
        match pages.read() {
            Err(cause) if cause.is::<Broken>() => {
                (pages.each)(format!("{file}:{}", pages.scanner.line), Err(cause.to_string()))
            }
            other => other,
        }
    })
}

struct Pages<'a, 'i, 'e> {
    scanner: Scanner<'i>,
    file: &'a str,
    /// Of the last record.
    number: usize,
    each: Each<'e>,
}

impl Pages<'_, '_, '_> {
    fn read(&mut self) -> Result<()> {
        while self.scanner.peek()?.is_some() {
            if self.scanner.eat(b'[')? {
                self.list()?;
            } else if self.scanner.eat(b'{')? {
                self.page_or_record()?;
            } else {
                return self.hand_over(self.scanner.line, Err("it is not valid JSON from there on".to_owned()));
            }
        }
        Ok(())
    }

    fn list(&mut self) -> Result<()> {
        while self.scanner.has_more(b']')? {
            let line = self.scanner.line;
            match self.scanner.value()? {
                Ok(mut page) if page["value"].is_array() => {
                    let records = page["value"].as_array_mut().map(std::mem::take).unwrap_or_default();
                    records.into_iter().try_for_each(|record| self.hand_over(line, Ok(record)))?;
                }
                record => self.hand_over(line, record)?,
            }
        }
        Ok(())
    }

    fn page_or_record(&mut self) -> Result<()> {
        let line = self.scanner.line;
        let mut record = Ok(Map::new());
        let mut is_page = false;
        while let Some(key) = self.scanner.key()? {
            if key.eq_ignore_ascii_case("value") && self.scanner.eat(b'[')? {
                is_page = true;
                self.list()?;
                continue;
            }
            match (self.scanner.value()?, &mut record) {
                (Ok(value), Ok(fields)) => _ = fields.insert(key, value),
                (Err(cause), _) => record = Err(cause),
                (Ok(_), Err(_)) => {}
            }
        }
        if is_page { Ok(()) } else { self.hand_over(line, record.map(Value::Object)) }
    }

    fn hand_over(&mut self, line: usize, record: Result<Value, String>) -> Result<()> {
        self.number += 1;
        (self.each)(format!("{}:{line}, record {}", self.file, self.number), record.map(lower_keys))
    }
}

pub fn lower_keys(value: Value) -> Value {
    match value {
        Value::Object(fields) => {
            fields.into_iter().map(|(key, value)| (key.to_lowercase(), lower_keys(value))).collect()
        }
        Value::Array(members) => members.into_iter().map(lower_keys).collect(),
        other => other,
    }
}
