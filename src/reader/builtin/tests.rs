use chrono::TimeDelta;
use serde::Deserialize;

use super::{
    chances::Outputs,
    input::{Hints, Input},
    message_features::MessageFeatureCache,
    ngrams,
};
use crate::{
    config::Config,
    encoder::Token,
    journal::{Directory, Studio},
    ledger::Ledger,
    model::{Date, Entry, Id, Kind, Message, Time},
    reader::{ReadOptions, ReaderPipeline},
    vault::{Vault, archive::Archive, cache::Cache},
};

const SETTINGS: &str = "
timezone: UTC
people:
  - {id: mara, name: Mara Ilic, role: producer}
  - {id: ola, name: Ola Berg, role: compositor}
  - {id: jon, name: Jon Reyes, side: client}
  - {id: bea, name: Bea Kahn, side: client}
projects:
  - {id: harbor, items: [{id: sc040, name: Scene 040, type: video}, {id: sc050, name: Scene 050, type: video}]}
  - {id: orchard, items: [{id: poster, name: Festival poster, type: image}]}
chats:
  - {id: client, project: harbor, audience: client}
  - {id: other, project: orchard, audience: client}
  - {id: team, project: harbor}
";

/// Chat, author and text.
type Line<'a> = (&'a str, &'a str, &'a str);

const WEEK: [Line; 9] = [
    ("team", "ola", "morning all, the bakery had the good buns today"),
    ("client", "mara", "Jon, could you send us the plates for SC_040 by Friday?"),
    ("client", "jon", "Will look into it."),
    ("team", "ola", "The licence server is down, so I can't render sc050 at all"),
    ("client", "mara", "Jon, any news on the sc40 plates?"),
    ("client", "jon", "The plates for scene 40 are uploaded to your server now."),
    ("team", "ola", "licence server is back, sc050 is rendering again"),
    ("client", "mara", "Here is the first version of sc050 for your review."),
    ("client", "jon", "No notes, that's approved."),
];

/// Numbered from 0, ten minutes apart from the morning of Monday 2 March 2026.
fn messages(lines: &[Line]) -> Vec<Message> {
    let start: Time = "2026-03-02T09:00:00Z".parse().unwrap();
    let message = |(&(chat, author, text), number): (&Line, i64)| Message {
        id: Id::new(&format!("jsonl:{chat}"), &number.to_string()),
        account: author.into(),
        author: author.into(),
        at: start + TimeDelta::minutes(10 * number),
        text: text.into(),
        ..Message::default()
    };
    lines.iter().zip(0..).map(message).collect()
}

/// Reads each batch with a new reader, as a new run would. One without `remembers` has lost the archive each time.
fn read_in_batches(settings: &str, batches: &[&[Message]], remembers: bool) -> Vec<Entry> {
    let studio = Studio::new(Config::parse(settings).unwrap(), Directory::default());
    let folder = tempfile::tempdir().unwrap();
    let vault = Vault::at(folder.path().into());
    vault.make_private().unwrap();
    let (mut ledger, cache) = (Ledger::new(&studio.config), Cache::new(&vault));
    for batch in batches {
        let archive = Archive::open(&vault, &studio.config.zone, remembers).unwrap();
        batch.iter().for_each(|message| _ = archive.store(message).unwrap());
        let options = ReadOptions { vault: &vault, today: Date::default(), rereads: false };
        let mut pipeline = ReaderPipeline::new(&studio, &archive, &cache, options).unwrap();
        for incoming in pipeline.prepare(batch.to_vec(), &ledger).unwrap() {
            pipeline.read(&incoming, &ledger).unwrap().into_iter().for_each(|entry| ledger.push(entry.into()));
        }
    }
    ledger.listed().map(|entry| Entry::clone(entry)).collect()
}

fn read(settings: &str, lines: &[Line]) -> Vec<Entry> {
    read_in_batches(settings, &[&messages(lines)], true)
}

