//! The cues of a transcript, each with its speaker.

use std::time::Duration;

use regex::regex;

use crate::source::html;

/// What one speaker said in a stretch of a call.
pub struct Cue {
    /// From the start of the call.
    pub start: Duration,
    pub end: Duration,
    pub speaker: Option<String>,
    pub words: String,
}

/// The cues, and the numbers of the lines whose times cannot be read.
pub fn transcript(text: &str) -> (Vec<Cue>, Vec<usize>) {
    let (mut cues, mut damaged) = (Vec::new(), Vec::new());
    let mut lines = (1..).zip(text.lines().map(str::trim)).peekable();
    let mut is_in_note = false;
    while let Some((number, line)) = lines.next() {
        is_in_note = !line.is_empty() && (is_in_note || line == "NOTE" || line.starts_with("NOTE "));
        let Some((start, end)) = line.split_once("-->").filter(|_| !is_in_note) else { continue };
        let mut payload = Vec::new();
        while let Some((_, line)) = lines.next_if(|(_, line)| !line.is_empty() && times(line).is_none()) {
            payload.push(line);
        }
        // Without a blank line between cues, the next one's number comes last.
        let is_cut_short = lines.peek().is_some_and(|(_, next)| !next.is_empty());
        payload.pop_if(|last| is_cut_short && last.parse::<u32>().is_ok());
        match offset(start).zip(offset(end)) {
            Some((start, end)) => {
                let voices = voices(&payload.join("\n")).into_iter().filter(|(_, words)| !words.is_empty());
                cues.extend(voices.map(|(speaker, words)| Cue { start, end, speaker, words }));
            }
            None => damaged.push(number),
        }
    }
    if cues.iter().all(|cue| cue.speaker.is_none()) {
        take_labels(&mut cues);
    }
    (cues, damaged)
}

pub fn is_chat(text: &str) -> bool {
    regex!(r"^\s*\d\d:\d\d:\d\d\t[^\t\n]+:\t").is_match(text)
}

/// Zoom's chat: an offset, a name and words, parted by tabs. Other lines go on with the message above them.
pub fn chat(text: &str) -> Vec<Cue> {
    let mut cues: Vec<Cue> = Vec::new();
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let opening = regex!(r"^(\d\d:\d\d:\d\d)\t([^\t]+):\t(.*)").captures(line).and_then(|found| {
            let (start, speaker) = (offset(&found[1])?, Some(found[2].trim().to_owned()));
            Some(Cue { start, end: start, speaker, words: found[3].trim().to_owned() })
        });
        match (opening, cues.last_mut()) {
            (Some(cue), _) => cues.push(cue),
            (None, Some(last)) => last.words.extend(["\n", line.trim()]),
            (None, None) => {}
        }
    }
    cues
}

fn times(line: &str) -> Option<(Duration, Duration)> {
    line.split_once("-->").and_then(|(start, end)| offset(start).zip(offset(end)))
}

/// `01:02:03.450` or `02:03.450`, before any settings. Teams leaves out the leading zeros.
fn offset(text: &str) -> Option<Duration> {
    let time = regex!(r"^\s*(?:([0-9]{1,3}):)?([0-9]{1,3}):([0-9]{1,2})(?:[.,]([0-9]{1,3})[0-9]*)?(?:\s|$)");
    let found = time.captures(text)?;
    let part = |index: usize| found.get(index).and_then(|digits| digits.as_str().parse::<u64>().ok()).unwrap_or(0);
    Some(Duration::from_millis(((part(1) * 60 + part(2)) * 60 + part(3)) * 1000 + part(4)))
}

/// The words of each `<v Name>` in a cue, after those that have no voice.
fn voices(payload: &str) -> Vec<(Option<String>, String)> {
    let voice = regex!(r"<v(?:\.[^\s>]*)?(?:\s+([^>]*))?>");
    let names = voice.captures_iter(payload).map(|found| found.get(1).map(|name| plain(name.as_str())));
    let speakers = [None].into_iter().chain(names.map(|name| name.filter(|name| !name.is_empty())));
    speakers.zip(voice.split(payload).map(plain)).collect()
}

/// On one line. Zoom does not escape a `<` that someone said, so only WebVTT's own tags go.
fn plain(marked: &str) -> String {
    let bare = regex!(r"</?(?:[cibuv]|ruby|rt|lang)(?:[.\s][^<>]*)?>|<[0-9:.]+>").replace_all(marked, "");
    html::to_text(&bare.replace('<', "&lt;"))
}

/// Zoom writes `Name: words`, and Meet `(Name) words`. A colon here and there is only a colon.
fn take_labels(cues: &mut [Cue]) {
    let label = |cue: &Cue| {
        let found = regex!(r"^(?:\((\p{L}[^()]{0,59})\)|([^:?!]{1,60}):)\s+(.+)").captures(&cue.words)?;
        Some((found.get(1).or(found.get(2))?.as_str().trim().to_owned(), found[3].to_owned()))
    };
    let labels: Vec<Option<(String, String)>> = cues.iter().map(label).collect();
    let labelled = labels.iter().flatten().count();
    let starts_labelled = labels.first().is_some_and(Option::is_some);
    if labelled * 2 < cues.len() && !(starts_labelled && labelled > 1) {
        return;
    }
    // Where nearly every cue is labelled, one without is of an unknown voice. Otherwise a label marks a change.
    let labels_changes = labelled * 5 < cues.len() * 4;
    let is_name = |label: &str| label.split(' ').count() <= 4 && !label.starts_with(char::is_lowercase);
    let mut last = None;
    for (cue, label) in cues.iter_mut().zip(labels) {
        match label.filter(|(speaker, _)| !labels_changes || is_name(speaker)) {
            Some((speaker, words)) => (cue.speaker, cue.words) = (Some(speaker), words),
            None if labels_changes => cue.speaker = last,
            None => {}
        }
        last = cue.speaker.clone();
    }
}
