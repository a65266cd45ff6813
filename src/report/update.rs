//! A status update for a project's client. Its page holds only what that client may see.

use anyhow::Result;

use super::{Page, Templates, brief::Brief, page::days, problems, waits};
use crate::{
    config::{Named, Project},
    ledger::{ExtraState, Matter, Thread},
    markdown::{DOT, escape},
    model::{Date, Entry, Id, Kind, Side},
};

/// Without a first day, so many of the latest deliveries and approvals are listed.
const LATEST: usize = 6;

pub struct Update<'a> {
    pub page: Page<'a>,
    pub project: &'a Project,
    pub since: Option<Date>,
}

/// A line's words, and the message that it rests on.
type Line<'a> = (String, &'a Entry);

impl<'a> Update<'a> {
    /// Also returns the messages that its lines rest on.
    pub fn write(&self, templates: &Templates) -> Result<(String, Vec<Id>)> {
        let (page, today) = (&self.page, self.page.view.today);
        let title = format!("{}: status on {}", escape(self.project.name()), today.format("%A %-d %B %Y"));
        let behind = page.view.coverage.read_span(None).filter(|(least, _)| page.view.is_behind(*least));
        let notice = behind.map(|(least, _)| format!("This covers our chats up to {}.", page.day(least.date_naive())));
        let mut brief = Brief { title, notices: notice.into_iter().collect(), sections: Vec::new() };

        let matters = problems::matters(page);
        let mut matters: Vec<&Matter> = matters.iter().flat_map(|matter| matter.holds.iter().chain([matter])).collect();
        // What was typed by hand has lost its words, and was never said to the client.
        matters.retain(|matter| !matter.lead.thread.first().id.is_hand());
        let sections = [
            ("Delivered", self.latest(Kind::Delivery, Side::Studio)),
            ("Approved", self.latest(Kind::Approval, Side::Client)),
            ("What we need from you", self.needed(&matters)),
            ("What comes next", self.next(&matters)),
        ];
        let mut sources = Vec::new();
        for (heading, lines) in sections {
            sources.extend(lines.iter().map(|(_, entry)| entry.id.clone()));
            brief.add(heading, lines.into_iter().map(|(text, entry)| self.linked(&text, entry)));
        }
        Ok((brief.render(templates, "update.md")?, sources))
    }

    /// An ID means nothing to a client, so a message is cited only where it has a link.
    fn linked(&self, text: &str, entry: &Entry) -> String {
        let link = entry.url.as_ref().map_or(String::new(), |_| format!("{DOT}{}", self.page.cite(entry)));
        format!("- {text}{link}")
    }

    /// "Scene 040: “its words”".
    fn about(&self, entry: &Entry) -> String {
        let said = self.page.sources().quote(entry);
        if entry.item.is_some() { format!("{}: {said}", self.page.item_of(entry)) } else { said }
    }

