//! One RFC 822 message.

use anyhow::{Context, Result, ensure};
use chrono::{DateTime, FixedOffset};
use mail_parser::{Message as Mail, MessageParser, MimeHeaders};

use super::{
    body, parties,
    quoting::{self, Role, Words},
};
use crate::{
    model::{Edition, Id, Message, Time},
    source::{Chat, parts},
    text::{digest, pattern},
};

/// The chat and the message in a mail's bytes. Give the chat to the sink first; its key is the one in the message's ID.
/// `received` dates a mail whose headers do not. An error says why this mail is damaged, for `Sink::damage`.
/// `None` for a mail that daybook sent, which only repeats the record.
pub fn parse(raw: &[u8], received: Option<Time>) -> Result<Option<(Chat, Message)>> {
    let raw = body::flatten(raw);
    let mail = MessageParser::default().parse(&*raw).context("it is not a mail message")?;
    let has = |header: &'static str| mail.header_raw(header).is_some();
    ensure!(["From", "Message-ID", "Date", "Subject"].into_iter().any(has), "it has no mail headers");
    if mail.header_raw("X-Daybook").is_some_and(|value| value.trim() == "digest") {
        return Ok(None);
    }
    let relayed = || mail.received_all().find_map(|hop| time(hop.date.as_ref()?));
    let at = mail.date().and_then(time).or_else(relayed).or(received).context("it has no `Date` that can be read")?;

    let name = parties::chat_key(&mail);
    let chat = format!("mail:{name}");
    let (account, author) = poster(&mail).unwrap_or_else(|| sender(&mail));
    let parent = [mail.in_reply_to(), mail.references()].into_iter().find_map(|ids| ids.as_text_list()?.last());
    let parent = parent.map(|id| bare(id)).filter(|id| !id.is_empty());
    let Words { own: mut text, quoted } =
        words(mail.subject().unwrap_or_default(), &body::text(&mail), parent.is_some());
    let is_report = mail.is_content_type("multipart", "report");
    let mut files = body::files(&mail);
    let mut attachments = body::pdfs(&mail);
    for raw in body::attached_mails(&mail).filter(|_| !is_report).map(body::flatten) {
        let Some(attached) = MessageParser::default().parse(&*raw).filter(|mail| mail.from().is_some()) else {
            continue;
        };
        let author = poster(&attached).unwrap_or_else(|| sender(&attached)).1;
        text = parts::with_forward(&text, Some(&author), &quoting::split(&body::text(&attached), Role::Forward).own);
        files.extend(body::files(&attached));
        attachments.extend(body::pdfs(&attached));
    }
    let key =
        mail.message_id().map(bare).filter(|id| !id.is_empty()).unwrap_or_else(|| {
            digest(format!("{account}\n{}\n{text}", mail.header_raw("Date").unwrap_or("").trim()), 16)
        });
    let message = Message {
        id: Id::new(&chat, &key),
        bot: is_automatic(&mail, &account),
        notice: is_report || is_unsent_or_spam(&mail),
        account,
        author,
        at,
        text,
        files,
        attachments,
        quoted: quoted.filter(|_| parent.as_ref().is_some_and(|parent| *parent != key)),
        reply_to: parent.filter(|parent| *parent != key).map(|parent| Id::new(&chat, &parent)),
        // A mail cannot be edited: a copy that differs, as by a list's footer, is the same message.
        edition: Some(Edition { edited_at: 0, digest: 0 }),
        ..Message::default()
    };
    Ok(Some((Chat { platform: "mail", id: Some(name.clone()), name, ..Chat::default() }, message)))
}

/// A Message-ID without its brackets, or the spaces that folding left in it.
fn bare(id: &str) -> String {
    id.chars().filter(|c| !c.is_whitespace() && !c.is_control() && !"<>".contains(*c)).take(250).collect()
}

fn time(date: &mail_parser::DateTime) -> Option<Time> {
    let east = (i32::from(date.tz_hour) * 60 + i32::from(date.tz_minute)) * if date.tz_before_gmt { -60 } else { 60 };
    let seconds = date.is_valid().then(|| date.to_timestamp()).filter(|seconds| *seconds >= 86_400)?;
    Some(DateTime::from_timestamp(seconds, 0)?.with_timezone(&FixedOffset::east_opt(east)?))
}

