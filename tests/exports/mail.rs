use super::counts;
use crate::support::{SETTINGS, Studio, assert_has};

pub const ASKED: &str = "\
From: Mara Ilic <mara@north.example>
To: Jon Reyes <jon@tern.example>
Date: Wed, 13 May 2026 09:14:00 +0200
Message-ID: <1_a$b@north.example>
Subject: Plates

#request Could you send them?
";

const ANSWERED: &str = "\
From: =?iso-8859-1?q?J=F6n?= <JON@tern.example>
To: mara@north.example
Cc: li@agency.example
Date: Wed, 13 May 2026 05:00:00 -0400
Message-ID: <2@tern.example>
In-Reply-To: <1_a$b@north.example>
Subject: Re: Plates
Content-Type: multipart/mixed; boundary=b

--b
Content-Type: text/html; charset=windows-1252
Content-Transfer-Encoding: quoted-printable

<div>#delivery Voil=E0.</div><div>On Wed, Mara wrote:</div><blockquote><p>Could you send them?</p></blockquote>
--b
Content-Type: image/png; name=logo.png
Content-ID: <logo>

x
--b
Content-Disposition: attachment; filename=plates.zip

x
--b--
";

pub fn mbox(mails: &[&str]) -> String {
    mails.iter().map(|mail| format!("From someone@a.example  Wed May 13 12:00:00 2026\n{mail}\n")).collect()
}

#[test]
fn mail_with_a_client_on_it_has_that_clients_settings() {
    let settings = SETTINGS.replace("side: client}", "side: client, accounts: [Jon@Tern.example]}");
    let studio = Studio::with_settings(&(settings + "  - {id: tern.example, project: harbor, audience: client}\n"));
    assert_eq!(studio.take("Inbox", mbox(&[ASKED, ANSWERED])), (2, 2));
    assert_eq!(studio.column("text"), ["Plates\n\n#request Could you send them?", "#delivery Voilà."]);
    let ids = [
        "mail:north.example+tern.example/1_a$b@north.example",
        "mail:agency.example+north.example+tern.example/2@tern.example",
    ];
    assert_eq!(studio.column("id"), ids);
    assert_eq!(studio.column("reply_to")[1], ids[0]);
    assert_eq!(studio.column("files")[1], "[\"plates.zip\"]");
    let entry = studio.entry("2@tern.example");
    assert_eq!([&entry["author"], &entry["project"], &entry["at"]], ["jon", "harbor", "2026-05-13T11:00:00+02:00"]);
    assert_eq!(studio.cloned().list(&["entries"]), studio.list(&["entries"]));
}

#[test]
fn daybooks_own_mail_is_not_read_back() {
    let digest = format!("X-Daybook: digest\n{}", ASKED.replace("1_a$b", "daybook.1"));
    assert_eq!(Studio::new().take("Inbox", mbox(&[&digest, ASKED])), (1, 1));
}

#[test]
fn copies_of_a_mail_are_one_message() {
    let studio = Studio::new();
    let through_a_list = format!("List-Id: <crew.north.example>\n{ASKED}\nTo leave this list, write to us.\n");
    studio.export("mail/a.mbox", mbox(&[ASKED, ASKED, &through_a_list]));
    studio.export("mail/b.eml", ASKED.replace('\n', "\r\n"));
    studio.export("mail/cur/1778656440.M1P1:2,S", ANSWERED);
    assert_eq!(counts(&studio.json(&["import", "mail"])), (2, 2));
    assert_eq!(studio.column("text")[0], "Plates\n\n#request Could you send them?");
}

#[test]
fn a_body_line_that_starts_with_from_does_not_split_a_mail() {
    let studio = Studio::new();
    let body = "\nFrom now on: v2\nNote: this\n\nFrom 13 May 2026 10:00 on\nwe are away\n>From the top\n";
    assert_eq!(studio.take("a.mbox", mbox(&[&format!("{ASKED}{body}")])), (1, 1));
    assert!(studio.column("text")[0].ends_with(body.replace('>', "").trim()));
}

#[test]
fn flowed_lines_are_joined() {
    let studio = Studio::new();
    studio.take("a.eml", format!("Content-Type: text/plain; format=flowed\n{ASKED}We need \nthem today.\n-- \nMara\n"));
    assert_eq!(studio.column("text"), ["Plates\n\n#request Could you send them?\nWe need them today."]);
}

#[test]
fn a_mail_without_a_date_has_its_separators_or_is_reported() {
    let studio = Studio::new();
    let undated = "From: jon@tern.example\nTo: mara@north.example\n\nhello\n";
    let ran = studio.run(&["import", &studio.export("a.mbox", format!("{}From \n{undated}", mbox(&[undated])))]);
    assert_eq!(ran.status, 3);
    assert_has(&ran.err, &["a.mbox:7", "`Date`"]);
    assert_eq!(studio.column("at"), ["2026-05-13T14:00:00+02:00"]);
}

#[test]
fn a_draft_makes_no_entry() {
    let studio = Studio::new();
    let draft = format!("X-Gmail-Labels: Drafts,Opened\n{}", ASKED.replace("<1_", "<3_"));
    assert_eq!(studio.take("a.mbox", mbox(&[&draft])), (1, 1));
    assert!(studio.list(&["entries"]).is_empty());
}

#[test]
fn mails_attached_to_mails_are_files_however_deep() {
    let nested = "Content-Type: Message/RFC822\n\n".repeat(50_000);
    let parts = format!("--b\n\nSee this\n--b\nContent-Disposition: attachment; filename=old.eml\n{nested}\n--b--\n");
    let headers = ASKED.split_once("\n\n").unwrap().0;
    let studio = Studio::new();
    studio.take("a.eml", format!("{headers}\nContent-Type: multipart/mixed; boundary=b\n\n{parts}"));
    assert_eq!(["text", "files"].map(|field| studio.column(field).concat()), ["Plates\n\nSee this", "[\"old.eml\"]"]);
}
