//! A pass between passes, so that a service that forgets is read in time.

use anyhow::Result;

use crate::{
    model::Outage,
    pass::{self, Outcome, RunContext, Scope},
};

/// Reads the live sources, and renders and commits only if there is something new: a message, a hand edit, or a source
/// going down or coming back. The value says what is not being read; only what is new in it is also warned of.
pub fn poll(context: RunContext) -> Result<Outcome<Vec<String>>> {
    context.vault.config()?;
    pass::run(context, Scope::Poll, "Update", |pass| {
        let outages = pass.studio().directory().outages.iter();
        Ok(outages.filter(|outage| outage.until.is_none()).map(Outage::trouble).collect())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{pass::Reporter, vault::Vault};

    struct Silent;

    impl Reporter for Silent {
        fn warn(&self, _: &str) {}
        fn progress(&self, _: &str, _: u64, _: u64) {}
    }

    #[test]
    fn only_news_is_written() {
        let folder = tempfile::tempdir().unwrap();
        let vault = Vault::at(folder.path().to_owned());
        let save = |path: &str, text: &str| std::fs::write(vault.path(path), text).unwrap();
        let poll_on = |day: u32| {
            let now = format!("2026-05-{day}T10:00:00Z").parse().unwrap();
            let Outcome { value, totals } = poll(RunContext { vault: &vault, now, reporter: &Silent }).unwrap();
            (totals.files_written > 0, totals.is_partial, value.len())
        };
        save("daybook.yaml", "sources: [{name: drop, type: folder, path: inbox}]");
        assert_eq!(poll_on(11), (false, false, 0));
        save("inbox/a", r#"{"id": "1", "chat": "team", "author": "mara", "at": "2026-05-11T09:00:00Z", "text": "hi"}"#);
        assert_eq!([poll_on(11), poll_on(12)], [(true, false, 0), (false, false, 0)]);
        save("inbox/b", "no export");
        assert_eq!([poll_on(12), poll_on(13)], [(true, true, 1), (false, true, 1)]);
    }
}
