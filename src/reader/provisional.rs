//! Items that the settings do not list: shot codes, deliverables that are named in chat, and files that come in versions.
//!
//! A reader chooses among the listed items as if the list were whole, so what a message names outranks its guess.

use std::collections::BTreeSet;

use super::title::{self, is_in};
use crate::{
    config::{Item, Named, Project},
    ledger::{ItemLog, Ledger},
    model::{
        Date, Entry, Kind,
        words::{self, has_any, topics},
    },
    text::pattern,
};

/// Each of these is a piece of work by itself. A logo or an animatic is as often a part of another, or a step towards it.
const DELIVERABLES: &str = "advert banner billboard booklet brochure bumper catalogue cutdown explainer flyer ident infographic \
    jingle leaflet lookbook microsite packshot podcast poster promo showreel storyboard teaser trailer";
/// These are one with a word before them: "hero film".
const SORTS: &str = "animation deck film logo loop model spot video";
/// These do not tell one piece of work from another.
const FORMS: &str = "animated artwork complete corrected cut deliverables delivery edit finals finished masters full pass renders revised round set short \
    updated versions whole";
const PAPERS: &str = "estimate invoice quote schedule";

/// The entry's item, which may be the one that it has.
pub fn item(entry: &Entry, text: &str, ledger: &Ledger) -> Option<String> {
    let Some(project) = entry.project.as_deref().and_then(|id| ledger.config.project(id)) else {
        return entry.item.clone();
    };
    let message = Message { entry, text, said: format!("{text} {}", entry.files.join(" ")), project, ledger };
    let codes = message.codes();
    if !codes.is_empty() {
        return only(codes);
    }
    if let Some(subject) = message.subject() {
        return only(message.followed_in(&format!("the {subject}"))).or_else(|| message.deliverable_in(&subject));
    }
    let says = words::sayer(&message.said);
    if message.listed_names().any(|name| says(&[&words::split(name).join(" ")])) {
        return entry.item.clone();
    }
    let named = message.followed_in(&message.said);
    if !named.is_empty() {
        return only(named);
    }
    if let Some(name) = message.delivered_file() {
        return Some(name);
    }
    let is_linked = !entry.closes.is_empty() || entry.repeats.is_some();
    // An item's approval meets its deadline, so a wrong guess here would hide a miss.
    let is_rash = entry.is(Kind::Deadline) && !is_linked && message.followed().any(|(_, log)| log.shown.is_some());
    let unlisted = message.new_deliverable().or_else(|| message.in_question().filter(|item| !message.is_listed(item)));
    let other = unlisted.or(entry.item.clone().filter(|_| !is_rash));
    if other == entry.item || message.has_listed_word(&message.said) { entry.item.clone() } else { other }
}

struct Message<'m> {
    entry: &'m Entry,
    text: &'m str,
    /// With the names of its files.
    said: String,
    project: &'m Project,
    ledger: &'m Ledger<'m>,
}

