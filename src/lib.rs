mod clock;
mod config;
mod ledger;
mod model;
mod reader;
mod source;
mod text;
mod vault;