/// The address and the name.
fn sender(mail: &Mail) -> (String, String) {
    // A list's web archive hides addresses: `ana at studio.example (Ana Ruiz)`.
    pattern!(HIDDEN, r"^\s*([^\s<>]+) (?:at|@) ([^<>(]+?)\s*\(");
    let from = mail.from().or(mail.sender()).and_then(|from| from.first());
    let (address, name) = from.map_or((None, None), |from| (from.address(), from.name()));
    let hidden = mail.header_raw("From").and_then(|raw| HIDDEN.captures(raw));
    let name = match hidden {
        Some(_) => name.map(|name| name.split_once('(').map_or(name, |(_, own)| own.strip_suffix(')').unwrap_or(own))),
        None => name,
    };
    let name = name.map(|name| name.trim_matches(['\'', '"', ' '])).filter(|name| !name.is_empty());
    let address = hidden.map(|found| format!("{}@{}", &found[1], &found[2])).or(address.map(str::to_owned));
    let account = address.as_deref().or(name).unwrap_or("unknown").trim().to_lowercase();
    let author = name.map_or(account.clone(), |name| name.split_whitespace().collect::<Vec<_>>().join(" "));
    (account, author)
}

/// The address and the name of the person behind a list or group that has put itself in `From`.
fn poster(mail: &Mail) -> Option<(String, String)> {
    mail.header_raw("List-Id").or(mail.header_raw("X-Original-From"))?;
    let (list, shown) = sender(mail);
    let name = shown.rsplit_once(" via ").map(|(name, _)| name.trim_matches(['\'', '"']));
    let original = ["X-Original-From", "X-Original-Sender", "X-MailFrom"].into_iter().find_map(|header| {
        let raw = format!("From:{}\n", mail.header_raw(header)?);
        Some(sender(&MessageParser::default().parse_headers(raw.as_bytes())?))
    });
    // Mailman moves the poster to one of these.
    let moved = || {
        let mut addresses = mail.reply_to().into_iter().chain(mail.cc()).flat_map(|list| list.iter());
        let address = addresses.find(|address| address.name() == name && name.is_some())?.address()?;
        Some(address.to_lowercase())
    };
    match (name, original) {
        (Some(name), Some((address, _))) => Some((address, name.to_owned())),
        (Some(name), None) => {
            Some((moved().filter(|address| *address != list).unwrap_or(name.to_lowercase()), name.to_owned()))
        }
        (None, original) => original.filter(|_| mail.header_raw("X-Original-From").is_some()),
    }
}

/// The words of a mail that another platform has made plain text of.
pub fn plain_words(subject: &str, body: &str) -> String {
    words(subject, body, false).own
}

/// The subject is part of them, unless the mail is a reply.
fn words(subject: &str, body: &str, has_parent: bool) -> Words {
    pattern!(
        PREFIX,
        r"(?i)^(?:\[[^\]]*\]\s*)?(?:(?<reply>re|aw|sv|antw|odp|res|r|rif|ynt|vá|отв|ответ|回复|答复|回覆)|",
        r"fwd?|wg|tr|rv|enc|i|inoltro|vs|vb|vl|pd|[iİ]lt|doorst|videresend|redir\.|továbbítás|пересл\.?|转发|轉寄|転送|전달)\s*[:：]"
    );
    let subject = subject.trim();
    // `VS:` marks a forward in Danish and Norwegian, and a reply in Finnish.
    let is_finnish_reply = subject.to_uppercase().starts_with("VS:") && body.contains("Lähettäjä:");
    let role = match PREFIX.captures(subject) {
        Some(prefix) if prefix.name("reply").is_some() || is_finnish_reply => Role::Reply,
        Some(_) => Role::Forward,
        None if has_parent => Role::Reply,
        None => Role::Opening,
    };
    let mut words = quoting::split(body, role);
    if role != Role::Reply {
        words.own = format!("{subject}\n\n{}", words.own).trim().to_owned();
    }
    words
}

/// Out-of-office replies, notifications and newsletters.
fn is_automatic(mail: &Mail, account: &str) -> bool {
    let header = |name: &'static str| mail.header_raw(name).map(|value| value.trim().to_lowercase());
    let user = account.split('@').next().unwrap_or_default().replace(['-', '_', '.'], "");
    header("Auto-Submitted").is_some_and(|value| value != "no")
        || header("X-Autoreply").is_some()
        || header("Precedence").is_some_and(|value| value == "auto_reply" || value == "junk")
        || (header("List-Unsubscribe").is_some() && header("List-Post").or(header("List-Id")).is_none())
        || ["noreply", "donotreply", "mailerdaemon"].iter().any(|word| user.contains(word))
}

