use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

use super::Id;

/// What one day made of the matters whose standing changed on it, each by its first entry.
pub type DayOpinions = BTreeMap<Id, Opinion>;

/// Whether a matter that rests on a reader's guesses is real and still open, in the light of all that has come since.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Opinion {
    /// The built-in reader's, in percent.
    Chance(u8),
    /// A language model's, with the message that it goes by. It outranks a chance.
    SecondLook(Finding, Option<Id>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Finding {
    Settled,
    Open,
    Unclear,
}

/// What becomes of a matter: it stays in the trackers, it is a question, or it is an alarm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Belief {
    Unlikely,
    Doubtful,
    Likely,
}

impl Opinion {
    /// The least chance, in percent, of what is raised as an alarm, and of what is asked about.
    pub const LIKELY: u8 = 70;
    const DOUBTFUL: u8 = 25;

    /// In percent.
    pub fn chance(&self) -> u8 {
        match self {
            Opinion::Chance(chance) => *chance,
            Opinion::SecondLook(Finding::Settled, _) => 0,
            Opinion::SecondLook(Finding::Unclear, _) => Self::DOUBTFUL.midpoint(Self::LIKELY),
            Opinion::SecondLook(Finding::Open, _) => 100,
        }
    }

    pub fn belief(&self) -> Belief {
        match self.chance() {
            Self::LIKELY.. => Belief::Likely,
            Self::DOUBTFUL.. => Belief::Doubtful,
            _ => Belief::Unlikely,
        }
    }

    pub fn is_second_look(&self) -> bool {
        matches!(self, Opinion::SecondLook(..))
    }

    pub fn is_settled(&self) -> bool {
        matches!(self, Opinion::SecondLook(Finding::Settled, _))
    }
}

/// As a journal has it: `83%`, `unclear`, or `settled slack:C01/1714230840.000200`.
impl fmt::Display for Opinion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Opinion::Chance(chance) => write!(f, "{chance}%"),
            Opinion::SecondLook(finding, None) => write!(f, "{finding}"),
            Opinion::SecondLook(finding, Some(source)) => write!(f, "{finding} {source}"),
        }
    }
}

impl From<Opinion> for String {
    fn from(opinion: Opinion) -> String {
        opinion.to_string()
    }
}

impl TryFrom<String> for Opinion {
    type Error = anyhow::Error;

    fn try_from(text: String) -> anyhow::Result<Opinion> {
        if let Some(chance) = text.strip_suffix('%').and_then(|number| number.parse().ok()) {
            return Ok(Opinion::Chance(chance));
        }
        let (finding, source) = text.split_once(' ').unwrap_or((&text, ""));
        Ok(Opinion::SecondLook(finding.parse()?, Id::parse(source)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_opinion_reads_back_as_it_was_written() {
        let source = Id::parse("whatsapp:Harbor team/50%");
        let all = [
            Opinion::Chance(7),
            Opinion::SecondLook(Finding::Unclear, None),
            Opinion::SecondLook(Finding::Settled, source),
        ];
        for opinion in all {
            assert_eq!(Opinion::try_from(opinion.to_string()).unwrap(), opinion);
        }
    }
}
