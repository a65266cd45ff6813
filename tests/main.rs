//! Every test here runs the real binary on a vault of its own.

mod alerts;
mod daemon;
mod digests;
mod edits;
mod exports;
mod faults;
mod import;
mod interleaving;
mod live;
mod llm;
mod outputs;
mod passes;
mod problems;
mod record;
mod review;
mod schedules;
mod search;
mod slack;
mod story;
mod support;
mod tags;
mod trackers;
mod updates;
mod web;
