//! Real headless Chromium, through the WebDriver server that `DAYBOOK_TEST_WEBDRIVER` names.

use std::time::Duration;

use reqwest::{Method, blocking::Client};
use serde_json::{Value, json};

use super::Server;
use crate::{
    passes::{month, northlight},
    support::{assert_has, assert_lacks, provided},
};

const ENTER: char = '\u{e007}';

struct Browser {
    client: Client,
    session: String,
}

impl Browser {
    fn start(driver: &str) -> Browser {
        #[expect(deprecated, reason = "it is the provider that the program uses")]
        let provider = rustls::crypto::ring::default_provider();
        _ = provider.install_default();
        let client = Client::builder().no_proxy().timeout(Duration::from_secs(300)).build().unwrap();
        let mut browser = Browser { client, session: format!("{driver}/session") };
        let mut args = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--disable-background-networking",
            "--disable-component-update",
        ];
        // Chromium does not start as root with its sandbox.
        args.extend(std::env::var_os("DAYBOOK_TEST_AS_ROOT").map(|_| "--no-sandbox"));
        let wanted = json!({"goog:chromeOptions": {"args": args}, "goog:loggingPrefs": {"browser": "ALL"}, "timeouts": {"implicit": 120_000}});
        let session = browser.post("", json!({"capabilities": {"alwaysMatch": wanted}}));
        browser.session += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let answer: Value =
            self.client.post(format!("{}{path}", self.session)).json(&body).send().unwrap().json().unwrap();
        assert!(answer["value"]["error"].is_null(), "{path} {body}: {answer}");
        answer["value"].clone()
    }

    /// Waits for the element.
    fn find(&self, xpath: &str) -> Value {
        self.post("/element", json!({"using": "xpath", "value": xpath}))
    }

    fn act(&self, xpath: &str, verb: &str, body: Value) {
        let element = self.find(xpath);
        self.post(
            &format!("/element/{}/{verb}", element.as_object().unwrap().values().next().unwrap().as_str().unwrap()),
            body,
        );
    }

    fn click(&self, xpath: &str) {
        self.act(xpath, "click", json!({}));
    }

    fn script(&self, script: &str, args: Value) -> Value {
        self.post("/execute/sync", json!({"script": script, "args": args}))
    }

    fn text(&self, xpath: &str) -> String {
        self.script("return arguments[0].innerText", json!([self.find(xpath)])).as_str().unwrap().to_owned()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = self.client.request(Method::DELETE, &self.session).send();
    }
}

#[test]
fn from_today_to_a_problem_to_its_message_to_closing_it_to_search() {
    let Some(driver) = provided("DAYBOOK_TEST_WEBDRIVER") else { return };
    let studio = northlight();
    studio.at("20 19:00").import(&month());
    let (server, browser) = (Server::start(&studio), Browser::start(&driver));
    let visit = |path: &str| browser.post("/url", json!({"url": format!("http://{}{path}", server.host)}));
    let problems = "//h2[contains(., '4. Problems')]/following-sibling::ul[1]";

    browser.post("/url", json!({"url": server.address}));
    assert_eq!(browser.text("//h1"), "Wednesday 20 May 2026");
    browser.click(&format!("{problems}/li[strong = 'Blocked']/a[1]"));
    assert_has(&browser.text("//ol/li[@aria-current]"), &["Could you send us the final label artwork"]);
    browser.act("//input[@name = 'why']", "value", json!({"text": format!("came by courier{ENTER}")}));
    browser.find("//p[@id = 'state']/strong[. = 'closed']");
    assert_has(&studio.section(20, 2), &["“came by courier”"]);
    browser.click("//a[. = 'Today']");
    assert_lacks(&browser.text(problems), &["chased twice"]);

    browser.act("//body", "value", json!({"text": "/"}));
    assert_eq!(browser.script("return document.activeElement.name", json!([])), "q");
    browser.act("//input[@name = 'q']", "value", json!({"text": format!("accordion{ENTER}")}));
    assert_has(&browser.text("//ul[contains(@class, 'hits')]"), &["a real accordion"]);

    visit("/memory/harbor/videos.md");
    (0..2).for_each(|_| browser.click("//th/button[. = 'Rounds']"));
    assert_eq!(browser.text("//tbody/tr[1]/td[1]"), "Scene 040");

    let phone = json!({"width": 375, "height": 800, "deviceScaleFactor": 1, "mobile": true});
    browser.post("/goog/cdp/execute", json!({"cmd": "Emulation.setDeviceMetricsOverride", "params": phone}));
    for path in [
        "/",
        "/calendar",
        "/open",
        "/reviews",
        "/memory/harbor/deadlines.md",
        "/message?id=281",
        "/search?q=soup",
        "/review?project=harbor",
    ] {
        visit(path);
        assert_eq!(browser.script("return document.documentElement.scrollWidth", json!([])), 375, "{path}");
    }
    let log = browser.post("/se/log", json!({"type": "browser"}));
    assert_eq!(
        log.as_array().unwrap().iter().filter(|line| !line.to_string().contains("favicon")).collect::<Vec<_>>(),
        [&Value::Null; 0]
    );
}
