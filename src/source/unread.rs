//! Chats and mail in forms that daybook does not read. They are named, so that nobody takes them for read.

use regex::regex;

use super::find::{Candidate, Found};

const CONVERT: &str = "it looks like a chat in a format that daybook does not read; \
    convert it to JSON Lines (docs/exports.md), or move it out of the folder";
const DISCORD: &str = "it is not DiscordChatExporter's JSON; export again with the format JSON";
const OUTLOOK: &str = "it is an Outlook data file; save the mail as .msg, .eml or mbox";
const TRANSCRIPT: &str = "it is a call's transcript or chat, but not WebVTT; download the transcript as .vtt";
const SLACKDUMP: &str = "it is a database; if it is slackdump's, run `slackdump convert -f export` on it";

/// Words that are all near the start of such a file, and what to do.
const BY_WORDS: [(&[&str], &str); 8] = [
    (&["<html", "chatlog"], DISCORD),
    (&["AuthorID", "Author", "Content", "Attachments,Reactions"], DISCORD),
    (&["==========", "\nGuild: ", "\nChannel: "], DISCORD),
    (&["<html", "mx_EventTile"], CONVERT),
    (&["<smses"], CONVERT),
    (&["[LINE] "], CONVERT),
    (&["\"MessageList\""], CONVERT),
    (&["\"conversation_id\"", "\"participant_data\""], CONVERT),
];
/// How a file starts that may hold anything.
const CONTAINERS: [(&[u8], &str); 6] = [
    (b"SQLite format 3", SLACKDUMP),
    (b"\x1f\x8b", "it is packed with gzip; unpack it first"),
    (b"7z\xbc\xaf", "it is packed with 7-Zip; unpack it first"),
    (b"Rar!\x1a", "it is packed with RAR; unpack it first"),
    (b"\xfd7zXZ", "it is packed with xz; unpack it first"),
    (b"\x28\xb5\x2f\xfd", "it is packed with zstd; unpack it first"),
];

pub fn tell(file: &Candidate) -> Option<Found> {
    let cause = by_content(file).or_else(|| container(file)).or_else(|| damaged(file));
    cause.map(|cause| Found::Refused(cause.to_owned())).or_else(|| tell_by_name(file))
}

/// For files whose content shows nothing: encrypted ones, and documents that are zips.
pub fn tell_by_name(file: &Candidate) -> Option<Found> {
    let name = file.own_name();
    let cause = if name.ends_with(".olm") {
        OUTLOOK
    } else if regex!(r"\.db\.crypt\d+$").is_match(&name) {
        "it is WhatsApp's encrypted backup; choose Export chat on the phone"
    } else if regex!(r"transcript.*\.(docx|srt|sbv)$").is_match(&name) {
        TRANSCRIPT
    } else {
        return None;
    };
    Some(Found::Refused(cause.to_owned()))
}

fn by_content(file: &Candidate) -> Option<&'static str> {
    // Zoom's saved captions and its chat as a participant saves it, and the text of a Teams transcript.
    let call = regex!(
        r"^\s*(\[[^\]\n]+\] \d\d:\d\d:\d\d\s*\n|(\d{4}-\d\d-\d\d )?\d\d:\d\d:\d\d\s+From .+:|\d+:\d+:\d+\.\d+ --> )"
    );
    let apple_mail = regex!(r"(?ism)\A\d+ *\r?\n[a-z-]+: .*^(from|date|subject): ");
    let mattermost = regex!(r#"^\s*\{\s*"type"\s*:\s*"version""#);
    if file.start.starts_with(b"!BDN") {
        Some(OUTLOOK)
    } else if let Some((_, cause)) = BY_WORDS.iter().find(|(words, _)| words.iter().all(|it| file.text.contains(it))) {
        Some(cause)
    } else if call.is_match(file.text) {
        Some(TRANSCRIPT)
    } else if apple_mail.is_match(file.text) {
        Some("it is from Apple Mail's own store; choose Mailbox > Export Mailbox")
    } else {
        (mattermost.is_match(file.text) || has_fields_of_messages(file)).then_some(CONVERT)
    }
}

/// Whether the keys of a JSON file, or the first row of a table, name a sender, a time and words.
fn has_fields_of_messages(file: &Candidate) -> bool {
    let fields: Vec<&str> = if file.is_json() {
        regex!(r#""([\w ]{2,30})"\s*:"#).captures_iter(file.text).map(|found| found.extract::<1>().1[0]).collect()
    } else {
        file.text.lines().next().unwrap_or_default().split([',', ';', '\t']).collect()
    };
    let fields: Vec<String> = fields.iter().map(|it| it.to_lowercase().replace(['_', ' ', '"', '\r'], "")).collect();
    let sender = regex!(r"^(from|sender|author|speaker|creator|user)(name|id|email)?$");
    let time =
        regex!(r"^(ts|at|sent|originserverts|(created|sent|message|received)?(at|date|time|datetime|timestamp)(ms)?)$");
    let words = regex!(r"^(text|body|contents?|msg|message(text|body)?)$");
    [sender, time, words].iter().all(|kind| fields.iter().any(|field| kind.is_match(field)))
}

/// In a folder, most archives and databases are unrelated, so the name must hint at messages.
fn container(file: &Candidate) -> Option<&'static str> {
    let hint = regex!(r"takeout|export|chat|mail|mbox|messag|msgstore|slack|teams|telegram|whatsapp|discord|\.eml");
    let (_, cause) = CONTAINERS.iter().find(|(magic, _)| file.start.starts_with(magic))?;
    (file.is_alone() || hint.is_match(&file.own_name())).then_some(cause)
}

/// A file with the name of an export, which no format took for its own.
fn damaged(file: &Candidate) -> Option<&'static str> {
    let export = regex!(r"\.(eml|mbox)$|^_chat\.txt$|whatsapp.*\.txt$|^(result|messages)\.json$|^messages\d*\.html$");
    let is_empty_list = regex!(r#"^\s*(\[\s*\]|\{\s*"messages"\s*:\s*\[\s*\]\s*\})\s*$"#).is_match(file.text);
    (!file.is_alone() && export.is_match(&file.own_name()) && !is_empty_list)
        .then_some("it has the name of an export, but is empty, damaged or of an unknown format; export it again")
}
