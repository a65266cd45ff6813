//! Discord's REST API: the text channels and threads of each server that the bot is in.

mod permissions;
mod record;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail, ensure};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{DAY, Inbox, OpenChat, api::Api, text};
use crate::{
    config::SourceSettings,
    http::{DISCORD_AGENT, Secret},
    model::{Message, Time},
    source::{discord::WITHHELD, json::members},
};
use record::{Guild, is_blank, snowflake, snowflake_at, user_name};

/// The types of channel that hold messages: text and announcements.
const WITH_MESSAGES: [u64; 2] = [0, 5];
/// Voice and stage channels have messages too, and no threads.
const VOICE: [u64; 2] = [2, 13];
/// Forums and media channels hold only threads.
const FORUMS: [u64; 2] = [15, 16];
/// The application flags that stand for the Message Content intent.
const CONTENT_INTENT: u64 = 1 << 18 | 1 << 19;
/// An edit shows only on reading again, which is done for this many seconds.
const REREAD: i64 = 2 * DAY;
const NO_INTENT: &str = "messages come without their text, because the bot lacks the Message Content intent; turn it \
                         on under Bot in the Discord developer portal";

#[derive(Default, Serialize, Deserialize)]
struct Cursor {
    /// For each channel and thread, the ID after which the next reading starts.
    after: BTreeMap<String, u64>,
    /// For each channel, the second up to which its archived threads were read.
    archived_to: BTreeMap<String, i64>,
    /// For each channel, the keys of its threads.
    threads: BTreeMap<String, BTreeMap<String, String>>,
}

struct Discord<'a> {
    api: Api,
    inbox: &'a mut dyn Inbox,
    place: Cursor,
    own_id: String,
}

pub fn read(settings: &SourceSettings, token: &Secret, inbox: &mut dyn Inbox) -> Result<()> {
    let api = Api::new(settings, token, "https://discord.com/api/v10", "")?
        .with("authorization", format!("Bot {}", token.expose()))
        .with("user-agent", DISCORD_AGENT.to_owned());
    let mut discord = Discord { api, place: inbox.place(), inbox, own_id: String::new() };
    discord.own_id = text(&discord.get("users/@me", &[])?.unwrap_or_default()["id"]).to_owned();
    ensure!(!discord.inbox.is_trial() || !discord.lacks_intent()?, NO_INTENT);
    let guilds = discord.get("users/@me/guilds", &[])?.unwrap_or_default();
    ensure!(members(&guilds).len() > 0, "the bot is in no server; invite it with the developer portal's OAuth2 link");
    members(&guilds).try_for_each(|guild| discord.read_guild(guild))?;
    discord.name_hidden_channels()
}

