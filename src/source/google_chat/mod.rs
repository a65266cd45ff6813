//! Google Chat from Google Takeout: a folder for each space, with `messages.json` and `group_info.json`.

mod date;

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use regex::regex;
use serde_json::Value;

use super::{
    Chat, Export, Files, Sink,
    files::folder_of,
    find::{Candidate, Found},
    json::{Document, Records, members, word},
    parts, pdf,
};
use crate::{
    model::{Edition, Id, Message, Time},
    text::digest,
};

/// The keys of a record that hold none of its content, or content that is read.
const KNOWN: [&str; 14] = [
    "annotations",
    "attached_files",
    "created_date",
    "creator",
    "deletion_metadata",
    "message_id",
    "message_labels",
    "message_state",
    "previous_message_versions",
    "quoted_message_metadata",
    "reactions",
    "text",
    "topic_id",
    "updated_date",
];

pub struct GoogleChat {
    pub files: Files,
    pub names: Vec<String>,
}

/// The space or direct message whose records are being read.
struct Space<'a> {
    files: &'a Files,
    folder: &'a str,
    key: String,
    is_direct: bool,
    /// Names by mail address.
    people: HashMap<String, String>,
    /// The first message of each thread.
    openers: HashMap<String, Id>,
    /// Messages by a digest of sender and text, which is all that a quotation says of them.
    said: HashMap<String, Id>,
    sent_files: HashSet<String>,
    latest: Option<Time>,
}

