//! A tracker is a file whose front matter says what it lists and in which columns. docs/vault.md describes the keys.

mod rows;

pub use rows::extra_totals;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Page, Templates, freshness, page::capital};
use crate::{
    config::{Config, ItemType},
    model::{Diagnostic, Kind, words::nearest},
    vault::{
        ALL, Document, MEMORY,
        markdown::escape,
        table::{self, SOURCE},
    },
};

/// The front matter key that makes a file a tracker.
pub const LISTS: &str = "lists";

pub const ITEM: &str = "Item";
pub use table::STATE;
pub const WHAT: &str = "What";
pub const WHO: &str = "Who";
pub const KIND: &str = "Kind";
pub const DUE: &str = "Due";
pub const OWNER: &str = "Owner";
pub const AMOUNT: &str = "Amount";
pub const BALL: &str = "Ball";
pub const PROJECT: &str = "Project";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum List {
    Entries,
    Items,
    Threads,
    Deadlines,
    Approvals,
    Extras,
}

#[derive(Clone, Debug)]
pub struct Tracker {
    pub list: List,
    /// `None` for all of them.
    pub project: Option<String>,
    pub item_type: Option<ItemType>,
    /// Empty for all of them.
    pub kinds: Vec<Kind>,
    pub columns: Vec<String>,
}

#[derive(Serialize)]
struct Variables {
    title: String,
    notices: Vec<String>,
    table: String,
    empty: String,
    footer: String,
}

impl List {
    /// The columns that it has unless told otherwise, and those that it can have as well.
    fn columns(self) -> (&'static [&'static str], &'static [&'static str]) {
        match self {
            List::Entries => (&["Date", KIND, ITEM, WHO, WHAT, SOURCE], &[DUE, OWNER, "Chat", "Files", PROJECT]),
            List::Items => (
                &[ITEM, STATE, "Version", "Rounds", "Client rounds", DUE, BALL, "Last news"],
                &["Type", "Briefed", PROJECT],
            ),
            List::Threads => {
                (&[STATE, KIND, ITEM, WHO, WHAT, OWNER, "Days", DUE, SOURCE], &["Chat", "Chases", PROJECT])
            }
            List::Deadlines => (&[STATE, DUE, ITEM, WHAT, OWNER, "History", SOURCE], &[WHO, PROJECT]),
            List::Approvals => (&[STATE, ITEM, "Date", WHO, WHAT, SOURCE], &["Chat", PROJECT]),
            List::Extras => (&[WHAT, ITEM, WHO, "Asked", STATE, "Since", AMOUNT, SOURCE], &[PROJECT]),
        }
    }

    /// The column that daybook fills under this name.
    pub fn column(self, name: &str) -> Option<&'static str> {
        let (usual, more) = self.columns();
        usual.iter().chain(more).copied().find(|known| known.eq_ignore_ascii_case(name.trim()))
    }

    /// The column that an unknown name was probably meant to be.
    pub fn meant(self, name: &str) -> Option<&'static str> {
        let (usual, more) = self.columns();
        let near = nearest(name, usual.iter().chain(more).copied());
        near.filter(|near| strsim::damerau_levenshtein(&near.to_lowercase(), &name.to_lowercase()) == 1)
    }
}

/// The trackers that daybook makes by itself, by path.
pub fn standard(config: &Config) -> Vec<(String, Tracker)> {
    let mut all = vec![(format!("{MEMORY}/{ALL}/open.md"), Tracker::of(List::Threads, None))];
    for project in &config.projects {
        let of = |list, item_type| Tracker { item_type, ..Tracker::of(list, Some(&project.id)) };
        let trackers = [
            ("deadlines", of(List::Deadlines, None)),
            ("approvals", of(List::Approvals, None)),
            ("videos", of(List::Items, Some(ItemType::Video))),
            ("models", of(List::Items, Some(ItemType::Model))),
            ("out-of-scope", of(List::Extras, None)),
        ];
        all.extend(trackers.map(|(name, tracker)| (format!("{MEMORY}/{}/{name}.md", project.id), tracker)));
    }
    all
}

/// The project whose folder a file is in.
pub fn project_of(path: &str) -> Option<&str> {
    path.split('/').nth(1).filter(|folder| *folder != ALL && path.matches('/').count() > 1)
}

impl Tracker {
    pub fn of(list: List, project: Option<&str>) -> Tracker {
        let mut columns: Vec<String> = list.columns().0.iter().map(|&name| name.to_owned()).collect();
        if project.is_none() {
            columns.insert(1, PROJECT.to_owned());
        }
        Tracker { list, project: project.map(str::to_owned), item_type: None, kinds: Vec::new(), columns }
    }

