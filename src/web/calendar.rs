//! A month: each day's journal, its deadlines and what was promised for it.

use anyhow::Result;
use chrono::{Datelike, Months};
use serde_json::{Value, json};

use super::{
    Request, Response, Site,
    exchange::{address_of, message_address},
    render::Frame,
};
use crate::{
    journal::{self, line::parse_date},
    ledger::{State, Thread},
    model::{Date, add_days, words::shorten},
    report::Page,
};

/// The most characters of a name in a day's cell.
const NAME: usize = 30;

pub fn page(site: &Site, request: &Request) -> Result<Response> {
    let opened = site.open()?;
    let latest = opened.journals.stages.range(..=opened.today()).next_back().map_or(opened.today(), |(&last, _)| last);
    let first = match request.field("month") {
        Some(month) => parse_date(&format!("{month}-01"))?,
        None => latest.with_day(1).unwrap_or(latest),
    };
    let monday = add_days(first, -i64::from(first.weekday().num_days_from_monday()));
    opened.worded(opened.now, |page| {
        let day = |day: Date| {
            let entries = opened.journals.on(day).iter().filter(|entry| !entry.is_remark()).count();
            json!({
                "name": page.say_plainly("site.month.day", day),
                "is_outside": day.month() != first.month(),
                "is_today": day == opened.today(),
                "journal": opened.files.journal(day).map(|_| address_of(&journal::path(day))),
                "entries": (entries > 0).then(|| page.say_plainly("site.month.entries", entries)),
                "due": ([deadlines_on(page, day), promises_on(page, day)].concat()),
            })
        };
        let mondays = monday.iter_weeks().take(6).filter(|&start| start < first || start.month() == first.month());
        let month = |day: Date| json!({"key": day.format("%Y-%m").to_string(), "label": page.say_plainly("site.month.name", day)});
        let variables = json!({
            "days": mondays.flat_map(|start| start.iter_days().take(7)).map(day).collect::<Vec<_>>(),
            "previous": first.checked_sub_months(Months::new(1)).map(month),
            "next": first.checked_add_months(Months::new(1)).map(month),
            "feed_key": super::guard::feed_key(site),
        });
        let title = page.say_plainly("site.month.title", first);
        site.page(request, page.language, Frame { name: "calendar", title: &title, nav: "/calendar" }, variables)
    })
}

fn deadlines_on(page: &Page, day: Date) -> Vec<Value> {
    let due = page.view.ledger.deadlines.iter().filter_map(|deadline| {
        let state: &str = page.view.outcome_on(deadline, day)?.into();
        let first = &deadline.first().entry;
        let item = page.view.item_name(deadline.project(), deadline.item());
        let name = item.unwrap_or_else(|| shorten(deadline.title().unwrap_or(&first.text), NAME));
        let label = format!("{name}, {}", page.language.name("calendar.state", state));
        Some(json!({"label": label, "class": state, "address": message_address(&first.id)}))
    });
    due.collect()
}

fn promises_on(page: &Page, day: Date) -> Vec<Value> {
    let promise = |thread: &Thread| {
        let (said, is_missed) = (page.view.said_in(thread), page.view.standing(thread).state == State::Missed);
        let values = json!({"who": said.who, "name": shorten(&said.name(), NAME), "is_missed": is_missed});
        let class = if is_missed { "promise missed" } else { "promise" };
        json!({"label": page.say_plainly("site.month.promise", values), "class": class, "address": message_address(&said.id)})
    };
    page.view.dated_promises().filter(|(due, _)| *due == day).map(|(_, thread)| promise(thread)).collect()
}
