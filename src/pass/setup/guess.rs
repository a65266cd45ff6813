//! The zone, the projects and the sides.

use std::collections::{BTreeMap, BTreeSet};

use super::{Seen, Survey};
use crate::{
    clock::Zone,
    model::{Audience, Side, commonest, words},
    source::Account,
};

const CLIENT: [&str; 6] = ["client", "clients", "ext", "external", "shared", "agency"];
const VENDOR: [&str; 6] = ["vendor", "vendors", "freelance", "freelancers", "supplier", "outsource"];
/// Words that say what sort of chat it is, and not whose.
const SORTS: [&str; 7] = ["internal", "int", "proj", "project", "prj", "crew", "team"];
const EVERYDAY: [&str; 20] = [
    "general",
    "random",
    "announcements",
    "studio",
    "office",
    "floor",
    "social",
    "help",
    "all",
    "everyone",
    "welcome",
    "jobs",
    "events",
    "lunch",
    "fun",
    "watercooler",
    "mpdm",
    "off",
    "ops",
    "it",
];
/// Tried in order against the offsets in an export that names no zone.
const ZONES: [&str; 22] = [
    "Europe/London",
    "Europe/Amsterdam",
    "Europe/Helsinki",
    "Europe/Istanbul",
    "America/New_York",
    "America/Chicago",
    "America/Denver",
    "America/Los_Angeles",
    "America/Sao_Paulo",
    "America/Mexico_City",
    "America/Bogota",
    "Africa/Lagos",
    "Africa/Johannesburg",
    "Asia/Dubai",
    "Asia/Karachi",
    "Asia/Kolkata",
    "Asia/Bangkok",
    "Asia/Singapore",
    "Asia/Tokyo",
    "Australia/Sydney",
    "Australia/Adelaide",
    "Pacific/Auckland",
];

pub struct GuessedChat<'s> {
    pub key: &'s str,
    pub name: &'s str,
    pub project: Option<String>,
    pub audience: Audience,
}

pub struct GuessedPerson<'s> {
    pub id: String,
    pub account: &'s Account,
    /// Theirs on other platforms.
    pub other_accounts: Vec<&'s str>,
    pub side: Side,
    pub messages: usize,
}

impl Survey {
    /// The zone of those who write most; else one that fits the export's offsets; else this machine's.
    pub(super) fn zone(&self, people: &[GuessedPerson]) -> Zone {
        let ours = people.iter().filter(|person| person.side == Side::Studio);
        let named = commonest(ours.filter_map(|person| Some((person.account.zone.as_deref()?, person.messages))));
        let fits = |zone: &Zone| self.times.values().filter(|at| zone.local(**at).offset() == at.offset()).count();
        let by_offsets = || {
            let zones = Zone::system().into_iter().chain(ZONES.iter().filter_map(|name| Zone::named(name).ok()));
            let has_offsets = self.times.values().any(|at| at.offset().local_minus_utc() != 0);
            zones.rev().max_by_key(fits).filter(|zone| has_offsets && fits(zone) > 0)
        };
        let named = self.wall_zone.clone().or(named.and_then(|name| Zone::named(name).ok()));
        named.or_else(by_offsets).or_else(Zone::system).unwrap_or_default()
    }

