//! Real daemon processes. Each test waits for lines of the log, never for a time.
#![cfg(unix)]

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    sync::mpsc::{Receiver, Sender, channel},
    time::Duration,
};

use serde_json::json;

use crate::{
    digests::WEEK,
    support::{
        Log, Studio, assert_has,
        double::{Answer, Double},
        hook::Hook,
    },
};

/// Only so that a fault is a failure and not a hang.
const PATIENCE: Duration = Duration::from_secs(300);
const EACH_SECOND: &str = r#"jobs: [{name: tick, cron: "* * * * * *", run: update, send: [us]}]"#;

pub struct Daemon {
    child: Child,
    lines: Receiver<String>,
    log: String,
}

impl Daemon {
    pub fn start(studio: &Studio) -> Daemon {
        let mut child = studio.command(&["daemon"]).stderr(Stdio::piped()).spawn().unwrap();
        let (stderr, (sender, lines)) = (child.stderr.take().unwrap(), channel());
        std::thread::spawn(move || {
            BufReader::new(stderr).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Daemon { child, lines, log: String::new() }
    }

    /// The next line of the log that holds `part`.
    #[track_caller]
    pub fn until(&mut self, part: &str) -> String {
        let end = std::time::Instant::now() + PATIENCE;
        while let Ok(line) = self.lines.recv_timeout(end.saturating_duration_since(std::time::Instant::now())) {
            self.log += &format!("{line}\n");
            if line.contains(part) {
                return line;
            }
        }
        panic!("the daemon never said {part:?}:\n{}", self.log);
    }

    fn terminate(&self) {
        assert!(
            Command::new("sh").args(["-c", &format!("kill -TERM {}", self.child.id())]).status().unwrap().success()
        );
    }

    #[track_caller]
    fn ends_cleanly(mut self) {
        self.until("Stopped.");
        assert_eq!(self.child.wait().unwrap().code(), Some(0));
    }

    #[track_caller]
    pub fn stop(self) {
        self.terminate();
        self.ends_cleanly();
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        _ = (self.child.kill(), self.child.wait());
    }
}

fn ticking(hook: &Hook) -> Studio {
    let studio = hook.studio("", &[("us", "")]);
    studio.at("14 09:00").import(&Log::parse(WEEK));
    studio.write("schedules/test.yaml", EACH_SECOND);
    studio
}

#[test]
fn on_a_seconds_schedule_it_posts_once_also_across_a_restart() {
    let hook = Hook::start();
    let studio = ticking(&hook);
    let mut daemon = Daemon::start(&studio);
    daemon.until("Sent the digest to us");
    daemon.until("nothing is new");
    assert_has(&studio.fails(&["daemon"]), &["running for this vault already"]);
    daemon.stop();

    let mut daemon = Daemon::start(studio.at("14 10:00"));
    daemon.until("nothing is new");
    daemon.until("nothing is new");
    daemon.stop();
    assert_has(&hook.only_post("us"), &["render farm"]);
    assert_eq!(studio.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_send_that_failed_goes_after_a_restart() {
    let hook = Hook::start();
    let studio = ticking(&hook);
    studio.edit("schedules/test.yaml", "* * * * * *", "30 8 * * *");
    hook.answer_with(503);
    let mut daemon = Daemon::start(&studio);
    daemon.until("waits in the outbox");
    daemon.stop();

    hook.answer_with(200);
    let mut daemon = Daemon::start(studio.at("14 10:00"));
    daemon.until("Sent the digest to us");
    daemon.stop();
    hook.only_post("us");
}

#[test]
fn it_takes_in_changes_and_outlives_broken_files_and_failed_jobs() {
    let hook = Hook::start();
    let studio = ticking(&hook);
    // As an editor saves, so that no half-written file is seen.
    let save = |path: &str, text: &str| std::fs::rename(studio.export("draft", text), studio.vault.join(path)).unwrap();
    let mut daemon = Daemon::start(&studio);
    daemon.until("Ran `tick`");

    save("schedules/test.yaml", &EACH_SECOND.replace("* * * * * *", "often"));
    assert_has(&daemon.until("last good"), &["schedules/test.yaml:1:", "often"]);
    daemon.until("Ran `tick`");
    let settings = studio.read("daybook.yaml");
    save("daybook.yaml", &settings.replace("timezone", "timezome"));
    daemon.until("did you mean `timezone`");
    daemon.until("Ran `tick`");

    save("daybook.yaml", &settings);
    save("schedules/test.yaml", &EACH_SECOND.replace("tick", "tock"));
    daemon.until("Ran `tock`");
    studio.write("templates/journal.md", "{% if");
    daemon.until("`tock` failed");
    std::fs::remove_file(studio.vault.join("templates/journal.md")).unwrap();
    daemon.until("Ran `tock`");
    daemon.stop();
}

/// A daemon that has been told to stop in the middle of a post. The post is answered once the sender is dropped.
fn stopping(studio: &Studio) -> (Daemon, Sender<()>, Double) {
    let ((arrive, arrived), (release, released)) = (channel(), channel());
    let slow = Double::start(move |_| {
        arrive.send(()).unwrap();
        _ = released.recv_timeout(PATIENCE);
        Answer::json(200, json!({}))
    });
    studio.set_env("URL_us", &slow.url);
    let mut daemon = Daemon::start(studio);
    arrived.recv_timeout(PATIENCE).unwrap();
    daemon.terminate();
    daemon.until("Stopping after this round");
    (daemon, release, slow)
}

#[test]
fn a_signal_lets_the_round_under_way_finish() {
    let studio = ticking(&Hook::start());
    let (mut daemon, release, _slow) = stopping(&studio);
    drop(release);
    daemon.until("Sent the digest to us");
    daemon.ends_cleanly();
}

#[test]
fn a_second_signal_ends_the_round_and_the_digest_stays_owed() {
    let hook = Hook::start();
    let studio = ticking(&hook);
    let (daemon, release, _slow) = stopping(&studio);
    daemon.stop();
    drop(release);
    hook.connect(&studio, "us");
    studio.at("14 08:59").ok(&["run", "due"]);
    hook.only_post("us");
}
