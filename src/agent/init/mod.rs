//! Sets the memory up: the protocol, the pointers to it, the folders and the views.

mod project;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::{
    Memory,
    edit::{Block, IN_MARKDOWN, IN_RULES, one_line},
    inbox,
    orientation::TOPICS,
};
use crate::{
    atomic,
    model::Time,
    text,
    vault::{
        NOTES, OBSIDIAN, POINTER, Private, Store, Vault,
        layout::{AGENTS_INBOX, INBOX},
    },
};
pub use project::Project;

pub const PROTOCOL: &str = "AGENTS.md";
/// Git takes an empty file that git-crypt encrypts for a changed one, and then fails to merge.
const KEEP: &str = "This keeps the folder in git.\n";

#[derive(Default, Serialize)]
pub struct Made {
    pub created: Vec<PathBuf>,
    pub updated: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

/// A file that is partly a person's, as it should be.
pub(super) struct Managed {
    file: PathBuf,
    content: Vec<u8>,
}

pub fn init(project: &Project, now: Time) -> Result<Made> {
    let (vault, mut made) = (&project.vault, Made::default());
    let cannot = || format!("cannot write to {}; check its permissions and the free space", vault.root.display());
    let is_first = starters().iter().all(|(path, _)| !vault.path(path).exists());
    let has_own_inbox = vault.path(OBSIDIAN).is_dir() || vault.path(INBOX).exists();
    let inbox = if has_own_inbox && is_first { AGENTS_INBOX } else { vault.inbox() };
    std::fs::create_dir_all(vault.path(NOTES)).with_context(cannot)?;
    if project.needs_repository() {
        Store::open(vault, || {})?;
    }
    let memory = Memory::open(vault, now)?;
    let writer = memory.writer()?;

    // A block that cannot be placed is found before any file is written.
    let mut managed: Vec<Managed> = Vec::new();
    let mut seen: Vec<PathBuf> = Vec::new();
    for (file, block, text) in blocks(&memory, project, inbox)? {
        // CLAUDE.md is often a link to AGENTS.md, or the other way round.
        let real = real_path(&file);
        if !real.starts_with(&project.root) {
            made.warnings.push(format!("{} leads out of the project; add this to it yourself: {text}", file.display()));
        } else if !seen.contains(&real) {
            seen.push(real.clone());
            managed.extend(Managed::plan(real, block, &text)?);
        }
    }
    let files = [(inbox.to_owned(), inbox::EMPTY.to_owned())].into_iter().chain(starters());
    for (path, text) in files.filter(|(path, _)| !vault.path(path).exists()) {
        writer.write(&path, &text)?;
        made.created.push(vault.path(&path));
    }
    for managed in managed {
        let list = if managed.file.exists() { &mut made.updated } else { &mut made.created };
        managed.write(vault)?;
        list.push(managed.file);
    }
    if memory.git()?.map_or(Ok(false), |git| git.ignores(&format!("{NOTES}/any.md")))? {
        made.warnings
            .push("git ignores the memory, so it stays on this machine; to share it, change .gitignore".into());
    }
    Ok(made)
}

/// The files that are a person's once they are made.
fn starters() -> Vec<(String, String)> {
    let fixed = [
        ("agent-memory/.gitkeep", KEEP),
        ("sessions/.gitkeep", KEEP),
        ("memory.base", include_str!("memory.base")),
        ("stale.base", include_str!("stale.base")),
    ];
    let pages = TOPICS.iter().map(|topic| (topic.path(), topic.empty_file()));
    pages.chain(fixed.map(|(path, text)| (path.to_owned(), text.to_owned()))).collect()
}

fn blocks(memory: &Memory, project: &Project, inbox: &str) -> Result<Vec<(PathBuf, Block, String)>> {
    let (vault, folder) = (&memory.vault, project.vault_folder());
    let path = folder.as_ref().map_or(PROTOCOL.to_owned(), |folder| format!("{folder}/{PROTOCOL}"));
    let pointer =
        format!("Before any task, read `{path}` and follow it: it is the protocol of this project's shared memory.");
    // Claude Code and Gemini CLI load a file that follows an `@`. Codex reads AGENTS.md itself, and follows nothing.
    let import = format!("{pointer}\n\n@./{}", path.replace(' ', "\\ "));
    let mut blocks = vec![(vault.path(PROTOCOL), IN_MARKDOWN, protocol(memory)?)];
    blocks.extend(folder.map(|folder| {
        let text = format!("{POINTER}{folder}\" -->\n{pointer}\nStart with `daybook agent brief \"YOUR TASK\"`.");
        (project.root.join(PROTOCOL), IN_MARKDOWN, text)
    }));
    blocks.extend(["CLAUDE.md", "GEMINI.md"].map(|name| (project.root.join(name), IN_MARKDOWN, import.clone())));
    blocks.push((vault.path(".gitattributes"), IN_RULES, format!("/{inbox} merge=union")));
    Ok(blocks)
}

fn protocol(memory: &Memory) -> Result<String> {
    let mut list = Vec::new();
    for topic in &TOPICS {
        let path = topic.path();
        let may_show = !memory.is_encrypted(&path)? || memory.is_encrypted(PROTOCOL)?;
        let own = topic.page(memory)?.and_then(|page| page.document.front.text("summary")).filter(|_| may_show);
        list.push(format!("- [{path}]({path}): {}", one_line(own.as_deref().unwrap_or(topic.summary))));
    }
    Ok(include_str!("protocol.md").replace("\r\n", "\n").replace("{orientation}", &list.join("\n")))
}

pub(super) fn update_protocol(memory: &Memory) -> Result<()> {
    let _writer = memory.writer()?;
    plan_protocol(memory)?.map_or(Ok(()), |managed| managed.write(&memory.vault))
}

/// `None` if AGENTS.md has today's protocol and summaries.
pub(super) fn plan_protocol(memory: &Memory) -> Result<Option<Managed>> {
    let file = real_path(&memory.vault.path(PROTOCOL));
    let is_inside = file.starts_with(memory.vault.root.canonicalize()?);
    if is_inside { Managed::plan(file, IN_MARKDOWN, &protocol(memory)?) } else { Ok(None) }
}

/// Where a file is, or would be made, past any symbolic link.
fn real_path(file: &Path) -> PathBuf {
    let target = file.read_link().map_or(file.to_owned(), |target| file.with_file_name("").join(target));
    let unmade = || Some(target.parent()?.canonicalize().ok()?.join(target.file_name()?));
    target.canonicalize().ok().or_else(unmade).unwrap_or_default()
}

impl Managed {
    /// `None` if the file is as it should be.
    fn plan(file: PathBuf, block: Block, text: &str) -> Result<Option<Managed>> {
        let old = atomic::read(&file)?.unwrap_or_default();
        let put = || {
            ensure!(!old.starts_with(text::ENCRYPTED), text::LOCKED);
            ensure!(text::utf16(&old).is_none(), "it is UTF-16; save it as UTF-8");
            block.put(&old, text)
        };
        let content = put().with_context(|| format!("cannot update {}", file.display()))?;
        Ok((content != old).then_some(Managed { file, content }))
    }

    fn write(&self, vault: &Vault) -> Result<()> {
        let scratch = vault.private(Private::NewNote);
        atomic::create(&scratch, &self.content)?;
        if let Ok(about) = self.file.metadata() {
            std::fs::set_permissions(&scratch, about.permissions())?;
        }
        atomic::rename(&scratch, &self.file)
    }
}
