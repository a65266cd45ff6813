use serde_json::json;

use super::{Claude, DAY};
use crate::support::{
    SETTINGS, Studio, assert_has, assert_lacks,
    double::{Answer, Double},
    line_with,
};

/// The week of 11 May, and a conversation that runs on into the next.
fn history(settings: &str) -> Studio {
    let studio = Studio::with_settings(&format!("{SETTINGS}{settings}"));
    let later = "Added a load-test for the checkout service.\n\nBlocker: the login for the staging database expired again\n\n\
        Next steps:\n- Write the migration guide\n- Rotate the signing keys";
    Claude::reporting("a").save(&studio);
    Claude::new("b").asks("14 09:00", "Go on").says("14 09:30", later).save(&studio);
    let site = Claude { folder: "/src/site", model: "otter-9", ..Claude::new("c") };
    site.asks("17 23:00", "Hi").says("17 23:30", "Hello").says("18 00:30", "Still here").save(&studio);
    studio.ok(&["agent", "capture", "claude"]);
    studio
}

#[test]
fn a_clone_gives_cost_beside_work_and_never_guesses_a_price() {
    let studio = history("").cloned();
    studio.edit("sessions/2026-05-14.md", "- [ ] Rotate", "- [x] Rotate");
    let retro = studio.json(&["agent", "retro", "2026-05-13"]);
    let [shop, site] = &retro["projects"].as_array().unwrap()[..] else { panic!("{retro}") };
    assert_eq!([&shop["tokens"]["total"], &shop["cost"]], [&json!(2_000_000), &json!(4.908)]);
    assert_eq!(
        [&site["tokens"]["total"], &site["cost"], &site["unpriced"]],
        [&json!(1_000_000), &json!(null), &json!(["otter-9"])]
    );
    assert_eq!(shop["did"][0]["conversation"], "claude-code:a");
    assert_eq!(
        retro["unfinished"].as_array().unwrap().iter().map(|it| &it["text"]).collect::<Vec<_>>(),
        ["Write the migration guide"]
    );
    assert_eq!(retro["recurring"][0]["seen"].as_array().unwrap().len(), 2);
    let text = studio.ok(&["agent", "retro", "2026-05-13"]);
    assert_has(&text, &["week of 11 May 2026", "$4.91", "cost unknown", "at least $4.91", "2 times:", "Added retries"]);

    studio.edit(
        "daybook.yaml",
        "owner:",
        "prices: {otter-9: {input: 1, output: 2, cache_write: 0, cache_read: 0}}\nowner:",
    );
    assert_eq!(studio.json(&["agent", "retro", "--month"])["cost"], 5.508);
    assert_has(&studio.ok(&["agent", "retro"]), &["No conversation was captured"]);
    studio.edit("daybook.yaml", "input: 1", "input: -1");
    assert_has(&studio.fails(&["agent", "retro"]), &["daybook.yaml:3", "dollars a million tokens"]);
}

#[test]
fn a_saved_retro_is_redrawn_until_a_person_types_in_it() {
    let (studio, path) = (history(""), "sessions/retros/2026-W20.md");
    let save = || studio.ok(&["agent", "retro", "2026-05-13", "--save"]);
    save();
    let head = studio.head();
    save();
    assert_eq!(studio.head(), head);
    studio.edit(DAY, "Project: shop", "Project: till");
    save();
    assert_has(line_with(&studio.read(path), "2 times"), &["till [Wed 13 May](../2026-05-13.md)"]);
    studio.edit(path, "## Recurring blockers", "We must fix this.\n\n## Recurring blockers");
    assert_has(&(save() + &studio.read(path)), &["2026-W20_2.md", "We must fix this."]);
}

#[test]
fn it_can_be_scheduled_and_never_goes_to_a_client() {
    let double = Double::start(|_| Answer::json(200, json!({})));
    let studio = history(
        "outputs:\n  - {name: team, type: webhook, url_env: URL}\n  \
         - {name: tern, type: webhook, url_env: URL, audience: client, projects: [harbor]}\n",
    );
    studio.set_env("URL", &double.url);
    studio.at("15 16:00").ok(&["schedule", "add", "retro"]);
    studio.edit("schedules/retro.yaml", "run: retro}", "run: retro, send: [all]}");
    studio.ok(&["run", "due"]);
    studio.at("15 17:01").ok(&["run", "due"]);
    let [asked] = &double.asked()[..] else { panic!("it was not sent once") };
    assert_has(&asked.body, &["week of 11 May 2026", "$4.91"]);
    assert_lacks(&asked.body, &["../"]);
    assert_has(&studio.read("sessions/retros/2026-W20.md"), &["Write the migration guide"]);
    assert_has(&studio.fails(&["agent", "retro", "--send", "tern"]), &["is internal"]);
    studio.at("2026-06-01T09:01:00+02:00").ok(&["run", "due"]);
    assert_has(&studio.read("sessions/retros/2026-05.md"), &["retro · May 2026", "4,000,000"]);
}
