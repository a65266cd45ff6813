//! What the site's forms do to the record, the settings and a review, asked over HTTP.

use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
    time::{Duration, Instant},
};

use super::{Server, between};
use crate::{
    passes::{month, northlight, week},
    support::{Log, Studio, assert_has, assert_lacks},
};

/// Far longer than any answer takes. It only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(300);

#[test]
fn a_note_with_a_second_close_is_kept_once() {
    let studio = week();
    let server = Server::start(&studio);
    server.post("/close", "id=client/2");
    (0..2).for_each(|_| _ = server.post("/close", "id=client/2&why=Jon+rang+too"));
    assert_eq!(studio.section(8, 2).matches("Jon rang too").count(), 1);
}

#[test]
fn a_close_that_git_could_not_finish_is_still_told_as_done() {
    let studio = week();
    let server = Server::start(&studio);
    studio.write(".git/index.lock", "");
    assert_has(&server.post("/close", "id=client/2"), &["Closed: ", "the next pass will finish its commit"]);
    fs::remove_file(studio.vault.join(".git/index.lock")).unwrap();
    server.post("/run", "");
    assert_eq!((studio.list(&["open"]).len(), studio.git(&["status", "--porcelain"])), (1, String::new()));
}

#[test]
fn undoing_a_rejection_brings_back_the_entry_with_its_corrections() {
    let studio = week();
    studio.ok(&["fix", "client/2", "--title", "raw footage"]);
    studio.ok(&["snooze", "client/2", "--until", "2026-05-20"]);
    studio.ok(&["note", "Jon rang", "--kind", "decision"]);
    let (server, before) = (Server::start(&studio), [studio.list(&["entries"]), studio.list(&["open"])]);
    for id in ["client/2", "hand:2026-05-08/3"] {
        let page = server.post("/reject", &format!("id={id}&back=/"));
        server
            .post("/undo", &format!("line={}", between(&page, "name=\"line\" value=\"", "\"").replace("&#x2F;", "/")));
        assert_eq!([studio.list(&["entries"]), studio.cloned().list(&["open"])], before, "{id}");
    }
}

#[test]
fn a_price_typed_into_a_tracker_is_on_every_page_at_once() {
    let studio = week();
    studio.import(&Log::parse("5 | 8 10:00 | client | jon | - | scope state=quoted amount=€500 | Add a gull"));
    let server = Server::start(&studio);
    studio.edit("memory/harbor/out-of-scope.md", "| €500 |", "| €650 |");
    for path in ["/review?project=harbor", "/project?id=harbor", "/memory/harbor/out-of-scope.md"] {
        let page = server.get(path);
        assert_has(&page, &["€650"]);
        assert_lacks(&page, &["(€500)"]);
    }
}

#[test]
fn a_task_that_was_typed_into_the_journal_is_ticked_there() {
    let studio = week();
    studio.edit("memory/2026-05-08.md", "\n## 2. ", "- [ ] Book the [grade]\n\n## 2. ");
    let server = Server::start(&studio);
    assert_has(between(&server.get("/"), "id=\"plan\"", "</section>"), &["Book the [grade]"]);
    server.post("/tick", "day=2026-05-08&words=Book+the+[grade]&is_done=yes");
    assert_has(&studio.section(8, 1), &["- [x] Book the [grade]"]);
}

#[test]
fn the_morning_after_each_row_keeps_its_state_and_promises_are_in_the_calendar() {
    let studio = week();
    studio.import(&Log::parse("5 | 8 10:00 | team | tom | - | commitment item=boat due=14 | Boat on Thursday"));
    studio.ok(&["snooze", "client/2", "--until", "2026-05-20"]);
    let server = Server::start(studio.at("12 09:00"));
    let open = server.get("/open");
    assert_has(&open, &["Snoozed until 20 May", "Approaching"]);
    assert_eq!(open.to_lowercase().matches("not read since").count(), 1);
    assert_has(&server.get("/calendar"), &["Tom Novak promised: Boat"]);
}

#[test]
fn a_journal_is_shown_in_the_studios_language() {
    let studio = week();
    studio.edit("daybook.yaml", "owner:", "language: es\nowner:");
    studio.ok(&["fix", "client/2", "--to", "vera", "--due", "2026-05-15"]);
    let server = Server::start(&studio);
    let pages = server.get("/memory/2026-05-04.md") + &server.get("/memory/2026-05-08.md");
    assert_has(
        &pages,
        &["<em>espera a</em> Jon Reyes → Vera Maas", "<em>vence</em> nada → viernes 15 de mayo", ">corregido<"],
    );
    assert_lacks(&pages, &["waits on", "2026-05-15", ">request<", ">fixed<"]);
}

