use serde_json::{Value, json};

use super::parts::FIRST;
use crate::support::{Studio, assert_has, assert_lacks, line_with};

const SIGN_OFF: &str = "#request <@U2> Scene 040 v3 is up. Can you sign it off?";

fn import(studio: &Studio, text: &str, emoji: &str, user: &str) {
    let reactions = json!([{"name": emoji, "users": [user], "count": 1}]);
    let records = json!([{"text": text, "reactions": reactions}, {"text": "evening", "ts": "1779293400.000100"}]);
    studio.at("20 18:30").ok(&["import", &studio.slack(records)]);
}

fn approvals(studio: &Studio) -> Vec<Value> {
    studio.list(&["entries"]).into_iter().filter(|entry| entry["kinds"][0] == "approval").collect()
}

#[test]
fn a_tick_by_the_person_who_was_asked_signs_off_and_is_cited_as_a_reaction() {
    let studio = Studio::new();
    import(&studio, SIGN_OFF, "eyes", "U2");
    assert_eq!(studio.list(&["open"]).len(), 1);
    import(&studio, SIGN_OFF, "white_check_mark", "U2");
    let id = format!("slack:C1/{FIRST}+reaction-U2");
    assert_eq!([&approvals(&studio)[0]["id"], &approvals(&studio)[0]["author"]], [&id, "jon"]);
    assert_has(line_with(&studio.section(13, 2), "**approval**"), &["Jon Reyes", "✅ (reaction)"]);
    assert_lacks(&studio.section(20, 4), &["answered"]);
    assert!(studio.list(&["open"]).is_empty() && studio.cloned().list(&["open"]).is_empty());
    assert_has(&studio.ok(&["show", &id]), &["Can you sign it off?"]);

    // An older export has no reaction yet.
    import(&studio, SIGN_OFF, "eyes", "U2");
    studio.ok(&["rebuild", "--reread"]);
    assert_eq!(approvals(&studio).len(), 1);
}

#[test]
fn a_thumb_answers_a_yes_or_no_question() {
    let studio = Studio::new();
    import(&studio, "#request <@U2> is 25 fps still the plan?", "+1::skin-tone-3", "U2");
    assert!(studio.list(&["open"]).is_empty() && approvals(&studio).is_empty());
}

#[test]
fn a_tick_delivers_nothing_approves_no_money_and_speaks_for_nobody_else() {
    for (text, user) in [
        ("#request <@U2> can you send the plates?", "U2"),
        ("#request <@U2> can you approve €1,200 for the square version?", "U2"),
        (SIGN_OFF, "U3"),
        (SIGN_OFF, "U1"),
    ] {
        let studio = Studio::new();
        import(&studio, text, "white_check_mark", user);
        assert_eq!((studio.list(&["open"]).len(), approvals(&studio).len()), (1, 0), "{text}");
    }
}
