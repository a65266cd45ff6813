//! What a vault's own templates and phrases may take and print.

use std::{
    io::{self, Write},
    sync::{Mutex, PoisonError, mpsc},
    thread::{self, JoinHandle},
    time::Duration,
};

use anyhow::{Result, anyhow};
use tera::{Context, Tera, TeraResult};

use crate::vault::shortcuts::Mark;

const LONGEST: Duration = Duration::from_secs(3);
const LARGEST: usize = 64 << 20;

/// Tera cannot be interrupted, so it works on a thread that is left behind at the limit. For as long as that runs, the
/// same templates are not tried again, or a server would gain such a thread with each request.
pub fn within<T: Send + 'static>(
    mark: Mark,
    name: &str,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    static LEFT_BEHIND: Mutex<Vec<(Mark, String, JoinHandle<()>)>> = Mutex::new(Vec::new());
    let left_behind = || LEFT_BEHIND.lock().unwrap_or_else(PoisonError::into_inner);
    let too_slow = || anyhow!(runaway(name, &format!("takes over {} seconds", LONGEST.as_secs())));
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

pub fn render(tera: &Tera, name: &str, context: &Context) -> TeraResult<String> {
    let mut output = Capped(Vec::new());
    let rendered = tera.render_to(name, context, &mut output);
    if output.0.len() > LARGEST {
        return Err(tera::Error::message(runaway(name, &format!("prints over {} MB", LARGEST >> 20))));
    }
    rendered.map(|()| String::from_utf8_lossy(&output.0).into_owned())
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

fn runaway(name: &str, cause: &str) -> String {
    let name = if name.is_empty() || name.ends_with(".md") { format!("templates/{name}") } else { format!("`{name}`") };
    format!("{name} {cause}, so nothing was written; mend its loops and includes, or delete it")
}
