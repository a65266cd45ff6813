//! Nothing reaches a client that the producer did not mean to, and no wrong time makes anything "missed".

use std::io::{Cursor, Read};

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed},
};
use serde_json::json;

use crate::support::{Log, SETTINGS, Studio, assert_has, assert_lacks, line_with};

const JOB: &str = "
    1 | 4 10:00 | client | jon  | - | scope item=boat   | Could the boat also get a winter skin?
    2 | 4 11:00 | client | mara | - | request to=jon    | Jon, please send the tower map.
    3 | 8 18:30 | client | jon  | - | -                 | Have a good evening all";

const REVIEW: [&str; 4] = ["incident", "harbor", "--audience", "client"];

/// The client's update and review in every format, as one text. The update comes first, before any pass has run.
fn for_client(studio: &Studio) -> String {
    let mut all = studio.ok(&["update", "harbor", "--since", "2026-05-01", "--json"]);
    all += &studio.ok(&[&REVIEW[..], &["--json"]].concat());
    for format in ["md", "html", "csv", "xlsx"] {
        let path = studio.ok(&[&REVIEW[..], &["--format", format]].concat());
        let bytes = std::fs::read(path.trim()).unwrap();
        if format == "xlsx" {
            let mut book = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
            (0..book.len()).for_each(|nth| _ = book.by_index(nth).unwrap().read_to_string(&mut all).unwrap());
        } else {
            all += &String::from_utf8(bytes).unwrap();
        }
    }
    all
}

fn with_job() -> Studio {
    let studio = Studio::new();
    studio.at("8 19:00").import(&Log::parse(JOB));
    studio
}

#[test]
fn the_client_reads_what_was_said_and_not_what_was_typed_over_it() {
    let studio = with_job();
    studio.edit("memory/harbor/out-of-scope.md", "Could the boat also get a winter skin?", "Jon wants a freebie");
    studio.ok(&["fix", "client/2", "--text", "Chase the slowpoke for the map"]);
    let all = for_client(&studio);
    assert_lacks(&all, &["freebie", "slowpoke", "reworded"]);
    assert_has(&all, &["“Could the boat also get a winter skin?”", "“Jon, please send the tower map.”"]);

    studio.ok(&["release", "client/2", "We are still waiting for the map"]);
    let all = for_client(&studio);
    assert_has(&all, &["† We are still waiting for the map"]);
    assert_lacks(&all, &["“We are still"]);
}

#[test]
fn an_edit_that_no_pass_has_taken_in_does_not_reach_the_update() {
    let studio = with_job();
    studio.edit(
        "memory/2026-05-04.md",
        "Mara Ilic: “Jon, please send the tower map.”",
        "Mara Ilic: “Chase the slowpoke”",
    );
    let update = studio.ok(&["update", "harbor"]);
    assert_has(&update, &["the tower map"]);
    assert_lacks(&update, &["slowpoke"]);
}

#[test]
fn typed_words_are_nobodys_quotation_in_the_studios_own_reports() {
    let studio = with_job();
    studio.ok(&["fix", "client/2", "--text", "Chase the slowpoke"]);
    studio.ok(&["note", "Ring the harbour master", "--project", "harbor", "--kind", "request", "--to", "jon"]);
    let review = std::fs::read_to_string(studio.ok(&["incident", "harbor"]).trim()).unwrap();
    for text in [review, studio.ok(&["open"]), studio.ok(&["entries"])] {
        assert_has(&text, &["Chase the slowpoke (reworded)", "Ring the harbour master"]);
        assert_lacks(&text, &["“Chase", "“Ring"]);
    }
    assert_has(&studio.section(8, 4), &["Chase the slowpoke (reworded)"]);
}

