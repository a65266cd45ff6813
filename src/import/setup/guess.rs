//! Guesses the zone, the projects, the audiences and the sides from names, accounts and who speaks where.

use std::collections::{BTreeMap, BTreeSet};

use super::{Seen, Survey};
use crate::{
    clock::Zone,
    config::says_internal,
    model::{Audience, Message, Side, commonest, words},
    source::Account,
};

const CLIENT: [&str; 6] = ["client", "clients", "ext", "external", "shared", "agency"];
const VENDOR: [&str; 6] = ["vendor", "vendors", "freelance", "freelancers", "supplier", "outsource"];
/// Words that say what sort of chat it is, and not whose.
const SORTS: [&str; 8] = ["internal", "int", "proj", "project", "prj", "private", "crew", "team"];
/// Words that hint at a chat of the studio's own, beside those that [`says_internal`] knows.
const OURS: [&str; 6] = ["int", "crew", "team", "staff", "prep", "only"];
/// How the names of chats start that are about no project.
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
/// What those say who make the work, and those who order it.
const MAKERS: &str = "invoice, our quote, my quote, my rate, our rate, uploaded, delivered, first pass, youll have, \
    you will have, ill have, we will deliver, ill send, for review, for your review, revised, updated, heres, here is, \
    here are, attached, fixed";
const BUYERS: &str = "approved, approve, signed off, sign off, love, notes, we need, i need, could you, can you, by when, our budget, brief";
/// By how much [`making`] must lean to a chat's outsiders for them to be vendors.
const MAKERS_LEAD: i64 = 3;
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

/// A chat as the settings would list it.
pub struct GuessedChat<'s> {
    pub key: &'s str,
    pub name: &'s str,
    pub project: Option<String>,
    pub audience: Audience,
    /// For a chat that is a client's, or is only named like one: what the guess rests on.
    pub reason: Option<String>,
}

/// A person as the settings would list them.
pub struct GuessedPerson<'s> {
    pub id: String,
    pub account: &'s Account,
    /// Theirs on other platforms.
    pub other_accounts: Vec<&'s str>,
    pub side: Side,
    pub messages: usize,
}

/// Whose chat its name makes it sound like.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sounds {
    Ours,
    Vendors,
    Clients,
    Plain,
}

impl Sounds {
    pub fn of(name: &str) -> Sounds {
        match () {
            _ if says_internal(name) => Sounds::Ours,
            _ if has_word(name, &VENDOR) => Sounds::Vendors,
            _ if has_word(name, &OURS) => Sounds::Ours,
            _ if has_word(name, &CLIENT) => Sounds::Clients,
            _ => Sounds::Plain,
        }
    }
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

