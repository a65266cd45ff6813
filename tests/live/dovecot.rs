//! Against the Dovecot that `DAYBOOK_TEST_IMAP` names. Each test logs in as a user of its own.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpStream,
};

use super::studio_with;
use crate::support::provided;
use crate::support::{Ran, Studio, assert_has, assert_lacks, line_with};

struct Account(BufReader<TcpStream>);

impl Account {
    /// All that the server answers.
    #[track_caller]
    fn run(&mut self, command: &str) -> String {
        write!(self.0.get_mut(), "t {command}\r\n").unwrap();
        let mut answer = String::new();
        while !answer.lines().any(|line| line.starts_with("t ")) {
            assert!(self.0.read_line(&mut answer).unwrap() > 0, "{answer}");
        }
        assert_has(&answer, &["t OK"]);
        answer
    }

    /// From Jon, on 11 May.
    fn deliver(&mut self, mailbox: &str, id: usize, headers: &str, body: &str) {
        let mail = format!(
            "From: Jon Reyes <jon@tern.example>\nTo: mara@north.example\nDate: Mon, 11 May 2026 09:{id:02}:00 +0200\n\
             Message-ID: <{id}@tern.example>\n{headers}\n{body}\n"
        );
        let mail = mail.replace('\n', "\r\n");
        self.run(&format!("APPEND {mailbox} \"11-May-2026 09:30:00 +0200\" {{{}+}}\r\n{mail}", mail.len()));
    }
}

/// `more` is added to the source's settings.
fn start(more: &str) -> Option<(Account, Studio)> {
    let address = provided("DAYBOOK_TEST_IMAP")?;
    let studio = studio_with(&[]);
    let user = studio.folder.path().file_name().unwrap().to_str().unwrap().replace('.', "").to_lowercase();
    let source =
        format!("{{name: post, type: imap, base_url: \"{address}\", user: {user}, password_env: PASSWORD{more}}}");
    studio.write("daybook.yaml", super::settings_with(&[source]));
    studio.set_env("PASSWORD", "secret");
    let mut account = Account(BufReader::new(TcpStream::connect(address.trim_start_matches("imap://")).unwrap()));
    account.run(&format!("LOGIN {user} secret"));
    Some((account, studio))
}

#[test]
fn a_mail_is_in_the_journal_after_the_next_pass_and_still_unread() {
    let Some((mut account, studio)) = start("") else { return };
    studio.update("11 08:00", 0);
    account.deliver("INBOX", 1, "Subject: Plates\n", "#blocker no plates {3}");
    account.deliver("INBOX", 2, "Subject: Digest\nX-Daybook: digest\n", "#blocker from the digest");
    studio.update("11 10:00", 0);
    assert_has(line_with(&studio.section(11, 2), "**blocker**"), &["09:01", "Jon Reyes", "no plates"]);
    assert_eq!(studio.each_message("id"), ["mail:north.example+tern.example/1@tern.example"]);
    assert_has(&account.run("STATUS INBOX (UNSEEN)"), &["UNSEEN 2"]);
    let head = studio.head();
    studio.update("11 11:00", 0);
    assert_eq!(studio.head(), head);
    studio.update("13 10:00", 0);
    assert_lacks(&studio.journal_of(13), &["Not read"]);
}

#[test]
fn a_mailbox_that_is_made_anew_is_read_again_and_doubles_nothing() {
    let Some((mut account, studio)) = start(", mailboxes: [INBOX, Entwürfe & Co]") else { return };
    let mailbox = "\"Entw&APw-rfe &- Co\"";
    assert_has(&studio.update("11 09:00", 3), &["cannot open the mailbox Entwürfe & Co"]);
    account.run(&format!("CREATE {mailbox}"));
    (1..=45).for_each(|id| account.deliver(mailbox, id, "Subject: Takes\n", "one more"));
    studio.update("11 10:00", 0);
    assert_eq!(studio.each_message("id").len(), 45);
    account.run(&format!("DELETE {mailbox}"));
    account.run(&format!("CREATE {mailbox}"));
    [45, 46].into_iter().for_each(|id| account.deliver(mailbox, id, "Subject: Takes\n", "one more"));
    studio.update("11 11:00", 0);
    assert_eq!(studio.each_message("id").len(), 46);
}

