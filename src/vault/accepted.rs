//! Holds back the settings that reach outside the vault, from when git brings them until someone here accepts them.
//!
//! What is accepted is recorded in git's own folder, the one place in a vault to which no commit can bring a file.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use anyhow::{Context, Result};

use super::{Vault, layout, named::Repository, origin::History, sender};
use crate::{
    atomic,
    config::{self, Config, Reach, Unaccepted, named_paths},
};

/// The record of what is accepted in one copy of a vault.
struct Record {
    repository: Repository,
    path: PathBuf,
    /// One that is damaged accepts nothing.
    accepted: Reach,
    exists: bool,
}

/// What was found of a file's settings under a record.
struct Verdict {
    written: Reach,
    recorded: Reach,
    unaccepted: Vec<Unaccepted>,
}

impl Vault {
    /// The settings as the file has them, less what is not accepted. What was typed here is accepted now.
    pub(super) fn in_force(&self, config: Config) -> Config {
        // A command asks several times, and looking through the history takes several runs of git.
        static LAST: Mutex<Option<Verdict>> = Mutex::new(None);
        let Some(mut record) = Record::load(self) else { return config };
        let written = record.reach_of(&config);
        if written == record.accepted {
            _ = record.save(written);
            return config;
        }
        let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
        let unaccepted = match last.as_ref().filter(|last| last.written == written && last.recorded == record.accepted)
        {
            Some(known) => known.unaccepted.clone(),
            None => match record.judge(self, &written) {
                Ok(unaccepted) => {
                    let recorded = record.accepted.clone();
                    last.insert(Verdict { written: written.clone(), recorded, unaccepted }).unaccepted.clone()
                }
                Err(_) => written.beyond(&record.accepted),
            },
        };
        config.holding_back(record.with_dependents(&written, unaccepted))
    }

    /// The same for settings that the file had earlier, of which only the record can tell.
    pub(super) fn in_force_of_old(&self, config: Config) -> Config {
        let Some(record) = Record::load(self) else { return config };
        let written = record.reach_of(&config);
        config.holding_back(record.with_dependents(&written, written.beyond(&record.accepted)))
    }

    /// Whether a template is outside the vault, by a link that is not accepted.
    pub fn holds_back(&self, template: &Path) -> bool {
        let Some(repository) = Repository::around(self).filter(|around| around.leads_outside(template)) else {
            return false;
        };
        let template = template.strip_prefix(&self.root).unwrap_or(template);
        !self.config().is_ok_and(|config| !repository.meets(template, &config.unaccepted))
    }

    /// What to tell the user while settings that this copy has a use for are held back.
    pub fn unaccepted_notice(&self) -> Option<String> {
        let mut settings = self.config().ok()?.unaccepted;
        settings.retain(|setting| !setting.is_for_sender() || sender::refuse_if_elsewhere(self).is_ok());
        let state = |setting: &Unaccepted| {
            let stays = setting.accepted.is_some() && setting.file().is_none();
            format!("`{}` {}", setting.name, if stays { "stays as it was" } else { "is not used" })
        };
        let states: Vec<String> = settings.iter().map(state).collect();
        (!states.is_empty()).then(|| {
            format!(
                "settings that came through git are not accepted on this machine, so {}; see and accept them with \
                 `daybook accept`",
                states.join(", ")
            )
        })
    }

    /// Accepts these values, and no others that the file has been given since they were shown.
    pub fn accept(&self, settings: &[Unaccepted]) -> Result<()> {
        let mut record = Record::load(self).with_context(|| format!("{} is not in git", config::FILE))?;
        let mut accepted = record.accepted.clone();
        accepted.0.extend(settings.iter().map(|setting| (setting.name.clone(), setting.new.clone())));
        record.save(accepted)
    }
}

impl Record {
    /// `None` for a vault outside any repository.
    fn load(vault: &Vault) -> Option<Record> {
        let repository = Repository::around(vault)?;
        let within = repository.vault.strip_prefix(&repository.top).ok()?;
        let path = layout::accepted(&git_folder(&repository.top), within);
        let accepted = fs::read(&path).ok().and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default();
        Some(Record { repository, accepted, exists: path.exists(), path })
    }

    fn reach_of(&self, config: &Config) -> Reach {
        self.repository.with_files(config.reach(&self.repository.vault), &self.accepted)
    }

    /// Records what was typed here, and returns the rest of what is new.
    fn judge(&mut self, vault: &Vault, written: &Reach) -> Result<Vec<Unaccepted>> {
        let mut of_settings = History::of_settings(vault)?;
        let of_file = |path: &str| History::of_file(&self.repository.top, path);
        let mut accepted = self.accepted.clone();
        if !self.exists {
            accepted = of_settings.first().map(History::last_used).unwrap_or_default();
            for path in written.files() {
                accepted.0.extend(of_file(path)?.into_iter().flat_map(|history| history.last_used().0));
            }
        }

        let (mut in_force, mut unaccepted) = (written.clone(), Vec::new());
        for setting in written.beyond(&accepted) {
            let was_typed_here = match setting.file() {
                Some(path) => of_file(path)?.is_none_or(|mut history| history.was_typed_here(&setting)),
                None => of_settings.iter_mut().all(|history| history.was_typed_here(&setting)),
            };
            if !was_typed_here {
                in_force.0.remove(&setting.name);
                in_force.0.extend(setting.accepted.clone().map(|fields| (setting.name.clone(), fields)));
                unaccepted.push(setting);
            }
        }
        // A command that may only read comes to the same verdict without the record.
        _ = self.save(in_force);
        Ok(unaccepted)
    }

    /// A setting that names an unaccepted file is not used either, since the file's accepted version is gone.
    fn with_dependents(&self, written: &Reach, mut unaccepted: Vec<Unaccepted>) -> Vec<Unaccepted> {
        for (name, new) in &written.0 {
            let held = unaccepted.iter().find(|setting| setting.name == *name);
            let in_force = held.map_or(Some(new), |setting| setting.accepted.as_ref());
            if in_force.into_iter().flat_map(named_paths).any(|path| self.repository.meets(path.as_ref(), &unaccepted))
            {
                unaccepted.retain(|setting| setting.name != *name);
                unaccepted.push(Unaccepted { name: name.clone(), accepted: None, new: new.clone() });
            }
        }
        unaccepted
    }

    fn save(&mut self, accepted: Reach) -> Result<()> {
        if !self.exists || self.accepted != accepted {
            let scratch = self.path.with_extension(std::process::id().to_string());
            atomic::replace(&self.path, &serde_json::to_vec_pretty(&accepted)?, &scratch)?;
            self.accepted = accepted;
        }
        Ok(())
    }
}

/// In a submodule or a second work tree, `.git` is a file that names the folder.
fn git_folder(top: &Path) -> PathBuf {
    let pointer = fs::read_to_string(top.join(".git")).unwrap_or_default();
    top.join(pointer.strip_prefix("gitdir:").map_or(".git", str::trim))
}
