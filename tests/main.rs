//! Every test here runs the real binary on a vault of its own.

mod import;
mod support;
