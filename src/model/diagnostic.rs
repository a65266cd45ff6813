use std::fmt::Display;

use serde::Serialize;

/// Something wrong in one of the vault's files.
#[derive(Clone, Debug, Serialize, thiserror::Error)]
#[error("{path}:{line}: {cause}{}{hint}", if hint.is_empty() { "" } else { "; " })]
pub struct Diagnostic {
    /// From the vault's root, until it is shown.
    pub path: String,
    pub line: usize,
    pub cause: String,
    #[serde(rename = "mend")]
    pub hint: String,
}

impl Diagnostic {
    pub fn new(path: &str, line: usize, cause: &str, hint: &str) -> Diagnostic {
        Diagnostic { path: path.to_owned(), line, cause: cause.to_owned(), hint: hint.to_owned() }
    }

    /// From an error's message, which has its mend after a semicolon.
    pub fn of(path: &str, line: usize, error: impl Display) -> Diagnostic {
        let message = format!("{error:#}");
        let (cause, hint) = message.split_once("; ").unwrap_or((&message, ""));
        Diagnostic::new(path, line, cause, hint)
    }

    /// With its path as the user would type it.
    pub fn shown_as(&self, path: impl Display) -> Diagnostic {
        Diagnostic { path: path.to_string(), ..self.clone() }
    }
}
