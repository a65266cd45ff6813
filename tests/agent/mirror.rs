use super::{commit, memory};
use crate::support::{Studio, assert_has, assert_lacks};

const MIRROR: &str = "context/mirrors/handbook.md";

fn wiki() -> Studio {
    let wiki = Studio::bare();
    wiki.write("Home.md", "# Handbook\n\n![a big badge](x.png)\n\nHow we work. Start at [[Release]]. And more.\n");
    wiki.write("Release.md", "# Releases\n\nSome history first.\n\nWe release on\n**Tuesdays**. Never release on Friday.\n\n## Rules\n\n- Two reviewers for billing\n");
    (0..40).for_each(|nth| wiki.write(&format!("Aside {nth}.md"), "Its password is Hunter2!x and must be changed.\n"));
    wiki
}

#[test]
fn a_folder_is_distilled_and_each_brief_refreshes_it_or_says_that_it_cannot() {
    let (studio, wiki) = (memory(), wiki());
    let add = ["agent", "mirror", wiki.vault.to_str().unwrap(), "--name", "handbook", "--owner", "mara"];
    studio.ok(&add);
    let text = studio.read(MIRROR);
    assert_has(
        &text,
        &["owner: mara", "revision: files-", &format!("source: {}", add[2]), "4 of the 4 rules found in 42 pages"],
    );
    assert_has(
        &text,
        &[
            "-->\n- Never release on Friday. (`Release.md`)\n",
            "- Two reviewers for billing (`Release.md`)\n- We release on Tuesdays. (`Release.md`)\n",
        ],
    );
    assert!(text.lines().count() <= 40 && !text.contains("Hunter2") && !text.contains("history"), "{text}");
    assert_eq!(studio.list(&add)[0]["changed"], false);

    studio.write(MIRROR, text + "My own line.\n");
    wiki.edit("Release.md", "Tuesdays", "Mondays");
    assert_has(&studio.ok(&["agent", "brief"]), &["Mondays", "My own line.", "owner mara)"]);
    drop(wiki);
    assert_has(&studio.ok(&["agent", "brief"]), &["may be out of date: there is no folder", "Mondays"]);
    assert_eq!(studio.run(&["agent", "mirror"]).status, 3);
}

#[test]
fn a_repository_is_followed_by_its_commits_and_a_clone_reads_it_only_when_told_to() {
    let (studio, wiki) = (memory(), wiki());
    wiki.git(&["init", "-q"]);
    commit(&wiki);
    let url = format!("file://{}", wiki.vault.display());
    assert_eq!(
        studio.list(&["agent", "mirror", &url, "--name", "handbook", "--owner", "mara"])[0]["revision"],
        wiki.head()
    );
    commit(&studio);
    let clone = studio.cloned();
    wiki.edit("Release.md", "Tuesdays", "Mondays");
    commit(&wiki);

    assert_has(&studio.ok(&["agent", "brief"]), &["Mondays", &wiki.head()[..12]]);
    assert_has(&clone.ok(&["agent", "brief"]), &["Tuesdays", "may be out of date", "run `daybook agent mirror`"]);
    clone.ok(&["agent", "mirror"]);
    assert_lacks(&clone.ok(&["agent", "brief"]), &["Tuesdays", "out of date"]);
    assert_eq!(clone.read(MIRROR), studio.read(MIRROR));
    drop(wiki);
    assert_has(&clone.ok(&["agent", "brief"]), &["git cannot fetch", "Mondays"]);
}

#[test]
fn a_wiki_in_the_repository_holds_in_every_clone_and_a_bad_source_is_refused() {
    let studio = memory();
    studio.write("handbook/index.md", "We release on Tuesdays.\n");
    studio.write("empty/a.txt", "");
    commit(&studio);
    assert_eq!(studio.list(&["agent", "mirror", "vault/handbook", "--owner", "mara"])[0]["revision"], studio.head());
    commit(&studio);
    let clone = studio.cloned();
    clone.edit("handbook/index.md", "Tuesdays", "Mondays");
    assert_has(&clone.ok(&["agent", "brief"]), &["(handbook at files-", "Mondays"]);

    let with_password = format!("file://ana:otter@{}", studio.vault.display());
    for (source, mend) in [
        ("nowhere", "is no folder"),
        ("vault/empty", "no `.md` pages"),
        ("vault", "vault itself"),
        (&with_password, "credential"),
    ] {
        assert_has(&studio.fails(&["agent", "mirror", source, "--owner", "mara"]), &[mend]);
    }
}
