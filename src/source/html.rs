//! HTML as the text that its reader saw: a line for each row, addresses beside links, and `>` before quotations.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

/// Deeper quotations are marked as this deep.
const DEEPEST: usize = 8;
/// Elements whose content is not shown.
const HIDDEN: [&str; 4] = ["script", "style", "title", "template"];
/// Elements that stand on lines of their own.
const BLOCKS: [&str; 15] =
    ["h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "li", "dt", "dd", "table", "tr", "hr", "pre"];

#[derive(Default)]
struct Page {
    text: String,
    line: String,
    /// What goes before the next word on this line.
    gap: &'static str,
    /// Whether the next word starts a line.
    ends_paragraph: bool,
    quotations: usize,
    is_hidden: bool,
    is_preformatted: bool,
    /// The open link's address, and its words so far.
    link: Option<(String, String)>,
}

/// Struck words stand between `~~`. A signature that the mail program marked gets a `-- ` line above it.
pub fn to_text(html: &str) -> String {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut page = Page::default();
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        match token {
            Token::StartTag(tag) => page.open(&tag),
            Token::EndTag(tag) => page.close(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) if !page.is_hidden => page.write(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
    page.end_block();
    page.text.trim_end().to_owned()
}

impl Page {
    fn open(&mut self, tag: &StartTag<()>) {
        let attribute = |name: &str| tag.attributes.get(name.as_bytes()).map(|value| String::from_utf8_lossy(value));
        let name = String::from_utf8_lossy(&tag.name);
        self.cross(&name, true);
        match &*name {
            "br" => {
                if self.ends_paragraph {
                    self.end_block();
                }
                self.end_line();
            }
            "blockquote" => self.quotations += 1,
            "li" => self.line.push_str("- "),
            "td" | "th" => (self.gap, self.ends_paragraph) = (" | ", false),
            "s" | "strike" | "del" => self.write("~~"),
            "pre" => self.is_preformatted = true,
            "a" => {
                let address = attribute("href").filter(|address| crate::text::is_web(address));
                self.link = address.map(|address| (address.into_owned(), String::new()));
            }
            name => self.is_hidden |= HIDDEN.contains(&name),
        }
        let is_gmails = attribute("class").is_some_and(|class| class.split(' ').any(|one| one == "gmail_signature"));
        if is_gmails || attribute("id").is_some_and(|id| id == "Signature") {
            self.end_block();
            self.line.push_str("-- ");
            self.end_line();
        }
    }

    fn close(&mut self, name: &str) {
        self.cross(name, false);
        match name {
            "blockquote" => self.quotations = self.quotations.saturating_sub(1),
            "s" | "strike" | "del" => self.line.push_str("~~"),
            "pre" => self.is_preformatted = false,
            "a" => {
                // A link without words is a picture, and mostly a logo.
                let hides = |(address, words): &(String, String)| !address.contains(words.trim()) || is_word(words);
                if let Some((address, _)) = self.link.take().filter(hides) {
                    self.write(&format!(" ({address})"));
                }
            }
            name => self.is_hidden &= !HIDDEN.contains(&name),
        }
    }

    /// Word and Teams wrap each cell's words in a paragraph, so a paragraph ends a line only once another follows it.
    fn cross(&mut self, name: &str, opens: bool) {
        if name == "p" || name == "div" {
            self.ends_paragraph |= !opens || self.gap != " | ";
        } else if BLOCKS.contains(&name) || name == "blockquote" {
            self.end_block();
        }
    }

    fn write(&mut self, text: &str) {
        if let Some((_, words)) = &mut self.link {
            words.push_str(text);
        }
        if self.ends_paragraph && !text.trim_ascii().is_empty() {
            self.end_block();
        }
        for letter in text.chars() {
            if letter == '\n' && self.is_preformatted {
                self.end_line();
            } else if !letter.is_whitespace() {
                let is_first = self.line.is_empty() || self.line.ends_with(' ');
                self.line.push_str(if is_first { "" } else { self.gap });
                self.line.push(letter);
                self.gap = "";
            } else if letter == '\u{a0}' && self.line.is_empty() && self.gap != " | " {
                // It is how Outlook writes an empty line.
                self.line.push(' ');
            } else if self.gap.is_empty() {
                self.gap = " ";
            }
        }
    }

    fn end_line(&mut self) {
        self.text.extend([&*"> ".repeat(self.quotations.min(DEEPEST)), self.line.trim_start(), "\n"]);
        self.line.clear();
    }

    /// A list's mark waits for the paragraph inside its item.
    fn end_block(&mut self) {
        self.ends_paragraph = false;
        if !self.line.is_empty() && self.line != "- " {
            self.end_line();
        }
    }
}

/// Whether a link's words are no address, though its address may hold them.
fn is_word(words: &str) -> bool {
    !words.trim().is_empty() && !words.contains('.')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_reads_as_the_page_did() {
        for (html, text) in [
            ("<style>p{a:b}</style><p>a &amp;\n b</p><p>c<br>d</p>", "a & b\nc\nd"),
            ("<table><tr><td>040</td><td> 15 May</td><tr><td>050<td>19 May</table>", "040 | 15 May\n050 | 19 May"),
            (
                "<tr><td><p>040</p></td> <td><p>15 May</p><p>or 16</p></td></tr><p>&nbsp;</p>ok",
                "040 | 15 May\nor 16\n\nok",
            ),
            ("<a href='https://a.example/cut'>cut</a>.", "cut (https://a.example/cut)."),
            ("<a href='https://a.example/'>a.example</a><a href='https://b.example'><img></a>", "a.example"),
            ("<ul><li><p>one</p><li>two</ul>Due <s>Thursday</s> Friday", "- one\n- two\nDue ~~Thursday~~ Friday"),
            ("yes<blockquote>ok?<blockquote>old</blockquote></blockquote>", "yes\n> ok?\n> > old"),
        ] {
            assert_eq!(to_text(html), text);
        }
    }
}
