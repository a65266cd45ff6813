//! Finds a client's chat that neither its name nor a guest account gives away, by who does what in it.
//!
//! A client speaks in that chat alone, judges the work, and speaks for a firm. The studio delivers the work there, and also
//! has a chat of its own. Vendors are not looked for, since they act just as the studio's own artists do.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;

use super::draft::{Draft, Thing};
use crate::{
    action::OpenedVault,
    import::setup::may_be_a_clients,
    journal::Studio,
    model::{Audience, Entry, Id, Kind, Message, Side, words},
};

/// The least that a chat must hold: the clients' notes and approvals, the studio's deliveries, and messages in which a client
/// speaks for a firm. The last tells a client from a creative director who gives notes in one chat only.
const LEAST_VERDICTS: usize = 3;
const LEAST_DELIVERIES: usize = 2;
const LEAST_FOR_A_FIRM: usize = 2;
const FOR_A_FIRM: [&str; 4] = ["we", "us", "our", "ours"];
/// How many times as often as the other side the clients must judge, and the studio deliver.
const LEAD: usize = 3;

/// What one person did in one chat.
#[derive(Default)]
struct Speaker<'m> {
    /// Their notes and approvals.
    verdicts: Vec<&'m Message>,
    deliveries: usize,
    for_a_firm: usize,
    /// The keys of the other chats that they speak in.
    other_chats: BTreeSet<&'m str>,
}

impl Speaker<'_> {
    fn acts_as_client(&self) -> bool {
        self.other_chats.is_empty() && self.verdicts.len() > self.deliveries
    }
}

/// Puts each such chat and its clients into the draft, unless someone has typed otherwise.
pub fn add<'m>(draft: &mut Draft<'m>, opened: &'m OpenedVault, messages: &'m [Message]) -> Result<()> {
    let drafted = opened.files.studio(draft.config()?);
    let chats = speakers_by_chat(opened, messages);
    let likely: BTreeMap<&str, &Vec<Speaker>> =
        chats.iter().filter(|(_, speakers)| shows_clients(speakers)).map(|(key, speakers)| (*key, speakers)).collect();
    let is_studios_own = |key: &&str| {
        !likely.contains_key(key) && drafted.chat_settings(key).is_none_or(|chat| chat.audience == Audience::Internal)
    };

    for (key, speakers) in &likely {
        if !speakers.iter().flat_map(|speaker| &speaker.other_chats).any(is_studios_own) {
            continue;
        }
        let Some(changes) = changes(&drafted, key, speakers) else { continue };
        if changes.iter().all(|(thing, field, _)| draft.is_open(&thing.path_to(field))) {
            for (thing, field, source) in changes {
                draft.set(&thing, field, Side::Client.name(), Some(source));
                draft.changes.entry(thing).or_default().needs_answer = true;
            }
        }
    }
    Ok(())
}

fn speakers_by_chat<'m>(opened: &'m OpenedVault, messages: &'m [Message]) -> BTreeMap<&'m str, Vec<Speaker<'m>>> {
    let entries = opened.journals.entries.iter().map(|entry| &**entry);
    let entries: HashMap<&Id, &Entry> =
        entries.filter(|entry| !entry.id.is_hand() && !entry.id.is_agents()).map(|entry| (&entry.id, entry)).collect();

    let mut by_person: BTreeMap<String, BTreeMap<&str, Speaker>> = BTreeMap::new();
    // The journals go further back than the messages, and may show someone in a chat where they have since been quiet.
    for entry in entries.values() {
        by_person.entry(entry.author.clone()).or_default().entry(entry.id.chat()).or_default();
    }
    for message in messages {
        let speaker = by_person.entry(opened.studio.author(message)).or_default().entry(message.id.chat()).or_default();
        speaker.for_a_firm += usize::from(words::has_any(&message.text, &FOR_A_FIRM));
        let Some(entry) = entries.get(&message.id).filter(|entry| entry.sure) else { continue };
        speaker.deliveries += usize::from(entry.is(Kind::Delivery));
        if entry.is(Kind::Revision) || entry.is(Kind::Approval) {
            speaker.verdicts.push(message);
        }
    }

    let mut by_chat: BTreeMap<&str, Vec<Speaker>> = BTreeMap::new();
    for chats in by_person.into_values() {
        let keys: Vec<&str> = chats.keys().copied().collect();
        for (key, speaker) in chats {
            let other_chats = keys.iter().copied().filter(|other| *other != key).collect();
            by_chat.entry(key).or_default().push(Speaker { other_chats, ..speaker });
        }
    }
    by_chat
}

fn shows_clients(speakers: &[Speaker]) -> bool {
    let (clients, others): (Vec<&Speaker>, Vec<&Speaker>) = speakers.iter().partition(|one| one.acts_as_client());
    let clients_verdicts: usize = clients.iter().map(|one| one.verdicts.len()).sum();
    let clients_deliveries: usize = clients.iter().map(|one| one.deliveries).sum();
    let for_a_firm: usize = clients.iter().map(|one| one.for_a_firm).sum();
    let others_verdicts: usize = others.iter().map(|one| one.verdicts.len()).sum();
    let studios_deliveries: usize =
        others.iter().filter(|one| !one.other_chats.is_empty()).map(|one| one.deliveries).sum();
    clients_verdicts >= LEAST_VERDICTS.max(LEAD * others_verdicts)
        && studios_deliveries >= LEAST_DELIVERIES.max(LEAD * clients_deliveries)
        && for_a_firm >= LEAST_FOR_A_FIRM
}

/// The fields that do not say `client` yet, each with the message that shows it. `None` if the chat cannot be a client's.
fn changes<'m>(
    drafted: &Studio,
    key: &str,
    speakers: &[Speaker<'m>],
) -> Option<Vec<(Thing, &'static str, &'m Message)>> {
    let listed = drafted.chat_settings(key)?;
    // A forum's topics and a channel's threads would take its audience, with nothing to show that the client is in them.
    let shares_listing =
        |other: &str| other != key && drafted.chat_settings(other).is_some_and(|its| its.id == listed.id);
    if listed.audience == Audience::Vendor
        || !may_be_a_clients(key, drafted.chat_name(key))
        || drafted.directory().chats.iter().any(|chat| shares_listing(&chat.key))
    {
        return None;
    }
    let clients = speakers.iter().filter(|speaker| speaker.acts_as_client());
    let first_verdicts: Vec<&Message> = clients.filter_map(|client| client.verdicts.first().copied()).collect();
    let mut changes = Vec::new();
    if listed.audience == Audience::Internal {
        let earliest = first_verdicts.iter().copied().min_by_key(|message| message.at)?;
        changes.push((Thing::Chat(listed.id.clone()), "audience", earliest));
    }
    for verdict in first_verdicts {
        let person = drafted.config.person(&drafted.author(verdict))?;
        if person.side != Some(Side::Client) {
            changes.push((Thing::Person(person.id.clone()), "side", verdict));
        }
    }
    Some(changes)
}
