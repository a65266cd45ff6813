//! A review's tables.

use crate::{
    ledger::assess::{
        Cited,
        review::{BlockerRow, EventRow, ExtraRow, ItemRow, WaitingRow},
    },
    markdown::{escape, table::SOURCE},
    model::{Audience, words::capital},
    report::{
        Page,
        tracker::{marks, more_items},
    },
};

pub fn extras(page: &Page, rows: &[Cited<ExtraRow>]) -> String {
    let cells = |Cited { value: extra, sources }: &Cited<ExtraRow>| {
        vec![
            page.say("review.cell.extra", extra),
            escape(&extra.said.who),
            page.filter("short_day", extra.said.at),
            page.say("review.cell.extra_state", extra),
            extra.amount.as_ref().map(|amount| page.filter("amount", amount)).unwrap_or_default(),
            page.links(sources) + &marks(page, false, extra.is_unsure),
        ]
    };
    page.table(&["Extra", "Raised by", "Asked", "State", "Amount", SOURCE], &Vec::from_iter(rows.iter().map(cells)))
}

/// The rounds that were made in-house are not for the client.
pub fn items(page: &Page, rows: &[ItemRow], audience: Audience) -> String {
    let is_internal = audience != Audience::Client;
    let cells = |item: &ItemRow| {
        let is_known = item.stray_notes.all().is_empty();
        let (count, notes) = match is_known {
            true => (page.say("review.cell.client_rounds", item), &item.client_rounds),
            false => (page.word("review.cell.not_known"), &item.stray_notes),
        };
        let rounds = if is_known || item.rounds > 0 { item.rounds.to_string() } else { count.clone() };
        let further = item.further_dates.iter().map(|steps| page.say("review.cell.further", steps));
        let dates: Vec<String> = item.dates.iter().map(|steps| page.filter("steps", steps)).chain(further).collect();
        let state =
            if item.is_unsure { page.word("review.cell.not_known") } else { page.say("state.item", &item.standing) };

        let mut cells = vec![escape(&item.item), page.cite(&item.briefed)];
        cells.extend(is_internal.then_some(rounds));
        cells.push(format!("{count}: {}", page.links(notes)).trim_end_matches(": ").to_owned());
        cells.push(dates.join("; "));
        cells.push(if state.is_empty() { state } else { page.cell(state, &item.standing.sources) });
        cells
    };
    let mut columns = vec!["Item", "First entry", "Rounds", "Client rounds", "Dates", "State"];
    columns.retain(|name| *name != "Rounds" || is_internal);
    page.table(&columns, &Vec::from_iter(rows.iter().map(cells)))
}

/// A client may have been told of a stop some time after it began.
pub fn blockers(page: &Page, rows: &[Cited<BlockerRow>], audience: Audience) -> String {
    let cells = |Cited { value: blocker, sources }: &Cited<BlockerRow>| {
        vec![
            escape(&blocker.said.who),
            page.say("review.cell.blocker", blocker),
            blocker.owner.as_ref().map(|owner| page.filter("party", owner)).unwrap_or_default(),
            page.say("review.cell.asked", blocker),
            page.say(
                if audience == Audience::Client { "review.cell.stopped_by" } else { "review.cell.stopped" },
                blocker,
            ),
            page.say("review.cell.until", blocker),
            page.links(sources) + &marks(page, false, blocker.is_unsure),
        ]
    };
    let columns = ["Who", "What", "Waiting on", "Asked", "Work stopped", "Until", SOURCE];
    page.table(&columns, &Vec::from_iter(rows.iter().map(cells)))
}

/// A client's chats do not show every stop, so their copy gives the least that it can have been.
pub fn waiting(page: &Page, rows: &[WaitingRow], audience: Audience) -> String {
    let cells = |row: &WaitingRow| {
        let longest = row
            .longest_days
            .iter()
            .map(|(days, source)| format!("{} ({})", page.filter("days", days), page.cite(source)));
        vec![
            capital(&page.filter("party", &row.side)),
            page.filter("days", row.asked_days),
            page.say(
                if audience == Audience::Client { "review.cell.stopped_at_least" } else { "filters.days" },
                row.stopped_days,
            ),
            longest.collect(),
        ]
    };
    let columns = ["Waiting on", "Something was asked for", "Work was stopped", "Longest wait"];
    page.table(&columns, &Vec::from_iter(rows.iter().map(cells)))
}

pub fn chronology(page: &Page, rows: &[Cited<EventRow>]) -> String {
    let cells = |Cited { value: event, sources }: &Cited<EventRow>| {
        let said = &event.said;
        let mut notes: Vec<String> = event.due.iter().map(|due| page.say("review.cell.due", due)).collect();
        notes.extend(event.owner.iter().map(|owner| page.say("review.cell.waits_on", owner)));
        // With no words, the files are the quotation.
        notes.extend(said.files.iter().filter(|_| !said.text.is_empty()).map(|file| escape(file)));
        let mut what = page.filter("whole_quote", said);
        if !notes.is_empty() {
            what += &format!(" ({})", notes.join("; "));
        }
        let kinds = page.kinds(&event.kinds) + &marks(page, false, event.is_unsure);
        let kinds = if event.is_released { "†".to_owned() } else { kinds };
        let items = escape(said.item.as_deref().unwrap_or_default()) + &more_items(page, &event.more_items);
        vec![page.links(sources), kinds, items.trim_start().to_owned(), escape(&said.who), what]
    };
    page.table(&[SOURCE, "Kind", "Item", "Who", "What"], &Vec::from_iter(rows.iter().map(cells)))
}
