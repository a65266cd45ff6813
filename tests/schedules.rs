use serde_json::{Value, json};

use crate::{
    digests::WEEK,
    support::{Log, Ran, SETTINGS, Studio, assert_has, assert_lacks, hook::Hook},
};

/// A studio on the default schedule, with Thursday's messages read.
fn scheduled(hook: &Hook, more: &str) -> Studio {
    let studio = hook.studio(more, &[("us", "")]);
    studio.at("14 08:30").import(&Log::parse(WEEK));
    studio.ok(&["schedule", "add", "default"]);
    studio
}

/// The names of the jobs that `run due` runs at a time.
#[track_caller]
fn ran(studio: &Studio, now: &str) -> Vec<String> {
    let report = studio.at(now).json(&["run", "due"]);
    report["ran"].as_array().unwrap().iter().map(|ran| ran["job"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_new_vault_has_a_schedule_in_git_and_every_ready_one_loads() {
    let studio = Studio::bare();
    studio.ok(&["init"]);
    assert_eq!(
        (studio.git(&["ls-files", "schedules"]), studio.git(&["status", "--porcelain"])),
        ("schedules/default.yaml".into(), "".into())
    );
    for found in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/schedules")).unwrap() {
        studio.ok(&["schedule", "add", found.unwrap().path().file_stem().unwrap().to_str().unwrap()]);
    }
    assert_eq!(studio.list(&["schedule", "list"]).len(), 9);
    studio.ok(&["run", "due"]);
    studio.edit("schedules/weekly.yaml", "0 17", "0 16");
    assert_has(&studio.fails(&["schedule", "add", "weekly"]), &["has been changed"]);
}

#[test]
fn run_due_does_what_is_owed_once_and_quietly() {
    let hook = Hook::start();
    let studio = scheduled(&hook, "");
    assert_eq!(ran(&studio, "14 08:29"), [""; 0]);
    let quiet = studio.at("14 08:30").run(&["run", "due"]);
    assert_eq!((quiet.status, &*quiet.out, &*quiet.err, hook.posts("us").len()), (0, "", "", 1));
    let head = studio.head();
    assert_eq!((ran(&studio, "14 11:59"), studio.head()), (Vec::new(), head));
    assert_eq!(ran(&studio, "14 18:05"), ["update", "evening"]);
    assert_has(&studio.read("memory/2026-05-14.md"), &["pass: evening"]);
    assert_eq!(hook.posts("us").len(), 1);
}

#[test]
fn after_a_long_sleep_each_job_runs_once_and_one_current_digest_goes() {
    let hook = Hook::start();
    let studio = scheduled(&hook, "");
    studio.edit("schedules/default.yaml", "run: evening", "run: evening, send: us");
    ran(&studio, "14 08:00");
    assert_eq!(ran(&studio, "21 09:00"), ["update", "evening", "morning"]);
    assert_has(&hook.only_post("us"), &["Thu 21 May"]);
    assert_lacks(&hook.only_post("us"), &["Passes have stopped"]);
    assert_has(&studio.read("memory/2026-05-20.md"), &["pass: evening"]);
    assert_lacks(&studio.read("memory/2026-05-21.md"), &["pass: evening"]);
}

#[test]
fn weekends_and_holidays_have_no_slots() {
    let hook = Hook::start();
    let studio = scheduled(&hook, "holidays: [2026-05-15, 2026-05-18..2026-05-26]");
    ran(&studio, "14 18:00");
    for now in ["15 19:00", "16 09:00", "26 23:00"] {
        assert_eq!(ran(&studio, now), [""; 0]);
    }
    assert_eq!(studio.list(&["schedule", "list"])[0]["next"], "2026-05-27T08:30:00+02:00");
    assert_eq!(ran(&studio, "27 08:30"), ["morning"]);
    assert_has(&studio.ok(&["schedule"]), &["Wed 27 May 12:00  update", "Europe/Amsterdam"]);
}

#[test]
fn the_list_lines_up_in_any_script() {
    let studio = Studio::new();
    studio.write("schedules/a.yaml", r#"jobs: [{name: 朝の会, cron: "0 9 * * *", run: morning}]"#);
    assert_has(&studio.ok(&["schedule", "list"]), &["  Job     Cron", "  朝の会  0 9"]);
}

#[test]
fn a_job_can_send_the_week_and_refresh_a_review() {
    let hook = Hook::start();
    let studio = hook.studio("", &[("us", "")]);
    studio.at("14 08:30").import(&Log::parse(WEEK));
    studio.ok(&["schedule", "add", "weekly"]);
    ran(&studio, "14 09:00");
    // Made up on Monday, it is still of the week that it was for.
    assert_eq!(ran(&studio, "18 13:00"), ["reviews", "week"]);
    assert_has(&hook.only_post("us"), &["Week of Monday 11 May 2026", "• Harbor · State: ", "Scene 040"]);
    assert_has(&studio.read("memory/harbor/incidents/2026-05-18.md"), &["Scene 040"]);
}

#[test]
fn a_job_that_fails_stays_owed_and_the_monitor_hears_of_both_tries() {
    let hook = Hook::start();
    let studio = scheduled(&hook, "ping_url_env: URL_ping");
    hook.connect(&studio, "ping");
    ran(&studio, "14 08:00");
    studio.write(".git/MERGE_HEAD", studio.head());
    assert_has(&studio.at("14 08:30").fails(&["run", "due"]), &["`morning` failed", "merge"]);
    assert_has(&studio.ok(&["schedule", "list"]), &["failed: a git merge"]);
    std::fs::remove_file(studio.vault.join(".git/MERGE_HEAD")).unwrap();
    assert_eq!(ran(&studio, "14 08:35"), ["morning"]);
    ran(&studio, "14 08:40");

    let pings = hook.double.asked().into_iter().filter(|asked| asked.url.contains("ping") && asked.body.is_empty());
    let pings: Vec<String> = pings.map(|asked| asked.url.replace("/s3cret/", "")).collect();
    assert_eq!(pings, ["ping/start", "ping/fail", "ping/start", "ping"]);
    hook.only_post("us");
}

#[test]
fn a_ping_that_fails_fails_nothing_else() {
    let (hook, monitor) = (Hook::start(), Hook::start());
    let studio = scheduled(&hook, "ping_url_env: URL_ping");
    monitor.connect(&studio, "ping");
    monitor.answer_with(404);
    let ran = studio.run(&["run", "due"]);
    assert_eq!((ran.status, hook.posts("us").len()), (0, 1));
    assert_has(&ran.err, &["the ping did not get through"]);
    assert_lacks(&ran.err, &["s3cret"]);
}

#[test]
fn runs_that_start_together_do_a_job_once() {
    let hook = Hook::start();
    let studio = scheduled(&hook, "");
    let start = |_| studio.command(&["run", "due", "--json"]).stdout(std::process::Stdio::piped()).spawn().unwrap();
    let reports = [0; 4]
        .map(start)
        .map(|child| serde_json::from_slice::<Value>(&child.wait_with_output().unwrap().stdout).unwrap());
    assert_eq!(reports.iter().filter(|report| report["ran"] != json!([])).count(), 1);
    hook.only_post("us");
}

#[test]
fn a_mistake_in_a_schedule_is_an_error_at_the_start_with_its_file_and_line() {
    const GOOD: &str = "jobs:\n  - name: first\n    cron: \"0 9 * * *\"\n    run: morning\n    send: [us]\n\
        \x20 - name: second\n    cron: \"0 18 * * *\"\n    run: evening\n    send: all\n";
    let cases = [
        ("0 18 * * *", "61 18 * * *", 7, "is wrong"),
        ("0 18 * * *", "0 18 * *", 7, "has 4 fields"),
        ("0 18 * * *", "0 18 * * funday", 7, "is wrong"),
        ("0 18 * * *", "0 18 30 feb *", 7, "never comes"),
        ("0 18 * * *", "0 18 * * sat", 7, "days_off: true"),
        ("\"0 18 * * *\"", "*/5 * * * *", 7, "in quotes"),
        ("send: all", "send: [us, uss]", 9, "no output `uss`; did you mean `us`?"),
        ("send: all", "send: tern", 9, "client's output"),
        ("send: all", "sends: all", 9, "did you mean `send`?"),
        ("send: all", "project: harbor", 9, "no use for `project`"),
        ("run: evening", "run: evenin", 8, "did you mean `evening`?"),
        ("run: evening", "run: incident", 9, "remove `send`"),
        ("run: evening\n    send: all", "run: week", 8, "nowhere to go"),
        ("run: evening", "run: client-update\n    project: harbour", 9, "did you mean `harbor`?"),
        ("name: second", "name: first", 6, "used twice"),
    ];
    let hook = Hook::start();
    let studio = hook.studio("", &[("us", ""), ("tern", "audience: client, projects: harbor")]);
    for (old, new, line, mend) in cases {
        studio.write("schedules/mine.yml", GOOD.replace(old, new));
        for words in [&["daemon"][..], &["run", "due"], &["schedule", "list"]] {
            assert_has(&studio.fails(words), &[&format!("schedules/mine.yml:{line}:"), mend]);
        }
    }
    assert!(hook.double.asked().is_empty() && !studio.vault.join("memory").exists());
}

#[test]
fn a_schedule_reads_the_same_however_it_was_saved() {
    let studio = Studio::new();
    let text = "# mine\njobs:\n  - {name: morning, cron: \"30 8 * * MON-FRI\", run: morning}\n";
    studio.write("schedules/a.yaml", text);
    studio.write("schedules/.#a.yaml", "an editor's lock");
    studio.write("schedules/empty.yaml", "# nothing yet\n");
    let expected = studio.list(&["schedule", "list"]);
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(), utf16] {
        studio.write("schedules/a.yaml", saved);
        assert_eq!(studio.list(&["schedule", "list"]), expected);
    }
}

/// A vault with an awkward path, which owes its morning pass.
fn awkward(hook: &Hook) -> Studio {
    let mut studio = Studio::bare();
    studio.vault = studio.folder.path().join("Mara's 100% $HOME & <co>");
    studio.write("daybook.yaml", format!("{SETTINGS}outputs: [{{name: us, type: webhook, url_env: DIGEST_URL}}]"));
    studio.at("14 08:30").ok(&["schedule", "add", "default"]);
    studio.export(".config/daybook-northlight.env", format!("DIGEST_URL='{}/us'\n", hook.double.url));
    studio
}

fn run_script(studio: &Studio, script: &str) {
    let ran = Ran::of(studio.sealed("sh").env("DAYBOOK_NOW", crate::support::time("14 08:30")).args(["-c", script]));
    assert_eq!((ran.status, &*ran.err), (0, ""), "{script}");
}

#[test]
fn the_cron_line_runs_the_jobs_with_their_secrets() {
    let hook = Hook::start();
    let studio = awkward(&hook);
    let crontab = studio.ok(&["schedule", "export", "cron"]);
    let command = crontab.lines().last().unwrap().strip_prefix("* * * * * ").unwrap();
    assert_eq!(command.matches('%').count(), command.matches("\\%").count());
    run_script(&studio, &command.replace("\\%", "%"));
    hook.only_post("us");
}

#[test]
fn the_launchd_agent_runs_the_jobs_with_their_secrets() {
    let hook = Hook::start();
    let studio = awkward(&hook);
    studio.export("Library/Logs/other.log", "");
    let plist = studio.ok(&["schedule", "export", "launchd"]);
    let script = plist.rsplit_once("<string>").unwrap().1.split_once('<').unwrap().0;
    run_script(&studio, &script.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"));
    hook.only_post("us");
}

#[test]
fn systemd_and_kubernetes_get_units_that_name_the_vault_and_hold_no_secret() {
    let hook = Hook::start();
    let studio = awkward(&hook);
    let saved = studio.ok(&["schedule", "export", "systemd", "--into", "units"]);
    assert_eq!(saved, "units/daybook-northlight.service\nunits/daybook-northlight.timer\n");
    let service = std::fs::read_to_string(studio.folder.path().join(saved.lines().next().unwrap())).unwrap();
    assert_has(&service, &["Mara's 100%% $$HOME & <co>\" \"run\" \"due\"", "DIGEST_URL"]);
    assert_has(&studio.ok(&["schedule", "export", "systemd", "--daemon"]), &["\"daemon\"\n", "KillMode=mixed"]);

    let cron_job: Value = serde_yaml::from_str(&studio.ok(&["schedule", "export", "kubernetes"])).unwrap();
    assert_eq!((&cron_job["kind"], &cron_job["spec"]["concurrencyPolicy"]), (&json!("CronJob"), &json!("Forbid")));
    assert_lacks(&format!("{service}{cron_job}"), &[&hook.double.url]);
}

/// The faults that `doctor` finds, which are what makes it fail.
fn faults(studio: &Studio, now: &str) -> String {
    let ran = studio.at(now).run(&["doctor"]);
    let faults: Vec<&str> = ran.out.lines().filter(|line| line.starts_with("fault")).collect();
    assert_eq!(ran.status, i32::from(!faults.is_empty()), "{}", ran.out);
    faults.join("\n")
}

#[test]
fn doctor_fails_when_a_pass_is_overdue_here_or_in_a_clone() {
    let hook = Hook::start();
    let studio = scheduled(&hook, "");
    ran(&studio, "15 18:00");
    for studio in [&studio, &studio.cloned()] {
        assert_eq!([faults(studio, "17 12:00"), faults(studio, "18 08:59")], ["", ""]);
        assert_has(
            &faults(studio, "18 09:00"),
            &["job morning: it is overdue since Mon 18 May at 08:30", "daybook daemon"],
        );
    }
    assert_has(&faults(&studio, "2027-01-04T12:00:00+01:00"), &["since Mon 18 May at 08:30 in 2026"]);
    ran(&studio, "18 09:00");
    assert_eq!(faults(&studio, "18 09:00"), "");
}

#[test]
fn doctor_tries_the_outputs_and_the_schedules_and_posts_nothing() {
    let hook = Hook::start();
    let studio = scheduled(&hook, "ping_url_env: UNSET_PING");
    studio.edit("daybook.yaml", "outputs:\n", "outputs:\n  - {name: other, type: discord, url_env: URL_us}\n");
    hook.answer_with(404);
    assert_has(&faults(&studio, "14 08:30"), &["output other: it answered 404", "UNSET_PING is not set"]);
    assert!(hook.double.asked().iter().all(|asked| asked.method == "GET"));
    studio.fails(&["send", "us"]);
    studio.edit("schedules/default.yaml", "0 18", "0 28");
    assert_has(
        &faults(&studio, "14 08:35"),
        &["output us: the digest has waited since Thu 14 May at 08:30", "default.yaml:7:"],
    );
}