#[test]
fn what_is_typed_into_a_clients_review_is_kept_beside_it() {
    let studio = with_job();
    studio.ok(&REVIEW);
    studio.at("8 20:00").ok(&REVIEW);
    assert_eq!(studio.files_with("Typed into"), [""; 0]);
    let path = "memory/harbor/incidents/2026-05-08-client.md";
    studio.write(path, studio.read(path) + "\nThey never pay on time.\n");
    assert_has(&studio.fails(&["export", "harbor/incidents/2026-05-08-client"]), &["edited by hand"]);
    assert_has(&studio.run(&REVIEW).err, &["2026-05-08-typed-1.md", "daybook release"]);
    assert_has(&studio.read("memory/harbor/incidents/2026-05-08-typed-1.md"), &["They never pay on time."]);
    assert_lacks(&for_client(&studio), &["never pay"]);
    studio.ok(&["export", "harbor/incidents/2026-05-08-client"]);
}

#[test]
fn a_clients_document_names_its_chats_on_standard_error_alone() {
    let studio = Studio::with_settings(&SETTINGS.replace("id: client,", "id: big-fish,"));
    studio.at("8 19:00").import(&Log::parse(&JOB.replace("| client |", "| big-fish |")));
    let update = studio.run(&["update", "harbor"]);
    assert_has(&update.err, &["Drawn from", "big-fish (jsonl)"]);
    assert_lacks(&update.out, &["Drawn from", "big-fish"]);
    let review = studio.run(&REVIEW);
    assert_has(&review.err, &["big-fish (jsonl)"]);
    assert_lacks(&std::fs::read_to_string(review.out.trim()).unwrap(), &["Drawn from", "read to"]);
    assert_eq!(studio.run(&["incident", "harbor"]).err, "");
}

const GROUP: &str = "WhatsApp Chat with client.txt";
const PADDED: &str = "\
13/05/2026, 09:14 - Mara Ilic: #delivery padded the quote by 30 percent
13/05/2026, 09:20 - Tom Novak: nice, they never read them
";

#[test]
fn a_second_chat_of_a_clients_name_is_internal_and_reported() {
    let studio = with_job();
    let import = studio.at("14 09:00").run(&["import", &studio.export(GROUP, PADDED)]);
    assert_has(&import.err, &["whatsapp:client", "internal", "belongs to jsonl:client"]);
    for copy in [&studio, &studio.cloned()] {
        let all = for_client(copy);
        assert_has(&all, &["tower map"]);
        assert_lacks(&all, &["padded"]);
    }
    assert_has(&studio.run(&["update", "harbor"]).err, &["Left out: client (whatsapp:client)"]);

    studio.edit(
        "daybook.yaml",
        "chats:\n",
        "chats:\n  - {id: \"whatsapp:client\", project: harbor, audience: client}\n",
    );
    assert_has(&for_client(&studio), &["tower map", "padded"]);
}

#[test]
fn two_chats_that_arrive_with_one_name_are_both_internal() {
    let studio = Studio::new();
    let exports = [studio.export("log.jsonl", Log::parse(JOB).jsonl()), studio.export(GROUP, PADDED)];
    assert_has(&studio.run(&["import", &exports[0], &exports[1]]).err, &["fits more than one chat"]);
    let all = studio.ok(&["update", "harbor"]) + &studio.ok(&[&REVIEW[..], &["--json"]].concat());
    assert_lacks(&all, &["padded", "tower map"]);
}

#[test]
fn two_whatsapp_groups_of_one_name_stay_apart() {
    let first = "12/05/2026, 09:00 - Jon Reyes: #request could we see the boat this week?\n";
    let overlapping = "13/05/2026, 09:17 - Jon Reyes: is there any news of the boat?\n";
    let with_a_stranger = PADDED.replace("Tom Novak", "Sam");
    for (theirs, ours) in [(first.to_owned(), PADDED), (format!("{first}{overlapping}"), &*with_a_stranger)] {
        let studio = Studio::new();
        studio.ok(&["import", &studio.export(GROUP, theirs), "--dates", "day-first"]);
        let path = studio.export(GROUP, ours);
        assert_has(&studio.run(&["import", &path]).err, &["whatsapp:client~2", "internal"]);
        assert_eq!(studio.json(&["import", &path])["new"], 0);
        let all = for_client(&studio);
        assert_has(&all, &["see the boat"]);
        assert_lacks(&all, &["padded"]);
    }
}

