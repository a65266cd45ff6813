//! Outlook's .msg files. Each is turned into the mail that it once was, and read as any other.

mod item;
mod mime;
mod rtf;

use anyhow::{Context, Result};

use super::{
    Export, Files, Sink,
    find::{Candidate, Found},
    mail,
};
use item::{Compound, Item};

const LARGEST: u64 = 64 << 20;
const CLASS: u16 = 0x001a;
/// Outlook saves these in the same format, but nobody sent them.
const NOT_MAIL: [&str; 6] = ["appointment", "contact", "distlist", "stickynote", "task", "activity"];
const DAMAGED: &str = "it is a damaged Outlook file; save the mail again";

pub struct Outlook {
    pub files: Files,
    pub names: Vec<String>,
}

pub fn tell(file: &Candidate) -> Option<Found> {
    let is_compound = file.start.starts_with(b"\xd0\xcf\x11\xe0");
    let is_named = file.own_name().ends_with(".msg");
    if !is_compound {
        return (is_named && file.start.is_empty()).then(|| Found::Refused(DAMAGED.to_owned()));
    }
    // Old Word and Excel files start the same.
    let cause = match open(file.files, file.name).and_then(|file| class(&Item::top(&file)).context(DAMAGED)) {
        Ok(class) if NOT_MAIL.iter().any(|kind| class.split('.').nth(1) == Some(kind)) => {
            "it is an Outlook appointment, contact, task or note, and no mail"
        }
        Ok(_) => {
            let join = |files, names| Box::new(Outlook { files, names }) as Box<dyn Export>;
            return Some(Found::Member { set: "outlook".to_owned(), join });
        }
        Err(cause) if is_named => return Some(Found::refused(cause)),
        Err(_) => "it is an Office file, and no mail",
    };
    file.is_alone().then(|| Found::Refused(cause.to_owned()))
}

impl Export for Outlook {
    fn read(&self, sink: &mut dyn Sink) -> Result<()> {
        for name in &self.names {
            match open(&self.files, name).and_then(|file| mime::mail(&Item::top(&file))) {
                Ok(raw) => mail::deliver(&raw, None, || self.files.shown(name), sink)?,
                Err(cause) => sink.unread_file(self.files.shown(name), cause.to_string()),
            }
        }
        Ok(())
    }
}

fn open(files: &Files, name: &str) -> Result<Compound> {
    Compound::open(files.bytes(name, LARGEST)?).context(DAMAGED)
}

/// Such as `ipm.note`.
fn class(item: &Item) -> Option<String> {
    item.text(CLASS).map(|class| class.to_lowercase())
}
