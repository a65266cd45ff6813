//! The review as Markdown.

use anyhow::Result;
use serde::Serialize;

use super::Review;
use crate::{
    config::Named,
    ledger::{ChatCoverage, Extra, ItemLog, Matter, Thread},
    markdown::{
        Document, escape,
        table::{self, SOURCE},
    },
    model::{Audience, Entry, Kind, Side, days_between, words::count},
    report::{
        Templates, freshness,
        page::{capital, days, listed},
        problems,
        tracker::extra_totals,
        waits,
    },
};

/// How many lines of one sort the opening has room for.
const OPENING: usize = 3;

#[derive(Serialize)]
struct Variables {
    title: String,
    stamp: String,
    notices: Vec<String>,
    summary: Vec<String>,
    extras: String,
    items: String,
    moves: Vec<String>,
    blockers: String,
    waiting: String,
    owed: Vec<String>,
    released: Vec<String>,
    chronology: String,
}

impl Review<'_> {
    pub fn draw(&self, templates: &Templates) -> Result<Document> {
        let (page, id) = (&self.page, Some(self.project.id()));
        let (chronology, owed) = (self.chronology(), self.owed());
        let rows = |rows: &mut dyn Iterator<Item = Vec<String>>| rows.collect::<Vec<_>>();
        let released = chronology.iter().filter(|entry| self.released.contains(entry));
        let item = self.item.map_or(String::new(), |item| format!(", {}", page.item(id, item)));
        let variables = Variables {
            title: format!(
                "{}{item}: {}",
                escape(self.project.name()),
                if self.is_for_client() { "review" } else { "incident review" }
            ),
            stamp: self.stamp(chronology.first().copied()),
            notices: if self.is_for_client() { Vec::new() } else { freshness::notices(page, id) },
            summary: self.summary(&owed),
            extras: table::print(
                &["Extra", "Raised by", "Asked", "State", "Amount", SOURCE],
                &rows(&mut self.extras().into_iter().map(|extra| self.extra_row(extra))),
            ),
            items: self.item_table(),
            moves: self.moves(),
            blockers: table::print(
                &["Who", "What", "Waiting on", "Asked", "Work stopped", "Until", SOURCE],
                &rows(&mut self.blockers().filter_map(|thread| self.blocker_row(thread))),
            ),
            waiting: self.waiting_table(),
            owed: owed.iter().map(|line| format!("- {line}")).collect(),
            released: released.map(|entry| format!("- † {} · {}", escape(&entry.text), page.cite(entry))).collect(),
            chronology: table::print(
                &[SOURCE, "Kind", "Item", "Who", "What"],
                &rows(&mut chronology.iter().map(|entry| self.chronology_row(entry))),
            ),
        };
        let mut document = Document::parse(&templates.render("incident.md", &variables)?);
        // What the studio calls its chats is not for the client.
        let names =
            |chat: &ChatCoverage| !self.is_for_client() && (chat.project.is_none() || chat.project.as_deref() == id);
        freshness::stamp(&mut document, page, names);
        document.front.set("audience", self.audience);
        Ok(document)
    }

    fn is_for_client(&self) -> bool {
        self.audience == Audience::Client
    }

    fn stamp(&self, first: Option<&Entry>) -> String {
        let (page, today) = (&self.page, self.page.view.today);
        let read = page.view.coverage.read_span(Some(self.project.id())).map(|(_, most)| most.date_naive());
        let (from, to) =
            (self.since.or(first.map(Entry::day)).unwrap_or(today), read.map_or(today, |read| read.min(today)));
        let period = format!("{} to {}", from.format("%-d %B %Y"), to.max(from).format("%-d %B %Y"));
        match self.audience {
            Audience::Client => {
                let client = page.side(Side::Client, Some(self.project.id()));
                format!("**For {client}.** {period}, from the chats that we share. Each line names its message.")
            }
            _ => format!(
                "**Internal.** {period}. It quotes the studio's own chats, so it is not for the client. Each line cites its message."
            ),
        }
    }

    /// What a reader needs in ten seconds.
    fn summary(&self, owed: &[String]) -> Vec<String> {
        let part = |label: &str, lines: &[String], none: Option<&str>| -> Vec<String> {
            let more = (lines.len() > OPENING).then(|| format!("  - And {} more, below", lines.len() - OPENING));
            match lines {
                [] => none.map(|none| format!("- **{label}:** {none}")).into_iter().collect(),
                [line] => vec![format!("- **{label}:** {line}")],
                _ => [format!("- **{label}:**")]
                    .into_iter()
                    .chain(lines.iter().take(OPENING).map(|l| format!("  - {l}")))
                    .chain(more)
                    .collect(),
            }
        };
        let mut items = self.items();
        items.sort_by_key(|(_, log)| std::cmp::Reverse(log.client_rounds.count()));
        let rounds: Vec<String> =
            items.iter().filter_map(|(_, log)| problems::rounds_beyond(&self.page, log)).collect();
        let mut sources = self.page.sources();
        self.extras().iter().filter(|extra| extra.is_sure()).for_each(|extra| sources.add(extra.first()));
        let extras: Vec<String> =
            extra_totals(self.extras().into_iter()).iter().map(|totals| sources.line(totals)).collect();
        [
            part("Late", &self.late(), Some("nothing")),
            part("Extras", &extras, None),
            part("Rounds", &rounds, None),
            part("Still owed", owed, Some("nothing")),
        ]
        .concat()
    }

    /// Open waits and reviews: what has stopped work, then the oldest.
    fn owed(&self) -> Vec<String> {
        let page = &self.page;
        let all = page.view.matters();
        let flat = all.iter().flat_map(|matter| matter.holds.iter().chain([matter]));
        let is_owed = |thread: &Thread| thread.waits() || !thread.is(Kind::Deadline);
        let matters: Vec<Matter> =
            flat.filter(|m| is_owed(m.lead.thread) && self.is_held_by(m.lead.thread)).cloned().collect();
        let order =
            |matter: &Matter| (matter.blocker().is_none(), !matter.lead.thread.waits(), matter.lead.thread.first().at);
        let line = |m: &Matter| {
            if self.is_for_client() { waits::polite_line(page, m.lead.thread) } else { waits::line(page, m) }
        };
        let mut owed: Vec<_> = matters.iter().map(|matter| (order(matter), line(matter))).collect();
        for (showing, waited) in waits::reviews(page, &matters) {
            if self.covers(showing.entry.project.as_deref(), showing.entry.item.as_deref()) {
                owed.push(((true, false, showing.entry.at), waits::review_line(page, showing, waited)));
            }
        }
        owed.sort();
        owed.into_iter().map(|(_, line)| capital(&line)).collect()
    }

    fn extra_row(&self, extra: &Extra) -> Vec<String> {
        let (page, first, mut sources) = (&self.page, extra.first(), self.page.sources());
        let said = sources.quote_whole(first);
        let priced = extra.story.iter().rev().find(|entry| entry.amount.is_some());
        extra.quote.iter().chain(priced).chain([&extra.since]).for_each(|entry| sources.add(entry));
        let open = if extra.state.is_undecided() {
            format!(", open for {}", days(page.age(&extra.since)))
        } else {
            String::new()
        };
        vec![
            said,
            page.person(&first.author),
            page.short_day(first.day()),
            format!("{} {}{open}", extra.state.name(), page.short_day(extra.since.day())),
            extra.amount.as_ref().map_or(String::new(), |amount| escape(&amount.to_string())),
            sources.links() + unsure(extra.is_sure()),
        ]
    }

    fn item_table(&self) -> String {
        let page = &self.page;
        let row = |(id, log): (&str, &ItemLog)| {
            let mut notes = page.sources();
            log.client_rounds.notes.iter().for_each(|note| notes.add(note));
            let included = self.project.rounds_included.map_or(String::new(), |included| format!(" of {included}"));
            let client_rounds = format!("{}{included}: {}", log.client_rounds.count(), notes.links());
            let deadlines = self.deadlines().filter(|deadline| deadline.item() == Some(id));
            let dates = deadlines.map(|deadline| {
                let misses = self.misses(deadline);
                let step = |date| page.short_day(date) + if misses.contains(&date) { " (missed)" } else { "" };
                deadline.dates.iter().map(|dated| step(dated.date)).collect::<Vec<_>>().join(" → ")
            });
            let mut row = vec![page.item(Some(self.project.id()), id), page.cite(&log.briefed)];
            row.extend((!self.is_for_client()).then(|| log.rounds.count().to_string()));
            row.push(client_rounds.trim_end_matches(": ").to_owned());
            row.push(dates.collect::<Vec<_>>().join("; "));
            row.push(format!("{} ({})", page.item_state(log), page.cite(&log.state_since)));
            row
        };
        let mut header = vec!["Item", "First briefed", "Rounds", "Client rounds", "Dates", "State"];
        header.retain(|name| *name != "Rounds" || !self.is_for_client());
        table::print(&header, &self.items().into_iter().map(row).collect::<Vec<_>>())
    }

    /// "Asked" is the request that the blocker repeats, or the one that it most likely follows from.
    fn blocker_row(&self, thread: &Thread) -> Option<Vec<String>> {
        let (page, stopped, mut sources) = (&self.page, thread.stopped()?, self.page.sources());
        sources.add(thread.first());
        let request = self.cause_of(thread).unwrap_or(thread);
        let asked = request.chain.iter().find(|entry| entry.is(Kind::Request)).inspect(|asked| sources.add(asked));
        let item = thread.item().map_or(String::new(), |item| format!("{}: ", page.item(thread.project(), item)));
        let said = sources.quote_whole(stopped);
        let lasted = days_between(stopped.day(), page.view.waited_until(thread));
        let until = match thread.closed_by.as_ref().inspect(|end| sources.add(end)) {
            Some(end) if lasted == 0 => format!("{} the same day", end.at.format("%H:%M")),
            Some(end) => format!("{} ({})", page.short_day(end.day()), days(lasted)),
            None if page.view.waited_until(thread) < page.view.horizon(stopped) => "no end was seen".to_owned(),
            None => format!("**still open** ({}){}", days(lasted), page.unread_note(stopped)),
        };
        Some(vec![
            page.person(&stopped.author),
            item + &said,
            page.owner(thread).or_else(|| page.owner(request)).unwrap_or_default(),
            asked.map_or(String::new(), |asked| page.short_day(asked.day()) + &waits::chased(request)),
            format!("{} {}", page.short_day(stopped.day()), stopped.at.format("%H:%M")),
            until,
            sources.links() + unsure(thread.is_sure()),
        ])
    }

    fn waiting_table(&self) -> String {
        let (page, (asked, stopped)) = (&self.page, self.days_waited());
        let sides = [
            (Side::Client, asked.client, stopped.client),
            (Side::Studio, asked.studio, stopped.studio),
            (Side::Vendor, asked.vendor, stopped.vendor),
        ];
        let row = |(side, asked, stopped): (Side, usize, usize)| {
            let length = |thread: &&Thread| days_between(thread.first().day(), page.view.waited_until(thread));
            let theirs =
                self.waits().filter(|thread| thread.is_sure() && page.ledger().owing_side(thread) == Some(side));
            let longest = theirs
                .max_by_key(length)
                .map(|thread| format!("{} ({})", days(length(&thread)), page.cite(thread.first())));
            vec![
                capital(&page.side(side, Some(self.project.id()))),
                count(asked, "day"),
                count(stopped, "day"),
                longest.unwrap_or_default(),
            ]
        };
        let rows: Vec<Vec<String>> = sides.into_iter().filter(|(_, asked, _)| *asked > 0).map(row).collect();
        table::print(&["Waiting on", "Something was asked for", "Work was stopped", "Longest wait"], &rows)
    }

    fn chronology_row(&self, entry: &Entry) -> Vec<String> {
        let page = &self.page;
        let mut notes: Vec<String> = entry.due.iter().map(|&due| format!("due {}", page.short_day(due))).collect();
        notes.extend(entry.to.as_deref().map(|to| format!("waits on {}", page.person(to))));
        notes.extend(
            (!entry.text.is_empty()).then(|| entry.files.iter().map(|file| escape(file))).into_iter().flatten(),
        );
        let notes = if notes.is_empty() { String::new() } else { format!(" ({})", listed(&notes)) };
        let kind = if self.released.contains(entry) { "†".to_owned() } else { entry.label() + unsure(entry.sure) };
        vec![
            page.cite(entry),
            kind,
            page.item_of(entry),
            page.person(&entry.author),
            page.sources().quote_whole(entry) + &notes,
        ]
    }
}

fn unsure(sure: bool) -> &'static str {
    if sure { "" } else { " (unsure)" }
}
