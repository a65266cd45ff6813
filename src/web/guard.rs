//! Who may ask: whoever has the token, and never from another site's page.

use anyhow::Result;
use axum::http::{StatusCode, header};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{Request, Response, Site, render::Frame};
use crate::text::digest;

const COOKIE: &str = "daybook_";

/// The answer to a request that is not to be routed.
pub fn refuse(site: &Site, request: &Request) -> Option<Result<Response>> {
    if is_foreign(request) {
        return Some(Ok(Response::text(StatusCode::FORBIDDEN, "The request came from another site.")));
    }
    let token = site.token.expose();
    if request.field("token").is_some_and(|given| is_same(given, token)) {
        // A program that fetches a file keeps no cookie.
        return (request.is_post || request.path != "/export").then(|| Ok(sign_in(request, token)));
    }
    if lets_in(site, request) || opens_feed(site, request) {
        return None;
    }
    let login = site.titled(request, Frame { name: "login", title: "site.sign_in", nav: "" }, json!({}));
    Some(login.map(|page| page.with_status(StatusCode::UNAUTHORIZED)))
}

/// By its headers alone, so that nothing is stored of a stranger's upload.
pub fn lets_in(site: &Site, request: &Request) -> bool {
    let cookies = request.header("cookie").into_iter().flat_map(|all| all.split("; "));
    let in_cookies = cookies.filter_map(|cookie| Some(cookie.strip_prefix(COOKIE)?.split_once('=')?.1));
    let mut given = in_cookies.chain(request.header("authorization").and_then(|value| value.strip_prefix("Bearer ")));
    !is_foreign(request) && given.any(|given| is_same(given, site.token.expose()))
}

fn is_foreign(request: &Request) -> bool {
    let host = request.header("host").unwrap_or_default();
    let is_ours = |origin: &str| ["http://", "https://"].iter().any(|scheme| origin.strip_prefix(scheme) == Some(host));
    let is_foreign_form = request.is_post && request.header("sec-fetch-site").is_some_and(|from| from != "same-origin");
    is_foreign_form || request.header("origin").is_some_and(|origin| !is_ours(origin))
}

/// Opens the calendar of deadlines and nothing else, so it can be given to a calendar program.
pub fn feed_key(site: &Site) -> String {
    digest(format!("feed {}", site.token.expose()), 32)
}

fn opens_feed(site: &Site, request: &Request) -> bool {
    let is_feed = request.path == "/export" && request.field("format") == Some("ics");
    let has_key = request.field("key").is_some_and(|given| is_same(given, &feed_key(site)));
    !request.is_post && is_feed && has_key
}

/// Moves the token from the address to a cookie. A browser shares cookies among a host's ports, so each token's has a
/// name of its own.
fn sign_in(request: &Request, token: &str) -> Response {
    let cookie = format!("{COOKIE}{}={token}; Path=/; HttpOnly; SameSite=Lax; Max-Age=2592000", digest(token, 8));
    let address = if request.is_post { "/".to_owned() } else { request.address_without("token") };
    Response::see(address).with(header::SET_COOKIE, cookie)
}

/// Comparing digests takes the same time however much of a guess is right.
fn is_same(given: &str, secret: &str) -> bool {
    Sha256::digest(given) == Sha256::digest(secret)
}
