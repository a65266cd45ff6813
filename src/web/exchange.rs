//! Requests and responses, apart from the server that carries them.

use anyhow::{Context, Result};
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::upload::{Refusal, Upload};
use crate::{
    journal::line::parse_date,
    model::{Date, Id, Mistake},
};

const LARGEST_FORM: usize = 2 << 20;
/// Scripts and styles come from this server alone, and no page can be framed.
const POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_');

/// What a page or a form is asked for with.
pub struct Request {
    pub is_post: bool,
    /// Decoded.
    pub path: String,
    headers: HeaderMap,
    /// From the form of a POST, and else from the query.
    pub fields: Vec<(String, String)>,
    pub upload: Option<Result<Upload, Refusal>>,
}

/// An answer, before it gets the headers that all have.
pub struct Response {
    pub status: StatusCode,
    pub headers: Vec<(HeaderName, String)>,
    pub body: Vec<u8>,
}

impl Request {
    /// Without its body.
    pub fn of(incoming: &axum::extract::Request) -> Request {
        let is_post = incoming.method() == Method::POST;
        let query = incoming.uri().query().filter(|_| !is_post).unwrap_or_default();
        Request {
            is_post,
            path: percent_decode_str(incoming.uri().path()).decode_utf8_lossy().into_owned(),
            headers: incoming.headers().clone(),
            fields: form_urlencoded::parse(query.as_bytes()).into_owned().collect(),
            upload: None,
        }
    }

    /// Returns whether the body was small enough.
    pub async fn read_form(&mut self, incoming: axum::extract::Request) -> bool {
        let Ok(body) = axum::body::to_bytes(incoming.into_body(), LARGEST_FORM).await else { return false };
        if self.is_post {
            self.fields = form_urlencoded::parse(&body).into_owned().collect();
        }
        true
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap_or_default())
    }

    /// A field that was left empty is absent.
    pub fn field(&self, name: &str) -> Option<&str> {
        self.given(name).filter(|value| !value.is_empty())
    }

    /// Even if it was left empty.
    pub fn given(&self, name: &str) -> Option<&str> {
        self.fields.iter().rfind(|(own, _)| own == name).map(|(_, value)| value.trim())
    }

    /// The values of the ticked boxes with this name.
    pub fn all(&self, name: &str) -> Vec<&str> {
        let named = self.fields.iter().filter(|(own, value)| own == name && !value.is_empty());
        named.map(|(_, value)| value.as_str()).collect()
    }

    pub fn date(&self, name: &str) -> Result<Option<Date>> {
        self.field(name).map(parse_date).transpose()
    }

    /// The page that a form came from, if that is one of this site's.
    pub fn back(&self) -> Option<String> {
        let is_plain = |back: &&str| back.bytes().all(|byte| byte.is_ascii_graphic() && !b"\\#".contains(&byte));
        self.field("back")
            .filter(|back| back.starts_with('/') && !back.starts_with("//"))
            .filter(is_plain)
            .map(str::to_owned)
    }

    /// The address that was asked for, less one field of its query. It cannot lead to another host.
    pub fn address_without(&self, field: &str) -> String {
        let others = self.fields.iter().filter(|(name, _)| name != field && !self.is_post);
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(others).finish();
        let address = address_of(self.path.trim_start_matches('/'));
        if query.is_empty() { address } else { format!("{address}?{query}") }
    }

    pub fn needed(&self, name: &str) -> Result<&str> {
        self.field(name).with_context(|| Mistake::Missing { field: name.to_owned() })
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

    /// A file to save.
    pub fn download(name: &str, content: Vec<u8>) -> Response {
        let content_type = match name.rsplit('.').next() {
            Some("csv") => "text/csv",
            Some("ics") => "text/calendar",
            Some("html") => "text/html",
            Some("xlsx") => "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
            _ => "text/markdown",
        };
        let disposition = format!("attachment; filename*=UTF-8''{}", encode(name));
        Response::of(content_type, content).with(header::CONTENT_DISPOSITION, disposition)
    }

    pub fn with_status(self, status: StatusCode) -> Response {
        Response { status, ..self }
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
            if let Ok(value) = HeaderValue::from_str(&value) {
                response.headers_mut().insert(name, value);
            }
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

pub fn project_address(id: &str) -> String {
    format!("/project?id={}", encode(id))
}

pub fn person_address(id: &str) -> String {
    format!("/person?id={}", encode(id))
}
