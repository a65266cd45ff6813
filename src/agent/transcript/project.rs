//! The project that an agent worked on: the name of its repository, else of its folder.

use std::path::Path;

use crate::{model::words::shorten, text};

/// What follows one of these in a path is a second checkout of the repository before it.
const CHECKOUTS: [&str; 3] = ["/.claude/worktrees/", "/.worktrees/", "/.git/worktrees/"];

/// The folder may be gone, or another machine's.
pub fn name(folder: &str) -> Option<String> {
    let path = repository(Path::new(folder)).unwrap_or_else(|| folder.to_owned()).replace('\\', "/");
    let main = CHECKOUTS.iter().find_map(|mark| path.split_once(mark)).map_or(&*path, |(main, _)| main);
    main.rsplit('/').find(|name| !name.trim().is_empty()).map(|name| shorten(name, 60))
}

/// A linked worktree's `.git` is a file that leads into its repository.
fn repository(folder: &Path) -> Option<String> {
    let root = root(folder).filter(|_| folder.is_absolute())?;
    let link = text::read(&root.join(".git")).ok().filter(|link| link.contains("/.git/worktrees/"));
    Some(link.unwrap_or_else(|| root.to_string_lossy().into_owned()))
}

/// The top of the checkout that a folder is in. A home folder in git is no project: it holds everything on the machine.
pub fn root(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| above.join(".git").exists()).filter(|top| !is_home(top))
}

pub fn is_home(folder: &Path) -> bool {
    std::env::home_dir().is_some_and(|home| home == folder || home.canonicalize().is_ok_and(|real| real == folder))
}

/// Whether a folder is in another, or in a linked worktree of the repository there.
pub fn is_within(folder: &Path, other: &Path) -> bool {
    let link = || text::read(&root(folder)?.join(".git")).ok();
    let is_linked =
        || link().is_some_and(|link| Path::new(link.trim().trim_start_matches("gitdir: ")).starts_with(other));
    let is_inside = folder.starts_with(other) || folder.canonicalize().is_ok_and(|real| real.starts_with(other));
    // Another system's path is a relative one here, and would lead into the current folder.
    folder.is_absolute() && (is_inside || is_linked())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn subfolders_and_worktrees_belong_to_their_repository() {
        let top = tempfile::tempdir().unwrap();
        let at = |path: &str| top.path().join(path);
        ["shop/.git", "shop/api", "fix-cart"].iter().for_each(|folder| std::fs::create_dir_all(at(folder)).unwrap());
        std::fs::write(at("fix-cart/.git"), format!("gitdir: {}/.git/worktrees/fix-cart\n", at("shop").display()))
            .unwrap();
        for folder in [at("shop/api"), at("fix-cart")] {
            assert_eq!(name(folder.to_str().unwrap()).as_deref(), Some("shop"));
            assert!(is_within(&folder, &at("shop")) && !is_within(&folder, &at("sho")));
        }
        for folder in [r"C:\src\shop\", "/gone/shop/.claude/worktrees/calm-otter/api"] {
            assert_eq!(name(folder).as_deref(), Some("shop"));
        }
    }
}
