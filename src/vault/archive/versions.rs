//! Which version of a message stands when it comes again.

use crate::{
    model::{Message, Revised},
    text::digest,
};

/// What a message turned out to be when it was stored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stored {
    New,
    /// Its sender edited or deleted it.
    Changed,
    /// The same message, with more or other parts than were stored.
    Completed,
    Known,
}

/// Where a version of a message came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// It may be older than what is stored, so a reaction that it lacks may have come since.
    Export,
    Live,
}

/// `former` holds the fingerprints of the versions before `old`.
pub(super) fn merge(old: &Message, new: &Message, former: &str, origin: Origin) -> (Message, Stored) {
    // A live source takes a message for deleted when it misses it, and may find it again.
    if old.is_deleted() && new.revised.is_none() && origin == Origin::Live {
        return (new.clone(), Stored::Changed);
    }
    // An export that tells no editions is a poorer view of the same message.
    let is_poorer = old.edition.is_some() && new.edition.is_none() && !new.is_deleted();
    if old.is_deleted() || is_poorer {
        return (old.clone(), Stored::Known);
    }
    let edited_at = old.edition.zip(new.edition).map(|(old, new)| (old.edited_at, new.edited_at));
    let (was, is) = (fingerprint(old), fingerprint(new));
    let is_older = edited_at.is_some_and(|(old, new)| new < old);
    // An edit may well go back to an earlier text.
    let is_newer = edited_at.is_some_and(|(old, new)| new > old);
    let is_same_edition = edited_at.is_some() && !is_older && !is_newer;
    let is_richer = old.edition.is_none() && new.edition.is_some_and(|edition| edition.edited_at == 0);
    // A notice may turn out to be raw content that is now understood, or a draft that was sent.
    let is_better_read = is_richer || (is_same_edition && (old.parser < new.parser || (old.notice && !new.notice)));
    let is_known = was == is || is_older || (former.contains(&is) && !is_newer);

    let (mut merged, mut stored) = (old.clone(), Stored::Known);
    if new.is_deleted() && !is_older {
        // A platform may leave a deleted message without its sender.
        let (account, author) = (old.account.clone(), old.author.clone());
        return (Message { account, author, at: old.at, ..new.clone() }, Stored::Changed);
    } else if is_better_read {
        // Slack hides the names of old files.
        let files = if new.files.len() > old.files.len() { &new.files } else { &old.files }.clone();
        merged = Message { at: old.at, revised: old.revised, files, ..new.clone() };
    } else if !is_known {
        let revised = (old.text != new.text).then_some(Revised::Edited).or(old.revised);
        // The record of an edit may give only the new text.
        let reply_to = new.reply_to.clone().or(old.reply_to.clone());
        let files = if new.files.is_empty() && new.edition.is_some() { old } else { new }.files.clone();
        (merged, stored) = (Message { at: old.at, revised, reply_to, files, ..new.clone() }, Stored::Changed);
    }
    merged.attachments = if new.attachments.len() > old.attachments.len() { new } else { old }.attachments.clone();
    merged.reactions.clone_from(&old.reactions);
    if origin == Origin::Live {
        merged.reactions.retain(|kept| new.reactions.iter().any(|reaction| reaction.account == kept.account));
    }
    new.reactions.iter().for_each(|reaction| merged.react(&reaction.emoji, &reaction.account, &reaction.author));
    if stored == Stored::Known && !reads_alike(old, &merged) {
        stored = Stored::Completed;
    }
    (merged, stored)
}

fn reads_alike(one: &Message, other: &Message) -> bool {
    (&one.text, &one.files, &one.attachments, &one.reactions)
        == (&other.text, &other.files, &other.attachments, &other.reactions)
        && (&one.account, &one.reply_to, one.notice, one.bot)
            == (&other.account, &other.reply_to, other.notice, other.bot)
}

/// Stands for what a sender or labeller can change. File names are left out: Slack hides those of old messages.
pub(super) fn fingerprint(message: &Message) -> String {
    let is_deleted = message.is_deleted();
    let text = message.edition.map(|edition| edition.digest).ok_or(&message.text);
    let content = serde_json::to_vec(&(text, &message.labels, is_deleted)).unwrap_or_default();
    digest(content, 16) + " "
}
