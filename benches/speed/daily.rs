//! Everyday commands in a studio that has got through its projects five at a time, in five years.

use std::{fs, ops::Range, process::Command, time::Duration};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::{
    Bench, Row,
    export::{self, DAILY, PROJECTS, Studio},
    process::{Vault, median, medians, run, shown},
};

const TEAMS: usize = 5;
pub const MONTH: usize = 22;
/// The days that are timed with each reader, after one that is not.
pub const DAYS: usize = 11;

/// A vault, and the workdays that were imported into it.
pub struct Filled<'a> {
    pub vault: Vault,
    studio: Studio<'a>,
    pub days: Range<usize>,
}

pub fn five_years(bench: &Bench) -> Result<Filled<'_>> {
    Filled::new(bench, "five-years", 0..bench.scaled(5 * 261).max(MONTH))
}

/// The end of the same years, with only the projects of that time.
pub fn last_of<'a>(bench: &'a Bench, old: &Filled, workdays: usize) -> Result<Filled<'a>> {
    Filled::new(bench, &format!("last-{workdays}"), old.days.end - workdays..old.days.end)
}

impl<'a> Filled<'a> {
    fn new(bench: &'a Bench, name: &str, days: Range<usize>) -> Result<Filled<'a>> {
        let (studio, export) = (Studio::new(&bench.stories, TEAMS, days.end), bench.path(&format!("{name}.zip")));
        studio.export(&export, days.clone(), usize::MAX)?;
        let filled = Filled { vault: Vault::new(bench, name, &studio.settings(days.clone(), "fast")?)?, studio, days };
        run(filled.command(&["import"]).arg(export))?;
        Ok(filled)
    }

    /// On the last day that was imported.
    pub fn command(&self, words: &[&str]) -> Command {
        self.vault.command(export::date(self.days.end - 1), words)
    }

    pub fn size(&self) -> String {
        format!("{} journals of {} messages", self.days.len(), self.days.len() * TEAMS * DAILY)
    }

    /// The evening pass that finds a day's export in the drop folder.
    fn pass(&self, workday: usize) -> Result<Duration> {
        let inbox = self.vault.root.join("inbox");
        fs::create_dir_all(&inbox)?;
        self.studio.export(&inbox.join(format!("{workday}.zip")), workday..workday + 1, usize::MAX)?;
        let took = run(&mut self.vault.command(export::date(workday), &["run", "evening", "--json"]))?;
        ensure!(serde_json::from_str::<Value>(&took.output)?["entries"] != 0, "the pass found nothing new");
        Ok(took.time)
    }
}

pub fn answers(old: &Filled) -> Result<Vec<Row>> {
    let project = export::project_id(PROJECTS - 1);
    let entries: Vec<Value> = serde_json::from_str(&run(&mut old.command(&["entries", "--json"]))?.output)?;
    let id = entries.first().and_then(|entry| entry["id"].as_str()).context("the vault has no entry")?;
    // Each review has another first day, so that it is written and committed.
    let review = |nth| run(&mut old.command(&["incident", &project, "--since", &export::date(nth).to_string()]));
    let reviews = (0..DAYS).map(|nth| Ok(review(nth)?.time)).collect::<Result<_>>()?;
    let mut times = medians(&mut [&["open"][..], &["show"], &["show", id]].map(|words| old.command(words)), DAYS)?;
    times.push(median(reviews));
    let row = |(work, time): (&str, Duration)| Row {
        work: format!("`{work}`, {}", old.size()),
        measured: shown(time),
        target: "",
        is_met: None,
    };
    Ok(["open", "show", "show ID", "incident PROJECT"].into_iter().zip(times).map(row).collect())
}

pub fn passes(old: &Filled, young: &Filled) -> Result<Vec<Row>> {
    [old, young].iter().try_for_each(|one| one.vault.set(&one.studio.settings(one.days.clone(), "builtin")?))?;
    let both = (old.days.end..).take(DAYS + 1).map(|workday| Ok((old.pass(workday)?, young.pass(workday)?)));
    let (long, short) = both.collect::<Result<Vec<_>>>()?.into_iter().skip(1).unzip();
    Ok(vec![against_month("A day's pass", old, [long, short], 2.0, "twice at most")])
}

/// `times` are those in the old vault and in the one-month vault, and `most` is the ratio that meets the target.
pub fn against_month(work: &str, old: &Filled, times: [Vec<Duration>; 2], most: f64, target: &'static str) -> Row {
    let [long, short] = times.map(median);
    let ratio = long.div_duration_f64(short);
    Row {
        work: format!("{work}, {} against one month", old.size()),
        measured: format!("{} against {}; {ratio:.1} times as long", shown(long), shown(short)),
        target,
        is_met: Some(ratio <= most),
    }
}
