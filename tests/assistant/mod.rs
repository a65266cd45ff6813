//! `setup`, `ask`, and the prose that a language model writes.
