//! Runs another program for no longer than a limit.

use std::{
    io::{self, IsTerminal, Read},
    process::{Child, Command, Output, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

/// How long a program has to tidy up once it is told to stop, and how long one that it left may keep its streams open.
const GRACE: Duration = Duration::from_millis(500);
/// How often to look whether a program has ended while its streams are open.
const GLANCE: Duration = Duration::from_millis(50);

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
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let end = Instant::now() + limit;
    let (out, err) = (read_aside(child.stdout.take()), read_aside(child.stderr.take()));
    let (mut stdout, mut nap) = (None, Duration::from_micros(20));
    loop {
        // The end of its output is the first sign of its own.
        if stdout.is_none() {
            stdout = out.recv_timeout(GLANCE).ok();
        } else {
            thread::sleep(nap);
            nap = GLANCE.min(nap * 2);
        }
        if let Some(status) = child.try_wait()? {
            let stdout = stdout.or_else(|| out.recv_timeout(end.saturating_duration_since(Instant::now())).ok());
            let stderr = err.recv_timeout(GRACE).ok().and_then(Result::ok).unwrap_or_default();
            return Ok(stdout.transpose()?.map(|stdout| Output { status, stdout, stderr }));
        }
        if Instant::now() >= end {
            return stop(&mut child).map(|()| None);
        }
    }
}

fn read_aside(stream: Option<impl Read + Send + 'static>) -> Receiver<io::Result<Vec<u8>>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        let read = stream.map_or(Ok(0), |mut stream| stream.read_to_end(&mut bytes));
        _ = sender.send(read.map(|_| bytes));
    });
    receiver
}

/// Asks first, so that git removes its lock files. The negative number is its group, if it was set apart.
fn stop(child: &mut Child) -> io::Result<()> {
    if cfg!(unix) {
        let script = format!("kill -TERM -{0} || kill -TERM {0}", child.id());
        _ = Command::new("sh").args(["-c", &script]).output();
        thread::sleep(GRACE);
    }
    child.kill()?;
    child.wait().map(drop)
}
