//! A day's journal.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::Serialize;
use serde_json::json;

use super::{Page, Templates, freshness};
use crate::{
    journal::{Journal, Journals, PLAN, PROBLEMS, SECTIONS, Stage, Studio, TOMORROW, Tally, line::Record},
    ledger::{
        View,
        assess::{Assessment, Notice, Task},
    },
    markdown::{Document, cited, gist, task},
    model::{Act, Date, Id, Revised, add_days},
};

/// The front matter key for the last day that had a pass, in the first journal after a gap.
pub const RESUMED_AFTER: &str = "resumed_after";

/// What a journal is drawn from, beside the ledger.
pub struct Day<'a> {
    pub date: Date,
    pub stage: Stage,
    pub journals: &'a Journals,
    pub studio: &'a Studio,
    /// The journal as it stands, if there is one, and the one before it.
    pub existing: Option<&'a Document>,
    pub previous: Option<(Date, &'a Document)>,
    pub resumed_after: Option<Date>,
}

/// A plan, or the list for tomorrow.
#[derive(Default)]
pub struct TaskList {
    tasks: Vec<Task>,
    lines: Vec<String>,
}

#[derive(Serialize)]
struct Variables<'a> {
    title: String,
    date: Date,
    pass: Stage,
    notices: Vec<String>,
    plan: &'a [String],
    chats: Vec<Chat>,
    status: String,
    problems: Vec<String>,
    tomorrow: &'a [String],
}

#[derive(Serialize)]
struct Chat {
    heading: String,
    notes: Vec<String>,
    entries: Vec<String>,
}

impl Day<'_> {
    /// The last journal's "For tomorrow" as it stands, brought up to the moment of `page`.
    pub fn plan(&self, page: &Page) -> TaskList {
        let before = self.previous.map_or(Vec::new(), |(_, journal)| lines_of(journal, TOMORROW));
        let settled: Vec<Id> =
            before.iter().filter(|(_, typed)| *typed).flat_map(|(line, _)| cited(line).into_iter().take(1)).collect();
        let is_own = |(line, typed): &(&str, bool)| match task(line) {
            Some((ticked, _)) => !ticked && (*typed || cited(line).is_empty()),
            None => *typed,
        };
        let carried = before.into_iter().filter(is_own).map(|(line, _)| line);
        self.list(page, Assessment::of(page.view).tasks(self.date), self.date, PLAN, carried, &settled)
    }

    fn tomorrow(&self, page: &Page, assessment: &Assessment, plan: &[String]) -> TaskList {
        let standing = self.existing.map_or(Vec::new(), |journal| lines_of(journal, PLAN));
        let standing = standing.into_iter().filter(|(_, typed)| *typed || plan.is_empty()).map(|(line, _)| line);
        let undone = plan.iter().map(String::as_str).chain(standing);
        let undone = undone.filter(|line| task(line).is_some_and(|(ticked, _)| !ticked) && cited(line).is_empty());
        let day = page.config().next_workday(self.date);
        self.list(page, assessment.tasks(day), day, TOMORROW, undone, &[])
    }

    /// The tasks for `day` and the carried lines, less what a person has taken out of the section or typed into it.
    fn list<'l>(
        &self,
        page: &Page,
        mut tasks: Vec<Task>,
        day: Date,
        key: &str,
        carried: impl Iterator<Item = &'l str>,
        settled: &[Id],
    ) -> TaskList {
        let skipped: Vec<&Id> =
            self.journals.corrections.iter().filter(|c| c.act == Act::Skip(day)).map(|c| &c.target).collect();
        tasks.retain(|task| !skipped.contains(&&task.id) && !settled.contains(&task.id));
        let words = |line: &str| gist(task(line).map_or(line, |(_, text)| text));
        let here = self.existing.map_or(Vec::new(), |journal| lines_of(journal, key));
        let typed: Vec<String> = here.iter().filter(|(_, typed)| *typed).map(|(line, _)| words(line)).collect();
        let carried = carried.filter(|line| !typed.contains(&words(line))).map(str::to_owned).collect();
        TaskList { lines: page.task_section(&tasks, carried), tasks }
    }

    /// `plan` is empty where the journal keeps the one that it has.
    pub fn render(
        &self,
        templates: &Templates,
        page: &Page,
        assessment: &Assessment,
        plan: TaskList,
    ) -> Result<Document> {
        let resumed_after = self.resumed_after.or_else(|| self.existing?.front.get(RESUMED_AFTER).ok()?);
        let mut notices = Vec::from_iter(resumed_after.map(|after| Notice::PassesResumed { after }));
        notices.extend(page.view.notices(None));
        let lapses = page.view.lapses(self.previous.map_or(add_days(self.date, -1), |(date, _)| date));
        let (records, tallies) = self.records();
        let tomorrow = || match self.stage {
            Stage::Evening => self.tomorrow(page, assessment, &plan.lines),
            Stage::Morning | Stage::Update => TaskList::default(),
        };
        let (tomorrow, (chats, projects)) =
            rayon::join(tomorrow, || (self.chats(page, &records, &tallies), assessment.statuses()));
        let variables = Variables {
            title: page.say("journal.title", self.date),
            date: self.date,
            pass: self.stage,
            notices: page.notices(&notices),
            plan: &plan.lines,
            chats,
            status: page.status_table(&projects),
            problems: [page.problem_section(&assessment.problems, &lapses), page.question_lines(&assessment.questions)]
                .concat(),
            tomorrow: &tomorrow.lines,
        };
        let facts = || json!({"plan": plan.tasks, "projects": projects, "problems": assessment.problems, "tomorrow": tomorrow.tasks});
        let mut document = Document::parse(&templates.render("journal.md", &page.style, &variables, facts)?);
        freshness::stamp(&mut document, page, |_| true);
        document.front.set("timezone", page.config().zone.name());
        document.front.set("pass", self.stage);
        resumed_after.into_iter().for_each(|last| document.front.set(RESUMED_AFTER, last));
        self.verify(&document, records, &tallies)?;
        Ok(document)
    }

    /// The day's lines in order, and a tally for each chat that has a message or a line.
    fn records(&self) -> (Vec<Record>, BTreeMap<String, Tally>) {
        let entries = self.journals.on(self.date);
        let mut tallies = self.journals.tallies.get(&self.date).cloned().unwrap_or_default();
        for entry in entries.iter().filter(|entry| !entry.id.is_hand()) {
            tallies.entry(entry.id.chat().to_owned()).or_insert(Tally { messages: 1, ..Tally::default() });
        }
        let corrections = self.journals.corrections.iter().filter(|correction| correction.day() == self.date);
        let mut records: Vec<Record> = entries.iter().map(|entry| Record::Entry(Box::new((**entry).clone()))).collect();
        records.extend(corrections.cloned().map(Record::Correction));
        records
            .sort_by_key(|record| (record.at(), record.id().is_hand().then(|| record.id().key().parse::<u32>().ok())));
        (records, tallies)
    }

    /// Chats with entries first, then what was done by hand, then chats with chatter alone.
    fn chats(&self, page: &Page, records: &[Record], tallies: &BTreeMap<String, Tally>) -> Vec<Chat> {
        let lines = |is_its: &dyn Fn(&Id) -> bool| {
            records.iter().filter(|r| is_its(r.id())).map(|r| r.print(self.studio)).collect()
        };
        let chat = |(key, tally): (&String, &Tally)| Chat {
            heading: tally.heading(key, self.studio, &page.say("journal.messages", tally.messages)),
            notes: tally.notes(),
            entries: lines(&|id| id.chat() == key),
        };
        let mut chats: Vec<Chat> = tallies.iter().map(chat).collect();
        chats.sort_by(|a, b| a.heading.cmp(&b.heading));
        let by_hand = Chat {
            heading: format!("### {}", page.word("journal.by_hand")),
            notes: Vec::new(),
            entries: lines(&Id::is_hand),
        };
        chats.extend((!by_hand.entries.is_empty()).then_some(by_hand));
        chats.sort_by_key(|chat| chat.entries.is_empty());
        chats
    }

    /// The journals are the only record, so a rendering that would lose any of it is refused.
    fn verify(&self, document: &Document, mut records: Vec<Record>, tallies: &BTreeMap<String, Tally>) -> Result<()> {
        let broken = "templates/journal.md is broken, so nothing was written";
        let numbers = document.lines.iter().filter_map(|line| line.section_key());
        ensure!(numbers.eq(SECTIONS), "{broken}; it must have five `##` headings, which start with `1.` to `5.`");
        let journal = Journal::parse(document, self.date, self.studio);
        let mut read: Vec<Record> = journal.records.into_iter().map(|(_, record)| record).collect();
        for list in [&mut read, &mut records] {
            list.sort_by_cached_key(|record| (record.id().chat().to_owned(), record.at()));
        }
        ensure!(
            read == records && journal.tallies == *tallies,
            "{broken}; the journal for {} would not read back the same. In section 2, print each chat's `heading`, \
             `notes` and `entries` unchanged, each on its own line",
            self.date
        );
        Ok(())
    }
}

