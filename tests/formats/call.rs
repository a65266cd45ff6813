use crate::support::{Studio, assert_has};

const ZOOM: &str = "WEBVTT

1
00:00:04.859 --> 00:00:07.410
Jon Reyes: One more thing: the launch moved.

2
00:12:34.000 --> 00:12:37.000
Mara Ilic: #deadline Scene 040 is due

3
00:12:37.500 --> 00:12:39.000
Mara Ilic: on Friday, if takes < 3.

4
00:12:40.000 --> 00:12:41.000
Jon Reyes: Fine.
";

#[test]
fn cues_join_into_turns_that_start_from_the_files_name() {
    let saved = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let windows = format!("\u{feff}{}", ZOOM.replace('\n', "\r\n"));
    for content in [ZOOM.into(), saved(&windows), ZOOM.replace('\n', "\r").into(), ZOOM.replace("\n\n", "\n").into()] {
        let studio = Studio::new();
        let path = studio.export("GMT20260513-120000_Recording.transcript.vtt", content);
        studio.ok(&["import", &path]);
        let turns = [
            "jon: One more thing: the launch moved.",
            "mara: #deadline Scene 040 is due on Friday, if takes < 3.",
            "jon: Fine.",
        ];
        assert_eq!(studio.talk(), turns);
        let turn = &studio.list(&["messages"])[1];
        assert_eq!(turn["id"], "call:call 2026-05-13 12.00/20260513T1200-12m34s");
        assert_eq!(turn["at"], "2026-05-13T14:12:34+02:00");
        assert_eq!(studio.entry("20260513T1200-12m34s")["due"], "2026-05-15");
        assert_eq!(studio.json(&["import", &path])["new"], 0);
    }
}

#[test]
fn teams_voices_and_meets_brackets_name_the_speaker() {
    let teams = "WEBVTT\n\nNOTE made --> by Teams\n\n9f1c/17-0\n0:0:2.90 --> 0:0:5.10\n<v Reyes, Jon (Guest)>R&amp;D likes\nthe cut.</v>\n\n\
        9f1c/18-0\n00:00:02.950 --> 00:00:06.000 align:start\n<v Mara Ilic>Good: <i>thanks</i>.</v>\n";
    let meet = "WEBVTT\n\n00:01.000 --> 00:03.000\n(Jon Reyes)\nR&amp;D likes\n\n00:03.000 --> 00:04.000\nthe cut.\n\n\
        00:05.000 --> 00:06.000\n(Mara Ilic)\nGood: thanks.\n";
    for content in [teams, meet] {
        let studio = Studio::new();
        studio.ok(&["import", &studio.export("Harbor review-20260513_140000-Meeting Recording.vtt", content)]);
        assert_eq!(studio.talk(), ["jon: R&D likes the cut.", "mara: Good: thanks."]);
        assert_eq!(studio.list(&["messages"])[0]["chat"], "Harbor review");
    }
}

#[test]
fn a_call_without_a_start_asks_for_one() {
    let studio = Studio::new();
    let path = studio.export("Harbor review.vtt", ZOOM);
    assert_has(&studio.fails(&["import", &path]), &["Harbor review.vtt", "--start"]);
    studio.ok(&["import", &path, "--start", "2026-05-13 14:00"]);
    assert_eq!(studio.list(&["messages"])[0]["at"], "2026-05-13T14:00:04+02:00");
}

#[test]
fn a_zoom_folder_gives_the_call_once_with_its_chat_and_subtitles_are_no_call() {
    let studio = Studio::new();
    let subtitles = b"WEBVTT\n\n00:01.000 --> 00:03.000\nFresh from the harbor.\n";
    let files: [(&str, &[u8]); 5] = [
        ("GMT20260513-120000_Recording.transcript.vtt", ZOOM.as_bytes()),
        ("GMT20260513-120000_Recording.cc.vtt", subtitles),
        ("GMT20260513-120000_RecordingnewChat.txt", b"00:13:00\tTom Novak:\tplates:\nhttps://drop.example\n"),
        ("harbor_2026-05-13_en.vtt", subtitles),
        ("undated.vtt", ZOOM.as_bytes()),
    ];
    let ran = studio.take_folder("zoom", &files, &[]);
    assert_eq!((ran.status, ran.err.matches("skipped").count()), (3, 1), "{}", ran.err);
    assert_has(&ran.err, &["undated.vtt", "--start"]);
    assert_eq!(studio.talk()[2..], ["jon: Fine.", "tom: plates:\nhttps://drop.example"]);
}

#[test]
fn a_long_speech_is_cited_by_its_minute_and_a_damaged_cue_is_named() {
    let studio = Studio::new();
    let cue = |n: u32| {
        format!("{:02}:{:02}.000 --> {0:02}:{:02}.000\nJon Reyes: Point {n}.\n\n", n / 6, n % 6 * 10, n % 6 * 10 + 9)
    };
    let call = format!("WEBVTT\n\nsoon --> later\nlost\n\n{}", (0..18).map(cue).collect::<String>());
    let ran = studio.run(&["import", &studio.export("2026-05-13 14.00 Notes.vtt", call)]);
    assert_eq!(ran.status, 3);
    assert_has(&ran.err, &["Notes.vtt:3"]);
    let messages = studio.list(&["messages"]);
    assert_eq!(crate::support::keys(&messages), ["20260513T1400-0m00s", "20260513T1400-1m00s", "20260513T1400-2m00s"]);
}

#[test]
fn a_call_is_internal_though_its_name_and_its_speakers_are_a_clients() {
    let studio = Studio::bare();
    studio.ok(&["import", &studio.export("2026-05-13 14.00 harbor-client.vtt", ZOOM)]);
    let settings = studio.read("daybook.yaml");
    assert!(
        settings.lines().all(|line| line.trim_start().starts_with('#') || !line.contains("audience: client")),
        "{settings}"
    );
}

#[test]
fn a_citation_gives_the_minute() {
    let studio = Studio::new();
    studio.at("13 19:00").ok(&["import", &studio.export("2026-05-13 14.00 team.vtt", ZOOM)]);
    assert_has(&studio.read("memory/2026-05-13.md"), &["min 12"]);
}