#[test]
fn search_counts_pages_orders_and_names_the_chat() {
    let studio = northlight();
    studio.at("20 19:00").import(&month());
    let server = Server::start(&studio);
    let count = studio.list(&["search", "scene", "--limit", "999"]).len();
    let page = server.get("/search?q=scene&order=oldest&from=30");
    assert_has(&page, &[&format!("31–60 of {count} results"), "harbor-client", "rel=\"prev\"", "rel=\"next\""]);
    assert_has(between(&server.get("/search?q=scene&order=newest"), "class=\"about\"", "</div>"), &["20 May"]);
    assert_has(&server.get("/search?kind=scope"), &["vertical version"]);
    assert_has(&server.get("/search?q=3200"), &["3,200"]);
}

#[test]
fn a_clients_copy_has_no_dead_link_and_leaves_out_what_was_dropped() {
    let studio = Studio::bare();
    studio.ok(&["demo"]);
    let server = Server::start(studio.at("20 19:00"));
    let review = "/review?project=harbor&audience=client&since=2026-05-12";
    let (page, whole) = (server.get(review), server.get(&format!("{review}&format=html")));
    for anchor in whole.split("href=\"#").skip(1).map(|rest| rest.split('"').next().unwrap()) {
        assert_eq!(whole.matches(&format!("id=\"{anchor}\"")).count(), 1, "{anchor}");
    }
    assert_has(&whole, &["Other messages that are cited", "<svg", "rounds of client notes;"]);
    assert_lacks(&whole, &["Felix", "harbor-team"]);

    let offered = page.split("name=\"drop\" value=\"").find(|line| line.contains("<span>Rounds: ")).unwrap();
    let short = server.get(&format!("{review}&format=html&drop={}&drop=timeline", &offered[..12]));
    assert_lacks(&short, &["<svg", "rounds of client notes;"]);
    assert_eq!(server.ask(&format!("{review}&format=html&drop=0123456789ab"), &[], None).status, 409);
    assert_has(&server.ask(&format!("{review}&until=2026-05-01"), &[], None).text, &["400", "From is after To"]);
    assert_lacks(&page, &["Web loop"]);
}

#[test]
fn a_workbook_has_the_summary_and_its_prices_are_numbers() {
    let studio = week();
    studio.import(&Log::parse("5 | 8 10:00 | client | jon | - | scope state=quoted amount=€3,200 | Add a gull"));
    let path = studio.ok(&["incident", "harbor", "--format", "xlsx"]);
    let mut workbook = zip::ZipArchive::new(fs::File::open(path.trim()).unwrap()).unwrap();
    let mut xml = String::new();
    (0..workbook.len()).for_each(|index| _ = workbook.by_index(index).unwrap().read_to_string(&mut xml));
    assert_has(&xml, &["1 In short", "Extras: 1 quoted (€3,200)", "<v>3200</v>"]);
}

#[test]
fn the_settings_form_changes_only_what_it_shows() {
    let studio = week();
    studio.edit("daybook.yaml", "people:", "# Ask Mara first.\npeople:");
    let server = Server::start(&studio);
    let seen = between(&server.get("/settings"), "name=\"seen\" value=\"", "\"").to_owned();
    let before = studio.read("daybook.yaml");
    assert_has(&server.ask("/settings", &[], Some(&format!("seen={seen}&timezone=Mars"))).text, &["400", "Mars"]);
    assert_eq!(studio.read("daybook.yaml"), before);

    let form = format!(
        "seen={seen}&person.2.from=2026-05-11&person.2.until=2026-05-15&project.0.rounds=3&reader=command&remote=x"
    );
    server.post("/settings", &form);
    let after = studio.read("daybook.yaml");
    assert_has(&after, &["# Ask Mara first.", "2026-05-11..2026-05-15", "rounds_included: 3"]);
    assert_lacks(&after, &["reader", "remote"]);
    assert_has(&server.ask("/settings", &[], Some(&form)).text, &["400", "have changed since"]);
}

#[test]
fn an_upload_that_is_too_large_or_a_strangers_is_refused_before_it_is_sent() {
    let studio = Studio::bare();
    let server = Server::start(&studio);
    for (token, status) in [(server.token(), "413"), ("guess", "401")] {
        let mut stream = TcpStream::connect(&server.host).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let kind = "Content-Type: multipart/form-data; boundary=b\r\nContent-Length: 2000000000";
        write!(
            stream,
            "POST /import HTTP/1.1\r\nHost: {}\r\nAuthorization: Bearer {token}\r\n{kind}\r\n\r\n",
            server.host
        )
        .unwrap();
        let mut start = [0; 12];
        stream.read_exact(&mut start).unwrap();
        assert_eq!(String::from_utf8_lossy(&start[9..]), status);
    }
    assert!(!studio.vault.join("daybook.yaml").exists());
}