/// Ticks each of the plan's own tasks that has been done by now.
pub fn tick_done(journal: &mut Document, view: &View) {
    let plan = journal.section(PLAN).unwrap_or_default();
    for line in journal.lines[plan].iter_mut().filter(|line| !line.typed && task(&line.text).is_some()) {
        if let Some(id) = cited(&line.text).first() {
            let (from, to) = if view.is_done(id) { ("- [ ] ", "- [x] ") } else { ("- [x] ", "- [ ] ") };
            line.text = line.text.strip_prefix(from).map_or(line.text.clone(), |rest| format!("{to}{rest}"));
        }
    }
}

/// Takes the tasks and problems that rest on a deleted message out of the sections that a journal keeps as they were.
pub fn drop_deleted(journal: &mut Document, view: &View) {
    let deleted = view.ledger.entries.iter().filter(|entry| entry.revised == Some(Revised::Deleted));
    let deleted: Vec<&Id> = deleted.map(|entry| &entry.id).collect();
    for key in [PLAN, PROBLEMS, TOMORROW].into_iter().filter(|_| !deleted.is_empty()) {
        for index in journal.section(key).unwrap_or_default().rev() {
            let line = &journal.lines[index];
            if !line.typed && cited(&line.text).first().is_some_and(|id| deleted.contains(&id)) {
                journal.lines.remove(index);
            }
        }
    }
}

/// The lines of a section up to any heading that a person added, each with whether it is typed.
fn lines_of<'d>(journal: &'d Document, key: &str) -> Vec<(&'d str, bool)> {
    let lines = journal.lines[journal.section(key).unwrap_or_default()].iter().skip(1);
    let lines = lines.take_while(|line| !line.text.starts_with("## ")).filter(|line| !line.is_blank());
    lines.map(|line| (line.text.as_str(), line.typed)).collect()
}