pub fn tell(file: &Candidate) -> Option<Found> {
    let fields = [
        regex!(r#""messages"\s*:\s*\["#),
        regex!(r#""(created|deleted)_date"\s*:"#),
        regex!(r#""(topic_id|user_type)"\s*:"#),
    ];
    let is_chat = file.is_json() && fields.iter().all(|field| field.is_match(file.text));
    is_chat
        .then(|| Found::Member { set: "gchat".to_owned(), join: |files, names| Box::new(GoogleChat { files, names }) })
}

impl Export for GoogleChat {
    fn read(&self, sink: &mut dyn Sink) -> Result<()> {
        for name in &self.names {
            let document = Document { files: self.files.clone(), name: name.clone() };
            let first = document.start().map(|(_, first)| first).unwrap_or_default();
            document.read(sink, |_, records, sink| self.enter(name, &first, sink)?.read(records, sink))?;
        }
        Ok(())
    }

    fn owns(&self, name: &str) -> bool {
        let folder = folder_of(name);
        let is_sent =
            name[folder.len()..].starts_with("File-") && self.names.iter().any(|own| folder_of(own) == folder);
        is_sent || name.ends_with("/unsentmessages.json")
    }
}

impl GoogleChat {
    fn enter<'a>(&'a self, name: &'a str, first: &Value, sink: &mut dyn Sink) -> Result<Space<'a>> {
        let (folder, (_, folder_name)) = (folder_of(name), self.files.own_names(name));
        let info = self.files.text(&format!("{folder}group_info.json")).ok();
        let info: Value = info.and_then(|info| serde_json::from_str(&info).ok()).unwrap_or_default();
        let people: Vec<(String, String)> = members(&info["members"]).filter_map(person).collect();

        let in_folder = regex!(r"^(?:Space|DM) (\S+)$").captures(&folder_name).map(|found| found[1].to_owned());
        let id = path(first).map(|[space, ..]| space.to_owned()).or(in_folder);
        let between = people.iter().map(|(_, name)| &**name).collect::<Vec<_>>().join(", ");
        let title = word(&info["name"]).filter(|title| title != "Group Chat");
        let is_direct = folder_name.starts_with("DM ") || (title.is_none() && info.is_object());
        let mut shown = [title.unwrap_or_default(), between, folder_name].into_iter().filter(|it| !it.is_empty());
        let chat = Chat {
            platform: "gchat",
            id,
            name: shown.next().unwrap_or("unnamed".to_owned()).replace('/', "-"),
            // One that is given by itself, or as its own folder, was chosen.
            private: is_direct && !folder.is_empty(),
        };
        Ok(Space {
            files: &self.files,
            folder,
            key: sink.chat(chat)?,
            is_direct,
            people: people.into_iter().collect(),
            openers: HashMap::new(),
            said: HashMap::new(),
            sent_files: HashSet::new(),
            latest: None,
        })
    }
}

impl Space<'_> {
    fn read(&mut self, records: &mut Records, sink: &mut dyn Sink) -> Result<()> {
        let mut undated = Vec::new();
        while let Some(record) = records.next(sink)? {
            let is_deleted = record["message_state"] == "DELETED" || record["deletion_metadata"].is_object();
            if is_deleted || record["deleted_date"].is_string() {
                undated.extend(path(&record).map(|[.., key]| Id::new(&self.key, key)));
                self.latest = self.latest.or(time(&record["deleted_date"]));
            } else {
                match self.message(&record) {
                    Ok(message) => sink.message(message)?,
                    Err(cause) => sink.damage(records.place(), cause.to_string()),
                }
            }
            // A deleted record has neither sender nor time, so it takes the time of its neighbour.
            let Some(at) = self.latest else { continue };
            for id in undated.drain(..) {
                let (account, author) = ("unknown".to_owned(), "unknown".to_owned());
                sink.message(Message { id, account, author, at, ..Message::default() }.deleted())?;
            }
        }
        Ok(())
    }

    fn message(&mut self, record: &Value) -> Result<Message> {
        // An edited record may have its first date only in its first version.
        let versions = [record].into_iter().chain(members(&record["previous_message_versions"]));
        let at = versions.filter_map(|it| time(&it["created_date"])).min().or(time(&record["updated_date"]));
        let at =
            at.context("it has no `created_date` in a form that daybook knows; export with the account in English")?;
        self.latest = Some(at);
        let (account, author) = person(&record["creator"]).unwrap_or(("unknown".to_owned(), "unknown".to_owned()));
        self.people.insert(account.clone(), author.clone());
        let own = record["text"].as_str().unwrap_or_default();
        let made = || digest(format!("{at} {account} {own} {}", record["topic_id"]), 16);
        let id = Id::new(&self.key, &path(record).map_or_else(made, |[.., key]| key.to_owned()));
        let edited_at = time(&record["updated_date"]).map_or(0, |at| at.timestamp());
        let kind = if self.is_direct { "dm" } else { "room" };
        let mut message = Message {
            reply_to: self.opener(record, &id),
            id,
            account,
            author,
            at,
            text: parts::lines([own.to_owned()].into_iter().chain(links(record, own))),
            url: path(record).map(|path| format!("https://chat.google.com/{kind}/{}", path.join("/"))),
            bot: record["creator"]["user_type"] == "Bot",
            edition: Some(Edition::of(own, edited_at)),
            ..Message::default()
        };
        self.quote(&record["quoted_message_metadata"], &mut message);
        self.said.insert(digest(format!("{} {own}", message.account), 16), message.id.clone());
        members(&record["attached_files"]).for_each(|file| self.attach(file, &mut message));
        for reaction in members(&record["reactions"]) {
            for account in members(&reaction["reactor_emails"]).filter_map(word).map(|it| it.to_lowercase()) {
                let emoji = reaction["emoji"]["unicode"].as_str().unwrap_or_default();
                message.react(emoji, &account, self.people.get(&account).unwrap_or(&account));
            }
        }
        let has_unknown = record.as_object().is_some_and(|it| it.keys().any(|key| !KNOWN.contains(&&**key)));
        if message.text.is_empty() && message.files.is_empty() && has_unknown {
            message.keep_raw(record);
        }
        Ok(message)
    }

    /// The first message of a record's thread, unless it is that itself.
    fn opener(&mut self, record: &Value, id: &Id) -> Option<Id> {
        let opener = self.openers.entry(word(&record["topic_id"])?).or_insert_with(|| id.clone());
        Some(opener.clone()).filter(|opener| opener != id)
    }

    /// A quotation from this space is what the message replies to. One from elsewhere is a forward.
    fn quote(&self, quoted: &Value, message: &mut Message) {
        let Some(words) = quoted["text"].as_str().filter(|words| !words.is_empty()) else { return };
        let (account, author) = person(&quoted["creator"]).unzip();
        match self.said.get(&digest(format!("{} {words}", account.unwrap_or_default()), 16)) {
            Some(parent) => message.reply_to = Some(parent.clone()),
            None => message.text = parts::with_forward(&message.text, author.as_deref(), words),
        }
    }

    fn attach(&mut self, file: &Value, message: &mut Message) {
        let saved = word(&file["export_name"]);
        let Some(name) = word(&file["original_name"]).or(saved.clone()) else { return };
        // Takeout numbers files of one name on disk, but not here, so only the first is known to be this one.
        if let Some(saved) = saved.filter(|saved| self.sent_files.insert(saved.clone())) {
            message.attachments.extend(pdf::from_file(self.files, &format!("{}{saved}", self.folder), &name));
        }
        message.files.push(name);
    }
}

/// The space, the thread and the message.
fn path(record: &Value) -> Option<[&str; 3]> {
    let parts: Vec<&str> = record["message_id"].as_str()?.split('/').filter(|part| !part.is_empty()).collect();
    parts.try_into().ok()
}

/// The account and the name.
fn person(user: &Value) -> Option<(String, String)> {
    let name = word(&user["name"]);
    let account = word(&user["email"]).map(|address| address.to_lowercase()).or(name.clone())?;
    Some((account.clone(), name.unwrap_or(account)))
}

fn time(value: &Value) -> Option<Time> {
    date::parse(value.as_str()?)
}

/// The Drive files, links, tasks and calls that a message shows and its text does not name.
fn links<'a>(record: &'a Value, text: &'a str) -> impl Iterator<Item = String> + 'a {
    members(&record["annotations"]).filter_map(move |annotation| {
        let (drive, page) = (&annotation["drive_metadata"], &annotation["url_metadata"]);
        if let Some(id) = word(&drive["id"]) {
            let title = word(&drive["title"]).unwrap_or_default();
            return Some(if text.contains(&id) {
                title
            } else {
                format!("{title} (https://drive.google.com/open?id={id})")
            });
        }
        let app = &annotation["gsuite_integration_metadata"];
        let titles =
            [&app["tasks_data"]["task_properties"]["title"], &app["calendar_event_data"]["calendar_event"]["title"]];
        let wrapped = &page["url"]["private_do_not_access_or_else_safe_url_wrapped_value"];
        let addresses = [&page["url"], wrapped, &annotation["video_call_metadata"]["meeting_space"]["meeting_url"]];
        let is_new = |words: &String| {
            !text.contains(words.trim_start_matches("https://").trim_start_matches("http://").trim_end_matches('/'))
        };
        titles.into_iter().chain(addresses).find_map(word).filter(is_new)
    })
}
