use super::{counts, zipped};
use crate::support::{SETTINGS, Studio, assert_has, assert_lacks};

const FILE: &str = "WhatsApp Chat with client.txt";
pub const TALK: &str = "\
13/05/2026, 09:00 - Messages and calls are end-to-end encrypted.
13/05/2026, 09:14 - Mara Ilic: #request could you send the plates?
The wide ones.

Today, ideally.
13/05/2026, 09:15 - +31 6 5550 0100: ok
13/05/2026, 09:15 - +31 6 5550 0100: ok
13/05/2026, 09:20 - +31 6 5550 0100: they are on their way
";

#[test]
fn a_later_date_settles_the_order_for_the_whole_file() {
    let studio = Studio::new();
    studio.take(FILE, "2/13/23, 9:00\u{202f}AM - Ana: hi\n2/4/23, 10:35\u{202f}PM - Ana: ok\n");
    assert_eq!(studio.column("at"), ["2023-02-04T22:35:00+01:00", "2023-02-13T09:00:00+01:00"]);
    let studio = Studio::new();
    studio.json(&[
        "import",
        &studio.export(FILE, "3/1/2021 13:00 - A: x\n13/1/2021 13:00 - A: y\n"),
        "--dates",
        "month-first",
    ]);
    assert_eq!(studio.column("at"), ["2021-01-03T13:00:00+01:00", "2021-01-13T13:00:00+01:00"]);
}

#[test]
fn an_open_order_is_asked_for_and_never_guessed() {
    let studio = Studio::bare();
    let path = studio.export(FILE, "1/1/2026 13:00 - A: x\n3/1/2026 13:00 - A: y\n");
    assert_has(&studio.fails(&["import", &path]), &["client.txt:2", "--dates day-first"]);
    assert!(!studio.vault.exists());
    studio.ok(&["import", &path, "--dates", "month-first"]);
    assert_eq!(studio.column("at")[1], "2026-03-01T13:00:00Z");
    let studio = Studio::with_settings("dates: day-first\n");
    studio.ok(&["import", &path]);
    assert_eq!(studio.column("at")[1], "2026-01-03T13:00:00Z");
}

#[test]
fn a_short_year_at_the_start_shows_in_the_run_of_the_dates() {
    let studio = Studio::new();
    studio.take(FILE, "26-04-29 13:00 - A: x\n26-05-02 13:00 - A: y\n");
    assert_eq!(studio.column("at"), ["2026-04-29T13:00:00+02:00", "2026-05-02T13:00:00+02:00"]);
}

#[test]
fn an_iphones_notices_have_no_sender() {
    let studio = Studio::bare();
    let text = "[19/10/2025, 01:02:19] Crew: \u{200e}Ana added you\r\n\
        [19/10/2025, 01:03:00] Ana: hello @\u{2068}Li\u{2069}\r\n\
        [19/10/2025, 01:04:00] Ana: \u{200e}Missed voice call\r\n\
        \u{200e}[19/10/2025, 01:05:00] Ana: \u{200e}<attached: 0001-cut.mp4>\r\n\
        [19/10/2025, 01:06:00] Ana: \u{200e}POLL:\r\nWho left?\r\n";
    studio.take("_chat.txt", text);
    assert_eq!(studio.column("notice"), ["true", "false", "true", "false", "false"]);
    assert_eq!(studio.column("text"), ["Ana added you", "hello @Li", "Missed voice call", "", "POLL:\nWho left?"]);
    assert_eq!(studio.column("author"), ["WhatsApp", "Ana", "WhatsApp", "Ana", "Ana"]);
    assert_eq!((&*studio.column("chat")[0], &*studio.column("files")[3]), ("Crew", "[\"0001-cut.mp4\"]"));
    assert_lacks(studio.read("daybook.yaml").split_once("\npeople:").unwrap().1, &["Crew", "WhatsApp"]);
}

#[test]
fn messages_keep_their_lines_order_and_repeats() {
    let studio = Studio::with_settings(&SETTINGS.replace("side: client}", "side: client, accounts: [+31 6 55500100]}"));
    let pasted = "13/05/2026, 09:30 - Mara Ilic: she said\n[12/05/2026, 10:00:00] Li: fine\n";
    assert_eq!(studio.take(FILE, format!("{TALK}{pasted}")), (6, 6));
    assert_eq!(studio.column("author")[1..], ["mara", "jon", "jon", "jon", "mara"]);
    assert_eq!(studio.column("text")[1], "#request could you send the plates?\nThe wide ones.\n\nToday, ideally.");
    assert_eq!(studio.column("text")[5], "she said\n[12/05/2026, 10:00:00] Li: fine");
    let ids = studio.column("id");
    assert!(ids[2].starts_with("whatsapp:client/20260513T0915-") && ids[3] == format!("{}-2", ids[2]), "{ids:?}");
    assert_eq!(studio.list(&["entries", "--kind", "request"])[0]["project"], "harbor");
}

