//! Tags that people type: `#blocker`, `#deadline friday`, `#done`.

use std::{collections::BTreeSet, sync::LazyLock};

use anyhow::Result;
use chrono::NaiveDateTime;

use super::{MessageInContext, Reading, dates, language};
use crate::{
    config::Config,
    journal::{Studio, line::parse_date},
    language::Language,
    ledger::{Ledger, Thread},
    model::{By, Date, Id, Kind, Message, Time, is_writable},
    text::pattern,
};

/// Other words for kinds, as meeting bots have taught people to type them.
const OTHER_NAMES: [(&str, Kind); 5] = [
    ("blocked", Kind::Blocker),
    ("approved", Kind::Approval),
    ("delivered", Kind::Delivery),
    ("agreed", Kind::Decision),
    ("action", Kind::Commitment),
];

/// What the tags in one message say.
pub struct Tags {
    kinds: Vec<Kind>,
    done: bool,
    due: Option<Date>,
}

impl Tags {
    /// What is between backticks is no tag, and neither is the name of a chat. A lone backtick hides nothing.
    pub fn find(message: &Message, studio: &Studio) -> Option<Tags> {
        pattern!(TAG, r"(?:^|[\s(*_])#([A-Za-z][\w-]*)");
        pattern!(CODE, r"`[^`]*`");
        if !message.text.contains('#') {
            return None;
        }
        let prose = CODE.replace_all(&message.text.replace("```", "`"), " ").into_owned();
        let (sent, day_first) = (message.at.naive_local(), studio.config.day_first());
        let due_in = |text: &str| dates::due(text, sent, day_first);
        let mut tags = Tags { kinds: Vec::new(), done: false, due: None };
        for found in TAG.captures_iter(&prose).filter_map(|found| found.get(1)) {
            let word = found.as_str().trim_end_matches('_').to_lowercase();
            if studio.directory().chats.iter().any(|chat| chat.name == word) {
                continue;
            }
            tags.done |= word == "done";
            let other = || OTHER_NAMES.iter().find(|(name, _)| *name == word).map(|(_, kind)| *kind);
            let Some(kind) = word.parse().ok().or_else(other).filter(|kind| !tags.kinds.contains(kind)) else {
                continue;
            };
            tags.kinds.push(kind);
            if kind.is_dated() {
                let in_english = || due_in(&format!("due {}", &prose[found.end()..])).or_else(|| due_in(&prose));
                tags.due = tags.due.or_else(in_english).or_else(|| due_in_other_language(&prose, sent, day_first));
            }
        }
        (tags.done || !tags.kinds.is_empty()).then_some(tags)
    }

    /// The kinds that a reader should take the message to have, in finding what it is about.
    pub fn kinds_to_link(&self) -> Vec<Kind> {
        if self.kinds.is_empty() { vec![Kind::Delivery] } else { self.kinds.clone() }
    }

    /// The tags stand. The reader adds the item, the person and the links.
    pub fn apply(&self, mut reading: Reading, incoming: &MessageInContext, ledger: &Ledger) -> Reading {
        let labels = &mut reading.labels;
        labels.kinds.clone_from(&self.kinds);
        labels.due = self.due;
        labels.to = labels.to.take().filter(|_| self.kinds.iter().any(|kind| kind.waits()));
        if let Some(thread) = replied_to(incoming, ledger).filter(|thread| self.ends(thread)) {
            labels.item = thread.item().map(str::to_owned).or(labels.item.take());
            labels.repeats = None;
            if self.done || !labels.closes.contains(&thread.first().id) {
                labels.closes = vec![thread.first().id.clone()];
            }
        }
        Reading { by: By::Tag, sure: true, ..reading }
    }

    fn ends(&self, thread: &Thread) -> bool {
        let has = |kind| self.kinds.contains(&kind);
        self.done
            || has(Kind::Delivery)
            || (has(Kind::Unblocked) && thread.is(Kind::Blocker))
            || (has(Kind::Deadline) && thread.is(Kind::Deadline))
    }
}

/// The date in a Spanish or Russian sentence. Only its words for days are understood, so there is none where it has two
/// dates, or a word that may turn one round.
fn due_in_other_language(sentence: &str, sent: NaiveDateTime, day_first: bool) -> Option<Date> {
    static OTHERS: LazyLock<Vec<Language>> = LazyLock::new(Language::others);
    pattern!(
        TURNED,
        r"(?i)\b(?:no (?:es )?(?:para )?el|era|desde|(?:lunes|martes|mi.rcoles|jueves|viernes|semana) pasad[oa]|не (?:в|во|к|до)|был[ао]?|прошл\w+)\b"
    );
    if sentence.is_ascii() && !language::may_be_foreign(sentence) || TURNED.is_match(sentence) {
        return None;
    }
    let runs = OTHERS.iter().flat_map(|language| language.dates_in_english(sentence));
    let runs = runs.filter(|run| run.contains(char::is_alphabetic));
    let found: BTreeSet<Date> = runs.filter_map(|run| dates::due(&format!("due {run}"), sent, day_first)).collect();
    found.first().copied().filter(|_| found.len() == 1)
}

/// A date that a person typed by itself: 2026-05-13, or words such as "friday" or "14 May".
pub fn typed_date(text: &str, now: Time, config: &Config) -> Result<Date> {
    if text.trim().bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') {
        return parse_date(text.trim());
    }
    let mentions = dates::mentions(&format!("due {text}"), now.naive_local(), config.day_first());
    match &mentions[..] {
        [only] if is_writable(only.date) => Ok(only.date),
        _ => parse_date(text),
    }
}

/// The open thread that a reply is to. Slack points every reply at the top of its conversation, so where the top opened
/// none, it is the latest that another reply did.
fn replied_to<'l>(incoming: &MessageInContext, ledger: &'l Ledger) -> Option<&'l Thread> {
    let parent = incoming.message.reply_to.as_ref()?;
    let open = |id: &Id| ledger.thread(id).filter(|thread| thread.is_live());
    let siblings = incoming.earlier.iter().rev().filter(|earlier| earlier.reply_to.as_ref() == Some(parent));
    let answered = || ledger.unclosed().find(|thread| thread.last_word.as_ref().is_some_and(|word| word.id == *parent));
    open(parent).or_else(answered).or_else(|| siblings.filter_map(|sibling| open(&sibling.id)).next())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_takes_its_date_in_spanish_and_russian() {
        let tuesday = "2026-05-05T11:00:00".parse().unwrap();
        for (sentence, due) in [
            ("#deadline Tower para el viernes", Some("2026-05-08")),
            ("#deadline el Robot, 20 de mayo", Some("2026-05-20")),
            ("#action lo mando mañana por la mañana", Some("2026-05-06")),
            ("#deadline el lunes de la semana que viene", Some("2026-05-11")),
            ("#deadline Робот нужен к пятнице, 8 мая", Some("2026-05-08")),
            ("#action пришлю через 3 дня", Some("2026-05-08")),
            ("#deadline el jueves o el viernes", None),
            ("#deadline era para el viernes pasado", None),
            ("#deadline не в пятницу", None),
        ] {
            let found = due_in_other_language(sentence, tuesday, true).map(|date| date.to_string());
            assert_eq!(found.as_deref(), due, "{sentence}");
        }
    }
}
