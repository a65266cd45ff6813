//! Each platform's contract, against doubles; and mail and Matrix against real servers where these are named.

use serde_json::{Value, json};

use crate::support::provided;
use crate::support::{
    Log, SETTINGS, Studio, assert_has, assert_lacks,
    double::{Answer, Asked, Double},
};

const TOKEN: &str = "123:s3cret";
const LINK: &str = "https://chat.example/p?a=1&b=(2)|3";
const HOSTILE: &str = "<!channel> @everyone @room <@U1> <b>&\\nBcc: x@y.example sh291_comp_v001";

/// A studio whose one output, `out`, has these keys, and whose one blocker says [`HOSTILE`].
fn studio(keys: &str, url: &str) -> Studio {
    let studio = Studio::with_settings(&format!(
        "{SETTINGS}outputs:\n  - {{name: out, {}}}\n",
        keys.replace("BASE", &format!("\"{url}\""))
    ));
    studio.set_env("TOKEN", TOKEN);
    studio.set_env("URL", &format!("{url}/hooks/s3cret"));
    let mut log = Log::parse("1 | 14 08:00 | team | tom | - | blocker | x");
    (log.0[0]["url"], log.0[0]["text"]) = (json!(LINK), json!(HOSTILE.replace("\\n", " ")));
    studio.at("14 08:30").import(&log);
    studio
}

fn sent(keys: &str, answer: impl FnMut(&Asked) -> Answer + Send + 'static) -> Asked {
    let double = Double::start(answer);
    studio(keys, &double.url).ok(&["send"]);
    let asked = double.asked().pop().unwrap();
    assert_lacks(&asked.body, &["<!channel", "@everyone", "@room", "<@U1"]);
    asked
}

fn ok(_: &Asked) -> Answer {
    Answer::json(200, json!({"ok": true}))
}

fn plain_room(asked: &Asked) -> Answer {
    if asked.method == "GET" { Answer::json(404, json!({"errcode": "M_NOT_FOUND"})) } else { ok(asked) }
}

const SLACK: &str = "type: slack, base_url: BASE, token_env: TOKEN, channel: C1";
const TELEGRAM: &str = "type: telegram, base_url: BASE, token_env: TOKEN, chat: -1001234, topic: 7";
const DISCORD: &str = "type: discord, url_env: URL";
const MATRIX: &str = "type: matrix, base_url: BASE, token_env: TOKEN, room: \"!a/b:localhost\"";

#[test]
fn slack_gets_mrkdwn_by_token_or_by_webhook() {
    let asked = sent(SLACK, ok);
    assert_eq!((&*asked.url, asked.header("authorization")), ("/chat.postMessage", Some("Bearer 123:s3cret")));
    assert_eq!((&asked.json()["channel"], &asked.json()["unfurl_links"]), (&json!("C1"), &json!(false)));
    let link = "<https://chat.example/p?a=1&amp;b=%282%29%7C3|14 May 08:00>";
    assert_has(asked.json()["text"].as_str().unwrap(), &["*Act first*", "&lt;!channel&gt;", "sh291_comp_v001", link]);

    let hooked = sent("type: slack, url_env: URL", |_| Answer { status: 200, headers: Vec::new(), body: "ok".into() });
    assert_eq!((&*hooked.url, &hooked.json()["text"]), ("/hooks/s3cret", &asked.json()["text"]));
}

#[test]
fn telegram_gets_html_in_its_topic() {
    let asked = sent(TELEGRAM, ok);
    let body = asked.json();
    assert_eq!(asked.url, "/bot123:s3cret/sendMessage");
    assert_eq!(
        [&body["chat_id"], &body["message_thread_id"], &body["parse_mode"]],
        [&json!("-1001234"), &json!(7), &json!("HTML")]
    );
    let link = "<a href=\"https://chat.example/p?a=1&amp;b=%282%29%7C3\">";
    assert_has(body["text"].as_str().unwrap(), &["<b>Act first</b>", "&lt;b&gt;&amp;", "x@y.example", link]);
}

#[test]
fn discord_gets_escaped_markdown_that_may_mention_nobody() {
    let asked = sent(DISCORD, ok);
    assert_eq!((&*asked.url, &asked.json()["allowed_mentions"]), ("/hooks/s3cret?wait=true", &json!({"parse": []})));
    assert!(asked.header("user-agent").unwrap().starts_with("DiscordBot ("));
    let link = "[14 May 08:00](<https://chat.example/p?a=1&b=%282%29%7C3>)";
    assert_has(asked.json()["content"].as_str().unwrap(), &["**Act first**", "sh291\\_comp\\_v001", link]);
}