    /// One side's entries of a kind, newest first and one for each item. Later notes take an approval back.
    fn latest(&self, kind: Kind, side: Side) -> Vec<Line<'a>> {
        let (page, ledger) = (&self.page, self.page.ledger());
        let entries = ledger.listed().rev().take_while(|entry| self.since.is_none_or(|since| entry.day() >= since));
        let entries = entries.filter(|entry| !entry.id.is_hand() && ledger.author_side(entry) == Some(side));
        let is_quote =
            |entry: &Entry| ledger.extras.iter().flat_map(|extra| &extra.quote).any(|quote| quote.id == entry.id);
        let entries = entries.filter(|entry| !is_quote(entry));
        let mut latest: Vec<&Entry> = Vec::new();
        for entry in entries.filter(|entry| entry.is(kind) || (kind == Kind::Approval && entry.is(Kind::Revision))) {
            if !latest.iter().any(|later| later.shares_item(entry)) {
                latest.push(entry);
            }
        }
        let line = |entry: &'a Entry| {
            let (day, files) = (page.day(entry.day()), escape(&entry.files.join(", ")));
            let text = match (kind, &entry.item) {
                (Kind::Approval, _) => format!("{day}, by {}: {}", page.person(&entry.author), self.about(entry)),
                _ if files.is_empty() => format!("{day}: {}", self.about(entry)),
                (_, Some(_)) => format!("{day}: {} ({files})", page.item_of(entry)),
                (_, None) => format!("{day}: {files}"),
            };
            (text, entry)
        };
        let most = if self.since.is_some() { usize::MAX } else { LATEST };
        latest.into_iter().filter(|entry| entry.sure && entry.is(kind)).take(most).map(line).collect()
    }

    /// The longest wait first.
    fn needed(&self, matters: &[&Matter<'a>]) -> Vec<Line<'a>> {
        let page = &self.page;
        let owed =
            matters.iter().map(|matter| matter.lead.thread).filter(|thread| self.is_owed_by(thread, Side::Client));
        let asked = owed.map(|thread| {
            let who = thread.owner().map_or(String::new(), |who| format!(", from {}", page.person(who)));
            let due = thread.due.map_or(String::new(), |due| format!(", by {}", page.day(due)));
            (format!("{who}{due}: {}", self.about(thread.first())), thread.first())
        });
        let all: Vec<Matter> = matters.iter().map(|&matter| matter.clone()).collect();
        let reviews = waits::reviews(page, &all).into_iter().map(|(showing, _)| {
            (
                format!(": notes or approval on {}", waits::shown_work(page, showing, &mut page.sources())),
                &*showing.entry,
            )
        });
        let quoted = page.view.undecided_extras().filter(|extra| extra.state == ExtraState::Quoted);
        let quoted = quoted.filter(|extra| !extra.first().id.is_hand()).map(|extra| {
            let price = extra.amount.as_ref().filter(|_| extra.story.iter().all(|entry| !entry.id.is_hand()));
            let price = price.map_or(String::new(), |price| format!(" of {}", escape(&price.to_string())));
            (format!(": a yes or no on our quote{price}, for {}", self.about(extra.first())), &*extra.since)
        });

        let mut lines: Vec<Line> =
            asked.chain(reviews).chain(quoted).filter(|(_, entry)| !entry.id.is_hand()).collect();
        lines.sort_by_key(|(_, entry)| entry.at);
        let since = |(rest, entry): Line<'a>| {
            let age = if page.age(entry) > 1 { format!(" ({})", days(page.age(entry))) } else { String::new() };
            (format!("Since {}{age}{rest}", page.day(entry.day())), entry)
        };
        lines.into_iter().map(since).collect()
    }

    /// The studio's dates, soonest first, and then what it owes with no date.
    fn next(&self, matters: &[&Matter<'a>]) -> Vec<Line<'a>> {
        let page = &self.page;
        let mut threads: Vec<&Thread> = matters.iter().map(|matter| matter.lead.thread).collect();
        threads.retain(|thread| self.is_owed_by(thread, Side::Studio) && !thread.is(Kind::Blocker));
        threads.sort_by_key(|thread| (thread.due.is_none(), thread.due));
        let line = |thread: &'a Thread| {
            let what = match thread.is(Kind::Deadline) {
                true => page.sources().subject(thread),
                false if thread.waits() => format!("our answer to {}", self.about(thread.first())),
                false => self.about(thread.first()),
            };
            let text = match thread.due {
                Some(due) if due < page.view.today => format!("Was due {}: {what}", page.day(due)),
                Some(due) => format!("{}: {what}", page.day(due)),
                None => format!("No date yet: {what}"),
            };
            (text, thread.first())
        };
        threads.into_iter().map(line).collect()
    }

    fn is_owed_by(&self, thread: &Thread, side: Side) -> bool {
        self.page.ledger().owing_side(thread) == Some(side)
    }
}
