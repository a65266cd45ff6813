//! Reads YAML that people can edit. The parser takes time by the square of the nesting, and repeats whatever an alias
//! names, so both are measured first.

mod edit;
mod outline;
mod print;

pub use edit::{Edit, at, edit, value_of};
pub use print::scalar;

use std::{collections::HashMap, fmt::Display};

use saphyr::{LoadableYamlNode, MarkedYaml};
use saphyr_parser::{Event, Parser};
use serde::de::{DeserializeOwned, Error};

use crate::model::{Diagnostic, words::nearest};

const DEEPEST: usize = 64;
/// What a value weighs beside its text.
const VALUE: usize = 8;
/// The weight that aliases may repeat in all.
const MOST_REPEATED: usize = 2 << 20;

const TOO_DEEP: &str = "lists and maps are nested too deeply";
const TOO_REPEATED: &str = "aliases repeat too much";
const PLAINLY: &str = "write the values out plainly";

/// A file of settings, in which each mistake gets a line, a cause and a mend.
pub struct File<'a> {
    pub path: &'a str,
    pub text: &'a str,
    /// The page of the manual that has examples.
    pub manual: &'a str,
}

impl File<'_> {
    /// Comes before any parsing of the text.
    pub fn measure(&self) -> Result<(), Diagnostic> {
        measure(self.path, self.text)
    }

    /// A mistake in the value at a place such as `chats/2/project`, on the line of as much of that as the file has.
    pub fn fault(&self, place: &str, error: impl Display) -> Diagnostic {
        let documents = MarkedYaml::load_from_str(self.text).unwrap_or_default();
        let (mut node, mut line) = (documents.first(), 1);
        for step in place.split('/') {
            let Some((start, value)) = node.and_then(|node| member(node, step)) else { break };
            (node, line) = (Some(value), start.span.start.line());
        }
        Diagnostic::of(self.path, line, error)
    }

    pub fn explain(&self, error: &serde_yaml::Error) -> Diagnostic {
        let cause = cause(error);
        let quoted: Vec<&str> = cause.split('`').skip(1).step_by(2).collect();
        let what =
            [("unknown field", "key"), ("unknown variant", "value")].into_iter().find(|(s, _)| cause.contains(s));
        let message = match (what, quoted.split_first()) {
            (Some((_, what)), Some((typed, known))) => match nearest(typed, known.iter().copied()) {
                Some(near) => format!("unknown {what} `{typed}`; did you mean `{near}`?"),
                None => format!("unknown {what} `{typed}`; use one of {}", known.join(", ")),
            },
            _ if cause.contains("cannot start any token") => {
                format!("{cause}; indent with spaces, and put a value that starts with @, * or % in quotes")
            }
            _ if cause.contains("expected a sequence") => format!("{cause}; write a list, such as [a, b]"),
            _ => format!("{cause}; correct that line ({} has examples)", self.manual),
        };
        Diagnostic::of(self.path, error.location().map_or(1, |at| at.line()), message)
    }
}

/// A map's key and its value, or a list's member twice.
fn member<'n, 't>(node: &'n MarkedYaml<'t>, step: &str) -> Option<(&'n MarkedYaml<'t>, &'n MarkedYaml<'t>)> {
    match node.data.as_mapping() {
        Some(map) => map.iter().find(|(key, _)| key.data.as_str() == Some(step)),
        None => node.data.as_sequence_get(step.parse().ok()?).map(|member| (member, member)),
    }
}

pub fn from_str<T: DeserializeOwned>(source: &str) -> Result<T, serde_yaml::Error> {
    measure("", source).map_err(|runaway| serde_yaml::Error::custom(runaway.cause))?;
    serde_yaml::from_str(source)
}

/// What is wrong, without where.
pub fn cause(error: &serde_yaml::Error) -> String {
    error.to_string().split(" at line ").next().unwrap_or_default().to_owned()
}

/// Any other mistake is left for the parser to explain.
fn measure(path: &str, source: &str) -> Result<(), Diagnostic> {
    let may_repeat = source.contains('&') && source.contains('*');
    if !may_repeat && source.matches(['[', '{']).nth(DEEPEST).is_none() {
        return Ok(());
    }
    // The anchor of each list or map that is open, and the weight of all before it.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut anchored: HashMap<usize, usize> = HashMap::new();
    let (mut weight, mut repeated) = (0, 0);
    for event in Parser::new_from_str(source) {
        let (event, span) = match event {
            Ok(found) => found,
            Err(error) if error.info().contains("recursion limit") => {
                return Err(Diagnostic::new(path, error.marker().line(), TOO_DEEP, PLAINLY));
            }
            Err(_) => return count_brackets(path, source),
        };
        match event {
            Event::SequenceStart(anchor, ..) | Event::MappingStart(anchor, ..) => {
                open.push((anchor, weight));
                weight += VALUE;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                anchored.extend(open.pop().map(|(anchor, before)| (anchor, weight - before)));
            }
            Event::Scalar(text, _, anchor, _) => {
                anchored.insert(anchor, VALUE + text.len());
                weight += VALUE + text.len();
            }
            Event::Alias(anchor) => {
                // One that is still open would repeat itself without end.
                let named = anchored.get(&anchor).copied().unwrap_or(MOST_REPEATED + 1);
                weight += named;
                repeated += named;
            }
            _ => {}
        }
        if open.len() > DEEPEST {
            return Err(Diagnostic::new(path, span.start.line(), TOO_DEEP, PLAINLY));
        }
        if repeated > MOST_REPEATED {
            return Err(Diagnostic::new(path, span.start.line(), TOO_REPEATED, PLAINLY));
        }
    }
    Ok(())
}

/// For text that breaks a rule of YAML, some of which the parser forgives.
fn count_brackets(path: &str, source: &str) -> Result<(), Diagnostic> {
    let mut depth = 0_usize;
    for (line, text) in (1..).zip(source.lines()) {
        for byte in text.bytes() {
            match byte {
                b'[' | b'{' if depth == DEEPEST => return Err(Diagnostic::new(path, line, TOO_DEEP, PLAINLY)),
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
    }
    Ok(())
}
