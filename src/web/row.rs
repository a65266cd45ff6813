//! The row that every list is made of: what it is about, and what can be done to that.

use foldhash::HashMap;
use serde::Serialize;
use serde_json::json;

use super::exchange::{encode, message_address, person_address, project_address};
use crate::{
    ledger::{
        Extra, Standing, State, Thread,
        assess::{Amount, Cited, Fact, Party, Problem, ProblemKind, Sources},
    },
    markdown::plain,
    model::{Audience, Entry, ExtraState, Id, Kind, Side, words::capital},
    report::Page,
    text::digest,
};

/// How many of a line's sources are linked. The first one's page has the whole thread.
const CITATIONS: usize = 4;

/// A button. Its name is its address and the key of its phrases.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, strum::IntoStaticStr, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Verb {
    Close,
    Snooze,
    Move,
    Price,
    /// What was taken for an extra is part of the agreed work.
    Agreed,
    Chase,
    Confirm,
    Reject,
    Yes,
    No,
    Fix,
    Release,
    Forget,
    Note,
    /// Sets an item's state.
    State,
    /// A task that a person typed.
    Tick,
    Undo,
    /// A pass, for a vault whose passes have stopped.
    Run,
}

/// A verb as a row offers it.
#[derive(Serialize)]
pub struct Button {
    pub verb: Verb,
    /// The key that presses it, or nothing.
    key: &'static str,
    /// Whether it opens a form, rather than acting at once.
    pub has_form: bool,
    /// Present if it is about another entry than its row's.
    query: Option<String>,
}

/// What `row.html` draws.
#[derive(Default, Serialize)]
pub struct Row {
    pub id: Id,
    /// Stands for how things stood, so that a stale page cannot act.
    pub seen: String,
    /// The id and `seen` as part of an address.
    pub query: String,
    pub tags: Vec<Tag>,
    pub title: String,
    pub address: Option<String>,
    pub about: Vec<Link>,
    pub lines: Vec<Line>,
    /// Folded away.
    pub details: Vec<Line>,
    /// What a yes would change.
    pub effect: Option<String>,
    pub buttons: Vec<Button>,
}

/// A kind or a state, coloured by its CSS class.
#[derive(Serialize)]
pub struct Tag {
    pub class: String,
    pub label: String,
}

/// Plain text, if it has no address.
#[derive(Serialize)]
pub struct Link {
    pub label: String,
    pub address: Option<String>,
}

/// A sentence, and the messages that it rests on.
#[derive(Serialize)]
pub struct Line {
    pub text: String,
    pub citations: Vec<Link>,
}

impl From<Verb> for Button {
    fn from(verb: Verb) -> Button {
        let key = match verb {
            Verb::Close => "c",
            Verb::Snooze => "s",
            Verb::Move => "m",
            Verb::Price => "p",
            Verb::Chase => "h",
            Verb::Confirm | Verb::Yes => "y",
            Verb::Reject | Verb::No => "x",
            Verb::Fix | Verb::State => "e",
            Verb::Release => "r",
            Verb::Forget => "f",
            Verb::Agreed | Verb::Note | Verb::Tick | Verb::Undo | Verb::Run => "",
        };
        Button {
            verb,
            key,
            query: None,
            has_form: !matches!(verb, Verb::Confirm | Verb::Reject | Verb::Yes | Verb::No),
        }
    }
}

impl Link {
    pub fn text(label: String) -> Link {
        Link { label, address: None }
    }

    pub fn to(label: &str, address: String) -> Link {
        Link { label: label.to_owned(), address: Some(address) }
    }
}

/// Makes the rows of one page.
pub struct Rows<'a> {
    pub page: Page<'a>,
    entries: HashMap<&'a Id, &'a Entry>,
}

impl<'a> Rows<'a> {
    pub fn new(page: &Page<'a>) -> Rows<'a> {
        Rows { page: *page, entries: page.view.ledger.entries.iter().map(|entry| (&entry.id, &**entry)).collect() }
    }

    pub fn entry(&self, id: &Id) -> Option<&'a Entry> {
        self.entries.get(id).copied()
    }

