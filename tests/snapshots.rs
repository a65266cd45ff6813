//! The demo's month, with its labels given: the whole vault and every document, as a producer reads them.
//!
//! After a change of wording, run with `INSTA_UPDATE=always` and read the difference in git.

use insta::assert_snapshot;

use crate::{
    passes::month,
    support::{Studio, hook::Hook},
    web::Server,
};

const OUTPUTS: &str = "
outputs:
  - {name: team, type: webhook, url_env: URL_team}
  - {name: mara, type: webhook, url_env: URL_mara, person: mara}
";

/// With the messages up to a moment in May.
pub fn demo(more_settings: &str, now: &str) -> Studio {
    let studio = Studio::with_settings(&format!("{}{OUTPUTS}{more_settings}", include_str!("../demo/daybook.yaml")));
    let until = crate::support::time(now);
    studio.at(now).import(&month().only(|said| said["at"].as_str().unwrap() <= until.as_str()));
    studio
}

#[test]
fn the_vault() {
    let studio = demo("", "20 18:30");
    let incidents: [&[&str]; 3] = [&[], &["--audience", "client"], &["--item", "sc040", "--since", "2026-05-04"]];
    for options in incidents {
        studio.ok(&[&["incident", "harbor"], options].concat());
    }
    let mut written = Vec::new();
    for (path, text) in studio.files() {
        if let Some(name) = path.strip_prefix("memory/").and_then(|path| path.strip_suffix(".md")) {
            let name = format!("vault-{}", name.replace('/', "-"));
            written.push(format!("all__snapshots__{name}.snap"));
            assert_snapshot!(name, text);
        }
    }
    for found in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/snapshots")).unwrap() {
        let file = found.unwrap().file_name().into_string().unwrap();
        if file.starts_with("all__snapshots__vault-") && file.ends_with(".snap") {
            assert!(written.contains(&file), "the vault no longer has the document in {file}");
        }
    }
}

#[test]
fn the_printed_documents() {
    let studio = demo("", "20 18:30");
    let commands: [(&str, &[&str]); 4] = [
        ("handoff", &["handoff"]),
        ("week", &["show", "2026-05-13", "--week"]),
        ("update", &["update", "harbor"]),
        ("open", &["open"]),
    ];
    for (name, words) in commands {
        assert_snapshot!(name, studio.ok(words));
    }
    studio.ok(&["export", "harbor", "--format", "ics"]);
    assert_snapshot!("calendar", studio.read("exports/harbor-deadlines.ics"));
    studio.ok(&["export", "harbor/out-of-scope"]);
    assert_snapshot!("extras-csv", studio.read("exports/harbor-out-of-scope.csv"));
}

#[test]
fn the_digests() {
    let hook = Hook::start();
    for (name, now) in [("morning", "13 08:30"), ("evening", "14 18:30")] {
        let studio = demo("", now);
        ["team", "mara"].iter().for_each(|output| hook.connect(&studio, output));
        studio.ok(&["send", "team", "mara"]);
        for output in ["team", "mara"] {
            assert_snapshot!(format!("digest-{name}-{output}"), hook.posts(output).pop().unwrap());
        }
    }
}

/// What a page says, a line for each of its lines that says anything.
fn words(html: &str) -> String {
    let text: String =
        html.split('<').map(|part| part.split_once('>').map_or("", |(_, text)| text)).collect::<Vec<_>>().join(" ");
    let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

#[test]
fn the_site() {
    let studio = demo("", "20 18:30");
    let server = Server::start(&studio);
    let pages = [
        ("today", "/"),
        ("open", "/open"),
        ("projects", "/projects"),
        ("project", "/project?id=lamp"),
        ("calendar", "/calendar?month=2026-05"),
        ("journal", "/memory/2026-05-13.md"),
        ("message", "/message?id=harbor-client/205"),
        ("review", "/review?project=harbor&item=sc040&audience=client"),
    ];
    for (name, address) in pages {
        let page = server.get(address);
        let main = page.split_once("<main").unwrap().1.split_once('>').unwrap().1.split("</main>").next().unwrap();
        // The calendar's last link holds a key that is drawn by lot.
        assert_snapshot!(format!("site-{name}"), words(main.split("&amp;key=").next().unwrap()));
    }
}
