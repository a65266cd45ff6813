//! A model that fails, and the built-in reader that takes over.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
    mpsc,
};

use super::*;
use crate::support::{assert_has, assert_lacks, line_with};

/// A service that refuses the key while the switch is on, and repeats it as it does so.
fn locked_out() -> (Double, Arc<AtomicBool>) {
    let is_locked = Arc::new(AtomicBool::new(true));
    let switch = is_locked.clone();
    let answer = move |asked: &Asked| match is_locked.load(Ordering::SeqCst) {
        true => error(401, "invalid_api_key", &format!("Incorrect API key provided: {}***", &KEY[..8])),
        false => good_completion(asked),
    };
    (Double::start(answer), switch)
}

/// Imports the week, which must go as it does with the built-in reader. Returns a day's note and the warning.
#[track_caller]
fn falls_back(studio: &Studio) -> (String, String) {
    let ran = studio.run(&["import", &studio.export("log.jsonl", week(6).jsonl())]);
    assert_eq!(ran.status, 0, "{}", ran.err);
    let builtin = Studio::new();
    builtin.import(&week(6));
    assert_eq!(studio.list(&["entries"]), builtin.list(&["entries"]));
    assert_eq!(studio.files_with(&KEY[..8]), [""; 0]);
    assert_lacks(&ran.err, &[&KEY[..8]]);
    let note = line_with(&studio.section(5, 2), "**Note:** the built-in reader took over, because").to_owned();
    (note, line_with(&ran.err, "took over").to_owned())
}

#[test]
fn a_refused_key_is_tried_once_and_a_rereading_tries_again() {
    let (service, is_locked) = locked_out();
    let studio = studio("openai", &service, "");
    assert_has(&falls_back(&studio).0, &["HTTP 401", "refused the key", "daybook rebuild --reread"]);
    studio.ok(&["run", "update"]);
    let head = studio.head();
    for _ in 0..3 {
        studio.ok(&["run", "update"]);
    }
    assert_eq!((readings(&service).len(), studio.head()), (1, head));

    is_locked.store(false, Ordering::SeqCst);
    studio.ok(&["rebuild", "--reread"]);
    assert_week_is_read(&studio);
}

#[test]
fn a_later_pass_keeps_the_note_about_the_morning() {
    let (service, is_locked) = locked_out();
    let studio = studio("openai", &service, "");
    studio.import(&week(2));
    let clone = studio.cloned();
    clone.ok(&["accept"]);
    clone.set_env("MODEL_KEY", KEY);
    is_locked.store(false, Ordering::SeqCst);
    for studio in [studio, clone] {
        studio.import(&week(4).only(|said| said["id"] == "3" || said["id"] == "4"));
        let happened = studio.section(4, 2);
        let chat = |name: &str| happened.split("### ").find(|part| part.starts_with(name)).unwrap();
        assert_has(chat("team"), &["took over", "lunch at one?"]);
        assert_lacks(chat("sound"), &["took over"]);
    }
}

#[test]
fn answers_from_before_a_failure_are_kept() {
    let (service, is_locked) = locked_out();
    let studio = studio("openai", &service, "");
    is_locked.store(false, Ordering::SeqCst);
    studio.import(&week(6).only(|said| said["id"] != "3"));
    is_locked.store(true, Ordering::SeqCst);
    studio.import(&week(6));
    studio.ok(&["rebuild", "--reread"]);
    assert_eq!([&studio.entry("4")["by"], &studio.entry("6")["by"]], ["llm", "llm"]);
    assert_eq!(studio.files_with("took over"), ["memory/2026-05-04.md"]);
}

