//! A call's transcript in WebVTT, as Zoom, Teams and Meet write it, and the chat that Zoom saves beside a recording.

mod cue;
mod name;

use std::{collections::HashMap, time::Duration};

use anyhow::{Context, Result, bail};
use chrono::TimeDelta;
use regex::regex;

use super::{
    Chat, Export, Files, Sink,
    find::{Candidate, Found},
};
use crate::model::{Id, Message};
use cue::Cue;
use name::CallName;

/// A silence that ends a turn.
const PAUSE: Duration = Duration::from_secs(15);
/// A turn ends with its next sentence after this long, and anywhere after twice as long, so that its minute stays true.
const LONG_TURN: Duration = Duration::from_secs(60);
const NO_START: &str = "its name does not say when the call began; \
    add --start \"2026-05-13 14:00\", or put that in the file's name as 2026-05-13 14.00";

/// One transcript, or one file of Zoom's chat.
pub struct Call {
    pub files: Files,
    pub name: String,
}

pub fn tell(file: &Candidate) -> Option<Found> {
    let call = Call { files: file.files.clone(), name: file.name.to_owned() };
    if cue::is_chat(file.text) {
        return Some(Found::export(call));
    }
    if !file.text.trim_start().starts_with("WEBVTT") {
        return None;
    }
    // A studio's folders also hold the subtitles of its films.
    let has_speakers = || cue::transcript(file.text).0.iter().any(|cue| cue.speaker.is_some());
    (file.is_alone() || call.named().time.is_some() || has_speakers()).then(|| Found::export(call))
}

impl Export for Call {
    fn read(&self, sink: &mut dyn Sink) -> Result<()> {
        let shown = self.files.shown(&self.name);
        let named = self.named();
        let opened = named.start(sink).context(NO_START).and_then(|start| Ok((start, self.files.text(&self.name)?)));
        let ((wall, start), text) = match opened {
            Ok(found) => found,
            Err(cause) if self.name.is_empty() => bail!("cannot import {shown}: {cause}"),
            Err(cause) => {
                sink.unread_file(shown, cause.to_string());
                return Ok(());
            }
        };
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let is_chat = cue::is_chat(&text);
        let (cues, damaged) = if is_chat { (cue::chat(&text), Vec::new()) } else { cue::transcript(&text) };
        for line in damaged {
            sink.damage(format!("{shown}:{line}"), "it has no times such as 00:12:34.000 --> 00:12:38.000".to_owned());
        }

        // Calls without a title must not share a chat, and with it an audience.
        let name = named.title.unwrap_or_else(|| format!("call {}", wall.format("%Y-%m-%d %H.%M")));
        let chat = sink.chat(Chat { platform: "call", name, ..Chat::default() })?;
        let mut in_second: HashMap<u64, usize> = HashMap::new();
        for turn in if is_chat { cues } else { turns(cues) } {
            let second = turn.start.as_secs();
            let mut key = format!("{}-{}m{:02}s", wall.format("%Y%m%dT%H%M"), second / 60, second % 60);
            if is_chat {
                key += "-chat";
            }
            let nth = *in_second.entry(second).and_modify(|count| *count += 1).or_insert(1);
            if nth > 1 {
                key += &format!("-{nth}");
            }
            let account = turn.speaker.unwrap_or("unknown".to_owned());
            sink.message(Message {
                id: Id::new(&chat, &key),
                author: person(&account),
                account,
                at: start + TimeDelta::seconds(second.cast_signed()),
                text: turn.words,
                ..Message::default()
            })?;
        }
        Ok(())
    }

    /// Zoom saves the live captions beside the transcript, with the same talk.
    fn owns(&self, name: &str) -> bool {
        self.name.strip_suffix(".transcript.vtt").is_some_and(|stem| name.strip_suffix(".cc.vtt") == Some(stem))
    }
}

impl Call {
    fn named(&self) -> CallName {
        let (file, folder) = self.files.own_names(&self.name);
        CallName::of(&file, &folder)
    }
}

/// Joins each speaker's run of cues.
fn turns(mut cues: Vec<Cue>) -> Vec<Cue> {
    cues.sort_by_key(|cue| cue.start);
    let mut turns: Vec<Cue> = Vec::new();
    for cue in cues {
        match turns.last_mut().filter(|turn| goes_on(turn, &cue)) {
            Some(turn) => {
                turn.words.extend([" ", &cue.words]);
                turn.end = turn.end.max(cue.end);
            }
            None => turns.push(cue),
        }
    }
    turns
}

fn goes_on(turn: &Cue, next: &Cue) -> bool {
    let longest = if turn.words.ends_with(['.', '?', '!', '。']) { LONG_TURN } else { LONG_TURN * 2 };
    turn.speaker == next.speaker && next.start < turn.end + PAUSE && next.start < turn.start + longest
}

/// "Reyes, Jon (Guest)" is Jon Reyes.
fn person(speaker: &str) -> String {
    let name = regex!(r"^(.+?)(\s*[(\[][^()\[\]]*[)\]])+$").replace(speaker, "$1");
    regex!(r"^(\S+), ([^,]+)$").replace(&name, "$2 $1").into_owned()
}