#[test]
fn sent_mail_is_read_whatever_its_mailbox_is_called_and_a_party_can_be_chosen() {
    let Some((mut account, studio)) = start(", chats: [tern.example]") else { return };
    account.deliver("Verzonden", 1, "Subject: Sent\n", "");
    account.deliver("INBOX", 2, "Subject: A list\nList-Id: <news.example>\n", "");
    studio.update("11 10:00", 0);
    assert_eq!(studio.each_message("text"), ["Sent"]);
}

#[test]
fn a_first_reading_starts_at_since() {
    let Some((mut account, studio)) = start(", since: 2026-05-20") else { return };
    account.deliver("INBOX", 1, "Subject: Old\n", "before it");
    studio.update("21 10:00", 0);
    studio.update("21 11:00", 0);
    assert_eq!(studio.each_message("id").len(), 0);
}

#[test]
fn a_wrong_password_is_named_and_not_shown() {
    let Some((_, studio)) = start("") else { return };
    studio.set_env("PASSWORD", super::TOKEN);
    assert_has(&studio.update("11 10:00", 3), &["refuses the login", "AUTHENTICATIONFAILED"]);
    assert_has(&studio.ends(1, &["doctor"]).out, &["app password"]);
}

#[test]
fn tls_works_only_with_a_certificate_that_is_trusted() {
    let Some((mut account, studio)) = start("") else { return };
    let [plain, secure, authority] = ["IMAP", "IMAPS", "IMAP_CA"].map(|name| provided(&format!("DAYBOOK_TEST_{name}")));
    let (Some(plain), Some(secure), Some(authority)) = (plain, secure, authority) else { return };
    let settings = studio.read("daybook.yaml");
    // A server that is named, not numbered, is asked for STARTTLS.
    for (id, address) in [(1, secure), (2, plain.replace("127.0.0.1", "localhost"))] {
        account.deliver("INBOX", id, "Subject: Plates\n", "here");
        studio.write("daybook.yaml", settings.replace(&plain, &address));
        assert_has(&studio.update("11 10:00", 3), &["TLS failed", "certificate"]);
        let trusting = Ran::of(studio.command(&["run", "update"]).env("SSL_CERT_FILE", &authority));
        assert_eq!(trusting.status, 0, "{}", trusting.err);
        assert_eq!(studio.each_message("id").len(), id);
    }
}

#[test]
fn an_oauth_token_logs_in_and_a_stale_one_is_named() {
    let Some((mut account, studio)) = start("") else { return };
    studio.edit("daybook.yaml", "password_env: PASSWORD", "token_env: TOKEN");
    account.deliver("INBOX", 1, "Subject: Plates\n", "");
    assert_has(&studio.update("11 10:00", 3), &["refuses the OAuth token", "renew"]);
    studio.set_env("TOKEN", "secret");
    studio.update("11 11:00", 0);
    assert_eq!(studio.each_message("text"), ["Plates"]);
}

#[test]
fn archived_mail_is_read_and_drafts_are_not() {
    for (mailbox, texts) in [("Archief", vec!["New", "Archived"]), ("Alle", vec!["Archived"])] {
        let Some((mut account, studio)) = start("") else { return };
        account.run(&format!("CREATE {mailbox}"));
        account.deliver("INBOX", 1, "Subject: New\n", "");
        account.deliver(mailbox, 2, "Subject: Archived\n", "");
        account.deliver(&format!("{mailbox} (\\Draft)"), 3, "Subject: Unsent\n", "");
        studio.update("11 10:00", 0);
        assert_eq!(studio.each_message("text"), texts);
    }
}
