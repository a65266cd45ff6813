use serde_json::json;

use crate::support::{Log, Studio, assert_has, assert_lacks, hook::Hook, line_with};

/// Monday 11 to Thursday 14 May, with a missed date, a blocker, a long wait and a date ahead.
pub const WEEK: &str = "
    1 | 4 09:00  | client | mara | - | deadline item=sc040 due=13 | Scene 040 is due on the 13th
    2 | 5 09:00  | client | mara | - | request to=jon             | Could you send the legal lines?
    3 | 11 10:00 | client | mara | - | deadline item=sc050 due=21 | Scene 050 follows on the 21st
    4 | 13 11:00 | team   | tom  | - | blocker item=boat          | The render farm is down
    5 | 13 12:00 | sound  | vera | - | decision                   | We record the choir in Utrecht
    6 | 14 08:30 | team   | tom  | - | -                          | morning";

fn thursday(hook: &Hook, outputs: &[(&str, &str)]) -> Studio {
    let studio = hook.studio("", outputs);
    studio.at("14 08:30").import(&Log::parse(WEEK));
    studio
}

#[test]
fn a_digest_has_the_worst_first_and_a_source_on_each_line() {
    let hook = Hook::start();
    let studio = hook.studio("", &[("us", "")]);
    let mut log = Log::parse(WEEK);
    log.0[3]["url"] = json!("https://chat.example/team/4");
    studio.at("14 08:30").import(&log);
    assert_has(&studio.ok(&["run", "morning", "--send", "us"]), &["Sent the digest to us."]);

    let digest = hook.only_post("us");
    assert!(digest.starts_with("Northlight · Thu 14 May · chats read to 08:30 · internal\n"), "{digest}");
    let places =
        ["Scene 040", "render farm", "legal lines", "choir", "Scene 050"].map(|part| digest.find(part).expect(part));
    assert!(places.is_sorted(), "{digest}");
    assert!(line_with(&digest, "render farm").ends_with("https://chat.example/team/4"));
    assert!(line_with(&digest, "legal lines").ends_with("jsonl:client/2"));
    assert!(
        digest
            .lines()
            .filter(|line| line.starts_with('•'))
            .all(|line| line.contains("jsonl:") || line.contains("https://"))
    );
}

#[test]
fn a_busy_studio_still_fits_a_screen_and_says_what_is_left_out() {
    let hook = Hook::start();
    let studio = hook.studio("", &[("us", "")]);
    let asked = (10..70).map(|n| {
        format!("{n} | 5 10:{:02} | client | mara | - | request to=jon | {}\n", n - 10, format!("thing{n} ").repeat(30))
    });
    studio.at("14 08:30").import(&Log::parse(&format!("{}{WEEK}", asked.collect::<String>())));
    studio.ok(&["send"]);
    let digest = hook.only_post("us");
    assert!(digest.chars().count() < 2400, "{digest}");
    assert_has(&digest, &["Scene 040", "render farm", " of 61)", "Scene 050"]);
}

#[test]
fn nothing_goes_twice_and_the_next_digest_says_what_is_new() {
    let hook = Hook::start();
    let studio = thursday(&hook, &[("us", "")]);
    studio.ok(&["run", "morning", "--send", "us"]);
    let head = studio.head();
    assert_has(&studio.at("14 08:45").ok(&["run", "morning", "--send", "us"]), &["nothing is new"]);
    assert_eq!(studio.json(&["send"])[0]["state"], "unchanged");
    assert_eq!((hook.posts("us").len(), studio.head()), (1, head));

    // The second was said before the first digest, and read after it.
    studio.at("14 12:00").import(&Log::parse(
        "7 | 14 11:00 | team   | mara | - | blocker item=sc050 | The rig is broken
         8 | 14 08:00 | client | jon  | - | approval           | The music is lovely",
    ));
    studio.ok(&["send"]);
    let second = &hook.posts("us")[1];
    assert_has(line_with(second, "rig is broken"), &["New"]);
    assert_lacks(line_with(second, "render farm"), &["New"]);
    assert_has(second, &["music is lovely"]);
    assert_lacks(second, &["choir"]);

    studio.ok(&["send", "--again"]);
    studio.at("15 08:30").ok(&["run", "morning", "--send", "all"]);
    assert_eq!(hook.posts("us").len(), 4);
}

#[test]
fn a_dry_run_shows_exactly_what_then_goes_and_changes_nothing() {
    let hook = Hook::start();
    let studio = thursday(&hook, &[("us", "")]);
    let files = studio.files();
    let (shown, payloads) = (studio.ok(&["send", "--dry-run"]), studio.json(&["send", "--dry-run"]));
    assert!(hook.double.asked().is_empty() && studio.files() == files);
    studio.ok(&["send"]);
    assert_eq!(payloads[0]["messages"], json!([hook.double.asked()[0].json()]));
    assert_has(&shown, &[&hook.only_post("us")]);
}

