//! Telegram's Bot API. It has no history: it holds each update for a day, or until it is asked for a later one.
//!
//! So the service keeps the place. Each reading starts without an offset, at the oldest update that is not confirmed,
//! and an offset is sent only once all before it is stored.

mod record;

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Inbox, OpenChat, api::Api, text};
use crate::{
    config::SourceSettings,
    http::Secret,
    model::{Id, Message, Time},
    source::{Chat, json::members, telegram::topic},
};

const KEPT_FOR: TimeDelta = TimeDelta::hours(24);
/// The kinds of update that are asked for.
const UPDATES: [&str; 6] =
    ["message", "edited_message", "channel_post", "edited_channel_post", "my_chat_member", "message_reaction"];
const PRIVACY_HINT: &str =
    "make the bot an admin there, or turn Group Privacy off with @BotFather and add the bot to the group again";

/// By chat key.
type Cursor = BTreeMap<String, Member>;

/// The bot's standing in a chat.
#[derive(Default, Serialize, Deserialize)]
struct Member {
    name: String,
    /// The Bot API's ID, if it is a group that can still be written in.
    group: Option<i64>,
    is_removed: bool,
    /// From when privacy mode has been hiding the group's messages.
    deaf_since: Option<Time>,
}

struct Telegram<'a> {
    api: Api,
    inbox: &'a mut dyn Inbox,
    place: Cursor,
    own_id: String,
}

pub fn read(settings: &SourceSettings, token: &Secret, inbox: &mut dyn Inbox) -> Result<()> {
    let api = Api::new(settings, token, "https://api.telegram.org", &format!("/bot{}", token.expose()))?;
    let own_id = token.expose().split(':').next().unwrap_or_default().to_owned();
    let mut telegram = Telegram { api, place: inbox.place(), inbox, own_id };
    telegram.drain()?;
    telegram.report_chats()?;
    let forgotten = inbox.now() - KEPT_FOR;
    if let Some(last) = inbox.last_read().filter(|&last| last < forgotten) {
        let cause = "Telegram keeps messages for only 24 hours, so any from then are lost; import a Telegram Desktop \
                     export of those days, and keep `daybook daemon` running";
        inbox.gap(last, forgotten, cause.to_owned());
    }
    Ok(())
}

