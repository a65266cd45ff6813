use serde_json::json;

use super::{Server, between};
use crate::{
    passes::week,
    support::{Log, Studio, assert_has, assert_lacks, keys},
};

#[test]
fn every_page_shows_its_part_of_the_vault() {
    let studio = week();
    let server = Server::start(&studio);
    for (path, parts) in [
        ("/", &["Friday 8 May 2026", "Waiting on Jon Reyes", "href=\"/memory/2026-05-08.md\""][..]),
        ("/project?id=harbor", &["In progress", "Scene 040", "<svg"]),
        ("/person?id=jon", &["Owes", "Could you send the plates?"]),
        (
            "/memory/2026-05-08.md",
            &["Friday 8 May 2026", "href=\"/message?id=jsonl%3Aclient/2\"", "default-src 'none'"],
        ),
        ("/calendar", &["May 2026", "Scene 040, due", "2 entries"]),
        ("/projects", &["Harbor", "Out of scope"]),
        ("/open", &[">Jon Reyes</a>", "Could you send the plates?"]),
        ("/message?id=team/3", &["The boat is green", "have a good weekend"]),
        ("/search?q=green&kind=decision", &["The boat is green"]),
        ("/review?project=harbor", &["<svg", "Chronology"]),
        ("/export?name=harbor/deadlines&format=csv", &["attachment", "State,Due,Item"]),
        ("/reviews", &["For the client"]),
        ("/unsure", &["Nothing is here"]),
    ] {
        assert_has(&server.get(path), parts);
    }
    assert_eq!(server.ask("/calendar?month=soon", &[], None).status, 400);
}

#[test]
fn the_forms_do_what_the_commands_do() {
    let studio = week();
    let guess = |n| format!("- 11:0{n} **blocker** Tom Novak: “guess” · unsure · jsonl:team/1{n}\n");
    studio.write("memory/2026-05-05.md", format!("## 2. What happened\n{}{}", guess(1), guess(2)));
    let server = Server::start(&studio);
    for (path, form) in [
        ("/close", "id=client/2&why=by+courier"),
        ("/move", "id=client/1&date=2026-05-15"),
        ("/confirm", "id=team/11"),
        ("/reject", "id=team/12&back=//elsewhere.example"),
        ("/reviews", "project=harbor&audience=client&since="),
    ] {
        let page = server.ask(path, &[&format!("Origin: http://{}", server.host)], Some(form));
        assert_eq!(page.status, 303, "{}", page.text);
        assert_lacks(&page.text, &["elsewhere"]);
    }
    let open = studio.list(&["open"]);
    assert_eq!(json!([keys(&open), open[0]["due"], open[1]["sure"]]), json!([["1", "11"], "2026-05-15", true]));
    assert_has(&server.get("/memory/harbor/incidents/2026-05-08-client.md"), &["For Tern Foods"]);
    assert_has(&server.ask("/move", &[], Some("id=client/1&date=never")).text, &["400", "is not a date"]);
}

#[test]
fn only_the_vaults_documents_are_served() {
    let studio = week();
    studio.write(".daybook/hidden.md", "sesame");
    studio.write("templates/own.md", "sesame");
    let outside = studio.export("outside.md", "sesame");
    #[cfg(unix)]
    std::os::unix::fs::symlink(&outside, studio.vault.join("memory/link.md")).unwrap();
    let server = Server::start(&studio);
    let paths = [
        "/daybook.yaml",
        "/.git/config",
        "/.daybook/archive.sqlite",
        "/.daybook/hidden.md",
        "/templates/own.md",
        "/../outside.md",
        "/memory/%2e%2e/%2e%2e/outside.md",
        "/memory/link.md",
        &outside,
    ];
    for path in paths {
        assert_eq!(server.ask(path, &[], None).status, 404, "{path}");
    }
    assert_eq!(server.ask("/export?format=csv&name=../../outside", &[], None).status, 400);
}

#[test]
fn another_sites_requests_are_refused() {
    let studio = week();
    let (server, head) = (Server::start(&studio), studio.head());
    assert_eq!(server.ask_without_token("/open", &["Host: rebound.example"], None).status, 401);
    for header in ["Origin: https://other.example", "Origin: null", "Sec-Fetch-Site: cross-site"] {
        assert_eq!(server.ask("/close", &[header], Some("id=client/2")).status, 403);
    }
    assert_eq!((server.ask("/close?id=client/2", &[], None).status, studio.head()), (404, head));
}

#[test]
fn a_token_from_the_environment_is_not_printed_and_every_page_needs_it() {
    let (studio, token) = (week(), "0123456789abcdef");
    studio.set_env("DAYBOOK_TOKEN", "short");
    assert_has(&studio.fails(&["serve", "--port", "0"]), &["DAYBOOK_TOKEN must be at least 16"]);
    studio.set_env("DAYBOOK_TOKEN", token);
    let server = Server::start(&studio);
    assert_lacks(&server.address, &["token"]);
    assert_eq!(server.ask_without_token("/open", &["Cookie: daybook_token=guess"], None).status, 401);
    assert_has(&server.ask_without_token("/", &[], Some(&format!("token={token}"))).text, &["303", "HttpOnly"]);
    for header in [format!("Cookie: a=b; daybook_token={token}"), format!("Authorization: Bearer {token}")] {
        assert_eq!(server.ask_without_token("/open", &[&header], None).status, 200);
    }
}

