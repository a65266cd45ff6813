//! The words and the total of a PDF that came with a message.
//!
//! Anyone can mail a PDF, and a small one can unpack to gigabytes or never end. So a second daybook process reads it,
//! under limits, and the import outlives whatever becomes of that.

mod font;
mod layout;
mod text;
mod total;

use std::{
    io::{self, Read, Seek, Write},
    process::{Command, ExitCode},
    time::Duration,
};

use super::Files;
use crate::{child, model::Attachment};
use text::text;
use total::total;

const LARGEST: u64 = 20 << 20;
const SLOWEST: Duration = Duration::from_secs(10);
const MOST_MEMORY_KB: u32 = 1 << 20;
/// Makes daybook turn its standard input from PDF into text. It is no part of the documented interface.
const FLAG: &str = "--pdf-to-text";

/// `path` is its place among the files. `None` if it is not there, or as for [`from_bytes`].
pub fn from_file(files: &Files, path: &str, name: &str) -> Option<Attachment> {
    if !name.to_lowercase().ends_with(".pdf") {
        return None;
    }
    from_bytes(name, &files.bytes(path, LARGEST).ok()?)
}

/// `None` for any other file, and for a PDF that is a scan, has a password or is past a limit.
pub fn from_bytes(name: &str, bytes: &[u8]) -> Option<Attachment> {
    let is_pdf = bytes.windows(5).take(1024).any(|start| start == b"%PDF-");
    if !is_pdf || bytes.len() as u64 > LARGEST {
        return None;
    }
    // A fuzzer is not daybook, so it cannot be asked.
    let text = if cfg!(feature = "fuzzing") { text(bytes.to_vec()) } else { convert_apart(bytes).ok()?? };
    (!text.is_empty()).then(|| Attachment { name: name.to_owned(), total: total(&text), text })
}

fn convert_apart(bytes: &[u8]) -> io::Result<Option<String>> {
    let mut input = tempfile::tempfile()?;
    input.write_all(bytes)?;
    input.rewind()?;
    let mut command = Command::new(std::env::current_exe()?);
    if cfg!(target_os = "linux") {
        // This path also leads to a program that was replaced while it runs.
        let program = format!("/proc/{}/exe", std::process::id());
        command = Command::new("/bin/sh");
        command.args(["-c", &format!("ulimit -c 0; ulimit -d {MOST_MEMORY_KB}; exec {program} \"$0\"")]);
    }
    let output = child::output_within(command.arg(FLAG).stdin(input), SLOWEST)?;
    Ok(output.filter(|output| output.status.success()).and_then(|output| String::from_utf8(output.stdout).ok()))
}

/// Does the second process's work, if this is that process.
pub fn convert_if_asked() -> Option<ExitCode> {
    std::env::args_os().nth(1).filter(|argument| argument == FLAG)?;
    let mut bytes = Vec::new();
    let converted = io::stdin().read_to_end(&mut bytes).and_then(|_| io::stdout().write_all(text(bytes).as_bytes()));
    Some(if converted.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
