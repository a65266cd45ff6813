//! What must be known of a whole file before its first message can be read: the order of its dates, and who is who.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, bail};
use chrono::NaiveDate;

use super::{
    body::Body,
    stamp::{Order, Stamp},
};
use crate::{config::DateOrder, text::pattern};

pattern!(
    TITLED,
    r"(?i)whatsapp[ _-]*(?:chat|chatt|gesprek)?[ _]+(?:-|–|with|mit|con|avec|com|met|med|dengan|с|z|مع)[ _]+(.+)$"
);
pattern!(COPY, r"(?i)(?: ?\([0-9]+\)| - copy| copy(?: [0-9]+)?)+$");
pattern!(
    CREATED,
    r#"(?i)(?:created (?:the )?group|die gruppe|creó el grupo|créé le groupe|criou o grupo) ["“„«]\s*(.+?)\s*["”“»]"#
);

#[derive(Default)]
pub struct Outline {
    /// For the day, the month and the year first.
    readings: [Reading; 3],
    /// The first line whose date depends on the order.
    doubtful: Option<usize>,
    /// The senders who wrote something themselves. An iPhone also shows the group as a sender, of notices.
    pub people: BTreeSet<String>,
    /// The chat's name as its first notices give it.
    pub title: Option<String>,
    /// The files that were sent in the chat.
    pub attached: HashSet<String>,
    records: usize,
}

/// How well one order fits the file.
#[derive(Clone, Copy, Default)]
struct Reading {
    impossible: usize,
    backwards: usize,
    last: Option<NaiveDate>,
}

impl Outline {
    pub fn see(&mut self, line: usize, stamp: &Stamp, body: Body) {
        let dates = [Order::Day, Order::Month, Order::Year].map(|order| stamp.date(order));
        for (reading, date) in self.readings.iter_mut().zip(dates) {
            reading.impossible += usize::from(date.is_none());
            reading.backwards += usize::from(reading.last.zip(date).is_some_and(|(was, is)| (was - is).num_days() > 1));
            reading.last = date.or(reading.last);
        }
        self.doubtful = self.doubtful.or((dates[0] != dates[1]).then_some(line));
        // A poll starts as a notice does, but has several lines.
        let is_generated = body.is_generated && stamp.style.is_iphone && !body.text.contains('\n');
        self.records += 1;
        if self.records == 1 && is_generated {
            self.title.clone_from(&body.sender);
        } else if self.records <= 3 && self.title.is_none() && body.sender.is_none() {
            self.title =
                CREATED.captures(&body.text.replace(char::is_whitespace, " ")).map(|found| found[1].to_owned());
        }
        self.people.extend(body.sender.filter(|_| !is_generated));
        self.attached.extend(body.file);
    }

    /// `given` counts only where the file leaves it open. An error follows the file's name.
    pub fn order(&self, given: Option<DateOrder>) -> Result<Order> {
        let [day, month, year] = self.readings;
        let misfits = |reading: Reading| reading.impossible + reading.backwards;
        Ok(match (given, self.doubtful) {
            // A short year at the start looks like a day, but the dates then jump back at each new month.
            _ if misfits(year) == 0 && day.backwards > 0 && misfits(month) > 0 => Order::Year,
            _ if day.impossible < month.impossible => Order::Day,
            _ if month.impossible < day.impossible => Order::Month,
            (Some(DateOrder::MonthFirst), _) => Order::Month,
            (Some(DateOrder::DayFirst), _) | (_, None) => Order::Day,
            (None, Some(line)) => bail!(
                ":{line}: no date in this file shows whether the day or the month comes first; \
                 add --dates day-first or --dates month-first, or set `dates` in daybook.yaml"
            ),
        })
    }

    /// The chat's name, and whether WhatsApp itself put it in the name of the file, or of its folder or zip.
    pub fn name(&self, file: &str, folder: &str) -> (String, bool) {
        let stem = file.rsplit_once('.').filter(|(_, ending)| ending.len() <= 4).map_or(file, |(stem, _)| stem);
        let [stem, folder] = [stem, folder].map(|name| COPY.replace(name, "").trim().to_owned());
        let is_nameless = stem.starts_with("_chat") || stem.is_empty();
        let titled = TITLED.captures(if is_nameless { &folder } else { &stem });
        if let Some(found) = titled {
            return (found[1].replace(super::body::is_mark, "").trim().to_owned(), true);
        }
        let people = || self.people.iter().take(3).cloned().collect::<Vec<_>>().join(", ");
        let name = self.title.clone().unwrap_or_else(|| if is_nameless { people() } else { stem });
        (if name.is_empty() { "unnamed".to_owned() } else { name }, false)
    }
}