impl Discord<'_> {
    /// `None` if the bot may not see it, or it is gone.
    fn get(&self, path: &str, query: &[(&str, &str)]) -> Result<Option<Value>> {
        let answer = self.api.get(path, query)?;
        match answer.status {
            200..300 => Ok(Some(answer.body)),
            401 => bail!("Discord refuses the token; reset it under Bot in the developer portal, and use the new one"),
            403 | 404 => Ok(None),
            status => bail!(
                "Discord answers {status}, {}; the next pass tries again",
                self.api.quote(&answer.body["message"])
            ),
        }
    }

    fn lacks_intent(&self) -> Result<bool> {
        let flags = self.get("applications/@me", &[])?.and_then(|application| application["flags"].as_u64());
        Ok(flags.is_some_and(|flags| flags & CONTENT_INTENT == 0))
    }

    /// Discord leaves the channels that a bot may not view out of its lists.
    fn name_hidden_channels(&mut self) -> Result<()> {
        for (key, name) in self.inbox.unmet_listings("discord") {
            let id = key.trim_start_matches("discord:");
            let is_known = self.inbox.own_chats().contains(&key);
            if !is_known && (id.len() < 17 || id.parse::<u64>().is_err()) {
                self.inbox.advise(format!(
                    "the bot sees no channel called {name}; if it is one of Discord's, give it View Channel there"
                ));
            } else if self.api.get(&format!("channels/{id}"), &[])?.status == 403 {
                if is_known { self.inbox.trouble(&key, shut_out(&name)) } else { self.inbox.fault(shut_out(&name)) }
            }
        }
        Ok(())
    }

    fn read_guild(&mut self, record: &Value) -> Result<()> {
        let id = text(&record["id"]);
        let roles = self.get(&format!("guilds/{id}/roles"), &[])?.unwrap_or_default();
        let channels = self.get(&format!("guilds/{id}/channels"), &[])?.unwrap_or_default();
        let active = self.get(&format!("guilds/{id}/threads/active"), &[])?.unwrap_or_default();
        let guild = Guild::new(
            record,
            members(&channels).chain(members(&active["threads"])).chain(members(&roles)),
            self.inbox.zone().cloned(),
        );
        // Those that have waited longest come first, so that a rate limit starves none.
        let mut channels: Vec<&Value> = members(&channels).collect();
        channels.sort_by_key(|channel| self.place.archived_to.get(text(&channel["id"])));
        for channel in channels {
            let kind = channel["type"].as_u64().unwrap_or_default();
            let is_forum = FORUMS.contains(&kind);
            if !is_forum && !WITH_MESSAGES.contains(&kind) && !VOICE.contains(&kind) {
                continue;
            }
            let Some(chat) = self.inbox.open(record::chat(channel, None))? else { continue };
            if is_forum || (self.read_messages(&guild, channel, channel, &chat)? && !VOICE.contains(&kind)) {
                let active = members(&active["threads"]).filter(|thread| thread["parent_id"] == channel["id"]);
                self.read_threads(&guild, channel, &chat, active.cloned().collect())?;
            }
        }
        Ok(())
    }

    fn read_threads(&mut self, guild: &Guild, channel: &Value, chat: &OpenChat, mut threads: Vec<Value>) -> Result<()> {
        let id = text(&channel["id"]);
        let since = self.place.archived_to.get(id).map_or(chat.start.timestamp(), |to| to - REREAD);
        match self.archived(id, since)? {
            Some(archived) => threads.extend(archived),
            // A forum has no messages of its own, so only this shows that the bot may not see it.
            None if FORUMS.iter().any(|kind| channel["type"] == *kind) => {
                self.shut_out(chat);
                return Ok(());
            }
            None => {}
        }
        let mut is_whole = true;
        for thread in &threads {
            let Some(mut own) = self.inbox.open_thread(record::chat(thread, Some(channel)))? else { continue };
            own.start = own.start.min(chat.start);
            self.place
                .threads
                .entry(id.to_owned())
                .or_default()
                .insert(text(&thread["id"]).to_owned(), own.key.clone());
            is_whole &= self.read_messages(guild, thread, channel, &own)?;
        }
        // Writing in an archived thread makes it active again, so nothing was said in the others.
        let is_unlisted = |(id, _): &(&String, &String)| !threads.iter().any(|thread| thread["id"] == **id);
        for (_, key) in self.place.threads.get(id).into_iter().flatten().filter(is_unlisted) {
            self.inbox.caught_up(key);
        }
        if is_whole {
            self.place.archived_to.insert(id.to_owned(), self.inbox.now().timestamp());
        }
        self.inbox.save(&self.place)
    }

    /// The public threads of a channel that were archived after a moment.
    fn archived(&self, channel: &str, since: i64) -> Result<Option<Vec<Value>>> {
        let archived_at = |thread: &Value| text(&thread["thread_metadata"]["archive_timestamp"]).to_owned();
        let is_recent = |thread: &&Value| archived_at(thread).parse::<Time>().is_ok_and(|at| at.timestamp() >= since);
        let mut threads: Vec<Value> = Vec::new();
        loop {
            let before = threads.last().map(archived_at);
            let query: Vec<_> = before.iter().map(|before| ("before", &**before)).chain([("limit", "100")]).collect();
            let Some(page) = self.get(&format!("channels/{channel}/threads/archived/public"), &query)? else {
                return Ok(None);
            };
            threads.extend(members(&page["threads"]).filter(is_recent).cloned());
            if page["has_more"] != true || !members(&page["threads"]).next_back().is_some_and(|last| is_recent(&last)) {
                return Ok(Some(threads));
            }
        }
    }

    /// Returns whether the channel could be read. `parent` is a thread's channel, or the channel itself.
    fn read_messages(&mut self, guild: &Guild, channel: &Value, parent: &Value, chat: &OpenChat) -> Result<bool> {
        let (id, now) = (text(&channel["id"]), self.inbox.now().timestamp());
        let path = format!("channels/{id}/messages");
        let first = self.place.after.get(id).copied().unwrap_or(snowflake_at(chat.start.timestamp() - 1));
        let (mut after, mut shown) = (first, BTreeSet::new());
        loop {
            let Some(page) = self.get(&path, &[("after", &after.to_string()), ("limit", "100")])? else {
                self.shut_out(chat);
                return Ok(false);
            };
            let mut records: Vec<&Value> = members(&page).filter(|record| snowflake(&record["id"]) > after).collect();
            records.sort_by_key(|record| snowflake(&record["id"]));
            let Some(last) = records.last() else { break };
            after = snowflake(&last["id"]);
            shown.extend(records.iter().map(|record| snowflake(&record["id"])));
            self.take(guild, channel, chat, &records)?;
            self.place.after.insert(id.to_owned(), after);
            self.inbox.save(&self.place)?;
            if self.inbox.is_trial() {
                break;
            }
        }
        let missing = self.missing(chat, id, first, &shown)?;
        // The last message's ID stays when it is deleted.
        let should_have_some = snowflake(&channel["last_message_id"]) > if self.inbox.is_trial() { 0 } else { first };
        let is_doubtful = shown.is_empty() && (should_have_some || !missing.is_empty());
        let may_read = if is_doubtful { self.may_read_history(guild, id, parent)? } else { Some(true) };
        match may_read {
            Some(true) => missing.into_iter().try_for_each(|message| self.inbox.message(message.deleted()))?,
            None if !chat.is_listed => {}
            _ => {
                let cause = format!("the bot gets no history from {}; give it Read Message History there", chat.name);
                self.inbox.trouble(&chat.key, cause);
                return Ok(false);
            }
        }
        let floor = snowflake_at(self.inbox.first_moment().timestamp()).min(first);
        self.place.after.insert(id.to_owned(), snowflake_at(now - REREAD).max(floor));
        self.inbox.save(&self.place)?;
        self.inbox.caught_up(&chat.key);
        Ok(true)
    }

    /// The stored messages after an ID that the channel no longer shows.
    fn missing(&self, chat: &OpenChat, channel: &str, after: u64, shown: &BTreeSet<u64>) -> Result<Vec<Message>> {
        let mut stored = if self.inbox.is_trial() {
            Vec::new()
        } else {
            self.inbox.stored_since(&chat.key, record::seconds(after))?
        };
        // An export puts the message that a thread hangs from, which has the thread's ID, into the thread.
        stored.retain(|message| {
            let is_gone = message.id.key().parse().is_ok_and(|id: u64| id > after && !shown.contains(&id));
            is_gone && !message.is_deleted() && message.id.key() != channel
        });
        Ok(stored)
    }

    fn may_read_history(&self, guild: &Guild, channel: &str, parent: &Value) -> Result<Option<bool>> {
        if members(&self.get(&format!("channels/{channel}/messages"), &[("limit", "1")])?.unwrap_or_default()).len() > 0
        {
            return Ok(Some(true));
        }
        let member = self.get(&format!("guilds/{}/members/{}", text(&guild.record["id"]), self.own_id), &[])?;
        Ok(member.and_then(|member| permissions::may_read_history(&guild.record, &member, parent)))
    }

    /// A message only counts its reactions, so who made them is asked when the count changes.
    fn add_reactions(&self, message: &mut Message, record: &Value, channel: &Value) -> Result<()> {
        let yeses = || {
            members(&record["reactions"])
                .filter(|one| Message::yes(text(&one["emoji"]["name"])).is_some() && one["emoji"]["id"].is_null())
        };
        let count: u64 = yeses().filter_map(|one| one["count"].as_u64()).sum();
        if count == 0 || self.inbox.is_trial() {
            return Ok(());
        }
        if let Some(stored) = self.inbox.stored(&message.id)?.filter(|stored| stored.reactions.len() as u64 == count) {
            message.reactions = stored.reactions;
            return Ok(());
        }
        for emoji in yeses().map(|one| text(&one["emoji"]["name"])) {
            let encoded = utf8_percent_encode(emoji, NON_ALPHANUMERIC);
            let path = format!("channels/{}/messages/{}/reactions/{encoded}", text(&channel["id"]), message.id.key());
            for user in members(&self.get(&path, &[("limit", "100")])?.unwrap_or_default()) {
                message.react(emoji, text(&user["id"]), user_name(user).unwrap_or(text(&user["id"])));
            }
        }
        Ok(())
    }

    /// A page whose content is withheld is not taken, so that it is read whole once the intent is on.
    fn take(&mut self, guild: &Guild, channel: &Value, chat: &OpenChat, records: &[&Value]) -> Result<()> {
        let blanks = records.split(|record| !is_blank(record)).map(<[_]>::len).max().unwrap_or(0);
        ensure!(blanks == 0 || (blanks < WITHHELD && !self.lacks_intent()?), NO_INTENT);
        for record in records.iter().filter(|record| record["author"]["id"] != self.own_id) {
            match guild.message(record, channel, &chat.key) {
                Ok(mut message) => {
                    self.add_reactions(&mut message, record, channel)?;
                    self.inbox.message(message)?;
                }
                Err(cause) => self.inbox.damage(format!("a message in {}", chat.name), cause.to_string()),
            }
        }
        Ok(())
    }

    /// A server has many channels that a bot is not meant to see. Only one that the settings name is a fault.
    fn shut_out(&mut self, chat: &OpenChat) {
        if chat.is_listed {
            self.inbox.trouble(&chat.key, shut_out(&chat.name));
        }
    }
}

fn shut_out(channel: &str) -> String {
    format!("the bot may not see {channel}; give it View Channel and Read Message History there")
}
