//! Folders that the real git-crypt keeps encrypted.

use crate::support::{Log, Ran, Studio, assert_has, assert_lacks, provided};

const LOG: &str = "1 | 4 09:00 | team | tom | - | blocker item=sc040 | the zeppelin has no disk";
const MONDAY: &str = "memory/2026-05-04.md";

#[track_caller]
pub fn git_crypt(studio: &Studio, words: &[&str]) {
    let ran = Ran::of(studio.sealed("git-crypt").current_dir(&studio.vault).args(words));
    assert_eq!(ran.status, 0, "git-crypt {words:?}: {}", ran.err);
}

/// Makes the folder a repository in which these paths are encrypted. The rules are not committed.
pub fn encrypt(studio: &Studio, paths: &[&str]) -> Option<()> {
    provided("DAYBOOK_TEST_GIT_CRYPT")?;
    let rules: String = paths.iter().map(|path| format!("{path} filter=git-crypt diff=git-crypt\n")).collect();
    studio.write(".gitattributes", rules);
    studio.git(&["init", "-q", "-b", "main"]);
    git_crypt(studio, &["init"]);
    git_crypt(studio, &["export-key", &key(studio)]);
    Some(())
}

pub fn key(studio: &Studio) -> String {
    studio.folder.path().join("key").display().to_string()
}

/// Every object in the repository: files, their names and the commits' messages.
pub fn all_objects(studio: &Studio) -> String {
    let asked = ["cat-file", "--batch-all-objects", "--batch"];
    let output = studio.sealed("git").current_dir(&studio.vault).args(asked).output().unwrap();
    String::from_utf8_lossy(&output.stdout).into_owned()
}

#[test]
fn encrypted_journals_take_hand_edits_and_keep_their_history() {
    let studio = Studio::new();
    let Some(()) = encrypt(&studio, &["memory/**"]) else { return };
    studio.at("4 12:00").import(&Log::parse(LOG));
    let head = studio.head();
    studio.import(&Log::parse(LOG));
    assert_eq!(studio.head(), head);

    studio.edit(MONDAY, "**blocker**", "**request**");
    studio.edit(MONDAY, "## 3. ", "My own walrus.\n\n## 3. ");
    studio.at("4 18:00").ok(&["run", "evening"]);
    assert_has(&studio.read(MONDAY), &["**fixed**", "My own walrus."]);
    assert_eq!(studio.entry("1")["kinds"][0], "request");
    let at_noon = studio.ok(&["show", "--known-at", "2026-05-04 12:30"]);
    assert_has(&at_noon, &["**blocker**", "zeppelin"]);
    assert_lacks(&at_noon, &["walrus"]);
    assert_eq!(studio.ok(&["check"]), "No faults.\n");
    assert!(studio.json(&["forget", "team/1"])["commits"].as_u64().unwrap() > 0);

    assert_eq!(studio.git(&["status", "--porcelain"]), "?? .gitattributes");
    assert_has(&all_objects(&studio), &["GITCRYPT"]);
    assert_lacks(&all_objects(&studio), &["zeppelin", "walrus"]);
}

#[test]
fn a_vault_in_a_folder_follows_the_rules_at_the_top_of_its_repository() {
    let top = Studio::bare();
    let Some(()) = encrypt(&top, &["docs/book/memory/**"]) else { return };
    let mut studio = Studio::bare();
    studio.vault = top.vault.join("docs/book");
    studio.at("4 12:00").import(&Log::parse(LOG));
    studio.edit(MONDAY, "**blocker**", "**request**");
    studio.at("4 18:00").ok(&["run", "evening"]);
    assert_has(&studio.read(MONDAY), &["**fixed**"]);
    assert_has(&studio.ok(&["show", "--known-at", "2026-05-04 12:30"]), &["**blocker**", "zeppelin"]);
    assert_lacks(&all_objects(&top), &["zeppelin"]);
}

#[test]
fn a_locked_clone_says_so_and_writes_nothing_until_it_is_unlocked() {
    let studio = Studio::new();
    let Some(()) = encrypt(&studio, &["memory/**"]) else { return };
    studio.git(&["add", "-A"]);
    studio.git(&["commit", "-qm", "Encrypt the journals"]);
    studio.cloned().at("4 12:00").fails(&["note", "the first journal would be plain"]);
    studio.at("4 12:00").import(&Log::parse(LOG));

    let clone = studio.cloned();
    for words in [&["run", "evening"][..], &["note", "walrus"], &["open"], &["show"], &["check"], &["rebuild"]] {
        assert_has(&clone.fails(words), &["git-crypt unlock"]);
    }
    for _ in 0..2 {
        assert_has(&clone.run(&["search", "zeppelin"]).err, &["locked and unsearched"]);
    }
    assert_eq!((clone.head(), clone.git(&["status", "--porcelain"])), (studio.head(), String::new()));

    git_crypt(&clone, &["unlock", &key(&studio)]);
    assert_has(&clone.ok(&["search", "zeppelin"]), &[MONDAY]);
    clone.at("4 18:00").ok(&["run", "evening"]);
    assert_eq!(clone.list(&["open"]).len(), 1);
    assert_lacks(&all_objects(&clone), &["zeppelin", "walrus"]);
}
