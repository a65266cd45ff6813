use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use chrono::NaiveDateTime;
use serde_json::json;

use super::{Context, Status, terminal::tame};
use crate::{
    action::import::{Imported, import},
    clock::Zone,
    config::{self, Config, DateOrder, Named},
    import::{Choices, Intake},
    journal,
    model::{Date, Side, is_writable, words::count},
    pass::{Reporter, Totals},
    vault::{MEMORY, layout::SUGGESTIONS},
};

/// How many damaged records, or names in a list, fit a screen.
const SHOWN: usize = 8;

/// Read chat exports into the vault, making it if need be
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  daybook import \"Northlight Slack export.zip\"\n  daybook import \"WhatsApp Chat with Harbor.txt\" --dates day-first\n  daybook import exports/"
)]
pub struct Args {
    /// An export from Slack, Teams, Google Chat, Telegram, WhatsApp or Discord, mail (mbox, .eml, .msg), a call's
    /// transcript (.vtt) or JSON Lines: a file, folder or zip
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also read private channels and direct messages that daybook.yaml does not list
    #[arg(long)]
    private: bool,
    /// How to read 3/4/26 in a WhatsApp export whose other dates do not show it
    #[arg(long, value_name = "ORDER")]
    dates: Option<DateOrder>,
    /// The time zone of the phone or computer that made a WhatsApp or old Telegram export [default: the studio's]
    #[arg(long, value_name = "NAME", value_parser = Zone::named)]
    zone: Option<Zone>,
    /// Leave out the messages from before this day
    #[arg(long, value_name = "DATE", value_parser = day)]
    since: Option<Date>,
    /// When a call began, if its transcript's name does not say, as in "2026-05-13 14:00"
    #[arg(long, value_name = "TIME", value_parser = wall_time)]
    start: Option<NaiveDateTime>,
}

fn day(typed: &str) -> Result<Date> {
    let day = typed.trim().parse().ok().filter(|&day| is_writable(day));
    day.context("write the day year first, as in 2026-05-01")
}

fn wall_time(typed: &str) -> Result<NaiveDateTime> {
    let typed = typed.trim().replacen('T', " ", 1);
    let time = ["%F %R", "%F %T"].iter().find_map(|form| NaiveDateTime::parse_from_str(&typed, form).ok());
    let time = time.filter(|time| is_writable(time.date()));
    time.context("write the day and the time, as in \"2026-05-13 14:00\"; --zone names another zone than the studio's")
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let is_demo = !context.is_vault_named && context.vault.config().is_ok_and(|config| config.demo_at.is_some());
        ensure!(
            !is_demo,
            "{} is the demo; delete it, or name a folder of your own with --vault",
            context.vault.root.display()
        );
        let outcome = import(
            context.for_pass(),
            &self.paths,
            Choices {
                with_private: self.private,
                dates: self.dates,
                zone: self.zone.clone(),
                since: self.since,
                start: self.start,
            },
        )?;
        let (imported, intake) = (&outcome.value, &outcome.value.intake);
        warn(context, intake);
        if let Some(zone) = intake.survey.wall_zone.as_ref().filter(|_| self.zone.is_none()) {
            context.terminal.warn(&format!(
                "some times have no zone and were read as {}; if that is wrong, delete the new vault, \
                 run `daybook init`, set `timezone` and import again",
                zone.name()
            ));
        }
        warn_of_zone(context, intake)?;
        if context.json && imported.made_vault {
            let [clients, _] = intake.survey.audience_guesses();
            clients.iter().for_each(|guess| context.terminal.tell(&format!("Guessed to be a client's: {guess}")));
        }
        let totals = Totals { is_partial: outcome.totals.is_partial || intake.is_partial(), ..outcome.totals };
        let value = json!({"records": intake.records, "new": intake.new, "skipped": intake.damage.len(), "entries": totals.new_entries});
        let text = if context.json { String::new() } else { summary(context, imported, totals)? };
        let status = context.finish(totals, &value, || tame(&text))?;
        let set_up = if imported.made_vault { super::setup::offer(context)? } else { None };
        Ok(set_up.filter(|_| !totals.is_partial).unwrap_or(status))
    }
}

