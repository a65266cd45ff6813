//! A studio in a temporary folder, with its own home, clock and git settings.

pub mod double;
pub mod hook;
mod log;

pub use log::Log;

use std::{
    cell::RefCell,
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::Value;
use tempfile::TempDir;

pub const SETTINGS: &str = "\
studio: Northlight
timezone: Europe/Amsterdam
owner: mara
people:
  - {id: mara, name: Mara Ilic, side: studio}
  - {id: tom, name: Tom Novak, side: studio}
  - {id: jon, name: Jon Reyes, side: client}
  - {id: vera, name: Vera Maas, side: vendor}
projects:
  - id: harbor
    name: Harbor
    client: Tern Foods
    rounds_included: 2
    items:
      - {id: sc040, name: Scene 040, type: video, aliases: [sc40]}
      - {id: sc050, name: Scene 050, type: video, needs: [boat]}
      - {id: boat, name: Boat, type: model}
chats:
  - {id: client, project: harbor, audience: client}
  - {id: team, project: harbor}
  - {id: sound, project: harbor, audience: vendor}
  - {id: floor, project: null}
";

pub struct Studio {
    /// Holds the vault, the exports and the home folder.
    pub folder: TempDir,
    pub vault: PathBuf,
    now: RefCell<String>,
    env: RefCell<Vec<(String, String)>>,
}

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

/// A day of May 2026 and a time in Amsterdam, as `13 09:14`. 4 May is a Monday. A full RFC 3339 time stays as it is.
pub fn time(short: &str) -> String {
    match short.split_once(' ') {
        Some((day, time)) => format!("2026-05-{day:0>2}T{time}:00+02:00"),
        None => short.to_owned(),
    }
}

impl Studio {
    /// With no vault yet. The clock stands at 29 May, 19:00.
    pub fn bare() -> Studio {
        let folder = TempDir::new().unwrap();
        Studio { vault: folder.path().join("vault"), folder, now: time("29 19:00").into(), env: RefCell::default() }
    }

    /// With [`SETTINGS`].
    pub fn new() -> Studio {
        Studio::with_settings(SETTINGS)
    }

    pub fn with_settings(settings: &str) -> Studio {
        let studio = Studio::bare();
        studio.write("daybook.yaml", settings);
        studio
    }

    /// A fresh clone of the vault, with the same clock.
    pub fn cloned(&self) -> Studio {
        let clone = Studio::bare();
        self.git(&["clone", "-q", ".", clone.vault.to_str().unwrap()]);
        clone.at(&self.now.borrow());
        clone
    }

    /// Sets the clock, as [`time`] reads it.
    pub fn at(&self, now: &str) -> &Studio {
        self.now.replace(time(now));
        self
    }

    pub fn skip_minutes(&self, minutes: i64) {
        let now = chrono::DateTime::parse_from_rfc3339(&self.now.borrow()).unwrap();
        self.now.replace((now + chrono::TimeDelta::minutes(minutes)).to_rfc3339());
    }

    pub fn set_env(&self, name: &str, value: &str) {
        self.env.borrow_mut().push((name.to_owned(), value.to_owned()));
    }

    /// A program that sees nothing of the machine's user.
    pub fn sealed(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(std::env::vars().filter(|(name, _)| name == "PATH")).envs(self.env.borrow().clone());
        command.env("HOME", self.folder.path()).env("GIT_CONFIG_NOSYSTEM", "1").env("TZ", "UTC");
        command.current_dir(self.folder.path()).stdin(Stdio::null());
        command
    }

    pub fn command(&self, words: &[&str]) -> Command {
        let mut command = self.sealed(env!("CARGO_BIN_EXE_daybook"));
        command.env("DAYBOOK_VAULT", &self.vault).env("DAYBOOK_NOW", &*self.now.borrow()).args(words);
        command
    }

    pub fn run(&self, words: &[&str]) -> Ran {
        Ran::of(&mut self.command(words))
    }

    /// Standard output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, words: &[&str]) -> String {
        let ran = self.run(words);
        assert_eq!(ran.status, 0, "daybook {words:?}: {}{}", ran.out, ran.err);
        ran.out
    }

    /// Standard error of a command that must fail.
    #[track_caller]
    pub fn fails(&self, words: &[&str]) -> String {
        let ran = self.run(words);
        assert_eq!(ran.status, 1, "daybook {words:?}: {}{}", ran.out, ran.err);
        ran.err
    }

    #[track_caller]
    pub fn json(&self, words: &[&str]) -> Value {
        serde_json::from_str(&self.ok(&[words, &["--json"]].concat())).unwrap()
    }

    #[track_caller]
    pub fn list(&self, words: &[&str]) -> Vec<Value> {
        self.json(words).as_array().unwrap().clone()
    }

    /// The entry whose ID ends with this key.
    #[track_caller]
    pub fn entry(&self, key: &str) -> Value {
        self.list(&["entries"]).into_iter().find(|entry| self::key(&entry["id"]) == key).expect("no such entry")
    }

    /// Saves a file beside the vault, and returns its path.
    pub fn export(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        let path = self.folder.path().join(name);
        save(&path, content);
        path.to_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn import(&self, log: &Log) -> Value {
        self.json(&["import", &self.export("log.jsonl", log.jsonl())])
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.vault.join(path)).unwrap_or_else(|cause| panic!("{path}: {cause}"))
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        save(&self.vault.join(path), content);
    }

    /// Replaces the first `old` in a file.
    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{old:?} is not in {path}:\n{text}");
        self.write(path, text.replacen(old, new, 1));
    }

    /// A section of the journal for a day of May 2026.
    #[track_caller]
    pub fn section(&self, day: u32, number: u32) -> String {
        let journal = self.read(&format!("memory/2026-05-{day:02}.md"));
        let rest = journal.split_once(&format!("\n## {number}. ")).expect("no such section").1;
        rest.split("\n## ").next().unwrap().split_once('\n').unwrap().1.trim().to_owned()
    }

    #[track_caller]
    pub fn git(&self, words: &[&str]) -> String {
        let identity = ["-c", "user.name=Mara", "-c", "user.email=mara@northlight.example"];
        let ran = Ran::of(self.sealed("git").current_dir(&self.vault).args(identity).args(words));
        assert_eq!(ran.status, 0, "git {words:?}: {}", ran.err);
        ran.out.trim().to_owned()
    }

    pub fn head(&self) -> String {
        self.git(&["rev-parse", "HEAD"])
    }

    /// Every file in the vault but git's own, by path. The archive and caches are included.
    pub fn files(&self) -> BTreeMap<String, String> {
        let (mut files, mut folders) = (BTreeMap::new(), vec![self.vault.clone()]);
        while let Some(folder) = folders.pop() {
            for path in
                fs::read_dir(folder).unwrap().map(|found| found.unwrap().path()).filter(|path| !path.ends_with(".git"))
            {
                if path.is_dir() {
                    folders.push(path);
                } else {
                    let name = path.strip_prefix(&self.vault).unwrap().to_string_lossy().replace('\\', "/");
                    files.insert(name, String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned());
                }
            }
        }
        files
    }

    /// The paths of the files that hold this text.
    pub fn files_with(&self, text: &str) -> Vec<String> {
        self.files().into_iter().filter(|(_, content)| content.contains(text)).map(|(path, _)| path).collect()
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Ran {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { status: output.status.code().unwrap_or(-1), out: text(output.stdout), err: text(output.stderr) }
    }
}

fn save(path: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

/// What follows the last slash of an ID.
pub fn key(id: &Value) -> &str {
    id.as_str().unwrap().rsplit('/').next().unwrap()
}

/// The message keys of a list of entries or threads.
pub fn keys(list: &[Value]) -> Vec<&str> {
    list.iter().map(|one| key(&one["id"])).collect()
}

/// The one line of a text that holds `part`.
#[track_caller]
pub fn line_with<'t>(text: &'t str, part: &str) -> &'t str {
    let lines: Vec<&str> = text.lines().filter(|line| line.contains(part)).collect();
    assert_eq!(lines.len(), 1, "{part:?} is not on exactly one line of:\n{text}");
    lines[0]
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[track_caller]
pub fn assert_lacks(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "{part:?} is in:\n{text}");
    }
}

/// What `.ci/run` hands a test, such as a real server's address. Without it, says that the test did not run, past the
/// harness that would swallow that.
pub fn provided(variable: &str) -> Option<String> {
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    let note = format!("skipped {test}: {variable} is not set; .ci/run sets it\n");
    std::env::var(variable).map_err(|_| std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes())).ok()
}
