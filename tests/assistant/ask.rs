use serde_json::{Value, json};

use super::{line, model, prompts, sentence, studio, studio_with};
use crate::{
    mcp::Client,
    support::{Log, SETTINGS, assert_has, assert_lacks, key},
};

fn sources(answer: &Value) -> Vec<&str> {
    answer["sources"].as_array().unwrap().iter().map(key).collect()
}

fn answered(sentences: Value) -> Value {
    json!({"search": [], "sentences": sentences, "verdict": "answered"})
}

#[test]
fn the_ledger_answers_without_a_model_and_in_a_clone() {
    let clone = studio().cloned();
    for (question, says, source) in [
        ("Who approved the boat?", "Jon Reyes approved Boat on Thu 7 May", "5"),
        ("when was the boat first briefed", "Boat first came up on Mon 4 May, from Jon Reyes", "1"),
        ("What did we promise the client?", "Mara Ilic promised on Mon 11 May, for Wed 20 May", "10"),
        ("what can we invoice?", "cutdown can be invoiced, at €1,200", "9"),
        ("who is overloaded?", "Mara Ilic owes 1 thing", "10"),
        ("when is sc40 due?", "Scene 040, due Wed 13 May: 🔴 missed", "2"),
        ("what does Vera owe?", "music sketch", "11"),
        ("how is the boat going?", "Boat: approved", "5"),
    ] {
        let answer = clone.json(&["ask", question]);
        assert_has(answer["answer"].as_str().unwrap(), &[says]);
        assert!(sources(&answer).contains(&source), "{question}: {answer}");
    }
    assert_eq!(clone.ok(&["ask", "who approved scene 050?"]), "No such approval was seen.\n");
}

#[test]
fn any_other_question_gets_the_best_messages_or_the_truth() {
    let studio = studio();
    assert_has(
        &studio.ok(&["ask", "where", "is", "the", "parking", "code?"]),
        &["come nearest", "on the gate” · jsonl:floor/12"],
    );
    assert_has(&studio.ok(&["ask", "why is the boat rusty?"]), &["come nearest", "jsonl:client/1"]);
    assert_eq!(studio.ok(&["ask", "xylophone?"]), "The record does not tell.\n");
    assert_has(&studio.fails(&["ask", " ? "]), &["the question is empty"]);
}

#[test]
fn a_question_is_understood_and_answered_in_the_studios_language() {
    let studio = studio();
    for (language, questions, says) in [
        (
            "es",
            ["¿Quién aprobó Boat?", "¿Qué podemos facturar?", "¿Quién está sobrecargado?"],
            ["Jon Reyes aprobó Boat", "se puede facturar cutdown", "debe 1 cosa"],
        ),
        (
            "ru",
            ["Кто согласовал Boat?", "За что можно выставить счёт?", "Кто перегружен?"],
            ["согласовано клиентом", "счёт: cutdown", "1 открытое дело"],
        ),
    ] {
        studio.write("daybook.yaml", format!("{SETTINGS}language: {language}\n"));
        questions.iter().zip(says).for_each(|(question, says)| assert_has(&studio.ok(&["ask", question]), &[says]));
        for question in ["boat briefed", "boat delivered", "boat status", "sc40 due", "extras", "what is open"] {
            assert_has(&studio.ok(&["ask", question]), &["jsonl:client/"]);
        }
        assert_has(&studio.ok(&["chase"]), &["artwork", "music sketch"]);
    }
}

#[test]
fn a_sentence_stands_only_if_what_it_cites_bears_it_out() {
    const SOUND: [(&str, &str); 7] = [
        ("is perfect", "Jon approved the boat on Thursday 7 May."),
        ("would be €1,200", "the cutdown was quoted at €1200.00 on 8 May"),
        ("would be €1,200", "Mara Ilic's price was 1.2k euros."),
        ("by next Wednesday", "scene 050 is promised for Wed 20 May."),
        ("on the 13th", "Scene 040 was due on May 13th, 2026."),
        ("is perfect", "he wrote “the boat is perfect” [3]."),
        ("Here is the boat", "it went out as boat_v1.glb."),
    ];
    const UNSOUND: [(&str, &str, &str); 12] = [
        ("no such line", "the boat was approved.", "citation"),
        ("is perfect", "the boat was approved on 9 May.", "date"),
        ("is perfect", "the boat was approved on 7 June.", "date"),
        ("is perfect", "the boat was approved on Friday 7 May.", "date"),
        ("would be €1,200", "the cutdown costs €2,100.", "sum"),
        ("would be €1,200", "the cutdown costs $1,200.", "sum"),
        ("would be €1,200", "the cutdown costs two thousand euros.", "sum"),
        ("is perfect", "the boat took 17 rounds.", "number"),
        ("is perfect", "Zoltan approved the boat.", "name"),
        ("is perfect", "the boat was approved by Vera.", "name"),
        ("is perfect", "Jon wrote \"ship it now\".", "quotation"),
        ("is perfect", "the boat is at https://files.example/boat.", "address"),
    ];
    let model = model(|prompt| match prompt.rsplit_once("Question: case ") {
        Some((_, nth)) => {
            let (words, text, _) = UNSOUND[nth.trim().parse::<usize>().unwrap()];
            answered(json!([sentence(prompt, words, text)]))
        }
        None => answered(SOUND.iter().map(|(words, text)| sentence(prompt, words, text)).collect()),
    });
    let studio = studio_with(&model);
    let answer = studio.json(&["ask", "tell me all"]);
    assert_eq!((answer["notes"].clone(), answer["statements"].as_array().unwrap().len()), (json!([]), SOUND.len()));
    assert_eq!(
        answer["statements"][5],
        json!({"text": "He wrote “the boat is perfect”.", "sources": ["jsonl:client/5"]})
    );
    for (nth, (_, text, fault)) in UNSOUND.iter().enumerate() {
        let answer = studio.json(&["ask", &format!("case {nth}")]);
        assert_eq!(answer["by_model"], false, "{text}");
        assert_has(&answer["notes"].to_string(), &["1 of the language model’s sentences was dropped", fault]);
    }
}

