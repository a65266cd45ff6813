//! With nobody watching, it never hangs and never goes quiet.

use std::{fs, net::TcpListener, process::Stdio};

use serde_json::json;

use crate::{
    digests::WEEK,
    passes::week,
    record::with_remote,
    support::{Log, SETTINGS, Studio, assert_has, hook::Hook, keys, line_with},
};

const DEADLINES: &str = "memory/harbor/deadlines.md";

/// A studio on the default schedule that has had Thursday's digest.
fn scheduled(hook: &Hook, more: &str) -> Studio {
    let studio = hook.studio(more, &[("us", "")]);
    studio.at("14 08:30").import(&Log::parse(WEEK));
    studio.ok(&["schedule", "add", "default"]);
    studio.at("14 18:00").ok(&["run", "due"]);
    hook.only_post("us");
    studio
}

/// What `doctor` says of its faults.
#[track_caller]
fn faults(studio: &Studio) -> String {
    let ran = studio.run(&["doctor"]);
    assert_eq!(ran.status, 1, "{}", ran.out);
    ran.out.split_once("fault").unwrap().1.to_owned()
}

fn set_globally(studio: &Studio, key: &str, value: &str) {
    studio.git(&["config", "--global", key, value]);
}

/// Saves a shell script beside the vault, and returns its path.
#[cfg(unix)]
fn program(studio: &Studio, name: &str, script: &str) -> String {
    let path = studio.export(name, format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    path
}

#[test]
fn a_remote_that_never_answers_holds_up_no_digest() {
    let (hook, stalled) = (Hook::start(), TcpListener::bind("127.0.0.1:0").unwrap());
    let studio = scheduled(&hook, "");
    studio.git(&["remote", "add", "origin", &format!("http://{}/vault.git", stalled.local_addr().unwrap())]);
    studio.edit("daybook.yaml", "outputs:", "remote: origin\noutputs:");
    let ran = studio.at("15 12:00").run(&["run", "due"]);
    assert_eq!((ran.status, hook.posts("us").len()), (3, 2), "{}", ran.err);
    assert_has(&ran.err, &["origin did not answer in time"]);
    assert_has(&studio.read("memory/2026-05-15.md"), &["pass: update"]);
}

#[test]
fn a_job_that_hangs_is_stopped_and_reported_and_its_digest_goes() {
    let hook = Hook::start();
    let studio = scheduled(&hook, "ping_url_env: URL_ping");
    hook.connect(&studio, "ping");
    let lock = fs::File::open(studio.vault.join(".daybook/lock")).unwrap();
    lock.lock().unwrap();

    // The limit is on all that a round does, so under load it may take several to get as far as the hang.
    studio.set_env("DAYBOOK_ROUND_SECONDS", "2");
    for minute in 30..60 {
        assert_has(&studio.at(&format!("15 08:{minute}")).fails(&["run", "due"]), &["stopped after 2 seconds"]);
        if hook.posts("us").len() > 1 {
            break;
        }
    }
    assert_has(&hook.posts("us")[1], &["Fri 15 May"]);
    assert!(hook.double.asked().iter().any(|asked| asked.url.ends_with("ping/fail")));
    assert_has(&faults(&studio), &["job morning: it fails: it ran out of time"]);

    drop(lock);
    studio.set_env("DAYBOOK_ROUND_SECONDS", "");
    assert_eq!(studio.at("15 09:00").json(&["run", "due"])["ran"][0]["job"], "morning");
    studio.ok(&["doctor"]);
}

#[test]
fn a_round_that_has_been_at_work_for_long_makes_the_next_fail() {
    let hook = Hook::start();
    let studio = scheduled(&hook, "");
    let lock = fs::File::open(studio.vault.join(".daybook/lock")).unwrap();
    lock.lock().unwrap();
    let mut first = studio.at("15 08:30").command(&["run", "due"]).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = std::io::BufRead::lines(std::io::BufReader::new(first.stderr.take().unwrap()));
    assert_has(&said.next().unwrap().unwrap(), &["waiting"]);

    let (soon, late) = (studio.at("15 08:31").run(&["run", "due"]), studio.at("15 09:01").run(&["run", "due"]));
    drop(lock);
    assert!(first.wait().unwrap().success());
    assert_eq!((soon.status, &*soon.err, late.status), (0, "", 1));
    assert_has(&late.err, &["began on Fri 15 May at 08:30 is still at work", "morning"]);
}

#[test]
fn the_exported_units_have_the_time_limit() {
    let studio = week();
    assert_has(&studio.ok(&["schedule", "export", "systemd"]), &["\nTimeoutStartSec=3720\n"]);
    studio.set_env("DAYBOOK_ROUND_SECONDS", "7200");
    assert_has(&studio.ok(&["schedule", "export", "kubernetes"]), &["activeDeadlineSeconds: 7320\n"]);
    studio.set_env("DAYBOOK_ROUND_SECONDS", "2h");
    assert_has(&studio.fails(&["schedule", "export", "systemd"]), &["DAYBOOK_ROUND_SECONDS is `2h`"]);
}

#[cfg(unix)]
#[test]
fn a_commit_is_signed_whenever_git_would_sign_it() {
    let studio = week();
    let signer = "cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED D\\n' >&2\n\
        printf '%s\\n' '-----BEGIN PGP SIGNATURE-----' '' made-up '-----END PGP SIGNATURE-----'";
    set_globally(&studio, "gpg.program", &program(&studio, "signer", signer));
    let is_signed = |note| {
        studio.ok(&["note", note]);
        studio.git(&["cat-file", "commit", "HEAD"]).contains("\ngpgsig ")
    };
    set_globally(&studio, "commit.gpgsign", "yes");
    assert!(is_signed("one"));
    set_globally(&studio, "commit.gpgsign", "true");
    studio.git(&["config", "commit.gpgsign", "false"]);
    assert!(!is_signed("two"));
}

#[test]
fn a_repository_that_git_calls_unsafe_gets_no_other_inside_it() {
    let studio = Studio::new();
    studio.git(&["init", "-q", ".."]);
    studio.set_env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
    assert_has(&studio.fails(&["run", "morning"]), &["safe.directory"]);
    assert_has(&faults(&studio), &["safe.directory"]);
    assert!(!studio.vault.join(".git").exists());
}

#[cfg(unix)]
#[test]
fn an_old_git_merges_edits_to_different_files_and_names_the_version_for_more() {
    let (studio, colleague) = with_remote();
    // What `merge-tree` did before 2.38.
    let old = r#"case "$*" in
        *merge-tree\ *\ *\ *\ *) echo 'usage: git merge-tree <base-tree> <branch1> <branch2>' >&2; exit 129;;
        *merge-tree\ *) echo 'fatal: unknown rev --write-tree' >&2; exit 128;;
        esac; PATH=${PATH#*:} exec git "$@""#;
    let folder = program(&studio, "old/git", old).trim_end_matches("/git").to_owned();
    studio.set_env("PATH", &format!("{folder}:{}", std::env::var("PATH").unwrap()));
    let push = |path, text| {
        colleague.git(&["pull", "-q", "--ff-only"]);
        colleague.write(path, text);
        colleague.git(&["add", "."]);
        colleague.git(&["commit", "-qm", "Edit a note"]);
        colleague.git(&["push", "-q"]);
    };
    push("memory/harbor/theirs.md", "a\n\nb\n\nc\n");
    studio.write("memory/harbor/mine.md", "mine\n");
    studio.at("11 08:30").ok(&["run", "morning"]);
    assert_eq!(studio.git(&["show", "origin/main:memory/harbor/mine.md"]), "mine");

    push("memory/harbor/theirs.md", "A\n\nb\n\nc\n");
    studio.edit("memory/harbor/theirs.md", "c", "C");
    assert_has(&studio.run(&["run", "update"]).err, &["takes git 2.38"]);
    assert_has(&faults(&studio), &["takes git 2.38"]);
}

