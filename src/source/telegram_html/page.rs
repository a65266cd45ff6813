//! The elements of a page, found by their classes.

use std::{collections::BTreeMap, ops::Range};

use html5gum::{DefaultEmitter, Token, Tokenizer};

/// Those that Telegram lays a page out with. The others are left in their text.
const STRUCTURE: [&[u8]; 3] = [b"div", b"span", b"a"];

pub struct Page<'h> {
    html: &'h str,
    /// In the order of their start tags.
    tags: Vec<Tag>,
}

struct Tag {
    attributes: BTreeMap<String, String>,
    inner: Range<usize>,
    /// The index after its last descendant. `None` if the page ends inside it.
    end: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Element<'p> {
    page: &'p Page<'p>,
    index: usize,
}

impl<'h> Page<'h> {
    pub fn parse(html: &'h str) -> Page<'h> {
        let (mut tags, mut open) = (Vec::<Tag>::new(), Vec::new());
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        for token in Tokenizer::new_with_emitter(html, DefaultEmitter::<usize>::new_with_span()).flatten() {
            match token {
                Token::StartTag(tag) if STRUCTURE.contains(&&tag.name[..]) => {
                    let attributes = tag.attributes.iter().map(|(name, value)| (text(name), text(value))).collect();
                    open.push(tags.len());
                    tags.push(Tag { attributes, inner: tag.span.end..tag.span.end, end: None });
                }
                Token::EndTag(tag) if STRUCTURE.contains(&&tag.name[..]) => {
                    let (Some(index), end) = (open.pop(), tags.len()) else { continue };
                    (tags[index].inner.end, tags[index].end) = (tag.span.start, Some(end));
                }
                _ => {}
            }
        }
        Page { html, tags }
    }

    pub fn all(&self, class: &'static str) -> impl Iterator<Item = Element<'_>> {
        self.within(0..self.tags.len(), class)
    }

    /// The outermost elements of a class.
    fn within(&self, mut indices: Range<usize>, class: &'static str) -> impl Iterator<Item = Element<'_>> {
        std::iter::from_fn(move || {
            let found = indices.by_ref().map(|index| Element { page: self, index }).find(|it| it.is(class))?;
            indices.start = found.tag().end.unwrap_or(indices.start);
            Some(found)
        })
    }
}

impl<'p> Element<'p> {
    fn tag(self) -> &'p Tag {
        &self.page.tags[self.index]
    }

    pub fn attribute(self, name: &str) -> Option<&'p str> {
        self.tag().attributes.get(name).map(String::as_str)
    }

    /// Whether it has all these classes, which spaces part.
    pub fn is(self, classes: &str) -> bool {
        let own = self.attribute("class").unwrap_or_default();
        classes.split(' ').all(|class| own.split_whitespace().any(|it| it == class))
    }

    pub fn is_whole(self) -> bool {
        self.tag().end.is_some()
    }

    pub fn all(self, class: &'static str) -> impl Iterator<Item = Element<'p>> {
        self.page.within(self.index + 1..self.tag().end.unwrap_or(self.index), class)
    }

    pub fn find(self, class: &'static str) -> Option<Element<'p>> {
        self.all(class).next()
    }

    pub fn is_in(self, other: Element) -> bool {
        other.index < self.index && other.tag().end.is_some_and(|end| self.index < end)
    }

    pub fn html(self) -> &'p str {
        self.page.html.get(self.tag().inner.clone()).unwrap_or_default()
    }
}
