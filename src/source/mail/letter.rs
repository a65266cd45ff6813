//! One RFC 822 message.

use anyhow::{Context, Result, ensure};
use chrono::{DateTime, FixedOffset};
use mail_parser::{Message as Mail, MessageParser, MimeHeaders};
use sha2::{Digest, Sha256};

use super::{body, parties, quoting};
use crate::{
    model::{Edition, Id, Message, Time},
    source::Chat,
    text::{hex, pattern},
};

/// The chat and the message in a mail's bytes. Give the chat to the sink first; its key is the one in the message's ID.
/// `received` dates a mail whose headers do not. An error says why this mail is damaged, for `Sink::damage`.
pub fn parse(raw: &[u8], received: Option<Time>) -> Result<(Chat, Message)> {
    let raw = body::flatten(raw);
    let mail = MessageParser::default().parse(&*raw).context("it is not a mail message")?;
    let has = |header: &'static str| mail.header_raw(header).is_some();
    ensure!(["From", "Message-ID", "Date", "Subject"].into_iter().any(has), "it has no mail headers");
    let relayed = || mail.received_all().find_map(|hop| time(hop.date.as_ref()?));
    let at = mail.date().and_then(time).or_else(relayed).or(received).context("it has no `Date` that can be read")?;

    let name = parties::chat_key(&mail);
    let chat = format!("mail:{name}");
    let (account, author) = sender(&mail);
    let parent = [mail.in_reply_to(), mail.references()].into_iter().find_map(|ids| ids.as_text_list()?.last());
    let parent = parent.map(|id| bare(id)).filter(|id| !id.is_empty());
    let text = text(&mail, parent.is_some());
    let key = mail.message_id().map(bare).filter(|id| !id.is_empty()).unwrap_or_else(|| {
        let digest = Sha256::digest(format!("{account}\n{}\n{text}", mail.header_raw("Date").unwrap_or("").trim()));
        hex(&digest[..8])
    });
    let message = Message {
        id: Id::new(&chat, &key),
        bot: is_automatic(&mail, &account),
        notice: mail.is_content_type("multipart", "report") || is_unsent_or_spam(&mail),
        account,
        author,
        at,
        text,
        files: body::files(&mail),
        reply_to: parent.filter(|parent| *parent != key).map(|parent| Id::new(&chat, &parent)),
        // A mail cannot be edited: a copy that differs, as by a list's footer, is the same message.
        edition: Some(Edition { edited_at: 0, digest: 0 }),
        ..Message::default()
    };
    Ok((Chat { platform: "mail", id: Some(name.clone()), name, ..Chat::default() }, message))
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

/// What the sender wrote. The subject is part of that only in the mail that starts a conversation.
fn text(mail: &Mail, has_parent: bool) -> String {
    pattern!(
        PREFIX,
        r"(?i)^(?:\[[^\]]*\]\s*)?(?:(?<reply>re|aw|sv|antw|odp|res|r|回复|答复)|fwd?|wg|tr|rv|enc|转发)\s*[:：]"
    );
    let subject = mail.subject().unwrap_or_default().trim();
    let prefix = PREFIX.captures(subject);
    let is_forward = prefix.as_ref().is_some_and(|prefix| prefix.name("reply").is_none());
    let own = quoting::own_words(&body::text(mail, is_forward), is_forward);
    let is_reply = !is_forward && (has_parent || prefix.is_some());
    if is_reply { own } else { format!("{subject}\n\n{own}").trim().to_owned() }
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

/// Google Takeout puts these in the same mbox as the rest.
fn is_unsent_or_spam(mail: &Mail) -> bool {
    let mut labels = mail.header_raw("X-Gmail-Labels").unwrap_or_default().split(',');
    labels.any(|label| ["Draft", "Drafts", "Spam"].contains(&label.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(headers: &str, body: &str) -> Message {
        parse(format!("Date: Wed, 13 May 2026 09:14:00 +0200\n{headers}\n\n{body}").as_bytes(), None).unwrap().1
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
            [raw.to_owned(), raw.replace('\n', "\r\n")].map(|raw| parse(raw.as_bytes(), None).unwrap().1);
        assert_eq!((&*unix.account, &*unix.author), ("a@x.example", "Ana Ruiz"));
        assert_eq!(unix, wire);
    }
}
