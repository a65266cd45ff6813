//! A Slack export: `users.json`, lists of channels, and a folder of day files for each channel.

mod content;
mod dump;
mod markup;
pub(super) mod record;

pub use dump::Dump;

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::{
    Account, Chat, Export, Files, Sink,
    files::folder_of,
    json::{first_text, members},
    pdf,
};
use crate::model::{Attachment, Date, Message, commonest};
use record::{Channel, Workspace};

/// Each list of chats, and whether those in it are private.
const LISTS: [(&str, bool); 4] =
    [("channels.json", false), ("groups.json", true), ("mpims.json", true), ("dms.json", true)];

struct Slack {
    files: Files,
    /// Empty, or ending in a slash.
    root: String,
    /// The day files in each channel's folder.
    folders: BTreeMap<String, Vec<String>>,
}

pub fn find(files: &Files) -> Vec<Box<dyn Export>> {
    let mut roots: BTreeMap<String, BTreeMap<String, Vec<String>>> = BTreeMap::new();
    for name in files.names() {
        let (path, own) = name.rsplit_once('/').unwrap_or(("", name));
        if own.strip_suffix(".json").is_some_and(|day| day.parse::<Date>().is_ok()) {
            let (root, folder) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
            let folder = if folder.is_empty() { files.own_name() } else { folder.to_owned() };
            roots.entry(root.to_owned()).or_default().entry(folder).or_default().push(name.to_owned());
        } else if let Some(root) =
            name.strip_suffix("channels.json").filter(|root| files.has(&format!("{root}users.json")))
        {
            roots.entry(root.to_owned()).or_default();
        }
    }
    let exports = roots.into_iter().map(|(root, folders)| Slack { files: files.clone(), root, folders });
    exports.filter(Slack::is_slack).map(|export| Box::new(export) as Box<dyn Export>).collect()
}

