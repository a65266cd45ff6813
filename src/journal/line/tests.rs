use proptest::{
    collection::vec,
    option,
    prelude::*,
    sample::{select, subsequence},
    test_runner::{Config as Runs, RngSeed},
};

use super::*;
use crate::{
    config::Config,
    journal::{Directory, Journal},
    markdown::Document,
    model::add_days,
};

const SETTINGS: &str = "
timezone: Europe/Amsterdam
people: [{id: mara, name: 'Mara: “M” · Ilic'}, {id: jon, name: Jon}, {id: jon2, name: Jon}]
projects:
  - {id: harbor, name: Harbor | spot, items: [{id: sc040, name: Scene 040}, {id: logo, name: Logo}]}
  - {id: lamp, items: [{id: mark, name: Logo}]}
chats: [{id: team, project: harbor}]";

/// The day on which Amsterdam's clocks go back, so that an hour happens twice.
fn day() -> Date {
    "2026-10-25".parse().unwrap()
}

/// Any text, with much of the grammar's own punctuation in it.
fn text() -> impl Strategy<Value = String> {
    let pieces =
        " · ¦: “¦”¦\"¦: \"¦**¦_¦\\¦[¦](¦)¦|¦\n¦\r¦ ¦#¦&amp;¦&#10;¦<¦→¦ → ¦~~¦unsure¦due ¦in ¦none¦by ¦jsonl:team/1¦$";
    let piece = prop_oneof![select(pieces.split('¦').collect::<Vec<_>>()).prop_map(str::to_owned), "(?s).{1,4}"];
    vec(piece, 0..6).prop_map(|pieces| pieces.concat())
}

fn name() -> impl Strategy<Value = String> {
    let listed = select(&["mara", "jon", "jon2", "sc040", "logo", "mark"][..]).prop_map(str::to_owned);
    prop_oneof![listed, text().prop_map(|text| text + "x")]
}

fn id() -> impl Strategy<Value = Id> {
    (prop_oneof![Just("team".to_owned()), name()], name())
        .prop_map(|(chat, key)| Id::new(&format!("jsonl:c{chat}").replace("cteam", "team"), &key))
}

fn time() -> impl Strategy<Value = Time> {
    let zone = Zone::named("Europe/Amsterdam").unwrap();
    (0..25 * 3600i64).prop_map(move |second| zone.local(zone.start_of(day()) + chrono::TimeDelta::seconds(second)))
}

prop_compose! {
    fn entry()(
        (id, at, author, text, url) in (id(), time(), name(), text(), option::of(text())),
        (kinds, project, item) in (subsequence(&Kind::ALL[..], 0..3), option::of(select(&["harbor", "lamp"][..])), option::of(name())),
        (due, to, closes, repeats, answers) in (option::of(-999..999i64), option::of(name()), vec(id(), 0..3), option::of(id()), vec(id(), 0..2)),
        (files, summary, state, cents) in (vec(name(), 0..3), option::of(name()), option::of(name()), option::of(0..u64::from(u32::MAX))),
        (by, sure, revised) in (select(&[By::Given, By::Tag, By::Builtin, By::Llm][..]), any::<bool>(), option::of(select(&[Revised::Edited, Revised::Deleted][..]))),
        item_unsure in any::<bool>(),
        currency in select(&["", "$", "€", "CHF", "days", "hours"][..]),
        (title, stage, extras) in (option::of(name()), option::of(select(&[WorkStage::Draft, WorkStage::Final][..])), vec(id(), 0..2)),
    ) -> Entry {
        Entry {
            id, at, author, text, kinds, item, to, closes, repeats, answers, files, summary, state, by, sure, revised,
            title, stage, extras, item_unsure,
            url: url.map(|path| format!("https://chat.example/{path}")),
            project: project.map(str::to_owned),
            due: due.map(|days| add_days(day(), days)),
            amount: cents.map(|cents| Money { cents, currency: currency.into() }),
            ..Entry::default()
        }
    }
}

fn read_back(record: &Record, studio: &Studio) -> Vec<Record> {
    let document = Document::parse(&format!("## 2. What happened\n\n{}\n\n## 3. Status\n", record.print(studio)));
    Journal::parse(&document, day(), studio).records.into_iter().map(|(_, record)| record).collect()
}

thread_local! {
    static STUDIO: Studio = Studio::new(Config::parse(SETTINGS).unwrap(), Directory::default());
}

proptest! {
    #![proptest_config(Runs { cases: 400, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Runs::default() })]

    #[test]
    fn any_entry_survives_a_journal(mut entry in entry()) {
        STUDIO.with(|studio| {
            studio.normalize(&mut entry);
            let record = Record::Entry(Box::new(entry));
            assert_eq!(read_back(&record, studio), [record]);
        });
    }

    #[test]
    fn any_correction_survives_a_journal(old in entry(), new in entry(), text in text(), act in 0..8usize) {
        let acts = [Act::Fix(Change::between(&old, &new)), Act::Move(day()), Act::Strike, Act::Snooze(day()), Act::Skip(day()), Act::Release, Act::Forget, Act::Undo];
        let correction = Correction { id: Id::hand(day(), 3), at: new.at, author: "mara".into(), target: old.id, act: acts[act].clone(), item: old.item, was: old.due.filter(|_| act == 1), text };
        let record = Record::Correction(correction);
        STUDIO.with(|studio| assert_eq!(read_back(&record, studio), [record]));
    }

    #[test]
    fn no_damage_to_a_line_panics(entry in entry(), cut in 0..200usize, junk in text()) {
        STUDIO.with(|studio| {
            let line = Record::Entry(Box::new(entry)).print(studio);
            let damaged: String = line.chars().take(cut).chain(junk.chars()).chain(line.chars().skip(cut + 2)).collect();
            let parsed = parse(&damaged, day(), &studio.config.zone, studio, None);
            assert!(parsed.is_err() || looks_like_entry(&damaged));
        });
    }
}
