//! One account of what is late, what is owed and what can be billed.

mod agreement;
mod corrections;
mod deadlines;
mod items;
mod money;
mod opinions;
mod reading;
mod wording;

use std::fs;

use serde_json::Value;

use crate::support::Studio;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/account/cases");
const DEADLINES: &str = "memory/p/deadlines.md";
const EXTRAS: &str = "memory/p/out-of-scope.md";

/// A vault with one of the files in `cases/`, at the time of its last message.
fn case(name: &str) -> Studio {
    case_under(name, |settings| settings)
}

fn case_under(name: &str, change: impl Fn(String) -> String) -> Studio {
    let studio = Studio::with_settings(&change(fs::read_to_string(format!("{CASES}/daybook.yaml")).unwrap()));
    let path = format!("{CASES}/{name}.jsonl");
    let last: Value = serde_json::from_str(fs::read_to_string(&path).unwrap().lines().last().unwrap()).unwrap();
    studio.at(last["at"].as_str().unwrap()).ok(&["import", &path]);
    studio
}

fn review(studio: &Studio, project: &str, audience: &str) -> String {
    fs::read_to_string(studio.ok(&["incident", project, "--audience", audience]).trim()).unwrap()
}
