//! What can be invoiced: the approved extras, and the rounds beyond the allowance.

use serde::Serialize;

use super::Page;
use crate::{
    ledger::{
        Extra,
        assess::{Amount, ExtraTotal, Selection, Sources},
    },
    markdown::{escape, table::SOURCE, unescape},
    model::{Audience, ExtraState, Id, Money},
};

/// One thing that can be invoiced.
#[derive(Serialize)]
pub struct Bill {
    id: Id,
    project: Option<String>,
    title: String,
    state: ExtraState,
    amount: Option<Money>,
    /// A currency, `days` or `hours`.
    unit: Option<String>,
    sources: Sources,
}

pub struct Billing {
    pub bills: Vec<Bill>,
    /// Markdown.
    pub text: String,
    /// The table again, with each amount as a plain number beside its unit.
    pub sheet: String,
}

pub fn billable<'a>(page: &Page<'a>, project: Option<&'a str>) -> Vec<&'a Extra> {
    let mut extras = Selection { view: page.view, project, kinds: &[], item_type: None }.covered_extras();
    // What a vendor charges the studio is a cost, unless the producer says that it is passed on.
    let is_cost = |extra: &Extra| extra.first().audience == Audience::Vendor && !extra.since.id.is_hand();
    extras.retain(|extra| extra.state.can_be_invoiced() && extra.is_sure() && !is_cost(extra));
    extras
}

pub fn title(page: &Page, extra: &Extra) -> String {
    let title = page.title(&page.view.asking(extra), extra.round);
    if extra.is_in_part() { format!("{title} ({})", page.word("mark.in_part")) } else { title }
}

pub fn of(page: &Page, project: Option<&str>) -> Billing {
    let extras = billable(page, project);
    let bill = |extra: &&Extra| Bill {
        id: extra.first().id.clone(),
        project: extra.first().project.clone(),
        title: unescape(&title(page, extra)),
        state: extra.state,
        amount: extra.amount.clone(),
        unit: extra.amount.as_ref().map(|amount| amount.currency.to_string()).filter(|unit| !unit.is_empty()),
        sources: Sources::of([extra.first()].into_iter().chain(extra.evidence())),
    };
    let bills: Vec<Bill> = extras.iter().map(bill).collect();
    let table = |columns: &[&str], amount: &dyn Fn(Option<&Money>) -> Vec<String>| {
        let row = |bill: &Bill| {
            let project = bill.project.as_deref().map_or("", |id| page.config().project_name(id));
            let state = page.language.name("extra_state", bill.state.name());
            let start = [project, &bill.title, state].map(escape);
            start.into_iter().chain(amount(bill.amount.as_ref())).chain([page.links(&bill.sources)]).collect()
        };
        page.table(
            &[&["Project", "Title", "State"], columns, &[SOURCE]].concat(),
            &Vec::from_iter(bills.iter().map(row)),
        )
    };
    let worded = table(&["Amount"], &|amount| {
        vec![amount.map(|one| page.filter("amount", Amount::from(one))).unwrap_or_default()]
    });
    let sheet = table(&["Amount", "Unit"], &|amount| {
        amount.map_or(vec![String::new(); 2], |one| vec![(one.cents as f64 / 100.0).to_string(), escape(&one.currency)])
    });
    let text = match bills.is_empty() {
        true => page.word("tracker.empty.billing"),
        false => format!("{worded}\n\n{}", page.say("tracker.totals", ExtraTotal::of(&extras))),
    };
    Billing { bills, text, sheet }
}
