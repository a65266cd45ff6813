//! Who may ask. Without a token, only pages that call this machine by its own name; with one, whoever has it.

use anyhow::Result;
use axum::http::{StatusCode, header};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{Request, Response, Site};

const COOKIE: &str = "daybook_token=";

/// The answer to a request that is not to be routed.
pub fn refuse(site: &Site, request: &Request) -> Option<Result<Response>> {
    let host = request.header("host").unwrap_or_default();
    let forbid = |why: &str| Some(Ok(Response::text(StatusCode::FORBIDDEN, why)));
    // Another site can point a name of its own at this machine, but it cannot have the token's cookie sent there.
    if site.token.is_none() && !is_loopback(host) {
        return forbid("Open this page as localhost, or serve it with a token.");
    }
    let is_ours = |origin: &str| ["http://", "https://"].iter().any(|scheme| origin.strip_prefix(scheme) == Some(host));
    let is_foreign = request.header("origin").is_some_and(|origin| !is_ours(origin));
    let is_foreign_form = request.is_post && request.header("sec-fetch-site").is_some_and(|from| from != "same-origin");
    if is_foreign || is_foreign_form {
        return forbid("The request came from another site.");
    }

    let token = site.token.as_ref()?.expose();
    // Comparing digests takes the same time however much of a guess is right.
    let is_right = |given: &str| Sha256::digest(given) == Sha256::digest(token);
    let in_cookies =
        request.header("cookie").into_iter().flat_map(|all| all.split("; ")).filter_map(|one| one.strip_prefix(COOKIE));
    let mut given = in_cookies.chain(request.header("authorization").and_then(|value| value.strip_prefix("Bearer ")));
    if request.field("token").is_some_and(is_right) {
        let cookie = format!("{COOKIE}{token}; Path=/; HttpOnly; SameSite=Lax; Max-Age=2592000");
        return Some(Ok(Response::see("/".to_owned()).with(header::SET_COOKIE, cookie)));
    }
    let login = || {
        site.page("login.html", "Sign in", "", json!({}))
            .map(|page| Response { status: StatusCode::UNAUTHORIZED, ..page })
    };
    (!given.any(is_right) && !request.path.starts_with("/assets/")).then(login)
}

fn is_loopback(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    name == "localhost"
        || name.trim_matches(['[', ']']).parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback())
}
