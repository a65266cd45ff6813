use serde_json::json;

use super::{Claude, DAY, captured, entries, jsonl};
use crate::{
    crypt,
    support::{SETTINGS, Studio, assert_has, assert_lacks, line_with},
};

const ENTRIES: [&str; 2] =
    ["decision: Retries live in the client, with jitter", "blocker: The staging database login has expired"];
const LATER: &str = "The staging database login works now. Added a load-test of the checkout service.\n\n\
    Decision: Timeouts are five seconds everywhere.";

fn grown(id: &str) -> Claude {
    Claude::reporting(id).asks("14 08:00", "I renewed it").says("14 08:20", LATER)
}

fn sorted(mut lines: Vec<String>) -> Vec<String> {
    lines.sort_by(|a, b| b.cmp(a));
    lines
}

#[test]
fn a_conversation_gets_a_block_and_entries_in_a_vault_with_no_chats() {
    let studio = Studio::bare();
    let one = Claude::reporting("a1").capture(&studio);
    let marks = regex::Regex::new(r" \^[0-9a-f]{6}").unwrap();
    let wanted = "# Agents, Wednesday 13 May 2026\n\n## 07:14 Claude Code: Add retries to payments\n\n\
        Project: shop · ID: `claude-code:a1`\n\n\
        Time: 07:14 to 07:30 · 2 messages · Tokens: 1,000,000 · Archive: `.daybook/transcripts/claude-code/a1/20260513-071400.jsonl`\n\n\
        | Day | Model | Input | Output | Cache write | Cache read |\n| --- | --- | --- | --- | --- | --- |\n\
        | 2026-05-13 | claude-sonnet-4-5-20250929 | 100,000 | 100,000 | 120,000 | 680,000 |\n\n\
        ### Did\n\n- Added retries to the payment client\n\n### Decisions\n\n- Retries live in the client, with jitter\n\n\
        ### Blockers\n\n- The staging database login has expired\n\n### Next\n\n- [ ] Load-test the checkout service\n";
    assert_eq!(marks.replace_all(&studio.read(DAY), "").split_once("---\n\n").unwrap().1, wanted);
    assert_eq!(studio.read(one["archive"].as_str().unwrap()), jsonl(&Claude::reporting("a1").records));
    assert_lacks(&studio.git(&["ls-files"]), &[".daybook"]);
    assert_eq!(studio.git(&["status", "--porcelain"]), "");
    assert_has(
        line_with(&studio.section(13, 2), "**decision**"),
        &["07:30", "Claude Code: “Retries", "agent:shop-agents/a1-"],
    );
    studio.ok(&["run", "morning"]);
    assert_has(&studio.section(29, 4), &["has been stopped for 16 days", "staging database"]);
    assert_lacks(&studio.read("memory/2026-05-29.md").to_lowercase(), &["not read"]);
}

#[test]
fn entries_outlast_rereading_and_a_clone_and_a_struck_one_stays_struck() {
    let studio = Studio::new();
    Claude::reporting("a").capture(&studio);
    let chat =
        json!({"id": "1", "chat": "team", "author": "tom", "at": "2026-05-12T09:00:00Z", "text": "good morning"});
    studio.ok(&["import", &studio.export("chat.jsonl", jsonl(&[chat]))]);
    studio.ok(&["rebuild", "--reread"]);
    let clone = studio.cloned();
    for studio in [&studio, &clone] {
        let head = studio.head();
        studio.ok(&["rebuild"]);
        studio.ok(&["check"]);
        assert_eq!(Claude::reporting("a").capture(studio)["change"], "unchanged");
        assert_eq!((sorted(entries(studio)), studio.head()), (ENTRIES.map(str::to_owned).to_vec(), head));
    }
    let decision = studio.list(&["entries", "--kind", "decision"]).remove(0);
    studio.ok(&["fix", decision["id"].as_str().unwrap(), "--strike"]);
    studio.ok(&["agent", "capture", "--again", "claude"]);
    assert_eq!(entries(&studio), ENTRIES[1..]);
    let blocker = studio.list(&["entries"]).remove(0);
    let forgotten = studio.json(&["forget", blocker["id"].as_str().unwrap()]);
    assert_eq!(forgotten["remains_in"], json!([DAY, ".daybook/transcripts"]));
}

