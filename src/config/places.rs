//! Finds a person or a project by its id without a search.

use std::fmt;

use super::Named;

/// Where each id was in one of the settings' lists when the file was read. It only spares a search.
#[derive(Clone, Default)]
pub(super) struct Places(foldhash::HashMap<String, usize>);

impl Places {
    pub fn of(list: &[impl Named]) -> Places {
        Places(list.iter().map(|one| one.id().to_owned()).zip(0..).collect())
    }

    pub fn find<'a, T: Named>(&self, list: &'a [T], id: &str) -> Option<&'a T> {
        let is_it = |one: &&T| one.id() == id;
        self.0.get(id).and_then(|&place| list.get(place)).filter(is_it).or_else(|| list.iter().find(is_it))
    }
}

/// The same settings always print the same, which a hash map would not.
impl fmt::Debug for Places {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Places")
    }
}
