//! A vault that is old enough for `.daybook/shortcuts` answers just as one that has none.

use std::{collections::BTreeMap, fs};

use chrono::{Days, NaiveDate};

use crate::support::{Log, SETTINGS, Studio, assert_has, keys};

const PAST: &str = ".daybook/shortcuts/past";
const FIRST_JOURNAL: &str = "memory/2026-02-02.md";
const OLD_DEADLINES: &str = "memory/pier/deadlines.md";

/// The pier job ends in February, with one deadline lapsed.
const PIER: &str = "
    1 | 2026-02-02 | pier | jon  | - | deadline item=film due=2026-02-06 | The film is due on Friday.
    2 | 2026-02-02 | pier | mara | - | request to=jon                    | Could you send the lighthouse logo?
    3 | 2026-02-03 | pier | jon  | - | scope                             | Could we also have a square poster?
    4 | 2026-02-04 | pier | mara | - | delivery item=film                | A first cut. [file: film_v1.mp4]
    5 | 2026-02-05 | pier | jon  | - | approval item=film                | Approved.";

/// Harbor goes on until 28 May, with a new deadline, blocker or delivery each day.
fn history() -> Log {
    let day = |n: u64| NaiveDate::from_ymd_opt(2026, 3, 30).unwrap() + Days::new(n);
    let line = |n: u64| {
        let labels = match n % 4 {
            0 => format!("deadline item=sc040 due={}", day(n + 6)),
            1 => "blocker item=boat to=jon".to_owned(),
            2 => format!("delivery item=sc040 closes={}", n + 8),
            _ => "revision item=sc040".to_owned(),
        };
        format!(
            "{} | {} | client | {} | - | {labels} | word {n}\n",
            n + 10,
            day(n),
            ["jon", "tom", "mara", "jon"][n as usize % 4]
        )
    };
    log(&format!("{PIER}\n{}", (0..60).map(line).collect::<String>()))
}

fn log(lines: &str) -> Log {
    Log::with_times(lines, |day| format!("{day}T10:00:00Z"))
}

/// With every shortcut made.
fn old_studio() -> Studio {
    let pier = "  - {id: pier, items: [{id: film, name: Film, type: video}]}\nchats:\n  - {id: pier, project: pier, audience: client}\n";
    let studio = Studio::with_settings(&SETTINGS.replace("chats:\n", pier));
    studio.at("28 19:00").import(&history());
    studio.at("29 08:30").ok(&["run", "morning"]);
    studio.at("29 12:00").ok(&["run", "update"]);
    assert!(["past", "untouched"].iter().all(|name| studio.vault.join(".daybook/shortcuts").join(name).exists()));
    studio
}

fn markdown(studio: &Studio) -> BTreeMap<String, String> {
    studio.files().into_iter().filter(|(path, _)| path.starts_with("memory/")).collect()
}

/// Does the same to a vault that keeps its shortcuts and to one that loses them before every command.
fn after(change: impl Fn(&Studio)) -> Studio {
    let (warm, cold) = (old_studio(), old_studio());
    [&warm, &cold].into_iter().for_each(change);
    let answers: [&[&str]; 4] = [&["open"], &["open", "--as-of", "2026-02-04"], &["entries"], &["incident", "pier"]];
    for words in answers.into_iter().chain([&["run", "evening"][..]]).chain(answers) {
        _ = fs::remove_dir_all(cold.vault.join(".daybook/shortcuts"));
        let [ours, theirs] = [&warm, &cold].map(|studio| {
            studio.at("29 18:00").ok(&[words, &["--json"]].concat()).replace(studio.vault.to_str().unwrap(), "")
        });
        assert_eq!((ours, markdown(&warm)), (theirs, markdown(&cold)), "{words:?}");
    }
    // A rebuild replays from the first day, and never from where the reader began.
    let trackers = || markdown(&warm).into_iter().filter(|(path, _)| path.matches('/').count() > 1).collect::<Vec<_>>();
    let before = trackers();
    fs::remove_dir_all(warm.vault.join(".daybook/shortcuts")).unwrap();
    warm.ok(&["rebuild"]);
    assert_eq!(trackers(), before);
    warm
}

#[test]
fn a_hand_edit_to_the_oldest_journal_counts_even_with_the_same_size_and_time() {
    let studio = after(|studio| {
        let path = studio.vault.join(FIRST_JOURNAL);
        let saved = path.metadata().unwrap().modified().unwrap();
        studio.edit(FIRST_JOURNAL, "due 2026-02-06", "due 2026-06-06");
        fs::File::options().write(true).open(path).unwrap().set_modified(saved).unwrap();
    });
    assert_eq!(studio.entry("1")["due"], "2026-06-06");
    assert_has(&studio.read(OLD_DEADLINES), &["2026-06-06"]);
}

