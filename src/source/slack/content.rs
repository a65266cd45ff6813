//! All that a Slack message shows: its text, blocks, cards, forwards and mail. It stays in Slack's markup.

use serde_json::Value;

use crate::{
    source::{
        json::{first_text, members},
        mail, parts,
    },
    text::escape_markup,
};

/// What Slack puts in the place of content that it has no words for.
const STAND_INS: [&str; 2] = ["[no preview available]", "This content can't be displayed."];

pub fn written(record: &Value) -> String {
    if record["file"].is_object() {
        // Before 2018 the text was "Ana uploaded a file", and her own words were a comment on it.
        let comment = first_text(record, &["/comment/comment", "/file/initial_comment/comment"]);
        let is_generated = record["text"].as_str().is_some_and(|text| text.starts_with("<@") && text.contains("file"));
        if comment.is_some() || is_generated {
            return comment.unwrap_or_default().to_owned();
        }
    }
    with_parts(own_words(record), record)
}

/// A text, and under it the cards, forwards and mail of a record or of a forward.
fn with_parts(mut text: String, record: &Value) -> String {
    for card in members(&record["attachments"]) {
        let is_preview = card["is_app_unfurl"] == true || first_text(card, &["/from_url", "/original_url"]).is_some();
        if card["is_share"] == true || card["is_msg_unfurl"] == true {
            let author = first_text(card, &["/author_name", "/author_subname"]);
            // An app's message may have nothing but blocks.
            let has_text = first_text(card, &["/text"]).is_some();
            let original = card.pointer("/message_blocks/0/message").filter(|_| !has_text).unwrap_or(card);
            text = parts::with_forward(&text, author, &with_parts(own_words(original), card));
        } else if !is_preview || text.is_empty() {
            text = parts::with_rest(text, &shown_on(card));
        }
    }
    for (file, author) in mails(record) {
        let words = mail::plain_words(
            file["subject"].as_str().unwrap_or_default(),
            file["plain_text"].as_str().unwrap_or_default(),
        );
        text = match mail_sender(record) {
            Some(_) => parts::lines([text, escape_markup(&words)]),
            None => parts::with_forward(&text, author, &escape_markup(&words)),
        };
    }
    text
}

/// Only their names: a file's URL carries an access token.
pub fn files(record: &Value) -> Vec<String> {
    let own = record.get("file").filter(|_| record["subtype"] != "file_comment");
    let forwarded = members(&record["attachments"]).flat_map(|card| members(&card["files"]));
    let mailed = mails(record).flat_map(|(file, _)| members(&file["attachments"]));
    let files = members(&record["files"]).filter(|file| !is_mail(file)).chain(own).chain(forwarded).chain(mailed);
    files.filter_map(|file| first_text(file, &["/name", "/title", "/filename"])).map(str::to_owned).collect()
}

/// The address and name of whoever mailed this to the channel's address. Slack posts it as its own.
pub fn mail_sender(record: &Value) -> Option<(String, &str)> {
    let (file, name) = mails(record).next().filter(|_| record["user"] == "USLACKBOT" || record["user"].is_null())?;
    Some((file["from"][0]["address"].as_str()?.to_lowercase(), name?))
}

fn is_mail(file: &Value) -> bool {
    file["filetype"] == "email" && file["plain_text"].is_string()
}

fn mails(record: &Value) -> impl Iterator<Item = (&Value, Option<&str>)> {
    let mails = members(&record["files"]).filter(|file| is_mail(file));
    mails.map(|file| (file, first_text(file, &["/from/0/name", "/from/0/address"])))
}

/// `text` repeats what was typed into blocks, but of an app's blocks it may be only a summary.
fn own_words(record: &Value) -> String {
    let text = first_text(record, &["/text"]).filter(|text| !STAND_INS.contains(text)).unwrap_or_default();
    let shown = members(&record["blocks"]).filter_map(|one| {
        let shown = block(one);
        let is_summed_up = text.is_empty() || (record["bot_id"].is_string() && shown.len() > 2 * text.len());
        (one["type"] != "rich_text" || is_summed_up).then_some(shown)
    });
    parts::with_rest(text.to_owned(), &parts::lines(shown))
}

fn shown_on(card: &Value) -> String {
    let get = |key: &str| card[key].as_str().unwrap_or_default();
    let title = match first_text(card, &["/title_link"]) {
        Some(link) if !get("title").is_empty() => format!("<{link}|{}>", get("title")),
        _ => get("title").to_owned(),
    };
    let field = |field: &Value| parts::field(&inline(&field["title"]), &inline(&field["value"]));
    let fields = parts::lines(members(&card["fields"]).map(field));
    let shown = parts::lines([get("pretext"), get("author_name"), &title, &own_words(card), &fields]);
    if shown.is_empty() && !STAND_INS.contains(&get("fallback")) { get("fallback").to_owned() } else { shown }
}

/// A block of a type that is not known here still gives the text that it holds.
fn block(block: &Value) -> String {
    let inner = |key: &str| members(&block[key]).map(self::block);
    match block["type"].as_str().unwrap_or_default() {
        "table" | "data_table" => {
            parts::lines(members(&block["rows"]).map(|row| parts::row(members(row).map(self::block))))
        }
        "rich_text_section" | "rich_text_preformatted" => inline(&block["elements"]),
        "rich_text_quote" => format!("&gt; {}", inline(&block["elements"])),
        "rich_text_list" => parts::lines(inner("elements").map(|item| format!("• {item}"))),
        "raw_text" | "raw_number" => escape_markup(&inline(block.get("text").unwrap_or(&block["value"]))),
        "image" => inline(block.get("title").unwrap_or(&block["alt_text"])),
        "context" => parts::lines(members(&block["elements"]).filter(|it| it["type"] != "image").map(inline)),
        "actions" => String::new(),
        _ => {
            let texts = ["title", "subtitle", "text", "body", "description"].map(|key| inline(&block[key]));
            parts::lines(texts.into_iter().chain(["fields", "elements", "blocks"].into_iter().flat_map(inner)))
        }
    }
}

fn inline(element: &Value) -> String {
    let get = |key: &str| element[key].as_str().unwrap_or_default();
    match (element, get("type")) {
        (Value::String(text), _) => text.clone(),
        (Value::Number(number), _) => number.to_string(),
        (Value::Array(elements), _) => elements.iter().map(inline).collect(),
        (_, "text") if element["style"]["strike"] == true => format!("~{}~", escape_markup(get("text"))),
        (_, "text") => escape_markup(get("text")),
        (_, "user") => format!("<@{}>", get("user_id")),
        (_, "channel") => format!("<#{}>", get("channel_id")),
        (_, "usergroup") => format!("<!subteam^{}>", get("usergroup_id")),
        (_, "broadcast") => format!("<!{}>", get("range")),
        (_, "emoji") => format!(":{}:", get("name")),
        (_, "link") => format!("<{}|{}>", escape_markup(get("url")), escape_markup(get("text"))),
        (_, "date") if get("fallback").is_empty() => format!("<!date^{}>", element["timestamp"]),
        (_, "date") => escape_markup(get("fallback")),
        (Value::Object(_), _) => inline(&element["text"]),
        _ => String::new(),
    }
}
