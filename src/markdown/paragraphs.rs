//! A page as a reader sees it: the words of its paragraphs, list items and table rows, without pictures, code blocks or what
//! is struck out.

use comrak::nodes::NodeValue;

pub struct Paragraph {
    pub text: String,
    /// The last heading above it.
    pub under: String,
    pub is_item: bool,
}

pub fn of(page: &str) -> Vec<Paragraph> {
    let (arena, mut under, mut all) = (comrak::Arena::new(), String::new(), Vec::new());
    for node in comrak::parse_document(&arena, page, &super::options()).descendants() {
        let text = match node.data().value {
            NodeValue::Heading(_) => {
                under = words(node);
                continue;
            }
            NodeValue::Paragraph => words(node),
            NodeValue::TableRow(_) => node.children().map(words).collect::<Vec<_>>().join(", "),
            _ => continue,
        };
        let is_item = node.parent().is_some_and(|above| matches!(above.data().value, NodeValue::Item(_)));
        all.extend((!text.trim().is_empty()).then(|| Paragraph { text, under: under.clone(), is_item }));
    }
    all
}

fn words(block: comrak::Node) -> String {
    let is_shown = |node: &comrak::Node| {
        !node.ancestors().any(|above| matches!(above.data().value, NodeValue::Image(_) | NodeValue::Strikethrough(_)))
    };
    let word = |node: comrak::Node| match &node.data().value {
        NodeValue::Text(text) => text.to_string(),
        NodeValue::Code(code) => code.literal.clone(),
        NodeValue::SoftBreak | NodeValue::LineBreak => " ".to_owned(),
        _ => String::new(),
    };
    block.descendants().filter(is_shown).map(word).collect()
}
