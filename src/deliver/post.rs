//! What a template made, as lines of styled text that any platform can spell and that can be cut to its size.

use std::collections::BTreeSet;

use comrak::{
    Node,
    nodes::{ListType, NodeValue},
};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::Dialect;
use crate::{
    markdown,
    text::{digest, is_web},
};

#[derive(Clone, Debug, Default)]
pub struct Post {
    pub(super) lines: Vec<Line>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    /// How many lists it is in.
    pub depth: usize,
    /// Its bullet or number.
    pub marker: String,
    pub is_heading: bool,
    pub spans: Vec<Span>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Span {
    pub text: String,
    pub is_bold: bool,
    pub link: Option<String>,
}

/// Stands for a text without holding it.
pub fn fingerprint(text: &str) -> String {
    digest(text, 20)
}

impl Post {
    pub fn parse(text: &str) -> Post {
        let (arena, mut post) = (comrak::Arena::new(), Post::default());
        post.block(comrak::parse_document(&arena, text, &markdown::options()), 0, "");
        post.lines.retain(|line| !line.spans.is_empty());
        post
    }

    /// Its first line, as plain text.
    pub fn title(&self) -> String {
        self.lines.first().map_or(String::new(), Line::text)
    }

    /// One for each line that says something.
    pub fn fingerprints(&self) -> impl Iterator<Item = String> {
        self.lines.iter().filter(|line| !line.is_heading).map(Line::fingerprint)
    }

    /// The messages that carry it, each within `room`. Lines that have been `sent` already are left out.
    pub fn cut(&self, (dialect, room): (Dialect, usize), sent: &BTreeSet<String>) -> Vec<Post> {
        let fits = |lines: &[Line]| dialect.spell_lines(lines).encode_utf16().count() <= room;
        let mut lines = Vec::new();
        self.lines.iter().for_each(|line| line.clone().split_into(&mut lines, &fits));
        lines.retain(|line| !sent.contains(&line.fingerprint()));

        let (mut parts, mut rest) = (Vec::new(), &lines[..]);
        while !rest.is_empty() {
            let mut end = (2..=rest.len()).take_while(|&end| fits(&rest[..end])).last().unwrap_or(1);
            // A heading goes with what follows it.
            if end > 1 && end < rest.len() && rest[end - 1].is_heading {
                end -= 1;
            }
            parts.push(Post { lines: rest[..end].to_vec() });
            rest = &rest[end..];
        }
        if !sent.is_empty() {
            parts.retain_mut(Post::drop_bare_headings);
        }
        parts
    }

    /// Keeps the title, and returns whether anything else is left.
    fn drop_bare_headings(&mut self) -> bool {
        let has_body: Vec<bool> = self.lines.iter().map(|line| !line.is_heading).chain([false]).collect();
        let mut kept = (0..).map(|at| at == 0 || has_body[at] || has_body[at + 1]);
        self.lines.retain(|_| kept.next() == Some(true));
        has_body.contains(&true)
    }

    fn block(&mut self, node: Node, depth: usize, marker: &str) {
        let line = Line { depth, marker: marker.to_owned(), ..Line::default() };
        let literal = |text: &str| Line { spans: vec![Span::plain(text)], ..line.clone() };
        match &node.data().value {
            NodeValue::Heading(_) | NodeValue::Paragraph => {
                let is_heading = matches!(node.data().value, NodeValue::Heading(_));
                self.lines.push(Line { is_heading, ..line });
                self.inline(node, &Span { is_bold: is_heading, ..Span::default() });
            }
            NodeValue::List(list) => {
                for (nth, item) in node.children().enumerate() {
                    let marker = match list.list_type {
                        ListType::Ordered => format!("{}. ", list.start + nth),
                        ListType::Bullet => if depth == 0 { "• " } else { "– " }.to_owned(),
                    };
                    for (nth, part) in item.children().enumerate() {
                        self.block(part, depth + 1, if nth == 0 { &marker } else { "" });
                    }
                }
            }
            NodeValue::Table(_) => self.table(node),
            NodeValue::CodeBlock(code) => self.lines.extend(code.literal.lines().map(literal)),
            NodeValue::HtmlBlock(html) => self.lines.extend(html.literal.lines().map(literal)),
            _ => node.children().for_each(|child| self.block(child, depth, marker)),
        }
    }