#[test]
fn matrix_gets_both_spellings_and_daybooks_mark() {
    let asked = sent(MATRIX, plain_room);
    assert!(
        asked.url.starts_with("/_matrix/client/v3/rooms/%21a%2Fb%3Alocalhost/send/m.room.message/"),
        "{}",
        asked.url
    );
    assert_eq!((&asked.json()["m.mentions"], &asked.json()["daybook.digest"]), (&json!({}), &json!(true)));
    assert_has(asked.json()["formatted_body"].as_str().unwrap(), &["<b>Act first</b><br>", "&lt;b&gt;&amp;"]);
}

#[test]
fn a_send_with_an_unknown_outcome_repeats_under_the_same_key() {
    let mut is_first = true;
    let double = Double::start(move |_| Answer::json(if std::mem::take(&mut is_first) { 504 } else { 200 }, json!({})));
    let studio = studio("type: webhook, url_env: URL", &double.url);
    studio.fails(&["send"]);
    studio.at("14 08:35").ok(&["run", "due"]);
    studio.ok(&["send", "--again"]);
    let keys: Vec<String> =
        double.asked().iter().map(|asked| asked.header("idempotency-key").unwrap().to_owned()).collect();
    assert!(keys.len() == 3 && keys[0] == keys[1] && keys[1] != keys[2], "{keys:?}");
}

#[test]
fn each_refusal_names_its_mend_and_no_secret() {
    let cases = [
        (SLACK, 200, json!({"ok": false, "error": "not_in_channel"}), "/invite"),
        (SLACK, 200, json!({"ok": false, "error": "missing_scope"}), "chat:write"),
        (TELEGRAM, 401, json!({"ok": false, "description": format!("bad token {TOKEN}")}), "check the token"),
        (TELEGRAM, 400, json!({"ok": false, "parameters": {"migrate_to_chat_id": -1009}}), "`chat: -1009`"),
        (DISCORD, 404, json!({"message": "no route /hooks/s3cret"}), "make a new webhook"),
        (MATRIX, 200, json!({"algorithm": "m.megolm.v1.aes-sha2"}), "encrypted"),
        (MATRIX, 401, json!({"errcode": "M_UNKNOWN_TOKEN", "error": "Invalid access token"}), "check the token"),
    ];
    for (keys, status, body, mend) in cases {
        let double = Double::start(move |_| Answer::json(status, body.clone()));
        let studio = studio(keys, &double.url);
        let error = studio.fails(&["send"]);
        assert_has(&error, &[mend]);
        assert_lacks(&error, &["s3cret"]);
        assert_eq!((double.asked().len(), studio.files_with("s3cret")), (1, Vec::new()), "{keys}");
    }
}

#[test]
fn a_long_wait_that_a_service_asks_for_is_kept_across_runs() {
    let mut is_first = true;
    let double = Double::start(move |asked| match std::mem::take(&mut is_first) {
        true => Answer::json(429, json!({"retry_after": 600.5})),
        false => ok(asked),
    });
    let studio = studio(DISCORD, &double.url);
    studio.fails(&["send"]);
    assert_eq!(studio.at("14 08:40").fails(&["send", "--dry-run"]), studio.fails(&["send"]));
    assert_eq!(double.asked().len(), 1);
    studio.at("14 08:41").ok(&["run", "due"]);
    assert_eq!(double.asked().len(), 2);
}

/// Sixty lines of about 300 UTF-16 units, one of which is longer than any message.
fn write_long_template(studio: &Studio) {
    let line = |n| {
        format!(
            "- line{n}. {} [link](https://chat.example/{n})\n",
            "🎬 <&> *_ ".repeat(if n == 30 { 2000 } else { 30 })
        )
    };
    studio.write("templates/digest.md", format!("# Title\n\n{}", (0..60).map(line).collect::<String>()));
}

#[test]
fn a_long_post_is_cut_to_each_platforms_size_and_loses_nothing() {
    let platforms = [
        (SLACK, "text", 4000),
        (TELEGRAM, "text", 4096),
        (DISCORD, "content", 2000),
        (MATRIX, "formatted_body", 10_000),
    ];
    for (keys, field, most) in platforms {
        let double = Double::start(plain_room);
        let studio = studio(keys, &double.url);
        write_long_template(&studio);
        studio.ok(&["send"]);
        let posts: Vec<Asked> = double.asked().into_iter().filter(|asked| asked.method != "GET").collect();
        let texts: Vec<String> = posts.iter().map(|asked| asked.json()[field].as_str().unwrap().to_owned()).collect();
        for (text, asked) in texts.iter().zip(&posts) {
            assert!(text.encode_utf16().count() <= most && asked.body.len() < 65_000, "{keys}");
            assert_eq!(text.matches("<a ").count(), text.matches("</a>").count());
        }
        assert_eq!(texts.concat().matches('🎬').count(), 59 * 30 + 2000, "{keys}");
        (0..60).for_each(|n| assert_eq!(texts.concat().matches(&format!("line{n}.")).count(), 1, "{keys}"));
        let urls: std::collections::BTreeSet<&str> = posts.iter().map(|asked| &*asked.url).collect();
        assert!(keys != MATRIX || urls.len() == posts.len(), "a Matrix server drops a message whose key it has seen");
    }
}

