//! The model-written stories in `training/corpus`, which are the source of all text.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;
use serde_json::Value;

pub struct Story {
    pub name: String,
    /// Its people, projects and chats, as `daybook.yaml` would list them.
    pub studio: Value,
    pub lines: Vec<Said>,
}

pub struct Said {
    pub id: String,
    /// As `2026-05-13 09:14`.
    pub at: String,
    pub chat: String,
    pub author: String,
    pub reply_to: Option<String>,
    pub text: String,
    pub files: Vec<String>,
}

pub fn all() -> Result<Vec<Story>> {
    let folders = listing(&Path::new(env!("CARGO_MANIFEST_DIR")).join("training/corpus"))?;
    folders.iter().filter(|folder| folder.is_dir()).map(|folder| Story::read(folder)).collect()
}

fn listing(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|found| Ok(found?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

impl Story {
    fn read(folder: &Path) -> Result<Story> {
        let mut lines = Vec::new();
        for part in listing(folder)?.iter().filter(|path| path.extension().is_some_and(|ending| ending == "txt")) {
            lines.extend(fs::read_to_string(part)?.lines().filter_map(Said::parse));
        }
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Story { name, studio: serde_json::from_slice(&fs::read(folder.join("studio.json"))?)?, lines })
    }

    /// `people`, `projects` or `chats`.
    pub fn list(&self, key: &str) -> &[Value] {
        self.studio[key].as_array().map_or(&[], Vec::as_slice)
    }
}

impl Said {
    fn parse(line: &str) -> Option<Said> {
        let fields: Vec<String> = line.splitn(7, '|').map(|field| field.trim().to_owned()).collect();
        let [id, at, chat, author, reply_to, _, said] = fields.try_into().ok()?;
        let mut pieces = said.split("[file: ");
        let start = pieces.next()?;
        let (files, rest): (Vec<&str>, String) = pieces.filter_map(|piece| piece.split_once(']')).unzip();
        let (text, files) =
            (format!("{start}{rest}").replace("\\n", "\n"), files.into_iter().map(Into::into).collect());
        Some(Said { id, at, chat, author, reply_to: (reply_to != "-").then_some(reply_to), text, files })
    }
}
