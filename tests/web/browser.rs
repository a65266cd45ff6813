//! Real headless Chromium, through the WebDriver server that `DAYBOOK_TEST_WEBDRIVER` names.

use std::time::Duration;

use reqwest::{Method, blocking::Client};
use serde_json::{Value, json};

use super::Server;

pub struct Browser {
    host: String,
    client: Client,
    session: String,
}

impl Browser {
    /// Signed in, on the site's first page.
    pub fn start(driver: &str, server: &Server) -> Browser {
        #[expect(deprecated, reason = "it is the provider that the program uses")]
        let provider = rustls::crypto::ring::default_provider();
        _ = provider.install_default();
        let client = Client::builder().no_proxy().timeout(Duration::from_secs(300)).build().unwrap();
        let mut browser = Browser { host: server.host.clone(), client, session: format!("{driver}/session") };
        let mut args = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--disable-background-networking",
            "--disable-component-update",
        ];
        // Chromium does not start as root with its sandbox.
        args.extend(std::env::var_os("DAYBOOK_TEST_AS_ROOT").map(|_| "--no-sandbox"));
        let wanted = json!({"goog:chromeOptions": {"args": args}, "goog:loggingPrefs": {"browser": "ALL"}, "timeouts": {"implicit": 120_000, "script": 120_000}});
        let session = browser.post("", json!({"capabilities": {"alwaysMatch": wanted}}));
        browser.session += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser.resize(1280);
        browser.post("/url", json!({"url": server.address}));
        browser
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let answer: Value =
            self.client.post(format!("{}{path}", self.session)).json(&body).send().unwrap().json().unwrap();
        assert!(answer["value"]["error"].is_null(), "{path} {body}: {answer}");
        answer["value"].clone()
    }

    pub fn visit(&self, path: &str) {
        self.post("/url", json!({"url": format!("http://{}{path}", self.host)}));
    }

    /// Waits for the element. The selector is CSS, or XPath if it starts with a slash.
    pub fn find(&self, selector: &str) -> Value {
        let using = if selector.starts_with('/') { "xpath" } else { "css selector" };
        self.post("/element", json!({"using": using, "value": selector}))
    }

    /// Until the page has what it asked the server for.
    fn settle(&self) {
        self.find("main:not([aria-busy])");
    }

    fn act(&self, selector: &str, verb: &str, body: Value) {
        let element = self.find(selector);
        self.script("arguments[0].scrollIntoView({block: 'center'})", json!([element]));
        let id = element.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.post(&format!("/element/{id}/{verb}"), body);
        self.settle();
    }

    pub fn click(&self, selector: &str) {
        self.act(selector, "click", json!({}));
    }

    /// Types into a field, or gives a file's path to one that takes files.
    pub fn fill(&self, selector: &str, text: &str) {
        self.act(selector, "value", json!({"text": text}));
    }

    /// For a date, which is typed differently in each locale.
    pub fn set(&self, selector: &str, value: &str) {
        self.script("arguments[0].value = arguments[1]", json!([self.find(selector), value]));
    }

    pub fn focus(&self, selector: &str) {
        self.script("arguments[0].focus()", json!([self.find(selector)]));
    }

    /// Presses each key wherever the focus is. A line break is Enter.
    pub fn press(&self, keys: &str) {
        for key in keys.replace('\n', "\u{e007}").chars() {
            let actions = json!([{"type": "keyDown", "value": key}, {"type": "keyUp", "value": key}]);
            self.post("/actions", json!({"actions": [{"type": "key", "id": "keys", "actions": actions}]}));
            self.settle();
        }
    }

    /// The second click comes after the page has changed, which is the worst case.
    pub fn double_click(&self, selector: &str) {
        let middle =
            "const box = arguments[0].getBoundingClientRect(); return [box.x + box.width / 2, box.y + box.height / 2]";
        let place = self.script(middle, json!([self.find(selector)]));
        for count in [1, 2] {
            for event in ["mousePressed", "mouseReleased"] {
                let click = json!({"type": event, "x": place[0], "y": place[1], "button": "left", "clickCount": count});
                self.command("Input.dispatchMouseEvent", click);
            }
            self.settle();
        }
    }

    pub fn command(&self, name: &str, parameters: Value) {
        self.post("/goog/cdp/execute", json!({"cmd": name, "params": parameters}));
    }

    pub fn resize(&self, width: u32) {
        let screen = json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": width < 500});
        self.command("Emulation.setDeviceMetricsOverride", screen);
    }

    pub fn script(&self, script: &str, args: Value) -> Value {
        self.post("/execute/sync", json!({"script": script, "args": args}))
    }

    pub fn text(&self, selector: &str) -> String {
        self.script("return arguments[0].innerText", json!([self.find(selector)])).as_str().unwrap().to_owned()
    }

    /// The faults of script and of policy so far. A form that is refused is neither.
    pub fn complaints(&self) -> Vec<String> {
        let log = self.post("/se/log", json!({"type": "browser"}));
        let lines =
            log.as_array().unwrap().iter().filter(|line| line["source"] != "network" && line["level"] != "INFO");
        lines.map(Value::to_string).collect()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = self.client.request(Method::DELETE, &self.session).send();
    }
}
