//! The names of teams, channels, chats and people, from the lists that lie beside the messages.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use regex::regex;
use serde_json::Value;

use crate::source::{
    Account, Files, Sink,
    json::{pages, word},
};

#[derive(Default)]
pub struct Directory {
    /// Of teams, channels and chats, by ID.
    names: HashMap<String, String>,
    private: HashSet<String>,
    people: HashMap<String, String>,
}

impl Directory {
    pub fn read(files: &Files, sink: &mut dyn Sink) -> Result<Directory> {
        let mut directory = Directory::default();
        for name in files.names() {
            let list = regex!(r"(?i)(?:^|/)(?:(?<users>usersList)|teams(?:List)?|channels(?:_[^/]*)?|chats)\.json$");
            let Some(list) = list.captures(name) else { continue };
            pages::read(files, name, &mut |place, record| {
                match record {
                    Ok(user) if list.name("users").is_some() => {
                        directory.learn_person(&user);
                        account(&user).into_iter().for_each(|account| sink.account(account));
                    }
                    Ok(record) => directory.learn_place(&record),
                    Err(cause) => sink.damage(place, cause),
                }
                Ok(())
            })?;
        }
        Ok(directory)
    }

    pub fn learn_person(&mut self, user: &Value) {
        self.people.extend(word(&user["id"]).zip(word(&user["displayname"])));
    }

    fn learn_place(&mut self, record: &Value) {
        let either = |keys: &[&str]| keys.iter().find_map(|key| word(&record[key]));
        let Some(id) = either(&["groupsid", "id"]) else { return };
        if either(&["membershiptype", "privacy", "visibility"]).is_some_and(|it| it.eq_ignore_ascii_case("private")) {
            self.private.insert(id.clone());
        }
        self.names.extend(either(&["displayname", "name", "topic"]).map(|name| (id, name)));
    }

    /// Every team has a channel General, so a channel's name starts with its team's.
    pub fn chat_name(&self, id: &str, team: Option<&str>) -> Option<String> {
        let Some(own) = self.names.get(id) else { return self.pair(id) };
        Some(team.and_then(|team| self.names.get(team)).map_or(own.clone(), |team| format!("{team} - {own}")))
    }

    /// The ID of a chat between two people is made of theirs.
    fn pair(&self, id: &str) -> Option<String> {
        let (one, other) = id.strip_prefix("19:")?.strip_suffix("@unq.gbl.spaces")?.split_once('_')?;
        Some(format!("{}, {}", self.people.get(one)?, self.people.get(other)?))
    }

    pub fn is_private(&self, id: &str, team: Option<&str>) -> bool {
        self.private.contains(id) || team.is_some_and(|team| self.private.contains(team))
    }

    /// The account and the name in one of Graph's identity sets.
    pub fn identify(&self, identities: &Value) -> Option<(String, String)> {
        let identity = ["user", "application"].iter().map(|kind| &identities[kind]).find(|it| it.is_object())?;
        let name = word(&identity["displayname"]);
        let account = word(&identity["id"]).or(name.clone())?;
        let name = name.or_else(|| self.people.get(&account).cloned()).unwrap_or(account.clone());
        Some((account, name))
    }
}

fn account(user: &Value) -> Option<Account> {
    Some(Account {
        id: word(&user["id"])?,
        name: word(&user["displayname"])?,
        role: word(&user["jobtitle"]),
        zone: None,
        is_outside: word(&user["userprincipalname"]).is_some_and(|name| name.contains("#EXT#")),
    })
}
