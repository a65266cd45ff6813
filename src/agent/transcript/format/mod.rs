//! The tools' formats, told by their content. One file a tool.

mod antigravity;
mod claude;
mod codex;
mod gemini;

use std::{io::Write, ops::ControlFlow, path::Path};

use anyhow::{Context, Result};
use serde_json::Value;

use super::{Key, Part, Tokens, Tool, digest, records};
use crate::model::{Time, is_writable};

/// A file is no transcript if none of its first so many lines says that it is.
const TELLING_LINES: usize = 200;

trait Format {
    /// Adds a record to the part. Returns whether it is of a known type.
    fn take(&mut self, record: &Value, part: &mut Part) -> bool;

    /// Is called after the last record.
    fn finish(&mut self, _path: &Path, _part: &mut Part) {}
}

/// The tool that wrote a file, if one did.
pub fn tell(path: &Path) -> Result<Option<Tool>> {
    let (mut tool, mut lines) = (None, 0);
    let look = |line: records::Line| {
        tool = line.records.iter().find_map(|record| match () {
            _ if claude::is_record(record) => Some(Tool::ClaudeCode),
            _ if codex::is_record(record) => Some(Tool::Codex),
            _ if gemini::is_record(record) => Some(Tool::GeminiCli),
            _ => antigravity::is_record(record).then_some(Tool::Antigravity),
        });
        lines += 1;
        if tool.is_some() || lines == TELLING_LINES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    records::read(path, look).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(tool)
}

/// Reads a transcript and writes it to `copy`, both with its secrets masked.
pub(super) fn read(path: &Path, tool: Tool, copy: &mut dyn Write) -> Result<(Key, Part)> {
    let mut format: Box<dyn Format> = match tool {
        Tool::ClaudeCode => Box::new(claude::Claude),
        Tool::Codex => Box::<codex::Codex>::default(),
        Tool::GeminiCli => Box::<gemini::Gemini>::default(),
        Tool::Antigravity => Box::<antigravity::Antigravity>::default(),
    };
    let (mut part, mut written) = (Part::default(), Ok(()));
    let take = |mut line: records::Line| {
        line.mask();
        part.bytes += line.text.len() as u64;
        part.skipped.torn += usize::from(line.is_torn);
        for record in &line.records {
            part.skipped.unknown += usize::from(!format.take(record, &mut part));
        }
        written = writeln!(copy, "{}", line.text);
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    records::read(path, take).with_context(|| format!("cannot read {}", path.display()))?;
    written.and_then(|()| copy.flush()).context("cannot write its copy; check the free space")?;
    format.finish(path, &mut part);
    let opened = part.opened.map(|at| at.timestamp_millis());
    let id = part.id.clone().unwrap_or_else(|| digest(serde_json::json!([opened, part.prose.opening]).to_string(), 16));
    Ok((Key::new(tool, &id), part))
}

fn time(value: &Value) -> Option<Time> {
    let at = Time::parse_from_rfc3339(value.as_str()?).ok();
    at.filter(|at| is_writable(crate::model::add_days(at.date_naive(), 2)) && at.timestamp() >= 86_400)
}

/// A proxy between the tool and its model may write a count as 12.0 or "12".
fn number(value: &Value) -> u64 {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    number.map_or(0, |number| number as u64).min(Tokens::MOST)
}

fn string(value: &Value) -> Option<String> {
    value.as_str().filter(|text| !text.is_empty()).map(str::to_owned)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The texts of content that is a string or a list of parts. Reasoning and tools' parts are left out.
fn texts(content: &Value) -> impl Iterator<Item = &str> {
    let is_prose = |part: &&Value| {
        part["thought"] != true && matches!(part["type"].as_str(), None | Some("text" | "input_text" | "output_text"))
    };
    let parts = list(content).iter().filter(is_prose).filter_map(|part| part["text"].as_str().or(part.as_str()));
    content.as_str().into_iter().chain(parts)
}

/// What stands between `<name>` and `</name>`, or after the first if the text was cut off.
fn within<'t>(text: &'t str, name: &str) -> Option<&'t str> {
    let (_, rest) = text.split_once(&format!("<{name}>"))?;
    rest.split(&format!("</{name}>")).next()
}
