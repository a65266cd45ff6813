//! Mail. One message gives the same chat and ID from an mbox, an .eml file and IMAP, since both come from its headers.

mod additions;
mod body;
mod heading;
mod letter;
mod mailbox;
mod parties;
mod quoting;
mod signature;

pub use additions::with_additions;
pub use letter::{parse, plain_words};
pub use mailbox::{Letters, Mbox, deliver, is_letter, is_mbox};
