//! What a pass does with any source. Slack stands for them all.

use serde_json::{Value, json};

use super::{
    TOKEN,
    fake::{Fake, slack::Slack, telegram::Telegram},
    slack::start,
    source, studio_with,
};
use crate::support::{
    Studio, assert_has, assert_lacks,
    double::{Answer, Double},
    line_with,
};

fn state(studio: &Studio) -> Value {
    studio.list(&["open"])[0]["state"].clone()
}

#[test]
fn idle_passes_make_no_commit() {
    let (slack, studio) = start();
    slack.state().say("C1", "11 08:00", "#request the plates, please");
    for (pass, times) in [
        ("morning", ["08:30", "08:30", "09:00"]),
        ("update", ["10:00", "13:00", "18:10"]),
        ("evening", ["18:30", "19:00", "23:59"]),
    ] {
        studio.at(&format!("11 {}", times[0])).ok(&["run", pass]);
        assert_has(&studio.journal_of(11), &[&format!("read to 2026-05-11 {}", times[0])]);
        let head = studio.head();
        for time in times {
            assert_has(&studio.at(&format!("11 {time}")).ok(&["run", pass]), &["up to date"]);
        }
        assert_eq!(studio.head(), head);
    }
}

#[test]
fn a_quiet_chat_is_read_to_now_so_its_silence_is_news() {
    let (slack, studio) = start();
    slack.state().say("C1", "11 09:00", "#request the plates, please");
    studio.update("11 10:00", 0);
    studio.update("15 10:00", 0);
    assert_eq!(state(&studio), "silent");
    assert_lacks(&(studio.journal_of(13) + &studio.journal_of(15)), &["Not read"]);
}

#[test]
fn a_source_that_is_down_is_named_stops_no_other_and_silences_nothing() {
    let (slack, telegram) = (Fake::start(Slack::new()), Fake::start(Telegram::default()));
    let studio =
        studio_with(&[source("work", "slack", &slack.double.url), source("phone", "telegram", &telegram.double.url)]);
    slack.state().say("C2", "11 09:00", "#request the plates, please");
    studio.update("11 10:00", 0);
    studio.update("11 11:00", 0);

    slack.state().token = "another";
    telegram.state().say("15 09:00", "good morning");
    assert_has(&studio.update("15 10:00", 3), &["work", "token"]);
    assert_has(line_with(&studio.journal_of(15), "refuses"), &["Not read since Mon 11 May 11:00", "team", "work"]);
    assert_eq!(studio.each_message("text").last().unwrap(), "good morning");
    assert_eq!(state(&studio), "waiting");
    let head = studio.head();
    assert_has(&studio.update("15 11:00", 3), &["work"]);
    assert_eq!(studio.git(&["log", "--patch", &format!("{head}..")]), "");

    slack.state().token = TOKEN;
    studio.update("15 12:00", 0);
    assert_eq!(state(&studio), "silent");
    assert_lacks(&(studio.journal_of(15) + &studio.read("memory/_all/directory.md")), &["refuses"]);
}

#[test]
fn a_source_that_was_never_read_is_named() {
    let page = Double::start(|_| Answer { status: 200, headers: Vec::new(), body: "<html>Sign in</html>".to_owned() });
    let failing = Double::start(|_| Answer::json(503, json!({})));
    let studio = studio_with(&[
        source("portal", "telegram", &page.url),
        source("failing", "discord", &failing.url),
        source("unset", "matrix", &page.url).replace("TOKEN", "NO_SUCH_TOKEN"),
    ]);
    studio.update("11 10:00", 3);
    let journal = studio.journal_of(11);
    for (name, cause) in [("portal", "not the service"), ("failing", "HTTP 503"), ("unset", "is not set")] {
        assert_has(line_with(&journal, name), &["Not read yet", cause]);
    }
    let head = studio.head();
    studio.update("11 11:00", 3);
    studio.ok(&["rebuild"]);
    assert_eq!(studio.head(), head);
    studio.ok(&["check"]);
}

