//! How many story messages a second a first import reads, from starting the program to its last commit.

use std::{fs, time::Duration};

use anyhow::{Context, Result};
use serde_json::json;

use crate::{
    Bench, Row,
    process::{Took, Vault, run},
    story::{Said, Story},
};

const STORIES: [&str; 2] = ["vfx", "animation"];
const RUNS: usize = 3;

pub fn rates(bench: &Bench) -> Result<Vec<Row>> {
    let row = |reader: &str| {
        let (mut messages, mut time, mut busy) = (0, Duration::ZERO, Some(Duration::ZERO));
        for story in bench.stories.iter().filter(|story| STORIES.contains(&story.name.as_str())) {
            let runs = (0..RUNS).map(|_| import(bench, story, reader)).collect::<Result<Vec<_>>>()?;
            let best = runs.into_iter().min_by_key(|took| took.time).context("nothing ran")?;
            (messages, time) = (messages + story.lines.len(), time + best.time);
            busy = busy.zip(best.cores).map(|(busy, cores)| busy + best.time.mul_f64(cores));
        }
        let (rate, is_judged) = (messages as f64 / time.as_secs_f64(), reader == "builtin");
        let cores = busy.map_or(String::new(), |busy| format!(", {:.1} cores busy", busy.div_duration_f64(time)));
        Ok(Row {
            work: format!("The `{reader}` reader, on {messages} story messages"),
            measured: format!("{rate:.0} messages a second{cores}"),
            target: if is_judged { "300 a second" } else { "" },
            is_met: is_judged.then_some(rate >= 300.0),
        })
    };
    ["builtin", "fast"].into_iter().map(row).collect()
}

fn import(bench: &Bench, story: &Story, reader: &str) -> Result<Took> {
    let [people, projects, chats] = ["people", "projects", "chats"].map(|key| story.list(key));
    let settings =
        json!({"timezone": "UTC", "people": people, "projects": projects, "chats": chats, "reader": {"type": reader}});
    let line = |Said { id, at, chat, author, reply_to, text, files }: &Said| {
        let at = format!("{}:00Z", at.replace(' ', "T"));
        let message = json!({"id": id, "chat": chat, "author": author, "at": at, "text": text, "files": files, "reply_to": reply_to});
        format!("{message}\n")
    };
    let (vault, log) = (Vault::new(bench, "story", &settings.to_string())?, bench.path("story.jsonl"));
    fs::write(&log, story.lines.iter().map(line).collect::<String>())?;
    let last = story.lines.last().context("the story is empty")?.at[..10].parse()?;
    run(vault.command(last, &["import"]).arg(log))
}
