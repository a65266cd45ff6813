//! Markdown as daybook reads and writes it: documents, tables and escaping, and the merge with what people typed.

mod document;
mod edits;
mod entry;
mod front;
mod gist;
mod inline;
mod merge;
pub mod paragraphs;
mod reflow;
pub mod table;
mod versions;

pub use document::{Document, Line};
pub use edits::{Cells, Edits, RowEdit};
pub use entry::{own_id, parse_source, split_entry};
pub use front::Front;
pub use gist::{are_same_words, gist};
pub use inline::*;
