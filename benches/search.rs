//! A keyword search of 1,000 journals beside ripgrep's, each as a whole process with a warm cache.

use std::{
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use serde_json::json;

const JOURNALS: usize = 1000;
const RUNS: usize = 41;
const QUERIES: [&str; 3] = ["accordion", "artwork", "soup"];

fn daybook(vault: &Path, words: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_daybook"));
    command.arg("--vault").arg(vault).args(words);
    command
}

fn time(command: &mut Command) -> Duration {
    let start = Instant::now();
    let output = command.stdin(Stdio::null()).output().expect("daybook and rg are installed");
    assert!(output.status.success() && !output.stdout.is_empty(), "{command:?}");
    start.elapsed()
}

/// Twenty of the demo's messages a day, in a seeded order, with their kinds.
fn log() -> String {
    let story = [include_str!("../demo/part1.txt"), include_str!("../demo/part2.txt")];
    let rows: Vec<Vec<&str>> =
        story.iter().flat_map(|part| part.lines()).map(|line| line.splitn(7, " | ").collect()).collect();
    let first = chrono::DateTime::parse_from_rfc3339("2023-01-02T09:00:00Z").expect("it is a time");
    let mut seed = 1usize;
    let line = |n: usize| {
        seed = seed.wrapping_mul(1_103_515_245).wrapping_add(12_345);
        let row = &rows[(seed >> 16) % rows.len()];
        let at = first + chrono::TimeDelta::days(n as i64 / 20) + chrono::TimeDelta::minutes(n as i64 % 20);
        let kinds: Vec<&str> = row[5].split(' ').filter(|word| *word != "-" && !word.contains('=')).collect();
        format!(
            "{}\n",
            json!({"id": n, "chat": row[2], "author": row[3], "at": at, "text": row[6], "labels": {"kinds": kinds}})
        )
    };
    (0..JOURNALS * 20).map(line).collect()
}

fn main() -> std::io::Result<()> {
    let folder = tempfile::tempdir()?;
    let (vault, export) = (folder.path().join("vault"), folder.path().join("log.jsonl"));
    std::fs::write(&export, log())?;
    time(daybook(&vault, &["import"]).arg(&export));
    println!(
        "first search, which builds the index: {:.1?}",
        time(&mut daybook(&vault, &["search", "--mode", "keyword", "soup"]))
    );
    for query in QUERIES {
        let (mut ours, mut theirs) = (daybook(&vault, &["search", "--mode", "keyword", query]), Command::new("rg"));
        theirs.args(["--ignore-case", "--line-number", query]).arg(vault.join("memory"));
        let (mut ours, mut theirs): (Vec<_>, Vec<_>) = (0..RUNS).map(|_| (time(&mut ours), time(&mut theirs))).unzip();
        ours.sort();
        theirs.sort();
        let (ours, theirs) = (ours[RUNS / 2], theirs[RUNS / 2]);
        println!("{query:10} daybook {ours:>7.1?}  ripgrep {theirs:>7.1?}  ratio {:.2}", ours.div_duration_f64(theirs));
    }
    Ok(())
}
