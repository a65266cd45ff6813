//! The tokens that each day has used, in `.daybook/tokens.json`. It is no part of the cache, which may be cleared.

use std::{collections::BTreeMap, fs, path::PathBuf};

use anyhow::{Context, Result};

use crate::{
    atomic,
    model::Date,
    vault::{Private, Vault},
};

pub struct Budget {
    path: PathBuf,
    today: Date,
    cap: u64,
}

impl Budget {
    pub fn new(vault: &Vault, today: Date, cap: u64) -> Budget {
        Budget { path: vault.private(Private::Tokens), today, cap }
    }

    pub fn left(&self) -> Result<u64> {
        Ok(self.cap.saturating_sub(self.load()?.get(&self.today).copied().unwrap_or(0)))
    }

    /// Puts what something cost in the place of what was `counted` for it.
    pub fn amend(&self, counted: u64, cost: u64) -> Result<()> {
        let _lock = self.lock().context("the count of the language model's tokens cannot be saved")?;
        let mut days = self.load()?;
        let used = days.entry(self.today).or_default();
        *used = used.saturating_sub(counted).saturating_add(cost);
        atomic::replace(&self.path, &serde_json::to_vec_pretty(&days)?, &self.path.with_extension("new"))
            .context("the count of the language model's tokens cannot be saved")
    }

    /// A question may be asked with no pass under way, and so without the vault's lock.
    fn lock(&self) -> Result<fs::File> {
        self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let file = fs::File::create(self.path.with_extension("lock"))?;
        file.lock()?;
        Ok(file)
    }

    fn load(&self) -> Result<BTreeMap<Date, u64>> {
        let read = || -> Result<_> {
            let Some(bytes) = atomic::read(&self.path)? else { return Ok(BTreeMap::new()) };
            Ok(serde_json::from_slice(&bytes)?)
        };
        read().context("the count of the language model's tokens cannot be read; delete .daybook/tokens.json")
    }
}
