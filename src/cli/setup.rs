use std::io::{self, IsTerminal};

use anyhow::{Context as _, Result, ensure};
use console::style;
use serde_json::json;

use super::{
    Context, Status,
    terminal::{key, tame},
};
use crate::{
    action::{
        OpenedVault,
        settings::{self, Edit},
        setup::{
            self, Proposal,
            models::{self, Found, TO_PROPOSE, TO_READ},
        },
    },
    config::{self, ReaderSettings},
    model::words::{count, shorten},
    pass::Reporter,
};

/// What `--model` takes for doing without one.
const NONE: &str = "none";
/// One key chooses among them.
const MOST_CHOICES: usize = 9;
/// For how many messages the running cost is given.
const LATER: u64 = 1000;

/// Find a language model, and propose settings from the chat; nothing is sent or written without a yes
#[derive(clap::Args, Default)]
#[command(after_help = "Run it again when there are new items, people or chats.\n\n\
    Examples:\n  daybook setup\n  daybook setup --model none --yes\n  daybook setup --model claude --yes")]
pub struct Args {
    /// anthropic, openai, ollama or llama, each with or without :MODEL; claude, codex or gemini; or none
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Accept every proposal except a client guessed from the talk, and agree to send to the model that --model or the settings name
    #[arg(long)]
    yes: bool,
    /// Show the proposals, and write nothing
    #[arg(long)]
    dry_run: bool,
}

/// After a first import, if someone is there to answer.
pub(super) fn offer(context: &Context) -> Result<Option<Status>> {
    if context.json || !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Ok(None);
    }
    context.terminal.tell(
        "\n`daybook setup` proposes items and sides from the chat, and can use a language model. Run it now? [y/n]",
    );
    (key("yn")? == Some('y')).then(|| Args::default().run(context)).transpose()
}

