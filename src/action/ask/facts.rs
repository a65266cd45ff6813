//! The assessment as single statements, each of which is true whatever was asked.

use std::{cmp::Reverse, collections::BTreeMap};

use serde::Serialize;
use serde_json::json;

use super::topic::{Intent, Topic};
use crate::{
    config::{Named, Person, Project},
    ledger::{
        ItemLog, Standing, State, Thread,
        assess::{Amount, Assessment, Cited, ExtraTotal, Row, Selection, Sources},
    },
    markdown::plain,
    model::{Audience, Entry, Kind, Side},
    report::{Page, billing},
};

/// How many of the latest approvals or deliveries are told.
const LATEST: usize = 5;
/// How many of a person's threads are cited for their load.
const CITED: usize = 5;

type Statements = Vec<Cited<String>>;

pub struct Facts<'a> {
    page: &'a Page<'a>,
    topic: &'a Topic<'a>,
}

impl<'a> Facts<'a> {
    pub fn new(page: &'a Page<'a>, topic: &'a Topic<'a>) -> Facts<'a> {
        Facts { page, topic }
    }

    /// Empty if the question is not one that the ledger can answer.
    pub fn answer(&self) -> Statements {
        let topic = self.topic;
        let intent = topic.intent.or((!topic.names_nothing()).then_some(Intent::Status));
        let Some(intent) = intent.filter(|_| !topic.says_more) else { return Vec::new() };
        let statements = self.about(intent);
        match statements.is_empty() {
            true if matches!(intent, Intent::Briefed | Intent::Status) => Vec::new(),
            true => vec![self.state(&format!("none.{}", <&str>::from(intent)), (), Sources::default())],
            false => statements,
        }
    }

    /// For a model: those that the question asks for first.
    pub fn all(&self) -> Statements {
        let asked = self
            .topic
            .intent
            .filter(|intent| !matches!(intent, Intent::Briefed | Intent::Approved | Intent::Delivered));
        let mut all: Statements = asked.map(|intent| self.about(intent)).unwrap_or_default();
        let of_items = if self.topic.items.is_empty() { Vec::new() } else { [self.items(), self.deadlines()].concat() };
        for statement in [of_items, self.problems(), self.extras(), self.threads(|_| true)].concat() {
            if all.iter().all(|known| known.value != statement.value) {
                all.push(statement);
            }
        }
        all
    }

    /// In English, for a model: what the question names first.
    pub fn settings(&self) -> Statements {
        let (config, topic) = (self.page.config(), self.topic);
        let mut projects: Vec<&Project> = config.projects.iter().collect();
        projects.sort_by_key(|project| {
            !topic.covers(Some(&project.id), None) && topic.items.iter().all(|(of, _)| of.id != project.id)
        });
        let person = |person: &Person| {
            let away = person.away.iter().map(|away| format!("away {} to {}", away.from, away.until));
            let about: Vec<String> = person.role.iter().chain(&person.aliases).cloned().chain(away).collect();
            if about.is_empty() {
                person.name().to_owned()
            } else {
                format!("{} ({})", person.name(), about.join(", "))
            }
        };
        let side = |side: Side| {
            let people = config.people.iter().filter(|one| one.side.unwrap_or_default() == side);
            format!("People on the {} side: {}", side.name(), people.map(person).collect::<Vec<_>>().join("; "))
        };
        let project = |project: &&Project| {
            let items: Vec<&str> = project.items.iter().map(Named::name).collect();
            let mut line = format!("Project {}", project.name());
            line.extend(project.client.as_ref().map(|client| format!(", for {client}")));
            line.extend(project.rounds_included.map(|rounds| format!(". Rounds of notes included: {rounds}")));
            line.extend((!items.is_empty()).then(|| format!(". Items: {}", items.join("; "))));
            line
        };
        let scoped = projects.iter().filter(|project| !project.scope.is_empty());
        let scopes = scoped.map(|project| format!("Agreed for {}: {}", project.name(), project.scope.join("; ")));
        let studio = config.studio.iter().map(|name| format!("The studio, which asks, is {name}"));
        let lines =
            studio.chain([Side::Studio, Side::Client, Side::Vendor].map(side)).chain(projects.iter().map(project));
        lines.chain(scopes).map(|line| Sources::default().cite(line)).collect()
    }

    fn about(&self, intent: Intent) -> Statements {
        let topic = self.topic;
        let is_wanted_promise = |thread: &Thread| {
            let is_ours = self.page.view.ledger.owing_side(thread) == Some(Side::Studio);
            (thread.is(Kind::Commitment) || (thread.is(Kind::Deadline) && topic.people.is_empty()))
                && (!topic.is_about_client || thread.first().audience == Audience::Client)
                && (!topic.is_about_us || is_ours)
        };
        match intent {
            Intent::Invoice => self.bills(),
            Intent::Load => self.loads(),
            Intent::Extras => self.extras(),
            Intent::Briefed => self.briefs(),
            Intent::Approved => self.latest(Kind::Approval),
            Intent::Delivered => self.latest(Kind::Delivery),
            Intent::Promised => self.threads(is_wanted_promise),
            Intent::Problems if topic.items.is_empty() => self.problems(),
            Intent::Problems => [self.problems(), self.deadlines()].concat(),
            Intent::Due => {
                let is_coming = |thread: &Thread| thread.is_promise() && thread.due >= Some(self.page.view.today);
                [self.deadlines(), self.threads(is_coming)].concat()
            }
            Intent::Status if topic.people.is_empty() => [self.items(), self.problems()].concat(),
            Intent::Open | Intent::Status => self.threads(|_| true),
        }
    }

    fn state(&self, phrase: &str, value: impl Serialize, sources: Sources) -> Cited<String> {
        sources.cite(self.page.say_plainly(&format!("ask.{phrase}"), value))
    }

    /// A row names its project and item as a reader does.
    fn rows(&self, phrase: &str, rows: impl Fn(&Selection) -> Vec<Row>) -> Statements {
        let config = self.page.config();
        let is_covered = |row: &Row| {
            let project = config.projects.iter().find(|project| Some(project.name()) == row.project.as_deref());
            let item = project.and_then(|of| of.items.iter().find(|item| Some(item.name()) == row.item.as_deref()));
            self.topic.covers(project.map(Named::id), item.map(Named::id))
        };
        let rows = rows(&Selection { view: self.page.view, project: None, kinds: &[], item_type: None });
        let rows = rows.into_iter().filter(|row| is_covered(row) && !row.sources.all().is_empty());
        rows.map(|row| self.state(phrase, &row, row.sources.clone())).collect()
    }

    fn items(&self) -> Statements {
        self.rows("item", |selection| selection.items())
    }

    fn deadlines(&self) -> Statements {
        self.rows("deadline", |selection| selection.deadlines())
    }

    fn extras(&self) -> Statements {
        self.rows("extra", |selection| selection.extras())
    }

    fn problems(&self) -> Statements {
        let (page, topic) = (self.page, self.topic);
        let problems = Assessment::of(page.view).problems.into_iter().filter(|problem| {
            topic.covers(problem.project.as_deref(), problem.item.as_deref())
                && topic.has_person(problem.who.as_ref().and_then(|who| who.person.as_deref()))
        });
        let own_lines =
            problems.filter_map(|problem| page.problem(&problem, &page.label(problem.kind)).into_iter().next());
        own_lines.map(|line| line.sources.cite(plain(line.value.trim_start_matches("- ")))).collect()
    }

    /// The sure ones, worst first.
    fn open(&self) -> Vec<Standing<'a>> {
        let mut open = self.page.view.open();
        open.retain(|Standing { thread, .. }| {
            thread.is_sure()
                && self.topic.covers(thread.project(), thread.item())
                && self.topic.has_person(thread.owner())
        });
        open.sort_by_key(|standing| standing.state);
        open
    }

    fn threads(&self, is_wanted: impl Fn(&Thread) -> bool) -> Statements {
        let view = self.page.view;
        let state = |Standing { thread, state, .. }: Standing| {
            let value = json!({
                "home": view.home(thread.project(), thread.first()), "said": view.said_in(thread), "due": thread.due,
                "owner": view.owner(thread), "is_promise": thread.is_promise(), "is_late": state == State::Missed,
            });
            self.state("thread", value, Sources::of([thread.first(), thread.latest()]))
        };
        self.open().into_iter().filter(|standing| is_wanted(standing.thread)).map(state).collect()
    }

    /// What each of the studio's people was asked for or has promised, the most first.
    fn loads(&self) -> Statements {
        let config = self.page.config();
        let mut by_person: BTreeMap<&str, Vec<Standing>> = BTreeMap::new();
        for standing in self.open() {
            if let Some(owner) =
                standing.thread.owner().filter(|owner| config.side(owner).unwrap_or_default() == Side::Studio)
            {
                by_person.entry(owner).or_default().push(standing);
            }
        }
        let mut loads = Vec::from_iter(by_person);
        loads.sort_by_key(|(_, open)| Reverse(open.len()));
        let load = |(person, open): (&str, Vec<Standing>)| {
            let late = open.iter().filter(|standing| standing.state == State::Missed).count();
            let value = json!({"who": config.person_name(person), "open": open.len(), "late": late});
            self.state("load", value, Sources::of(open.iter().take(CITED).map(|standing| standing.thread.first())))
        };
        loads.into_iter().map(load).collect()
    }

    fn bills(&self) -> Statements {
        let (page, config) = (self.page, self.page.config());
        let mut extras = billing::billable(page, None);
        extras.retain(|extra| self.topic.covers(extra.first().project.as_deref(), extra.first().item.as_deref()));
        let bills = extras.iter().map(|extra| {
            let value = json!({
                "project": extra.first().project.as_deref().map(|id| config.project_name(id)), "state": extra.state,
                "title": plain(&billing::title(page, extra)), "amount": extra.amount.as_ref().map(Amount::from),
            });
            self.state("bill", value, Sources::of([extra.first()].into_iter().chain(extra.evidence())))
        });
        let sources = Sources::of(extras.iter().map(|extra| extra.first()));
        let total = (extras.len() > 1).then(|| self.state("total", ExtraTotal::of(&extras), sources));
        bills.chain(total).collect()
    }

    fn briefs(&self) -> Statements {
        let view = self.page.view;
        let logs = self.topic.items.iter().filter_map(|(project, item)| view.ledger.item(Some(&project.id), &item.id));
        let brief = |log: &ItemLog| {
            let its = view.ledger.listed().filter(|entry| entry.shares_item(&log.briefed));
            let asking = its.take_while(|entry| !entry.is(Kind::Revision)).find(|entry| entry.is(Kind::Request));
            let first = asking.filter(|asking| asking.day() == log.briefed.day()).unwrap_or(&log.briefed);
            self.state("briefed", view.said(first), Sources::of([&**first]))
        };
        logs.map(brief).collect()
    }

    /// Newest first. Notes that came after an approval are told with it, since they may take it back.
    fn latest(&self, kind: Kind) -> Statements {
        let (view, topic) = (self.page.view, self.topic);
        let listed = || view.ledger.listed().rev().map(|entry| &**entry);
        let is_covered = |about: &Entry| topic.covers(about.project.as_deref(), about.item.as_deref());
        let state = |entry: Entry| {
            let is_later_note = |later: &&Entry| {
                later.sure && later.is(Kind::Revision) && on_each_item(later).any(|about| about.shares_item(&entry))
            };
            let notes =
                listed().take_while(|later| later.at > entry.at).find(is_later_note).filter(|_| kind == Kind::Approval);
            let value = json!({
                "said": view.said(&entry), "side": view.ledger.author_side(&entry), "is_unsure": !entry.sure,
                "notes_on": notes.map(Entry::day),
            });
            self.state(kind.name(), value, Sources::of([&entry].into_iter().chain(notes)))
        };
        let wanted = listed().filter(|entry| entry.is(kind) && topic.has_person(Some(&entry.author)));
        wanted.filter_map(|entry| on_each_item(entry).find(is_covered)).take(LATEST).map(state).collect()
    }
}

/// The entry itself, and a copy about each of its further items.
fn on_each_item(entry: &Entry) -> impl Iterator<Item = Entry> {
    [entry.clone()].into_iter().chain(entry.on_more_items())
}
