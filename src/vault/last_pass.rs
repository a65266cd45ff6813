//! When the vault's latest pass was made.

use super::{Git, git::TRAILER};
use crate::model::Time;

impl Git {
    /// By the clock that the pass was given, which need not be the machine's.
    pub fn last_pass_at(&self) -> Option<Time> {
        let grep = format!("--grep=^{TRAILER}");
        let times = self.run(&["log", "--no-show-signature", "--format=%aI", &grep, "--", "."]).ok()?;
        times.lines().filter_map(|time| time.parse().ok()).max()
    }
}
