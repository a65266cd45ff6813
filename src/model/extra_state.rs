use anyhow::{Context, Result};
use serde::Serialize;
use strum::{EnumIter, EnumString, IntoEnumIterator, IntoStaticStr};

/// Where an extra stands, from the ask to the payment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, IntoStaticStr, EnumString, EnumIter)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum ExtraState {
    Asked,
    Quoted,
    Approved,
    /// A round of notes beyond those that are included. It needs no quote.
    Billable,
    Invoiced,
    Paid,
    Declined,
    /// Done at the studio's own cost.
    Absorbed,
}

impl ExtraState {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn named(name: &str) -> Option<ExtraState> {
        name.parse().ok()
    }

    pub fn typed(name: &str) -> Result<ExtraState> {
        let names = || ExtraState::iter().map(ExtraState::name).collect::<Vec<_>>().join(", ");
        ExtraState::named(name.trim())
            .with_context(|| format!("`{name}` is not an extra's state; they are {}", names()))
    }

    pub fn is_undecided(self) -> bool {
        self <= ExtraState::Quoted
    }

    pub fn can_be_invoiced(self) -> bool {
        matches!(self, ExtraState::Approved | ExtraState::Billable)
    }
}
