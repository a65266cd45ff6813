//! A mail's MIME parts, as plain text and the names of files.

use std::{borrow::Cow, sync::LazyLock};

use mail_parser::{Message as Mail, MessagePart, MimeHeaders, PartType};
use regex::bytes;

use crate::{
    model::Attachment,
    source::{html, pdf},
};

/// Renames the types of attached mails, so that the parser takes them for files: it would recurse into them without
/// limit.
pub fn flatten(raw: &[u8]) -> Cow<'_, [u8]> {
    static PATTERNS: LazyLock<[bytes::Regex; 2]> = LazyLock::new(|| {
        // The parser ignores white space anywhere in a header's name.
        let name: String = "content-type".chars().map(|letter| format!(r"{letter}[^\S\n]*")).collect();
        let header = format!(r"(?im-u)^(?:[^\S\n]|:)*{name}:.*(?:\n[ \t].*)*");
        [&*header, r"(?i-u)([/)\s])(rfc822|global|digest)([^\w.]|$)"]
            .map(|it| bytes::Regex::new(it).expect("the pattern is valid"))
    });
    let [header, subtype] = &*PATTERNS;
    header.replace_all(raw, |header: &bytes::Captures| subtype.replace_all(&header[0], b"${1}x-$2$3").into_owned())
}

/// With Unix line endings, and each quoted line starting with `>`.
pub fn text(mail: &Mail) -> String {
    let plain = |part: &MessagePart| match &part.body {
        PartType::Text(text) => Some(unflow(text, part)),
        PartType::Html(html) => Some(html::to_text(html)),
        _ => None,
    };
    let join = |parts: Vec<String>| Some(parts.join("\n")).filter(|text| !text.trim().is_empty());
    join(mail.text_bodies().filter_map(plain).collect())
        .or_else(|| join(mail.html_bodies().filter_map(plain).collect()))
        .unwrap_or_default()
}

/// Leaves out cryptographic signatures, and the pictures that the HTML shows, which are mostly logos.
pub fn files(mail: &Mail) -> Vec<String> {
    let is_sent = |part: &&MessagePart| {
        let subtype = part.content_type().and_then(|kind| kind.subtype()).unwrap_or_default();
        let is_attached = part.content_disposition().is_some_and(|how| how.is_attachment());
        let is_picture = part.content_type().is_some_and(|kind| kind.ctype() == "image");
        !subtype.ends_with("-signature") && (is_attached || !is_picture || part.content_id().is_none())
    };
    mail.attachments().filter(is_sent).filter_map(|part| part.attachment_name()).map(str::to_owned).collect()
}

pub fn pdfs(mail: &Mail) -> Vec<Attachment> {
    let parts = mail.attachments().filter(|part| !part.is_content_type("message", "x-rfc822"));
    parts.filter_map(|part| pdf::from_bytes(part.attachment_name()?, part.contents())).collect()
}

/// The bytes of each mail that is attached to this one, once [`flatten`] has renamed them.
pub fn attached_mails<'m>(mail: &'m Mail) -> impl Iterator<Item = &'m [u8]> {
    let is_mail = |part: &&MessagePart| part.is_content_type("message", "x-rfc822");
    mail.attachments().filter(is_mail).map(MessagePart::contents)
}

/// Joins the lines that `format=flowed` (RFC 3676) broke.
fn unflow(text: &str, part: &MessagePart) -> String {
    let says = |name: &str, value: &str| {
        part.content_type().and_then(|kind| kind.attribute(name)).is_some_and(|said| said.eq_ignore_ascii_case(value))
    };
    let (is_flowed, drops_space) = (says("format", "flowed"), says("delsp", "yes"));
    let mut whole = String::with_capacity(text.len());
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let goes_on = is_flowed && line.ends_with(' ') && line != "-- " && !line.starts_with('>');
        let line = if is_flowed { line.strip_prefix(' ').unwrap_or(line) } else { line };
        match lines.peek() {
            Some(next) if goes_on && !next.starts_with('>') && *next != "-- " => {
                whole += if drops_space { line.strip_suffix(' ').unwrap_or(line) } else { line }
            }
            _ => whole.extend([line, "\n"]),
        }
    }
    whole
}
