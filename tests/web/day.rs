//! A producer's day in real Chromium.

use serde_json::{Value, json};

use super::{Server, browser::Browser};
use crate::{
    passes::{month, northlight},
    support::{
        Log, Studio, assert_has, assert_lacks,
        double::{Answer, Double},
        provided,
    },
};

const CHAT: &str = "
    1 | 4 09:00 | client | jon  | - | deadline item=sc040 due=11 | Scene 040 by Monday, please
    2 | 4 09:10 | client | mara | - | request to=jon title=plates | Could you send the plates?
    3 | 5 09:00 | client | jon  | - | scope | Could you add a vertical cut?
    4 | 6 09:00 | team   | tom  | - | decision item=boat | The boat is green, since the disk died
    5 | 6 09:30 | client | mara | - | request to=jon title=logo | And the logo?
    6 | 12 09:00 | team  | tom  | - | - | I cannot go on without a licence
    7 | 12 09:30 | client | jon | - | - | They should be with you";

/// With a guess that message 7 settles the plates, and a guess at a blocker.
fn troubled() -> Studio {
    let studio = Studio::new();
    studio.at("12 19:00").import(&Log::parse(CHAT));
    let guesses = "- 09:30 **commitment** Jon Reyes: “They should be with you” · closes jsonl:client/2 · unsure · jsonl:client/7\n\
                   - 09:40 **blocker** Tom Novak: “no coffee” · unsure · jsonl:team/8\n";
    studio.edit("memory/2026-05-12.md", "## 3. ", &format!("{guesses}\n## 3. "));
    studio.ok(&["run", "update"]);
    studio
}

fn row(section: &str, id: &str) -> String {
    format!("#{section} .row[data-id='jsonl:{id}']")
}

fn record(studio: &Studio) -> Value {
    json!([studio.list(&["entries"]), studio.list(&["open"]), studio.list(&["problems"])])
}

#[test]
fn every_action_says_what_it_did_and_can_be_undone() {
    let Some(driver) = provided("DAYBOOK_TEST_WEBDRIVER") else { return };
    let studio = troubled();
    let server = Server::start(&studio);
    let browser = Browser::start(&driver, &server);
    let before = record(&studio);
    let undo = |said: &str, line: &[&str]| {
        assert_has(&browser.text("#toast"), &[said]);
        assert_has(&studio.section(12, 2), line);
        browser.press("u");
        assert_eq!((browser.text("#toast").trim(), &record(&studio)), ("Undone.", &before), "{said}");
    };
    let focused = || browser.script("return document.activeElement.dataset.id", json!([]));

    browser.press("jcby courier");
    browser.set("[name=on]", "2026-05-11");
    browser.click("[value=dropped]");
    browser.press("\n");
    assert_lacks(&browser.text("#problems"), &["Missed"]);
    assert_ne!(focused(), Value::Null);
    undo("Closed: Scene 040", &["“by courier” · state dropped · on 2026-05-11"]);
    assert_eq!(focused(), "jsonl:client/1");

    browser.press("s");
    browser.fill("[name=why]", "she is away\n");
    undo("Snoozed until Wed 13 May", &["**snoozed**", "“she is away”"]);

    browser.press("m");
    browser.set("[name=date]", "2026-05-08");
    browser.fill("[name=why]", "agreed by phone\n");
    assert_has(&browser.text(".panel [role=alert]"), &["has passed"]);
    browser.set("[name=date]", "2026-05-20");
    browser.press("\n");
    undo("Moved to Wed 20 May", &["to 2026-05-20", "“agreed by phone”"]);

    browser.focus(&row("problems", "client/3"));
    browser.press("p€900");
    browser.fill("[name=title]", "vertical cut");
    browser.click("[value=approved]");
    browser.press("\n");
    assert_eq!(studio.list(&["billing"])[0]["amount"], 900);
    undo("Extra updated: vertical cut", &["amount €900 · state approved"]);

    browser.focus(&row("problems", "client/5"));
    browser.press("h");
    assert_has(
        browser.script("return document.querySelector('textarea').value", json!([])).as_str().unwrap(),
        &["Jon", "logo"],
    );
    browser.press("\n");
    assert_has(&browser.text("#toast"), &["Copied"]);
    browser.press("e");
    browser.click("[name=to] [value=vera]");
    browser.click(".panel .primary");
    assert_has(&browser.text(&row("problems", "client/5")), &["Waiting on Vera Maas"]);
    undo("Corrected: logo", &["to “jon” → “vera”"]);

    assert_has(&browser.text("#questions .effect"), &["A yes closes it", "It clears “Waiting: plates”"]);
    for (key, said, line) in [("y", "Answered yes", "sure “no” → “yes”"), ("x", "Answered no", "→ none")] {
        browser.focus(&row("questions", "client/2"));
        browser.press(key);
        assert_lacks(&browser.text("main"), &["Questions for you"]);
        assert_eq!(browser.text("#problems").contains("Plates"), key == "x");
        undo(said, &[line]);
    }

    browser.click(&format!("{} .tick", row("plan", "client/5")));
    undo("Closed: logo", &["closes jsonl:client/5"]);
    browser.press("nHelen rang\n");
    undo("Noted: Helen rang", &["**note**"]);

    browser.visit("/unsure");
    browser.focus(".row[data-id='jsonl:team/8']");
    browser.press("y");
    undo("Confirmed", &["**fixed** jsonl:team/8"]);
    browser.visit("/message?id=team/6");
    browser.press("e");
    browser.click("[value=blocker]");
    browser.press("\n");
    undo("The message is an entry now", &["**blocker** Tom Novak: “I cannot go on"]);
    browser.visit("/message?id=team/4");
    browser.press("rA disk failed\n");
    undo("client's review", &["**released**", "A disk failed"]);
    browser.press("x");
    undo("Taken out of the record", &["**struck** jsonl:team/4"]);
    browser.visit("/project?id=harbor");
    browser.click("[aria-label='Set its state: Boat']");
    browser.click("[value=delivered]");
    browser.press("\n");
    assert_has(&browser.text(".board > :last-child"), &["Boat"]);
    undo("Boat: delivered", &["state delivered"]);

    browser.visit("/settings");
    browser.fill("[name=studio]", " Films\n");
    assert_has(&studio.read("daybook.yaml"), &["Films"]);
    browser.press("u");
    assert_lacks(&studio.read("daybook.yaml"), &["Films"]);

    browser.visit("/message?id=team/4");
    browser.press("f");
    browser.click("[name=sure]");
    browser.press("\n");
    assert_has(&browser.text("#toast"), &["The message is forgotten"]);
    assert_eq!(studio.files_with("the disk died"), [""; 0]);

    browser.press("a");
    browser.fill("[action='/ask'] [name=q]", "what is late?\n");
    assert_has(&browser.text("#answer"), &["Scene 040"]);
    assert_eq!(browser.complaints(), [""; 0]);
}