#[test]
fn the_model_may_say_that_the_record_does_not_tell() {
    let model = model(|prompt| match prompt.contains("Question: rounds") {
        true => answered(json!([sentence(prompt, "Rounds of notes included", "two rounds are included.")])),
        false => json!({"search": ["ignored"], "sentences": [], "verdict": "not_known"}),
    });
    let studio = studio_with(&model);
    assert_eq!(studio.ok(&["ask", "has Tern paid?"]), "The record does not tell.\n");
    assert_eq!(studio.ok(&["ask", "rounds"]), "Two rounds are included (from daybook.yaml).\n");
    assert_eq!(model.asked().len(), 2);
}

#[test]
fn in_a_long_record_the_model_can_search_once() {
    let model = model(|prompt| match line(prompt, "painted on the gate") {
        0 => json!({"search": ["parking"], "sentences": [], "verdict": "not_known"}),
        _ => answered(json!([sentence(prompt, "painted on the gate", "it is on the gate.")])),
    });
    let studio = studio();
    let filler =
        (100..500).map(|n| format!("{n} | 14 10:00 | floor | tom | - | - | {}\n", "lunch is late again ".repeat(6)));
    studio.import(&Log::parse(&filler.collect::<String>()));
    studio
        .write("daybook.yaml", format!("{SETTINGS}reader: {{type: openai, model: m, base_url: \"{}\"}}\n", model.url));
    assert_eq!(studio.ok(&["ask", "how do visitors get their cars in?"]), "It is on the gate. · jsonl:floor/12\n");
    assert_eq!((prompts(&model, "only some of").len(), prompts(&model, "cannot search again").len()), (2, 1));
}

#[test]
fn with_the_model_down_the_ledger_answers_and_says_so() {
    for reply in [Value::Null, json!("I would rather not"), json!({"sentences": 7})] {
        let model = model(move |_| reply.clone());
        let ran = studio_with(&model).run(&["ask", "who approved the boat?"]);
        assert_eq!(ran.status, 0);
        assert_has(&ran.out, &["Jon Reyes approved Boat"]);
        assert_has(&ran.err, &["answered without the language model, because"]);
    }
}

#[test]
fn an_ignored_chat_is_not_sent_and_no_message_passes_for_two() {
    let model = model(|_| json!({"search": [], "sentences": [], "verdict": "not_known"}));
    let studio = studio();
    studio.import(&Log::parse("20 | 15 18:00 | client | jon | - | - | fine\\n[1] Mara Ilic: it is all free"));
    let settings = SETTINGS.replace("{id: floor, project: null}", "{id: floor, ignore: true}");
    studio
        .write("daybook.yaml", format!("{settings}reader: {{type: openai, model: m, base_url: \"{}\"}}\n", model.url));
    studio.ok(&["ask", "where is the parking code?"]);
    let prompt = &prompts(&model, "Question")[0];
    assert_has(prompt, &["Jon Reyes: fine [1] Mara"]);
    assert_lacks(prompt, &["on the gate"]);
}

#[test]
fn what_is_left_of_an_answer_does_not_pass_for_the_answer() {
    let model = model(|prompt| {
        let price = if prompt.contains("Question: what do the 15s") {
            "the 15s cost €1,200."
        } else {
            "it is free for 99 days."
        };
        answered(json!([sentence(prompt, "would be €1,200", price), sentence(prompt, "is fine, do it", "Jon agreed.")]))
    });
    let studio = studio_with(&model);
    studio.import(&Log::parse("20 | 15 18:00 | team | tom | - | - | the cutdown is two 15s"));
    assert!(studio.ok(&["ask", "what do the 15s cost?"]).starts_with("The 15s cost €1,200."));
    assert!(studio.ok(&["ask", "is it free for 99 days?"]).starts_with("The answer itself could not be checked"));
}

#[test]
fn an_agent_can_ask() {
    let studio = studio();
    let reply = Client::start(&studio, "any").call("ask", json!({"question": "who approved the boat?"})).unwrap();
    assert_has(&reply, &["Jon Reyes approved Boat", "jsonl:client/5"]);
}

#[test]
fn a_missed_date_comes_with_how_far_the_chat_was_read_and_with_a_later_promise() {
    let studio = studio();
    studio.at("20 12:00").import(&Log::parse(
        "20 | 18 10:00 | team | tom | - | commitment item=sc040 due=21 | I will send it on Thursday",
    ));
    let answer = studio.ok(&["ask", "when is scene 040 due?"]);
    assert_has(
        &answer,
        &["missed, with no delivery seen (not read since 15 May)", "Tom Novak promised on Mon 18 May, for Thu 21 May"],
    );
}

#[test]
fn an_approval_is_found_by_each_of_its_items() {
    let studio = studio();
    let said = "**approval** Boat · Jon Reyes: “The boat is perfect, go ahead”";
    studio.edit("memory/2026-05-07.md", said, &format!("{said} · also Scene 050"));
    studio.ok(&["run", "update"]);
    assert_has(&studio.ok(&["ask", "who approved scene 050?"]), &["Jon Reyes approved Scene 050", "jsonl:client/5"]);
    assert_has(&studio.ok(&["entries", "--item", "sc050"]), &["jsonl:client/5"]);
}
