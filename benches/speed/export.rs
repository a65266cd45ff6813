//! A seeded generator of one studio's Slack exports, and of its settings.
//!
//! Each project acts one story out over and over in channels of its own, with the studio's staff in the cast. Every
//! message ends in two random words, so that no cache of texts helps.

use std::{
    collections::{BTreeMap, HashMap},
    fs::File,
    io::{BufWriter, Write},
    ops::Range,
    path::Path,
};

use anyhow::Result;
use chrono::{Days, NaiveDate};
use serde_json::{Value, json};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::story::{Said, Story};

pub const PROJECTS: usize = 50;
/// Each running project's messages on a workday.
pub const DAILY: usize = 16;
const STAFF: usize = 24;
const AUDIENCES: [&str; 3] = ["internal", "client", "vendor"];
/// The channel that mixes projects.
const FLOOR: &str = "floor";

pub struct Studio<'a> {
    stories: &'a [Story],
    staff: Vec<&'a Value>,
    words: Vec<&'a str>,
    /// How many projects run at once.
    teams: usize,
    /// How many workdays each lasts. The last ones never end.
    length: usize,
}

fn text<'v>(value: &'v Value, key: &str) -> &'v str {
    value[key].as_str().unwrap_or_default()
}

fn first_name(person: &Value) -> &str {
    text(person, "name").split(' ').next().unwrap_or_default()
}

/// SplitMix64.
fn random(seed: usize) -> usize {
    let mixed = (seed as u64).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    ((mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb) >> 33) as usize
}

/// Workdays are counted from a Monday.
pub fn date(workday: usize) -> NaiveDate {
    NaiveDate::from_ymd_opt(2021, 1, 4).unwrap_or_default() + Days::new((workday / 5 * 7 + workday % 5) as u64)
}

pub fn project_id(project: usize) -> String {
    format!("job{project:02}")
}

impl<'a> Studio<'a> {
    /// One that gets through all its projects in so many workdays.
    pub fn new(stories: &'a [Story], teams: usize, workdays: usize) -> Studio<'a> {
        let cast = stories.iter().flat_map(|story| story.list("people")).filter(|person| person["side"] == "studio");
        let by_name: BTreeMap<&str, &Value> = cast.map(|person| (first_name(person), person)).collect();
        let words = stories.iter().flat_map(|story| &story.lines).flat_map(|said| said.text.split(' '));
        Studio {
            staff: by_name.values().copied().step_by(by_name.len() / STAFF).take(STAFF).collect(),
            words: words.filter(|word| word.len() > 4 && word.bytes().all(|b| b.is_ascii_lowercase())).collect(),
            length: (workdays * teams / PROJECTS).max(1),
            stories,
            teams,
        }
    }

    /// The projects that run on a day.
    fn running(&self, workday: usize) -> Range<usize> {
        let first = (workday / self.length * self.teams).min(PROJECTS - self.teams);
        first..first + self.teams
    }

    fn projects(&self, days: &Range<usize>) -> Range<usize> {
        self.running(days.start).start..self.running(days.end - 1).end
    }

    fn story(&self, project: usize) -> &'a Story {
        &self.stories[project % self.stories.len()]
    }

