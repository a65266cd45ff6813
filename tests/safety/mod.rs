//! Nothing is lost and nothing leaks, under default settings.

mod access;
mod agents;
mod clients;
mod forgetting;
pub mod formatters;
pub mod history;
mod secrets;
mod unattended;
