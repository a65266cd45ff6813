//! What differs between the form and the settings. Every path is spelled out here, and none comes from the form.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{absence, chats, pasted, readers};
use crate::{
    action::{OpenedVault, settings::Edit},
    clock::Zone,
    config::{Config, Named, Person, Project, called},
    model::{Date, Mistake, words::slug},
    web::Request,
};

/// The edits to `daybook.yaml` that a form asks for.
pub struct Changes<'r> {
    request: &'r Request,
    pub edits: Vec<Edit>,
    /// Whether the messages must be read again.
    pub bears_on_reading: bool,
}

/// `accepted` is the settings with the proposals that were ticked, whose projects and items are not to be added twice.
pub fn of<'r>(request: &'r Request, opened: &OpenedVault, accepted: &Config) -> Result<Changes<'r>> {
    let config = &opened.studio.config;
    let mut changes = Changes { request, edits: Vec::new(), bears_on_reading: false };
    changes.text("studio", &["studio"], config.studio.as_deref());
    changes.text("language", &["language"], Some(&config.language));
    changes.text("owner", &["owner"], Some(config.owner_id()));
    changes.number("silence_days", &["silence_days"], Some(config.silence_days))?;
    changes.number("approaching_days", &["approaching_days"], Some(config.approaching_days))?;
    request.field("timezone").map(Zone::named).transpose()?;
    changes.bears_on_reading |= changes.text("timezone", &["timezone"], Some(config.zone.name()));

    let mut removed = Vec::new();
    for (nth, project) in config.projects.iter().enumerate() {
        if request.field(&format!("project.{nth}.remove")).is_some() {
            changes.for_reader(Edit::remove(&["projects", &project.id]));
            removed.push(project.id.as_str());
        } else {
            changes.project(&format!("project.{nth}"), project)?;
            changes.pasted(&format!("project.{nth}.pasted"), accepted.project(&project.id).unwrap_or(project));
        }
    }
    if let Some(name) = request.field("new_project").filter(|name| called(&accepted.projects, name).is_none()) {
        let id = free_id(name, "project", |id| accepted.project(id).is_some());
        changes.for_reader(Edit::set(&["projects", &id, "name"], name));
    }
    for (nth, (chat, _)) in chats(&opened.studio).iter().enumerate() {
        let project = request.given(&format!("chat.{nth}.project")).or(chat.project.as_deref());
        let project = project.filter(|id| !id.is_empty() && !removed.contains(id));
        if project != chat.project.as_deref() {
            changes.for_reader(Edit::set(&["chats", &chat.id, "project"], project));
        }
        match request.field(&format!("chat.{nth}.readers")).filter(|chosen| readers(chat) != *chosen) {
            Some("ignored") => changes.for_reader(Edit::set(&["chats", &chat.id, "ignore"], true)),
            Some(audience) => {
                changes.for_reader(Edit::set(&["chats", &chat.id, "audience"], audience));
                changes.edits.push(Edit::remove(&["chats", &chat.id, "ignore"]));
            }
            None => {}
        }
    }
    for (nth, person) in config.people.iter().enumerate() {
        changes.person(&format!("person.{nth}"), person, opened.today())?;
    }
    Ok(changes)
}

/// An id made of a name, or of `fallback` where the name has no letter.
fn free_id(name: &str, fallback: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = Some(slug(name)).filter(|stem| !stem.is_empty()).unwrap_or_else(|| fallback.to_owned());
    let numbered = (2..).map(|nth| format!("{stem}-{nth}"));
    [stem.clone()].into_iter().chain(numbered).find(|id| !is_taken(id)).expect("the numbers do not end")
}