#[test]
fn with_no_output_a_dry_run_is_a_preview_and_a_send_is_an_error() {
    let studio = Studio::new();
    studio.at("14 08:30").import(&Log::parse(WEEK));
    assert_has(&studio.ok(&["send", "--dry-run"]), &["render farm"]);
    assert_has(&studio.fails(&["send"]), &["under `outputs`"]);
    let head = studio.head();
    assert_has(&studio.at("15 08:30").fails(&["run", "morning", "--send", "us"]), &["no output `us`"]);
    assert_eq!(studio.head(), head);
}

#[test]
fn an_output_takes_only_its_projects_or_its_persons_items() {
    let hook = Hook::start();
    let studio =
        hook.studio("", &[("kelp", "projects: [kelp]"), ("harbor", "projects: harbor"), ("tom", "person: tom")]);
    studio.edit("daybook.yaml", "chats:\n", "  - {id: kelp, name: Kelp}\nchats:\n  - {id: weeds, project: kelp}\n");
    let weeds = "9 | 13 09:00 | weeds | mara | - | blocker | The tank is leaking";
    studio.at("14 08:30").import(&Log::parse(&format!("{weeds}{WEEK}")));
    studio.ok(&["send"]);
    studio.ok(&["send", "--week"]);
    for post in hook.posts("kelp") {
        assert_has(&post, &["tank is leaking"]);
        assert_lacks(&post, &["Harbor", "Scene 0", "render farm", "choir"]);
    }
    hook.posts("harbor").iter().for_each(|post| assert_lacks(post, &["Kelp", "tank"]));
    assert_eq!((hook.posts("kelp").len(), hook.posts("harbor").len()), (2, 2));
    assert_has(&hook.only_post("tom"), &["for Tom Novak", "render farm"]);
    assert_lacks(&hook.only_post("tom"), &["legal lines", "tank", "choir"]);
}

#[test]
fn when_passes_and_chats_have_stopped_the_digest_says_so_first() {
    let hook = Hook::start();
    let studio = thursday(&hook, &[("us", "")]);
    studio.at("20 09:00").ok(&["send"]);
    let digest = hook.only_post("us");
    let top: Vec<&str> = digest.lines().skip(1).take(2).collect();
    assert!(top[0].starts_with("Passes have stopped") && top[1].starts_with("Not read since"), "{digest}");
}

#[test]
fn a_failed_send_waits_and_goes_once_as_the_current_digest() {
    let hook = Hook::start();
    let studio = thursday(&hook, &[("us", "")]);
    hook.answer_with(503);
    let ran = studio.run(&["run", "morning", "--send", "us"]);
    assert_eq!(ran.status, 3);
    assert_has(&ran.err, &["waits in the outbox", "503"]);
    assert_lacks(&ran.err, &["s3cret"]);
    assert_has(&studio.at("15 08:30").fails(&["send"]), &["503"]);
    assert_eq!(studio.files_with("s3cret"), [""; 0]);

    hook.answer_with(200);
    studio.at("18 07:00").ok(&["run", "due"]);
    studio.ok(&["run", "due"]);
    assert_has(&hook.only_post("us"), &["Mon 18 May"]);
}

#[test]
fn a_service_that_refuses_is_left_alone_for_an_hour_unless_a_person_asks() {
    let hook = Hook::start();
    let studio = thursday(&hook, &[("us", "")]);
    hook.answer_with(404);
    assert_has(&studio.fails(&["send"]), &["404", "check the URL"]);
    let tries = |now: &str, words: &[&str]| {
        assert_ne!(studio.at(now).run(words).status, 0);
        hook.double.asked().len()
    };
    let due = ["run", "due"];
    assert_eq!(
        [tries("14 09:00", &due), tries("14 09:30", &due), tries("14 09:35", &due), tries("14 09:40", &["send"])],
        [1, 2, 2, 3]
    );
}

#[test]
fn what_is_forgotten_while_a_digest_waits_is_neither_kept_nor_sent() {
    let hook = Hook::start();
    let studio = thursday(&hook, &[("us", "")]);
    hook.answer_with(500);
    studio.fails(&["send"]);
    studio.ok(&["forget", "team/4"]);
    assert_eq!(studio.files_with("render farm"), [""; 0]);
    hook.answer_with(200);
    studio.ok(&["run", "due"]);
    assert_lacks(&hook.only_post("us"), &["render farm"]);
}

#[test]
fn a_digest_that_is_posted_into_a_chat_makes_no_entry() {
    let hook = Hook::start();
    let studio = hook.studio("", &[("us", "")]);
    studio
        .at("14 08:30")
        .import(&Log::parse("1 | 14 08:00 | team | tom | - | blocker | #blocker no plates (#deadline friday) *#done*"));
    studio.ok(&["send"]);
    let digest = hook.only_post("us");
    assert_has(&digest, &["no plates"]);
    assert_lacks(&digest, &["#blocker", "#deadline", "#done"]);
    // Also where a platform drops what cannot be seen, and shows the bot as a person.
    let back = json!({"id": "2", "chat": "team", "author": "daybook", "at": "2026-05-14T08:30:00+02:00", "text": digest.replace('\u{200b}', "")});
    assert_eq!(studio.import(&Log(vec![back]))["entries"], 0);
}