#[test]
fn a_post_that_breaks_off_goes_on_where_it_stopped() {
    let mut nth = 0;
    let double = Double::start(move |_| {
        nth += 1;
        Answer::json(if nth == 3 { 500 } else { 200 }, json!({}))
    });
    let studio = studio(DISCORD, &double.url);
    write_long_template(&studio);
    studio.fails(&["send"]);
    studio.ok(&["send"]);
    let mut asked = double.asked();
    asked.remove(2);
    let all: String = asked.iter().map(|asked| asked.body.as_str()).collect();
    (0..60).for_each(|n| assert_eq!(all.matches(&format!("line{n}.")).count(), 1, "line {n}"));
}

#[test]
fn one_output_that_is_down_stops_no_other() {
    let double = Double::start(ok);
    let studio = studio("type: webhook, url_env: UNSET}\n  - {name: other, type: webhook, url_env: URL", &double.url);
    let ran = studio.run(&["send"]);
    assert_eq!((ran.status, double.asked().len()), (3, 1));
    assert_has(&ran.err, &["UNSET is not set"]);
}

#[test]
fn a_mistake_in_an_output_is_an_error_with_its_line() {
    let cases = [
        ("type: slak, url_env: URL", "did you mean `slack`"),
        ("type: webhook", "needs `url_env`"),
        ("type: webhook, url: x", "did you mean `url_env`"),
        ("type: webhook, url_env: \"http://127.0.0.1/s3cret\"", "has a secret where a name belongs"),
        ("type: discord, url_env: URL, channel: C1", "no use for `channel`"),
        (
            "type: matrix, base_url: \"http://127.0.0.1\", token_env: TOKEN, room: \"#work:localhost\"",
            "starts with `!`",
        ),
        ("type: mail, base_url: \"smtp://me:s3cret@127.0.0.1\", from: a@b.example, to: c@d.example", "no login in it"),
        ("type: mail, base_url: \"smtp://127.0.0.1\", from: a@b.example, to: mara", "`mara` as a mail address"),
        ("type: webhook, url_env: URL, projects: [harbour]", "did you mean `harbor`"),
        ("type: webhook, url_env: URL, person: marra", "did you mean `mara`"),
        ("type: webhook, url_env: URL, audience: client", "their one project"),
        ("type: webhook, url_env: URL, audience: client, projects: harbor, alerts: true", "only updates"),
    ];
    for (keys, mend) in cases {
        let studio = Studio::with_settings(&format!("{SETTINGS}outputs:\n  - {{name: out, {keys}}}\n"));
        let error = studio.fails(&["send", "--dry-run"]);
        assert_has(&error, &[&format!("daybook.yaml:{}:", SETTINGS.lines().count() + 2), mend]);
        assert_lacks(&error, &["s3cret"]);
    }
}

