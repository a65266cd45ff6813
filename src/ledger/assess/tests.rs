//! Each row is some entries, a moment in May 2026, and the verdict then. 4 May is a Monday.

use std::sync::Arc;

use super::{Assessment, DeadlineState, Outcome, status::ProjectState};
use crate::{
    config::Config,
    ledger::{ChatCoverage, Coverage, Opinions, Replay, View},
    model::{Audience, By, Date, Entry, Id, Opinion, Time},
};

const SETTINGS: &str = "
timezone: UTC
people:
  - {id: mara, side: studio}
  - {id: jon, side: client}
  - {id: kim, side: client, away: 2026-05-04..2026-05-15}
projects:
  - id: harbor
    rounds_included: 1
    items: [{id: shot, needs: [boat]}, {id: boat}]
chats: [{id: client, project: harbor, audience: client}]
";

const DUE: &str = "4 jon deadline item=shot due=11";
const MET: &str = "7 mara delivery item=shot closes=1";
const ASK: &str = "4 mara request to=jon";
const SHOWN: &str = "4 mara delivery item=shot";

fn day(of_may: &str) -> Date {
    format!("2026-05-{of_may:0>2}").parse().unwrap()
}

/// `11 18:30`
fn moment(text: &str) -> Time {
    let (of_may, time) = text.split_once(' ').unwrap();
    format!("{}T{time}:00Z", day(of_may)).parse().unwrap()
}

/// A day, an author, and then kinds and `field=value`. Entries are numbered from 1.
fn entry((index, line): (usize, &&str)) -> Arc<Entry> {
    let id = |number: &str| Id::new("jsonl:client", number);
    let mut words = line.split(' ');
    let mut entry = Entry {
        id: id(&(index + 1).to_string()),
        at: moment(&format!("{} 09:{index:02}", words.next().unwrap())),
        author: words.next().unwrap().to_owned(),
        project: Some("harbor".to_owned()),
        audience: Audience::Client,
        sure: true,
        by: By::Given,
        ..Entry::default()
    };
    for word in words {
        match word.split_once('=') {
            Some(("item", item)) => entry.item = Some(item.to_owned()),
            Some(("due", due)) => entry.due = Some(day(due)),
            Some(("to", to)) => entry.to = Some(to.to_owned()),
            Some(("closes", number)) => entry.closes.push(id(number)),
            Some(("answers", number)) => entry.answers.push(id(number)),
            Some(("repeats", number)) => entry.repeats = Some(id(number)),
            Some(("stage", stage)) => entry.stage = stage.parse().ok(),
            Some(("title", title)) => entry.title = Some(title.to_owned()),
            Some(("file", file)) => entry.files.push(file.to_owned()),
            Some(("opinion", _)) => {}
            _ if word == "guess" => entry.by = By::Builtin,
            _ if word == "unsure" => entry.sure = false,
            _ => entry.kinds.push(word.parse().unwrap()),
        }
    }
    Arc::new(entry)
}

/// Each `opinion=` is of the day of its entry.
fn opinions(lines: &[&str]) -> Opinions {
    let mut opinions = Opinions::default();
    for (index, line) in lines.iter().enumerate() {
        let Some((_, opinion)) = line.split_once("opinion=") else { continue };
        let (about, opinion) = (entry((index, line)), Opinion::try_from(opinion.to_owned()).unwrap());
        opinions.add(about.day(), &[(about.id.clone(), opinion)].into());
    }
    opinions
}

/// `now` may go on with `, read to` and an earlier moment.
fn assess<T>(lines: &[&str], now: &str, look: impl FnOnce(&Assessment) -> T) -> T {
    let (now, read_to) = now.split_once(", read to ").unwrap_or((now, now));
    let (config, entries) = (Config::parse(SETTINGS).unwrap(), Vec::from_iter(lines.iter().enumerate().map(entry)));
    let days = entries.iter().map(|entry| entry.day()).collect();
    let chat =
        ChatCoverage { project: Some("harbor".into()), read_to: moment(read_to), days, ..ChatCoverage::default() };
    let coverage = Coverage { chats: [("jsonl:client".to_owned(), chat)].into(), ..Coverage::default() };
    let coverage = Coverage { opinions: opinions(lines), ..coverage };
    let ledger = Replay::new(&config, entries, Vec::new()).finish(moment(now));
    look(&Assessment::of(View::new(&ledger, &coverage, moment(now))))
}

fn keys<'i>(ids: impl Iterator<Item = &'i Id>) -> String {
    ids.map(Id::key).collect::<Vec<_>>().join(",")
}

