//! Makes this copy of a vault the one that polls and sends.

use anyhow::{Context, Result};

use super::letter::Writer;
use crate::{
    config::{self, Config},
    deliver::outbox::{Outbox, Topic},
    pass::{self, Outcome, Pass, Scope, Setting},
    vault::{
        layout::SENDER,
        sender::{self, Sender},
    },
};

/// The first copy to ask gets it, and any other is refused. Returns this copy's token.
pub fn claim(setting: Setting) -> Result<String> {
    let vault = setting.vault;
    if Sender::of(vault)?.is_none() {
        // The pass pulls first, and may find that another copy was quicker.
        pass::run(setting, Scope::Change, "Poll and send from this copy", |pass| match Sender::of(vault)? {
            Some(_) => Ok(()),
            None => name_this_copy(pass),
        })?;
    }
    sender::refuse_if_elsewhere(vault)?;
    Ok(Sender::of(vault)?.with_context(|| format!("{} was removed as it was written; run again", SENDER))?.copy)
}

/// The other copy is taken to have told every output all that is known by now. The value is whether anything changed.
pub fn take_over(setting: Setting) -> Result<Outcome<bool>> {
    let Setting { vault, now, .. } = setting;
    let outcome = pass::run(setting, Scope::Change, "Take over polling and sending", |pass| {
        let is_here = Sender::of(vault).ok().flatten().is_some_and(|sender| sender.is_here(vault));
        if is_here { Ok(false) } else { name_this_copy(pass).map(|()| true) }
    })?;
    if outcome.value {
        let (mut writer, mut outbox) = (Writer::open(vault, now)?, Outbox::hold(vault)?);
        // The other copy had nothing to say about what this one has yet to accept.
        writer.opened.studio.config.unaccepted.clear();
        outbox.trays.clear();
        // Also those that are not accepted yet, which would else be told it all again.
        let outputs = if vault.exists() { Config::load(&vault.path(config::FILE))?.outputs } else { Vec::new() };
        for output in outputs.iter().filter(|output| !output.is_for_client()) {
            outbox.tray(&output.name).told.insert(Topic::Digest.name(), writer.digest(Some(output), None)?.told);
        }
        outbox.save()?;
        vault.unaccepted_notice().inspect(|notice| setting.voice.warn(notice));
    }
    Ok(outcome)
}

fn name_this_copy(pass: &mut Pass) -> Result<()> {
    pass.put_beside(SENDER, sender::naming_this_copy(pass.setting().vault, pass.now())?);
    Ok(())
}