#[test]
fn a_double_click_acts_on_one_row_and_a_stale_form_on_none() {
    let Some(driver) = provided("DAYBOOK_TEST_WEBDRIVER") else { return };
    let studio = troubled();
    let server = Server::start(&studio);
    let browser = Browser::start(&driver, &server);
    browser.double_click("#plan button.tick");
    assert_eq!(studio.section(12, 2).matches("**closed**").count(), 1);

    browser.focus(&row("problems", "client/5"));
    browser.press("cit came");
    studio.import(&Log::parse("9 | 12 18:00 | client | mara | - | request to=jon repeats=client/5 | Still no logo"));
    browser.press("\n");
    assert_has(&browser.text(".panel [role=alert]"), &["has changed", "chased once"]);
    assert_lacks(&studio.section(12, 2), &["it came"]);
    browser.press("\n");
    assert_has(&studio.section(12, 2), &["“it came”"]);

    let unsure = || studio.section(12, 2).matches("· unsure ·").count();
    assert_eq!(unsure(), 2);
    browser.visit("/unsure");
    browser.double_click("[formaction='/confirm']");
    assert_eq!(unsure(), 1);
}

#[test]
fn asking_for_proposals_keeps_what_was_typed_and_a_failed_undo_can_be_tried_again() {
    let Some(driver) = provided("DAYBOOK_TEST_WEBDRIVER") else { return };
    let (studio, model) = (troubled(), Double::start(|_| Answer::json(401, json!({}))));
    let before =
        studio.read("daybook.yaml") + &format!("reader: {{type: openai, model: m, base_url: {}}}\n", model.url);
    studio.write("daybook.yaml", &before);
    let server = Server::start(&studio);
    let browser = Browser::start(&driver, &server);
    browser.visit("/settings");
    browser.fill("[name='person.0.role']", "juggler");
    browser.click("[form=propose]");
    browser.find("[name=with_model]");
    browser.click(".settings .primary");
    let saved = studio.read("daybook.yaml");
    assert_has(&saved, &["juggler"]);

    studio.write("daybook.yaml", format!("# Ask Mara first.\n{saved}"));
    browser.click("#toast button");
    assert_has(&browser.text("#toast"), &["have changed since"]);
    studio.write("daybook.yaml", saved);
    browser.click("#toast button");
    assert_eq!(studio.read("daybook.yaml"), before);
}

