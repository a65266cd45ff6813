//! When the model is asked, and when it is not.

use std::{process::Stdio, sync::mpsc};

use super::*;
use crate::support::{assert_has, assert_lacks, keys, line_with};

#[test]
fn nothing_is_asked_twice() {
    let service = Double::start(good_completion);
    let studio = studio("openai", &service, "");
    for messages in [1, 3, 3, 5, 6, 6] {
        studio.import(&week(messages));
    }
    assert_week_is_read(&studio);
    studio.ok(&["run", "update"]);
    studio.ok(&["rebuild", "--reread"]);
    let head = studio.head();
    for words in [&["run", "update"][..], &["rebuild", "--reread"], &["rebuild"]] {
        studio.ok(words);
    }
    assert_eq!((texts_asked(&service, 0).len(), readings(&service).len(), studio.head()), (6, 5, head));
    assert_week_is_read(&studio);
}

#[test]
fn an_interrupted_import_goes_on_from_where_it_was() {
    let ((reached, is_reached), (killed, is_killed)) = (mpsc::channel(), mpsc::channel());
    let mut days = 0;
    let service = Double::start(move |asked| {
        days += 1;
        if days == 2 {
            reached.send(()).unwrap();
            is_killed.recv().unwrap()
        }
        good_completion(asked)
    });
    let studio = studio("openai", &service, "");
    let mut import = studio.command(&["import", &studio.export("log.jsonl", week(6).jsonl())]);
    let mut import = import.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    is_reached.recv().unwrap();
    import.kill().unwrap();
    import.wait().unwrap();
    killed.send(()).unwrap();

    assert_eq!(studio.import(&week(6))["new"], 0);
    assert_eq!(texts_asked(&service, 2), ["Any news on those plates?", "Here they are."]);
    assert_week_is_read(&studio);
}

#[test]
fn a_changed_text_model_or_item_list_is_asked_about_again() {
    let service = Double::start(good_completion);
    let studio = studio("openai", &service, "");
    let mut log = week(6);
    studio.import(&log);
    log.0[2]["text"] = "lunch at two?".into();
    studio.import(&log);
    assert_eq!(texts_asked(&service, 2), ["lunch at two?"]);
    for (old, new, asked) in
        [("model: big", "model: bigger", 6), ("[sc40]", "[sc40, dock]", 6), ("owner: mara", "owner: tom", 0)]
    {
        let before = readings(&service).len();
        studio.edit("daybook.yaml", old, new);
        studio.ok(&["rebuild", "--reread"]);
        assert_eq!(texts_asked(&service, before).len(), asked, "{new}");
    }
    assert_week_is_read(&studio);
}

#[test]
fn a_late_message_can_close_a_thread_that_was_read_before_it() {
    let service = Double::start(good_completion);
    let studio = studio("openai", &service, "");
    studio.import(&week(6).only(|said| said["chat"] == "team"));
    studio.import(&week(6));
    assert_eq!(texts_asked(&service, 1).len(), 4);
    assert_week_is_read(&studio);
}

#[test]
fn a_rereading_asks_again_where_a_thread_came_late() {
    let service = Double::start(good_completion);
    let studio = studio("openai", &service, "");
    studio.import(&week(4).only(|said| said["chat"] != "team"));
    studio.import(&week(4));
    assert_eq!(keys(&studio.list(&["open", "--as-of", "2026-05-04"])).len(), 2);
    studio.ok(&["rebuild", "--reread"]);
    studio.ok(&["rebuild", "--reread"]);
    assert_eq!(texts_asked(&service, 2), ["Horn recorded."]);
    assert_eq!(keys(&studio.list(&["open", "--as-of", "2026-05-04"])), ["1"]);
}