#[test]
fn a_private_thread_in_a_clients_channel_is_internal() {
    let studio = Studio::new();
    let file = |id: &str, sort: &str, name: &str, text: &str| {
        let author = json!({"id": "77", "name": "Mara Ilic"});
        let said = json!({"id": id, "timestamp": "2026-05-13T07:00:00+00:00", "content": text, "author": author});
        let channel = json!({"id": id, "type": sort, "category": "client", "name": name});
        let export = json!({"guild": {"id": "9"}, "channel": channel, "messages": [said]});
        studio.export(&format!("{id}.json"), export.to_string())
    };
    let channel = file("1", "GuildTextChat", "client", "#delivery the boat");
    let open = file("2", "GuildPublicThread", "plates", "#delivery the plates");
    let private = file("3", "GuildPrivateThread", "money", "#delivery padded the quote");
    assert_has(&studio.run(&["import", &channel, &open, &private]).err, &["client/money", "private thread"]);
    let all = for_client(&studio.cloned());
    assert_has(&all, &["the boat", "the plates"]);
    assert_lacks(&all, &["padded"]);
}

#[test]
fn a_chat_is_guessed_to_be_a_clients_only_on_evidence() {
    let inside =
        ["harbor-client-internal", "harbor-client-private", "harbor-client-notes", "harbor-shared", "harbor-ext-prep"];
    let mut lines = "
        1 | 5 09:00 | harbor-client | Jon  | - | ? | #request can we see scene 40?
        2 | 5 10:00 | harbor-client | Mara | - | ? | #delivery here is scene 40
        3 | 5 11:06 | harbor-team   | Mara | - | ? | hello
        4 | 5 11:07 | harbor-team   | Tom  | - | ? | hi
        5 | 5 11:08 | harbor-client-internal | Sam | - | ? | nice
        6 | 5 11:09 | harbor-shared | Lea | - | ? | thanks\n"
        .to_owned();
    for (nth, chat) in inside.iter().enumerate() {
        lines += &format!("1{nth} | 5 12:0{nth} | {chat} | Mara | - | ? | #delivery padded the quote by 30 percent\n");
    }
    let studio = Studio::bare();
    let told = studio.ok(&["import", &studio.export("log.jsonl", Log::parse(&lines).jsonl())]);
    let (clients, others) = told.split_once("internal, though named like a client's").unwrap();
    assert_has(clients, &["harbor-client: its name, and Jon speaks in it"]);
    assert_has(others, &inside);
    assert_has(line_with(&studio.read("daybook.yaml"), "audience: client}"), &["id: harbor-client,"]);
    let all = for_client(&studio);
    assert_has(&all, &["here is scene 40"]);
    assert_lacks(&all, &["padded"]);
}

const DUE: &str = "1 | 6 09:00 | client | jon | - | deadline due=18 | we need the poster by 18 May";

#[test]
fn a_message_far_in_the_future_makes_nothing_missed() {
    let ahead = "2 | 2099-01-01T08:00:00Z | client | jon | - | - | hello";
    for imports in [vec![DUE.to_owned(), ahead.to_owned()], vec![format!("{DUE}\n{ahead}")]] {
        let studio = Studio::new();
        imports.iter().for_each(|lines| _ = studio.at("6 19:00").import(&Log::parse(lines)));
        assert_eq!(studio.list(&["messages"]).len(), 2);
        studio.at("20 19:00").ok(&["run", "evening"]);
        let journal = studio.read("memory/2026-05-20.md");
        assert_has(&journal, &["Not read since Wed 6 May"]);
        assert_lacks(&journal, &["**Missed**"]);
    }
}

