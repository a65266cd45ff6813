use anyhow::{Context as _, Result, bail};
use chrono::NaiveDateTime;
use console::style;
use serde_json::json;

use super::{Context, Status, messages, terminal::gist};
use crate::{
    action::{
        OpenedVault, find_id,
        prose::{self, Subject},
        week,
    },
    journal::{self, line},
    markdown::{Document, own_id},
    model::{Date, Span, Time, add_days, is_writable},
    pass::Reporter,
};

/// How many messages are shown on either side of one.
const AROUND: u32 = 4;

/// Print a day's journal, a week's summary, or a message in its conversation
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  daybook show\n  daybook show 2026-05-13 --known-at \"2026-05-13 12:00\"\n  \
    daybook show --week\n  daybook show harbor-client/301")]
pub struct Args {
    /// A date, today, yesterday, or any unique ending of an ID [default: the latest journal]
    #[arg(value_name = "DATE|ID")]
    what: Option<String>,
    /// As it stood in git at this time, or at the end of this day
    #[arg(long, value_name = "TIME")]
    known_at: Option<String>,
    /// Sum up the week that has the date
    #[arg(long, conflicts_with = "known_at")]
    week: bool,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let opened = context.open()?;
        let is_datelike =
            |text: &str| text.matches('-').count() == 2 && text.bytes().all(|b| b.is_ascii_digit() || b == b'-');
        let day = match self.what.as_deref() {
            None => None,
            Some("today") => Some(opened.today()),
            Some("yesterday") => Some(add_days(opened.today(), -1)),
            Some(text) if is_datelike(text) || self.week => Some(line::parse_date(text)?),
            Some(ending) => return show_message(context, &opened, ending, self.known_at.as_deref()),
        };
        match &self.known_at {
            _ if self.week => show_week(context, day.unwrap_or(opened.today())),
            Some(time) => {
                let (day, text) = known_at(&opened, day, time)?;
                print_journal(context, day, &Document::parse(&text), Vec::new())
            }
            None => {
                let days = || opened.files.days();
                let day = day.or(days().rfind(|&day| day <= opened.today())).or(days().next());
                let day =
                    day.context("the vault has no journal yet; run `daybook import EXPORT` or `daybook run morning`")?;
                let nearest = days()
                    .min_by_key(|other| (*other - day).abs())
                    .map_or(String::new(), |day| format!("; the nearest is {day}"));
                let file =
                    opened.files.journal(day).with_context(|| format!("there is no journal for {day}{nearest}"))?;
                let status = print_journal(context, day, &file.now, opened.warnings()?)?;
                super::setup::mention_newcomers(context, &opened);
                Ok(status)
            }
        }
    }
}

fn print_journal(context: &Context, day: Date, journal: &Document, mut warnings: Vec<String>) -> Result<Status> {
    let text = journal.body();
    let value = json!({"date": day, "path": journal::path(day), "warnings": warnings, "text": text});
    warnings.retain(|warning| !text.contains(warning));
    let top: String = warnings.iter().map(|warning| format!("> {warning}\n\n")).collect();
    context.print(&value, || context.laid_out(&(top + &text)))
}

/// A day's journal, or the latest, as git had it at a time.
fn known_at(opened: &OpenedVault, day: Option<Date>, time: &str) -> Result<(Date, String)> {
    let zone = &opened.studio.config.zone;
    let wall = ["%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S"]
        .iter()
        .find_map(|form| NaiveDateTime::parse_from_str(&time.replace('T', " "), form).ok());
    let moment = wall.filter(|wall| is_writable(wall.date())).map(|wall| zone.resolve(wall));
    let moment =
        moment.or(line::parse_date(time).ok().map(|day| zone.end_of(day))).or(Time::parse_from_rfc3339(time).ok());
    let moment = moment.with_context(|| format!("`{time}` is not a time such as \"2026-05-13 12:00\""))?;
    let git = opened.vault.git()?.context("the vault is not in git yet; run `daybook rebuild`")?;
    let Some(commit) = git.commit_at(moment)? else {
        bail!(
            "nothing had been written by {time}; for what the chats showed by a day, use `daybook open --as-of DATE`"
        );
    };
    let written = git.listing_at(&commit)?.iter().filter_map(|path| journal::day_of(path)).collect::<Vec<_>>();
    let day = day.or(written.into_iter().filter(|&day| day <= zone.local(moment).date_naive()).max());
    let day = day.with_context(|| format!("no journal had been written by {time}"))?;
    let text = git.file_at(&commit, &journal::path(day))?;
    Ok((day, text.with_context(|| format!("the journal for {day} had not been written by {time}"))?))
}

fn show_week(context: &Context, day: Date) -> Result<Status> {
    let monday = Span::week_of(day).first();
    prose::prepare(context.for_pass(), &Subject::Week(monday))?.iter().for_each(|note| context.terminal.warn(note));
    let text = week::write(&context.open()?, monday)?;
    context.print(&json!({"week_of": monday, "text": text}), || context.laid_out(&text))
}

fn show_message(context: &Context, opened: &OpenedVault, ending: &str, time: Option<&str>) -> Result<Status> {
    let config = &opened.studio.config;
    let id = opened.archived(|archive| find_id(ending, &opened.journals, archive))?;
    let entry = opened.entry(&id);
    if let Some(time) = time {
        let day =
            entry.map(|entry| entry.day()).with_context(|| format!("{id} is not an entry; give its day instead"))?;
        let (_, text) = known_at(opened, Some(day), time)?;
        let line = text.lines().find(|line| own_id(line).as_ref() == Some(&id));
        let line = line.with_context(|| format!("{id} was not in the journal by {time}"))?;
        return context.print(&json!({"id": id, "text": line}), || context.laid_out(line));
    }
    let talk = opened.conversation(&id, AROUND)?;
    let own = talk.iter().find(|message| message.id == id);
    let correction = opened.journals.corrections.iter().rev().find(|c| c.id == id || (c.target == id && c.removes()));
    context.print(&json!({"id": id, "message": own, "conversation": talk, "entry": entry}), || {
        let line = |message| messages::line(message, config);
        let lines = talk
            .iter()
            .map(|m| if m.id == id { format!("> {}", style(line(m)).bold()) } else { format!("  {}", line(m)) });
        let mut lines: Vec<String> = lines.collect();
        lines.extend(own.and_then(|own| Some(format!("\n{}", super::terminal::tame(own.url.as_ref()?)))));
        let absence = match id.key().rsplit_once('-').filter(|_| id.is_agents()) {
            Some((conversation, _)) => format!("It is from an agent's conversation, {conversation} in sessions/."),
            None => "The archive on this machine does not have the message.".to_owned(),
        };
        lines.extend((talk.is_empty() && !id.is_hand()).then_some(absence));
        lines.extend(entry.iter().map(|entry| format!("\nEntry: {} · {}", entry.label(), gist(entry, config))));
        lines.extend(correction.map(|c| context.laid_out(&line::Record::Correction(c.clone()).print(&opened.studio))));
        lines.join("\n")
    })
}
