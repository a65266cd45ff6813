//! Takes messages from exports and live sources into the archive, and guesses a studio's settings from them.

mod intake;
mod matching;
pub mod setup;

pub use intake::{CLOCKS_DIFFER, Choices, Importer, Intake};
