//! Cuts a reply's history against the mail that it answers, whichever of the two comes first.

use anyhow::Result;

use crate::{model::Message, source::mail::with_additions, vault::archive::Archive};

/// How far up a conversation quoted words are looked for.
const ANCESTORS: usize = 20;

/// Adds to a mail's text the words in its quotation that its parent lacks. Does nothing while there is no parent.
pub fn cut(message: &mut Message, archive: &Archive) -> Result<()> {
    let Some(quoted) = &message.quoted else { return Ok(()) };
    let (mut earlier, mut next) = (Vec::new(), message.reply_to.clone());
    while let Some(id) = next.filter(|_| earlier.len() < ANCESTORS)
        && let Some(parent) = archive.get_anywhere(&id)?.filter(|parent| !parent.is_deleted())
    {
        next = parent.reply_to;
        earlier.push(parent.text);
    }
    if let Some((parent, ancestors)) = earlier.split_first() {
        message.text = with_additions(&message.text, quoted, parent, ancestors);
        message.quoted = None;
    }
    Ok(())
}

pub fn cut_waiting(archive: &Archive) -> Result<()> {
    for id in archive.uncut_mails()? {
        let Some(old) = archive.get(&id)? else { continue };
        let mut new = old.clone();
        cut(&mut new, archive)?;
        if new != old {
            archive.replace(&old, &new)?;
        }
    }
    Ok(())
}
