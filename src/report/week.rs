//! A week's summary.

use anyhow::Result;

use super::{
    Page, Templates,
    brief::{Brief, coming_up, said},
    freshness, problems, status,
};
use crate::model::{Audience, Date, Entry, Kind, add_days};

/// `page` is at the week's end, or now if that is sooner.
pub fn write(templates: &Templates, page: &Page, monday: Date) -> Result<String> {
    let (page, ledger) = (&page.lasting(), page.ledger());
    let title = format!("Week of {}", monday.format("%A %-d %B %Y"));
    let mut brief = Brief { title, notices: freshness::notices(page, None), sections: Vec::new() };
    let outlook = problems::Outlook::of(page);
    brief.add("Status", status::table(page, &outlook).lines().map(str::to_owned));

    let week: Vec<&Entry> =
        ledger.listed().filter(|entry| entry.day() >= monday && entry.sure).map(|entry| &**entry).collect();
    let has_clients = week.iter().any(|entry| entry.audience == Audience::Client);
    let with_client = |entry: &Entry| entry.audience == Audience::Client || !has_clients || entry.id.is_hand();
    let of_kind = |kind| week.iter().copied().filter(move |entry| entry.is(kind) && with_client(entry));
    let is_latest =
        |entry: &&Entry| !of_kind(Kind::Delivery).any(|later| later.at > entry.at && later.shares_item(entry));
    let shown = of_kind(Kind::Delivery)
        .filter(is_latest)
        .filter(|entry| !has_clients || ledger.author_side(entry) == Some(crate::model::Side::Studio));
    brief.add("Delivered", shown.map(|entry| said(page, entry)));
    brief.add("Approved", of_kind(Kind::Approval).map(|entry| said(page, entry)));
    brief.add("Decided", of_kind(Kind::Decision).map(|entry| said(page, entry)));

    let moves = ledger
        .deadlines
        .iter()
        .flat_map(|deadline| deadline.moves())
        .filter(|(_, new)| new.entry.day() >= monday && new.entry.sure);
    brief.add(
        "Dates that moved",
        moves.map(|(old, new)| {
            let (entry, missed) = (&new.entry, if new.entry.day() > old.date { " (missed)" } else { "" });
            let (home, item) = (page.home(entry.project.as_deref(), entry), page.item_of(entry));
            format!("- {home}: {item} {}{missed} → {} · {}", page.day(old.date), page.day(new.date), page.cite(entry))
        }),
    );
    let raised = ledger.extras.iter().map(|extra| extra.first()).filter(|first| first.day() >= monday && first.sure);
    brief.add("Extras raised", raised.map(|entry| said(page, entry)));
    brief.add("Problems at its end", problems::section(page, &outlook.problems, add_days(monday, -1)));
    brief.add("Coming up", coming_up(page, add_days(monday, 13), |_| true));
    brief.render(templates, "week.md")
}
