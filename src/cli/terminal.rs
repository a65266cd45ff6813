//! Results on standard output; progress, warnings and errors on standard error.

use std::{
    cell::RefCell,
    io::{self, IsTerminal, Read, Write},
    time::Duration,
};

use chrono::{TimeDelta, Utc};
use console::{Key, Term, style};
use indicatif::{ProgressBar, ProgressStyle};

use super::Status;
use crate::{
    clock::Zone,
    config::Config,
    model::{Entry, words::shorten},
    pass::Reporter,
};

pub struct Terminal {
    /// Drawn only where standard error is a terminal.
    bar: RefCell<Option<ProgressBar>>,
}

impl Terminal {
    pub fn new() -> Terminal {
        Terminal { bar: RefCell::default() }
    }

    pub fn print(&self, text: &str) -> io::Result<()> {
        self.clear();
        if text.is_empty() { Ok(()) } else { writeln!(io::stdout().lock(), "{}", text.trim_end_matches('\n')) }
    }

    /// Says something beside the command's result, on standard error.
    pub fn tell(&self, text: &str) {
        self.clear();
        _ = writeln!(io::stderr(), "{}", tame(text));
    }

    fn clear(&self) {
        self.bar.take().iter().for_each(ProgressBar::finish_and_clear);
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.clear();
    }
}

impl Reporter for Terminal {
    fn warn(&self, text: &str) {
        self.clear();
        _ = writeln!(io::stderr(), "{} {}", style("warning:").for_stderr().yellow(), tame(text));
    }

    fn progress(&self, what: &str, done: u64, total: u64) {
        let mut bar = self.bar.borrow_mut();
        if bar.as_ref().is_none_or(|bar| bar.message() != what) {
            bar.take().iter().for_each(ProgressBar::finish_and_clear);
            let shape =
                if total == 0 { "{msg:9} {spinner}" } else { "{msg:9} {bar:32} {human_pos}/{human_len}, {eta} left" };
            let new = ProgressBar::new(total).with_message(what.to_owned());
            ProgressStyle::with_template(shape).into_iter().for_each(|style| new.set_style(style));
            if !new.is_hidden() {
                new.enable_steady_tick(Duration::from_millis(200));
            }
            *bar = Some(new);
        }
        bar.iter().for_each(|bar| bar.set_position(done));
    }
}

/// The daemon's voice: each line on standard error, with the studio's time.
pub struct Log {
    pub zone: Zone,
    pub shift: TimeDelta,
}

impl Reporter for Log {
    fn warn(&self, text: &str) {
        self.note(&format!("warning: {text}"));
    }

    fn note(&self, text: &str) {
        let now = self.zone.local(Utc::now() + self.shift);
        _ = writeln!(io::stderr(), "{} {}", now.format("%Y-%m-%d %H:%M:%S"), tame(text));
    }

    fn progress(&self, _: &str, _: u64, _: u64) {}
}

/// A reader that has closed its end of a pipe has all that it wants.
pub fn report(error: &anyhow::Error) -> Status {
    if error.downcast_ref::<io::Error>().is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
        return Status::Done;
    }
    _ = writeln!(io::stderr(), "{} {}", style("error:").for_stderr().red(), tame(&format!("{error:#}")));
    Status::Failed
}

/// The next of these keys to be pressed. The end of the input, Escape and Ctrl-C give none.
pub fn key(known: &str) -> io::Result<Option<char>> {
    loop {
        let key = if io::stdin().is_terminal() && Term::stderr().is_term() {
            match Term::stderr().read_key_raw()? {
                Key::Char(key) => Some(key),
                Key::Escape | Key::CtrlC => None,
                _ => continue,
            }
        } else {
            io::stdin().lock().bytes().next().transpose()?.map(char::from)
        };
        if key.is_none_or(|key| known.contains(key.to_ascii_lowercase())) {
            return Ok(key.map(|key| key.to_ascii_lowercase()));
        }
    }
}

/// Text from a chat, without the characters that a terminal would obey.
pub fn tame(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}

/// An entry on one line, after its label.
pub fn gist(entry: &Entry, config: &Config) -> String {
    let item = entry
        .item
        .as_deref()
        .map_or(String::new(), |item| format!("{} · ", config.item_name(entry.project.as_deref(), item)));
    let said = if entry.text.is_empty() {
        entry.files.join(", ")
    } else if entry.id.is_hand() {
        shorten(&entry.text, 100)
    } else if entry.reworded {
        format!("{} (reworded)", shorten(&entry.text, 100))
    } else {
        format!("“{}”", shorten(&entry.text, 100))
    };
    let due = entry.due.map_or(String::new(), |due| format!(" · due {due}"));
    let to = entry.to.as_deref().map_or(String::new(), |to| format!(" · waits on {}", config.person_name(to)));
    let unsure = if entry.sure { "" } else { " · unsure" };
    let text = format!("{item}{}: {said}{due}{to}{unsure}", config.person_name(&entry.author));
    format!("{} · {}", tame(&text), style(tame(entry.id.as_str())).dim())
}