#[test]
fn a_pull_of_another_copys_pass_counts() {
    let studio = after(|studio| {
        let other = studio.cloned();
        // It would draw its number by lot.
        other.write(".daybook/hand-block", "417");
        other.ok(&["fix", "pier/2", "--kinds", "decision"]);
        studio.git(&["pull", "-q", other.vault.to_str().unwrap(), "main"]);
    });
    assert_eq!(studio.entry("2")["kinds"][0], "decision");
}

#[test]
fn changed_settings_count() {
    let studio = after(|studio| {
        studio.edit("daybook.yaml", "name: Film", "name: Feature");
        studio.edit("daybook.yaml", "{id: client, project: harbor, audience: client}", "{id: client, project: harbor}");
        studio.edit("daybook.yaml", "owner: mara", "owner: mara\nsilence_days: 9");
    });
    assert_has(&studio.read(OLD_DEADLINES), &["Feature"]);
    assert_eq!(studio.json(&["incident", "harbor"])["items"][0]["client_rounds"], 0);
}

#[test]
fn prices_and_corrections_come_back_from_a_shortcut_as_they_were_parsed() {
    let studio = after(|studio| {
        studio.ok(&["fix", "pier/2", "--kinds", "decision"]);
        studio.import(&log("6 | 2026-02-06 | pier | mara | - | scope | The poster would be €1,200.50."));
        fs::remove_dir_all(studio.vault.join(".daybook/shortcuts")).unwrap();
        studio.ok(&["open"]);
    });
    assert_eq!(studio.entry("2")["kinds"][0], "decision");
    assert_has(&studio.read("memory/pier/out-of-scope.md"), &["€1,200.50"]);
}

#[test]
fn a_changed_template_reaches_a_project_at_rest() {
    let studio = after(|studio| studio.write("templates/deadlines.md", "# Dates\n\n{{ table }}\n"));
    assert_has(&studio.read(OLD_DEADLINES), &["# Dates"]);
}

#[test]
fn damaged_shortcuts_are_made_again() {
    after(|studio| {
        let mut bytes = fs::read(studio.vault.join(PAST)).unwrap();
        let word = bytes.windows(10).position(|window| window == b"lighthouse").unwrap();
        bytes[word] = b'n';
        studio.write(PAST, bytes);
        studio.write(".daybook/shortcuts/untouched", "rubbish".repeat(100));
    });
}

#[test]
fn news_from_another_project_can_end_what_lapsed_in_one_at_rest() {
    let studio = after(|studio| {
        studio.at("29 17:00").import(&log("99 | 2026-05-29 | team | tom | - | delivery closes=pier/1 | It went out."));
    });
    assert_has(&studio.read(OLD_DEADLINES), &["met, 112 days late"]);
}

#[test]
fn a_late_message_from_long_ago_counts() {
    let studio = after(|studio| {
        studio
            .at("29 17:00")
            .import(&log("6 | 2026-02-06 | pier | mara | - | delivery item=film closes=pier/1 | The master."));
    });
    assert_has(&studio.read(OLD_DEADLINES), &["✅ met |"]);
}

#[test]
fn a_dormant_project_keeps_its_files_until_they_would_say_something_else() {
    let studio = old_studio();
    let resting = studio.read(OLD_DEADLINES);
    assert_has(&resting, &["as_of: 2026-05-28", "lapsed"]);
    assert_has(&studio.read("memory/harbor/deadlines.md"), &["as_of: 2026-05-29"]);
    fs::remove_file(studio.vault.join("memory/pier/videos.md")).unwrap();
    studio.write("memory/pier/all.md", "---\nlists: entries\n---\n");
    studio.at("29 18:00").ok(&["run", "evening"]);
    assert_has(&studio.read("memory/pier/videos.md"), &["Film"]);
    assert_has(&studio.read("memory/pier/all.md"), &["square poster"]);
    assert_eq!(studio.read(OLD_DEADLINES), resting);
    studio.ok(&["run", "evening"]);
    studio.ok(&["fix", "pier/2", "--kinds", "decision"]);
    assert_has(&studio.read("memory/pier/all.md"), &["| decision |"]);
}

#[test]
fn a_thread_in_a_chat_that_is_no_longer_read_never_lapses() {
    let studio = old_studio();
    studio.import(&log("1 | 2026-02-09 | sound | mara | - | request to=vera | Where is the horn?"));
    let open = studio.list(&["open"]);
    assert_eq!((keys(&open)[0], &open[0]["not_read_since"]), ("1", &"2026-02-09".into()));
}

#[test]
fn forgetting_leaves_no_word_in_a_shortcut() {
    let studio = old_studio();
    assert!(studio.files_with("lighthouse logo").contains(&PAST.to_owned()));
    studio.ok(&["forget", "pier/2"]);
    assert_eq!(studio.files_with("lighthouse logo"), Vec::<String>::new());
}