#[test]
fn the_users_git_settings_change_no_file() {
    let (plain, odd) = (week(), week());
    for setting in [
        "grep.patternType=fixed",
        "color.ui=always",
        "log.showSignature=true",
        "log.follow=true",
        "log.decorate=full",
        "format.pretty=oneline",
        "status.branch=true",
        "status.showUntrackedFiles=no",
        "diff.orderFile=missing",
        "i18n.logOutputEncoding=UTF-16",
        "core.autocrlf=true",
        "core.safecrlf=true",
        "core.ignoreStat=true",
        "core.splitIndex=true",
        "user.useConfigOnly=true",
        "user.name=",
    ] {
        let (key, value) = setting.split_once('=').unwrap();
        set_globally(&odd, key, value);
    }
    odd.set_env("GIT_LITERAL_PATHSPECS", "1");
    let [plain, odd] = [plain, odd].map(|studio| {
        studio.at("11 08:30").ok(&["run", "morning"]);
        studio.edit(DEADLINES, "| 2026-05-11", "| 2026-05-14");
        studio.at("11 12:00").ok(&["run", "update"]);
        assert_eq!(studio.list(&["open"])[0]["due"], "2026-05-14");
        studio.ok(&["doctor"]);
        studio.git(&["rev-parse", "HEAD^{tree}"])
    });
    assert_eq!(plain, odd);
}

