//! A program that reads the question on standard input and prints the answer.

use std::{
    fs::File,
    io::{Read, Seek, Write},
    path::Path,
    process::{Child, Command},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};

use super::{ASKING, Failure, Outcome, Question};
use crate::{
    config::ReaderSettings,
    model::words::{count, shorten},
};

const LARGEST_OUTPUT: u64 = 16 << 20;

/// Its streams are nameless files and not pipes, so that neither side ever waits for the other to read.
pub fn ask(settings: &ReaderSettings, folder: &Path, question: &Question) -> Result<Outcome> {
    let (program, arguments) =
        settings.run.iter().flat_map(|run| run.split_first()).next().context("`run` is empty")?;
    let start = || -> Result<(Child, [File; 2])> {
        let (mut input, out, err) = (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
        writeln!(input, "{}\n{}", question.instructions, question.input)?;
        input.rewind()?;
        let is_path = Path::new(program).components().count() > 1;
        let mut command =
            Command::new(if is_path { std::path::absolute(folder.join(program))? } else { program.into() });
        command.env(ASKING, "1");
        command.args(arguments).current_dir(folder).stdin(input).stdout(out.try_clone()?).stderr(err.try_clone()?);
        Ok((command.spawn().with_context(|| format!("cannot run `{program}`"))?, [out, err]))
    };
    let (mut child, outputs) = start().context("the language model's command cannot be started; check reader.run")?;
    let ended = wait(&mut child, &outputs, settings.timeout());
    if ended.is_err() {
        _ = child.kill().and_then(|()| child.wait());
    }
    let [out, err] = outputs;
    let text = ended.and_then(|()| contents(out)).map_err(|cause| {
        let said = contents(err).unwrap_or_default();
        let detail = said.lines().rfind(|line| !line.trim().is_empty()).map(|line| shorten(line, 300));
        Failure { detail, ..Failure::new(format!("the language model's command {cause}")) }
    });
    Ok(Outcome { text, tokens: None })
}

fn wait(child: &mut Child, outputs: &[File], timeout: Duration) -> Result<()> {
    let started = Instant::now();
    loop {
        let status = child.try_wait()?;
        for output in outputs {
            ensure!(output.metadata()?.len() <= LARGEST_OUTPUT, "printed more than {} MB", LARGEST_OUTPUT >> 20);
        }
        match status {
            Some(status) if status.success() => return Ok(()),
            Some(status) => bail!("failed ({status})"),
            None if started.elapsed() >= timeout => {
                bail!("did not finish in {}; raise reader.timeout_seconds", count(timeout.as_secs(), "second"))
            }
            None => std::thread::sleep(Duration::from_millis(10)),
        }
    }
}

fn contents(mut file: File) -> Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(LARGEST_OUTPUT).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
