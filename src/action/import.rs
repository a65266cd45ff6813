//! Exports in, and the vault made if need be.

use std::{path::PathBuf, rc::Rc};

use anyhow::Result;

use crate::{
    import::{
        Choices, Intake,
        setup::{self, Survey},
    },
    model::commonest,
    pass::{self, Outcome, RunContext, Scope},
    source::{self, Export},
    vault::layout::SUGGESTIONS,
};

type Exports = Rc<[Box<dyn Export>]>;

pub struct Imported {
    pub intake: Intake,
    pub made_vault: bool,
    pub has_suggestions: bool,
    /// The project with the most entries.
    pub busiest: Option<String>,
}

/// Nothing is written unless every path is an export.
pub fn import(context: RunContext, paths: &[PathBuf], choices: Choices) -> Result<Outcome<Imported>> {
    let open = || {
        let exports = paths.iter().map(|path| source::open(path)).collect::<Result<Vec<_>>>()?;
        let mut exports: Vec<_> = exports.into_iter().flatten().collect();
        exports.sort_by_key(|export| export.turn());
        Ok(Exports::from(exports))
    };
    let exports = open()?;
    let settled = context.vault.exists().then(|| context.vault.config()).transpose()?.and_then(|config| config.dates);
    exports.iter().try_for_each(|export| export.check(choices.dates.or(settled)))?;
    let has_pipe = paths.iter().any(|path| !path.is_file() && !path.is_dir());
    let mut first = Some(exports);
    let next = || {
        // A pipe can be read only once, so what it held is kept for a further attempt.
        let opened = if has_pipe { first.clone() } else { first.take() };
        opened.map_or_else(open, Ok)
    };
    super::alert::hushed(context, || take_in(context, next, choices, None))
}

/// `open` is called for each attempt, since a large export's list of files is too much to hold while it is read.
/// `settings` is for a vault that has none; without it they are guessed.
pub(super) fn take_in(
    context: RunContext,
    mut open: impl FnMut() -> Result<Exports>,
    choices: Choices,
    settings: Option<&str>,
) -> Result<Outcome<Imported>> {
    pass::run(context, Scope::Import, "Import", |pass| {
        let made_vault = !context.vault.exists();
        let intake = pass.take_in(&open()?, choices.clone())?;
        if made_vault {
            pass.start_with(&settings.map_or_else(|| setup::starter(&intake.survey), str::to_owned))?;
        }
        pass.read(false)?;
        let suggestions = setup::suggestions(&intake.survey, pass.studio(), pass.journals());
        let has_suggestions = suggestions.is_some();
        let cleared =
            context.vault.path(SUGGESTIONS).exists().then(|| "# The last import had nothing to suggest.\n".to_owned());
        suggestions.or(cleared).into_iter().for_each(|text| pass.put_beside(SUGGESTIONS, text));
        let busiest =
            commonest(pass.journals().entries.iter().filter_map(|entry| Some((entry.project.as_ref()?, 1)))).cloned();
        Ok(Imported { intake, made_vault, has_suggestions, busiest })
    })
}

/// Makes an empty vault.
pub fn init(context: RunContext) -> Result<Outcome<()>> {
    pass::run(context, Scope::Change, "Start the vault", |pass| pass.start_with(&setup::starter(&Survey::default())))
}
