//! Proposes a project's items from its entries: shot codes, the names of delivered files, what has a deadline, and
//! things that people keep delivering and judging.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    config::ItemType,
    model::{Entry, Kind, commonest, words},
};

const MOST: usize = 25;
const TYPES: [(ItemType, &str); 4] = [
    (ItemType::Video, "mp4 mov mxf avi mkv webm exr"),
    (ItemType::Model, "fbx obj usd usdz glb gltf blend ma mb abc ztl c4d stl"),
    (ItemType::Image, "png jpg jpeg tif tiff psd ai svg gif"),
    (ItemType::Document, "pdf docx doc pptx key xlsx md"),
];

/// An item that the settings could list.
pub struct Proposal {
    pub id: String,
    pub name: String,
    pub r#type: ItemType,
    pub aliases: Vec<String>,
    pub entries: usize,
}

#[derive(Default)]
struct Candidate {
    /// Indices of the entries that name it.
    entries: BTreeSet<usize>,
    spellings: Vec<String>,
    types: Vec<usize>,
    is_code: bool,
    /// Whether it is the provisional item of a deadline.
    is_due: bool,
}

pub fn propose(entries: &[&Entry], project: &str) -> Vec<Proposal> {
    let mut candidates: BTreeMap<String, Candidate> = BTreeMap::new();
    let project_words = words::split(project);
    let is_plain = |word: &String| words::may_name_work(word) && !project_words.contains(word);
    for (index, entry) in entries.iter().enumerate() {
        let mut note = |id: String, spelling: String, file: Option<&String>, is_code| {
            let candidate = candidates.entry(id).or_default();
            candidate.entries.insert(index);
            candidate.spellings.push(spelling);
            candidate.types.extend(file.and_then(|file| type_of(file)));
            candidate.is_code = is_code;
        };
        for (text, file) in entry.files.iter().map(|file| (file, Some(file))).chain([(&entry.text, None)]) {
            for (id, spelling) in words::codes(text) {
                note(id, spelling, file, true);
            }
            if file.is_some() && words::codes(text).next().is_none() && entry.is(Kind::Delivery) {
                let stem = words::split(text.rsplit_once('.').map_or(text, |(stem, _)| stem));
                let name = stem.into_iter().filter(is_plain).take(2).collect::<Vec<_>>().join(" ");
                note(words::slug(&name), name, file, false);
            }
        }
        for three in
            words::split(&entry.text).windows(3).filter(|three| three[0] == "the" && three[1..].iter().all(is_plain))
        {
            note(words::slug(&three[1..].join(" ")), three[1..].join(" "), None, false);
        }
    }
    let due = entries.iter().filter(|entry| entry.is(Kind::Deadline)).filter_map(|entry| entry.item.as_ref());
    for item in due {
        let candidate = candidates.entry(words::slug(item)).or_default();
        candidate.spellings.extend(candidate.spellings.is_empty().then(|| item.clone()));
        candidate.is_due = true;
    }
    candidates.remove("");
    let named_in_text: Vec<String> =
        entries.iter().map(|entry| format!(" {} ", words::split(&entry.text).join(" "))).collect();
    for (id, candidate) in candidates.iter_mut().filter(|(_, candidate)| !candidate.is_code) {
        let name = format!(" {} ", id.replace('-', " "));
        candidate.entries.extend((0..entries.len()).filter(|&index| named_in_text[index].contains(&name)));
    }
    let is_work = |candidate: &Candidate| {
        let has =
            |kinds: &[Kind]| candidate.entries.iter().any(|&index| kinds.iter().any(|&kind| entries[index].is(kind)));
        let is_judged = has(&[Kind::Delivery]) && has(&[Kind::Approval, Kind::Revision, Kind::Deadline]);
        candidate.entries.len() >= 2
            && (candidate.is_code
                || candidate.is_due
                || (is_judged && candidate.entries.len() >= 3)
                || candidate.types.len() >= 2)
    };
    let mut proposals: Vec<Proposal> =
        candidates.into_iter().filter(|(_, c)| is_work(c)).map(|(id, c)| c.proposal(id)).collect();
    proposals.sort_by_key(|proposal| std::cmp::Reverse(proposal.entries));
    proposals.truncate(MOST);
    proposals.sort_by(|a, b| a.id.cmp(&b.id));
    proposals
}

fn type_of(file: &str) -> Option<usize> {
    let extension = file.rsplit_once('.')?.1.to_lowercase();
    TYPES.iter().position(|(_, known)| known.split(' ').any(|known| known == extension))
}

impl Candidate {
    fn proposal(self, id: String) -> Proposal {
        let name = commonest(self.spellings.iter().map(|spelling| (spelling, 1))).unwrap_or(&id).clone();
        let aliases: BTreeSet<&String> =
            self.spellings.iter().filter(|spelling| **spelling != name && **spelling != id).collect();
        let usual = if self.is_code { ItemType::Video } else { ItemType::Other };
        Proposal {
            r#type: commonest(self.types.iter().map(|&index| (index, 1))).map_or(usual, |index| TYPES[index].0),
            aliases: aliases.into_iter().cloned().collect(),
            entries: self.entries.len(),
            name,
            id,
        }
    }
}
