//! What an action did, kept until the page that follows it has said so.

use std::{collections::VecDeque, sync::Mutex};

use serde::Serialize;

use super::{Request, Response, Site, guard, locked};
use crate::model::Reporter;

/// How many can wait for their pages. A script that follows no redirect never fetches its own.
const KEPT: usize = 32;

/// The message that a page shows about the action before it.
#[derive(Default, Serialize)]
pub struct Flash {
    pub text: String,
    pub undo: Option<Undo>,
    pub warnings: Vec<String>,
}

/// The form that takes an action back.
#[derive(Serialize)]
pub struct Undo {
    pub address: &'static str,
    pub fields: Vec<(&'static str, String)>,
}

/// Those that no page has shown yet.
#[derive(Default)]
pub struct Flashes {
    count: u64,
    waiting: VecDeque<(String, Flash)>,
}

impl Flashes {
    fn take(&mut self, key: &str) -> Option<Flash> {
        let place = self.waiting.iter().position(|(own, _)| own == key)?;
        self.waiting.remove(place).map(|(_, flash)| flash)
    }

    /// Returns its key.
    fn put(&mut self, flash: Flash) -> String {
        self.count += 1;
        self.waiting.push_front((self.count.to_string(), flash));
        self.waiting.truncate(KEPT);
        self.count.to_string()
    }
}

impl Site {
    /// The one that the address names. Its key is easily guessed, so a page that is shown without the token has none.
    pub(super) fn take_flash(&self, request: &Request) -> Option<Flash> {
        let key = request.field("done").filter(|_| guard::lets_in(self, request))?;
        locked(&self.flashes).take(key)
    }

    /// Leads back to the page that a form was on, or else to `fallback`, and says there what was done.
    pub(super) fn go_back(&self, request: &Request, fallback: &str, flash: Flash) -> Response {
        self.go_to(&request.back().unwrap_or_else(|| fallback.to_owned()), flash)
    }

    pub(super) fn go_to(&self, address: &str, flash: Flash) -> Response {
        let joint = if address.contains('?') { '&' } else { '?' };
        Response::see(format!("{address}{joint}done={}", locked(&self.flashes).put(flash)))
    }
}

/// A pass's warnings, for the page and for the terminal that runs the server.
#[derive(Default)]
pub struct Warnings(Mutex<Vec<String>>);

impl Warnings {
    pub fn all(&self) -> Vec<String> {
        locked(&self.0).clone()
    }
}

impl Reporter for Warnings {
    fn warn(&self, text: &str) {
        eprintln!("warning: {}", text.replace(char::is_control, " "));
        locked(&self.0).push(text.to_owned());
    }

    fn progress(&self, _: &str, _: u64, _: u64) {}
}
