//! A program that reads the question on standard input and prints the answer.

use std::{
    fs::File,
    io::{Read, Seek, Write},
    path::Path,
    process::{Child, Command},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};

use super::{ASKING, Failure, Outcome, Question, preset};
use crate::{
    config::ReaderSettings,
    model::words::{count, shorten},
};

const LARGEST_OUTPUT: u64 = 16 << 20;

/// Its streams are nameless files and not pipes, so that neither side ever waits for the other to read.
pub fn ask(settings: &ReaderSettings, folder: &Path, question: &Question) -> Result<Outcome> {
    let mut prompt = format!("{}\n{}", question.instructions, question.input);
    // Kept until the program has ended.
    let empty_folder = tempfile::tempdir()?;
    let mut command = match settings.preset {
        Some(preset) => {
            prompt = preset::prompt(&prompt);
            preset::command(preset, settings, empty_folder.path())?
        }
        None => own_command(settings, folder)?,
    };
    let advice = if settings.preset.is_some() { "install it, or put it on the PATH" } else { "check reader.run" };
    let (mut child, outputs) = start(&mut command, &prompt)
        .with_context(|| format!("the language model's command cannot be started; {advice}"))?;
    let ended = wait(&mut child, &outputs, settings.timeout());
    if ended.is_err() {
        _ = child.kill().and_then(|()| child.wait());
    }
    let [out, err] = outputs;
    let text = ended.and_then(|()| contents(&out)).map_err(|cause| {
        // Claude Code says on standard output that it is not logged in.
        let said = [&out, &err].map(|stream| contents(stream).unwrap_or_default()).join("\n");
        let detail = said.lines().rfind(|line| !line.trim().is_empty()).map(|line| shorten(line, 300));
        Failure { detail, ..Failure::new(format!("the language model's command {cause}")) }
    });
    Ok(Outcome { text, tokens: None })
}

fn own_command(settings: &ReaderSettings, folder: &Path) -> Result<Command> {
    let (program, arguments) =
        settings.run.iter().flat_map(|run| run.split_first()).next().context("`run` is empty")?;
    let is_path = Path::new(program).components().count() > 1;
    let mut command = Command::new(if is_path { std::path::absolute(folder.join(program))? } else { program.into() });
    command.args(arguments).current_dir(folder);
    Ok(command)
}

fn start(command: &mut Command, prompt: &str) -> Result<(Child, [File; 2])> {
    let (mut input, out, err) = (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
    writeln!(input, "{prompt}")?;
    input.rewind()?;
    command.env(ASKING, "1").stdin(input).stdout(out.try_clone()?).stderr(err.try_clone()?);
    let child = command.spawn().with_context(|| format!("cannot run `{}`", command.get_program().display()))?;
    Ok((child, [out, err]))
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

fn contents(mut file: &File) -> Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(LARGEST_OUTPUT).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
