//! Short names for IDs, which are costly in tokens and easy to copy wrongly.

use std::collections::HashMap;

use crate::model::Id;

/// The labels of one question, such as `m1` and `t2`.
#[derive(Default)]
pub struct Labels(HashMap<Id, String>);

impl Labels {
    /// An ID keeps the first label that it was given.
    pub fn give(&mut self, letter: char, id: &Id) -> String {
        let label = format!("{letter}{}", self.0.len() + 1);
        self.0.entry(id.clone()).or_insert(label).clone()
    }

    pub fn of(&self, id: &Id) -> Option<&str> {
        self.0.get(id).map(String::as_str)
    }

    pub fn id(&self, label: &str) -> Option<&Id> {
        self.0.iter().find(|(_, known)| *known == label).map(|(id, _)| id)
    }
}
