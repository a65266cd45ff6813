//! Passes that collide, die, or find the disk full or their files damaged.

use std::{process::Stdio, time::Instant};

use crate::{
    passes::{WEEK, week},
    support::{Log, Studio, assert_has, keys},
};

const DEADLINES: &str = "memory/harbor/deadlines.md";

#[test]
fn passes_at_once_queue_and_lose_nothing() {
    let studio = week();
    let start = |nth| {
        studio
            .at("11 09:00")
            .command(&["note", &format!("note {nth}")])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    let passes: Vec<_> = (0..5).map(start).collect();
    assert!(passes.into_iter().all(|mut pass| pass.wait().unwrap().success()));
    assert_eq!(studio.list(&["entries", "--since", "2026-05-11"]).len(), 5);
    assert_eq!(studio.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_hundred_kills_end_with_the_entries_of_an_undisturbed_run() {
    let (calm, killed) = (week(), week());
    let mut seed = 0x2545_f491_u64;
    let mut kills = 0;
    for round in 0.. {
        let lines = (0..3).map(|nth| {
            format!("{round}.{nth} | 11 09:{:02} | team | tom | - | deadline due={} | thing", round % 60, 12 + nth)
        });
        let log = Log::parse(&lines.collect::<Vec<_>>().join("\n")).jsonl();
        let [(_, calm_path), (_, path)] = [&calm, &killed].map(|studio| {
            let due = studio.at("11 12:00").list(&["open"])[0]["due"].as_str().unwrap().to_owned();
            studio.edit(DEADLINES, &format!("| {due} | Scene 040"), &format!("| {}-06-01 | Scene 040", 2027 + round));
            (studio, studio.export("log.jsonl", &log))
        });
        let started = Instant::now();
        calm.ok(&["import", &calm_path]);
        let undisturbed = started.elapsed();
        for _ in 0..10 {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let mut pass =
                killed.command(&["import", &path]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            std::thread::sleep(undisturbed.mul_f64((seed >> 40) as f64 / f64::from(1 << 24)));
            kills += u32::from(pass.try_wait().unwrap().is_none());
            pass.kill().unwrap();
            pass.wait().unwrap();
            let journal = killed.read("memory/2026-05-04.md");
            assert!(journal.contains("## 5. For tomorrow") && killed.read(DEADLINES).ends_with("|\n"));
        }
        killed.ok(&["import", &path]);
        assert_eq!(killed.list(&["entries"]), calm.list(&["entries"]));
        assert_eq!(killed.section(11, 2), calm.section(11, 2));
        if kills >= 100 {
            break;
        }
    }
    assert_eq!(
        (killed.ok(&["check"]), killed.git(&["status", "--porcelain"])),
        ("No faults.\n".to_owned(), String::new())
    );
    killed.git(&["fsck", "--no-dangling"]);
}

/// A limit on the size of files fails a write as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_every_file_whole() {
    let lines = (10..60).map(|n| format!("{n} | 11 09:{n} | team | tom | - | request | {}", "words ".repeat(25)));
    let log = Log::parse(&lines.collect::<Vec<_>>().join("\n"));
    let calm = week();
    calm.at("11 12:00").import(&log);
    for (blocks, words) in [
        (1, &["import", "log.jsonl"]),
        (70, &["import", "log.jsonl"]),
        (1, &["run", "evening"]),
        (8, &["run", "evening"]),
    ] {
        let studio = week();
        studio.at("11 12:00").export("log.jsonl", log.jsonl());
        if words[0] == "run" {
            studio.import(&log);
        }
        let markdown =
            || studio.files().into_iter().filter(|(path, _)| path.starts_with("memory/")).collect::<Vec<_>>();
        let before = markdown();
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$@\"");
        let mut limited = studio.sealed("sh");
        limited.args([
            "-c",
            &script,
            "sh",
            env!("CARGO_BIN_EXE_daybook"),
            "--vault",
            "vault",
            "--now",
            "2026-05-11T12:00:00+02:00",
        ]);
        let ran = crate::support::Ran::of(limited.args(words));
        assert_eq!((ran.status, markdown()), (1, before), "{}", ran.err);
        assert_has(&ran.err, &["free space"]);
        studio.ok(words);
        assert_eq!(studio.list(&["entries"]), calm.list(&["entries"]));
    }
}

/// A stand-in for git saves the file just as the pass makes its commit.
#[cfg(unix)]
#[test]
fn a_file_saved_during_a_pass_is_not_overwritten() {
    use std::{fs, os::unix::fs::PermissionsExt};
    let studio = week();
    let saved =
        studio.export("saved.md", studio.read(DEADLINES).replace("2026-05-11", "2026-05-14") + "\nSaved meanwhile.\n");
    let (path, tracker) = (std::env::var("PATH").unwrap(), studio.vault.join(DEADLINES));
    let script = format!(
        "#!/bin/sh\nPATH='{path}'\ncase \"$*\" in *commit-tree*) [ -e '{saved}' ] && mv '{saved}' '{}';; esac\nexec git \"$@\"\n",
        tracker.display()
    );
    fs::set_permissions(studio.export("bin/git", script), fs::Permissions::from_mode(0o755)).unwrap();
    studio.set_env("PATH", studio.folder.path().join("bin").to_str().unwrap());
    studio.at("11 12:00").import(&Log::parse("5 | 11 09:00 | client | jon | - | deadline item=boat due=20 | the 20th"));
    assert_has(&studio.read(DEADLINES), &["Saved meanwhile.", "2026-05-14", "2026-05-20"]);
    let due: Vec<_> =
        studio.list(&["entries", "--kind", "deadline"]).iter().map(|entry| entry["due"].clone()).collect();
    assert_eq!(due, ["2026-05-14", "2026-05-20"]);
}

#[test]
fn a_damaged_archive_is_set_aside_and_costs_no_line() {
    let studio = week();
    let monday = studio.read("memory/2026-05-04.md");
    studio.write(".daybook/archive.sqlite", "not a database, however long one looks at it".repeat(100));
    assert_has(&studio.fails(&["messages"]), &["the archive is damaged"]);
    let ran = studio.run(&["rebuild", "--reread"]);
    assert_eq!(ran.status, 3);
    assert_has(&ran.err, &["the archive was damaged", "damaged/archive-1.sqlite"]);
    studio.import(&Log::parse(WEEK));
    assert_eq!(
        (keys(&studio.list(&["messages"])), studio.read("memory/2026-05-04.md")),
        (vec!["1", "2", "3", "4"], monday)
    );
}

#[test]
fn a_damaged_cache_is_rebuilt_without_a_word() {
    let studio = Studio::new();
    studio.import(&Log::parse(WEEK).unlabelled());
    let entries = studio.list(&["entries"]);
    studio.write(".daybook/cache.sqlite", "rubbish".repeat(1000));
    let ran = studio.run(&["rebuild", "--reread"]);
    assert_eq!((ran.status, ran.err, studio.list(&["entries"])), (0, String::new(), entries));
}

#[test]
fn a_missing_git_is_explained() {
    let studio = Studio::new();
    studio.set_env("PATH", "");
    assert_has(&studio.fails(&["run", "morning"]), &["cannot run git", "install it"]);
}
