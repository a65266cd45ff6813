//! Passes, imports, hand edits, formatters and git in any order lose no typed text and double no entry.

use std::collections::BTreeSet;

use proptest::{
    collection::vec,
    prelude::*,
    test_runner::{Config, RngSeed},
};

use crate::{
    passes::week,
    safety::{
        formatters::reformatted,
        history::{RESOLUTIONS, merge},
    },
    support::{Log, Studio, key},
};

#[derive(Clone, Debug)]
enum Step {
    Pass(usize),
    Import {
        labels: usize,
        days_ago: u32,
    },
    NextDay,
    Type {
        file: usize,
        line: usize,
        shape: usize,
    },
    DeleteEntry {
        file: usize,
        line: usize,
    },
    Tick {
        file: usize,
    },
    MoveDate,
    AddRow,
    Format {
        file: usize,
    },
    Reflow {
        file: usize,
        width: usize,
    },
    Commit,
    Note,
    /// A clone takes a note and a message while this copy takes a note, and the two are merged.
    Merge {
        resolution: usize,
    },
    Reset {
        commits: usize,
        is_hard: bool,
    },
    /// Of an import.
    Revert,
    /// Of a strike.
    Unstrike,
}

const PASSES: [&[&str]; 6] = [
    &["run", "morning"],
    &["run", "update"],
    &["run", "evening"],
    &["rebuild"],
    &["rebuild", "--reread"],
    &["incident", "harbor"],
];
const LABELS: [&str; 5] =
    ["request to=jon", "blocker item=boat", "deadline item=sc050 due=20", "scope", "delivery item=sc040"];
const SHAPES: [&str; 7] = ["{}", "- [ ] {}", "  - {}", "\n{}\n", "> {} | *x*  ", "### {}", "- {}"];
const DEADLINES: &str = "memory/harbor/deadlines.md";

fn step() -> impl Strategy<Value = Step> {
    let any = || 0..1000usize;
    prop_oneof![
        5 => (0..PASSES.len()).prop_map(Step::Pass),
        3 => (0..LABELS.len(), 0..4u32).prop_map(|(labels, days_ago)| Step::Import { labels, days_ago }),
        1 => Just(Step::NextDay),
        6 => (any(), any(), 0..SHAPES.len()).prop_map(|(file, line, shape)| Step::Type { file, line, shape }),
        1 => (any(), any()).prop_map(|(file, line)| Step::DeleteEntry { file, line }),
        1 => any().prop_map(|file| Step::Tick { file }),
        1 => Just(Step::MoveDate),
        1 => Just(Step::AddRow),
        1 => any().prop_map(|file| Step::Format { file }),
        2 => (any(), 40..100usize).prop_map(|(file, width)| Step::Reflow { file, width }),
        1 => Just(Step::Commit),
        1 => Just(Step::Note),
        2 => (0..RESOLUTIONS.len()).prop_map(|resolution| Step::Merge { resolution }),
        2 => (1..4usize, proptest::bool::ANY).prop_map(|(commits, is_hard)| Step::Reset { commits, is_hard }),
        1 => Just(Step::Revert),
        1 => Just(Step::Unstrike),
    ]
}

struct Run {
    studio: Studio,
    day: u32,
    /// Each typed text, with the file that must keep it.
    typed: Vec<(String, String)>,
    /// The keys of the messages that must be entries.
    expected: BTreeSet<String>,
    rows: usize,
    notes: BTreeSet<String>,
    /// Whether a file was wrapped since the last pass, so that a line on disk need not be a whole entry.
    is_wrapped: bool,
}

impl Run {
    /// Changes the lines of the `nth` file below its front matter.
    fn change(&self, nth: usize, is_wanted: impl Fn(&str) -> bool, change: impl FnOnce(&mut Vec<String>)) -> String {
        let files: Vec<_> = self
            .studio
            .files()
            .into_iter()
            .filter(|(path, _)| path.starts_with("memory/") && is_wanted(path))
            .collect();
        let (path, text) = &files[nth % files.len()];
        let mut lines: Vec<String> = text.split_inclusive('\n').map(str::to_owned).collect();
        let mut body = lines.split_off(2 + lines[1..].iter().position(|line| line.trim_end() == "---").unwrap());
        change(&mut body);
        self.studio.write(path, [lines, body].concat().concat());
        path.clone()
    }