#[test]
fn a_renamed_contact_adds_nothing_twice_and_stays_one_person() {
    let studio = Studio::with_settings(&SETTINGS.replace("side: client}", "side: client, accounts: ['+31655500100']}"));
    studio.take(FILE, format!("{TALK}13/05/2026, 09:21 - Mara Ilic: thanks @31655500100\n"));
    let later = TALK.replace("+31 6 5550 0100", "Jon Tern")
        + "13/05/2026, 09:21 - Mara Ilic: thanks @\u{2068}Jon Tern\u{2069}\n14/05/2026, 10:00 - Jon Tern: got them?\n";
    assert_eq!(studio.take(FILE, later), (7, 1));
    assert_eq!(studio.column("author")[6], "jon");
    assert_eq!(studio.files_with("edited since"), Vec::<String>::new());
}

#[test]
fn another_phone_and_a_renamed_file_or_group_give_the_same_chat() {
    let studio = Studio::new();
    studio.take(FILE, TALK);
    assert_eq!(studio.take("export.dat", TALK), (5, 0));
    assert_eq!(studio.column("chat")[0], "client");
    let iphone = "[5/13/26, 9:15:07 AM] Jon: ok\n[5/13/26, 9:15:31 AM] Jon: ok\n\
        [5/13/26, 9:20:02 AM] Jon: they are on their way\n[5/13/26, 1:00:00 PM] Jon: there?\n";
    assert_eq!(studio.take("WhatsApp Chat - Harbor 2026 (1).zip", zipped(&[("_chat.txt", iphone.as_bytes())])), (4, 1));
    assert!(studio.column("id").iter().all(|id| id.starts_with("whatsapp:client/")));
    assert_eq!(studio.column("chat")[0], "Harbor 2026");
}

#[test]
fn an_announcement_to_two_chats_does_not_make_them_one() {
    let studio = Studio::new();
    let announced = "13/05/2026, 12:00 - Mara Ilic: closed on Friday\n13/05/2026, 12:00 - Mara Ilic: back Monday\n";
    studio.take(FILE, format!("{TALK}{announced}"));
    assert_eq!(studio.take("WhatsApp Chat with sound.txt", announced), (2, 2));
}

#[test]
fn edits_deletions_and_media_between_two_exports_change_the_messages_in_either_order() {
    let first = "13/05/2026, 09:14 - Jon: hi\n13/05/2026, 09:14 - Jon: 24 fps\n\
        13/05/2026, 09:15 - Jon: oops\n13/05/2026, 09:16 - Jon: <Media omitted>\n";
    let second = first
        .replace("24 fps", "25 fps <This message was edited>")
        .replace("oops", "This message was deleted")
        .replace("<Media omitted>", "cut.mp4 (file attached)");
    for order in [[first, &second, first], [&second, first, &second]] {
        let studio = Studio::new();
        assert_eq!(order.map(|text| studio.take(FILE, text).1), [4, 0, 0]);
        assert_eq!(studio.column("text"), ["hi", "25 fps", "", ""]);
        assert_eq!(studio.column("files")[3], "[\"cut.mp4\"]");
    }
}

#[test]
fn a_line_that_cannot_be_read_is_named_and_the_rest_is_imported() {
    let studio = Studio::new();
    let text = [TALK.as_bytes(), b"31/02/2026, 09:00 - Jon: when?\n14/05/2026, 09:00 - Jon: caf\xe9\n"].concat();
    let ran = studio.run(&["import", &studio.export(FILE, text), "--json"]);
    assert_eq!((ran.status, counts(&serde_json::from_str(&ran.out).unwrap())), (3, (5, 5)));
    assert_has(&ran.err, &["client.txt:9", "not in the calendar", "client.txt:10", "UTF-8"]);
}

#[test]
fn a_phone_in_another_zone_is_noticed_and_can_be_named() {
    let studio = Studio::new();
    studio.take(FILE, TALK);
    let path = studio.export(FILE, TALK.replace(", 09:", ", 16:") + "14/05/2026, 06:00 - Mara Ilic: landed\n");
    assert_has(&studio.fails(&["import", &path]), &["client.txt", "7 hours later", "--zone"]);
    assert_eq!(counts(&studio.json(&["import", &path, "--zone", "Asia/Tokyo"])), (6, 1));
    assert_eq!(studio.column("at")[5], "2026-05-13T23:00:00+02:00");
}