/// Live sources bring new chats and people with no import to tell of them.
pub(super) fn mention_newcomers(context: &Context, opened: &OpenedVault) {
    let names = setup::newcomers(opened);
    if !names.is_empty() && !context.json {
        let names = shorten(&names.join(", "), 100);
        context.terminal.tell(&format!("New, and not in {}: {names}. `daybook setup` proposes them.", config::FILE));
    }
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let opened = context.open()?;
        ensure!(
            context.vault.exists(),
            "there are no settings yet; run `daybook import EXPORT` or `daybook init` first"
        );
        let configured = &opened.studio.config.reader;
        let found = match self.model.as_deref() {
            Some(NONE) => Vec::new(),
            None if configured.is_model() => Vec::new(),
            name => models::find(name),
        };
        let mut new = self.choose(context, &found, configured.is_model())?;
        let mut reader = new.map(Found::settings).transpose()?;
        reader = reader.or((configured.is_model() && self.model.is_none()).then(|| configured.clone()));
        if let Some(chosen) = &reader
            && !self.may_send(context, &opened, chosen, new.is_some())?
        {
            (new, reader) = (None, None);
        }

        let proposals = setup::propose_by(&opened, reader.as_ref(), &context.terminal)?;
        proposals.notes.iter().for_each(|note| context.terminal.warn(note));
        // A model that does not answer is not put into the settings.
        let new = new.filter(|_| proposals.notes.is_empty() && !self.dry_run);
        if !context.json {
            context.terminal.print(&proposals.list.iter().map(describe).collect::<String>())?;
        }
        let accepted = self.accept(context, &proposals.list)?;
        let mut edits: Vec<Edit> = accepted.iter().flat_map(|proposal| proposal.edits.clone()).collect();
        edits.extend(new.map(|found| Edit::set(&["reader"], &found.reader)));
        let outcome = (!edits.is_empty()).then(|| settings::write(context.for_pass(), &edits, true)).transpose()?;

        let path = context.path(config::FILE);
        let keys: Vec<&String> = accepted.iter().map(|proposal| &proposal.key).collect();
        let has_questions = proposals.list.iter().any(|proposal| proposal.needs_answer);
        let mut text = match (accepted.len(), proposals.list.len()) {
            (_, 0) => "There is nothing to propose. To say who is a client, or to list items, edit daybook.yaml or open Settings in `daybook serve`.".to_owned(),
            (0, _) if has_questions => "No proposal was written.".to_owned(),
            (0, _) => "No proposal was written; --yes accepts them all.".to_owned(),
            (some, _) => format!("Wrote {} to {path}.", count(some, "proposal")),
        };
        if has_questions && (self.yes || accepted.is_empty()) {
            text += "\nWho is a client was guessed from the talk alone, so --yes does not accept it. \
                     Answer in `daybook setup`, or under Settings in `daybook serve`.";
        }
        text.extend(new.map(|found| format!("\nThe reader is now {}; `reader` in {path} changes that.", found.name)));
        if configured.is_model() && outcome.is_some() {
            text += "\nNew messages are read under these settings. `daybook rebuild --reread` has the model read the old ones again.";
        }
        let value = json!({"models": found, "reader": new.map(|found| &found.reader), "proposals": proposals.list, "accepted": keys});
        let is_partial = !proposals.notes.is_empty() || outcome.is_some_and(|outcome| outcome.totals.is_partial);
        context.print(&value, || tame(&text)).map(|done| if is_partial { Status::Partial } else { done })
    }

    /// One of these keys, unless there is nobody to ask.
    fn ask(&self, context: &Context, question: &str, keys: &str) -> Result<Option<char>> {
        if context.json {
            return Ok(None);
        }
        context.terminal.tell(question);
        Ok(key(keys)?)
    }

    /// `--yes` alone chooses none, since it does not say where the chat may go.
    fn choose<'f>(&self, context: &Context, found: &'f [Found], has_model: bool) -> Result<Option<&'f Found>> {
        match self.model.as_deref() {
            Some(NONE) => return Ok(None),
            Some(name) => {
                let missing = || {
                    format!(
                        "the model `{name}` was not found on this machine; `daybook setup --dry-run` lists those that are"
                    )
                };
                return found.first().with_context(missing).map(Some);
            }
            None if has_model => return Ok(None),
            None if found.is_empty() => {
                context.terminal.tell(
                    "No language model was found: no ANTHROPIC_API_KEY or OPENAI_API_KEY, no claude, codex or gemini program, \
                     and no Ollama or llama-server. The proposals are daybook's own guesses.",
                );
                return Ok(None);
            }
            None => {}
        }
        let choices = &found[..found.len().min(MOST_CHOICES)];
        let list: String =
            choices.iter().zip(1..).map(|(one, number)| format!("\n  {number}  {}: {}", one.name, one.about)).collect();
        context.terminal.tell(&format!("These language models were found:{list}"));
        if self.yes || context.json {
            context.terminal.tell("None is used unless --model names it.");
            return Ok(None);
        }
        let keys: String = ('1'..='9').take(choices.len()).chain(['n']).collect();
        let chosen = self.ask(context, "Which should read the chats? Press its number, or n for none.", &keys)?;
        Ok(chosen.and_then(|key| choices.get(key.to_digit(10)? as usize - 1)))
    }

    fn may_send(&self, context: &Context, opened: &OpenedVault, reader: &ReaderSettings, is_new: bool) -> Result<bool> {
        let config = &opened.studio.config;
        let (what, now) = match is_new && !config.reader.is_model() {
            true => {
                let all = opened.archived(|archive| archive.count_from(i64::MIN))?;
                ("To propose settings and read", models::cost(reader, config, all, &[TO_PROPOSE, TO_READ]))
            }
            false => {
                let latest = setup::latest_messages(opened)?.len() as u64;
                ("To propose settings from", models::cost(reader, config, latest, &[TO_PROPOSE]))
            }
        };
        let mut text = format!(
            "\nThis sends the messages of every chat that daybook reads, internal ones too, with their authors' names and \
             your settings for people and projects, to {}.\n  {what} {now}.",
            models::destination(reader)
        );
        if is_new {
            text += &format!(
                "\n  From then on, every pass sends what is new. For {}.",
                models::cost(reader, config, LATER, &[TO_READ])
            );
            text += "\n  For a smaller first bill, start a vault with `daybook import --since DATE`.";
        }
        context.terminal.tell(&text);
        Ok(self.yes || self.ask(context, "Send them? [y/n]", "yn")? == Some('y'))
    }

    fn accept<'p>(&self, context: &Context, proposals: &'p [Proposal]) -> Result<Vec<&'p Proposal>> {
        if self.dry_run || proposals.is_empty() {
            return Ok(Vec::new());
        }
        if self.yes {
            return Ok(proposals.iter().filter(|proposal| !proposal.needs_answer).collect());
        }
        let question = format!("\nWrite these to {}? [y]es, [n]o, or [c]hoose one by one", context.path(config::FILE));
        let mut accepted = Vec::new();
        match self.ask(context, &question, "ync")? {
            Some('y') => accepted.extend(proposals),
            Some('c') => {
                for proposal in proposals {
                    match self.ask(context, &format!("{} [y/n]", proposal.text), "yn")? {
                        Some(key) => accepted.extend((key == 'y').then_some(proposal)),
                        None => return Ok(Vec::new()),
                    }
                }
            }
            _ => {}
        }
        Ok(accepted)
    }
}

fn describe(proposal: &Proposal) -> String {
    let shown_by = proposal.quote.as_ref().zip(proposal.source.as_ref());
    let shown_by = shown_by.map(|(quote, id)| format!("    {}\n", style(tame(&format!("{quote} · {id}"))).dim()));
    format!("{}\n{}", tame(&proposal.text), shown_by.unwrap_or_default())
}
