use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed},
};

use crate::support::{Log, SETTINGS, Studio, assert_has, assert_lacks, hook::Hook};

const JOB: &str = "
    1 | 4 09:00  | client | mara | - | deadline item=sc050 due=21  | Scene 050 on the 21st
    2 | 5 09:00  | client | mara | - | request to=jon              | Could you send the legal lines?
    3 | 6 09:00  | client | mara | - | delivery item=boat          | The boat [file: boat_v002.fbx]
    4 | 7 09:00  | client | jon  | - | approval item=boat          | Boat is good to go
    5 | 11 09:00 | client | mara | - | delivery item=sc040         | First pass [file: sc040_v001.mov]
    6 | 12 09:00 | team   | tom  | - | blocker to=jon item=sc050   | Jon is hopeless, still no lines
    7 | 12 10:00 | sound  | vera | - | delivery item=sc040         | Mix at the friends' rate [file: cheap_mix.wav]
    8 | 12 11:00 | team   | mara | - | deadline item=sc050 due=19 closes=1 | Really we want it by the 19th
    9 | 14 08:30 | client | jon  | - | -                           | morning";

/// The lines under a heading.
fn section<'t>(text: &'t str, heading: &str) -> &'t str {
    text.split_once(&format!("## {heading}\n"))
        .unwrap_or_else(|| panic!("no {heading} in {text}"))
        .1
        .split("\n## ")
        .next()
        .unwrap()
}

#[test]
fn an_update_says_what_was_delivered_approved_owed_and_next() {
    let studio = Studio::new();
    studio.at("14 09:00").import(&Log::parse(JOB));
    let (head, text) = (studio.head(), studio.ok(&["update", "Harbor"]));
    assert_has(section(&text, "Delivered"), &["Scene 040 (sc040_v001.mov)", "boat_v002.fbx"]);
    assert_has(section(&text, "Approved"), &["Thu 7 May", "Jon Reyes", "Boat"]);
    let owed = ["Since Tue 5 May (9 days), from Jon Reyes", "legal lines", "notes or approval on Scene 040 v001"];
    assert_has(section(&text, "What we need from you"), &owed);
    assert_eq!(section(&text, "What comes next").trim(), "- Thu 21 May: Scene 050");
    assert_lacks(&text, &["hopeless", "friends", "cheap", "Vera", "Tom", "19 May", "jsonl:"]);
    assert_eq!(studio.head(), head);

    let lately = studio.json(&["update", "harbor", "--since", "2026-05-08"]);
    assert_lacks(lately["text"].as_str().unwrap(), &["Boat"]);
    assert_eq!(lately["sources"][0], "jsonl:client/5");
    assert_has(&studio.fails(&["update", "harbor", "--since", "2026-06-01"]), &["2026-06-01 has not come yet"]);
    assert_has(&studio.at("20 09:00").ok(&["update", "harbor"]), &["our chats up to Thu 14 May"]);
}

#[test]
fn a_note_cannot_bring_in_another_projects_item() {
    let studio = Studio::with_settings(&SETTINGS.replace("chats:\n", "  - {id: kelp, items: [{id: tank}]}\nchats:\n"));
    let dated = "10 | 13 09:00 | client | mara | - | deadline due=25 | Everything by the 25th";
    studio.at("14 09:00").import(&Log::parse(&format!("{dated}{JOB}")));
    studio.ok(&[
        "note",
        "so",
        "--kind",
        "deadline",
        "--due",
        "2026-05-25",
        "--item",
        "tank",
        "--repeats",
        "client/10",
        "--closes",
        "client/2",
    ]);
    let text = studio.ok(&["update", "harbor"]);
    assert_has(&text, &["Everything by the 25th"]);
    assert_lacks(&text, &["tank", "legal lines"]);
}

#[test]
fn the_client_is_not_asked_for_an_answer_that_they_may_have_given() {
    let studio = Studio::new();
    let extra = "
        10 | 12 09:00 | client | jon  | - | scope    | Could you add a fisherman?
        11 | 12 10:00 | client | mara | - | delivery | Our quote for the fisherman is €1,800
        12 | 13 10:00 | client | jon  | - | approval | The quote for the fisherman is approved";
    let log = Log::parse(&format!("{JOB}{extra}"));
    studio.at("14 09:00").import(&log.only(|said| said["id"] != "12"));
    assert_has(&studio.ok(&["update", "harbor"]), &["a yes or no on our quote of €1,800, for the fisherman"]);

    studio.import(&log);
    studio.edit("memory/2026-05-13.md", " · given · jsonl:client/12", " · unsure · jsonl:client/12");
    assert_eq!(studio.entry("12")["sure"], false);
    assert_lacks(&studio.ok(&["update", "harbor"]), &["fisherman"]);
}

#[test]
fn a_project_with_no_client_chat_has_no_update() {
    let studio = Studio::with_settings(&SETTINGS.replace(", audience: client", ""));
    assert_has(&studio.fails(&["update", "harbor"]), &["audience: client"]);
}

