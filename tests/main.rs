//! Every test here runs the real binary on a vault of its own.

mod edits;
mod exports;
mod faults;
mod import;
mod interleaving;
mod live;
mod llm;
mod passes;
mod problems;
mod record;
mod review;
mod slack;
mod support;
mod tags;
mod trackers;
