//! Exports in, and the vault made if need be.

use std::path::PathBuf;

use anyhow::Result;

use crate::{
    pass::{
        self, Choices, Intake, Outcome, Scope, Setting,
        setup::{self, SUGGESTIONS, Survey},
    },
    source::{self, Export},
};

pub struct Imported {
    pub intake: Intake,
    pub made_vault: bool,
    pub has_suggestions: bool,
}

/// Nothing is written unless every path is an export.
pub fn import(setting: Setting, paths: &[PathBuf], choices: Choices) -> Result<Outcome<Imported>> {
    let exports = paths.iter().map(|path| source::open(path)).collect::<Result<Vec<_>>>()?;
    let mut exports: Vec<_> = exports.into_iter().flatten().collect();
    exports.sort_by_key(|export| export.turn());
    let settled = setting.vault.exists().then(|| setting.vault.config()).transpose()?.and_then(|config| config.dates);
    exports.iter().try_for_each(|export| export.check(choices.dates.or(settled)))?;
    super::alert::hushed(setting, || take_in(setting, &exports, choices, None))
}

/// `settings` is for a vault that has none; without it they are guessed.
pub(super) fn take_in(
    setting: Setting,
    exports: &[Box<dyn Export>],
    choices: Choices,
    settings: Option<&str>,
) -> Result<Outcome<Imported>> {
    pass::run(setting, Scope::Import, "Import", |pass| {
        let made_vault = !setting.vault.exists();
        let intake = pass.take_in(exports, choices.clone())?;
        if made_vault {
            pass.start_with(&settings.map_or_else(|| setup::starter(&intake.survey), str::to_owned))?;
        }
        pass.read(false)?;
        let suggestions = setup::suggestions(&intake.survey, &pass.studio, &pass.book);
        let has_suggestions = suggestions.is_some();
        let cleared =
            setting.vault.path(SUGGESTIONS).exists().then(|| "# The last import had nothing to suggest.\n".to_owned());
        suggestions.or(cleared).into_iter().for_each(|text| pass.put_beside(SUGGESTIONS, text));
        Ok(Imported { intake, made_vault, has_suggestions })
    })
}

/// Makes an empty vault.
pub fn init(setting: Setting) -> Result<Outcome<()>> {
    pass::run(setting, Scope::Change, "Start the vault", |pass| pass.start_with(&setup::starter(&Survey::default())))
}
