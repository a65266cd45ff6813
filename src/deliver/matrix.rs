//! Matrix, through the client-server API, into a room that is not encrypted.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::{Method, blocking::RequestBuilder};
use serde_json::{Value, json};

use super::{Address, Dialect, Failure, Platform, Post, Retry, web::Web};
use crate::{config::Output, http::Repeat};

const HINT: &str = "check the token and `room`, and that the account has joined it";

pub struct Matrix;

impl Platform for Matrix {
    /// An event has 65,536 bytes for two spellings, and a unit takes up to three.
    fn shape(&self) -> (Dialect, usize) {
        (Dialect::Html, 10_000)
    }

    fn payload(&self, _: &Output, post: &Post) -> Value {
        json!({
            "msgtype": "m.text",
            "body": Dialect::Plain.spell(post),
            "format": "org.matrix.custom.html",
            "formatted_body": Dialect::Html.spell(post),
            "m.mentions": {},
            "daybook.digest": true,
        })
    }

    fn deliver(&self, to: Address, payload: &Value, key: &str) -> Result<(), Failure> {
        self.probe(to)?;
        let web = Web::open(to, "")?;
        let request = in_room(&web, to, Method::PUT, &format!("send/m.room.message/{key}")).json(payload);
        web.expect(&web.ask(request, Repeat::Harmless)?, HINT)
    }

    /// A server would accept plain text in an encrypted room, against the wish of those in it.
    fn probe(&self, to: Address) -> Result<&'static str, Failure> {
        let web = Web::open(to, "")?;
        let reply = web.ask(in_room(&web, to, Method::GET, "state/m.room.encryption/"), Repeat::Harmless)?;
        match reply.status {
            404 if reply.json()["errcode"] == "M_NOT_FOUND" => Ok("its room is open to it, and not encrypted"),
            404 => Err(web.failure(&reply, "check `base_url`")),
            200 => {
                let cause = "the room is encrypted, and daybook posts only plain text; use a room that is not";
                Err(Failure { cause: cause.to_owned(), retry: Retry::Seldom })
            }
            _ => Err(web.failure(&reply, HINT)),
        }
    }
}

fn in_room(web: &Web, to: Address, method: Method, path: &str) -> RequestBuilder {
    let room = utf8_percent_encode(to.output.room.as_deref().unwrap_or_default(), NON_ALPHANUMERIC);
    web.request(method, &format!("/_matrix/client/v3/rooms/{room}/{path}")).bearer_auth(web.secret.expose())
}
