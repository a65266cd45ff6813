//! `.daybook/shortcuts`: work that need not be done again. Each result is filed under a [`Mark`] of all that it was
//! made from, so it is either right or not found. No failure here is an error.

use std::{
    fs,
    hash::{BuildHasher, Hash},
    io::Write,
    sync::LazyLock,
};

use anyhow::Result;
use foldhash::{HashMap, quality::FixedState};
use rayon::prelude::*;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Private, Vault};

/// So many files are quicker to look at again than their shortcut is to write.
pub const FEW_FILES: usize = 25;

/// Stands for a value, and for the build of daybook that looked at it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Mark(u64);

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

/// One file of results, opened for the inputs with these marks.
pub struct Shortcut<'a> {
    vault: &'a Vault,
    name: &'a str,
    marks: Vec<Mark>,
    missing: usize,
}

impl<'a> Shortcut<'a> {
    /// Also returns the result for each mark, where the file has one.
    pub fn open<T: DeserializeOwned + Send>(
        vault: &'a Vault,
        name: &'a str,
        marks: Vec<Mark>,
    ) -> (Self, Vec<Option<T>>) {
        let file = fs::read(vault.private(Private::Shortcuts).join(name)).unwrap_or_default();
        let rows: Vec<Row> = postcard::from_bytes(&file).unwrap_or_default();
        let rows: HashMap<Mark, Row> = rows.into_iter().map(|row| (row.input, row)).collect();
        let found: Vec<Option<T>> = marks.par_iter().map(|mark| rows.get(mark)?.result()).collect();
        let missing = found.iter().filter(|result| result.is_none()).count();
        (Shortcut { vault, name, marks, missing }, found)
    }

    /// Replaces the file with the result for each mark, if it lacked more than `spare` of them.
    pub fn refresh<T: Serialize + Sync>(self, results: &[T], spare: usize) {
        if self.missing > spare {
            _ = self.save(results);
        }
    }

    fn save<T: Serialize + Sync>(&self, results: &[T]) -> Result<()> {
        let encoded: Vec<Vec<u8>> = results.par_iter().map(postcard::to_allocvec).collect::<Result<_, _>>()?;
        let rows = self.marks.iter().zip(&encoded);
        let rows: Vec<Row> =
            rows.map(|(&input, bytes)| Row { input, checksum: Mark::of((input, bytes)), bytes }).collect();
        let folder = self.vault.private(Private::Shortcuts);
        self.vault.make_private()?;
        fs::create_dir_all(&folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&folder)?;
        file.write_all(&postcard::to_allocvec(&rows)?)?;
        file.persist(folder.join(self.name))?;
        Ok(())
    }
}

/// One stored result.
#[derive(Serialize, Deserialize)]
struct Row<'a> {
    input: Mark,
    checksum: Mark,
    bytes: &'a [u8],
}

impl Row<'_> {
    fn result<T: DeserializeOwned>(&self) -> Option<T> {
        let is_whole = Mark::of((self.input, self.bytes)) == self.checksum;
        if is_whole { postcard::from_bytes(self.bytes).ok() } else { None }
    }
}
