//! `memory/_all/directory.md`: each chat's key and how far it was read, and what the names in the journals stand for.
//! It is why a rename orphans nothing, and why a fresh clone knows what was not read.

use std::collections::BTreeMap;

use crate::{
    markdown::{
        DOT, Document, escape,
        table::{self, Table},
        unescape,
    },
    model::{ChatRecord, Outage, Time},
};

/// The last is written only when a chat needs it.
const CHAT_COLUMNS: [&str; 7] = ["Key", "Chat", "Also known as", "Read to", "Read by", "Trouble", "Private thread"];
const OUTAGE_COLUMNS: [&str; 5] = ["Read by", "From", "Until", "Noticed", "Cause"];
const NAME_COLUMNS: [&str; 4] = ["Name", "Is", "Id", "Project"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Directory {
    pub chats: Vec<ChatRecord>,
    pub names: Vec<Name>,
    pub outages: Vec<Outage>,
}

/// A name that a journal may hold. No two things of a sort share one, and it is never taken back.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Name {
    pub shown: String,
    pub sort: Sort,
    /// Its id in the settings, or the account of a person that they do not list.
    pub id: String,
    /// An item's project.
    pub project: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Person,
    Project,
    Item,
    /// A name in the settings that several chats have had. Its id is the key of the one that it stands for.
    Chat,
}

const SORTS: [(Sort, &str); 4] =
    [(Sort::Person, "person"), (Sort::Project, "project"), (Sort::Item, "item"), (Sort::Chat, "chat")];

impl Directory {
    pub fn parse(document: &Document) -> Directory {
        let mut directory = Directory::default();
        for table in Table::all(document) {
            let known = CHAT_COLUMNS.iter().chain(&OUTAGE_COLUMNS).chain(&NAME_COLUMNS);
            let places: BTreeMap<&str, usize> = known.filter_map(|name| Some((*name, table.column(name)?))).collect();
            for row in &table.rows {
                let raw = |column: &str| row.get(*places.get(column)?).map(String::as_str);
                let cell = |column: &str| raw(column).filter(|cell| !cell.is_empty()).map(unescape);
                let time = |column: &str| cell(column).and_then(|at| Time::parse_from_rfc3339(&at).ok());
                let list = |column: &str| {
                    let members = raw(column).unwrap_or_default().split(DOT);
                    members.filter(|member| !member.is_empty()).map(unescape).collect()
                };
                let [key, name, aliases, read_to, sources, trouble, private] = CHAT_COLUMNS;
                if let (Some(key), Some(name), Some(read_to)) = (cell(key), cell(name), time(read_to)) {
                    let (aliases, sources, trouble) = (list(aliases), list(sources), cell(trouble));
                    let is_private_thread = cell(private).is_some();
                    directory.chats.push(ChatRecord {
                        key,
                        name,
                        aliases,
                        read_to,
                        sources,
                        trouble,
                        is_private_thread,
                    });
                }
                let [source, from, until, noticed, cause] = OUTAGE_COLUMNS;
                if let (Some(source), Some(noticed), Some(cause)) = (cell(source), time(noticed), cell(cause)) {
                    directory.outages.push(Outage { source, from: time(from), until: time(until), noticed, cause });
                }
                let [shown, sort, id, project] = NAME_COLUMNS.map(cell);
                let sort = SORTS.iter().find(|(_, word)| Some(*word) == sort.as_deref());
                if let (Some(shown), Some(&(sort, _)), Some(id)) = (shown, sort, id) {
                    directory.names.push(Name { shown, sort, id, project });
                }
            }
        }
        directory
    }

    /// Adds what another copy's directory knows. A chat that both have is then in it twice, until a [`super::Studio`]
    /// makes the two one.
    pub fn join(&mut self, mut other: Directory) {
        let is_taken = |name: &Name| {
            self.names.iter().any(|own| own.shown == name.shown && own.sort == name.sort && own.project == name.project)
        };
        other.names.retain(|name| !is_taken(name));
        self.names.extend(other.names);
        self.chats.extend(other.chats);
    }

    pub fn print(&self) -> String {
        let has_private = self.chats.iter().any(|chat| chat.is_private_thread);
        let columns = &CHAT_COLUMNS[..CHAT_COLUMNS.len() - usize::from(!has_private)];
        let chat = |chat: &ChatRecord| {
            let list = |members: &[String]| members.iter().map(|member| escape(member)).collect::<Vec<_>>().join(DOT);
            let (aliases, sources) = (list(&chat.aliases), list(&chat.sources));
            let trouble = escape(chat.trouble.as_deref().unwrap_or_default());
            let mut row =
                vec![escape(&chat.key), escape(&chat.name), aliases, chat.read_to.to_rfc3339(), sources, trouble];
            row.extend(has_private.then(|| if chat.is_private_thread { "yes" } else { "" }.to_owned()));
            row
        };
        let outage = |outage: &Outage| {
            let times = [outage.from, outage.until, Some(outage.noticed)];
            let [from, until, noticed] = times.map(|at| at.map_or(String::new(), |at| at.to_rfc3339()));
            vec![escape(&outage.source), from, until, noticed, escape(&outage.cause)]
        };
        let name = |name: &Name| {
            let project = name.project.as_deref().unwrap_or_default();
            [&name.shown, SORTS[name.sort as usize].1, &name.id, project].map(escape).to_vec()
        };
        let tables = [
            ("Chats", table::print(columns, &self.chats.iter().map(chat).collect::<Vec<_>>())),
            ("Not read", table::print(&OUTAGE_COLUMNS, &self.outages.iter().map(outage).collect::<Vec<_>>())),
            ("Names", table::print(&NAME_COLUMNS, &self.names.iter().map(name).collect::<Vec<_>>())),
        ];
        let filled = tables.iter().filter(|(_, table)| !table.is_empty());
        let sections: String = filled.map(|(title, table)| format!("\n## {title}\n\n{table}\n")).collect();
        format!(
            "# Directory\n\ndaybook keeps this file so that renaming a chat, person or item orphans no entry. \
             Make such changes in `daybook.yaml`.\n{sections}"
        )
    }
}