fn warn(context: &Context, intake: &Intake) {
    let reporter = &context.terminal;
    for (place, cause) in intake.damage.iter().take(100) {
        reporter.warn(&format!("{place}: skipped, because {cause}"));
    }
    if intake.damage.len() > 100 {
        reporter.warn(&format!("and {} more; mend those above and import again", intake.damage.len() - 100));
    }
    intake.raw_warning().iter().for_each(|warning| reporter.warn(warning));
    if !intake.private.is_empty() {
        reporter.warn(&format!(
            "private, so not read: {}; list them under `chats` in daybook.yaml, or add --private",
            intake.private.join(", ")
        ));
    }
    if let Some(latest) = intake.latest.filter(|&latest| latest > context.now) {
        reporter.warn(&format!(
            "messages run to {}, which is in the future; until then they count only in their own journals, and no chat counts as read that far",
            latest.date_naive()
        ));
    }
}

fn warn_of_zone(context: &Context, intake: &Intake) -> Result<()> {
    if !context.vault.config()?.has_zone() {
        let likely = intake.survey.likely_zone();
        let example = if likely.name() == "UTC" { "Europe/Amsterdam" } else { likely.name() };
        context.terminal.warn(&format!(
            "{} names no time zone, so days end at midnight UTC and an evening's “tomorrow” can be a day off; \
             add your own, as in `timezone: {example}`, and run `daybook rebuild --reread`",
            config::FILE
        ));
    }
    Ok(())
}

fn summary(context: &Context, imported: &Imported, totals: Totals) -> Result<String> {
    let intake = &imported.intake;
    let mut text = format!("Read {}: {} new", count(intake.records, "message"), intake.new);
    text.extend((intake.older > 0).then(|| format!(", {} older and left out", intake.older)));
    text.extend((intake.completed > 0).then(|| format!(", {} filled in", intake.completed)));
    text.extend((intake.changed > 0).then(|| format!(", {} edited or deleted", intake.changed)));
    let damaged = intake.damage.len() - intake.unread_files;
    text.extend((damaged > 0).then(|| format!(", {} skipped", count(damaged, "damaged record"))));
    text.extend((intake.unread_files > 0).then(|| format!(", {} not read", count(intake.unread_files, "file"))));
    text += &format!(", {}.\n", count(totals.new_entries, "new entry"));
    if totals.files_written == 0 {
        return Ok(text + "Nothing changed.");
    }
    if imported.made_vault {
        text += &guesses(&context.vault.config()?);
        text += &audiences(intake.survey.audience_guesses());
        text += &format!(
            "To correct these, open Settings in `daybook serve`, or edit {} and run `daybook rebuild --reread`.\n",
            context.path(config::FILE)
        );
    }
    if imported.has_suggestions {
        text += &format!(
            "{} has more for daybook.yaml; `daybook setup` adds what you accept.\n",
            context.path(SUGGESTIONS)
        );
    }
    let last = totals.latest.map(|day| context.path(&journal::path(day)));
    text.extend(last.map(|path| format!("\nOpen\n  {path}    the latest journal\n")));
    if let Some(project) = &imported.busiest {
        let vault =
            if context.is_vault_named { format!(" --vault {}", context.vault.root.display()) } else { String::new() };
        text += &format!("  {}    the busiest project\n", context.path(&format!("{MEMORY}/{project}/overview.md")));
        text += &format!("For its review: daybook{vault} incident {project}");
    }
    Ok(text)
}

/// Every one is listed, however many, since a client's documents will quote them.
fn audiences([clients, others]: [Vec<String>; 2]) -> String {
    let list = |heading: &str, lines: &[String]| -> String {
        let lines = lines.iter().map(|line| format!("    {line}\n"));
        [format!("  {heading}\n")].into_iter().chain(lines).collect()
    };
    let mut text = match clients.is_empty() {
        true => "  no chat is a client's\n".to_owned(),
        false => list("clients' chats, which their updates and reviews will quote", &clients),
    };
    text.extend((!others.is_empty()).then(|| list("internal, though named like a client's", &others)));
    text
}

fn guesses(config: &Config) -> String {
    let some = |names: Vec<String>| match names.len() {
        0 => "none".to_owned(),
        1..=SHOWN => names.join(", "),
        all => format!("{} and {} more", names[..SHOWN - 2].join(", "), all + 2 - SHOWN),
    };
    let chats = |id: &String| config.chats.iter().filter(|chat| chat.project.as_ref() == Some(id)).count();
    let projects =
        config.projects.iter().map(|project| format!("{} ({})", project.id, count(chats(&project.id), "chat")));
    let side =
        |side| some(config.people.iter().filter(|p| p.side == Some(side)).map(|p| p.name().to_owned()).collect());
    format!(
        "\nGuessed\n  time zone  {}\n  projects   {}\n  studio     {}\n  clients    {}\n  vendors    {}\n",
        config.zone.name(),
        some(projects.collect()),
        side(Side::Studio),
        side(Side::Client),
        side(Side::Vendor)
    )
}
