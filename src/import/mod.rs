//! Takes messages from exports and live sources into the archive, and guesses a studio's settings from them.

mod intake;
mod mail;
mod matching;
pub mod setup;
mod topics;

pub use intake::{CLOCKS_DIFFER, Choices, Importer, Intake};
