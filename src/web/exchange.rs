//! Requests and responses, apart from the server that carries them.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::model::Id;

const LARGEST_FORM: usize = 64 << 10;
/// Scripts and styles come from this server alone, and no page loads a picture or can be framed.
const POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_');

pub struct Request {
    pub is_post: bool,
    /// Decoded.
    pub path: String,
    headers: HeaderMap,
    /// From the form of a POST, and else from the query.
    fields: BTreeMap<String, String>,
}

pub struct Response {
    pub status: StatusCode,
    pub headers: Vec<(HeaderName, String)>,
    pub body: Vec<u8>,
}

impl Request {
    pub async fn read(request: axum::extract::Request) -> Option<Request> {
        let (head, body) = request.into_parts();
        let (is_post, body) = (head.method == Method::POST, axum::body::to_bytes(body, LARGEST_FORM).await.ok()?);
        let fields =
            form_urlencoded::parse(if is_post { &body } else { head.uri.query().unwrap_or_default().as_bytes() });
        let path = percent_decode_str(head.uri.path()).decode_utf8_lossy().into_owned();
        Some(Request { is_post, path, fields: fields.into_owned().collect(), headers: head.headers })
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap_or_default())
    }

    /// A field that was left empty is absent.
    pub fn field(&self, name: &str) -> Option<&str> {
        self.fields.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    /// The address that was asked for, less one field of its query. It cannot lead to another host.
    pub fn address_without(&self, field: &str) -> String {
        let others = self.fields.iter().filter(|(name, _)| *name != field);
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(others).finish();
        let address = address_of(self.path.trim_start_matches('/'));
        if query.is_empty() { address } else { format!("{address}?{query}") }
    }

    pub fn needed(&self, name: &str) -> Result<&str> {
        self.field(name).with_context(|| format!("`{name}` is missing; go back and fill it in"))
    }
}

impl Response {
    pub fn of(content_type: &str, body: impl Into<Vec<u8>>) -> Response {
        let charset = if content_type.starts_with("text/") { "; charset=utf-8" } else { "" };
        Response {
            status: StatusCode::OK,
            headers: vec![(header::CONTENT_TYPE, format!("{content_type}{charset}"))],
            body: body.into(),
        }
    }

    pub fn text(status: StatusCode, text: &str) -> Response {
        Response { status, ..Response::of("text/plain", text) }
    }

    pub fn see(address: String) -> Response {
        Response::text(StatusCode::SEE_OTHER, "").with(header::LOCATION, address)
    }

    pub fn with(mut self, name: HeaderName, value: String) -> Response {
        self.headers.push((name, value));
        self
    }

    pub fn finish(self) -> axum::response::Response {
        let mut response = axum::response::Response::new(self.body.into());
        *response.status_mut() = self.status;
        let always = [
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::REFERRER_POLICY, "same-origin"),
            (header::CACHE_CONTROL, "no-store"),
        ];
        for (name, value) in always.map(|(name, value)| (name, value.to_owned())).into_iter().chain(self.headers) {
            HeaderValue::from_str(&value).into_iter().for_each(|value| _ = response.headers_mut().insert(&name, value));
        }
        response
    }
}

/// Text as it stands in an address.
pub fn encode(text: &str) -> String {
    utf8_percent_encode(text, ESCAPED).to_string()
}

pub fn address_of(path: &str) -> String {
    format!("/{}", encode(path))
}

pub fn message_address(id: &Id) -> String {
    format!("/message?id={}", encode(id.as_str()))
}
