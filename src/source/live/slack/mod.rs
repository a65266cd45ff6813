//! Slack's Web API.

mod client;
mod deletions;
mod sweep;

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::Value;

use super::{Inbox, OpenChat, text};
use crate::{
    config::SourceSettings,
    http::Secret,
    source::{
        Chat,
        json::members,
        slack::{
            account,
            record::{Channel, Workspace},
        },
    },
};
use client::{Client, Refused};
use sweep::Cursor;

const THREAD_DAYS: u16 = 30;

struct Slack<'a> {
    client: Client,
    inbox: &'a mut dyn Inbox,
    workspace: Workspace,
    own: Own,
    /// By channel ID.
    places: BTreeMap<String, Cursor>,
    /// How far behind the last sweep the next one starts, in seconds.
    look_back: i64,
    /// Nothing before this is read.
    floor: i64,
}

/// Whose the token is.
struct Own {
    user: String,
    name: String,
    bot: Option<String>,
    app: Option<String>,
    is_person: bool,
}

pub fn read(settings: &SourceSettings, token: &Secret, inbox: &mut dyn Inbox) -> Result<()> {
    let client = Client::new(settings, token)?;
    let me = client.call("auth.test", &[])?;
    let mut slack = Slack {
        own: Own {
            user: text(&me["user_id"]).to_owned(),
            name: me["user"].as_str().unwrap_or("daybook").to_owned(),
            bot: me["bot_id"].as_str().map(str::to_owned),
            app: None,
            is_person: token.expose().contains("xoxp-"),
        },
        workspace: Workspace { team: me["team_id"].as_str().map(str::to_owned), ..Workspace::default() },
        places: inbox.place(),
        look_back: i64::from(settings.thread_days.unwrap_or(THREAD_DAYS)).max(1) * super::DAY,
        floor: settings.since().map_or(0, |_| inbox.first_moment().timestamp()),
        client,
        inbox,
    };
    slack.client.all("users.list", &[], "members")?.iter().for_each(|user| slack.meet(user));
    for (channel, chat) in slack.channels()? {
        slack.read_channel(&channel, &chat)?;
    }
    Ok(())
}

impl Slack<'_> {
    fn meet(&mut self, user: &Value) {
        let Some(account) = account(user, self.workspace.team.as_deref()) else { return };
        if account.id == self.own.user {
            self.own.app = user["profile"]["api_app_id"].as_str().filter(|id| !id.is_empty()).map(str::to_owned);
        }
        self.workspace.bots.extend((user["is_bot"] == true).then(|| account.id.clone()));
        self.workspace.users.insert(account.id, account.name);
    }

    /// Those that have waited longest come first, so that a rate limit starves none.
    fn channels(&mut self) -> Result<Vec<(Value, OpenChat)>> {
        let (mut wanted, own) = (Vec::new(), self.inbox.own_chats());
        for channel in
            self.client.all("conversations.list", &[("types", "public_channel,private_channel")], "channels")?
        {
            let Some(id) = channel["id"].as_str() else { continue };
            let name = channel["name"].as_str().unwrap_or(id).to_owned();
            self.workspace.channels.insert(id.to_owned(), name.clone());
            let private = ["is_private", "is_im", "is_mpim"].iter().any(|flag| channel[flag] == true);
            let Some(chat) = self.inbox.open(Chat { platform: "slack", id: Some(id.to_owned()), name, private })?
            else {
                continue;
            };
            let is_wanted = match channel["is_archived"] == true {
                true => own.contains(&chat.key),
                false => chat.is_listed || channel["is_member"] != false,
            };
            wanted.extend(is_wanted.then_some((channel, chat)));
        }
        if wanted.is_empty() {
            self.inbox
                .advise(format!("it is in no channel; type /invite @{} in each that it should read", self.own.name));
        }
        wanted.sort_by_key(|(channel, _)| self.places.get(text(&channel["id"])).and_then(|place| place.done));
        Ok(wanted)
    }

    fn read_channel(&mut self, record: &Value, chat: &OpenChat) -> Result<()> {
        let (id, is_archived) = (text(&record["id"]), record["is_archived"] == true);
        let channel = Channel { key: chat.key.clone(), id: Some(id.to_owned()) };
        let is_final = is_archived && self.places.get(id).is_some_and(|place| place.is_archived);
        let result = if is_final { Ok(()) } else { self.catch_up(id, &channel, chat.start.timestamp()) };
        let (name, bot) = (&chat.name, &self.own.name);
        match result {
            Ok(()) => {
                self.places.entry(id.to_owned()).or_default().is_archived = is_archived;
                self.inbox.save(&self.places)?;
                self.inbox.caught_up(&chat.key);
            }
            Err(cause) => match cause.downcast_ref::<Refused>() {
                Some(refused) if refused.is_shut_out() && is_archived => {}
                Some(refused) if refused.is_shut_out() => {
                    let cause = format!("the bot is not in the channel {name}; type /invite @{bot} there");
                    self.inbox.trouble(&chat.key, cause);
                }
                Some(refused) if !refused.is_about_token() => self.inbox.trouble(&chat.key, refused.to_string()),
                _ => return Err(cause),
            },
        }
        Ok(())
    }

    fn take(&mut self, record: &Value, channel: &Channel) -> Result<()> {
        if self.own.sent(record) {
            return Ok(());
        }
        // Someone from another organisation is not in the list of users.
        let is_stranger = |id: &&str| !self.workspace.users.contains_key(*id) && !record["user_profile"].is_object();
        if let Some(id) = record["user"].as_str().filter(is_stranger) {
            match self.client.call("users.info", &[("user", id)]) {
                Ok(found) => self.meet(&found["user"]),
                Err(cause) if cause.is::<Refused>() => {}
                Err(cause) => return Err(cause),
            }
            self.workspace.users.entry(id.to_owned()).or_insert(id.to_owned());
        }
        match self.workspace.message(record, channel, self.inbox) {
            Ok(message) => self.inbox.message(message)?,
            Err(cause) => self.inbox.damage(format!("a message in {}", channel.key), cause.to_string()),
        }
        Ok(())
    }

    /// Oldest first.
    fn take_page<'p>(&mut self, page: &'p Value, channel: &Channel, after: i64) -> Result<Vec<&'p Value>> {
        let is_wanted = |record: &&Value| sweep::micros(&record["ts"]).is_none_or(|ts| ts > after);
        let mut records: Vec<&Value> = members(&page["messages"]).filter(is_wanted).collect();
        records.sort_by_key(|record| sweep::micros(&record["ts"]));
        records.iter().try_for_each(|record| self.take(record, channel))?;
        Ok(records)
    }
}

impl Own {
    /// What a person types is theirs, even if the token is too; what the app posts in their name carries its mark.
    fn sent(&self, record: &Value) -> bool {
        let is = |pointer: &str, ours: Option<&str>| {
            ours.is_some() && record.pointer(pointer).and_then(Value::as_str) == ours
        };
        let by_app = record["bot_id"].is_string() || record["app_id"].is_string();
        (is("/user", Some(&self.user)) && (by_app || !self.is_person))
            || is("/bot_id", self.bot.as_deref())
            || is("/app_id", self.app.as_deref())
            || is("/bot_profile/app_id", self.app.as_deref())
    }
}