    /// Chats whose names start alike are one project. Where none do, each chat with a name of its own is a project,
    /// but for the team's.
    pub(super) fn chats(&self) -> Vec<GuessedChat<'_>> {
        let mut groups: BTreeMap<String, Vec<Vec<String>>> = BTreeMap::new();
        let named = self.chats.iter().filter(|(key, chat)| !chat.senders.is_empty() && parties(key).is_none());
        let stems: Vec<Vec<String>> = named.clone().map(|(_, chat)| stem(&chat.name)).collect();
        for stem in named.map(|(_, chat)| project_stem(chat, &stems)) {
            groups.entry(head(&stem)).or_default().push(stem);
        }
        groups.remove("");
        let has_families = groups.values().any(|group| group.len() > 1);
        let has_plain_name =
            self.chats.values().any(|chat| chat.sounds == Sounds::Plain && !stem(&chat.name).is_empty());
        let project = |chat: &Seen| {
            // "Northlight team", beside a chat that is named after a job, is the studio's own.
            if chat.sounds == Sounds::Ours && has_plain_name && !has_families {
                return None;
            }
            let has_guests = chat.senders.keys().any(|id| self.is_guest(id));
            let is_marked = [&CLIENT[..], &VENDOR, &SORTS[..6]].iter().any(|marks| has_word(&chat.name, marks));
            let group = groups
                .get(&head(&project_stem(chat, &stems)))
                .filter(|group| group.len() > 1 || is_marked || has_guests || !has_families);
            group.map(|group| {
                let shared =
                    (0..group[0].len()).take_while(|&nth| group.iter().all(|stem| stem.get(nth) == group[0].get(nth)));
                words::slug(&group[0][..shared.count()].join(" "))
            })
        };
        let mut chats = Vec::new();
        for (key, chat) in &self.chats {
            // Mail with another organisation may be about any project.
            let project = if parties(key).is_some() { None } else { project(chat) };
            let (audience, reason) = self.audience(key, chat, project.is_some());
            chats.push(GuessedChat { key, name: &chat.name, project, audience, reason });
        }
        chats.sort_by_key(|chat| (chat.project.is_none(), chat.project.clone(), chat.name));
        chats
    }

    fn is_guest(&self, account: &str) -> bool {
        self.accounts.get(account).is_some_and(|account| account.is_outside)
    }

    /// A wrong "client" shows the studio's talk to a client, and a wrong "internal" only leaves something out. So a
    /// chat is a client's only if someone from outside speaks in it.
    fn audience(&self, key: &str, chat: &Seen, has_project: bool) -> (Audience, Option<String>) {
        if let Some(parties) = parties(key) {
            let reason = (parties.len() > 1).then(|| "it is mail with another organisation".to_owned());
            return (if reason.is_some() { Audience::Client } else { Audience::Internal }, reason);
        }
        if key.starts_with("call:") {
            return (Audience::Internal, None);
        }
        let sounds = chat.sounds;
        let client = chat.senders.keys().find(|id| self.is_client_in(id, chat));
        let name = |id: &String| self.accounts.get(id).map_or(id, |account| &account.name).clone();
        match (sounds, client) {
            (Sounds::Vendors, _) => (Audience::Vendor, None),
            (Sounds::Ours, _) => {
                (Audience::Internal, has_word(&chat.name, &CLIENT).then(|| "its name says so".to_owned()))
            }
            (_, Some(_)) if self.outsiders_make_the_work(chat) && (has_project || sounds == Sounds::Clients) => {
                (Audience::Vendor, None)
            }
            (_, Some(id)) if self.is_guest(id) && (has_project || sounds == Sounds::Clients) => {
                (Audience::Client, Some(format!("{}, a guest, speaks in it", name(id))))
            }
            (Sounds::Clients, Some(id)) => {
                (Audience::Client, Some(format!("its name, and {} speaks in it and in no internal chat", name(id))))
            }
            (Sounds::Clients, None) => (Audience::Internal, Some("nobody in it is known to be a client".to_owned())),
            (Sounds::Plain, _) => (Audience::Internal, None),
        }
    }

    fn outsiders_make_the_work(&self, chat: &Seen) -> bool {
        let signed = |(id, making): (&String, &i64)| if self.is_client_in(id, chat) { *making } else { -making };
        !has_word(&chat.name, &["client", "clients"]) && chat.making.iter().map(signed).sum::<i64>() >= MAKERS_LEAD
    }

    /// Whether someone who speaks in a chat shows it to be a client's.
    fn is_client_in(&self, account: &str, chat: &Seen) -> bool {
        let all = || self.chats.iter().filter(|(key, other)| parties(key).is_none() && !other.senders.is_empty());
        let sounding = |sounds| all().map(|(_, other)| other).filter(move |other| other.sounds == sounds);
        let speaks_in = |sounds| sounding(sounds).any(|other| other.senders.contains_key(account));
        // A freelancer is a guest too.
        if speaks_in(Sounds::Ours) || speaks_in(Sounds::Vendors) {
            return false;
        }
        // Beside harbor-client, the chats harbor, harbor-shared and harbor-client-notes need someone who speaks there too.
        let own = stem(&chat.name);
        let is_plainer = |other: &&Seen| {
            let theirs = stem(&other.name);
            let says_client = |chat: &Seen| has_word(&chat.name, &["client", "clients"]);
            let is_vaguer = chat.sounds == Sounds::Plain || (says_client(other) && !says_client(chat));
            head(&theirs) == head(&own) && (is_vaguer || theirs.len() < own.len())
        };
        let plainer: Vec<&Seen> = sounding(Sounds::Clients).filter(is_plainer).collect();
        if !plainer.is_empty() && !plainer.iter().any(|other| other.senders.contains_key(account)) {
            return false;
        }
        if self.accounts.values().any(|one| one.is_outside) {
            return self.is_guest(account);
        }
        let has_other_chats = all().any(|(_, other)| matches!(other.sounds, Sounds::Ours | Sounds::Plain));
        has_other_chats && !speaks_in(Sounds::Plain)
    }

    /// A line for each chat that was guessed to be a client's, and then for each that is only named like one.
    pub fn audience_guesses(&self) -> [Vec<String>; 2] {
        let chats = self.chats();
        [Audience::Client, Audience::Internal].map(|audience| {
            let these = chats.iter().filter(|chat| chat.audience == audience);
            these.filter_map(|chat| Some(format!("{}: {}", chat.name, chat.reason.as_ref()?))).collect()
        })
    }

    /// The zone that a new vault would be given.
    pub fn likely_zone(&self) -> Zone {
        self.zone(&self.people(&self.chats()))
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

/// Whether a chat's sort and name leave room for guessing from its talk that a client is in it.
pub fn may_be_a_clients(key: &str, name: &str) -> bool {
    if parties(key).is_some() || key.starts_with("call:") {
        return false;
    }
    match Sounds::of(name) {
        Sounds::Clients => true,
        Sounds::Plain => !stem(name).is_empty(),
        Sounds::Ours | Sounds::Vendors => false,
    }
}

fn has_word(name: &str, marks: &[&str]) -> bool {
    words::split(name).iter().any(|word| marks.contains(&word.as_str()))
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

/// A chat with outsiders is often named for their firm and then the project: `ext-gull-pier` goes with `proj-pier`.
fn project_stem(chat: &Seen, stems: &[Vec<String>]) -> Vec<String> {
    let own = stem(&chat.name);
    let is_shared = matches!(chat.sounds, Sounds::Clients | Sounds::Vendors);
    let is_a_chat = |words: &[String]| stems.iter().any(|other| other == words);
    let starts_as_one = (1..own.len()).any(|end| is_a_chat(&own[..end]));
    let start = (1..own.len()).find(|&start| is_a_chat(&own[start..])).filter(|_| is_shared && !starts_as_one);
    own[start.unwrap_or(0)..].to_vec()
}

/// 1 or more for a message such as whoever makes the work writes, and -1 for one such as whoever orders it does.
pub(super) fn making(message: &Message) -> i64 {
    let says = words::sayer(&message.text);
    i64::from(says(&words::list(MAKERS))) + i64::from(!message.files.is_empty()) - i64::from(says(&words::list(BUYERS)))
}

/// What chats of one project have in common: their first word, and the next if that is a single letter.
fn head(stem: &[String]) -> String {
    stem.iter()
        .take(if stem.first().is_some_and(|first| first.chars().count() == 1) { 2 } else { 1 })
        .cloned()
        .collect::<Vec<_>>()
        .join(" ")
}