    /// The account and the person who play each of a story's people, by the story's id for them.
    fn cast(&self, project: usize) -> BTreeMap<&'a str, (String, &'a Value)> {
        let actor = |nth: usize, person: &'a Value| match (project * 7 + nth) % STAFF {
            staff if person["side"] == "studio" => (format!("U{staff:04}"), self.staff[staff]),
            _ => (format!("U{project:02}X{nth:02}"), person),
        };
        let people = self.story(project).list("people").iter().enumerate();
        people.map(|(nth, person)| (text(person, "id"), actor(nth, person))).collect()
    }

    fn people(&self, days: &Range<usize>) -> BTreeMap<String, &'a Value> {
        self.projects(days).flat_map(|project| self.cast(project).into_values()).collect()
    }

    /// Each with its project and audience.
    fn channels(&self, days: &Range<usize>) -> Vec<(String, Option<String>, &'static str)> {
        let of = |id: String| AUDIENCES.map(|audience| (format!("{id}-{audience}"), Some(id.clone()), audience));
        self.projects(days).map(project_id).flat_map(of).chain([(FLOOR.to_owned(), None, AUDIENCES[0])]).collect()
    }

    /// `daybook.yaml`, with only the projects that run on these days.
    pub fn settings(&self, days: Range<usize>, reader: &str) -> Result<String> {
        let person = |(account, person): (String, &Value)| json!({"id": account.to_lowercase(), "name": person["name"], "side": person["side"], "accounts": [account]});
        let project = |project: usize| {
            let items = self.story(project).list("projects").iter().filter_map(|one| one["items"].as_array()).flatten();
            let items: BTreeMap<&str, &Value> = items.map(|item| (text(item, "id"), item)).collect();
            json!({"id": project_id(project), "rounds_included": 2, "items": items.values().collect::<Vec<_>>()})
        };
        let chat = |(id, project, audience)| json!({"id": id, "project": project, "audience": audience});
        Ok(serde_yaml::to_string(&json!({
            "timezone": "Europe/London",
            "people": self.people(&days).into_iter().map(person).collect::<Vec<_>>(),
            "projects": self.projects(&days).map(project).collect::<Vec<_>>(),
            "chats": self.channels(&days).into_iter().map(chat).collect::<Vec<_>>(),
            "reader": {"type": reader},
            "sources": [{"name": "drop", "type": "folder", "path": "inbox"}],
        }))?)
    }

    /// Writes the export of some workdays, cut off after `most` messages.
    pub fn export(&self, path: &Path, days: Range<usize>, most: usize) -> Result<()> {
        let mut zip = ZipWriter::new(BufWriter::new(File::create(path)?));
        let mut put = |name: String, records: Vec<Value>| {
            zip.start_file(name, SimpleFileOptions::default().compression_level(Some(1)))?;
            anyhow::Ok(zip.write_all(&serde_json::to_vec_pretty(&records)?)?)
        };
        let user = |(id, person): (String, &Value)| {
            let profile = json!({"real_name": person["name"], "image_72": "avatar.png"});
            json!({"id": id, "name": id.to_lowercase(), "real_name": person["name"], "profile": profile})
        };
        put("users.json".to_owned(), self.people(&days).into_iter().map(user).collect())?;
        let channel = |name: String| json!({"id": format!("C{}", name.replace('-', "").to_uppercase()), "name": name});
        put("channels.json".to_owned(), self.channels(&days).into_iter().map(|(name, ..)| channel(name)).collect())?;

        let mut left = most;
        for workday in days {
            let mut by_channel: BTreeMap<String, Vec<Value>> = BTreeMap::new();
            let said = self.running(workday).flat_map(|project| self.day(project, workday));
            said.take(left).for_each(|(channel, record)| by_channel.entry(channel).or_default().push(record));
            for (channel, records) in by_channel {
                left -= records.len();
                put(format!("{channel}/{}.json", date(workday)), records)?;
            }
        }
        Ok(zip.finish()?.flush()?)
    }

    /// A project's messages on one day, each with its channel.
    fn day(&self, project: usize, workday: usize) -> Vec<(String, Value)> {
        let (story, cast) = (self.story(project), self.cast(project));
        let start = project / self.teams * self.length;
        let names: HashMap<&str, &str> =
            story.list("people").iter().map(|role| (first_name(role), first_name(cast[text(role, "id")].1))).collect();
        // The time of the project's nth message. They come about half an hour apart from 9:00.
        let ts = |nth: usize| {
            let midnight = date(start + nth / DAILY).and_time(Default::default()).and_utc().timestamp() as usize;
            format!(
                "{}.{project:06}",
                midnight + 9 * 3600 + nth % DAILY * 1800 + random(nth * PROJECTS + project) % 1800
            )
        };
        let record = |nth: usize| {
            let (index, seed) = (nth % story.lines.len(), (nth * PROJECTS + project) * 2);
            let said = &story.lines[index];
            let [one, two] = [seed, seed + 1].map(|seed| self.words[random(!seed) % self.words.len()]);
            let text = format!("{} {one} {two}", recast(&said.text, &names));
            let mut record = json!({"type": "message", "user": cast[&*said.author].0, "ts": ts(nth), "text": text});
            if let Some(parent) = story.lines[..index].iter().position(|line| Some(&line.id) == said.reply_to.as_ref())
            {
                record["thread_ts"] = ts(nth - index + parent).into();
            }
            if !said.files.is_empty() {
                record["files"] = said.files.iter().map(|name| json!({"name": name, "title": name})).collect();
            }
            (channel_of(said, story, project), record)
        };
        let first = (workday - start) * DAILY;
        (first..first + DAILY).map(record).collect()
    }
}

fn channel_of(said: &Said, story: &Story, project: usize) -> String {
    let chat = story.list("chats").iter().find(|chat| chat["id"] == *said.chat && !chat["project"].is_null());
    chat.map_or(FLOOR.to_owned(), |chat| format!("{}-{}", project_id(project), text(chat, "audience")))
}

/// The text with each actor's name for their role's, and escaped as Slack does.
fn recast(text: &str, names: &HashMap<&str, &str>) -> String {
    let recast = |piece: &str| {
        let word = piece.trim_end_matches(|c: char| !c.is_alphabetic());
        format!("{}{}", names.get(word).unwrap_or(&word), &piece[word.len()..])
    };
    let text: String = text.split_inclusive(|c: char| !c.is_alphabetic()).map(recast).collect();
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
