use super::studio_with;
use crate::support::{Log, Studio, assert_has, assert_lacks, line_with};

fn start(path: &str) -> Studio {
    studio_with(&[format!("{{name: drop, type: folder, path: {path}}}")])
}

fn log(messages: usize) -> String {
    let lines =
        (1..=messages).map(|n| format!("{n} | 11 09:0{n} | client | jon | - | request | please send take {n}\n"));
    Log::parse(&lines.collect::<String>()).jsonl()
}

#[test]
fn what_is_dropped_is_read_once_and_git_never_sees_it() {
    let studio = start("inbox");
    studio.update("11 08:00", 0);
    studio.write("inbox/chat.jsonl", log(2));
    studio.write("inbox/later.zip.crdownload", "PK");
    studio.update("11 10:00", 0);
    assert_eq!(studio.list(&["entries"]).len(), 2);
    assert_eq!(studio.git(&["status", "--porcelain"]), "");
    assert_lacks(&studio.git(&["ls-files"]), &["inbox"]);
    let head = studio.head();
    studio.update("11 11:00", 0);
    assert_eq!(studio.head(), head);
    studio.write("inbox/chat.jsonl", log(3));
    studio.update("11 12:00", 0);
    assert_eq!(studio.list(&["entries"]).len(), 3);
}

#[test]
fn a_file_that_cannot_be_read_is_named_until_it_goes_and_stops_no_other() {
    let studio = start("inbox");
    studio.write("inbox/a.zip", b"PK\x03\x04 cut short");
    studio.write("inbox/b.jsonl", log(1) + "{\"id\": \n");
    assert_has(&studio.update("11 10:00", 3), &["inbox/a.zip", "b.jsonl:2"]);
    assert_eq!(studio.list(&["entries"]).len(), 1);
    let journal = studio.journal_of(11);
    assert_has(line_with(&journal, "a.zip"), &["drop", "download it again"]);
    assert_lacks(&journal, &[studio.vault.to_str().unwrap()]);
    std::fs::remove_file(studio.vault.join("inbox/a.zip")).unwrap();
    assert_eq!(studio.update("11 11:00", 0), "");
    assert_lacks(&studio.journal_of(11), &["a.zip"]);
}

#[test]
fn a_folder_outside_the_vault_is_only_read() {
    let studio = start("../exports");
    assert_has(&studio.update("11 08:00", 3), &["there is no folder ../exports"]);
    studio.export("exports/chat.jsonl", log(1));
    studio.update("11 10:00", 0);
    assert_eq!(studio.list(&["entries"]).len(), 1);
    assert_eq!(std::fs::read_dir(studio.folder.path().join("exports")).unwrap().count(), 1);
    assert_has(&start("..").update("11 08:00", 3), &["the vault's own files"]);
}
