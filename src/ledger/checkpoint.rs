//! The ledger of a little while ago. A pass replays the journals several times, and the site on every page, so the
//! process keeps one to go on from. It is used only if all that it was made from is the same, so it changes no result.

use std::{
    collections::VecDeque,
    sync::{Arc, LazyLock, Mutex},
};

use super::{EntryRef, Ledger};
use crate::{
    config::Config,
    model::{Correction, Time},
};

static LATEST: Mutex<Option<Arc<Checkpoint>>> = Mutex::new(None);

pub(super) struct Checkpoint {
    pub moment: Time,
    pub corrections: Vec<Correction>,
    settings: String,
    ledger: Ledger<'static>,
}

impl Checkpoint {
    /// The ledger has had all entries, and these corrections, up to the moment.
    pub fn keep(ledger: &Ledger, corrections: Vec<Correction>, moment: Time) {
        static NO_SETTINGS: LazyLock<Config> = LazyLock::new(Config::default);
        let settings = format!("{:?}", ledger.config);
        let ledger = Ledger { config: &NO_SETTINGS, ..ledger.clone() };
        if let Ok(mut latest) = LATEST.lock() {
            *latest = Some(Arc::new(Checkpoint { moment, corrections, settings, ledger }));
        }
    }

    /// The one that was kept, if a replay of these would pass through it.
    pub fn of(config: &Config, entries: &VecDeque<EntryRef>, corrections: &VecDeque<Correction>) -> Option<Arc<Self>> {
        let kept = LATEST.lock().ok()?.clone()?;
        let earlier = entries.iter().take_while(|entry| entry.at <= kept.moment);
        let is_same = earlier.clone().count() == kept.ledger.entries.len()
            && earlier.zip(&kept.ledger.entries).all(|(ours, its)| Arc::ptr_eq(ours, its) || ours == its)
            && corrections.iter().take_while(|one| one.at <= kept.moment).eq(&kept.corrections)
            && format!("{config:?}") == kept.settings;
        is_same.then_some(kept)
    }

    pub fn ledger<'c>(&self, config: &'c Config) -> Ledger<'c> {
        Ledger { config, ..self.ledger.clone() }
    }
}
