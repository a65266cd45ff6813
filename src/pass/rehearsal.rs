//! A pass that stops short of changing anything, to learn whether a real one would fail.

use std::{collections::BTreeSet, path::Path};

use anyhow::Result;

use super::{Outgoing, Pass, Reporter, RunContext, Scope};
use crate::{atomic, journal::Stage, vault::Store};

struct Silent;

impl Reporter for Silent {
    fn warn(&self, _text: &str) {}
    fn progress(&self, _what: &str, _done: u64, _total: u64) {}
}

/// Takes in the hand edits, renders, and makes a commit that no branch gets. It reads no source and no message,
/// and pushes nothing.
pub fn rehearse(context: RunContext) -> Result<()> {
    let (context, vault) = (RunContext { reporter: &Silent, ..context }, context.vault);
    let store = Store::open(vault, || {})?;
    let mut pass = Pass::load(context, &store)?;
    let mut outgoing = Outgoing::new(&store, &pass.files);
    pass.render(Scope::Run(Stage::Evening), &mut outgoing)?;
    outgoing.take_rest(&mut pass.files)?;

    let paths = pass.files.snapshot.disk.keys().chain(&outgoing.paths);
    let folders: BTreeSet<&Path> = paths.filter_map(|path| Path::new(path).parent()).collect();
    folders.into_iter().try_for_each(|folder| atomic::try_writing(&vault.root.join(folder)))?;
    store.rehearse(&outgoing.paths, pass.now)?;
    pass.studio.config.remote.as_ref().map_or(Ok(()), |remote| store.git.try_sync(remote, pass.now))
}
