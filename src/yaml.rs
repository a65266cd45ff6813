//! Reads YAML that people can edit. The parser takes time by the square of the nesting, and repeats whatever an alias
//! names, so both are measured first.

use std::collections::HashMap;

use saphyr_parser::{Event, Parser};
use serde::de::{DeserializeOwned, Error};

const DEEPEST: usize = 64;
/// What a value weighs beside its text.
const VALUE: usize = 8;
/// The weight that aliases may repeat in all.
const MOST_REPEATED: usize = 2 << 20;

const TOO_DEEP: &str = "lists and maps are nested too deeply";
const TOO_REPEATED: &str = "aliases repeat too much";

pub struct Runaway {
    pub line: usize,
    pub cause: &'static str,
}

pub fn from_str<T: DeserializeOwned>(source: &str) -> Result<T, serde_yaml::Error> {
    measure(source).map_err(|runaway| serde_yaml::Error::custom(runaway.cause))?;
    serde_yaml::from_str(source)
}

/// Any other mistake is left for the parser to explain.
pub fn measure(source: &str) -> Result<(), Runaway> {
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
                return Err(Runaway { line: error.marker().line(), cause: TOO_DEEP });
            }
            Err(_) => return count_brackets(source),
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
            return Err(Runaway { line: span.start.line(), cause: TOO_DEEP });
        }
        if repeated > MOST_REPEATED {
            return Err(Runaway { line: span.start.line(), cause: TOO_REPEATED });
        }
    }
    Ok(())
}

/// For text that breaks a rule of YAML, some of which the parser forgives.
fn count_brackets(source: &str) -> Result<(), Runaway> {
    let mut depth = 0_usize;
    for (line, text) in (1..).zip(source.lines()) {
        for byte in text.bytes() {
            match byte {
                b'[' | b'{' if depth == DEEPEST => return Err(Runaway { line, cause: TOO_DEEP }),
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
    }
    Ok(())
}

impl Runaway {
    /// Starts with `:LINE:`, to follow the file's name.
    pub fn explain(self) -> anyhow::Error {
        anyhow::anyhow!(":{}: {}; write the values out plainly", self.line, self.cause)
    }
}
