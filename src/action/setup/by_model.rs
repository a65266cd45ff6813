//! Has a language model read the chat for settings, and puts into a draft what the messages bear out.

use anyhow::Result;
use serde::{Deserialize, Deserializer, de::DeserializeOwned};
use serde_json::{Value, json};

use super::draft::{Draft, Part, Thing};
use crate::{
    action::{OpenedVault, prose::schema},
    config::{Config, ItemType, Named, called, says_internal},
    journal::Studio,
    model::{Audience, Date, Message, Reporter, Side, days_between, words},
    reader::llm::ask::{Failure, Model, estimate_tokens},
};

const INSTRUCTIONS: &str = include_str!("instructions.txt");
/// In characters: of a message as the model sees it, and of a value that it proposes.
const LONGEST_MESSAGE: usize = 600;
const LONGEST_VALUE: usize = 120;
/// The least tokens of messages in a question, however long the settings are.
const LEAST_ROOM: usize = 1000;
/// In days: of an absence, and from the message that tells of it.
const LONGEST_ABSENCE: i64 = 180;
const MOST_ROUNDS: u32 = 20;

#[derive(Deserialize)]
struct Reply {
    #[serde(default, deserialize_with = "well_formed")]
    studio: Vec<Sourced<StudioName>>,
    #[serde(deserialize_with = "well_formed")]
    projects: Vec<Sourced<Project>>,
    #[serde(default, deserialize_with = "well_formed")]
    chats: Vec<Sourced<Chat>>,
    #[serde(default, deserialize_with = "well_formed")]
    people: Vec<Sourced<Person>>,
}

#[derive(Deserialize)]
struct Sourced<T> {
    source: usize,
    #[serde(flatten)]
    value: T,
}

#[derive(Deserialize)]
struct StudioName {
    name: String,
}

#[derive(Deserialize)]
struct Project {
    id: String,
    name: Option<String>,
    client: Option<String>,
    #[serde(default, deserialize_with = "well_formed")]
    rounds: Vec<Sourced<Rounds>>,
    #[serde(default, deserialize_with = "well_formed")]
    scope: Vec<Sourced<Scope>>,
    #[serde(default, deserialize_with = "well_formed")]
    items: Vec<Sourced<Item>>,
}

#[derive(Deserialize)]
struct Rounds {
    included: u32,
}

#[derive(Deserialize)]
struct Scope {
    text: String,
}

#[derive(Deserialize)]
struct Item {
    id: String,
    name: Option<String>,
    r#type: Option<ItemType>,
    #[serde(default, deserialize_with = "well_formed")]
    aliases: Vec<String>,
}

#[derive(Deserialize)]
struct Chat {
    id: String,
    project: Option<String>,
    audience: Audience,
}

#[derive(Deserialize)]
struct Person {
    id: String,
    side: Option<Side>,
    role: Option<String>,
    #[serde(default, deserialize_with = "well_formed")]
    aliases: Vec<String>,
    #[serde(default, deserialize_with = "well_formed")]
    away: Vec<Sourced<Away>>,
}

#[derive(Deserialize)]
struct Away {
    from: Date,
    until: Date,
}

/// The members of a list that have the right form, so that one mistake does not cost the whole answer.
fn well_formed<'de, D: Deserializer<'de>, T: DeserializeOwned>(input: D) -> Result<Vec<T>, D::Error> {
    let members = match Value::deserialize(input)? {
        Value::Array(members) => members,
        one => vec![one],
    };
    Ok(members.into_iter().filter_map(|member| serde_json::from_value(member).ok()).collect())
}

/// One answer on its way into the draft.
struct Intake<'a, 'm> {
    draft: &'a mut Draft<'m>,
    opened: &'a OpenedVault,
    /// Those that the model was shown, and all.
    shown: &'m [Message],
    messages: &'m [Message],
    is_said: &'a dyn Fn(&[&str]) -> bool,
}

/// Each question holds the settings that the earlier ones led to. After a failure, those stay in the draft.
pub fn propose<'m>(
    draft: &mut Draft<'m>,
    opened: &OpenedVault,
    messages: &'m [Message],
    model: &mut Model,
    reporter: &dyn Reporter,
) -> Result<Option<Failure>> {
    let all_said: Vec<String> =
        messages.iter().map(|message| format!("{} {}", message.text, message.files.join(" "))).collect();
    let (is_said, mut rest) = (words::sayer(&all_said.join(" ")), messages);
    while !rest.is_empty() {
        reporter.progress("Proposing", (messages.len() - rest.len()) as u64, messages.len() as u64);
        let studio = opened.files.studio(draft.config()?);
        let mut input = format!("# Settings so far\n{}\n\n# Messages\n", describe(&studio.config));
        let room = model.input_room(INSTRUCTIONS).max(estimate_tokens(&input) + LEAST_ROOM);
        let mut taken = 0;
        for (line, number) in rest.iter().map(|message| line(message, &studio)).zip(1..) {
            if number > 1 && estimate_tokens(&input) + estimate_tokens(&line) > room {
                break;
            }
            input += &format!("[{number}] {line}\n");
            taken = number;
        }
        let (shown, later) = rest.split_at(taken);
        match model.ask_json(INSTRUCTIONS, &input, &schema(include_str!("schema.yaml"))) {
            Ok(reply) => Intake { draft, opened, shown, messages, is_said: &is_said }.take(reply)?,
            Err(failure) => return Ok(Some(failure)),
        }
        rest = later;
    }
    Ok(None)
}

