//! Microsoft Teams: Graph's `chatMessage` records, in its pages or in the admin centre's export.

mod content;
mod directory;

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use regex::regex;
use serde_json::Value;

use super::{
    Account, Chat, Export, Files, Sink, edition_by_time,
    find::{Candidate, Found},
    json::{members, pages, word},
};
use crate::model::{Id, Message, Time};
use content::Content;
use directory::Directory;

/// The kinds of sender that are in another organisation, or in none.
const OUTSIDERS: [&str; 5] =
    ["federatedUser", "anonymousGuest", "personalMicrosoftAccountUser", "skypeUser", "emailUser"];

pub struct Teams {
    pub files: Files,
    pub names: Vec<String>,
}

/// One file, as a first reading of it shows it.
struct Outline {
    /// What the file's name calls its chat, if it has only one.
    name: Option<String>,
    /// Whether it holds someone's chats, rather than one that they chose to export.
    is_of_account: bool,
}

struct Reader<'a> {
    directory: Directory,
    /// The keys of the chats met so far, by ID.
    keys: HashMap<String, String>,
    sink: &'a mut dyn Sink,
}

pub fn tell(file: &Candidate) -> Option<Found> {
    let fields = [regex!(r#"(?i)"createdDateTime"\s*:"#), regex!(r#"(?i)"(messageType|channelIdentity)"\s*:"#)];
    let is_teams = file.is_json() && fields.iter().all(|field| field.is_match(file.text));
    is_teams.then(|| Found::Member { set: "teams".to_owned(), join: |files, names| Box::new(Teams { files, names }) })
}

impl Export for Teams {
    fn read(&self, sink: &mut dyn Sink) -> Result<()> {
        let mut directory = Directory::read(&self.files, sink)?;
        let outlines = self.names.iter().map(|name| self.outline(name, &mut directory)).collect::<Result<Vec<_>>>()?;
        let mut reader = Reader { directory, keys: HashMap::new(), sink };
        for (name, outline) in self.names.iter().zip(outlines) {
            pages::read(&self.files, name, &mut |place, record| match record {
                Ok(record) => reader.thread(&record, &outline, &place),
                Err(cause) => {
                    reader.sink.damage(place, cause);
                    Ok(())
                }
            })?;
        }
        Ok(())
    }

    /// The admin export's other lists, some of which look like messages.
    fn owns(&self, name: &str) -> bool {
        regex!(r"(^|/)(meetings|teamMembers|teamInstalledApps)_[0-9a-f-]+\.json$").is_match(name)
    }
}

impl Teams {
    /// Also learns the senders' names, which Graph leaves out of reactions.
    fn outline(&self, name: &str, directory: &mut Directory) -> Result<Outline> {
        let mut chats = HashSet::new();
        pages::read(&self.files, name, &mut |_, record| {
            let record = record.unwrap_or_default();
            for message in with_replies(&record) {
                chats.extend(chat_id(message));
                directory.learn_person(&message["from"]["user"]);
            }
            Ok(())
        })?;
        let (file, folder) = self.files.own_names(name);
        let is_listed = regex!(r"(^|/)users/[^/]+/[^/]+$").is_match(name);
        let paging =
            regex!(r"(?i)[-_. ]*((messages?|replies|page|response|export)[-_. ]*\d*[-_. ]*)*(\(\d+\)|^\d+)?\.json$");
        let own = paging.replace(&file, "").into_owned();
        let name = if own.is_empty() { folder } else { own };
        Ok(Outline {
            name: Some(name).filter(|name| chats.len() == 1 && !name.is_empty() && !is_listed),
            is_of_account: chats.len() > 1 || is_listed,
        })
    }
}

impl Reader<'_> {
    fn thread(&mut self, post: &Value, outline: &Outline, place: &str) -> Result<()> {
        let Some(id) = chat_id(post) else {
            self.sink.damage(place.to_owned(), "it has neither a `chatId` nor a `channelIdentity`".to_owned());
            return Ok(());
        };
        if !self.keys.contains_key(&id) {
            let is_chat = !post["channelidentity"]["channelid"].is_string();
            let team = word(&post["channelidentity"]["teamid"]);
            let name = self.directory.chat_name(&id, team.as_deref()).or(outline.name.clone()).unwrap_or(id.clone());
            let private = (is_chat && outline.is_of_account) || self.directory.is_private(&id, team.as_deref());
            let key = self.sink.chat(Chat { platform: "teams", id: Some(id.clone()), name, private })?;
            self.keys.insert(id.clone(), key);
        }
        for record in with_replies(post) {
            match self.message(record, &self.keys[&id]) {
                Ok(message) => {
                    if OUTSIDERS.iter().any(|kind| record["from"]["user"]["useridentitytype"] == *kind) {
                        let (id, name) = (message.account.clone(), message.author.clone());
                        self.sink.account(Account { id, name, is_outside: true, ..Account::default() });
                    }
                    self.sink.message(message)?;
                }
                Err(cause) => self.sink.damage(place.to_owned(), cause.to_string()),
            }
        }
        Ok(())
    }

    fn message(&self, record: &Value, chat: &str) -> Result<Message> {
        let key = word(&record["id"]).context("it has no `id`")?;
        let at =
            time(&record["createddatetime"]).context("it has no `createdDateTime` such as 2026-05-13T07:14:00Z")?;
        let (account, author) = self.directory.identify(&record["from"]).unwrap_or(("teams".into(), "Teams".into()));
        let Content { text, files, quoted, is_unknown } = Content::of(record, &self.directory);
        // A reaction moves `lastModifiedDateTime` too.
        let edited_at = time(&record["lastediteddatetime"]).map_or(0, |at| at.timestamp());
        let is_event =
            record["eventdetail"].is_object() || record["messagetype"].as_str().is_some_and(|it| it != "message");
        let mut message = Message {
            id: Id::new(chat, &key),
            account,
            author,
            at,
            text,
            files,
            reply_to: quoted.or(word(&record["replytoid"])).map(|parent| Id::new(chat, &parent)),
            url: word(&record["weburl"]),
            notice: is_event,
            bot: record["from"]["application"].is_object() && !record["from"]["user"].is_object(),
            edition: Some(edition_by_time(edited_at)),
            ..Message::default()
        };
        if time(&record["deleteddatetime"]).is_some() {
            return Ok(message.deleted());
        }
        if is_event && message.text.is_empty() {
            message.text = content::event(&record["eventdetail"]);
        } else if is_unknown && message.text.is_empty() && message.files.is_empty() {
            message.keep_raw(&serde_json::json!({"body": record["body"], "attachments": record["attachments"]}));
        }
        for reaction in members(&record["reactions"]) {
            if let Some((account, author)) = self.directory.identify(&reaction["user"]) {
                message.react(reaction["reactiontype"].as_str().unwrap_or_default(), &account, &author);
            }
        }
        Ok(message)
    }
}

fn with_replies(post: &Value) -> impl Iterator<Item = &Value> {
    [post].into_iter().chain(members(&post["replies"]))
}

fn chat_id(record: &Value) -> Option<String> {
    word(&record["channelidentity"]["channelid"]).or(word(&record["chatid"])).map(|id| id.replace('/', "%2F"))
}

/// Windows PowerShell saves a time as `/Date(milliseconds)/`.
fn time(value: &Value) -> Option<Time> {
    let text = value.as_str()?;
    match text.strip_prefix("/Date(").and_then(|rest| rest.strip_suffix(")/")) {
        Some(milliseconds) => chrono::DateTime::from_timestamp_millis(milliseconds.parse().ok()?).map(Time::from),
        None => text.parse().ok(),
    }
}
