//! Telegram Desktop's default export: pages of HTML, with message numbers but no IDs of chats or people.

mod page;

use anyhow::{Context, Result, anyhow, ensure};
use chrono::{Datelike, FixedOffset, NaiveDateTime};
use regex::regex;

use super::{
    Chat, Export, Files, Sample, Sink,
    files::folder_of,
    find::{Candidate, Found},
    html,
    minute::Minute,
    parts, pdf,
};
use crate::model::{Date, Id, Message, Time, is_writable};
use page::{Element, Page};

/// The folders beside the pages that hold what people sent.
const MEDIA: [&str; 7] =
    ["files/", "photos/", "video_files/", "voice_messages/", "round_video_messages/", "stickers/", "contacts/"];

/// The pages in one folder.
pub struct TelegramHtml {
    files: Files,
    names: Vec<String>,
}

/// Who spoke last, and whom they forwarded. A `joined` row names neither again.
#[derive(Default)]
struct Speakers {
    sender: Option<String>,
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
        self.rows(sink, |row, _, speakers, sink| {
            if let Ok((key, at, account)) = row.and_then(|row| heading(row, speakers, sink)) {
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
        let key = sink.chat(chat.with_context(|| format!("cannot import {}", self.files.shown(first)))?)?;

        let mut minute = Minute::default();
        self.rows(sink, |row, page, speakers, sink| {
            let id = row.as_ref().ok().and_then(|row| row.attribute("id")).map(|id| format!(", {id}"));
            match row.and_then(|row| self.message(row, &key, speakers, sink)) {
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

    /// Hands over each row that someone wrote, or what is wrong with a page. Service rows have no time, and are left out.
    fn rows(
        &self,
        sink: &mut dyn Sink,
        mut each: impl FnMut(Result<Element>, &str, &mut Speakers, &mut dyn Sink) -> Result<()>,
    ) -> Result<()> {
        let mut speakers = Speakers::default();
        for name in &self.names {
            let whole = self.files.text(name).and_then(|text| {
                let page = Page::parse(&text);
                let mut rows = page.all("message default").filter(|row| row.is_whole());
                let read = rows.try_for_each(|row| each(Ok(row), name, &mut speakers, sink));
                ensure!(read.is_err() || text.contains("</html>"), "the file is cut short; export it again");
                Ok(read)
            });
            whole.unwrap_or_else(|cause| each(Err(cause), name, &mut speakers, sink))?;
        }
        Ok(())
    }

    fn message(&self, row: Element, chat: &str, speakers: &mut Speakers, sink: &mut dyn Sink) -> Result<Message> {
        let (key, at, author) = heading(row, speakers, sink)?;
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
            speakers.forwarded = forward.find("from_name").map(name).or(speakers.forwarded.take());
            message.text = parts::with_forward("", speakers.forwarded.as_deref(), &message.text);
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
fn heading(row: Element, speakers: &mut Speakers, sink: &mut dyn Sink) -> Result<(String, Time, String)> {
    let forward = row.find("forwarded body");
    let own = row.find("from_name").filter(|name| forward.is_none_or(|forward| !name.is_in(forward)));
    speakers.sender = own.map(name).or(speakers.sender.take().filter(|_| row.is("joined")));
    let number = row.attribute("id").and_then(|id| id.strip_prefix("message")?.parse::<i64>().ok());
    let number = number.context("it has no number")?;
    let at = row.find("date").and_then(|date| time(date.attribute("title")?, sink));
    let at = at.ok_or_else(|| anyhow!("it has no time such as 13.05.2026 09:14:00"))?;
    Ok((number.to_string(), at, speakers.sender.clone().filter(|it| !it.is_empty()).unwrap_or("unknown".to_owned())))
}

/// The exporting computer's wall time. Newer files add an offset, but its winter one all year round.
fn time(title: &str, sink: &mut dyn Sink) -> Option<Time> {
    let (wall, zone) = NaiveDateTime::parse_and_remainder(title, "%d.%m.%Y %H:%M:%S").ok()?;
    if !is_writable(wall.date()) {
        return None;
    }
    let offset = zone.trim().strip_prefix("UTC").and_then(|it| if it.is_empty() { "+00:00" } else { it }.parse().ok());
    let Some::<FixedOffset>(offset) = offset else { return Some(sink.wall_zones()[0].resolve(wall)) };
    if sink.zone().is_some() {
        let [zone, _] = sink.wall_zones();
        let east_in =
            |month| Some(zone.start_of(Date::from_ymd_opt(wall.year(), month, 1)?).offset().local_minus_utc());
        if east_in(1).min(east_in(7)) == Some(offset.local_minus_utc()) {
            return Some(zone.resolve(wall));
        }
    }
    wall.and_local_timezone(offset).single()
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
