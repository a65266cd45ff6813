use serde_json::json;

use super::{settings_with, studio_with};
use crate::support::{
    Studio, assert_has, assert_lacks,
    double::{Answer, Double},
    line_with,
};

#[test]
fn a_mistake_in_a_source_names_its_line_and_never_a_secret() {
    let line = format!("daybook.yaml:{}:", settings_with(&[]).lines().count());
    for (source, mend) in [
        ("type: slak", "did you mean `slack`"),
        ("type: slack, base_url: 'http://127.0.0.1', token: s3cret", "did you mean `token_env`"),
        ("type: slack, base_url: 'http://127.0.0.1', token_env: xoxb-s3cret", "must name an environment variable"),
        ("type: slack, base_url: 'http://127.0.0.1'", "either `token_env` or `token_file`"),
        ("type: slack, base_url: 'http://127.0.0.1', token_env: T, path: inbox", "no use for `path`"),
        ("type: slack, base_url: 'http://127.0.0.1', token_env: T, since: 1/5/2026", "year first"),
        ("type: matrix, token_env: T", "needs `base_url`"),
        ("type: imap, base_url: 'http://127.0.0.1', user: a, password_env: P", "starts with imaps://"),
        ("type: imap, base_url: 'imaps://a:s3cret@127.0.0.1', user: a, password_env: P", "has a login"),
        ("type: folder, path: ./memory/in", "the vault's own files"),
        ("type: folder, path: .", "the vault's own files"),
        ("type: folder, path: a}, {name: work, type: folder, path: b", "a name of its own"),
    ] {
        let error = studio_with(&[format!("{{name: work, {source}}}")]).fails(&["run", "update"]);
        assert_has(&error, &[&line, mend]);
        assert_lacks(&error, &["s3cret"]);
    }
}

#[test]
fn a_token_file_is_read_however_it_was_saved() {
    let (_slack, studio) = super::slack::start();
    studio.edit("daybook.yaml", "token_env: TOKEN", "token_file: ../token");
    studio.export("token", format!("\u{feff}{}\r\n", super::TOKEN));
    studio.update("11 10:00", 0);
    studio.export("token", format!("Bearer {}", super::TOKEN));
    assert_has(&studio.update("11 11:00", 3), &["copy the token alone"]);
}

#[test]
fn doctor_names_faults_in_the_settings_and_in_git() {
    assert_has(&Studio::bare().run(&["doctor"]).out, &["no vault"]);
    let broken = Studio::with_settings("timezon: UTC\n").ends(1, &["doctor"]).out;
    assert_has(line_with(&broken, "fault"), &["daybook.yaml:1", "timezone"]);

    let studio = Studio::with_settings("studio: Northlight\n");
    studio.update("11 10:00", 0);
    assert_has(line_with(&studio.ends(0, &["doctor"]).out, "`timezone`"), &["warning"]);
    studio.write("daybook.yaml", "remote: origin\n");
    assert_has(line_with(&studio.ends(1, &["doctor"]).out, "fault"), &["git remote add origin"]);
    studio.set_env("PATH", "/nonexistent");
    assert_has(&studio.ends(1, &["doctor"]).out, &["install it"]);
}

#[test]
fn doctor_asks_a_language_model_one_small_question() {
    let answer = json!({"choices": [{"finish_reason": "stop", "message": {"content": "{\"entries\": []}"}}]});
    for (status, body, ends, finding) in [(200, answer, 0, "small answers"), (401, json!({}), 1, "stands in")] {
        let model = Double::start(move |_| Answer::json(status, body.clone()));
        let studio =
            Studio::with_settings(&format!("reader: {{type: openai, base_url: '{}', model: small}}", model.url));
        assert_has(line_with(&studio.ends(ends, &["doctor"]).out, "reader:"), &[finding]);
        assert_eq!(model.asked().len(), 1);
    }
}
