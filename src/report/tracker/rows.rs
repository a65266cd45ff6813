//! The rows of each kind of list, with a cell for every column that it can have.

use std::collections::BTreeMap;

use super::{AMOUNT, BALL, DUE, ITEM, KIND, List, OWNER, PROJECT, STATE, Tracker, WHAT, WHO};
use crate::{
    config::{ItemType, Named},
    ledger::{Deadline, Extra, ExtraState, ItemLog, ItemState, Marker, Standing, State},
    model::{Date, Entry, Kind, Money, Side, days_between},
    report::{
        Page,
        page::{Sources, days, listed, reworded},
        waits,
    },
    vault::{markdown::escape, table::SOURCE},
};

/// Where a column is named twice, the first stands.
pub type Row = Vec<(&'static str, String)>;

impl Tracker {
    pub(super) fn rows(&self, page: &Page) -> Vec<Row> {
        let ledger = page.ledger();
        let is_wanted = |kinds: &[Kind]| self.kinds.is_empty() || kinds.iter().any(|kind| self.kinds.contains(kind));
        let own_entries =
            || ledger.entries.iter().rev().filter(|e| self.covers(e.project.as_deref()) && !e.is_remark());
        let reviews = page.view.awaiting_review_where(|shown| self.covers(shown.project.as_deref()));
        let awaiting = reviews.map(|(showing, waited)| {
            let work = waits::shown_work(page, showing, &mut page.sources());
            let client = page.side(Side::Client, showing.entry.project.as_deref());
            let state = format!("🟡 awaiting review{}", page.unread_note(&showing.entry));
            row(
                page,
                &showing.entry,
                [],
                vec![(STATE, state), (ITEM, work), (OWNER, client), ("Days", waited.to_string())],
            )
        });
        match self.list {
            List::Entries => {
                own_entries().filter(|e| is_wanted(&e.kinds)).map(|e| row(page, e, [], Vec::new())).collect()
            }
            List::Threads => {
                let mut open = page.view.open();
                open.retain(|standing| self.covers(standing.thread.project()) && is_wanted(&standing.thread.kinds));
                open.sort_by_key(|standing| (!standing.thread.is_sure(), standing.state));
                open.iter()
                    .map(|standing| thread(page, standing))
                    .chain(awaiting.filter(|_| self.kinds.is_empty()))
                    .collect()
            }
            List::Approvals => {
                let given = ledger.approvals(self.project.as_deref()).rev();
                awaiting.chain(given.map(|entry| row(page, entry, [], vec![(STATE, approved(page, entry))]))).collect()
            }
            List::Deadlines => {
                deadlines(page, ledger.deadlines.iter().filter(|deadline| self.covers(deadline.project())))
            }
            List::Extras => {
                let extras = ledger.extras.iter().filter(|extra| self.covers(extra.first().project.as_deref()));
                extras.map(|one| extra(page, one)).collect()
            }
            List::Items => self.items(page),
        }
    }

    /// Those in the settings, then those that only entries name.
    fn items(&self, page: &Page) -> Vec<Row> {
        let (config, ledger) = (page.config(), page.ledger());
        let set = config
            .projects
            .iter()
            .flat_map(|p| p.items.iter().map(move |item| (Some(p.id()), item.id(), item.r#type.name())));
        let named = ledger.items.iter().filter(|((project, id), _)| config.item(project.as_deref(), id).is_none());
        let named = named
            .map(|((project, id), log)| (project.as_deref(), id.as_str(), log.item_type.as_deref().unwrap_or("other")));
        let is_wanted = |project, of_type| {
            self.covers(project) && self.item_type.map(ItemType::name).is_none_or(|wanted| wanted == of_type)
        };
        let row = |(project, id, of_type): (Option<&str>, &str, &str)| {
            let mut row = vec![(ITEM, page.item(project, id)), ("Type", escape(of_type))];
            row.extend(project.map(|project| (PROJECT, escape(config.project_name(project)))));
            match ledger.item(project, id) {
                Some(log) if log.state == ItemState::Dropped => return None,
                Some(log) => row.extend(item(page, log)),
                None => row.push((STATE, "no news".to_owned())),
            }
            Some(row)
        };
        set.chain(named).filter(|&(project, _, of_type)| is_wanted(project, of_type)).filter_map(row).collect()
    }
}

fn date(date: Option<Date>) -> String {
    date.map_or(String::new(), |date| date.to_string())
}

/// `own`, and then the cells that any entry has. The entry is cited first, which names the row.
fn row<'e>(page: &Page, entry: &Entry, also: impl IntoIterator<Item = &'e Entry>, mut own: Row) -> Row {
    let mut sources = page.sources();
    let said = sources.quote_in_cell(entry, true);
    also.into_iter().for_each(|entry| sources.add(entry));
    own.extend([
        ("Date", entry.day().to_string()),
        (KIND, entry.label()),
        (ITEM, page.item_of(entry)),
        (WHO, page.person(&entry.author)),
        (WHAT, said),
        (DUE, date(entry.due)),
        (OWNER, entry.to.as_deref().map_or(String::new(), |to| page.person(to))),
        ("Chat", escape(&entry.chat)),
        ("Files", escape(&entry.files.join(", "))),
        (PROJECT, entry.project.as_deref().map_or(String::new(), |id| escape(page.config().project_name(id)))),
        (SOURCE, sources.links() + reworded(entry) + if entry.sure { "" } else { " (unsure)" }),
    ]);
    own
}

fn thread(page: &Page, standing: &Standing) -> Row {
    let thread = standing.thread;
    let state = match (standing.snoozed_until, standing.unread_since, standing.state) {
        (Some(until), ..) => format!("snoozed until {}", page.short_day(until)),
        (_, Some(since), _) => format!("not read since {}", page.short_day(since.date_naive())),
        _ if !thread.is_sure() => "unsure".to_owned(),
        (.., State::Missed) => "🔴 missed".to_owned(),
        (.., state @ (State::Blocked | State::Due)) => format!("🟠 {}", state.name()),
        (.., state) => state.name().to_owned(),
    };
    let own = vec![
        (STATE, state),
        (KIND, Kind::join(&thread.kinds)),
        (ITEM, thread.item().map_or(String::new(), |item| page.item(thread.project(), item))),
        (OWNER, page.owner(thread).unwrap_or_default()),
        ("Days", standing.days.to_string()),
        ("Chases", thread.times_chased().to_string()),
        (DUE, date(thread.due)),
    ];
    row(page, thread.first(), [thread.latest()], own)
}

fn approved(page: &Page, entry: &Entry) -> String {
    match page.ledger().author_side(entry) {
        _ if entry.id.is_hand() => "✅ approved".to_owned(),
        Some(Side::Client) => "✅ approved by the client".to_owned(),
        _ => "signed off, not by the client".to_owned(),
    }
}

fn marker_text(page: &Page, deadline: &Deadline, is_next: bool) -> String {
    let thread = page.ledger().deadline_thread(deadline);
    let late = |day: Date| days(days_between(deadline.current().date, day));
    match page.view.marker(deadline) {
        Marker::Missed | Marker::DueToday | Marker::Approaching | Marker::Later if !thread.is_sure() => {
            "unsure".to_owned()
        }
        Marker::Missed => {
            format!("🔴 missed by {}{}", late(page.view.horizon(thread.first())), page.unread_note(thread.first()))
        }
        Marker::DueToday => "🟠 due today".to_owned(),
        Marker::Approaching => "🟡 approaching".to_owned(),
        Marker::NotRead => format!("not read since {}", page.short_day(page.view.read_to(thread.first()).date_naive())),
        Marker::Later => if is_next { "🔵 next up" } else { "later" }.to_owned(),
        Marker::Lapsed => "lapsed".to_owned(),
        Marker::Met if deadline.sent_back.is_some() => "🟠 shown, and sent back".to_owned(),
        Marker::MetLate => format!("✅ met, {} late", late(deadline.met().map_or(page.view.today, Entry::day))),
        Marker::Met => "✅ met".to_owned(),
        Marker::Dropped => "dropped".to_owned(),
    }
}

fn deadlines<'d>(page: &Page, all: impl Iterator<Item = &'d Deadline>) -> Vec<Row> {
    let mut all: Vec<(Marker, &Deadline)> = all.map(|deadline| (page.view.marker(deadline), deadline)).collect();
    all.sort_by_key(|(marker, deadline)| ((*marker).min(Marker::MetLate), deadline.current().date));
    let is_ahead = |(marker, deadline): &&(Marker, &Deadline)| *marker == Marker::Later && deadline.is_sure();
    let next = all.iter().find(is_ahead).map(|(_, deadline)| deadline.current().date);
    let one = |(_, deadline): &(Marker, &Deadline)| {
        let (due, misses) = (deadline.current().date, deadline.misses());
        let step =
            |date: Date| page.short_day(date) + if misses.contains(&date) && date != due { " (missed)" } else { "" };
        let steps: Vec<String> = deadline.dates.iter().map(|dated| step(dated.date)).collect();
        let worded = deadline.dates.iter().rfind(|dated| !dated.entry.text.is_empty());
        let owner = page.ledger().deadline_thread(deadline).to();
        let own = vec![
            (STATE, marker_text(page, deadline, Some(due) == next)),
            (DUE, due.to_string()),
            (ITEM, deadline.item().map_or(String::new(), |item| page.item(deadline.project(), item))),
            (WHAT, page.sources().quote_in_cell(&worded.unwrap_or(deadline.first()).entry, false)),
            (OWNER, owner.map_or(String::new(), |owner| page.person(owner))),
            ("History", if steps.len() > 1 { steps.join(" → ") } else { String::new() }),
        ];
        let later = deadline.dates.iter().map(|dated| &*dated.entry).chain(deadline.ended_by.as_deref());
        row(page, &deadline.first().entry, later, own)
    };
    all.iter().map(one).collect()
}

fn extra(page: &Page, extra: &Extra) -> Row {
    let own = vec![
        ("Asked", extra.first().day().to_string()),
        (STATE, extra.state.name().to_owned()),
        ("Since", extra.since.day().to_string()),
        (AMOUNT, extra.amount.as_ref().map_or(String::new(), |amount| escape(&amount.to_string()))),
    ];
    let priced = extra.story.iter().rev().find(|entry| entry.amount.is_some());
    row(page, extra.first(), extra.quote.iter().chain(priced).chain([&extra.since]).map(|entry| &**entry), own)
}

/// "2 approved ($4,200), 1 quoted (no price seen)". Currencies are never added to each other.
pub fn extra_totals<'e>(extras: impl Iterator<Item = &'e Extra> + Clone) -> Option<String> {
    let total = |state: ExtraState| {
        let these: Vec<&Extra> = extras.clone().filter(|extra| extra.state == state && extra.is_sure()).collect();
        let mut sums: BTreeMap<&str, u64> = BTreeMap::new();
        for amount in these.iter().filter_map(|extra| extra.amount.as_ref()) {
            *sums.entry(&amount.currency).or_default() += amount.cents;
        }
        let sum = |(currency, cents): (&str, u64)| escape(&Money { cents, currency: currency.into() }.to_string());
        let mut parts: Vec<String> = sums.into_iter().map(sum).collect();
        let unpriced = these.iter().filter(|extra| extra.amount.is_none()).count();
        match (unpriced, parts.is_empty()) {
            (1.., false) => parts.push(format!("{unpriced} with no price seen")),
            (1.., true) if matches!(state, ExtraState::Quoted | ExtraState::Approved) => {
                parts.push("no price seen".to_owned())
            }
            _ => {}
        }
        let price = if parts.is_empty() { String::new() } else { format!(" ({})", listed(&parts)) };
        (!these.is_empty()).then(|| format!("{} {}{price}", these.len(), state.name()))
    };
    let totals: Vec<String> = ExtraState::ALL.into_iter().filter_map(total).collect();
    (!totals.is_empty()).then(|| totals.join(", "))
}

fn item(page: &Page, log: &ItemLog) -> Row {
    let (ledger, project) = (page.ledger(), log.briefed.project.as_deref());
    let open = ledger
        .open_on(page.view.today)
        .filter(|t| t.is_sure() && t.project() == project && t.item() == log.briefed.item.as_deref());
    let open: Vec<_> = open.collect();
    let blocker = open.iter().find(|thread| thread.is(Kind::Blocker));
    let due = open.iter().filter(|thread| thread.is(Kind::Deadline)).filter_map(|thread| thread.due).min();
    let is_with_client = ledger.showings.iter().any(|showing| showing.entry.shares_item(&log.briefed));
    let ball = match (&log.ball, blocker.and_then(|blocker| page.owner(blocker))) {
        (Some(ball), _) => page.person(ball),
        (_, Some(owner)) => owner,
        _ if log.state.is_finished() && due.is_none() => String::new(),
        _ => page.side(if is_with_client { Side::Client } else { Side::Studio }, project),
    };
    let mut news: Sources = page.sources();
    news.add(&log.state_since);
    blocker.iter().for_each(|blocker| news.add(blocker.first()));
    let included = project.and_then(|id| page.config().project(id)?.rounds_included);
    let client_rounds = match (log.client_rounds.count(), included) {
        (had, Some(included)) => format!("{had} of {included}{}", if had > included as usize { " ⚠" } else { "" }),
        (had, None) => had.to_string(),
    };
    vec![
        (STATE, page.item_state(log) + if blocker.is_some() { ", blocked" } else { "" }),
        ("Version", log.version.clone().unwrap_or_default()),
        ("Rounds", log.rounds.count().to_string()),
        ("Client rounds", client_rounds),
        (DUE, date(due)),
        (BALL, ball),
        ("Briefed", page.cite(&log.briefed)),
        ("Last news", news.links()),
    ]
}