fn describe(config: &Config) -> String {
    let projects = config.projects.iter().map(|project| {
        let items = project.items.iter().map(|item| json!({"id": item.id, "name": item.name(), "aliases": item.aliases}));
        json!({"project": project.id, "name": project.name(), "client": project.client, "rounds": project.rounds_included,
            "scope": project.scope, "items": items.collect::<Vec<_>>()})
    });
    let chats = config.chats.iter().filter(|chat| !chat.ignore);
    let chats = chats.map(|chat| json!({"chat": chat.id, "project": chat.project, "audience": chat.audience.name()}));
    let people = config.people.iter().map(|person| {
        let away: Vec<String> = person.away.iter().map(|away| format!("{}..{}", away.from, away.until)).collect();
        json!({"person": person.id, "name": person.name(), "side": person.side.unwrap_or_default().name(),
            "role": person.role, "aliases": person.aliases, "away": away})
    });
    let lines = [json!({"studio": config.studio})].into_iter().chain(projects).chain(chats).chain(people);
    lines.map(|line| line.to_string()).collect::<Vec<_>>().join("\n")
}

fn line(message: &Message, studio: &Studio) -> String {
    let chat = studio.chat_settings(message.id.chat()).map_or(studio.chat_name(message.id.chat()), |chat| &chat.id);
    let files: String = message.files.iter().map(|file| format!(" (file: {file})")).collect();
    let said = format!("#{chat} {}: {}{files}", studio.author(message), words::shorten(&message.text, LONGEST_MESSAGE));
    format!("{} {}", message.at.format("%a %Y-%m-%d"), words::shorten(&said, 2 * LONGEST_MESSAGE))
}

/// On one line, and not too long for a name.
fn tidy(text: &str) -> Option<String> {
    let text = text.replace(char::is_control, " ").split_whitespace().collect::<Vec<_>>().join(" ");
    (text.contains(char::is_alphanumeric) && text.chars().count() <= LONGEST_VALUE).then_some(text)
}

