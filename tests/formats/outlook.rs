use std::io::{Cursor, Write};

use cfb::{CompoundFile, Version};

use crate::support::{Studio, assert_has};

/// 13 May 2026, 07:14 UTC, as Windows counts.
const SENT: u64 = (1_778_656_440 + 11_644_473_600) * 10_000_000;

pub struct Msg(CompoundFile<Cursor<Vec<u8>>>);

impl Msg {
    /// From Jon to Mara within Exchange, so without headers. `numbers` are its properties of fixed size.
    pub fn new(class: &str, numbers: &[(u16, u64)]) -> Msg {
        Msg(CompoundFile::create_with_version(Version::V3, Cursor::new(Vec::new())).unwrap())
            .numbers("", 32, &[&[(0x0039, SENT)], numbers].concat())
            .text("", 0x001a, class)
            .text("", 0x0c1a, "Jon Reyes")
            .text("", 0x0c1f, "/O=EXCHANGELABS/CN=JON")
            .text("", 0x5d01, "jon@tern.example")
            .text("", 0x1035, "<a1@tern.example>")
            .numbers("__recip_version1.0_#00000000", 8, &[(0x0c15, 1)])
            .text("__recip_version1.0_#00000000", 0x39fe, "mara@north.example")
    }

    pub fn attach(self, name: &str, content: &[u8]) -> Msg {
        let storage = "__attach_version1.0_#00000000";
        self.text(storage, 0x3707, name).stream(storage, "__substg1.0_37010102", content)
    }

    pub fn text(self, storage: &str, tag: u16, text: &str) -> Msg {
        let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        self.stream(storage, &format!("__substg1.0_{tag:04X}001F"), &bytes)
    }

    fn numbers(self, storage: &str, header: usize, numbers: &[(u16, u64)]) -> Msg {
        let entries = numbers
            .iter()
            .flat_map(|(tag, value)| [&[3, 0], &tag.to_le_bytes()[..], &[0; 4], &value.to_le_bytes()].concat());
        self.stream(
            storage,
            "__properties_version1.0",
            &vec![0; header].into_iter().chain(entries).collect::<Vec<u8>>(),
        )
    }

    fn stream(mut self, storage: &str, name: &str, content: &[u8]) -> Msg {
        self.0.create_storage_all(format!("/{storage}")).unwrap();
        self.0.create_stream(format!("/{storage}/{name}")).unwrap().write_all(content).unwrap();
        self
    }

    pub fn bytes(self) -> Vec<u8> {
        self.0.into_inner().into_inner()
    }
}

fn note() -> Msg {
    Msg::new("IPM.Note", &[(0x3ffd, 1251)])
}

#[test]
fn a_msg_is_the_same_mail_as_its_eml() {
    let studio = Studio::new();
    let msg = note()
        .text("", 0x0037, "Plates für Harbor")
        .text("", 0x1000, "By Friday, please.\r\n")
        .attach("план 1.zip", b"PK");
    studio.ok(&["import", &studio.export("any name", msg.bytes())]);
    assert_eq!(studio.talk(), ["jon: Plates für Harbor\n\nBy Friday, please. [план 1.zip]"]);
    let message = &studio.list(&["messages"])[0];
    assert_eq!(message["id"], "mail:north.example+tern.example/a1@tern.example");
    assert_eq!(message["at"], "2026-05-13T09:14:00+02:00");
    let eml = "From: jon@tern.example\nTo: mara@north.example\nDate: 13 May 2026 09:14 +0200\nMessage-ID: <a1@tern.example>\n\nBy Friday";
    assert_eq!(studio.json(&["import", &studio.export("a.eml", eml)])["new"], 0);
}

#[test]
fn the_words_come_from_whichever_body_it_has() {
    let rtf = r"{\rtf1\ansi\ansicpg1251{\fonttbl{\f0 Arial;}}{\*\generator x;}\'c4\'e0: \u8364?5\par ok}";
    let vote = [0x24, 0x85, 0, 0, 6, 0, 1, 0];
    for (msg, text) in [
        (note().stream("", "__substg1.0_1000001E", b"\xc4\xe0\0"), "Да"),
        (note().text("", 0x0037, "No body").text("", 0x1000, " \r\n"), "No body"),
        (note().stream("", "__substg1.0_10130102", b"<table><tr><td>040<td>15 May</table>"), "040 | 15 May"),
        (note().stream("", "__substg1.0_10090102", &compressed_rtf::compress_rtf(rtf).unwrap()), "Да: €5\nok"),
        (note().stream("__nameid_version1.0", "__substg1.0_00030102", &vote).text("", 0x8001, "Approve"), "Approve"),
    ] {
        let studio = Studio::new();
        studio.ok(&["import", &studio.export("a.msg", msg.bytes())]);
        assert_eq!(studio.talk(), [format!("jon: {text}")]);
    }
}

#[test]
fn in_a_folder_only_sent_mail_is_read_and_what_cannot_be_is_named() {
    let headers = "Microsoft Mail Internet Headers Version 2.0\r\nFrom: Ada Wu\r\n <ada@tern.example>\r\nMessage-ID: <b@tern.example>\r\nContent-Type: text/html\r\n\r\n";
    let files: [(&str, &[u8]); 6] = [
        ("received.msg", &note().text("", 0x007d, headers).text("", 0x1000, "a <b> c").bytes()),
        ("draft.msg", &Msg::new("IPM.Note", &[(0x0e07, 8)]).text("", 0x1000, "I promise").bytes()),
        ("lunch.msg", &Msg::new("IPM.Appointment", &[]).bytes()),
        ("locked.msg", &Msg::new("IPM.Note.SMIME", &[]).attach("smime.p7m", b"0").bytes()),
        ("cut.msg", &note().bytes()[..600]),
        ("budget.xls", &CompoundFile::create(Cursor::new(Vec::new())).unwrap().into_inner().into_inner()),
    ];
    let studio = Studio::new();
    let ran = studio.take_folder("mail", &files, &[]);
    assert_eq!((ran.status, ran.err.matches("skipped").count()), (3, 2), "{}", ran.err);
    assert_has(
        &ran.err,
        &["locked.msg: skipped, because it is encrypted", "cut.msg: skipped, because it is a damaged"],
    );
    assert_eq!(studio.talk(), ["Ada Wu: a <b> c"]);
    assert_has(&studio.fails(&["import", "mail/lunch.msg"]), &["appointment"]);
}