#[cfg(unix)]
#[test]
fn only_the_hook_that_guards_a_push_runs() {
    let (studio, _) = with_remote();
    program(&studio, "vault/.git/hooks/reference-transaction", "exit 1");
    program(&studio, "vault/.git/hooks/pre-push", "echo 'not on a Monday' >&2; exit 1");
    let ran = studio.at("11 08:30").run(&["run", "morning"]);
    assert_eq!(ran.status, 3);
    assert_has(&ran.err, &["not on a Monday"]);
    assert_has(&studio.git(&["log", "-1", "--format=%s"]), &["11 May"]);
}

#[test]
fn a_clock_that_was_ahead_silences_no_digest() {
    for (ahead, mornings) in
        [("19 18:31", &["18", "19"][..]), ("19 18:31", &["19", "20"]), ("2036-05-13T08:31:00+02:00", &["18", "19"])]
    {
        let hook = Hook::start();
        let studio = scheduled(&hook, "");
        studio.at(ahead).ok(&["run", "due"]);
        for (nth, day) in mornings.iter().enumerate() {
            studio.at(&format!("{day} 08:31")).ok(&["run", "due"]);
            let posts = hook.posts("us");
            assert_eq!(posts.len(), 3 + nth, "after {ahead}, on the {day}th");
            assert_has(&posts[2 + nth], &[&format!("{day} May ·")]);
        }
    }
}

#[test]
fn a_refusal_under_a_clock_that_was_ahead_holds_no_letter_back() {
    let hook = Hook::start();
    let studio = scheduled(&hook, "");
    hook.answer_with(404);
    assert_eq!(studio.at("21 08:31").run(&["run", "due"]).status, 3);
    hook.answer_with(200);
    studio.at("15 08:31").ok(&["run", "due"]);
    assert_has(&hook.posts("us")[1], &["Fri 15 May"]);
}

#[test]
fn check_and_doctor_name_the_journals_of_days_to_come() {
    let studio = week();
    studio.at("12 08:30").ok(&["run", "morning"]);
    studio.at("11 08:30").ok(&["run", "morning"]);
    assert_has(line_with(&studio.run(&["check"]).out, "future"), &["memory/2026-05-12.md", "clock"]);
    assert_has(line_with(&studio.ok(&["doctor"]), "future"), &["warning", "1 journal", "2026-05-12"]);
}

#[test]
fn doctor_fails_whenever_a_pass_would() {
    let sign_with_no_key = |studio: &Studio| {
        set_globally(studio, "commit.gpgsign", "true");
        set_globally(studio, "gpg.program", "false");
    };
    let filter_that_fails = |studio: &Studio| {
        studio.write(".gitattributes", "*.md filter=lost\n");
        set_globally(studio, "core.attributesFile", studio.vault.join(".gitattributes").to_str().unwrap());
        set_globally(studio, "filter.lost.required", "true");
    };
    type Mishap = fn(&Studio);
    let cases: [(Mishap, &str); 6] = [
        (|studio| studio.write(".git/index.lock", ""), "index.lock"),
        (|studio| studio.write(".git/refs/heads/main.lock", ""), "main.lock"),
        (sign_with_no_key, "signed commit"),
        (filter_that_fails, "lost"),
        (|studio| studio.write("templates/tracker.md", "{{ tabel }}"), "tabel"),
        (|studio| studio.write("templates/journal.md", "# {{ title }}"), "journal"),
    ];
    for (spoil, cause) in cases {
        let studio = week();
        let head = studio.head();
        studio.at("11 08:30").ok(&["doctor"]);
        spoil(&studio);
        assert_has(&faults(&studio), &[cause]);
        assert_eq!((studio.head(), studio.vault.join("memory/2026-05-11.md").exists()), (head, false));
        assert_has(&studio.fails(&["run", "morning"]), &[cause]);
    }

    let unused = Studio::new();
    sign_with_no_key(&unused);
    assert_has(&faults(&unused), &["signed commit"]);
    assert!(!unused.vault.join(".git").exists());
}

#[test]
fn doctor_fails_if_a_push_or_a_jobs_letter_would() {
    let (studio, _) = with_remote();
    let before = studio.git(&["ls-remote", "origin"]);
    studio.ok(&["doctor"]);
    assert_eq!(studio.git(&["ls-remote", "origin"]), before);
    studio.git(&["remote", "set-url", "--push", "origin", "../gone.git"]);
    assert_has(&faults(&studio), &["gone.git"]);

    let hook = Hook::start();
    let studio = scheduled(&hook, "");
    studio.ok(&["schedule", "add", "weekly"]);
    studio.write("templates/week.md", "{{ titel }}");
    assert_has(&faults(&studio), &["job week: it would fail", "titel"]);
}

