//! The table of docs/performance.md, with the peers timed in the same run.

mod daily;
mod export;
mod import;
mod peers;
mod process;
mod reader;
mod search;
mod site;
mod story;

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;
use clap::{Parser, ValueEnum};

use story::Story;

/// Time daybook and its peers, and print a Markdown table
#[derive(Parser)]
#[command(after_help = "Examples:\n  cargo bench\n  cargo bench --bench speed -- pass answers --scale 0.1")]
struct Options {
    /// [default: all of them]
    parts: Vec<Part>,
    /// Multiplies the size of every generated export
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// The program to time
    #[arg(long, default_value = env!("CARGO_BIN_EXE_daybook"))]
    program: PathBuf,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// An import beside slack-export-viewer
    Viewer,
    /// An import of a million messages against a tenth of that
    Growth,
    /// The built-in readers
    Reader,
    /// `open`, `show` and `incident` in a five-year vault
    Answers,
    /// Keyword search there, beside ripgrep
    Search,
    /// An action on the site there, against one in a one-month vault
    Site,
    /// A day's pass there, against one in a one-month vault
    Pass,
}

/// What every part works with.
pub struct Bench {
    pub program: PathBuf,
    pub stories: Vec<Story>,
    scale: f64,
    /// Emptied by each run, and left for a look afterwards.
    scratch: PathBuf,
}

/// A line of the table.
pub struct Row {
    pub work: String,
    pub measured: String,
    pub target: &'static str,
    /// `None` where there is no target or no figure.
    pub is_met: Option<bool>,
}

impl Bench {
    pub fn scaled(&self, size: usize) -> usize {
        ((size as f64 * self.scale) as usize).max(1)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.join(name)
    }
}

fn main() -> Result<()> {
    let Options { parts, scale, program, .. } = Options::parse();
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed");
    if scratch.exists() {
        fs::remove_dir_all(&scratch)?;
    }
    fs::create_dir_all(&scratch)?;
    let bench = Bench { program: std::path::absolute(program)?, stories: story::all()?, scale, scratch };

    println!("| Work | Measured | Target | Met |\n| --- | --- | --- | --- |");
    let mut old = None;
    for part in Part::value_variants().iter().filter(|part| parts.is_empty() || parts.contains(part)) {
        if old.is_none() && matches!(part, Part::Answers | Part::Search | Part::Site | Part::Pass) {
            old = Some(daily::five_years(&bench)?);
        }
        let rows = match (part, &old) {
            (Part::Viewer, _) => import::beside_viewer(&bench)?,
            (Part::Growth, _) => import::growth(&bench)?,
            (Part::Reader, _) => reader::rates(&bench)?,
            (Part::Answers, Some(old)) => daily::answers(old)?,
            (Part::Search, Some(old)) => {
                search::beside_ripgrep(old, &daily::last_of(&bench, old, old.days.len() / 10)?)?
            }
            (Part::Site, Some(old)) => site::actions(old, &daily::last_of(&bench, old, daily::MONTH)?)?,
            (Part::Pass, Some(old)) => daily::passes(old, &daily::last_of(&bench, old, daily::MONTH)?)?,
            (_, None) => unreachable!("the vault was made above"),
        };
        for Row { work, measured, target, is_met } in rows {
            println!(
                "| {work} | {measured} | {target} | {} |",
                is_met.map_or("", |met| if met { "yes" } else { "no" })
            );
        }
    }
    Ok(())
}
