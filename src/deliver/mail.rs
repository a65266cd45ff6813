//! Mail by SMTP, in plain text and HTML.

use std::{net::IpAddr, time::Duration};

use anyhow::Result;
use lettre::{
    Message, SmtpTransport, Transport,
    message::{
        Mailbox, MultiPart,
        header::{HeaderName, HeaderValue},
    },
    transport::smtp::{
        self,
        authentication::{Credentials, Mechanism},
        client::{Tls, TlsParameters},
        extension::ClientId,
    },
};
use reqwest::Url;
use serde_json::{Value, json};

use super::{Address, Dialect, Failure, Platform, Post, Retry};
use crate::{config::Output, http::Secret, model::words::shorten};

const HEADERS: [(&str, &str); 2] = [("X-Daybook", "digest"), ("Auto-Submitted", "auto-generated")];
const HEAD: &str = "<!doctype html>\n<meta name=\"viewport\" content=\"width=device-width\">\n\
    <body style=\"font: 15px/1.5 sans-serif; max-width: 44em\">";

pub struct Mail;

impl Platform for Mail {
    fn shape(&self) -> (Dialect, usize) {
        (Dialect::Plain, usize::MAX)
    }

    fn payload(&self, output: &Output, post: &Post) -> Value {
        json!({
            "from": output.from,
            "to": output.to,
            "subject": shorten(&post.title(), 150),
            "text": Dialect::Plain.spell(post),
            "html": format!("{HEAD}\n{}\n</body>", Dialect::Html.spell(post)),
        })
    }

    fn deliver(&self, to: Address, payload: &Value, key: &str) -> Result<(), Failure> {
        let message = message(to.output, payload, key)?;
        with_server(to, |server| server.send(&message).map(drop))
    }

    fn probe(&self, to: Address) -> Result<&'static str, Failure> {
        with_server(to, |server| server.test_connection().map(drop)).map(|()| "the mail server lets it in")
    }
}

fn message(output: &Output, payload: &Value, key: &str) -> Result<Message> {
    let field = |name: &str| payload[name].as_str().unwrap_or_default().to_owned();
    let from: Mailbox = field("from").parse()?;
    let id = format!("<daybook.{key}@{}>", from.email.domain());
    let mut builder = Message::builder().from(from).subject(field("subject")).message_id(Some(id));
    for address in &output.to {
        builder = builder.to(address.parse()?);
    }
    for (name, value) in HEADERS {
        builder = builder.raw_header(HeaderValue::new(HeaderName::new_from_ascii_str(name), value.to_owned()));
    }
    Ok(builder.multipart(MultiPart::alternative_plain_html(field("text"), field("html")))?)
}

fn with_server(
    Address { output, folder }: Address,
    work: impl FnOnce(&SmtpTransport) -> Result<(), smtp::Error>,
) -> Result<(), Failure> {
    let env = output.password_env.as_deref().or(output.token_env.as_deref());
    let password = Secret::named(env, output.password_file.as_deref().or(output.token_file.as_deref()), folder)?;
    work(&server(output, password.as_ref())?).map_err(|error| {
        let (hint, retry) = match error.is_permanent() {
            // A token runs out within the hour, and the next pass may have a new one.
            true if output.has_token() => ("; check `user` and the addresses, and renew the OAuth token", Retry::Soon),
            true => ("; check `user`, the password and the addresses", Retry::Seldom),
            false if error.is_transient() => ("", Retry::Soon),
            false => ("; check `base_url`", Retry::Soon),
        };
        let cause = password.map_or(error.to_string(), |password| password.redact(&error.to_string()));
        Failure { cause: format!("{}{hint}", shorten(&cause, 200)), retry }
    })
}

/// A password never crosses a network in the clear.
fn server(output: &Output, password: Option<&Secret>) -> Result<SmtpTransport> {
    let url = Url::parse(output.base_url.as_deref().unwrap_or_default())?;
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    let is_local = host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback());
    let secured = || TlsParameters::new(host.to_owned());
    let (tls, usual_port) = match url.scheme() {
        "smtps" => (Tls::Wrapper(secured()?), 465),
        _ if is_local => (Tls::None, 25),
        _ if password.is_some() => (Tls::Required(secured()?), 587),
        _ => (Tls::Opportunistic(secured()?), 25),
    };
    let mut builder = SmtpTransport::builder_dangerous(host).tls(tls).port(url.port().unwrap_or(usual_port));
    // Google's relay turns away a sender that greets it as 127.0.0.1.
    let from: Mailbox = output.from.as_deref().unwrap_or_default().parse()?;
    builder = builder.hello_name(ClientId::Domain(from.email.domain().to_owned()));
    if output.has_token() {
        builder = builder.authentication(vec![Mechanism::Xoauth2]);
    }
    if let Some((user, password)) = output.user.clone().zip(password) {
        builder = builder.credentials(Credentials::new(user, password.expose().to_owned()));
    }
    Ok(builder.timeout(Some(Duration::from_secs(30))).build())
}
