use serde_json::{Value, json};

use super::{model, prompts, sentence, studio, studio_with};
use crate::support::{Log, Studio, assert_has, assert_lacks, double::Double, hook::Hook};

const PROSE: &str = "\"sentences\"";
/// What only the studio's own chats have.
const INTERNAL: [&str; 4] = ["hopeless", "zebra", "parking", "music sketch"];

/// One sound sentence about the artwork or the boat, and one that is made up.
fn writer() -> Double {
    model(|prompt| {
        let sound = match prompt.contains("Write the message with which") {
            true => sentence(prompt, "To ", "could you tell us how it is coming along?"),
            false => sentence(prompt, "artwork", "the artwork is *still* to come."),
        };
        json!({"sentences": [sound, sentence(prompt, "artwork", "we will refund €9,999.")]})
    })
}

fn kept(studio: &Studio) -> Vec<String> {
    studio.git(&["ls-files", "memory/_all/prose"]).lines().map(str::to_owned).collect()
}

#[test]
fn a_letter_is_written_from_the_clients_copy_alone_and_kept() {
    let model = writer();
    let studio = studio_with(&model);
    let first = studio.run(&["update", "harbor"]);
    assert_has(
        &first.out,
        &["\n\nHello,\n\nThe artwork is \\*still\\* to come.\n\n", "Best wishes, Mara Ilic\n\n## Delivered"],
    );
    assert_lacks(&first.out, &["9,999", "jsonl:"]);
    assert_has(&first.err, &["1 of the language model’s sentences was dropped, for a sum"]);
    assert_lacks(&prompts(&model, PROSE)[0], &INTERNAL);

    let (head, clone) = (studio.head(), studio.cloned());
    assert_eq!([studio.ok(&["update", "harbor"]), clone.ok(&["update", "harbor"])], [first.out.clone(), first.out]);
    assert_eq!((prompts(&model, PROSE).len(), kept(&studio).len(), studio.head()), (1, 1, head));
    studio.ok(&["check"]);
}

#[test]
fn a_review_and_a_week_open_with_cited_sentences() {
    let model = writer();
    let studio = studio_with(&model);
    assert_has(
        &studio.ok(&["show", "--week"]),
        &["\n\nThe artwork is \\*still\\* to come (jsonl:client/3", ").\n\n## Status"],
    );
    for audience in ["internal", "client"] {
        let path = studio.json(&["incident", "harbor", "--audience", audience])["path"].as_str().unwrap().to_owned();
        let (review, head) = (studio.read(&path), studio.head());
        assert_has(review.split("\n## ").next().unwrap(), &["to come ([", "\"jsonl:client/3\""]);
        studio.ok(&["incident", "harbor", "--audience", audience]);
        assert_eq!(studio.head(), head);
    }
    let reviews = prompts(&model, "review of a project");
    assert_eq!(reviews.len(), 2);
    assert_has(&reviews[0], &["zebra"]);
    assert_lacks(&reviews[1], &INTERNAL);
}

#[test]
fn with_the_model_down_each_document_is_whole_and_says_what_is_left_out() {
    let model = model(|_| Value::Null);
    let (with, without) = (studio_with(&model), studio());
    for command in [&["update", "harbor"][..], &["show", "--week"], &["chase"]] {
        let ran = with.run(command);
        assert_eq!((ran.status, &ran.out), (0, &without.ok(command)));
        assert_eq!(ran.err.matches("the prose is left out, because").count(), 1, "{}", ran.err);
    }
    assert_has(&with.run(&["incident", "harbor"]).err, &["the prose is left out"]);
    assert_eq!(kept(&with), [""; 0]);
}

#[test]
fn a_forgotten_message_leaves_the_prose_too() {
    let model = writer();
    let studio = studio_with(&model);
    studio.ok(&["update", "harbor"]);
    studio.ok(&["incident", "harbor"]);
    assert_has(&studio.files_with("to come").join(" "), &["-letter-", "-review-", "/incidents/"]);
    studio.run(&["forget", "client/3"]);
    assert_eq!(studio.files_with("to come"), [""; 0]);
}

#[test]
fn what_is_typed_into_kept_prose_never_reaches_the_client() {
    let model = writer();
    let studio = studio_with(&model);
    studio.ok(&["update", "harbor"]);
    let path = &kept(&studio)[0];
    studio.edit(path, "to come", "to come, as Jon is hopeless");
    for _ in 0..2 {
        assert_lacks(&studio.ok(&["update", "harbor"]), &["hopeless", "Hello"]);
        studio.run(&["rebuild"]);
    }
    assert_has(&studio.read(path), &["hopeless"]);
}

#[test]
fn the_letter_that_was_previewed_is_the_one_that_goes_and_only_once() {
    let (model, hook) = (writer(), Hook::start());
    let studio = studio_with(&model);
    let output = "outputs:\n  - {name: tern, type: webhook, url_env: URL_tern, audience: client, projects: [harbor]}\n";
    studio.write("daybook.yaml", studio.read("daybook.yaml") + output);
    hook.connect(&studio, "tern");
    assert_has(&studio.ok(&["update", "harbor", "--send", "tern", "--dry-run"]), &["to come"]);
    studio.ok(&["update", "harbor", "--send", "tern"]);
    assert_has(&studio.ok(&["update", "harbor", "--send", "tern"]), &["nothing is new"]);
    assert_has(&hook.only_post("tern"), &["Hello,", "to come"]);
    assert_eq!(prompts(&model, PROSE).len(), 1);
}

#[test]
fn a_chase_rests_only_on_what_its_reader_has_seen() {
    let studio = studio();
    let drafts = studio.list(&["chase"]);
    let to = |name: &str| drafts.iter().find(|draft| draft["to"] == name).unwrap()["text"].as_str().unwrap();
    assert_eq!(
        to("Jon Reyes"),
        "Hi Jon,\nWe are still waiting for the artwork, which we asked for on Tue 5 May. Could you tell us when to expect it?"
    );
    assert_has(to("Vera Maas"), &["Hi Vera,", "music sketch"]);
    assert_eq!(drafts.len(), 2);
    for id in ["team/6", "client/10", "client/1"] {
        assert_has(&studio.fails(&["chase", id]), &["nobody can be chased"]);
    }

    let model = writer();
    let studio = studio_with(&model);
    let draft = &studio.list(&["chase", "client/3"])[0];
    assert_eq!(
        (&draft["text"], &draft["by_model"]),
        (&json!("Hi Jon,\nCould you tell us how it is coming along?"), &json!(true))
    );
    assert_lacks(&prompts(&model, PROSE)[0], &INTERNAL);
}

#[test]
fn a_chase_names_no_guessed_item_and_is_drafted_although_a_guess_would_end_the_wait() {
    let studio = Studio::new();
    studio.at("15 19:00").import(&Log::parse(
        "1 | 8 09:00 | client | mara | - | ? | Here is scene 040 for your review [file: sc040_v1.mp4]
         2 | 8 10:00 | client | mara | - | ? | @jon can you confirm which music track you want?
         3 | 14 09:00 | client | jon | - | ? | Where is the film? We expected it yesterday.
         4 | 15 17:00 | client | mara | - | ? | Have a nice weekend",
    ));
    let draft = studio.ok(&["chase", "client/2"]);
    assert_has(&draft, &["Hi Jon,", "music track"]);
    assert_lacks(&draft, &["Scene 040"]);
}