    /// No chat shows tables, so each row becomes an item in which the cells name their columns.
    fn table(&mut self, table: Node) {
        let text =
            |cell: Node| cell.descendants().filter_map(|node| Some(node.data().value.text()?.to_owned())).collect();
        let columns: Vec<String> = table.children().take(1).flat_map(|row| row.children().map(text)).collect();
        for row in table.children().skip(1) {
            self.lines.push(Line { depth: 1, marker: "• ".to_owned(), ..Line::default() });
            let cells = row.children().zip(&columns).enumerate();
            for (nth, (cell, column)) in cells.filter(|(_, (cell, _))| cell.first_child().is_some()) {
                if nth > 0 {
                    self.push(&format!("{}{column}: ", markdown::DOT), &Span::default());
                }
                self.inline(cell, &Span { is_bold: nth == 0, ..Span::default() });
            }
        }
    }

    fn inline(&mut self, parent: Node, style: &Span) {
        for node in parent.children() {
            match &node.data().value {
                NodeValue::Text(text) => self.push(text, style),
                NodeValue::Code(code) => self.push(&code.literal, style),
                NodeValue::HtmlInline(html) => self.push(html, style),
                NodeValue::SoftBreak | NodeValue::LineBreak => {
                    self.lines.push(Line { depth: self.lines.last().map_or(0, |line| line.depth), ..Line::default() });
                }
                NodeValue::Strong(_) => self.inline(node, &Span { is_bold: true, ..style.clone() }),
                NodeValue::Link(link) => self.inline(node, &Span { link: web_link(&link.url), ..style.clone() }),
                _ => self.inline(node, style),
            }
        }
    }

    fn push(&mut self, text: &str, style: &Span) {
        let Some(line) = self.lines.last_mut() else { return };
        let span = Span { text: Span::plain(text).text, ..style.clone() };
        match line.spans.last_mut() {
            Some(last) if (last.is_bold, &last.link) == (span.is_bold, &span.link) => last.text += &span.text,
            _ => line.spans.push(span),
        }
    }
}

impl Span {
    /// Without what could start a line or a mail header, or turn the text around.
    fn plain(text: &str) -> Span {
        let is_unseen = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        Span { text: text.replace(is_unseen, " "), ..Span::default() }
    }
}

impl Line {
    fn text(&self) -> String {
        self.spans.iter().map(|span| span.text.as_str()).collect()
    }

    fn fingerprint(&self) -> String {
        fingerprint(&self.text())
    }

    /// Halves it until the pieces fit. A link that no message has room for keeps only its label.
    fn split_into(mut self, pieces: &mut Vec<Line>, fits: &impl Fn(&[Line]) -> bool) {
        if fits(std::slice::from_ref(&self)) {
            return pieces.push(self);
        }
        let later = match &mut self.spans[..] {
            [only] if only.link.is_some() => {
                only.link = None;
                return self.split_into(pieces, fits);
            }
            [only] => {
                let middle = only.text.floor_char_boundary(only.text.len() / 2);
                let cut = only.text[..middle].rfind(' ').filter(|&space| space > middle / 2).unwrap_or(middle);
                if cut == 0 {
                    return pieces.push(self);
                }
                vec![Span { text: only.text.split_off(cut), is_bold: only.is_bold, link: None }]
            }
            _ => self.spans.split_off(self.spans.len() / 2),
        };
        let later = Line { spans: later, marker: String::new(), ..self };
        self.split_into(pieces, fits);
        later.split_into(pieces, fits);
    }
}

/// A link to the web, with nothing in it that could end a link on any platform.
fn web_link(url: &str) -> Option<String> {
    const BRACKETS: AsciiSet = CONTROLS.add(b'<').add(b'>').add(b'(').add(b')');
    const ENDINGS: &AsciiSet = &BRACKETS.add(b' ').add(b'|').add(b'"').add(b'\\').add(b'`');
    is_web(url).then(|| utf8_percent_encode(url, ENDINGS).to_string())
}