#[test]
fn a_transcript_that_has_grown_updates_its_block_and_an_older_copy_does_not() {
    let studio = Studio::new();
    Claude::reporting("a").capture(&studio);
    assert_eq!(grown("a").capture(&studio)["change"], "updated");
    let text = studio.read(DAY);
    assert_has(line_with(&text, "Time:"), &["09:14 to 2026-05-14 08:20", "2,000,000"]);
    assert_has(line_with(&text, "Retries live"), &["with jitter"]);
    assert_lacks(&text, &["### Blockers", "### Next", "\n\n\n"]);
    assert_eq!(entries(&studio).len(), 4);
    assert_has(&studio.section(14, 2), &["Timeouts are five seconds", "**unblocked**"]);
    assert_eq!(studio.json(&["open"]), json!([]));

    let head = studio.head();
    for studio in [&studio, &studio.cloned()] {
        captured(studio, &studio.export("old.jsonl", jsonl(&Claude::reporting("a").records)));
        assert_eq!(studio.head(), head);
    }
}

#[test]
fn what_a_person_typed_survives_an_update_also_in_a_clone() {
    let studio = Studio::new();
    Claude::reporting("a").capture(&studio);
    Claude::new("b").asks("13 11:00", "Hello").says("13 11:01", "Hello!").capture(&studio);
    let blocker = line_with(&studio.read(DAY), "login has expired").to_owned();
    for (old, new) in [
        ("Claude Code: Add retries to payments", "The retry saga"),
        ("Project: shop", "Project: Harbor"),
        ("### Did", "## My thoughts\n\nThis took *far* too long.  \n\n|a|b|c|d|e|f|\n|-|-|-|-|-|-|\n\n### Did"),
        ("with jitter", "with jitter, says Tom"),
        (&blocker, &format!("{blocker}\n  - Asked IT")),
        ("- [ ] Load-test", "- [ ] Tell Mara\n- [x] Load-test"),
    ] {
        studio.edit(DAY, old, new);
    }
    let before = studio.read(DAY).replace('\n', "\r\n");
    studio.write(DAY, &before);
    studio.git(&["commit", "-qam", "Edit"]);
    let clone = studio.cloned();
    grown("a").capture(&clone);

    let after = clone.read(DAY);
    let mut rest = after.split_inclusive('\n');
    for line in before.split_inclusive('\n').filter(|line| !line.starts_with("Time: 09:14")) {
        assert!(rest.any(|kept| kept == line), "{line:?} is lost from:\n{after}");
    }
    assert_has(line_with(&after, "with jitter"), &["says Tom"]);
    assert_has(line_with(&after, "Timeouts"), &["- Timeouts"]);
    assert_eq!(after.matches('\n').count(), after.matches("\r\n").count());
    assert_eq!(clone.list(&["entries", "--project", "harbor", "--kind", "decision"]).len(), 1);
}

#[test]
fn a_trivial_conversation_has_no_summary_and_tool_output_is_never_in_one() {
    let studio = Studio::new();
    Claude::new("a")
        .asks("13 09:14", "Fix the typo")
        .responds("13 09:15", "m1", json!({"type": "thinking", "thinking": "Decision: think about it first"}), [1; 4])
        .asks("13 09:15", json!([{"type": "tool_result", "content": "Blocker: the tool printed this"}]))
        .says("13 09:16", "Fixed the typo in the README.\n```\nDecision: this is only code\n```")
        .capture(&studio);
    assert_lacks(&studio.read(DAY), &["###", "\n- "]);
    assert_eq!(entries(&studio), [""; 0]);
}

#[test]
fn secrets_reach_no_file() {
    let studio = Studio::new();
    let key = format!("sk-ant-{}", "k3".repeat(20));
    Claude::new("a")
        .asks("13 09:14", format!("Use {key} to deploy"))
        .asks("13 09:15", json!([{"type": "tool_result", "content": "HOST=db\nDB_PASSWORD=tr0ub4dor\n"}]))
        .says("13 09:16", &format!("Decision: deploy with the key {key} from now on"))
        .capture(&studio);
    assert_eq!([studio.files_with(&key), studio.files_with("tr0ub4dor")], [[""; 0]; 2]);
    assert_eq!(entries(&studio), ["decision: deploy with the key (masked) from now on"]);
}