fn outline(entries: &[Entry]) -> Vec<String> {
    let line = |entry: &Entry| {
        let closes = entry.closes.iter().map(|id| format!(" closes {}", id.key()));
        let links: String = closes.chain(entry.repeats.iter().map(|id| format!(" repeats {}", id.key()))).collect();
        format!("{} {} {}{links}", entry.id.key(), entry.label(), entry.item.as_deref().unwrap_or("-"))
    };
    entries.iter().map(line).collect()
}

#[test]
fn a_wait_is_followed_from_the_asking_to_its_end() {
    let entries = read(SETTINGS, &WEEK);
    let expected = [
        "1 request sc040",
        "3 blocker sc050",
        "4 request sc040 repeats 1",
        "5 delivery sc040 closes 1",
        "6 unblocked sc050 closes 3",
        "7 request, delivery sc050",
        "8 approval sc050",
    ];
    assert_eq!(outline(&entries), expected);
    assert_eq!((entries[0].to.as_deref(), entries[0].due), (Some("jon"), "2026-03-06".parse().ok()));
    assert!(entries[0].sure && entries[1].sure);
}

#[test]
fn the_fast_reader_links_too() {
    let found = outline(&read(&format!("{SETTINGS}reader: {{type: fast}}"), &WEEK));
    assert!(found.contains(&"5 delivery sc040 closes 1".to_owned()), "{found:?}");
}

#[test]
fn a_plain_answer_closes_a_question() {
    let lines = [
        ("client", "mara", "Jon, what frame rate do you need the master in?"),
        ("client", "jon", "The master should be 25 fps, same as last year."),
    ];
    let entries = read(SETTINGS, &lines);
    assert_eq!(entries[1].closes, [entries[0].id.clone()]);
}

#[test]
fn a_client_cannot_touch_another_project() {
    let lines = [WEEK[1], ("other", "bea", WEEK[5].2)];
    let entries = read(SETTINGS, &lines);
    assert!(entries[1].is(Kind::Delivery) && entries[1].closes.is_empty());
    assert_eq!(entries[1].project.as_deref(), Some("orchard"));
    assert_ne!(entries[1].item.as_deref(), Some("sc040"));
}

#[test]
fn an_internal_chat_strays_to_another_project_only_by_name() {
    let lines = [("team", "ola", "The festival poster is finished and uploaded for review")];
    assert_eq!(outline(&read(SETTINGS, &lines)), ["0 delivery poster"]);
}

#[test]
fn one_shot_is_found_among_hundreds() {
    let shots: Vec<String> = (1..400).map(|number| format!("{{id: sh{number:04}}}")).collect();
    let settings = format!("projects: [{{id: harbor, items: [{}]}}]", shots.join(", "));
    let entries = read(&settings, &[("team", "ola", "SH_371 comp v2 is uploaded for review")]);
    assert_eq!(outline(&entries), ["0 delivery sh0371"]);
}

#[test]
fn where_a_batch_begins_changes_nothing() {
    let all = messages(&WEEK);
    let whole = read_in_batches(SETTINGS, &[&all], true);
    assert_eq!(read_in_batches(SETTINGS, &all.chunks(2).collect::<Vec<_>>(), true), whole);
}

#[test]
fn a_fresh_clone_links_by_the_quotations() {
    let all = messages(&WEEK);
    let found = outline(&read_in_batches(SETTINGS, &[&all[..5], &all[5..]], false));
    assert!(found.contains(&"5 delivery sc040 closes 1".to_owned()), "{found:?}");
}

#[test]
fn odd_text_is_read_like_any_other() {
    let (word, long) = ("é".repeat(50_000), format!("{} Could you send me the final logo?", "🦦 and so ".repeat(9000)));
    let odd = ["", " \n", "\0\u{feff}", "İ́ǅ ß'S 's ", "```", "@", "000 0", &word, &long];
    let lines: Vec<Line> = odd.iter().map(|text| ("client", "mara", *text)).chain([WEEK[1]]).collect();
    assert!(read(SETTINGS, &lines).last().is_some_and(|entry| entry.id.key() == "9" && entry.is(Kind::Request)));
}