#[test]
fn a_vaults_own_template_shapes_the_digest() {
    let hook = Hook::start();
    let studio = thursday(&hook, &[("us", "")]);
    studio.write(
        "templates/digest.md",
        "Good morning!\n\n{% for section in sections %}1. {{ section.heading }}\n{% endfor %}",
    );
    studio.ok(&["send"]);
    assert!(hook.only_post("us").starts_with("Good morning!\n1. Act first\n2. Waiting\n"), "{:?}", hook.posts("us"));
}

#[test]
fn a_clone_sends_only_once_told_to_and_then_resends_nothing() {
    let hook = Hook::start();
    let first = thursday(&hook, &[("us", "")]);
    first.write("schedules/default.yaml", r#"jobs: [{name: morning, cron: "30 8 * * *", run: morning, send: us}]"#);
    first.ok(&["run", "due"]);
    let clone = first.at("14 10:00").cloned();
    hook.connect(&clone, "us");
    for words in [&["send"][..], &["run", "due"], &["daemon"]] {
        assert_has(&clone.fails(words), &["another copy", "daybook schedule take-over"]);
    }
    assert_eq!(clone.json(&["schedule", "take-over"])["changed"], true);
    assert_has(&clone.fails(&["send"]), &["daybook accept"]);
    clone.ok(&["accept"]);
    assert_eq!(clone.json(&["schedule", "take-over"])["changed"], false);
    clone.ok(&["run", "due"]);
    clone.ok(&["send"]);
    assert_eq!(hook.posts("us").len(), 1);

    clone.at("15 08:30").ok(&["run", "due"]);
    first.git(&["pull", "-q", clone.vault.to_str().unwrap()]);
    assert_has(&first.at("15 08:30").fails(&["run", "due"]), &["another copy"]);
    assert_eq!(hook.posts("us").len(), 2);
}

#[test]
fn the_copy_that_was_taken_over_from_learns_it_from_the_remote_before_it_sends() {
    let hook = Hook::start();
    let first = hook.studio("remote: origin", &[("us", "")]);
    let remote = first.folder.path().join("remote.git").display().to_string();
    first.git(&["init", "-q", "--bare", "-b", "main", &remote]);
    first.git(&["init", "-q", "-b", "main"]);
    first.git(&["remote", "add", "origin", &remote]);
    first.write("schedules/default.yaml", r#"jobs: [{name: morning, cron: "30 8 * * *", run: morning, send: us}]"#);
    first.at("14 08:30").ok(&["run", "due"]);
    let clone = first.cloned();
    clone.git(&["remote", "set-url", "origin", &remote]);
    clone.ok(&["schedule", "take-over"]);
    assert_has(&first.at("15 08:30").fails(&["run", "due"]), &["another copy"]);
    assert_eq!(hook.posts("us").len(), 1);
}

#[test]
fn a_question_is_sent_once_and_stays_in_the_journal() {
    let hook = Hook::start();
    let studio = thursday(&hook, &[("us", "")]);
    studio.import(&Log::parse("8 | 14 08:10 | client | jon | - | - | They should be with you"));
    let guess =
        "- 08:10 **commitment** Jon Reyes: “They should be with you” · closes jsonl:client/2 · unsure · jsonl:client/8";
    studio.edit("memory/2026-05-14.md", "## 3. ", &format!("{guess}\n\n## 3. "));
    for now in ["14 08:30", "15 08:30", "18 08:30"] {
        studio.at(now).ok(&["run", "morning", "--send", "us"]);
    }
    let asked: Vec<bool> = hook.posts("us").iter().map(|digest| digest.contains("Question")).collect();
    assert_eq!(asked, [true, false, false]);
    assert_has(&studio.section(18, 4), &["**Question**"]);
}

#[test]
fn a_dry_run_is_refused_where_a_send_is() {
    let hook = Hook::start();
    let studio = thursday(&hook, &[("us", "")]);
    studio.ok(&["send"]);
    let clone = studio.cloned();
    std::fs::remove_dir_all(studio.vault.join(".daybook")).unwrap();
    for copy in [&studio, &clone] {
        let refusal = copy.fails(&["send", "--dry-run"]);
        assert_has(&refusal, &["daybook schedule take-over"]);
        assert_eq!(refusal, copy.fails(&["send"]));
    }
    studio.ok(&["schedule", "take-over"]);
    assert_eq!(studio.json(&["send", "--again", "--dry-run"])[0]["state"], "would_send");
}
