//! Which chat a mail belongs to: its mailing list, else the organisations that could read it.
//!
//! Subjects drift and folders differ between machines, but who was on a mail never changes, and it decides the audience.

use std::collections::BTreeSet;

use mail_parser::{Address, Message as Mail};

/// How many parties a chat's key names.
const MOST: usize = 10;
/// Providers whose customers have nothing to do with each other, by the first label of their domains.
const PUBLIC: [&str; 24] = [
    "gmail",
    "googlemail",
    "outlook",
    "hotmail",
    "live",
    "msn",
    "yahoo",
    "ymail",
    "aol",
    "icloud",
    "me",
    "mac",
    "proton",
    "protonmail",
    "pm",
    "gmx",
    "web",
    "mail",
    "yandex",
    "qq",
    "163",
    "126",
    "naver",
    "fastmail",
];

/// Without the platform: `crew.lists.example`, or `northlight.example+ternfoods.example`.
pub fn chat_key(mail: &Mail) -> String {
    if let Some(list) = mail.header_raw("List-Id").and_then(list_id) {
        return list;
    }
    if mail.header_raw("To").or(mail.header_raw("Cc")).is_none() {
        // A list's web archive drops the recipients, and leaves only the list's tag in the subject.
        let tag = mail.subject().and_then(|subject| subject.split_once('[')?.1.split_once(']'));
        return tag.map(|(tag, _)| tidy(tag)).filter(|tag| !tag.is_empty()).unwrap_or("unaddressed".to_owned());
    }
    let addresses = mail.from().into_iter().chain(mail.all_to()).chain(mail.all_cc()).flat_map(Address::iter);
    let parties: BTreeSet<String> = addresses.filter_map(|address| party(address.address()?)).collect();
    let mut named: Vec<String> = parties.iter().take(MOST).cloned().collect();
    named.extend((parties.len() > MOST).then(|| format!("{}-more", parties.len() - MOST)));
    if named.is_empty() { "unaddressed".to_owned() } else { named.join("+") }
}

fn list_id(header: &str) -> Option<String> {
    let id = header.rsplit_once('<').map_or(header, |(_, id)| id.split('>').next().unwrap_or(id));
    Some(tidy(id)).filter(|id| !id.is_empty())
}

/// An address's domain, or the address itself at a public provider.
fn party(address: &str) -> Option<String> {
    let (user, domain) = address.rsplit_once('@')?;
    let (user, domain) = (tidy(user.split('+').next()?), tidy(domain));
    let (provider, ending) = domain.split_once('.').unwrap_or((&domain, ""));
    let is_public = PUBLIC.contains(&provider) && ending.split('.').all(|label| (2..=3).contains(&label.len()));
    Some(if is_public { format!("{user}@{domain}") } else { domain }).filter(|party| !party.is_empty())
}

fn tidy(name: &str) -> String {
    name.to_lowercase().chars().filter(|c| c.is_alphanumeric() || ".-_".contains(*c)).take(100).collect()
}