#[test]
fn each_failure_of_a_service_is_named() {
    let openai =
        |message: Value| Answer::json(200, json!({"choices": [{"message": message, "finish_reason": "stop"}]}));
    let anthropic = |stop: &str| Answer::json(200, json!({"content": [], "stop_reason": stop}));
    let later = |answer: Answer| Answer { headers: vec![("retry-after", "3600".into())], ..answer };
    let overloaded = json!({"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}});
    let page = Answer { status: 200, headers: vec![], body: "<html>Sign in</html>".into() };
    for (protocol, answer, requests, why) in [
        ("openai", error(404, "model_not_found", "No such model"), 1, "check reader.model"),
        ("openai", later(error(429, "rate_limit_exceeded", "Slow down")), 1, "rate limit"),
        ("openai", error(500, "server_error", KEY), 3, "is down"),
        ("openai", error(400, "context_length_exceeded", "Too long"), 5, "too long"),
        ("openai", completion("{\"entries\": [{\"id\"", "length"), 3, "cut off"),
        ("openai", completion("{\"entries\": []}", "content_filter"), 1, "declined"),
        ("openai", completion("I would rather write a poem.", "stop"), 1, "not the JSON"),
        ("openai", openai(json!({"content": null, "refusal": "No."})), 1, "declined"),
        ("openai", page, 1, "does not follow its protocol"),
        ("anthropic", Answer::json(529, overloaded), 3, "overloaded"),
        ("anthropic", anthropic("refusal"), 1, "declined"),
        ("anthropic", anthropic("max_tokens"), 3, "cut off"),
    ] {
        let Answer { status, headers, body } = answer;
        let service = Double::start(move |_| Answer { status, headers: headers.clone(), body: body.clone() });
        assert_has(&falls_back(&studio(protocol, &service, "")).0, &[why]);
        assert_eq!(readings(&service).len(), requests, "{why}");
    }
}

#[test]
fn the_services_own_words_go_to_the_terminal_alone() {
    let service = Double::start(|_| error(400, "bad", "Unknown parameter near 'lunch at one'"));
    let studio = studio("openai", &service, "");
    let (note, warning) = falls_back(&studio);
    assert_has(&warning, &["Unknown parameter"]);
    assert_lacks(&note, &["Unknown parameter"]);
    assert_has(&studio.read(".daybook/tokens.json"), &[": 0"]);
}

#[test]
fn a_passing_trouble_or_too_large_a_question_is_got_over() {
    let mut requests = 0;
    let service = Double::start(move |asked| {
        requests += 1;
        let overflow = json!({"error": {"code": 400, "type": "exceed_context_size_error", "n_ctx": 4096}});
        match () {
            _ if requests == 1 => Answer { headers: vec![("retry-after", "0".into())], ..error(429, "busy", "Busy") },
            _ if asked.json()["max_tokens"].as_u64() > Some(1024) => Answer::json(400, overflow),
            _ if list(&input(asked), "messages").len() > 2 => completion("{\"entries\": [", "length"),
            _ => good_completion(asked),
        }
    });
    let studio = studio("openai", &service, "");
    studio.import(&week(6));
    assert_week_is_read(&studio);
}

#[test]
fn a_missing_key_asks_nothing() {
    let service = Double::start(good_completion);
    let studio = studio("openai", &service, "");
    studio.set_env("MODEL_KEY", "");
    assert_has(&falls_back(&studio).0, &["key is missing from the variable MODEL_KEY"]);
    assert_eq!(readings(&service).len(), 0);
}

#[test]
fn a_service_that_never_answers_is_given_up_on() {
    let (release, held) = mpsc::channel::<()>();
    let service = Double::start(move |asked| {
        _ = held.recv();
        good_completion(asked)
    });
    // Dropped before the service is, also if an assertion fails.
    let _release = release;
    assert_has(&falls_back(&studio("openai", &service, ", timeout_seconds: 1")).0, &["timeout_seconds"]);
}

#[cfg(unix)]
#[test]
fn each_failure_of_a_command_is_named() {
    for (run, why, detail) in [
        ("[./no-such-program]", "cannot be started", "no-such-program"),
        ("[sh, -c, 'echo out of memory >&2; exit 3']", "failed (exit status: 3)", "out of memory"),
        ("[sleep, '600'], timeout_seconds: 1", "did not finish in 1 second", ""),
        ("[cat]", "not the JSON", ""),
        ("['yes']", "printed more than", ""),
    ] {
        let (note, warning) = falls_back(&Studio::with_settings(&settings(&format!("type: command, run: {run}"))));
        assert_has(&note, &[why]);
        assert_has(&warning, &[why, detail]);
    }
}

#[test]
fn a_chat_that_the_built_in_reader_cannot_read_is_not_taken_for_silent() {
    let (service, _) = locked_out();
    let studio = studio("openai", &service, "");
    let log = "1 | 4 09:00 | sound | vera | - | ? | Könnt ihr mir bitte bis Donnerstag die fertigen Bilder schicken, damit ich anfangen kann?";
    studio.at("4 19:00").import(&Log::parse(log));
    assert_has(&studio.section(4, 2), &["not read, because the built-in reader knows only English", "HTTP 401"]);
    assert_has(&studio.read("memory/2026-05-04.md"), &["Not read since"]);
}