#[test]
fn problems() {
    let table: [(&[&str], &str, &[&str]); 39] = [
        (&["4 mara request to=jon guess opinion=90%"], "7 12:00", &["waiting 1"]),
        (&["4 mara request to=jon guess unsure opinion=90%"], "7 12:00", &["waiting 1"]),
        (&["4 mara request to=jon guess opinion=40%"], "7 12:00", &["question 1"]),
        (&["4 mara request to=jon guess opinion=unclear"], "5 12:00", &[]),
        (&["4 mara request to=jon guess opinion=5%"], "7 12:00", &[]),
        (&["4 mara request to=jon opinion=5%"], "7 12:00", &["waiting 1"]),
        (&["4 mara request to=jon guess opinion=settled"], "7 12:00", &[]),
        (
            &["4 mara request to=jon guess opinion=settled", "6 mara request repeats=1 guess"],
            "7 12:00",
            &["waiting 1,2"],
        ),
        (&["4 mara delivery item=shot guess opinion=40%"], "7 12:00", &["question 1"]),
        (&["4 jon deadline item=shot due=11 guess opinion=5%", "8 mara blocker item=shot"], "8 12:00", &["blocked 2"]),
        (&[DUE], "8 12:00", &[]),
        (&[DUE, "10 jon"], "11 12:00", &["due_today 1"]),
        (&[DUE, "10 mara"], "11 18:30", &["missed 1"]),
        (&[DUE, "10 mara"], "12 08:00", &["missed 1"]),
        (&[DUE], "12 08:00, read to 8 12:00", &["not_known 1"]),
        (&["4 jon deadline item=shot due=5 unsure"], "6 08:00", &[]),
        (&[DUE, "8 mara blocker item=shot"], "8 12:00", &["at_risk 1,2"]),
        (&[DUE, "8 mara request item=boat to=jon"], "8 12:00", &["at_risk 1,2"]),
        (&[DUE, "5 mara commitment item=shot title=shot due=13"], "5 12:00", &["at_risk 1,2"]),
        (&[DUE, "5 mara commitment item=shot due=13"], "5 12:00", &[]),
        (&[DUE, MET, "8 jon revision item=shot"], "12 12:00", &["missed 1,2,3"]),
        (&[DUE, MET, "12 jon revision item=shot"], "12 12:00", &["sent_back 1,2,3"]),
        (&[DUE, "7 mara delivery item=shot closes=1 unsure", "11 jon"], "12 12:00", &["missed 1,2,3", "question 2,1"]),
        (
            &[DUE, "7 jon deadline item=shot due=20 closes=1 unsure", "11 jon"],
            "12 12:00",
            &["missed 1,3", "question 2,1"],
        ),
        (&[ASK, "4 mara blocker due=5 repeats=1 unsure"], "6 12:00", &[]),
        (&[ASK, "5 jon closes=1 unsure"], "8 12:00", &["question 2,1"]),
        (&[ASK, "8 jon closes=1 unsure"], "8 12:00", &["waiting 1", "question 2,1"]),
        (&["4 jon request item=shot to=mara", "4 mara answers=1"], "8 12:00", &[]),
        (
            &["4 jon request item=shot to=mara", "4 mara answers=1", "8 jon request repeats=1"],
            "8 12:00",
            &["waiting 1,3,2"],
        ),
        (
            &["4 mara request item=boat to=jon", "5 mara blocker item=boat to=jon", "6 jon delivery closes=1"],
            "8 12:00",
            &[],
        ),
        (&[ASK], "6 12:00", &[]),
        (&[ASK], "7 12:00", &["waiting 1"]),
        (&[ASK, "5 jon commitment answers=1 due=12"], "7 12:00", &[]),
        (&["4 mara commitment due=5"], "6 12:00", &["overdue 1"]),
        (&["4 mara commitment"], "7 12:00", &["promised 1"]),
        (&[SHOWN], "7 12:00", &["waiting 1"]),
        (
            &[SHOWN, "4 jon revision item=shot", "5 mara delivery item=shot", "5 jon revision item=shot"],
            "5 12:00",
            &["rounds 4"],
        ),
        (&["4 jon scope"], "7 12:00", &["extra 1"]),
        (&[ASK, "4 mara blocker item=boat"], "11 12:00", &["blocked 2", "waiting 1", "quiet "]),
    ];
    for (lines, now, expected) in table {
        let found = assess(lines, now, |assessment| {
            Vec::from_iter(
                assessment
                    .problems
                    .iter()
                    .chain(&assessment.questions)
                    .map(|one| format!("{} {}", one.kind.name(), keys(one.sources()))),
            )
        });
        assert_eq!(found, expected, "{lines:?} at {now}");
    }
}