#[test]
fn a_fresh_clone_goes_on_where_the_files_stop() {
    let (slack, studio) = start();
    slack.state().say("C1", "11 09:00", "#blocker no plates");
    slack.state().say("C1", "11 09:10", "chatter");
    studio.update("11 10:00", 0);
    let clone = studio.cloned();
    clone.ok(&["accept"]);
    clone.set_env("TOKEN", TOKEN);
    clone.update("11 10:30", 0);
    assert_eq!(clone.section(11, 2), studio.section(11, 2));

    let down = studio.cloned();
    down.update("12 09:00", 3);
    assert_has(line_with(&down.journal_of(12), "daybook accept"), &["Not read since Mon 11 May 10:00", "work"]);
    down.ok(&["accept"]);
    down.update("12 10:00", 3);
    assert_has(line_with(&down.journal_of(12), "is not set"), &["Not read since Mon 11 May 10:00", "client", "work"]);
}

#[test]
fn a_source_that_is_removed_leaves_no_trouble_behind() {
    let (slack, studio) = start();
    slack.state().say("C1", "11 09:00", "hello");
    studio.update("11 10:00", 0);
    slack.state().token = "another";
    studio.update("12 10:00", 3);
    studio.write("daybook.yaml", super::settings_with(&[]));
    studio.update("12 11:00", 0);
    assert_has(line_with(&studio.journal_of(12), "Not read"), &["import a newer export"]);
}

#[test]
fn secrets_are_masked_and_what_is_forgotten_stays_so() {
    let (slack, studio) = start();
    let key = format!("xoxb-{}", "1234567890-abcdefghijklmnop");
    slack.state().say("C1", "11 09:00", &format!("use {key}"));
    slack.state().say("C1", "11 09:05", "#blocker a private matter");
    studio.update("11 10:00", 0);
    studio.ok(&["forget", ".000002"]);
    studio.update("11 11:00", 0);
    assert_eq!([studio.files_with(&key), studio.files_with("a private matter")].concat(), Vec::<String>::new());
    assert_eq!(studio.each_message("text").len(), 1);
}

#[test]
fn doctor_changes_nothing() {
    let (slack, studio) = start();
    studio.update("11 10:00", 0);
    slack.state().say("C1", "11 10:30", "hello");
    // The trial of a pass goes through git's scratch files, and fills the shortcuts.
    let is_scratch = |path: &str| {
        ["index", "git-input", "shortcuts/"].iter().any(|name| path.starts_with(&format!(".daybook/{name}")))
    };
    let files = || Vec::from_iter(studio.files().into_iter().filter(|(path, _)| !is_scratch(path)));
    let before = files();
    let findings = studio.at("11 11:00").list(&["doctor"]);
    for subject in ["settings", "git", "pass", "reader", "source work"] {
        assert!(
            findings.iter().any(|finding| finding["subject"] == subject && finding["level"] == "ok"),
            "{findings:?}"
        );
    }
    assert_eq!(files(), before);
}

#[test]
fn a_server_that_hangs_up_is_an_outage_whose_error_has_no_token() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    let mail = format!("{{name: post, type: imap, base_url: 'imap://{address}', user: mara, password_env: TOKEN}}");
    let studio = studio_with(&[source("phone", "telegram", &format!("http://{address}")), mail]);
    let warned = studio.update("11 10:00", 3);
    assert_has(line_with(&warned, "phone"), &["did not answer"]);
    assert_has(line_with(&warned, "post"), &["no mail server"]);
}

#[test]
fn a_pass_under_a_clock_that_is_ahead_makes_nothing_missed_and_skips_no_message() {
    let (slack, studio) = start();
    slack.state().say("C1", "11 09:00", "#deadline the poster by 13 May");
    studio.update("11 10:00", 0);
    studio.update("2026-07-20T10:00:00+02:00", 0);

    slack.state().token = "another";
    studio.update("15 10:00", 3);
    assert_ne!(state(&studio), "missed");
    slack.state().token = TOKEN;
    slack.state().say("C1", "12 09:00", "good morning");
    studio.update("15 11:00", 0);
    assert_eq!(studio.each_message("text").last().unwrap(), "good morning");
    assert_eq!(state(&studio), "missed");
}

#[test]
fn a_clock_that_was_ahead_makes_no_later_pass_skip_a_message() {
    let (slack, studio) = start();
    for now in ["11 10:00", "2026-12-01T10:00:00+01:00", "11 11:00"] {
        studio.update(now, 0);
    }
    slack.state().say("C1", "11 12:00", "#request the plates, please");
    studio.update("2026-08-03T10:00:00+02:00", 0);
    assert_eq!(studio.each_message("text").len(), 1);
}
