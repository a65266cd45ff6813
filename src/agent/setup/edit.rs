//! A tool's settings as a tree that keeps their order, spacing and comments.

use anyhow::{Context, Result, anyhow, ensure};
use jsonc_parser::{
    ParseOptions,
    cst::{CstInputValue, CstNode, CstObject, CstRootNode},
};
use serde::Serialize;
use serde_json::Value;

use super::{Commands, Tool};

const STATUS_LINE: &str = "statusLine";
const SERVERS: &str = "mcpServers";
const START: &str = "SessionStart";

pub struct Settings {
    root: CstRootNode,
    top: CstObject,
    tool: Tool,
    pub changes: Vec<Change>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct Change {
    pub key: String,
    /// The command that goes, and the one that comes.
    pub old: Option<String>,
    pub new: Option<String>,
}

impl Change {
    pub fn server(servers: &str, program: &str, arguments: &[String]) -> Change {
        Change { key: format!("{servers}.daybook"), old: None, new: Some(format!("{program} {}", arguments.join(" "))) }
    }

    pub fn undone(self) -> Change {
        Change { old: self.new, new: self.old, ..self }
    }
}

impl Settings {
    pub fn parse(text: &str, tool: Tool) -> Result<Settings> {
        let options = ParseOptions {
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            ..ParseOptions::default()
        };
        let root = CstRootNode::parse(text, &options)
            .map_err(|cause| anyhow!("it is not valid JSON ({cause}); mend it first"))?;
        let top = root.object_value_or_create().context("it is not a JSON object; mend it first")?;
        Ok(Settings { root, top, tool, changes: Vec::new(), notes: Vec::new() })
    }

    pub fn print(&self) -> String {
        self.root.to_string()
    }

    /// What it says, and its comments. An empty list of hooks says nothing.
    pub fn gist(&self) -> (Option<Value>, Vec<String>) {
        fn comments(node: &CstNode) -> Vec<String> {
            node.is_comment()
                .then(|| node.to_string())
                .into_iter()
                .chain(node.children().iter().flat_map(comments))
                .collect()
        }
        self.prune();
        (self.root.to_serde_value(), self.root.children().iter().flat_map(comments).collect())
    }

