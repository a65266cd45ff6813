//! Lays out the assessment as documents. It decides nothing, and its words are the language's.

pub mod alert;
pub mod billing;
mod brief;
pub mod calendar;
pub mod digest;
pub mod freshness;
pub mod handoff;
pub mod html;
pub mod journal;
mod lists;
pub mod overview;
mod page;
pub mod review;
mod screen;
pub mod sheets;
pub mod templates;
pub mod tracker;
pub mod update;
pub mod week;

pub use brief::Brief;
pub use page::Page;
pub use templates::Templates;
