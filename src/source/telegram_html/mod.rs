//! Telegram Desktop's default export: pages of HTML, with message numbers but no IDs of chats or people.

mod page;

use anyhow::{Context, Result, ensure};
use chrono::{Datelike, FixedOffset, NaiveDateTime};
use regex::regex;

use super::{
    Chat, Export, Files, Sample, Sink,
    files::folder_of,
    find::{Candidate, Found},
    html,
    minute::Minute,
    parts, pdf, telegram,
};
use crate::{
    clock::Zone,
    model::{Date, Id, Message, Time, is_writable},
};
use page::{Element, Page};

/// The folders beside the pages that hold what people sent.
const MEDIA: [&str; 7] =
    ["files/", "photos/", "video_files/", "voice_messages/", "round_video_messages/", "stickers/", "contacts/"];

/// The pages in one folder.
pub struct TelegramHtml {
    files: Files,
    names: Vec<String>,
}

/// Who spoke last, when, and whom they forwarded. A `joined` row does not name them again.
#[derive(Default)]
struct Previous {
    sender: Option<String>,
    at: Option<Time>,
    forwarded: Option<String>,
}

pub fn tell(file: &Candidate) -> Option<Found> {
    let is_page =
        file.text.trim_start().starts_with('<') && ["page_wrap", "chat_page"].iter().all(|it| file.text.contains(it));
    is_page.then(|| Found::Member {
        set: format!("telegram {} {}", folder_of(file.name), title(file.text)),
        join: |files, names| Box::new(TelegramHtml::new(files, names)),
    })
}

impl Export for TelegramHtml {
    fn read(&self, sink: &mut dyn Sink) -> Result<()> {
        let mut samples = Vec::new();
        let topics = self.rows(sink, |row, _, previous, sink| {
            if let Ok((key, at, account)) = row.and_then(|row| heading(row, previous, sink)) {
                samples.push(Sample { key, at, account, is_long: false, position: samples.len() });
            }
            Ok(())
        })?;
        let first = self.names.first().map_or("", String::as_str);
        let chat = Chat {
            platform: "telegram",
            id: None,
            name: title(&self.files.text(first).unwrap_or_default()),
            // The pages of a whole account do not say which chats are public.
            private: regex!(r"(^|/)chats/chat_\d+/$").is_match(folder_of(first)),
        };
        let chat = sink.recognise(chat, true, &samples);
        let chat = chat.with_context(|| format!("cannot import {}", self.files.shown(first)))?;
        let key = sink.chat(chat.clone())?;
        let group = Chat { id: key.split_once(':').map(|(_, id)| id.to_owned()), ..chat };
        for (number, title) in topics {
            sink.chat(telegram::topic(&group, &number.to_string(), Some(&title)))?;
        }

        let mut minute = Minute::default();
        self.rows(sink, |row, page, previous, sink| {
            let id = row.as_ref().ok().and_then(|row| row.attribute("id")).map(|id| format!(", {id}"));
            match row.and_then(|row| self.message(row, &key, previous, sink)) {
                Ok(message) => minute.push(message, sink)?,
                Err(cause) => sink.damage(self.files.shown(page) + &id.unwrap_or_default(), cause.to_string()),
            }
            Ok(())
        })?;
        minute.flush(sink)
    }

    fn owns(&self, name: &str) -> bool {
        let rest = self.names.first().and_then(|first| name.strip_prefix(folder_of(first)));
        rest.is_some_and(|rest| MEDIA.iter().any(|folder| rest.starts_with(folder)))
    }
}

impl TelegramHtml {
    pub fn new(files: Files, mut names: Vec<String>) -> TelegramHtml {
        // messages.html, messages2.html, messages10.html.
        names.sort_by_key(String::len);
        TelegramHtml { files, names }
    }

    /// Hands over each row that someone wrote, or what is wrong with a page. Service rows have no time, so of those
    /// only the topics that they open are returned.
    fn rows(
        &self,
        sink: &mut dyn Sink,
        mut each: impl FnMut(Result<Element>, &str, &mut Previous, &mut dyn Sink) -> Result<()>,
    ) -> Result<Vec<(i64, String)>> {
        let (mut previous, mut topics) = (Previous::default(), Vec::new());
        for name in &self.names {
            let whole = self.files.text(name).and_then(|text| {
                let page = Page::parse(&text);
                topics.extend(page.all("message service").filter_map(topic));
                let mut rows = page.all("message default").filter(|row| row.is_whole());
                let read = rows.try_for_each(|row| each(Ok(row), name, &mut previous, sink));
                ensure!(read.is_err() || text.contains("</html>"), "the file is cut short; export it again");
                Ok(read)
            });
            whole.unwrap_or_else(|cause| each(Err(cause), name, &mut previous, sink))?;
        }
        Ok(topics)
    }

    fn message(&self, row: Element, chat: &str, previous: &mut Previous, sink: &mut dyn Sink) -> Result<Message> {
        let (key, at, author) = heading(row, previous, sink)?;
        let replied = row.find("reply_to").and_then(|reply| regex!(r"go_to_message(-?\d+)").captures(reply.html()));
        let mut message = Message {
            id: Id::new(chat, &key),
            account: author.clone(),
            author,
            at,
            reply_to: replied.map(|found| Id::new(chat, &found[1])),
            ..Message::default()
        };
        let shown = row.find("media_wrap").map(|media| self.media(media, &mut message));
        message.text = parts::lines([row.find("text").map(text), shown].into_iter().flatten());
        if let Some(forward) = row.find("forwarded body") {
            previous.forwarded = forward.find("from_name").map(name).or(previous.forwarded.take());
            message.text = parts::with_forward("", previous.forwarded.as_deref(), &message.text);
        }
        for reaction in row.all("reaction") {
            let emoji = reaction.find("emoji").map(text).unwrap_or_default();
            for person in reaction.all("initials").filter_map(|initials| initials.attribute("title")) {
                message.react(&emoji, person.trim(), person.trim());
            }
        }
        Ok(message)
    }

