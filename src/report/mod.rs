//! The ledger as text. Sentences, rows and entry lines are finished here; templates only lay them out.

pub mod alert;
mod brief;
pub mod calendar;
mod deadlines;
pub mod digest;
pub mod freshness;
pub mod handoff;
pub mod html;
pub mod journal;
pub mod overview;
mod page;
mod problems;
pub mod review;
mod screen;
pub mod sheets;
mod status;
mod tasks;
pub mod templates;
pub mod tracker;
pub mod update;
mod waits;
pub mod week;

pub use brief::Brief;
pub use page::{Page, plainly_quoted};
pub use problems::Outlook;
pub use templates::Templates;