#[test]
fn a_first_export_with_no_time_zone_takes_the_browsers() {
    let studio = Studio::bare();
    let server = Server::start(&studio);
    let part =
        |name: &str, value: &str| format!("--b\r\nContent-Disposition: form-data; name={name}\r\n\r\n{value}\r\n");
    let chat = "13/05/2026, 00:10 - Mara: Jon, could you send the logo?\n13/05/2026, 09:00 - Jon: Sure\n";
    let form =
        part("export; filename=\"WhatsApp Chat with Harbor.txt\"", chat) + &part("zone", "Europe/Madrid") + "--b--\r\n";
    assert_eq!(server.ask("/import", &["Content-Type: multipart/form-data; boundary=b"], Some(&form)).status, 303);
    let started = Instant::now();
    while server.get("/import").contains("data-poll") {
        assert!(started.elapsed() < PATIENCE, "the import never ends");
        std::thread::sleep(Duration::from_millis(200));
    }
    assert_has(&studio.read("daybook.yaml"), &["timezone: Europe/Madrid"]);
    assert_has(&studio.section(13, 2), &["- 00:10 **request**", "whatsapp:Harbor/"]);
}

#[test]
fn a_yes_closes_a_doubtful_matter_and_a_no_makes_it_a_problem() {
    for (answer, problems) in [("/yes", 0), ("/no", 1)] {
        let studio = Studio::new();
        studio.at("11 18:30").import(&Log::parse(
            "1 | 4 09:10  | client | mara | - | ? | Jon, could you send us the logo files?
             2 | 11 18:00 | client | mara | - | - | Have a good evening",
        ));
        let journal = studio.read("memory/2026-05-11.md");
        let others: Vec<&str> = journal.lines().skip(1).filter(|line| !line.starts_with("opinions:")).collect();
        studio.write(
            "memory/2026-05-11.md",
            format!("---\nopinions: {{\"jsonl:client/1\": \"40%\"}}\n{}\n", others.join("\n")),
        );
        let server = Server::start(&studio);
        assert_has(
            between(&server.get("/"), "id=\"questions\"", "</section>"),
            &["logo files", "A no makes it a problem"],
        );
        assert_lacks(&server.post(answer, "id=client/1&back=/"), &["id=\"questions\""]);
        assert_eq!((studio.list(&["problems"]).len(), studio.list(&["open"]).len()), (problems, problems), "{answer}");
    }
}

#[test]
fn a_date_at_risk_names_and_chases_whoever_holds_it_up() {
    let studio = Studio::new();
    studio.at("8 19:00").import(&Log::parse(
        "1 | 4 09:00 | client | jon | - | deadline item=sc040 due=11 | Scene 040 by Monday
         2 | 5 09:00 | client | tom | - | request blocker item=sc040 to=jon | We cannot go on without the plates",
    ));
    let page = Server::start(&studio).get("/");
    assert_has(between(&page, "At risk", "</form>"), &["Waiting on Jon Reyes", "do=chase&amp;id=jsonl%3Aclient"]);
    assert!(between(&page, "do=chase", "&amp;seen").ends_with('2'));
}

#[test]
fn a_missed_deadline_is_closed_with_a_day_unless_that_is_taken_out() {
    let studio = week();
    studio.at("13 19:00").import(&Log::parse("5 | 13 10:00 | client | jon | - | - | Hello?"));
    let server = Server::start(&studio);
    assert_has(&server.get("/form?do=close&id=client/1"), &["name=\"on\" value=\"2026-05-13\"", "With no day"]);
    assert_has(&server.get("/form?do=close&id=client/2"), &["name=\"on\" value=\"\""]);
    assert_has(between(&server.get("/"), "id=\"plan\"", "</p>"), &["class=\"box tick\" data-form", "do=close"]);
    assert_has(&server.get("/open"), &["Raised 9 days ago"]);
}

#[test]
fn a_bare_price_keeps_its_currency_for_the_client_and_an_extra_can_be_none() {
    let studio = week();
    studio.import(&Log::parse(
        "5 | 8 10:00 | client | jon | - | request scope | Add a gull
         6 | 8 10:05 | team   | tom | - | scope amount=€400 | The gull costs us a day",
    ));
    studio.ok(&["fix", "team/6", "--extras", "client/5"]);
    let server = Server::start(&studio);
    server.post("/price", "id=client/5&amount=950&state=quoted");
    let copy = server.get("/review?project=harbor&audience=client&format=md");
    assert_has(&copy, &["| €950 |", "by hand, 8 May"]);
    assert_lacks(&copy, &["hand:", "jsonl:", "400"]);

    assert_has(&server.post("/agreed", "id=client/5"), &["No longer an extra"]);
    assert_eq!(studio.entry("5")["kinds"], serde_json::json!(["request"]));
    assert_has(&server.get("/project?id=harbor"), &["No work beyond what was agreed"]);
}