    /// The thread that an entry is part of, as it goes on today: a date that was moved is another entry's.
    pub fn thread(&self, id: &Id) -> Option<&'a Thread> {
        let ledger = self.page.view.ledger;
        ledger.deadline_through(id).map(|deadline| ledger.deadline_thread(deadline)).or(ledger.thread(id))
    }

    /// The extra that an entry began.
    pub fn extra(&self, id: &Id) -> Option<&'a Extra> {
        self.page.view.ledger.extras_with(id).find(|extra| extra.first().id == *id)
    }

    fn awaits_review(&self, id: &Id) -> bool {
        self.page.view.ledger.showings.iter().any(|showing| showing.entry.id == *id)
    }

    /// A few words for what an entry is about.
    pub fn name(&self, id: &Id) -> Option<String> {
        let view = self.page.view;
        if let Some(extra) = self.extra(id) {
            return Some(plain(&self.page.title(&view.asking(extra), extra.round)));
        }
        let own = self.thread(id).filter(|thread| thread.first().id == *id);
        match own {
            Some(thread) if thread.is(Kind::Deadline) && thread.item().is_some() => view.item_of(thread),
            Some(thread) => Some(view.said_in(thread).name()),
            None => Some(view.said(self.entry(id)?).name()),
        }
    }

    /// A digest of how an entry's matter stands, which a form carries back.
    pub fn seen(&self, id: &Id) -> String {
        let view = self.page.view;
        let thread = self.thread(id).map(|thread| {
            let ends = (thread.end.as_ref().map(|end| &end.entry.id), thread.last_word.as_ref().map(|word| &word.id));
            (&thread.latest().id, thread.due, ends, view.ledger.snoozed(&thread.first().id, view.today))
        });
        let extra = self.extra(id).map(|extra| &extra.latest().id);
        digest(json!([self.entry(id), thread, extra, self.awaits_review(id)]).to_string(), 12)
    }

    /// What can be done to an entry, the likeliest first.
    pub fn verbs(&self, id: &Id) -> Vec<Verb> {
        let Some(entry) = self.entry(id) else { return Vec::new() };
        let view = self.page.view;
        let is_sent_back = view.ledger.deadline_through(id).is_some_and(|deadline| deadline.sent_back.is_some());
        let thread = self.thread(id).filter(|thread| thread.end.is_none() || is_sent_back);
        let (extra, is_shown) = (self.extra(id), self.awaits_review(id));
        let is_open = thread.is_some() || is_shown;
        let is_others = |thread: &Thread| {
            let is_owners = thread.owner() == Some(view.config().owner_id());
            let is_outside = view.ledger.owing_side(thread).is_some_and(|side| side != Side::Studio);
            is_outside || (thread.owner().is_some() && !is_owners)
        };
        let is_quoted = extra.is_some_and(|extra| extra.state == ExtraState::Quoted);
        let is_sure = match thread.filter(|thread| thread.first().id == *id) {
            Some(thread) => thread.is_sure() && (view.believes(thread) || !view.doubts(entry)),
            None => entry.sure,
        };
        let offered = [
            (Verb::Confirm, !is_sure),
            (Verb::Reject, !is_sure),
            (Verb::Price, extra.is_some()),
            (Verb::Close, is_open && extra.is_none_or(|extra| !extra.state.is_undecided())),
            (Verb::Chase, is_sure && (is_shown || is_quoted || thread.is_some_and(is_others))),
            (Verb::Snooze, is_open || extra.is_some_and(|extra| extra.state.is_undecided())),
            (Verb::Move, is_sure && thread.is_some_and(|thread| thread.due.is_some())),
            (Verb::Fix, true),
        ];
        offered.into_iter().filter(|(_, is_offered)| *is_offered).map(|(verb, _)| verb).collect()
    }

    /// Whether it is a deadline whose day has passed, so that the day on which it was met matters.
    pub fn is_overdue(&self, id: &Id) -> bool {
        let due = self.thread(id).filter(|thread| thread.is(Kind::Deadline)).and_then(|thread| thread.due);
        due.is_some_and(|due| due < self.page.view.today)
    }

    /// What the box of a task about an entry does.
    pub fn tick(&self, id: &Id) -> Option<Button> {
        let verb = self.verbs(id).into_iter().find(|verb| matches!(verb, Verb::Price | Verb::Close))?;
        Some(Button { has_form: verb == Verb::Price || self.is_overdue(id), ..verb.into() })
    }

    pub fn with_verbs(&self, id: &Id, verbs: Vec<Verb>) -> Row {
        let seen = self.seen(id);
        Row {
            id: id.clone(),
            query: format!("id={}&seen={seen}", encode(id.as_str())),
            seen,
            address: self.entry(id).map(|_| message_address(id)),
            buttons: verbs.into_iter().map(Button::from).collect(),
            ..Row::default()
        }
    }

    /// A row with its buttons and no words.
    pub fn bare(&self, id: &Id) -> Row {
        self.with_verbs(id, self.verbs(id))
    }

    pub fn tag(&self, group: &str, name: &str) -> Tag {
        Tag { class: name.replace(' ', "_"), label: capital(self.page.language.name(group, name)) }
    }

    /// `markdown` is what a phrase gave.
    pub fn line(&self, markdown: &str, sources: &Sources) -> Line {
        let citations = sources.all().iter().take(CITATIONS).map(|source| {
            let label = self.page.say_plainly("citation", json!({"at": source.at, "is_hand": source.id.is_hand()}));
            Link::to(&label, message_address(&source.id))
        });
        Line { text: capital(&plain(markdown)), citations: citations.collect() }
    }

    /// A link to a project, if the settings list it.
    pub fn home(&self, project: Option<&str>, name: &str) -> Link {
        let listed = project.filter(|id| self.page.config().project(id).is_some());
        Link { label: name.to_owned(), address: listed.map(project_address) }
    }

    pub fn owner(&self, party: &Party) -> Link {
        Link {
            label: self.page.say_plainly("site.row.owner", party),
            address: party.person.as_deref().map(person_address),
        }
    }

    pub fn problem(&self, problem: &Problem) -> Row {
        let line = |fact: &Cited<Fact>| self.line(&self.page.tell("fact", &fact.value), &fact.sources);
        let home = self.home(problem.project.as_deref(), &problem.home);
        let (mut row, mut who) = (self.bare(&problem.id), problem.who.as_ref());
        // A date that a wait holds up is in the hands of whoever is waited for.
        let hold = problem.details.iter().find_map(|detail| match &detail.value {
            Fact::Blocked { owner: Some(owner), .. } | Fact::Asked { owner: Some(owner), .. } => {
                Some((owner, detail.sources.ids().next()?))
            }
            _ => None,
        });
        if let Some((owner, wait)) = hold.filter(|_| row.buttons.iter().all(|button| button.verb != Verb::Chase)) {
            if problem.kind == ProblemKind::AtRisk {
                who = Some(owner);
            }
            if self.verbs(wait).contains(&Verb::Chase) {
                row.buttons.insert(
                    row.buttons.len().min(1),
                    Button { query: Some(self.bare(wait).query), ..Verb::Chase.into() },
                );
            }
        }
        Row {
            tags: vec![self.tag("label", problem.kind.name())],
            title: capital(&problem.title),
            about: [home].into_iter().chain(who.map(|who| self.owner(who))).collect(),
            lines: vec![line(&problem.fact)],
            details: problem.evidence.iter().chain(&problem.details).map(line).collect(),
            ..row
        }
    }

    /// An entry for what it says.
    pub fn said(&self, entry: &Entry) -> Row {
        let (page, project) = (&self.page, entry.project.as_deref());
        let mut tags: Vec<Tag> = entry.labels().into_iter().map(|kind| self.tag("kind", kind)).collect();
        tags.extend((!entry.sure).then(|| self.tag("state", "unsure")));
        let said = page.view.said(entry);
        let title = self.name(&entry.id).filter(|_| said.title.is_some() || said.item.is_some());
        let home = page.view.home(project, entry);
        let mut about = Vec::from_iter(title.is_some().then(|| self.home(project, &home)));
        about.extend(said.item.clone().filter(|item| title.as_ref() != Some(item)).map(Link::text));
        Row {
            tags,
            title: title.map_or(home, |title| capital(&title)),
            about,
            lines: vec![self.line(&page.say("site.row.said", &said), &Sources::of([entry]))],
            ..self.bare(&entry.id)
        }
    }

    pub fn standing(&self, standing: &Standing) -> Row {
        let (page, thread) = (&self.page, standing.thread);
        let mut row = self.said(thread.first());
        // Nobody is silent about a date that is still far off.
        let is_far_off = thread.is(Kind::Deadline) && matches!(standing.state, State::Silent | State::Waiting);
        row.tags = vec![if is_far_off {
            self.tag("kind", "deadline")
        } else {
            self.tag("thread_state", standing.state.name())
        }];
        row.tags.extend((thread.end.is_none() && !page.view.believes(thread)).then(|| self.tag("state", "unsure")));
        row.tags.extend(self.snoozed(&thread.first().id));
        if thread.end.is_some() {
            return row;
        }
        row.about.extend(page.view.owner(thread).map(|owner| self.owner(&owner)));
        let age = json!({"days": standing.days, "due": thread.due, "chases": thread.times_chased()});
        row.about.push(Link::text(page.say_plainly("site.row.age", age)));
        row
    }

    /// Work that a client was shown and has not answered.
    pub fn showing(&self, shown: &Entry, days: i64) -> Row {
        let mut row = self.said(shown);
        row.tags = [self.tag("item_state", "in review")].into_iter().chain(self.snoozed(&shown.id)).collect();
        let age = json!({"days": days, "due": null, "chases": 0});
        row.about.push(Link::text(self.page.say_plainly("site.row.age", age)));
        row
    }

    pub fn priced(&self, extra: &Extra) -> Row {
        let (first, page) = (extra.first(), &self.page);
        let mut row = self.said(first);
        row.title = capital(&self.name(&first.id).unwrap_or_default());
        row.tags = vec![self.tag("extra_state", extra.state.name())];
        row.tags.extend((!extra.is_sure()).then(|| self.tag("state", "unsure")));
        row.tags.extend(self.snoozed(&first.id));
        let amount = extra.amount.as_ref().map(|amount| page.say_plainly("filters.amount", Amount::from(amount)));
        row.tags.extend(amount.map(|label| Tag { class: "amount".to_owned(), label }));
        row
    }

    fn snoozed(&self, id: &Id) -> Option<Tag> {
        let until = self.page.view.ledger.snoozed(id, self.page.view.today)?;
        let label = capital(&self.page.say_plainly("state.snoozed", json!({"until": until})));
        Some(Tag { class: "snoozed".to_owned(), label })
    }

    /// An entry as whatever it is today, with everything that can be done to it.
    pub fn in_full(&self, entry: &Entry) -> Row {
        let (view, id) = (self.page.view, &entry.id);
        let showing = view.awaiting_review().find(|(showing, _)| showing.entry.id == *id);
        let mut row = self.said(entry);
        let state = match (self.extra(id), self.thread(id), showing) {
            (Some(extra), ..) => Some(self.priced(extra)),
            (_, Some(thread), _) => Some(self.standing(&view.standing(thread))),
            (.., Some((_, days))) => Some(self.showing(entry, days)),
            _ => None,
        };
        if let Some(state) = state {
            row.tags.retain(|tag| state.tags.iter().all(|other| other.class != tag.class));
            row.tags.extend(state.tags);
            row.about = state.about;
        }
        let mut verbs = self.verbs(id);
        if entry.audience != Audience::Client && entry.project.is_some() {
            verbs.push(Verb::Release);
        }
        if !verbs.contains(&Verb::Reject) {
            verbs.push(Verb::Reject);
        }
        Row { buttons: verbs.into_iter().map(Button::from).collect(), ..row }
    }
}
