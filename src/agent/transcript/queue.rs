//! The transcripts that wait to be captured: one small file each in `.daybook/queue`, so that adding one takes no lock.

use std::{
    fs,
    io::{Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::project;
use crate::{
    atomic,
    reader::llm::ask::ASKING,
    vault::{Private, Vault},
};

#[derive(Serialize, Deserialize)]
pub struct Ticket {
    pub transcript: PathBuf,
    /// Where the agent worked.
    pub folder: Option<PathBuf>,
    /// Whether the hook was told which folders to take, and this is one.
    #[serde(default)]
    pub is_chosen: bool,
}

/// What a tool gives its hook.
pub struct Event {
    pub is_start: bool,
    pub folder: Option<PathBuf>,
    transcript: Option<PathBuf>,
}

/// `None` if `only` names folders and the conversation is in none of them, or if daybook itself is asking.
pub fn event(input: impl Read, only: &[PathBuf]) -> Result<Option<Event>> {
    // The tool need not have closed the pipe.
    let event = serde_json::Deserializer::from_reader(input).into_iter::<Value>().next().and_then(Result::ok);
    let event = event.context("standard input is not the JSON that a coding tool gives its hook")?;
    let path =
        |values: [&Value; 2]| values.into_iter().find_map(Value::as_str).filter(|it| !it.is_empty()).map(in_full);
    let folder = path([&event["cwd"], &event["workspacePaths"][0]]);
    let is_in = |only: &PathBuf| folder.as_ref().is_some_and(|folder| project::is_within(folder, only));
    let is_wanted = (only.is_empty() || only.iter().any(is_in)) && std::env::var_os(ASKING).is_none();
    let transcript = path([&event["transcript_path"], &event["transcriptPath"]]);
    Ok(is_wanted.then_some(Event { is_start: event["hook_event_name"] == "SessionStart", folder, transcript }))
}

pub fn add(vault: &Vault, Event { transcript, folder, .. }: Event, is_chosen: bool) -> Result<()> {
    let Some(transcript) = transcript else { return Ok(()) };
    let root = vault.root.display();
    ensure!(
        vault.root.is_dir(),
        "there is no vault at {root}; remove this hook with `daybook --vault {root} agent setup TOOL --undo`"
    );
    vault.make_private()?;
    let ticket = Ticket { transcript, folder, is_chosen };
    let write = || -> Result<()> {
        fs::create_dir_all(vault.private(Private::Queue))?;
        let mut file = tempfile::Builder::new().prefix("").rand_bytes(16).tempfile_in(vault.private(Private::Queue))?;
        file.write_all(&serde_json::to_vec(&ticket)?)?;
        let finished = file.path().with_extension("json");
        Ok(file.persist(finished).map(drop)?)
    };
    write().with_context(|| format!("cannot write to {}", vault.private(Private::Queue).display()))
}

fn in_full(path: &str) -> PathBuf {
    let path = path.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest))).unwrap_or(path.into());
    std::path::absolute(&path).unwrap_or(path)
}

/// Each ticket's file, with the ticket unless that is damaged.
pub fn waiting(vault: &Vault) -> Vec<(PathBuf, Option<Ticket>)> {
    let files = fs::read_dir(vault.private(Private::Queue)).into_iter().flatten().flatten().map(|found| found.path());
    let read = |path: &Path| serde_json::from_slice(&atomic::read(path).ok()??).ok();
    files
        .filter(|path| path.extension().is_some_and(|ending| ending == "json"))
        .map(|it| (it.clone(), read(&it)))
        .collect()
}