#[test]
fn it_is_a_draft_for_the_studio_and_goes_to_the_client_only_by_name() {
    let hook = Hook::start();
    let outputs =
        [("us", ""), ("tern", "audience: client, projects: [harbor]"), ("rival", "audience: client, projects: [kelp]")];
    let studio = hook.studio("", &outputs);
    studio.edit("daybook.yaml", "chats:\n", "  - {id: kelp}\nchats:\n");
    studio.at("14 09:00").import(&Log::parse(JOB));
    studio.ok(&["update", "harbor"]);
    assert!(hook.double.asked().is_empty());

    studio.ok(&["update", "harbor", "--send", "all"]);
    assert!(hook.only_post("us").starts_with("Draft."));
    studio.ok(&["send"]);
    assert_has(&studio.fails(&["send", "tern"]), &["client's output"]);
    assert_has(&studio.fails(&["send", "--week", "tern"]), &["client's output"]);
    assert_has(&studio.fails(&["update", "harbor", "--send", "rival"]), &["takes only kelp"]);
    assert_eq!(hook.double.asked().len(), 2);

    studio.write(
        "schedules/client.yaml",
        r#"jobs: [{name: tern, cron: "0 9 * * thu", run: client-update, send: [tern]}]"#,
    );
    studio.ok(&["run", "due"]);
    studio.ok(&["update", "harbor", "--send", "tern"]);
    assert!(hook.only_post("tern").starts_with("Harbor: status on Thursday 14 May 2026"));
    assert!(hook.posts("rival").is_empty());
}

#[test]
fn a_digest_that_waits_is_dropped_when_its_output_becomes_a_clients() {
    let hook = Hook::start();
    let studio = hook.studio("", &[("out", "projects: [harbor]")]);
    studio.at("14 09:00").import(&Log::parse(JOB));
    hook.answer_with(503);
    studio.fails(&["send"]);
    hook.answer_with(200);
    studio.edit("daybook.yaml", "projects: [harbor]", "projects: [harbor], audience: client");
    studio.ok(&["run", "due"]);
    assert!(hook.posts("out").is_empty());
}

/// A chat, an author, kinds, an item, a due day, and how it is linked to which earlier message.
type Said = (&'static str, &'static str, &'static str, &'static str, u32, &'static str, Index);

fn said() -> impl Strategy<Value = Said> {
    let kinds = [
        "request to=jon",
        "request to=mara",
        "commitment",
        "deadline",
        "delivery",
        "approval",
        "revision",
        "blocker to=jon",
        "decision",
        "scope",
        "-",
    ];
    (
        select(&["client", "client", "client", "team", "sound", "floor", "rival", "unlisted"][..]),
        select(&["mara", "jon", "vera"][..]),
        select(kinds.to_vec()),
        select(&["", "item=sc040", "item=sc050", "item=boat", "item=tank"][..]),
        10..28_u32,
        select(&["", "", "closes", "repeats", "reply"][..]),
        any::<Index>(),
    )
}

/// Whatever is not said in the client's chat carries the word "secret", in its text, its file and its link.
fn story(all: &[Said]) -> Log {
    let line = |(n, (chat, author, kinds, item, due, link, earlier)): (usize, &Said)| {
        let (word, earlier) = (if *chat == "client" { "shared" } else { "secret" }, earlier.index(n.max(1)));
        let labels = match *link {
            "closes" | "repeats" if n > 0 => format!("{kinds} {link}={earlier}"),
            _ => kinds.to_string(),
        };
        let reply_to =
            if *link == "reply" && n > 0 && all[earlier].0 == *chat { earlier.to_string() } else { "-".to_owned() };
        let labels = format!("{labels} due={due} {item}");
        format!(
            "{n} | {} 10:{:02} | {chat} | {author} | {reply_to} | {labels} | {word}{n} for $40{n} [file: {word}_v{n}.mov]\n",
            4 + n / 10,
            n % 10
        )
    };
    let mut log = Log::parse(&all.iter().enumerate().map(line).collect::<String>());
    for said in &mut log.0 {
        said["url"] =
            format!("https://chat.example/{}", said["text"].as_str().unwrap().split(' ').next().unwrap()).into();
    }
    log
}

proptest! {
    #![proptest_config(Config { cases: 16, max_shrink_iters: 30, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_internal_text_is_in_any_update(all in vec(said(), 60..100), noted in any::<Index>()) {
        let other = "  - {id: kelp, name: Secret Kelp, client: Secret Foods, items: [{id: tank, name: Secret tank}]}\n\
            chats:\n  - {id: rival, project: kelp, audience: client}\n";
        let studio = Studio::with_settings(&SETTINGS.replace("chats:\n", other));
        studio.at("14 12:00").import(&story(&all));
        let open = studio.list(&["open"]);
        let closed = noted.get(&open)["id"].as_str().unwrap();
        studio.ok(&["note", "secret note", "--project", "harbor", "--kind", "deadline,delivery", "--due", "friday", "--closes", closed]);

        let update = studio.json(&["update", "harbor", "--since", "2026-05-01"]);
        assert_has(update["text"].as_str().unwrap(), &["shared"]);
        assert_lacks(&update.to_string().to_lowercase(), &["secret"]);
        let sources = update["sources"].as_array().unwrap();
        assert!(sources.iter().all(|id| id.as_str().unwrap().starts_with("jsonl:client/")), "{sources:?}");
    }
}