impl Message<'_> {
    fn listed_names(&self) -> impl Iterator<Item = &str> {
        self.project.items.iter().flat_map(Named::spellings)
    }

    fn is_listed(&self, item: &str) -> bool {
        self.project.items.iter().any(|listed| listed.id == item)
    }

    /// Whether a text has a listed item's name, or a word that tells that item from others.
    fn has_listed_word(&self, text: &str) -> bool {
        let (said, sorts) = (topics(text), topics(SORTS));
        let is_said = |name: BTreeSet<String>| {
            let is_whole = !name.is_empty() && name.is_subset(&said);
            is_whole || name.intersection(&said).any(|word| !sorts.contains(word))
        };
        self.listed_names().map(topics).any(is_said)
    }

    /// Its codes, if none is listed. Where the items are not scenes, "scene 3" is a part of one.
    fn codes(&self) -> BTreeSet<String> {
        let codes = |text| words::codes(text).map(|(code, _)| code);
        let own: BTreeSet<String> = codes(&self.said).collect();
        if own.is_empty() {
            return own;
        }
        let listed: BTreeSet<String> = self.listed_names().flat_map(codes).collect();
        let is_of_series = |code: &String| listed.iter().any(|other| other[..2] == code[..2]);
        let is_unlisted = own.is_disjoint(&listed) && own.iter().all(is_of_series);
        if self.project.items.is_empty() || is_unlisted { own } else { BTreeSet::new() }
    }

    /// What a deadline is for, if that is plainly no listed item.
    fn subject(&self) -> Option<String> {
        let subject = title::find(self.entry, self.text).filter(|_| self.entry.is(Kind::Deadline))?;
        let general = topics(&format!("{SORTS} {FORMS} {} {}", self.project.id, self.project.name()));
        let telling: BTreeSet<String> = topics(&subject).difference(&general).cloned().collect();
        // People have their own words for a listed item, and use them beside its name.
        let is_other_name = |earlier: &Entry| {
            let names_it = |item: &&Item| item.spellings().any(|name| earlier.says(name));
            let mut named = self.project.items.iter().filter(names_it);
            named.next().is_some() && named.next().is_none() && telling.is_subset(&topics(&earlier.wording()))
        };
        let mut earlier = self.ledger.between_in(Some(&self.project.id), Date::MIN, Date::MAX);
        let mut is_own_thing = || {
            self.deliverable_in(&subject).is_some()
                || !self.followed_in(&subject).is_empty()
                || !(self.project.items.is_empty() || earlier.any(|earlier| is_other_name(earlier)))
        };
        (!telling.is_empty() && !self.has_listed_word(&subject) && is_own_thing()).then_some(subject)
    }

    /// The unlisted items of the project's earlier entries.
    fn followed(&self) -> impl Iterator<Item = (&String, &ItemLog)> {
        let known = self.ledger.items.range((self.entry.project.clone(), String::new())..);
        let known = known.take_while(|((of, _), _)| *of == self.entry.project);
        known.map(|((_, item), log)| (item, log)).filter(|(item, _)| !self.is_listed(item))
    }

    fn followed_in(&self, text: &str) -> BTreeSet<String> {
        let says = words::sayer(text);
        let is_named = |item: &&String| {
            let short = item.rsplit(' ').next().filter(|last| is_in(DELIVERABLES, last)).unwrap_or(item);
            says(&[item, &format!("{item}s"), &format!("the {short}")])
        };
        let named: Vec<&String> = self.followed().map(|(item, _)| item).filter(is_named).collect();
        let is_part_of_another = |item: &str| named.iter().any(|other| *other != item && has_any(other, &[item]));
        named.iter().filter(|item| !is_part_of_another(item)).map(|item| item.to_string()).collect()
    }

    /// The name of the work in a noun phrase, if it ends in a word for one.
    fn deliverable_in(&self, phrase: &str) -> Option<String> {
        let mut name = words::split(phrase);
        name.retain(|word| words::may_name_work(word) && !is_in(FORMS, word));
        match &name[..] {
            [.., before, last] if is_in(DELIVERABLES, last) || is_in(SORTS, last) => Some(format!("{before} {last}")),
            [only] if is_in(DELIVERABLES, only) => Some(only.clone()),
            _ => None,
        }
        .filter(|name| !self.is_extra(name))
    }

    fn new_deliverable(&self) -> Option<String> {
        let all = words::split(self.text);
        let named = all.windows(2).filter(|pair| pair[0] == "the" && is_in(DELIVERABLES, &pair[1]));
        only(named.map(|pair| pair[1].clone()).collect()).filter(|name| !self.is_extra(name))
    }

    /// An extra has a tracker of its own.
    fn is_extra(&self, name: &str) -> bool {
        let mut asks = self.ledger.extras.iter().map(|extra| extra.first());
        self.entry.is(Kind::Scope) || asks.any(|ask| ask.project == self.entry.project && ask.says(name))
    }

    fn delivered_file(&self) -> Option<String> {
        let project = self.project.spellings().chain(self.project.client.as_deref()).collect::<Vec<_>>().join(" ");
        let files = self.entry.files.iter().filter(|file| !self.has_listed_word(file));
        only(files.filter_map(|file| name_of_version(file, &project)).collect())
            .filter(|_| self.entry.is(Kind::Delivery))
    }

    /// The item of the thread that it closes or repeats, of the work that it judges, or of the request that it agrees to.
    fn in_question(&self) -> Option<String> {
        let (entry, ledger) = (self.entry, self.ledger);
        let is_here = |other: &&Entry| other.id.chat() == entry.id.chat() && other.author != entry.author;
        let threads = entry.closes.iter().chain(&entry.repeats).filter_map(|id| ledger.thread(id));
        let linked = only(threads.filter_map(|thread| thread.item().map(str::to_owned)).collect());
        let earlier = if entry.is(Kind::Approval) || entry.is(Kind::Revision) {
            ledger.showings.iter().map(|showing| &*showing.entry).rfind(is_here)
        } else {
            let agrees = entry.kinds == [Kind::Commitment] && title::find(entry, self.text).is_none();
            let today = ledger.between(entry.day(), entry.day()).iter().map(|other| &**other);
            today.filter(|_| agrees).rfind(is_here).filter(|last| last.is(Kind::Request))
        };
        linked.or_else(|| earlier?.item.clone())
    }
}

pub fn only<T>(found: BTreeSet<T>) -> Option<T> {
    if found.len() == 1 { found.into_iter().next() } else { None }
}

/// `harbor_tower_wip_v002.fbx` is a version of the tower.
fn name_of_version(file: &str, project: &str) -> Option<String> {
    pattern!(VERSION, r"(?i)[^a-z0-9](?:v|r|rev)[0-9]{1,4}(?:$|[^a-z0-9])");
    let before = &file[..VERSION.find(file)?.start()];
    let of_project = words::split(project);
    let name = words::split(before).into_iter().find(|word| words::may_name_work(word) && !of_project.contains(word));
    name.filter(|name| !is_in(PAPERS, name) && !is_in(FORMS, name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_with_a_version_names_an_item() {
        assert_eq!(name_of_version("harbor_tower_wip_v002.fbx", "harbor").as_deref(), Some("tower"));
        assert_eq!(name_of_version("final_v2.mov", "harbor"), None);
        assert_eq!(name_of_version("invoice.pdf", "harbor"), None);
        assert_eq!(name_of_version("quote_v2.pdf", "harbor"), None);
    }
}