impl<'m> Intake<'_, 'm> {
    fn take(&mut self, reply: Reply) -> Result<()> {
        for (studio, source) in self.cited(reply.studio) {
            if let Some(name) = tidy(&studio.name).filter(|name| self.is_in_chat(name)) {
                self.draft.set(&Thing::Studio, "studio", name, source);
            }
        }
        for Sourced { source, value } in reply.projects {
            self.project(value, self.message(source))?;
        }
        for Sourced { source, value } in reply.people {
            self.person(value, self.message(source))?;
        }
        let mut chats = self.cited(reply.chats);
        // Whether a chat can be a client's depends on which are not.
        chats.sort_by_key(|(chat, _)| chat.audience == Audience::Client);
        chats.into_iter().try_for_each(|(chat, source)| self.chat(chat, source))
    }

    fn message(&self, number: usize) -> Option<&'m Message> {
        self.shown.get(number.checked_sub(1)?)
    }

    /// Those that cite a message that was shown.
    fn cited<T>(&self, all: Vec<Sourced<T>>) -> Vec<(T, Option<&'m Message>)> {
        all.into_iter()
            .map(|one| (one.value, self.message(one.source)))
            .filter(|(_, source)| source.is_some())
            .collect()
    }

    fn is_in_chat(&self, name: &str) -> bool {
        (self.is_said)(&[&words::split(name).join(" ")])
    }

    /// Those that the chat uses, and that name nothing yet.
    fn new_names<'t, T: Named + 't>(&self, aliases: &[String], among: impl Iterator<Item = &'t T>) -> Vec<String> {
        let taken: Vec<String> = among.flat_map(Named::spellings).map(str::to_lowercase).collect();
        let aliases = aliases.iter().filter_map(|alias| tidy(alias));
        aliases.filter(|alias| self.is_in_chat(alias) && !taken.contains(&alias.to_lowercase())).collect()
    }

    fn project(&mut self, project: Project, source: Option<&'m Message>) -> Result<()> {
        let known = called(&self.draft.config()?.projects, &project.id).map(|known| known.id.clone());
        let new = Some(words::slug(&project.id)).filter(|id| !id.is_empty() && id.len() <= 100 && source.is_some());
        let Some(id) = known.or(new) else { return Ok(()) };
        let part = |part| Thing::InProject(id.clone(), part);
        if source.is_some() {
            self.draft.set(&part(Part::Itself), "id", &id, source);
            for (key, value) in [("name", project.name), ("client", project.client)] {
                if let Some(value) = value.as_deref().and_then(tidy) {
                    self.draft.set(&part(Part::Itself), key, value, source);
                }
            }
        }
        for (scope, source) in self.cited(project.scope) {
            if self.draft.is_open(&part(Part::Scope).path_to("scope")) {
                self.draft.extend(&part(Part::Scope), "scope", Vec::from_iter(tidy(&scope.text)), source);
            }
        }
        for (rounds, source) in
            self.cited(project.rounds).into_iter().filter(|(rounds, _)| rounds.included <= MOST_ROUNDS)
        {
            self.draft.set(&part(Part::Rounds), "rounds_included", rounds.included, source);
        }
        self.cited(project.items).into_iter().try_for_each(|(item, source)| self.item(&id, item, source))
    }

    fn item(&mut self, project: &str, item: Item, source: Option<&'m Message>) -> Result<()> {
        let config = self.draft.config()?;
        let siblings = config.project(project).map_or(&[][..], |project| &project.items);
        let name = item.name.as_deref().and_then(tidy);
        let known = called(siblings, &item.id).or_else(|| called(siblings, name.as_ref()?));
        let id = known.map_or_else(|| words::slug(&item.id), |known| known.id.clone());
        let mut aliases = self.new_names(&item.aliases, siblings.iter());
        aliases.retain(|alias| name.iter().chain([&id]).all(|own| own.to_lowercase() != alias.to_lowercase()));
        let is_spoken_of =
            name.iter().chain([&id]).flat_map(|name| words::split(name)).any(|word| self.is_in_chat(&word));
        if id.is_empty() || (known.is_none() && !is_spoken_of && aliases.is_empty()) {
            return Ok(());
        }
        // The message that brought an item up shows it better than one with another nickname.
        let thing = Thing::InProject(project.to_owned(), Part::Item(id.clone()));
        let source = source.filter(|_| !self.draft.changes.contains_key(&thing));
        if known.is_none() {
            self.draft.set(&thing, "name", name.unwrap_or(id), source);
            self.draft.set(&thing, "type", item.r#type.unwrap_or_default().name(), source);
        }
        self.draft.extend(&thing, "aliases", aliases, source);
        Ok(())
    }

    fn person(&mut self, person: Person, source: Option<&'m Message>) -> Result<()> {
        let config = self.draft.config()?;
        let Some(known) = config.person_called(&person.id) else { return Ok(()) };
        let thing = Thing::Person(known.id.clone());
        if source.is_some() {
            if let Some(side) = person.side.filter(|side| *side != known.side.unwrap_or_default()) {
                self.draft.set(&thing, "side", side.name(), source);
            }
            if known.role.is_none()
                && let Some(role) = person.role.as_deref().and_then(tidy)
            {
                self.draft.set(&thing, "role", role, source);
            }
            let mut aliases = self.new_names(&person.aliases, config.people.iter());
            aliases.retain(|alias| config.person_called(alias).is_none());
            self.draft.extend(&thing, "aliases", aliases, source);
        }
        for (Away { from, until }, source) in self.cited(person.away) {
            let is_near = source.is_some_and(|told| days_between(told.at.date_naive(), from).abs() <= LONGEST_ABSENCE);
            let is_known = config.away_until(&known.id, from).is_some_and(|end| end >= until);
            if is_near && !is_known && (0..=LONGEST_ABSENCE).contains(&days_between(from, until)) {
                self.draft.extend(&Thing::Away(known.id.clone()), "away", vec![format!("{from}..{until}")], source);
            }
        }
        Ok(())
    }

    fn chat(&mut self, chat: Chat, source: Option<&'m Message>) -> Result<()> {
        let studio = self.opened.files.studio(self.draft.config()?);
        let config = &studio.config;
        let Some(known) = config.chats.iter().find(|known| known.spelling() == chat.id.trim_start_matches('#')) else {
            return Ok(());
        };
        let thing = Thing::Chat(known.id.clone());
        let is_shown = |source: &Message| {
            chat.audience == Audience::Internal || self.shows_outsider(&studio, &known.id, chat.audience, source)
        };
        if chat.audience != known.audience && source.is_some_and(is_shown) {
            self.draft.set(&thing, "audience", chat.audience.name(), source);
        }
        let listed =
            |id: &String| called(&config.projects, id).or(config.project(&words::slug(id))).map(|project| &project.id);
        let project = chat.project.as_ref().and_then(listed);
        if project.is_some() == chat.project.is_some() && project != known.project.as_ref() {
            self.draft.set(&thing, "project", project, source);
        }
        Ok(())
    }

    /// A wrong "client" would show the studio's own talk to a client. So the message must be in that chat, from someone of
    /// that side who speaks in no other chat that is internal.
    fn shows_outsider(&self, studio: &Studio, chat: &str, audience: Audience, message: &Message) -> bool {
        let listing = |message: &Message| studio.chat_settings(message.id.chat());
        let is_inside = |other: &Message| {
            other.account == message.account
                && listing(other).is_none_or(|its| its.id != chat && its.audience == Audience::Internal)
        };
        listing(message).is_some_and(|its| its.id == chat)
            && !says_internal(studio.chat_name(message.id.chat()))
            && studio.config.side(&studio.author(message)) == Some(audience.counterpart())
            && (audience == Audience::Vendor || !self.messages.iter().any(is_inside))
    }
}
