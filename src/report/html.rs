//! Markdown as HTML in which chat text stays text: raw HTML is shown as typed, and a picture becomes a link to it.

use comrak::{Node, nodes::NodeValue};
use regex::Captures;

use crate::{
    language::Language,
    markdown,
    model::{Date, Id},
    text::pattern,
};

/// In characters. A short cell is not wrapped, and a long one gets room.
const SHORT_CELL: usize = 12;
const LONG_CELL: usize = 60;

/// The one style sheet, for served pages and for a review that stands alone.
pub const STYLE: &str = include_str!("style.css");

/// Where a document's links lead.
pub trait Links {
    /// The attributes of a citation's `<a>`. `opens_row` is for one that is a table row's first cell.
    fn citation(&self, id: &Id, url: &str, opens_row: bool) -> String;
    /// The address of a wikilink's target, if there is one.
    fn wikilink(&self, target: &str) -> Option<String>;
    /// A date that a table's cell gives as 2026-05-19, as the rest of the page would spell it.
    fn day(&self, _day: Date) -> Option<String> {
        None
    }
    /// What stands for the box of a task with these words, where it can be ticked.
    fn task(&self, _line: &str) -> Option<String> {
        None
    }
}

pub fn escape(text: &str) -> String {
    crate::text::escape_markup(text).replace('"', "&quot;").replace('\'', "&#39;")
}

pub fn render(body: &str, links: &dyn Links, language: &Language) -> String {
    let mut options = markdown::options();
    (options.extension.tasklist, options.render.tasklist_classes, options.render.escape) = (true, true, true);
    options.extension.front_matter_delimiter = None;
    options.extension.header_id_prefix = Some(String::new());
    let (arena, lines) = (comrak::Arena::new(), body.lines().collect::<Vec<_>>());
    let root = comrak::parse_document(&arena, body, &options);
    for node in root.descendants().collect::<Vec<_>>() {
        let is_task = matches!(node.data().value, NodeValue::TaskItem(_));
        let line = lines.get(node.data().sourcepos.start.line.saturating_sub(1)).filter(|_| is_task);
        if let Some((paragraph, control)) = node.first_child().zip(line.and_then(|line| links.task(line))) {
            node.data_mut().value = NodeValue::Item(Default::default());
            paragraph.prepend(arena.alloc(NodeValue::Raw(control).into()));
        }
        if let Some(value) = replacement(node, links, language) {
            if matches!(value, NodeValue::Raw(_)) {
                node.children().collect::<Vec<_>>().into_iter().for_each(|child| child.detach());
            }
            node.data_mut().value = value;
        }
    }
    let mut html = String::new();
    _ = comrak::format_html(root, &options, &mut html);
    pattern!(TABLE, "(?s)<table>.*?</table>");
    TABLE.replace_all(&html, |table: &Captures| with_labels(&table[0])).into_owned()
}

fn replacement(node: Node, links: &dyn Links, language: &Language) -> Option<NodeValue> {
    let label = || {
        escape(&node.descendants().filter_map(|inner| inner.data().value.text().map(str::to_owned)).collect::<String>())
    };
    match &node.data().value {
        NodeValue::Image(link) => Some(NodeValue::Link(link.clone())),
        NodeValue::Text(text)
            if node.parent().is_some_and(|cell| matches!(cell.data().value, NodeValue::TableCell)) =>
        {
            let day: Date = text.parse().ok()?;
            Some(NodeValue::Raw(format!("<time datetime=\"{day}\">{}</time>", escape(&links.day(day)?))))
        }
        NodeValue::Link(link) => {
            let id = Id::parse(&link.title)?;
            let is_first_cell =
                |cell: Node| matches!(cell.data().value, NodeValue::TableCell) && cell.previous_sibling().is_none();
            let opens_row = node.previous_sibling().is_none() && node.parent().is_some_and(is_first_cell);
            let (attributes, title) = (links.citation(&id, &link.url, opens_row), escape(id.as_str()));
            Some(NodeValue::Raw(format!("<a class=\"cite\" {attributes} title=\"{title}\">{}</a>", label())))
        }
        NodeValue::WikiLink(link) => Some(NodeValue::Raw(match links.wikilink(&link.url) {
            Some(address) => format!("<a href=\"{}\">{}</a>", escape(&address), label()),
            None => format!(
                "<span class=\"dead\" title=\"{}\">{}</span>",
                escape(language.name("site.link", "dead")),
                label()
            ),
        })),
        NodeValue::Strong(_)
            if node.parent().is_some_and(|parent| matches!(parent.data().value, NodeValue::Paragraph)) =>
        {
            pattern!(TAG, "^[a-z]+(, [a-z]+)?$");
            let is_item = node.ancestors().any(|above| matches!(above.data().value, NodeValue::Item(_)));
            let (label, is_plain) = (label(), node.children().count() == 1);
            // A problem's label, or else an entry's kinds.
            let kinds: Vec<&str> = label.split(", ").map(|word| language.name_of("kind", word)).collect();
            let name = match language.name_of("label", &label) {
                name if name == label => language.name_of("site.act", &kinds.join(", ")).to_owned(),
                name => name.to_owned(),
            };
            let class = name.replace('_', " ").replace(',', "");
            (is_item && is_plain && (TAG.is_match(&name.replace('_', ""))))
                .then(|| NodeValue::Raw(format!("<strong class=\"tag {class}\">{label}</strong>")))
        }
        _ => None,
    }
}

/// Gives each cell its column's title, which a narrow screen shows in place of the header, and a class for its length.
/// No text can hold these tags, so they are the renderer's own.
fn with_labels(table: &str) -> String {
    pattern!(CELL, r"(?s)<t([hd])([^>]*)>(.*?)</t[hd]>");
    pattern!(MARKUP, "<[^>]*>");
    let (mut titles, mut nth) = (Vec::new(), 0);
    let labelled = CELL.replace_all(table, |cell: &Captures| {
        let text = MARKUP.replace_all(&cell[3], "").into_owned();
        if &cell[1] == "h" {
            titles.push(text);
            return cell[0].to_owned();
        }
        let title = titles.get(nth % titles.len().max(1)).map_or("", String::as_str);
        let class = match text.chars().count() {
            ..=SHORT_CELL => " class=\"short\"",
            LONG_CELL.. if !cell[3].starts_with("<a") => " class=\"long\"",
            _ => "",
        };
        nth += 1;
        format!("<td{} data-label=\"{title}\"{class}>{}</td>", &cell[2], &cell[3])
    });
    format!("<div class=\"table\" tabindex=\"0\">{labelled}</div>")
}