#[test]
fn tasks() {
    let table: [(&[&str], &str, &str, &[&str]); 10] = [
        (&[DUE], "5 12:00", "6", &[]),
        (&[DUE], "8 12:00", "8", &["due"]),
        (&[DUE], "11 12:00", "12", &["overdue"]),
        (&[DUE], "12 12:00", "12", &["missed"]),
        (&[DUE], "12 12:00, read to 8 12:00", "12", &["check_delivery"]),
        (&[ASK], "6 12:00", "7", &["chase"]),
        (&["4 mara request to=kim"], "7 12:00", "7", &[]),
        (&["4 jon request to=mara"], "4 12:00", "4", &["answer"]),
        (
            &[SHOWN, "4 jon scope", "4 mara blocker item=boat"],
            "7 12:00",
            "7",
            &["unblock", "get_review", "quote_extra"],
        ),
        (&["4 mara commitment due=6"], "5 12:00", "6", &["keep_promise"]),
    ];
    for (lines, now, planned, expected) in table {
        let tasks = assess(lines, now, |assessment| serde_json::json!(assessment.tasks(day(planned))));
        let kinds =
            Vec::from_iter(tasks.as_array().unwrap().iter().map(|task| task["action"]["kind"].as_str().unwrap()));
        assert_eq!(kinds, expected, "{lines:?} at {now}");
    }
}

#[test]
fn project_states() {
    let table: [(&[&str], &str, ProjectState); 8] = [
        (&[DUE], "5 12:00", ProjectState::OnTrack),
        (&[DUE], "12 12:00", ProjectState::Late),
        (&[DUE], "12 12:00, read to 8 12:00", ProjectState::NotRead { since: day("8") }),
        (&[DUE, "8 mara blocker item=shot"], "8 12:00", ProjectState::AtRisk),
        (&["4 mara blocker"], "4 12:00", ProjectState::Blocked),
        (&[ASK], "7 12:00", ProjectState::NeedsAttention),
        (&["4 jon decision"], "5 12:00", ProjectState::NothingOpen),
        (&["4 jon decision"], "12 12:00", ProjectState::Quiet { days: 8 }),
    ];
    for (lines, now, expected) in table {
        assert_eq!(
            assess(lines, now, |assessment| assessment.status(Some("harbor")).state),
            expected,
            "{lines:?} at {now}"
        );
    }
}

#[test]
fn a_deadline_has_one_verdict_in_the_tracker_and_the_calendar() {
    const APPROVED: &str = "8 jon approval item=shot";
    let (missed, late) = (DeadlineState::Missed { days: 2, unread_since: None }, DeadlineState::MetLate { days: 1 });
    let table: [(&[&str], &str, DeadlineState, Outcome); 17] = [
        (&[DUE], "5 12:00", DeadlineState::Later, Outcome::Due),
        (&[DUE], "8 12:00", DeadlineState::Approaching, Outcome::Due),
        (&[DUE], "13 12:00", DeadlineState::Missed { days: 2, unread_since: None }, Outcome::Missed),
        (&[DUE, "11 mara delivery item=shot closes=1"], "13 12:00", DeadlineState::Met, Outcome::Met),
        (
            &[DUE, "12 mara delivery item=shot closes=1"],
            "13 12:00",
            DeadlineState::MetLate { days: 1 },
            Outcome::Missed,
        ),
        (&[DUE, MET, "8 jon revision item=shot"], "13 12:00", missed, Outcome::Missed),
        (&[DUE, MET, "11 jon revision item=shot"], "13 12:00", DeadlineState::SentBack, Outcome::SentBack),
        (
            &[
                "4 jon deadline item=shot due=11 stage=final",
                "7 mara delivery item=shot closes=1 guess",
                "11 jon revision item=shot",
            ],
            "13 12:00",
            missed,
            Outcome::Missed,
        ),
        (&[DUE, MET, "8 jon revision item=shot", "12 mara delivery item=shot"], "13 12:00", late, Outcome::Missed),
        (
            &[DUE, MET, "11 jon revision item=shot", "12 mara delivery item=shot"],
            "13 12:00",
            DeadlineState::Met,
            Outcome::Met,
        ),
        (&[DUE, "7 mara delivery item=shot stage=draft closes=1"], "13 12:00", missed, Outcome::Missed),
        (&[DUE, "7 mara delivery item=shot stage=draft", APPROVED], "13 12:00", missed, Outcome::Missed),
        (&[DUE, "7 mara delivery item=shot file=a.mov", APPROVED], "8 12:00", DeadlineState::Met, Outcome::Met),
        (&[DUE, SHOWN, APPROVED], "8 12:00", DeadlineState::Approaching, Outcome::Due),
        (&[DUE, SHOWN, APPROVED], "13 12:00", DeadlineState::Met, Outcome::Met),
        (&[DUE, SHOWN, "12 jon approval item=shot closes=1"], "13 12:00", DeadlineState::Met, Outcome::Met),
        (&[DUE, "5 jon decision closes=1"], "13 12:00", DeadlineState::Dropped, Outcome::Dropped),
    ];
    for (lines, now, state, outcome) in table {
        let found = assess(lines, now, |Assessment { view, .. }| {
            let deadline = &view.ledger.deadlines[0];
            (view.deadline_state(deadline), view.outcome_on(deadline, day("11")))
        });
        assert_eq!(found, (state, Some(outcome)), "{lines:?} at {now}");
    }
}
