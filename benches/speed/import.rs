//! A first import with the `fast` reader, in a studio whose projects all run at once.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::{
    Bench, Row,
    export::{self, DAILY, PROJECTS, Studio},
    peers,
    process::{Took, Vault, run, shown},
};

struct Imported {
    export: PathBuf,
    took: Took,
    entries: Value,
}

fn import(bench: &Bench, messages: usize) -> Result<Imported> {
    let (workdays, export) = (messages.div_ceil(PROJECTS * DAILY), bench.path(&format!("{messages}.zip")));
    let studio = Studio::new(&bench.stories, PROJECTS, workdays);
    studio.export(&export, 0..workdays, messages)?;
    let vault = Vault::new(bench, &format!("import-{messages}"), &studio.settings(0..workdays, "fast")?)?;
    let took = run(vault.command(export::date(workdays - 1), &["import", "--json"]).arg(&export))?;
    let counts: Value = serde_json::from_str(&took.output)?;
    ensure!(counts["new"] == messages, "{messages} messages gave {counts}");
    Ok(Imported { export, took, entries: counts["entries"].clone() })
}

pub fn beside_viewer(bench: &Bench) -> Result<Vec<Row>> {
    let messages = bench.scaled(50_000);
    let Imported { export, took, entries } = import(bench, messages)?;
    let mut viewer = peers::viewer()?;
    // It unpacks the export into the temporary folder.
    viewer.env("TMPDIR", bench.path("")).args(["--html-only", "--no-browser", "--archive"]).arg(export);
    let theirs = run(viewer.arg("--output-dir").arg(bench.path("html")))?.time;
    let ratio = theirs.div_duration_f64(took.time);
    Ok(vec![Row {
        work: format!("Import of {messages} messages ({entries} entries)"),
        measured: format!("{}; {} {}; {ratio:.1} times as fast", shown(took.time), peers::VIEWER, shown(theirs)),
        target: "5 times as fast",
        is_met: Some(ratio >= 5.0),
    }])
}

pub fn growth(bench: &Bench) -> Result<Vec<Row>> {
    let few = bench.scaled(100_000);
    let (small, Imported { took: large, entries, .. }) = (import(bench, few)?.took, import(bench, few * 10)?);
    let ratio = large.time.div_duration_f64(small.time);
    Ok(vec![
        Row {
            work: format!("Import of {} messages ({entries} entries) against {few}", few * 10),
            measured: format!("{} against {}; {ratio:.1} times as long", shown(large.time), shown(small.time)),
            target: "12 times at most",
            is_met: Some(ratio <= 12.0),
        },
        Row {
            work: "Its peak memory".to_owned(),
            measured: large.megabytes.map_or("not measured".to_owned(), |peak| format!("{peak:.0} MB")),
            target: "under 500 MB",
            is_met: large.megabytes.map(|peak| peak < 500.0),
        },
    ])
}