#[test]
fn a_real_smtp_server_takes_one_mail_in_plain_text_and_html() {
    let Some((url, maildir)) = provided("DAYBOOK_TEST_SMTP").zip(std::env::var("DAYBOOK_TEST_SMTP_MAILDIR").ok())
    else {
        return;
    };
    let own = format!("to{}@studio.example", std::process::id());
    let keys = format!("type: mail, base_url: BASE, from: Daybook <d@studio.example>, to: [{own}, b@studio.example]");
    let studio = studio(&format!("{keys}, user: mara, password_env: PASSWORD"), &url);
    studio.edit("daybook.yaml", "studio: Northlight", "studio: \"Nørthlight\\r\\nBcc: z@y.example\"");
    studio.write(
        "templates/digest.md",
        format!("{}\n.\n\n{}", include_str!("../templates/digest.md"), "long".repeat(500)),
    );
    studio.set_env("PASSWORD", "wr0ng");
    let error = studio.fails(&["send"]);
    assert_has(&error, &["535", "the password"]);
    assert_lacks(&error, &["wr0ng"]);
    studio.set_env("PASSWORD", "secret");
    studio.ok(&["send"]);
    studio.ok(&["send"]);

    let stored = std::fs::read_dir(format!("{maildir}/new"))
        .unwrap()
        .map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    let stored: Vec<String> = stored.filter(|raw| raw.contains(&own)).collect();
    assert_eq!(stored.len(), 1);
    let mail = mail_parser::MessageParser::default().parse(&stored[0]).unwrap();
    let header = |name| mail.header_raw(name).map(str::trim);
    assert_eq!((header("X-Daybook"), header("Bcc")), (Some("digest"), None));
    assert_eq!(header("X-Greeting"), Some("studio.example"));
    assert_eq!(header("X-RcptTo"), Some(&*format!("{own}, b@studio.example")));
    assert!(mail.subject().unwrap().starts_with("Nørthlight Bcc: z@y.example · Thu 14 May"), "{:?}", mail.subject());
    assert_has(&mail.body_text(0).unwrap(), &["sh291_comp_v001", &"long".repeat(500)]);
    assert_has(&mail.body_html(0).unwrap(), &["<b>Act first</b>", "&lt;b&gt;&amp;", "<a href=\"https://chat.example/"]);
}

#[test]
fn a_real_smtp_server_takes_an_oauth_token() {
    let Some(url) = provided("DAYBOOK_TEST_SMTP") else { return };
    let studio = studio(
        "type: mail, base_url: BASE, from: d@studio.example, to: a@studio.example, user: d, token_env: TOKEN",
        &url,
    );
    assert_has(&studio.fails(&["send"]), &["535", "renew the OAuth token"]);
    studio.set_env("TOKEN", "secret");
    assert_has(&studio.ok(&["send"]), &["Sent"]);
}

#[test]
fn a_post_follows_only_a_redirect_that_keeps_its_body() {
    let moved = |status| {
        move |asked: &Asked| match &*asked.url {
            "/new" => ok(asked),
            _ => Answer { status, headers: vec![("location", "/new".to_owned())], body: String::new() },
        }
    };
    assert_has(&sent("type: webhook, url_env: URL", moved(308)).body, &["sh291"]);
    let double = Double::start(moved(301));
    assert_has(&studio("type: webhook, url_env: URL", &double.url).fails(&["send"]), &["301", "has moved"]);
}

#[test]
fn a_real_synapse_takes_one_digest_and_none_in_an_encrypted_room() {
    let Some(url) = provided("DAYBOOK_TEST_MATRIX") else { return };
    let call = |token: &str, path: &str, body: Option<Value>| -> Value {
        let mut curl = std::process::Command::new("curl");
        curl.args(["--silent", "--noproxy", "*", &format!("{url}/_matrix/client/v3/{path}")]);
        curl.args((!token.is_empty()).then(|| format!("-HAuthorization: Bearer {token}")));
        serde_json::from_slice(&curl.args(body.map(|body| format!("-d{body}"))).output().unwrap().stdout).unwrap()
    };
    let account = call("", "register", Some(json!({"password": "secret", "auth": {"type": "m.login.dummy"}})));
    let token = account["access_token"].as_str().unwrap();
    let sending_to = |state: Value| {
        let room =
            call(token, "createRoom", Some(json!({"initial_state": state})))["room_id"].as_str().unwrap().to_owned();
        let studio = studio(&MATRIX.replace("!a/b:localhost", &room), &url);
        studio.set_env("TOKEN", token);
        (studio, room)
    };
    let messages = |room: &str| -> Vec<Value> {
        let events =
            call(token, &format!("rooms/{room}/messages?dir=f&limit=100"), None)["chunk"].as_array().unwrap().clone();
        events
            .into_iter()
            .filter(|event| event["type"] == "m.room.message")
            .map(|event| event["content"].clone())
            .collect()
    };

    let (studio, room) = sending_to(json!([]));
    let expected = studio.json(&["send", "--dry-run"])[0]["messages"].clone();
    studio.ok(&["send"]);
    studio.ok(&["send"]);
    assert_eq!(json!(messages(&room)), expected);
    write_long_template(&studio);
    studio.ok(&["send", "--again"]);
    let bodies: String = messages(&room).iter().map(|content| content["body"].as_str().unwrap()).collect();
    assert_eq!(bodies.matches('🎬').count(), 59 * 30 + 2000);

    let (studio, room) =
        sending_to(json!([{"type": "m.room.encryption", "content": {"algorithm": "m.megolm.v1.aes-sha2"}}]));
    assert_has(&studio.fails(&["send"]), &["encrypted"]);
    assert!(messages(&room).is_empty());
}