impl Export for Slack {
    fn read(&self, sink: &mut dyn Sink) -> Result<()> {
        let mut workspace = self.workspace(sink);
        let mut listed: HashMap<String, Chat> = HashMap::new();
        for (file, private) in LISTS {
            for record in self.list(file, sink) {
                let Some(id) = record["id"].as_str() else { continue };
                let people = members(&record["members"]).filter_map(Value::as_str);
                let between = || people.map(|id| workspace.user(id)).collect::<Vec<_>>().join(", ");
                let own = record["name"].as_str().map(|name| name.nfc().collect::<String>());
                let name = own.clone().or(Some(between()).filter(|names| !names.is_empty())).unwrap_or(id.to_owned());
                let private = private || ["is_private", "is_im", "is_mpim"].iter().any(|flag| record[flag] == true);
                workspace.channels.insert(id.to_owned(), name.clone());
                let chat = Chat { platform: "slack", id: Some(id.to_owned()), name, private };
                listed.extend(own.map(|name| (name, chat.clone())));
                listed.insert(id.to_owned(), chat);
            }
        }

        for (folder, days) in &self.folders {
            let unlisted =
                || Chat { platform: "slack", id: None, name: folder.clone(), private: folder.starts_with("mpdm-") };
            let chat = listed.get(folder).cloned().unwrap_or_else(unlisted);
            let channel = Channel { id: chat.id.clone(), key: sink.chat(chat)? };
            for name in days {
                let mut records: Vec<(usize, Value)> = self.records(name, sink).into_iter().enumerate().collect();
                records.sort_by_cached_key(|(_, record)| record["ts"].as_str().map(|ts| (ts.len(), ts.to_owned())));
                for (index, record) in records {
                    match workspace.message(&record, &channel, sink) {
                        Ok(message) => sink.message(Message { attachments: self.pdfs(&record, name), ..message })?,
                        Err(cause) => {
                            sink.damage(format!("{}, record {}", self.files.shown(name), index + 1), cause.to_string())
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// slackdump saves the channels' files too.
    fn owns(&self, name: &str) -> bool {
        let Some(rest) = name.strip_prefix(&self.root) else { return false };
        let is_upload = rest.starts_with("__uploads/") || rest.contains("/attachments/");
        // One channel's folder may be imported by itself.
        let folder = rest.split_once('/').map_or_else(|| self.files.own_name(), |(folder, _)| folder.to_owned());
        let is_day =
            self.folders.get(&folder).is_some_and(|days| days.binary_search_by(|day| (**day).cmp(name)).is_ok());
        is_upload || is_day
    }
}

impl Slack {
    /// Those that slackdump saved, in either of its layouts. `day` is the name of the record's file.
    fn pdfs(&self, record: &Value, day: &str) -> Vec<Attachment> {
        let read = |file: &Value| {
            let (id, name) = (file["id"].as_str()?, file["name"].as_str()?);
            let paths =
                [format!("{}__uploads/{id}/{name}", self.root), format!("{}attachments/{id}-{name}", folder_of(day))];
            paths.iter().find_map(|path| pdf::from_file(&self.files, path, name))
        };
        members(&record["files"]).filter_map(read).collect()
    }

    /// Reads the users.
    fn workspace(&self, sink: &mut dyn Sink) -> Workspace {
        let mut workspace = Workspace::default();
        // Enterprise Grid lists its people once, above the folder of each workspace.
        let above = self.root.rsplit_once("teams/").filter(|(_, own)| own.matches('/').count() == 1);
        let listed = format!("{}org_users.json", above.map_or(&*self.root, |(root, _)| root));
        let colleagues = if self.files.has(&listed) { self.records(&listed, sink) } else { Vec::new() };
        let own = self.list("users.json", sink);
        let home = commonest(own.iter().chain(&colleagues).filter_map(|user| Some((user["team_id"].as_str()?, 1))));
        let at_home = own.iter().map(|user| (user, home));
        for (user, team) in at_home.chain(colleagues.iter().map(|user| (user, user["team_id"].as_str()))) {
            let Some(account) = account(user, team) else { continue };
            workspace.bots.extend((user["is_bot"] == true).then(|| account.id.clone()));
            workspace.users.insert(account.id.clone(), account.name.clone());
            sink.account(account);
        }
        workspace.team = home.map(str::to_owned);
        workspace
    }

    /// Files that are named for days are Slack's if its lists are beside them, or if they hold its timestamps.
    fn is_slack(&self) -> bool {
        let has_ts = |name: &String| self.files.text(name).is_ok_and(|text| text.contains("\"ts\""));
        self.files.has(&format!("{}channels.json", self.root)) || self.folders.values().flatten().take(20).any(has_ts)
    }

    fn list(&self, file: &str, sink: &mut dyn Sink) -> Vec<Value> {
        let name = format!("{}{file}", self.root);
        if self.files.has(&name) { self.records(&name, sink) } else { Vec::new() }
    }

    /// The members of a file's array. Of a file that is cut short, those before the cut.
    fn records(&self, name: &str, sink: &mut dyn Sink) -> Vec<Value> {
        let text = match self.files.text(name) {
            Ok(text) => text,
            Err(cause) => {
                sink.damage(self.files.shown(name), cause.to_string());
                return Vec::new();
            }
        };
        // slackdump writes an empty list as `null`.
        serde_json::from_str(&text).map(Option::unwrap_or_default).unwrap_or_else(|cause| {
            let what =
                if cause.is_data() { "it is not a list of records" } else { "it is not valid JSON from there on" };
            sink.damage(format!("{}:{}:{}", self.files.shown(name), cause.line(), cause.column()), what.to_owned());
            salvage(&text)
        })
    }
}

fn salvage(array: &str) -> Vec<Value> {
    let mut records = Vec::new();
    let mut rest = array.trim_start().strip_prefix('[').unwrap_or_default();
    loop {
        let mut values = serde_json::Deserializer::from_str(rest).into_iter();
        let Some(Ok(record)) = values.next() else { return records };
        records.push(record);
        rest = rest[values.byte_offset()..].trim_start().trim_start_matches(',');
    }
}

pub(super) fn account(user: &Value, home: Option<&str>) -> Option<Account> {
    let is_guest = ["is_restricted", "is_ultra_restricted", "is_stranger"].iter().any(|flag| user[flag] == true);
    let id = user["id"].as_str()?;
    Some(Account {
        id: id.to_owned(),
        name: first_text(user, &["/real_name", "/profile/real_name", "/profile/display_name", "/name"])
            .unwrap_or(id)
            .to_owned(),
        role: first_text(user, &["/profile/title"]).map(str::to_owned),
        zone: user["tz"].as_str().map(str::to_owned),
        is_outside: is_guest || user["team_id"].as_str().is_some_and(|team| Some(team) != home),
    })
}
