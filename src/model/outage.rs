use super::Time;

/// Something that a live source is not reading, or a stretch that it can never read.
#[derive(Clone, Debug, PartialEq)]
pub struct Outage {
    pub source: String,
    /// When it was last read, if it ever was.
    pub from: Option<Time>,
    /// Where a stretch that is lost ends. Without it, the outage goes on.
    pub until: Option<Time>,
    pub noticed: Time,
    /// With its mend.
    pub cause: String,
}

impl Outage {
    /// What is said of each chat that it keeps from being read.
    pub fn trouble(&self) -> String {
        Outage::blame(&self.source, &self.cause)
    }

    pub fn blame(source: &str, cause: &str) -> String {
        format!("source “{source}”: {cause}")
    }
}
