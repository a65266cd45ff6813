//! Keyword search of the five-year vault. The peers search its Markdown files; daybook also searches its archive.

use std::process::Command;

use anyhow::Result;

use crate::{
    Bench, Row,
    daily::Filled,
    peers,
    process::{medians, run, shown},
};

const ROUNDS: usize = 15;
/// From rare to common.
const QUERIES: [&str; 3] = ["invoice", "logo", "review"];

pub fn beside_peers(bench: &Bench, old: &Filled) -> Result<Vec<Row>> {
    let (memory, qmd) = (old.vault.root.join("memory"), || peers::qmd(&bench.path("qmd")));
    let ours = |query| old.command(&["search", "--mode", "keyword", query]);
    let theirs = run(qmd()?.args(["collection", "add", "--name", "vault"]).arg(&memory))?.time;
    let mut rows = vec![Row {
        work: format!("Building the search index, {}", old.size()),
        measured: format!("{}; {} {}", shown(run(&mut ours(QUERIES[0]))?.time), peers::QMD, shown(theirs)),
        target: "",
        is_met: None,
    }];
    let has_ripgrep = run(Command::new("rg").arg("--version")).is_ok();
    for query in QUERIES {
        let (mut qmd, mut ripgrep) = (qmd()?, Command::new("rg"));
        qmd.args(["search", "-n", "20", query]);
        ripgrep.args(["--no-ignore", "--ignore-case", "--line-number", query]).arg(&memory);
        let mut commands: Vec<Command> = [ours(query), qmd].into_iter().chain(has_ripgrep.then_some(ripgrep)).collect();
        let times = medians(&mut commands, ROUNDS)?;
        let ratio = times[1].div_duration_f64(times[0]);
        let ripgrep = times.get(2).map_or(String::new(), |&time| format!(" (ripgrep {})", shown(time)));
        rows.push(Row {
            work: format!("Keyword search for `{query}`"),
            measured: format!("{}; qmd {}; {ratio:.1} times as fast{ripgrep}", shown(times[0]), shown(times[1])),
            target: "10 times as fast",
            is_met: Some(ratio >= 10.0),
        });
    }
    Ok(rows)
}
