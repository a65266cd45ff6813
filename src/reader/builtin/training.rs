//! Reads stories for `training/train.py` and writes down every question that the scorers are asked, so that each
//! feature is written once. Only the `training` feature builds this.

use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    path::PathBuf,
};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::json;

use super::recorder::{FOLDER, NOTES};
use crate::{
    config::Config,
    journal::{Directory, Studio},
    ledger::Ledger,
    model::{Date, Message},
    reader::{ReadOptions, ReaderPipeline},
    vault::{Vault, archive::Archive, cache::Cache},
};

#[derive(Deserialize)]
struct Job {
    /// Where to write, without an ending.
    output: PathBuf,
    config: String,
    /// One that has labels is read without them, but it is its labels that go into the ledger.
    messages: Vec<Message>,
}

/// Takes a folder of weights, and does the job on each line of standard input. With `matters` after it, those are the
/// jobs of `training/matters.py`.
pub fn main() -> Result<()> {
    let folder = std::env::args_os().nth(1).context("name a folder of weights")?;
    let cache = Cache::new(&Vault::at(FOLDER.get_or_init(|| folder.into()).clone()));
    if std::env::args_os().nth(2).is_some_and(|what| what == "matters") {
        let run = |line: String| super::matters::training::run(serde_json::from_str(&line)?, &cache);
        return std::io::stdin().lines().try_for_each(|line| run(line?));
    }
    std::io::stdin().lines().try_for_each(|line| run(serde_json::from_str(&line?)?, &cache))
}

fn run(Job { output, config, messages }: Job, cache: &Cache) -> Result<()> {
    let studio = Studio::new(Config::parse(&config)?, Directory::default());
    let options = ReadOptions { vault: &Vault::at(output.clone()), today: Date::default(), rereads: false };
    let archive = Archive::open(options.vault, &studio.config.zone, false)?;
    let (mut pipeline, mut ledger) =
        (ReaderPipeline::new(&studio, &archive, cache, options)?, Ledger::new(&studio.config));
    let unlabelled: Vec<Message> = messages.iter().map(|message| Message { labels: None, ..message.clone() }).collect();
    unlabelled.iter().try_for_each(|message| archive.store(message).map(drop))?;
    for (mut incoming, message) in pipeline.prepare(unlabelled, &ledger)?.into_iter().zip(messages) {
        let mut entry = pipeline.read(&incoming, &ledger)?;
        if message.labels.is_some() {
            incoming.message = message.into();
            entry = pipeline.read(&incoming, &ledger)?;
        }
        entry.into_iter().for_each(|entry| ledger.push(entry.into()));
    }

    let mut notes = NOTES.lock().ok().context("an earlier job panicked")?;
    let mut file = BufWriter::new(File::create(output.with_extension("json"))?);
    serde_json::to_writer(
        &mut file,
        &json!({"entries": ledger.entries, "questions": std::mem::take(&mut notes.questions)}),
    )?;
    file.flush()?;
    Ok(fs::write(output.with_extension("f32"), std::mem::take(&mut notes.values))?)
}
