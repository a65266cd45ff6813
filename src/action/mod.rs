//! The verbs that every way in shares. They print nothing.

pub mod alert;
pub mod ask;
pub mod chase;
pub mod check;
mod client_filter;
pub mod correct;
pub mod demo;
pub mod doctor;
pub mod export;
pub mod forget;
pub mod import;
pub mod incident;
pub mod letter;
mod names;
mod opened;
pub mod poll;
pub mod prose;
pub mod send;
pub mod sender;
pub mod settings;
pub mod setup;
pub mod update;
pub mod week;

pub use names::{find_chat, find_id, find_item, find_person, find_project};
pub use opened::{MessageJson, OpenedVault};