    /// What a file's front matter asks for, if it is a tracker.
    pub fn read(document: &Document, path: &str) -> Result<Option<Tracker>, Diagnostic> {
        let front = &document.front;
        let mend = "correct that key (docs/vault.md has examples)";
        let at = |key: &'static str| {
            move |cause: anyhow::Error| Diagnostic::new(path, front.line_of(key).unwrap_or(1), &cause.to_string(), mend)
        };
        let Some(list) = front.get(LISTS).map_err(at(LISTS))? else { return Ok(None) };
        let mut tracker = Tracker::of(list, project_of(path));
        tracker.item_type = front
            .get("type")
            .map_err(at("type"))
            .or_else(|cause| if list == List::Items { Err(cause) } else { Ok(None) })?;
        let one_kind = front.get("kinds").map(|kind| kind.map(|kind| vec![kind]));
        tracker.kinds = one_kind.or_else(|_| front.get("kinds")).map_err(at("kinds"))?.unwrap_or_default();
        if let Some(names) = front.get::<Vec<String>>("columns").map_err(at("columns"))? {
            tracker.columns = names.iter().map(|name| list.column(name).unwrap_or(name).to_owned()).collect();
            // A row is known by its item or by its source, so that column is always there.
            let (key, place) = if list == List::Items { (ITEM, 0) } else { (SOURCE, usize::MAX) };
            tracker.columns.retain(|name| name != key);
            tracker.columns.insert(place.min(tracker.columns.len()), key.to_owned());
        }
        Ok(Some(tracker))
    }

    /// Empty if it has no rows. A column that daybook does not know is left for people to fill.
    pub fn table(&self, page: &Page) -> String {
        let cell =
            |row: &rows::Row, name: &String| row.iter().find(|(known, _)| known == name).map(|(_, cell)| cell.clone());
        let cells = |row: rows::Row| self.columns.iter().map(|name| cell(&row, name).unwrap_or_default()).collect();
        let header: Vec<String> = self.columns.iter().map(|name| escape(name)).collect();
        let header: Vec<&str> = header.iter().map(String::as_str).collect();
        table::print(&header, &self.rows(page).into_iter().map(cells).collect::<Vec<_>>())
    }

    /// A template with the tracker's own file name is used before the general one, unless daybook has a use for that name.
    pub fn draw(&self, templates: &Templates, page: &Page, path: &str, has_title: bool) -> Result<Document> {
        let (file, project) = (path.rsplit('/').next().unwrap_or(path), self.project.as_deref());
        let name = file.trim_end_matches(".md").replace(['-', '_'], " ");
        let title =
            project.map_or(capital(&name), |project| format!("{}: {name}", page.config().project_name(project)));
        let extras = page.ledger().extras.iter().filter(|extra| self.covers(extra.first().project.as_deref()));
        let variables = Variables {
            title: escape(&title),
            notices: freshness::notices(page, project),
            table: self.table(page),
            empty: self.when_empty(),
            footer: extra_totals(extras)
                .filter(|_| self.list == List::Extras)
                .map_or(String::new(), |totals| format!("**Totals:** {totals}.")),
        };
        let is_own = templates.has_added(file);
        let mut document = Document::parse(&templates.render(if is_own { file } else { "tracker.md" }, &variables)?);
        document.lines.retain(|line| !(has_title && line.text.starts_with("# ")));
        freshness::stamp(&mut document, page, |chat| chat.project.is_none() || self.covers(chat.project.as_deref()));
        document.front.set(LISTS, self.list);
        self.item_type.into_iter().for_each(|item_type| document.front.set("type", item_type.name()));
        if self.columns == Tracker::of(self.list, project).columns {
            document.front.set_list("columns", &self.columns.iter().map(String::as_str).collect::<Vec<_>>());
        }
        Ok(document)
    }

    fn covers(&self, project: Option<&str>) -> bool {
        self.project.is_none() || self.project.as_deref() == project
    }

    fn when_empty(&self) -> String {
        match (self.list, self.item_type) {
            (List::Items, Some(item_type)) => {
                format!("No item of type {} is listed in daybook.yaml.", item_type.name())
            }
            (List::Items, None) => "No item is listed in daybook.yaml.".to_owned(),
            (List::Entries, _) => "No such entry yet.".to_owned(),
            (List::Threads, _) => "Nothing is open.".to_owned(),
            (List::Deadlines, _) => "No deadline has been set.".to_owned(),
            (List::Approvals, _) => "Nothing has been approved or is awaiting review.".to_owned(),
            (List::Extras, _) => "No work beyond what was agreed has been seen.".to_owned(),
        }
    }
}
