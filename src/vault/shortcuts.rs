//! `.daybook/shortcuts`: work that need not be done again. Each result is filed under a [`Mark`] of all that it was
//! made from, so it is either right or not found. No failure here is an error.

use std::{
    collections::BTreeSet,
    fs,
    hash::{BuildHasher, Hash},
    io::Write,
    sync::LazyLock,
};

use anyhow::Result;
use foldhash::quality::FixedState;

use super::{Private, Vault};
use crate::ledger::pack::{Pack, Packer, Unpacker, pack};

/// Stands for a value, and for the build of daybook that looked at it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mark(u64);

pack!(Mark, |mark, out| mark.0.pack(out), |from| from.take().map(Mark));

impl Mark {
    pub fn of(value: impl Hash) -> Mark {
        static BUILD: LazyLock<u64> = LazyLock::new(|| {
            let program = std::env::current_exe().and_then(fs::metadata).ok();
            let build = program.map(|about| (about.len(), about.modified().ok()));
            FixedState::default().hash_one((env!("CARGO_PKG_VERSION"), build))
        });
        Mark(FixedState::with_seed(*BUILD).hash_one(value))
    }
}

/// What [`save`] wrote, if it is whole and this build wrote it.
pub fn load(vault: &Vault, name: &str) -> Option<Vec<u8>> {
    let mut bytes = fs::read(vault.private(Private::Shortcuts).join(name)).ok()?;
    let (content, seal) = bytes.split_last_chunk()?;
    let length = (Mark::of(content).0.to_le_bytes() == *seal).then_some(content.len())?;
    bytes.truncate(length);
    Some(bytes)
}

pub fn save(vault: &Vault, name: &str, content: &[u8]) {
    let attempt = || -> Result<()> {
        let folder = vault.private(Private::Shortcuts);
        vault.make_private()?;
        fs::create_dir_all(&folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&folder)?;
        file.write_all(content)?;
        file.write_all(&Mark::of(content).0.to_le_bytes())?;
        Ok(file.persist(folder.join(name)).map(drop)?)
    };
    _ = attempt();
}

/// The marks of the things that passed some slow check.
pub struct Passed {
    name: &'static str,
    marks: BTreeSet<Mark>,
}

impl Passed {
    pub fn load(vault: &Vault, name: &'static str) -> Passed {
        let marks = load(vault, name).and_then(|bytes| Unpacker { bytes: &bytes, entries: &[] }.take());
        Passed { name, marks: marks.unwrap_or_default() }
    }

    pub fn has(&self, mark: Mark) -> bool {
        self.marks.contains(&mark)
    }

    pub fn replace(self, vault: &Vault, marks: BTreeSet<Mark>) {
        if marks != self.marks {
            let mut out = Packer::new(&[]);
            marks.pack(&mut out);
            save(vault, self.name, &out.bytes);
        }
    }
}
