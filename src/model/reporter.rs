/// How long work talks to whoever started it.
pub trait Reporter {
    fn warn(&self, text: &str);
    /// What only a log has a place for.
    fn note(&self, _text: &str) {}
    /// `total` is 0 where it is not known.
    fn progress(&self, what: &str, done: u64, total: u64);
}
