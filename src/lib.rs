//! daybook reads a studio's work chats and keeps the producer's records as Markdown in git.
//!
//! Its interface is the `daybook` command, so [`main`] is all that the library offers.

mod action;
mod agent;
mod atomic;
mod child;
mod cli;
mod clock;
mod config;
mod deliver;
mod encoder;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod git;
mod http;
mod import;
mod journal;
mod language;
mod ledger;
mod markdown;
mod mcp;
mod model;
mod pass;
mod reader;
mod report;
mod schedule;
mod search;
mod source;
mod text;
mod vault;
mod web;
mod yaml;

pub use cli::main;
#[cfg(feature = "training")]
pub use reader::replay;
