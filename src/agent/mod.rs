//! The coding agents' memory: their notes, the orientation files, their transcripts and the reviews of them.

pub mod brief;
mod edit;
pub mod inbox;
pub mod init;
pub mod link;
mod memory;
pub mod mirror;
mod note;
pub mod orientation;
mod remember;
mod retire;
pub mod retro;
mod revision;
pub mod setup;
pub mod sleep;
mod steps;
pub mod transcript;

pub use memory::Memory;
pub use note::{Note, NoteType, Notes, PINNED};
pub use remember::{Draft, remember};
pub use retire::{Mark, pin, prunable, prune, set_status};

const MASKED: &str = "something that looks like a secret was masked; say where it is kept instead";
