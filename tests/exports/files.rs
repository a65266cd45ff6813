//! How an export was saved, and the limits.

use super::{discord, mail, telegram, whatsapp, zipped};
use crate::support::{Studio, assert_has};

#[test]
fn marks_line_endings_utf16_and_names_change_nothing() {
    for clean in [
        telegram::chat("private_group", 7, &[telegram::said(1, 0, "Jon", "héllo 🎬")]),
        discord::channel(&[discord::said(1, 0, "héllo 🎬")]),
        format!("13/05/2026, 08:00 - Mara created group \"client\"\n{}🎬", whatsapp::TALK),
        mail::mbox(&[&format!("{}héllo 🎬\n", mail::ASKED)]),
        mail::ASKED.to_owned(),
    ] {
        let read = |name: &str, bytes: Vec<u8>| {
            let studio = Studio::new();
            studio.take(name, bytes);
            studio.list(&["messages"])
        };
        let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        let expected = read("clean", clean.clone().into_bytes());
        assert_eq!(read("a.zip", windows.clone().into_bytes()), expected);
        assert_eq!(read("b.json", windows.encode_utf16().flat_map(u16::to_le_bytes).collect()), expected);
        assert_eq!(read("mac", clean.replace('\n', "\r").into_bytes()), expected);
        let big_endian: Vec<u8> = clean.encode_utf16().flat_map(u16::to_be_bytes).collect();
        assert_eq!(read("c.txt", zipped(&[("in/here.bin", &big_endian)])), expected);
    }
}

#[test]
fn a_zip_that_expands_too_far_or_nests_too_deep_is_refused() {
    let studio = Studio::bare();
    let bomb = zipped(&[("result.json", &vec![b' '; 40 << 20])]);
    assert_has(&studio.fails(&["import", &studio.export("a.zip", bomb)]), &["more than 200 times", "unpack it first"]);
    let nested = (0..3).fold(whatsapp::TALK.as_bytes().to_vec(), |inner, _| zipped(&[("in", &inner)]));
    assert_has(&studio.fails(&["import", &studio.export("b.zip", nested)]), &["inside 2 others"]);
    assert!(!studio.vault.exists());
}

#[test]
fn one_channels_folder_of_a_slack_export_is_read_without_a_warning() {
    let studio = Studio::new();
    studio.export("client/2026-05-13.json", r#"[{"user": "U1", "text": "hello", "ts": "1778656440.000100"}]"#);
    let ran = studio.run(&["import", "client"]);
    assert_eq!(ran.status, 0, "{}", ran.err);
    assert_eq!(studio.column("text"), ["hello"]);
}

#[test]
fn a_record_past_the_limit_is_skipped_and_a_long_text_is_cut() {
    let studio = Studio::new();
    let records = [telegram::said(1, 0, "Jon", "HUGE"), telegram::said(2, 1, "Jon", &"é ".repeat(60_000))];
    let export = telegram::chat("private_group", 7, &records).replace("HUGE", &"x".repeat(17 << 20));
    let ran = studio.run(&["import", &studio.export("result.json", export)]);
    assert_eq!(ran.status, 3);
    assert_has(&ran.err, &["record 1", "larger than 16 MB"]);
    assert_eq!(studio.column("text").concat().chars().count(), 100_000);
}

#[test]
fn a_format_that_is_not_read_is_named_with_its_mend() {
    let studio = Studio::bare();
    for (content, mend) in [
        (&b"AuthorID,Author,Date,Content,Attachments,Reactions\n"[..], "format JSON"),
        (b"[2026-05-13 09:14:00] INFO: started\n", "is not an export"),
        (b"SQLite format 3\0", "slackdump convert"),
        (b"\x1f\x8b\x08\0", "gzip"),
        (b"{\"name\": \"package\", \"messages\": [\"hello\"]}", "is not an export"),
    ] {
        assert_has(&studio.fails(&["import", &studio.export("file", content)]), &[mend]);
    }
}
