//! Mail is cut only where it is safe.

use super::mail::mbox;
use crate::support::{Studio, assert_lacks};

const JON: &str = "From: Jon Reyes <jon@tern.example>";

fn mail(id: &str, headers: &str, body: &str) -> String {
    format!(
        "{headers}\nTo: mara@north.example\nDate: Wed, 13 May 2026 09:1{id}:00 +0200\nMessage-ID: <{id}@a.example>\n\n{body}\n"
    )
}

fn text_of(headers: &str, body: &str) -> String {
    let studio = Studio::new();
    studio.take("a.eml", mail("1", &format!("{JON}\n{headers}"), body));
    studio.column("text").concat()
}

#[test]
fn a_forward_keeps_its_words_and_their_author_however_it_is_written() {
    let ada = "Ada Berg <ada@lumen.example>";
    let attached = format!("--b\n\nSee below.\n--b\nContent-Type: message/rfc822\n\nFrom: {ada}\n\nBy 15 May.\n--b--");
    for (subject, body) in [
        (
            "Fwd: Cut",
            format!("> Anfang der weitergeleiteten Nachricht:\n> \n> Von: {ada}\n> Betreff: Cut\n> \n> By 15 May."),
        ),
        ("FW: Cut", "On 13/05/2026 08:00, \"Ada Berg\" <ada@lumen.example> wrote:\n\n    By 15 May.".to_owned()),
        (
            "I: Cut",
            format!("________________________________\nDa: {ada}\nInviato: 13 maggio 2026 08:00\nA: Jon\n\nBy 15 May."),
        ),
        ("Urgent", format!("From: {ada}\nSent: Wednesday\nTo: Jon\n\nBy 15 May.")),
        ("Re: Cut", format!("----- Forwarded Message ----- From: {ada}To: jon@tern.exampleSubject: Cut\n By 15 May.")),
        ("Fwd: Cut\nContent-Type: multipart/mixed; boundary=b", attached),
    ] {
        let text = text_of(&format!("Subject: {subject}"), &format!("See below.\n\n{body}"));
        assert!(text.ends_with("See below.\n\nForwarded from Ada Berg: By 15 May."), "{text}");
    }
}

#[test]
fn sentences_under_dashes_and_rules_stay() {
    for body in [
        "040 is approved.\n\n--\n\n050 is not. Redo it.\n\n--\n\nWe need a square one.\n\nJon",
        "One\n____________\n\nTwo\n--------\nThree",
    ] {
        assert_eq!(text_of("Subject: Re: Cut", body), body);
    }
}

#[test]
fn html_keeps_its_cells_and_addresses() {
    let body = "<p>It is <a href=\"https://a.example/v3\">here</a>.</p><table><tr><td>Scene 040</td><td>15 May</td></tr></table>";
    assert_eq!(text_of("Content-Type: text/html", body), "It is here (https://a.example/v3).\nScene 040 | 15 May");
}

#[test]
fn answers_typed_into_the_quoted_mail_stay_whichever_mail_comes_first() {
    let asked = mail(
        "1",
        "From: Mara <mara@north.example>\nSubject: Cut",
        "1. Is Scene 040 fine?\n2. When do you need the master?\n\nBest,\nMara",
    );
    let answered =
        "1. Is Scene 040 fine? [Jon] Yes, approved.\n2. When do you need the master? [Jon] By 15 May.\n\nBest,\nMara";
    let outlook =
        format!("From: Mara <mara@north.example>\nSent: Tuesday\nTo: Jon\n\nCAUTION: External sender.\n\n{answered}");
    let marked = format!("On Tue, Mara wrote:\n> {}", answered.replace('\n', "\n> "));
    for quoted in [outlook, marked] {
        let reply =
            mail("2", &format!("{JON}\nSubject: RE: Cut\nIn-Reply-To: <1@a.example>"), &format!("In red.\n\n{quoted}"));
        let (together, apart) = (Studio::new(), Studio::new());
        together.take("a.mbox", mbox(&[&asked, &reply]));
        apart.take("reply.eml", &reply);
        assert_eq!(apart.column("text"), ["In red."]);
        apart.take("asked.eml", &asked);
        assert_eq!(apart.take("reply.eml", &reply).1, 0);
        for studio in [together, apart] {
            assert_eq!(studio.column("text")[1], "In red.\n\n[Jon] Yes, approved.\n[Jon] By 15 May.");
            assert_lacks(&studio.read("memory/2026-05-13.md"), &["edited"]);
        }
    }
}

#[test]
fn the_sender_behind_a_group_or_a_list_is_the_person() {
    let studio = Studio::new();
    studio.edit("daybook.yaml", "side: client}", "side: client, accounts: [jon@tern.example]}");
    let list = "via Crew\" <crew@north.example>\nList-Id: <crew.north.example>";
    let mails = [
        mail("1", &format!("From: \"'J. R.' {list}\nX-Original-Sender: jon@tern.example"), "a"),
        mail("2", &format!("From: \"'Ada Berg' {list}\nX-Original-From: Ada Berg <ada@lumen.example>"), "b"),
        mail("3", &format!("From: \"JR {list}\nReply-To: JR <jon@tern.example>"), "c"),
    ];
    studio.take("a.mbox", mbox(&mails.each_ref().map(String::as_str)));
    assert_eq!(studio.column("author"), ["jon", "Ada Berg", "jon"]);
}

#[test]
fn a_draft_is_a_notice_in_any_language_until_it_is_sent() {
    let studio = Studio::new();
    let labelled = |id, label| mail(id, &format!("{JON}\nX-Gmail-Labels: {label}"), "#commitment free of charge");
    studio.take(
        "a.mbox",
        mbox(&[&labelled("1", "Brouillons"), &labelled("2", "=?UTF-8?Q?Ge=C3=B6ffnet,Entw=C3=BCrfe?=")]),
    );
    assert_eq!(studio.column("notice"), ["true", "true"]);
    studio.take("b.eml", labelled("1", "Envoyés"));
    assert_eq!(studio.list(&["entries"]).len(), 1);
}

#[test]
fn a_mail_without_a_message_id_keeps_its_id_when_it_gains_words() {
    let with = |body: &str| format!("{JON}\nTo: mara@north.example\nDate: Wed, 13 May 2026 09:14:00 +0200\n\n{body}\n");
    let studio = Studio::new();
    studio.take("a.eml", with("Approved."));
    studio.store_as_before("Approved.");
    let ids = studio.column("id");
    for _ in 0..2 {
        assert_eq!(studio.take("a.eml", with("Approved.\n--\nBut not 050.")).1, 0);
    }
    assert_eq!((studio.column("id"), studio.column("text").concat()), (ids, "Approved.\n--\nBut not 050.".to_owned()));
}