impl Telegram<'_> {
    fn call(&self, method: &str, query: &[(&str, &str)]) -> Result<Value> {
        let mut answer = self.api.get(method, query)?;
        let said = self.api.quote(&answer.body["description"]);
        match answer.status {
            _ if answer.body["ok"] == true => Ok(answer.body["result"].take()),
            401 | 404 => bail!("Telegram refuses the token; get the bot's present one from @BotFather"),
            409 if said.contains("webhook") => {
                bail!("the bot has a webhook, which takes all its messages; give daybook a bot of its own")
            }
            409 => bail!("another program is reading this bot's messages; give daybook a bot of its own"),
            status => bail!("Telegram answers {status}, {said}; the next pass tries again"),
        }
    }

    fn drain(&mut self) -> Result<()> {
        let kinds = serde_json::to_string(&UPDATES)?;
        let mut offset: Option<String> = None;
        loop {
            let mut query = vec![("limit", "100"), ("timeout", "0"), ("allowed_updates", kinds.as_str())];
            query.extend(offset.as_deref().map(|offset| ("offset", offset)));
            let updates = self.call("getUpdates", &query)?;
            let last = members(&updates).filter_map(|update| update["update_id"].as_i64()).next_back();
            let next = last.map(|last| last.saturating_add(1).to_string());
            if next.is_none() || next == offset {
                return Ok(());
            }
            members(&updates).try_for_each(|update| self.take(update))?;
            self.inbox.save(&self.place)?;
            if self.inbox.is_trial() {
                return Ok(());
            }
            offset = next;
        }
    }

    fn take(&mut self, update: &Value) -> Result<()> {
        let Some((kind, record)) = UPDATES.into_iter().find_map(|kind| Some((kind, update.get(kind)?))) else {
            return Ok(());
        };
        let Some(group) = record::chat(&record["chat"]) else { return Ok(()) };
        // A group that becomes a supergroup gets another ID.
        let under = |key: &str| Some(Chat { id: Some(record::bare(&record[key])?), ..group.clone() });
        if let Some(new) = under("migrate_to_chat_id") {
            self.inbox.succeed(&group, &new);
        }
        if let Some(old) = under("migrate_from_chat_id") {
            self.inbox.succeed(&old, &group);
        }
        let open = self.inbox.open(group.clone())?;
        if let Some(chat) = &open {
            let member = self.place.entry(chat.key.clone()).or_default();
            let is_group = text(&record["chat"]["type"]).ends_with("group") && record["migrate_to_chat_id"].is_null();
            (member.name, member.group) = (chat.name.clone(), record["chat"]["id"].as_i64().filter(|_| is_group));
            member.is_removed = match kind {
                "my_chat_member" => ["left", "kicked"].contains(&text(&record["new_chat_member"]["status"])),
                _ => member.is_removed && record["left_chat_member"].is_object(),
            };
        }
        let number = record["message_id"].as_i64().unwrap_or_default();
        let stored = self.stored(&group, number)?;
        if kind == "message_reaction" {
            return stored.map_or(Ok(()), |message| self.inbox.message(reacted(message, record)));
        }
        let chat = match record::topic(record) {
            Some((number, title)) => self.open_topic(&group, number, title, open.is_some())?,
            None => open,
        };
        let Some(chat) = chat.filter(|_| kind != "my_chat_member") else { return Ok(()) };
        match record::message(record, &chat.key) {
            Ok(message) if message.account == self.own_id => {}
            // An export has put the notice into words.
            Ok(message) if message.notice && stored.is_some() => {}
            Ok(message) => {
                let reactions = stored.map(|stored| stored.reactions).unwrap_or_default();
                self.inbox.message(Message { reactions, ..message })?;
            }
            Err(cause) => self.inbox.damage(format!("a message in {}", chat.name), cause.to_string()),
        }
        Ok(())
    }

    /// A reply to a person does not give its topic's title, so titles are remembered.
    fn open_topic(
        &mut self,
        group: &Chat,
        number: i64,
        title: Option<&str>,
        is_group_read: bool,
    ) -> Result<Option<OpenChat>> {
        let key = format!("telegram:{}/{number}", group.id.as_deref().unwrap_or_default());
        let known = &mut self.place.entry(key).or_default().name;
        if let Some(title) = title {
            title.clone_into(known);
        }
        let chat = topic(group, &number.to_string(), Some(known.as_str()).filter(|title| !title.is_empty()));
        if is_group_read { self.inbox.open_thread(chat) } else { self.inbox.open(chat) }
    }

    /// A group's message, in whichever topic.
    fn stored(&self, group: &Chat, number: i64) -> Result<Option<Message>> {
        let group = format!("telegram:{}", group.id.as_deref().unwrap_or_default());
        let chats = self.inbox.own_chats().into_iter().filter(|chat| Id::group_of(chat).unwrap_or(chat) == group);
        chats
            .map(|chat| self.inbox.stored(&Id::new(&chat, &number.to_string())))
            .find_map(Result::transpose)
            .transpose()
    }

    /// A chat with no update had no message, unless the bot cannot hear it.
    fn report_chats(&mut self) -> Result<()> {
        let is_private = self.call("getMe", &[])?["can_read_all_group_messages"] == false;
        let (chats, now) = (self.inbox.own_chats(), self.inbox.now());
        if is_private && !self.place.values().any(|member| member.group.is_some()) {
            self.inbox.advise(format!("privacy mode is on, so the bot will hear little in a group; {PRIVACY_HINT}"));
        } else if chats.is_empty() {
            self.inbox.advise("it has heard from no chat yet; add the bot to a group and write there".to_owned());
        }
        for key in chats {
            // The bot's standing in a topic is that in its group.
            let home = Id::group_of(&key).unwrap_or(&key);
            let group = self.place.get(home).and_then(|member| member.group).filter(|_| is_private);
            let is_deaf = group.map_or(Ok(false), |group| self.is_admin(group).map(|is_admin| !is_admin))?;
            let member = self.place.entry(home.to_owned()).or_default();
            let name = &member.name;
            if member.is_removed {
                continue;
            } else if is_deaf {
                member.deaf_since.get_or_insert(self.inbox.last_read().unwrap_or(now));
                self.inbox.trouble(&key, format!("privacy mode hides most of {name} from the bot; {PRIVACY_HINT}"));
                continue;
            } else if let Some(since) = member.deaf_since.take() {
                let cause = format!("privacy mode hid most of {name}; import a Telegram Desktop export of those days");
                self.inbox.gap(since, now, cause);
            }
            self.inbox.caught_up(&key);
        }
        self.inbox.save(&self.place)
    }

    fn is_admin(&self, group: i64) -> Result<bool> {
        let answer = self.api.get("getChatMember", &[("chat_id", &group.to_string()), ("user_id", &self.own_id)])?;
        Ok(answer.body["result"]["status"] == "administrator")
    }
}

/// A message after someone has changed their reactions to it. Only a bot that is an admin is told.
fn reacted(mut message: Message, change: &Value) -> Message {
    let Some(account) = record::bare(&change["user"]["id"]) else { return message };
    message.reactions.retain(|reaction| reaction.account != account);
    let author = record::name(&change["user"]).unwrap_or(account.clone());
    members(&change["new_reaction"]).for_each(|reaction| message.react(text(&reaction["emoji"]), &account, &author));
    message
}
