//! Which copy of a vault polls and sends. `sender.yaml`, in git, names a token that only that copy's `.daybook` holds.

use std::hash::{BuildHasher, RandomState};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::{Private, Vault, layout::SENDER};
use crate::{atomic, model::Time, text};

const HEADING: &str = "# The copy of this vault that polls and sends. Change it with `daybook schedule take-over`.\n";

/// What `sender.yaml` holds.
#[derive(Serialize, Deserialize)]
pub struct Sender {
    pub copy: String,
    /// Only for people to know it by.
    host: String,
    since: Time,
}

impl Sender {
    /// `None` until some copy has sent or run a schedule.
    pub fn of(vault: &Vault) -> Result<Option<Sender>> {
        let path = vault.path(SENDER);
        let parsed = path.exists().then(|| Ok::<Sender, anyhow::Error>(crate::yaml::from_str(&text::read(&path)?)?));
        let hint =
            || format!("{} is damaged; run `daybook schedule take-over` on the copy that is to send", path.display());
        parsed.transpose().with_context(hint)
    }

    pub fn is_here(&self, vault: &Vault) -> bool {
        text::read(&vault.private(Private::Copy)).is_ok_and(|token| token == self.copy)
    }
}

/// Fails if another copy polls and sends.
pub fn refuse_if_elsewhere(vault: &Vault) -> Result<()> {
    match Sender::of(vault)? {
        Some(sender) if !sender.is_here(vault) => bail!(
            "another copy of this vault polls and sends (on {}, since {}); to move that here, run `daybook schedule take-over`",
            sender.host,
            sender.since.date_naive()
        ),
        _ => Ok(()),
    }
}

/// The text of a `sender.yaml` that names this copy. The caller holds the vault's lock.
pub fn naming_this_copy(vault: &Vault, since: Time) -> Result<String> {
    let path = vault.private(Private::Copy);
    if !path.exists() {
        let token = format!("{:016x}", RandomState::new().hash_one(since));
        atomic::replace(&path, token.as_bytes(), &vault.private(Private::Scratch))?;
    }
    let host = hostname::get().map_or("an unnamed machine".to_owned(), |host| host.display().to_string());
    let sender = Sender { copy: text::read(&path)?, host, since };
    Ok(HEADING.to_owned() + &serde_yaml::to_string(&sender)?)
}
