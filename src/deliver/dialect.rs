//! How each platform spells bold text and links, and how chat text is kept from being anything but text there.

use super::{
    Post,
    post::{Line, Span},
};
use crate::{
    model::Message,
    text::{escape_markup, is_web},
};

/// Cannot be seen, and breaks up a mention or a tag.
const BREAK: char = '\u{200b}';

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    Plain,
    Slack,
    Discord,
    /// HTML in which lines and spaces count.
    Telegram,
    Html,
}

impl Dialect {
    /// The whole message, signed.
    pub fn spell(self, post: &Post) -> String {
        self.spell_lines(&post.lines)
    }

    pub(super) fn spell_lines(self, lines: &[Line]) -> String {
        let mut spelt = Vec::new();
        for (nth, line) in lines.iter().enumerate() {
            let ends_list = nth > 0 && line.depth == 0 && lines[nth - 1].depth > 0;
            if (nth > 0 && line.is_heading) || ends_list {
                spelt.push(String::new());
            }
            let indent = if self == Dialect::Html { "&emsp;" } else { "   " }.repeat(line.depth.saturating_sub(1));
            spelt.push(line.spans.iter().fold(indent + &line.marker, |text, span| text + &self.span(span)));
        }
        spelt.extend([String::new(), Message::SIGNATURE.to_owned()]);
        spelt.join(if self == Dialect::Html { "<br>\n" } else { "\n" })
    }

    fn span(self, span: &Span) -> String {
        let text = self.escape(&self.defuse(&span.text));
        let text = match (&span.link, self) {
            (None, _) => text,
            (Some(url), Dialect::Plain) => format!("{text} {url}"),
            (Some(url), Dialect::Slack) => format!("<{}|{text}>", self.escape(url)),
            (Some(url), Dialect::Discord) => format!("[{text}](<{url}>)"),
            (Some(url), Dialect::Telegram | Dialect::Html) => format!("<a href=\"{}\">{text}</a>", self.escape(url)),
        };
        match self {
            Dialect::Slack if span.is_bold => format!("*{text}*"),
            Dialect::Discord if span.is_bold => format!("**{text}**"),
            Dialect::Telegram | Dialect::Html if span.is_bold => format!("<b>{text}</b>"),
            _ => text,
        }
    }

    /// Leaves no mention that pings and no tag that daybook would read. Mail addresses and links stay as they are.
    fn defuse(self, text: &str) -> String {
        let mut out = String::with_capacity(text.len());
        for (at, c) in text.char_indices() {
            let rest = &text[at + c.len_utf8()..];
            let is_in_word = out.ends_with(|before: char| before.is_ascii_alphanumeric() || before == '/');
            let is_live = match c {
                '#' => !is_in_word && rest.starts_with(char::is_alphabetic),
                '@' => !is_in_word || ["everyone", "here", "room"].iter().any(|all| rest.starts_with(all)),
                // A webhook may well be Slack's, whatever it was meant for.
                '<' => matches!(self, Dialect::Plain | Dialect::Discord),
                _ => false,
            };
            out.push(c);
            if is_live && rest.starts_with(|next| next != ' ') {
                out.push(BREAK);
            }
        }
        out
    }

    fn escape(self, text: &str) -> String {
        match self {
            Dialect::Plain => text.to_owned(),
            Dialect::Slack => escape_markup(text),
            Dialect::Telegram | Dialect::Html => escape_markup(text).replace('"', "&quot;"),
            Dialect::Discord => text.split_inclusive(' ').map(for_discord).collect(),
        }
    }
}

/// Discord takes a backslash in a bare link as part of it.
fn for_discord(word: &str) -> String {
    let special = if is_web(word) { "\\[]<>" } else { "\\[]<>*_~`|" };
    word.chars().flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c])).collect()
}