#[test]
fn a_days_summary_still_covers_the_morning_after_a_later_pass() {
    let service = Double::start(good_completion);
    let studio = studio("openai", &service, "");
    studio.import(&week(2));
    let clone = studio.cloned();
    studio.import(&week(3));
    studio.ok(&["rebuild", "--reread"]);
    assert_has(line_with(&studio.section(4, 2), "lunch"), &["In short: The boat is stuck", "+ lunch at one?"]);

    // With neither archive nor cache, the morning's entries stand in.
    clone.set_env("MODEL_KEY", KEY);
    clone.ok(&["accept"]);
    clone.import(&week(3).only(|said| said["id"] == "3"));
    assert_has(line_with(&clone.section(4, 2), "lunch"), &["In short: tom, blocker: tom wrote at 09:10 + lunch"]);
}

#[test]
fn the_cap_holds_between_passes_and_through_a_forgetting() {
    let service = Double::start(good_completion);
    let studio = studio("openai", &service, ", daily_tokens: 4500");
    studio.import(&week(4));
    assert!(readings(&service)[0].json()["max_tokens"].as_u64() < Some(2000));
    studio.ok(&["forget", "team/3"]);
    assert_eq!(studio.files_with("lunch"), [""; 0]);
    studio.import(&week(6));
    assert_eq!(readings(&service).len(), 1);
    assert_has(
        &studio.section(5, 2),
        &["took over, because the language model's daily cap of 4500 tokens was reached"],
    );

    for day in ["30 09:00", "31 09:00"] {
        studio.at(day).ok(&["rebuild", "--reread"]);
    }
    assert_eq!(readings(&service).len(), 3);
    assert_week_is_read(&studio);
}

#[test]
fn a_damaged_count_is_not_taken_for_none() {
    let service = Double::start(good_completion);
    let studio = studio("openai", &service, "");
    studio.write(".daybook/tokens.json", "{\"2026-05-29\": 99");
    studio.import(&week(1));
    assert_eq!(readings(&service).len(), 0);
    assert_has(&studio.section(4, 2), &["delete .daybook/tokens.json"]);
}

#[test]
fn labelled_messages_and_ignored_chats_are_not_put_to_the_model() {
    let service = Double::start(good_completion);
    let studio = studio("openai", &service, "");
    studio.edit("daybook.yaml", "{id: sound,", "{id: sound, ignore: true,");
    let mut log = week(4);
    log.0[0] = Log::parse(WEEK).0[0].clone();
    studio.import(&log);
    assert_eq!(texts_asked(&service, 0).len(), 2);
    assert_lacks(&readings(&service)[0].body, &["Horn recorded"]);

    studio.edit("daybook.yaml", "{id: team,", "{id: team, ignore: true,");
    studio.import(&week(5).only(|said| said["id"] == "5"));
    assert_lacks(&readings(&service)[1].body, &["The boat is stuck"]);
}

#[test]
fn a_busy_day_with_many_threads_fits_a_small_context() {
    let service = Double::start(|asked| {
        let input = input(asked);
        let entry = |message: &Value| match message["text"].as_str().unwrap().starts_with("Zeppelin done") {
            true => json!({"id": message["id"], "kinds": ["delivery"], "closes": [label(&input, "Need the zeppelin")]}),
            false => json!({"id": message["id"], "kinds": ["request"]}),
        };
        completion(
            &json!({"entries": list(&input, "messages").iter().map(entry).collect::<Value>()}).to_string(),
            "stop",
        )
    });
    let studio = studio("openai", &service, ", context_tokens: 4096");
    let filler =
        (1..60).map(|n| format!("{n} | 4 10:{n:02} | team | tom | - | ? | Need prop {n}. {}\n", "é ".repeat(n * n)));
    let lines = format!(
        "0 | 4 09:00 | team | tom | - | ? | Need the zeppelin\n{}60 | 5 09:00 | team | mara | - | ? | Zeppelin done",
        filler.collect::<String>()
    );
    studio.import(&Log::parse(&lines));
    assert_eq!((texts_asked(&service, 0).len(), &studio.entry("60")["closes"]), (61, &json!(["jsonl:team/0"])));
    for body in readings(&service).iter().map(Asked::json) {
        let bytes: usize =
            list(&body, "messages").iter().map(|message| message["content"].as_str().unwrap().len()).sum();
        assert!(bytes as u64 / 3 + body["max_tokens"].as_u64().unwrap() <= 4096, "{bytes} bytes");
    }
}
