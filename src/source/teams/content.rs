//! All that a Teams message says: its subject, its HTML, and its forwards, cards and files.

use regex::{Captures, regex};
use serde_json::Value;

use super::Directory;
use crate::source::{
    html,
    json::{members, pages::lower_keys, word},
    parts,
};

/// The keys of a card that hold words, and those that hold more of the card, in the order in which they are shown.
const CARD_WORDS: [&str; 6] = ["title", "activitytitle", "subtitle", "activitysubtitle", "activitytext", "text"];
const CARD_PARTS: [&str; 9] =
    ["body", "items", "columns", "sections", "facts", "rows", "choices", "actions", "buttons"];

#[derive(Default)]
pub struct Content {
    pub text: String,
    pub files: Vec<String>,
    /// The key of the message that it quotes.
    pub quoted: Option<String>,
    /// Whether it has a part of no known shape.
    pub is_unknown: bool,
}

impl Content {
    pub fn of(record: &Value, directory: &Directory) -> Content {
        let mut content = Content::default();
        let written = &record["body"]["content"];
        let body = match written.as_str() {
            Some(text) if word(&record["body"]["contenttype"]).is_some_and(|it| it.eq_ignore_ascii_case("text")) => {
                regex!(r"<attachment [^<>]*></attachment>").replace_all(text, "").into_owned()
            }
            Some(marked) => content.html(marked, &record["mentions"]),
            None => String::new(),
        };
        content.is_unknown = !written.is_string() && !written.is_null();
        content.text = parts::lines([word(&record["subject"]).unwrap_or_default(), body]);
        members(&record["attachments"]).for_each(|attachment| content.attach(attachment, directory));
        content
    }

    fn html(&mut self, marked: &str, mentions: &Value) -> String {
        let tags = regex!(r#"(?i)<(emoji|customemoji|img)\b(?:"[^"]*"|[^<>"])*>"#);
        let marked = with_mentions(marked, mentions);
        let marked = tags.replace_all(&marked, |tag: &Captures| {
            let alt = regex!(r#"\balt="([^"<>]*)""#).captures(&tag[0]).map_or(String::new(), |alt| alt[1].to_owned());
            match &*tag[1].to_lowercase() {
                "customemoji" => format!(":{alt}:"),
                "img" if !tag[0].contains("schema.skype.com/Emoji") => {
                    // Pictures from elsewhere are GIFs and stickers.
                    self.files.extend(tag[0].contains("/hostedContents/").then(|| "image".to_owned()));
                    String::new()
                }
                _ => alt,
            }
        });
        html::to_text(&marked)
    }

    fn attach(&mut self, attachment: &Value, directory: &Directory) {
        let kind = attachment["contenttype"].as_str().unwrap_or_default();
        // Its content is JSON in a string.
        let inner = attachment["content"].as_str().and_then(|inner| serde_json::from_str(inner).ok());
        let inner = inner.map_or(attachment["content"].clone(), lower_keys);
        let name = word(&attachment["name"]);
        match kind {
            "messageReference" => self.quoted = word(&inner["messageid"]).or(word(&attachment["id"])),
            "forwardedMessageReference" => {
                let author = directory.identify(&inner["originalmessagesender"]).map(|(_, name)| name);
                let words = self.html(inner["originalmessagecontent"].as_str().unwrap_or_default(), &Value::Null);
                self.text = parts::with_forward(&self.text, author.as_deref(), &words);
            }
            _ if inner.is_null() && name.is_some() => self.files.extend(name),
            _ => {
                let words = Some(card(&inner)).filter(|words| !words.is_empty());
                let words = words.or(name).or(word(&inner["componenturl"])).or(word(&attachment["contenturl"]));
                self.is_unknown |= words.is_none();
                self.text = parts::lines([&self.text, &words.unwrap_or_default()]);
            }
        }
    }
}

/// Teams marks each word of a name as a mention of its own, and only the first needs the `@`.
fn with_mentions(marked: &str, mentions: &Value) -> String {
    let mentioned =
        |id: &str| members(mentions).find(|it| word(&it["id"]).as_deref() == Some(id)).map(|it| &it["mentioned"]);
    let mut last = None;
    let mention = regex!(r#"(?i)<at\b(?:\s+id=["']?(\d+))?[^<>]*>([^<>]*)</at>(?:&nbsp;|\s)*"#);
    let replaced = mention.replace_all(marked, |found: &Captures| {
        let (whole, who) = (found.get_match(), found.get(1).and_then(|id| mentioned(id.as_str())));
        let goes_on = who.is_some() && last == Some((whole.start(), who));
        last = Some((whole.end(), who));
        format!("{}{}{}", if goes_on { "" } else { "@" }, &found[2], if found[0].ends_with('>') { "" } else { " " })
    });
    replaced.into_owned()
}

/// The words of an Adaptive Card, or of the older connector, hero and thumbnail cards.
fn card(element: &Value) -> String {
    let words = |key: &str| {
        let words = word(&element[key]).unwrap_or_default();
        if regex!(r"</\w+>|<br").is_match(&words) { html::to_text(&words) } else { words }
    };
    if let Some(text) = element.as_str() {
        return text.to_owned();
    }
    if element["cells"].is_array() {
        return parts::row(members(&element["cells"]).map(card));
    }
    if element["inlines"].is_array() {
        return members(&element["inlines"]).filter_map(|run| run.as_str().or(run["text"].as_str())).collect();
    }
    let label = parts::lines([words("title"), words("name")]);
    if let Some(url) = word(&element["url"]).filter(|_| !label.is_empty()) {
        return format!("{label} ({url})");
    }
    if element["type"].is_null() && !label.is_empty() && word(&element["value"]).is_some() {
        return parts::field(&label, &words("value"));
    }
    let inner = CARD_PARTS.iter().flat_map(|key| members(&element[key])).map(card);
    parts::lines(CARD_WORDS.into_iter().map(words).chain(inner))
}

/// `#microsoft.graph.membersAddedEventMessageDetail` is "members added".
pub fn event(detail: &Value) -> String {
    let kind = detail["@odata.type"].as_str().and_then(|kind| kind.rsplit('.').next()).unwrap_or("event");
    regex!(r"\p{Lu}").replace_all(kind.trim_end_matches("EventMessageDetail"), " $0").to_lowercase()
}
