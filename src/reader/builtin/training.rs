//! Reads a chat for `training/train.py` and writes down every question that the scorers are asked, so that each
//! feature is written once. Only the `training` feature builds this.

use std::{fs, io, path::PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    matters,
    recorder::{FOLDER, RECORDING},
};
use crate::{
    config::Config,
    journal::{Directory, Studio},
    ledger::{EntryRef, Ledger, Replay},
    model::{Date, Message},
    reader::{ReadOptions, ReaderPipeline},
    vault::{Vault, archive::Archive, cache::Cache},
};

#[derive(Deserialize)]
struct Job {
    weights: PathBuf,
    /// Has the chat's cache, and gets `questions.json` and `features.f32`.
    folder: PathBuf,
    config: String,
    /// With their labels, which the reader is not shown.
    messages: Vec<Message>,
    /// Whether it is the labels that go into the ledger, whatever the reader says.
    is_guided: bool,
    /// The settings that go with the labels, if each evening's matters are to be weighed too.
    true_config: Option<String>,
}

/// Does the job on standard input.
pub fn main() -> Result<()> {
    let job: Job = serde_json::from_str(&io::read_to_string(io::stdin())?)?;
    FOLDER.get_or_init(|| job.weights.clone());
    let vault = Vault::at(job.folder.clone());
    vault.make_private()?;
    let studio = |config: &str| anyhow::Ok(Studio::new(Config::parse(config)?, Directory::default()));
    let (own, cache) = (studio(&job.config)?, Cache::new(&vault));
    let archive = Archive::open(&vault, &own.config.zone, false)?;
    let unlabelled = Vec::from_iter(job.messages.iter().map(|one| Message { labels: None, ..one.clone() }));
    unlabelled.iter().try_for_each(|message| archive.store(message).map(drop))?;

    let read = |studio: &Studio, messages: &[Message], is_guided: bool| -> Result<Vec<EntryRef>> {
        let options = ReadOptions { vault: &vault, today: Date::default(), rereads: false };
        let mut pipeline = ReaderPipeline::new(studio, &archive, &cache, options)?;
        let mut ledger = Ledger::new(&studio.config);
        for (mut incoming, labelled) in pipeline.prepare(messages.to_vec(), &ledger)?.into_iter().zip(&job.messages) {
            let mut entry = pipeline.read(&incoming, &ledger)?;
            if is_guided {
                incoming.message = labelled.clone().into();
                entry = pipeline.read(&incoming, &ledger)?;
            }
            entry.into_iter().for_each(|entry| ledger.push(entry.into()));
        }
        Ok(ledger.entries)
    };
    let entries = read(&own, &unlabelled, job.is_guided)?;
    let mut weighed = Value::Null;
    if let Some(truth) = job.true_config.as_deref().map(studio).transpose()? {
        let guessed = Replay::new(&own.config, entries.clone(), Vec::new());
        let given = Replay::new(&truth.config, read(&truth, &job.messages, false)?, Vec::new());
        weighed = matters::training::evenings(&own, guessed, given, &job.messages, &archive, &cache)?;
    }

    let recording = RECORDING.lock().ok().context("a scorer panicked")?;
    let written = json!({"entries": entries, "questions": recording.questions, "matters": weighed});
    fs::write(job.folder.join("questions.json"), written.to_string())?;
    Ok(fs::write(job.folder.join("features.f32"), &recording.values)?)
}