#[test]
fn saved_settings_can_be_undone_until_they_change_again() {
    let studio = week();
    let (server, before) = (Server::start(&studio), studio.read("daybook.yaml"));
    let save = || {
        let seen = between(&server.get("/settings"), "name=\"seen\" value=\"", "\"").to_owned();
        let page = server.post("/settings", &format!("seen={seen}&project.0.item.0.remove=yes"));
        format!("undo={}", between(&page, "name=\"undo\" value=\"", "\""))
    };
    let (entries, undo) = (studio.list(&["entries"]), save());
    assert_lacks(&studio.read("daybook.yaml"), &["sc040"]);
    assert_has(&server.post("/settings", &undo), &["Undone."]);
    assert_eq!((studio.read("daybook.yaml"), studio.list(&["entries"])), (before, entries));

    let undo = save();
    studio.edit("daybook.yaml", "people:", "# Ask Mara first.\npeople:");
    assert_has(&server.ask("/settings", &[], Some(&undo)).text, &["400", "have changed since"]);
    assert_has(&studio.read("daybook.yaml"), &["# Ask Mara first."]);
}

#[test]
fn a_message_or_its_chat_is_forgotten_only_once_that_is_confirmed() {
    let studio = week();
    studio.import(&Log::parse("5 | 8 10:00 | team | tom | - | decision | My new address is Quay Street 9"));
    let server = Server::start(&studio);
    assert_has(&server.get("/message?id=team/5"), &["/form?do=forget"]);
    assert_eq!(server.ask("/forget", &[], Some("id=team/5&form=yes")).status, 400);
    assert_ne!(studio.files_with("Quay Street"), [""; 0]);

    assert_has(&server.post("/forget", "id=team/5&form=yes&sure=yes"), &["is forgotten", "remain in git"]);
    assert_eq!(studio.files_with("Quay Street"), [""; 0]);
    assert_has(&server.post("/forget", "id=client/2&sure=yes&whole_chat=yes"), &["client is forgotten"]);
    assert!(studio.list(&["messages"]).iter().all(|message| message["chat"] != "client"));
}

#[test]
fn common_mistakes_are_explained_in_the_studios_language() {
    let mistakes = [
        ("/snooze", "id=client/2&date=2026-05-01", ["ya ha pasado", "уже прошёл"]),
        ("/close", "id=client/2&on=2026-06-01", ["aún no ha llegado", "ещё не наступил"]),
        ("/close", "id=client/2&on=2026-04-01", ["Empezó el", "Начало —"]),
        ("/price", "id=client/5&amount=lots", ["no es un importe", "не сумма"]),
        ("/close", "id=client/5", ["un sí o un no", "согласием или отказом"]),
        ("/note", "text=Launch&kind=deadline", ["necesita una fecha", "должна быть дата"]),
        ("/release", "id=client/2", ["campo vacío", "Не заполнено"]),
        ("/close", "id=client/99", ["Ninguna entrada", "Нет ни записи"]),
    ];
    for (nth, code) in ["es", "ru"].into_iter().enumerate() {
        let studio = week();
        studio.edit("daybook.yaml", "owner:", &format!("language: {code}\nowner:"));
        studio.import(&Log::parse("5 | 8 10:00 | client | jon | - | scope | Add a gull"));
        let server = Server::start(&studio);
        for (path, form, words) in mistakes {
            assert_has(&server.ask(path, &[], Some(&format!("{form}&form=yes"))).text, &["400", words[nth]]);
        }
    }
}

#[test]
fn a_link_stays_ticked_when_its_chat_has_a_comma_in_its_name() {
    let studio = week();
    studio.import(&Log::parse(
        "5 | 8 10:00 | Harbor, crew | mara | - | request to=tom    | Could you send the logo?
         6 | 8 11:00 | Harbor, crew | tom  | - | delivery closes=5 | Here is the logo",
    ));
    let form = Server::start(&studio).get("/form?do=fix&id=crew/6");
    assert_has(between(&form, "name=\"closes\"", ">"), &["Harbor, crew", " checked"]);
}

#[test]
fn an_ask_is_joined_to_an_extra_and_parted_from_it() {
    let studio = week();
    studio.import(&Log::parse(
        "5 | 8 10:00 | client | jon | - | scope title=gull | Add a gull
         6 | 8 11:00 | client | jon | - | scope title=bird | And a bird",
    ));
    let server = Server::start(&studio);
    assert_has(between(&server.get("/form?do=fix&id=client/6"), "about these extras", "</fieldset>"), &["ull"]);
    for (ticked, rows) in [("&extras=jsonl:client/5", 1), ("", 2)] {
        server.post("/fix", &format!("id=client/6&form=yes&kinds=scope{ticked}"));
        assert_eq!(studio.read("memory/harbor/out-of-scope.md").matches("| asked |").count(), rows);
    }
}
