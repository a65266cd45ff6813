//! Where each value of a YAML text stands.

use std::ops::Range;

use saphyr_parser::{Event, Parser, ScalarStyle};

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Scalar,
    List,
    Map,
}

pub struct Node {
    pub shape: Shape,
    /// Whether it is written in brackets.
    pub is_flow: bool,
    /// In bytes, without the comments and line breaks around it. A missing value's is empty, and follows its colon.
    pub span: Range<usize>,
    /// A map's keys and values alternate.
    pub children: Vec<Node>,
}

impl Node {
    /// The root of the first document.
    pub fn of(text: &str) -> Option<Node> {
        let offsets: Vec<usize> = text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
        let byte = |chars: usize| offsets.get(chars).copied().unwrap_or(text.len());
        let mut open: Vec<Node> = Vec::new();
        for event in Parser::new_from_str(text) {
            let (event, span) = event.ok()?;
            let (start, end) = (byte(span.start.index()), byte(span.end.index()));
            let scalar = |span| Node { shape: Shape::Scalar, is_flow: false, span, children: Vec::new() };
            let whole = match event {
                Event::SequenceStart(..) | Event::MappingStart(..) => {
                    let shape = if matches!(event, Event::SequenceStart(..)) { Shape::List } else { Shape::Map };
                    let is_flow = text[start..].starts_with(if shape == Shape::List { '[' } else { '{' });
                    open.push(Node { shape, is_flow, ..scalar(start..start) });
                    continue;
                }
                Event::SequenceEnd | Event::MappingEnd => {
                    let mut node = open.pop()?;
                    node.span.end = if node.is_flow { start + 1 } else { node.children.last()?.span.end };
                    node
                }
                Event::Scalar(value, ScalarStyle::Plain, ..)
                    if !value.starts_with(text[start..].chars().next().unwrap_or(' ')) =>
                {
                    let before = open.last()?.children.last().map_or(start, |key| key.span.end);
                    let after_colon = before + text[before..].find([':', '\n']).map_or(0, |at| at + 1);
                    scalar(after_colon..after_colon)
                }
                Event::Scalar(_, ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted, ..) => {
                    scalar(start..start + quoted_length(&text[start..])?)
                }
                Event::Scalar(..) | Event::Alias(_) => scalar(start..start + text[start..end].trim_end().len()),
                _ => continue,
            };
            match open.last_mut() {
                Some(parent) => parent.children.push(whole),
                None => return Some(whole),
            }
        }
        None
    }
}

/// The parser's own span runs on over a comment that follows the closing quote.
fn quoted_length(text: &str) -> Option<usize> {
    Some(regex::regex!(r#"^(?s:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')"#).find(text)?.len())
}
