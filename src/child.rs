//! Runs another program for no longer than a limit.

use std::{
    io::{self, IsTerminal, Read},
    process::{Command, Output, Stdio},
    sync::{
        Arc,
        mpsc::{self, Receiver},
    },
    thread,
    time::{Duration, Instant},
};

use shared_child::SharedChild;

/// How long a program has to tidy up once it is told to stop, and how long one that it left may keep its streams open.
const GRACE: Duration = Duration::from_millis(500);

/// Has [`output_within`] stop also the programs that this one starts. Not at a terminal, where a program that is set
/// apart could not ask for a passphrase, and would miss Ctrl-C.
pub fn set_apart(command: &mut Command) -> &mut Command {
    if !io::stderr().is_terminal() {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
    }
    command
}

/// As [`Command::output`], but `None` if the program had to be stopped. The caller sets its standard input.
pub fn output_within(command: &mut Command, limit: Duration) -> io::Result<Option<Output>> {
    let child = Arc::new(SharedChild::spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped()))?);
    let end = Instant::now() + limit;
    let (out, err) = (read_aside(child.take_stdout()), read_aside(child.take_stderr()));
    let waited = child.clone();
    let Ok(status) = aside(move || waited.wait()).recv_timeout(limit) else { return stop(&child).map(|()| None) };
    let Ok(stdout) = out.recv_timeout(end.saturating_duration_since(Instant::now())) else { return Ok(None) };
    let stderr = err.recv_timeout(GRACE).ok().and_then(Result::ok).unwrap_or_default();
    Ok(Some(Output { status: status?, stdout: stdout?, stderr }))
}

fn aside<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || _ = sender.send(work()));
    receiver
}

fn read_aside(stream: Option<impl Read + Send + 'static>) -> Receiver<io::Result<Vec<u8>>> {
    aside(move || {
        let mut bytes = Vec::new();
        stream.map_or(Ok(0), |mut stream| stream.read_to_end(&mut bytes)).map(|_| bytes)
    })
}

/// Asks first, so that git removes its lock files. The negative number is its group, if it was set apart.
fn stop(child: &SharedChild) -> io::Result<()> {
    if cfg!(unix) {
        let script = format!("kill -TERM -{0} || kill -TERM {0}", child.id());
        _ = Command::new("sh").args(["-c", &script]).output();
        thread::sleep(GRACE);
    }
    child.kill()?;
    child.wait().map(drop)
}
