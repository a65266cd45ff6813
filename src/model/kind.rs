use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::{EnumCount, IntoStaticStr, VariantArray};

/// What a message means to a producer. docs/reader.md defines each.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    EnumCount,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Request,
    Commitment,
    Deadline,
    Delivery,
    Approval,
    Revision,
    Blocker,
    Unblocked,
    Decision,
    Scope,
}

impl Kind {
    pub const ALL: [Kind; Kind::COUNT] = *Kind::VARIANTS.first_chunk().unwrap();

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether it starts a thread.
    pub fn opens(self) -> bool {
        self.is_dated() || self == Kind::Blocker
    }

    /// Whether it can carry a due date.
    pub fn is_dated(self) -> bool {
        matches!(self, Kind::Request | Kind::Commitment | Kind::Deadline)
    }

    /// Whether it waits on someone other than its author.
    pub fn waits(self) -> bool {
        matches!(self, Kind::Request | Kind::Blocker)
    }

    pub fn join(kinds: &[Kind]) -> String {
        kinds.iter().map(|kind| kind.name()).collect::<Vec<_>>().join(", ")
    }

    /// Reads kinds that are separated by commas or spaces. One that is given twice counts once.
    pub fn list(text: &str) -> Result<Vec<Kind>, String> {
        let mut kinds = Vec::new();
        for word in text.split([',', ' ', '+']).filter(|word| !word.is_empty()) {
            let kind = word.parse()?;
            if !kinds.contains(&kind) {
                kinds.push(kind);
            }
        }
        Ok(kinds)
    }
}

impl FromStr for Kind {
    type Err = String;

    fn from_str(word: &str) -> Result<Kind, String> {
        let known = Kind::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(word));
        known.ok_or_else(|| format!("`{word}` is not a kind; the kinds are {}", Kind::join(&Kind::ALL)))
    }
}
