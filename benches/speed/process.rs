//! Runs and times whole processes.

use std::{
    fs,
    path::PathBuf,
    process::{Command, Stdio},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};

use crate::Bench;

pub struct Took {
    pub time: Duration,
    /// The most that it held in memory, and how many cores it kept busy. Only Linux tells, and only of a long run.
    pub megabytes: Option<f64>,
    pub cores: Option<f64>,
    pub output: String,
}

/// Fails unless the command succeeds.
pub fn run(command: &mut Command) -> Result<Took> {
    let start = Instant::now();
    let child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let child = child.with_context(|| format!("cannot run {}", command.get_program().display()))?;
    let (id, (ended, end)) = (child.id(), mpsc::channel::<()>());
    let watcher = thread::spawn(move || {
        let mut seen = None;
        while end.recv_timeout(Duration::from_millis(50)) == Err(mpsc::RecvTimeoutError::Timeout) {
            seen = usage(id, start).or(seen);
        }
        seen
    });
    let (ran, time) = (child.wait_with_output()?, start.elapsed());
    drop(ended);
    ensure!(ran.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&ran.stderr).trim());
    let (megabytes, cores) = watcher.join().ok().flatten().unzip();
    Ok(Took { time, megabytes, cores, output: String::from_utf8_lossy(&ran.stdout).into_owned() })
}

fn usage(id: u32, start: Instant) -> Option<(f64, f64)> {
    let read = |name: &str| fs::read_to_string(format!("/proc/{id}/{name}")).ok();
    let kibibytes: f64 = read("status")?.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    // Its own and its children's time, in hundredths of a second.
    let ticks: u32 = read("stat")?.rsplit_once(") ")?.1.split(' ').skip(11).take(4).flat_map(str::parse::<u32>).sum();
    Some((kibibytes * 1024.0 / 1e6, f64::from(ticks) / 100.0 / start.elapsed().as_secs_f64()))
}

pub fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

/// The median time of each command, which must print something. They take turns, after a round that warms the caches.
pub fn medians(commands: &mut [Command], rounds: usize) -> Result<Vec<Duration>> {
    let mut times = vec![Vec::new(); commands.len()];
    for round in 0..=rounds {
        for (command, times) in commands.iter_mut().zip(&mut times) {
            let took = run(command)?;
            ensure!(!took.output.is_empty(), "{command:?} printed nothing");
            times.extend((round > 0).then_some(took.time));
        }
    }
    Ok(times.into_iter().map(median).collect())
}

/// "85 ms" or "12.3 s".
pub fn shown(time: Duration) -> String {
    if time.as_secs() == 0 { format!("{} ms", time.as_millis()) } else { format!("{:.1} s", time.as_secs_f64()) }
}

pub struct Vault {
    pub root: PathBuf,
    program: PathBuf,
}

impl Vault {
    pub fn new(bench: &Bench, name: &str, settings: &str) -> Result<Vault> {
        let vault = Vault { root: bench.path(name), program: bench.program.clone() };
        if vault.root.exists() {
            fs::remove_dir_all(&vault.root)?;
        }
        fs::create_dir(&vault.root)?;
        // A repository of its own, wherever the scratch folder is.
        run(Command::new("git").args(["init", "-q"]).arg(&vault.root))?;
        vault.set(settings)?;
        Ok(vault)
    }

    pub fn set(&self, settings: &str) -> Result<()> {
        Ok(fs::write(self.root.join("daybook.yaml"), settings)?)
    }

    /// daybook, on the evening of a day.
    pub fn command(&self, day: chrono::NaiveDate, words: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        command.arg("--vault").arg(&self.root).args(["--now", &format!("{day}T19:00:00Z")]).args(words);
        command
    }
}
