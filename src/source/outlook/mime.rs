//! An Outlook message as RFC 822. The tags are those of [MS-OXPROPS].

use anyhow::{Result, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use regex::regex;

use super::{
    class,
    item::{Item, encoding},
    rtf,
};
use crate::source::parts;

const SUBJECT: u16 = 0x0037;
const TRANSPORT_HEADERS: u16 = 0x007d;
const FLAGS: u16 = 0x0e07;
const UNSENT: u32 = 8;
/// When it was sent, delivered and made.
const TIMES: [u16; 3] = [0x0039, 0x0e06, 0x3007];
const THREADING: [(&str, u16); 3] = [("Message-ID", 0x1035), ("In-Reply-To", 0x1042), ("References", 0x1039)];
/// Whom it was sent for, and then who sent it. Within Exchange, only some of the addresses are mail addresses.
const SENDER_NAMES: [u16; 2] = [0x0042, 0x0c1a];
const SENDER_ADDRESSES: [u16; 5] = [0x5d02, 0x0065, 0x5d01, 0x0c1f, 0x5d0a];

const DISPLAY_NAME: u16 = 0x3001;
const RECIPIENT_TYPE: u16 = 0x0c15;
const RECIPIENT_ADDRESSES: [u16; 3] = [0x39fe, 0x3003, DISPLAY_NAME];

const BODY: u16 = 0x1000;
const RTF: u16 = 0x1009;
const HTML: u16 = 0x1013;
const HTML_CODE_PAGE: u16 = 0x3fde;
/// Which voting button was pressed.
const VOTE: u32 = 0x8524;

const DATA: u16 = 0x3701;
const FILE_NAMES: [u16; 3] = [0x3707, 0x3704, DISPLAY_NAME];
const ATTACHMENT_FLAGS: u16 = 0x3714;
const SHOWN_IN_BODY: u32 = 4;
const HIDDEN: u16 = 0x7ffe;

/// How many mails may be around one that is still read.
const DEEPEST: usize = 2;

pub fn mail(item: &Item) -> Result<Vec<u8>> {
    let class = class(item).unwrap_or_default();
    let attachments = item.attachments();
    // A signed mail is stored whole, as its one attachment.
    if class.ends_with("smime.multipartsigned")
        && let Some(signed) = attachments.first().and_then(|it| it.bytes(DATA))
    {
        return Ok([headers(item).into_bytes(), signed].concat());
    }
    let is_locked = |file: &Item| file_name(file).is_some_and(|name| name.ends_with(".rpmsg"));
    ensure!(
        !class.ends_with(".smime") && !attachments.iter().any(is_locked),
        "it is encrypted or protected; forward it to yourself without that, and save the copy"
    );
    Ok(whole(item, 0).into_bytes())
}

fn whole(item: &Item, depth: usize) -> String {
    let mut parts = vec![body(item)];
    parts.extend(item.attachments().iter().filter_map(|file| attachment(file, depth)));
    let boundary = format!("=_part{depth}_");
    let parts: String = parts.iter().map(|part| format!("--{boundary}\n{part}\n")).collect();
    format!("{}Content-Type: multipart/mixed; boundary=\"{boundary}\"\n\n{parts}--{boundary}--\n", headers(item))
}

/// Those that it came with, but for its old MIME structure. Mail that never left Exchange has few or none.
fn headers(item: &Item) -> String {
    let received = item.text(TRANSPORT_HEADERS).unwrap_or_default().replace("\r\n", "\n");
    let own = regex!(r"(?m)^[\w-]+:.*(?:\n[ \t].*)*").find_iter(received.split("\n\n").next().unwrap_or_default());
    let mut headers: Vec<String> = own.map(|it| it.as_str().to_owned()).collect();
    headers.retain(|header| !header.to_lowercase().starts_with("content-"));

    let recipients = item.recipients();
    let listed = |kind: u32| {
        let of_kind = recipients.iter().filter(|it| it.number(RECIPIENT_TYPE).is_some_and(|it| it & 0xf == kind));
        let each: Vec<_> = of_kind.filter_map(|it| mailbox(it, &[DISPLAY_NAME], &RECIPIENT_ADDRESSES)).collect();
        Some(each.join(", ")).filter(|list| !list.is_empty())
    };
    let is_report = class(item).is_some_and(|class| class.starts_with("report.") || class.contains(".rules."));
    let known = [
        ("From", mailbox(item, &SENDER_NAMES, &SENDER_ADDRESSES)),
        ("To", listed(1)),
        ("Cc", listed(2)),
        ("Date", TIMES.iter().find_map(|tag| item.time(*tag)).map(|at| at.format("%d %b %Y %T +0000").to_string())),
        ("Subject", item.text(SUBJECT).map(|subject| encoded(&subject))),
        ("X-Unsent", item.number(FLAGS).filter(|flags| flags & UNSENT != 0).map(|_| "1".to_owned())),
        ("Auto-Submitted", is_report.then(|| "auto-replied".to_owned())),
    ];
    for (name, value) in known.into_iter().chain(THREADING.map(|(name, tag)| (name, item.text(tag)))) {
        let is_there = headers.iter().any(|it| it.split(':').next().is_some_and(|it| it.eq_ignore_ascii_case(name)));
        headers
            .extend(value.filter(|_| !is_there).map(|value| format!("{name}: {}", value.replace(['\r', '\n'], " "))));
    }
    headers.iter().map(|header| format!("{header}\n")).collect()
}

fn mailbox(item: &Item, names: &[u16], addresses: &[u16]) -> Option<String> {
    let name = names.iter().find_map(|tag| item.text(*tag)).map(|name| encoded(&name));
    let address = addresses
        .iter()
        .filter_map(|tag| item.text(*tag))
        .find_map(|text| regex!(r"[\w.+=-][\w.+='-]*@[\w.-]+").find(&text).map(|address| address.as_str().to_owned()));
    match address {
        Some(address) => Some(format!("{} <{address}>", name.unwrap_or_default())),
        None => name,
    }
}

fn encoded(words: &str) -> String {
    format!("=?utf-8?B?{}?=", BASE64_STANDARD.encode(words))
}

fn body(item: &Item) -> String {
    let html = || {
        let encoding = item.number(HTML_CODE_PAGE).and_then(encoding).unwrap_or(encoding_rs::UTF_8);
        item.bytes(HTML).map(|bytes| encoding.decode(&bytes).0.into_owned()).or_else(|| item.text(HTML))
    };
    let vote = item.named_text(VOTE);
    let plain = item.text(BODY);
    if plain.is_none()
        && vote.is_none()
        && let Some(html) = html()
    {
        return part("text/html; charset=utf-8", html.as_bytes());
    }
    let plain = plain.or_else(|| rtf::text(&item.bytes(RTF)?));
    // The mail parser takes an empty part for a damaged one.
    let text = parts::lines([vote, plain].into_iter().flatten()) + "\n";
    part("text/plain; charset=utf-8", text.as_bytes())
}

/// Only a mail and a PDF are read, so the others go without their content.
fn attachment(file: &Item, depth: usize) -> Option<String> {
    let is_in_body = file.number(ATTACHMENT_FLAGS).is_some_and(|flags| flags & SHOWN_IN_BODY != 0);
    if is_in_body || file.number(HIDDEN).is_some_and(|flag| flag & 0xff != 0) {
        return None;
    }
    let name = file_name(file)?;
    let named =
        format!("Content-Disposition: attachment; filename*=utf-8''{}\n", utf8_percent_encode(&name, NON_ALPHANUMERIC));
    let content = match file.embedded().filter(|_| depth < DEEPEST) {
        Some(inner) => format!("Content-Type: message/rfc822\n\n{}", whole(&inner, depth + 1)),
        None if name.to_lowercase().ends_with(".pdf") => part("application/pdf", &file.bytes(DATA).unwrap_or_default()),
        None => part("application/octet-stream", b" "),
    };
    Some(named + &content)
}

fn file_name(file: &Item) -> Option<String> {
    FILE_NAMES.iter().find_map(|tag| file.text(*tag))
}

fn part(kind: &str, content: &[u8]) -> String {
    format!("Content-Type: {kind}\nContent-Transfer-Encoding: base64\n\n{}", BASE64_STANDARD.encode(content))
}