    /// Adds a file to the message, or returns the words of a poll, a place, a contact and the like.
    fn media(&self, media: Element, message: &mut Message) -> String {
        let title = media.find("title").map(text).unwrap_or_default();
        if media.find("sticker_wrap").is_some() || title == "Sticker" {
            return String::new();
        }
        if let Some(poll) = media.find("media_poll") {
            return parts::lines(poll.find("question").into_iter().chain(poll.all("answer")).map(name));
        }
        let link =
            ["media", "photo_wrap", "video_file_wrap", "animated_wrap"].into_iter().find_map(|it| media.find(it));
        let path = link.and_then(|link| link.attribute("href")).filter(|path| !path.contains("://"));
        let saved = path.and_then(|path| path.rsplit('/').next());
        let is_recording = ["media_photo", "media_video", "media_voice_message", "media_audio_file"];
        if link.is_some_and(|link| link.is("media_file")) {
            let folder = self.names.first().map_or("", |first| folder_of(first));
            // The pages of a whole account link from the export's top.
            let path =
                path.map(|path| format!("{folder}{}", path.rfind("files/").map_or(path, |start| &path[start..])));
            message.attachments.extend(path.and_then(|path| pdf::from_file(&self.files, &path, &title)));
            message.files.push(title);
        } else if link.is_some_and(|link| !link.is("media") || is_recording.iter().any(|class| link.is(class))) {
            message.files.push(saved.map_or(title.to_lowercase(), str::to_owned));
        } else {
            return text(media);
        }
        String::new()
    }
}

/// The chat's name, from the start of a page.
fn title(page: &str) -> String {
    let name =
        regex!(r#"(?s)class="text bold"[^<>]*>(.*?)</div>"#).captures(page).map(|found| html::to_text(&found[1]));
    name.filter(|name| !name.is_empty()).unwrap_or("unnamed".to_owned()).replace("//", "/%2F")
}

/// A row's number, time and sender.
fn heading(row: Element, previous: &mut Previous, sink: &mut dyn Sink) -> Result<(String, Time, String)> {
    let forward = row.find("forwarded body");
    let own = row.find("from_name").filter(|name| forward.is_none_or(|forward| !name.is_in(forward)));
    previous.sender = own.map(name).or(previous.sender.take().filter(|_| row.is("joined")));
    let number = number(row).context("it has no number")?;
    let at = row.find("date").and_then(|date| time(date.attribute("title")?, previous.at, sink));
    let at = *previous.at.insert(at.context("it has no time such as 13.05.2026 09:14:00")?);
    Ok((number.to_string(), at, previous.sender.clone().filter(|it| !it.is_empty()).unwrap_or("unknown".to_owned())))
}

/// The exporting computer's wall time. Newer files add an offset, but its winter one all year round.
fn time(title: &str, last: Option<Time>, sink: &mut dyn Sink) -> Option<Time> {
    let (wall, rest) = NaiveDateTime::parse_and_remainder(title, "%d.%m.%Y %H:%M:%S").ok()?;
    if !is_writable(wall.date()) {
        return None;
    }
    let stated = regex!(r"(?:UTC|GMT)(?:([-+−])([0-9]{1,2})(?::([0-9]{2}))?)?").captures(rest).map(|found| {
        let number = |index: usize| found.get(index).and_then(|it| it.as_str().parse::<i32>().ok()).unwrap_or(0);
        (number(2) * 3600 + number(3) * 60) * if found.get(1).is_some_and(|sign| sign.as_str() == "+") { 1 } else { -1 }
    });
    let zone = (stated.is_none() || sink.zone().is_some()).then(|| sink.wall_zones()[0].clone());
    let is_exporters = |zone: &Zone| {
        let east_in =
            |month| Some(zone.start_of(Date::from_ymd_opt(wall.year(), month, 1)?).offset().local_minus_utc());
        stated.is_none() || stated == east_in(1).min(east_in(7))
    };
    let Some(zone) = zone.filter(is_exporters) else {
        return wall.and_local_timezone(FixedOffset::east_opt(stated?)?).single();
    };
    Some(telegram::in_order(zone.resolve(wall), last, &zone))
}

/// The number and the title of the forum topic that a service row opens.
fn topic(row: Element) -> Option<(i64, String)> {
    let said = row.html().contains("created topic").then(|| text(row))?;
    Some((number(row)?, said.split_once(" created topic «")?.1.strip_suffix('»')?.to_owned()))
}

fn number(row: Element) -> Option<i64> {
    row.attribute("id")?.strip_prefix("message")?.parse().ok()
}

/// A mention is a link to its person, which adds nothing.
fn text(element: Element) -> String {
    html::to_text(&regex!(r#"<a href="[^"]*">(@\w+)</a>"#).replace_all(element.html(), "$1"))
}

/// Without the details that follow it: a forward's date, a bot's name, a count of votes.
fn name(element: Element) -> String {
    let own = element.html().split("<span class=\"d").next().unwrap_or_default();
    regex!(r" via @\w+$").replace(&html::to_text(own), "").into_owned()
}
