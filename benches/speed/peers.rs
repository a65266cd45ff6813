//! Installs slack-export-viewer from PyPI under `target/`, once.

use std::{fs, path::Path, process::Command};

use anyhow::Result;

use crate::process::run;

pub const VIEWER: &str = "slack-export-viewer 3.5.0";

pub fn viewer() -> Result<Command> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers").join(VIEWER.replace(' ', "-"));
    let program = |name| Command::new(folder.join(if cfg!(windows) { "Scripts" } else { "bin" }).join(name));
    if !folder.join("installed").exists() {
        eprintln!("Installing {VIEWER}");
        run(Command::new("python3").args(["-m", "venv"]).arg(&folder))?;
        run(program("pip").args(["install", &VIEWER.replace(' ', "==")]))?;
        fs::write(folder.join("installed"), "")?;
    }
    Ok(program("slack-export-viewer"))
}