    /// The key that holds the events, and the events. Antigravity has none for a conversation's start or end, so each
    /// turn's end stands in, under a name for the set of hooks.
    fn place(&self) -> (&'static str, &'static [&'static str]) {
        if self.tool == Tool::Antigravity { ("daybook", &["Stop"]) } else { ("hooks", &[START, "SessionEnd"]) }
    }

    pub fn install(&mut self, commands: &Commands) -> Result<()> {
        self.place().1.iter().try_for_each(|event| self.install_hook(commands, event))?;
        if self.tool == Tool::ClaudeCode {
            self.install_status_line(commands);
        }
        let value = self.root.to_serde_value().unwrap_or_default();
        if value["disableAllHooks"] == true || value["hooksConfig"]["enabled"] == false {
            self.notes
                .push("Hooks are switched off in this file, so this one will not run until they are on.".to_owned());
        }
        Ok(())
    }

    fn install_hook(&mut self, commands: &Commands, event: &str) -> Result<()> {
        let (set, _) = self.place();
        let is_set = |property: &jsonc_parser::cst::CstObjectProp| property.decoded_name().as_deref() == Some(set);
        ensure!(
            self.top.properties().into_iter().filter(is_set).count() < 2,
            "it has `{set}` twice; join the two first"
        );
        let key = format!("{set}.{event}");
        if let Some(own) = self.own_hooks(commands, event).first() {
            self.update(key, own, &commands.hook);
            return Ok(());
        }
        let list = self.top.object_value_or_create(set).and_then(|events| events.array_value_or_create(event));
        let list = list.with_context(|| format!("its `{key}` is not a list; mend it first"))?;
        // Claude Code's and Codex's are in seconds, and Codex allows no more at the end of a conversation.
        let seconds: usize = if event == START { 30 } else { 3 };
        let timeout = if self.tool == Tool::GeminiCli { seconds * 1000 } else { seconds };
        let hook = runs(&commands.hook, Some(("timeout".to_owned(), timeout.into())));
        list.append(match self.tool {
            Tool::Antigravity => hook,
            _ => CstInputValue::Object(vec![("hooks".to_owned(), CstInputValue::Array(vec![hook]))]),
        });
        self.changes.push(Change { key, old: None, new: Some(commands.hook.clone()) });
        Ok(())
    }

    /// There is room for one status line, and the user's own comes first.
    fn install_status_line(&mut self, commands: &Commands) {
        let line = &commands.status_line;
        if self.top.get(STATUS_LINE).is_none() {
            self.top.append(STATUS_LINE, runs(line, None));
            self.changes.push(Change { key: STATUS_LINE.to_owned(), old: None, new: Some(line.clone()) });
        } else if let Some(own) = self.own_status_line(commands) {
            self.update(STATUS_LINE.to_owned(), &own, line);
        } else {
            self.notes.push(format!("Your status line stays as it is. To show daybook's in it, have it run: {line}"));
        }
    }

    fn update(&mut self, key: String, object: &CstObject, command: &str) {
        let old = command_of(object);
        if old.as_deref() != Some(command) {
            object.get("command").into_iter().for_each(|property| property.set_value(command.into()));
            self.changes.push(Change { key, old, new: Some(command.to_owned()) });
        }
    }

    pub fn remove(&mut self, commands: &Commands) -> Result<()> {
        let (set, events) = self.place();
        let own =
            events.iter().flat_map(|event| self.own_hooks(commands, event).into_iter().map(move |it| (event, it)));
        for (event, hook) in own.collect::<Vec<_>>() {
            self.changes.push(Change { key: format!("{set}.{event}"), old: command_of(&hook), new: None });
            let is_its_group = |group: &CstObject| {
                let hooks = group.array_value("hooks").map(|hooks| hooks.elements()).unwrap_or_default();
                matches!(&hooks[..], [only] if only.as_object().as_ref().and_then(command_of) == command_of(&hook))
            };
            self.groups(event).into_iter().find(is_its_group).unwrap_or(hook.clone()).remove();
            self.prune();
        }
        if let Some(own) = self.own_status_line(commands) {
            self.changes.push(Change { key: STATUS_LINE.to_owned(), old: command_of(&own), new: None });
            self.top.get(STATUS_LINE).into_iter().for_each(|property| property.remove());
        }
        Ok(())
    }

    /// A server of that name stays, whoever added it.
    pub fn add_server(&mut self, program: &str, arguments: &[String]) -> Result<()> {
        let servers =
            self.top.object_value_or_create(SERVERS).context("its `mcpServers` is no object; mend it first")?;
        if servers.get("daybook").is_none() {
            let fields = vec![("command".to_owned(), program.into()), ("args".to_owned(), arguments.to_vec().into())];
            servers.append("daybook", CstInputValue::Object(fields));
            self.changes.push(Change::server(SERVERS, program, arguments));
        }
        Ok(())
    }

    pub fn remove_server(&mut self, program: &str, arguments: &[String]) {
        let own = self.top.object_value(SERVERS).and_then(|servers| servers.get("daybook"));
        let wanted = Some(serde_json::json!({"command": program, "args": arguments}));
        if let Some(own) = own.filter(|own| own.value().and_then(|value| value.to_serde_value()) == wanted) {
            own.remove();
            self.prune();
            self.changes.push(Change::server(SERVERS, program, arguments).undone());
        }
    }

    /// Removes the events' lists, the object around them and that of the servers, if they hold nothing, not even a comment.
    fn prune(&self) {
        let (set, events) = self.place();
        let within = events.iter().filter_map(|event| self.top.object_value(set)?.get(event));
        for property in within.chain(self.top.get(set)).chain(self.top.get(SERVERS)) {
            if property.value().is_some_and(|value| value.to_string().chars().all(|c| "[]{} \t\r\n".contains(c))) {
                property.remove();
            }
        }
    }

    fn groups(&self, event: &str) -> Vec<CstObject> {
        let (set, _) = self.place();
        let list = self.top.object_value(set).and_then(|events| events.array_value(event));
        list.iter().flat_map(|list| list.elements()).filter_map(|group| group.as_object()).collect()
    }

    fn own_hooks(&self, commands: &Commands, event: &str) -> Vec<CstObject> {
        let hooks_of = |group: CstObject| match group.array_value("hooks") {
            Some(hooks) => hooks.elements().iter().filter_map(CstNode::as_object).collect(),
            None => vec![group],
        };
        let all = self.groups(event).into_iter().flat_map(hooks_of);
        all.filter(|hook| command_of(hook).is_some_and(|command| commands.owns(&command))).collect()
    }

    fn own_status_line(&self, commands: &Commands) -> Option<CstObject> {
        self.top
            .object_value(STATUS_LINE)
            .filter(|line| command_of(line).is_some_and(|command| commands.owns(&command)))
    }
}

fn runs(command: &str, more: Option<(String, CstInputValue)>) -> CstInputValue {
    let fields = [("type", "command"), ("command", command)].map(|(name, value)| (name.to_owned(), value.into()));
    CstInputValue::Object(fields.into_iter().chain(more).collect())
}

fn command_of(object: &CstObject) -> Option<String> {
    object.get("command")?.value()?.as_string_lit()?.decoded_value().ok()
}