/// Google Takeout puts these in the same mbox as the rest, labelled in the account's language.
fn is_unsent_or_spam(mail: &Mail) -> bool {
    pattern!(
        LABEL,
        r"(?i)^(?:drafts?|brouillons?|entw(?:urf|ürfe)|borrador(?:es)?|bozz[ae]|rascunhos?|concept(?:en)?|utkast|kladder?|",
        r"luonno(?:s|kset)|wersj[ae] robocz[ae]|koncepty?|piszkozat(?:ok)?|taslak(?:lar)?|ciorn[ăe]|черновики?|чернетк[аи]|",
        r"πρόχειρ[αο]|טיוט(?:ה|ות)|مسود(?:ة|ات)|下書き|草稿|임시보관함|spam|спам|pourriel|skräppost|søppelpost|roskaposti|",
        r"迷惑メール|垃圾邮件|垃圾郵件|스팸함?)$"
    );
    // Read as a subject, which decodes it.
    let raw = format!("Subject:{}\n", mail.header_raw("X-Gmail-Labels").unwrap_or("\n"));
    let decoded = MessageParser::default().parse_headers(raw.as_bytes());
    let labels: Vec<&str> =
        decoded.as_ref().and_then(Mail::subject).unwrap_or_default().split(',').map(str::trim).collect();
    // A label of one's own may be called "Concept", on mail that did arrive.
    let has_arrived = mail.header_raw("Received").is_some();
    let counts = |label: &&str| LABEL.is_match(label) && !(has_arrived && label.to_lowercase().contains("oncept"));
    labels.iter().any(counts)
        || mail.header_raw("X-Mozilla-Draft-Info").is_some()
        || mail.header_raw("X-Unsent").is_some_and(|value| value.trim() == "1")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(headers: &str, body: &str) -> Message {
        parse(format!("Date: Wed, 13 May 2026 09:14:00 +0200\n{headers}\n\n{body}").as_bytes(), None)
            .unwrap()
            .unwrap()
            .1
    }

    #[test]
    fn both_directions_of_a_correspondence_are_one_chat() {
        let asked = read(
            "From: Mara Ilic <Mara@north.example>\nTo: jon@tern.example\nMessage-ID: <a/1@n>\nSubject: Plates",
            "Send?",
        );
        let answer = read(
            "From: jon@tern.example\nTo: mara@north.example\nCc: li@tern.example\nIn-Reply-To: <a/1@n>\nSubject: Re: Plates",
            "Sent.",
        );
        assert_eq!(asked.id.as_str(), "mail:north.example+tern.example/a%2F1@n");
        assert_eq!((&*asked.account, &*asked.author), ("mara@north.example", "Mara Ilic"));
        assert_eq!((&*asked.text, asked.at.to_rfc3339()), ("Plates\n\nSend?", "2026-05-13T09:14:00+02:00".into()));
        assert_eq!((answer.reply_to, &*answer.text), (Some(asked.id), "Sent."));
    }

    #[test]
    fn a_chat_is_a_list_or_the_parties() {
        for (headers, chat) in [
            ("From: a@x.example\nTo: crew@y.example\nList-Id: The crew <Crew.y.example>", "mail:crew.y.example"),
            ("From: a@x.example\nTo: b@x.example", "mail:x.example"),
            (
                "From: a@x.example\nTo: Bo+work@gmail.com, c@mail.tern.example",
                "mail:bo@gmail.com+mail.tern.example+x.example",
            ),
            ("From: a at x.example (Ana)\nSubject: Re: [Crew] hello", "mail:crew"),
        ] {
            assert_eq!(read(headers, "hi").id.chat(), chat);
        }
    }

    #[test]
    fn automatic_mail_is_a_bots() {
        for headers in ["From: a@x.example\nAuto-Submitted: auto-replied", "From: no-reply@x.example"] {
            assert!(read(headers, "away").bot);
        }
        assert!(!read("From: a@x.example\nAuto-Submitted: no\nPrecedence: bulk", "hi").bot);
    }

    #[test]
    fn a_mail_without_an_id_gets_the_same_one_with_either_line_ending() {
        let raw = "From: a at x.example (Ana Ruiz)\nDate: 13 May 2026 09:14 +0000\n\none\ntwo\n";
        let [unix, wire] =
            [raw.to_owned(), raw.replace('\n', "\r\n")].map(|raw| parse(raw.as_bytes(), None).unwrap().unwrap().1);
        assert_eq!((&*unix.account, &*unix.author), ("a@x.example", "Ana Ruiz"));
        assert_eq!(unix, wire);
    }
}