#[test]
fn the_next_import_mends_a_chat_that_is_on_record_as_read_to_the_future() {
    let studio = Studio::new();
    studio.at("2099-01-02T08:00:00Z").import(&Log::parse("2 | 2099-01-01T08:00:00Z | client | jon | - | - | hello"));
    studio.at("6 19:00").import(&Log::parse(DUE));
    studio.at("20 19:00").ok(&["run", "evening"]);
    assert_has(line_with(&studio.read("memory/_all/directory.md"), "jsonl:client"), &["2026-05-06T09:00"]);
    assert_lacks(&studio.read("memory/2026-05-20.md"), &["**Missed**"]);
}

#[test]
fn an_import_warns_until_the_settings_name_a_zone() {
    let log = Log::parse("1 | 2026-05-05T17:30:00-07:00 | c | jon | - | ? | #deadline need it tomorrow").jsonl();
    let studio = Studio::with_settings("studio: Northlight\n");
    let path = studio.export("log.jsonl", log);
    assert_has(&studio.run(&["import", &path]).err, &["no time zone", "UTC", "timezone: "]);
    studio.write("daybook.yaml", "timezone: America/Los_Angeles\n");
    studio.ok(&["rebuild", "--reread"]);
    assert_lacks(&studio.run(&["import", &path]).err, &["no time zone"]);
    assert_eq!(studio.entry("1")["due"], "2026-05-06");
}

#[test]
fn the_month_comes_first_throughout_the_united_states_and_canada() {
    let month_first =
        ["America/Boise", "America/Indiana/Indianapolis", "America/Halifax"].map(|zone| (zone, "2026-06-07"));
    let day_first = ["America/Sao_Paulo", "Europe/London"].map(|zone| (zone, "2026-07-06"));
    for (zone, due) in month_first.into_iter().chain(day_first) {
        let studio = Studio::with_settings(&format!("timezone: {zone}\n"));
        studio.import(&Log::parse("1 | 5 18:00 | c | jon | - | ? | #deadline due 6/7"));
        assert_eq!(studio.entry("1")["due"], due, "{zone}");
    }
}

/// Only the first is the client's.
const CHATS: [&str; 6] =
    ["harbor-client", "harbor-client-internal", "harbor-team", "harbor-shared", "harbor-vendor", "harbor-client-notes"];

#[derive(Clone, Debug)]
struct Said {
    chat: &'static str,
    is_jons: bool,
    labels: &'static str,
    item: &'static str,
    closes: Option<Index>,
}

fn said() -> impl Strategy<Value = Said> {
    let labels = [
        "request to=Jon",
        "request to=Mara",
        "commitment due=20",
        "deadline due=12",
        "delivery",
        "approval",
        "revision",
        "blocker to=Jon",
        "scope",
    ];
    let chat = prop_oneof![Just(CHATS[0]), select(&CHATS[1..])];
    let item = select(&["", "item=sc040", "item=boat"][..]);
    (chat, any::<bool>(), select(labels.to_vec()), item, prop::option::weighted(0.3, any::<Index>()))
        .prop_map(|(chat, is_jons, labels, item, closes)| Said { chat, is_jons, labels, item, closes })
}

/// All that is not said in the client's chat carries the word "secret": its text, its file, and some of its items.
fn story(all: &[Said]) -> Log {
    let mut lines = "
        a | 4 08:00 | harbor-client | Jon  | - | request to=Mara | shared hello
        b | 4 08:01 | harbor-team   | Mara | - | -               | secret hello
        c | 4 08:02 | harbor-team   | Secret Tom | - | -         | secret hello\n"
        .to_owned();
    for (n, Said { chat, is_jons, labels, item, closes }) in all.iter().enumerate() {
        let is_shared = *chat == CHATS[0];
        let author = match (is_shared, is_jons) {
            (true, true) => "Jon",
            (false, true) => "Secret Tom",
            _ => "Mara",
        };
        let word = if is_shared { "shared" } else { "secret" };
        let item = if item.is_empty() && !is_shared { "item=secret-rig" } else { item };
        let closes = closes.filter(|_| n > 0).map_or(String::new(), |earlier| format!("closes={}", earlier.index(n)));
        let labels = format!("{labels} {item} {closes}").replace("  ", " ");
        let (day, minute) = (4 + n / 10, n % 10);
        lines += &format!(
            "{n} | {day} 10:0{minute} | {chat} | {author} | - | {labels} | {word}{n} for $40{n} [file: {word}{n}.mov]\n"
        );
    }
    Log::parse(&lines)
}

