//! Nothing is lost and nothing leaks, under default settings.

mod access;
mod agents;
mod clients;
mod forgetting;
mod formatters;
mod history;
mod secrets;
mod unattended;