#[test]
fn a_wait_at_the_end_of_a_long_chain_of_needs_holds_up_its_first_deadline() {
    let item = |nth: u32| json!({"id": format!("i{nth}"), "needs": [format!("i{}", (nth + 1) % 400)]});
    let items = json!((0..400).map(item).collect::<Vec<_>>());
    let studio = Studio::with_settings(&format!(
        "{}    items: {items}\nchats: [{{id: team, project: harbor}}]\n",
        SETTINGS.split_once("    items:").unwrap().0
    ));
    let deadline = |nth| format!("{nth} | 11 09:00 | team | tom | - | deadline item=i{nth} due=13 | shot {nth}\n");
    let log: String = (1..400).map(deadline).collect();
    studio.at("11 12:00").import(&Log::parse(&format!(
        "{log}400 | 11 09:00 | team | tom | - | deadline item=i0 due=12 | the first shot
         401 | 11 10:00 | team | tom | - | blocker item=i399 | the farm is down"
    )));
    let problems = studio.section(11, 4);
    let above = problems.split_once("\n  - Work on i399 stopped").unwrap().0;
    assert_has(above.lines().last().unwrap(), &["team/400"]);
}

#[test]
fn runaway_yaml_is_refused_wherever_it_is() {
    let deep = "[".repeat(100_000);
    let level = |nth: u32| format!("&a{} [{}]", nth + 1, format!("*a{nth}, ").repeat(9));
    let repeating = format!("[&a0 ha, {}]", (0..12).map(level).collect::<Vec<_>>().join(", "));
    for (value, cause) in [(deep, "nested too deeply"), (repeating, "aliases repeat too much")] {
        let studio = week();
        studio.write("memory/harbor/odd.md", format!("---\nlists: entries\nkinds: {value}\n---\n"));
        assert_has(&studio.run(&["run", "update"]).err, &["odd.md:3:", cause]);
        assert_has(&studio.run(&["check"]).out, &["odd.md", cause]);
        studio.write("schedules/odd.yaml", format!("jobs: {value}"));
        assert_has(&studio.fails(&["run", "due"]), &["odd.yaml:1:", cause]);
        studio.write("daybook.yaml", format!("timezone: UTC\nstudio: {value}"));
        assert_has(&studio.fails(&["run", "update"]), &["daybook.yaml:2:", cause]);
    }
}

#[test]
fn ordinary_aliases_and_brackets_in_text_are_no_runaway() {
    let name = "[".repeat(200);
    let settings = format!("studio: '{name}'\npeople: [{{id: &jon jon}}]\nowner: *jon\n");
    Studio::with_settings(&settings).ok(&["run", "morning"]);
}

#[test]
fn a_runaway_template_is_refused_and_nothing_is_written() {
    let studio = week();
    let head = studio.head();
    let repeated = |body: &str| {
        format!(
            "{{% for i in range(end=100000) %}}{{% for j in range(end=100000) %}}{body}{{% endfor %}}{{% endfor %}}"
        )
    };
    studio.write("templates/tracker.md", repeated(""));
    assert_has(&studio.fails(&["rebuild"]), &["templates/tracker.md takes over 3 seconds"]);
    fs::remove_file(studio.vault.join("templates/tracker.md")).unwrap();
    studio.write("templates/overview.md", repeated(&"x".repeat(1 << 16)));
    assert_has(&studio.fails(&["rebuild"]), &["templates/overview.md prints over 64 MB"]);
    assert_eq!((studio.head(), studio.git(&["diff", "--stat"])), (head, String::new()));
}

#[test]
fn a_tracker_can_have_any_name() {
    let studio = week();
    let names = ["update", "digest", "alert", "retro", "journal", "week", "tracker", "budget-overview"];
    let paths = names.map(|name| format!("memory/harbor/{name}.md"));
    let paths = || paths.iter().map(String::as_str).chain(["memory/_all/overview.md"]);
    paths().for_each(|path| studio.write(path, "---\nlists: entries\nkinds: [decision]\n---\n"));
    assert_eq!(studio.run(&["run", "update"]).err, "");
    paths().for_each(|path| assert_has(&studio.read(path), &["| “The boat is green” |"]));
    assert_eq!(keys(&studio.list(&["entries"])), ["1", "2", "3"]);
}