    fn note(&mut self, studio: Option<&Studio>, text: String) {
        studio.unwrap_or(&self.studio).ok(&["note", &text, "--kinds", "decision"]);
        self.notes.insert(text);
    }

    fn request(&mut self, nth: usize) -> Log {
        self.expected.insert(format!("m{nth}"));
        Log::parse(&format!("m{nth} | {} 09:{nth:02} | client | jon | - | request | thing {nth}", self.day))
    }

    fn take(&mut self, nth: usize, step: &Step) {
        let is_journal = |path: &str| path.starts_with("memory/2026");
        self.studio.at(&format!("{} 12:{nth:02}", self.day));
        // Git loses what no pass has seen, whatever daybook does.
        let needs_pass = matches!(step, Step::Merge { .. } | Step::Reset { .. } | Step::Revert | Step::Unstrike);
        if needs_pass || (self.is_wrapped && matches!(step, Step::Type { .. } | Step::DeleteEntry { .. })) {
            self.studio.ok(PASSES[1]);
            self.is_wrapped = false;
        }
        match *step {
            Step::Note => self.note(None, format!("note {nth}.")),
            Step::Merge { resolution } => {
                let laptop = self.studio.cloned();
                self.note(Some(&laptop), format!("note {nth}, on the laptop."));
                laptop.import(&self.request(nth));
                self.note(None, format!("note {nth}."));
                merge(&self.studio, &laptop, RESOLUTIONS[resolution]);
            }
            Step::Reset { commits, is_hard } => {
                let line = self.studio.git(&["rev-list", "--first-parent", "HEAD"]);
                // The first commit has the settings, and the second the first journals.
                let older: Vec<&str> = line.lines().collect();
                let target = older[commits.min(older.len() - 2)];
                self.studio.git(&["reset", "-q", if is_hard { "--hard" } else { "--mixed" }, target]);
                self.studio.ok(PASSES[1]);
            }
            Step::Revert => {
                let log = self.request(nth);
                self.studio.import(&log);
                self.studio.git(&["revert", "--no-edit", "HEAD"]);
                self.studio.ok(PASSES[1]);
            }
            Step::Unstrike => {
                if let Some(key) = self.expected.last() {
                    self.studio.ok(&["fix", &format!("/{key}"), "--strike"]);
                    self.studio.git(&["revert", "--no-edit", "HEAD"]);
                    self.studio.ok(PASSES[1]);
                }
            }
            Step::Reflow { file, width } => {
                self.is_wrapped = true;
                let is_typed = |line: &String| line.contains("typed ");
                self.change(
                    file,
                    |_| true,
                    |lines| {
                        lines
                            .iter_mut()
                            .filter(|line| !is_typed(line))
                            .for_each(|line| *line = reformatted(line, width));
                    },
                );
            }
            Step::Pass(pass) => _ = self.studio.ok(PASSES[pass]),
            Step::NextDay => self.day += 1,
            Step::Commit => _ = self.studio.git(&["commit", "-qa", "--allow-empty", "-m", "Mine"]),
            Step::Import { labels, days_ago } => {
                self.studio.import(&Log::parse(&format!(
                    "m{nth} | {} 09:{nth:02} | client | jon | - | {} | thing {nth}",
                    self.day - days_ago,
                    LABELS[labels]
                )));
                self.expected.insert(format!("m{nth}"));
            }
            Step::Type { file, line, shape } => {
                let text = SHAPES[shape].replace("{}", &format!("typed {nth}."));
                let path = self.change(
                    file,
                    |_| true,
                    |lines| {
                        // Nobody means to type between the rows of a table.
                        let places: Vec<usize> = (0..=lines.len())
                            .filter(|&at| {
                                at == 0
                                    || !(lines[at - 1].starts_with('|')
                                        && lines.get(at).is_some_and(|l| l.starts_with('|')))
                            })
                            .collect();
                        lines.insert(places[line % places.len()], format!("{text}\n"));
                    },
                );
                self.typed.push((path, text.trim_matches('\n').to_owned()));
            }
            Step::DeleteEntry { file, line } => {
                let mut deleted = None;
                self.change(file, is_journal, |lines| {
                    let entries: Vec<usize> = (0..lines.len()).filter(|&at| lines[at].contains("· given ·")).collect();
                    deleted = entries.get(line % entries.len().max(1)).map(|&at| lines.remove(at));
                });
                deleted.iter().for_each(|line| _ = self.expected.remove(line.trim_end().rsplit('/').next().unwrap()));
            }
            Step::Tick { file } => {
                _ = self.change(file, is_journal, |lines| {
                    lines
                        .iter_mut()
                        .filter(|line| line.contains("[ ] Harbor"))
                        .take(1)
                        .for_each(|line| *line = line.replace("[ ]", "[x]"));
                })
            }
            Step::MoveDate => {
                _ = self.change(
                    0,
                    |path| path == DEADLINES,
                    |lines| {
                        let rows = lines.iter_mut().filter(|line| line.starts_with('|') && line.contains("jsonl:"));
                        rows.take(1).for_each(|row| *row = row.replacen("2026-05", "2026-07", 1));
                    },
                )
            }
            Step::AddRow => {
                let mut is_added = false;
                self.change(
                    0,
                    |path| path == DEADLINES,
                    |lines| {
                        let rule = lines.iter().position(|line| line.starts_with('|') && line.contains("---"));
                        is_added = rule
                            .inspect(|rule| lines.insert(rule + 1, format!("| | 2026-06-01 | | row {nth}. | | | |\n")))
                            .is_some();
                    },
                );
                self.typed.extend(is_added.then(|| (DEADLINES.to_owned(), format!("row {nth}."))));
                self.rows += usize::from(is_added);
            }
            Step::Format { file } => {
                _ = self.change(
                    file,
                    |_| true,
                    |lines| {
                        let rows = lines.iter_mut().filter(|line| line.starts_with('|'));
                        rows.for_each(|row| {
                            *row = row.replace(" | ", "  |  ").replace("\r\n", "\n").replace('\n', "\r\n")
                        });
                    },
                )
            }
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 12, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..Config::default() })]

    #[test]
    fn nothing_typed_is_lost_and_no_entry_is_doubled(steps in vec(step(), 15..30)) {
        let mut run = Run { studio: week(), day: 11, typed: Vec::new(), expected: ["1", "2", "3"].map(str::to_owned).into(), rows: 0, notes: BTreeSet::new(), is_wrapped: false };
        steps.iter().chain([&Step::Pass(2)]).enumerate().for_each(|(nth, step)| run.take(nth, step));
        let Run { studio, typed, expected, rows, notes, .. } = run;

        for (path, text) in typed {
            let file = studio.read(&path);
            let copies = file.matches(&text).count();
            // An unticked task is also carried from the plan to the list for tomorrow.
            prop_assert!(copies == 1 || (copies == 2 && text.starts_with("- [ ]")), "{text:?} is {copies} times in {path}:\n{file}");
        }
        let entries = studio.list(&["entries"]);
        let from_chat: Vec<&str> = entries.iter().filter(|entry| entry["chat"] != "hand").map(|entry| key(&entry["id"])).collect();
        prop_assert_eq!(from_chat.iter().map(|key| key.to_string()).collect::<BTreeSet<_>>(), expected);
        prop_assert_eq!(entries.iter().filter(|entry| entry["text"].as_str().unwrap().starts_with("row ")).count(), rows);
        let mut noted: Vec<&str> = entries.iter().filter_map(|entry| entry["text"].as_str()).filter(|text| text.starts_with("note ")).collect();
        noted.sort_unstable();
        prop_assert_eq!(noted, notes.iter().collect::<Vec<_>>());
        let journals: String = studio.files().into_iter().filter(|(path, _)| path.starts_with("memory/2026")).map(|(_, text)| text).collect();
        prop_assert_eq!(journals.matches("· given ·").count(), from_chat.len());
        let head = studio.head();
        studio.ok(PASSES[2]);
        prop_assert_eq!(studio.head(), head);
    }
}
