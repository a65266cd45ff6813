//! Markdown as HTML in which chat text stays text: raw HTML is shown as typed, and a picture becomes a link to it.

use comrak::{Node, nodes::NodeValue};

use crate::{
    language::Language,
    markdown::{self, DOT, citation, own_id, unescape},
    model::Id,
    text::pattern,
};

/// The one style sheet, for served pages and for a review that stands alone.
pub const STYLE: &str = include_str!("style.css");

/// Where a document's links lead.
pub trait Links {
    /// The attributes of a citation's `<a>`. `opens_row` is for one that is a table row's first cell.
    fn citation(&self, id: &Id, url: &str, opens_row: bool) -> String;
    /// The address of a wikilink's target, if there is one.
    fn wikilink(&self, target: &str) -> Option<String>;
}

pub fn escape(text: &str) -> String {
    crate::text::escape_markup(text).replace('"', "&quot;").replace('\'', "&#39;")
}

pub fn render(body: &str, links: &dyn Links, language: &Language) -> String {
    let mut options = markdown::options();
    (options.extension.tasklist, options.render.tasklist_classes, options.render.escape) = (true, true, true);
    options.extension.front_matter_delimiter = None;
    options.extension.header_id_prefix = Some(String::new());
    let (arena, source) =
        (comrak::Arena::new(), body.lines().map(|line| with_links(line, language)).collect::<Vec<_>>().join("\n"));
    let root = comrak::parse_document(&arena, &source, &options);
    for node in root.descendants().collect::<Vec<_>>() {
        if let Some(value) = replacement(node, links, language) {
            if matches!(value, NodeValue::Raw(_)) {
                node.children().collect::<Vec<_>>().into_iter().for_each(|child| child.detach());
            }
            node.data_mut().value = value;
        }
    }
    let mut html = String::new();
    _ = comrak::format_html(root, &options, &mut html);
    // No text can hold these tags, so they are the renderer's own.
    html.replace("<table>", "<div class=\"table\" tabindex=\"0\"><table>").replace("</table>", "</table></div>")
}

fn replacement(node: Node, links: &dyn Links, language: &Language) -> Option<NodeValue> {
    let label = || {
        escape(&node.descendants().filter_map(|inner| inner.data().value.text().map(str::to_owned)).collect::<String>())
    };
    match &node.data().value {
        NodeValue::Image(link) => Some(NodeValue::Link(link.clone())),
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
            let name = language.name_of("label", &label);
            let class = name.replace('_', " ").replace(',', "");
            (is_item && is_plain && (TAG.is_match(&name.replace('_', ""))))
                .then(|| NodeValue::Raw(format!("<strong class=\"tag {class}\">{label}</strong>")))
        }
        _ => None,
    }
}

/// An entry's line with its IDs as citations, and without the word for who labelled it.
fn with_links(text: &str, language: &Language) -> String {
    let Some(own) = own_id(text) else { return text.to_owned() };
    let mut fields: Vec<String> = text.split(DOT).filter(|field| *field != "given").map(str::to_owned).collect();
    fields.pop();
    for field in fields.iter_mut().filter(|field| !field.contains('“')) {
        let named = ["closes ", "repeats ", "answers ", "extra ", "declines ", "** "]
            .iter()
            .find_map(|word| field.find(word).map(|at| at + word.len()));
        if let Some((at, id)) = named.and_then(|at| Some((at, Id::parse(&unescape(&field[at..]))?))) {
            field.replace_range(at.., &citation(language.name("site.link", "earlier"), "#", &id));
        }
    }
    fields.push(citation(language.name("site.link", if own.is_hand() { "by_hand" } else { "message" }), "#", &own));
    fields.join(DOT)
}
