//! The embedded templates, and a vault's own, which override them by name.

use std::{
    io::{self, Write},
    sync::{Arc, Mutex, PoisonError, mpsc},
    thread::{self, JoinHandle},
    time::Duration,
};

use anyhow::{Context as _, Result, anyhow, ensure};
use serde::Serialize;
use tera::{Context, Tera};

use crate::{
    text,
    vault::{Texts, Vault, layout::TEMPLATES, shortcuts::Mark},
};

/// What a vault's own templates may take and print for one file.
const LONGEST: Duration = Duration::from_secs(3);
const LARGEST: usize = 64 << 20;

macro_rules! embedded {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../templates/", $name)))),*] };
}

const EMBEDDED: [(&str, &str); 10] = embedded![
    "journal.md",
    "tracker.md",
    "overview.md",
    "incident.md",
    "handoff.md",
    "week.md",
    "retro.md",
    "digest.md",
    "alert.md",
    "update.md"
];

pub struct Templates {
    tera: Arc<Tera>,
    /// Whether the vault has any of its own.
    has_own: bool,
    /// Stands for their texts.
    pub mark: Mark,
}

impl Templates {
    pub fn load(vault: &Vault) -> Result<Templates> {
        let mut sources = Templates::own(vault)?;
        let has_own = !sources.is_empty();
        for (name, text) in EMBEDDED {
            sources.entry(name.to_owned()).or_insert_with(|| text.to_owned());
        }
        let mark = Mark::of(&sources);
        let parse = move || {
            let mut tera = Tera::new();
            tera.add_raw_templates(sources).map_err(explain)?;
            Ok(Arc::new(tera))
        };
        let tera = if has_own { within_limit(mark, "", parse) } else { parse() }?;
        Ok(Templates { tera, has_own, mark })
    }

    /// The vault's own, by name. Without settings it may be a code repository, whose templates are for something else.
    pub fn own(vault: &Vault) -> Result<Texts> {
        let mut own = Texts::new();
        for found in std::fs::read_dir(vault.path(TEMPLATES)).into_iter().filter(|_| vault.exists()).flatten().flatten()
        {
            let name = found.file_name().to_string_lossy().into_owned();
            if name.ends_with(".md")
                && !name.starts_with('.')
                && found.path().is_file()
                && !vault.holds_back(&found.path())
            {
                own.insert(name, text::read(&found.path())?.replace("\r\n", "\n"));
            }
        }
        Ok(own)
    }

    /// Whether the vault has a template of this name, and daybook has none.
    pub fn has_added(&self, name: &str) -> bool {
        self.tera.contains_template(name) && EMBEDDED.iter().all(|(embedded, _)| *embedded != name)
    }

    /// Blank lines come singly, so a template need not mind those that its tags leave.
    pub fn render(&self, name: &str, variables: &impl Serialize) -> Result<String> {
        let context = Context::from_serialize(variables).context("cannot gather a template's variables")?;
        let rendered = if self.has_own {
            let (tera, owned_name) = (self.tera.clone(), name.to_owned());
            within_limit(self.mark, name, move || render_capped(&tera, &owned_name, &context))?
        } else {
            self.tera.render(name, &context).map_err(explain)?
        };
        let mut lines: Vec<&str> =
            rendered.trim().lines().map(|line| if line.trim().is_empty() { "" } else { line }).collect();
        lines.dedup_by(|a, b| a.is_empty() && b.is_empty());
        Ok(lines.join("\n") + "\n")
    }
}

/// Tera cannot be interrupted, so it works on a thread that is left behind at the limit. For as long as that runs, the
/// same template is not tried again, or a server would gain such a thread with each request.
fn within_limit<T: Send + 'static>(
    mark: Mark,
    name: &str,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    static LEFT_BEHIND: Mutex<Vec<(Mark, String, JoinHandle<()>)>> = Mutex::new(Vec::new());
    let left_behind = || LEFT_BEHIND.lock().unwrap_or_else(PoisonError::into_inner);
    let too_slow = || runaway(name, &format!("takes over {} seconds", LONGEST.as_secs()));
    if left_behind().iter().any(|(of, known, thread)| *of == mark && known == name && !thread.is_finished()) {
        return Err(too_slow());
    }
    let (sender, receiver) = mpsc::channel();
    let thread = thread::Builder::new().spawn(move || _ = sender.send(work()))?;
    receiver.recv_timeout(LONGEST).unwrap_or_else(|_| {
        left_behind().push((mark, name.to_owned(), thread));
        Err(too_slow())
    })
}

fn render_capped(tera: &Tera, name: &str, context: &Context) -> Result<String> {
    let mut output = Capped(Vec::new());
    let rendered = tera.render_to(name, context, &mut output);
    ensure!(output.0.len() <= LARGEST, runaway(name, &format!("prints over {} MB", LARGEST >> 20)));
    rendered.map_err(explain)?;
    Ok(String::from_utf8(output.0)?)
}

struct Capped(Vec<u8>);

impl Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() > LARGEST { Err(io::ErrorKind::FileTooLarge.into()) } else { self.0.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn runaway(name: &str, cause: &str) -> anyhow::Error {
    anyhow!("{TEMPLATES}/{name} {cause}, so nothing was written; mend its loops and includes, or delete it")
}

/// Tera names the template, line and column after an arrow.
fn explain(error: tera::Error) -> anyhow::Error {
    let cause = error.to_string().replace("--> ", &format!("--> {TEMPLATES}/"));
    anyhow!("a template is broken, so nothing was written; mend it, or delete it to use daybook's own\n{cause}")
}
