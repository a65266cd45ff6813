//! The few IMAP commands that reading needs, over a blocking connection. imap-proto parses the answers.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::IpAddr,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::{
    Engine,
    engine::general_purpose::{STANDARD, STANDARD_NO_PAD},
};
use imap_proto::{AttributeValue, MailboxDatum, NameAttribute, Response, ResponseCode, Status};
use reqwest::Url;

use super::socket::{Stream, connect, secure};
use crate::{
    http::Secret,
    model::{Date, Time, words::shorten},
};

/// How much of a mail is fetched. Its words come first; what is cut off is attachments.
const FETCHED: usize = 32 << 20;
const LARGEST_ANSWER: u64 = 64 << 20;
const BROKE: &str = "the connection to the mail server broke; the next pass goes on from there";

/// A connection that is logged in.
pub struct Session {
    stream: BufReader<Box<dyn Stream>>,
    password: Secret,
}

#[derive(Clone, Copy, Default)]
pub struct Mailbox {
    pub validity: u32,
    pub next_uid: u32,
}

/// One mail, as the server has it.
pub struct Fetched<'a> {
    pub uid: u32,
    pub raw: &'a [u8],
    pub received: Option<Time>,
}

/// The server's words, if it refused a command.
type Refusal = Option<String>;

impl Session {
    /// The password, which may be an OAuth access token, is sent only over TLS or to this machine.
    pub fn open(address: &str, user: &str, password: &Secret, is_token: bool) -> Result<Session> {
        let url =
            Url::parse(address).context("its `base_url` is no address; write one such as imaps://mail.example.org")?;
        let (host, has_tls) = (url.host_str().unwrap_or_default().trim_matches(['[', ']']), url.scheme() == "imaps");
        let socket = connect(host, url.port().unwrap_or(if has_tls { 993 } else { 143 }))
            .map_err(|cause| anyhow!("it did not answer: {cause}; check the network and `base_url`"))?;
        let first: Box<dyn Stream> = if has_tls { secure(host, &socket)? } else { Box::new(socket.try_clone()?) };
        let mut session = Session { stream: BufReader::new(first), password: password.clone() };
        let is_greeted = session.answer().is_ok_and(|greeting| greeting.starts_with(b"* OK"));
        ensure!(is_greeted, "no mail server greets it at `base_url`; port 993 takes imaps:// and port 143 imap://");
        // A bridge on this machine is named by its number, and has no certificate that anyone vouches for.
        if !has_tls && !host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback()) {
            match session.run(&["STARTTLS"], |_| Ok(()))? {
                None => session.stream = BufReader::new(secure(host, &socket)?),
                Some(_) if socket.peer_addr()?.ip().is_loopback() => {}
                Some(_) => bail!("the server offers no encryption, so the password was not sent; use imaps://"),
            }
        }
        if is_token { session.authenticate(user) } else { session.log_in(user) }?;
        Ok(session)
    }

    fn log_in(&mut self, user: &str) -> Result<()> {
        // As literals, which can hold any character.
        let password = self.password.clone();
        let (name, rest) = (format!("LOGIN {{{}}}", user.len()), format!("{user} {{{}}}", password.expose().len()));
        match self.run(&[&name, &rest, password.expose()], |_| Ok(()))? {
            Some(said) => {
                bail!("the server refuses the login ({said}); check `user`, and use an app password if it has them")
            }
            None => Ok(()),
        }
    }

    fn authenticate(&mut self, user: &str) -> Result<()> {
        let proof = STANDARD.encode(format!("user={user}\u{1}auth=Bearer {}\u{1}\u{1}", self.password.expose()));
        let Some(said) = self.run(&["AUTHENTICATE XOAUTH2", &proof], |_| Ok(()))? else { return Ok(()) };
        // A server that does not understand the proof may repeat it, cut short.
        let said = said.split(&proof[..8]).next().unwrap_or_default();
        bail!("the server refuses the OAuth token ({said}); check `user`, and renew the token before each pass")
    }

    /// The mailbox that holds all mail, as Gmail's does, also what was archived. Failing that the inbox, the archive,
    /// and sent mail, without which the studio would never be seen to answer. Beside them, whether that is among them.
    pub fn usual_mailboxes(&mut self) -> Result<(Vec<String>, bool)> {
        let (mut names, mut all, mut has_sent) = (vec!["INBOX".to_owned()], None, false);
        self.demand(r#"LIST "" "*""#, |response| {
            let Response::MailboxData(MailboxDatum::List(listed)) = response else { return Ok(()) };
            let is = |attribute| listed.name_attributes.contains(&attribute);
            has_sent |= is(NameAttribute::Sent);
            if is(NameAttribute::All) {
                all = Some(listed.name.into_owned());
            } else if is(NameAttribute::Sent) || is(NameAttribute::Archive) {
                names.push(listed.name.into_owned());
            }
            Ok(())
        })?;
        Ok(all.map_or((names, has_sent), |all| (vec![all], true)))
    }

    /// `name` is as the server spells it. `None` if there is no such mailbox.
    pub fn examine(&mut self, name: &str) -> Result<Option<Mailbox>> {
        let mut mailbox = Mailbox::default();
        let refusal = self.run(&[&format!("EXAMINE \"{name}\"")], |response| {
            let Response::Data { outcome, .. } = response else { return Ok(()) };
            match outcome.code {
                Some(ResponseCode::UidValidity(validity)) => mailbox.validity = validity,
                Some(ResponseCode::UidNext(uid)) => mailbox.next_uid = uid,
                _ => {}
            }
            Ok(())
        })?;
        Ok(refusal.is_none().then_some(mailbox))
    }

    /// In order, without drafts.
    pub fn search(&mut self, after: u32, since: Option<Date>) -> Result<Vec<u32>> {
        let since = since.map_or(String::new(), |day| format!(" SINCE {}", day.format("%d-%b-%Y")));
        let mut uids = Vec::new();
        self.demand(&format!("UID SEARCH UID {}:* UNDRAFT{since}", after.saturating_add(1)), |response| {
            if let Response::MailboxData(MailboxDatum::Search(found)) = response {
                // `n:*` takes in the last mail even if its UID is below n.
                uids.extend(found.into_iter().filter(|&uid| uid > after));
            }
            Ok(())
        })?;
        uids.sort_unstable();
        Ok(uids)
    }

    pub fn fetch(&mut self, uids: &[u32], mut take: impl FnMut(Fetched) -> Result<()>) -> Result<()> {
        let set = uids.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
        self.demand(&format!("UID FETCH {set} (UID INTERNALDATE BODY.PEEK[]<0.{FETCHED}>)"), |response| {
            let Response::Fetch(_, attributes) = response else { return Ok(()) };
            let (mut uid, mut raw, mut received) = (0, None, None);
            for attribute in &attributes {
                match attribute {
                    AttributeValue::Uid(own) => uid = *own,
                    AttributeValue::BodySection { data, .. } => raw = data.as_deref(),
                    AttributeValue::InternalDate(at) => {
                        received = Time::parse_from_str(at.trim(), "%d-%b-%Y %T %z").ok()
                    }
                    _ => {}
                }
            }
            raw.map_or(Ok(()), |raw| take(Fetched { uid, raw, received }))
        })
    }

    pub fn close(mut self) {
        _ = self.run(&["LOGOUT"], |_| Ok(()));
    }

    fn demand(&mut self, command: &str, each: impl FnMut(Response) -> Result<()>) -> Result<()> {
        match self.run(&[command], each)? {
            Some(said) => bail!("the mail server answers “{said}”; the next pass tries again"),
            None => Ok(()),
        }
    }

    /// Sends a command, each later part when the server asks for it, and hands on what the server says meanwhile.
    fn run(&mut self, parts: &[&str], mut each: impl FnMut(Response) -> Result<()>) -> Result<Refusal> {
        let mut parts = parts.iter();
        self.send(&format!("d {}", parts.next().unwrap_or(&"NOOP")))?;
        loop {
            let answer = self.answer().map_err(|_| anyhow!(BROKE))?;
            match Response::parse(&answer).map(|(_, response)| response) {
                _ if answer.starts_with(b"+") => self.send(parts.next().unwrap_or(&""))?,
                Ok(Response::Done { status: Status::Ok, .. }) => return Ok(None),
                _ if answer.starts_with(b"d ") => return Ok(Some(self.quote(&answer))),
                Ok(response) => each(response)?,
                // Servers volunteer much that is of no use here, but a mail or a search must not be passed over.
                Err(_) => {
                    let is_data =
                        answer.split(|&byte| byte == b' ').take(3).any(|word| word == b"FETCH" || word == b"SEARCH");
                    ensure!(
                        !is_data,
                        "the mail server's answer is not IMAP that daybook knows; import an mbox instead"
                    );
                }
            }
        }
    }

    fn send(&mut self, line: &str) -> Result<()> {
        let stream = self.stream.get_mut();
        stream.write_all(format!("{line}\r\n").as_bytes()).and_then(|()| stream.flush()).map_err(|_| anyhow!(BROKE))
    }

    /// One whole response: a line, and where that ends in `{n}`, n bytes and a further line.
    fn answer(&mut self) -> Result<Vec<u8>> {
        let (mut answer, mut input) = (Vec::new(), (&mut self.stream).take(LARGEST_ANSWER));
        loop {
            let start = answer.len();
            input.read_until(b'\n', &mut answer)?;
            ensure!(answer[start..].ends_with(b"\n"), BROKE);
            let line = String::from_utf8_lossy(&answer[start..]);
            let size = line.trim_end().strip_suffix('}').and_then(|line| line.rsplit_once('{')?.1.parse().ok());
            let Some(size) = size else { return Ok(answer) };
            (&mut input).take(size).read_to_end(&mut answer)?;
        }
    }

    /// The words of a refusal, without the timing that some servers add in brackets.
    fn quote(&self, answer: &[u8]) -> String {
        let line = self.password.redact(&String::from_utf8_lossy(answer));
        let words = line.splitn(3, ' ').last().unwrap_or_default();
        let timed = words.rsplit_once(" (").filter(|(_, rest)| rest.contains("secs)"));
        shorten(timed.map_or(words, |(words, _)| words), 200).trim_end_matches('.').to_owned()
    }
}

/// In IMAP's own form of UTF-7, and fit to stand in quotes.
pub fn mailbox_name(name: &str) -> String {
    let is_plain = |c: &char| (' '..='~').contains(c);
    let chars: Vec<char> = name.chars().collect();
    let runs = chars.chunk_by(|a, b| is_plain(a) == is_plain(b)).map(|run| {
        let text: String = run.iter().collect();
        if run.iter().all(is_plain) {
            return text.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&-");
        }
        let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        format!("&{}-", STANDARD_NO_PAD.encode(bytes).replace('/', ","))
    });
    runs.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mailbox_names_are_encoded_as_in_rfc_3501() {
        assert_eq!(mailbox_name("~peter/mail/台北/日本語"), "~peter/mail/&U,BTFw-/&ZeVnLIqe-");
        assert_eq!(mailbox_name("R&D \"old\"\r\n"), r#"R&-D \"old\"&AA0ACg-"#);
    }
}
