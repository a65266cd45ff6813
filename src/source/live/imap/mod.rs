//! Mailboxes over IMAP. They are opened read-only and fetched with PEEK, so nothing is marked as read.

mod session;
mod socket;

use std::{collections::BTreeMap, time::Instant};

use anyhow::{Result, ensure};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use super::{
    Inbox,
    api::{OUT_OF_TIME, TURN},
};
use crate::{config::SourceSettings, http::Secret, source::mail};
use session::{Fetched, Session, mailbox_name};

/// How many mails are fetched and stored at a time.
const BATCH: usize = 20;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Cursor {
    /// UIDs mean something only while this stays the same.
    validity: u32,
    last_uid: u32,
    /// Until a mailbox has been read to its end, the day from which it is read.
    since: Option<chrono::NaiveDate>,
}

pub fn read(settings: &SourceSettings, password: &Secret, inbox: &mut dyn Inbox) -> Result<()> {
    let (address, user) = (settings.base_url.as_deref().unwrap_or_default(), settings.user.as_deref());
    let is_token = settings.token_env.is_some() || settings.token_file.is_some();
    let mut session = Session::open(address, user.unwrap_or_default(), password, is_token)?;
    let deadline = Instant::now() + TURN;
    let mut mailboxes: Vec<_> = settings.mailboxes.iter().map(|name| (name.clone(), mailbox_name(name))).collect();
    if mailboxes.is_empty() {
        let (usual, has_sent) = session.usual_mailboxes()?;
        mailboxes.extend(usual.into_iter().map(|name| (name.clone(), name)));
        if !has_sent {
            inbox.advise("the server marks no mailbox as Sent, so replies are not read; name it in `mailboxes`".into());
        }
    }
    let mut missing = Vec::new();
    for (name, spelt) in &mailboxes {
        match session.examine(spelt)? {
            Some(mailbox) => read_mailbox(&mut session, name, mailbox, deadline, inbox)?,
            None => missing.push(name.as_str()),
        }
    }
    session.close();
    // Any chat may have mail in any mailbox, so none is read until all are.
    ensure!(missing.is_empty(), "it cannot open the mailbox {}; correct `mailboxes`", missing.join(", "));
    inbox.own_chats().iter().for_each(|chat| inbox.caught_up(chat));
    Ok(())
}

fn read_mailbox(
    session: &mut Session,
    name: &str,
    mailbox: session::Mailbox,
    deadline: Instant,
    inbox: &mut dyn Inbox,
) -> Result<()> {
    let mut places: BTreeMap<String, Cursor> = inbox.place();
    // The server compares days in its own zone.
    let first_day =
        (inbox.first_moment().min(inbox.last_read().unwrap_or(inbox.now())) - TimeDelta::days(1)).date_naive();
    let afresh = Cursor { validity: mailbox.validity, last_uid: 0, since: Some(first_day) };
    let mut place = places.get(name).copied().filter(|place| place.validity == mailbox.validity).unwrap_or(afresh);
    let uids = session.search(place.last_uid, place.since)?;
    for batch in uids.chunks(BATCH).take(if inbox.is_trial() { 1 } else { usize::MAX }) {
        ensure!(Instant::now() < deadline, OUT_OF_TIME);
        session.fetch(batch, |fetched| take(&fetched, name, inbox))?;
        place.last_uid = batch.last().copied().unwrap_or(place.last_uid);
        places.insert(name.to_owned(), place);
        inbox.save(&places)?;
    }
    if place.since.take().is_some() {
        place.last_uid = place.last_uid.max(mailbox.next_uid.saturating_sub(1));
        places.insert(name.to_owned(), place);
    }
    inbox.save(&places)
}

fn take(fetched: &Fetched, mailbox: &str, inbox: &mut dyn Inbox) -> Result<()> {
    match mail::parse(fetched.raw, fetched.received) {
        Ok(Some((chat, message))) => inbox.open(chat)?.map_or(Ok(()), |_| inbox.message(message))?,
        Ok(None) => {}
        Err(cause) => inbox.damage(format!("{mailbox}, UID {}", fetched.uid), cause.to_string()),
    }
    Ok(())
}