impl Changes<'_> {
    fn for_reader(&mut self, edit: Edit) {
        self.edits.push(edit);
        self.bears_on_reading = true;
    }

    /// Sets a value, or removes it if it is null. Returns whether that is a change.
    fn set(&mut self, path: &[&str], was: Value, value: Value) -> bool {
        let is_change = was != value;
        if is_change {
            self.edits.push(if value.is_null() { Edit::remove(path) } else { Edit::set(path, value) });
        }
        is_change
    }

    /// A field that the form does not have is left as it is.
    fn text(&mut self, field: &str, path: &[&str], was: Option<&str>) -> bool {
        self.request.given(field).is_some() && self.set(path, json!(was), json!(self.request.field(field)))
    }

    fn number(&mut self, field: &str, path: &[&str], was: Option<u32>) -> Result<()> {
        let read = |typed: &str| typed.parse::<u32>().with_context(|| Mistake::NotANumber { typed: typed.to_owned() });
        if self.request.given(field).is_some() {
            self.set(path, json!(was), json!(self.request.field(field).map(read).transpose()?));
        }
        Ok(())
    }

    fn list(&mut self, field: &str, path: &[&str], was: &[String], separator: &str) -> bool {
        let Some(typed) = self.request.given(field).filter(|typed| typed.replace('\r', "") != was.join(separator))
        else {
            return false;
        };
        let parts = typed.split(separator.trim_end_matches(' ')).map(str::trim).filter(|part| !part.is_empty());
        let parts: Vec<&str> = parts.collect();
        self.set(path, json!((!was.is_empty()).then_some(was)), json!((!parts.is_empty()).then_some(parts)))
    }

    fn project(&mut self, field: &str, project: &Project) -> Result<()> {
        let at = |key| ["projects", project.id.as_str(), key];
        self.bears_on_reading |= self.text(&format!("{field}.name"), &at("name"), Some(project.name()));
        self.text(&format!("{field}.client"), &at("client"), project.client.as_deref());
        self.number(&format!("{field}.rounds"), &at("rounds_included"), project.rounds_included)?;
        self.bears_on_reading |= self.list(&format!("{field}.scope"), &at("scope"), &project.scope, "\n");
        for (nth, item) in project.items.iter().enumerate() {
            let field = format!("{field}.item.{nth}");
            let at = |key| ["projects", &project.id, "items", &item.id, key];
            if self.request.field(&format!("{field}.remove")).is_some() {
                self.for_reader(Edit::remove(&["projects", &project.id, "items", &item.id]));
                continue;
            }
            self.bears_on_reading |= self.text(&format!("{field}.name"), &at("name"), Some(item.name()));
            self.bears_on_reading |= self.list(&format!("{field}.aliases"), &at("aliases"), &item.aliases, ", ");
            self.text(&format!("{field}.type"), &at("type"), Some(item.r#type.name()));
        }
        Ok(())
    }

    fn pasted(&mut self, field: &str, project: &Project) {
        let mut ids: Vec<String> = project.items.iter().map(|item| item.id.clone()).collect();
        let listed = pasted::items(self.request.field(field).unwrap_or_default());
        for (name, item_type) in listed.into_iter().filter(|(name, _)| called(&project.items, name).is_none()) {
            let id = free_id(&name, "item", |id| ids.iter().any(|taken| taken == id));
            self.for_reader(Edit::set(&["projects", &project.id, "items", &id, "name"], name));
            self.edits.extend(
                item_type.map(|known| Edit::set(&["projects", &project.id, "items", &id, "type"], known.name())),
            );
            ids.push(id);
        }
    }

    fn person(&mut self, field: &str, person: &Person, today: Date) -> Result<()> {
        let request = self.request;
        let at = |key| ["people", person.id.as_str(), key];
        self.bears_on_reading |= self.text(&format!("{field}.name"), &at("name"), Some(person.name()));
        self.bears_on_reading |=
            self.text(&format!("{field}.side"), &at("side"), Some(person.side.unwrap_or_default().name()));
        self.text(&format!("{field}.role"), &at("role"), person.role.as_deref());

        let shown = absence(person, today);
        let from = request.date(&format!("{field}.from"))?;
        let until = request.date(&format!("{field}.until"))?.or(from);
        let typed = until.map(|until| (from.unwrap_or(today.min(until)), until));
        if request.given(&format!("{field}.until")).is_none() || typed == shown.map(|away| (away.from, away.until)) {
            return Ok(());
        }
        ensure!(
            typed.is_none_or(|(from, until)| from <= until),
            Mistake::BackwardsAbsence { who: person.name().to_owned() }
        );
        let kept = person.away.iter().filter(|away| Some(**away) != shown).map(|away| (away.from, away.until));
        let spans: Vec<String> = kept.chain(typed).map(|(from, until)| format!("{from}..{until}")).collect();
        self.edits.push(if spans.is_empty() { Edit::remove(&at("away")) } else { Edit::set(&at("away"), spans) });
        Ok(())
    }
}
