//! What the targets in `.ci/fuzz/` run. Each panics if its input breaks a promise.

use chrono::NaiveDateTime;

pub use crate::source::fuzzing::{call, google_chat, json, mbox, outlook, pdf, teams, telegram_html, whatsapp};
use crate::{
    config::Config,
    journal::{Directory, Studio, line},
    markdown::own_id,
    model::Date,
    reader::dates,
};

const SETTINGS: &str = "
timezone: Europe/Amsterdam
people: [{id: mara, name: Mara Ilic}, {id: jon, name: Jon}]
projects: [{id: harbor, name: Harbor, items: [{id: sc040, name: Scene 040}]}, {id: lamp}]
chats: [{id: team, project: harbor}]";

/// The day on which Amsterdam's clocks go back.
const DAY: Date = Date::from_ymd_opt(2026, 10, 25).unwrap();

/// The first byte picks the day of sending, and the order of day and month.
pub fn dates(data: &[u8]) {
    let Some((&choice, text)) = data.split_first() else { return };
    let (text, day_first) = (String::from_utf8_lossy(text), choice % 2 == 0);
    let sent = NaiveDateTime::from(DAY) + chrono::TimeDelta::hours(i64::from(choice) * 47);
    assert!(dates::due(&text, sent, day_first).is_none_or(|due| due >= sent.date()));
    assert!(dates::mentions(&text, sent, day_first).into_iter().all(|mention| text.get(mention.span).is_some()));
}

pub fn journal_line(data: &[u8]) {
    thread_local! {
        static STUDIO: Studio = Studio::new(Config::parse(SETTINGS).expect("the settings are valid"), Directory::default());
    }
    let text = String::from_utf8_lossy(data);
    let Some(typed) = text.lines().next() else { return };
    let _ = (line::looks_like_entry(typed), line::ends_like_entry(typed), own_id(typed));
    STUDIO.with(|studio| {
        let parse = |text: &str| line::parse(text, DAY, &studio.config.zone, studio, None);
        let Ok(record) = parse(typed) else { return };
        let printed = record.print(studio);
        assert!(!printed.contains(['\n', '\r']), "{printed:?}");
        assert_eq!(parse(&printed).map_err(|cause| cause.to_string()), Ok(record), "{printed:?}");
    });
}
