//! Items for a project whose settings list none: shot codes, and the names of files that come in versions.

use std::collections::BTreeSet;

use crate::{
    ledger::Ledger,
    model::{
        Entry, Kind,
        words::{self, has_any},
    },
    text::pattern,
};

/// The item that a message names, or else that of the thread that it closes or repeats.
pub fn item(entry: &Entry, text: &str, ledger: &Ledger) -> Option<String> {
    let project = ledger.config.project(entry.project.as_deref()?).filter(|project| project.items.is_empty())?;
    let said = format!("{text} {}", entry.files.join(" "));
    let codes: BTreeSet<String> = words::codes(&said).map(|(code, _)| code).collect();
    if !codes.is_empty() {
        return only(codes);
    }
    let known = ledger.items.range((entry.project.clone(), String::new())..).map(|(key, _)| key);
    let known = known.take_while(|(of, _)| *of == entry.project).map(|(_, item)| item);
    let named: BTreeSet<String> = known.filter(|item| has_any(&said, &[item.as_str()])).cloned().collect();
    let new = || {
        let names = entry.files.iter().filter_map(|file| name_of_version(file, &project.id));
        only(names.collect()).filter(|_| entry.is(Kind::Delivery))
    };
    let linked = || {
        let threads = entry.closes.iter().chain(&entry.repeats).filter_map(|id| ledger.thread(id));
        only(threads.filter_map(|thread| thread.item().map(str::to_owned)).collect())
    };
    // A verdict is on what was last shown in its chat.
    let judged = || {
        let is_verdict = entry.is(Kind::Approval) || entry.is(Kind::Revision);
        let mut here = ledger.showings.iter().map(|one| &one.entry).filter(|shown| shown.id.chat() == entry.id.chat());
        here.rfind(|shown| is_verdict && shown.author != entry.author)?.item.clone()
    };
    if named.is_empty() { new().or_else(linked).or_else(judged) } else { only(named) }
}

fn only(found: BTreeSet<String>) -> Option<String> {
    if found.len() == 1 { found.into_iter().next() } else { None }
}

/// `harbor_tower_wip_v002.fbx` is a version of the tower.
fn name_of_version(file: &str, project: &str) -> Option<String> {
    pattern!(VERSION, r"(?i)[^a-z0-9](?:v|r|rev)[0-9]{1,4}(?:$|[^a-z0-9])");
    let before = &file[..VERSION.find(file)?.start()];
    let of_project = words::split(project);
    words::split(before).into_iter().find(|word| words::may_name_work(word) && !of_project.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_with_a_version_names_an_item() {
        assert_eq!(name_of_version("harbor_tower_wip_v002.fbx", "harbor").as_deref(), Some("tower"));
        assert_eq!(name_of_version("final_v2.mov", "harbor"), None);
        assert_eq!(name_of_version("invoice.pdf", "harbor"), None);
    }
}
