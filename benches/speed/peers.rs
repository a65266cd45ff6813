//! Installs the peers from PyPI and npm under `target/`, once.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::Result;

use crate::process::run;

pub const VIEWER: &str = "slack-export-viewer 3.5.0";
pub const QMD: &str = "qmd 2.8.3";

fn installed(peer: &str, install: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers").join(peer.replace(' ', "-"));
    if !folder.join("installed").exists() {
        eprintln!("Installing {peer}");
        fs::create_dir_all(&folder)?;
        install(&folder)?;
        fs::write(folder.join("installed"), "")?;
    }
    Ok(folder)
}

pub fn viewer() -> Result<Command> {
    let program =
        |folder: &Path, name| Command::new(folder.join(if cfg!(windows) { "Scripts" } else { "bin" }).join(name));
    let folder = installed(VIEWER, |folder| {
        run(Command::new("python3").args(["-m", "venv"]).arg(folder))?;
        run(program(folder, "pip").args(["install", &VIEWER.replace(' ', "==")])).map(drop)
    })?;
    Ok(program(&folder, "slack-export-viewer"))
}

/// With a Node.js that is new enough for it, and its index and settings in `home`.
pub fn qmd(home: &Path) -> Result<Command> {
    let folder = installed(QMD, |folder| {
        let install = |words: &[&str]| run(Command::new("npm").args(["install", "--prefix"]).arg(folder).args(words));
        install(&["node@22"])?;
        // Its scripts only prepare the language models.
        install(&["--ignore-scripts", &format!("@tobilu/{}", QMD.replace(' ', "@"))]).map(drop)
    })?;
    let programs = folder.join("node_modules/.bin");
    let mut command = Command::new(programs.join("qmd"));
    let path = std::env::var_os("PATH").unwrap_or_default();
    command.env("PATH", std::env::join_paths([programs].into_iter().chain(std::env::split_paths(&path)))?);
    command.env("XDG_CACHE_HOME", home).env("XDG_CONFIG_HOME", home);
    Ok(command)
}