#[test]
fn repeating_a_note_or_an_entry_is_no_news() {
    let studio = Studio::new();
    studio.write("agent-memory/decision/fps.md", "---\ntype: decision\nsummary: We deliver at 24 fps\n---\n");
    let deciding =
        |id: &str, text: &str| Claude::new(id).asks("13 09:14", "Which rate?").says("13 09:15", text).capture(&studio);
    deciding("a", "Decision: we deliver at 24 fps.");
    deciding("b", "Decision: we deliver at 25 fps.");
    deciding("c", "We decided to deliver at 25 fps.");
    assert_eq!(entries(&studio), ["decision: we deliver at 25 fps"]);
}

#[test]
fn a_folder_named_like_a_client_chat_is_not_that_chat() {
    let studio = Studio::with_settings(&format!("{SETTINGS}  - {{id: quiet-agents, ignore: true}}\n"));
    for (id, folder) in [("a", "/src/client"), ("b", "/src/quiet")] {
        let text = format!("Blocker: {id}{id} has no licence for the renderer");
        Claude { folder, ..Claude::new(id) }.asks("29 09:14", "Go").says("29 09:15", &text).capture(&studio);
    }
    assert_eq!(entries(&studio), ["blocker: aa has no licence for the renderer"]);
    assert_lacks(&studio.ok(&["update", "harbor"]), &["licence"]);
}

#[test]
fn many_captures_at_once_lose_nothing() {
    let studio = Studio::bare();
    let start = |n: usize| {
        let text = format!("Decision: service {n}{n} gets its own queue");
        let path = Claude::new(&format!("s{n}"))
            .asks(&format!("13 09:1{}", 9 - n), "Go")
            .says("13 09:30", &text)
            .save(&studio);
        studio
            .command(&["agent", "capture", &path])
            .stdout(std::process::Stdio::null())
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap()
    };
    let running: Vec<_> = (0..6).map(start).collect();
    assert!(running.into_iter().all(|mut one| one.wait().unwrap().success()));
    let text = studio.read(DAY);
    let headings: Vec<&str> = text.lines().filter(|line| line.starts_with("## ")).collect();
    assert!(headings.len() == 6 && headings.is_sorted(), "{text}");
    assert_eq!((entries(&studio).len(), studio.git(&["status", "--porcelain"])), (6, String::new()));
}

#[test]
fn a_block_that_git_ignores_is_not_committed() {
    let studio = Studio::new();
    studio.write(".gitignore", "sessions/2026-05-14.md\n");
    Claude::reporting("a").capture(&studio);
    Claude::new("b").asks("14 09:00", "A private matter").capture(&studio);
    assert_eq!((studio.git(&["ls-files", "sessions"]).as_str(), entries(&studio).len()), (DAY, 2));
    assert_has(&studio.read("sessions/2026-05-14.md"), &["A private matter"]);
    studio.ok(&["rebuild"]);
    studio.ok(&["check"]);
}

#[test]
fn a_blocker_that_a_person_reworded_stays_open_while_the_conversation_has_it() {
    let studio = Studio::new();
    Claude::reporting("a").capture(&studio);
    let blocker = studio.list(&["open"]).remove(0);
    studio.ok(&["fix", blocker["id"].as_str().unwrap(), "--text", "Waiting for IT"]);
    Claude::reporting("a").asks("13 10:00", "Thanks").says("13 10:01", "You are welcome.").capture(&studio);
    let [open] = &studio.list(&["open"])[..] else { panic!("it is not the one open thread") };
    assert_eq!(open["text"], "Waiting for IT");
}

#[test]
fn encrypted_conversations_leak_into_no_plain_journal() {
    for (encrypted, entered) in [(&["sessions/**"][..], 0), (&["sessions/**", "memory/**"], 2)] {
        let studio = Studio::new();
        let Some(()) = crypt::encrypt(&studio, encrypted) else { return };
        Claude::reporting("a").capture(&studio);
        studio.ok(&["agent", "retro", "--month", "--save"]);
        assert_lacks(&crypt::all_objects(&studio), &["jitter", "payments"]);
        assert_eq!(entries(&studio).len(), entered);
    }
}
