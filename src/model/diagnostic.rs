use std::fmt::Display;

use serde::Serialize;

/// Something wrong in one of the vault's files.
#[derive(Clone, Debug, Serialize, thiserror::Error)]
#[error("{path}:{line}: {cause}{}{mend}", if mend.is_empty() { "" } else { "; " })]
pub struct Diagnostic {
    /// From the vault's root, until it is shown.
    pub path: String,
    pub line: usize,
    pub cause: String,
    pub mend: String,
}

impl Diagnostic {
    pub fn new(path: &str, line: usize, cause: &str, mend: &str) -> Diagnostic {
        Diagnostic { path: path.to_owned(), line, cause: cause.to_owned(), mend: mend.to_owned() }
    }

    /// From an error's message, which has its mend after a semicolon.
    pub fn of(path: &str, line: usize, error: impl Display) -> Diagnostic {
        let message = format!("{error:#}");
        let (cause, mend) = message.split_once("; ").unwrap_or((&message, ""));
        Diagnostic::new(path, line, cause, mend)
    }

    /// With its path as the user would type it.
    pub fn shown_as(&self, path: impl Display) -> Diagnostic {
        Diagnostic { path: path.to_string(), ..self.clone() }
    }
}
