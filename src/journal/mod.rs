//! The record: the grammar of an entry, one day's journal, all the journals together, and the names that they use.

mod audiences;
mod day;
mod directory;
mod files;
mod journals;
pub mod line;
mod snapshot;
mod studio;

pub use day::*;
pub use directory::Directory;
pub use files::{File, Files};
pub use journals::{Journals, Targets};
pub use snapshot::Snapshot;
pub use studio::Studio;
