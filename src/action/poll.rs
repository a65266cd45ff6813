//! A pass between passes, so that a service that forgets is read in time.

use anyhow::Result;

use crate::{
    model::Outage,
    pass::{self, Outcome, Scope, Setting},
};

/// Reads the live sources, and draws and commits only if there is something new: a message, a hand edit, or a source
/// going down or coming back. The value says what is not being read; only what is new in it is also warned of.
pub fn poll(setting: Setting) -> Result<Outcome<Vec<String>>> {
    setting.vault.config()?;
    pass::run(setting, Scope::Poll, "Update", |pass| {
        let outages = pass.studio.directory().outages.iter();
        Ok(outages.filter(|outage| outage.until.is_none()).map(Outage::trouble).collect())
    })
}
