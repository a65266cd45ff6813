use super::{commit, remember};
use crate::{
    crypt::{all_objects, encrypt, git_crypt, key},
    support::{Studio, assert_has, assert_lacks},
};

#[test]
fn encrypted_notes_leak_through_no_name_or_summary_and_a_locked_clone_takes_none() {
    let studio = Studio::bare();
    let Some(()) = encrypt(&studio, &["agent-memory/**", "context/**", "inbox.md"]) else { return };
    studio.write("context/CTX-now.md", "---\nsummary: The zeppelin deal\n---\n- Sign for the zeppelin\n");
    studio.ok(&["agent", "init"]);
    let path = remember(&studio, &["decision", "Buy the zeppelin"]);
    studio.ok(&["agent", "jot", "the zeppelin leaks"]);
    commit(&studio);
    for branch in ["one", "two"] {
        studio.git(&["switch", "-qc", branch, "main"]);
        remember(&studio, &["pattern", "Moor the zeppelin", "--body", branch]);
        commit(&studio);
    }
    studio.git(&["merge", "-q", "--no-edit", "one"]);
    assert_lacks(&all_objects(&studio), &["zeppelin"]);

    let clone = studio.cloned();
    assert_has(
        &clone.ok(&["agent", "brief"]),
        &["git-crypt has 3 notes locked", "CTX-now.md:1: git-crypt has it locked"],
    );
    for words in [&["remember", "context", "walrus"][..], &["jot", "walrus"], &["file"], &["open", &path], &["init"]] {
        assert_has(&clone.fails(&[&["agent"], words].concat()), &["git-crypt unlock"]);
    }
    assert_has(&clone.run(&["agent", "sleep"]).out, &["git-crypt unlock"]);
    assert_eq!(clone.git(&["status", "--porcelain"]), "");
    git_crypt(&clone, &["unlock", &key(&studio)]);
    assert_has(&clone.ok(&["agent", "brief"]), &["Buy the zeppelin", "Sign for the zeppelin"]);
}

#[test]
fn an_encrypted_inbox_is_not_filed_into_plain_notes() {
    let studio = Studio::bare();
    let Some(()) = encrypt(&studio, &["inbox.md"]) else { return };
    studio.ok(&["agent", "init"]);
    studio.ok(&["agent", "jot", "the zeppelin leaks"]);
    assert_has(&studio.fails(&["agent", "file"]), &["agent-memory/** filter=git-crypt"]);
    assert_eq!(studio.files_with("zeppelin"), ["inbox.md"]);
}
