use std::fmt;

use serde::Serialize;

/// Something wrong in one of the vault's files.
#[derive(Clone, Debug, Serialize)]
pub struct Fault {
    /// From the vault's root.
    pub path: String,
    pub line: usize,
    pub cause: String,
    pub mend: String,
}

impl Fault {
    pub fn new(path: &str, line: usize, cause: &str, mend: &str) -> Fault {
        Fault { path: path.to_owned(), line, cause: cause.to_owned(), mend: mend.to_owned() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}: {}; {}", self.path, self.line, self.cause, self.mend)
    }
}
