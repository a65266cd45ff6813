//! Keyword search of the five-year vault. ripgrep searches its Markdown files; daybook also searches its archive.

use std::process::Command;

use anyhow::Result;

use crate::{
    Row,
    daily::Filled,
    process::{medians, run, shown},
};

const ROUNDS: usize = 15;
/// From rare to common.
const QUERIES: [&str; 3] = ["invoice", "logo", "review"];

pub fn beside_ripgrep(old: &Filled, tenth: &Filled) -> Result<Vec<Row>> {
    let ours = |filled: &Filled, query| filled.command(&["search", "--mode", "keyword", query]);
    let mut rows = vec![Row {
        work: format!("Building the search index, {}", old.size()),
        measured: shown(run(&mut ours(old, QUERIES[0]))?.time),
        target: "",
        is_met: None,
    }];
    for query in QUERIES {
        let mut ripgrep = Command::new("rg");
        ripgrep.args(["--no-ignore", "--ignore-case", "--line-number", query]).arg(old.vault.root.join("memory"));
        let times = medians(&mut [ours(old, query), ripgrep, ours(tenth, query)], ROUNDS)?;
        let [to_ripgrep, to_tenth] = [1, 2].map(|other| times[0].div_duration_f64(times[other]));
        rows.push(Row {
            work: format!("Keyword search for `{query}`"),
            measured: format!(
                "{}; ripgrep {}; in a tenth of the vault {}",
                shown(times[0]),
                shown(times[1]),
                shown(times[2])
            ),
            target: "at most twice and 12 times as long",
            is_met: Some(to_ripgrep <= 2.0 && to_tenth <= 12.0),
        });
    }
    Ok(rows)
}
