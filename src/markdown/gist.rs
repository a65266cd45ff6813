//! What a line of Markdown says, whichever formatter has been over it.

use comrak::{Node, nodes::NodeValue};

use super::{options, unescape};
use crate::text::pattern;

/// The same for two lines that differ only in spacing, bullets, escapes, typography, or how a link or emphasis is spelt.
pub fn gist(line: &str) -> String {
    pattern!(BULLET, r"^\s*(?:[-*+]|\d{1,9}[.)])\s+");
    let (mut out, inline) = match BULLET.find(line) {
        Some(bullet) => ("-".to_owned(), &line[bullet.end()..]),
        None => (String::new(), line),
    };
    let inline = straighten(inline);
    if inline.contains(['\\', '&', '<', '[', '*', '_', '`']) {
        let arena = comrak::Arena::new();
        // The leading letter keeps the line from being read as anything but a paragraph.
        let start = out.len();
        spell(comrak::parse_document(&arena, &format!("x {inline}"), &options()), &mut out);
        out.remove(start);
        // Character references are decoded by now, and may have stood for curly quotes.
        out = straighten(&out).replace("[X]", "[x]");
    } else {
        out += &inline;
    }
    out.retain(|c| !c.is_whitespace());
    out
}

/// Whether two plain texts differ only in spacing, typography, or the brackets that a formatter puts around an address.
pub fn are_same_words(one: &str, other: &str) -> bool {
    let bare = |text: &str| straighten(text).replace(|c: char| c.is_whitespace() || c == '<' || c == '>', "");
    bare(one) == bare(other)
}

fn straighten(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\'' | '‘' | '’' | '‚' | '“' | '”' | '„' | '«' | '»' => out.push('"'),
            '-' | '–' | '—' if out.ends_with('-') => {}
            '–' | '—' => out.push('-'),
            '…' => out += "...",
            _ => out.push(c),
        }
    }
    out
}

fn spell(node: Node, out: &mut String) {
    let mut inner = String::new();
    node.children().for_each(|child| spell(child, &mut inner));
    match &node.data().value {
        NodeValue::Text(text) => *out += text,
        NodeValue::HtmlInline(html) => *out += html,
        NodeValue::Code(code) => out.extend(["`", &code.literal, "`"]),
        NodeValue::Emph(_) => out.extend(["*", &inner, "*"]),
        NodeValue::Strong(_) => out.extend(["**", &inner, "**"]),
        NodeValue::Strikethrough(_) => out.extend(["~~", &inner, "~~"]),
        // Between angle brackets, escapes are not decoded.
        NodeValue::Link(link) if link.url.trim_start_matches("mailto:") == inner => *out += &unescape(&inner),
        NodeValue::Link(link) | NodeValue::Image(link) => out.extend(["[", &inner, "](", &link.url, &link.title, ")"]),
        NodeValue::WikiLink(link) => out.extend(["[[", &link.url, "|", &inner, "]]"]),
        _ => *out += &inner,
    }
}

#[cfg(test)]
mod tests {
    use super::gist;

    #[test]
    fn formatting_is_no_difference() {
        for (rendered, formatted) in [
            ("- **a** _b_", "  *   __a__ *b*  "),
            ("- [x] done", "1. [X] done"),
            (r"see https://x.example/a\_b now", r"see <https://x.example/a\_b> now"),
            ("see https://x.example", "see [https://x.example](https://x.example)"),
            ("ask jon@x.example", "ask <jon@x.example>"),
            ("Jon: “don't -- wait...”", "Jon: \"don’t — wait…\""),
            (r#"[4 May](a.md "jsonl:c/1")"#, "[4 May](<a.md> “jsonl:c/1”)"),
            (r"a \# b &lt; c", r"a # b \< c"),
        ] {
            assert_eq!(gist(rendered), gist(formatted), "{formatted}");
        }
    }

    #[test]
    fn an_edit_is_one() {
        for (rendered, edited) in [
            ("- **a** b", "- ~~**a** b~~"),
            ("- [ ] task", "- [x] task"),
            ("due 2026-05-13", "due 2026-05-14"),
            (r#"[4 May](a.md "jsonl:c/1")"#, r#"[4 May](a.md "jsonl:c/2")"#),
        ] {
            assert_ne!(gist(rendered), gist(edited), "{edited}");
        }
    }
}
