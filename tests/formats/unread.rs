use crate::support::{Studio, assert_has, assert_lacks};

const READ: (&str, &[u8]) = ("a.eml", b"From: jon@tern.example\nDate: 13 May 2026 09:14 +0200\n\nHello");

#[test]
fn every_chat_or_mail_that_is_not_read_is_named() {
    let unread: [(&str, &[u8]); 14] = [
        ("archive.pst", b"!BDN\0\0"),
        ("archive.olm", b"PK\x03\x04"),
        ("takeout-001.tgz", b"\x1f\x8b\x08\0"),
        ("msgstore.db.crypt14", b"\x07\x01"),
        ("17.emlx", b"512       \nReturn-Path: <a@b.example>\nFrom: a@b.example\n\nhi"),
        ("empty.eml", b""),
        ("WhatsApp Chat with Jon.txt", b"no dates here"),
        ("message_1.json", br#"{"messages": [{"sender_name": "Jon", "timestamp_ms": 1, "content": "hi"}]}"#),
        ("element.json", br#"{"messages": [{"sender": "@jon", "origin_server_ts": 1, "content": {"body": "hi"}}]}"#),
        ("mattermost.jsonl", b"{\"type\":\"version\",\"version\":1}\n"),
        ("one.csv", b"Date;Sender;Message\r\n13.05.2026;Jon;hi\r\n"),
        ("two.csv", b"\"Time\",\"From\",\"Text\"\n"),
        ("captions.txt", b"[Jon Reyes] 13:32:23\nFriday, then.\n"),
        ("Harbor transcript.docx", b"PK\x03\x04"),
    ];
    let studio = Studio::new();
    let ran = studio.take_folder("exports", &[&[READ], &unread[..]].concat(), &[]);
    assert_eq!(ran.status, 3);
    unread.iter().for_each(|(name, _)| assert_has(&ran.err, &[&format!("{name}: skipped")]));
    assert_has(&ran.out, &["Read 1 message", "14 files not read"]);
}

#[test]
fn unrelated_files_are_passed_over() {
    let files: [(&str, &[u8]); 7] = [
        READ,
        ("plates.tar.gz", b"\x1f\x8b\x08\0"),
        ("package.json", br#"{"name": "site", "author": "Tom", "date": "2026-05-13"}"#),
        ("shots.csv", b"Shot,Artist,Date,Status\n"),
        ("film.srt", b"1\n00:00:01,000 --> 00:00:03,000\nFresh.\n"),
        ("index.html", b"<html><div class=\"page_wrap\">Menu</div></html>"),
        ("quiet/messages.json", b"{\"messages\": []}"),
    ];
    let ran = Studio::new().take_folder("exports", &files, &[]);
    assert_eq!(ran.status, 0, "{}", ran.err);
    assert_lacks(&ran.err, &["skipped"]);
}