    /// Chats whose names start alike are one project. Where none do, each chat with a name of its own is a project.
    pub(super) fn chats(&self) -> Vec<GuessedChat<'_>> {
        let mut groups: BTreeMap<String, Vec<Vec<String>>> = BTreeMap::new();
        let named = self.chats.iter().filter(|(key, chat)| !chat.senders.is_empty() && parties(key).is_none());
        for stem in named.map(|(_, chat)| stem(&chat.name)) {
            groups.entry(head(&stem)).or_default().push(stem);
        }
        groups.remove("");
        let has_families = groups.values().any(|group| group.len() > 1);
        let guess = |chat: &Seen| {
            let has = |marks: &[&str]| words::split(&chat.name).iter().any(|word| marks.contains(&word.as_str()));
            let has_guests =
                chat.senders.keys().any(|id| self.accounts.get(id).is_some_and(|account| account.is_outside));
            let is_marked = has(&CLIENT) || has(&VENDOR) || has(&SORTS[..5]);
            let group = groups
                .get(&head(&stem(&chat.name)))
                .filter(|group| group.len() > 1 || is_marked || has_guests || !has_families);
            let project = group.map(|group| {
                let shared =
                    (0..group[0].len()).take_while(|&nth| group.iter().all(|stem| stem.get(nth) == group[0].get(nth)));
                words::slug(&group[0][..shared.count()].join(" "))
            });
            let audience = match () {
                _ if has(&VENDOR) => Audience::Vendor,
                _ if has(&CLIENT) || (has_guests && project.is_some() && !has(&SORTS[..2])) => Audience::Client,
                _ => Audience::Internal,
            };
            (project, audience)
        };
        // Mail with another organisation may be about any project.
        let of_mail =
            |parties: Vec<&str>| (None, if parties.len() > 1 { Audience::Client } else { Audience::Internal });
        let chats = self.chats.iter().map(|(key, chat)| (key, chat, parties(key).map_or_else(|| guess(chat), of_mail)));
        let mut chats: Vec<GuessedChat> = chats
            .map(|(key, chat, (project, audience))| GuessedChat { key, name: &chat.name, project, audience })
            .collect();
        chats.sort_by_key(|chat| (chat.project.is_none(), chat.project.clone(), chat.name));
        chats
    }

    /// Everyone who wrote something, by side, those who write most first. A guest, or someone who speaks only where
    /// clients or vendors do, is one of those.
    pub(super) fn people(&self, chats: &[GuessedChat]) -> Vec<GuessedPerson<'_>> {
        let has_internal = chats.iter().any(|chat| chat.audience == Audience::Internal);
        let has_guests = self.accounts.values().any(|account| account.is_outside);
        let (mut people, home): (Vec<GuessedPerson>, _) = (Vec::new(), self.home());
        for account in self.accounts.values() {
            let spoke = || {
                chats.iter().filter_map(|chat| Some((chat.audience, *self.chats[chat.key].senders.get(&account.id)?)))
            };
            let outside = commonest(
                spoke().filter(|(audience, _)| *audience != Audience::Internal).map(|(a, n)| (a.counterpart(), n)),
            );
            let only_outside =
                has_internal && !has_guests && spoke().all(|(audience, _)| audience != Audience::Internal);
            let domain = account.id.rsplit_once('@').filter(|(user, _)| !user.is_empty()).map(|(_, domain)| domain);
            let is_outside = match domain.zip(home) {
                Some((domain, home)) => domain != home && account.id != home,
                None => account.is_outside || only_outside,
            };
            let side = if is_outside { outside.unwrap_or(Side::Client) } else { Side::Studio };
            let messages = spoke().map(|(_, n)| n).sum();
            people.push(GuessedPerson { id: String::new(), account, other_accounts: Vec::new(), side, messages });
        }
        people.retain(|person| person.messages > 0);
        let mut people = self.join_namesakes(people);
        people.sort_by_key(|person| (person.side, std::cmp::Reverse(person.messages)));
        let mut taken: std::collections::HashSet<String> =
            people.iter().map(|person| person.account.id.clone()).collect();
        for person in &mut people {
            let Account { id, name, .. } = person.account;
            let names = [words::slug(name.split(' ').next().unwrap_or(name)), words::slug(name)];
            let free = names
                .into_iter()
                .find(|slug| id != name && slug.contains(char::is_alphabetic) && taken.insert(slug.clone()));
            person.id = free.unwrap_or_else(|| id.clone());
        }
        people
    }

    /// The studio's own mail domain: the party to the most mail chats, if one stands out.
    fn home(&self) -> Option<&str> {
        let all: Vec<&str> = self.chats.keys().filter_map(|key| parties(key)).flatten().collect();
        let home = commonest(all.iter().map(|party| (*party, 1)))?;
        let times = |party: &str| all.iter().filter(|other| **other == party).count();
        let next = commonest(all.iter().filter(|party| **party != home).map(|party| (*party, 1)));
        next.is_none_or(|next| times(next) < times(home)).then_some(home)
    }

    /// One name on several platforms is one person. Two accounts of that name on one platform are two people.
    fn join_namesakes<'s>(&self, mut people: Vec<GuessedPerson<'s>>) -> Vec<GuessedPerson<'s>> {
        let platforms = |account: &str| {
            let keys = self.chats.iter().filter(|(_, chat)| chat.senders.contains_key(account)).map(|(key, _)| key);
            keys.filter_map(|key| Some(key.split_once(':')?.0)).collect::<BTreeSet<_>>()
        };
        people.sort_by_key(|person| (person.account.zone.is_none(), std::cmp::Reverse(person.messages)));
        let mut by_name: BTreeMap<String, Vec<(GuessedPerson, BTreeSet<&str>)>> = BTreeMap::new();
        for person in people {
            let (namesakes, own) =
                (by_name.entry(person.account.name.to_lowercase()).or_default(), platforms(&person.account.id));
            match namesakes.iter_mut().find(|(_, theirs)| theirs.is_disjoint(&own)) {
                Some((first, theirs)) => {
                    first.other_accounts.push(&person.account.id);
                    first.messages += person.messages;
                    theirs.extend(own);
                }
                None => namesakes.push((person, own)),
            }
        }
        let mut people: Vec<GuessedPerson> = by_name.into_values().flatten().map(|(person, _)| person).collect();
        people.sort_by_key(|person| &person.account.id);
        people
    }
}

/// Those on a mail chat.
fn parties(key: &str) -> Option<Vec<&str>> {
    Some(key.strip_prefix("mail:")?.split('+').collect())
}

/// The words of a chat's name that could be a project's.
fn stem(name: &str) -> Vec<String> {
    let mut all = words::split(name);
    all.retain(|word| ![&CLIENT[..], &VENDOR, &SORTS].concat().contains(&word.as_str()));
    if all.first().is_some_and(|first| EVERYDAY.contains(&first.as_str()) || first.parse::<u8>().is_ok()) {
        all.clear();
    }
    all
}

/// What chats of one project have in common: their first word, and the next if that is a single letter.
fn head(stem: &[String]) -> String {
    stem.iter()
        .take(if stem.first().is_some_and(|first| first.chars().count() == 1) { 2 } else { 1 })
        .cloned()
        .collect::<Vec<_>>()
        .join(" ")
}
