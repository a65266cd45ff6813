//! How many story messages a second a first import reads, from starting the program to its last commit.
//!
//!     cargo bench --bench reader

use std::{fs, path::Path, process::Command, time::Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

const STORIES: [&str; 2] = ["vfx", "animation"];
const RUNS: usize = 3;

fn main() -> Result<()> {
    for reader in ["builtin", "fast"] {
        let (mut count, mut seconds) = (0, 0.0);
        for name in STORIES {
            let story = Path::new(env!("CARGO_MANIFEST_DIR")).join("training/corpus").join(name);
            let (settings, messages) = (settings(&story, reader)?, messages(&story)?);
            let times = (0..RUNS).map(|_| import(&settings, &messages)).collect::<Result<Vec<_>>>()?;
            count += messages.len();
            seconds += times.into_iter().fold(f64::MAX, f64::min);
        }
        println!("{reader:8} {:6.0} messages a second ({count} in {seconds:.2} s)", count as f64 / seconds);
    }
    Ok(())
}

fn settings(story: &Path, reader: &str) -> Result<Value> {
    let studio: Value = serde_json::from_slice(&fs::read(story.join("studio.json"))?)?;
    let [people, projects, chats] = ["people", "projects", "chats"].map(|key| &studio[key]);
    Ok(json!({"timezone": "UTC", "people": people, "projects": projects, "chats": chats, "reader": {"type": reader}}))
}

fn messages(story: &Path) -> Result<Vec<Value>> {
    let mut parts = fs::read_dir(story)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    parts.retain(|path| path.extension().is_some_and(|ending| ending == "txt"));
    parts.sort();
    let parts = parts.iter().map(fs::read_to_string).collect::<Result<Vec<_>, _>>()?;
    Ok(parts.iter().flat_map(|part| part.lines()).filter_map(message).collect())
}

fn message(line: &str) -> Option<Value> {
    let [id, at, chat, author, reply_to, _, said] = line.splitn(7, '|').map(str::trim).collect::<Vec<_>>()[..] else {
        return None;
    };
    let mut pieces = said.split("[file: ");
    let start = pieces.next()?;
    let (files, rest): (Vec<&str>, String) = pieces.filter_map(|piece| piece.split_once(']')).unzip();
    let (at, text) = (format!("{}:00Z", at.replace(' ', "T")), format!("{start}{rest}").replace("\\n", "\n"));
    let reply_to = (reply_to != "-").then_some(reply_to);
    Some(
        json!({"id": id, "chat": chat, "author": author, "at": at, "text": text, "files": files, "reply_to": reply_to}),
    )
}

/// In seconds, into a new vault.
fn import(settings: &Value, messages: &[Value]) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    let (vault, log) = (folder.path().join("vault"), folder.path().join("messages.jsonl"));
    fs::create_dir(&vault)?;
    fs::write(vault.join("daybook.yaml"), settings.to_string())?;
    fs::write(&log, messages.iter().map(|message| format!("{message}\n")).collect::<String>())?;
    let now = messages.last().and_then(|last| last["at"].as_str()).context("the story is empty")?;

    let start = Instant::now();
    let mut command = Command::new(env!("CARGO_BIN_EXE_daybook"));
    let ran = command.arg("--vault").arg(vault).args(["--now", now, "import"]).arg(log).output()?;
    ensure!(ran.status.success(), "the import failed: {}", String::from_utf8_lossy(&ran.stderr));
    Ok(start.elapsed().as_secs_f64())
}
