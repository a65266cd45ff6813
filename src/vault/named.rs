//! The files in git that settings lead to. A commit that changes a script or a link changes what the setting does.

use std::path::{Path, PathBuf};

use super::{Vault, layout::TEMPLATES};
use crate::{
    config::{Reach, Unaccepted, named_paths},
    git::Git,
};

/// The nearest repository around a vault. Both paths have their links resolved.
pub(super) struct Repository {
    pub top: PathBuf,
    pub vault: PathBuf,
}

impl Repository {
    /// Every command asks, so git is not run.
    pub fn around(vault: &Vault) -> Option<Repository> {
        let vault = vault.root.canonicalize().ok()?;
        let top = vault.ancestors().find(|folder| folder.join(".git").exists())?.to_owned();
        Some(Repository { top, vault })
    }

    /// Adds the files that `written` names, and those that `accepted` does, which may have to stand in for it.
    pub fn with_files(&self, mut written: Reach, accepted: &Reach) -> Reach {
        let named = written.0.values().chain(accepted.0.values()).flat_map(named_paths).map(PathBuf::from);
        let templates = self.vault.join(TEMPLATES).read_dir().into_iter().flatten().flatten();
        let linked = templates.map(|found| found.path()).filter(|path| self.leads_outside(path));
        let mut paths: Vec<String> = named.chain(linked).flat_map(|path| self.files_on_way(&path)).collect();
        paths.sort();
        paths.dedup();
        let git = Git::unopened(self.top.clone());
        for path in paths {
            if let Ok(Some(object)) = git.try_run(&["rev-parse", "-q", "--verify", &format!(":0:{path}")]) {
                written.add_file(&path, object);
            }
        }
        written
    }

    pub fn leads_outside(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|end| !end.starts_with(&self.vault))
    }

    /// Whether a path from the vault leads to or through one of these.
    pub fn meets(&self, path: &Path, unaccepted: &[Unaccepted]) -> bool {
        let on_way = self.files_on_way(path);
        unaccepted.iter().filter_map(Unaccepted::file).any(|file| on_way.iter().any(|step| step == file))
    }

    /// The links that a path goes through and the file that it ends at, from the top, as far as they are inside.
    fn files_on_way(&self, path: &Path) -> Vec<String> {
        let path = self.vault.join(path);
        let steps =
            path.ancestors().filter_map(|step| Some(step.parent()?.canonicalize().ok()?.join(step.file_name()?)));
        let files = steps.chain(path.canonicalize()).filter(|step| step.is_symlink() || step.is_file());
        files.filter_map(|file| Some(file.strip_prefix(&self.top).ok()?.to_str()?.replace('\\', "/"))).collect()
    }
}
