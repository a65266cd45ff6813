use std::{fs, path::PathBuf};

use anyhow::{Context as _, Result};
use clap::{Arg, Command, CommandFactory};
use serde_json::json;

use super::{Cli, Context, Status};

/// Print the man page, or write one for each command
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  daybook man | man -l -\n  daybook man --into ~/.local/share/man/man1")]
pub struct Args {
    /// Write all the pages into this folder
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,
    /// Print every command's reference as Markdown
    #[arg(long, conflicts_with = "into")]
    markdown: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let mut command = Cli::command().disable_help_subcommand(true);
        if let Some(folder) = self.into {
            fs::create_dir_all(&folder)
                .and_then(|()| clap_mangen::generate_to(command, &folder))
                .with_context(|| format!("cannot write to {}; name another folder", folder.display()))?;
            return context.print(&json!({"path": folder}), || format!("Wrote the pages to {}", folder.display()));
        }
        command.build();
        let text = if self.markdown {
            reference(&command)
        } else {
            let mut page = Vec::new();
            clap_mangen::Man::new(command).render(&mut page)?;
            String::from_utf8(page)?
        };
        context.print(&json!({"text": text}), || text.clone())
    }
}

/// Every command below this one, each before its own.
fn below(command: &Command) -> Vec<&Command> {
    let shown = command.get_subcommands().filter(|one| !one.is_hide_set() && one.get_name() != "help");
    shown.flat_map(|one| [vec![one], below(one)].concat()).collect()
}

fn reference(root: &Command) -> String {
    let start = format!(
        "# Commands\n\nThis page is the output of `daybook man --markdown`. These options go with any command:\n\n{}",
        table(root.get_arguments().filter(|arg| arg.is_global_set()))
    );
    below(root).into_iter().fold(start, |page, command| page + &section(command))
}

fn section(command: &Command) -> String {
    let about = command.get_long_about().or(command.get_about()).map(ToString::to_string).unwrap_or_default();
    let own =
        command.get_arguments().filter(|arg| !arg.is_global_set() && !arg.is_hide_set() && arg.get_id() != "help");
    let name = command.get_bin_name().unwrap_or(command.get_name());
    let examples = examples(command).join("\n");
    let table = Some(table(own)).filter(|table| !table.is_empty()).map_or(String::new(), |table| table + "\n");
    format!("\n## `{name}`\n\n{}.\n\n{table}```sh\n{examples}\n```\n", about.trim_end_matches('.'))
}

fn table<'a>(args: impl Iterator<Item = &'a Arg>) -> String {
    let rows: String = args.map(|arg| format!("| `{arg}` | {} |\n", meaning(arg).replace('|', "\\|"))).collect();
    if rows.is_empty() { rows } else { format!("| Argument | Meaning |\n| --- | --- |\n{rows}") }
}

fn meaning(arg: &Arg) -> String {
    let takes_values = arg.get_action().takes_values();
    let values: Vec<String> = arg.get_possible_values().iter().map(|value| format!("`{}`", value.get_name())).collect();
    let parts = [
        arg.get_help().map(ToString::to_string),
        (takes_values && !values.is_empty()).then(|| format!("One of {}", values.join(", "))),
        arg.get_default_values()
            .first()
            .filter(|_| takes_values)
            .map(|value| format!("Default: `{}`", value.display())),
        arg.get_env().map(|name| format!("Or set `{}`", name.display())),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(". ")
}

fn examples(command: &Command) -> Vec<String> {
    let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    help.lines().filter_map(|line| line.strip_prefix("  ")).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[test]
    fn every_command_has_examples_that_parse() {
        let mut root = Cli::command();
        root.build();
        let mut faults = Vec::new();
        for command in below(&root) {
            let name = command.get_bin_name().unwrap();
            let own: Vec<String> = examples(command).into_iter().filter(|line| line.contains("daybook ")).collect();
            faults.extend(own.is_empty().then(|| format!("`{name}` has no example")));
            for example in own {
                // It may stand inside another command.
                let (_, own) = example.rsplit_once("daybook ").unwrap();
                let words =
                    shlex::split(&format!("daybook {}", own.strip_suffix(")\"").unwrap_or(own))).unwrap().into_iter();
                let parsed = Cli::try_parse_from(words.take_while(|word| !["|", ">", "<"].contains(&word.as_str())));
                faults.extend(parsed.err().map(|error| format!("{example}: {}", error.kind())));
            }
        }
        assert!(faults.is_empty(), "{faults:#?}");
    }
}
