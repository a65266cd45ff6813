//! What `slackdump dump` writes: a file for each channel or thread, with replies inside their parents.

use anyhow::Result;
use serde_json::Value;

use super::{
    Slack,
    record::{Channel, Workspace},
};
use crate::source::{
    Chat, Export, Sink,
    files::folder_of,
    json::{Document, members, word},
};

pub struct Dump(pub Document);

impl Export for Dump {
    fn read(&self, sink: &mut dyn Sink) -> Result<()> {
        let Document { files, name } = &self.0;
        let beside = Slack { files: files.clone(), root: folder_of(name).to_owned(), folders: Default::default() };
        let mut workspace = beside.workspace(sink);
        self.0.read(sink, |head, records, sink| {
            let id = word(&head.fields["channel_id"]);
            let unnamed = || files.own_names(name).0.trim_end_matches(".json").to_owned();
            let name = word(&head.fields["name"]).or(id.clone()).unwrap_or_else(unnamed);
            let key = sink.chat(Chat { platform: "slack", id: id.clone(), name, private: false })?;
            let channel = Channel { id, key };
            while let Some(record) = records.next(sink)? {
                import(&mut workspace, &record, &channel, &records.place(), sink)?;
            }
            Ok(())
        })
    }

    /// A channel's files are in a folder with the name of its dump.
    fn owns(&self, name: &str) -> bool {
        let rest = self.0.name.strip_suffix(".json").and_then(|stem| name.strip_prefix(stem));
        rest.is_some_and(|rest| rest.starts_with('/'))
    }
}

fn import(
    workspace: &mut Workspace,
    parent: &Value,
    channel: &Channel,
    place: &str,
    sink: &mut dyn Sink,
) -> Result<()> {
    for record in [parent].into_iter().chain(members(&parent["slackdump_thread_replies"])) {
        match workspace.message(record, channel, sink) {
            Ok(message) => sink.message(message)?,
            Err(cause) => sink.damage(place.to_owned(), cause.to_string()),
        }
    }
    Ok(())
}
