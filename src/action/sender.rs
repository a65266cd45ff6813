//! Makes this copy of a vault the one that polls and sends.

use anyhow::{Context, Result};

use super::letter::Writer;
use crate::{
    config::{self, Config},
    deliver::outbox::{Outbox, Topic},
    pass::{self, Outcome, Pass, RunContext, Scope},
    vault::{
        layout::SENDER,
        sender::{self, Sender},
    },
};

/// The first copy to ask gets it, and any other is refused. Returns this copy's token.
pub fn claim(context: RunContext) -> Result<String> {
    let vault = context.vault;
    if Sender::of(vault)?.is_none() {
        // The pass pulls first, and may find that another copy was quicker.
        pass::run(context, Scope::Change, "Poll and send from this copy", |pass| match Sender::of(vault)? {
            Some(_) => Ok(()),
            None => name_this_copy(pass),
        })?;
    }
    sender::refuse_if_elsewhere(vault)?;
    Ok(Sender::of(vault)?.with_context(|| format!("{} was removed as it was written; run again", SENDER))?.copy)
}

/// The other copy is taken to have told every output all that is known by now. The value is whether anything changed.
pub fn take_over(context: RunContext) -> Result<Outcome<bool>> {
    let RunContext { vault, now, .. } = context;
    let outcome = pass::run(context, Scope::Change, "Take over polling and sending", |pass| {
        let is_here = Sender::of(vault).ok().flatten().is_some_and(|sender| sender.is_here(vault));
        if is_here { Ok(false) } else { name_this_copy(pass).map(|()| true) }
    })?;
    if outcome.value {
        let (mut writer, mut outbox) = (Writer::open(vault, now)?, Outbox::hold(vault)?);
        // The other copy had nothing to say about what this one has yet to accept.
        writer.opened.studio.config.unaccepted.clear();
        outbox.queues.clear();
        // Also those that are not accepted yet, which would else be told it all again.
        let outputs = if vault.exists() { Config::load(&vault.path(config::FILE))?.outputs } else { Vec::new() };
        for output in outputs.iter().filter(|output| !output.is_for_client()) {
            outbox.queue(&output.name).told.insert(Topic::Digest.name(), writer.digest(Some(output), None)?.told);
        }
        outbox.save()?;
        vault.unaccepted_notice().inspect(|notice| context.reporter.warn(notice));
    }
    Ok(outcome)
}

fn name_this_copy(pass: &mut Pass) -> Result<()> {
    pass.put_beside(SENDER, sender::naming_this_copy(pass.context().vault, pass.now())?);
    Ok(())
}
