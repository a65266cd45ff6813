//! The verbs that every way in shares. They print nothing.

pub mod check;
pub mod correct;
pub mod demo;
pub mod doctor;
pub mod forget;
pub mod import;
pub mod incident;
mod names;
mod opened;
pub mod poll;

pub use names::{find_id, find_item, find_project};
pub use opened::{MessageJson, Opened};