#[test]
fn without_the_token_only_the_sites_own_files_are_served() {
    let studio = week();
    studio.write("assets/rates.md", "# Rates\n\nsesame\n");
    let server = Server::start(&studio);
    for path in ["/assets/style.css", "/assets/site.js", "/assets/icon.svg"] {
        assert_eq!(server.ask_without_token(path, &[], None).status, 200, "{path}");
    }
    assert_eq!(server.ask_without_token("/assets/rates.md", &[], None).status, 401);
    assert_has(&server.get("/assets/rates.md"), &["sesame"]);
}

#[test]
fn what_an_action_did_is_told_only_to_whoever_has_the_token() {
    let studio = week();
    let server = Server::start(&studio);
    let key = between(&server.get("/calendar"), "key=", "\"").to_owned();
    assert_has(&server.ask("/note", &[], Some("text=sesame")).text, &["location: /?done=1"]);
    for path in ["/?done=1", &format!("/export?format=ics&key={key}&name=nothing&done=1")] {
        assert_lacks(&server.ask_without_token(path, &[], None).text, &["sesame"]);
    }
    assert_has(&server.get("/?done=1"), &["Noted: sesame"]);
}

#[test]
fn chat_text_and_typed_html_stay_text_on_every_page() {
    let studio = week();
    let hostile =
        "<script>a()</script><img src=x> \" onload=\"b() ![p](http://img.example/p.png) [c](javascript:c()) walrus";
    studio.import(&Log::parse(&format!(
        "5 | 8 10:00 | client | <img>eve | - | blocker deadline item=<img> due=12 | {hostile}"
    )));
    studio
        .write("memory/harbor/mine.md", format!("# {hostile}\n\n{hostile}\n\n[x](javascript:d() \"jsonl:client/5\")"));
    let server = Server::start(&studio);
    let paths = [
        "/memory/2026-05-08.md",
        "/memory/harbor/mine.md",
        "/",
        "/open",
        "/project?id=harbor",
        "/person?id=%3Cimg%3Eeve",
        "/form?do=fix&id=5",
        "/settings",
        "/calendar",
        "/message?id=5",
        "/search?q=walrus+%22%3E%3Cimg%3E",
        "/review?project=harbor",
    ];
    for path in paths {
        assert_lacks(
            server.get(path).split_once("</header>").unwrap().1,
            &["<script>", "<img", "\" onload=\"", "href=\"javascript"],
        );
    }
}

#[test]
fn wikilinks_aliases_and_backlinks_work_in_pages_and_in_check() {
    let studio = week();
    studio.write("notes/Tone of voice.md", "---\nowner: mara\naliases: [House style]\n---\n# Tone\n");
    studio.write("notes/b.md", "# Brief\n\n[[house style|how we write]], [[harbor/deadlines]] and\n[[Nowhere]]\n");
    let server = Server::start(&studio);
    assert_has(
        &server.get("/notes/b.md"),
        &[
            "<a href=\"/notes/Tone%20of%20voice.md\">how we write</a>",
            "href=\"/memory/harbor/deadlines.md\"",
            "class=\"dead\"",
        ],
    );
    assert_has(&server.get("/notes/Tone%20of%20voice.md"), &["Linked from:", ">Brief</a>"]);
    let faults = studio.run(&["check"]).out;
    assert_eq!(faults.lines().count(), 1);
    assert_has(&faults, &["notes/b.md:4: [[Nowhere]] leads nowhere"]);
}

#[test]
fn a_failed_undo_of_the_settings_can_be_sent_again() {
    let studio = week();
    let (server, before) = (Server::start(&studio), studio.read("daybook.yaml"));
    let seen = between(&server.get("/settings"), "name=\"seen\" value=\"", "\"").to_owned();
    let page = server.post("/settings", &format!("seen={seen}&project.0.rounds=7"));
    let undo = format!("undo={}", between(&page, "name=\"undo\" value=\"", "\""));
    studio.edit("daybook.yaml", "people:", "# Ask Mara first.\npeople:");
    assert_eq!(server.ask("/settings", &[], Some(&undo)).status, 400);
    studio.edit("daybook.yaml", "# Ask Mara first.\n", "");
    for _ in 0..2 {
        assert_has(&server.post("/settings", &undo), &["Undone."]);
        assert_eq!(studio.read("daybook.yaml"), before);
    }
}

#[test]
fn an_upload_is_read_from_the_day_given() {
    let studio = Studio::new();
    let server = Server::start(&studio);
    assert_has(&server.get("/import"), &["name=\"since\""]);
    let log = Log::parse("1 | 4 09:00 | team | tom | - | - | a walrus\n2 | 5 09:00 | team | tom | - | - | an otter");
    let part =
        |name: &str, value: &str| format!("--b\r\nContent-Disposition: form-data; name={name}\r\n\r\n{value}\r\n");
    let form = part("export; filename=\"chat.jsonl\"", &log.jsonl()) + &part("since", "2026-05-05") + "--b--\r\n";
    assert_eq!(server.ask("/import", &["Content-Type: multipart/form-data; boundary=b"], Some(&form)).status, 303);
    while server.get("/import").contains("data-poll") {
        std::thread::sleep(std::time::Duration::from_millis(200));
    }
    let messages = studio.ok(&["messages"]);
    assert_has(&messages, &["otter"]);
    assert_lacks(&messages, &["walrus"]);
}
