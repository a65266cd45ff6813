use serde_json::{Value, json};

use super::{Claude, DAY, entries};
use crate::support::{
    SETTINGS, Studio, assert_has, assert_lacks,
    double::{Answer, Double},
};

/// A studio whose model gives these answers in turn, and then refuses its key.
fn with_model(answers: Vec<Value>, prices: &str) -> (Studio, Double) {
    let mut answers = answers.into_iter();
    let double = Double::start(move |_| match answers.next() {
        Some(answer) => Answer::json(
            200,
            json!({"choices": [{"message": {"content": answer.to_string()}, "finish_reason": "stop"}]}),
        ),
        None => Answer::json(401, json!({})),
    });
    let reader =
        format!("reader: {{type: openai, model: otter, base_url: \"{}\"}}\nprices: {{{prices}}}\n", double.url);
    (Studio::with_settings(&format!("{SETTINGS}{reader}")), double)
}

#[test]
fn the_model_sees_the_last_prose_once_and_its_rewording_doubles_nothing() {
    let did: Vec<String> = (10..30).map(|n| format!("Changed module {n}")).collect();
    let (studio, double) = with_model(
        vec![
            json!({"did": did, "decisions": ["Payment retries live in the client"], "blockers": ["None"], "next": [7]}),
            json!({"decisions": ["The client is where payment retries belong"]}),
        ],
        "",
    );
    let talk = Claude::new("a")
        .asks("13 09:00", "The very first words")
        .says("13 09:10", &"Padding of no interest.\n".repeat(2000))
        .asks("13 09:15", json!([{"type": "tool_result", "content": "tool output"}]))
        .says("13 09:30", "It is done, and the password is Hunter2!");
    talk.capture(&studio);
    talk.capture(&studio);
    studio.ok(&["agent", "capture", "--again", "claude"]);
    Claude::new("trivial").asks("13 12:00", "Hi").says("13 12:01", "Hello!").capture(&studio);
    let [asked] = &double.asked()[..] else { panic!("it was not asked once") };
    let input = asked.json()["messages"][1]["content"].as_str().unwrap().to_owned();
    assert!((19_000..22_000).contains(&input.len()), "{}", input.len());
    assert_lacks(&input, &["very first", "tool output", "Hunter2"]);
    assert_eq!(studio.read(DAY).matches("\n- ").count(), 8);
    assert_eq!(studio.list(&["entries"])[0]["by"], "llm");

    talk.asks("13 10:00", "Thanks").says("13 10:01", "You are welcome.").capture(&studio);
    assert_has(&studio.read(DAY), &["where payment retries belong"]);
    assert_eq!(entries(&studio), ["decision: Payment retries live in the client"]);
}

#[test]
fn ten_cents_are_the_cap_for_all_the_summaries_of_a_conversation() {
    let (studio, double) =
        with_model(vec![json!({"did": ["What the model said"]}); 9], "otter: {input: 15, output: 75}");
    let mut talk = Claude::reporting("a");
    let mut warning = String::new();
    for minute in 10..15 {
        talk = talk
            .asks(&format!("13 10:{minute}"), "More")
            .says(&format!("13 10:{minute}"), "Decision: keep the old cart");
        warning = studio.run(&["agent", "capture", &talk.save(&studio)]).err;
    }
    let most = |body: Value| {
        body["messages"].to_string().len() as f64 / 3.5 * 15e-6 + body["max_tokens"].as_f64().unwrap() * 75e-6
    };
    let costs: Vec<f64> = double.asked().iter().map(|asked| most(asked.json())).collect();
    assert!(costs.len() == 2 && costs.iter().sum::<f64>() <= 0.10, "{costs:?}");
    assert_has(&(warning + &studio.read(DAY)), &["more than ten cents", "- keep the old cart"]);
}

#[test]
fn a_model_that_fails_is_asked_once_and_the_rules_stand_in() {
    let (studio, double) = with_model(Vec::new(), "");
    ["a", "b"].iter().for_each(|id| _ = Claude::reporting(id).save(&studio));
    let ran = studio.run(&["agent", "capture", "claude"]);
    assert_eq!((ran.status, double.asked().len()), (0, 1));
    assert_has(&ran.err, &["the built-in reader summarised claude-code:a", "refused the key"]);
    assert_eq!(studio.read(DAY).matches("Retries live in the client").count(), 2);
}

/// The command stands for a coding agent: it keeps its prompt, and calls its hook.
#[cfg(unix)]
#[test]
fn the_summariser_never_captures_itself() {
    let hook = format!(
        r#"echo '{{"transcript_path": "prompt.txt"}}' | {} agent hook >/dev/null"#,
        env!("CARGO_BIN_EXE_daybook")
    );
    let script = format!(r#"cat > prompt.txt; {hook}; echo '{{"did": ["What the command said"]}}'"#);
    let studio =
        Studio::with_settings(&json!({"reader": {"type": "command", "run": ["sh", "-c", script]}}).to_string());
    Claude::reporting("a").capture(&studio);
    assert_has(&studio.read(DAY), &["What the command said"]);
    assert!(!studio.vault.join(".daybook/queue").exists());

    let own = Claude::new("own").asks("13 09:31", studio.read("prompt.txt")).says("13 09:32", super::REPORT);
    assert_eq!(studio.json(&["agent", "capture", &own.save(&studio)]), json!([]));
}
