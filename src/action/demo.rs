//! A month of an invented studio's chat, read by the real reader.

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::{import, incident};
use crate::{config::Config, model::Time, pass::RunContext, source, vault::Vault};

const SETTINGS: &str = include_str!("../../demo/daybook.yaml");
/// `n | time | chat | author | reply to | labels | text`. The labels are for tests; the demo does not use them.
const STORY: [&str; 2] = [include_str!("../../demo/part1.txt"), include_str!("../../demo/part2.txt")];

/// Fills the vault, and returns the path of a review in it. Its clock stands at the story's end.
pub fn demo(context: RunContext) -> Result<String> {
    let RunContext { vault, .. } = context;
    ensure!(
        !vault.exists() || vault.config()?.demo_at.is_some(),
        "{} is a vault in use; put the demo elsewhere, with `daybook demo --vault demo`",
        vault.root.display()
    );
    let config = Config::parse(SETTINGS)?;
    let context = RunContext { now: config.demo_at.context("the demo has no time")?, ..context };
    let lines = STORY.iter().flat_map(|part| part.lines()).filter_map(|line| as_json(line, &config));
    import::take_in(
        context,
        || Ok([source::embedded("demo", lines.clone().collect())].into()),
        Default::default(),
        Some(SETTINGS),
    )?;
    let project = config.projects.first().context("the demo has no project")?.id.clone();
    Ok(incident::write(context, &incident::Request { project, ..Default::default() })?.value.path)
}

/// The time in a demo's vault. Its clock runs while a server does, and afterwards stands at the last pass.
pub fn clock(vault: &Vault) -> Option<Time> {
    let start = vault.config().ok()?.demo_at?;
    let last_pass = vault.git().ok().flatten().and_then(|git| git.last_pass_at());
    Some(last_pass.map_or(start, |last| last.max(start)))
}

fn as_json(line: &str, config: &Config) -> Option<String> {
    let [id, at, chat, author, reply_to, _, said] = line.splitn(7, '|').map(str::trim).collect::<Vec<_>>()[..] else {
        return None;
    };
    let at = config.zone.resolve(chrono::NaiveDateTime::parse_from_str(at, "%Y-%m-%d %H:%M").ok()?);
    let (mut text, mut files) = (said.replace("\\n", "\n"), Vec::new());
    while let Some((before, (file, after))) =
        text.split_once("[file: ").and_then(|(before, rest)| Some((before, rest.split_once(']')?)))
    {
        files.push(file.to_owned());
        text = format!("{before}{after}");
    }
    let reply_to = (reply_to != "-").then_some(reply_to);
    Some(format!(
        "{}\n",
        json!({"id": id, "chat": chat, "author": author, "at": at, "text": text.trim(), "files": files, "reply_to": reply_to})
    ))
}