#[test]
fn the_text_models_give_what_they_gave_in_training() {
    #[derive(Deserialize)]
    struct Sample {
        text: String,
        files: Vec<String>,
        hints: Hints,
        tokens: Vec<Token>,
        ngrams: Outputs,
        encoder: Outputs,
    }
    let is_near = |a: &[f32], b: &[f32], within: f32| a.iter().zip(b).all(|(a, b)| (a - b).abs() < within);
    let message_cache = MessageFeatureCache::new(true);
    for line in include_str!("../../../weights/samples.jsonl").lines() {
        let sample: Sample = serde_json::from_str(line).unwrap();
        let input = Input::new(&sample.text, &sample.files, sample.hints);
        assert_eq!(input.tokens, sample.tokens, "{}", sample.text);
        assert!(is_near(&ngrams::logits(&input), &sample.ngrams, 0.002), "{}", sample.text);
        // The two runtimes round differently as they quantise.
        let output = message_cache.encode(&[input], &Cache::default()).unwrap().concat();
        assert!(is_near(&output, &sample.encoder, 0.6), "{}: {:?}", sample.text, &output[..12]);
    }
}

#[test]
fn a_client_is_not_blamed_for_the_studios_own_trouble() {
    let blamed = |text| read(SETTINGS, &[WEEK[1], ("team", "ola", text)]).last().unwrap().to.clone();
    assert_ne!(blamed("Every machine is taken, so I can't render sc050 until one is free").as_deref(), Some("jon"));
    assert_eq!(blamed("I can't start on sc040 until Jon sends the plates").as_deref(), Some("jon"));
}

#[test]
fn the_next_words_after_a_question_may_be_its_answer() {
    let entries =
        read(SETTINGS, &[("team", "mara", "Ola, are we still on for the Friday render?"), ("team", "ola", "Hardly")]);
    assert_eq!(entries[1].closes, [entries[0].id.clone()]);
}

#[test]
fn word_to_a_client_of_the_studios_own_trouble_does_not_wait_on_them() {
    let blamed = |text| read(SETTINGS, &[WEEK[1], WEEK[2], ("client", "mara", text)]).last().unwrap().to.clone();
    assert_eq!(blamed("Our render farm is down, so sc050 is stuck"), None);
    assert_eq!(blamed("We are stuck until we have your plates").as_deref(), Some("jon"));
}

#[test]
fn what_is_put_to_a_whole_team_is_no_sure_request() {
    let is_sure = |text| read(SETTINGS, &[("team", "mara", text)]).iter().any(|one| one.is(Kind::Request) && one.sure);
    assert!(!is_sure("Please send me the final logo"));
    assert!(is_sure("Ola, please send me the final logo"));
}

#[test]
fn a_date_for_the_finals_is_one_for_the_item() {
    let entries =
        read(SETTINGS, &[("other", "bea", "The festival poster goes to print, so I need the finals by 20 March.")]);
    assert_eq!(outline(&entries), ["0 deadline poster"]);
}

#[test]
fn a_job_that_ended_long_ago_comes_up_again_only_by_name() {
    let project_of = |text| {
        let mut all = messages(&[("other", "mara", "Here is the final festival poster"), ("floor", "ola", text)]);
        all[1].at += TimeDelta::days(200);
        read_in_batches(SETTINGS, &[&all], true).pop().unwrap().project
    };
    assert_eq!(project_of("The poster is finished and uploaded for review"), None);
    assert_eq!(project_of("The Orchard poster is finished and uploaded for review").as_deref(), Some("orchard"));
}

#[test]
fn a_yes_that_is_left_to_someone_else_is_no_sure_approval() {
    let entries = read(SETTINGS, &[WEEK[7], ("client", "jon", "Approved from my side, as long as Bea is happy")]);
    assert!(entries.iter().all(|entry| !(entry.sure && entry.is(Kind::Approval))), "{entries:?}");
}

#[test]
fn a_yes_answers_a_question_that_asks_for_leave() {
    let mut all =
        messages(&[("client", "mara", "Jon, ok to swap the order of the two scenes?"), ("client", "jon", "Yep")]);
    all[1].at += TimeDelta::minutes(30);
    let entries = read_in_batches(SETTINGS, &[&all], true);
    assert_eq!(entries[1].closes, [entries[0].id.clone()]);
}