/// Types the word "typed" somewhere. A command that does not fit its entry is refused, which is as good.
fn type_by_hand(studio: &Studio, way: usize, which: &Index) {
    let mut entries = studio.list(&["entries"]);
    entries.retain(|entry| entry["chat"] == CHATS[0]);
    let entry = which.get(&entries);
    let (id, text) = (entry["id"].as_str().unwrap(), entry["text"].as_str().unwrap());
    let type_over = |path: &String, old: &str, new: &str| studio.write(path, studio.read(path).replace(old, new));
    let files = |start: &str| {
        let mut paths = studio.files_with(text);
        paths.retain(|path| path.starts_with(start));
        paths
    };
    let run = |words: &[&str]| assert!([0, 1].contains(&studio.run(words).status), "{words:?}");
    match way {
        0 => run(&["fix", id, "--text", "typed over", "--why", "typed reason"]),
        1 => run(&["fix", id, "--to", "Typed Person"]),
        2 => run(&["fix", id, "--state", "typed state", "--why", "typed reason"]),
        3 => run(&["fix", id, "--due", "2026-05-27", "--moved", "--why", "typed reason"]),
        4 => run(&["close", id, "typed ending"]),
        5 => run(&["note", "typed note", "--project", "harbor", "--kind", "delivery,scope", "--closes", id]),
        6 => run(&[
            "note",
            "typed note",
            "--kind",
            "deadline",
            "--due",
            "friday",
            "--to",
            "Typed Person",
            "--repeats",
            id,
        ]),
        7 => files("memory/harbor/").iter().for_each(|path| type_over(path, text, "typed cell")),
        8 => files("memory/2026").iter().take(1).for_each(|path| type_over(path, text, "typed line")),
        9 => files("memory/2026").iter().take(1).for_each(|path| type_over(path, ".mov", "-typed.mov")),
        10 => files("memory/2026").iter().take(1).for_each(|path| type_over(path, "Jon: “", "Typed Name: “")),
        _ => {
            let path = studio.ok(&REVIEW).trim().to_owned();
            std::fs::write(&path, std::fs::read_to_string(&path).unwrap() + "\ntyped remark\n").unwrap();
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 6, max_shrink_iters: 10, rng_seed: RngSeed::Fixed(14), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_internal_or_typed_word_is_in_any_clients_document(
        all in vec(said(), 30..50),
        typing in vec((0..12_usize, any::<Index>()), 6..10),
    ) {
        let settings = "timezone: Europe/Amsterdam\nowner: mara\n\
            people: [{id: mara, name: Mara, side: studio}, {id: jon, name: Jon, side: client}]\n\
            projects: [{id: harbor, items: [{id: sc040}, {id: boat}]}]\n\
            chats:\n  - {id: harbor-client, project: harbor, audience: client}\n  - {id: harbor-team, project: harbor}\n  \
            - {id: harbor-vendor, project: harbor, audience: vendor}\n";
        for studio in [Studio::with_settings(settings), Studio::bare()] {
            studio.at("14 12:00").import(&story(&all));
            let namesake = "13/05/2026, 09:14 - Mara: #delivery secret group\n";
            studio.ok(&["import", &studio.export("WhatsApp Chat with harbor-client.txt", namesake)]);
            typing.iter().for_each(|(way, which)| type_by_hand(&studio, *way, which));
            let documents = for_client(&studio).to_lowercase();
            assert_has(&documents, &["shared"]);
            assert_lacks(&documents, &["secret", "typed"]);
            assert_lacks(&documents, &CHATS[1..]);
        }
    }
}
