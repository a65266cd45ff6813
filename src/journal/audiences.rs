//! Which of the settings' chats a chat is, and whether the audience given there is its own.
//!
//! Names repeat, across platforms and over time, and an audience decides what a client may see. So it goes to one chat.

use foldhash::HashMap;

use crate::{
    config::{self, Config},
    model::{Audience, ChatRecord, Id},
};

/// A chat's place under `chats` in the settings.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Listing {
    pub index: usize,
    pub found_by: FoundBy,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum FoundBy {
    Key,
    /// Its name, a former one, or its ID without the platform.
    Name,
    /// The Discord channel that it is a thread of.
    Channel,
    /// The Telegram group that it is a topic of.
    Group,
    /// Someone who is on the mail, and so has seen it whoever else has.
    Party,
}

/// Why a chat is internal although its listing says otherwise.
#[derive(Clone, Debug, PartialEq, Hash)]
pub(super) enum Doubt {
    /// With the key of the chat that has the audience, if one does.
    Namesake(Option<String>),
    NameSaysInternal,
    PrivateThread,
}

impl Listing {
    /// A key in the settings wins over a name, and a name over a former one. Failing those, a Discord thread has its
    /// channel's settings, a Telegram topic its group's, and mail those of a client or vendor who is on it.
    pub fn of(config: &Config, chat: &ChatRecord) -> Option<Listing> {
        let listed =
            |spelling: &str| config.chats.iter().position(|listed| chat.respelt(listed.spelling()) == spelling);
        let by = |found_by| move |index| Listing { index, found_by };
        let inherited = || match chat.key.split_once(':')? {
            ("discord", _) => listed(chat.name.split_once('/')?.0).map(by(FoundBy::Channel)),
            ("telegram", _) if Id::group_of(&chat.key).is_some() => {
                chat.spellings().find_map(|spelling| listed(spelling.rsplit_once('/')?.0)).map(by(FoundBy::Group))
            }
            ("mail", parties) => {
                let of = |audience| {
                    parties.split('+').filter_map(listed).find(|&index| config.chats[index].audience == audience)
                };
                of(Audience::Client).or_else(|| of(Audience::Vendor)).map(by(FoundBy::Party))
            }
            _ => None,
        };
        let by_name = || chat.spellings().find_map(listed).map(by(FoundBy::Name));
        listed(&chat.key).map(by(FoundBy::Key)).or_else(by_name).or_else(inherited)
    }
}

impl Doubt {
    /// What the producer is told, with the mend.
    pub fn explain(&self, chat: &ChatRecord, listed: &config::Chat) -> String {
        let ChatRecord { key, name, .. } = chat;
        let (id, audience) = (&listed.id, listed.audience.name());
        let why = match self {
            Doubt::Namesake(Some(holder)) => format!("the audience of `{id}` in daybook.yaml belongs to {holder}"),
            Doubt::Namesake(None) => format!("`{id}` in daybook.yaml fits more than one chat"),
            Doubt::NameSaysInternal => "its name says so".to_owned(),
            Doubt::PrivateThread => "it is a private thread".to_owned(),
        };
        format!(
            "{name} ({key}) is taken as internal, since {why}; to settle it, list `id: \"{key}\"` under `chats`, \
             with `audience: {audience}` only if the {audience} is in it"
        )
    }
}

/// The doubts about all the chats that share a listing, by key. `holder` is the key of the one that had it first.
pub(super) fn doubts(
    listed: &config::Chat,
    chats: &[(&ChatRecord, FoundBy)],
    holder: Option<&str>,
) -> HashMap<String, Doubt> {
    // A group that was upgraded has the key of the one that it was among its aliases, and shares its audience.
    let former = |chat: &ChatRecord| chats.iter().find(|(other, _)| chat.aliases.contains(&other.key));
    let named =
        || chats.iter().filter(|(chat, by)| *by == FoundBy::Name && former(chat).is_none()).map(|(chat, _)| *chat);
    let holder = holder.or_else(|| named().next().filter(|_| named().count() == 1).map(|chat| chat.key.as_str()));
    let namesake = || Doubt::Namesake(holder.map(str::to_owned));
    // A thread knows its channel only by name.
    let is_channel_clear = holder.is_none_or(|holder| holder.starts_with("discord:"))
        && named().all(|chat| Some(chat.key.as_str()) == holder || (holder.is_some() && chat.platform() != "discord"));
    let holds = |chat: &ChatRecord| {
        let has_it = |(chat, by): &(&ChatRecord, FoundBy)| *by == FoundBy::Key || Some(chat.key.as_str()) == holder;
        chats.iter().any(|one| has_it(one) && (one.0.key == chat.key || chat.aliases.contains(&one.0.key)))
    };
    let is_group_clear = |topic: &ChatRecord| {
        let group = chats.iter().find(|(group, _)| Id::group_of(&topic.key) == Some(&group.key));
        group.is_some_and(|(group, _)| holds(group))
    };
    let doubt = |chat: &ChatRecord, found_by| match found_by {
        _ if listed.audience == Audience::Internal => None,
        FoundBy::Key | FoundBy::Party => None,
        FoundBy::Name if !holds(chat) => Some(namesake()),
        FoundBy::Group if !is_group_clear(chat) => Some(namesake()),
        FoundBy::Channel if !is_channel_clear => Some(namesake()),
        FoundBy::Channel if chat.is_private_thread => Some(Doubt::PrivateThread),
        _ => {
            (config::says_internal(&chat.name) && !config::says_internal(&listed.id)).then_some(Doubt::NameSaysInternal)
        }
    };
    chats.iter().filter_map(|(chat, found_by)| Some((chat.key.clone(), doubt(chat, *found_by)?))).collect()
}
