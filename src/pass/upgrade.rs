//! Raises a vault of an earlier format to this one, in the first pass that is made in it.

use anyhow::Result;

use super::Pass;
use crate::{
    config::{self, FORMAT},
    reader::upgrade,
    text::{self, pattern},
};

impl Pass<'_> {
    pub(super) fn upgrade(&mut self) -> Result<()> {
        if upgrade::is_due(&self.files) {
            self.changes.days.extend(upgrade::entries(&mut self.journals, &self.files, &self.studio));
            self.changes.has_edits = true;
        }
        // An earlier daybook goes by this number, and must not write to journals that it cannot read.
        pattern!(NUMBER, r#"(?m)((?:^|[{,]\s*)"?format"?\s*:\s*)1\b"#);
        if self.studio.config.format < FORMAT {
            let settings = text::read(&self.context.vault.path(config::FILE))?;
            self.put_beside(config::FILE, NUMBER.replace(&settings, format!("${{1}}{FORMAT}")).into_owned());
        }
        Ok(())
    }
}
