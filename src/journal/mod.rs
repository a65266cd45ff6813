//! The record: the grammar of an entry, one day's journal, the book of them all, and the names that they use.

mod audiences;
mod book;
mod day;
mod directory;
mod files;
pub mod line;
mod snapshot;
mod studio;

pub use book::{Book, Targets};
pub use day::*;
pub use directory::Directory;
pub use files::{File, Files};
pub use snapshot::Snapshot;
pub use studio::Studio;
