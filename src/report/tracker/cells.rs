//! A tracker's rows as cells.

use serde_json::json;

use super::{AMOUNT, BALL, DUE, ITEM, KIND, OWNER, PROJECT, STATE, TITLE, WHAT, WHO};
use crate::{
    ledger::assess::Row,
    markdown::{escape, table::SOURCE},
    report::Page,
};

/// `None` where the row has nothing for the column, as for one that people fill.
pub fn cell(page: &Page, row: &Row, column: &str) -> Option<String> {
    let said = row.said.as_ref();
    Some(match column {
        STATE => page.tell("state", row.state.as_ref()?),
        KIND => page.kinds(&row.kinds),
        PROJECT => escape(row.project.as_ref()?),
        ITEM => row.work.as_ref().map(|work| page.filter("work", work)).or(row.item.as_deref().map(escape))?,
        WHO => escape(&said?.who),
        WHAT => match &row.restated {
            Some(restated) => page.say("tracker.what_in_short", restated),
            None => page.say("tracker.what", said?),
        },
        OWNER | BALL => page.filter("party", row.owner.as_ref()?),
        DUE => row.due?.to_string(),
        AMOUNT => page.filter("amount", row.amount.as_ref()?),
        TITLE => page.title(said?, row.round),
        SOURCE => {
            // What is typed into the Item cell becomes the entry's one item, so the others are not put there.
            let also = more_items(page, &row.more_items);
            page.links(&row.sources) + &also + &marks(page, said?.is_reworded, row.is_unsure)
        }
        "Date" | "Asked" => said?.at.date_naive().to_string(),
        "Since" => row.since?.to_string(),
        "Days" => row.days?.to_string(),
        "Chases" => row.chases?.to_string(),
        "Chat" => escape(row.chat.as_ref()?),
        "Files" => escape(&said?.files.join(", ")),
        "History" if row.history.len() > 1 => page.filter("steps", &row.history),
        "Type" => escape(page.language.name("item_type", row.item_type.as_ref()?)),
        "Version" => row.version.clone()?,
        "Rounds" => row.rounds?.to_string(),
        "Client rounds" => {
            page.say("tracker.client_rounds", json!({"had": row.client_rounds?, "included": row.rounds_included}))
        }
        "Briefed" => page.cite(row.briefed.as_ref()?),
        "Last news" => page.links(&row.sources),
        _ => return None,
    })
}

/// Names the further items of a row's entry, if it has any.
pub fn more_items(page: &Page, names: &[String]) -> String {
    if names.is_empty() { String::new() } else { page.say("mark.also", names) }
}

/// What follows a row's sources.
pub fn marks(page: &Page, is_reworded: bool, is_unsure: bool) -> String {
    let marks = [(is_reworded, "mark.reworded"), (is_unsure, "mark.unsure")];
    marks.into_iter().filter(|(has, _)| *has).map(|(_, key)| page.word(key)).collect()
}
