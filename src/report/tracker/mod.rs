//! A tracker is a file whose front matter says what it lists and in which columns. docs/vault.md describes the keys.

mod cells;

pub use cells::{marks, more_items};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Page, Templates, freshness};
use crate::{
    config::{Config, ItemType},
    language::Language,
    ledger::{
        View,
        assess::{Row, Selection},
    },
    markdown::{
        Document,
        table::{self, SOURCE},
    },
    model::{Diagnostic, Kind, words::nearest},
    vault::{ALL, MEMORY},
};

/// The front matter key that makes a file a tracker.
pub const LISTS: &str = "lists";

pub const ITEM: &str = "Item";
pub use table::STATE;
pub const WHAT: &str = "What";
pub const TITLE: &str = "Title";
pub const WHO: &str = "Who";
pub const KIND: &str = "Kind";
pub const DUE: &str = "Due";
pub const OWNER: &str = "Owner";
pub const AMOUNT: &str = "Amount";
pub const BALL: &str = "Ball";
pub const PROJECT: &str = "Project";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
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
                (&[STATE, KIND, ITEM, WHO, WHAT, OWNER, "Days", DUE, SOURCE], &[TITLE, "Chat", "Chases", PROJECT])
            }
            List::Deadlines => (&[STATE, DUE, ITEM, WHAT, OWNER, "History", SOURCE], &[TITLE, WHO, PROJECT]),
            List::Approvals => (&[STATE, ITEM, "Date", WHO, WHAT, SOURCE], &["Chat", PROJECT]),
            List::Extras => (&[WHAT, ITEM, WHO, "Asked", STATE, "Since", AMOUNT, TITLE, SOURCE], &[PROJECT]),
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

/// What a file is called, from its own name: "out of scope".
pub fn name(path: &str, language: &Language) -> String {
    let stem = path.rsplit('/').next().unwrap_or(path).trim_end_matches(".md");
    let name = language.name("tracker.name", stem);
    if name == stem { stem.replace(['-', '_'], " ") } else { name.to_owned() }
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
    pub fn read(document: &Document, path: &str, language: &Language) -> Result<Option<Tracker>, Diagnostic> {
        let front = &document.front;
        let hint = "correct that key (docs/vault.md has examples)";
        let at = |key: &'static str| {
            move |cause: anyhow::Error| Diagnostic::new(path, front.line_of(key).unwrap_or(1), &cause.to_string(), hint)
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
            tracker.columns = names
                .iter()
                .map(|name| list.column(language.name_of("column", name)).unwrap_or(name).to_owned())
                .collect();
            // A row is known by its item or by its source, so that column is always there.
            let (key, place) = if list == List::Items { (ITEM, 0) } else { (SOURCE, usize::MAX) };
            tracker.columns.retain(|name| name != key);
            tracker.columns.insert(place.min(tracker.columns.len()), key.to_owned());
        }
        Ok(Some(tracker))
    }

    fn selection<'t>(&'t self, view: View<'t>) -> Selection<'t> {
        Selection { view, project: self.project.as_deref(), kinds: &self.kinds, item_type: self.item_type }
    }

    pub fn rows(&self, view: View) -> Vec<Row> {
        let selection = self.selection(view);
        match self.list {
            List::Entries => selection.entries(),
            List::Items => selection.items(),
            List::Threads => selection.threads(),
            List::Deadlines => selection.deadlines(),
            List::Approvals => selection.approvals(),
            List::Extras => selection.extras(),
        }
    }

    /// Empty if it has no rows. A column that daybook does not know is left for people to fill.
    pub fn table(&self, page: &Page, rows: &[Row]) -> String {
        let cell = |row, name: &String| {
            self.list.column(name).and_then(|name| cells::cell(page, row, name)).unwrap_or_default()
        };
        let cells = |row| self.columns.iter().map(|name| cell(row, name)).collect();
        page.table(&self.columns, &rows.iter().map(cells).collect::<Vec<_>>())
    }

    /// A template with the tracker's own file name is used before the general one, unless daybook has a use for that name.
    pub fn render(&self, templates: &Templates, page: &Page, path: &str, has_title: bool) -> Result<Document> {
        let (file, project) = (path.rsplit('/').next().unwrap_or(path), self.project.as_deref());
        let (selection, rows) = (self.selection(page.view), self.rows(page.view));
        let totals = if self.list == List::Extras { selection.extra_totals() } else { Vec::new() };
        let title =
            json!({"project": project.map(|id| page.config().project_name(id)), "name": name(path, page.language)});
        let variables = Variables {
            title: page.say("tracker.title", title),
            notices: page.notices(&page.view.notices(project)),
            table: self.table(page, &rows),
            empty: page.say(&format!("tracker.empty.{}", <&str>::from(self.list)), self.item_type.map(ItemType::name)),
            footer: if totals.is_empty() { String::new() } else { page.say("tracker.totals", &totals) },
        };
        let template = if templates.has_added(file) { file } else { "tracker.md" };
        let mut document = Document::parse(&templates.render(
            template,
            &page.style,
            &variables,
            || json!({"rows": rows, "totals": totals}),
        )?);
        document.lines.retain(|line| !(has_title && line.text.starts_with("# ")));
        freshness::stamp(&mut document, page, |chat| {
            chat.project.is_none() || selection.covers(chat.project.as_deref())
        });
        // Also with no rows, since a person may start the table.
        document.name_columns(self.columns.iter().map(|name| (name.as_str(), page.language.name("column", name))));
        document.front.set(LISTS, self.list);
        self.item_type.into_iter().for_each(|item_type| document.front.set("type", item_type.name()));
        if self.columns == Tracker::of(self.list, project).columns {
            document.front.set_list("columns", &self.columns.iter().map(String::as_str).collect::<Vec<_>>());
        }
        Ok(document)
    }
}