#[test]
fn a_first_run_goes_from_an_upload_through_the_settings_to_today() {
    let Some(driver) = provided("DAYBOOK_TEST_WEBDRIVER") else { return };
    let studio = Studio::bare();
    let server = Server::start(studio.at("12 19:00"));
    let browser = Browser::start(&driver, &server);
    browser.fill("[type=file]", &studio.export("holiday.png", [0x89, b'P', b'N', b'G', 0, 1]));
    browser.click("main .primary");
    assert_has(&browser.text("#cause"), &["holiday.png"]);
    assert_lacks(&browser.text("#cause"), &["daybook-upload"]);

    let chat = CHAT.replace("| client", "| harbor-client").replace("| team", "| harbor-team");
    browser.fill("[type=file]", &studio.export("chat.jsonl", Log::parse(&chat).jsonl()));
    browser.click("main .primary");
    assert_has(&browser.text("#imported"), &["Read 7 messages: 7 new"]);
    browser.click("#imported .primary");
    browser.fill("[name=studio]", "Northlight");
    browser.fill("[name='project.0.pasted']", "- Packshot\n- Final film, video");
    browser.click("[aria-label=harbor-team] [value=ignored]");
    browser.click("[aria-label=jon i] [value=client]");
    browser.click(".sticky .primary");

    assert_has(&browser.text("#toast"), &["The settings are saved"]);
    assert_has(&browser.text("#problems"), &["Missed"]);
    let settings = studio.read("daybook.yaml");
    assert_has(
        &settings,
        &["studio: Northlight", "name: Final film", "type: video", "ignore: true", "# side is studio"],
    );
    assert_eq!((browser.complaints(), studio.git(&["status", "--porcelain"])), (Vec::new(), String::new()));
}

const PAGES: [&str; 18] = [
    "/",
    "/open",
    "/projects",
    "/project?id=harbor",
    "/person?id=jon",
    "/calendar",
    "/reviews",
    "/review?project=harbor&audience=client",
    "/memory/2026-05-20.md",
    "/memory/harbor/out-of-scope.md",
    "/message?id=281",
    "/search?q=soup",
    "/form?do=fix&id=225",
    "/form?do=price&id=212",
    "/form?do=forget&id=225",
    "/ask",
    "/import",
    "/settings",
];

#[test]
fn every_page_fits_a_phone_and_a_laptop_and_axe_finds_no_serious_fault() {
    let Some((driver, axe)) = provided("DAYBOOK_TEST_WEBDRIVER").zip(provided("DAYBOOK_TEST_AXE")) else { return };
    let studio = northlight();
    studio.at("20 19:00").import(&month());
    let server = Server::start(&studio);
    let browser = Browser::start(&driver, &server);
    let audit = std::fs::read_to_string(axe).unwrap()
        + ";return axe.run().then(({violations}) => violations.filter(({impact}) => ['serious', 'critical'].includes(impact))
            .map(({id, nodes}) => `${id}: ${nodes[0].html}`))";
    let clipped = "return [document.documentElement, ...document.querySelectorAll('.table')]
        .filter((box) => box.scrollWidth > box.clientWidth).length";
    for (width, scheme) in [(1280, "light"), (375, "dark")] {
        browser.resize(width);
        browser.command(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
        );
        for path in PAGES {
            browser.visit(path);
            assert_eq!(browser.script(clipped, json!([])), 0, "{path} at {width}");
            assert_eq!(browser.script(&audit, json!([])), json!([]), "{path} at {width}");
        }
        for (path, first) in [("/", "#problems .row"), ("/message?id=281", ".message[aria-current]")] {
            browser.visit(path);
            let top = browser.script("return arguments[0].getBoundingClientRect().top", json!([browser.find(first)]));
            assert!((0.0..400.0).contains(&top.as_f64().unwrap()), "{path} at {width}: {top}");
        }
    }
    browser.visit("/review?project=harbor");
    browser.click("//table[.//th = 'Kind']//th/button[. = 'Source']");
    assert_has(&browser.text("//table[.//th = 'Kind']/tbody/tr[1]/td[1]"), &["20 Apr"]);
    browser.click("//table[.//th = 'Kind']//th/button[. = 'Source']");
    assert_has(&browser.text("//table[.//th = 'Kind']/tbody/tr[1]/td[1]"), &["20 May"]);
    assert_eq!(browser.complaints(), [""; 0]);
}
