use crate::{
    digests::WEEK,
    support::{Log, Studio, assert_has, assert_lacks, hook::Hook},
};

/// Thursday 09:00, with a drop folder for a live source. `loud` wants alerts, and `calm` does not.
fn watching(hook: &Hook, more: &str) -> Studio {
    let settings = format!("sources: [{{name: drop, type: folder, path: inbox}}]\n{more}");
    let studio = hook.studio(&settings, &[("loud", "alerts: true"), ("calm", "")]);
    studio.at("14 08:55").import(&Log::parse(WEEK));
    studio.at("14 09:00").ok(&["run", "due"]);
    studio
}

fn say(studio: &Studio, lines: &str) {
    let draft = studio.export("draft", Log::parse(lines).jsonl());
    std::fs::rename(draft, studio.vault.join(format!("inbox/{}.jsonl", lines.split(' ').next().unwrap()))).unwrap();
}

const RIG: &str = "20 | 14 09:02 | team | tom | - | blocker item=sc050 | The rig is broken";

#[test]
fn a_new_blocker_alerts_at_the_next_poll_and_once() {
    let hook = Hook::start();
    let studio = watching(&hook, "");
    say(&studio, RIG);
    studio.at("14 09:04").ok(&["run", "due"]);
    assert!(hook.double.asked().is_empty());
    studio.at("14 09:05").ok(&["run", "due"]);
    assert_has(&hook.only_post("loud"), &["Alert", "Scene 050", "rig is broken", "jsonl:team/20"]);
    assert_lacks(&hook.only_post("loud"), &["render farm", "Scene 040"]);

    say(&studio, "21 | 14 09:07 | team | tom | - | blocker item=sc050 repeats=team/20 | Still broken");
    studio.at("14 09:10").ok(&["run", "due"]);
    let head = studio.head();
    studio.at("14 09:15").ok(&["run", "due"]);
    assert_eq!((hook.double.asked().len(), studio.head()), (1, head));
}

#[test]
fn a_deadline_alerts_once_its_chat_is_read_past_the_evening() {
    let hook = Hook::start();
    let studio = watching(&hook, "");
    say(&studio, "20 | 14 09:01 | client | mara | - | deadline item=boat due=14 | The boat goes out today");
    studio.at("14 18:30").ok(&["run", "due"]);
    assert!(hook.double.asked().is_empty(), "nothing is known of the chat after 09:01");
    say(&studio, "21 | 14 18:32 | client | jon | - | - | good night");
    studio.at("14 18:35").ok(&["run", "due"]);
    studio.at("15 07:00").ok(&["run", "due"]);
    assert_has(&hook.only_post("loud"), &["Missed", "Boat"]);
}

#[test]
fn what_is_imported_or_old_never_alerts() {
    let hook = Hook::start();
    let studio = watching(&hook, "");
    studio.at("14 09:03").import(&Log::parse(RIG));
    say(&studio, "22 | 14 08:40 | floor | mara | - | blocker | From before the first poll");
    studio.at("14 09:05").ok(&["run", "due"]);
    say(&studio, "23 | 14 10:00 | sound | vera | - | blocker | Found days later");
    studio.at("18 10:00").ok(&["run", "due"]);
    assert!(hook.double.asked().is_empty(), "{:?}", hook.posts("loud"));
    assert_eq!(studio.list(&["entries", "--kind", "blocker"]).len(), 4);
}

#[test]
fn an_alert_is_dropped_if_a_digest_tells_it_or_it_ends_before_it_can_go() {
    let hook = Hook::start();
    let studio = watching(&hook, "");
    hook.answer_with(503);
    say(&studio, RIG);
    assert_eq!(studio.at("14 09:05").run(&["run", "due"]).status, 3);
    hook.answer_with(200);
    say(&studio, "21 | 14 09:07 | team | tom | - | unblocked closes=team/20 | Mended");
    studio.at("14 09:10").ok(&["run", "due"]);
    assert!(hook.posts("loud").is_empty());

    say(&studio, "22 | 15 07:00 | sound | vera | - | blocker | The choir is ill");
    studio.write("schedules/a.yaml", r#"jobs: [{name: morning, cron: "30 8 * * *", run: morning, send: all}]"#);
    studio.at("15 08:30").ok(&["run", "due"]);
    studio.at("15 08:35").ok(&["run", "due"]);
    assert_has(&hook.only_post("loud"), &["Act first", "choir is ill"]);
}

#[test]
fn a_day_off_is_polled_and_has_no_alert() {
    let hook = Hook::start();
    let studio = watching(&hook, "holidays: 2026-05-14");
    say(&studio, RIG);
    studio.at("14 09:05").ok(&["run", "due"]);
    assert_eq!((&studio.entry("20")["text"], hook.double.asked().len()), (&"The rig is broken".into(), 0));
}

#[test]
fn a_clone_reads_no_source() {
    let hook = Hook::start();
    let clone = watching(&hook, "").cloned();
    clone.write("inbox/new.jsonl", Log::parse(RIG).jsonl());
    assert_has(&clone.at("14 09:05").run(&["run", "update"]).err, &["no source was read", "take-over"]);
    assert_eq!(clone.list(&["entries", "--kind", "blocker"]).len(), 1);
}

#[cfg(unix)]
#[test]
fn the_daemon_polls_between_passes() {
    let hook = Hook::start();
    let studio = watching(&hook, "poll_seconds: 1");
    let mut daemon = crate::daemon::Daemon::start(studio.at("14 09:03"));
    daemon.until("Loaded");
    say(&studio, RIG);
    daemon.until("Sent the alert to loud");
    daemon.stop();
    assert_has(&hook.only_post("loud"), &["rig is broken"]);
}
