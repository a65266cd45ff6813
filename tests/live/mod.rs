//! Live sources, against doubles on loopback and, where the environment names them, real servers.

mod discord;
mod dovecot;
mod fake;
mod folder;
mod matrix;
mod passes;
mod settings;
mod slack;
mod synapse;
mod telegram;

use serde_json::Value;

use crate::support::{Ran, SETTINGS, Studio, time};

/// No test lets this into a file or an error.
const TOKEN: &str = "4242:quiet-otter-lantern";

/// The usual studio, with these sources, and the token in `TOKEN`.
fn studio_with(sources: &[String]) -> Studio {
    let studio = Studio::with_settings(&settings_with(sources));
    studio.set_env("TOKEN", TOKEN);
    studio
}

fn settings_with(sources: &[String]) -> String {
    format!("{SETTINGS}sources: [{}]\n", sources.join(", "))
}

fn source(name: &str, kind: &str, url: &str) -> String {
    format!("{{name: {name}, type: {kind}, token_env: TOKEN, base_url: \"{url}\"}}")
}

/// Of a time as [`time`] reads it.
fn seconds(short: &str) -> i64 {
    chrono::DateTime::parse_from_rfc3339(&time(short)).unwrap().timestamp()
}

impl Studio {
    /// A command that must end with this status and keep the token to itself.
    #[track_caller]
    fn ends(&self, status: i32, words: &[&str]) -> Ran {
        let ran = self.run(words);
        assert_eq!(ran.status, status, "daybook {words:?}: {}{}", ran.out, ran.err);
        assert!(!ran.out.contains(TOKEN) && !ran.err.contains(TOKEN), "{}{}", ran.out, ran.err);
        assert_eq!(self.files_with(TOKEN), Vec::<String>::new());
        ran
    }

    /// Standard error of an update at this time.
    #[track_caller]
    fn update(&self, now: &str, status: i32) -> String {
        self.at(now).ends(status, &["run", "update"]).err
    }

    /// One field of each message in the archive.
    #[track_caller]
    fn each_message(&self, field: &str) -> Vec<String> {
        let shown = |value: &Value| value.as_str().map_or(value.to_string(), str::to_owned);
        self.list(&["messages"]).iter().map(|message| shown(&message[field])).collect()
    }

    #[track_caller]
    fn journal_of(&self, day: u32) -> String {
        self.read(&format!("memory/2026-05-{day:02}.md"))
    }
}
