//! Mail. One message gives the same chat and ID from an mbox, an .eml file and IMAP, since both come from its headers.

mod body;
mod letter;
mod mailbox;
mod parties;
mod quoting;

pub use letter::parse;
pub use mailbox::{Letters, Mbox, deliver, is_letter, is_mbox};
