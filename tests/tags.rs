use serde_json::json;

use crate::support::{Log, Studio, assert_has, keys};

#[test]
fn tags_give_kinds_and_dates_and_done_closes() {
    let studio = Studio::new();
    studio.import(&Log::parse(
        "1 | 4 09:00 | team | tom  | - | ? | #blocker no plates
         2 | 4 09:10 | team | mara | - | ? | we spoke on Tuesday; #deadline friday
         3 | 4 09:20 | team | mara | - | ? | #Decision #scope blue
         4 | 5 09:00 | team | tom  | 1 | ? | #done
         5 | 5 09:10 | team | tom  | - | - | #blocker is given as no kind",
    ));
    let entries = studio.list(&["entries"]);
    let seen: Vec<_> =
        entries.iter().map(|entry| json!([entry["kinds"], entry["due"], entry["by"], entry["sure"]])).collect();
    let expected = [json!(["blocker"]), json!(["deadline"]), json!(["decision", "scope"]), json!([])];
    let due = |nth| if nth == 1 { json!("2026-05-08") } else { json!(null) };
    assert_eq!(seen, (0..4).map(|nth| json!([expected[nth], due(nth), "tag", true])).collect::<Vec<_>>());
    assert_eq!(entries[3]["closes"], json!(["jsonl:team/1"]));
    assert_eq!(keys(&studio.list(&["open"])), ["2"]);
}

#[test]
fn a_date_counts_from_the_day_that_it_was_sent_in_the_studios_zone() {
    let studio = Studio::with_settings("timezone: Asia/Shanghai");
    studio.import(&Log::parse("1 | 2026-04-11T19:53:00Z | team | tom | - | ? | #deadline tomorrow"));
    assert_has(&studio.read("memory/2026-04-12.md"), &["03:53", "due 2026-04-13"]);
}

#[test]
fn bots_and_code_make_entries_only_when_tagged() {
    let studio = Studio::new();
    let mut log = Log::parse(
        "1 | 4 09:00 | team | farm | - | ? | Could you please send me the plates? I am blocked until they arrive.
         2 | 4 09:10 | team | farm | - | ? | #blocker disk full
         3 | 4 09:20 | team | farm | - | ? | `#request` and #request-desk",
    );
    log.0.iter_mut().for_each(|said| said["bot"] = true.into());
    studio.import(&log);
    assert_eq!(keys(&studio.list(&["entries"])), ["2"]);
}

#[test]
fn a_chat_in_another_language_is_reported_as_unread_and_its_tags_still_work() {
    let studio = Studio::new();
    studio.at("5 19:00").import(&Log::parse(
        "1 | 5 09:00 | client | jon  | - | ? | Buenos días a todos, ¿podéis enviarnos la última versión de la escena antes del viernes?
         2 | 5 09:10 | client | mara | - | ? | Claro que sí, la estamos terminando ahora mismo y os la mandamos mañana por la tarde.
         3 | 5 09:20 | client | mara | - | ? | #blocker faltan las texturas",
    ));
    assert_has(&studio.read("memory/2026-05-05.md"), &["Not read since", "knows only English", "language model"]);
    assert_eq!(keys(&studio.list(&["entries"])), ["3"]);
}

#[test]
fn a_lone_backtick_hides_no_tag() {
    let studio = Studio::new();
    studio.import(&Log::parse("1 | 4 09:00 | team | tom | - | ? | well that`s that #blocker"));
    assert_eq!(studio.entry("1")["by"], "tag");
}

#[test]
fn a_date_that_no_journal_can_hold_is_left_out() {
    let studio = Studio::new();
    studio.import(&Log::parse(
        "1 | 4 09:00 | client | jon | - | ? | #deadline Scene 040 9999-12-31
         2 | 4 09:10 | client | jon | - | ? | I need Scene 050 by 9999-12-31",
    ));
    assert_eq!(studio.entry("1")["kinds"], json!(["deadline"]));
    assert!(studio.list(&["entries"]).iter().all(|entry| entry["due"].is_null()));
}
